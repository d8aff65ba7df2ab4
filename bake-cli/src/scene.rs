//! A level as it was imported: world-space triangles in metres, sorted by tag.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
pub use navbake_bake::internals::bounds_of;
use navbake_runtime::Traversal;

/// Three corners in world space.
pub type Triangle = [[f32; 3]; 3];

/// Everything that a scene file holds for navigation. Each list is sorted by name.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Scene {
    /// Geometry that never moves, one part for each node with a mesh.
    pub statics: Vec<Part>,
    /// The names of those of `statics` that are tagged `nofloor`.
    pub nofloor: BTreeSet<String>,
    /// For those of `statics` whose ground belongs to an area, that area by their name.
    pub ground_areas: BTreeMap<String, String>,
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
    /// Volumes that belong to areas. None has the name of a mesh whose ground does.
    pub areas: Vec<AreaVolume>,
    /// Each from a pair of nodes tagged `navfrom` and `navto`.
    pub traversals: Vec<Traversal>,
    /// The size of the nodes' meshes, if the parts have colliders besides those or in their place.
    pub drawn: Option<Measure>,
    /// The metres in one unit of the file, unless that is 1.
    pub scale: Option<f64>,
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
    /// The mesh as exported, or that of a door or window when it is closed.
    pub part: Part,
    pub kind: ObstacleKind,
    /// The node's origin in world space.
    pub position: [f32; 3],
    /// The node's orientation in world space, as a unit quaternion `[x, y, z, w]`.
    pub rotation: [f32; 4],
    /// The mesh of a door or window when it is open. Empty if it is then gone.
    pub open: Vec<Triangle>,
    /// The area that the ground on a prop belongs to.
    pub ground_area: Option<String>,
    /// A second name that it answers to. No other obstacle has it, as a name or as an alias.
    pub alias: Option<String>,
}

/// A node tagged `navarea`.
#[derive(Debug, Clone, PartialEq)]
pub struct AreaVolume {
    pub part: Part,
    pub area: String,
    /// As for an [`Obstacle`].
    pub position: [f32; 3],
    pub rotation: [f32; 4],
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
    /// Whether it is tagged `navstart`.
    pub is_start: bool,
}

/// The size of a whole scene.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Measure {
    pub triangles: u64,
    /// The least and greatest corner, if there is any triangle.
    pub bounds: Option<[[f32; 3]; 2]>,
    /// In square metres.
    pub surface_area: f64,
}

impl Scene {
    /// Every part, whatever its tag, with doors and windows closed.
    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        let obstacles = self.obstacles.iter().map(|obstacle| &obstacle.part);
        let volumes = self.sectors.iter().chain(&self.bounds).chain(self.areas.iter().map(|area| &area.part));
        self.statics.iter().chain(obstacles).chain(volumes).chain(&self.ignored)
    }

    /// The name of each mesh whose ground belongs to an area, and that area.
    pub fn grounds(&self) -> impl Iterator<Item = (&str, &str)> {
        let props =
            self.obstacles.iter().filter_map(|prop| Some((&prop.part.name, prop.ground_area.as_ref()?)));
        self.ground_areas.iter().chain(props).map(|(name, area)| (name.as_str(), area.as_str()))
    }

    /// Measures the meshes of the file's nodes, whatever their tags.
    pub fn measure(&self) -> Measure {
        self.drawn.unwrap_or_else(|| Measure::of(self.parts().map(|part| &part.triangles[..])))
    }
}

impl Measure {
    pub fn of<T: AsRef<[Triangle]>>(meshes: impl IntoIterator<Item = T>) -> Self {
        let mut total = Self::default();
        for mesh in meshes {
            let triangles = mesh.as_ref();
            total.triangles += triangles.len() as u64;
            total.bounds = total.bounds.into_iter().chain(bounds_of(triangles)).reduce(enclose);
            total.surface_area = triangles.iter().fold(total.surface_area, |sum, t| sum + area_of(t));
        }
        total
    }
}

fn enclose([a_min, a_max]: [[f32; 3]; 2], [b_min, b_max]: [[f32; 3]; 2]) -> [[f32; 3]; 2] {
    [Vec3::from(a_min).min(b_min.into()).into(), Vec3::from(a_max).max(b_max.into()).into()]
}

fn area_of(triangle: &Triangle) -> f64 {
    let [a, b, c] = triangle.map(|corner| Vec3::from(corner).as_dvec3());
    (b - a).cross(c - a).length() / 2.0
}
