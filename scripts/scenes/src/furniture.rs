//! Furniture and props. Each stands on its origin, faces +Z and is at most 1.8 m high.

use crate::palette::{BARK, CLOTH, STONE, WHITE, WOOD};
use crate::{Colour, Mesh};

pub fn table() -> Mesh {
    legs(1.4, 0.8, 0.7).and(block([1.4, 0.8], [0.7, 0.76], WOOD))
}

pub fn chair() -> Mesh {
    let back = Mesh::cuboid([-0.22, 0.47, -0.22], [0.22, 0.9, -0.17]).coloured(WOOD);
    legs(0.44, 0.44, 0.42).and(block([0.44, 0.44], [0.42, 0.47], WOOD)).and(back)
}

pub fn sofa() -> Mesh {
    let seat = Mesh::cuboid([-0.8, 0.0, -0.25], [0.8, 0.45, 0.45]);
    let back = Mesh::cuboid([-1.0, 0.0, -0.45], [1.0, 0.85, -0.25]);
    let arms = [-1.0, 0.8].map(|x| Mesh::cuboid([x, 0.0, -0.25], [x + 0.2, 0.62, 0.45]));
    seat.and(back).and(arms.into_iter().collect()).coloured(CLOTH)
}

pub fn bed() -> Mesh {
    let headboard = Mesh::cuboid([-0.7, 0.3, -1.0], [0.7, 0.95, -0.92]).coloured(WOOD);
    let pillow = Mesh::cuboid([-0.65, 0.3, -0.92], [0.65, 0.56, -0.5]).coloured(WHITE);
    let blanket = Mesh::cuboid([-0.68, 0.3, -0.5], [0.68, 0.5, 0.98]).coloured(CLOTH);
    block([1.4, 2.0], [0.0, 0.3], WOOD).and(headboard).and(pillow).and(blanket)
}

pub fn wardrobe() -> Mesh {
    block([1.2, 0.55], [0.0, 1.8], WOOD)
}

pub fn bookcase() -> Mesh {
    let back = Mesh::cuboid([-0.5, 0.0, -0.18], [0.5, 1.8, -0.15]);
    let sides = [-0.5, 0.47].map(|x| Mesh::cuboid([x, 0.0, -0.15], [x + 0.03, 1.8, 0.18]));
    let shelves = [0.05, 0.6, 1.2, 1.77].map(|y| Mesh::cuboid([-0.47, y, -0.15], [0.47, y + 0.03, 0.18]));
    back.and(sides.into_iter().chain(shelves).collect()).coloured(WOOD)
}

pub fn counter() -> Mesh {
    block([2.0, 0.56], [0.0, 0.85], WHITE).and(block([2.0, 0.6], [0.85, 0.9], STONE))
}

pub fn fridge() -> Mesh {
    block([0.7, 0.7], [0.0, 1.8], WHITE)
}

pub fn bath() -> Mesh {
    let ends = [-0.85, 0.77].map(|x| Mesh::cuboid([x, 0.1, -0.32], [x + 0.08, 0.55, 0.32]));
    let sides = [-0.4, 0.32].map(|z| Mesh::cuboid([-0.85, 0.1, z], [0.85, 0.55, z + 0.08]));
    block([1.7, 0.8], [0.0, 0.1], WHITE).and(ends.into_iter().chain(sides).collect()).coloured(WHITE)
}

pub fn basin() -> Mesh {
    Mesh::lathe(&[[0.12, 0.0], [0.1, 0.65], [0.28, 0.85]], 8).coloured(WHITE)
}

pub fn packing_crate() -> Mesh {
    block([1.0, 1.0], [0.0, 1.0], WOOD)
}

pub fn barrel() -> Mesh {
    Mesh::lathe(&[[0.28, 0.0], [0.35, 0.3], [0.35, 0.6], [0.28, 0.9]], 10).coloured(BARK)
}

fn block([width, depth]: [f32; 2], [bottom, top]: [f32; 2], colour: Colour) -> Mesh {
    Mesh::cuboid([-width / 2.0, bottom, -depth / 2.0], [width / 2.0, top, depth / 2.0]).coloured(colour)
}

fn legs(width: f32, depth: f32, height: f32) -> Mesh {
    const SIDE: f32 = 0.05;
    let ends = |length: f32| [-length / 2.0, length / 2.0 - SIDE];
    let leg = |x, z| Mesh::cuboid([x, 0.0, z], [x + SIDE, height, z + SIDE]).coloured(WOOD);
    ends(width).into_iter().flat_map(|x| ends(depth).map(|z| leg(x, z))).collect()
}
