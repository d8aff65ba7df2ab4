//! Where in one block a walker's feet can be.
//!
//! Each floor that the walker can stand on carries a band of voxels, one more than a step high, cut short
//! where the head would touch. So two columns connect exactly when one floor is a step from the other, and
//! the body is clear wherever in a band the feet are: a walker's space is searched just as a flyer's is.

use glam::IVec3;

use super::ball::Ball;
use super::body::Gait;
use super::grow::Surroundings;
use super::slope::Terrain;
use crate::grid::{BLOCK, Bricks, Rows};

/// Voxels of one row that lie on a solid. The row can be up to a step below the block.
#[derive(Clone, Copy)]
struct Floor {
    y: i32,
    z: i32,
    columns: u32,
}

/// Memory for finding footing, reused from block to block. Solids come with the offset of their block.
#[derive(Default)]
pub struct Footing {
    terrain: Terrain,
    floors: Vec<Floor>,
    /// The solids of the block and of those above it, grown sideways by the radius.
    taken: Vec<Rows>,
}

impl Footing {
    /// Finds the floors from height `lowest` up that bear on the block. False if there are none.
    pub fn find_floors<'a>(
        &mut self,
        solids: impl Iterator<Item = (IVec3, Bricks<'a>)>,
        gait: &Gait,
        lowest: i32,
    ) -> bool {
        self.terrain.fill(solids);
        self.floors.clear();
        for z in 0..BLOCK {
            for y in lowest.max(-gait.step)..BLOCK {
                let tops = self.terrain.row(y - 1, z) & !self.terrain.row(y, z);
                if tops != 0 {
                    let columns = (y..y + gait.step).fold(tops, |free, y| free & !self.terrain.row(y, z));
                    self.floors.push(Floor { y, z, columns });
                }
            }
        }
        !self.floors.is_empty()
    }

    /// Sets the solids that the body must keep clear of.
    pub fn avoid<'a>(
        &mut self,
        solids: impl Iterator<Item = (IVec3, Bricks<'a>)> + Clone,
        surroundings: &mut Surroundings,
        disc: &Ball,
        gait: &Gait,
    ) {
        let highest = self.floors.iter().map(|floor| floor.y).max().unwrap_or(0);
        let top = (highest + gait.step).min(BLOCK - 1) + gait.height - 1;
        self.taken.clear();
        for blocks_up in 0..=top.div_euclid(BLOCK) {
            let beside = solids.clone().filter(|(offset, _)| offset.y == blocks_up);
            self.taken
                .push(surroundings.grown(beside.map(|(offset, bricks)| (offset.with_y(0), bricks)), disc));
        }
    }

    /// Forgets the floors where the body touches something or the ground is too steep.
    pub fn keep_walkable(&mut self, gait: &Gait) {
        let Self { terrain, floors, taken } = self;
        floors.retain_mut(|floor| {
            floor.columns &= !touched(taken, floor.z, floor.y + gait.step..floor.y + gait.height);
            if let Some(limit) = gait.steepest {
                floor.columns &= !terrain.too_steep(floor.columns, floor.y, floor.z, gait.step, limit);
            }
            floor.columns != 0
        });
    }

    /// The bands above the floors, as far as the body is clear of what it must avoid.
    pub fn bands(&self, gait: &Gait) -> Rows {
        let mut rows = Rows::EMPTY;
        for &Floor { y: floor, z, mut columns } in &self.floors {
            let mut tested = floor + gait.step;
            for y in floor..(floor + gait.step + 1).min(BLOCK) {
                columns &= !touched(&self.taken, z, tested..y + gait.height);
                tested = y + gait.height;
                if y >= 0 {
                    rows.0[z as usize][y as usize] |= columns;
                }
            }
        }
        rows
    }
}

/// The columns of a slice in which anything is taken at these heights.
#[inline]
fn touched(taken: &[Rows], z: i32, heights: std::ops::Range<i32>) -> u32 {
    let mut any = 0;
    for (block, rows) in (0..).zip(taken) {
        let [start, end] = [heights.start, heights.end].map(|y| (y - block * BLOCK).clamp(0, BLOCK) as usize);
        any |= rows.0[z as usize][start.min(end)..end].iter().fold(0, |any, row| any | row);
    }
    any
}
