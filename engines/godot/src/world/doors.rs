//! Doors, links and markers, by name.

use godot::prelude::*;
use navbake_runtime::DoorState;

use super::NavbakeWorld3D;
use crate::engine::{emit_later, report};
use crate::simulation::door_named;

#[godot_api(secondary)]
impl NavbakeWorld3D {
    /// Opens a door or window, and moves its node by its `open_angle` and `open_offset`. A node with neither is
    /// hidden and disabled. With `seconds`, it swings that long and counts as open at the end.
    #[func]
    fn open_door(&mut self, door: GString, #[opt(default = 0.0)] seconds: f32) {
        self.move_door(&door, true, seconds);
    }

    /// Closes it again. It counts as closed at once.
    #[func]
    fn close_door(&mut self, door: GString, #[opt(default = 0.0)] seconds: f32) {
        self.move_door(&door, false, seconds);
    }

    /// Whether agents can pass a door: it is open, or its node was freed or has left the tree.
    #[func]
    fn is_door_open(&self, door: GString) -> bool {
        self.ask(|world, _| {
            Ok(world.door_state(door_named(world.map(), &door.to_string())?) != Some(DoorState::Closed))
        })
    }

    /// The level's node that a door, window or prop of the map is bound to, or null.
    #[func]
    fn get_bound_node(&mut self, name: GString) -> Option<Gd<Node3D>> {
        self.bind_level();
        self.bindings.node(&name.to_string())
    }

    /// Switches a link that was baked into the map, such as a lift whose power is out.
    #[func]
    fn set_link_enabled(&mut self, link: GString, enabled: bool) {
        let mut simulation = self.simulation.borrow_mut();
        let found = simulation
            .world
            .as_mut()
            .and_then(|world| Some((world.map().traversal(&link.to_string())?, world)));
        let outcome = match found {
            Some((id, world)) => world.switch_traversal(id, enabled).map_err(|error| error.to_string()),
            None => Err(format!("The map has no link \"{link}\".")),
        };
        if let Err(problem) = outcome {
            report(&self.base(), problem);
        }
    }

    /// Where one of the map's markers is.
    #[func]
    fn get_marker_position(&self, marker: GString) -> Vector3 {
        self.ask(|world, frame| {
            let point = world.map().marker(&marker.to_string());
            Ok(frame.global_point(point.ok_or_else(|| format!("The map has no marker \"{marker}\"."))?))
        })
    }
}

impl NavbakeWorld3D {
    fn move_door(&mut self, door: &GString, is_open: bool, seconds: f32) {
        self.locate();
        self.bind_level();
        let outcome =
            self.bindings.set_open(&door.to_string(), is_open, seconds, &mut self.simulation.borrow_mut());
        if let Err(problem) = outcome {
            report(&self.base(), problem);
        }
        self.announce_doors();
    }

    pub(super) fn announce_doors(&mut self) {
        for (door, is_open) in std::mem::take(&mut self.bindings.events) {
            emit_later(&mut self.base_mut(), "door_changed", vslice![door, is_open]);
        }
    }
}
