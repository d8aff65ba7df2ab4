//! A large furnished building, for measuring doors, sectors and long routes.

mod furnishing;
mod layout;
mod passages;

use std::sync::Arc;

use crate::bounds::{Bounds, X, Y, Z};
use crate::carpentry::{door_leaf, hang};
use crate::random::Random;
use crate::{Mesh, Model, Node, Point, palette};
use furnishing::Catalogue;
use layout::{Layout, SLAB, WALL};
use passages::{DOORWAY_HEIGHT, DOORWAY_WIDTH, Passages};

const ROOMS_PER_MARKER: usize = 10;

/// A generated building, and where things are in it.
#[derive(Debug, Clone)]
pub struct Building {
    /// The scene.
    pub model: Model,
    /// The rooms, from the ground floor up.
    pub rooms: Vec<Room>,
    /// The doorways that have a leaf.
    pub doors: Vec<Door>,
}

/// One room of a [`Building`].
#[derive(Debug, Clone, PartialEq)]
pub struct Room {
    /// Such as `Room12`. The names of its walls, furniture and marker start with this.
    pub name: String,
    /// The lower corner of the space between its walls, floor and ceiling.
    pub min: Point,
    /// The upper corner of that space.
    pub max: Point,
    /// Its middle, at least 0.6 m from everything whether the doors are open or closed.
    pub centre: Point,
}

/// One hinged door of a [`Building`].
#[derive(Debug, Clone, PartialEq)]
pub struct Door {
    /// Its node's name, such as `Door7`.
    pub name: String,
    /// The rooms on its two sides, as indices into [`Building::rooms`].
    pub rooms: [usize; 2],
    /// The middle of its doorway.
    pub centre: Point,
}

/// A building of exactly `rooms` furnished rooms on up to four storeys, with no `sector` volumes.
///
/// With the doors open, a flyer of radius 0.3 m reaches every room from the marker `Entrance`, which is
/// outside. Storeys are joined by open shafts without steps, so a walker stays on its own.
///
/// # Panics
/// If `rooms` is 0.
pub fn building(rooms: u32, seed: u64) -> Building {
    assert!(rooms > 0, "a building needs at least one room");
    let mut random = Random::new(seed);
    let layout = Layout::new(rooms as usize, &mut random);
    let passages = Passages::new(&layout, &mut random);
    let rooms: Vec<Room> = layout.rooms.iter().enumerate().map(describe_room).collect();
    let catalogue = Catalogue::new();

    let mut model: Model = surroundings(&layout, passages.entrance).into_iter().collect();
    for (index, room) in rooms.iter().enumerate() {
        let openings = &passages.openings_of_room[index];
        model.add(Node::new(format!("{}Shell", room.name), shell(&layout, index, openings)));
        model.extend(catalogue.furnish(room, openings, &mut random));
        if index % ROOMS_PER_MARKER == 0 {
            model.add(Node::marker(format!("{}Spot", room.name), room.centre));
        }
    }
    let doors = hang_doors(&mut model, &passages);
    Building { model, rooms, doors }
}

fn describe_room((index, space): (usize, &Bounds)) -> Room {
    Room { name: format!("Room{index}"), min: space.min, max: space.max, centre: space.centre() }
}

fn surroundings(layout: &Layout, entrance: Bounds) -> [Node; 2] {
    let rooms = Bounds::around(layout.rooms.iter().flat_map(|room| [room.min, room.max]));
    let Bounds { min: [west, floor, back], max: [east, _, front] } = rooms.grown(X, 4.0).grown(Z, 4.0);
    let y = floor - SLAB;
    let ground = Mesh::polygon(&[[west, y, back], [west, y, front], [east, y, front], [east, y, back]]);
    [
        Node::new("Ground", ground.coloured(palette::GRASS)),
        Node::marker("Entrance", entrance.shifted([0.0, 0.0, -2.0]).centre()),
    ]
}

/// A room's floor and its walls towards -X and -Z, with the other sides where no neighbour has them.
fn shell(layout: &Layout, index: usize, openings: &[Bounds]) -> Mesh {
    let room = layout.rooms[index];
    let outside = room.grown(X, WALL).grown(Y, SLAB).grown(Z, WALL);
    let mut sides = Vec::new();
    for axis in [X, Y, Z] {
        sides.push(outside.spanning(axis, outside.min[axis], room.min[axis]));
        if layout.next(index, axis).is_none() {
            sides.push(outside.spanning(axis, room.max[axis], outside.max[axis]));
        }
    }
    sides.iter().map(|side| side.pierced(openings)).collect::<Mesh>().coloured(palette::PLASTER)
}

fn hang_doors(model: &mut Model, passages: &Passages) -> Vec<Door> {
    let leaf = Arc::new(door_leaf(DOORWAY_WIDTH, DOORWAY_HEIGHT));
    let mut doors = Vec::new();
    for doorway in &passages.doorways {
        let Some(swing) = doorway.swing else { continue };
        let name = format!("Door{}", doors.len());
        model.add(hang(Node::new(&name, leaf.clone()), doorway.opening, swing).tagged("door"));
        doors.push(Door { name, rooms: doorway.rooms, centre: doorway.opening.centre() });
    }
    doors
}
