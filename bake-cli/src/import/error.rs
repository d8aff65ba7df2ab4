//! Why a scene file was refused.

use std::fmt;
use std::path::{Path, PathBuf};

/// A [`Problem`] and where it is.
#[derive(Debug, Clone, PartialEq)]
pub struct ImportError {
    pub file: Option<PathBuf>,
    /// The node at fault: its quoted name, or its number if it has none.
    pub node: Option<String>,
    pub problem: Problem,
}

/// The cause of an [`ImportError`]. Each message says what to do about it.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Problem {
    #[error("cannot read the file: {0}")]
    Unreadable(String),
    #[error("the file is empty; export it again")]
    Empty,
    #[error(
        "this is a Git LFS pointer, not the file itself; run `git lfs pull`, or in CI check out with LFS on"
    )]
    LfsPointer,
    #[error(
        "this is {0}, not glTF; export it as glTF 2.0 (.glb or .gltf), in Blender with File > Export > glTF 2.0"
    )]
    ForeignFormat(&'static str),
    #[error("this is a baked map, not a scene; give the .glb or .gltf file that it was baked from")]
    BakedMap,
    #[error("this is not a glTF file; a scene is a .glb, a .gltf in UTF-8, or a Moving AI .3dmap or .map")]
    NotGltf,
    #[error("the file needs glTF {0}, and only 2.0 is read; export it as glTF 2.0")]
    Version(String),
    #[error("the file requires the extension {0}, which may change its geometry; export it without that")]
    RequiredExtension(String),
    #[error("buffer file {} is missing; copy it there from the export, or export a single .glb", .0.display())]
    MissingBuffer(PathBuf),
    #[error("buffer file {}: {problem}", path.display())]
    BufferFile { path: PathBuf, problem: Box<Problem> },
    #[error("buffer {0:?} is not a relative path in UTF-8; put the file beside the scene, or export a .glb")]
    BufferUri(String),
    #[error("{0}; the file is damaged or its exporter is at fault, so export it again")]
    Malformed(String),
    #[error(
        "a coordinate is NaN, infinite or too large; mend the vertices or the transform, or delete the node"
    )]
    NotFinite,
    #[error("{key} is {found}, but must be {expected}")]
    Property { key: &'static str, found: String, expected: &'static str },
    #[error("it is one end of a traversal, and the other is missing; add an empty named {partner:?}")]
    LoneEnd { partner: String },
    #[error(
        "several ends of traversals are named {name:?}; number each pair, or give it a parent of its own"
    )]
    AmbiguousEnd { name: String },
    #[error(
        "only colliders are to be baked, but it has none; export its physics, end meshes' names in -col, or pick them with a collider glob"
    )]
    NoColliders,
    #[error("{found} {what} is past the limit of {limit}; {advice}")]
    Limit { what: &'static str, found: u64, limit: u64, advice: &'static str },
    #[error("cannot get {0} bytes of memory; split or simplify the level, or bake with more memory")]
    OutOfMemory(u64),
    #[error("line {line}: {cause}")]
    MapLine { line: usize, cause: String },
    #[error("the scale is {0}, but must be a number of metres per scene unit above zero")]
    Scale(f64),
    #[error("the {tag} glob {glob:?} is not valid: {cause}")]
    Glob { tag: &'static str, glob: String, cause: String },
}

/// A [`Problem::Malformed`] with a formatted cause.
macro_rules! malformed {
    ($($cause:tt)*) => { $crate::import::Problem::Malformed(format!($($cause)*)) };
}
pub(super) use malformed;

impl ImportError {
    pub(super) fn in_file(self, path: &Path) -> Self {
        Self { file: Some(path.to_owned()), ..self }
    }
}

impl From<Problem> for ImportError {
    fn from(problem: Problem) -> Self {
        Self { file: None, node: None, problem }
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(formatter, "{}: ", file.display())?;
        }
        if let Some(node) = &self.node {
            write!(formatter, "node {node}: ")?;
        }
        self.problem.fmt(formatter)
    }
}

impl std::error::Error for ImportError {}
