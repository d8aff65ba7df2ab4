//! Finds the next narrow stretch of a bot's way, by measuring the room to each side at short intervals.
//!
//! A traversal is such a stretch too, or the end of one. It takes only one bot at a time.

use glam::{DVec3, Vec3};
use navbake_core::grid::{Span, voxel_of};

use crate::crowd::anchor::{Anchor, Fence};
use crate::crowd::avoidance::right_of;
use crate::crowd::nearby::Shape;
use crate::pilot::{Passage, Pilot, measured};
use crate::space::OpenSpace;

/// Two bots pass where their centres have this many radii of room. Two would do, with no margin.
const PASSING_ROOM: f64 = 2.3;
/// Narrow places that are at most this many radii apart are one, since nobody could wait between them.
const WAITING_ROOM: f64 = 6.0;
/// A longer stretch is cut short. The bot finds the rest as it goes.
const MOST_SAMPLES: usize = 64;
/// From this many samples on, they are taken half as often.
const DENSE_SAMPLES: usize = 4;

/// Two traversals are one place if an end of each is within this many times the sum of the bots' radii.
const SHARED_END: f32 = 1.25;
/// A stretch reaches this many radii to each side.
const REACH: f32 = 1.5;

/// Widths that differ by fewer voxels than this are the same.
const EVEN: f64 = 0.25;

/// A narrow point of a way.
#[derive(Clone, Copy)]
struct Sample {
    point: Vec3,
    /// The unit vector along the walls there, in the direction of travel.
    axis: Vec3,
}

/// In metres.
pub struct Stretch {
    /// In the order in which they are passed. Empty if the way is wide.
    samples: Vec<Sample>,
    /// The box around them, grown by `reach`.
    pub bounds: [Vec3; 2],
    /// The middle of the narrowest place near its start.
    gate: Vec3,
    /// How far from a sample another bot's way is the same one.
    reach: f32,
    /// The traversal that it ends with.
    pub passage: Option<Passage>,
    /// Whether the way ends inside it.
    pub is_dead_end: bool,
}

impl Default for Stretch {
    fn default() -> Self {
        Self {
            samples: Vec::with_capacity(MOST_SAMPLES),
            bounds: [Vec3::ZERO; 2],
            gate: Vec3::ZERO,
            reach: 0.0,
            passage: None,
            is_dead_end: false,
        }
    }
}

