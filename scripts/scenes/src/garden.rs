//! A small level with areas and traversals.

use crate::bounds::Bounds;
use crate::palette::{GLASS, GRASS, STONE, WOOD};
use crate::{Mesh, Model, Node, Point};

const LAWN: Bounds = Bounds::new([0.0, -2.0, 0.0], [20.0, 0.0, 12.0]);
const PIT: Bounds = Bounds::new([15.0, -1.5, 7.5], [18.0, 1.0, 10.5]);

/// A lawn with a pond and a path, a terrace to climb and drop off, and a pit. `fixtures/README.md` has its measures.
pub fn garden() -> Model {
    let mut model = Model::from_iter([
        Node::new("Lawn", LAWN.pierced(&[PIT]).coloured(GRASS)),
        Node::new("Terrace", Mesh::cuboid([14.0, 0.0, 0.0], [20.0, 2.0, 5.0]).coloured(STONE)),
        Node::new("Path", Mesh::cuboid([1.0, 0.0, 10.0], [13.0, 0.02, 11.2]).coloured(STONE))
            .extra("area", "Road"),
        Node::new("Pond-navarea", Mesh::cuboid([-2.0, -0.2, -3.0], [2.0, 0.4, 3.0]).coloured(GLASS))
            .at([7.0, 0.0, 6.0]),
        Node::marker("Spawn", [2.0, 0.5, 6.0]),
        Node::marker("Bench", [12.0, 0.5, 6.0]),
        Node::marker("Lookout", [18.0, 2.5, 2.5]),
        Node::marker("Pit", [16.5, -1.0, 9.0]),
    ]);
    model.extend(ladder("", [13.4, 0.0, 2.5], [14.6, 2.0, 2.5]));
    model.extend(ladder(".001", [17.4, -1.5, 9.0], [18.6, 0.0, 9.0]));
    model
}

/// It leads one way, up an edge that lies along Z halfway between its ends. Blender would number a copy like this.
fn ladder(copy_number: &str, foot: Point, top: Point) -> [Node; 3] {
    let (edge, z) = (foot[0].midpoint(top[0]), foot[2]);
    let heights = (1..).map(|rung| foot[1] + 0.3 * rung as f32).take_while(|&y| y < top[1] - 0.1);
    let rungs: Mesh =
        heights.map(|y| Mesh::cuboid([edge - 0.05, y, z - 0.25], [edge, y + 0.04, z + 0.25])).collect();
    [
        Node::new(format!("Rungs-ignore{copy_number}"), rungs.coloured(WOOD)),
        Node::marker(format!("Ladder-navfrom{copy_number}"), foot)
            .extra("kind", "ladder")
            .extra("agents", "guard"),
        Node::marker(format!("Ladder-navto{copy_number}"), top),
    ]
}
