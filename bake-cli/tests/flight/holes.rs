//! Holes carved out of the static geometry.

use glam::DVec3;
use navbake_cli::scene::Part;
use navbake_runtime::{AgentId, PathfindingObstacle, Status, World};

use crate::build::{Point, agents, bake, cuboid, narrow, options, scene_of};
use crate::checks::{Expected, find, free_point, request, solid_grid};
use crate::levels::RandomLevel;
use crate::oracle::grid::voxels_in;
use crate::seeds::{Draw, Outcomes, for_seeds};

const SIDES: [Point; 2] = [[0.4, 1.6, 1.6], [2.8, 1.6, 1.6]];

/// One block, with a wall across it that a blast has opened. Each volume names the space up to its x.
fn blasted(wall: [f32; 2], volumes: &[f32]) -> World {
    let mut scene = scene_of(cuboid([wall[0], 0.0, 0.0], [wall[1], 3.2, 3.2]));
    let volume = |&x: &f32| Part { name: format!("UpTo{x}"), triangles: cuboid([-1.0; 3], [x, 4.0, 4.0]) };
    scene.sectors = volumes.iter().map(volume).collect();
    let mut world = World::new(&bake(&scene, &options(0.1, Some([[0.0; 3], [3.2; 3]]), &[0.1])));
    assert!(!world.is_reachable(&request(AgentId::default(), SIDES[0], SIDES[1])));
    world.carve(PathfindingObstacle::cuboid([1.4, 1.0, 1.0]).at([1.6; 3])).unwrap();
    world
}

#[test]
fn a_hole_with_the_same_sector_on_both_sides_lets_agents_through() {
    let world = blasted([1.55, 1.55], &[4.0]);
    assert_eq!(find(&world, &request(AgentId::default(), SIDES[0], SIDES[1])).0, Status::Found);
}

#[test]
fn a_hole_through_a_hollow_wall_makes_its_two_sides_neighbours() {
    let world = blasted([1.35, 1.85], &[]);
    assert_eq!(find(&world, &request(AgentId::default(), SIDES[0], SIDES[1])).0, Status::Found);
    let [near, far] = SIDES.map(|side| world.sector_at(side).unwrap());
    let openings = world.neighbours(AgentId::default(), near);
    assert!(openings.iter().any(|opening| opening.other_side(near) == far), "{openings:?}");
    assert!(world.sector_at([1.6; 3]).is_some(), "the middle of the hole has no sector");
}

#[test]
fn a_level_full_of_holes_agrees_with_the_oracles() {
    let mut found = Outcomes::default();
    for_seeds(10, |rng| {
        let level = RandomLevel::small(rng);
        let mut world = World::new(&level.bake());
        for _ in 0..5 {
            let size = rng.within(DVec3::splat(5.0), DVec3::splat(20.0)) * level.voxel_size;
            world.carve(PathfindingObstacle::cuboid(narrow(size)).at(level.point(rng))).unwrap();
        }
        for (expected, agent) in Expected::for_each_agent(&level, &world).iter().zip(agents(world.map())) {
            expected.assert_free_space(&world);
            for _ in 0..150 {
                let [Some(from), Some(to)] = [(); 2].map(|()| free_point(&level, &world, agent, rng)) else {
                    break;
                };
                found.note(expected.assert_path(&world, &request(agent, from, to)).is_some());
            }
        }
    });
    found.assert_both(100);
}

#[test]
fn a_hole_opens_the_voxels_wholly_inside_it_and_no_others() {
    let mut opened = Outcomes::default();
    for_seeds(8, |rng| {
        let mut level = RandomLevel::small(rng);
        level.scene.obstacles.clear();
        let mut world = World::new(&level.bake());
        let before = solid_grid(&level, &world);
        let (centre, rotation) = (level.point(rng), rng.rotation());
        let half = rng.within(DVec3::splat(4.0), DVec3::splat(20.0));
        let hole = PathfindingObstacle::cuboid(narrow(half * 2.0 * level.voxel_size));
        world.carve(hole.at(centre).rotated(rotation.as_quat().into())).unwrap();
        let after = solid_grid(&level, &world);
        for (voxel, _) in before.iter().filter(|&(_, was_solid)| was_solid) {
            let corners = voxels_in(voxel, voxel + 2).map(|corner| corner.as_dvec3());
            let depths =
                corners.map(|corner| half - (rotation.inverse() * (corner - level.voxels(centre))).abs());
            let depth = depths.map(DVec3::min_element).fold(f64::MAX, f64::min);
            let is_open = opened.note(after.get(voxel) == Some(false));
            assert!(
                if is_open { depth > 0.0 } else { depth < 0.01 },
                "{voxel} lies {depth} deep in the hole"
            );
        }
    });
    opened.assert_both(500);
}
