//! What the rooms hold: furniture, props, sector volumes and markers.

use std::sync::Arc;

use super::{DOWNSTAIRS, ROOM_HEIGHT, UPSTAIRS};
use crate::{Mesh, Node, furniture, palette};

const MARKER_HEIGHT: f32 = 1.2;

pub fn nodes() -> Vec<Node> {
    [downstairs_furniture(), upstairs_furniture(), sectors(), markers()].concat()
}

fn downstairs_furniture() -> Vec<Node> {
    let at = |x, z| [x, DOWNSTAIRS, z];
    let (table, chair) = (Arc::new(furniture::table()), Arc::new(furniture::chair()));
    vec![
        Node::new("Fridge", furniture::fridge()).at(at(2.95, 2.6)),
        Node::new("Counter", furniture::counter()).at(at(1.25, 2.52)),
        Node::new("KitchenTable", table.clone()).at(at(0.65, 5.9)).turned(90.0),
        Node::new("KitchenChair", chair.clone()).at(at(0.65, 4.85)),
        Node::new("Sofa", furniture::sofa()).at(at(7.1, 3.0)).turned(90.0),
        Node::new("Bookcase", furniture::bookcase()).at(at(8.6, 0.4)),
        Node::new("SideTable", table).at(at(9.35, 5.8)).turned(90.0),
        Node::new("Chair-obstacle", chair).at(at(9.2, 1.6)).turned(-60.0),
    ]
}

fn upstairs_furniture() -> Vec<Node> {
    let at = |x, z| [x, UPSTAIRS, z];
    let (bed, wardrobe) = (Arc::new(furniture::bed()), Arc::new(furniture::wardrobe()));
    vec![
        Node::new("MainBed", bed.clone()).at(at(1.0, 4.25)),
        Node::new("MainWardrobe", wardrobe.clone()).at(at(2.7, 3.5)),
        Node::new("GuestBed", bed).at(at(8.9, 1.25)),
        Node::new("GuestWardrobe", wardrobe).at(at(6.9, 3.6)).turned(90.0),
        Node::new("Bath", furniture::bath()).at(at(1.1, 0.65)),
        Node::new("Basin", furniture::basin()).at(at(2.8, 0.55)),
    ]
}

/// The bathroom and the guest bedroom have no volume, so a bake must find them from the geometry.
fn sectors() -> Vec<Node> {
    let volume = |name, min, max| Node::new(name, Mesh::cuboid(min, max).coloured(palette::INVISIBLE));
    let top = UPSTAIRS + ROOM_HEIGHT;
    vec![
        // The hall reaches up the stairwell to meet the landing.
        volume("Hall", [3.6, DOWNSTAIRS, 0.2], [6.4, UPSTAIRS, 7.8]).tagged("sector"),
        volume("Kitchen", [0.2, DOWNSTAIRS, 2.2], [3.4, ROOM_HEIGHT, 7.8]).tagged("sector"),
        volume("Vault", [0.2, DOWNSTAIRS, 0.2], [3.4, ROOM_HEIGHT, 2.0]).tagged("sector"),
        volume("LivingRoom-sector", [6.6, DOWNSTAIRS, 0.2], [9.8, ROOM_HEIGHT, 7.8]),
        volume("Landing-sector", [3.6, UPSTAIRS, 0.2], [6.4, top, 7.8]),
        volume("MainBedroom-sector", [0.2, UPSTAIRS, 3.2], [3.4, top, 7.8]),
    ]
}

fn markers() -> Vec<Node> {
    let spot = |name, x, floor: f32, z| Node::marker(name, [x, floor + MARKER_HEIGHT, z]);
    vec![
        spot("HallSpot", 4.4, DOWNSTAIRS, 4.0).tagged("marker"),
        spot("KitchenSpot", 2.0, DOWNSTAIRS, 4.0),
        spot("LivingRoomSpot", 8.2, DOWNSTAIRS, 4.8),
        spot("VaultSpot-marker", 1.8, DOWNSTAIRS, 1.1),
        spot("LandingSpot", 4.4, UPSTAIRS, 4.0),
        spot("MainBedroomSpot", 1.5, UPSTAIRS, 6.6),
        spot("GuestBedroomSpot", 8.4, UPSTAIRS, 5.0),
        spot("BathroomSpot", 1.5, UPSTAIRS, 2.1),
    ]
}
