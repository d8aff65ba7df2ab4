//! What a voxel belongs to before sectors are settled.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Label {
    /// The core of this number grew over it first.
    Room(u32),
    /// It is in the sector volume of this index.
    Named(u32),
    /// It is in the closed leaf of the obstacle of this index.
    Leaf(u32),
    /// No core grew over it.
    Leftover,
}

impl Label {
    /// As a number, to travel in a piece's `sector`. The low two bits tell the variant.
    pub fn pack(self) -> u32 {
        match self {
            Self::Room(number) => number << 2,
            Self::Named(index) => index << 2 | 1,
            Self::Leaf(index) => index << 2 | 2,
            Self::Leftover => 3,
        }
    }

    pub fn unpack(packed: u32) -> Self {
        match packed & 3 {
            0 => Self::Room(packed >> 2),
            1 => Self::Named(packed >> 2),
            2 => Self::Leaf(packed >> 2),
            _ => Self::Leftover,
        }
    }
}