impl Stretch {
    /// Finds the first one that starts within `lookahead` metres along a pilot's way.
    pub fn find(
        &mut self,
        (space, fence): (&OpenSpace, Option<&Fence>),
        mut probe: Anchor,
        pilot: &Pilot,
        radius: f32,
        lookahead: f32,
    ) {
        self.samples.clear();
        let reach = REACH * radius;
        let radius = space.layout.length_in_voxels(radius);
        // Radii can be tiny, and speeds huge.
        let spacing = radius.max(1.0);
        let mut left = space.layout.length_in_voxels(lookahead).min(MOST_SAMPLES as f64 * spacing);
        let (mut to_next, mut narrowest) = (0.0, f64::INFINITY);
        self.is_dead_end = false;
        let mut corners = pilot.way().peekable();
        'way: while let Some(corner) = corners.next() {
            let corner = space.layout.to_voxels(corner.into());
            let offset = measured(space, corner - probe.point);
            let (along, mut length) = (offset.normalize_or_zero(), offset.length());
            // Nothing is narrow within one large box.
            let holds_the_rest = |span: Span| {
                f64::from((span.max - span.min).min_element()) >= WAITING_ROOM * radius
                    && span.contains(voxel_of(probe.point + along * left))
            };
            if self.samples.is_empty()
                && left <= length
                && fence.is_none()
                && probe.free_box().is_some_and(holds_the_rest)
            {
                break;
            }
            while to_next < length {
                left -= to_next;
                length -= to_next;
                probe.slide(space, corner - along * length);
                let is_astray = measured(space, corner - probe.point).length() > length + spacing;
                if left < 0.0 || is_astray || self.samples.len() == MOST_SAMPLES {
                    break 'way;
                }
                if let Some(Section { middle, axis, width }) =
                    section(space, fence, &probe, along, PASSING_ROOM * radius)
                {
                    probe.land(space);
                    let point = space.layout.to_metres(probe.point + middle).into();
                    if self.samples.len() < DENSE_SAMPLES && width < narrowest - EVEN {
                        narrowest = width;
                        self.gate = point;
                    }
                    self.samples.push(Sample { point, axis: axis.as_vec3() });
                    left = WAITING_ROOM * radius;
                }
                to_next = if self.samples.len() < DENSE_SAMPLES { spacing } else { 2.0 * spacing };
            }
            to_next -= length;
            left -= length;
            probe.slide(space, corner);
            if corners.peek().is_none() && !self.samples.is_empty() && pilot.passage().is_none() {
                self.is_dead_end = section(space, fence, &probe, along, PASSING_ROOM * radius).is_some();
            }
        }
        self.reach = reach;
        self.bounds = [Vec3::MAX, Vec3::MIN];
        let is_reached = |passage: &Passage| {
            let start = space.layout.to_voxels(passage.ends[0].into());
            let height = space.gait().map_or(spacing, |gait| gait.height.into());
            probe.land(space);
            measured(space, start - probe.point).length() <= 2.0 * spacing
                && (start.y - probe.point.y).abs() <= height
        };
        self.passage = pilot.passage().filter(is_reached);
        if let Some(passage) = self.passage.filter(|_| self.samples.is_empty()) {
            self.gate = passage.ends[0];
        }
        let ends = self.passage.iter().flat_map(|passage| passage.ends);
        for point in self.samples.iter().map(|sample| sample.point).chain(ends) {
            self.bounds = [self.bounds[0].min(point - reach), self.bounds[1].max(point + reach)];
        }
    }

    pub fn clear(&mut self) {
        self.passage = None;
        self.samples.clear();
    }

    /// Where it is entered. `None` if the way is wide.
    #[inline]
    pub fn gate(&self) -> Option<Vec3> {
        (!self.samples.is_empty() || self.passage.is_some()).then_some(self.gate)
    }

    /// Whether both end with traversals that cannot be used at once.
    pub fn shares_an_end_with(&self, other: &Self) -> bool {
        let (Some(own), Some(theirs)) = (self.passage, other.passage) else { return false };
        let near = SHARED_END * (self.reach + other.reach) / REACH;
        own.ends.iter().any(|end| theirs.ends.iter().any(|their| end.distance(*their) < near))
    }

    /// Whether a bot's turn at `earlier` holds for this one.
    pub fn continues(&self, earlier: &Self) -> bool {
        if self.passage.is_some() {
            self.passage == earlier.passage
        } else {
            self.runs_with(earlier) == Some(true)
        }
    }

    /// Whether a body covers the middle of it anywhere.
    pub fn holds(&self, body: &Shape) -> bool {
        self.samples.iter().any(|sample| sample.point.distance(body.position) < body.radius)
    }

    /// Whether two go the same way through the place that they share. `None` if they share none.
    pub fn runs_with(&self, other: &Self) -> Option<bool> {
        let reach = (self.reach + other.reach) * 0.75;
        let mut agreement = None;
        for own in &self.samples {
            if (own.point + self.reach).cmplt(other.bounds[0]).any()
                || (own.point - self.reach).cmpgt(other.bounds[1]).any()
            {
                continue;
            }
            for sample in &other.samples {
                if sample.point.distance_squared(own.point) <= reach * reach {
                    *agreement.get_or_insert(0.0) += own.axis.dot(sample.axis);
                }
            }
            // A few samples in line leave no doubt.
            if agreement.is_some_and(|sum: f32| sum.abs() > 2.0) {
                break;
            }
        }
        agreement.map(|sum| sum > 0.0)
    }
}

/// A cut across a passage, in voxels.
struct Section {
    /// From the point that it was made at.
    middle: DVec3,
    axis: DVec3,
    width: f64,
}

/// The section at a point, if there is less than `needed` room across.
#[inline]
fn section(
    space: &OpenSpace,
    fence: Option<&Fence>,
    probe: &Anchor,
    along: DVec3,
    needed: f64,
) -> Option<Section> {
    let right = right_of(along.as_vec3()).as_dvec3();
    let mut section = Section { middle: DVec3::ZERO, axis: along, width: 0.0 };
    let crossings = [right, right.cross(along)];
    for &across in &crossings[..if space.gait().is_some() { 1 } else { 2 }] {
        let (room, Some(wall)) = probe.room_within(space, fence, across, needed) else { return None };
        let (other_room, Some(other_wall)) = probe.room_within(space, fence, -across, needed - room) else {
            return None;
        };
        section.middle += across * (room - other_room) / 2.0;
        section.width += room + other_room;
        // A way can cross a doorway at a slant. The walls tell its true direction.
        section.axis = section.axis.reject_from_normalized((wall - other_wall).normalize_or_zero());
    }
    Some(Section { axis: section.axis.normalize_or(along), ..section })
}
