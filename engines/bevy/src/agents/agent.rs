//! What a game tells of an agent.

use bevy_ecs::prelude::*;
use bevy_math::{Dir3, Vec3};
use bevy_reflect::Reflect;
use bevy_reflect::std_traits::ReflectDefault;
use bevy_transform::components::Transform;
use navbake_runtime::{AgentId, BotOptions, Costs, Doors, Map, Motion, Priority, Traversals};

use super::answers::{NavState, NavSteering};
use crate::error::NavError;

/// A bot that finds its way to its [`NavTarget`], and avoids the others. It is wherever its `Transform` says.
///
/// Any field can be changed in play. One that is out of range is logged, and the agent is then
/// [inactive](NavState::Inactive). Lengths are in metres.
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component, Default)]
#[require(Transform, NavTarget, NavState, NavSteering)]
#[non_exhaustive]
pub struct NavAgent {
    /// The name of one of the map's agents. That tells its size, and whether it walks or flies.
    pub kind: String,
    /// Who moves it. By default the plugin.
    pub motion: NavMotion,
    /// Its top speed, in metres a second. By default 1.4.
    pub speed: f32,
    /// In metres a second squared. By default 8.
    pub acceleration: f32,
    /// In degrees a second. By default 720.
    pub turn_rate: f32,
    /// Its radius among other agents. By default that of its kind, which it always keeps from walls.
    pub radius: Option<f32>,
    /// The higher has the right of way, and gets its paths sooner.
    #[reflect(ignore, clone)]
    pub priority: Priority,
    /// How far the entity's origin is over a walker's feet or a flyer's centre. By default 0.
    pub origin_height: f32,
    /// The axis of its own that the plugin turns the way it goes, about the vertical. By default Bevy's forward,
    /// -Z; a glTF model faces +Z. `None` leaves its rotation alone.
    pub forward: Option<Dir3>,
    /// It has arrived this near to its target. By default 0.25.
    pub arrive_distance: f32,
    /// It rounds corners to this radius, where there is room. By default 0.
    pub corner_radius: f32,
    /// Whether it gets as near as it can to a target on a crate or in the air, and does not give up.
    pub close_in: bool,
    /// The node limit of each search. By default 10,000.
    pub max_nodes: u32,
    /// The closed doors and windows that it may route through, by name. `All` means no window. By default none.
    pub may_open: Allowed,
    /// The traversals that it may take, by kind or name. By default none.
    pub may_use: Allowed,
    /// Whether the plugin carries an agent that it moves over traversals. If not, the game moves its `Transform`
    /// to the end of each. By default true.
    pub auto_traverse: bool,
    /// What a metre costs in each area, from 0.001 to 1,000,000. Infinity forbids the area.
    pub costs: Vec<(String, f32)>,
}

/// Who moves an agent.
#[derive(Reflect, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum NavMotion {
    /// The plugin writes its `Transform`. If the game writes that too, it is a teleport or a shove.
    #[default]
    Kinematic,
    /// The game's physics moves it, at the velocity in [`NavSteering`].
    Physics,
    /// The game moves it as it likes, and the others avoid it. Use this for players.
    Unsteered,
}

/// Which doors or traversals an agent may use.
#[derive(Reflect, Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Allowed {
    /// Not one.
    #[default]
    None,
    /// Every one.
    All,
    /// Those with these names.
    Only(Vec<String>),
}

impl Allowed {
    /// Those with these names.
    pub fn only(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::Only(names.into_iter().map(Into::into).collect())
    }
}

/// Where an agent is to go.
#[derive(Component, Reflect, Debug, Clone, Copy, Default, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub enum NavTarget {
    /// Nowhere. It stands, and makes way for others.
    #[default]
    None,
    /// A global point.
    Point(Vec3),
    /// Wherever an entity is. Once that is despawned, the agent stands.
    Entity(#[entities] Entity),
}

/// The true, global velocity of an agent that the game moves, in metres a second.
///
/// Without it, that is taken from how far the `Transform` moved since the last tick. Give it if the body moves in
/// another schedule than the plugin runs in.
#[derive(Component, Reflect, Debug, Clone, Copy, Default, PartialEq)]
#[reflect(Component, Default)]
pub struct NavBodyVelocity(pub Vec3);

