//! Doors and roofs, for every kind of building.

use crate::bounds::{Bounds, X, Y, Z};
use crate::{Mesh, Node, palette};

const LEAF_THICKNESS: f32 = 0.06;
const ROOF_THICKNESS: f32 = 0.18;
const EAVES: f32 = 0.5;

/// The way a door opens, along the axis that passes through its wall.
#[derive(Clone, Copy)]
pub enum Swing {
    Negative,
    Positive,
}

/// A leaf with its origin at the hinge, reaching along +X.
pub fn door_leaf(width: f32, height: f32) -> Mesh {
    Mesh::cuboid([0.0, 0.0, -LEAF_THICKNESS / 2.0], [width, height, LEAF_THICKNESS / 2.0])
        .coloured(palette::WOOD)
}

/// Hangs a leaf in the middle of the wall, hinged at the opening's lower coordinate.
pub fn hang(leaf: Node, opening: Bounds, swing: Swing) -> Node {
    let (along, through) = opening.wall_axes();
    let mut hinge = opening.min;
    hinge[through] = opening.centre()[through];
    let open_angle = match (along, swing) {
        (X, Swing::Negative) | (Z, Swing::Positive) => 90,
        _ => -90,
    };
    leaf.at(hinge).turned(if along == X { 0.0 } else { -90.0 }).extra("open_angle", open_angle)
}

/// A closed attic that fills `attic`, under two slopes that meet in a ridge along X.
pub fn gabled_roof(attic: Bounds) -> Mesh {
    let Bounds { min: [west, base, back], max: [_, ridge, front] } = attic;
    let (size, middle) = (attic.size(), attic.centre()[Z]);
    let gable = [[west, base, back], [west, base, front], [west, ridge, middle]];
    let edge = base - EAVES * size[Y] / (size[Z] / 2.0);
    let slopes = [back - EAVES, front + EAVES]
        .map(|z| roof_slope([west - EAVES, ridge, middle], [edge, z], size[X] + 2.0 * EAVES));
    Mesh::prism(&gable, [size[X], 0.0, 0.0]).coloured(palette::PLASTER).and(slopes.into_iter().collect())
}

/// A tiled slab that falls from `top` to `[y, z]` and reaches `length` along +X.
pub fn roof_slope(top: [f32; 3], [low_y, low_z]: [f32; 2], length: f32) -> Mesh {
    let [x, y, z] = top;
    let section = [top, [x, y + ROOF_THICKNESS, z], [x, low_y + ROOF_THICKNESS, low_z], [x, low_y, low_z]];
    Mesh::prism(&section, [length, 0.0, 0.0]).coloured(palette::BRICK)
}
