//! Stores a walker's floors as boxes of free space.
//!
//! Each floor becomes a *band*: a run of voxels in its column that starts at or a little under its feet, and
//! is high enough to meet the band of any floor that it is joined to. With a grain of 2 and a climb of 1:
//!
//! ```text
//!                 o   o
//!         o   o   o   o       o  a band
//!     o   o   o   o   #       #  solid
//!     o   o   #   #   #
//!     #   #   #   #   #
//! ```
//!
//! So pieces, contacts, components and gates work for walkers as they do for flyers. A band tells a floor's
//! height only roughly; the facets tell it exactly.

use glam::IVec3;

use super::pieces::Zone;
use crate::grid::{BLOCK, Rows, Span, bit_run};
use crate::ground::{Gait, Plan, Stratum};

/// Leaves the floors whose feet are in `bounds`, which is relative to the block, and whose bands lie apart.
pub fn keep_storable(gait: &Gait, bounds: Span, strata: &mut Vec<Stratum>) {
    strata.retain(|stratum| (bounds.min.y..bounds.max.y).contains(&stratum.feet));
    let xs = bit_run(bounds.min.x.clamp(0, BLOCK) as u32, bounds.max.x.clamp(0, BLOCK) as u32);
    for index in 0..strata.len() {
        let (lower, rest) = strata.split_at_mut(index);
        let stratum = &mut rest[0];
        for (z, row) in (0..).zip(&mut stratum.columns) {
            *row &= if (bounds.min.z..bounds.max.z).contains(&z) { xs } else { 0 };
        }
        // Only a walker that is a voxel or two high has floors this near above each other.
        let base = gait.base_of(stratum.feet);
        for under in lower.iter().filter(|under| gait.base_of(under.feet) + gait.band >= base) {
            for (row, taken) in stratum.columns.iter_mut().zip(under.columns) {
                *row &= !taken;
            }
        }
    }
}

/// One empty voxel over each floor, by which it is given its sector and its gates.
pub fn feet_of(strata: &[Stratum]) -> Rows {
    let mut feet = Rows::EMPTY;
    for stratum in strata {
        for (slice, row) in feet.0.iter_mut().zip(stratum.columns) {
            slice[stratum.feet.max(0) as usize] |= row;
        }
    }
    feet
}

/// Adds the boxes of the floors whose feet are in `zone`. Each box is as high as its floors' bands are.
pub fn cut_bands(gait: &Gait, strata: &[Stratum], zone: &Zone, boxes: &mut Vec<Span>) {
    for alike in strata.chunk_by(|a, b| gait.base_of(a.feet) == gait.base_of(b.feet)) {
        let mut columns: Plan = [0; 32];
        for stratum in alike {
            for (z, row) in columns.iter_mut().enumerate() {
                *row |= stratum.columns[z] & zone.rows.0[z][stratum.feet.max(0) as usize];
            }
        }
        let base = gait.base_of(alike[0].feet);
        cut_rectangles(columns, [base.max(0), (base + gait.band).min(BLOCK)], boxes);
    }
}

/// Takes the first run of the first row, and extends it over as many rows as have all of it.
fn cut_rectangles(mut columns: Plan, [bottom, top]: [i32; 2], boxes: &mut Vec<Span>) {
    for z in 0..columns.len() {
        while columns[z] != 0 {
            let start = columns[z].trailing_zeros();
            let end = start + (columns[z] >> start).trailing_ones();
            let run = bit_run(start, end);
            let depth = columns[z..].iter().take_while(|&&row| row & run == run).count();
            for row in &mut columns[z..z + depth] {
                *row &= !run;
            }
            let min = IVec3::new(start as i32, bottom, z as i32);
            boxes.push(Span::new(min, IVec3::new(end as i32, top, (z + depth) as i32)));
        }
    }
}
