//! Which floors a walker steps between, and operations on sets of floors that follow those steps.
//!
//! A join is kept as a bit at the lesser of its two columns, in one mask for each pair of sheets. So a whole
//! set moves one column along the ground with a few shifts, even where a stair winds over itself.

use super::Gait;
use super::floors::{Floor, Floors, shifted, word_where};
use super::sheets::{Sheets, Surface};
use super::window::{Way, Window};
use crate::cpu::vectorized;

/// A break in the surface of more than this many voxels is a riser.
const LEAST_RISER: f32 = 0.75;
/// Planes that meet are this close at most, after rounding.
const SEAM: f32 = 1.0 / 32.0;

/// The joins from one sheet to another along one axis.
struct Mask {
    axis: usize,
    from: usize,
    to: usize,
    bits: Vec<u64>,
}

#[derive(Default)]
pub struct Joins {
    masks: Vec<Mask>,
    row_words: usize,
    /// For each axis, the floors that are joined to the next by a riser, up or down.
    pub risers: [Floors; 2],
}

/// How far the surface jumps between a floor and the next along an axis, and how far the bend between their
/// planes could explain. A ramp has no jump.
#[inline(always)]
pub fn jump_and_bend(from: &Surface, to: &Surface, axis: usize) -> (f32, f32) {
    let jump = to.height - from.height - (from.slope[axis] + to.slope[axis]) * 0.5;
    (jump, (from.slope[0] - to.slope[0]).abs() + (from.slope[1] - to.slope[1]).abs())
}

#[inline(always)]
pub fn is_riser(from: &Surface, to: &Surface, axis: usize) -> bool {
    let (jump, bend) = jump_and_bend(from, to, axis);
    jump.abs() > bend + LEAST_RISER
}

#[inline(always)]
fn can_step(gait: &Gait, rough_step: f32, from: &Surface, to: &Surface, axis: usize) -> bool {
    let (jump, bend) = jump_and_bend(from, to, axis);
    let step = if from.is_exact() | to.is_exact() { gait.step } else { rough_step };
    // Along the edge between them the jump varies, if one floor tilts more than the other.
    let at_worst = jump.abs() + (from.slope[1 - axis] - to.slope[1 - axis]).abs() * 0.5;
    let is_low = (at_worst <= step) | (jump.abs() <= bend + SEAM);
    let has_headroom = (from.ceiling - to.height >= gait.height) & (to.ceiling - from.height >= gait.height);
    is_low & has_headroom & ((from.top - to.top).abs() <= gait.climb as f32)
}

