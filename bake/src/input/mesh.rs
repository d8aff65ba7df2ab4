//! A mesh as the caller has it, and its triangles in world space.

use std::borrow::Cow;
use std::fmt;

use glam::{DAffine3, DMat4, Vec3};

use super::geometry::{Triangle, without_negative_zero};
use super::order::MAX_TRIANGLES;
use crate::report::NodeProblem;

/// Triangles, and where they stand. They may face either way, and need not be watertight.
///
/// Each list can be borrowed or owned: give a slice or a `Vec`.
#[derive(Clone)]
#[must_use]
pub struct Mesh<'a> {
    shape: Shape<'a>,
    transform: Option<[[f32; 4]; 4]>,
}

#[derive(Clone)]
enum Shape<'a> {
    Indexed { vertices: Cow<'a, [[f32; 3]]>, indices: Cow<'a, [u32]> },
    Triangles(Cow<'a, [Triangle]>),
}

impl<'a> Mesh<'a> {
    /// Each three of `indices` pick the corners of a triangle from `vertices`.
    pub fn new(vertices: impl Into<Cow<'a, [[f32; 3]]>>, indices: impl Into<Cow<'a, [u32]>>) -> Self {
        Self { shape: Shape::Indexed { vertices: vertices.into(), indices: indices.into() }, transform: None }
    }

    /// Takes the three corners of each triangle.
    pub fn from_triangles(triangles: impl Into<Cow<'a, [[[f32; 3]; 3]]>>) -> Self {
        Self { shape: Shape::Triangles(triangles.into()), transform: None }
    }

    /// Sets the affine transform from the mesh's space to the world's, as four columns with the translation last.
    ///
    /// That is the order of glTF, and of glam's `Mat4::to_cols_array_2d`. It may mirror, shear or flatten.
    pub fn transform(self, columns: [[f32; 4]; 4]) -> Self {
        Self { transform: Some(columns), ..self }
    }

    pub(super) fn to_world(&self) -> Result<DAffine3, NodeProblem> {
        let Some(columns) = &self.transform else { return Ok(DAffine3::IDENTITY) };
        let matrix = DMat4::from_cols_array_2d(&columns.map(|column| column.map(f64::from)));
        if !matrix.is_finite() || columns.map(|column| column[3]) != [0.0, 0.0, 0.0, 1.0] {
            return Err(NodeProblem::InvalidTransform);
        }
        Ok(DAffine3::from_mat4(matrix))
    }

    /// The triangles in world space, in the caller's order. Those that are there already are not copied.
    pub(super) fn world_triangles(&self) -> Result<Cow<'_, [Triangle]>, NodeProblem> {
        if self.triangle_count() > MAX_TRIANGLES {
            return Err(NodeProblem::TooManyTriangles);
        }
        if let (Shape::Triangles(triangles), None) = (&self.shape, self.transform) {
            return Ok(Cow::Borrowed(triangles));
        }
        let to_world = self.to_world()?;
        let is_mirrored = to_world.matrix3.determinant() < 0.0;
        let place = |[a, b, c]: Triangle| {
            // Mirroring turns a mesh inside out unless its winding is reversed too.
            let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
            corners.map(|corner| {
                let placed = to_world.transform_point3(Vec3::from(corner).as_dvec3());
                without_negative_zero(placed.as_vec3().to_array())
            })
        };
        let mut placed = Vec::new();
        placed.try_reserve_exact(self.triangle_count()).map_err(|_| NodeProblem::TooManyTriangles)?;
        match &self.shape {
            Shape::Triangles(triangles) => placed.extend(triangles.iter().copied().map(place)),
            Shape::Indexed { vertices, indices } => {
                let (triples, []) = indices.as_chunks::<3>() else {
                    return Err(NodeProblem::PartialTriangle);
                };
                if let Some(&index) = indices.iter().find(|&&index| index as usize >= vertices.len()) {
                    return Err(NodeProblem::IndexOutOfRange { index, vertices: vertices.len() });
                }
                placed
                    .extend(triples.iter().map(|triple| place(triple.map(|index| vertices[index as usize]))));
            }
        }
        Ok(Cow::Owned(placed))
    }

    fn triangle_count(&self) -> usize {
        match &self.shape {
            Shape::Indexed { indices, .. } => indices.len() / 3,
            Shape::Triangles(triangles) => triangles.len(),
        }
    }
}

impl fmt::Debug for Mesh<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut mesh = f.debug_struct("Mesh");
        mesh.field("triangles", &self.triangle_count()).field("transform", &self.transform).finish()
    }
}
