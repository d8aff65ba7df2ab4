//! Lists the ground that a leap from a ledge could end on.
//!
//! It reads the boxes of the free space instead of probing along one line, so it misses no small crate or
//! stepping stone that lies between two samples.

use glam::{DVec2, IVec3, Vec3Swizzles};
use navbake_core::cells::PieceId;
use navbake_core::grid::Span;
use navbake_formats::records::PackedContact;

use super::arcs::Brink;
use super::footholds::Terrain;
use super::limits::Limits;
use crate::space::{base_of, column_of};

/// A landing keeps this far inside its box.
const INSET: f64 = 0.25;
/// A band starts at most this far over its floor, on a slope.
const OVER_FLOOR: f64 = 3.0;
/// A jump can go this far to the side for each voxel ahead, and this far from a tip.
const SPREAD: f64 = 1.0;
const SPREAD_AT_TIP: f64 = 3.0;
/// What a voxel to the side adds to the length of a jump when landings are compared. Without it, the notches of
/// an oblique edge would skew them.
const SKEW_COST: f64 = 0.25;

/// The best point among the bands of one piece that have one base.
#[derive(Clone, Copy)]
pub struct Landing<'a> {
    pub point: DVec2,
    pub base: i32,
    pub piece: PieceId,
    contacts: &'a [PackedContact],
    cost: f64,
}

impl Landing<'_> {
    /// Whether it is on one of these pieces, or on one that touches them.
    pub fn adjoins(&self, pieces: &[PieceId]) -> bool {
        pieces.contains(&self.piece) || self.contacts.iter().any(|to| pieces.contains(&PieceId::behind(to)))
    }
}

/// The landings of drops, best first. The best is a radius beyond the lip.
pub fn below<'a>(terrain: &Terrain<'a>, limits: &Limits, brink: &Brink, found: &mut Vec<Landing<'a>>) {
    let (start, ahead) = (brink.foothold.point, brink.outwards);
    let ideal = start.xz() + ahead * (brink.lip + limits.radius + 1.0);
    let farthest = brink.lip + limits.outreach(limits.depth());
    let fan =
        Fan { start: start.xz(), ahead, forward: [brink.lip, farthest], width: limits.spacing, spread: 0.0 };
    let heights = [start.y - limits.depth(), start.y - limits.step];
    gather(terrain, &fan, limits.span(), heights, ideal, found);
}

/// The landings of jumps, best first. The best is the nearest.
///
/// A *tip* is a short edge. The few of a stepping stone must look all round between them.
pub fn across<'a>(
    terrain: &Terrain<'a>,
    limits: &Limits,
    brink: &Brink,
    is_tip: bool,
    found: &mut Vec<Landing<'a>>,
) {
    let (start, span) = (brink.foothold.point, limits.jump_span());
    let (forward, width) = ([brink.lip, span], limits.spacing / 2.0);
    let spread = if is_tip { SPREAD_AT_TIP } else { SPREAD };
    let fan = Fan { start: start.xz(), ahead: brink.outwards, forward, width, spread };
    let heights = [start.y - limits.jump_rise(), start.y + limits.jump_rise()];
    gather(terrain, &fan, span, heights, start.xz(), found);
}

/// A trapezium in plan.
struct Fan {
    start: DVec2,
    ahead: DVec2,
    /// How far ahead of the start it begins and ends.
    forward: [f64; 2],
    /// How far it extends to each side at the start, and how much that grows for each voxel ahead.
    width: f64,
    spread: f64,
}

impl Fan {
    /// How far to the side a point is, if it is inside.
    #[inline]
    fn aside(&self, point: DVec2) -> Option<f64> {
        let (forward, aside) =
            (self.ahead.dot(point - self.start), self.ahead.perp_dot(point - self.start).abs());
        let is_inside = (self.forward[0]..=self.forward[1]).contains(&forward);
        (is_inside && aside <= self.width + self.spread * forward).then_some(aside)
    }

    /// The least and the greatest corner of the box around it.
    fn corners(&self) -> [DVec2; 2] {
        let [near, far] = self.forward.map(|forward| {
            let middle = self.start + self.ahead * forward;
            let half = self.ahead.perp().abs() * (self.width + self.spread * forward);
            [middle - half, middle + half]
        });
        [near[0].min(far[0]), near[1].max(far[1])]
    }
}

/// Lists the landings in a fan and within `span` of its start, whose floors may lie between two heights.
fn gather<'a>(
    terrain: &Terrain<'a>,
    fan: &Fan,
    span: f64,
    [low, high]: [f64; 2],
    ideal: DVec2,
    found: &mut Vec<Landing<'a>>,
) {
    let [min, max] = fan.corners().map(|corner| column_of(corner.clamp(fan.start - span, fan.start + span)));
    let bases = column_of(DVec2::new(low - f64::from(terrain.gait.grain - 1), high + OVER_FLOOR));
    let voxels = Span::new(IVec3::new(min.x, bases.x, min.y), IVec3::new(max.x, bases.y, max.y) + 1)
        .intersection(terrain.space.layout.bounds);
    found.clear();
    for cell in voxels.blocks().points().filter_map(|block| terrain.space.ground_at(block)) {
        let first_of_cell = found.len();
        cell.for_each_overlapping(voxels, |free| {
            let point =
                ideal.max(free.span.min.xz().as_dvec2() + INSET).min(free.span.max.xz().as_dvec2() - INSET);
            let Some(aside) = fan.aside(point) else { return };
            let base = base_of(terrain.gait, free.span);
            // A band that crosses into the block above counts in the lower one.
            if base < bases.x || base < free.span.min.y || point.distance_squared(fan.start) > span * span {
                return;
            }
            let cost = point.distance(ideal) + SKEW_COST * aside;
            let mut known = found[first_of_cell..].iter_mut();
            if let Some(known) = known.find(|known| (known.piece.index, known.base) == (free.piece, base)) {
                if cost < known.cost {
                    (known.point, known.cost) = (point, cost);
                }
            } else if let Some(piece) =
                cell.piece(free.piece).filter(|piece| !terrain.has_leaf(cell.gates(piece)))
            {
                let contacts = cell.contacts(piece);
                found.push(Landing { point, base, piece: cell.piece_id(free.piece), contacts, cost });
            }
        });
    }
    found.sort_by(|a, b| a.cost.total_cmp(&b.cost));
}
