//! Where in one block a walker can stand.
//!
//! The *ground* is the tops of the solid columns that have headroom. It is worked out in a window around the
//! block, in these steps:
//!
//! 1. `window` gathers the solid voxels, and `sheets` finds their tops. Each top takes its true height and
//!    slope from the `facets`, which are the source triangles.
//! 2. `joins` connects neighbours that are within a step of each other.
//! 3. `footing` gives up what is too steep or too narrow to stand on, and `gaps` bridges what a foot would.
//! 4. `clearance` takes the radius off the edges of the connected ground. So stairs and ramps cost none of
//!    it, and walls and drops do.
//!
//! All lengths are in voxels.

mod clearance;
mod facets;
mod floors;
mod footing;
mod gait;
mod gaps;
mod joins;
mod plane;
mod sheets;
mod walls;
mod window;

use glam::IVec3;

pub use self::facets::{ColumnRange, FacetExt, facet_of};
use self::floors::Floors;
pub use self::gait::{Gait, MAX_HEIGHT, MAX_SQUARE, MAX_STEP};
use self::joins::Joins;
use self::sheets::Sheets;
use self::window::Window;
use crate::cpu::vectorized;
use crate::grid::{BLOCK, Bricks, Rows, set_bits};

/// The columns of one block: for each z, a bit for each x.
pub type Plan = [u32; BLOCK as usize];

/// Floors of a block whose feet are in voxels of one height.
#[derive(Clone)]
pub struct Stratum {
    /// The first empty voxel above the floor, relative to the block. It can lie in the block below.
    pub feet: i32,
    pub columns: Plan,
}

/// Memory for finding the ground, reused from block to block. Solids come with the offset of
/// their block.
#[derive(Default)]
pub struct GroundFinder {
    window: Window,
    sheets: Sheets,
    joins: Joins,
    /// Where the walker can stand.
    free: Floors,
}

impl GroundFinder {
    /// The lowest and the highest top in the block's own columns that may have headroom, and whose band could
    /// lie in it.
    pub fn tops_within<'a>(
        gait: &Gait,
        solids: impl Iterator<Item = (IVec3, Bricks<'a>)>,
    ) -> Option<[i32; 2]> {
        vectorized(
            #[inline(always)]
            || {
                let [mut below, mut own] = [Rows::EMPTY, Rows::EMPTY];
                for (offset, bricks) in solids {
                    match offset.to_array() {
                        [0, -1, 0] => bricks.add_to(&mut below),
                        [0, 0, 0] => bricks.add_to(&mut own),
                        _ => {}
                    }
                }
                // Slices through both blocks, from the bottom of the lower one.
                let mut slices = [[0; 64]; 32];
                let mut tops = [0; 64];
                for (slice, (below, own)) in slices.iter_mut().zip(below.0.iter().zip(&own.0)) {
                    slice[..32].copy_from_slice(below);
                    slice[32..].copy_from_slice(own);
                    for y in 1..64 {
                        tops[y] |= slice[y - 1] & !slice[y];
                    }
                }
                let has_roomy_top = |y: usize| {
                    let room = y..(y + gait.least_room).min(64);
                    let is_roomy = |slice: &[u32; 64]| {
                        slice[y - 1] & !slice[y] != 0
                            && slice[y - 1] & !slice[room.clone()].iter().fold(0, |any, row| any | row) != 0
                    };
                    tops[y] != 0 && slices.iter().any(is_roomy)
                };
                let mut heights = (gait.lowest_feet()..BLOCK).filter(|y| has_roomy_top((y + BLOCK) as usize));
                let lowest = heights.next()?;
                Some([lowest, heights.next_back().unwrap_or(lowest)])
            },
        )
    }

    /// Finds where the walker can stand, around `tops` from [`Self::tops_within`].
    pub fn find<'a>(
        &mut self,
        gait: &Gait,
        tops: [i32; 2],
        solids: impl Iterator<Item = (IVec3, Bricks<'a>)> + Clone,
    ) {
        let Self { window, sheets, joins, free } = self;
        window.reset(gait, tops);
        window.add(solids.clone());
        sheets.find(gait, window, solids.map(|(offset, bricks)| (offset, bricks.facets)));
        let mut ground = sheets.walkable(gait, window);
        joins.find(gait, window, sheets, &ground);
        let sills = footing::give_up_slopes(gait, window, sheets, joins, &mut ground);
        let bridges = gaps::bridge(gait, window, sheets, joins, &mut ground);
        // A bridge may have taken the place of a sill.
        let sills = (sills & &sheets.present) - &ground;
        if !bridges.is_empty() || !sills.is_empty() {
            ground = ground | &sills;
            joins.find(gait, window, sheets, &ground);
        }
        *free = clearance::keep_clear(gait, window, sheets, joins, &ground, &bridges, &sills);
    }

    /// The floors that were found in the block's own columns.
    pub fn strata(&self, gait: &Gait) -> Vec<Stratum> {
        self.strata_of(gait, &self.free)
    }

    /// Those of them from which a door's leaf would keep the walker. A leaf is never a floor.
    pub fn strata_blocked_by<'a>(
        &mut self,
        gait: &Gait,
        leaf: impl Iterator<Item = (IVec3, Bricks<'a>)>,
    ) -> Vec<Stratum> {
        self.window.clear();
        self.window.add(leaf);
        let blocked = clearance::near_leaf(gait, &self.window, &self.sheets, &self.joins);
        self.strata_of(gait, &(blocked & &self.free))
    }

    /// Sorted by height.
    fn strata_of(&self, gait: &Gait, floors: &Floors) -> Vec<Stratum> {
        let lowest = gait.lowest_feet();
        let mut strata: Vec<Stratum> = Vec::new();
        // For each height, one more than the index of its stratum.
        let mut numbers = [0u8; 2 * BLOCK as usize];
        for (number, sheet) in self.sheets.iter().enumerate() {
            for z in 0..BLOCK as usize {
                let first = self.window.column(0, z as i32);
                let tops: &[f32; 32] = sheet.top[first..][..32].try_into().expect("the length is 32");
                let mut left = floors.run_of_32(number, first);
                while let Some(x) = set_bits(left.into()).next() {
                    let mut alike = 0;
                    for (other, &top) in tops.iter().enumerate() {
                        alike |= u32::from(top == tops[x]) << other;
                    }
                    let feet = tops[x] as i32;
                    if (lowest..BLOCK).contains(&feet) {
                        let known = &mut numbers[(feet + BLOCK) as usize];
                        if *known == 0 {
                            strata.push(Stratum { feet, columns: [0; 32] });
                            *known = strata.len() as u8;
                        }
                        strata[usize::from(*known - 1)].columns[z] |= left & alike;
                    }
                    left &= !alike;
                }
            }
        }
        strata.sort_unstable_by_key(|stratum| stratum.feet);
        strata
    }
}
