//! Where a walker stands, and where it can walk in a straight line.
//!
//! Its free space is stored as bands: a run of voxels around each floor, which overlaps the band of each floor
//! that it can step to. A band's lowest voxel, its *base*, tells one storey from another.

use glam::{DVec2, DVec3, IVec2, IVec3, Vec3Swizzles};
use navbake_core::cells::{CellView, FreeBox};
use navbake_core::grid::{BLOCK, BLOCK_SHIFT, Span, voxel_of};
use navbake_core::ground::Gait;

use super::{OpenPiece, OpenSpace};

/// An open box of a walker's bands.
#[derive(Clone, Copy)]
pub struct Stand<'a> {
    pub piece: OpenPiece<'a>,
    pub free: FreeBox,
    pub base: i32,
}

/// The base of a box's bands. One that crosses into the block above has a second box there.
#[inline]
pub fn base_of(gait: &Gait, free: Span) -> i32 {
    if free.min.y % BLOCK == 0 && free.max.y - free.min.y < gait.band {
        free.max.y - gait.band
    } else {
        free.min.y
    }
}

#[inline]
pub fn column_of(point: DVec2) -> IVec2 {
    voxel_of(DVec3::new(point.x, 0.0, point.y)).xz()
}

impl<'a> OpenSpace<'a> {
    /// The highest open box in a column that has a voxel from `low` up to `high`.
    #[inline]
    pub fn stand_between(&self, gait: &Gait, column: IVec2, low: i32, high: i32) -> Option<Stand<'a>> {
        self.stand_near(gait, column, [low, high], None)
    }

    /// `known` is a cell that may spare a lookup.
    #[inline]
    fn stand_near(
        &self,
        gait: &Gait,
        column: IVec2,
        [low, high]: [i32; 2],
        known: Option<&CellView<'a>>,
    ) -> Option<Stand<'a>> {
        let mut block = IVec3::new(column.x, high - 1, column.y) >> BLOCK_SHIFT;
        while block.y >= low >> BLOCK_SHIFT {
            let origin = block << BLOCK_SHIFT;
            block.y -= 1;
            let cell = match known {
                Some(cell) if cell.place.origin == origin => Some(*cell),
                _ => self.ground_at(origin >> BLOCK_SHIFT),
            };
            let Some(cell) = cell else { continue };
            let mut highest: Option<FreeBox> = None;
            cell.for_each_in_column(column - origin.xz(), [low - origin.y, high - origin.y], |free| {
                if highest.is_none_or(|known| known.span.min.y < free.span.min.y)
                    && self.is_open(&cell, free.piece)
                {
                    highest = Some(free);
                }
            });
            if let Some(free) = highest {
                let piece = OpenPiece { id: cell.piece_id(free.piece), cell, piece: cell.piece(free.piece)? };
                return Some(Stand { piece, free, base: base_of(gait, free.span) });
            }
        }
        None
    }

    /// The box for feet that are on the floor or near it. It does not tell how near.
    #[inline]
    pub fn stand_at(&self, gait: &Gait, feet: DVec3) -> Option<Stand<'a>> {
        let voxel = voxel_of(feet);
        // At a stair's edge, the feet can be on the tread under the one that tops their column.
        self.stand_between(gait, voxel.xz(), voxel.y, voxel.y + 2.min(gait.band))
            .or_else(|| self.stand_between(gait, voxel.xz(), voxel.y - 1, voxel.y + gait.climb + 3))
    }

    /// The box in the column of some feet that a walker gets to from the floor at their height, a column away.
    pub fn stand_beside(&self, gait: &Gait, feet: DVec3) -> Option<Stand<'a>> {
        let voxel = voxel_of(feet);
        let base = gait.base_of(voxel.y + 1);
        self.stand_at(gait, feet).or_else(|| self.stand_between(gait, voxel.xz(), base, base + gait.band))
    }

    /// The highest floor under a point, and its height. It lies from `fall` under the point to `rise` over it.
    pub fn stand_under(&self, gait: &Gait, point: DVec3, fall: f64, rise: f64) -> Option<(Stand<'a>, f64)> {
        if let Some(stand) = self.stand_at(gait, point) {
            let height = self.floor_height(gait, point.xz(), stand.base);
            if (-fall..=rise).contains(&(height - point.y)) {
                return Some((stand, height));
            }
        }
        let voxel = voxel_of(point);
        let low = (voxel.y - fall as i32 - 1).max(self.layout.bounds.min.y);
        let mut high = voxel.y + rise as i32 + gait.climb + 3;
        while low < high {
            let stand = self.stand_between(gait, voxel.xz(), low, high)?;
            let height = self.floor_height(gait, point.xz(), stand.base);
            if height <= point.y + rise {
                return (height >= point.y - fall).then_some((stand, height));
            }
            high = stand.base.min(high - 1);
        }
        None
    }

    /// Where feet are free: on the floor, or at most a step over it.
    pub fn stand_of_free_feet(&self, gait: &Gait, feet: DVec3) -> Option<Stand<'a>> {
        if !self.layout.holds(feet) {
            return None;
        }
        let [under, over] = self.leeway(gait);
        self.stand_under(gait, feet, over, under).map(|(stand, _)| stand)
    }

    /// How far under and how far over the floor feet still count as on it.
    pub fn leeway(&self, gait: &Gait) -> [f64; 2] {
        // Without facets a floor is taken to be the top of its voxel, and the real one is somewhere in that.
        let under = if self.map.tables().grid.facets.is_empty() { 1.01 } else { 0.6 };
        [under, f64::from(gait.step) + 1.0]
    }

    /// Walks straight, as seen from above, and returns the box in which it arrives, or else the fraction of
    /// the way at which it was stopped and the axis of the edge there.
    ///
    /// `visit` hears of each box, and the fractions of the way at which it is entered and left.
    #[inline]
    pub fn stride(
        &self,
        gait: &Gait,
        mut stand: Stand<'a>,
        [from, to]: [DVec2; 2],
        mut visit: impl FnMut(&Stand<'a>, [f64; 2]),
    ) -> Result<Stand<'a>, (f64, usize)> {
        let (along, end) = (to - from, column_of(to));
        let per_voxel = along.recip();
        let (mut column, mut entered) = (column_of(from), 0.0);
        loop {
            let (min, max) = (stand.free.span.min.xz(), stand.free.span.max.xz() - 1);
            // The last column of the box towards the end. On an axis where that is the end's, it never leaves.
            let last = end.clamp(min, max);
            if last == end {
                visit(&stand, [entered, 1.0]);
                return Ok(stand);
            }
            let signs = (end - last).signum();
            let exits = ((last + signs.max(IVec2::ZERO)).as_dvec2() - from) * per_voxel;
            let axis = usize::from(signs.x == 0 || (signs.y != 0 && exits.y < exits.x));
            let left = exits[axis].max(entered).min(1.0);
            visit(&stand, [entered, left]);
            // Rounding must not take it backwards, or it might never end.
            column = column_of(from + along * left).clamp(column.min(last), column.max(last));
            column[axis] = last[axis] + signs[axis];
            stand = self
                .stand_near(gait, column, [stand.base, stand.base + gait.band], Some(&stand.piece.cell))
                .ok_or((left, axis))?;
            entered = left;
        }
    }

    /// The point on the floor at which a straight walk from `from` is under or over `to`, if it gets there.
    pub fn walk_towards(&self, gait: &Gait, from: DVec3, to: DVec3) -> Option<DVec3> {
        if !self.layout.holds(to.with_y(from.y)) {
            return None;
        }
        let end = self.stride(gait, self.stand_at(gait, from)?, [from.xz(), to.xz()], |_, _| {}).ok()?;
        Some(to.with_y(self.floor_height(gait, to.xz(), end.base)))
    }

    /// Whether a straight walk from one point on the floor ends at another, and not above or below it. Adds
    /// the boxes that it crosses to `boxes`.
    pub fn walks_straight(&self, gait: &Gait, from: DVec3, to: DVec3, boxes: &mut u32) -> bool {
        let (Some(start), Some(end)) = (self.stand_at(gait, from), self.stand_at(gait, to)) else {
            return false;
        };
        let arrival = self.stride(gait, start, [from.xz(), to.xz()], |_, _| *boxes = boxes.saturating_add(1));
        arrival.is_ok_and(|arrival| arrival.base == end.base)
    }
}
