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

use glam::{BVec3, DVec3, IVec3};
use navbake_core::cells::CellView;
use navbake_core::grid::{BLOCK_SHIFT, MARGIN, Span, voxel_of, voxel_of_near};
use navbake_formats::records::Gate;

use super::OpenSpace;

/// A sight test that can stop and go on.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sight {
    from: DVec3,
    /// From the start to the end.
    along: DVec3,
    /// The fraction of the line in which it moves one voxel along each axis.
    per_voxel: DVec3,
    /// -1 on the mirrored axes and 0 on the others: XOR with it mirrors a voxel.
    mirror: IVec3,
    /// How much of the line is known to be clear, from 0 to 1.
    fraction: f64,
    /// The least and the greatest voxel that the cube is about to touch.
    trail: IVec3,
    lead: IVec3,
    /// The box that it is leaving.
    behind: Span,
}

impl Sight {
    /// Both ends must lie within the map's limits.
    #[inline]
    pub fn new(from: DVec3, to: DVec3) -> Self {
        let backwards = to.cmplt(from);
        let (along, from) = ((to - from).abs(), DVec3::select(backwards, -from, from));
        Self {
            from,
            along,
            per_voxel: along.recip(),
            mirror: IVec3::select(backwards, IVec3::NEG_ONE, IVec3::ZERO),
            fraction: 0.0,
            trail: voxel_of(from - MARGIN),
            lead: voxel_of(from + MARGIN),
            behind: Span::default(),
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
        // The next box is mostly in the same cell.
        let mut cell = CellView::default();
        while *allowance > 0 {
            *allowance -= 1;
            let (mirror, fraction) = (self.mirror, self.fraction);
            let mut box_at =
                |voxel| mirrored_box(space, &mut cell, voxel, mirror, |gates| enter(gates, fraction));
            let Some(first) = box_at(self.lead) else { return Some(false) };
            let Some(far) = self.free_up_to(first, box_at) else { return Some(false) };
            self.behind = first;
            if self.advance(far) {
                return Some(true);
            }
        }
        None
    }

    /// A corner such that all voxels from `trail` up to it are free. `first` is the box that holds `lead`.
    #[inline]
    fn free_up_to(&self, first: Span, mut box_at: impl FnMut(IVec3) -> Option<Span>) -> Option<IVec3> {
        let mut far = first.max;
        if first.contains(self.trail) {
            return Some(far);
        }
        // The cube sticks out of the first box, so the voxel at each of its other corners is looked up too.
        // Each of those boxes limits the jump, except on the axes on which the cube is leaving it.
        let straddled = self.trail.cmplt(self.lead).bitmask();
        for corner in (1..8).filter(|corner| corner & !straddled == 0) {
            let trailing = BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
            let voxel = IVec3::select(trailing, self.trail, self.lead);
            if !first.contains(voxel) {
                let other = if self.behind.contains(voxel) { self.behind } else { box_at(voxel)? };
                far = far.min(IVec3::select(trailing, far, other.max));
            }
        }
        Some(far)
    }

    /// Moves on until the cube's front reaches `far`. True if the line ends first.
    #[inline]
    fn advance(&mut self, far: IVec3) -> bool {
        // Along an axis that the line does not move on, this is infinite or NaN, and never the least.
        let exits = (far.as_dvec3() - MARGIN - self.from).abs() * self.per_voxel;
        let (mut axis, mut exit) = (0, f64::INFINITY);
        for (candidate, &fraction) in exits.as_ref().iter().enumerate() {
            (axis, exit) = if fraction < exit { (candidate, fraction) } else { (axis, exit) };
        }
        if exit > 1.0 {
            return true;
        }
        self.fraction = exit;
        let crossed = BVec3::new(axis == 0, axis == 1, axis == 2);
        let at = self.from + self.along * exit;
        let lead = IVec3::select(crossed, far, voxel_of_near(at + MARGIN).max(self.lead).min(far - 1));
        // Nearly always the cube gets wholly across the face before it touches another row of voxels. It can
        // then count as being in one voxel already, which saves the next step its look at the corners.
        let across = at + self.along * (2.0 * MARGIN * self.per_voxel[axis]).min(1.0);
        let trail = voxel_of_near(at - MARGIN).max(lead - 1).min(lead);
        let is_clean = (crossed | (trail.cmpeq(lead) & voxel_of_near(across + MARGIN).cmpeq(lead))).all();
        self.trail = if is_clean { lead } else { trail };
        self.lead = lead;
        false
    }
}

/// The open box that holds a mirrored voxel, mirrored too. `cell` is the last one that was looked up.
fn mirrored_box<'a>(
    space: &OpenSpace<'a>,
    cell: &mut CellView<'a>,
    voxel: IVec3,
    mirror: IVec3,
    mut enter: impl FnMut(&[Gate]),
) -> Option<Span> {
    let voxel = voxel ^ mirror;
    if !cell.place.span.contains(voxel) {
        *cell = space.cell_at(voxel >> BLOCK_SHIFT)?;
    }
    let free = cell.box_at(voxel)?;
    if !cell.contents.gates.is_empty() {
        enter(cell.gates(space.open_piece_in(*cell, free.piece)?.piece));
    }
    let mirrored = mirror.cmplt(IVec3::ZERO);
    let Span { min, max } = free.span;
    Some(Span::new(IVec3::select(mirrored, -max, min), IVec3::select(mirrored, -min, max)))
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
