//! Rays against the solid voxels.

use std::ops::ControlFlow;

use glam::{DVec3, IVec3};
use navbake_core::grid::{BLOCK_SHIFT, Bricks, Span, voxel_of};

use super::{Owner, Solids};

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
    pub(crate) fn trace<B>(
        &self,
        from: DVec3,
        to: DVec3,
        mut visit: impl FnMut(Stretch) -> ControlFlow<B>,
    ) -> Option<B> {
        let (extent, along) = (self.directory.layout.extent, to - from);
        let [mut fraction, _] = extent.clip_segment(from, to).filter(|_| along.is_finite())?;
        let inside = |span: Span, fraction: f64| voxel_of(span.nearest(from + along * fraction, 1e-6));
        let (mut voxel, mut normal) = (inside(extent, fraction), IVec3::ZERO);
        if fraction > 0.0 {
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
        let in_brick = occupied & Bricks::mask_of(Span::unit(voxel & 31));
        (
            owner,
            if in_brick != 0 {
                0
            } else if occupied != 0 {
                3
            } else {
                BLOCK_SHIFT
            },
        )
    }
}

/// The axis on which a line that moves `along` leaves a box, and when.
fn crossing(span: Span, from: DVec3, along: DVec3) -> (usize, f64) {
    let faces = IVec3::select(along.cmpgt(DVec3::ZERO), span.max, span.min).as_dvec3();
    let exits = DVec3::select(along.cmpeq(DVec3::ZERO), DVec3::INFINITY, (faces - from) / along);
    let axis = exits.min_position();
    (axis, exits[axis])
}
