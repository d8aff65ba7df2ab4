//! A world that was changed at random answers by what stands in it, not by how that came about.

use fastrand::Rng;
use navbake_runtime::{Area, Doors, PathfindingObstacle, Search, Status, World};

use crate::build::{agents, bake, narrow, scene_of};
use crate::checks::{Expected, assert_clear, find, free_point, is_solid, points, radius, request};
use crate::edits::Edits;
use crate::levels::RandomLevel;
use crate::seeds::{Draw, Outcomes, for_seeds, for_seeds_and};

pub fn assert_same_answers(edits: &Edits, other: &World, rng: &mut Rng, found: &mut Outcomes) {
    let (world, map) = (&edits.world, edits.world.map());
    for agent in agents(map).repeat(15) {
        let (from, to) = (edits.point(rng), edits.point(rng));
        let some = Doors::only(map.obstacles().map(|baked| baked.id).filter(|_| rng.bool()));
        let doors = rng.pick(&[Doors::none(), Doors::none(), Doors::all(), some]);
        let request = request(agent, from, to).doors(doors).closest(rng.bool());
        macro_rules! same {
            ($($query:expr,)*) => {$(
                let query: &dyn Fn(&World) -> _ = &$query;
                assert_eq!(query(world), query(other), "{} for {request:?}", stringify!($query));
            )*};
        }
        same! {
            |world| world.is_free(agent, from),
            |world| world.line_of_sight(agent, from, to),
            |world| world.ray_cast(from, to).map(|hit| (hit.position, hit.normal)),
            |world| world.is_reachable(&request),
            |world| world.nearest_free(agent, from, 1.0),
            |world| world.sector_at(from),
            |world| find(world, &request),
            |world| world.sector_route(&request),
            |world| world.sector_at(from).map(|sector| world.neighbours(agent, sector)),
            |world| world.random_point(agent, from, Area::Within(3.0), 7),
        }
        found.note(world.is_reachable(&request));
    }
}

fn assert_history_is_forgotten(seeds: u64, rare: &[u64], level: fn(&mut Rng) -> RandomLevel) {
    let mut found = Outcomes::default();
    for_seeds_and(seeds, rare, |rng| {
        let level = level(rng);
        let mut edits = Edits::new(&level, &level.bake());
        for _ in 0..4 {
            (0..rng.u8(1..7)).for_each(|_| edits.step(rng));
            assert_same_answers(&edits, &edits.fresh(rng), rng, &mut found);
            let save = edits.world.save().unwrap();
            let restored = World::restore(edits.world.map(), &save).unwrap();
            assert!(restored.missing.is_empty() && restored.dropped.is_empty());
            assert!(restored.world.save().unwrap() == save, "a restored world saves other bytes");
            edits.assert_poses(&restored.world);
            assert_same_answers(&edits, &restored.world, rng, &mut found);
            if rng.u8(..4) == 0 {
                edits.world = restored.world;
            }
        }
    });
    found.assert_both(50);
}

#[test]
fn a_changed_world_answers_as_a_fresh_one_and_as_its_save() {
    assert_history_is_forgotten(25, &[509], RandomLevel::small);
}

#[test]
fn so_does_a_long_one() {
    assert_history_is_forgotten(6, &[], RandomLevel::long);
}

#[test]
fn so_does_one_in_big_open_bounds() {
    assert_history_is_forgotten(6, &[], RandomLevel::open);
}

#[test]
fn a_changed_world_agrees_with_the_oracles() {
    let mut found = Outcomes::default();
    for_seeds(8, |rng| {
        let level = RandomLevel::small(rng);
        let mut edits = Edits::new(&level, &level.bake());
        for _ in 0..2 {
            (0..rng.u8(1..9)).for_each(|_| edits.step(rng));
            for expected in Expected::for_each_agent(&level, &edits.world) {
                expected.assert_free_space(&edits.world);
                for _ in 0..40 {
                    let [Some(from), Some(to)] =
                        [(); 2].map(|()| free_point(&level, &edits.world, expected.agent, rng))
                    else {
                        break;
                    };
                    found.note(
                        expected.assert_path(&edits.world, &request(expected.agent, from, to)).is_some(),
                    );
                }
            }
        }
    });
    found.assert_both(100);
}

#[test]
fn a_changed_world_agrees_with_a_bake_of_the_same_meshes() {
    let (mut seen, mut reached) = (Outcomes::default(), Outcomes::default());
    for_seeds(16, |rng| {
        let level =
            rng.pick(&[RandomLevel::small, RandomLevel::small, RandomLevel::long, RandomLevel::open])(rng);
        let mut edits = Edits::new(&level, &level.bake());
        edits.only_meshes = true;
        (0..rng.u8(1..14)).for_each(|_| edits.step(rng));
        let (world, triangles) = (&edits.world, edits.triangles());
        let baked = World::new(&bake(&scene_of(triangles.clone()), &level.options));
        for (index, agent) in agents(world.map()).repeat(300).into_iter().enumerate() {
            let (from, to) = (edits.point(rng), edits.point(rng));
            // Static meshes are hollow, and obstacles are not.
            if is_solid(world, from) || is_solid(world, to) {
                continue;
            }
            let request = request(agent, from, to).snap(0.0);
            let answers = |world: &World| {
                [
                    world.is_free(agent, from),
                    world.line_of_sight(agent, from, to),
                    world.is_reachable(&request),
                ]
            };
            assert_eq!(answers(world), answers(&baked), "{request:?}");
            seen.note(answers(world)[1]);
            if reached.note(answers(world)[2]) && index < 60 {
                let (status, path) = find(world, &request);
                assert_eq!(status, Status::Found, "{request:?}");
                assert_clear(&points(&path), radius(world, agent), &triangles);
            }
        }
    });
    seen.assert_both(200);
    reached.assert_both(200);
}

