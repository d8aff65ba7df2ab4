//! Detour's paths.

use std::ptr::null_mut;

use anyhow::Result;
use recastnavigation_sys::*;

use super::owned::{Owned, check};
use super::solo_mesh::SoloMesh;

/// Half the size of the box in which an end's polygon is looked for, in metres. This is DetourCrowd's for a
/// radius of 0.3 m. The demo's box is far larger, and so slower.
pub const SNAP_BOX: [f32; 3] = [0.6, 0.45, 0.6];

/// A search and its buffers, which are allocated once.
pub struct Query<'a> {
    mesh: &'a SoloMesh,
    pub(super) query: Owned<dtNavMeshQuery>,
    pub(super) filter: dtQueryFilter,
    corridor: Vec<dtPolyRef>,
    corners: Vec<[f32; 3]>,
    corner_count: i32,
}

impl<'a> Query<'a> {
    pub fn new(mesh: &'a SoloMesh) -> Result<Self> {
        // A node for each polygon never runs out. A larger pool would only take longer to clear.
        let room = mesh.polygon_count() + 4;
        // SAFETY: the mesh outlives the query.
        let (query, filter) = unsafe {
            let mut query = Owned::new(dtAllocNavMeshQuery(), dtFreeNavMeshQuery);
            check(query.init(mesh.mesh.raw(), room as i32), "init")?;
            (query, dtQueryFilter::new())
        };
        let (corridor, corners) = (vec![0; room], vec![[0.0; 3]; room]);
        Ok(Self { mesh, query, filter, corridor, corners, corner_count: 0 })
    }

    /// Detour's estimate takes no cost to be under 1.
    pub fn set_cost(&mut self, area: u8, factor: f32) {
        self.filter.m_areaCost[usize::from(area)] = factor;
    }

    /// `findNearestPoly` twice, `findPath` and `findStraightPath`. Whether the whole path was found.
    pub fn run(&mut self, from: [f32; 3], to: [f32; 3]) -> bool {
        self.corner_count = 0;
        let (Some((first, from)), Some((last, to))) = (self.nearest(from), self.nearest(to)) else {
            return false;
        };
        let (from, to) = (from.as_ptr(), to.as_ptr());
        let (corridor, room) = (self.corridor.as_mut_ptr(), self.corridor.len() as i32);
        let (corners, count) = (self.corners.as_mut_ptr().cast(), &mut self.corner_count);
        let mut length = 0;
        // SAFETY: both buffers hold `room` items, and the outputs that are null are optional.
        let status = unsafe {
            let search =
                self.query.findPath(first, last, from, to, &self.filter, corridor, &mut length, room);
            let (flags, polygons) = (null_mut(), null_mut());
            search
                | self
                    .query
                    .findStraightPath(from, to, corridor, length, corners, flags, polygons, count, room, 0)
        };
        status == DT_SUCCESS
    }

    /// The last path, with its ends.
    pub fn corners(&self) -> &[[f32; 3]] {
        &self.corners[..self.corner_count as usize]
    }

    /// The nodes that the last search expanded. This looks at every polygon.
    pub fn expanded(&self) -> usize {
        let handles = (self.mesh.first_handle()..).take(self.mesh.polygon_count());
        // SAFETY: any handle may be asked about.
        handles.filter(|&handle| unsafe { self.query.isInClosedList(handle) }).count()
    }

    /// The index of the polygon that an end here snaps to.
    pub fn polygon_at(&self, point: [f32; 3]) -> Option<usize> {
        let (handle, _) = self.nearest(point)?;
        Some((handle - self.mesh.first_handle()) as usize)
    }

    pub(super) fn nearest(&self, point: [f32; 3]) -> Option<(dtPolyRef, [f32; 3])> {
        let (mut handle, mut nearest) = (0, [0.0; 3]);
        // SAFETY: each point has three numbers.
        unsafe {
            self.query.findNearestPoly(
                point.as_ptr(),
                SNAP_BOX.as_ptr(),
                &self.filter,
                &mut handle,
                nearest.as_mut_ptr(),
            );
        }
        (handle != 0).then_some((handle, nearest))
    }
}
