//! A world's leaps follow what stands in it.

use glam::DVec3;
use navbake_bake::Bake;
use navbake_runtime::{AgentId, Leap, PathfindingObstacle, World};

use super::kit::{CLIMB, DROP, HALF, checked, gap, obstacle, of_kind, reaches, set_limits};
use crate::kit::shapes::{cuboid, slab, tagged, turned_box};
use crate::kit::yards::{any_turn, clutter};
use crate::kit::{Case, Level, for_seeds, options_of, oracle_of, scene_of};
use crate::oracle::{Part, Role};

fn leaps_of(world: &World) -> Vec<Leap> {
    world.leaps(AgentId::default())
}

#[track_caller]
fn assert_same(ours: &World, theirs: &World) {
    let [ours, theirs] = [ours, theirs].map(leaps_of);
    let lacks = |all: &[Leap], others: &[Leap]| {
        Vec::from_iter(all.iter().copied().filter(|leap| !others.contains(leap)))
    };
    assert!(ours == theirs, "extra: {:?}\nmissing: {:?}", lacks(&ours, &theirs), lacks(&theirs, &ours));
}

/// A crate or a wall, within `half` of the middle of the scene.
fn any_box(case: &mut Case, half: f64) -> Part {
    let size = DVec3::new(case.between(0.1, 4.0), case.between(0.5, 2.5), case.between(0.8, 2.0));
    let centre = DVec3::new(case.between(-half, half), size.y / 2.0, case.between(-half, half));
    tagged(Role::Prop, turned_box(centre, size, any_turn(case)))
}

#[test]
fn a_wall_closes_a_jump() {
    for_seeds(12, |case| {
        set_limits(case, 0.0, 0.0, 3.0);
        let mut level = Level::bake(case, &gap(2.5, 0.0));
        let (baked, near, far) = (level.world.clone(), [-1.5, 0.0, 0.0], [4.0, 0.0, 0.0]);
        assert!(reaches(&level, near, far, &["jump"]));
        // It is too high up to touch any ground.
        let wall = obstacle(&level, &cuboid([1.2, 1.4, -HALF - 1.0], [1.3, 2.0, HALF + 1.0]));
        let wall = level.world.add(wall).unwrap();
        assert_eq!(leaps_of(&level.world), []);
        assert!(!reaches(&level, near, far, &["jump"]));
        level.world.remove(wall).unwrap();
        assert_same(&level.world, &baked);
        assert!(reaches(&level, near, far, &["jump"]));
    });
}

#[test]
fn a_new_crate_offers_its_own() {
    for_seeds(18, |case| {
        set_limits(case, 1.5, 1.5, 0.0);
        let mut parts = vec![slab([-5.0, 5.0], 0.0, [-5.0, 5.0])];
        let mut level = Level::bake(case, &parts);
        assert_eq!(leaps_of(&level.world), []);
        let side = case.draw("side", 2.0 * case.body.radius + 0.7, 2.2);
        parts.push(turned_box(DVec3::Y * 0.6, DVec3::new(side, 1.2, side), any_turn(case)));
        let handle = level.world.add(obstacle(&level, &parts[1])).unwrap();
        level.oracle = oracle_of(case, &parts, &[]);
        let leaps = checked(case, &level);
        assert!(of_kind(&leaps, DROP).len() >= 3 && of_kind(&leaps, CLIMB).len() >= 3, "{leaps:.2?}");
        assert!(reaches(&level, [3.5, 0.0, 0.0], [0.0, 1.2, 0.0], &["climb"]));
        level.world.remove(handle).unwrap();
        assert_eq!(leaps_of(&level.world), []);
    });
}

/// It is several chunks wide, so that a change leaves most leaps alone.
fn wide_yard(case: &mut Case) -> Vec<Part> {
    let mut parts = vec![slab([-16.0, -9.0], 0.0, [-16.0, 16.0]), slab([-7.0, 16.0], 0.0, [-16.0, 16.0])];
    parts.extend(clutter(case).into_iter().skip(1));
    parts.extend((0..60).map(|_| tagged(Role::Static, any_box(case, 15.0))));
    parts
}

#[test]
fn crates_added_in_play_give_the_leaps_of_a_bake() {
    for_seeds(12, |case| {
        let jump = case.draw("jump", 0.0, 4.0);
        set_limits(case, 3.0, 1.5, jump);
        let mut parts = wide_yard(case);
        let options = options_of(case).bounds([[-32.0, -10.0, -32.0], [32.0, 16.0, 32.0]]);
        let bake = |case: &Case, parts: &[Part]| {
            World::new(&Bake::new(&scene_of(case, parts), &options).run().unwrap().map)
        };
        let mut level = Level {
            world: bake(case, &parts),
            oracle: oracle_of(case, &parts[..1], &[]),
            placement: case.placement,
        };
        for _ in 0..4 {
            parts.push(any_box(case, 14.0));
            level.world.add(obstacle(&level, &parts[parts.len() - 1])).unwrap();
            assert_same(&level.world, &bake(case, &parts));
        }
    });
}

#[test]
fn the_order_of_changes_leaves_no_trace() {
    for_seeds(12, |case| {
        set_limits(case, 3.0, 1.5, 2.5);
        let parts = wide_yard(case);
        let mut level = Level::bake(case, &parts);
        let baked = level.world.clone();
        let doors = Vec::from_iter(baked.map().obstacles().map(|door| door.id));
        let mut handles = Vec::new();
        for _ in 0..16 {
            let at = level.point([case.between(-14.0, 14.0), 0.5, case.between(-14.0, 14.0)]);
            let shape = PathfindingObstacle::cuboid([1.8, 1.2, 2.5]).at(at);
            let chosen = (!handles.is_empty()).then(|| case.random.usize(..handles.len()));
            match (case.random.u8(..8), chosen) {
                (0, Some(index)) => level.world.remove(handles.swap_remove(index)).unwrap(),
                (1 | 2, Some(index)) => level.world.move_to(handles[index], at).unwrap(),
                (3, _) => level.world.open(doors[case.random.usize(..doors.len())]).unwrap(),
                (4, _) => handles.push(level.world.carve(shape).unwrap()),
                _ => handles.push(level.world.add(shape).unwrap()),
            }
            let restored = World::restore(baked.map(), &level.world.save().unwrap()).unwrap();
            assert_same(&level.world, &restored.world);
        }
        assert_ne!(leaps_of(&level.world), leaps_of(&baked));
        for handle in handles {
            level.world.remove(handle).unwrap();
        }
        assert_same(&level.world, &baked);
    });
}
