use fastrand::Rng;
use navbake_runtime::{AgentId, Metric, PathRequest, RouteFollower, RouteProgress, Search, Status};

use crate::fields::random_request;
use crate::grids::{Grid, block, cell_of, centre, field_from, steps};

#[test]
fn routes_are_legal_and_shortest() {
    let (mut random, mut route) = (Rng::with_seed(4), Vec::new());
    for _ in 0..100 {
        let (grid, request) = (Grid::random(&mut random), random_request(&mut random));
        let (world, from, to) = (grid.world(), grid.free_cell(&mut random), grid.free_cell(&mut random));
        let field = field_from(&world, &request, from);
        let distance = field.at(&world, centre(to)).distance();
        assert_eq!(field.route(&world, centre(to), &mut route), distance.is_some());
        let Some(distance) = distance else { continue };
        assert_eq!((route[0], route[route.len() - 1]), (centre(from), centre(to)));
        assert!(route.windows(2).all(|pair| grid.is_move(cell_of(pair[0]), cell_of(pair[1]))));
        let cost = |pair: &[[f32; 3]]| match request.metric {
            Metric::Steps => 1.0,
            _ => (pair[0][0] - pair[1][0]).hypot(pair[0][2] - pair[1][2]),
        };
        assert!((route.windows(2).map(cost).sum::<f32>() - distance).abs() < 1e-3);
    }
}

#[test]
fn paths_exist_where_the_grid_connects_and_cross_only_free_cells() {
    let (mut random, mut search) = (Rng::with_seed(5), Search::new());
    for _ in 0..150 {
        let grid = Grid::random(&mut random);
        let (world, from, to) = (grid.world(), grid.free_cell(&mut random), grid.free_cell(&mut random));
        let is_connected = grid.distances(&steps(), &[from])[grid.index(to)].is_some();
        let status = search.run(&world, &PathRequest::new(AgentId::default(), centre(from), centre(to)));
        assert_eq!(status, if is_connected { Status::Found } else { Status::Unreachable });
        for pair in search.path().waypoints().windows(2) {
            let [a, b] = [pair[0].position, pair[1].position];
            let along = |share: f32| std::array::from_fn(|axis| a[axis] + (b[axis] - a[axis]) * share);
            assert!(b[1] == 0.0 && (0..=500).all(|i| grid.is_free(cell_of(along(i as f32 / 500.0)))));
        }
    }
}

#[test]
fn due_north_on_an_open_floor_is_a_straight_walk() {
    let (world, mut route) = (Grid::new([20, 20], |_| false).world(), Vec::new());
    assert!(field_from(&world, &steps(), [9, 2]).route(&world, centre([9, 16]), &mut route));
    assert_eq!(route, (2..=16).map(|z| centre([9, z])).collect::<Vec<_>>());
    let mut search = Search::new();
    assert_eq!(search.run(&world, &PathRequest::new(AgentId::default(), route[0], route[14])), Status::Found);
    assert_eq!(
        search.path().waypoints().iter().map(|point| point.position).collect::<Vec<_>>(),
        [route[0], route[14]]
    );
}

#[test]
fn a_follower_visits_each_cell_and_reports_arrival_once() {
    let world = Grid::new([9, 9], |[x, z]| x == 4 && z > 0).world();
    let (field, mut follower) = (field_from(&world, &steps(), [1, 7]), RouteFollower::new());
    assert!(follower.go_to(&world, &field, centre([7, 7])));
    let (route, mut visited) = (follower.remaining().to_vec(), vec![centre([1, 7])]);
    let end = loop {
        let [x, y, z] = visited[visited.len() - 1];
        match follower.steer(&world, [x + 0.05, y, z], 0.1) {
            RouteProgress::Toward { point, .. } => visited.push(point),
            end => break end,
        }
    };
    assert_eq!((end, visited), (RouteProgress::Arrived, route));
    assert_eq!(follower.steer(&world, centre([7, 7]), 0.1), RouteProgress::Idle);
}

#[test]
fn a_follower_does_not_cross_a_wall_to_the_source_of_an_old_field() {
    let world = Grid::new([9, 9], |[x, z]| x == 4 && z > 0).world();
    let (field, mut follower) = (field_from(&world, &steps(), [1, 7]), RouteFollower::new());
    assert!(follower.go_to(&world, &field, centre([1, 1])));
    assert_eq!(follower.steer(&world, centre([6, 7]), 0.1), RouteProgress::Blocked);
}

#[test]
fn a_follower_hears_of_a_gate_that_closes_on_its_route_only() {
    let mut world = Grid::new([9, 9], |[x, z]| x == 4 && z > 0).world();
    let (field, mut follower) = (field_from(&world, &steps(), [1, 0]), RouteFollower::new());
    assert!(follower.go_to(&world, &field, centre([7, 0])));
    world.add(block([7, 7])).unwrap();
    let progress = follower.steer(&world, centre([1, 0]), 0.1);
    assert!(matches!(progress, RouteProgress::Toward { point, .. } if point == centre([2, 0])));
    world.add(block([4, 0])).unwrap();
    assert_eq!(follower.steer(&world, centre([1, 0]), 0.1), RouteProgress::Blocked);
    assert!(!follower.go_to(&world, &field, centre([7, 0])));
}
