//! NaN, infinite and far-away arguments, and ids from other maps.

use fastrand::Rng;
use navbake_runtime::{Area, Change, Doors, PathfindingObstacle, Pose, Search, Status, World};

use crate::build::{Point, agents};
use crate::checks::{find, points, request};
use crate::house;
use crate::levels::RandomLevel;
use crate::pitfalls::world_of;
use crate::seeds::{Draw, Outcomes, for_seeds};

fn number(rng: &mut Rng, ordinary: f32) -> f32 {
    let odd = [f32::NAN, f32::INFINITY, f32::MAX, 1e30, 1e18, 3e9, 2.2e8, 1e6, 1e-30, 1e-45, 0.0];
    if rng.u8(..3) == 0 { rng.pick(&odd) * rng.pick(&[-1.0, 1.0]) } else { ordinary }
}

fn point(rng: &mut Rng, ordinary: Point) -> Point {
    if rng.bool() { ordinary } else { ordinary.map(|at| number(rng, at)) }
}

#[test]
fn no_argument_makes_a_query_panic_or_give_a_bad_point() {
    let mut found = Outcomes::default();
    for_seeds(6, |rng| {
        let level = RandomLevel::small(rng);
        let (world, mut search) = (World::new(&level.bake()), Search::new());
        let sectors: Vec<_> = house::map().sectors().map(|sector| sector.id).collect();
        for agent in agents(world.map()).repeat(400) {
            let [from, to] = [level.point(rng), level.point(rng)].map(|at| point(rng, at));
            let request =
                request(agent, from, to).closest(rng.bool()).doors(Doors::all()).snap(number(rng, 0.5));
            let request = request.back_off(number(rng, 0.0)).turn_radius(number(rng, 0.3));
            let is_found = found.note(search.run(&world, &request) == Status::Found);
            assert_eq!([world.is_reachable(&request), world.sector_route(&request).is_some()], [is_found; 2]);
            assert!(points(search.path()).as_flattened().iter().all(|at| at.is_finite()), "{request:?}");
            let areas = [Area::Within(number(rng, 1.0)), Area::Sector(rng.pick(&sectors))];
            let places = [
                world.nearest_free(agent, from, number(rng, 1.0)),
                world.random_point(agent, from, rng.pick(&areas), 1),
            ];
            assert!(places.into_iter().flatten().all(|place| world.is_free(agent, place)), "{request:?}");
            let hit = world.ray_cast(from, to);
            assert!(
                hit.is_none_or(|hit| hit.position.iter().all(|at| at.is_finite())),
                "{request:?}: {hit:?}"
            );
            assert!(!world.line_of_sight(agent, from, to) || hit.is_none());
            assert!(world.sector_at(from).is_none() || from.iter().all(|at| at.abs() < 100.0));
            world.neighbours(agent, rng.pick(&sectors));
        }
    });
    found.assert_both(200);
}

fn shape(level: &RandomLevel, rng: &mut Rng) -> PathfindingObstacle {
    let corners = [(); 4].map(|()| level.point(rng)).map(|corner| point(rng, corner));
    let shapes = [
        PathfindingObstacle::cuboid(point(rng, [0.5; 3])),
        PathfindingObstacle::capsule(number(rng, 0.4), number(rng, 1.0)),
        PathfindingObstacle::mesh(&corners, &[[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]]).unwrap(),
        PathfindingObstacle::mesh(&corners, &[]).unwrap(),
    ];
    rng.pick(&shapes)
}

#[test]
fn no_shape_or_pose_makes_a_change_panic_or_leave_a_trace() {
    let mut accepted = Outcomes::default();
    for_seeds(6, |rng| {
        let level = RandomLevel::small(rng);
        let mut world = World::new(&level.bake());
        let request = request(Default::default(), level.point(rng), level.point(rng)).closest(true);
        let before = find(&world, &request);
        for _ in 0..150 {
            let [pose, next] = [(); 2].map(|()| {
                let (position, rotation) = (level.point(rng), rng.rotation().as_quat().to_array());
                Pose::new(
                    point(rng, position),
                    if rng.bool() { rotation } else { rotation.map(|part| number(rng, part)) },
                )
            });
            let shape = shape(&level, rng).at(pose.position).rotated(pose.rotation);
            let added = world.apply([rng.pick(&[Change::Add, Change::Carve])(shape.clone())]);
            accepted.note(added.is_ok());
            for id in added.unwrap_or_default() {
                _ = world.move_to(id, next);
                _ = find(&world, &request);
                world.remove(id).unwrap();
            }
            assert_eq!(find(&world, &request), before, "after {shape:?}");
        }
    });
    accepted.assert_both(200);
}

#[test]
fn an_agent_or_a_path_of_another_map_is_refused() {
    let (world, foreign) = (world_of(&[], 2.0, &[0.0]), agents(house::map())[1]);
    let request = request(foreign, [0.0; 3], [1.0; 3]);
    assert_eq!(find(&world, &request).0, Status::UnknownAgent);
    assert!(!world.is_free(foreign, [0.0; 3]) && !world.is_reachable(&request));
    assert_eq!(world.nearest_free(foreign, [0.0; 3], 1.0), None);
    assert_eq!(world.random_point(foreign, [0.0; 3], Area::Within(1.0), 0), None);
    let trip = house::trip("HallSpot", "LandingSpot");
    assert!(!world.is_path_clear(&find(&house::world(), &trip).1));
    let mut search = Search::new();
    search.start(&trip);
    assert_eq!(search.advance(&house::world(), 5), Status::Searching);
    assert_eq!(search.advance(&world, u32::MAX), Status::OutOfBounds);
}
