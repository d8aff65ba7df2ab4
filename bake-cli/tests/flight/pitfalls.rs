//! Scenes that users of other navigation systems have reported as faults: still levels.

use glam::{DQuat, DVec3, IVec3};
use navbake_cli::bake::{BakeError, Progress};
use navbake_cli::import::Level;
use navbake_cli::scene::{Part, Scene, Triangle};
use navbake_runtime::{AgentId, Area, PathfindingObstacle, Status, World};
use navbake_scenes::{Mesh, Model, Node};

use crate::build::{Point, agents, bake, cuboid, mapped, narrow, options, pierced, quad, scene_of, wide};
use crate::checks::{assert_clear, find, is_solid, points, radius, request};
use crate::house;
use crate::oracle::grid::voxels_in;
use crate::seeds::{Draw, Outcomes, for_seeds};

/// At 0.1 m, from -`reach` to `reach` on each axis.
pub fn world_of(triangles: &[Triangle], reach: f32, radii: &[f32]) -> World {
    World::new(&bake(&scene_of(triangles.to_vec()), &options(0.1, Some([[-reach; 3], [reach; 3]]), radii)))
}

#[track_caller]
fn assert_sealed(world: &World, from: Point, to: Point) {
    let request = request(AgentId::default(), from, to);
    assert_eq!(find(world, &request).0, Status::Unreachable, "{request:?}");
    assert!(!world.line_of_sight(request.agent, from, to) && world.ray_cast(from, to).is_some());
    assert_eq!(world.sector_route(&request), None);
}

#[test]
fn a_wall_with_no_thickness_on_a_voxel_or_block_plane_has_no_hole() {
    for (axis, plane) in
        (0..3).flat_map(|axis| [-3.2, -0.7, -0.3, 0.0, 0.1, 0.3, 3.2].map(|plane| (axis, plane)))
    {
        let on = |mut point: Point, offset: f32| {
            point[axis] = plane + offset;
            point
        };
        // The wall ends exactly on the bounds.
        let world = world_of(&cuboid(on([-4.8; 3], 0.0), on([4.8; 3], 0.0)), 4.8, &[0.0]);
        assert_sealed(&world, on([-4.75; 3], -1.0), on([-4.75; 3], 1.0));
        assert_ne!(world.sector_at(on([0.0; 3], -1.0)), world.sector_at(on([0.0; 3], 1.0)));
    }
}

#[test]
fn a_wall_on_or_just_past_a_bounds_plane_keeps_agents_off() {
    for x in [-3.3, -3.2, 3.2, 3.3] {
        let world = world_of(&cuboid([x, -9.0, -9.0], [x, 9.0, 9.0]), 3.2, &[0.3]);
        let is_free = |gap: f32| world.is_free(AgentId::default(), [x - x.signum() * gap, 0.0, 0.0]);
        assert!(!is_free(0.29) && is_free(0.45), "the wall at {x}");
    }
}

#[test]
fn a_one_voxel_wall_at_45_degrees_is_sealed() {
    // Specks in the middles of voxels, which then meet only along edges.
    let speck = |x: i8, y: i8| [[f32::from(x), f32::from(y), f32::from(x)].map(|at| (at + 0.5) * 0.1); 3];
    let stairs: Vec<_> = (-20..20).flat_map(|x| (-20..20).map(move |y| speck(x, y))).collect();
    let sheet = quad([[-3.0, -3.0, -3.0], [3.0, -3.0, 3.0], [3.0, 3.0, 3.0], [-3.0, 3.0, -3.0]]);
    for world in [stairs, sheet].map(|wall| world_of(&wall, 2.0, &[0.0])) {
        for (from, to) in [([-1.0, 0.0, 1.0], [1.0, 0.0, -1.0]), ([-1.05, 0.05, 1.05], [1.05, 0.05, -1.05])] {
            assert_sealed(&world, from, to);
            assert_ne!(world.sector_at(from), world.sector_at(to));
        }
    }
}

#[test]
fn two_obstacles_that_meet_at_an_edge_are_sealed() {
    for side in [4.0, 3.98] {
        let mut world = world_of(&[], 2.0, &[0.0]);
        for centre in [-2.0, 2.0] {
            world.add(PathfindingObstacle::cuboid([side, 9.0, side]).at([centre, 0.0, centre])).unwrap();
        }
        assert_sealed(&world, [-1.0, 0.0, 1.0], [1.0, 0.0, -1.0]);
    }
}

#[test]
fn ends_off_centre_beside_the_end_of_a_wall_have_clear_first_and_last_segments() {
    let wall = cuboid([0.02, -9.0, -9.0], [0.03, 9.0, 0.04]);
    let (world, mut bent) = (world_of(&wall, 2.0, &[0.0, 0.15]), Outcomes::default());
    for_seeds(400, |rng| {
        let agent = rng.pick(&agents(world.map()));
        let [from, to] = [-0.3, 0.3].map(|x| narrow(DVec3::X * x + rng.offset(0.29) + DVec3::Z * 0.1));
        let (status, path) = find(&world, &request(agent, from, to));
        assert_eq!(status, Status::Found);
        assert_clear(&points(&path), radius(&world, agent), &wall);
        bent.note(path.waypoints().len() > 2);
    });
    bent.assert_both(10);
}

