//! Everything outdoors.

use super::{DOWNSTAIRS, LAWN};
use crate::bounds::{Bounds, X, Y, Z};
use crate::carpentry::roof_slope;
use crate::palette::{GRASS, STONE, WHITE, WOOD};
use crate::{Mesh, Node, furniture, trees};

/// The fence runs around this box, through the middle of its posts.
const PLOT: Bounds = Bounds::new([-4.0, LAWN, -2.0], [14.0, LAWN + 1.05, 14.5]);
const GATEWAY: Bounds = Bounds::new([4.25, LAWN, 14.0], [5.75, 2.0, 15.0]);
const POST_SPACING: f32 = 1.5;

pub fn nodes() -> Vec<Node> {
    let ground = PLOT.grown(X, 1.0).grown(Z, 1.0).spanning(Y, LAWN - 0.2, LAWN);
    let barrel = Node::new("Barrel", furniture::barrel()).extra("PathfindingObstacle", true);
    vec![
        Node::new("Lawn", ground.mesh().coloured(GRASS)),
        Node::new("Path", Mesh::cuboid([4.4, LAWN, 10.0], [5.6, LAWN + 0.02, 15.5]).coloured(STONE)),
        Node::new("Porch", porch()),
        Node::new("Fence", rails().and(posts()).coloured(WHITE)),
        Node::new("Tree", trees::broadleaf()).at([-1.5, LAWN, 11.5]),
        Node::new("Crate", furniture::packing_crate()).at([9.0, LAWN, 11.0]).tagged("obstacle"),
        barrel.at([10.6, LAWN, 7.2]),
        Node::marker("Spawn", [5.0, 1.05, 12.5]),
    ]
}

fn porch() -> Mesh {
    let deck = Mesh::cuboid([3.0, LAWN, 8.0], [7.0, DOWNSTAIRS, 10.0]).coloured(WOOD);
    let posts =
        [3.1, 6.74].map(|x| Mesh::cuboid([x, DOWNSTAIRS, 9.74], [x + 0.16, 2.62, 9.9]).coloured(WHITE));
    deck.and(posts.into_iter().collect()).and(roof_slope([2.8, 3.15, 8.0], [2.45, 10.2], 4.4))
}

fn rails() -> Mesh {
    let outline = |margin| PLOT.grown(X, margin).grown(Z, margin);
    let rail = |height| outline(0.025).spanning(Y, LAWN + height, LAWN + height + 0.12);
    [0.35, 0.75].into_iter().map(|height| rail(height).pierced(&[outline(-0.025), GATEWAY])).collect()
}

fn posts() -> Mesh {
    let Bounds { min: [west, bottom, back], max: [east, top, front] } = PLOT;
    let between = |from: f32, to: f32| {
        (1..).map(move |n| from + n as f32 * POST_SPACING).take_while(move |&place| place < to)
    };
    let sides = between(back, front).chain([back, front]).flat_map(|z| [[west, z], [east, z]]);
    let rear = between(west, east).map(|x| [x, back]);
    let gateposts = [GATEWAY.min[X], GATEWAY.max[X]];
    let street = between(west, gateposts[0]).chain(gateposts).chain(between(gateposts[1], east));
    let post = |[x, z]: [f32; 2]| Mesh::cuboid([x - 0.06, bottom, z - 0.06], [x + 0.06, top, z + 0.06]);
    sides.chain(rear).chain(street.map(|x| [x, front])).map(post).collect()
}
