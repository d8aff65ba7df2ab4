//! What a game tells of an agent.

use bevy_ecs::prelude::*;
use bevy_math::{Dir3, Vec3};
use bevy_reflect::Reflect;
use bevy_reflect::std_traits::ReflectDefault;
use bevy_transform::components::Transform;
use navbake_runtime::{AgentId, BotOptions, Costs, Doors, Map, Motion, Priority, Traversals};

use super::answers::{NavState, NavSteering};
use crate::error::NavError;
use crate::world::{Loaded, Word};

/// A bot that finds its way to its [`NavTarget`], and avoids the others. It is wherever its `Transform` says.
///
/// Any field can be changed in play. One that is out of range is logged, and the agent is then
/// [inactive](NavState::Inactive). Lengths are in metres.
#[derive(Component, Reflect, Debug, Clone, PartialEq)]
#[reflect(Component, Default)]
#[require(Transform, NavTarget, NavState, NavSteering)]
#[non_exhaustive]
#[type_path = "bevy_navbake"]
pub struct NavAgent {
    /// The name of one of the agent types that the map was baked for. That tells its size, and whether it walks or flies.
    pub agent_type: String,
    /// Who moves it. By default the plugin.
    pub motion: NavMotion,
    /// Its top speed, in metres a second. By default 4.
    pub max_speed: f32,
    /// In metres a second squared. By default 16.
    pub acceleration: f32,
    /// In degrees a second. By default 720.
    pub turn_rate: f32,
    /// Its radius among other agents. By default that of its type, which it always keeps from walls.
    pub radius: Option<f32>,
    /// The higher has the right of way, and gets its paths sooner.
    #[reflect(ignore, clone)]
    pub priority: Priority,
    /// How far the entity's origin is over a walker's feet or a flyer's centre. By default 0.
    pub origin_height: f32,
    /// The axis of its own that the plugin turns the way it goes, about the vertical. By default Bevy's forward,
    /// -Z; a glTF model faces +Z. `None` leaves its rotation alone.
    pub forward: Option<Dir3>,
    /// It has arrived this near to its target. By default 0.5.
    pub arrive_distance: f32,
    /// It rounds corners to this radius, where there is room. By default 0.
    pub turn_radius: f32,
    /// Whether it gets as near as it can to a target on a crate or in the air, and does not give up. By default
    /// true.
    pub close_in: bool,
    /// The node limit of each search. By default 10,000.
    pub max_nodes: u32,
    /// The closed doors and windows that it may route through, by name. `All` means no window. By default none.
    pub may_open: NavAllowed,
    /// The traversals that it may take, by kind or name. By default none.
    pub may_use: NavAllowed,
    /// Whether the plugin carries an agent that it moves over traversals. If not, the game moves its `Transform`
    /// to the end of each. By default true.
    pub auto_traverse: bool,
    /// What a metre costs in each area, from 0.001 to 1,000,000. Infinity forbids the area. A name here or in
    /// [`Self::may_use`] that means nothing is one warning, since the game may add the thing later.
    pub costs: Vec<(String, f32)>,
}

/// Who moves an agent.
#[derive(Reflect, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
#[type_path = "bevy_navbake"]
pub enum NavMotion {
    /// The plugin writes its `Transform`. If the game writes that too, it is a teleport or a shove.
    #[default]
    Automatic,
    /// The game's physics moves it, at the velocity in [`NavSteering`].
    Physics,
    /// The game moves it as it likes, and the others avoid it. Use this for players.
    Unsteered,
}

/// Which doors or traversals an agent may use.
#[derive(Reflect, Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
#[type_path = "bevy_navbake"]
pub enum NavAllowed {
    /// Not one.
    #[default]
    None,
    /// Every one.
    All,
    /// Those with these names.
    Only(Vec<String>),
}

impl NavAllowed {
    /// Those with these names.
    pub fn only(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::Only(names.into_iter().map(Into::into).collect())
    }
}

/// Where an agent is to go.
#[derive(Component, Reflect, Debug, Clone, Copy, Default, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
#[type_path = "bevy_navbake"]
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
#[type_path = "bevy_navbake"]
pub struct NavBodyVelocity(pub Vec3);

