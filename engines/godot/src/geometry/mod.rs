//! Meshes, collision shapes, CSG and GridMaps as triangles.

mod meshes;
mod nodes;
mod shapes;

use godot::prelude::*;

pub use nodes::Harvester;
pub use shapes::{plane_triangles, shape_triangles};

/// Anticlockwise as seen from outside, as in glTF. Godot's own are clockwise.
pub type Triangle = [[f32; 3]; 3];

pub fn transformed(triangles: &[Triangle], transform: Transform3D) -> impl Iterator<Item = Triangle> {
    let is_mirrored = transform.basis.determinant() < 0.0;
    triangles.iter().map(move |triangle| {
        let [a, b, c] = triangle.map(|corner| (transform * Vector3::from_array(corner)).to_array());
        if is_mirrored { [a, c, b] } else { [a, b, c] }
    })
}
