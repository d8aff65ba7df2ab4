//! Paths are clear, and are found exactly when there is one.

use fastrand::Rng;
use glam::{DQuat, DVec3};
use navbake_runtime::{Status, World};

use crate::build::{Point, agents, bake, mapped, narrow, options, pierced, scene_of, wide};
use crate::checks::{Expected, assert_clear, find, free_point, points, radius, request};
use crate::levels::RandomLevel;
use crate::seeds::{Draw, Outcomes, for_seeds};

fn assert_paths(seeds: u64, level: impl Fn(&mut Rng) -> RandomLevel) {
    let (mut found, mut bent) = (Outcomes::default(), Outcomes::default());
    for_seeds(seeds, |rng| {
        let level = level(rng);
        let (world, triangles) = (World::new(&level.bake()), level.triangles());
        for expected in Expected::for_each_agent(&level, &world) {
            for _ in 0..60 {
                let [Some(from), Some(to)] =
                    [(); 2].map(|()| free_point(&level, &world, expected.agent, rng))
                else {
                    continue;
                };
                let [back_off, turn_radius] = [(); 2].map(|()| rng.pick(&[0.0, 0.0, 0.05, 0.6, 30.0]));
                let request = request(expected.agent, from, to).back_off(back_off).turn_radius(turn_radius);
                let path = expected.assert_path(&world, &request);
                found.note(path.is_some());
                if let Some(path) = path {
                    bent.note(path.len() > 2);
                    assert_clear(&path, radius(&world, expected.agent), &triangles);
                }
            }
        }
    });
    found.assert_both(30);
    bent.assert_both(10);
}

#[test]
fn paths_are_clear_and_found_exactly_when_the_flood_fill_connects() {
    assert_paths(16, RandomLevel::small);
}

#[test]
fn so_are_paths_ten_kilometres_from_the_origin() {
    assert_paths(4, |rng| RandomLevel::small_at(rng, 10_000.0));
    assert_paths(4, |rng| RandomLevel::small_at(rng, -10_000.0));
    for voxel_size in [0.1, 0.25] {
        assert_paths(4, |rng| {
            let metres = rng.pick(&[10_000.0, -10_000.0]);
            let mut levels = std::iter::repeat_with(|| RandomLevel::small_at(rng, metres));
            levels.find(|level| level.voxel_size == voxel_size).unwrap()
        });
    }
}

#[test]
fn so_are_long_paths() {
    assert_paths(4, RandomLevel::long);
}

#[test]
fn snapped_and_partial_paths_are_clear_too() {
    let (mut snapped, mut partial) = (Outcomes::default(), Outcomes::default());
    for_seeds(16, |rng| {
        let metres = rng.pick(&[0.0, 10_000.0]);
        let level = RandomLevel::small_at(rng, metres);
        let (world, triangles) = (World::new(&level.bake()), level.triangles());
        for agent in agents(world.map()).repeat(60) {
            let request = request(agent, level.awkward_point(rng), level.awkward_point(rng));
            let request = request.closest(rng.bool()).max_nodes(rng.pick(&[0, 1, 3, 10, u32::MAX, u32::MAX]));
            let (status, path) = find(&world, &request.clone().turn_radius(rng.pick(&[0.0, 0.5])));
            let points = points(&path);
            assert_eq!(
                matches!(status, Status::Found | Status::OutOfBudget),
                world.is_reachable(&request),
                "{request:?}"
            );
            let Some(&end) = points.last() else {
                assert!(!matches!(status, Status::Found | Status::OutOfBudget), "{request:?}");
                continue;
            };
            assert_eq!(partial.note(path.is_partial()), status != Status::Found);
            assert!(
                points.windows(2).all(|pair| world.line_of_sight(agent, pair[0], pair[1])),
                "{request:?}"
            );
            assert_clear(&points, radius(&world, agent), &triangles);
            let is_about = |a, b, metres: f32| (wide(a).distance(wide(b)) - f64::from(metres)).abs() < 2e-3;
            assert!(is_about(points[0], request.from, path.start_snapped()), "{request:?}: {path:?}");
            assert!(
                path.is_partial() || is_about(end, request.to, path.goal_snapped()),
                "{request:?}: {path:?}"
            );
            snapped.note(path.start_snapped() > 0.0);
        }
    });
    snapped.assert_both(100);
    partial.assert_both(100);
}

/// The voxels in the sectors that are the fewest doors and doorways from an indoor goal, or else all.
fn in_nearest_sectors(
    level: &RandomLevel,
    world: &World,
    goal: [f32; 3],
    voxels: Vec<glam::IVec3>,
) -> Vec<glam::IVec3> {
    let map = world.map();
    let info = |id| map.sector_info(id).unwrap();
    let mut sectors = Vec::from_iter(world.sector_at(goal).filter(|&id| !info(id).outdoors));
    let (mut first, mut floor) = (0, f32::MAX);
    while first < sectors.len() {
        let centre = |voxel: &glam::IVec3| level.metres(voxel.as_dvec3() + 0.5);
        let in_level = |voxel: &_| world.sector_at(centre(voxel)).filter(|id| sectors[first..].contains(id));
        let reached: Vec<_> = voxels.iter().filter_map(|voxel| Some((*voxel, in_level(voxel)?))).collect();
        let rooms = sectors[first..]
            .iter()
            .filter(|&&id| !info(id).outdoors && reached.iter().all(|hit| hit.1 != id));
        let rooms: Vec<_> = rooms.copied().collect();
        floor = rooms.iter().map(|&id| info(id).bounds[0][1]).fold(floor, f32::min);
        if !reached.is_empty() {
            let above =
                reached.into_iter().filter(|(voxel, id)| !info(*id).outdoors || centre(voxel)[1] > floor);
            return above.map(|(voxel, _)| voxel).collect();
        }
        first = sectors.len();
        for (room, opening) in
            rooms.into_iter().flat_map(|room| map.openings_of(room).map(move |opening| (room, opening)))
        {
            let kind = opening.door.map(|door| map.obstacle_info(door).unwrap().kind);
            if kind != Some(navbake_runtime::ObstacleKind::Window)
                && !sectors.contains(&opening.other_side(room))
            {
                sectors.push(opening.other_side(room));
            }
        }
    }
    voxels
}

