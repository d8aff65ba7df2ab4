//! Reads scene files: glTF levels and Moving AI benchmark maps.
//!
//! A glTF file goes through these stages: `document` parses it, `hierarchy` checks the node tree,
//! `roles` finds the colliders and triggers, `grouping` sorts the nodes into groups by their tags,
//! `meshes` opens their geometry, and `assemble` turns each group into world-space triangles.

mod accessor;
mod animation;
mod assemble;
mod buffers;
mod clips;
mod colliders;
mod container;
mod document;
mod doors;
mod draco;
mod error;
mod extensions;
mod files;
mod geometry;
mod globs;
mod grouping;
mod groups;
mod hierarchy;
mod hinges;
mod hull;
mod instances;
mod limits;
mod meshes;
mod moving_ai;
mod names;
mod namesakes;
mod physics;
mod pieces;
mod prefabs;
mod primitive;
mod properties;
mod roles;
mod shapes;
mod skin;
mod sorting;
mod spelling;
mod tags;
mod traversals;
mod uri;

use std::path::Path;

pub use error::{ImportError, Problem};
pub use moving_ai::{GridMap, VoxelMap, read_grid_map, read_voxel_map};

use crate::scene::Scene;
use buffers::Buffers;
use document::Document;
use geometry::Geometry;
use hierarchy::Hierarchy;

/// How to read a glTF scene. The lists are globs on node names.
#[derive(Debug, Clone, PartialEq)]
pub struct ImportOptions {
    /// Metres per scene unit, above zero.
    pub scale: f64,
    pub ignore: Vec<String>,
    pub obstacle: Vec<String>,
    pub door: Vec<String>,
    pub window: Vec<String>,
    pub nofloor: Vec<String>,
    pub navarea: Vec<String>,
    pub navfrom: Vec<String>,
    pub navto: Vec<String>,
    pub navstart: Vec<String>,
    /// Each is `AREA:GLOB`.
    pub area: Vec<String>,
    /// The meshes that are colliders, though the file does not say so.
    pub collider: Vec<String>,
    /// Whether to leave out the meshes that are only drawn.
    pub colliders_only: bool,
}

impl Default for ImportOptions {
    fn default() -> Self {
        Self {
            scale: 1.0,
            ignore: Vec::new(),
            obstacle: Vec::new(),
            door: Vec::new(),
            window: Vec::new(),
            nofloor: Vec::new(),
            navarea: Vec::new(),
            navfrom: Vec::new(),
            navto: Vec::new(),
            navstart: Vec::new(),
            area: Vec::new(),
            collider: Vec::new(),
            colliders_only: false,
        }
    }
}

/// What a scene file holds.
#[derive(Debug, Clone, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "there is one at a time")]
pub enum Level {
    Scene(Scene),
    Voxels(VoxelMap),
    Grid(GridMap),
}

/// Refuses a glob that is not valid, before any scene is read.
pub fn check_globs(options: &ImportOptions) -> Result<(), Problem> {
    globs::Globs::new(options).map(drop)
}

/// Reads a `.3dmap` or a `.map` by its extension, and any other file as glTF.
pub fn read_level(path: &Path, options: &ImportOptions) -> Result<Level, ImportError> {
    read_by_extension(path, options).map_err(|error| error.in_file(path))
}

fn read_by_extension(path: &Path, options: &ImportOptions) -> Result<Level, ImportError> {
    let bytes = files::read(path)?;
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    files::refuse_foreign_extension(&extension)?;
    match extension.as_str() {
        "3dmap" => read_voxel_map(&bytes).map(Level::Voxels),
        "map" => read_grid_map(&bytes).map(Level::Grid),
        _ => read_gltf(&bytes, path.parent().unwrap_or(Path::new("")), options).map(Level::Scene),
    }
}

/// Reads the bytes of a `.gltf` or `.glb` file whose external buffers are relative to `folder`.
pub fn read_gltf(bytes: &[u8], folder: &Path, options: &ImportOptions) -> Result<Scene, ImportError> {
    if !(options.scale.is_finite() && options.scale > 0.0) {
        return Err(Problem::Scale(options.scale).into());
    }
    let (document, binary_chunk) = Document::parse(bytes)?;
    let mut warnings = Vec::from_iter(document.unread_scenes_warning());
    let hierarchy = Hierarchy::new(&document, options.scale)?;
    let groups = grouping::group_nodes(&document, &hierarchy, options, &mut warnings)?;
    let buffers = Buffers::new(&document, binary_chunk, folder, bytes.len() as u64)?;
    let pieces: Vec<_> = groups.iter().flat_map(|group| &group.pieces).collect();
    let meshes = meshes::open_meshes(&buffers, &hierarchy, &pieces, &mut warnings)?;
    let geometry =
        Geometry { document: &document, buffers: &buffers, hierarchy: &hierarchy, meshes, extent: None };
    let scale = Some(options.scale).filter(|&scale| scale != 1.0);
    Ok(Scene { scale, ..assemble::assemble(geometry, groups, warnings)? })
}
