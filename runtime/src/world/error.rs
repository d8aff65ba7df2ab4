//! Why a world refused a change.

use crate::ObstacleId;

/// Why a change was refused. The world is then as it was.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WorldError {
    /// The handle names nothing in this world: it was removed, or belongs to another.
    #[error("the handle names no obstacle of this world; it may have been removed")]
    Stale(ObstacleId),
    /// Only doors and windows open and close.
    #[error("the obstacle is not a door or a window")]
    NotADoor(ObstacleId),
    /// Doors and windows have two poses and no others.
    #[error("a door or window cannot be moved; remove it and add a copy")]
    NotMovable(ObstacleId),
    /// A position or rotation is NaN or infinite, or the rotation is all zeros.
    #[error("the position and rotation must be finite, and the rotation not zero")]
    InvalidPose,
    /// A size is negative, or a size or vertex is NaN or infinite.
    #[error("sizes must be finite and not negative, and vertices finite")]
    InvalidShape,
    /// A mesh's triangle names this vertex, which it does not have.
    #[error("a triangle uses vertex {0}, which the mesh does not have")]
    InvalidIndex(u32),
    /// The box around the shape overlaps more than 65,536 blocks of the map, or reaches from inside the map
    /// to more than two million voxels from the origin.
    #[error("the shape spans more than 65,536 blocks of 32 voxels or 2 million voxels; make it smaller")]
    TooLarge,
}
