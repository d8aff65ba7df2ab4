//! Rows and columns of equal rooms, for measuring what grows with the number of doors.

use std::sync::Arc;

use crate::bounds::{Bounds, X, Y, Z};
use crate::carpentry::{Swing, door_leaf, hang};
use crate::{Building, Door, Mesh, Model, Node, Room};

/// From the middle of a room to that of the next.
const PITCH: f32 = 4.0;
const WALL: f32 = 0.2;
const HEIGHT: f32 = 2.7;
const DOORWAY: [f32; 2] = [1.2, 2.2];

/// One storey of `side` by `side` empty rooms, row by row along X, with a closed door in every inner wall.
pub fn room_grid(side: usize) -> Building {
    let mut grid = Building { model: Model::new(), rooms: Vec::new(), doors: Vec::new() };
    let leaf = Arc::new(door_leaf(DOORWAY[0], DOORWAY[1]));
    for index in 0..side * side {
        let [x, z] = [index % side, index / side].map(|place| place as f32 * PITCH);
        let room = Bounds::new([x + WALL, 0.0, z + WALL], [x + PITCH, HEIGHT, z + PITCH]);
        let outside = room.grown(X, WALL).grown(Y, WALL).grown(Z, WALL);
        let mut sides =
            vec![outside.spanning(Y, -WALL, 0.0).mesh(), outside.spanning(Y, HEIGHT, HEIGHT + WALL).mesh()];
        for (through, along, place, stride) in [(X, Z, index % side, 1), (Z, X, index / side, side)] {
            if place == 0 {
                sides.push(outside.spanning(through, 0.0, WALL).mesh());
            }
            let wall = outside.spanning(through, room.max[through], outside.max[through]);
            if place + 1 == side {
                sides.push(wall.mesh());
                continue;
            }
            let jamb = room.centre()[along] - DOORWAY[0] / 2.0;
            let opening = wall.spanning(along, jamb, jamb + DOORWAY[0]).spanning(Y, 0.0, DOORWAY[1]);
            sides.push(wall.pierced(&[opening.grown(through, 0.01)]));
            let name = format!("Door{}", grid.doors.len());
            grid.model.add(hang(Node::new(&name, leaf.clone()), opening, Swing::Positive).tagged("door"));
            grid.doors.push(Door { name, rooms: [index, index + stride], centre: opening.centre() });
        }
        let name = format!("Room{index}");
        grid.model.add(Node::new(format!("{name}Shell"), sides.into_iter().collect::<Mesh>()));
        grid.rooms.push(Room { name, min: room.min, max: room.max, centre: room.centre() });
    }
    grid
}
