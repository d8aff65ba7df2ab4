//! Rays against the solid voxels.

use std::ops::ControlFlow;

use glam::{DVec3, IVec3};
use navbake_core::grid::{BLOCK, BLOCK_SHIFT, Bricks, Span, voxel_of};

use super::{Owner, Solids};

/// A brick is 8 voxels wide.
const BRICK_SHIFT: i32 = 3;

/// One stretch of a ray: a solid voxel, or a run of empty ones.
pub struct Stretch {
    pub owner: Option<Owner>,
    /// The fraction of the ray at which it begins.
    pub fraction: f64,
    /// Of the face that it begins at.
    pub normal: IVec3,
}

impl Solids<'_> {
    /// Follows a segment, in voxels. It steps through faces only, so it cannot pass between two voxels.
    ///
    /// Empty bricks and blocks are crossed in one step.
    pub fn trace<B>(
        &self,
        from: DVec3,
        to: DVec3,
        mut visit: impl FnMut(Stretch) -> ControlFlow<B>,
    ) -> Option<B> {
        let (extent, along) = (self.directory.layout.extent, to - from);
        if !along.is_finite() {
            return None;
        }
        let [mut fraction, _] = extent.clip_segment(from, to)?;
        let inside = |span: Span, fraction: f64| voxel_of(span.nearest(from + along * fraction, 1e-6));
        let (mut voxel, mut normal) = (inside(extent, fraction), IVec3::ZERO);
        if fraction > 0.0 {
            // It enters from outside, by the face that it would leave by if it ran backwards.
            let (axis, _) = crossing(extent, from, -along);
            normal[axis] = -along[axis].signum() as i32;
        }
        while extent.contains(voxel) {
            let (owner, shift) = self.probe(voxel);
            if let ControlFlow::Break(found) = visit(Stretch { owner, fraction, normal }) {
                return Some(found);
            }
            let cube = Span::unit(voxel >> shift).scaled(shift);
            let (axis, exit) = crossing(cube, from, along);
            if exit > 1.0 {
                break;
            }
            fraction = exit.max(fraction);
            let next = inside(cube, fraction);
            // Never a step back, whatever the rounding.
            voxel = IVec3::select(along.cmpgt(DVec3::ZERO), next.max(voxel), next.min(voxel));
            voxel[axis] = if along[axis] > 0.0 { cube.max[axis] } else { cube.min[axis] - 1 };
            normal = IVec3::ZERO;
            normal[axis] = -along[axis].signum() as i32;
        }
        None
    }

    /// What fills a voxel, and the log of the side of the aligned cube around it that is all alike.
    fn probe(&self, voxel: IVec3) -> (Option<Owner>, i32) {
        let (mut owner, mut occupied) = (None, 0);
        self.for_each_standing(voxel >> BLOCK_SHIFT, |candidate, bricks| {
            occupied |= bricks.mixed | bricks.full;
            owner = owner.or_else(|| bricks.get(voxel).then_some(candidate));
        });
        let is_brick_occupied = occupied & Bricks::mask_of(Span::unit(voxel & (BLOCK - 1))) != 0;
        let shift = match (is_brick_occupied, occupied != 0) {
            (true, _) => 0,
            (false, true) => BRICK_SHIFT,
            (false, false) => BLOCK_SHIFT,
        };
        (owner, shift)
    }
}

/// The axis on which a line that moves `along` leaves a box, and when.
fn crossing(span: Span, from: DVec3, along: DVec3) -> (usize, f64) {
    let faces = IVec3::select(along.cmpgt(DVec3::ZERO), span.max, span.min).as_dvec3();
    let exits = DVec3::select(along.cmpeq(DVec3::ZERO), DVec3::INFINITY, (faces - from) / along);
    let axis = exits.min_position();
    (axis, exits[axis])
}
