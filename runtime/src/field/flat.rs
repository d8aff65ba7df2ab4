//! Works out the moves of a tile on flat ground from its boxes, many times faster than square by square.
//!
//! Where there is only one floor, the walkable squares are a bitmap. A move is legal if its start, its end
//! and the two squares beside a diagonal are all set, so a direction is the AND of four shifted copies.

use glam::IVec3;
use navbake_core::grid::{Span, bit_run};

use crate::space::OpenSpace;
use crate::walk::DIRECTIONS;

/// For each direction, the squares of the tile of these voxels that can go that way.
///
/// `None` unless squares are one voxel wide, and all that the walker can step to has one floor, in the tile.
pub fn flat_moves(space: &OpenSpace, tile: Span) -> Option<[u64; 8]> {
    let gait = space.gait().filter(|gait| gait.square == 1)?;
    let margin = IVec3::ONE.with_y(gait.band);
    let rows = flat_rows(space, tile, Span::new(tile.min - margin, tile.max + margin))?;
    // The tile's squares whose neighbour at this offset is walkable.
    let shifted = |x: i32, z: i32| {
        u64::from_le_bytes(std::array::from_fn(|row| (rows[(row as i32 + 1 + z) as usize] >> (1 + x)) as u8))
    };
    Some(DIRECTIONS.map(|way| shifted(0, 0) & shifted(way.x, 0) & shifted(0, way.y) & shifted(way.x, way.y)))
}

/// The walkable columns of a tile and a border of one `around` it: for each z, a bit for each x.
fn flat_rows(space: &OpenSpace, tile: Span, around: Span) -> Option<[u32; 10]> {
    let mut rows = [0; 10];
    let mut floor = None;
    for cell in space.cells_in(around).filter(|cell| !cell.place.merged) {
        for free in cell.boxes().filter(|free| free.span.overlaps(around) && space.is_open(&cell, free.piece))
        {
            let bottom = free.span.min.y;
            if *floor.get_or_insert(bottom) != bottom || !(tile.min.y..tile.max.y).contains(&bottom) {
                return None;
            }
            let Span { min, max } = free.span.intersection(around).moved(-around.min);
            for row in &mut rows[min.z as usize..max.z as usize] {
                *row |= bit_run(min.x as u32, max.x as u32);
            }
        }
    }
    Some(rows)
}

/// Turns a mask of squares for each direction into a mask of directions for each square.
pub fn by_square(by_direction: &[u64; 8]) -> [u8; 64] {
    std::array::from_fn(|square| {
        (0..8).fold(0, |ways, way| ways | ((by_direction[way] >> square) as u8 & 1) << way)
    })
}
