//! Floors, walls, stairs and roof.

use super::{DOWNSTAIRS, LAWN, ROOM_HEIGHT, UPSTAIRS};
use crate::bounds::{Bounds, Y};
use crate::carpentry::gabled_roof;
use crate::palette::{BRICK, PLASTER, STONE, WHITE, WOOD};
use crate::{Mesh, Node};

const TOP: f32 = UPSTAIRS + ROOM_HEIGHT;
const OUTSIDE: Bounds = Bounds::new([0.0, DOWNSTAIRS, 0.0], [10.0, TOP, 8.0]);
const INSIDE: Bounds = Bounds::new([0.2, DOWNSTAIRS, 0.2], [9.8, TOP, 7.8]);

/// The stairs climb towards -Z. Their risers fall in the middle of 0.1 m voxels.
const STAIRWELL: Bounds = Bounds::new([5.2, DOWNSTAIRS, 1.35], [6.4, UPSTAIRS, 6.45]);
const TREADS: u8 = 17;

pub fn nodes(holes: &[Bounds]) -> Vec<Node> {
    let upper_floor = INSIDE.spanning(Y, ROOM_HEIGHT, UPSTAIRS).pierced(&[STAIRWELL]);
    vec![
        Node::new("Foundation", OUTSIDE.spanning(Y, LAWN, DOWNSTAIRS).mesh().coloured(STONE)),
        Node::new("UpperFloor", upper_floor.coloured(WOOD)),
        Node::new("OuterWalls", OUTSIDE.pierced(&[&[INSIDE], holes].concat()).coloured(PLASTER)),
        Node::new("LowerWalls", inner_walls(DOWNSTAIRS, 2.0, holes)),
        Node::new("UpperWalls", inner_walls(UPSTAIRS, 3.0, holes)),
        Node::new("Stairs", stairs()),
        Node::new("Banister", banister()),
        Node::new("Roof", gabled_roof(OUTSIDE.spanning(Y, TOP, 7.6))),
        Node::new("Chimney", Mesh::cuboid([7.6, 6.6, 2.6], [8.4, 8.4, 3.4]).coloured(BRICK)),
    ]
}

/// A wall on each side of the middle bay, and one that divides the west bay at `divide_z`.
fn inner_walls(floor: f32, divide_z: f32, holes: &[Bounds]) -> Mesh {
    let ceiling = floor + ROOM_HEIGHT;
    let walls = [
        Bounds::new([3.4, floor, 0.2], [3.6, ceiling, 7.8]),
        Bounds::new([6.4, floor, 0.2], [6.6, ceiling, 7.8]),
        Bounds::new([0.2, floor, divide_z], [3.4, ceiling, divide_z + 0.2]),
    ];
    walls.iter().map(|wall| wall.pierced(holes)).collect::<Mesh>().coloured(WHITE)
}

fn stairs() -> Mesh {
    let Bounds { min: [west, bottom, head], max: [east, top, foot] } = STAIRWELL;
    let riser_z = |n: u8| foot + (head - foot) * f32::from(n) / f32::from(TREADS);
    let tread_y = |n: u8| bottom + (top - bottom) * f32::from(n) / f32::from(TREADS + 1);
    let step = |n| Mesh::cuboid([west, bottom, riser_z(n)], [east, tread_y(n), riser_z(n - 1)]);
    (1..=TREADS).map(step).collect::<Mesh>().coloured(WOOD)
}

fn banister() -> Mesh {
    let Bounds { min: [west, _, head], max: [east, floor, foot] } = STAIRWELL;
    let side = Mesh::cuboid([west - 0.05, floor, head], [west, floor + 0.9, foot]);
    let end = Mesh::cuboid([west - 0.05, floor, foot], [east, floor + 0.9, foot + 0.05]);
    side.and(end).coloured(WHITE)
}
