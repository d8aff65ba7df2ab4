//! Finds the floors of one block, and measures their slope from the voxels alone.

use glam::IVec3;

use crate::grid::{BLOCK, Bricks, Span, set_bits};

/// The ground is followed this many columns each way, unless it has risen or fallen by `SLOPE_RISE`.
pub const SLOPE_RUN: i32 = 6;
pub const SLOPE_RISE: i32 = 12;

/// Whole bricks around the block: enough for the slope of a floor that lies the highest step below it.
const WINDOW: Span = Span { min: IVec3::new(-8, -40, -8), max: IVec3::new(40, 56, 40) };
const ROWS: usize = (WINDOW.max.y - WINDOW.min.y) as usize;
const SLICES: usize = (WINDOW.max.z - WINDOW.min.z) as usize;

/// Of an angle below 90°, by Taylor series, since trigonometry differs between platforms.
pub fn squared_tangent(degrees: f64) -> f64 {
    let angle = degrees.to_radians();
    let terms = (1..=12).rev().map(|n| f64::from(2 * n * (2 * n - 1)));
    let cosine = terms.fold(1.0, |rest, divisor| 1.0 - rest * angle * angle / divisor);
    (cosine * cosine).recip() - 1.0
}

/// The solids in and around one block, relative to it. Reused from block to block.
#[derive(Default)]
pub struct Terrain {
    /// Indexed by z, then y, with a bit for each x.
    rows: Vec<[u64; ROWS]>,
}

impl Terrain {
    /// Each solid comes with the offset of its block.
    pub fn fill<'a>(&mut self, solids: impl Iterator<Item = (IVec3, Bricks<'a>)>) {
        self.rows.clear();
        self.rows.resize(SLICES, [0; ROWS]);
        for (offset, bricks) in solids {
            let window = WINDOW.moved(-offset * BLOCK);
            if !window.overlaps(crate::grid::WHOLE_BLOCK) {
                continue;
            }
            for (corner, brick) in bricks.among(Bricks::mask_of(window)) {
                let at = corner - window.min;
                for (slice, word) in self.rows[at.z as usize..].iter_mut().zip(brick) {
                    for (row, byte) in slice[at.y as usize..].iter_mut().zip(word.to_le_bytes()) {
                        *row |= u64::from(byte) << at.x;
                    }
                }
            }
        }
    }

    #[inline]
    fn wide_row(&self, y: i32, z: i32) -> u64 {
        self.rows[(z - WINDOW.min.z) as usize][(y - WINDOW.min.y) as usize]
    }

    /// The solid voxels of a row of the block's own columns.
    #[inline]
    pub fn row(&self, y: i32, z: i32) -> u32 {
        (self.wide_row(y, z) >> -WINDOW.min.x) as u32
    }

    #[inline]
    fn is_solid(&self, at: IVec3) -> bool {
        self.wide_row(at.y, at.z) >> (at.x - WINDOW.min.x) & 1 != 0
    }

    /// Those of `floors`, the voxels of one row that lie on a solid, whose squared gradient is over `limit`.
    pub fn too_steep(&self, floors: u32, y: i32, z: i32, step: i32, limit: f64) -> u32 {
        let tops = |z| self.wide_row(y - 1, z) & !self.wide_row(y, z);
        let flat = (tops(z) << 1 & tops(z) >> 1 & tops(z - 1) & tops(z + 1)) >> -WINDOW.min.x;
        let is_steep = |&x: &usize| {
            let gradient = |along| self.gradient(IVec3::new(x as i32, y, z), along, step);
            let (along_x, along_z) = (gradient(IVec3::X), gradient(IVec3::Z));
            let squared = along_x * along_x + along_z * along_z;
            squared > 0.0 && squared >= limit - 1e-9
        };
        set_bits((floors & !(flat as u32)).into()).filter(is_steep).map(|x| 1 << x).sum()
    }

    /// A gradient that the ground through a floor is known to exceed, or 0. Stairs have none.
    fn gradient(&self, floor: IVec3, along: IVec3, step: i32) -> f64 {
        let (mut rise, mut run, mut has_tread, mut has_riser) = (0, 0, false, false);
        for sign in [1, -1] {
            let mut at = floor;
            for _ in 0..SLOPE_RUN {
                let heights =
                    (at.y - step).max(floor.y - SLOPE_RISE)..=(at.y + step).min(floor.y + SLOPE_RISE);
                let Some(next) = self.floor_near(at + along * sign, heights) else { break };
                // The columns of a plane differ by two neighbouring numbers, so never by both 0 and 2.
                has_tread |= next.y == at.y;
                has_riser |= (next.y - at.y).abs() > 1;
                at = next;
                run += 1;
            }
            rise += sign * (at.y - floor.y);
        }
        // Voxels add less than one to a rise.
        let least = rise.abs() - 1;
        if least <= 0 || (has_tread && has_riser) { 0.0 } else { f64::from(least) / f64::from(run) }
    }

    /// The top of the solid that holds `at`, or else of the first one below it.
    #[inline]
    fn floor_near(&self, at: IVec3, heights: std::ops::RangeInclusive<i32>) -> Option<IVec3> {
        let found = if self.is_solid(at) {
            (at.y + 1..=*heights.end()).find(|&y| !self.is_solid(at.with_y(y)))
        } else {
            (*heights.start()..=at.y).rev().find(|&y| self.is_solid(at.with_y(y - 1)))
        };
        found.map(|y| at.with_y(y))
    }
}
