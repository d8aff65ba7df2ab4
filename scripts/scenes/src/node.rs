//! A named place in the scene, with an optional mesh and children.

use std::sync::Arc;

use glam::{Affine3A, Quat};
use serde_json::{Map, Value};

use crate::angle::sin_cos;
use crate::{Mesh, Point, Triangle};

pub(crate) const NO_ROTATION: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// A glTF node. Its transform is relative to its parent.
#[derive(Debug, Clone)]
pub struct Node {
    /// The name as written, with any tag suffix.
    pub name: String,
    /// What the node draws.
    pub mesh: Option<Arc<Mesh>>,
    /// Where its origin is.
    pub translation: Point,
    /// A unit quaternion, `[x, y, z, w]`.
    pub rotation: [f32; 4],
    /// A factor for each axis. A negative one mirrors.
    pub scale: [f32; 3],
    /// Custom properties, such as tags.
    pub extras: Map<String, Value>,
    /// The nodes that move with it.
    pub children: Vec<Node>,
}

impl Node {
    /// A node at the origin that draws a `Mesh`, or shares an `Arc<Mesh>`.
    pub fn new(name: impl Into<String>, mesh: impl Into<Arc<Mesh>>) -> Self {
        Self { mesh: Some(mesh.into()), ..Self::group(name) }
    }

    /// A node at the origin that draws a closed box.
    pub fn cuboid(name: impl Into<String>, min: Point, max: Point) -> Self {
        Self::new(name, Mesh::cuboid(min, max))
    }

    /// A named point.
    pub fn marker(name: impl Into<String>, position: Point) -> Self {
        Self::group(name).at(position)
    }

    /// A node with no mesh, to hold children.
    pub fn group(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            mesh: None,
            translation: [0.0; 3],
            rotation: NO_ROTATION,
            scale: [1.0; 3],
            extras: Map::new(),
            children: Vec::new(),
        }
    }

    /// Sets the translation.
    #[must_use]
    pub fn at(self, translation: Point) -> Self {
        Self { translation, ..self }
    }

    /// Sets the rotation to a unit quaternion, `[x, y, z, w]`.
    #[must_use]
    pub fn rotated(self, rotation: [f32; 4]) -> Self {
        Self { rotation, ..self }
    }

    /// Sets the rotation to a turn about Y. A quarter turn takes +Z to +X.
    #[must_use]
    pub fn turned(self, degrees: f32) -> Self {
        let (sin, cos) = sin_cos(degrees / 2.0);
        self.rotated([0.0, sin, 0.0, cos])
    }

    /// Sets the scale.
    #[must_use]
    pub fn scaled(self, scale: [f32; 3]) -> Self {
        Self { scale, ..self }
    }

    /// Sets a custom property.
    #[must_use]
    pub fn extra(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.extras.insert(key.to_owned(), value.into());
        self
    }

    /// Sets the `nav` property to a tag such as `door` or `obstacle`.
    #[must_use]
    pub fn tagged(self, tag: &str) -> Self {
        self.extra("nav", tag)
    }

    /// Adds a child.
    #[must_use]
    pub fn child(mut self, child: Node) -> Self {
        self.children.push(child);
        self
    }

    /// The triangles of the node and its descendants, in its parent's space.
    pub fn triangles(&self) -> Vec<Triangle> {
        let rotation = Quat::from_array(self.rotation);
        let to_parent =
            Affine3A::from_scale_rotation_translation(self.scale.into(), rotation, self.translation.into());
        let own = self.mesh.iter().flat_map(|mesh| mesh.triangles());
        own.chain(self.children.iter().flat_map(Self::triangles))
            .map(|triangle| triangle.map(|corner| to_parent.transform_point3(corner.into()).into()))
            .collect()
    }

    pub(crate) fn triangle_count(&self) -> usize {
        let own = self.mesh.as_deref().map_or(0, Mesh::triangle_count);
        own + self.children.iter().map(Self::triangle_count).sum::<usize>()
    }
}
