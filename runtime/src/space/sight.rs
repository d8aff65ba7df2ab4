//! Line of sight through free space, a box at a time.
//!
//! This is a grid traversal (Amanatides and Woo) that steps over whole boxes: it finds the box at the front
//! of the line, jumps to where the line leaves it, and looks again.
//!
//! The line is not thin. It is a cube of half-edge [`MARGIN`] swept along it, so that it cannot slip between
//! two solids that meet at an edge. Near a voxel's face the cube lies in two voxels, and near an edge or a
//! corner in four or eight. `trail` and `lead` are the least and the greatest of those:
//!
//! ```text
//!           |  lead
//!         +-|-+            the cube, on an edge between four voxels
//!     ----|-+-|----
//!         +-|-+
//!    trail  |
//! ```
//!
//! Axes are mirrored so that the line only ever moves up each of them.

use glam::{DVec3, IVec3};
use navbake_core::cells::CellView;
use navbake_core::cpu::vectorized;
use navbake_core::grid::{BLOCK_SHIFT, MARGIN, SpanLanes, VoxelLanes, point_lanes};
use navbake_formats::records::Gate;
use wide::{f64x4, i32x4};

use super::OpenSpace;

/// A sight test that can stop and go on.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sight {
    from: f64x4,
    /// From the start to the end.
    along: f64x4,
    /// The fraction of the line in which it moves one voxel along each axis.
    per_voxel: f64x4,
    /// -1 on the mirrored axes and 0 on the others: XOR with it mirrors a voxel.
    mirror: i32x4,
    /// How much of the line is known to be clear, from 0 to 1.
    fraction: f64,
    /// The least and the greatest voxel that the cube is about to touch.
    trail: i32x4,
    lead: i32x4,
    /// The box that it is leaving.
    behind: SpanLanes,
}

impl Sight {
    /// Both ends must lie within the map's limits.
    #[inline]
    pub fn new(from: DVec3, to: DVec3) -> Self {
        let backwards = to.cmplt(from);
        let (along, from) = ((to - from).abs(), point_lanes(DVec3::select(backwards, -from, from)));
        Self {
            from,
            along: point_lanes(along),
            per_voxel: 1.0 / point_lanes(along),
            mirror: i32x4::of_axes(backwards.bitmask()),
            fraction: 0.0,
            trail: i32x4::floor_of(from - MARGIN),
            lead: i32x4::floor_of(from + MARGIN),
            behind: SpanLanes::default(),
        }
    }

    /// Crosses up to `allowance` boxes, counting them off. `None` while the answer is open.
    #[inline]
    pub fn walk(&mut self, space: &OpenSpace, allowance: &mut u32) -> Option<bool> {
        self.walk_past_gates(space, allowance, &mut |_, _| {})
    }

    /// Like [`Self::walk`]. `enter` hears the gates of each box that has any, and the fraction of the line at
    /// which it is entered.
    pub fn walk_past_gates(
        &mut self,
        space: &OpenSpace,
        allowance: &mut u32,
        enter: &mut dyn FnMut(&[Gate], f64),
    ) -> Option<bool> {
        let mut finder = Finder { space, cell: CellView::default(), enter };
        vectorized(
            #[inline(always)]
            || {
                while *allowance > 0 {
                    *allowance -= 1;
                    let Some(first) = self.box_at(&mut finder, self.lead) else { return Some(false) };
                    let mut far = first.max;
                    if !first.contains(self.trail) {
                        let Some(nearer) = self.free_up_to(&mut finder, first) else { return Some(false) };
                        far = nearer;
                    }
                    self.behind = first;
                    if self.advance(far) {
                        return Some(true);
                    }
                }
                None
            },
        )
    }

    /// The open box that holds a mirrored voxel, mirrored too.
    #[inline(always)]
    fn box_at(&self, finder: &mut Finder, voxel: i32x4) -> Option<SpanLanes> {
        let SpanLanes { min, max } = finder.box_at((voxel ^ self.mirror).to_voxel(), self.fraction)?;
        Some(SpanLanes { min: self.mirror.select(-max, min), max: self.mirror.select(-min, max) })
    }

