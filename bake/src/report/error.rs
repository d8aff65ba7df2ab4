//! Why a bake gave no map.

use navbake_runtime::WorldError;

use super::warning::Warning;

/// Why a bake gave no map. Each message names the node to blame or the setting to change.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum BakeError {
    /// The flag given to [`Bake::cancel_on`](crate::Bake::cancel_on) was set.
    Cancelled,
    /// A setting is out of range.
    #[non_exhaustive]
    InvalidSetting {
        /// Which one.
        setting: Setting,
        /// Its value, as text.
        found: String,
    },
    /// Two agents have the same name.
    #[non_exhaustive]
    DuplicateAgent {
        /// That name.
        agent: String,
    },
    /// There are more agents than a map holds.
    #[non_exhaustive]
    TooManyAgents {
        /// How many there are.
        found: usize,
        /// How many a map holds.
        limit: usize,
    },
    /// An agent spans too many voxels.
    #[non_exhaustive]
    AgentTooLarge {
        /// Its name.
        agent: String,
        /// Its radius, height or step.
        setting: Setting,
        /// That length in voxels.
        voxels: f64,
        /// The most voxels allowed.
        limit: u32,
        /// A voxel size that would do, in metres.
        voxel_size: f64,
    },
    /// A node cannot be baked as it is.
    #[non_exhaustive]
    InvalidNode {
        /// Its name.
        node: String,
        /// What is wrong with it.
        problem: NodeProblem,
    },
    /// The box around an obstacle or a sector volume overlaps too many blocks of 32³ voxels.
    #[non_exhaustive]
    NodeTooLarge {
        /// Its name.
        node: String,
        /// How many it overlaps.
        blocks: u64,
        /// The most allowed for its tag.
        limit: u64,
    },
    /// No world could hold a volume or a floor of an area.
    #[non_exhaustive]
    AreaRefused {
        /// Its node's name.
        node: String,
        /// Why not.
        reason: WorldError,
    },
    /// The names of two obstacles, areas or traversals hash to the same handle.
    #[non_exhaustive]
    HandleClash {
        /// Those names.
        nodes: [String; 2],
    },
    /// The scene has no triangles, and the options give no bounds.
    EmptyScene,
    /// The level passes a limit at this voxel size. Nothing large was allocated.
    #[non_exhaustive]
    TooLarge {
        /// The limit that it passes, in words.
        excess: String,
        /// The likely reason, if one stands out.
        cause: Option<Warning>,
        /// A voxel size that would do, in metres, if there is one.
        voxel_size: Option<f64>,
    },
    /// The level is within the limits, but not with the margin that its agents need around it.
    MarginTooLarge,
    /// `start` names a marker that the scene does not have.
    #[non_exhaustive]
    UnknownStart {
        /// That name.
        marker: String,
    },
}

/// A field of [`BakeOptions`](crate::BakeOptions) or of an [`AgentSpec`](crate::AgentSpec).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Setting {
    /// `voxel_size`.
    VoxelSize,
    /// `bounds`.
    Bounds,
    /// `doorway`.
    Doorway,
    /// `sector_size`.
    SectorSize,
    /// An agent's `name`.
    AgentName,
    /// An agent's `radius`.
    Radius,
    /// A walker's `height`.
    Height,
    /// A walker's `step`.
    Step,
    /// A walker's `slope`.
    Slope,
    /// A walker's `cell_width`.
    CellWidth,
    /// A walker's `drop`.
    Drop,
    /// A walker's `climb`.
    Climb,
    /// A walker's `jump`.
    Jump,
    /// `start`.
    Start,
}

/// What is wrong with a node.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NodeProblem {
    /// Its name is empty.
    #[error("its name is empty")]
    EmptyName,
    /// Another node of its kind has its name. Obstacles, doors and windows are one kind.
    #[error("another node of its kind has the same name")]
    DuplicateName,
    /// A point is NaN or infinite, or becomes so when it is transformed.
    #[error("it has a point that is not finite")]
    NotFinite,
    /// The number of indices is no multiple of three.
    #[error("its number of indices is no multiple of 3")]
    PartialTriangle,
    /// An index is past the last vertex.
    #[error("it has the index {index} and only {vertices} vertices")]
    #[non_exhaustive]
    IndexOutOfRange {
        /// The index.
        index: u32,
        /// The number of vertices.
        vertices: usize,
    },
    /// Its transform has a number that is not finite, or a last row other than `0, 0, 0, 1`.
    #[error("its transform must be finite and affine, with the translation in the last column")]
    InvalidTransform,
    /// The rotation given to [`Node::origin`](crate::Node::origin) is no unit quaternion.
    #[error("its rotation is no unit quaternion")]
    InvalidRotation,
    /// It has an open pose, and is no door or window.
    #[error("only a door or a window has an open pose")]
    NeedlessOpenPose,
    /// It has an origin, and is no obstacle, door, window or area.
    #[error("only an obstacle, a door, a window or an area has an origin")]
    NeedlessOrigin,
    /// It has over 2²⁸ triangles, or there is no memory for a copy of them.
    #[error("it has too many triangles")]
    TooManyTriangles,
    /// The name of its area is empty.
    #[error("the name of its area is empty")]
    EmptyArea,
    /// Its ground has an area, and it is neither [`Static`](crate::Tag::Static) nor an obstacle.
    #[error("only a static mesh or an obstacle that walkers stand on can give its ground an area")]
    NeedlessGroundArea,
    /// It is a traversal whose kind is empty.
    #[error("its kind is empty")]
    EmptyKind,
    /// It is a traversal whose cost is out of range.
    #[error("its cost must be from 0 to 1000000000")]
    InvalidCost,
}
