//! What a batch makes stale, and batches that are prepared on the side.

use navbake_runtime::{
    AgentId, Change, Field, FieldRequest, Metric, PathfindingObstacle, Status, World, WorldError,
};

use crate::build::{agents, bake, cuboid, options, scene_of};
use crate::changes::assert_same_answers;
use crate::checks::{find, points, request};
use crate::edits::Edits;
use crate::levels::RandomLevel;
use crate::seeds::{Draw, Outcomes, for_seeds};

/// A floor of 60 by 60 m, and a small field in the middle of it.
fn yard() -> (World, Field) {
    let scene = scene_of(cuboid([-30.0, -0.2, -30.0], [30.0, 0.0, 30.0]));
    let world =
        World::new(&bake(&scene, &options(0.1, Some([[-30.0, 0.0, -30.0], [30.0, 3.0, 30.0]]), &[0.2])));
    let mut field = Field::new();
    field
        .run(&world, &FieldRequest::new(AgentId::default(), Metric::Metres).limit(2.0), &[[0.0, 1.0, 0.0]])
        .unwrap();
    (world, field)
}

fn crate_at(x: f32, z: f32) -> Change {
    Change::Add(PathfindingObstacle::cuboid([1.0; 3]).at([x, 0.5, z]))
}

#[test]
fn a_field_between_the_changes_of_a_batch_stays_fresh() {
    let (mut world, field) = yard();
    let around =
        (0..400).map(|n| n as f32 * 0.1).map(|angle| crate_at(25.0 * angle.cos(), 25.0 * angle.sin()));
    let handles = world.apply(around).unwrap();
    world.move_to(handles[0], [-25.0, 0.5, 1.0]).unwrap();
    let slanted = PathfindingObstacle::cuboid([60.0, 2.0, 0.2]).rotated([0.0, 0.3827, 0.0, 0.9239]);
    let prepared =
        world.prepare([Change::Add(slanted.at([12.0, 1.0, 12.0])), crate_at(-20.0, -20.0)]).unwrap();
    world.commit(prepared).unwrap();
    assert!(!field.is_stale(&world));
    world.apply([crate_at(-25.0, -25.0), crate_at(1.0, 1.0), crate_at(25.0, 25.0)]).unwrap();
    assert!(field.is_stale(&world));
}

#[test]
fn a_committed_batch_is_the_plain_one_whatever_happened_meanwhile() {
    let (mut made, mut found, mut clear) = (Outcomes::default(), Outcomes::default(), Outcomes::default());
    for_seeds(16, |rng| {
        let level = rng.pick(&[RandomLevel::small, RandomLevel::small, RandomLevel::open])(rng);
        let mut edits = Edits::new(&level, &level.bake());
        for _ in 0..6 {
            let earlier = edits.clone();
            (0..rng.u8(..3)).for_each(|_| edits.step(rng));
            let changes = edits.some_changes(rng);
            let mut prepared = edits.world.prepare(changes.clone()).unwrap();
            for _ in 0..rng.u8(..5) {
                (0..rng.u8(..30)).for_each(|_| _ = prepared.advance(rng.u32(..3)));
                match rng.u8(..8) {
                    // As when a save is loaded.
                    0 => edits = earlier.clone(),
                    1..4 => prepared.catch_up(&edits.world),
                    _ => edits.step(rng),
                }
            }
            let trips = agents(edits.world.map()).repeat(10).into_iter();
            let paths = Vec::from_iter(trips.map(|agent| {
                (agent, find(&edits.world, &request(agent, level.point(rng), level.point(rng))))
            }));

            let (mut committed, mut plain) = (edits.clone(), edits.world.clone());
            let outcome = committed.world.commit(prepared);
            assert_eq!(outcome, plain.apply(changes));
            assert!(committed.world.save() == plain.save());
            assert_same_answers(&committed, &plain, rng, &mut found);
            for (agent, (_, path)) in paths.iter().filter(|(_, (status, _))| *status == Status::Found) {
                let is_seen =
                    points(path).windows(2).all(|pair| plain.line_of_sight(*agent, pair[0], pair[1]));
                assert_eq!(clear.note(committed.world.is_path_clear(path)), is_seen);
            }
            // The new shapes are known by their handles in every block.
            made.note(outcome.is_ok());
            let removals = Vec::from_iter(outcome.into_iter().flatten().map(Change::Remove));
            assert_eq!(committed.world.apply(removals.clone()), plain.apply(removals));
            assert_same_answers(&committed, &plain, rng, &mut found);
        }
    });
    made.assert_both(3);
    found.assert_both(100);
    clear.assert_both(30);
}

#[test]
fn a_batch_is_prepared_on_a_thread_and_refused_as_a_plain_one_is() {
    let (mut world, _) = yard();
    let flat = PathfindingObstacle::cuboid([-1.0; 3]);
    assert_eq!(world.prepare([Change::Add(flat)]).err(), Some(WorldError::InvalidShape));
    let mut prepared = world.prepare([crate_at(0.0, 0.0)]).unwrap();
    let worker = std::thread::spawn(move || prepared.advance(u32::MAX).then_some(prepared));
    let first = world.apply([crate_at(5.0, 0.0)]).unwrap();
    assert!(world.is_free(AgentId::default(), [0.0, 0.5, 0.0]));
    let second = world.commit(worker.join().unwrap().unwrap()).unwrap();
    assert!(first < second && [0.0, 5.0].iter().all(|&x| !world.is_free(AgentId::default(), [x, 0.5, 0.0])));

    let (mut elsewhere, _) = yard();
    elsewhere.commit(world.prepare([crate_at(9.0, 0.0)]).unwrap()).unwrap();
    assert_eq!([0.0, 9.0].map(|x| elsewhere.is_free(AgentId::default(), [x, 0.5, 0.0])), [true, false]);
}

#[test]
fn preparing_ends_in_a_world_that_changes_faster_than_it_catches_up() {
    let (mut world, _) = yard();
    let pushed = world.apply([crate_at(5.0, 0.0)]).unwrap()[0];
    let mut prepared = world.prepare([crate_at(0.0, 0.0)]).unwrap();
    let is_ready = |frame: u16| {
        world.move_to(pushed, [5.0, 0.5, f32::from(frame % 20)]).unwrap();
        prepared.catch_up(&world);
        prepared.advance(1)
    };
    assert!((0..200).any(is_ready));
}
