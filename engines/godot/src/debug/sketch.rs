//! Coloured lines and faces, as a mesh.

use godot::classes::ArrayMesh;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::obj::IndexEnum;
use godot::prelude::*;

/// A corner's bits say in which axes it is at the box's greater end. These go round each face.
const FACES: [[usize; 4]; 6] =
    [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
const BOTTOM: [usize; 4] = FACES[2];

type Corners = [[f32; 3]; 2];

fn corner(corners: Corners, index: usize) -> Vector3 {
    Vector3::from_array([0, 1, 2].map(|axis| corners[index >> axis & 1][axis]))
}

#[derive(Clone, Default, PartialEq)]
pub struct Sketch {
    faces: Vec<(Vector3, Color)>,
    lines: Vec<(Vector3, Color)>,
}

impl Sketch {
    pub fn line(&mut self, from: [f32; 3], to: [f32; 3], colour: Color) {
        self.lines.extend([from, to].map(|end| (Vector3::from_array(end), colour)));
    }

    pub fn outline(&mut self, corners: Corners, colour: Color) {
        for index in 0..8 {
            for bit in [1, 2, 4].into_iter().filter(|bit| index & bit == 0) {
                self.lines.extend([index, index | bit].map(|end| (corner(corners, end), colour)));
            }
        }
    }

    pub fn block(&mut self, corners: Corners, colour: Color) {
        for face in FACES {
            self.face(corners, face, colour);
        }
    }

    /// A box's outline from above, filled, at a height.
    pub fn tile(&mut self, mut corners: Corners, height: f32, colour: Color) {
        corners[0][1] = height;
        self.face(corners, BOTTOM, colour);
    }

    fn face(&mut self, corners: Corners, [a, b, c, d]: [usize; 4], colour: Color) {
        self.faces.extend([a, b, c, a, c, d].map(|index| (corner(corners, index), colour)));
    }

    pub fn into_mesh(self) -> Gd<ArrayMesh> {
        let mut mesh = ArrayMesh::new_gd();
        for (primitive, vertices) in
            [(PrimitiveType::TRIANGLES, self.faces), (PrimitiveType::LINES, self.lines)]
        {
            if vertices.is_empty() {
                continue;
            }
            let (points, colours): (Vec<_>, Vec<_>) = vertices.into_iter().unzip();
            let mut arrays = VarArray::new();
            arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
            arrays.set(ArrayType::VERTEX.to_index(), &PackedVector3Array::from(points).to_variant());
            arrays.set(ArrayType::COLOR.to_index(), &PackedColorArray::from(colours).to_variant());
            mesh.add_surface_from_arrays(primitive, &arrays);
        }
        mesh
    }
}
