//! What a bake takes.

use crate::scene::Scene;

/// What a scene file holds.
#[derive(Debug, Clone, PartialEq)]
pub enum Level {
    Scene(Scene),
    Voxels(VoxelMap),
    Grid(GridMap),
}

/// A `.3dmap` file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct VoxelMap {
    pub size: [u32; 3],
    /// In the file's order. Each lies within `size`.
    pub blocked: Vec<[u32; 3]>,
}

/// A 2D `.map` file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GridMap {
    pub width: u32,
    pub height: u32,
    /// Row by row.
    pub blocked: Vec<bool>,
}
