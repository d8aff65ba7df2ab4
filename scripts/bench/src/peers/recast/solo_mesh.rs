//! Recast's whole build of one untiled navigation mesh, on which Detour's paths are fastest and shortest.

use anyhow::{Result, ensure};
use glam::Vec3;
use recastnavigation_sys::*;

use super::heightfield::{EDGE_ERROR, Input, quiet_context};
use super::owned::{Owned, check};

/// Smaller islands are dropped. In square cells.
const LEAST_REGION: i32 = 8 * 8;
/// Smaller regions are merged. In square cells.
const MERGED_REGION: i32 = 20 * 20;
const LONGEST_EDGE_METRES: f32 = 12.0;
const MOST_CORNERS: i32 = 6;
/// Between the height samples of the detail mesh, which may be off by one cell.
const DETAIL_SPACING_CELLS: f32 = 6.0;

/// The number of the floor that no area marks.
pub const PLAIN_GROUND: u8 = 63;

pub struct SoloMesh {
    pub(super) mesh: Owned<dtNavMesh>,
    /// What a game would ship.
    pub bytes: usize,
}

impl SoloMesh {
    pub fn build(input: &Input) -> Result<Self> {
        let (polygons, detail) = polygons_of(input)?;
        let count = input.connections.len();
        let (radii, flags) = (vec![input.body.radius; count], vec![1u16; count]);
        let (areas, directions) = (vec![PLAIN_GROUND; count], vec![0u8; count]);
        // SAFETY: the parameters are plain data, for which zero means "none", and they point into meshes that
        // outlive the call. Detour takes over the data that it made.
        unsafe {
            // Detour's default filter passes a polygon that has any flag.
            std::slice::from_raw_parts_mut(polygons.flags, polygons.npolys as usize).fill(1);
            let mut parameters = dtNavMeshCreateParams {
                verts: polygons.verts,
                vertCount: polygons.nverts,
                polys: polygons.polys,
                polyAreas: polygons.areas,
                polyFlags: polygons.flags,
                polyCount: polygons.npolys,
                nvp: polygons.nvp,
                detailMeshes: detail.meshes,
                detailVerts: detail.verts,
                detailVertsCount: detail.nverts,
                detailTris: detail.tris,
                detailTriCount: detail.ntris,
                offMeshConVerts: input.connections.as_ptr().cast(),
                offMeshConRad: radii.as_ptr(),
                offMeshConFlags: flags.as_ptr(),
                offMeshConAreas: areas.as_ptr(),
                offMeshConDir: directions.as_ptr(),
                offMeshConCount: count as i32,
                walkableHeight: input.body.height,
                walkableRadius: input.body.radius,
                walkableClimb: input.body.step,
                bmin: polygons.bmin,
                bmax: polygons.bmax,
                cs: input.cell,
                ch: input.cell,
                buildBvTree: true,
                ..std::mem::zeroed()
            };
            let (mut data, mut bytes) = (std::ptr::null_mut(), 0);
            ensure!(dtCreateNavMeshData(&mut parameters, &mut data, &mut bytes));
            let mut mesh = Owned::new(dtAllocNavMesh(), dtFreeNavMesh);
            check(mesh.init1(data, bytes, dtTileFlags_DT_TILE_FREE_DATA as i32), "init")?;
            Ok(Self { mesh, bytes: bytes as usize })
        }
    }

    pub fn polygon_count(&self) -> usize {
        self.tables().0.len()
    }

    /// The polygons that can be reached from the one of this index, cut into triangles.
    pub fn island(&self, first: usize) -> Vec<[Vec3; 3]> {
        let (polygons, vertices) = self.tables();
        let mut is_seen = vec![false; polygons.len()];
        let (mut open, mut triangles) = (vec![first], Vec::new());
        while let Some(index) = open.pop() {
            if std::mem::replace(&mut is_seen[index], true) {
                continue;
            }
            let polygon = &polygons[index];
            let count = usize::from(polygon.vertCount);
            let corner = |n: usize| Vec3::from(vertices[usize::from(polygon.verts[n])]);
            triangles.extend((2..count).map(|n| [0, n - 1, n].map(corner)));
            // A neighbour is its index plus one, and a border is zero.
            open.extend(polygon.neis[..count].iter().filter_map(|&next| usize::from(next).checked_sub(1)));
        }
        triangles
    }

    /// Detour's handle of the first polygon. The others follow it.
    pub(super) fn first_handle(&self) -> dtPolyRef {
        // SAFETY: a solo mesh has one tile.
        unsafe { self.mesh.getPolyRefBase(self.mesh.getTileAt(0, 0, 0)) }
    }

    fn tables(&self) -> (&[dtPoly], &[[f32; 3]]) {
        // SAFETY: a solo mesh has one tile, whose header gives the lengths of its arrays.
        unsafe {
            let tile = &*self.mesh.getTileAt(0, 0, 0);
            let header = &*tile.header;
            (
                std::slice::from_raw_parts(tile.polys, header.polyCount as usize),
                std::slice::from_raw_parts(tile.verts.cast(), header.vertCount as usize),
            )
        }
    }
}

/// Watershed regions, their outlines, convex polygons, and the heights within those.
fn polygons_of(input: &Input) -> Result<(Owned<rcPolyMesh>, Owned<rcPolyMeshDetail>)> {
    let context = quiet_context();
    let walkable = input.walkable(&context, &input.triangles, input.min, input.size())?;
    let (context, field) = (context.raw(), walkable.raw());
    // SAFETY: each stage gets what the one before it made, and an empty object to fill.
    unsafe {
        ensure!(rcBuildDistanceField(context, field));
        ensure!(rcBuildRegions(context, field, 0, LEAST_REGION, MERGED_REGION));

        let contours = Owned::new(rcAllocContourSet(), rcFreeContourSet);
        let longest = input.in_cells(LONGEST_EDGE_METRES);
        let split_walls = rcBuildContoursFlags_RC_CONTOUR_TESS_WALL_EDGES as i32;
        ensure!(rcBuildContours(context, field, EDGE_ERROR, longest, contours.raw(), split_walls));

        let polygons = Owned::new(rcAllocPolyMesh(), rcFreePolyMesh);
        ensure!(rcBuildPolyMesh(context, contours.raw(), MOST_CORNERS, polygons.raw()));
        ensure!(polygons.npolys > 0, "Recast found no floor");

        let detail = Owned::new(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
        let spacing = DETAIL_SPACING_CELLS * input.cell;
        ensure!(rcBuildPolyMeshDetail(context, polygons.raw(), field, spacing, input.cell, detail.raw()));
        Ok((polygons, detail))
    }
}
