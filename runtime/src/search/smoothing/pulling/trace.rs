//! Finds the corridor that a clear line runs through.

use glam::DVec3;
use navbake_core::grid::{Span, voxel_of};

use crate::space::OpenSpace;

/// Fills `corridor` with boxes that each share a face with the next. `None` only in a damaged map.
pub fn trace(space: &OpenSpace, line: &[DVec3], corridor: &mut Vec<Span>) -> Option<()> {
    let box_at = |voxel| space.box_at(voxel).map(|(_, free)| free.span).filter(|span| span.contains(voxel));
    let mut span = box_at(voxel_of(*line.first()?))?;
    corridor.clear();
    corridor.push(span);
    for pair in line.windows(2) {
        let (from, along, last) = (pair[0], pair[1] - pair[0], voxel_of(pair[1]));
        let mut voxel = voxel_of(from);
        while !span.contains(last) {
            // The line leaves by the first face that the last voxel lies beyond.
            let (is_up, is_down) = (last.cmpge(span.max), last.cmplt(span.min));
            let faces = DVec3::select(is_up, span.max.as_dvec3(), span.min.as_dvec3());
            let exits = DVec3::select(is_up | is_down, (faces - from) / along, DVec3::INFINITY);
            let axis = exits.min_position();
            // It never goes back, so the loop ends.
            let ahead = voxel_of(from + along * exits[axis]).clamp(voxel.min(last), voxel.max(last));
            voxel = ahead.clamp(span.min, span.max - 1);
            voxel[axis] = if is_up.test(axis) { span.max[axis] } else { span.min[axis] - 1 };
            span = box_at(voxel)?;
            corridor.push(span);
        }
    }
    Some(())
}
