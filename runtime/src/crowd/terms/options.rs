//! What a crowd and its bots are told.

use glam::Vec3;

use super::{CrowdError, FieldId};
use crate::map::AgentId;
use crate::pilot::PilotOptions;
use crate::scheduler::Priority;
use crate::state_hash::{Hashed, StateHasher};

/// No speed, size or coordinate may exceed this, so that no product of them overflows.
const LARGEST: f32 = 1e12;

/// What holds for a whole [`Crowd`](crate::Crowd).
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct CrowdOptions {
    /// The nodes that all path searches share in one tick. By default 500, and one more for each bot.
    pub budget: Option<u32>,
}

/// Who moves a bot.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Motion {
    /// The crowd does, and keeps it in free space and a walker on the floor.
    #[default]
    Crowd,
    /// The game does, at the velocity that the crowd answers with. It [reports](crate::Crowd::place) where
    /// the body is before each tick.
    Physics,
    /// The game does, as it likes, and reports it the same way. The others avoid it. Use this for players.
    Unsteered,
}

/// Where a bot is to go.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub enum Target {
    /// Nowhere. It stands, and makes way for others.
    #[default]
    None,
    /// A point, in metres.
    Point([f32; 3]),
    /// The nearest source of one of the crowd's fields.
    Field(FieldId),
}

impl From<[f32; 3]> for Target {
    fn from(point: [f32; 3]) -> Self {
        Self::Point(point)
    }
}

impl From<FieldId> for Target {
    fn from(field: FieldId) -> Self {
        Self::Field(field)
    }
}

/// The body and the manners of one bot.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct BotOptions {
    /// Whose free space it moves in. That also tells whether it walks or flies, and a walker's height.
    pub agent: AgentId,
    /// Who moves it. By default the crowd.
    pub motion: Motion,
    /// Its top speed, in metres a second. A walker's is measured as seen from above. By default 1.4.
    pub speed: f32,
    /// How fast it speeds up, brakes and swerves, in metres a second squared. By default 8.
    pub acceleration: f32,
    /// How fast it turns, in degrees a second. By default 720.
    pub turn_rate: f32,
    /// The higher has the right of way. By default [`Priority::Normal`].
    pub priority: Priority,
    /// Its radius among other bots, in metres. By default the agent's, which it always keeps from walls.
    pub radius: Option<f32>,
    /// How it finds its way.
    pub pilot: PilotOptions,
}

impl BotOptions {
    /// The defaults, which suit a person walking.
    pub fn new(agent: AgentId) -> Self {
        Self {
            agent,
            motion: Motion::default(),
            speed: 1.4,
            acceleration: 8.0,
            turn_rate: 720.0,
            priority: Priority::default(),
            radius: None,
            pilot: PilotOptions::default(),
        }
    }

    /// Sets [`Self::motion`](#structfield.motion).
    pub fn motion(self, motion: Motion) -> Self {
        Self { motion, ..self }
    }

    /// Sets [`Self::speed`](#structfield.speed).
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets [`Self::acceleration`](#structfield.acceleration).
    pub fn acceleration(self, acceleration: f32) -> Self {
        Self { acceleration, ..self }
    }

    /// Sets [`Self::turn_rate`](#structfield.turn_rate).
    pub fn turn_rate(self, turn_rate: f32) -> Self {
        Self { turn_rate, ..self }
    }

    /// Sets [`Self::priority`](#structfield.priority).
    pub fn priority(self, priority: Priority) -> Self {
        Self { priority, ..self }
    }

    /// Sets [`Self::radius`](#structfield.radius).
    pub fn radius(self, radius: f32) -> Self {
        Self { radius: Some(radius), ..self }
    }

    /// Sets [`Self::pilot`](#structfield.pilot).
    pub fn pilot(self, pilot: PilotOptions) -> Self {
        Self { pilot, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), CrowdError> {
        for (name, value) in [("speed", self.speed), ("radius", self.radius.unwrap_or(0.0))] {
            if !(0.0..=LARGEST).contains(&value) {
                return Err(CrowdError::OutOfRange { name, range: "from 0 to 1e12" });
            }
        }
        for (name, value) in [("acceleration", self.acceleration), ("turn rate", self.turn_rate)] {
            if !(value > 0.0 && value <= LARGEST) {
                return Err(CrowdError::OutOfRange { name, range: "over 0 and at most 1e12" });
            }
        }
        Ok(())
    }
}

/// A point or a velocity that a game gave, if it can be reckoned with.
pub fn checked(name: &'static str, vector: [f32; 3]) -> Result<Vec3, CrowdError> {
    if vector.iter().all(|value| value.abs() <= LARGEST) {
        Ok(vector.into())
    } else {
        Err(CrowdError::OutOfRange { name, range: "three numbers from -1e12 to 1e12" })
    }
}

impl Hashed for Target {
    fn feed(&self, hasher: &mut StateHasher) {
        match self {
            Self::None => hasher.add(&0_u32),
            Self::Point(point) => hasher.add(&1_u32).add(point),
            Self::Field(field) => hasher.add(&2_u32).add(&field.0),
        };
    }
}

impl Hashed for BotOptions {
    fn feed(&self, hasher: &mut StateHasher) {
        let Self { agent, motion, speed, acceleration, turn_rate, priority, radius, pilot } = self;
        hasher
            .add(&(agent.index() as u32))
            .add(&(*motion as u32))
            .add(speed)
            .add(acceleration)
            .add(turn_rate);
        hasher.add(&(*priority as u32)).add(radius).add(pilot);
    }
}
