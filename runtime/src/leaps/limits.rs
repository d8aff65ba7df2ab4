//! How far one walker leaps, in voxels, and the distances that follow from its body.

use navbake_core::ground::Gait;

use crate::map::{AgentId, Map};

/// No limit counts for more, so that nothing overflows.
const FARTHEST: f64 = 4096.0;
/// A leap of exactly its limit passes, whatever the rounding.
const ROUNDING: f64 = 0.1;
/// The polygons end up to this much more than the radius from an edge.
const SPARE: f64 = 4.5;
/// A leap must save a walk of this many times its own length in plan, plus the walker's height.
const DETOUR: f64 = 1.5;
/// An end is moved by at most this to bring it into a polygon.
const SETTLING: f64 = 8.0;

/// Voxels narrow an opening by up to this, so a sample that faces a wall looks again this far along.
pub const SECOND_LOOK: f64 = 2.0;

#[derive(Clone, Copy)]
pub struct Limits {
    pub gait: Gait,
    /// Each is 0 if the walker does not leap that way.
    pub drop: f64,
    pub climb: f64,
    pub jump: f64,
    /// Never 0, so that no body slips between two voxels that share an edge.
    pub radius: f64,
    pub height: f64,
    pub step: f64,
    /// The most that lies between the points that are tried along a ledge.
    pub spacing: f64,
}

impl Limits {
    /// `None` unless the agent is a walker that leaps.
    pub fn of(map: &Map, agent: AgentId) -> Option<Self> {
        let stored = map.leap_limits(agent.index());
        let [drop, climb, jump] = [stored.drop, stored.climb, stored.jump].map(|metres| {
            if metres > 0.0 { map.layout().length_in_voxels(metres).min(FARTHEST) + ROUNDING } else { 0.0 }
        });
        let gait = map.bodies().get(agent.index())?.gait.filter(|_| drop + climb + jump > 0.0)?;
        let (radius, height) = (f64::from(gait.radius).max(0.01), f64::from(gait.height));
        // Some sample lies in front of any opening that the body is sure to fit through.
        let spacing = (2.0 * radius + 4.0).max(0.4 * height);
        Some(Self { gait, drop, climb, jump, radius, height, step: gait.step.into(), spacing })
    }

    /// The farthest that the floor goes on beyond the polygons at a plain edge.
    pub fn rim(&self) -> f64 {
        self.radius + SPARE
    }

    /// The farthest that the end of the floor is looked for. A corner or a sill lengthens the rim.
    pub fn longest_rim(&self) -> f64 {
        1.5 * self.rim() + 1.0
    }

    /// The greatest height between the ends of a drop or a climb.
    pub fn depth(&self) -> f64 {
        self.drop.max(self.climb)
    }

    /// How far beyond the lip the foot of a drop or a climb can lie, under a face that leans out.
    pub fn outreach(&self, fall: f64) -> f64 {
        self.rim() + self.radius + fall.min(self.height)
    }

    /// The greatest height between the ends of a jump.
    pub fn jump_rise(&self) -> f64 {
        self.climb.max(self.step + ROUNDING)
    }

    /// The greatest distance in plan between the ends of a jump.
    pub fn jump_span(&self) -> f64 {
        self.jump + self.rim() + self.longest_rim()
    }

    /// The greatest distance in plan between the ends of any leap.
    pub fn span(&self) -> f64 {
        let down = if self.depth() > 0.0 { self.longest_rim() + self.outreach(self.depth()) } else { 0.0 };
        if self.jump > 0.0 { down.max(self.jump_span()) } else { down }
    }

    /// A leap of this length in plan is left out if a walk this long does the same.
    pub fn short_walk(&self, length: f64) -> f64 {
        DETOUR * length + self.height
    }

    /// How far along its ledge a point is moved to get the body past a post or a jamb.
    pub fn sidestep(&self) -> f64 {
        self.radius + 2.0
    }

    /// Two leaps are alike if the distance between their starts and that between their ends sum to less.
    pub fn likeness(&self) -> f64 {
        1.2 * self.spacing
    }

    /// The farthest that a leap's end on a ledge lies from the sample that led to it.
    pub fn shift(&self) -> f64 {
        self.sidestep() + SECOND_LOOK + 2.0
    }

    /// How far in plan from a tile a change of solids, cells or polygons can alter its leaps.
    pub fn influence(&self) -> i32 {
        let span = self.span();
        // A walk keeps within an ellipse around its ends.
        let by_walks = (span + self.short_walk(span)) / 2.0;
        let around_ends = span + (1.5 * self.likeness()).max(SETTLING + 2.0 * self.radius);
        (by_walks.max(around_ends) + self.likeness() + self.shift()) as i32 + 2
    }
}
