use fastrand::Rng;
use navbake_runtime::{AgentId, Field, FieldError, FieldRequest, GridError, Map, Metric, Reading, World};

use crate::grids::{Cell, Grid, block, centre, field_from, steps};

pub fn random_request(random: &mut Rng) -> FieldRequest {
    let metric = if random.bool() { Metric::Steps } else { Metric::Metres };
    let mut request = FieldRequest::new(AgentId::default(), metric).diagonals(random.bool());
    request.limit = random.bool().then(|| random.u32(0..30) as f32);
    request
}

fn assert_matches(field: &Field, world: &World, grid: &Grid, request: &FieldRequest, sources: &[Cell]) {
    let mut visited = 0;
    for (cell, distance) in grid.cells().zip(grid.distances(request, sources)) {
        let reading = field.at(world, centre(cell));
        match distance {
            None if grid.is_free(cell) => assert_eq!(reading, Reading::CutOff, "{cell:?}"),
            None => assert_eq!(reading, Reading::Blocked, "{cell:?}"),
            Some(distance) if request.limit.is_some_and(|limit| distance > limit.into()) => {
                assert_eq!(reading, Reading::BeyondLimit, "{cell:?}");
            }
            Some(distance) => {
                let is_right =
                    reading.distance().is_some_and(|ours| (f64::from(ours) - distance).abs() < 1e-3);
                assert!(is_right, "{cell:?} reads {reading:?}, not {distance}, for {request:?}");
                visited += 1;
            }
        }
    }
    assert_eq!(field.visited(), visited);
}

#[test]
fn one_reused_field_matches_dijkstra_on_random_grids() {
    let (mut random, mut field) = (Rng::with_seed(1), Field::new());
    for _ in 0..60 {
        let grid = Grid::random(&mut random);
        let world = grid.world();
        for _ in 0..4 {
            let request = random_request(&mut random);
            let sources: Vec<_> = (0..random.usize(0..4)).map(|_| grid.free_cell(&mut random)).collect();
            field
                .run(&world, &request, &sources.iter().map(|&cell| centre(cell)).collect::<Vec<_>>())
                .unwrap();
            assert_matches(&field, &world, &grid, &request, &sources);
        }
    }
}

#[test]
fn a_field_is_right_or_stale_after_every_change() {
    let (mut random, mut field, mut fresh) = (Rng::with_seed(2), Field::new(), 0);
    for _ in 0..12 {
        let mut grid = Grid::new([60, 50], |cell| cell != [0, 0] && random.f32() < 0.25);
        let (mut world, request, mut placed) = (grid.world(), random_request(&mut random), Vec::new());
        for _ in 0..30 {
            let cell = grid.free_cell(&mut random);
            let (cell, is_blocked) = match placed.pop_if(|_| random.bool()) {
                Some((cell, id)) => world.remove(id).map(|()| (cell, false)).unwrap(),
                None if cell == [0, 0] => continue,
                None => {
                    world.add(block(cell)).map(|id| placed.push((cell, id))).map(|()| (cell, true)).unwrap()
                }
            };
            let index = grid.index(cell);
            grid.blocked[index] = is_blocked;
            match field.is_stale(&world) {
                true => field.run(&world, &request, &[centre([0, 0])]).unwrap(),
                false => fresh += 1,
            }
            assert_matches(&field, &world, &grid, &request, &[[0, 0]]);
        }
    }
    assert!(fresh > 50, "far changes should leave a field alone, but only {fresh} did");
}

#[test]
fn any_slice_gives_the_same_field_within_its_budget() {
    let mut random = Rng::with_seed(3);
    for budget in [1, 75, u32::MAX].into_iter().cycle().take(30) {
        let (grid, request, mut field) =
            (Grid::random(&mut random), random_request(&mut random), Field::new());
        let (world, mut slices) = (grid.world(), 1);
        field.start(&world, &request, &[centre([0, 0])]).unwrap();
        while !field.advance(&world, budget) {
            slices += 1;
        }
        assert_matches(&field, &world, &grid, &request, &[[0, 0]]);
        assert!(request.limit.is_some() || slices * (u64::from(budget) + 63) >= field.visited() as u64);
    }
}

