//! Walks a scene on the main thread, and copies out what a bake needs of it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use bevy_asset::AssetId;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Affine3A;
use bevy_mesh::{Mesh, Mesh3d};
use navbake_bake::NodeName;

use super::scenes::Scenes;
use crate::agents::NavAgent;
use crate::error::Refusal;
use crate::level::{NavDoor, NavLeaf, NavProp};
use crate::scene::{Extras, Geometry, Meshes, NavTag, Properties};
use crate::shapes::{NavArea, NavHole, NavObstacle};
use crate::world::{Frame, Hierarchy, NavWorld};

/// One thing of the map: a tagged entity with the meshes under it, or a static mesh.
pub(super) struct Group {
    /// Without its tag, and not yet unique.
    pub name: String,
    /// The same without its copy number.
    pub stem: String,
    /// Whether that number came after a tag, and so is kept only to tell it from another.
    pub may_drop_number: bool,
    /// Whether it has its name from the last map. It keeps that, since the world's changes go by names.
    pub is_bound: bool,
    pub tag: NavTag,
    pub parent: Option<Entity>,
    /// Of its entity, in the map. A door's is that of its closed pose.
    pub transform: Affine3A,
    pub open_transform: Option<Affine3A>,
    pub meshes: Vec<(Arc<Geometry>, Affine3A)>,
    pub area: Option<String>,
    pub properties: Properties,
}

type LeftOut = Or<(With<NavAgent>, With<NavObstacle>, With<NavHole>, With<NavArea>, With<NavWorld>)>;

#[derive(SystemParam)]
pub(crate) struct SceneReader<'w, 's> {
    pub hierarchy: Hierarchy<'w, 's>,
    children: Query<'w, 's, &'static Children>,
    drawn: Query<'w, 's, &'static Mesh3d>,
    tags: Query<'w, 's, &'static NavTag>,
    leaves: Query<'w, 's, &'static NavLeaf>,
    bound: Query<'w, 's, AnyOf<(&'static NavDoor, &'static NavProp)>>,
    left_out: Query<'w, 's, (), LeftOut>,
    extras: Extras<'w, 's>,
    meshes: Meshes<'w>,
    scenes: Scenes<'w, 's>,
}

/// What an entity has from its ancestors.
#[derive(Clone)]
struct Heritage {
    transform: Affine3A,
    tag: NavTag,
    /// The group that takes its mesh, unless that is static.
    group: Option<usize>,
    stem: String,
    copy_number: String,
    area: Option<String>,
}

impl SceneReader<'_, '_> {
    pub fn leaves_out(&self, entity: Entity) -> bool {
        self.left_out.contains(entity) || self.tags.get(entity) == Ok(&NavTag::Ignore)
    }

    /// `None` while there are no meshes, or some have not loaded.
    pub(super) fn gather(&self, root: Entity) -> Result<Option<Vec<Group>>, String> {
        let blame = |entity, error| format!("{}: {error}", self.hierarchy.describe("entity", entity));
        let frame = Frame::of(self.hierarchy.global(root)).ok_or("its transform is flat or not finite")?;
        let transform = frame.to_map * self.hierarchy.parent_global(root);
        let heritage = Heritage {
            transform,
            tag: NavTag::Static,
            group: None,
            stem: "unnamed".into(),
            copy_number: String::new(),
            area: None,
        };
        let (mut groups, mut parts) = (Vec::new(), Vec::new());
        let mut stack = vec![(root, heritage)];
        while let Some((entity, heritage)) = stack.pop() {
            if !self.scenes.is_spawned(entity)? {
                return Ok(None);
            }
            let own = self.visit(entity, heritage, &mut groups);
            if let (Ok(Mesh3d(handle)), Some(group)) = (self.drawn.get(entity), own.group) {
                match self.meshes.get(handle.id()).map_err(|error| blame(entity, error))? {
                    Some(mesh) => parts.push((entity, group, handle.id(), mesh, own.transform)),
                    None => return Ok(None),
                }
            }
            let children = self.children.get(entity).into_iter().flatten();
            stack.extend(
                children.filter(|&&child| !self.leaves_out(child)).map(|&child| (child, own.clone())),
            );
        }
        // Copied only now that nothing is waited for.
        let mut copies = HashMap::new();
        for &(entity, group, id, mesh, transform) in &parts {
            let geometry = copy_once(&mut copies, id, mesh).map_err(|error| blame(entity, error))?;
            groups[group].meshes.push((geometry, transform));
        }
        Ok((!parts.is_empty()).then_some(groups))
    }

