//! The tops of a window's columns, with their true heights and slopes.
//!
//! A column can have several tops, one for each storey. Its first is in sheet 0, its second in sheet 1, and
//! so on. That makes each sheet a plain 2D array. It says nothing of what connects: one floor can lie in two
//! sheets where another passes under it.

use glam::{IVec2, IVec3, Vec3Swizzles};
use navbake_formats::records::Facet;

use super::Gait;
use super::facets::{ColumnRange, tops_of};
use super::floors::{Floor, Floors, word_where};
use super::plane::Plane;
use super::window::Window;
use crate::cpu::vectorized;
use crate::grid::BLOCK;

/// Stands for no top, and for no facet.
const NOTHING: f32 = -1e9;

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
    /// For each word of columns, the [`height_bits`] of its tops as they were found.
    pub tops_of_word: Vec<u64>,
    /// Those of all words.
    all_tops: u64,
}

/// A bit for each height from one to another, both included. Heights that are 64 apart share one.
#[inline(always)]
pub fn height_bits(lowest: i32, highest: i32) -> u64 {
    (!u64::MAX.unbounded_shl((highest + 1 - lowest).max(0) as u32)).rotate_left(lowest as u32)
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
        self.tops_of_word[word] = 0;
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
                let all_tops = self.iter().fold(0, |all, sheet| all | sheet.all_tops);
                for (offset, facets) in facets {
                    self.lay_block(gait, window, facets, offset * BLOCK, all_tops);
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
        let Sheet { top, ceiling, height, slope: [along_x, along_z], peak, .. } = &self.sheets[sheet];
        Surface {
            top: top[column],
            ceiling: ceiling[column],
            height: height[column],
            slope: [along_x[column], along_z[column]],
            peak: peak[column],
        }
    }

    #[inline]
    pub fn top(&self, floor: Floor) -> f32 {
        self.sheets[floor.sheet].top[floor.column]
    }

    /// The floors of a column whose tops are at most `within` from `top`.
    #[inline]
    pub fn near(&self, column: usize, top: f32, within: f32) -> impl Iterator<Item = Floor> {
        let floors = (0..self.count).map(move |sheet| Floor { sheet, column });
        floors.filter(move |&floor| self.present.contains(floor) && (self.top(floor) - top).abs() <= within)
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
        self.sheets[self.count].tops_of_word.resize(length / 64, 0);
        self.sheets[self.count].all_tops = 0;
        self.present.add_sheet();
        self.count += 1;
        self.count - 1
    }

    #[inline(always)]
    fn find_tops(&mut self, gait: &Gait, window: &Window, word: usize) {
        let [lowest, highest] = window.tops;
        let stack = window.stack(word, lowest - 1, highest + gait.headroom);
        let least_room = gait.least_room;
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
                    let above = &above[least_room..gait.headroom as usize];
                    set_tops(&mut self.sheets[sheet], word, taken, y, y + least_room as i32, above);
                }
                tops &= !taken;
                sheet += 1;
            }
        }
    }

    /// Lays the facets of the block at `origin`. Most are in the blocks around, and miss the window.
    #[inline(always)]
    fn lay_block(&mut self, gait: &Gait, window: &Window, facets: &[Facet], origin: IVec3, all_tops: u64) {
        let shown = window.span.moved(-origin);
        let (first, last) = (shown.min.xz().max(IVec2::ZERO), shown.max.xz().min(IVec2::splat(BLOCK)) - 1);
        if first.cmpgt(last).any() {
            return;
        }
        let columns = ColumnRange::new(first, last);
        columns.for_each_meeting(
            facets,
            #[inline(always)]
            |facet| {
                let [lowest, highest] = tops_of(facet);
                if (lowest + origin.y <= window.tops[1]) & (highest + origin.y >= window.tops[0]) {
                    self.lay(gait, window, facet, origin, all_tops);
                }
            },
        );
    }

    /// Gives a facet the tops that it is the highest in so far. `origin` is that of its block.
    #[inline(always)]
    fn lay(&mut self, gait: &Gait, window: &Window, facet: &Facet, origin: IVec3, all_tops: u64) {
        let Some(plane) = Plane::within(gait, window, facet, origin, all_tops) else { return };
        for (number, sheet) in self.sheets[..self.count].iter_mut().enumerate() {
            if plane.tops & sheet.all_tops != 0 {
                plane.lay_on(window, sheet, self.present.sheet(number));
            }
        }
    }
}

/// Sets the top of some columns of a word. `above` is their solid voxels from height `from` up.
#[inline(always)]
fn set_tops(sheet: &mut Sheet, word: usize, mut columns: u64, top: i32, from: i32, above: &[u64]) {
    sheet.tops_of_word[word] |= height_bits(top, top);
    sheet.all_tops |= height_bits(top, top);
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