#[test]
fn a_path_is_clear_exactly_while_each_segment_is_in_sight() {
    let mut clear = Outcomes::default();
    for_seeds(10, |rng| {
        let level = RandomLevel::small(rng);
        let (mut edits, mut paths) = (Edits::new(&level, &level.bake()), Vec::new());
        for _ in 0..12 {
            for agent in agents(edits.world.map()).repeat(4) {
                let (status, path) = find(&edits.world, &request(agent, level.point(rng), level.point(rng)));
                paths.extend((status == Status::Found).then_some((agent, path)));
            }
            // A path may be put to a world that has since gone another way.
            let mut fork = edits.world.clone();
            fork.add(PathfindingObstacle::sphere(1.0).at(level.point(rng))).unwrap();
            edits.step(rng);
            for (world, (agent, path)) in [&edits.world, &fork]
                .into_iter()
                .flat_map(|world| paths.iter().map(move |path| (world, path)))
            {
                let is_seen =
                    points(path).windows(2).all(|pair| world.line_of_sight(*agent, pair[0], pair[1]));
                assert_eq!(clear.note(world.is_path_clear(path)), is_seen, "{path:?}");
            }
        }
    });
    clear.assert_both(500);
}

#[test]
fn would_cut_tells_what_adding_does_and_changes_nothing() {
    let mut cuts = Outcomes::default();
    for_seeds(10, |rng| {
        let level = RandomLevel::small(rng);
        let world = World::new(&level.bake());
        let save = world.save().unwrap();
        for agent in agents(world.map()).repeat(6) {
            let [Some(from), Some(to)] = [(); 2].map(|()| free_point(&level, &world, agent, rng)) else {
                continue;
            };
            let request = request(agent, from, to).doors(Doors::all());
            let middle = level.metres(level.voxels(from).midpoint(level.voxels(to)));
            let size = narrow(glam::DVec3::new(1.0, 200.0, rng.pick(&[10.0, 200.0])) * level.voxel_size);
            let wall = PathfindingObstacle::cuboid(size).at(middle);
            let answer = cuts.note(world.would_cut(&wall, &request).unwrap());
            let mut built = world.clone();
            built.add(wall).unwrap();
            let [before, after] = [&world, &built].map(|world| find(world, &request).0 == Status::Found);
            assert_eq!(answer, before && !after, "{request:?}");
        }
        assert!(world.save().unwrap() == save);
    });
    cuts.assert_both(10);
}

#[test]
fn a_search_under_a_changing_world_never_returns_a_blocked_path() {
    let mut found = Outcomes::default();
    for_seeds(20, |rng| {
        let level = RandomLevel::small(rng);
        let mut edits = Edits::new(&level, &level.bake());
        let mut searches: Vec<_> =
            agents(edits.world.map()).repeat(15).into_iter().map(|agent| (agent, Search::new())).collect();
        for _ in 0..25 {
            edits.step(rng);
            for (agent, search) in &mut searches {
                if search.status() != Status::Searching {
                    search.start(&request(*agent, level.point(rng), level.point(rng)).closest(rng.bool()));
                }
                let status = search.advance(&edits.world, rng.u32(1..12));
                if status != Status::Searching {
                    found.note(status == Status::Found);
                    let points = points(search.path());
                    let is_seen = |pair: &[_]| edits.world.line_of_sight(*agent, pair[0], pair[1]);
                    assert!(points.windows(2).all(is_seen), "{status:?} with the blocked path {points:?}");
                }
            }
        }
    });
    found.assert_both(300);
}

#[test]
fn an_unreachable_answer_holds_when_it_is_given() {
    let mut reachable = Outcomes::default();
    for_seeds(30, |rng| {
        let level = RandomLevel::small(rng);
        let (mut world, mut search) = (World::new(&level.bake()), Search::new());
        let request = request(Default::default(), level.point(rng), level.point(rng)).closest(true);
        search.start(&request);
        if search.advance(&world, 2) != Status::Searching {
            return;
        }
        for id in world.map().obstacles().map(|baked| baked.id).collect::<Vec<_>>() {
            world.remove(id).unwrap();
        }
        let status = search.advance(&world, u32::MAX);
        assert_eq!(
            status == Status::Found,
            reachable.note(world.is_reachable(&request)),
            "{status:?} for {request:?}"
        );
    });
    reachable.assert_both(1);
}