impl Loaded {
    /// An agent's settings for this world, which also notes the names in them.
    pub(crate) fn options_of(&self, agent: &NavAgent) -> Result<BotOptions, NavError> {
        let options = agent.options_in(self.world.map())?;
        for (area, _) in &agent.costs {
            self.words.note(Word::Area, area);
        }
        if let NavAllowed::Only(names) = &agent.may_use {
            for name in names {
                self.words.note(Word::Traversal, name);
            }
        }
        Ok(options)
    }
}

/// Of the type `default`, which is what a bake that names no agent makes.
impl Default for NavAgent {
    fn default() -> Self {
        Self::new("default")
    }
}

impl NavAgent {
    /// One of the type that has this name in the map, with the defaults.
    pub fn new(agent_type: impl Into<String>) -> Self {
        let BotOptions { turn_rate, radius, priority, pilot, .. } = BotOptions::new(AgentId::default());
        Self {
            agent_type: agent_type.into(),
            motion: NavMotion::default(),
            max_speed: 4.0,
            acceleration: 16.0,
            turn_rate,
            radius,
            priority,
            origin_height: 0.0,
            forward: Some(Dir3::NEG_Z),
            arrive_distance: 0.5,
            turn_radius: pilot.turn_radius,
            close_in: true,
            max_nodes: pilot.max_nodes,
            may_open: NavAllowed::None,
            may_use: NavAllowed::None,
            auto_traverse: true,
            costs: Vec::new(),
        }
    }

    /// Sets [`Self::motion`].
    pub fn with_motion(self, motion: NavMotion) -> Self {
        Self { motion, ..self }
    }

    /// Sets [`Self::max_speed`].
    pub fn with_max_speed(self, max_speed: f32) -> Self {
        Self { max_speed, ..self }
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
    pub fn with_may_open(self, may_open: NavAllowed) -> Self {
        Self { may_open, ..self }
    }

    /// Sets [`Self::may_use`].
    pub fn with_may_use(self, may_use: NavAllowed) -> Self {
        Self { may_use, ..self }
    }

    /// Adds an area to [`Self::costs`].
    pub fn with_cost(mut self, area: impl Into<String>, factor: f32) -> Self {
        self.costs.push((area.into(), factor));
        self
    }

    /// Keeps it out of an area.
    pub fn with_avoid(self, area: impl Into<String>) -> Self {
        self.with_cost(area, f32::INFINITY)
    }

    pub(crate) fn type_in(&self, map: &Map) -> Result<AgentId, NavError> {
        map.agent(&self.agent_type).ok_or_else(|| NavError::UnknownAgentType {
            name: self.agent_type.clone(),
            known: map.agents().map(|agent| agent.name.to_owned()).collect(),
        })
    }

    fn options_in(&self, map: &Map) -> Result<BotOptions, NavError> {
        let mut options = BotOptions::new(self.type_in(map)?)
            .speed(self.max_speed)
            .acceleration(self.acceleration)
            .turn_rate(self.turn_rate)
            .priority(self.priority);
        options.radius = self.radius;
        options.motion = match self.motion {
            NavMotion::Automatic => Motion::Crowd,
            NavMotion::Physics => Motion::Physics,
            NavMotion::Unsteered => Motion::Unsteered,
        };
        let pilot = &mut options.pilot;
        pilot.priority = self.priority;
        pilot.arrive_distance = self.arrive_distance;
        pilot.turn_radius = self.turn_radius;
        pilot.close_in = self.close_in;
        pilot.max_nodes = self.max_nodes;
        pilot.doors = self.doors_in(map)?;
        pilot.may_use = match &self.may_use {
            NavAllowed::None => Traversals::none(),
            NavAllowed::All => Traversals::all(),
            NavAllowed::Only(names) => Traversals::only(names),
        };
        pilot.costs = self.checked_costs()?;
        Ok(options)
    }

    fn doors_in(&self, map: &Map) -> Result<Doors, NavError> {
        let find = |name: &String| map.obstacle(name).ok_or_else(|| NavError::UnknownDoor(name.clone()));
        Ok(match &self.may_open {
            NavAllowed::None => Doors::none(),
            NavAllowed::All => Doors::all(),
            NavAllowed::Only(names) => Doors::only(names.iter().map(find).collect::<Result<Vec<_>, _>>()?),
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
