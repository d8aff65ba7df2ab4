//! The tops of a window's columns, with their true heights and slopes.
//!
//! A column can have several tops, one for each storey. Its first is in sheet 0, its second in sheet 1, and
//! so on. That makes each sheet a plain 2D array. It says nothing of what connects: one floor can lie in two
//! sheets where another passes under it.

use glam::{IVec3, Vec2};
use navbake_formats::records::Facet;

use super::facets::SLACK;
use super::floors::{Floor, Floors, word_where};
use super::window::Window;
use super::{FacetExt, Gait};
use crate::cpu::vectorized;
use crate::grid::BLOCK;

/// Stands for no top, and for no facet.
const NOTHING: f32 = -1e9;
/// The slope that a `nofloor` facet is given. Its square is past every limit, even an infinite one.
const BARREN: f32 = f32::INFINITY;
/// Where a tread and its slanted riser rise equally high in a column, this lets the tread win.
const GENTLE_BONUS: f32 = 1.0 / 16.0;

/// Each array has a value for every column, which means something only where the sheet has a top.
#[derive(Default)]
pub struct Sheet {
    /// The first empty voxel. It is a whole number.
    pub top: Vec<f32>,
    /// The bottom of the next solid voxel above, if that is near.
    pub ceiling: Vec<f32>,
    /// Of the floor, at the column's middle. Without a facet it is `top`.
    pub height: Vec<f32>,
    /// Its gradient along x and along z.
    pub slope: [Vec<f32>; 2],
    /// How high its facet rises within the column. Far below the window if it has none.
    pub peak: Vec<f32>,
}

/// All that is known of one floor.
#[derive(Clone, Copy)]
pub struct Surface {
    pub top: f32,
    pub ceiling: f32,
    pub height: f32,
    pub slope: [f32; 2],
    pub peak: f32,
}

impl Surface {
    /// False if only its voxels are known: in a map of format 1, a 2D grid, or where a hole was cut.
    #[inline(always)]
    pub fn is_exact(&self) -> bool {
        self.peak > NOTHING
    }
}

/// The values of 64 columns in a row.
pub struct Run<'a>([&'a [f32; 64]; 6]);

impl Run<'_> {
    #[inline(always)]
    pub fn get(&self, bit: usize) -> Surface {
        let [top, ceiling, height, along_x, along_z, peak] = self.0;
        Surface {
            top: top[bit],
            ceiling: ceiling[bit],
            height: height[bit],
            slope: [along_x[bit], along_z[bit]],
            peak: peak[bit],
        }
    }
}

impl Sheet {
    #[inline(always)]
    pub fn run<'a>(&'a self, first: usize) -> Run<'a> {
        let run = |values: &'a [f32]| values[first..].first_chunk().expect("the arrays are padded");
        Run([
            run(&self.top),
            run(&self.ceiling),
            run(&self.height),
            run(&self.slope[0]),
            run(&self.slope[1]),
            run(&self.peak),
        ])
    }

    fn arrays(&mut self) -> [&mut Vec<f32>; 6] {
        let [along_x, along_z] = &mut self.slope;
        [&mut self.top, &mut self.ceiling, &mut self.height, along_x, along_z, &mut self.peak]
    }

    /// Most words of most sheets have no top, so each is set up only when it gets one.
    #[inline(always)]
    fn clear_word(&mut self, word: usize) {
        for (values, blank) in self.arrays().into_iter().zip([NOTHING, -NOTHING, NOTHING, 0.0, 0.0, NOTHING])
        {
            values[64 * word..][..64].fill(blank);
        }
    }
}

#[derive(Default)]
pub struct Sheets {
    /// Those past `count` only keep their memory.
    sheets: Vec<Sheet>,
    count: usize,
    /// The columns in which each sheet has a top.
    pub present: Floors,
}

impl Sheets {
    /// Finds the tops that may have headroom, and lays the facets on them.
    pub fn find<'a>(
        &mut self,
        gait: &Gait,
        window: &Window,
        facets: impl Iterator<Item = (IVec3, &'a [Facet])>,
    ) {
        self.count = 0;
        self.present = Floors::new(0, window.words());
        vectorized(
            #[inline(always)]
            || {
                for word in 0..window.words() {
                    self.find_tops(gait, window, word);
                }
                for (offset, facets) in facets {
                    for facet in facets {
                        self.lay(gait, window, facet, offset * BLOCK);
                    }
                }
            },
        );
    }

    /// The floors that have headroom, and are not too steep where they lie.
    pub fn walkable(&self, gait: &Gait, window: &Window) -> Floors {
        let limit = gait.squared_limit();
        self.select(window, &self.present, |floor| {
            let [x, z] = floor.slope;
            (x * x + z * z <= limit) & (floor.ceiling - floor.height >= gait.height)
        })
    }

