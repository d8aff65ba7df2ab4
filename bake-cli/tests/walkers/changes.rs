use fastrand::Rng;
use glam::{Quat, Vec3};
use navbake_cli::scene::{Obstacle, ObstacleKind, Part, Scene, Triangle};
use navbake_runtime::{
    AgentId, Doors, Field, FieldRequest, Metric, PathfindingObstacle, Reading, RouteFollower, RouteProgress,
    Search, Status, World,
};

use crate::scenes::*;

fn with(triangles: &[Triangle], kind: ObstacleKind, things: &[Vec<Triangle>]) -> Scene {
    let obstacles = things.iter().enumerate().map(|(index, triangles)| Obstacle {
        part: Part { name: format!("Thing{index}"), triangles: triangles.clone() },
        kind,
        position: [0.0; 3],
        rotation: [0.0, 0.0, 0.0, 1.0],
        open: Vec::new(),
        ground_area: None,
        alias: None,
    });
    Scene { obstacles: obstacles.collect(), ..scene(triangles) }
}

fn readings(field: &mut Field, world: &World, source: [f32; 3], cells: &[[f32; 3]]) -> Vec<Reading> {
    field.run(world, &FieldRequest::new(AgentId::default(), Metric::Metres).limit(9.0), &[source]).unwrap();
    cells.iter().map(|&cell| field.at(world, cell)).collect()
}

#[test]
fn crates_added_in_play_equal_baked_ones_and_leave_no_trace() {
    let (mut random, mut field) = (Rng::with_seed(5), Field::new());
    for voxel in [0.1, 0.05, 0.1] {
        let triangles = clutter(&mut random);
        let mut world = world(&triangles, walker(), voxel);
        let (before, source) = (cells(&world), [-5.5, 0.0, -5.5]);
        let read_before = readings(&mut field, &world, source, &before);
        let (mut ids, mut meshes) = (Vec::new(), Vec::new());
        for height in [0.1, 0.1, 0.5, 1.0, 1.9, 2.5, 3.1, 10.0] {
            let mut any = |low, high| between(&mut random, low, high);
            let centre = Vec3::new(any(-4.0, 5.0), height + any(0.0, 0.05), any(-4.0, 5.0));
            let (size, turn) = (
                Vec3::new(any(0.5, 2.0), any(0.1, 0.6), any(0.5, 2.0)),
                Quat::from_rotation_y(any(0.0, 3.0)),
            );
            ids.push(
                world
                    .add(PathfindingObstacle::cuboid(size.into()).at(centre.into()).rotated(turn.into()))
                    .unwrap(),
            );
            meshes.push(turned_box(centre, size, turn));
        }
        let baked = world_of(with(&triangles, ObstacleKind::Prop, &meshes), walker(), voxel);
        let after = cells(&baked);
        // A crate's corners are rounded otherwise when it is baked, and heights are finer than voxels.
        let is_same =
            |(&ours, &theirs): (&[f32; 3], &[f32; 3])| Vec3::from(ours).distance(theirs.into()) < 1e-3;
        let by_column = |mut cells: Vec<[f32; 3]>| {
            cells.sort_by(|a, b| [a[0], a[2], a[1]].partial_cmp(&[b[0], b[2], b[1]]).unwrap());
            cells
        };
        let [ours, theirs] = [cells(&world), after.clone()].map(by_column);
        assert!(after != before && ours.len() == theirs.len());
        assert_eq!(ours.iter().zip(&theirs).find(|&pair| !is_same(pair)), None);
        assert!(
            readings(&mut field, &world, source, &after)
                == readings(&mut Field::new(), &baked, source, &after)
        );
        ids.into_iter().for_each(|id| world.remove(id).unwrap());
        assert!(cells(&world) == before && readings(&mut field, &world, source, &before) == read_before);
    }
}

#[test]
fn a_crate_is_a_step_up_to_a_ledge() {
    let mut world = world(&[floor(), cuboid([0.0, 0.0, -6.0], [6.0, 0.55, 6.0])].concat(), walker(), 0.1);
    let (climb, mut search) = (trip([-3.0, 0.0, 0.0], [3.0, 0.55, 0.0]), Search::new());
    assert!(!world.is_reachable(&climb));
    let step = world.add(PathfindingObstacle::cuboid([1.0, 0.28, 1.0]).at([-0.5, 0.14, 2.0])).unwrap();
    assert_eq!(search.run(&world, &climb), Status::Found);
    assert_eq!(world.nearest_free(AgentId::default(), [-0.5, 1.0, 2.0], 1.0), Some([-0.5, 0.28, 2.0]));
    world.remove(step).unwrap();
    assert!(!world.is_reachable(&climb) && !world.is_path_clear(search.path()));
}

