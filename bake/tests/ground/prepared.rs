//! A batch that is prepared in slices gives a walker the ground, the areas and the leaps of a plain one.

use navbake_runtime::internals::stored_space_in;
use navbake_runtime::{AgentId, Change, Costs, ObstacleId, PathfindingObstacle, Search, Traversals, World};

use crate::kit::shapes::slab;
use crate::kit::yards::{any_turn, anywhere, clutter, terrain};
use crate::kit::{Case, Level, for_seeds};

fn any_change(case: &mut Case, level: &Level, spread: f64, handles: &mut Vec<ObstacleId>) -> Change {
    let (size, at) =
        ([case.between(0.3, 14.0), case.between(0.3, 3.0), case.between(0.3, 3.0)], anywhere(case));
    let (at, rotation) =
        (level.point([at.x * spread, 0.5, at.y * spread]), any_turn(case).as_quat().to_array());
    let shape = PathfindingObstacle::cuboid(size.map(|side| side as f32)).at(at).rotated(rotation);
    match (case.random.u8(..7), handles.last()) {
        (0, Some(&last)) => Change::Move(last, at.into()),
        (1, Some(_)) => Change::Remove(handles.remove(0)),
        (2, _) => Change::Carve(shape),
        (3, _) => Change::Paint("Mud".into(), shape),
        _ => Change::Add(shape),
    }
}

fn assert_same(case: &mut Case, level: &Level, spread: f64, plain: &World) {
    let (worlds, agent) = ([&level.world, plain], AgentId::default());
    assert!(worlds[0].save() == plain.save());
    assert!(worlds[0].leaps(agent) == plain.leaps(agent));
    let [ours, theirs] = worlds.map(|world| {
        let parts = stored_space_in(world, agent, world.map().bounds());
        Vec::from_iter(parts.flat_map(|part| part.boxes()))
    });
    assert!(ours == theirs);
    for factor in [1.0, 4.0].repeat(5) {
        let [from, to] = [(); 2].map(|()| anywhere(case)).map(|at| [at.x * spread, 0.0, at.y * spread]);
        let costs = Costs::new().cost("Mud", factor).unwrap();
        let request = level.trip(from, to).snap(2.0).costs(costs).may_use(Traversals::all());
        let [ours, theirs] = worlds.map(|world| {
            let mut search = Search::new();
            (search.run(world, &request), search.path().waypoints().to_vec())
        });
        assert_eq!(ours, theirs);
    }
}

#[test]
fn any_slicing_gives_the_same_world() {
    for_seeds(8, |case| {
        crate::leaps::kit::set_limits(case, 3.0, 1.5, 2.0);
        let mut parts = if case.flip("terrain") { terrain(case) } else { clutter(case) };
        // Far from the batch, what has changed meanwhile is copied and not worked out again.
        let spread = if case.flip("wide") { 6.0 } else { 1.0 };
        parts.push(slab([-6.0 * spread, 6.0 * spread], -0.1, [-6.0 * spread, 6.0 * spread]));
        let (mut level, mut handles) = (Level::bake(case, &parts), Vec::new());
        for _ in 0..4 {
            let changes = [(); 2].map(|()| any_change(case, &level, spread, &mut handles));
            let mut prepared = level.world.prepare(changes.clone()).unwrap();
            let mut slices = 0;
            while !prepared.advance(case.random.u32(1..3)) {
                slices += 1;
                if slices == 2 {
                    let meanwhile = any_change(case, &level, spread, &mut handles);
                    handles.extend(level.world.apply([meanwhile]).unwrap());
                    prepared.catch_up(&level.world);
                }
            }
            let mut plain = level.world.clone();
            let outcome = level.world.commit(prepared);
            assert_eq!(outcome, plain.apply(changes));
            handles.extend(outcome.into_iter().flatten());
            assert_same(case, &level, spread, &plain);
        }
    });
}
