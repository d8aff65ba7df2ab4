//! Doors, windows and the holes that they fill.

use super::{DOWNSTAIRS, UPSTAIRS};
use crate::bounds::{Bounds, Y};
use crate::carpentry::{Swing, door_leaf, hang};
use crate::palette::{CLOTH, GLASS, STONE, WHITE};
use crate::{Mesh, Node};

const DOOR_HEIGHT: f32 = 2.2;
const WINDOW_SIDE: f32 = 1.2;
const SILL_HEIGHT: f32 = 0.95;

const FRONT_DOOR: Bounds = Bounds::new([4.4, DOWNSTAIRS, 7.8], [5.6, DOOR_HEIGHT, 8.0]);
const OPEN_DOORWAY: Bounds = inner_doorway(6.4, DOWNSTAIRS, 6.6);
const SLIDING_WINDOW: Bounds = window_in_z_face(1.2, DOWNSTAIRS, 7.8);

/// The names use each form of the tag suffix.
const INNER_DOORS: [(&str, Bounds, Swing); 4] = [
    ("KitchenDoor-door", inner_doorway(3.4, DOWNSTAIRS, 5.0), Swing::Negative),
    ("BathroomDoor-door", inner_doorway(3.4, UPSTAIRS, 1.5), Swing::Negative),
    ("MainBedroomDoor-door.001", inner_doorway(3.4, UPSTAIRS, 6.0), Swing::Negative),
    ("GuestBedroomDoor-DOOR", inner_doorway(6.4, UPSTAIRS, 6.6), Swing::Positive),
];

const PLAIN_WINDOWS: [(&str, Bounds); 8] = [
    ("LivingRoomWindow-window", window_in_z_face(7.6, DOWNSTAIRS, 7.8)),
    ("LivingRoomSideWindow-window", window_in_x_face(9.8, DOWNSTAIRS, 3.4)),
    ("MainBedroomWindow-window", window_in_z_face(1.2, UPSTAIRS, 7.8)),
    ("LandingWindow-window", window_in_z_face(4.4, UPSTAIRS, 7.8)),
    ("GuestBedroomWindow-window", window_in_z_face(7.6, UPSTAIRS, 7.8)),
    ("GuestBedroomSideWindow-window", window_in_x_face(9.8, UPSTAIRS, 3.4)),
    ("BathroomWindow-window", window_in_x_face(0.0, UPSTAIRS, 1.3)),
    ("HallWindow-window", window_in_z_face(3.8, DOWNSTAIRS, 0.0)),
];

const fn inner_doorway(x: f32, floor: f32, z: f32) -> Bounds {
    Bounds::new([x, floor, z], [x + 0.2, floor + DOOR_HEIGHT, z + 1.1])
}

const fn window_in_z_face(x: f32, floor: f32, z: f32) -> Bounds {
    Bounds::new([x, floor + SILL_HEIGHT, z], [x + WINDOW_SIDE, floor + SILL_HEIGHT + WINDOW_SIDE, z + 0.2])
}

const fn window_in_x_face(x: f32, floor: f32, z: f32) -> Bounds {
    Bounds::new([x, floor + SILL_HEIGHT, z], [x + 0.2, floor + SILL_HEIGHT + WINDOW_SIDE, z + WINDOW_SIDE])
}

/// What to cut from the walls. Each hole overshoots its wall so that rounding leaves no film across it.
pub fn holes() -> Vec<Bounds> {
    let doorways = [FRONT_DOOR, OPEN_DOORWAY].into_iter().chain(INNER_DOORS.map(|(_, opening, _)| opening));
    doorways.chain(window_openings()).map(|opening| opening.grown(opening.wall_axes().1, 0.01)).collect()
}

pub fn nodes() -> Vec<Node> {
    let knob = Mesh::cuboid([1.03, 1.0, -0.07], [1.09, 1.06, 0.07]).coloured(STONE);
    let sliding = Node::new("KitchenWindow", sash(SLIDING_WINDOW)).tagged("window");
    let mut nodes = vec![
        door("Front", FRONT_DOOR, Swing::Negative).tagged("door").child(Node::new("FrontKnob", knob)),
        sliding.extra("open_offset", [1.2, 0.0, 0.0]),
        Node::new("WindowFrames", window_openings().map(frame).collect::<Mesh>()),
        Node::new("Curtain-ignore", sheet(OPEN_DOORWAY, 0.02).mesh().coloured(CLOTH)),
    ];
    nodes.extend(INNER_DOORS.map(|(name, opening, swing)| door(name, opening, swing)));
    nodes.extend(PLAIN_WINDOWS.map(|(name, opening)| Node::new(name, sash(opening))));
    nodes
}

fn window_openings() -> impl Iterator<Item = Bounds> {
    PLAIN_WINDOWS.into_iter().map(|(_, opening)| opening).chain([SLIDING_WINDOW])
}

fn door(name: &str, opening: Bounds, swing: Swing) -> Node {
    let size = opening.size();
    hang(Node::new(name, door_leaf(size[opening.wall_axes().0], size[Y])), opening, swing)
}

/// A pane with a cross of glazing bars.
fn sash(opening: Bounds) -> Mesh {
    let bar = |axis| narrowed(sheet(opening, 0.06), axis, 0.05).mesh().coloured(WHITE);
    sheet(opening, 0.03).mesh().coloured(GLASS).and(bar(opening.wall_axes().0)).and(bar(Y))
}

/// Trim around an opening. It stands proud of the wall and takes nothing from the opening.
fn frame(opening: Bounds) -> Mesh {
    let (along, through) = opening.wall_axes();
    let hole = opening.grown(through, 0.03);
    hole.grown(along, 0.09).grown(Y, 0.09).pierced(&[hole]).coloured(WHITE)
}

/// A slice that fills an opening, in the middle of its wall.
fn sheet(opening: Bounds, thickness: f32) -> Bounds {
    narrowed(opening, opening.wall_axes().1, thickness)
}

fn narrowed(bounds: Bounds, axis: usize, width: f32) -> Bounds {
    let middle = bounds.centre()[axis];
    bounds.spanning(axis, middle - width / 2.0, middle + width / 2.0)
}
