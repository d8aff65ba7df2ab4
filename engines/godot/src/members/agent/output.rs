//! After the world's tick: moves the body and emits the signals.

use godot::prelude::*;
use navbake_runtime::{Bot, PilotState, World};

use super::node::NavbakeAgent3D;
use super::state::{Motion, is_end, state_constant};
use crate::simulation::Simulation;

type Event = (&'static str, Vec<Variant>);

#[godot_api(secondary)]
impl NavbakeAgent3D {
    // Nothing is borrowed while a signal is emitted, so its handlers may call or free anything.
    #[func(gd_self)]
    fn _answer(mut this: Gd<Self>) {
        let events = this.bind_mut().take_answer();
        for (signal, arguments) in events {
            if this.is_instance_valid() && this.is_inside_tree() {
                this.emit_signal(signal, &arguments);
            }
        }
    }
}

impl NavbakeAgent3D {
    fn take_answer(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        if let Some(shared) = self.membership.simulation() {
            let simulation = &mut *shared.borrow_mut();
            if let Some(bot) = self.bot_in(simulation) {
                if bot.state != PilotState::Waiting {
                    self.aim.first_corner.set(None);
                }
                events = self.state_events(&bot, simulation);
                if self.motion == Motion::Automatic {
                    self.move_body(&bot, simulation);
                }
            }
        }
        if self.motion == Motion::Physics && self.avoidance_enabled {
            let mut velocity = self.get_safe_velocity();
            if self.walks() {
                velocity.y += self.wish.climb();
            }
            // First, since a handler of the others may teleport the body.
            events.insert(0, ("velocity_computed", vec![velocity.to_variant()]));
        }
        events
    }

    fn state_events(&mut self, bot: &Bot, simulation: &Simulation) -> Vec<Event> {
        let mut events = Vec::new();
        let Some(world) = &simulation.world else { return events };
        // A target that a script has set since the tick has no state yet.
        if self.aim.sent != self.aim.edition && is_end(bot.state) {
            return events;
        }
        let told = std::mem::replace(&mut self.told, bot.state);
        let has_new_target = std::mem::replace(&mut self.aim.told, self.aim.sent) != self.aim.sent;
        if state_constant(told) != state_constant(bot.state) {
            events.push(("state_changed", vec![state_constant(bot.state).to_variant()]));
        }
        if told == bot.state && !(has_new_target && is_end(told)) {
            return events;
        }
        match bot.state {
            PilotState::Arrived => events.push(("target_reached", Vec::new())),
            PilotState::AtDoor { door, .. } => {
                events.extend(
                    world
                        .map()
                        .obstacle_info(door)
                        .map(|door| ("door_reached", vec![door.name.to_variant()])),
                );
            }
            PilotState::AtTraversal { traversal, end, .. } => {
                let kind = world.traversal_kind(traversal).unwrap_or_default();
                let origin_at =
                    |point| simulation.frame.global_point(point) + Vector3::UP * self.origin_height;
                let details = vdict! {
                    "kind" => kind,
                    "name" => world.traversal(traversal).map_or(kind, |link| &link.name),
                    "link_entry_position" => origin_at(bot.position),
                    "link_exit_position" => origin_at(end),
                };
                events.push(("link_reached", vec![details.to_variant()]));
            }
            _ => {}
        }
        if is_end(bot.state) {
            events.push(("navigation_finished", Vec::new()));
        }
        events
    }

    fn move_body(&mut self, bot: &Bot, simulation: &mut Simulation) {
        let Some(mut body) = self.body() else { return };
        let mut position = Vector3::from_array(bot.position);
        if matches!(bot.state, PilotState::AtTraversal { .. }) {
            // Without `auto_traverse`, the game has the body now.
            let Some(velocity) = simulation.world.as_ref().and_then(|world| self.link_velocity(bot, world))
            else {
                return;
            };
            position += velocity * self.base().get_physics_process_delta_time() as f32;
            _ = simulation.crowd.place(bot.id, position.to_array(), velocity.to_array());
        }
        body.set_global_position(
            simulation.frame.global_point(position.to_array()) + Vector3::UP * self.origin_height,
        );
        let facing = simulation.frame.global_vector(bot.facing);
        let is_under_way = Vector3::from_array(bot.velocity) != Vector3::ZERO;
        if self.turn_rate != 0.0 && is_under_way && facing.x.hypot(facing.z) > f32::EPSILON {
            let rotation = body.get_global_rotation();
            body.set_global_rotation(Vector3 { y: f32::atan2(-facing.x, -facing.z), ..rotation });
        }
        if let Some(seat) = &mut self.seat {
            // Read back, so that rounding far from the origin is not taken for a shove.
            seat.position = Vector3::from_array(
                simulation.frame.map_point(body.get_global_position() - Vector3::UP * self.origin_height),
            );
        }
    }

    /// The velocity across the link that it is on, in the map. A walker goes up before it goes over, and over before
    /// it goes down, so that it cuts through no ledge.
    pub(super) fn link_velocity(&self, bot: &Bot, world: &World) -> Option<Vector3> {
        /// A body within this many metres of a corner of that way has reached it.
        const NEAR: f32 = 0.02;
        let PilotState::AtTraversal { end, .. } = bot.state else { return None };
        let seconds = self.base().get_physics_process_delta_time() as f32;
        if !self.auto_traverse || seconds <= 0.0 {
            return None;
        }
        let mut way = Vector3::from_array(end) - Vector3::from_array(bot.position);
        if self.walks_in(world) {
            if way.y > NEAR {
                way = Vector3::UP * way.y;
            } else if way.x.hypot(way.z) > NEAR {
                way.y = 0.0;
            }
        }
        // On a ladder, a script that drops its Y asks for no speed without meaning to.
        let walks = self.walks_in(world);
        let is_climbing = walks && way.x.hypot(way.z) <= NEAR;
        if self.goes_by_wish()
            && (self.wish.has_lapsed() || self.wish.speed(walks) == Some(0.0) && !is_climbing)
        {
            return Some(Vector3::ZERO);
        }
        Some((way / seconds).limit_length(Some(self.max_speed)))
    }
}
