//! Decides what each node is, and gathers the nodes that belong together.

use std::rc::Rc;

use super::document::Document;
use super::globs::Globs;
use super::hierarchy::Hierarchy;
use super::properties::{Opening, Passage, Properties};
use super::{ImportError, ImportOptions, Problem, names, spelling};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tag {
    Obstacle,
    Door,
    Window,
    Sector,
    Bounds,
    Ignore,
    Marker,
    NoFloor,
    Area,
    /// The start of a traversal.
    From,
    /// Its end.
    To,
    /// A marker where play starts.
    Start,
}

impl Tag {
    pub const ALL: [Self; 12] = [
        Self::Obstacle,
        Self::Door,
        Self::Window,
        Self::Sector,
        Self::Bounds,
        Self::Ignore,
        Self::Marker,
        Self::NoFloor,
        Self::Area,
        Self::From,
        Self::To,
        Self::Start,
    ];

    /// As a suffix, a flag and a key.
    pub fn word(self) -> &'static str {
        match self {
            Self::Obstacle => "obstacle",
            Self::Door => "door",
            Self::Window => "window",
            Self::Sector => "sector",
            Self::Bounds => "bounds",
            Self::Ignore => "ignore",
            Self::Marker => "marker",
            Self::NoFloor => "nofloor",
            Self::Area => "navarea",
            Self::From => "navfrom",
            Self::To => "navto",
            Self::Start => "navstart",
        }
    }

    pub fn from_word(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|tag| tag.word().eq_ignore_ascii_case(word))
    }

    /// As the value of the property `nav`, which needs no prefix to tell it from an ordinary name.
    pub fn property(self) -> &'static str {
        self.word().trim_start_matches("nav")
    }

    pub fn from_property(word: &str) -> Option<Self> {
        Self::from_word(word).or(Self::ALL.into_iter().find(|tag| tag.property().eq_ignore_ascii_case(word)))
    }

    pub fn is_marker(self) -> bool {
        matches!(self, Self::Marker | Self::Start)
    }

    pub fn is_end(self) -> bool {
        matches!(self, Self::From | Self::To)
    }

    pub fn opens(self) -> bool {
        matches!(self, Self::Door | Self::Window)
    }

    fn moves(self) -> bool {
        self == Self::Obstacle || self.opens()
    }
}

/// A tagged node with the descendants that belong to it, or one node of static geometry.
///
/// `nofloor` is handed down but gathers nothing, so tagging a parent renames none of its children.
pub struct Group {
    pub root: usize,
    pub tag: Option<Tag>,
    /// Not yet unique.
    pub name: String,
    pub mesh_nodes: Vec<usize>,
    pub opening: Opening,
    /// That of a volume, or of the ground on static geometry or a prop.
    pub area: Option<String>,
    /// What an end says of its traversal.
    pub passage: Passage,
}

pub fn group_nodes(
    document: &Document,
    hierarchy: &Hierarchy,
    options: &ImportOptions,
    warnings: &mut Vec<String>,
) -> Result<Vec<Group>, ImportError> {
    let mut grouper = Grouper {
        document,
        hierarchy,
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
    names::drop_needless_copy_numbers(&mut grouper.groups, hierarchy);
    Ok(grouper.groups)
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
        self.note_ground_area(node, [own, of_mesh], tag.or(inherited_tag));

        let is_marker = inherited_tag != Some(Tag::Ignore) && self.is_named_point(node);
        self.owners[node] = match tag.or(is_marker.then_some(Tag::Marker)) {
            Some(tag) if tag.opens() => Some(self.start_group(node, Some(tag), own.opening(of_mesh)?)),
            Some(Tag::Area) => Some(self.start_volume(node, own.area.as_ref().or(of_mesh.area.as_ref()))),
            Some(tag) if tag.is_end() => Some(self.start_end(node, tag, own)?),
            Some(tag) => Some(self.start_group(node, Some(tag), Opening::default())),
            None => inherited,
        };
        if self.document.nodes[node].mesh.is_some() {
            let group = match self.owners[node] {
                Some(owner)
                    if self.groups[owner].tag == Some(Tag::NoFloor) && self.groups[owner].root != node =>
                {
                    self.start_group(node, Some(Tag::NoFloor), Opening::default())
                }
                Some(owner) => owner,
                None => self.start_group(node, None, Opening::default()),
            };
            self.groups[group].mesh_nodes.push(node);
        }
        Ok(())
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
            Tag::Area => !self.is_named_point(node),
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
        let has_other_use = self.is_joint[index] || node.camera.is_some() || is_light;
        node.mesh.is_none()
            && node.children.is_empty()
            && !has_other_use
            && self.document.name_of(index).is_some()
    }

    fn start_group(&mut self, root: usize, tag: Option<Tag>, opening: Opening) -> usize {
        let name = names::split_tag(self.hierarchy.name_of(root)).1.into_owned();
        let has_ground = matches!(tag, None | Some(Tag::Obstacle));
        let area = self.ground_areas[root].as_deref().filter(|_| has_ground).map(str::to_owned);
        let passage = Passage::default();
        self.groups.push(Group { root, tag, name, mesh_nodes: Vec::new(), opening, area, passage });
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
            warn(&format!("is not tagged; did you mean its name to end in \"-{}\"?", meant.word()));
        }
    }
}