    /// Those of `floors` that pass a test.
    #[inline(always)]
    pub fn select(&self, window: &Window, floors: &Floors, test: impl Fn(Surface) -> bool) -> Floors {
        let mut selected = floors.clone();
        vectorized(
            #[inline(always)]
            || {
                for (number, sheet) in self.iter().enumerate() {
                    for (word, bits) in selected.sheet_mut(number)[..window.words()].iter_mut().enumerate() {
                        if *bits != 0 {
                            let run = sheet.run(64 * word);
                            *bits &= word_where(
                                #[inline(always)]
                                |bit| test(run.get(bit)),
                            );
                        }
                    }
                }
            },
        );
        selected
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Sheet> {
        self.sheets[..self.count].iter()
    }

    #[inline]
    pub fn get(&self, Floor { sheet, column }: Floor) -> Surface {
        let Sheet { top, ceiling, height, slope: [along_x, along_z], peak } = &self.sheets[sheet];
        Surface {
            top: top[column],
            ceiling: ceiling[column],
            height: height[column],
            slope: [along_x[column], along_z[column]],
            peak: peak[column],
        }
    }

    /// The floors of a column whose tops are at most `within` from `top`.
    #[inline]
    pub fn near(&self, column: usize, top: f32, within: f32) -> impl Iterator<Item = Floor> {
        let floors = (0..self.count).map(move |sheet| Floor { sheet, column });
        floors.filter(move |&floor| {
            self.present.contains(floor) && (self.sheets[floor.sheet].top[column] - top).abs() <= within
        })
    }

    /// Gives a column another floor, and adds that to `ground`.
    pub fn insert(&mut self, window: &Window, column: usize, surface: Surface, ground: &mut Floors) -> Floor {
        let free = (0..self.count).find(|&sheet| !self.present.contains(Floor { sheet, column }));
        let sheet = free.unwrap_or_else(|| {
            ground.add_sheet();
            self.add_sheet(window)
        });
        let Surface { top, ceiling, height, slope: [along_x, along_z], peak } = surface;
        for (values, value) in
            self.sheets[sheet].arrays().into_iter().zip([top, ceiling, height, along_x, along_z, peak])
        {
            values[column] = value;
        }
        self.present.insert(Floor { sheet, column });
        ground.insert(Floor { sheet, column });
        Floor { sheet, column }
    }

    #[cold]
    fn add_sheet(&mut self, window: &Window) -> usize {
        if self.count == self.sheets.len() {
            self.sheets.push(Sheet::default());
        }
        // A run can start a row past the last column.
        let length = 64 * (window.words() + window.row_words + 1);
        for values in self.sheets[self.count].arrays() {
            values.resize(length, 0.0);
        }
        self.present.add_sheet();
        self.count += 1;
        self.count - 1
    }

    #[inline(always)]
    fn find_tops(&mut self, gait: &Gait, window: &Window, word: usize) {
        let [lowest, highest] = window.tops;
        let stack = window.stack(word, lowest - 1, highest + gait.headroom());
        // The floor can be nearly two voxels under its top, and the headroom is measured from there.
        let least_room = (gait.height as usize).saturating_sub(1).max(1);
        for y in lowest..=highest {
            let (under, above) = stack[(y - lowest) as usize..].split_at(1);
            let mut tops = under[0] & !above[0];
            if tops == 0 {
                continue;
            }
            tops &= !above[..least_room].iter().fold(0, |any, row| any | row);
            let mut sheet = 0;
            while tops != 0 {
                if sheet == self.count {
                    self.add_sheet(window);
                }
                let present = &mut self.present.sheet_mut(sheet)[word];
                let taken = tops & !*present;
                if taken != 0 {
                    if *present == 0 {
                        self.sheets[sheet].clear_word(word);
                    }
                    *present |= taken;
                    let above = &above[least_room..gait.headroom() as usize];
                    set_tops(&mut self.sheets[sheet], word, taken, y, y + least_room as i32, above);
                }
                tops &= !taken;
                sheet += 1;
            }
        }
    }

    /// Gives a facet the tops that it is the highest in so far. `origin` is that of its block.
    #[inline(always)]
    fn lay(&mut self, gait: &Gait, window: &Window, facet: &Facet, origin: IVec3) {
        let [[min_x, min_z], [max_x, max_z]] = facet.columns.map(|corner| corner.map(i32::from));
        let around = window.span.moved(-origin);
        let (xs, zs) = (
            min_x.max(around.min.x)..max_x.min(around.max.x),
            min_z.max(around.min.z)..max_z.min(around.max.z),
        );
        let [least, greatest] = facet.height_range().map(|height| height + origin.y as f32);
        if xs.is_empty() || greatest < (window.tops[0] - 1) as f32 || least > window.tops[1] as f32 {
            return;
        }
        let slope = Vec2::from(facet.slope);
        let is_gentle = gait.can_stand_on(facet);
        let plane = Plane {
            per_x: slope.x,
            half_rise: slope.abs().element_sum() / 2.0 + SLACK,
            least,
            greatest,
            bonus: if is_gentle { GENTLE_BONUS } else { 0.0 },
            slope: if facet.bears_walkers() { facet.slope } else { [BARREN; 2] },
        };
        // A column touches the inside of an edge if its corner that is farthest in does.
        let edges = facet.half_planes().map(|(normal, offset)| {
            (normal, offset + normal.max(Vec2::ZERO).element_sum(), -normal.x.recip())
        });
        for z in zs {
            let [mut first, mut last] = [xs.start as f32, (xs.end - 1) as f32];
            for (normal, offset, per_unit) in edges {
                let inside = offset + normal.y * z as f32;
                if normal.x > 0.0 {
                    first = first.max(inside * per_unit);
                } else if normal.x < 0.0 {
                    last = last.min(inside * per_unit);
                } else if inside < 0.0 {
                    last = -1.0;
                }
            }
            if first > last {
                continue;
            }
            let (first, end) = (first as i32 + i32::from((first as i32 as f32) < first), last as i32 + 1);
            if first >= end {
                continue;
            }
            let height = facet.height_at(Vec2::new(first as f32, z as f32) + 0.5) + origin.y as f32;
            let (column, count) = (window.column(origin.x + first, origin.z + z), (end - first).min(BLOCK));
            for (number, sheet) in self.sheets[..self.count].iter_mut().enumerate() {
                let tops = self.present.run_of_32(number, column) & u32::MAX >> (BLOCK - count);
                if tops != 0 {
                    plane.lay_on(sheet, column, tops, height);
                }
            }
        }
    }
}

/// Sets the top of some columns of a word. `above` is their solid voxels from height `from` up.
#[inline(always)]
fn set_tops(sheet: &mut Sheet, word: usize, mut columns: u64, top: i32, from: i32, above: &[u64]) {
    set_where(&mut sheet.top, word, columns, top as f32);
    set_where(&mut sheet.height, word, columns, top as f32);
    for (y, solid) in (from..).zip(above) {
        if solid & columns != 0 {
            set_where(&mut sheet.ceiling, word, solid & columns, y as f32);
            columns &= !solid;
        }
    }
}

#[inline(always)]
fn set_where(values: &mut [f32], word: usize, columns: u64, value: f32) {
    for (half, values) in values[64 * word..][..64].as_chunks_mut::<32>().0.iter_mut().enumerate() {
        let bits = (columns >> (32 * half)) as u32;
        if bits != 0 {
            for (bit, kept) in values.iter_mut().enumerate() {
                *kept = if bits & 1 << bit != 0 { value } else { *kept };
            }
        }
    }
}

/// A facet, ready to be laid on rows of columns.
struct Plane {
    per_x: f32,
    /// From its height at a column's middle to that at the column's highest corner.
    half_rise: f32,
    least: f32,
    greatest: f32,
    bonus: f32,
    slope: [f32; 2],
}

impl Plane {
    /// `columns` has a bit for each from `first` on. `height` is the plane's at the first of them.
    #[inline(always)]
    fn lay_on(&self, sheet: &mut Sheet, first: usize, columns: u32, height: f32) {
        const LANES: [f32; 8] = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];
        #[inline(always)]
        fn eight(values: &mut [f32], first: usize) -> &mut [f32; 8] {
            values[first..].first_chunk_mut().expect("the arrays are padded")
        }
        let lesser = |a: f32, b: f32| if a < b { a } else { b };
        let greater = |a: f32, b: f32| if a > b { a } else { b };
        for start in (0..32 - columns.leading_zeros() as usize).step_by(8) {
            let bits = columns >> start;
            let (tops, peaks) =
                (*eight(&mut sheet.top, first + start), *eight(&mut sheet.peak, first + start));
            let (mut wins, mut new_peaks, mut new_heights) = ([0u32; 8], [0.0; 8], [0.0; 8]);
            for lane in 0..8 {
                let (top, middle) = (tops[lane], height + self.per_x * (start as f32 + LANES[lane]));
                let high = lesser(middle + self.half_rise, self.greatest);
                let low = greater(middle - self.half_rise, self.least);
                new_peaks[lane] = lesser(high, top) + self.bonus;
                // A steep plane is far off at the middle of a column that it only clips.
                new_heights[lane] = lesser(greater(middle, top - 4.0), top + 1.0);
                let is_in_top_voxel = (high >= top - 1.0) & (low <= top);
                let is_best = (bits & 1 << lane != 0) & is_in_top_voxel & (new_peaks[lane] > peaks[lane]);
                wins[lane] = if is_best { u32::MAX } else { 0 };
            }
            let [along_x, along_z] = &mut sheet.slope;
            let blend = |values: &mut [f32], new: [f32; 8]| {
                let values = eight(values, first + start);
                let mut blended = *values;
                for lane in 0..8 {
                    blended[lane] = f32::from_bits(
                        new[lane].to_bits() & wins[lane] | blended[lane].to_bits() & !wins[lane],
                    );
                }
                *values = blended;
            };
            blend(&mut sheet.peak, new_peaks);
            blend(&mut sheet.height, new_heights);
            blend(along_x, [self.slope[0]; 8]);
            blend(along_z, [self.slope[1]; 8]);
        }
    }
}
