//! Paths, reachability and cover, found within the call.

use godot::prelude::*;
use navbake_runtime::{CoverRequest, Path, PathRequest, Status, World};

use super::NavbakeWorld3D;
use crate::engine::Frame;
use crate::simulation::Permits;

const OPTIONS: &str = "may_open, may_use, costs, avoid, closest, corners, shortest, max_nodes, back_off, turn_radius, \
    preferred_height and wall_distance";

#[godot_api(secondary)]
impl NavbakeWorld3D {
    /// The points of a path, with the doors as they stand. Empty if the goal cannot be reached.
    #[func]
    fn find_path(&self, agent_type: GString, from: Vector3, to: Vector3) -> PackedVector3Array {
        self.ask_for(&agent_type, |world, frame, agent| {
            let simulation = self.simulation.borrow();
            let mut search = simulation.search.borrow_mut();
            let status =
                search.run(world, &PathRequest::new(agent, frame.map_point(from), frame.map_point(to)));
            Ok(if status == Status::Found { points(search.path(), frame) } else { PackedVector3Array::new() })
        })
    }

    /// A path with its `status`, `points`, `length`, `cost`, `doors` and `links`. The last two map the index of a point
    /// to the door or the kind of link that follows it.
    ///
    /// The options are `may_open`, `may_use`, `costs` and `avoid`, as for an agent; the flags `closest`, `corners` and
    /// `shortest`; and the numbers `max_nodes`, `back_off`, `turn_radius`, `preferred_height` and `wall_distance`.
    /// Pass `{}` for none.
    #[func]
    fn query_path(
        &self,
        agent_type: GString,
        from: Vector3,
        to: Vector3,
        options: AnyDictionary,
    ) -> VarDictionary {
        self.ask_for(&agent_type, |world, frame, agent| {
            let request = PathRequest::new(agent, frame.map_point(from), frame.map_point(to));
            let simulation = self.simulation.borrow();
            let mut search = simulation.search.borrow_mut();
            let status = search.run(world, &self.with_options(request, &options, world)?);
            Ok(describe(status, search.path(), world, frame))
        })
    }

    /// Whether a path exists. It needs no search. The options are those of `query_path`, or `{}`.
    #[func]
    fn is_reachable(&self, agent_type: GString, from: Vector3, to: Vector3, options: AnyDictionary) -> bool {
        self.ask_for(&agent_type, |world, frame, agent| {
            let request = PathRequest::new(agent, frame.map_point(from), frame.map_point(to));
            Ok(world.is_reachable(&self.with_options(request, &options, world)?))
        })
    }

    /// Points that the agent gets to in at most `within` metres, and where the eye at `threat` sees none of it. The
    /// nearest comes first.
    #[func]
    fn find_cover(
        &self,
        agent_type: GString,
        from: Vector3,
        threat: Vector3,
        within: f32,
    ) -> PackedVector3Array {
        self.ask_for(&agent_type, |world, frame, agent| {
            let request = CoverRequest::new(agent, frame.map_point(from), frame.map_point(threat), within);
            let mut cover = self.cover.borrow_mut();
            let points = world.cover(&request, &mut cover).map_err(|error| error.to_string())?;
            Ok(points.iter().map(|point| frame.global_point(point.position)).collect())
        })
    }
}

impl NavbakeWorld3D {
    fn with_options(
        &self,
        mut request: PathRequest,
        options: &AnyDictionary,
        world: &World,
    ) -> Result<PathRequest, String> {
        let mut permits = Permits::default();
        for (key, value) in options.iter_shared() {
            let wrong = |kind: &str| format!("The option {key} must be {kind}.");
            let names =
                || value.try_to_relaxed::<PackedStringArray>().map_err(|_| wrong("an array of names"));
            let flag = || value.try_to::<bool>().map_err(|_| wrong("true or false"));
            let number = || value.try_to_relaxed::<f32>().map_err(|_| wrong("a number"));
            match key.to_string().as_str() {
                "may_open" => permits.open(world.map(), names()?.as_slice())?,
                "may_use" => permits.allow(names()?.as_slice()),
                "costs" => permits.price(&value.try_to().map_err(|_| wrong("a dictionary"))?)?,
                "avoid" => permits.avoid(names()?.as_slice()),
                "closest" => request.closest = flag()?,
                "corners" => request.corners = flag()?,
                "shortest" => request.shortest = flag()?,
                "max_nodes" => request.max_nodes = number()? as u32,
                "back_off" => request.back_off = number()?,
                "turn_radius" => request.turn_radius = number()?,
                "preferred_height" => request.preferred_height = number()?,
                "wall_distance" => request.wall_distance = number()?,
                _ => return Err(format!("There is no option \"{key}\". The options are {OPTIONS}.")),
            }
        }
        for doubt in permits.doubts(world) {
            self.simulation.borrow().cautions.give(&self.base(), &doubt);
        }
        Ok(request.doors(permits.doors).may_use(permits.may_use).costs(permits.costs))
    }
}

fn points(path: &Path, frame: &Frame) -> PackedVector3Array {
    let points: Vec<_> =
        path.waypoints().iter().map(|waypoint| frame.global_point(waypoint.position)).collect();
    points.into()
}

fn describe(status: Status, path: &Path, world: &World, frame: &Frame) -> VarDictionary {
    let status = match status {
        Status::Found => "found",
        Status::OutOfBudget => "out_of_budget",
        Status::StartBlocked => "start_blocked",
        Status::GoalBlocked => "goal_blocked",
        Status::OutOfBounds => "out_of_bounds",
        _ => "unreachable",
    };
    let (mut doors, mut links) = (VarDictionary::new(), VarDictionary::new());
    for (index, waypoint) in (0_i64..).zip(path.waypoints()) {
        if let Some(door) = waypoint.door.and_then(|id| world.map().obstacle_info(id)) {
            doors.set(index, door.name);
        }
        if let Some(kind) = waypoint.traversal.and_then(|id| world.traversal_kind(id)) {
            links.set(index, kind);
        }
    }
    vdict! {
        "status" => status,
        "points" => &points(path, frame),
        "length" => path.length(),
        "cost" => path.cost(),
        "doors" => &doors,
        "links" => &links,
    }
}
