//! Dense trees, for measuring flyers among round shapes.

use std::sync::Arc;

use crate::random::Random;
use crate::{Mesh, Model, Node, trees};

/// This many trees on level ground, over x and z from 0 to `side_metres`. Crowns may overlap.
pub fn forest(side_metres: f32, count: usize, seed: u64) -> Model {
    let mut model = Model::new();
    model.add(Node::cuboid("Ground", [0.0, -0.2, 0.0], [side_metres, 0.0, side_metres]));
    let meshes: [Arc<Mesh>; 2] = [trees::broadleaf().into(), trees::conifer().into()];
    let mut random = Random::new(seed);
    for number in 0..count {
        let [x, z] = [(); 2].map(|()| random.between(0.0, side_metres));
        let tree = Node::new(format!("Tree{number}"), meshes[number % 2].clone()).at([x, 0.0, z]);
        model.add(tree.turned(random.between(0.0, 360.0)).scaled([random.between(0.8, 1.4); 3]));
    }
    model
}
