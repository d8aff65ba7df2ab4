//! A walker's free space, read column by column.
//!
//! A *column* is the voxels at one x and z. Around each floor that the walker can stand on, its free space is
//! a *band* of voxels. It can step from one column to the next exactly where their bands share a height.

use glam::{DVec2, DVec3, IVec2, IVec3, Vec3Swizzles};
use navbake_core::cells::CellView;
use navbake_core::grid::{BLOCK, BLOCK_SHIFT, bit_run, set_bits};
use navbake_core::ground::Gait;
use wide::i8x16;

use crate::space::{OpenSpace, column_of};

/// The free voxels around one floor of a column.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Band {
    /// The lowest.
    pub floor: i32,
    /// One past the highest.
    pub top: i32,
}

/// A view of a walker's space. It remembers the last `MEMORY` columns, a power of two.
pub struct Ground<'a, const MEMORY: usize = 8> {
    pub space: &'a OpenSpace<'a>,
    pub gait: &'a Gait,
    /// The block that was read last, and its cell.
    cell: Option<(IVec3, CellView<'a>)>,
    /// A direct-mapped cache of the free voxels of a column in one block. The key is x, the block's y, and z.
    columns: [(IVec3, u32); MEMORY],
}

impl<'a, const MEMORY: usize> Ground<'a, MEMORY> {
    /// `None` for a flyer.
    #[inline]
    pub fn remembering(space: &'a OpenSpace<'a>) -> Option<Self> {
        Some(Self { space, gait: space.gait()?, cell: None, columns: [(IVec3::MIN, 0); MEMORY] })
    }

    /// The free voxels of a column within one block, with a bit for each y.
    #[inline]
    fn bits(&mut self, column: IVec2, block_y: i32) -> u32 {
        let key = IVec3::new(column.x, block_y, column.y);
        // The low bits of each coordinate, so that nearby columns do not evict each other.
        let slot = (block_y & 1 | (column.x & 15) << 1 | (column.y & 15) << 5) as usize % MEMORY;
        if self.columns[slot].0 != key {
            self.columns[slot] = (key, self.read(column, block_y).unwrap_or(0));
        }
        self.columns[slot].1
    }

    fn read(&mut self, column: IVec2, block_y: i32) -> Option<u32> {
        let block = IVec3::new(column.x >> BLOCK_SHIFT, block_y, column.y >> BLOCK_SHIFT);
        if self.cell.as_ref().is_none_or(|(known, _)| *known != block) {
            self.cell = Some((block, self.space.cell_at(block)?));
        }
        let (_, cell) = self.cell.as_ref()?;
        let local = column & (BLOCK - 1);
        let mut bits = 0;
        // Sixteen boxes at a time, find those that the column runs through.
        for group in cell.contents.groups {
            let holds = |axis: usize, at: i32| {
                let at = i8x16::splat(at as i8);
                i8x16::from(group.max[axis]).simd_gt(at) & !i8x16::from(group.min[axis]).simd_gt(at)
            };
            for lane in set_bits((holds(0, local.x) & holds(2, local.y)).to_bitmask().into()) {
                if self.space.is_open(cell, group.piece[lane]) {
                    bits |= bit_run(group.min[1][lane] as u32, group.max[1][lane] as u32);
                }
            }
        }
        Some(bits)
    }

    /// The free voxels of a column from `low` up: `count` of them, from 1 to 64.
    #[inline]
    pub fn window(&mut self, column: IVec2, low: i32, count: i32) -> u64 {
        let first = low >> BLOCK_SHIFT;
        // 64 voxels can lie in three blocks.
        let mut bits = 0u128;
        for block_y in first..((low + count - 1) >> BLOCK_SHIFT) + 1 {
            bits |= u128::from(self.bits(column, block_y)) << ((block_y - first) * BLOCK);
        }
        (bits >> (low & (BLOCK - 1))) as u64 & u64::MAX >> (64 - count)
    }

    /// The band of `column` that shares a height with `band`. Bands lie too far apart for there to be two.
    #[inline]
    pub fn step(&mut self, band: Band, column: IVec2) -> Option<Band> {
        let step = self.gait.band - 1;
        let height = (band.top - band.floor).clamp(1, step + 1);
        // A band that shares a height with this one ends near it, so it is wholly in the window.
        let low = band.floor - step;
        let bits = self.window(column, low, height + 2 * step);
        let own_heights = ((1 << height) - 1) << step;
        let shared = bits & own_heights;
        if shared == 0 {
            return None;
        }
        // The band is the run of set bits around a shared one. Both counts include that bit.
        let at = shared.trailing_zeros();
        let down = (bits << (63 - at)).leading_ones();
        let up = (bits >> at).trailing_ones();
        let y = low + at as i32;
        Some(Band { floor: y + 1 - down as i32, top: y + up as i32 })
    }

    /// The band that holds a voxel.
    #[inline]
    pub fn band_at(&mut self, voxel: IVec3) -> Option<Band> {
        self.step(Band { floor: voxel.y, top: voxel.y + 1 }, voxel.xz())
    }

    /// The band in which a straight walk from a point in `band` ends.
    pub fn walk(&mut self, from: DVec2, band: Band, to: DVec2) -> Option<Band> {
        let start = self.space.stand_between(self.gait, column_of(from), band.floor, band.top)?;
        self.space.stride(self.gait, start, [from, to], |_, _| {}).ok().map(|end| self.band_from(end.base))
    }

    #[inline]
    pub fn band_from(&self, base: i32) -> Band {
        Band { floor: base, top: base + self.gait.band }
    }

    /// A point, as seen from above, on the floor of a band. In metres.
    #[inline]
    pub fn on_floor(&self, point: DVec2, band: Band) -> [f32; 3] {
        let height = self.space.floor_height(self.gait, point, band.floor);
        self.space.layout.to_metres(DVec3::new(point.x, height, point.y))
    }
}

impl<'a> Ground<'a> {
    /// `None` for a flyer.
    #[inline]
    pub fn of(space: &'a OpenSpace<'a>) -> Option<Self> {
        Self::remembering(space)
    }
}
