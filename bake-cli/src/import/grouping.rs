//! Decides what each node is, and gathers the nodes that belong together.

use std::rc::Rc;

use navbake_bake::internals::without_godot_suffix;

use super::document::Document;
use super::globs::Globs;
use super::groups::Group;
use super::hierarchy::Hierarchy;
use super::properties::{Opening, Properties};
use super::roles::{self, Role};
use super::sorting::Sorter;
use super::tags::{Tag, TagFamily};
use super::{ImportError, ImportOptions, Problem, colliders, names, prefabs, spelling};

pub fn group_nodes(
    document: &Document,
    hierarchy: &Hierarchy,
    options: &ImportOptions,
    warnings: &mut Vec<String>,
) -> Result<Vec<Group>, ImportError> {
    let roles = roles::roles(document, hierarchy, warnings)?;
    let mut grouper = Grouper {
        document,
        hierarchy,
        roles: &roles,
        sorter: Sorter::new(document, hierarchy, &roles),
        globs: Globs::new(options)?,
        is_joint: find_joints(document),
        owners: vec![None; document.nodes.len()],
        ground_areas: vec![None; document.nodes.len()],
        groups: Vec::new(),
        warnings,
    };
    let of_meshes: Vec<_> = document.meshes.iter().map(|mesh| Properties::read(&mesh.extras)).collect();
    let of_no_mesh = Properties::default();
    for &node in hierarchy.scene_nodes() {
        let of_mesh = document.nodes[node].mesh.and_then(|mesh| of_meshes.get(mesh)).unwrap_or(&of_no_mesh);
        let own = Properties::read(&document.nodes[node].extras);
        grouper.visit(node, &own, of_mesh).map_err(|problem| document.blame(node, problem))?;
    }
    grouper.warnings.extend(grouper.globs.unmatched_warnings());
    let mut groups = grouper.groups;
    grouper.sorter.fill_volumes(&mut groups);
    colliders::join_to_their_meshes(&mut groups, &roles, hierarchy, warnings);
    colliders::join_to_their_namesakes(&mut groups, hierarchy);
    names::drop_needless_copy_numbers(&mut groups, hierarchy);
    for group in groups.iter_mut().filter(|group| group.tag.is_some_and(Tag::moves)) {
        group.better_name = without_godot_suffix(&group.name);
    }
    prefabs::name_after_instances(&mut groups, hierarchy, warnings);
    if options.colliders_only {
        colliders::keep_only_colliders(&mut groups)?;
    }
    Ok(groups)
}

fn find_joints(document: &Document) -> Vec<bool> {
    let mut is_joint = vec![false; document.nodes.len()];
    for joint in document.skins.iter().flat_map(|skin| &skin.joints) {
        if let Some(flag) = is_joint.get_mut(joint.value()) {
            *flag = true;
        }
    }
    is_joint
}

struct Grouper<'a> {
    document: &'a Document,
    hierarchy: &'a Hierarchy<'a>,
    roles: &'a [Role],
    sorter: Sorter<'a>,
    globs: Globs<'a>,
    is_joint: Vec<bool>,
    /// For each node visited, the tagged group that it belongs to.
    owners: Vec<Option<usize>>,
    /// For each node visited, the area that it gives to its own ground and to that of its descendants.
    ground_areas: Vec<Option<Rc<str>>>,
    groups: Vec<Group>,
    warnings: &'a mut Vec<String>,
}