/// Of the kind `default`, which is what a bake that names no agent makes.
impl Default for NavAgent {
    fn default() -> Self {
        Self::new("default")
    }
}

impl NavAgent {
    /// One of the kind that has this name in the map, with the defaults.
    pub fn new(kind: impl Into<String>) -> Self {
        let BotOptions { speed, acceleration, turn_rate, radius, priority, pilot, .. } =
            BotOptions::new(AgentId::default());
        Self {
            kind: kind.into(),
            motion: NavMotion::default(),
            speed,
            acceleration,
            turn_rate,
            radius,
            priority,
            origin_height: 0.0,
            forward: Some(Dir3::NEG_Z),
            arrive_distance: pilot.arrive_distance,
            corner_radius: pilot.turn_radius,
            close_in: pilot.close_in,
            max_nodes: pilot.max_nodes,
            may_open: Allowed::None,
            may_use: Allowed::None,
            auto_traverse: true,
            costs: Vec::new(),
        }
    }

    /// Sets [`Self::motion`].
    pub fn with_motion(self, motion: NavMotion) -> Self {
        Self { motion, ..self }
    }

    /// Sets [`Self::speed`].
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets [`Self::origin_height`].
    pub fn with_origin_height(self, origin_height: f32) -> Self {
        Self { origin_height, ..self }
    }

    /// Sets [`Self::arrive_distance`].
    pub fn with_arrive_distance(self, arrive_distance: f32) -> Self {
        Self { arrive_distance, ..self }
    }

    /// Sets [`Self::may_open`].
    pub fn opening(self, may_open: Allowed) -> Self {
        Self { may_open, ..self }
    }

    /// Sets [`Self::may_use`].
    pub fn using(self, may_use: Allowed) -> Self {
        Self { may_use, ..self }
    }

    /// Adds an area to [`Self::costs`].
    pub fn with_cost(mut self, area: impl Into<String>, factor: f32) -> Self {
        self.costs.push((area.into(), factor));
        self
    }

    /// Keeps it out of an area.
    pub fn avoiding(self, area: impl Into<String>) -> Self {
        self.with_cost(area, f32::INFINITY)
    }

    pub(crate) fn kind_in(&self, map: &Map) -> Result<AgentId, NavError> {
        map.agent(&self.kind).ok_or_else(|| NavError::UnknownAgent {
            name: self.kind.clone(),
            known: map.agents().map(|agent| agent.name.to_owned()).collect(),
        })
    }

    pub(crate) fn options_in(&self, map: &Map) -> Result<BotOptions, NavError> {
        let mut options = BotOptions::new(self.kind_in(map)?)
            .speed(self.speed)
            .acceleration(self.acceleration)
            .turn_rate(self.turn_rate)
            .priority(self.priority);
        options.radius = self.radius;
        options.motion = match self.motion {
            NavMotion::Kinematic => Motion::Crowd,
            NavMotion::Physics => Motion::Physics,
            NavMotion::Unsteered => Motion::Unsteered,
        };
        let pilot = &mut options.pilot;
        pilot.priority = self.priority;
        pilot.arrive_distance = self.arrive_distance;
        pilot.turn_radius = self.corner_radius;
        pilot.close_in = self.close_in;
        pilot.max_nodes = self.max_nodes;
        pilot.doors = self.doors_in(map)?;
        pilot.may_use = match &self.may_use {
            Allowed::None => Traversals::none(),
            Allowed::All => Traversals::all(),
            Allowed::Only(names) => Traversals::only(names),
        };
        pilot.costs = self.checked_costs()?;
        Ok(options)
    }

    fn doors_in(&self, map: &Map) -> Result<Doors, NavError> {
        let find = |name: &String| map.obstacle(name).ok_or_else(|| NavError::UnknownDoor(name.clone()));
        Ok(match &self.may_open {
            Allowed::None => Doors::none(),
            Allowed::All => Doors::all(),
            Allowed::Only(names) => Doors::only(names.iter().map(find).collect::<Result<Vec<_>, _>>()?),
        })
    }

    fn checked_costs(&self) -> Result<Costs, NavError> {
        let mut costs = Costs::new();
        for (area, factor) in &self.costs {
            costs = if *factor == f32::INFINITY { costs.forbid(area) } else { costs.cost(area, *factor)? };
        }
        Ok(costs)
    }
}
