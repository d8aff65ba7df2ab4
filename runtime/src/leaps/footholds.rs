//! The ends of leaps: points on the floor, strictly inside polygons that no door's leaf can block.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use navbake_core::ground::Gait;
use navbake_core::mesh::{CHUNK_SHIFT, ChunkView, UNITS};
use navbake_formats::records::{Gate, Polygon};
use navbake_formats::run;

use crate::space::{Mesh, ObstacleState, OpenSpace, column_of};
use crate::walk::{edges, entry_of, unpacked};

/// How far an end is moved towards the middle of its polygon.
const INWARDS: f64 = 0.3;

/// A polygon anywhere in the mesh: its chunk, and its index there.
pub type PolygonId = (IVec2, u32);

#[derive(Clone, Copy)]
pub struct Foothold {
    /// In metres.
    pub position: [f32; 3],
    pub point: DVec3,
    pub base: i32,
    pub polygon: PolygonId,
}

/// A walker's plain free space, in which no door is open.
#[derive(Clone, Copy)]
pub struct Terrain<'a> {
    pub space: OpenSpace<'a>,
    pub mesh: Mesh<'a>,
    pub gait: &'a Gait,
}

impl Terrain<'_> {
    /// Whether any of these gates is that of a leaf which is still there, in whichever pose.
    #[inline]
    pub fn has_leaf(&self, gates: &[Gate]) -> bool {
        gates.iter().any(|gate| self.space.obstacles.state(gate.door()) != ObstacleState::Gone)
    }

    /// The foothold nearest to a free point whose band has this base.
    pub fn foothold_near(&self, point: DVec2, base: i32) -> Option<Foothold> {
        let entry = entry_of(&self.space, &self.mesh, DVec3::new(point.x, 0.0, point.y), base)?;
        self.foothold_in(&self.mesh.chunk(entry.chunk), (entry.chunk, entry.polygon), entry.point)
    }

    /// The foothold for a point in a polygon or on its edge. `view` is the polygon's chunk.
    pub fn foothold_in(&self, view: &ChunkView, id: PolygonId, point: DVec2) -> Option<Foothold> {
        let (space, (chunk, index)) = (&self.space, id);
        let polygon = view.polygons.get(index as usize)?;
        if self.has_leaf(run(view.gates, polygon.gates)) {
            return None;
        }
        let corners = run(view.corners, polygon.corners);
        let middle = corners.iter().map(|&at| unpacked(chunk, at)).sum::<DVec2>() / corners.len() as f64;
        let point = point.move_towards(middle, INWARDS);
        let point = space.rounded(DVec3::new(point.x, 0.0, point.y)).xz();
        if !point.is_finite() || !holds(view, polygon, point - (chunk << CHUNK_SHIFT).as_dvec2()) {
            return None;
        }
        // Only a damaged map has a storey outside the bounds.
        let bounds = space.layout.bounds;
        let [lowest, highest] = polygon.bases.map(|base| base.clamp(bounds.min.y, bounds.max.y));
        let base = space.stand_between(self.gait, column_of(point), lowest, highest + 1)?.base;
        let height = space.floor_height(self.gait, point, base);
        let position = space.layout.to_metres(DVec3::new(point.x, height, point.y));
        let point = space.layout.to_voxels(position);
        space.layout.holds(point).then_some(Foothold { position, point, base, polygon: id })
    }
}

/// Whether a point, relative to the chunk, is strictly inside a polygon.
fn holds(view: &ChunkView, polygon: &Polygon, point: DVec2) -> bool {
    let point = point * f64::from(UNITS);
    edges(view, polygon).all(|[from, to]| (to - from).as_dvec2().perp_dot(point - from.as_dvec2()) > 0.0)
}
