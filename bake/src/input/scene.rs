//! A level as the caller describes it.

use std::borrow::Cow;

use super::mesh::Mesh;

/// The nodes of a level, in any order. They are checked when the scene is baked.
///
/// A scene can borrow its names and geometry for `'a`. One that owns them all is a `Scene<'static>`, which can
/// be sent to a baking thread.
#[derive(Debug, Clone, Default)]
pub struct Scene<'a> {
    pub(super) nodes: Vec<Node<'a>>,
    pub(super) source: Source<'a>,
}

impl<'a> Scene<'a> {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a node.
    pub fn add(&mut self, node: Node<'a>) {
        self.nodes.push(node);
    }

    pub(crate) fn source(&self) -> Source<'a> {
        self.source
    }
}

impl<'a> Extend<Node<'a>> for Scene<'a> {
    fn extend<Nodes: IntoIterator<Item = Node<'a>>>(&mut self, nodes: Nodes) {
        self.nodes.extend(nodes);
    }
}

impl<'a> FromIterator<Node<'a>> for Scene<'a> {
    fn from_iter<Nodes: IntoIterator<Item = Node<'a>>>(nodes: Nodes) -> Self {
        Self { nodes: Vec::from_iter(nodes), source: Source::default() }
    }
}

/// What a mesh is to navigation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tag {
    /// Geometry that never moves.
    Static,
    /// A prop, which can be moved, copied and removed in play.
    Obstacle,
    /// A leaf that opens and closes. Its mesh is the closed pose.
    Door,
    /// Like a door, but [`Doors::all`](navbake_runtime::Doors::all) leaves it shut.
    Window,
    /// A volume that gives its name to the space within. Unless it is watertight, the box around it counts.
    Sector,
    /// The box around all nodes with this tag is the space to bake, unless the options give one.
    Bounds,
    /// Static geometry that no walker stands on: water, roofs, spikes.
    NoFloor,
}

/// One named thing in a level: a tagged mesh or a marker.
///
/// The map finds it by its name, and a rebake tells by it what has changed. So the name must not be empty, and
/// must be unique among the nodes of its kind. Obstacles, doors and windows are one kind.
#[derive(Debug, Clone)]
#[must_use]
pub struct Node<'a> {
    pub(super) name: Cow<'a, str>,
    pub(super) content: Content<'a>,
    pub(super) open: Option<Mesh<'a>>,
    pub(super) origin: Option<([f32; 3], [f32; 4])>,
}

#[derive(Debug, Clone)]
pub(super) enum Content<'a> {
    Mesh(Tag, Mesh<'a>),
    Marker([f32; 3]),
}

impl<'a> Node<'a> {
    /// A mesh with a tag.
    pub fn new(name: impl Into<Cow<'a, str>>, tag: Tag, mesh: Mesh<'a>) -> Self {
        Self { name: name.into(), content: Content::Mesh(tag, mesh), open: None, origin: None }
    }

    /// A named point. The space around it counts as played in, even if it is sealed.
    pub fn marker(name: impl Into<Cow<'a, str>>, position: [f32; 3]) -> Self {
        Self { name: name.into(), content: Content::Marker(position), open: None, origin: None }
    }

    /// Gives a door or a window the mesh that it has when open. Without one, it is then gone.
    pub fn open_pose(self, mesh: Mesh<'a>) -> Self {
        Self { open: Some(mesh), ..self }
    }

    /// Says where an obstacle, a door or a window stands: its pose in the map, from which it is moved in play.
    ///
    /// This moves no triangle. `rotation` is a unit quaternion `[x, y, z, w]`. Both default to those of the mesh's
    /// transform, so only a mesh that is already in world space needs this.
    pub fn origin(self, position: [f32; 3], rotation: [f32; 4]) -> Self {
        Self { origin: Some((position, rotation)), ..self }
    }
}

/// The kind of file that the command read a scene from.
#[derive(Debug, Clone, Copy)]
#[doc(hidden)]
pub enum Source<'a> {
    /// Meshes, with the metres in one unit of the file. The map only records that: the nodes are scaled already.
    Meshes { scale: f64 },
    /// A benchmark map of voxels one metre wide. The blocked ones lie within `size`.
    Voxels { size: [u32; 3], blocked: &'a [[u32; 3]] },
    /// A 2D benchmark map of squares one metre wide, row by row.
    Grid { size: [u32; 2], blocked: &'a [bool] },
}

impl Default for Source<'_> {
    fn default() -> Self {
        Self::Meshes { scale: 1.0 }
    }
}

impl<'a> Source<'a> {
    /// A scene from this source, with no nodes yet.
    pub fn into_scene(self) -> Scene<'a> {
        Scene { nodes: Vec::new(), source: self }
    }
}
