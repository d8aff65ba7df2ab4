//! Questions that need no search.

use godot::init::is_main_thread;
use godot::prelude::*;
use navbake_runtime::{AgentId, Area, World};

use super::NavbakeWorld3D;
use crate::engine::{Frame, report};
use crate::simulation::agent_named;

#[godot_api(secondary)]
impl NavbakeWorld3D {
    /// Whether the agent fits at a point. A walker's point is at its feet.
    #[func]
    fn is_free(&self, agent_type: GString, point: Vector3) -> bool {
        self.ask_for(&agent_type, |world, frame, agent| Ok(world.is_free(agent, frame.map_point(point))))
    }

    /// The nearest point where the agent fits, or null if there is none within `max_distance`.
    #[func]
    fn get_closest_point(
        &self,
        agent_type: GString,
        point: Vector3,
        #[opt(default = 2.0)] max_distance: f32,
    ) -> Variant {
        self.ask_point(&agent_type, |world, frame, agent| {
            world.nearest_free(agent, frame.map_point(point), max_distance)
        })
    }

    /// The point of a walker's floor at or under a point, or null.
    #[func]
    fn get_floor(&self, agent_type: GString, point: Vector3) -> Variant {
        self.ask_point(&agent_type, |world, frame, agent| {
            let [x, y, z] = frame.map_point(point);
            Some([x, world.floor(agent, [x, y, z])?, z])
        })
    }

    /// Where a body ends that moves towards a point and slides along walls and edges. Null if it starts in a solid.
    #[func]
    fn slide(&self, agent_type: GString, from: Vector3, to: Vector3) -> Variant {
        self.ask_point(&agent_type, |world, frame, agent| {
            world.slide(agent, frame.map_point(from), frame.map_point(to))
        })
    }

    /// A point within `radius` that the agent can get to, or null. It follows Godot's `seed`.
    #[func]
    fn get_random_point(&self, agent_type: GString, from: Vector3, radius: f32) -> Variant {
        let seed = godot::global::randi() as u64;
        self.ask_point(&agent_type, |world, frame, agent| {
            world.random_point(agent, frame.map_point(from), Area::Within(radius), seed)
        })
    }

    /// Whether the agent can go straight from one point to the other, with its radius.
    #[func]
    fn has_line_of_sight(&self, agent_type: GString, from: Vector3, to: Vector3) -> bool {
        self.ask_for(&agent_type, |world, frame, agent| {
            Ok(world.line_of_sight(agent, frame.map_point(from), frame.map_point(to)))
        })
    }

    /// The `distance` and `normal` of the nearest wall or edge, with the radius taken off. Empty if none is that near.
    #[func]
    fn get_nearest_wall(&self, agent_type: GString, point: Vector3, max_distance: f32) -> VarDictionary {
        self.ask_for(&agent_type, |world, frame, agent| {
            let Some(wall) = world.wall(agent, frame.map_point(point), max_distance) else {
                return Ok(vdict! {});
            };
            Ok(vdict! { "distance" => wall.distance, "normal" => frame.global_vector(wall.normal) })
        })
    }

    /// The `position` and `normal` of the first solid voxel on a segment. Empty if there is none.
    #[func]
    fn intersect_ray(&self, from: Vector3, to: Vector3) -> VarDictionary {
        self.ask(|world, frame| {
            let Some(hit) = world.ray_cast(frame.map_point(from), frame.map_point(to)) else { return Ok(vdict! {}) };
            Ok(vdict! { "position" => frame.global_point(hit.position), "normal" => frame.global_vector(hit.normal) })
        })
    }

    /// The name of the room or outdoor sector at a point. Empty in a wall or off the map.
    #[func]
    fn get_room(&self, point: Vector3) -> GString {
        self.ask(|world, frame| {
            let sector = world.sector_at(frame.map_point(point)).and_then(|id| world.map().sector_info(id));
            Ok(sector.map(|sector| sector.name.into()).unwrap_or_default())
        })
    }
}

impl NavbakeWorld3D {
    /// A question that cannot be answered is an error in the log, and gives an empty answer.
    pub(super) fn ask<T: Default>(&self, question: impl FnOnce(&World, &Frame) -> Result<T, String>) -> T {
        if !is_main_thread() {
            godot_error!("A NavbakeWorld3D answers only on the main thread.");
            return T::default();
        }
        let simulation = self.view();
        let answer = match &simulation.world {
            Some(world) => question(world, &simulation.frame),
            None => Err("It has no map to ask. Wait for map_changed.".into()),
        };
        drop(simulation);
        answer.unwrap_or_else(|problem| {
            report(&self.base(), problem);
            T::default()
        })
    }

    pub(super) fn ask_for<T: Default>(
        &self,
        agent_type: &GString,
        question: impl FnOnce(&World, &Frame, AgentId) -> Result<T, String>,
    ) -> T {
        self.ask(|world, frame| question(world, frame, agent_named(world.map(), &agent_type.to_string())?.id))
    }

    fn ask_point(
        &self,
        agent_type: &GString,
        question: impl FnOnce(&World, &Frame, AgentId) -> Option<[f32; 3]>,
    ) -> Variant {
        self.ask_for(agent_type, |world, frame, agent| {
            Ok(question(world, frame, agent)
                .map(|point| frame.global_point(point).to_variant())
                .unwrap_or_default())
        })
    }
}