    /// Starts a group if the entity is a thing of its own. Returns what holds for it and its children.
    fn visit(&self, entity: Entity, from_parent: Heritage, groups: &mut Vec<Group>) -> Heritage {
        let properties = self.extras.of(entity);
        let has_mesh = self.drawn.contains(entity);
        let is_primitive = self.scenes.is_primitive(entity);
        let name = self.hierarchy.name(entity).filter(|name| !name.is_empty() && !is_primitive);
        let name = name.map(NodeName::parse);
        let suffix = name.as_ref().and_then(NodeName::tag);
        let mut tag = self.tags.get(entity).ok().copied().or(properties.tag(suffix));
        let is_bare = !has_mesh && !self.children.contains(entity);
        if tag.is_none() && name.is_some() && is_bare && from_parent.tag != NavTag::Ignore {
            tag = Some(NavTag::Marker);
        }
        let is_static = |tag| matches!(tag, NavTag::Static | NavTag::NoFloor);
        // Under a prop or a door, it stays part of that.
        tag.take_if(|tag| *tag == NavTag::NoFloor && !is_static(from_parent.tag));
        // `Front-door` and the prefab's `Leaf-door` in it are one door.
        let moves = |tag| matches!(tag, NavTag::Obstacle | NavTag::Door | NavTag::Window);
        tag.take_if(|tag| moves(*tag) && *tag == from_parent.tag && self.is_wrapped(entity));

        let leaf = self.leaves.get(entity).ok().copied();
        let leaf = leaf.or_else(|| NavLeaf::of_node(entity, &self.extras, &self.hierarchy));
        let leaf = leaf.filter(|_| matches!(tag, Some(NavTag::Door | NavTag::Window)));
        let local = leaf.map_or(self.hierarchy.local(entity), |leaf| leaf.closed);
        let (stem, copy_number) = match &name {
            Some(name) => (stem_for(name, tag), name.copy_number().to_owned()),
            None => (from_parent.stem, from_parent.copy_number),
        };
        let mut own = Heritage {
            transform: from_parent.transform * local.compute_affine(),
            tag: tag.unwrap_or(from_parent.tag),
            group: from_parent.group,
            stem,
            copy_number,
            area: properties.text("area").map(str::to_owned).or(from_parent.area),
        };
        if own.tag == NavTag::Ignore {
            own.group = None;
        } else if tag.is_some() || (is_static(own.tag) && !is_primitive) {
            own.group = Some(groups.len());
            let bound = self.bound_name(entity).filter(|_| own.tag != NavTag::Area);
            groups.push(Group {
                name: bound.map_or_else(|| format!("{}{}", own.stem, own.copy_number), str::to_owned),
                stem: own.stem.clone(),
                is_bound: bound.is_some(),
                may_drop_number: suffix.is_some() && bound.is_none(),
                tag: own.tag,
                parent: self.hierarchy.parent(entity),
                transform: own.transform,
                open_transform: leaf.map(|leaf| from_parent.transform * leaf.open.compute_affine()),
                meshes: Vec::new(),
                area: own.area.clone().filter(|area| !area.is_empty()),
                properties,
            });
        }
        own
    }

    fn is_wrapped(&self, entity: Entity) -> bool {
        let wrapper = self.hierarchy.parent(entity).filter(|&parent| !self.drawn.contains(parent));
        wrapper.is_some_and(|wrapper| self.hierarchy.wrapped_child(wrapper) == Some(entity))
    }

    fn bound_name(&self, entity: Entity) -> Option<&str> {
        let (door, prop) = self.bound.get(entity).ok()?;
        door.map(NavDoor::name).or(prop.map(NavProp::name))
    }
}

/// As the command names things: only static meshes, sectors and markers keep a suffix of Godot's.
fn stem_for(name: &NodeName, tag: Option<NavTag>) -> String {
    match tag {
        None | Some(NavTag::Static | NavTag::NoFloor | NavTag::Sector | NavTag::Marker) => {
            name.stem().to_owned()
        }
        Some(_) => name.bare_stem().into_owned(),
    }
}

fn copy_once(
    copies: &mut HashMap<AssetId<Mesh>, Arc<Geometry>>,
    id: AssetId<Mesh>,
    mesh: &Mesh,
) -> Result<Arc<Geometry>, Refusal> {
    Ok(match copies.entry(id) {
        Entry::Occupied(copy) => copy.get().clone(),
        Entry::Vacant(place) => place.insert(Arc::new(Geometry::of(mesh)?)).clone(),
    })
}
