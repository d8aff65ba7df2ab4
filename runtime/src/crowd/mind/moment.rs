//! What a bot has to go by in one tick.

use glam::{DVec3, Vec3};

use crate::crowd::anchor::{Anchor, Fence};
use crate::crowd::nearby::{Grid, Near, Parties, Presence, Runners};
use crate::crowd::terms::{BotOptions, Slots};
use crate::field::Field;
use crate::space::{Costs, OpenSpace, Traversals};
use crate::world::World;

/// What every bot may read.
pub struct Tick<'a> {
    pub world: &'a World,
    pub fields: &'a Slots<Field>,
    /// Counts the times that a field may have been changed.
    pub field_edits: u64,
    /// As they were when the tick began.
    pub presences: &'a [Presence],
    pub grid: &'a Grid,
    pub parties: &'a Parties,
    pub runners: &'a Runners,
    /// The farthest that any body has moved since the tick before began.
    pub farthest_move: f32,
    /// The crowd's clock, and the length of this tick. In seconds.
    pub now: f64,
    pub seconds: f32,
}

/// A tick, for one bot.
pub struct Moment<'a, 't> {
    pub tick: &'a Tick<'t>,
    pub space: &'a OpenSpace<'t>,
    pub index: u32,
}

/// What a decision goes by.
pub struct Situation<'a, 't> {
    pub moment: &'a Moment<'a, 't>,
    pub options: &'a BotOptions,
    /// The costs and the traversals that the bot goes by.
    pub permits: (&'a Costs, &'a Traversals),
    pub anchor: &'a Anchor,
    pub fence: Option<&'a Fence<'a>>,
    pub near: Near<'a>,
    pub facing: Vec3,
    /// The seconds until the next one.
    pub interval: f32,
}

impl Situation<'_, '_> {
    /// Whether a move by `offset`, along any walls in its way, would end within `slack` of its aim. Both are in metres.
    pub(super) fn gets_to(&self, offset: Vec3, slack: f32) -> bool {
        let (mut probe, space) = (*self.anchor, self.moment.space);
        let aim = probe.point + space.layout.to_voxels(offset.into());
        probe.slide(space, aim);
        probe.point.distance(aim) <= space.layout.length_in_voxels(slack)
            && self.fence.is_none_or(|fence| fence.stops(self.anchor.point, probe.point).is_none())
    }

    /// How far the bot could move along a unit vector, up to `most` voxels, and the normal of the wall there.
    #[inline]
    pub(super) fn room(&self, way: Vec3, most: f64) -> (f64, Option<DVec3>) {
        self.anchor.room_within(self.moment.space, self.fence, way.as_dvec3(), most)
    }
}
