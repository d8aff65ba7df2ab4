//! Works out the moves of a tile on level ground from its boxes, many times faster than cell by cell.

use glam::{IVec3, Vec3Swizzles};
use navbake_core::grid::{Span, bit_run};

use crate::space::OpenSpace;
use crate::walk::DIRECTIONS;

/// For each direction, the cells of the tile of these voxels that can go that way.
///
/// `None` unless cells are one voxel wide, and all that the walker can step to has one floor, in the tile.
pub fn level_moves(space: &OpenSpace, tile: Span) -> Option<[u64; 8]> {
    let gait = space.gait().filter(|gait| gait.cell == 1)?;
    let margin = IVec3::ONE.with_y(gait.step + 1);
    let rows = level_rows(space, tile, Span::new(tile.min - margin, tile.max + margin))?;
    let shifted = |x: i32, z: i32| {
        u64::from_le_bytes(std::array::from_fn(|row| (rows[(row as i32 + 1 + z) as usize] >> (1 + x)) as u8))
    };
    Some(DIRECTIONS.map(|way| shifted(0, 0) & shifted(way.x, 0) & shifted(0, way.y) & shifted(way.x, way.y)))
}

/// The walkable columns of `around`: for each z, a bit for each x.
fn level_rows(space: &OpenSpace, tile: Span, around: Span) -> Option<[u32; 10]> {
    let (mut rows, mut floor) = ([0; 10], None);
    for cell in space.cells_in(around).filter(|cell| !cell.place.merged) {
        for free in cell.boxes().filter(|free| free.span.overlaps(around) && space.is_open(&cell, free.piece))
        {
            let bottom = free.span.min.y;
            if *floor.get_or_insert(bottom) != bottom || !(tile.min.y..tile.max.y).contains(&bottom) {
                return None;
            }
            let Span { min, max } = free.span.intersection(around).moved(-around.min);
            let [min, max] = [min, max].map(|corner| corner.xz().to_array().map(|at| at as u32));
            rows[min[1] as usize..max[1] as usize].iter_mut().for_each(|row| *row |= bit_run(min[0], max[0]));
        }
    }
    Some(rows)
}

/// Turns a mask of cells for each direction into a mask of directions for each cell.
pub fn by_cell(by_direction: &[u64; 8]) -> [u8; 64] {
    std::array::from_fn(|cell| {
        (0..8).fold(0, |ways, way| ways | ((by_direction[way] >> cell) as u8 & 1) << way)
    })
}
