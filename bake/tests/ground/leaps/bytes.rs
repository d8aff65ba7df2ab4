//! Leaps as a map stores them.

use glam::{DVec2, Vec3, Vec3Swizzles};
use navbake_bake::{Bake, Compression, to_bytes};
use navbake_formats::Table;
use navbake_runtime::internals::{map_from_tables, tables_of};
use navbake_runtime::{AgentId, Map, PathfindingObstacle, Traversals, World};

use super::kit::{obstacle, set_limits};
use crate::kit::shapes::cuboid;
use crate::kit::yards::clutter;
use crate::kit::{Level, VOXEL, for_seeds, options_of, scene_of};

fn bytes_of(map: &Map) -> Vec<u8> {
    to_bytes(map, Compression::None).unwrap()
}

#[test]
fn a_leap_starts_inside_the_polygon_that_it_names() {
    for_seeds(12, |case| {
        set_limits(case, 3.0, 1.5, 2.5);
        let parts = [clutter(case), vec![cuboid([2.0, 0.0, -1.0], [4.0, 1.4, 1.0])]].concat();
        let level = Level::bake(case, &parts);
        let mesh = &tables_of(level.world.map()).meshes[0];
        assert!(!mesh.leaps.is_empty());
        for (chunk, range) in mesh.leap_starts.windows(2).enumerate() {
            for leap in &mesh.leaps[range[0] as usize..range[1] as usize] {
                let start = mesh.starts[mesh.chunks[chunk] as usize];
                let polygon = mesh.polygons[(start.polygon + leap.polygon) as usize];
                assert!((polygon.bases[0]..=polygon.bases[1]).contains(&leap.bases[0]));
                let [first, end] = polygon.corners.map(|corner| (start.corner + corner) as usize);
                let corners = Vec::from_iter(
                    mesh.corners[first..end].iter().map(|&[x, z]| DVec2::new(x.into(), z.into())),
                );
                let point = (Vec3::from(leap.ends[0]).as_dvec3().xz() / VOXEL)
                    .rem_euclid(DVec2::splat(128.0))
                    * 256.0;
                let mut edges = corners.iter().zip(corners.iter().cycle().skip(1));
                assert!(edges.all(|(&from, &to)| (to - from).perp_dot(point - from) > 0.0), "{leap:?}");
            }
        }
    });
}

#[test]
fn a_rebake_gives_the_bytes_of_a_full_bake() {
    for_seeds(6, |case| {
        set_limits(case, 3.0, 1.5, 2.5);
        let mut parts = clutter(case);
        let before = Bake::new(&scene_of(case, &parts), &options_of(case)).run().unwrap().map;
        parts.push(cuboid([2.0, 0.0, 2.0], [3.5, 1.2, 3.5]));
        for drop in [3.0, 1.0] {
            set_limits(case, drop, 1.5, 2.5);
            let (scene, options) = (scene_of(case, &parts), options_of(case));
            let full = Bake::new(&scene, &options).run().unwrap();
            let again = Bake::new(&scene, &options).reuse(&before).run().unwrap();
            assert!(bytes_of(&full.map) == bytes_of(&again.map));
            // Other limits are other settings.
            assert_eq!(again.blocks_rebuilt < full.blocks_rebuilt, drop == 3.0);
        }
    });
}

#[cfg(feature = "rayon")]
#[test]
fn the_number_of_threads_changes_no_byte() {
    for_seeds(3, |case| {
        set_limits(case, 3.0, 1.5, 2.5);
        let parts = clutter(case);
        let (scene, options) = (scene_of(case, &parts), options_of(case));
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| bytes_of(&Bake::new(&scene, &options).run().unwrap().map))
        };
        assert!(on(1) == on(5));
    });
}

/// Overwrites a few words with random or extreme ones.
fn damage<T: bytemuck::Pod + Send>(random: &mut fastrand::Rng, table: &mut Table<T>) {
    let mut records = table.to_vec();
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut records);
    for _ in 0..(1 + bytes.len() / 100).min(30) {
        let word = random.choice([0, 1 << 31, i32::MAX as u32, u32::MAX, random.clone().u32(..)]).unwrap();
        let at = 4 * random.usize(..bytes.len() / 4);
        bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
    }
    *table = records.into();
}

#[test]
fn damaged_tables_cause_no_panic() {
    for_seeds(4, |case| {
        set_limits(case, 3.0, 1.5, 2.5);
        let parts = clutter(case);
        let level = Level::bake(case, &parts);
        for round in 0..48 {
            let (mut tables, random) = (tables_of(level.world.map()).clone(), &mut case.random);
            match round % 8 {
                0 => damage(random, &mut tables.scene.leap_limits),
                1 => damage(random, &mut tables.meshes[0].leaps),
                2 => damage(random, &mut tables.meshes[0].leap_starts),
                3 => damage(random, &mut tables.meshes[0].polygons),
                4 => damage(random, &mut tables.meshes[0].corners),
                5 => damage(random, &mut tables.meshes[0].portals),
                6 => damage(random, &mut tables.agents[0].groups),
                _ => damage(random, &mut tables.grid.facets),
            }
            let mut world = World::new(&map_from_tables(tables).unwrap());
            // The first changes no ground, so the damaged polygons are all still there.
            world.add(PathfindingObstacle::cuboid([0.1; 3]).at(level.point([0.0, 2.8, 0.0]))).unwrap();
            world.add(obstacle(&level, &cuboid([4.0, 0.0, 4.0], [5.5, 1.2, 5.5]))).unwrap();
            world.leaps(AgentId::default());
            world.is_reachable(&level.trip([-5.0, 0.0, 0.0], [4.7, 1.2, 4.7]).may_use(Traversals::all()));
        }
    });
}