#[test]
fn ends_on_the_floor_are_snapped_up_and_the_answer_says_so() {
    for (height, thickness) in
        [0.0, 0.01, 0.05, 0.09, -0.3].into_iter().flat_map(|y| [(y, 0.0), (y, 0.2), (y, 0.5)])
    {
        let world = world_of(&cuboid([-9.0, height - thickness, -9.0], [9.0, height, 9.0]), 3.0, &[0.0, 0.3]);
        for agent in agents(world.map()) {
            let (status, path) = find(&world, &request(agent, [-1.0, height, 0.0], [1.03, height, 0.52]));
            let (radius, points) = (radius(&world, agent) as f32, points(&path));
            assert_eq!(status, Status::Found);
            assert!(points.iter().all(|point| point[1] > height + radius), "a floor at {height}: {points:?}");
            assert!(
                [path.start_snapped(), path.goal_snapped()]
                    .iter()
                    .all(|&moved| moved > radius && moved < radius + 0.2)
            );
        }
    }
}

#[test]
fn a_goal_two_centimetres_from_a_thin_wall_stays_in_the_sealed_room() {
    for wall in [1.5, 1.51, 1.53, 1.55, 1.59] {
        let world = world_of(&cuboid([-wall; 3], [wall; 3]), 3.0, &[0.0, 0.3]);
        for (agent, axis, side) in agents(world.map())
            .into_iter()
            .flat_map(|agent| (0..6).map(move |face| (agent, face / 2, [-1.0, 1.0][face % 2])))
        {
            let mut goal = [0.2; 3];
            goal[axis] = side * (wall - 0.02);
            let (status, path) = find(&world, &request(agent, [0.0; 3], goal));
            assert_eq!(status, Status::Found, "{goal:?} for {agent:?}");
            assert!(points(&path).as_flattened().iter().all(|at| at.abs() < wall), "{path:?}");
            // Out of the wall's own voxel, the side is known, and nothing gets there from outside.
            goal[axis] = side * (wall - 0.12);
            assert_eq!(find(&world, &request(agent, [2.7; 3], goal)).0, Status::Unreachable, "{goal:?}");
        }
    }
}

#[test]
fn a_doorway_on_a_block_corner_passes_the_same_agents_wherever_the_scene_is() {
    let wall = pierced([[-0.05, -20.0, -20.0], [0.05, 20.0, 20.0]], 0, [[-0.45; 3], [0.45; 3]]);
    for_seeds(20, |rng| {
        let shift = rng.offset(1.5).round() * rng.pick(&[0.0, 0.1, 0.037, 3.2, 25.6]);
        let bounds = [-2.5, 2.5].map(|reach| narrow(shift + reach));
        let world = World::new(&bake(
            &scene_of(mapped(&wall, |at| at + shift)),
            &options(0.1, Some(bounds), &[0.0, 0.24, 0.46]),
        ));
        let [from, to] = [-1.5, 1.5].map(|x| narrow(shift + DVec3::new(x, 1.0, -1.0)));
        let statuses: Vec<_> =
            agents(world.map()).into_iter().map(|agent| find(&world, &request(agent, from, to)).0).collect();
        assert_eq!(statuses, [Status::Found, Status::Found, Status::Unreachable]);
    });
}

#[test]
fn a_start_that_is_the_goal_and_an_empty_scene_give_trivial_paths() {
    let world = world_of(&[], 50.0, &[0.3]);
    for ends in [[[1.0; 3]; 2], [[-49.9; 3], [49.9; 3]]] {
        let (status, path) = find(&world, &request(AgentId::default(), ends[0], ends[1]));
        assert_eq!((status, points(&path)), (Status::Found, ends.to_vec()));
    }
    assert_eq!(find(&world, &request(AgentId::default(), [-50.0; 3], [50.0; 3])).0, Status::Found);
    assert_eq!(find(&world, &request(AgentId::default(), [0.0; 3], [50.1; 3])).0, Status::OutOfBounds);
}

#[test]
fn mirrored_nested_and_instanced_nodes_bake_as_their_flattened_copy() {
    let mesh = std::sync::Arc::new(Mesh::cuboid([0.13, 0.02, 0.04], [1.02, 0.57, 0.33]));
    let inner = Node::new("Inner", mesh.clone()).at([1.0, 0.5, 0.0]).scaled([1.0, 2.0, -1.0]);
    let mut nested = Model::new();
    nested.add(Node::new("Outer", mesh).scaled([-1.0, 1.0, 1.0]).turned(30.0).child(inner));
    let [nested, flat] = [house::import(&nested), scene_of(nested.triangles())].map(|scene| {
        let world = World::new(&bake(&scene, &options(0.1, None, &[0.0])));
        let voxels = voxels_in(IVec3::splat(-30), IVec3::splat(30));
        Vec::from_iter(voxels.filter(|voxel| is_solid(&world, narrow((voxel.as_dvec3() + 0.5) * 0.1))))
    });
    assert!(nested == flat && flat.len() > 100);
}

