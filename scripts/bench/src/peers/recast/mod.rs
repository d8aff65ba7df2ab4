//! Recast, Detour, DetourCrowd and DetourTileCache 1.6, the C++ originals, with the settings of their demo.
#![expect(unsafe_code, reason = "the peer is a C++ library")]

mod callbacks;
mod crowd;
mod heightfield;
mod owned;
mod query;
mod solo_mesh;
mod tile_cache;

pub use crowd::{DetourCrowd, Pursuit, Sampling};
pub use heightfield::{Body, Input, MarkedArea};
pub use query::{Query, SNAP_BOX};
pub use solo_mesh::{PLAIN_GROUND, SoloMesh};
pub use tile_cache::TileCache;

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use navbake_scenes::Mesh;

    use super::*;

    /// A floor of 20 m by 20 m, with a wall along x = 0 from its edge at z = -10 to `wall_end`.
    fn yard(wall_end: f32) -> Input {
        let floor = Mesh::cuboid([-10.0, -0.2, -10.0], [10.0, 0.0, 10.0]);
        let wall = Mesh::cuboid([-0.1, 0.0, -10.0], [0.1, 3.0, wall_end]);
        let body = Body { radius: 0.3, height: 1.8, step: 0.4, slope: 45.0 };
        Input::new(&floor.and(wall).triangles().collect::<Vec<_>>(), body, 0.1)
    }

    const WEST: [f32; 3] = [-5.0, 0.0, 0.0];
    const EAST: [f32; 3] = [5.0, 0.0, 0.0];

    #[test]
    fn a_path_keeps_the_radius_from_the_end_of_a_wall() {
        let mesh = SoloMesh::build(&yard(5.0)).unwrap();
        let mut query = Query::new(&mesh).unwrap();
        assert!(query.run(WEST, EAST));
        let farthest = query.corners().iter().map(|corner| corner[2]).fold(0.0, f32::max);
        assert!((5.2..5.6).contains(&farthest), "{farthest}");
        assert!(query.expanded() > 1);
    }

    #[test]
    fn a_partial_path_is_not_found() {
        let mesh = SoloMesh::build(&yard(10.0)).unwrap();
        let mut query = Query::new(&mesh).unwrap();
        assert!(!query.run(WEST, EAST));
        let island = mesh.island(query.polygon_at(WEST).unwrap());
        assert!(island.as_flattened().iter().all(|corner| corner.x < 0.0));
    }

    #[test]
    fn a_crate_cuts_the_tiles_where_it_is_now() {
        let mut cache = TileCache::build(&yard(5.0)).unwrap();
        for (there, not_there) in [(WEST, EAST), (EAST, WEST)] {
            cache.move_crate(Vec3::from(there) + 0.5 * Vec3::Y, 1.0).unwrap();
            assert!(!cache.has_floor_at(there) && cache.has_floor_at(not_there));
        }
    }
}
