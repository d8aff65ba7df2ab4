//! The words that tell which sector each voxel of a cell lies in.

use bytemuck::{Pod, Zeroable};

const IS_SECTOR: u32 = 1 << 31;
const IS_DEFAULT: u32 = 1 << 30;
/// A pocket has all of these bits set.
const SECTOR_BITS: u32 = IS_DEFAULT - 1;
const COORDINATE_BITS: usize = 5;

/// A [`Labelling`] as it is stored. A cell's words are each of its sectors, followed by that one's boxes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct LabelWord(u32);

/// What a [`LabelWord`] says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Labelling {
    /// The boxes that follow are this sector's.
    Sector {
        /// `NONE` for a pocket.
        sector: u32,
        /// Whether it has the voxels that no box accounts for. One sector of each cell does.
        is_default: bool,
    },
    /// The least and the greatest voxel of a box, relative to the block. Each coordinate is under 32.
    Box([[u8; 3]; 2]),
}

impl LabelWord {
    /// The inverse of [`Self::unpack`].
    #[inline]
    pub fn pack(labelling: Labelling) -> Self {
        match labelling {
            Labelling::Sector { sector, is_default } => {
                Self(IS_SECTOR | (u32::from(is_default) * IS_DEFAULT) | (sector & SECTOR_BITS))
            }
            Labelling::Box(corners) => {
                let coordinates = corners.as_flattened().iter();
                Self(coordinates.rfold(0, |word, &at| word << COORDINATE_BITS | u32::from(at)))
            }
        }
    }

    /// Every word says something, so a damaged one needs no check.
    #[inline(always)]
    pub fn unpack(self) -> Labelling {
        if self.0 & IS_SECTOR != 0 {
            let sector = if self.0 & SECTOR_BITS == SECTOR_BITS { u32::MAX } else { self.0 & SECTOR_BITS };
            return Labelling::Sector { sector, is_default: self.0 & IS_DEFAULT != 0 };
        }
        let at = |index: usize| (self.0 >> (COORDINATE_BITS * index)) as u8 & 31;
        Labelling::Box([[at(0), at(1), at(2)], [at(3), at(4), at(5)]])
    }

    /// `None` for a box.
    #[inline]
    pub fn sector(self) -> Option<u32> {
        if let Labelling::Sector { sector, .. } = self.unpack() { Some(sector) } else { None }
    }

    /// The same word for another sector. A box stays as it is.
    #[inline]
    pub fn with_sector(self, sector: u32) -> Self {
        if self.0 & IS_SECTOR == 0 { self } else { Self((self.0 & !SECTOR_BITS) | (sector & SECTOR_BITS)) }
    }
}
