//! Open, uneven ground, for measuring walkers.

use crate::mesh::Mesh;
use crate::model::Model;
use crate::node::Node;
use crate::random::Random;
use crate::terrain::{self, ground_height};

const TILE_SIDE: f32 = 50.0;
const SQUARE_METRES_PER_ROCK: f32 = 100.0;
/// The `[radius, height]` of a rock of size 1. It starts underground, so that it meets a slope all round.
const ROCK_PROFILE: [[f32; 2]; 4] = [[0.9, -1.0], [1.0, 0.3], [0.8, 0.9], [0.35, 1.2]];

/// Hills strewn with rocks, over x and z from 0 to `side_metres`.
///
/// There is a rock to 100 m², from 1 m to 6 m across and at any angle. Some overlap.
///
/// # Panics
/// If `side_metres` is not finite or is less than 32.
pub fn rocky_hills(side_metres: f32, seed: u64) -> Model {
    assert!(side_metres.is_finite() && side_metres >= 32.0, "the hills are at least 32 m across");
    let mut model = Model::new();
    let tiles = (side_metres / TILE_SIDE).round() as u32;
    for row in 0..tiles {
        for column in 0..tiles {
            let ground = terrain::tile(seed, [column, row], side_metres / tiles as f32);
            model.add(Node::new(format!("Ground{column}_{row}"), ground));
        }
    }

    let mut random = Random::new(seed);
    for number in 0..(side_metres * side_metres / SQUARE_METRES_PER_ROCK) as u32 {
        let [x, z] = [(); 2].map(|()| random.between(0.0, side_metres));
        let sides = 5 + random.below(4) as u32;
        let scale = [random.between(0.5, 3.0), random.between(0.8, 2.0), random.between(0.5, 3.0)];
        let rock = Node::new(format!("Rock{number}"), Mesh::lathe(&ROCK_PROFILE, sides));
        model
            .add(rock.at([x, ground_height(seed, x, z), z]).turned(random.between(0.0, 360.0)).scaled(scale));
    }
    model
}
