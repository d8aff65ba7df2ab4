//! Why a world refused a change.

use crate::map::{ObstacleId, TraversalId};

/// Why a change was refused. The world is then as it was.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum WorldError {
    /// The handle names nothing in this world: it was removed, or never given out.
    #[error("the handle names no obstacle of this world; it may have been removed")]
    #[non_exhaustive]
    Stale {
        /// The handle that was given.
        id: ObstacleId,
    },
    /// Only doors and windows open and close.
    #[error("the obstacle is not a door or a window")]
    #[non_exhaustive]
    NotADoor {
        /// The handle that was given.
        id: ObstacleId,
    },
    /// Doors and windows have two poses and no others.
    #[error("a door or window cannot be moved; remove it and add a copy")]
    #[non_exhaustive]
    NotMovable {
        /// The handle of the door or window.
        id: ObstacleId,
    },
    /// A position or rotation is NaN or infinite, or the rotation is all zeros.
    #[error("the position and rotation must be finite, and the rotation not zero")]
    InvalidPose,
    /// A size is negative, or a size or vertex is NaN or infinite.
    #[error("sizes must be finite and not negative, and vertices finite")]
    InvalidShape,
    /// A mesh's triangle names a vertex that it does not have.
    #[error("a triangle uses vertex {index}, which the mesh does not have")]
    #[non_exhaustive]
    InvalidIndex {
        /// The index that is past the last vertex.
        index: u32,
    },
    /// The box around the shape overlaps more than 65,536 blocks of the map, or extends from inside the map
    /// to more than two million voxels from the origin.
    #[error("the shape spans more than 65,536 blocks of 32 voxels or 2 million voxels; make it smaller")]
    TooLarge,
    /// The boxes around all the shapes of the world would overlap more than 1,048,576 blocks, summed.
    #[error("the world's shapes would span more than 1,048,576 blocks of 32 voxels in all; remove some")]
    Full,
    /// The triangles of a mesh cross more than 4,194,304 blocks of the map, summed.
    #[error("the mesh's triangles cross more than 4,194,304 blocks of 32 voxels in all; simplify it")]
    TooComplex,
    /// An area's name is empty, or has the same hash as that of another area, which is very rare.
    #[error("an area needs a name, and one whose hash no other area has; rename it")]
    InvalidAreaName,
    /// An end of a traversal is NaN or infinite, or its cost is out of range.
    #[error("a traversal's ends must be finite, and its cost from 0 to 1000000000")]
    InvalidTraversal,
    /// A traversal lists an agent that the map does not have.
    #[error("the map has no agent named {name:?}")]
    #[non_exhaustive]
    UnknownAgent {
        /// The name that was given.
        name: String,
    },
    /// The handle names no tagged or added traversal of this world.
    #[error("the handle names no traversal of this world; it may have been removed")]
    #[non_exhaustive]
    StaleTraversal {
        /// The handle that was given.
        id: TraversalId,
    },
}
