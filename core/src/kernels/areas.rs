//! Which of a block's free space lies in which area.
//!
//! A flyer is in a volume if its centre is. A walker is in one that touches the line from its feet to its
//! head, and in a floor's area if that floor is the highest thing under its feet.

use glam::{IVec2, IVec3, Vec2};
use navbake_formats::records::{Facet, Gate};

use super::SolidSource;
use super::bands::feet_of;
use crate::grid::{BLOCK, BLOCK_SHIFT, Bricks, Rows, set_bits};
use crate::ground::{ColumnRange, FacetExt, Gait, Stratum};

/// A floor lies at most this many voxels under the first empty one.
const UNDER_FEET: i32 = 3;
/// Surfaces whose heights differ by less than this many voxels are both on top.
const LEVEL: f32 = 0.02;

/// The voxels of one shape of an area in one block. A floor's come with facets.
#[derive(Clone, Copy)]
pub struct AreaStamp<'a> {
    pub area: Gate,
    pub is_floor: bool,
    pub bricks: Bricks<'a>,
}

/// Areas with their voxels, sorted.
#[derive(Default)]
pub struct AreaMasks(pub Vec<(Gate, Rows)>);

impl AreaMasks {
    fn of(&mut self, area: Gate) -> &mut Rows {
        let index = self.0.binary_search_by_key(&area, |(known, _)| *known).unwrap_or_else(|index| {
            self.0.insert(index, (area, Rows::EMPTY));
            index
        });
        &mut self.0[index].1
    }
}

pub fn in_air<'a>(solids: &impl SolidSource<'a>, block: IVec3) -> AreaMasks {
    let mut masks = AreaMasks::default();
    solids.for_each_area(block, |stamp| {
        if !stamp.is_floor {
            stamp.bricks.add_to(masks.of(stamp.area));
        }
    });
    masks
}

/// The heights, relative to a block, at which an area can hold the floors of that block.
pub fn heights_read(gait: &Gait) -> [i32; 2] {
    [gait.lowest_feet() - UNDER_FEET, BLOCK + gait.height as i32]
}

/// The voxels are those of [`feet_of`].
pub fn on_ground<'a>(
    solids: &impl SolidSource<'a>,
    gait: &Gait,
    block: IVec3,
    strata: &[Stratum],
) -> AreaMasks {
    let mut masks = AreaMasks::default();
    let [bottom, top] = heights_read(gait);
    for up in bottom >> BLOCK_SHIFT..=top >> BLOCK_SHIFT {
        solids.for_each_area(block + IVec3::Y * up, |stamp| {
            let rows = stamp.bricks.to_rows();
            let mut held = strata.to_vec();
            for stratum in &mut held {
                let feet = stratum.feet - up * BLOCK;
                let heights = if stamp.is_floor {
                    [feet - UNDER_FEET, feet]
                } else {
                    [feet - 1, feet + gait.height as i32]
                };
                let [low, high] = heights.map(|y| y.clamp(0, BLOCK) as usize);
                for (columns, slice) in stratum.columns.iter_mut().zip(&rows.0) {
                    *columns &= slice[low..high].iter().fold(0, |any, row| any | row);
                }
                if stamp.is_floor {
                    keep_uppermost(solids, block, (stamp.bricks.facets, up), stratum);
                }
            }
            *masks.of(stamp.area) |= &feet_of(&held);
        });
    }
    masks
}

/// Leaves the columns in whose middle no solid lies over the area's facets, which are of the block `up` higher.
/// So a road that is laid on a lawn is not lawn too.
fn keep_uppermost<'a>(
    solids: &impl SolidSource<'a>,
    block: IVec3,
    (facets, up): (&[Facet], i32),
    stratum: &mut Stratum,
) {
    if stratum.columns == [0; 32] {
        return;
    }
    let feet = stratum.feet;
    let mut others = Vec::new();
    for up in (feet - UNDER_FEET) >> BLOCK_SHIFT..=(feet - 1) >> BLOCK_SHIFT {
        solids.for_each_solid(block + IVec3::Y * up, |_, bricks| others.push((bricks.facets, up)));
    }
    for (z, columns) in (0..).zip(&mut stratum.columns) {
        for x in set_bits((*columns).into()) {
            let highest = |(facets, up)| highest_in(facets, up, IVec2::new(x as i32, z), feet);
            let own = highest((facets, up));
            if others.iter().any(|&other| highest(other) > own + LEVEL) {
                *columns &= !(1 << x);
            }
        }
    }
}

/// Of the facets that cover the middle of a column just under some feet.
fn highest_in(facets: &[Facet], up: i32, column: IVec2, feet: i32) -> f32 {
    let (middle, mut highest) = (column.as_vec2() + Vec2::splat(0.5), f32::NEG_INFINITY);
    ColumnRange::new(column, column).for_each_meeting(facets, |facet| {
        let height = facet.height_at(middle) + (up * BLOCK) as f32;
        if facet.distance_outside(middle) <= 0.0
            && ((feet - UNDER_FEET) as f32..=feet as f32).contains(&height)
        {
            highest = highest.max(height);
        }
    });
    highest
}
