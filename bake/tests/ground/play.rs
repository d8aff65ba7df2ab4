//! Terrain and clutter, with doors, crates and holes.

use glam::{DQuat, DVec3, Vec3Swizzles};
use navbake_runtime::{
    AgentId, Doors, ObstacleId, Path, PathRequest, PathfindingObstacle, Reading, Search, Status,
};

use crate::kit::scenes::{doorway, kerb};
use crate::kit::shapes::{cuboid, tagged, turned_box};
use crate::kit::yards::{any_turn, anywhere, clutter, terrain};
use crate::kit::{Case, Level, VOXEL, for_seeds, in_plan, oracle_of};
use crate::oracle::{Hole, Part, Role};

/// An upright box, in the scene's space.
#[derive(Debug, Clone, Copy)]
struct Block {
    centre: DVec3,
    size: DVec3,
    turn: DQuat,
}

impl Block {
    /// A crate that stands on what is there.
    fn any(case: &mut Case, level: &Level) -> Self {
        let size = DVec3::new(case.between(0.5, 1.5), case.between(0.15, 1.2), case.between(0.5, 1.5));
        let centre = any_surface(case, level) + DVec3::Y * (size.y / 2.0 - 0.01);
        Self { centre, size, turn: any_turn(case) }
    }

    fn part(self) -> Part {
        tagged(Role::Prop, turned_box(self.centre, self.size, self.turn))
    }

    fn rotation(self, level: &Level) -> DQuat {
        DQuat::from_rotation_y(level.placement.heading) * self.turn
    }

    fn obstacle(self, level: &Level) -> PathfindingObstacle {
        let shape = PathfindingObstacle::cuboid(self.size.as_vec3().into());
        shape.at(level.point(self.centre)).rotated(self.rotation(level).as_quat().to_array())
    }

    /// With the very corners that a bake of [`Self::part`] gets.
    fn mesh(self, level: &Level) -> PathfindingObstacle {
        let part = self.part();
        let vertices: Vec<_> = part.triangles.as_flattened().iter().map(|&at| level.point(at)).collect();
        let triangles: Vec<_> =
            (0..vertices.len() as u32).step_by(3).map(|at| [at, at + 1, at + 2]).collect();
        PathfindingObstacle::mesh(&vertices, &triangles).unwrap()
    }

    /// `inset` comes off each side.
    fn hole(self, level: &Level, inset: f64) -> Hole {
        let size = self.size - DVec3::new(2.0, 0.0, 2.0) * inset;
        Hole {
            centre: level.placement.to_world(self.centre),
            size,
            axis: (self.rotation(level) * DVec3::X).xz(),
        }
    }
}

/// A point on the ground or on something low, which may be too near a wall to stand at.
fn any_surface(case: &mut Case, level: &Level) -> DVec3 {
    loop {
        let at = level.placement.to_world(anywhere(case).extend(0.0).xzy());
        if let Some(y) = level.oracle.height(at.xz(), at.y + 1.2)
            && !level.oracle.is_buried(at.with_y(y))
        {
            return level.placement.to_local(at.with_y(y));
        }
    }
}

fn any_roomy(case: &mut Case, level: &Level) -> DVec3 {
    let mut places = (0..2000).map(|_| any_surface(case, level));
    places.find(|&at| level.oracle.is_roomy(level.placement.to_world(at))).expect("no place has room")
}

fn any_yard(case: &mut Case) -> Vec<Part> {
    if case.flip("terrain") { terrain(case) } else { clutter(case) }
}

fn without_doors(parts: &[Part]) -> Vec<Part> {
    parts.iter().filter(|part| part.role != Role::Door).cloned().collect()
}

fn doors_of(level: &Level) -> Vec<ObstacleId> {
    level.world.map().obstacles().map(|door| door.id).collect()
}

/// Adds crates and digs a pit, and tells the oracle.
fn disturb(case: &mut Case, level: &mut Level, parts: &[Part]) -> Vec<ObstacleId> {
    let (mut parts, mut handles) = (parts.to_vec(), Vec::new());
    for _ in 0..4 {
        let block = Block::any(case, level);
        handles.push(level.world.add(case.note("crate", block).obstacle(level)).unwrap());
        parts.push(block.part());
    }
    let size = DVec3::new(case.between(1.5, 2.5), 20.0, case.between(1.5, 2.5));
    // It stays clear of the dividing wall, where the rim that is left would be more wall than the oracle knows.
    let centre = anywhere(case).extend(0.0).xzy();
    let pit = Block {
        centre: centre.with_x(centre.x.abs().max(2.5).copysign(centre.x)),
        size,
        turn: any_turn(case),
    };
    handles.push(level.world.carve(case.note("pit", pit).obstacle(level)).unwrap());
    // Only voxels wholly inside a hole open, so a rim of floor may be left.
    level.oracle = oracle_of(case, &parts, &[pit.hole(level, 1.5 * VOXEL)]);
    handles
}