/// The warnings of a bake, or its refusal.
fn complaints(scene: Scene, voxel_size: Option<f64>) -> String {
    let mut options = navbake_cli::bake::BakeOptions::new();
    options.voxel_size = voxel_size;
    let baked = navbake_cli::bake::bake(&Level::Scene(scene), &options, &Progress::hidden());
    baked.map_or_else(|error: BakeError| error.to_string(), |baked| baked.warnings.concat())
}

#[test]
fn a_stray_prop_kilometres_away_is_named() {
    for position in [[3000.0, 0.0, 0.0], [9000.0; 3], [1e9; 3]] {
        let mut scene = scene_of(cuboid([0.0; 3], [5.0; 3]));
        let triangles = mapped(&cuboid([0.0; 3], [1.0; 3]), |at| at + wide(position));
        scene.statics.push(Part { name: "Teapot".into(), triangles });
        let text = complaints(scene, Some(0.1));
        assert!(text.contains("Teapot"), "at {position:?}: {text}");
    }
}

#[test]
fn a_scene_in_centimetres_suggests_a_scale() {
    let text = complaints(scene_of(cuboid([0.0; 3], [4000.0, 600.0, 3000.0])), Some(0.1));
    assert!(text.contains("--scale"), "{text}");
}

#[test]
fn only_the_small_agent_passes_between_two_crates_whether_baked_or_added() {
    let baked = world_of(
        &[cuboid([-0.5, -9.0, -9.0], [0.5, 9.0, -0.3]), cuboid([-0.5, -9.0, 0.3], [0.5, 9.0, 9.0])].concat(),
        3.0,
        &[0.1, 0.5],
    );
    let mut added = world_of(&[], 3.0, &[0.1, 0.5]);
    for z in [-4.65, 4.65] {
        added.add(PathfindingObstacle::cuboid([1.0, 18.0, 8.7]).at([0.0, 0.0, z])).unwrap();
    }
    for world in [baked, added] {
        let status = |agent| find(&world, &request(agent, [-2.0, 0.0, 1.0], [2.0, 0.0, 1.0])).0;
        assert_eq!(
            Vec::from_iter(agents(world.map()).into_iter().map(status)),
            [Status::Found, Status::Unreachable]
        );
    }
}

/// Walls with gaps at alternate ends, so that most waypoints nearly see several others.
pub fn zigzag(walls: i8) -> Vec<Triangle> {
    let wall = |index: i8| {
        let (x, side) = (f32::from(index) * 0.6 - 5.5, f32::from(index % 2 * 2 - 1));
        cuboid([x, -9.0, side * 9.0], [x, 9.0, -side * (0.05 + 0.1 * f32::from(index % 5))])
    };
    (0..walls).flat_map(wall).collect()
}

#[test]
fn a_smoother_that_settles_for_a_nearer_waypoint_tests_that_segment() {
    let walls = mapped(&zigzag(18), |at| DQuat::from_rotation_x(0.3) * at);
    let world = world_of(&walls, 6.0, &[0.0]);
    for_seeds(40, |rng| {
        let [from, to] = [-5.8, 5.8].map(|x| narrow(rng.offset(2.0).with_x(x)));
        let (status, path) = find(
            &world,
            &request(AgentId::default(), from, to).back_off(rng.f32()).turn_radius(rng.f32() - 0.5),
        );
        assert!(status == Status::Found && path.waypoints().len() > 10);
        assert_clear(&points(&path), 0.0, &walls);
    });
}

#[test]
fn a_maze_past_the_node_limit_is_out_of_budget_and_not_unreachable() {
    let (walls, request) = (zigzag(18), request(AgentId::default(), [-5.8, 0.0, 0.0], [5.8, 0.0, 0.0]));
    let world = world_of(&walls, 6.0, &[0.0]);
    assert_eq!(find(&world, &request).0, Status::Found);
    let (status, path) = find(&world, &request.clone().max_nodes(20));
    assert_eq!((status, path.is_partial(), points(&path)[0]), (Status::OutOfBudget, true, request.from));
    assert!(points(&path).last().unwrap()[0] > request.from[0], "the partial path gets no nearer");
    assert_clear(&points(&path), 0.0, &walls);
}

#[test]
fn no_random_point_lies_inside_a_big_closed_rock() {
    let world = world_of(&cuboid([-4.0; 3], [4.0; 3]), 5.0, &[0.2]);
    assert!(!is_solid(&world, [0.0; 3]), "static meshes are hollow");
    let mut above = Outcomes::default();
    for seed in 0..300 {
        let point = world.random_point(AgentId::default(), [4.6; 3], Area::Within(50.0), seed).unwrap();
        assert!(wide(point).abs().max_element() > 4.2, "{point:?}");
        above.note(point[1] > 0.0);
    }
    above.assert_both(100);
}