#[test]
fn a_change_behind_a_running_field_leaves_it_stale() {
    let (mut world, mut field) = (Grid::new([200, 8], |_| false).world(), Field::new());
    field.start(&world, &steps(), &[centre([0, 0])]).unwrap();
    assert!(!field.advance(&world, 100));
    assert_eq!(field.at(&world, centre([199, 0])), Reading::Pending);
    world.add(block([150, 3])).unwrap();
    assert!(!field.advance(&world, 100) && !field.is_stale(&world));
    world.add(block([2, 2])).unwrap();
    assert!(field.advance(&world, u32::MAX) && field.is_stale(&world));
}

#[test]
fn a_diagonal_wall_and_obstacles_that_meet_at_an_edge_are_sealed() {
    let walled = Grid::new([40, 40], |[x, z]| x == z).world();
    let mut furnished = Grid::new([40, 40], |_| false).world();
    (0..40).for_each(|at| _ = furnished.add(block([at, at])).unwrap());
    for world in [walled, furnished] {
        assert_eq!(field_from(&world, &steps(), [9, 3]).at(&world, centre([3, 9])), Reading::CutOff);
    }
}

#[test]
fn a_limited_field_visits_the_same_cells_on_any_map() {
    for side in [40, 400] {
        let world = Grid::new([side; 2], |_| false).world();
        assert_eq!(field_from(&world, &steps().limit(15.0), [20, 20]).visited(), 31 * 31);
    }
}

#[test]
fn cells_can_have_any_size() {
    let world = World::new(&Map::from_grid([9, 9], 0.3, |_, _| false).unwrap());
    let mut field = Field::new();
    field
        .run(&world, &FieldRequest::new(AgentId::default(), Metric::Metres).limit(0.9), &[[0.1, 0.0, 0.1]])
        .unwrap();
    assert!((field.at(&world, [1.0, 0.0, 0.1]).distance().unwrap() - 0.9).abs() < 1e-6);
    assert_eq!(field.at(&world, [1.3, 0.0, 0.1]), Reading::BeyondLimit);
    assert_eq!(world.walkable_cells(AgentId::default()).len(), 81);
}

#[test]
fn bad_arguments_are_refused_and_leave_the_field_empty() {
    assert_eq!(Map::from_grid([0, 4], 1.0, |_, _| false).unwrap_err(), GridError::InvalidSize);
    assert_eq!(Map::from_grid([u32::MAX; 2], 1.0, |_, _| false).unwrap_err(), GridError::InvalidSize);
    assert_eq!(Map::from_grid([4, 4], f32::NAN, |_, _| false).unwrap_err(), GridError::InvalidCellSize);
    let world = Grid::new([40, 40], |[x, _]| x > 5).world();
    let (mut field, free) = (Field::new(), centre([1, 1]));
    assert!(field.is_stale(&world));
    assert_eq!(field.run(&world, &steps().limit(f32::NAN), &[free]), Err(FieldError::InvalidLimit));
    let refused = field.run(&world, &steps(), &[free, centre([30, 30])]);
    assert!(matches!(refused, Err(FieldError::SourceBlocked { index: 1, .. })), "{refused:?}");
    for far in [f32::NAN, f32::INFINITY, -1e30] {
        let refused = field.run(&world, &steps(), &[[far; 3]]);
        assert!(matches!(refused, Err(FieldError::SourceOutOfBounds { index: 0, .. })), "{refused:?}");
        assert!(field.is_stale(&world) && field.visited() == 0);
        field.run(&world, &steps(), &[free]).unwrap();
        assert_eq!((field.at(&world, [far; 3]), field.toward(&world, [far; 3])), (Reading::Blocked, None));
    }
    let other = Grid::new([4, 4], |_| false).world();
    assert!(field.is_stale(&other) && field.at(&other, free) == Reading::Pending);
}
