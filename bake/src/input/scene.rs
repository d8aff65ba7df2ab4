//! A level as the caller describes it.

use std::borrow::Cow;

use navbake_runtime::Traversal;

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

/// One named thing in a level: a tagged mesh, a marker, a part of an area or a traversal.
///
/// The map finds it by its name, and a rebake tells by it what has changed. So the name must not be empty, and
/// must be unique among the nodes of its kind. Obstacles, doors and windows are one kind. So are all the
/// nodes that have an area.
#[derive(Debug, Clone)]
#[must_use]
pub struct Node<'a> {
    pub(super) name: Cow<'a, str>,
    pub(super) content: Content<'a>,
    pub(super) open: Option<Mesh<'a>>,
    pub(super) origin: Option<([f32; 3], [f32; 4])>,
    pub(super) ground_area: Option<Cow<'a, str>>,
    pub(super) alias: Option<&'a str>,
}

#[derive(Debug, Clone)]
pub(super) enum Content<'a> {
    Mesh(Tag, Mesh<'a>),
    Marker([f32; 3]),
    Start([f32; 3]),
    /// The area's name, and a volume of it.
    Area(Cow<'a, str>, Mesh<'a>),
    Traversal(Traversal),
}

impl<'a> Node<'a> {
    /// A mesh with a tag.
    pub fn new(name: impl Into<Cow<'a, str>>, tag: Tag, mesh: Mesh<'a>) -> Self {
        Self::of(name.into(), Content::Mesh(tag, mesh))
    }

    /// A named point. The space around it counts as played in, even if it is sealed.
    pub fn marker(name: impl Into<Cow<'a, str>>, position: [f32; 3]) -> Self {
        Self::of(name.into(), Content::Marker(position))
    }

    /// A marker where play starts. An agent's [main region](navbake_runtime::Map::main_region) is the one with
    /// the most of these, unless [`BakeOptions::start`](crate::BakeOptions::start) is set.
    pub fn start(name: impl Into<Cow<'a, str>>, position: [f32; 3]) -> Self {
        Self::of(name.into(), Content::Start(position))
    }

    /// A volume that belongs to `area`, which a request can give a [cost](navbake_runtime::Costs).
    ///
    /// It is not solid, and does not stretch the bounds. Unless it is watertight or a level sheet, the box around
    /// it counts.
    pub fn area(name: impl Into<Cow<'a, str>>, area: impl Into<Cow<'a, str>>, mesh: Mesh<'a>) -> Self {
        Self::of(name.into(), Content::Area(area.into(), mesh))
    }

    /// A ladder, a lift or a teleport. The node has the traversal's name.
    pub fn traversal(traversal: Traversal) -> Self {
        Self::of(traversal.name.clone().into(), Content::Traversal(traversal))
    }

    /// Makes the ground on a static mesh or an obstacle belong to `area`.
    ///
    /// In play that ground has a [handle of its own](navbake_runtime::Map::area), so move it with its obstacle.
    pub fn ground_area(self, area: impl Into<Cow<'a, str>>) -> Self {
        Self { ground_area: Some(area.into()), ..self }
    }

    /// Gives a door or a window the mesh that it has when open. Without one, it is then gone.
    pub fn open_pose(self, mesh: Mesh<'a>) -> Self {
        Self { open: Some(mesh), ..self }
    }

    /// Says where an obstacle, a door, a window or an area stands: its pose in the map, from which it is moved in play.
    ///
    /// This moves no triangle. `rotation` is a unit quaternion `[x, y, z, w]`. Both default to those of the mesh's
    /// transform, so only a mesh that is already in world space needs this.
    pub fn origin(self, position: [f32; 3], rotation: [f32; 4]) -> Self {
        Self { origin: Some((position, rotation)), ..self }
    }

    /// For the command's importer: a second name of an obstacle, which no other has.
    #[doc(hidden)]
    pub fn alias(self, alias: Option<&'a str>) -> Self {
        Self { alias, ..self }
    }

    fn of(name: Cow<'a, str>, content: Content<'a>) -> Self {
        Self { name, content, open: None, origin: None, ground_area: None, alias: None }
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
