//! A level with one of everything: rough ground, rooms, doors, stairs, a ramp, ledges, props, areas and a ladder.
//!
//! It lies around the origin, so that coordinates have both signs.

use navbake_bake::{AgentSpec, BakeOptions, Mesh, Node, Scene, Tag};
use navbake_runtime::Traversal;

use crate::dice::{Dice, HALF_WIDTH};

// Lengths are in metres.
const ROOM_WIDTH: f32 = 4.0;
const ROOM_HEIGHT: f32 = 2.5;
const WALL: f32 = 0.2;
const DOOR_WIDTH: f32 = 1.4;
const DOOR_HEIGHT: f32 = 2.1;

pub fn options(voxel_size: f64) -> BakeOptions {
    BakeOptions::new()
        .voxel_size(voxel_size)
        .agent(AgentSpec::flyer("drone", 0.25))
        .agent(AgentSpec::flyer("gnat", 0.0))
        .agent(AgentSpec::walker("guard", 0.3, 1.8, 0.35).slope(40.0).drop(3.0).climb(1.2).jump(1.5))
}

pub fn scene(dice: &mut Dice) -> Scene<'static> {
    let mut scene = Scene::new();
    scene.add(Node::new("Ground", Tag::Static, ground(dice)));
    add_house(&mut scene, dice);
    for step in 0..10 {
        let (x, top) = (-3.0 + 0.3 * step as f32, 0.27 * (10 - step) as f32);
        scene.add(Node::new(format!("Step {step}"), Tag::Static, cuboid([x, 0.0, -8.0], [0.3, top, 1.5])));
    }
    let ramp = [[4.0, 0.0, 0.0, 0.0], [0.0, 0.2, 0.0, 0.0], [0.7, 1.1, 3.0, 0.0], [2.0, -0.2, -11.0, 1.0]];
    scene.add(Node::new("Ramp", Tag::Static, cube(ramp)));
    scene.add(Node::new("Stage", Tag::Static, cuboid([2.7, 0.0, -8.0], [4.0, 1.1, 2.0])));
    scene.add(Node::new("Island", Tag::Static, cuboid([7.7, 0.0, -8.0], [2.0, 1.1, 2.0])));
    for number in 0..10 {
        scene.add(boulder(&format!("Boulder {number}"), dice));
    }
    scene.add(Node::new("Crate", Tag::Obstacle, cuboid([0.0, 0.0, -3.0], [1.0; 3])));
    scene.add(Node::area("Puddle", "Mud", cuboid([-2.0, -0.5, -5.0], [5.0, 2.0, 4.0])));
    scene.add(
        Node::new("Road", Tag::Static, cuboid([-12.0, -0.1, -1.5], [24.0, 0.15, 1.5])).ground_area("Road"),
    );
    let ladder = Traversal::new("ladder", [-5.0, 0.0, -2.2], [-5.0, ROOM_HEIGHT + WALL, -3.8]);
    scene.add(Node::traversal(ladder.both_ways(true)));
    scene
}

/// A sheared box somewhere on the rough ground.
pub fn boulder(name: &str, dice: &mut Dice) -> Node<'static> {
    let [x, _, z] = dice.point(0.0);
    let mut columns = [[0.0; 4], [0.0; 4], [0.0; 4], [x, -0.3, z.abs(), 1.0]];
    for (axis, column) in columns[..3].iter_mut().enumerate() {
        column[..3].fill_with(|| dice.between(-0.5, 0.5));
        column[axis] = dice.between(0.8, 2.5);
    }
    Node::new(name.to_owned(), Tag::Static, cube(columns))
}

/// Level where z is negative, and rough elsewhere.
fn ground(dice: &mut Dice) -> Mesh<'static> {
    const SQUARES: u32 = 24;
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for row in 0..=SQUARES {
        for column in 0..=SQUARES {
            let [x, z] = [column, row].map(|index| (2.0 * index as f32 / SQUARES as f32 - 1.0) * HALF_WIDTH);
            vertices.push([x, if z > 0.0 { dice.between(-0.2, 0.2) } else { 0.0 }, z]);
            if row < SQUARES && column < SQUARES {
                let (near, far) = (row * (SQUARES + 1) + column, (row + 1) * (SQUARES + 1) + column);
                indices.extend([near, far, far + 1, near, far + 1, near + 1]);
            }
        }
    }
    Mesh::new(vertices, indices)
}

/// Two by two rooms under a flat roof. Every wall has a doorway, and those that run along x have a door in it.
fn add_house(scene: &mut Scene, dice: &mut Dice) {
    const CORNER: f32 = -11.2;
    let side = 2.0 * ROOM_WIDTH + WALL;
    scene.add(Node::new("Roof", Tag::Static, cuboid([CORNER, ROOM_HEIGHT, CORNER], [side, WALL, side])));
    for number in 0..12 {
        let runs_along_x = number < 6;
        let [start, across] = [number % 2, number / 2 % 3].map(|index| CORNER + index as f32 * ROOM_WIDTH);
        let part = |along: f32, bottom: f32, [length, height, depth]: [f32; 3]| match runs_along_x {
            true => cuboid([start + along, bottom, across], [length, height, depth]),
            false => cuboid([across, bottom, start + along], [depth, height, length]),
        };
        let left = dice.between(0.5, 2.0);
        let right = left + DOOR_WIDTH;
        for (name, mesh) in [
            ("Left", part(0.0, 0.0, [left, ROOM_HEIGHT, WALL])),
            ("Right", part(right, 0.0, [ROOM_WIDTH + WALL - right, ROOM_HEIGHT, WALL])),
            ("Lintel", part(left, DOOR_HEIGHT, [DOOR_WIDTH, ROOM_HEIGHT - DOOR_HEIGHT, WALL])),
        ] {
            scene.add(Node::new(format!("{name} {number}"), Tag::Static, mesh));
        }
        if runs_along_x {
            let closed = part(left, 0.0, [DOOR_WIDTH, DOOR_HEIGHT, 0.05]);
            let open = part(left, 0.0, [0.05, DOOR_HEIGHT, DOOR_WIDTH]);
            scene.add(Node::new(format!("Door {number}"), Tag::Door, closed).open_pose(open));
        }
    }
}

fn cuboid([x, y, z]: [f32; 3], [width, height, depth]: [f32; 3]) -> Mesh<'static> {
    cube([[width, 0.0, 0.0, 0.0], [0.0, height, 0.0, 0.0], [0.0, 0.0, depth, 0.0], [x, y, z, 1.0]])
}

/// The unit cube, under a transform.
fn cube(columns: [[f32; 4]; 4]) -> Mesh<'static> {
    const FACES: [[u32; 4]; 6] =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let corners = Vec::from_iter((0..8).map(|bits| [0, 1, 2].map(|axis| (bits >> axis & 1) as f32)));
    let indices = Vec::from_iter(FACES.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]));
    Mesh::new(corners, indices).transform(columns)
}
