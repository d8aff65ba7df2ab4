//! Solid voxels and free space, voxel by voxel.

use fastrand::Rng;
use glam::{DVec3, IVec3};
use navbake_cli::scene::Triangle;
use navbake_runtime::{PathfindingObstacle, World};

use crate::build::{bake, narrow, options, scene_of, wide};
use crate::checks::{Expected, is_solid};
use crate::levels::RandomLevel;
use crate::oracle::distance::{point_to_segment, segment_to_box};
use crate::oracle::grid::{Grid, voxels_in};
use crate::oracle::overlap::meets_box;
use crate::seeds::{Draw, Outcomes, for_seeds};

/// How far a solid voxel may be from a surface, in voxels.
const SLACK: f64 = 0.01;

/// Corners in voxels, around the origin.
fn awkward_triangle(rng: &mut Rng) -> [DVec3; 3] {
    let [a, b, c] = [(); 3].map(|()| rng.offset(14.0));
    match rng.u8(..9) {
        0 => [a, b, c],
        1 => [a, a + b / 14.0, a + c / 14.0],
        2 => [a, b, a.midpoint(b) + c * 1e-5],
        3 => rng.pick(&[[a, b, b], [a, a, a], [a, a.midpoint(b), b]]),
        4 => [a + b * 3000.0, a + c * 3000.0, a - (b + c) * 3000.0],
        5 => [a - b * 500.0, a + b * 500.0, a + c * 0.01],
        6 => [a, b, c].map(DVec3::round),
        kind => {
            let (axis, plane) = (rng.usize(..3), f64::from(rng.i8(-1..2)));
            let tilt = if kind == 7 { 0.0 } else { 1e-4 };
            [a, b, c].map(|mut corner| {
                corner[axis] = plane + corner[axis] * tilt;
                corner
            })
        }
    }
}

#[test]
fn voxelization_is_conservative_and_tight() {
    let mut solids = Outcomes::default();
    for_seeds(150, |rng| {
        let size = rng.pick(&[0.1, 0.25, 1.0, 0.07]);
        let corner = rng.pick(&[DVec3::ZERO, DVec3::new(-256.0, 32.0, -64.0), DVec3::splat(100_000.0)]);
        let triangle: Triangle = awkward_triangle(rng).map(|at| narrow((at + corner) * size));
        let bounds = [-11.0, 11.0].map(|reach| narrow((corner + reach) * size));
        let world = World::new(&bake(&scene_of(vec![triangle]), &options(size, Some(bounds), &[0.0])));
        let exact = triangle.map(|at| wide(at) / size - corner);
        for voxel in voxels_in(IVec3::splat(-11), IVec3::splat(11)).map(|voxel| voxel.as_dvec3()) {
            if solids.note(is_solid(&world, narrow((voxel + corner + 0.5) * size))) {
                assert!(
                    meets_box(&exact, voxel - SLACK, voxel + 1.0 + SLACK),
                    "{voxel} is far from {exact:?}"
                );
            } else {
                assert!(!meets_box(&exact, voxel, voxel + 1.0), "{voxel} is a hole in {exact:?}");
            }
        }
    });
    solids.assert_both(10_000);
}

#[test]
fn free_space_is_what_growing_the_solids_leaves() {
    for_seeds(8, |rng| {
        let level = RandomLevel::small(rng);
        let world = World::new(&level.bake());
        Expected::for_each_agent(&level, &world)
            .iter()
            .for_each(|expected| expected.assert_free_space(&world));
    });
}

#[test]
fn radii_up_to_a_block_grow_across_blocks_and_from_outside_the_bounds() {
    let mut free = Outcomes::default();
    for_seeds(8, |rng| {
        let radius = rng.pick(&[7.0, 8.0, 8.5, 16.0, 23.3, 31.0, 32.0]);
        let specks: Vec<_> = (0..4).map(|_| rng.offset(50.0).floor()).collect();
        let scene = scene_of(specks.iter().map(|&speck| [narrow(speck + 0.5); 3]).collect());
        let map = bake(&scene, &options(1.0, Some([[-35.0; 3], [35.0; 3]]), &[radius as f32]));
        let solid =
            Grid::new(IVec3::splat(-50), IVec3::splat(50), |voxel| specks.contains(&voxel.as_dvec3()));
        let world = World::new(&map);
        for (voxel, is_blocked) in solid.grown(radius, IVec3::splat(-35), IVec3::splat(35)).iter() {
            let is_free = world.is_free(Default::default(), narrow(voxel.as_dvec3() + 0.5));
            assert_eq!(free.note(is_free), !is_blocked, "{voxel}, radius {radius}");
        }
    });
    free.assert_both(10_000);
}

fn empty_world() -> World {
    World::new(&bake(&scene_of(Vec::new()), &options(1.0, Some([[-16.0; 3], [16.0; 3]]), &[0.0])))
}

fn all_voxels() -> impl Iterator<Item = DVec3> {
    voxels_in(IVec3::splat(-16), IVec3::splat(16)).map(|voxel| voxel.as_dvec3())
}

#[test]
fn a_capsule_fills_every_voxel_that_it_touches_and_none_far_from_it() {
    let mut solids = Outcomes::default();
    for_seeds(20, |rng| {
        let (mut world, centre) = (empty_world(), narrow(rng.offset(5.0)));
        let (radius, length) = (rng.pick(&[0.0, 0.2, 3.0, 7.5]), rng.pick(&[0.0, 4.0, 50.0]));
        let rotation =
            if rng.bool() { rng.rotation() } else { glam::DQuat::from_rotation_z(90f64.to_radians()) };
        let capsule = PathfindingObstacle::capsule(radius as f32, length as f32);
        world.add(capsule.at(centre).rotated(rotation.as_quat().into())).unwrap();
        let [a, b] = [-0.5, 0.5].map(|end| wide(centre) + rotation * DVec3::Y * end * length);
        for voxel in all_voxels() {
            let gap = point_to_segment(voxel + 0.5, a, b) - radius;
            if solids.note(is_solid(&world, narrow(voxel + 0.5))) {
                assert!(gap < 0.9, "{voxel} is {gap} from the capsule");
            } else {
                assert!(gap > 0.9 || segment_to_box(a, b, voxel, voxel + 1.0) > radius, "{voxel} is a hole");
            }
        }
    });
    solids.assert_both(10_000);
}

#[test]
fn a_box_at_any_rotation_is_solid_inside() {
    let mut solids = Outcomes::default();
    for_seeds(40, |rng| {
        let (mut world, centre) = (empty_world(), rng.offset(5.0).round() / 2.0);
        let size = rng.within(DVec3::ZERO, DVec3::splat(30.0)).round();
        let rotation = if rng.bool() { rng.rotation() } else { Default::default() };
        let cuboid = PathfindingObstacle::cuboid(narrow(size)).at(narrow(centre));
        world.add(cuboid.rotated(rotation.as_quat().into())).unwrap();
        for voxel in all_voxels() {
            let local = rotation.inverse() * (voxel + 0.5 - centre);
            let gap = local.distance(local.clamp(-size / 2.0, size / 2.0));
            let is_solid = solids.note(is_solid(&world, narrow(voxel + 0.5)));
            assert!(if is_solid { gap < 0.9 } else { gap > 0.5 }, "{voxel} is {gap} from the box");
        }
    });
    solids.assert_both(10_000);
}
