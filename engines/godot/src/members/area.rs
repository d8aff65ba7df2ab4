use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::membership::warnings;
use super::volume::{NO_SHAPE, Volume};
use crate::engine::{NodeRef, is_editor};
use crate::simulation::Effect;
use crate::world::NavbakeWorld3D;

/// A part of the level that agents can shun or prefer, such as mud or fire. It follows its transform.
///
/// It is not solid, and has no cost of its own: each agent names it in its `costs` or in `avoid`.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct NavbakeArea3D {
    /// The name that agents know it by. Any number of nodes can share one.
    #[export]
    area: GString,

    /// With none, it takes the collision shapes of its parent, or else its meshes.
    #[export]
    #[var(get, set, hint = RESOURCE_TYPE, hint_string = "Shape3D")]
    shape: PhantomVar<Option<Gd<Resource>>>,

    /// While this is off, the world is as it would be without the node.
    #[export]
    #[init(val = true)]
    enabled: bool,

    /// By default, the world above it in the tree, or else the nearest.
    #[export]
    #[var(get, set)]
    world: PhantomVar<Option<Gd<NavbakeWorld3D>>>,

    volume: Volume,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for NavbakeArea3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => Volume::enter(&mut self.base_mut()),
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => self._follow(),
            Node3DNotification::EXIT_TREE => self.volume.leave(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl NavbakeArea3D {
    /// Reads its parent's shapes again. It notices other changes by itself.
    #[func]
    fn refresh(&mut self) {
        self.volume.withdraw();
    }

    /// What the editor warns of beside this node.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        warnings([
            (!self.volume.has_shape(&self.to_gd().upcast()), NO_SHAPE),
            (self.area.is_empty(), "Its area has no name."),
        ])
    }

    #[func]
    fn get_shape(&self) -> Option<Gd<Resource>> {
        self.volume.shape()
    }

    #[func]
    fn set_shape(&mut self, shape: Option<Gd<Resource>>) {
        self.volume.set_shape(shape, &self.to_gd().callable("refresh"));
    }

    #[func]
    fn get_world(&self) -> Option<Gd<NavbakeWorld3D>> {
        self.volume.membership.chosen.get()
    }

    #[func]
    fn set_world(&mut self, world: Option<Gd<NavbakeWorld3D>>) {
        self.volume.leave();
        self.volume.membership.chosen = NodeRef::to(world.as_ref());
    }

    #[func]
    fn _follow(&mut self) {
        let effect = Effect::Area(self.area.to_string());
        self.volume.follow(&self.to_gd().upcast(), self.enabled.then_some(effect));
        if is_editor() {
            self.volume.membership.show_warnings(self.to_gd().upcast(), self.get_setup_warnings());
        }
    }
}