#[test]
fn a_partial_path_ends_at_the_closest_reachable_place() {
    let mut cut_off = Outcomes::default();
    for_seeds(10, |rng| {
        let level = RandomLevel::small(rng);
        let world = World::new(&level.bake());
        for expected in Expected::for_each_agent(&level, &world) {
            for _ in 0..12 {
                let [Some(from), Some(to)] =
                    [(); 2].map(|()| free_point(&level, &world, expected.agent, rng))
                else {
                    continue;
                };
                let (status, path) = find(&world, &request(expected.agent, from, to).closest(true));
                let (own, goal, points) = (expected.component(from), level.voxels(to), points(&path));
                if cut_off.note(own != expected.component(to)) {
                    assert_eq!((status, path.is_partial(), points[0]), (Status::Unreachable, true, from));
                    expected.assert_stays_free(&points);
                    let reachable = expected.components.iter().filter(|&(_, label)| label == own);
                    let gaps = in_nearest_sectors(&level, &world, to, reachable.map(|(at, _)| at).collect())
                        .into_iter()
                        .map(|at| goal.distance(goal.clamp(at.as_dvec3(), at.as_dvec3() + 1.0)));
                    let (least, gap) = (
                        gaps.fold(f64::MAX, f64::min),
                        level.voxels(points[points.len() - 1]).distance(goal),
                    );
                    assert!(
                        gap < least + 0.1,
                        "it stops {gap} voxels from {goal}, and could get within {least}"
                    );
                }
            }
        }
    });
    cut_off.assert_both(30);
}

/// Whether a flyer passes a square hole that is `extra` voxels wider than it is.
fn passes(rng: &mut Rng, rotation: DQuat, extra: f64) -> bool {
    let (radius, centre) = (rng.pick(&[0.0, 0.03, 0.1, 0.15, 0.21, 0.3, 0.449]), rng.offset(0.3));
    let (half, thickness) = ((radius + extra * 0.05) as f32, rng.pick(&[0.0, 0.1, 0.33]));
    let wall = pierced([[0.0, -9.0, -9.0], [thickness, 9.0, 9.0]], 0, [[-half; 3], [half; 3]]);
    let scene = scene_of(mapped(&wall, |corner| centre + rotation * corner));
    let world = World::new(&bake(&scene, &options(0.1, Some([[-2.0; 3], [2.0; 3]]), &[radius as f32])));
    let [from, to] = [-1.4, 1.4].map(|x| narrow(centre + rotation * DVec3::new(x, 0.5, 0.0)));
    find(&world, &request(Default::default(), from, to)).0 == Status::Found
}

#[test]
fn an_opening_wider_by_four_voxels_passes_and_a_narrower_than_the_agent_does_not() {
    for_seeds(60, |rng| {
        assert!(passes(rng, DQuat::IDENTITY, 4.03));
        assert!(!passes(rng, DQuat::IDENTITY, -0.01));
    });
}

#[test]
fn an_oblique_opening_wider_by_seven_voxels_passes() {
    for_seeds(100, |rng| {
        let rotation = rng.rotation();
        assert!(passes(rng, rotation, 7.0));
    });
}

fn sharpest_turn(points: &[Point]) -> f64 {
    let turn =
        |three: &[Point]| (wide(three[1]) - wide(three[0])).angle_between(wide(three[2]) - wide(three[1]));
    points.windows(3).map(turn).fold(0.0, f64::max).to_degrees()
}

#[test]
fn back_off_and_turn_radius_soften_a_corner_that_has_room() {
    let wall = crate::build::cuboid([0.0, -5.0, -20.0], [0.0, 5.0, 0.0]);
    let map =
        bake(&scene_of(wall.clone()), &options(0.1, Some([[-8.0, 0.0, -8.0], [8.0, 2.0, 8.0]]), &[0.2]));
    let (world, plain) = (World::new(&map), request(Default::default(), [-5.0, 1.0, -5.0], [5.0, 1.0, -5.0]));
    let sharp = find(&world, &plain).1;
    for eased in [plain.clone().back_off(1.5), plain.clone().turn_radius(1.5)] {
        let path = find(&world, &eased).1;
        assert_clear(&points(&path), 0.2, &wall);
        let (before, after) = (sharpest_turn(&points(&sharp)), sharpest_turn(&points(&path)));
        assert!(after < 0.8 * before, "{eased:?} takes the sharpest turn from {before} to {after} degrees");
        assert!(path.length() < 1.25 * sharp.length());
    }
}