#[test]
fn a_hole_in_the_floor_stops_a_walker_until_it_is_mended() {
    let (mut world, across) = (world(&floor(), walker(), 0.1), trip([-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]));
    let before = cells(&world);
    let trench = world.carve(PathfindingObstacle::cuboid([1.0, 1.0, 14.0])).unwrap();
    assert!(!world.is_reachable(&across));
    world.remove(trench).unwrap();
    assert!(world.is_reachable(&across) && cells(&world) == before);
}

#[test]
fn a_door_cuts_a_field_until_it_opens_or_may_be_opened() {
    let walls =
        [floor(), cuboid([-7.0, 0.0, 0.0], [0.0, 3.0, 0.2]), cuboid([1.0, 0.0, 0.0], [7.0, 3.0, 0.2])];
    // It hangs at head height, in the block above the feet.
    let leaf = cuboid([0.0, 1.65, 0.05], [1.0, 3.0, 0.1]);
    let mut world = world_of(with(&walls.concat(), ObstacleKind::Door, &[leaf]), walker(), 0.05);
    let (door, mut field) = (world.map().obstacle("Thing0").unwrap(), Field::new());
    let mut across = |world: &World, doors, limit| {
        let request = FieldRequest::new(AgentId::default(), Metric::Steps).doors(doors).limit(limit);
        field.run(world, &request, &[[0.52, 0.0, -0.98]]).unwrap();
        field.at(world, [0.52, 0.0, 1.02])
    };
    for (limit, reading) in [(50.0, Reading::Distance(40.0)), (5.0, Reading::BeyondLimit)] {
        assert_eq!(across(&world, Doors::all(), limit), reading);
        assert_eq!(across(&world, Doors::only([door]), limit), reading);
        assert_eq!(across(&world, Doors::none(), limit), Reading::CutOff);
        world.open(door).unwrap();
        assert_eq!(across(&world, Doors::none(), limit), reading);
        world.close(door).unwrap();
    }
}

/// A follower that has steered once tests only the moves near a change. One that has not tests them all.
#[test]
fn a_follower_misses_no_change_that_blocks_its_route() {
    let (mut random, mut field) = (Rng::with_seed(7), Field::new());
    let (mut blocked, mut open) = (0, 0);
    for width in [1, 4, 20] {
        // Wide squares need room, and their diagonal moves depend on corners far from the line.
        let triangles = if width > 4 { floor() } else { clutter(&mut random) };
        let exported = world(&triangles, walker().cell_width(width), 0.1);
        let squares = cells(&exported);
        let start = *squares.iter().find(|at| at[1] < 0.15 && at[0] > -5.5 && at[2] > -1.0).unwrap();
        field.run(&exported, &FieldRequest::new(AgentId::default(), Metric::Metres), &[start]).unwrap();
        for _ in 0..150 {
            let mut unchecked = RouteFollower::new();
            if !unchecked.go_to(&exported, &field, *random.choice(&squares).unwrap()) {
                continue;
            }
            let mut checked = unchecked.clone();
            let RouteProgress::Toward { .. } = checked.steer(&exported, start, 0.0) else { continue };
            let on_route = Vec3::from(*random.choice(checked.remaining()).unwrap());
            let mut any = |low, high| between(&mut random, low, high);
            let range = (0.1 * width as f32).max(1.0);
            let centre = on_route + Vec3::new(any(-range, range), any(0.0, 2.0), any(-range, range));
            let mut world = exported.clone();
            world.add(PathfindingObstacle::cuboid([0.1; 3]).at(centre.into())).unwrap();
            let progress = checked.steer(&world, start, 0.0);
            assert_eq!(progress, unchecked.steer(&world, start, 0.0), "a crate at {centre}");
            if progress == RouteProgress::Blocked {
                blocked += 1;
            } else {
                open += 1;
            }
        }
    }
    assert!(blocked > 30 && open > 30, "{blocked} blocked and {open} open");
}
