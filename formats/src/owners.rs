//! The numbers that tell what a solid belongs to.

use bytemuck::{Pod, Zeroable};

/// The low bits of a number tell the pose, and the rest are the obstacle's index.
const POSE_BITS: u32 = 2;
const CLOSED_LEAF: u32 = 0;
const OPEN_LEAF: u32 = 1;
const PROP: u32 = 2;
const AREA: u32 = 3;
const STATIC: u32 = u32::MAX;

/// The leaf of a door or window in one of its two poses, or an area.
///
/// A piece of free space lists the gates whose leaf would stand in it. It is blocked while one does. In a
/// world's painted free space it also lists the areas that it lies in. No map stores those.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Gate(u32);

impl Gate {
    /// The closed leaf of the obstacle with this index.
    #[inline]
    pub fn closed(door: u32) -> Self {
        Self(door << POSE_BITS | CLOSED_LEAF)
    }

    /// The open leaf of the obstacle with this index.
    #[inline]
    pub fn open(door: u32) -> Self {
        Self(door << POSE_BITS | OPEN_LEAF)
    }

    /// The area whose name has this hash.
    #[inline]
    pub fn area(hash: u64) -> Self {
        Self(((hash ^ hash >> 32) as u32) << POSE_BITS | AREA)
    }

    /// Whether it is an area, and so has no door and no pose.
    #[inline]
    pub fn is_area(self) -> bool {
        self.0 & AREA == AREA
    }

    /// The index of its door or window among the map's obstacles.
    #[inline]
    pub fn door(self) -> u32 {
        self.0 >> POSE_BITS
    }

    /// Whether the leaf stands here while the door is open, and not while it is closed.
    #[inline]
    pub fn is_open_pose(self) -> bool {
        self.0 & OPEN_LEAF != 0
    }
}

/// What the voxels of a [`Stamp`](crate::records::Stamp) belong to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StampOwner {
    /// The untagged geometry.
    Static,
    /// One pose of a door or window.
    Leaf(Gate),
    /// The prop with this index among the map's obstacles.
    Prop(u32),
}

impl StampOwner {
    /// Reads [`Stamp::owner`](crate::records::Stamp::owner).
    #[inline]
    pub fn from_bits(bits: u32) -> Self {
        match bits {
            STATIC => Self::Static,
            _ if bits & PROP == 0 => Self::Leaf(Gate(bits)),
            _ => Self::Prop(bits >> POSE_BITS),
        }
    }

    /// The inverse of [`Self::from_bits`].
    #[inline]
    pub fn to_bits(self) -> u32 {
        match self {
            Self::Static => STATIC,
            Self::Leaf(gate) => gate.0,
            Self::Prop(index) => index << POSE_BITS | PROP,
        }
    }

    /// The stamps of a block are sorted by this: the static geometry first, then by obstacle and pose.
    #[inline]
    pub fn order(self) -> u32 {
        self.to_bits().wrapping_add(1)
    }

    /// `None` unless it is a leaf.
    #[inline]
    pub fn gate(self) -> Option<Gate> {
        if let Self::Leaf(gate) = self { Some(gate) } else { None }
    }

    /// The index of its prop, door or window. `None` for the static geometry.
    #[inline]
    pub fn obstacle(self) -> Option<u32> {
        match self {
            Self::Static => None,
            Self::Leaf(gate) => Some(gate.door()),
            Self::Prop(index) => Some(index),
        }
    }

    /// Whether rooms end at it: at the static geometry and at closed leaves, but not at furniture.
    #[inline]
    pub fn bounds_rooms(self) -> bool {
        match self {
            Self::Static => true,
            Self::Leaf(gate) => !gate.is_open_pose(),
            Self::Prop(_) => false,
        }
    }
}