impl Joins {
    pub fn find(&mut self, gait: &Gait, window: &Window, sheets: &Sheets, ground: &Floors) {
        self.masks.clear();
        self.row_words = window.row_words;
        self.risers = [ground.none(), ground.none()];
        vectorized(
            #[inline(always)]
            || {
                for from in 0..sheets.iter().len() {
                    for to in 0..sheets.iter().len() {
                        self.find_between::<0>(gait, window, sheets, ground, [from, to]);
                        self.find_between::<1>(gait, window, sheets, ground, [from, to]);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn find_between<const AXIS: usize>(
        &mut self,
        gait: &Gait,
        window: &Window,
        sheets: &Sheets,
        ground: &Floors,
        [from, to]: [usize; 2],
    ) {
        // Voxels round a true step up or down, so where they are all that is known it gets the benefit.
        let rough_step = (gait.step - SEAM).ceil();
        let (stride, all) = (window.stride(AXIS), sheets.iter().as_slice());
        let mut bits = Vec::new();
        for word in 0..window.words() {
            let pairs = ground.sheet(from)[word] & shifted(ground.sheet(to), word, stride as isize);
            if pairs == 0 {
                continue;
            }
            let (here, there) = (all[from].run(64 * word), all[to].run(64 * word + stride));
            // Most pairs of sheets are a storey apart, and most neighbours in one sheet lie in one flat floor.
            let is_near = word_where(
                #[inline(always)]
                |bit| (here.get(bit).top - there.get(bit).top).abs() <= gait.climb as f32,
            );
            let pairs = pairs & is_near & window.with_neighbour(word, Way::FORWARD[AXIS]);
            if pairs == 0 {
                continue;
            }
            let mut joined = pairs;
            let is_flush = word_where(
                #[inline(always)]
                |bit| here.get(bit).height == there.get(bit).height,
            );
            if pairs & !is_flush != 0 {
                joined &= is_flush
                    | word_where(
                        #[inline(always)]
                        |bit| can_step(gait, rough_step, &here.get(bit), &there.get(bit), AXIS),
                    );
                let risers = word_where(
                    #[inline(always)]
                    |bit| is_riser(&here.get(bit), &there.get(bit), AXIS),
                );
                self.risers[AXIS].sheet_mut(from)[word] |= joined & risers;
            }
            if joined != 0 {
                bits.resize(window.words(), 0);
                bits[word] = joined;
            }
        }
        if !bits.is_empty() {
            self.masks.push(Mask { axis: AXIS, from, to, bits });
        }
    }

    /// Drops the joins of floors that have left the ground.
    pub fn keep_within(&mut self, ground: &Floors) {
        for Mask { axis, from, to, bits } in &mut self.masks {
            let stride = [1, 64 * self.row_words as isize][*axis];
            for (word, bits) in bits.iter_mut().enumerate() {
                *bits &= ground.sheet(*from)[word] & shifted(ground.sheet(*to), word, stride);
            }
        }
    }

    /// The floor that one is joined to, one way.
    pub fn neighbour(&self, window: &Window, floor: Floor, way: Way) -> Option<Floor> {
        let column = window.next_to(floor.column, way);
        let lesser = column.min(floor.column);
        self.masks.iter().find_map(|mask| {
            let [own, other] = if way.is_forward() { [mask.from, mask.to] } else { [mask.to, mask.from] };
            let is_joined = mask.axis == way.axis()
                && own == floor.sheet
                && mask.bits[lesser / 64] >> (lesser % 64) & 1 != 0;
            is_joined.then_some(Floor { sheet: other, column })
        })
    }

    /// The floors whose joined neighbour one way is in `floors`.
    pub fn beside(&self, floors: &Floors, way: Way) -> Floors {
        let mut found = floors.none();
        self.add_beside(floors, way, &mut found);
        found
    }

    /// The same, into a set that is reused.
    pub fn set_beside(&self, floors: &Floors, way: Way, found: &mut Floors) {
        found.words_mut().fill(0);
        self.add_beside(floors, way, found);
    }

    fn add_beside(&self, floors: &Floors, way: Way, found: &mut Floors) {
        vectorized(
            #[inline(always)]
            || self.shift_into(floors, way, found),
        );
    }

    #[inline(always)]
    fn shift_into(&self, floors: &Floors, way: Way, found: &mut Floors) {
        for Mask { from, to, bits, .. } in self.masks.iter().filter(|mask| mask.axis == way.axis()) {
            let (source, target) = if way.is_forward() { (*to, *from) } else { (*from, *to) };
            let (source, target) = (floors.sheet(source), found.sheet_mut(target));
            let (words, row) = (bits.len(), self.row_words);
            match way.index() {
                0 => {
                    or_each(target, bits, source, |bits, source| bits & source >> 1);
                    if row > 1 {
                        or_each(target, bits, &source[1..], |bits, next| bits & next << 63);
                    }
                }
                2 => {
                    or_each(target, bits, source, |bits, source| (bits & source) << 1);
                    if row > 1 {
                        or_each(&mut target[1..], bits, source, |bits, source| (bits & source) >> 63);
                    }
                }
                1 => or_each(target, bits, &source[row..], |bits, source| bits & source),
                _ => or_each(&mut target[row..words], bits, source, |bits, source| bits & source),
            }
        }
    }

    /// `floors`, and those joined to them along an axis.
    pub fn widened(&self, floors: &Floors, axis: usize) -> Floors {
        let mut wider = floors.clone();
        self.add_beside(floors, Way::FORWARD[axis], &mut wider);
        self.add_beside(floors, Way::FORWARD[axis].turned(2), &mut wider);
        wider
    }

    /// The same in place. `spare` is overwritten.
    fn widen(&self, floors: &mut Floors, axis: usize, spare: &mut Floors) {
        spare.words_mut().copy_from_slice(floors.words());
        self.add_beside(spare, Way::FORWARD[axis], floors);
        self.add_beside(spare, Way::FORWARD[axis].turned(2), floors);
    }

    /// `floors`, and the eight around each that it is joined to.
    pub fn with_neighbours(&self, floors: &Floors) -> Floors {
        self.widened(&self.widened(floors, 0), 1)
    }

    /// Dilates `floors` along the ground, by the offsets along x and z for which `covers` holds. It is asked
    /// of offsets that are not negative, and must hold for all that are nearer than one that it holds for.
    pub fn dilated(&self, floors: &Floors, covers: impl Fn(f32, f32) -> bool) -> Floors {
        let mut all = floors.none();
        if floors.is_empty() {
            return all;
        }
        // The shape is a stack of rows that get wider towards its middle. Each row is added at the middle and
        // then pushed outwards by those after it, as in Horner's scheme.
        let rows = (0..).take_while(|&z| covers(0.0, z as f32)).count();
        let (mut row, mut half_width) = (floors.clone(), 0.0);
        let mut spare = floors.none();
        for z in (0..rows).rev() {
            while covers(half_width + 1.0, z as f32) {
                self.widen(&mut row, 0, &mut spare);
                half_width += 1.0;
            }
            self.widen(&mut all, 1, &mut spare);
            all = all | &row;
        }
        all
    }
}

#[inline(always)]
fn or_each(target: &mut [u64], bits: &[u64], source: &[u64], combine: impl Fn(u64, u64) -> u64) {
    for ((target, bits), source) in target.iter_mut().zip(bits).zip(source) {
        *target |= combine(*bits, *source);
    }
}

/// The floors at which the ground ends one way, for a reason that lies within the window.
pub fn edge_of(window: &Window, joins: &Joins, ground: &Floors, way: Way) -> Floors {
    (ground.clone() - &joins.beside(ground, way)).within(|word| window.with_neighbour(word, way))
}

/// Whether the window holds all the floors that could be joined to this one.
pub fn is_well_inside(gait: &Gait, window: &Window, floor: &Surface) -> bool {
    (window.tops[0] + gait.climb..=window.tops[1] - gait.climb).contains(&(floor.top as i32))
}
