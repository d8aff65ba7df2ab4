//! Finds the sector that the bake gave a voxel.

use glam::IVec3;
use navbake_formats::records::{LabelWord, NONE};
use navbake_formats::{LabelTables, MapTables};

use super::{Directory, Layer};
use crate::cells::{CellView, OwnedCell, RoomCell};
use crate::grid::{BLOCK_SHIFT, Rows, Span};
use crate::kernels::{Zone, block_cell, merged_cell};

/// A view of the space outside the static geometry, labelled with sectors.
#[derive(Clone, Copy)]
pub struct Rooms<'a> {
    pub directory: Directory<'a>,
    labels: &'a LabelTables,
    /// Empty unless the map is of format 1.
    boxes: Layer<'a>,
}

impl<'a> Rooms<'a> {
    #[inline]
    pub fn new(directory: Directory<'a>, tables: &'a MapTables) -> Self {
        Self { directory, labels: &tables.labels, boxes: Layer::new(&tables.rooms) }
    }

    /// The labels of the cell with this index. `None` in a map of format 1.
    #[inline]
    pub fn words(&self, index: usize) -> Option<&'a [LabelWord]> {
        let ends = self.labels.label_starts.get(index..)?.first_chunk()?;
        Some(self.labels.labels.run(*ends))
    }

    /// The cell with this index. It is empty if the tables are damaged.
    #[inline]
    pub fn cell(&self, index: usize) -> RoomCell<'a> {
        let place = self.directory.place(index).unwrap_or_default();
        match self.words(index) {
            Some(words) => RoomCell::labelled(place, words, self.directory.static_solid(index)),
            None => RoomCell::of_boxes(CellView {
                place,
                contents: self.boxes.contents(index).unwrap_or_default(),
            }),
        }
    }

    /// The cell with this index, cut into boxes and pieces. It has no contacts.
    pub fn boxes(&self, index: usize) -> OwnedCell {
        let cell = self.cell(index);
        if cell.place.merged {
            return merged_cell(cell.place, cell.sectors().next().unwrap_or(NONE));
        }
        let mut zones = Vec::new();
        cell.for_each_sector(cell.place.origin, |sector, rows| zones.push(Zone::new(rows.clone(), sector)));
        block_cell(cell.place, &mut zones)
    }

    /// `None` in static solids and in pockets.
    pub fn sector_at(&self, voxel: IVec3) -> Option<u32> {
        self.cell(self.directory.index_of(voxel >> BLOCK_SHIFT)?)
            .sector_at(voxel)
            .filter(|&sector| sector != NONE)
    }

    /// The sector nearest to a voxel, within the blocks around it.
    pub fn nearest_sector(&self, voxel: IVec3) -> Option<u32> {
        let own = voxel >> BLOCK_SHIFT;
        let (mut least, mut nearest) = (i32::MAX, None);
        // The voxel's own block goes first, as it mostly rules the others out.
        for block in [own].into_iter().chain(Span::unit(own).grown(1).points().filter(|&block| block != own))
        {
            let whole = Span::of_block(block);
            let apart = voxel - voxel.clamp(whole.min, whole.max - 1);
            if gap(apart.x) + gap(apart.y) + gap(apart.z) >= least {
                continue;
            }
            let Some(cell) = self.directory.index_of(block).map(|index| self.cell(index)) else { continue };
            if cell.sectors().all(|sector| sector == NONE) {
                continue;
            }
            cell.for_each_sector(whole.min, |sector, rows| {
                if sector != NONE
                    && let Some(distance) = distance_under(least, voxel - whole.min, rows)
                {
                    (least, nearest) = (distance, Some(sector));
                }
            });
        }
        nearest
    }
}

/// From the middle of a voxel to the near face of one this far along an axis: in half voxels, and squared.
fn gap(apart: i32) -> i32 {
    (2 * apart.abs() - 1).max(0).pow(2)
}

/// The sum of the [`gap`]s from a voxel to the nearest set one, if that is under `limit`.
fn distance_under(limit: i32, from: IVec3, rows: &Rows) -> Option<i32> {
    let x = from.x.clamp(0, 31);
    let mut least = limit;
    for (z, slice) in (0..).zip(&rows.0) {
        let along_z = gap(z - from.z);
        if along_z >= least {
            continue;
        }
        for (y, &row) in (0..).zip(slice) {
            let across = along_z + gap(y - from.y);
            if row == 0 || across >= least {
                continue;
            }
            let (upwards, downwards) = (row >> x, row << (31 - x));
            if upwards != 0 {
                least = least.min(across + gap(x + upwards.trailing_zeros() as i32 - from.x));
            }
            if downwards != 0 {
                least = least.min(across + gap(x - downwards.leading_zeros() as i32 - from.x));
            }
        }
    }
    (least < limit).then_some(least)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_distance_to_some_voxels_is_that_to_the_nearest() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in (0..40).cycle().take(2000) {
            let from = IVec3::from([(); 3].map(|()| random.i32(-32..64)));
            let (mut rows, mut least) = (Rows::EMPTY, None::<i32>);
            for _ in 0..count {
                let voxel = IVec3::from([(); 3].map(|()| random.i32(0..32)));
                rows.set(voxel);
                let middle = Span::unit(from).centre();
                let distance = (4.0 * Span::unit(voxel).nearest(middle, 0.0).distance_squared(middle)) as i32;
                least = Some(least.map_or(distance, |least| least.min(distance)));
            }
            assert_eq!(distance_under(i32::MAX, from, &rows), least);
            assert_eq!(distance_under(least.unwrap_or(9), from, &rows), None);
        }
    }
}
