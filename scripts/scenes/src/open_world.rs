//! A wooded landscape with barns, for measuring a bake at scale.

use std::sync::Arc;

use crate::bounds::{Bounds, X, Y, Z};
use crate::carpentry::gabled_roof;
use crate::random::Random;
use crate::{Mesh, Model, Node, Point, ground_height, palette, terrain, trees};

const TILE_SIDE: f32 = 64.0;
const TREES_PER_TILE: usize = 26;
/// Holds a barn at any angle, and keeps the crowns of trees off it.
const CLEARING_RADIUS: f32 = 11.0;

/// Hills, trees and barns at an even density, over x and z from 0 to `side_metres`.
///
/// The ground is cut into tiles of about 64 m with about 10,400 triangles each, so a side of 2,000 m gives
/// 10 million. Each tile has one barn of two rooms with open doorways, and a marker inside it, such as
/// `Barn3_7Spot` for column 3 and row 7.
///
/// # Panics
/// If `side_metres` is not finite or is less than 32.
pub fn open_world(side_metres: f32, seed: u64) -> Model {
    assert!(side_metres.is_finite() && side_metres >= TILE_SIDE / 2.0, "a world is at least 32 m across");
    let tiles = (side_metres / TILE_SIDE).round() as u32;
    let mut landscape = Landscape {
        seed,
        tile_side: side_metres / tiles as f32,
        random: Random::new(seed),
        barn: barn().into(),
        trees: [trees::broadleaf().into(), trees::conifer().into()],
    };
    let places = (0..tiles).flat_map(|row| (0..tiles).map(move |column| [column, row]));
    places.flat_map(|tile| landscape.tile_nodes(tile)).collect()
}

struct Landscape {
    seed: u64,
    tile_side: f32,
    random: Random,
    barn: Arc<Mesh>,
    trees: [Arc<Mesh>; 2],
}

impl Landscape {
    fn tile_nodes(&mut self, tile: [u32; 2]) -> Vec<Node> {
        let label = format!("{}_{}", tile[0], tile[1]);
        let site = self.ground_point(tile, CLEARING_RADIUS);
        let barn = Node::new(format!("Barn{label}"), self.barn.clone());
        let mut nodes = vec![
            Node::new(format!("Ground{label}"), terrain::tile(self.seed, tile, self.tile_side)),
            barn.at(site).turned(self.random.between(0.0, 360.0)),
            Node::marker(format!("Barn{label}Spot"), [site[X], site[Y] + 1.5, site[Z]]),
        ];
        nodes.extend((0..TREES_PER_TILE).map(|n| self.tree(format!("Tree{label}_{n}"), tile, site)));
        nodes
    }

    fn tree(&mut self, name: String, tile: [u32; 2], clearing: Point) -> Node {
        let position = loop {
            let point = self.ground_point(tile, 0.0);
            let (x, z) = (point[X] - clearing[X], point[Z] - clearing[Z]);
            if x * x + z * z > CLEARING_RADIUS * CLEARING_RADIUS {
                break point;
            }
        };
        let mesh = self.trees[self.random.below(self.trees.len())].clone();
        let (degrees, scale) = (self.random.between(0.0, 360.0), self.random.between(0.8, 1.4));
        Node::new(name, mesh).at(position).turned(degrees).scaled([scale; 3])
    }

    /// A random point on the ground, at least `margin` inside a tile.
    fn ground_point(&mut self, tile: [u32; 2], margin: f32) -> Point {
        let side = self.tile_side;
        let [x, z] = tile.map(|index| index as f32 * side + self.random.between(margin, side - margin));
        [x, ground_height(self.seed, x, z), z]
    }
}

/// The ground is its floor: walls and doorways reach far enough down to meet any slope.
fn barn() -> Mesh {
    let outside = Bounds::new([-5.0, -4.0, -4.0], [5.0, 4.5, 4.0]);
    let holes = [
        Bounds::new([-4.7, -4.0, -3.7], [1.5, 4.5, 3.7]),
        Bounds::new([1.8, -4.0, -3.7], [4.7, 4.5, 3.7]),
        Bounds::new([-2.8, -4.0, 3.5], [-0.4, 3.5, 4.5]),
        Bounds::new([1.0, -4.0, -1.2], [2.0, 3.5, 1.2]),
    ];
    outside.pierced(&holes).coloured(palette::WOOD).and(gabled_roof(outside.spanning(Y, 4.5, 7.0)))
}
