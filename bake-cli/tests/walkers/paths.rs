use fastrand::Rng;
use glam::{Quat, Vec3};
use navbake_cli::bake::AgentSpec;
use navbake_runtime::{AgentId, Area, Field, FieldRequest, Metric, Search, Status};

use crate::oracle::{assert_walkable, oracle};
use crate::scenes::*;

pub fn points(search: &Search) -> Vec<[f32; 3]> {
    search.path().waypoints().iter().map(|waypoint| waypoint.position).collect()
}

#[test]
fn paths_through_clutter_are_clear_on_the_floor_and_agree_with_fields() {
    let (mut random, mut found) = (Rng::with_seed(1), 0);
    let (mut search, mut sliced, mut field) = (Search::new(), Search::new(), Field::new());
    for voxel in [0.1, 0.05, 0.1, 0.07, 0.15, 0.1] {
        let parts = clutter_parts(&mut random);
        let (world, oracle) = (world(&parts.concat(), walker(), voxel), oracle(&parts, &walker(), voxel));
        let cells = cells(&world);
        for _ in 0..40 {
            let [from, to] = [(); 2].map(|()| *random.choice(&cells).unwrap());
            let status = search.run(&world, &trip(from, to));
            field.run(&world, &FieldRequest::new(AgentId::default(), Metric::Steps), &[from]).unwrap();
            // A goal on a block that nobody can climb goes to the floor beside it, which a field does not do.
            let arrives = status == Status::Found && points(&search).last() == Some(&to);
            assert_eq!(arrives, field.at(&world, to).distance().is_some(), "{from:?} {to:?}");
            assert_walkable(&points(&search), &oracle);
            assert!(status != Status::Found || world.is_path_clear(search.path()));
            sliced.start(&trip(from, to));
            while sliced.advance(&world, 1) == Status::Searching {}
            assert_eq!(sliced.path(), search.path());
            let _ = search.run(&world, &trip(from, to).closest(true).turn_radius(0.5));
            assert_walkable(&points(&search), &oracle);
            found += u32::from(status == Status::Found);
        }
    }
    assert!(found > 120, "only {found} paths");
}

#[test]
fn paths_are_clear_ten_kilometres_from_the_origin() {
    let (mut random, mut search) = (Rng::with_seed(3), Search::new());
    for (voxel, far) in [0.1, 0.25].into_iter().flat_map(|voxel| [(voxel, 10_000.0), (voxel, -10_000.0)]) {
        // Moving a rounded point back is exact, so the oracle sees what the bake saw, at full precision.
        let [out, back] = [far, -far].map(|by: f32| move |point: [f32; 3]| point.map(|at| at + by));
        let parts = clutter_parts(&mut random);
        let triangles: Vec<_> = parts.concat().iter().map(|triangle| triangle.map(out)).collect();
        let near = parts.iter().map(|part| part.iter().map(|triangle| triangle.map(out).map(back)).collect());
        let oracle = oracle(&near.collect::<Vec<_>>(), &walker(), voxel);
        let world = world_at(scene(&triangles), walker(), voxel, far.into());
        let (cells, mut bent) = (cells(&world), 0);
        for _ in 0..40 {
            let [from, to] = [(); 2].map(|()| *random.choice(&cells).unwrap());
            let status = search.run(&world, &trip(from, to).closest(true));
            let points: Vec<_> = points(&search).into_iter().map(back).collect();
            assert_walkable(&points, &oracle);
            bent += u32::from(status == Status::Found && points.len() > 2);
        }
        assert!(bent > 10, "only {bent} paths bend at {voxel} m");
    }
}

#[test]
fn sight_starts_from_feet_on_the_real_floor() {
    let world = world(&[floor(), cuboid([-1.0, 0.0, 2.0], [1.0, 2.0, 3.0])].concat(), walker(), 0.1);
    let sees = |from, to| world.line_of_sight(AgentId::default(), from, to);
    assert!(world.is_free(AgentId::default(), [-3.0, 0.0, 0.0]));
    assert!(sees([-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]));
    assert!(!sees([-3.0, 0.0, 2.5], [3.0, 0.0, 2.5]) && !sees([-3.0, -0.5, 0.0], [3.0, 0.0, 0.0]));
}