fn assert_slices_agree(case: &mut Case, level: &Level, request: &PathRequest) {
    let (mut whole, mut sliced) = (Search::new(), Search::new());
    for request in [request.clone(), request.clone().corners(true)] {
        let (status, budget) = (whole.run(&level.world, &request), case.random.u32(1..20));
        sliced.start(&request);
        while sliced.advance(&level.world, budget) == Status::Searching {}
        let trip = level.describe(&request);
        assert_eq!((sliced.status(), sliced.path()), (status, whole.path()), "in slices of {budget}, {trip}");
    }
}

/// Walks to goals anywhere, which are snapped, and to goals with room, which a field must agree on.
fn roam(case: &mut Case, level: &Level) -> u32 {
    let mut found = 0;
    for _ in 0..2 {
        let from = any_roomy(case, level);
        let field = level.field(from);
        for _ in 0..3 {
            let to = any_roomy(case, level);
            let request = level.trip(from, to).snap(0.1);
            let (path, reading) = (level.walk(&request), field.at(&level.world, request.to));
            let trip = level.describe(&request);
            match (&path, reading) {
                (None, Reading::CutOff) => {}
                (Some(path), Reading::Distance(metres)) => {
                    let is_short = in_plan(path) <= 1.1 * f64::from(metres) + 2.0 * VOXEL;
                    assert!(is_short, "the path is {} m and the field {metres} m, {trip}", in_plan(path));
                }
                _ => panic!("the field reads {reading:?} and the path is {path:.3?}, {trip}"),
            }
            let request = level.trip(any_surface(case, level), any_surface(case, level));
            found += u32::from(path.is_some()) + u32::from(level.walk(&request).is_some());
            assert_slices_agree(case, level, &request);
        }
    }
    found
}

#[test]
fn paths_over_terrain_are_legal_and_all_answers_agree() {
    let mut found = 0;
    for_seeds(6, |case| {
        let parts = terrain(case);
        let mut level = Level::bake(case, &parts);
        found += roam(case, &level);
        disturb(case, &mut level, &parts);
        found += roam(case, &level);
    });
    assert!(found > 60, "only {found} paths");
}

#[test]
fn paths_through_clutter_are_legal_and_all_answers_agree() {
    let mut found = 0;
    for_seeds(6, |case| {
        let parts = clutter(case);
        let mut level = Level::bake(case, &parts);
        found += roam(case, &level);
        for door in doors_of(&level) {
            level.world.open(door).unwrap();
        }
        disturb(case, &mut level, &without_doors(&parts));
        found += roam(case, &level);
    });
    assert!(found > 40, "only {found} paths");
}

#[test]
fn no_path_is_missed_or_over_a_tenth_longer_than_the_shortest() {
    let mut compared = 0;
    for_seeds(6, |case| {
        let parts = any_yard(case);
        let mut level = Level::bake(case, &parts);
        level.oracle = oracle_of(case, &without_doors(&parts), &[]);
        let from = any_roomy(case, &level);
        let reached = level.oracle.distances(level.placement.to_world(from));
        for &(to, shortest) in reached.iter().rev().step_by(150) {
            let request = level.trip(from, level.placement.to_local(to)).doors(Doors::all());
            let length = in_plan(&level.assert_found(&request));
            assert!(
                length <= 1.1 * shortest + 0.01,
                "{length} m for {shortest} m, {}",
                level.describe(&request)
            );
            compared += 1;
        }
    });
    assert!(compared > 30, "only {compared} paths");
}

/// All that a world says of some trips, and its walkable cells.
struct Answers {
    trips: Vec<(Status, Path, Reading)>,
    cells: Vec<[f32; 3]>,
}

fn answers(level: &Level, trips: &[[DVec3; 2]]) -> Answers {
    let (mut search, field) = (Search::new(), level.field(trips[0][0]));
    let mut answers = Vec::new();
    for &[from, to] in trips {
        let status = search.run(&level.world, &level.trip(from, to));
        answers.push((status, search.path().clone(), field.at(&level.world, level.point(to))));
    }
    let mut cells = level.world.walkable_cells(AgentId::default());
    cells.sort_by(|a, b| a.partial_cmp(b).unwrap());
    Answers { trips: answers, cells }
}

fn any_trips(case: &mut Case, level: &Level) -> Vec<[DVec3; 2]> {
    (0..20).map(|_| [any_roomy(case, level), any_surface(case, level)]).collect()
}

#[track_caller]
fn assert_same_cells(level: &Level, ours: &[[f32; 3]], theirs: &[[f32; 3]]) {
    let first = ours.iter().zip(theirs).find(|(ours, theirs)| ours != theirs);
    assert_eq!(first.map(|(&ours, &theirs)| [level.local(ours), level.local(theirs)]), None, "cells differ");
    assert_eq!(ours.len(), theirs.len(), "the numbers of cells differ");
}

