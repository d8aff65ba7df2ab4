//! Draws a facet onto the tops of a window's columns, as a z-buffer would.
//!
//! A top takes the facet that rises highest within its voxel. Eight columns are done at once, and always the
//! same eight, so that a load never has to wait for a store that it half overlaps.

use std::ops::Range;

use glam::{IVec3, Vec2, Vec3A};
use navbake_formats::records::Facet;

use super::facets::{SLACK, tops_of};
use super::sheets::{Sheet, height_bits};
use super::window::Window;
use super::{FacetExt, Gait};

/// The slope that a `nofloor` facet is given. Its square is past every limit, even an infinite one.
const BARREN: f32 = f32::INFINITY;
/// Where a tread and its slanted riser rise equally high in a column, this lets the tread win.
const GENTLE_BONUS: f32 = 1.0 / 16.0;
const LANES: [f32; 8] = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];

/// A facet that is ready to be drawn. Columns are relative to its own block, and heights to the window's.
pub struct Plane {
    origin: IVec3,
    /// The part of the box around it that lies in the window.
    xs: Range<i32>,
    zs: Range<i32>,
    /// As in [`FacetExt::half_planes`], for the corner of a column that is farthest inside each edge.
    edges: [[f32; 3]; 3],
    /// At the middle of column 0, 0.
    height: f32,
    gradient: Vec2,
    /// From its height at a column's middle to that at the column's highest corner.
    half_rise: f32,
    least: f32,
    greatest: f32,
    /// The [`height_bits`] of the tops that it can be on. Ceilings and other storeys are ruled out by these.
    pub tops: u64,
    bonus: f32,
    /// What its tops get.
    slope: [f32; 2],
}

impl Plane {
    /// `None` if it can be on none of the window's tops, whose [`height_bits`] are `all_tops`. `origin` is that of its block.
    #[inline(always)]
    pub fn within(gait: &Gait, window: &Window, facet: &Facet, origin: IVec3, all_tops: u64) -> Option<Self> {
        let [[min_x, min_z], [max_x, max_z]] = facet.columns;
        let around = window.span.moved(-origin);
        let xs = i32::from(min_x).max(around.min.x)..i32::from(max_x).min(around.max.x);
        let zs = i32::from(min_z).max(around.min.z)..i32::from(max_z).min(around.max.z);
        let [least, greatest] = facet.height_range();
        let (least, greatest) = (least + origin.y as f32, greatest + origin.y as f32);
        let [lowest, highest] = tops_of(facet);
        let tops =
            height_bits((lowest + origin.y).max(window.tops[0]), (highest + origin.y).min(window.tops[1]));
        if xs.is_empty() | zs.is_empty() | (tops & all_tops == 0) {
            return None;
        }
        let [along_x, along_z, offsets] = facet.half_planes();
        let offsets = offsets + along_x.max(Vec3A::ZERO) + along_z.max(Vec3A::ZERO);
        let gradient = Vec2::from(facet.slope);
        Some(Self {
            origin,
            xs,
            zs,
            edges: [along_x.to_array(), along_z.to_array(), offsets.to_array()],
            height: facet.height_at(Vec2::splat(0.5)) + origin.y as f32,
            gradient,
            half_rise: gradient.abs().element_sum() / 2.0 + SLACK,
            least,
            greatest,
            tops,
            bonus: if gait.can_stand_on(facet) { GENTLE_BONUS } else { 0.0 },
            slope: if facet.bears_walkers() { facet.slope } else { [BARREN; 2] },
        })
    }

    /// `present` has a bit for each column of the sheet that has a top.
    #[inline(always)]
    pub fn lay_on(&self, window: &Window, sheet: &mut Sheet, present: &[u64]) {
        let [along_x, along_z, offsets] = self.edges;
        let Sheet { top, height, slope: [slope_x, slope_z], peak, tops_of_word, .. } = sheet;
        let (top, [height, slope_x, slope_z, peak]) = (
            top.as_chunks::<8>().0,
            [height, slope_x, slope_z, peak].map(|values| values.as_chunks_mut::<8>().0),
        );
        let mut x = self.xs.start & !7;
        while x < self.xs.end {
            // All that is the same in every row.
            let (mut inside, mut rise, mut is_in_box) = ([[0.0; 8]; 3], [0.0; 8], [0; 8]);
            for lane in 0..8 {
                let at = x as f32 + LANES[lane];
                for edge in 0..3 {
                    inside[edge][lane] = offsets[edge] + along_x[edge] * at;
                }
                rise[lane] = self.height + self.gradient.x * at;
                is_in_box[lane] = mask((at >= self.xs.start as f32) & (at < self.xs.end as f32));
            }
            let first = window.column(self.origin.x + x, self.origin.z + self.zs.start) / 8;
            for (row, z) in self.zs.clone().enumerate() {
                let group = first + row * window.stride(1) / 8;
                // The values of columns without tops are left from earlier windows.
                if ((present[group / 8] >> (group % 8 * 8)) as u8 == 0)
                    | (tops_of_word[group / 8] & self.tops == 0)
                {
                    continue;
                }
                let (z, tops, peaks) = (z as f32, top[group], peak[group]);
                let (mut wins, mut new_peaks, mut new_heights) = ([0; 8], [0.0; 8], [0.0; 8]);
                for lane in 0..8 {
                    let depth = |edge: usize| inside[edge][lane] + along_z[edge] * z;
                    let is_covered = lesser(lesser(depth(0), depth(1)), depth(2)) >= 0.0;
                    let (top, middle) = (tops[lane], rise[lane] + self.gradient.y * z);
                    let high = lesser(middle + self.half_rise, self.greatest);
                    let low = greater(middle - self.half_rise, self.least);
                    new_peaks[lane] = lesser(high, top) + self.bonus;
                    // A steep plane is far off at the middle of a column that it only clips.
                    new_heights[lane] = lesser(greater(middle, top - 4.0), top + 1.0);
                    let is_in_top_voxel = (high >= top - 1.0) & (low <= top);
                    wins[lane] = is_in_box[lane]
                        & mask(is_covered & is_in_top_voxel & (new_peaks[lane] > peaks[lane]));
                }
                blend(&mut peak[group], new_peaks, wins);
                blend(&mut height[group], new_heights, wins);
                blend(&mut slope_x[group], [self.slope[0]; 8], wins);
                blend(&mut slope_z[group], [self.slope[1]; 8], wins);
            }
            x += 8;
        }
    }
}

// These are written so that each becomes one vector instruction.

#[inline(always)]
fn mask(is_set: bool) -> u32 {
    if is_set { u32::MAX } else { 0 }
}

#[inline(always)]
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
fn blend(values: &mut [f32; 8], new: [f32; 8], wins: [u32; 8]) {
    let mut blended = *values;
    for lane in 0..8 {
        blended[lane] =
            f32::from_bits(new[lane].to_bits() & wins[lane] | blended[lane].to_bits() & !wins[lane]);
    }
    *values = blended;
}
