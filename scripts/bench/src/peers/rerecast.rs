//! Voxelizing with `rerecast`, the Rust port of Recast.

use std::iter;
use std::time::Instant;

use glam::{UVec3, Vec3, Vec3A};
use rerecast::{Aabb3d, AreaType, Heightfield, HeightfieldBuilder, TriMesh};

/// Triangles in the peer's own form, ready to be rasterized any number of times.
pub struct Rasterizer {
    mesh: TriMesh,
    bounds: Aabb3d,
    voxel_size: f32,
}

#[derive(Debug, Clone, Copy)]
pub struct Run {
    pub seconds: f64,
    pub voxels: u64,
}

impl Rasterizer {
    /// # Panics
    /// If there are no triangles, or more voxels on an axis than the peer can address.
    pub fn new(triangles: &[[[f32; 3]; 3]], voxel_size: f32) -> Self {
        let mesh = TriMesh {
            vertices: triangles.as_flattened().iter().copied().map(Vec3A::from).collect(),
            indices: (0..triangles.len() as u32).map(|n| UVec3::new(0, 1, 2) + 3 * n).collect(),
            area_types: vec![AreaType::DEFAULT_WALKABLE; triangles.len()],
        };
        // Anchored at the world origin as navbake's grid is, so that the voxel counts can be compared.
        let tight = mesh.compute_aabb().expect("there are triangles to rasterize");
        let (first, end) = ((tight.min / voxel_size).floor(), (tight.max / voxel_size).floor() + Vec3::ONE);
        assert!((end - first).max_element() < f32::from(u16::MAX), "rerecast addresses voxels with 16 bits");
        Self { mesh, bounds: Aabb3d { min: first * voxel_size, max: end * voxel_size }, voxel_size }
    }

    /// Times the rasterizing alone: allocating the heightfield and counting its voxels are free.
    pub fn run(&self) -> Run {
        let builder = HeightfieldBuilder {
            aabb: self.bounds,
            cell_size: self.voxel_size,
            cell_height: self.voxel_size,
        };
        let mut field = builder.build().expect("the size was checked");
        let start = Instant::now();
        field.rasterize_triangles(&self.mesh, 1).expect("the triangles lie inside the heightfield");
        Run { seconds: start.elapsed().as_secs_f64(), voxels: solid_voxels(&field) }
    }
}

fn solid_voxels(field: &Heightfield) -> u64 {
    let spans = field.spans.iter().flat_map(|&lowest| iter::successors(lowest, |&key| field.span(key).next));
    spans.map(|key| field.span(key)).map(|span| u64::from(span.max - span.min)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_fills_its_shell_of_voxels() {
        let triangles: Vec<_> = navbake_scenes::Mesh::cuboid([0.05; 3], [0.95; 3]).triangles().collect();
        assert_eq!(Rasterizer::new(&triangles, 0.1).run().voxels, 10 * 10 * 10 - 8 * 8 * 8);
    }
}