    /// A corner such that all voxels from `trail` up to it are free. `first` is the box that holds `lead`.
    ///
    /// The cube sticks out of that, so the voxel at each of its other corners is looked up too. Each of those boxes
    /// limits the jump, except on the axes on which the cube is leaving it.
    #[cold]
    fn free_up_to(&self, finder: &mut Finder, first: SpanLanes) -> Option<i32x4> {
        let mut far = first.max;
        let straddled = self.trail.simd_lt(self.lead).axes();
        for corner in (1..8).filter(|corner| corner & !straddled == 0) {
            let trailing = i32x4::of_axes(corner);
            let voxel = trailing.select(self.trail, self.lead);
            if !first.contains(voxel) {
                let other =
                    if self.behind.contains(voxel) { self.behind } else { self.box_at(finder, voxel)? };
                far = far.min(trailing.select(far, other.max));
            }
        }
        Some(far)
    }

    /// Moves on until the cube's front reaches `far`. True if the line ends first.
    #[inline(always)]
    fn advance(&mut self, far: i32x4) -> bool {
        // Along an axis that the line does not move on, this is infinite or NaN, and never the least.
        let exits = ((far.to_point() - MARGIN - self.from).abs() * self.per_voxel).to_array();
        let (mut axis, mut exit) = (0, f64::INFINITY);
        for (candidate, &fraction) in exits[..3].iter().enumerate() {
            axis = std::hint::select_unpredictable(fraction < exit, candidate, axis);
            exit = if fraction < exit { fraction } else { exit };
        }
        if exit > 1.0 {
            return true;
        }
        self.fraction = exit;
        let crossed = i32x4::of_axes(1 << axis);
        let at = self.from + self.along * exit;
        let lead = crossed.select(far, i32x4::floor_of(at + MARGIN).max(self.lead).min(far - 1));
        // Nearly always the cube gets wholly across the face before it touches another row of voxels. It can
        // then count as being in one voxel already, which saves the next step its look at the corners.
        let across = at + self.along * (2.0 * MARGIN * self.per_voxel.as_array()[axis]).min(1.0);
        let trail = i32x4::floor_of(at - MARGIN).max(lead - 1).min(lead);
        let stays = trail.simd_eq(lead) & i32x4::floor_of(across + MARGIN).simd_eq(lead);
        self.trail = if (crossed | stays).covers_all_axes() { lead } else { trail };
        self.lead = lead;
        false
    }
}

/// Looks up the boxes of one sight test.
struct Finder<'a, 'w> {
    space: &'a OpenSpace<'w>,
    /// The last that was looked up. The next box is mostly in the same.
    cell: CellView<'w>,
    enter: &'a mut dyn FnMut(&[Gate], f64),
}

impl Finder<'_, '_> {
    /// The open box that holds a voxel, which the line enters at this fraction.
    #[inline(always)]
    fn box_at(&mut self, voxel: IVec3, fraction: f64) -> Option<SpanLanes> {
        if !self.cell.place.span.contains(voxel) {
            self.cell = self.space.cell_at_inline(voxel >> BLOCK_SHIFT)?;
        }
        let free = self.cell.box_at(voxel)?;
        if !self.cell.contents.gates.is_empty() {
            self.pass_gates(free.piece, fraction)?;
        }
        Some(free.span.into())
    }

    /// `None` if one of them blocks the piece.
    #[inline(never)]
    fn pass_gates(&mut self, piece: u16, fraction: f64) -> Option<()> {
        let open = self.space.open_piece_in(self.cell, piece)?;
        (self.enter)(self.cell.gates(open.piece), fraction);
        Some(())
    }
}

impl OpenSpace<'_> {
    /// Whether the agent can move straight from one point to the other. They are in voxels.
    ///
    /// A walker goes straight as seen from above, and follows the floor.
    pub fn sees(&self, from: DVec3, to: DVec3) -> bool {
        self.sees_counting(from, to, &mut 0)
    }

    /// Whether the agent can be at a point.
    pub fn fits(&self, point: DVec3) -> bool {
        match self.gait() {
            None => self.sees(point, point),
            Some(gait) => self.stand_of_free_feet(gait, point).is_some(),
        }
    }

    /// Like [`Self::sees`], and adds the boxes that it crossed to `boxes`.
    pub fn sees_counting(&self, from: DVec3, to: DVec3, boxes: &mut u32) -> bool {
        if let Some(gait) = self.gait() {
            return self.layout.holds(from)
                && self.layout.holds(to)
                && self.walks_straight(gait, from, to, boxes);
        }
        let mut allowance = u32::MAX;
        let clear = self.layout.holds(from)
            && self.layout.holds(to)
            && Sight::new(from, to).walk(self, &mut allowance) == Some(true);
        *boxes = boxes.saturating_add(u32::MAX - allowance);
        clear
    }
}
