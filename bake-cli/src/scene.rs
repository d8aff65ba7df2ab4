//! A level as the bake sees it: world-space triangles in metres, sorted by tag.

/// Three corners in world space.
pub type Triangle = [[f32; 3]; 3];

/// Everything that a scene file holds for navigation. Each list is sorted by name.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Scene {
    /// Untagged geometry, one part for each node with a mesh.
    pub statics: Vec<Part>,
    /// Nodes tagged `obstacle`, `door` or `window`.
    pub obstacles: Vec<Obstacle>,
    /// Volumes that name rooms.
    pub sectors: Vec<Part>,
    /// Volumes that give the space to bake.
    pub bounds: Vec<Part>,
    /// Geometry that nothing collides with.
    pub ignored: Vec<Part>,
    /// Named points.
    pub markers: Vec<Marker>,
    /// Things the user should hear about that do not stop a bake.
    pub warnings: Vec<String>,
}

/// The triangles of one node, or of a tagged node and its children.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Part {
    /// Unique within its list.
    pub name: String,
    pub triangles: Vec<Triangle>,
}

/// Geometry that stays out of the static grid.
#[derive(Debug, Clone, PartialEq)]
pub struct Obstacle {
    /// The mesh in its exported pose.
    pub part: Part,
    pub kind: ObstacleKind,
    /// The node's origin in world space.
    pub position: [f32; 3],
    /// The node's orientation in world space, as a unit quaternion `[x, y, z, w]`.
    pub rotation: [f32; 4],
    /// The mesh of a door or window when it is open. Empty if it is then gone.
    pub open: Vec<Triangle>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ObstacleKind {
    Prop,
    Door,
    Window,
}

/// A named point.
#[derive(Debug, Clone, PartialEq)]
pub struct Marker {
    pub name: String,
    pub position: [f32; 3],
}
