use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_navbake::prelude::*;
use fastrand::Rng;

use crate::game::Game;
use crate::yard::{self, drone, guard};

/// Mostly in the yard, and now and then absurd.
fn number(random: &mut Rng, most: f32) -> f32 {
    let absurd = [f32::NAN, f32::INFINITY, -1.0, 0.0, 1e30];
    if random.u8(..40) == 0 { absurd[random.usize(..absurd.len())] } else { random.f32() * most }
}

fn point(random: &mut Rng) -> Vec3 {
    Vec3::from([12.0, 2.0, 8.0].map(|most| number(random, most)))
}

fn meddle(game: &mut Game, random: &mut Rng, entity: Entity, other: Entity, worlds: [Entity; 2]) {
    let shape = NavShape::Cuboid(Vec3::from([1.0; 3].map(|most| number(random, most))));
    let is_childless = game.get::<Children>(entity).is_none();
    let mut entity = game.entity_mut(entity);
    match random.u8(..15) {
        0 => entity.insert(
            guard().with_max_speed(number(random, 4.0)).with_may_use(NavAllowed::All).with_avoid("Fire"),
        ),
        1 => entity.insert(drone().with_motion(NavMotion::Physics).with_origin_height(number(random, 1.0))),
        2 => entity.insert(NavTarget::Point(point(random))),
        3 => entity.insert(NavTarget::Entity(other)),
        4 => entity.insert(NavObstacle(shape)),
        5 => entity.insert(NavHole(shape)),
        6 => entity.insert(NavArea::new("Fire", shape)),
        7 => entity.insert(NavTraversal::new("zip", point(random)).with_cost(number(random, 2.0))),
        8 => entity.insert(Transform::from_translation(point(random))),
        9 => entity.insert(Transform::from_scale(Vec3::from([2.0; 3].map(|most| number(random, most))))),
        10 => entity.insert(InNavWorld([worlds[0], worlds[1], other][random.usize(..3)])),
        11 if is_childless && entity.id() != other => entity.insert(ChildOf(other)),
        12 => entity.insert(Disabled),
        13 => entity.remove::<Disabled>(),
        _ => entity.remove::<(NavAgent, NavObstacle)>(),
    };
}

#[test]
fn whatever_entities_go_through_nothing_is_left_of_them() {
    for seed in 0..4 {
        let mut random = Rng::with_seed(seed);
        let mut game = Game::new();
        let worlds = [game.yard(), game.yard()];
        game.edit::<NavBudget>(worlds[1]).change_blocks = Some(2);
        let before = game.solid_volume(worlds[0]);
        let mut entities = Vec::new();
        let mut most_bots = 0;
        for _ in 0..200 {
            entities.retain(|&entity| game.get_entity(entity).is_ok());
            while entities.len() < 12 {
                entities.push(game.add((
                    Transform::from_translation(point(&mut random)),
                    InNavWorld(worlds[random.usize(..2)]),
                )));
            }
            let mut pick = || entities[random.usize(..entities.len())];
            let (pairs, doomed) = ([(); 4].map(|()| (pick(), pick())), pick());
            for (entity, other) in pairs {
                meddle(&mut game, &mut random, entity, other, worlds);
            }
            if random.u8(..4) == 0 {
                game.despawn(doomed);
            }
            if random.u8(..30) == 0 {
                game.reload(worlds[random.usize(..2)], &yard::map());
            }
            game.tick();
            most_bots = most_bots.max(game.bots(worlds[0]));
        }
        assert!(most_bots > 0);
        for entity in entities {
            _ = game.try_despawn(entity);
        }
        game.play(10);
        for world in worlds {
            let raw = game.nav(world).runtime().unwrap();
            let left =
                (game.bots(world), raw.areas().len(), raw.traversals().len(), game.solid_volume(world));
            assert_eq!(left, (0, 0, 0, before), "seed {seed}");
        }
        // These agents were teleported all the time.
        game.take_crossings();
    }
}