#[test]
fn an_opening_four_voxels_larger_always_passes_and_a_smaller_one_never() {
    let mut random = Rng::with_seed(2);
    for voxel in [0.05, 0.1, 0.1, 0.1, 0.13] {
        let (x, z, spare) = (between(&mut random, -3.0, 3.0), between(&mut random, -3.0, 3.0), 4.0 * voxel);
        for (wider, higher, passes) in [(spare, spare, true), (-0.01, 1.0, false), (1.0, -0.01, false)] {
            let end = x + 2.0 * RADIUS + wider;
            let wall = [([-7.0, 0.0], x), ([end, 0.0], 7.0), ([x, HEIGHT + higher], end)]
                .map(|([left, bottom], right)| cuboid([left, bottom, z], [right, 4.0, z + 0.2]));
            let world = world(&[floor(), wall.concat()].concat(), walker(), voxel.into());
            assert_eq!(
                world.is_reachable(&trip([0.0, 0.0, -5.0], [0.0, 0.0, 5.0])),
                passes,
                "{voxel} {x} {z}"
            );
        }
    }
}

#[test]
fn a_walker_takes_a_step_and_no_more() {
    for (height, climbs) in [(0.28, true), (0.35, false), (0.42, false), (0.58, false)] {
        let world = world(&[floor(), cuboid([0.0, 0.0, -6.0], [6.0, height, 6.0])].concat(), walker(), 0.1);
        assert_eq!(world.is_reachable(&trip([-3.0, 0.0, 0.0], [3.0, height, 0.0])), climbs, "{height}");
    }
}

#[test]
fn the_slope_limit_stops_ramps_in_any_direction() {
    for (limit, degrees, climbs) in
        [(45.0, 43.0, true), (45.0, 55.0, false), (20.0, 19.0, true), (20.0, 32.0, false)]
    {
        for heading in [0.0, 0.4, 0.8, 1.57, 3.5] {
            let rotation = Quat::from_rotation_y(heading) * Quat::from_rotation_z(f32::to_radians(degrees));
            let (middle, up) = (Vec3::Y * 5.0, rotation * Vec3::X * 2.0);
            let ramp = turned_box(middle, Vec3::new(7.0, 0.0, 3.0), rotation);
            let world = world(&ramp, AgentSpec::walker("w", 0.0, HEIGHT, STEP).slope(limit), 0.1);
            let reaches = world.is_reachable(&trip((middle - up).into(), (middle + up).into()));
            assert_eq!(reaches, climbs, "{degrees}° with a limit of {limit}°, heading {heading}");
        }
    }
}

#[test]
fn stairs_are_climbed_whatever_the_slope_limit() {
    let treads =
        (0..15).map(|n| cuboid([n as f32 * 0.28 - 3.0, 0.0, -1.0], [4.0, (n + 1) as f32 * 0.19, 1.0]));
    let (parts, agent) = (treads.chain([floor()]).collect::<Vec<_>>(), walker().slope(10.0));
    let (world, mut search) = (world(&parts.concat(), agent.clone(), 0.05), Search::new());
    assert_eq!(search.run(&world, &trip([-5.0, 0.0, 0.0], [3.0, 2.85, 0.0])), Status::Found);
    assert_walkable(&points(&search), &oracle(&parts, &agent, 0.05));
    assert!(points(&search).len() < 10 && points(&search).iter().all(|point| point[2].abs() < 0.01));
}

#[test]
fn a_point_drops_to_the_floor_under_it_and_not_through_it() {
    let world = world(&[floor(), cuboid([-2.0, 2.4, -2.0], [2.0, 2.42, 2.0])].concat(), walker(), 0.1);
    let mut search = Search::new();
    assert_eq!(search.run(&world, &trip([4.0, 1.2, 4.0], [0.0, 1.9, 0.0])), Status::Found);
    assert_eq!(points(&search), [[4.0, 0.0, 4.0], [0.0, 0.0, 0.0]]);
    assert!((search.path().start_snapped() - 1.2).abs() < 1e-3);
    assert_eq!(search.run(&world, &trip([4.0, 0.0, 4.0], [0.0, 2.42, 0.0])), Status::Unreachable);
    for seed in 0..50 {
        assert_eq!(
            world.random_point(AgentId::default(), [0.0; 3], Area::Within(5.0), seed).unwrap()[1],
            0.0
        );
    }
}
