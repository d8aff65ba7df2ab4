//! A walker's free space, read column by column.
//!
//! A *column* is the voxels at one x and z. Above each floor that the walker can stand on, its free space is
//! a *band* of voxels one more than a step high. So it can step from one column to the next exactly where
//! their bands share a height. With a step of 1:
//!
//! ```text
//!             o
//!         o   o       o  a band
//!     o   o   #       #  solid
//!     o   #   #
//!     #   #   #
//! ```

use glam::{DVec2, DVec3, IVec2, IVec3, Vec3Swizzles};
use navbake_core::cells::CellView;
use navbake_core::grid::{BLOCK, BLOCK_SHIFT, bit_run, set_bits, voxel_of};
use navbake_core::kernels::Gait;
use wide::i8x16;

use crate::space::OpenSpace;

/// The free voxels above one floor of a column.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Band {
    pub floor: i32,
    /// One past the highest.
    pub top: i32,
}

/// Where a line passes from one floor to another.
#[derive(Debug, Clone, Copy)]
pub struct Crossing {
    /// How much of the line lies before it, from 0 to 1.
    pub fraction: f64,
    /// The fraction in which the line moves one voxel across the edge.
    pub per_voxel: f64,
    pub floors: [i32; 2],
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
        let step = self.gait.step;
        let height = (band.top - band.floor).clamp(1, step + 1);
        // A band that shares a height with this one ends within a step of it, so it is wholly in the window.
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

    /// The band of a column that is nearest under `voxel`, at most `depth` voxels down.
    #[inline]
    pub fn band_under(&mut self, voxel: IVec3, depth: i32) -> Option<Band> {
        let lowest = (voxel.y - depth).max(self.space.layout.bounds.min.y);
        let mut high = voxel.y;
        // A block at a time, downwards.
        while high >= lowest {
            let low = (high & !(BLOCK - 1)).max(lowest);
            if let Some(highest) = self.window(voxel.xz(), low, high - low + 1).checked_ilog2() {
                return self.band_at(voxel.with_y(low + highest as i32));
            }
            high = low - 1;
        }
        None
    }

    /// The height of feet that stand on this floor.
    #[inline]
    pub fn height_of(&self, floor: i32) -> f64 {
        f64::from(floor) + self.space.layout.lift
    }

    /// A free point, moved down to its floor.
    pub fn settle(&mut self, point: DVec3) -> Option<DVec3> {
        self.band_at(voxel_of(point)).map(|band| point.with_y(self.height_of(band.floor)))
    }

    /// Whether walking straight from one free point towards another ends there, and not above or below it.
    ///
    /// `cross` hears each change of floor. `columns` counts those that were entered.
    pub fn follow(&mut self, from: DVec3, to: DVec3, columns: &mut u32, cross: impl FnMut(Crossing)) -> bool {
        self.walk(from, to.xz(), columns, cross)
            .is_some_and(|end| (end.floor..end.top).contains(&voxel_of(to).y))
    }

    /// Like [`Self::follow`], but gives the band in which the walk ends.
    ///
    /// It visits the columns under the line in order (Amanatides and Woo, "A Fast Voxel Traversal Algorithm").
    pub fn walk(
        &mut self,
        from: DVec3,
        to: DVec2,
        columns: &mut u32,
        mut cross: impl FnMut(Crossing),
    ) -> Option<Band> {
        let start = voxel_of(from);
        let end = voxel_of(DVec3::new(to.x, 0.0, to.y));
        let signs = (end - start).xz().signum();
        let per_voxel = (to - from.xz()).abs().recip();
        let mut band = self.band_at(start)?;
        let mut column = start.xz();
        while column != end.xz() {
            // The fractions at which the line leaves this column along x and along z. It takes the earlier,
            // unless that axis is already at its end.
            let exits = ((column + signs.max(IVec2::ZERO)).as_dvec2() - from.xz()).abs() * per_voxel;
            let axis = usize::from(column.x == end.x || (column.y != end.z && exits.y < exits.x));
            column[axis] += signs[axis];
            *columns += 1;
            let next = self.step(band, column)?;
            if next.floor != band.floor {
                let floors = [band.floor, next.floor];
                cross(Crossing { fraction: exits[axis], per_voxel: per_voxel[axis], floors });
            }
            band = next;
        }
        Some(band)
    }
}

impl<'a> Ground<'a> {
    /// `None` for a flyer.
    #[inline]
    pub fn of(space: &'a OpenSpace<'a>) -> Option<Self> {
        Self::remembering(space)
    }
}
