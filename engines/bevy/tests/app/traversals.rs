use bevy::prelude::*;
use bevy_navbake::prelude::*;

use crate::game::Game;
use crate::yard::{EAST, WEST, guard, plug};

const BENCH: Vec3 = Vec3::new(12.0, 0.0, 6.0);
const LOOKOUT: Vec3 = Vec3::new(18.0, 2.0, 2.5);

fn garden() -> (Game, Entity) {
    let mut game = Game::new();
    let options =
        BakeOptions::new().voxel_size(0.1).agent(AgentSpec::walker("guard", 0.25, 1.8, 0.3).drop(2.5));
    let world = game.fixture("garden.glb", options);
    game.listen::<NavTraversalReached>();
    game.listen::<NavTraversalFinished>();
    (game, world)
}

#[test]
fn the_plugin_carries_an_agent_up_a_ladder_and_off_a_ledge() {
    let (mut game, _) = garden();
    let agent = game.send(guard().with_may_use(NavAllowed::All), BENCH, LOOKOUT);
    let track = game.assert_arrives(agent, LOOKOUT);
    assert!(track.windows(2).all(|step| step[0].distance(step[1]) < 0.25));
    game.entity_mut(agent).insert(NavTarget::Point(BENCH));
    game.assert_arrives(agent, BENCH);
    let heard = game.heard::<NavTraversalReached>().iter().map(|it| (&*it.kind, &*it.name));
    assert_eq!(heard.collect::<Vec<_>>(), [("ladder", "Ladder"), ("drop", "drop")]);
    assert_eq!(game.heard::<NavTraversalFinished>().len(), 2);
}

#[test]
fn an_agent_on_a_ladder_gets_to_its_end_though_the_map_is_reloaded() {
    let (mut game, world) = garden();
    let agent = game.send(guard().with_may_use(NavAllowed::All), BENCH, LOOKOUT);
    game.play_until(agent, NavState::AtTraversal);
    while game.position(agent).y < 1.0 {
        game.tick();
    }
    let map = game.nav(world).runtime().unwrap().map().clone();
    game.reload(world, &map.into());
    assert!(game.assert_arrives(agent, LOOKOUT).iter().all(|point| point.y >= 1.0));
}

#[test]
fn the_game_can_carry_an_agent_itself() {
    let (mut game, _) = garden();
    let mut climber = guard().with_may_use(NavAllowed::only(["ladder"])).with_origin_height(1.0);
    climber.auto_traverse = false;
    let agent = game.send(climber, BENCH + Vec3::Y, LOOKOUT);
    game.play_until(agent, NavState::AtTraversal);
    game.play(1);
    let (start, end) = (game.position(agent), game.heard::<NavTraversalReached>()[0].end);
    assert!(start.y < 1.1 && end.distance(Vec3::new(14.6, 3.0, 2.5)) < 0.2);
    for point in [start.with_y(end.y), end] {
        assert!(game.heard::<NavTraversalFinished>().is_empty());
        game.edit::<Transform>(agent).translation = point;
        game.tick();
    }
    game.assert_arrives(agent, LOOKOUT + Vec3::Y);
    assert_eq!(game.heard::<NavTraversalFinished>().len(), 1);
}

#[test]
fn an_added_teleport_serves_those_who_may_use_it_while_it_is_on() {
    let mut game = Game::new();
    let world = game.yard();
    game.add(plug());
    let pad = Transform::from_xyz(4.0, 0.0, 2.0).with_scale(Vec3::splat(2.0));
    let teleport = game.add((NavTraversal::new("teleport", 2.0 * Vec3::X).with_cost(0.0), pad));
    game.tick();
    let traveller = guard().with_may_use(NavAllowed::only(["teleport"]));
    let leads = |game: &Game, from, to| game.nav(world).is_reachable(&traveller, from, to).unwrap();
    assert!(leads(&game, WEST, EAST) && !leads(&game, EAST, WEST) && !game.is_yard_open(world));

    let agent = game.send(traveller.clone(), WEST, EAST);
    assert!(game.assert_arrives(agent, EAST).iter().all(|point| !(4.3..7.7).contains(&point.x)));
    assert_eq!(game.take_crossings().len(), 1);
    game.edit::<NavTraversal>(teleport).both_ways = true;
    game.tick();
    assert!(leads(&game, EAST, WEST));
    game.edit::<NavTraversal>(teleport).enabled = false;
    game.tick();
    assert!(!leads(&game, WEST, EAST));
}
