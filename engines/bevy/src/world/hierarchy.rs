//! Where an entity is, and which world it is in.

use std::iter::successors;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Affine3A, Vec3};
use bevy_reflect::Reflect;
use bevy_transform::components::Transform;

use super::home::Home;
use super::state::NavWorld;
use crate::error::Refusal;

/// Puts an entity and its descendants in the [`NavWorld`] of another entity.
///
/// It is needed only where there are several worlds, and not for the descendants of one. What was in the only world
/// stays there when a second is spawned.
#[derive(Component, Reflect, Debug, Clone, Copy, PartialEq, Eq)]
#[reflect(Component)]
#[type_path = "bevy_navbake"]
pub struct InNavWorld(#[entities] pub Entity);

/// Reads `Transform`s and not `GlobalTransform`s, which are a frame old, and wrong for an entity that is new.
#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's> {
    transforms: Query<'w, 's, (&'static Transform, Option<&'static ChildOf>)>,
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
    members: Query<'w, 's, &'static InNavWorld>,
    homes: Query<'w, 's, &'static Home, Allow<Disabled>>,
    worlds: Query<'w, 's, Entity, With<NavWorld>>,
    names: Query<'w, 's, &'static Name>,
}

impl Hierarchy<'_, '_> {
    /// The identity for an entity that has no transform.
    pub fn global(&self, entity: Entity) -> Affine3A {
        let mut global = Affine3A::IDENTITY;
        let mut next = Some(entity);
        while let Some((transform, parent)) = next.and_then(|entity| self.transforms.get(entity).ok()) {
            global = transform.compute_affine() * global;
            next = parent.map(ChildOf::parent);
        }
        global
    }

    /// That of its parent, in which its own `Transform` counts.
    pub fn parent_global(&self, entity: Entity) -> Affine3A {
        self.parent(entity).map_or(Affine3A::IDENTITY, |parent| self.global(parent))
    }

    pub fn position(&self, entity: Entity) -> Option<Vec3> {
        Some(match self.transforms.get(entity).ok()? {
            (transform, None) => transform.translation,
            (transform, Some(parent)) => self.global(parent.parent()).transform_point3(transform.translation),
        })
    }

    pub fn local(&self, entity: Entity) -> Transform {
        self.transforms.get(entity).map_or(Transform::IDENTITY, |(transform, _)| *transform)
    }

    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.parents.get(entity).ok().map(ChildOf::parent)
    }

    /// The one child of an entity that only places it, as a copy of a prefab does.
    pub fn wrapped_child(&self, entity: Entity) -> Option<Entity> {
        let &[child] = &self.children.get(entity).ok()?[..] else { return None };
        let Transform { translation, rotation, .. } = self.local(child);
        (translation == Vec3::ZERO && rotation.is_near_identity()).then_some(child)
    }

    /// The entity, then its ancestors.
    pub fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        successors(Some(entity), |&entity| self.parent(entity))
    }

    /// The world that the entity or an ancestor is, or names.
    pub fn named_world(&self, entity: Entity) -> Option<Entity> {
        self.lineage(entity).find_map(|entity| {
            if self.worlds.contains(entity) { Some(entity) } else { Some(self.members.get(entity).ok()?.0) }
        })
    }

    /// The world of whatever names none.
    pub fn only_world(&self) -> Result<Option<Entity>, Refusal> {
        let mut worlds = self.worlds.iter();
        let first = worlds.next();
        if worlds.next().is_some() { Err(Refusal::AmbiguousWorld) } else { Ok(first) }
    }

    /// The world that the entity was in while that was the only one, if it is still there.
    pub fn home(&self, entity: Entity) -> Option<Entity> {
        self.homes.get(entity).ok()?.0.filter(|&world| self.worlds.contains(world))
    }

    pub fn world_of(&self, entity: Entity) -> Result<Option<Entity>, Refusal> {
        match self.named_world(entity) {
            Some(world) => Ok(Some(world)),
            None => self.only_world().or_else(|error| self.home(entity).map(Some).ok_or(error)),
        }
    }

    pub fn name(&self, entity: Entity) -> Option<&str> {
        self.names.get(entity).ok().map(Name::as_str)
    }

    /// For the log: `NavAgent "Bob" (12v0)`.
    pub fn describe(&self, component: &str, entity: Entity) -> String {
        match self.name(entity) {
            Some(name) => format!("{component} {name:?} ({entity})"),
            None => format!("{component} {entity}"),
        }
    }
}
