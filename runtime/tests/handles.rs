//! A handle names nothing in a world, a scheduler or a crowd that did not give it out.

use navbake_runtime::{
    AgentId, BotOptions, Change, Crowd, CrowdError, Field, Map, ObstacleId, Path, PathRequest,
    PathfindingObstacle, Priority, Scheduler, Status, Traversal, TraversalId, World, WorldError,
};

fn floor() -> Map {
    Map::from_grid([16, 16], 1.0, |_, _| false).unwrap()
}

fn crate_at(x: f32) -> PathfindingObstacle {
    PathfindingObstacle::cuboid([1.0; 3]).at([x, 0.5, 4.5])
}

#[test]
fn a_world_refuses_the_obstacle_of_another() {
    let map = floor();
    let (mut ours, mut theirs) = (World::new(&map), World::new(&map));
    let (own, foreign) = (ours.add(crate_at(2.5)).unwrap(), theirs.add(crate_at(8.5)).unwrap());
    assert_eq!(own.to_bits(), foreign.to_bits());
    // A move by number must not make the world forget whose shape it is.
    ours.move_to(ObstacleId::from_bits(own.to_bits()), [3.5, 0.5, 4.5]).unwrap();

    let before = ours.save().unwrap();
    assert_eq!(ours.pose(foreign), None);
    for change in [Change::Remove(foreign), Change::Move(foreign, [1.0; 3].into()), Change::Open(foreign)] {
        assert!(matches!(ours.apply([change]), Err(WorldError::Stale { .. })));
    }
    let prepared = theirs.prepare([Change::Remove(foreign)]).unwrap();
    assert!(matches!(ours.commit(prepared), Err(WorldError::Stale { .. })));
    assert_eq!(ours.save().unwrap(), before);
}

#[test]
fn a_handle_holds_in_clones_saves_and_mirrors() {
    let map = floor();
    let (mut world, mut mirror) = (World::new(&map), World::new(&map));
    let added = world.add(crate_at(2.5)).unwrap();
    let prepared = mirror.prepare([Change::Add(crate_at(2.5))]).unwrap();
    let committed = mirror.commit(prepared).unwrap()[0];
    world.move_to(added, [5.5, 0.5, 4.5]).unwrap();
    let hit = world.ray_cast([5.5, 0.5, 0.5], [5.5, 0.5, 9.0]).unwrap().obstacle.unwrap();

    let restored = World::restore(&map, &world.save().unwrap()).unwrap().world;
    for copy in [world, mirror, restored] {
        for id in [added, committed, hit, ObstacleId::from_bits(added.to_bits())] {
            assert_eq!(id, added);
            assert_eq!(copy.clone().remove(id), Ok(()));
        }
    }
    let mut other = World::new(&map);
    other.add(crate_at(9.5)).unwrap();
    assert_eq!([committed, hit].map(|id| other.pose(id)), [None; 2]);
}

#[test]
fn a_world_refuses_the_traversal_of_another() {
    let map = floor();
    let (mut ours, mut theirs) = (World::new(&map), World::new(&map));
    let own = ours.add_traversal(Traversal::new("lift", [1.0, 0.0, 1.0], [9.0, 0.0, 1.0])).unwrap();
    let foreign = theirs.add_traversal(Traversal::new("lift", [1.0, 0.0, 1.0], [9.0, 0.0, 2.0])).unwrap();
    assert!(!matches!(own, TraversalId::DROP));
    let restored = World::restore(&map, &ours.save().unwrap()).unwrap().world;
    for mut world in [ours, restored] {
        assert!(matches!(world.remove_traversal(foreign), Err(WorldError::StaleTraversal { .. })));
        assert_eq!(world.remove_traversal(own), Ok(()));
    }
}

#[test]
fn a_scheduler_refuses_the_ticket_of_another() {
    let request = PathRequest::new(AgentId::default(), [1.5, 0.0, 1.5], [9.5, 0.0, 1.5]);
    let (mut ours, mut theirs) = (Scheduler::new(), Scheduler::new());
    let (own, foreign) =
        (ours.request(&request, Priority::Normal), theirs.request(&request, Priority::Normal));
    assert!(!ours.cancel(foreign));
    ours.tick(&World::new(&floor()), 1000);
    assert_eq!(ours.poll(foreign, &mut Path::default()), Status::Idle);
    assert_eq!(ours.poll(own, &mut Path::default()), Status::Found);
}

#[test]
fn a_crowd_refuses_the_bot_and_the_field_of_another() {
    let world = World::new(&floor());
    let mut crowds = [Crowd::new(), Crowd::new()];
    let [(own, _), (foreign, foreign_field)] = crowds.each_mut().map(|crowd| {
        let bot = crowd.add(&world, BotOptions::new(AgentId::default()), [1.5, 0.0, 1.5]).unwrap();
        (bot, crowd.add_field(Field::new()))
    });
    assert_eq!(crowds[0].remove(foreign), Err(CrowdError::UnknownBot));
    assert_eq!(crowds[0].set_target(own, foreign_field), Err(CrowdError::UnknownField));
    assert_eq!(crowds[0].remove(own), Ok(()));
}
