//! The traits of every type. Only add to this file.

use std::{error::Error, fmt::Debug, hash::Hash};

use navbake_runtime::*;

/// Every type is `Debug`, `Send` and `Sync`, besides the traits that are listed.
macro_rules! implement {
    ([$($bound:tt)*] $($type:ty),+) => {
        const _: () = {
            const fn check<T: Debug + Send + Sync + 'static + $($bound)*>() {}
            $(check::<$type>();)+
        };
    };
}

implement!([] Pilot);
implement!([Default] Field, Scheduler, Search);
implement!([Clone] Map, Npc, Restored, Wander, World);
implement!([Clone + Default] OpenOptions, RouteFollower);
implement!([Clone + PartialEq] Change, FieldRequest, NpcOptions, PathRequest, PathfindingObstacle);
implement!([Clone + PartialEq + Default] Cooldown, Doors, Path, PilotOptions);
implement!([Copy + PartialEq] Agent, BakedObstacle, Marker, Opening, Sector, Walker);
implement!([Copy + PartialEq] Area, NpcAction, RayHit, Reading, RouteProgress, SectorStep, Steering, Waypoint);
implement!([Copy + PartialEq] Wall);
implement!([Copy + PartialEq + Default + From<[f32; 3]>] Pose);
implement!([Copy + Eq + Hash] DoorState, Metric, ObstacleKind, PilotState);
implement!([Copy + Eq + Hash + Default] Status, Temper);
implement!([Copy + Ord + Hash] ObstacleId, SectorId, Ticket);
implement!([Copy + Ord + Hash + Default] AgentId, Priority);
implement!([Error + Clone + PartialEq] FieldError, GridError, SaveError, WorldError);
implement!([Error + From<std::io::Error>] LoadError);

implement!([] PreparedChanges);
implement!([Default] Cover, Crowd);
implement!([Clone] AreaPart, Roam);
implement!([Clone + PartialEq] BotOptions, CoverRequest, Traversal);
implement!([Clone + PartialEq + Default] Costs, CrowdOptions, Traversals);
implement!([Copy + PartialEq] BakedArea, Bot, CoverPoint, FieldStep, Leap, MainRegion, PaintedArea, Trap);
implement!([Copy + PartialEq + Default + From<[f32; 3]> + From<FieldId>] Target);
implement!([Copy + Eq] MainSource);
implement!([Copy + Eq + Hash + Default] Motion);
implement!([Copy + Ord + Hash] BotId, FieldId, TraversalId);
implement!([Error + Clone + PartialEq] CoverError, CrowdError, InvalidCost);
