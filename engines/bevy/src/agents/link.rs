//! What ties an entity to its bot.

use bevy_ecs::prelude::*;
use bevy_math::{Dir3, Quat, Vec3};
use navbake_runtime::{BotId, Target};

use super::agent::{NavMotion, NavTarget};
use super::carrying::Carry;
use super::events::Told;
use crate::error::Complaint;

/// Every agent has one. It repeats the settings that each tick needs, so that a tick reads less memory.
#[derive(Component, Default)]
pub(crate) struct Link {
    /// Its world's entity, and its handle in that crowd.
    pub bot: Option<(Entity, BotId)>,
    /// Where the crowd has it, in the map.
    pub(super) position: Vec3,
    pub(super) target: NavTarget,
    /// That target, as the crowd has it.
    pub(super) aim: Target,
    pub(super) motion: NavMotion,
    pub(super) origin_height: f32,
    pub(super) forward: Option<Dir3>,
    /// Whether it has turned from how it was spawned to how its bot faces.
    pub(super) is_aligned: bool,
    /// The facing that it was last turned to, and the rotation that gave. Most ticks change neither.
    pub(super) turned: ([f32; 3], Quat),
    pub(super) told: Told,
    pub(super) carry: Option<Box<Carry>>,
    pub(super) complaint: Complaint,
}
