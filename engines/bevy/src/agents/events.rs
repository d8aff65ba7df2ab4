//! What observers hear of an agent.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use navbake_runtime::{Bot, ObstacleId, PilotState, TraversalId, World};

use super::answers::NavState;
use crate::level::LevelNodes;
use crate::world::NavWorld;

/// An agent has come to its target. It is told again for each new target, and each time that it catches up with one.
#[derive(EntityEvent, Debug, Clone)]
#[non_exhaustive]
pub struct NavArrived {
    /// The agent.
    pub entity: Entity,
}

/// An agent has got as near as it will to a target that it cannot reach.
#[derive(EntityEvent, Debug, Clone)]
#[non_exhaustive]
pub struct NavCutOff {
    /// The agent.
    pub entity: Entity,
}

/// An agent waits at a closed door that it may open. The game opens that, through its [`NavDoor`](crate::NavDoor).
#[derive(EntityEvent, Debug, Clone)]
#[non_exhaustive]
pub struct NavDoorReached {
    /// The agent.
    pub entity: Entity,
    /// The entity that has the door's `NavDoor`. A door that has no node gets one that is a child of its world.
    pub door: Entity,
    /// The door's name in the map.
    pub name: String,
}

/// An agent is at the start of a traversal, and it is its turn. Play the animation now.
#[derive(EntityEvent, Debug, Clone)]
#[non_exhaustive]
pub struct NavTraversalReached {
    /// The agent.
    pub entity: Entity,
    /// Such as `ladder`. Those that the bake finds are `drop`, `climb` and `jump`.
    pub kind: String,
    /// The traversal's own name, or else its kind.
    pub name: String,
    /// The global point to bring the agent's origin to, unless the plugin carries it.
    pub end: Vec3,
}

/// An agent is no longer at a traversal: it has crossed it, or has left it be.
#[derive(EntityEvent, Debug, Clone)]
#[non_exhaustive]
pub struct NavTraversalFinished {
    /// The agent.
    pub entity: Entity,
}

/// What has been told of an agent. Each event is triggered when this comes to differ.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Told {
    #[default]
    Nothing,
    Arrived,
    CutOff,
    /// With how often it has closed, since it can open and close again before the agent notices.
    Door(ObstacleId, u32),
    Traversal(TraversalId, [f32; 3]),
}

/// What the events of one agent are made from.
pub(super) struct Herald<'a> {
    pub entity: Entity,
    pub origin_height: f32,
    pub nav: &'a NavWorld,
    pub world: &'a World,
    pub doors: &'a LevelNodes,
}

impl Told {
    #[inline]
    pub fn of(bot: &Bot, state: NavState, doors: &LevelNodes) -> Self {
        match (bot.state, state) {
            (PilotState::AtDoor { door, .. }, _) => Self::Door(door, doors.times_closed(door)),
            (PilotState::AtTraversal { traversal, end, .. }, _) => Self::Traversal(traversal, end),
            (_, NavState::Arrived) => Self::Arrived,
            (_, NavState::CutOff) => Self::CutOff,
            _ => Self::Nothing,
        }
    }

    /// Has the end of the way told anew, even if the agent need not move for its new target.
    pub fn forget_target(&mut self) {
        if matches!(self, Self::Arrived | Self::CutOff) {
            *self = Self::Nothing;
        }
    }

    #[cold]
    pub fn change(&mut self, now: Self, herald: &Herald, commands: &mut Commands) {
        let Herald { entity, origin_height, nav, world, doors } = *herald;
        if matches!(std::mem::replace(self, now), Self::Traversal(..)) {
            commands.trigger(NavTraversalFinished { entity });
        }
        match now {
            Self::Nothing => {}
            Self::Arrived => commands.trigger(NavArrived { entity }),
            Self::CutOff => commands.trigger(NavCutOff { entity }),
            Self::Door(id, _) => match (doors.node(id), world.map().obstacle_info(id)) {
                (Some(door), Some(info)) => {
                    commands.trigger(NavDoorReached { entity, door, name: info.name.to_owned() });
                }
                // The door has a node by the next tick.
                _ => *self = Self::Nothing,
            },
            Self::Traversal(id, [x, y, z]) => {
                let kind = world.traversal_kind(id).unwrap_or_default().to_owned();
                let name = world.traversal(id).map_or_else(|| kind.clone(), |tagged| tagged.name.clone());
                let end = nav.to_global([x, y + origin_height, z]);
                commands.trigger(NavTraversalReached { entity, kind, name, end });
            }
        }
    }
}