#[test]
fn a_crate_added_in_play_equals_a_baked_one() {
    for_seeds(6, |case| {
        let mut parts = any_yard(case);
        // High and wide enough that no crate changes the bounds.
        parts.extend([-9.0, 9.0].map(|x| cuboid([x, -3.0, -9.0], [x + 0.1, 6.0, 9.0])));
        let mut played = Level::bake(case, &parts);
        for _ in 0..5 {
            let block = Block::any(case, &played);
            played.world.add(case.note("crate", block).mesh(&played)).unwrap();
            parts.push(block.part());
        }
        let baked = Level::bake(case, &parts);
        let trips = any_trips(case, &baked);
        let (ours, theirs) = (answers(&played, &trips), answers(&baked, &trips));
        assert_same_cells(&baked, &ours.cells, &theirs.cells);
        for ((ours, theirs), trip) in ours.trips.iter().zip(&theirs.trips).zip(&trips) {
            assert_eq!((ours.0, ours.2), (theirs.0, theirs.2), "for {trip:.3?}");
            // Which of several good paths is found may differ.
            let lengths = [ours.1.length(), theirs.1.length()];
            assert!(
                lengths[0].max(lengths[1]) <= 1.1 * lengths[0].min(lengths[1]),
                "{lengths:?} for {trip:.3?}"
            );
        }
    });
}

#[test]
fn what_is_added_and_removed_leaves_no_trace() {
    for_seeds(6, |case| {
        let parts = any_yard(case);
        let mut level = Level::bake(case, &parts);
        let trips = any_trips(case, &level);
        let before = answers(&level, &trips);
        let mut handles = disturb(case, &mut level, &parts);
        assert!(answers(&level, &trips).cells != before.cells, "the changes changed nothing");
        for door in doors_of(&level) {
            level.world.open(door).unwrap();
            level.world.close(door).unwrap();
        }
        case.random.shuffle(&mut handles);
        for handle in handles {
            level.world.remove(handle).unwrap();
        }
        let after = answers(&level, &trips);
        assert_same_cells(&level, &after.cells, &before.cells);
        for ((after, before), trip) in after.trips.iter().zip(&before.trips).zip(&trips) {
            assert_eq!(after, before, "for {trip:.3?}");
        }
    });
}

#[test]
fn a_door_passes_only_when_it_is_open_or_may_be_opened() {
    for_seeds(6, |case| {
        let (course, half) = (doorway(case.passage(), 2.3, 0.2), case.passage() / 2.0);
        let leaf = tagged(Role::Door, cuboid([0.07, 0.0, -half], [0.13, 2.3, half]));
        let mut level = Level::bake(case, &[course.parts.clone(), vec![leaf]].concat());
        level.oracle = oracle_of(case, &course.parts, &[]);
        level.assert_cut_off(course.from, course.to);
        let (door, mut search) = (doors_of(&level)[0], Search::new());
        let request = level.trip(course.from, course.to).doors(Doors::all());
        level.assert_found(&request);
        for request in [request.clone().corners(true), request] {
            assert_eq!(search.run(&level.world, &request), Status::Found);
            let named: Vec<_> = search.path().waypoints().iter().filter(|at| at.door == Some(door)).collect();
            assert!(named.len() == 1 && level.local(named[0].position).x < 0.07, "{named:?}");
        }
        level.world.open(door).unwrap();
        level.assert_walks(course.from, course.to);
        assert_eq!(search.run(&level.world, &level.trip(course.from, course.to)), Status::Found);
        level.world.close(door).unwrap();
        assert!(!level.world.is_path_clear(search.path()));
    });
}

#[test]
fn a_crate_is_a_step_up_to_a_ledge() {
    for_seeds(6, |case| {
        let rise = case.body.step - 0.02;
        let course = kerb(2.0 * rise);
        let mut level = Level::bake(case, &course.parts);
        level.assert_cut_off(course.from, course.to);
        let size = DVec3::new(0.6, rise, 2.0);
        let block = Block { centre: DVec3::new(-0.3, rise / 2.0, 0.0), size, turn: DQuat::IDENTITY };
        let handle = level.world.add(block.obstacle(&level)).unwrap();
        level.oracle = oracle_of(case, &[course.parts, vec![block.part()]].concat(), &[]);
        level.assert_walks(course.from, course.to);
        level.world.remove(handle).unwrap();
        level.assert_cut_off(course.from, course.to);
    });
}

#[test]
fn a_hole_in_a_wall_lets_a_walker_through() {
    for_seeds(6, |case| {
        let course = kerb(0.0).with([cuboid([0.0, 0.0, -2.2], [0.2, 3.5, 2.2])]);
        let mut level = Level::bake(case, &course.parts);
        level.assert_cut_off(course.from, course.to);
        // A hole opens whole voxels, so only a sill on the grid has a real height to judge by.
        let ground = case.placement.offset.y;
        let sill = case.note("sill", ((ground + 0.11) / VOXEL).ceil() * VOXEL - ground - 0.001);
        let size = DVec3::new(1.0, 2.5, case.passage() + 3.0 * VOXEL);
        let breach = Block { centre: DVec3::new(0.1, sill + 1.25, 0.0), size, turn: DQuat::IDENTITY };
        level.world.carve(breach.obstacle(&level)).unwrap();
        level.oracle = oracle_of(case, &course.parts, &[breach.hole(&level, 0.0)]);
        level.assert_walks(course.from, course.to);
    });
}
