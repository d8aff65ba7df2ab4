//! The same bytes and the same paths, at any thread count, CPU feature level or slice size.

use navbake_core::cpu::use_portable_instructions;
use navbake_formats::Compression;
use navbake_runtime::{Doors, Map, Search, Status, World};

use crate::build::{agents, bytes_of};
use crate::checks::{find, request};
use crate::levels::RandomLevel;
use crate::seeds::{Draw, Outcomes, for_seeds, for_seeds_and};

fn on_threads(threads: usize, level: &RandomLevel) -> Vec<u8> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| bytes_of(&level.bake(), Compression::None))
}

#[test]
fn a_bake_gives_the_same_bytes_and_paths_on_any_threads_and_instructions() {
    for_seeds(9, |rng| {
        let level = rng.pick(&[RandomLevel::small, RandomLevel::long, RandomLevel::open])(rng);
        let bytes = on_threads(1, &level);
        assert!(bytes == on_threads(5, &level), "five threads give other bytes than one");
        let world = World::new(&Map::from_bytes(bytes.clone()).unwrap());
        let trip = |agent| request(agent, level.point(rng), level.point(rng));
        let requests: Vec<_> = agents(world.map()).repeat(10).into_iter().map(trip).collect();
        let paths = || requests.iter().map(|request| find(&world, request)).collect::<Vec<_>>();
        // This reaches the tests that run meanwhile, and must not matter to them either.
        use_portable_instructions(true);
        let (portable, portable_paths) = (on_threads(2, &level), paths());
        use_portable_instructions(false);
        assert!(bytes == portable, "portable instructions give other bytes");
        assert_eq!(paths(), portable_paths);
    });
}

#[test]
fn a_map_read_back_gives_the_same_paths() {
    let mut found = Outcomes::default();
    for_seeds(4, |rng| {
        let level = RandomLevel::small(rng);
        let map = level.bake();
        for compression in [Compression::None, Compression::Zstd { threads: 1 }] {
            let read = Map::from_bytes(bytes_of(&map, compression)).unwrap();
            for agent in agents(&map).repeat(20) {
                let request = request(agent, level.point(rng), level.point(rng));
                let answer = find(&World::new(&read), &request);
                assert_eq!(answer, find(&World::new(&map), &request));
                found.note(answer.0 == Status::Found);
            }
        }
    });
    found.assert_both(20);
}

#[test]
fn any_slicing_and_a_reused_search_give_the_same_path() {
    let (mut search, mut long) = (Search::new(), Outcomes::default());
    for_seeds_and(10, &[506], |rng| {
        let level = rng.pick(&[RandomLevel::small, RandomLevel::long])(rng);
        let world = World::new(&level.bake());
        for agent in agents(world.map()).repeat(30) {
            let request = request(agent, level.point(rng), level.point(rng))
                .doors(rng.pick(&[Doors::none(), Doors::all()]))
                .closest(rng.bool())
                .max_nodes(rng.pick(&[5, 40, 10_000, 10_000]))
                .back_off(rng.pick(&[0.0, 0.4]))
                .turn_radius(rng.pick(&[0.0, 0.4]));
            let mut whole = Search::new();
            let status = whole.run(&world, &request);
            assert!(whole.expanded() <= request.max_nodes, "{request:?} expanded {}", whole.expanded());
            long.note(whole.expanded() > 20);
            for budgets in [1..=1, 75..=75, 0..=9] {
                // A search that is dropped halfway must leave nothing behind.
                search
                    .start(&crate::checks::request(agent, level.point(rng), level.point(rng)).closest(true));
                let _ = search.advance(&world, rng.u32(..30));
                search.start(&request);
                while search.status() == Status::Searching {
                    assert!(search.path().waypoints().is_empty());
                    let (budget, before) = (rng.u32(budgets.clone()), search.expanded());
                    let _ = search.advance(&world, budget);
                    assert!(search.expanded() - before <= budget, "a step went over its budget of {budget}");
                }
                let sliced = (search.status(), search.path(), search.expanded());
                assert_eq!(sliced, (status, whole.path(), whole.expanded()), "{request:?}");
            }
        }
    });
    long.assert_both(30);
}
