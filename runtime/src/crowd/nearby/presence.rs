//! What the others see of a bot. Each tick reads only what the last one left here, so the order in which the
//! bots are worked on does not matter.

use glam::Vec3;

use crate::scheduler::Priority;

/// A target within this share of two bots' radii of a body's axis is that body itself.
const ON_AXIS: f32 = 0.1;

/// A flyer's ball, or a walker's upright capsule. In metres.
#[derive(Debug, Clone, Copy, Default)]
pub struct Shape {
    /// A flyer's centre, or a walker's feet.
    pub position: Vec3,
    pub radius: f32,
    /// 0 for a flyer.
    pub height: f32,
}

impl Shape {
    #[inline]
    pub fn walks(&self) -> bool {
        self.height > 0.0
    }

    /// The shortest way from its axis to another's. `None` for walkers on different storeys.
    #[inline]
    pub fn offset_to(&self, other: &Self) -> Option<Vec3> {
        let offset = other.position - self.position;
        let axis = |walker: &Self, height: f32| height.min(walker.height - walker.radius).max(walker.radius);
        match (self.walks(), other.walks()) {
            (false, false) => Some(offset),
            (true, true) => (offset.y < self.height && -offset.y < other.height).then(|| offset.with_y(0.0)),
            (true, false) => Some(offset.with_y(offset.y - axis(self, offset.y))),
            (false, true) => Some(offset.with_y(offset.y + axis(other, -offset.y))),
        }
    }

    /// The least that the two must move before they touch. For walkers on different storeys that is up or down too.
    #[inline]
    pub fn gap_to(&self, other: &Self) -> f32 {
        let radii = self.radius + other.radius;
        if let Some(offset) = self.offset_to(other) {
            return offset.length() - radii;
        }
        let offset = other.position - self.position;
        (offset.with_y(0.0).length() - radii).max(offset.y - self.height).max(-offset.y - other.height)
    }

    /// The part of a vector that it can move along.
    #[inline]
    pub fn movable(&self, vector: Vec3) -> Vec3 {
        if self.walks() { vector.with_y(0.0) } else { vector }
    }
}

/// What a bot is about, as far as the others care.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    /// The slot is empty.
    #[default]
    Absent,
    Unsteered,
    /// It stands, and not at a target.
    Idle,
    /// It stands at its target or at a shut door, or as near as it gets.
    Settled,
    /// It stands behind one that it has given in to.
    Blocked,
    /// It stands until it has its turn at a narrow place.
    Queuing,
    /// It moves up to where it will queue.
    Joining,
    /// It has its turn, and moves up to the gate.
    Entering,
    Moving,
}

impl Role {
    /// Whether it stays where it is, unless it must make way.
    #[inline]
    pub fn stands(self) -> bool {
        matches!(self, Self::Idle | Self::Settled | Self::Blocked | Self::Queuing)
    }
}

/// Whom a bot asks to make way.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pressure {
    #[default]
    Nobody,
    Standing,
    /// All of a lower rank.
    Everyone,
}

/// Who need not make way for a bot, among those who stand.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Spares {
    #[default]
    Nobody,
    /// Those who have settled at its own target.
    Fellows,
    /// Those who have given in too.
    Rivals,
}

impl Presence {
    /// Whether it stands, and has given in after a quarrel.
    #[inline]
    pub fn holds_its_place(&self) -> bool {
        matches!(self.role, Role::Settled | Role::Blocked) && self.spares == Spares::Rivals
    }

    /// Whether two cannot both stand on their targets.
    #[inline]
    pub fn shares_target_with(&self, other: &Self) -> bool {
        self.target.distance(other.target) < self.shape.radius + other.shape.radius
    }

    /// Whether a body keeps it off its target.
    #[inline]
    pub fn is_kept_off_by(&self, body: &Shape) -> bool {
        self.has_target_within(body, body.radius + self.shape.radius / 2.0)
    }

    /// Whether its target seems to be a body, or to move with one. If that made way, the target would go along.
    #[inline]
    pub fn follows(&self, body: &Shape) -> bool {
        if self.is_chasing {
            return self.has_target_within(body, body.radius + self.shape.radius);
        }
        self.has_target_within(body, ON_AXIS * (body.radius + self.shape.radius))
    }

    #[inline]
    fn has_target_within(&self, body: &Shape, distance: f32) -> bool {
        let offset = Shape { position: self.target, ..self.shape }.offset_to(body);
        offset.is_some_and(|offset| offset.length_squared() < distance * distance)
    }

    #[inline]
    pub fn keeps_still(&self) -> bool {
        self.role.stands() && self.heading == Vec3::ZERO
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Presence {
    pub shape: Shape,
    pub velocity: Vec3,
    /// The unit vector along which it wants to go, or zero.
    pub heading: Vec3,
    /// Where it stops next: at its target, or at the middle of a shut door.
    pub target: Vec3,
    /// The length of its way there.
    pub remaining: f32,
    /// The higher has the right of way.
    pub rank: f32,
    pub role: Role,
    pub priority: Priority,
    pub pressure: Pressure,
    /// 0 unless it is making way. Then 1 more than that of the bot which it makes way for.
    pub relays: u8,
    pub spares: Spares,
    /// Whether its target has moved in small steps.
    pub is_chasing: bool,
}