impl Grouper<'_> {
    fn visit(&mut self, node: usize, own: &Properties, of_mesh: &Properties) -> Result<(), Problem> {
        let inherited = self.hierarchy.parent(node).and_then(|parent| self.owners[parent]);
        let inherited_tag = inherited.and_then(|group| self.groups[group].tag);
        let mut tag = self.starting_tag(node, own, of_mesh, inherited_tag);
        self.warn_of_mistakes(node, [own, of_mesh], tag, inherited_tag);
        // As static geometry it would stay behind when its ancestor moves.
        if tag == Some(Tag::NoFloor) && inherited_tag.is_some_and(Tag::moves) {
            tag = None;
        }
        if self.roles[node].is_dropped {
            tag = self.tag_of_dropped(node, tag, inherited_tag);
        }
        let is_loose_body =
            self.roles[node].is_dynamic && tag.or(inherited_tag).is_none() && !self.is_named_point(node);
        if is_loose_body {
            tag = Some(Tag::Obstacle);
        }
        self.note_ground_area(node, [own, of_mesh], tag.or(inherited_tag));

        let is_marker = inherited_tag != Some(Tag::Ignore) && self.is_named_point(node);
        self.owners[node] = match tag.or(is_marker.then_some(Tag::Marker)) {
            Some(tag) if tag.opens() => Some(self.start_group(node, Some(tag), own.opening(of_mesh)?)),
            Some(Tag::Area) => Some(self.start_volume(node, own.area.as_ref().or(of_mesh.area.as_ref()))),
            Some(tag) if tag.is_end() => Some(self.start_end(node, tag, own)?),
            Some(tag) => Some(self.start_group(node, Some(tag), Opening::default())),
            None => inherited,
        };
        if is_loose_body && let Some(group) = self.owners[node] {
            self.groups[group].is_implied = true;
        }
        self.add_pieces(node);
        Ok(())
    }

    /// What Godot does not import is not solid. It can still be a volume or a marker, which a game has no use for.
    fn tag_of_dropped(&mut self, node: usize, tag: Option<Tag>, inherited: Option<Tag>) -> Option<Tag> {
        if let Some(tag) = tag.filter(|tag| tag.is_solid()) {
            let (name, tag) = (self.hierarchy.name_of(node), tag.suffix());
            self.warnings.push(format!(
                "node {name:?} is tagged {tag}, but a suffix keeps it out of Godot, so it is left out; remove one of the two"
            ));
        }
        if tag.or(inherited).is_none_or(Tag::is_solid) { Some(Tag::Ignore) } else { tag }
    }

    fn add_pieces(&mut self, node: usize) {
        let owner = self.owners[node];
        let is_picked = self.document.name_of(node).is_some_and(|name| self.globs.is_collider(name));
        let sorted = self.sorter.sort(node, owner.map(|owner| (owner, &self.groups[owner])), is_picked);
        if let Some(piece) = sorted.intangible {
            let group = self.start_group(node, Some(Tag::Ignore), Opening::default());
            self.groups[group].is_implied = true;
            self.groups[group].pieces.push(piece);
        }
        if sorted.pieces.is_empty() {
            return;
        }
        let group = match owner.map(|owner| (owner, &self.groups[owner])) {
            Some((_, &Group { tag: Some(Tag::NoFloor), root, .. })) if root != node => {
                let group = self.start_static(node, Some(Tag::NoFloor));
                self.groups[group].tagged_node = root;
                group
            }
            Some((owner, _)) => owner,
            None => self.start_static(node, None),
        };
        self.groups[group].pieces.extend(sorted.pieces);
    }

    /// A bare shape is named after its body, since Godot calls them all `CollisionShape3D`.
    fn start_static(&mut self, node: usize, tag: Option<Tag>) -> usize {
        let group = self.start_group(node, tag, Opening::default());
        if let Some(body) = self.roles[node].body.filter(|_| self.document.nodes[node].mesh.is_none()) {
            self.groups[group].name = names::split_tag(self.hierarchy.name_of(body)).1.into_owned();
        }
        group
    }

    /// The tag with which `node` starts a group of its own.
    fn starting_tag(
        &mut self,
        node: usize,
        own: &Properties,
        of_mesh: &Properties,
        inherited: Option<Tag>,
    ) -> Option<Tag> {
        let name = self.document.name_of(node);
        let by_glob = name.and_then(|name| self.globs.tag_of(name));
        let written = own.tag.or_else(|| names::split_tag(name?).0);
        let flagged = own.is_obstacle.or(of_mesh.is_obstacle).unwrap_or(false).then_some(Tag::Obstacle);
        // A glob that ignores the node overrules the file. Any other glob only fills in what the file left open.
        let ignored = by_glob.filter(|&tag| tag == Tag::Ignore);
        let suits = |tag: &Tag| match tag {
            // `Pond*` can match a marker too, and `Ladder*_top` a rung.
            Tag::Area => !self.is_named_point(node) || self.roles[node].trigger.is_some(),
            Tag::From | Tag::To => self.document.nodes[node].mesh.is_none(),
            // `Spawn*` can match the pad under the marker, which must stay solid.
            Tag::Start => self.document.nodes[node].mesh.is_none() && inherited != Some(Tag::Ignore),
            _ => tag.moves(),
        };
        let globbed = by_glob.filter(suits);
        // A `nofloor` glob applies only to what would be static geometry without it.
        let is_static = inherited.is_none() && !self.is_named_point(node);
        let no_floor = by_glob.filter(|&tag| tag == Tag::NoFloor && is_static);
        let tag = ignored.or(written).or(of_mesh.tag).or(globbed).or(flagged).or(no_floor);
        // A start is a marker, so its glob also picks among the nodes that are tagged as those.
        if tag == Some(Tag::Marker) && by_glob == Some(Tag::Start) {
            return by_glob;
        }
        // `Door*` matches a door and its handle alike, and together they are one door.
        let is_on_node = tag == written || (tag == flagged && own.is_obstacle.is_some());
        if is_on_node || tag != inherited || (tag == Some(Tag::Start) && self.is_named_point(node)) {
            tag
        } else {
            None
        }
    }

    fn is_named_point(&self, index: usize) -> bool {
        let node = &self.document.nodes[index];
        let is_light = node.extensions.light.is_some() || node.extensions.light_profile.is_some();
        let has_other_use = self.is_joint[index]
            || node.camera.is_some()
            || is_light
            || self.roles[index].is_only_a_shape(index);
        node.mesh.is_none()
            && node.children.is_empty()
            && !has_other_use
            && self.document.name_of(index).is_some()
    }

    fn start_group(&mut self, root: usize, tag: Option<Tag>, opening: Opening) -> usize {
        let mut name = names::split_tag(self.hierarchy.name_of(root)).1.into_owned();
        if matches!(tag, Some(Tag::Area | Tag::Start | Tag::From | Tag::To)) {
            name = without_godot_suffix(&name).unwrap_or(name);
        }
        let has_ground = matches!(tag, None | Some(Tag::Obstacle));
        let area = self.ground_areas[root].as_deref().filter(|_| has_ground).map(str::to_owned);
        self.groups.push(Group { opening, area, ..Group::new(root, tag, name) });
        self.groups.len() - 1
    }

    /// Its area is that of its property, or else its name: `Mud.001` is more `Mud`.
    fn start_volume(&mut self, root: usize, given: Option<&String>) -> usize {
        let index = self.start_group(root, Some(Tag::Area), Opening::default());
        let group = &mut self.groups[index];
        let given = given.map(String::as_str).filter(|area| !area.is_empty());
        group.area = Some(given.unwrap_or(names::stem_of(&group.name)).to_owned());
        index
    }

    fn start_end(&mut self, root: usize, tag: Tag, own: &Properties) -> Result<usize, Problem> {
        let index = self.start_group(root, Some(tag), Opening::default());
        let written = self.hierarchy.name_of(root);
        let group = &mut self.groups[index];
        group.passage = own.passage()?;
        if own.tag.is_none()
            && group.name == written
            && let Some(name) = self.globs.traversal_name(tag, written)
        {
            group.name = name;
        }
        self.warnings.extend(own.doubts_of_end.iter().map(|doubt| format!("node {written:?} {doubt}")));
        Ok(index)
    }

    /// A property comes before a glob, and both before the parent's area. An empty one ends that.
    fn note_ground_area(&mut self, node: usize, properties: [&Properties; 2], tag: Option<Tag>) {
        let by_glob = self.document.name_of(node).and_then(|name| self.globs.ground_area_of(name));
        let written = properties.into_iter().find_map(|set| set.area.as_deref());
        if written.is_some_and(|area| !area.is_empty())
            && tag.is_some_and(|tag| tag.opens() || tag == Tag::NoFloor)
        {
            let name = self.hierarchy.name_of(node);
            self.warnings.push(format!(
                "node {name:?} has an area, but no walker stands on it; add a volume tagged navarea"
            ));
        }
        self.ground_areas[node] = match written.or(by_glob) {
            Some(area) if tag != Some(Tag::Area) => (!area.is_empty()).then(|| area.into()),
            _ => self.hierarchy.parent(node).and_then(|parent| self.ground_areas[parent].clone()),
        };
    }

    fn warn_of_mistakes(
        &mut self,
        node: usize,
        properties: [&Properties; 2],
        tag: Option<Tag>,
        inherited: Option<Tag>,
    ) {
        let name = self.hierarchy.name_of(node);
        let mut warn = |doubt: &str| self.warnings.push(format!("node {name:?} {doubt}"));
        for doubt in properties.iter().flat_map(|properties| &properties.doubts) {
            warn(doubt);
        }
        let is_ignored = tag.or(inherited) == Some(Tag::Ignore);
        if !tag.is_some_and(Tag::opens) && !is_ignored && properties.iter().any(|set| set.describes_opening())
        {
            warn("has open_angle or open_offset, which count only on the node that is tagged door or window");
        }
        // A leaf is never a floor, so under a door or a window the tag already holds.
        if tag == Some(Tag::NoFloor) && inherited == Some(Tag::Obstacle) {
            warn("is tagged nofloor, which counts only for static geometry; it stays part of its obstacle");
        }
        if tag.is_none()
            && inherited == Some(Tag::Obstacle)
            && properties.iter().any(|set| set.area.is_some())
        {
            warn("has an area, which counts only on the node that is tagged obstacle");
        }
        if tag.is_none()
            && !is_ignored
            && let Some(meant) = self.document.name_of(node).and_then(spelling::intended_suffix)
            && Some(meant) != inherited
        {
            warn(&format!("is not tagged; did you mean its name to end in \"-{}\"?", meant.suffix()));
        }
    }
}
