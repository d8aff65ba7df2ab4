//! Dilates a core by a box, one axis at a time, without passing through walls.
//!
//! ```text
//!   from the side     along x          then y, then z
//!   ....#...          ....#...         AAAA#...
//!   .AA.#...    ->    AAAA#...   ->    AAAA#...
//!   ....#...          ....#...         AAAA#...
//! ```
//!
//! A core is half a doorway from every wall, so going that far along x meets none, and only stretches its
//! boxes. The caller does that. What is left happens in the nine blocks that share the block's x, so each row
//! of voxels is one `u32`.

use std::ops::Range;

use glam::IVec3;
use navbake_core::cpu::vectorized;
use navbake_core::grid::{
    BLOCK, Bricks, RowBuffer, Rows, Span, WHOLE_BLOCK, add_brick, bit_run, changes_along_z, spread_over,
};

/// Coordinates are relative to the block.
#[derive(Default)]
pub struct Dilation {
    /// How far it goes along y and z.
    steps: i32,
    /// That, rounded up to whole bricks.
    pad: i32,
    /// The length of the padded window along y and along z.
    side: usize,
    /// The walls in the window.
    blocked: RowBuffer,
    /// A bit for each slice of those that may differ from the one before.
    changes: u128,
    /// The stretched core in the window. Only the slices in which it or the walls may change are filled in.
    core: RowBuffer,
    /// For each slice along z, the 32 rows beside the block: what the pass along y covered there...
    covered: RowBuffer,
    /// ...and the walls there.
    blocked_beside: RowBuffer,
    /// See [`Self::along_z`]. Its last slice stays empty.
    tails: RowBuffer,
}

impl Dilation {
    /// Starts on a block, with no walls yet but those outside `bounds`.
    #[inline(always)]
    pub fn begin(&mut self, steps: i32, bounds: Span) {
        self.steps = steps;
        self.pad = (steps + 7) & !7;
        self.side = (BLOCK + 2 * self.pad) as usize;
        let open = bounds.intersection(self.window());
        for rows in [&mut self.blocked, &mut self.core, &mut self.covered, &mut self.blocked_beside] {
            rows.resize(self.side * self.side);
        }
        self.tails.resize(32 * (steps as usize + 2));
        self.tails[32 * (steps as usize + 1)..].fill(0);
        self.changes = self.slice_bit(-steps) | self.slice_bit(open.min.z) | self.slice_bit(open.max.z);
        if open == self.window() {
            self.blocked.fill(0);
            return;
        }
        self.blocked.fill(u32::MAX);
        let outside = !bit_run(open.min.x as u32, open.max.x as u32);
        for z in open.min.z..open.max.z {
            let start = self.index(open.min.y, z);
            self.blocked[start..][..open.size().y as usize].fill(outside);
        }
    }

    /// The voxels that can affect the block.
    #[inline(always)]
    pub fn window(&self) -> Span {
        let margin = IVec3::new(0, self.steps, self.steps);
        Span::new(-margin, WHOLE_BLOCK.max + margin)
    }

    /// Adds the walls of the block at `offset`, which is 0 along x.
    #[inline(always)]
    pub fn add_walls(&mut self, offset: IVec3, bricks: Bricks) {
        bricks.for_each_in(
            self.window().moved(-offset * BLOCK),
            #[inline(always)]
            |corner, brick| {
                let corner = corner + offset * BLOCK;
                let start = self.index(corner.y, corner.z);
                add_brick(&mut self.blocked[start..], self.side, brick, corner.x);
                self.changes |= u128::from(changes_along_z(brick)) << (corner.z + self.pad);
            },
        );
    }

    /// Adds to `block` the voxels that a core covers. Its boxes are already stretched along x.
    pub fn run(&mut self, boxes: impl Iterator<Item = Span> + Clone, block: &mut Rows) {
        vectorized(
            #[inline(always)]
            || {
                // The boxes lie within the window along y and z.
                let mut changes = self.changes;
                for span in boxes.clone() {
                    changes |= self.slice_bit(span.min.z) | self.slice_bit(span.max.z);
                }
                for slice in slices_among(changes, 0..self.side) {
                    self.core[slice * self.side..][..self.side].fill(0);
                }
                for span in boxes {
                    self.add_to_core(span, changes);
                }
                self.along_y(changes);
            },
        );
        vectorized(
            #[inline(always)]
            || {
                let last = 31 + 2 * self.steps as usize;
                self.along_z(|slice| slice, |z| z, block);
                self.along_z(|slice| last - slice, |z| 31 - z, block);
            },
        );
    }

    #[inline(always)]
    fn index(&self, y: i32, z: i32) -> usize {
        (z + self.pad) as usize * self.side + (y + self.pad) as usize
    }

    #[inline(always)]
    fn slice_bit(&self, z: i32) -> u128 {
        1 << (z + self.pad)
    }

    #[inline(always)]
    fn add_to_core(&mut self, span: Span, changes: u128) {
        let along_x = bit_run(span.min.x.clamp(0, BLOCK) as u32, span.max.x.clamp(0, BLOCK) as u32);
        if along_x == 0 {
            return;
        }
        let (side, pad, core) = (self.side, self.pad, &mut self.core[..]);
        // The rows of a span are written 32 at a time, from a multiple of 8 that leaves room for them.
        let mut y = span.min.y;
        while y < span.max.y {
            let first = (y & !7).min(pad);
            let rows = spread_over((y - first) as u32, (span.max.y - first).min(32) as u32, along_x);
            for slice in slices_among(changes, (span.min.z + pad) as usize..(span.max.z + pad) as usize) {
                let start = slice * side + (first + pad) as usize;
                for (all, row) in core[start..start + 32].iter_mut().zip(&rows) {
                    *all |= row;
                }
            }
            y = first + 32;
        }
    }

    #[inline(always)]
    fn along_y(&mut self, changes: u128) {
        let (side, pad, steps) = (self.side, self.pad as usize, self.steps as usize);
        let slices =
            self.core.chunks_exact(side).zip(self.blocked.chunks_exact(side)).enumerate().skip(pad - steps);
        let results =
            self.covered.as_chunks_mut::<32>().0.iter_mut().zip(self.blocked_beside.as_chunks_mut::<32>().0);
        let mut before: Option<(&[u32], &[u32])> = None;
        let mut dilated = [0; 32];
        for ((slice, (core, blocked)), (covered, blocked_beside)) in slices.zip(results).take(32 + 2 * steps)
        {
            // Walls and boxes often run on unchanged from one slice to the next.
            if changes >> slice & 1 != 0 && before != Some((core, blocked)) {
                dilated = dilate_rows(core, blocked, pad, steps);
                before = Some((core, blocked));
            }
            *covered = dilated;
            blocked_beside.copy_from_slice(&blocked[pad..pad + 32]);
        }
    }

    /// Dilates `covered` one way along z, into `block`. The two functions mirror the window's slices and the block's.
    ///
    /// This is van Herk's method, whose cost does not grow with the distance. The slices are taken in stretches of
    /// `steps + 1`. What reaches a slice comes from its own stretch, or from the tail of the one before.
    #[inline(always)]
    fn along_z(
        &mut self,
        in_window: impl Fn(usize) -> usize,
        in_block: impl Fn(usize) -> usize,
        block: &mut Rows,
    ) {
        let steps = self.steps as usize;
        let (covered, blocked) = (self.covered.as_chunks::<32>().0, self.blocked_beside.as_chunks::<32>().0);
        // For each slice of the stretch before: what gets from it or a later one to that stretch's end.
        let tails = &mut self.tails.as_chunks_mut::<32>().0[..steps + 2];
        for start in (0..32 + steps).step_by(steps + 1) {
            let (mut reached, mut walls) = ([0; 32], [0; 32]);
            for slice in start..(start + steps + 1).min(32 + steps) {
                let (covered, blocked) = (&covered[in_window(slice)], &blocked[in_window(slice)]);
                for row in 0..32 {
                    reached[row] = (reached[row] | covered[row]) & !blocked[row];
                    walls[row] |= blocked[row];
                }
                if let Some(z) = slice.checked_sub(steps) {
                    let (mut own, tail) = (block.0[in_block(z)], &tails[slice - start + 1]);
                    for row in 0..32 {
                        own[row] |= reached[row] | (tail[row] & !walls[row]);
                    }
                    block.0[in_block(z)] = own;
                }
            }
            if start < 31 {
                let (mut reaching, mut walls) = ([0; 32], [0; 32]);
                for offset in (1..steps + 1).rev() {
                    let (covered, blocked) =
                        (&covered[in_window(start + offset)], &blocked[in_window(start + offset)]);
                    for row in 0..32 {
                        walls[row] |= blocked[row];
                        reaching[row] |= covered[row] & !walls[row];
                    }
                    tails[offset] = reaching;
                }
            }
        }
    }
}

/// The slices of a range whose bits are set. The range is under 128 long.
#[inline(always)]
fn slices_among(bits: u128, slices: Range<usize>) -> impl Iterator<Item = usize> {
    let mut left = bits >> slices.start & ((1 << slices.len()) - 1);
    std::iter::from_fn(move || {
        let slice = (left != 0).then(|| slices.start + left.trailing_zeros() as usize);
        left &= left.wrapping_sub(1);
        slice
    })
}

/// Dilates one slice along y.
///
/// A voxel of the 32 rows from `first` is set if a covered one is at most `steps` away, with no wall between.
#[inline(always)]
fn dilate_rows(covered: &[u32], blocked: &[u32], first: usize, steps: usize) -> [u32; 32] {
    let (own, own_blocked) = (&covered[first..first + 32], &blocked[first..first + 32]);
    let mut dilated = [0; 32];
    let mut settled = u32::MAX;
    for row in 0..32 {
        dilated[row] = own[row] & !own_blocked[row];
        settled &= own[row] | own_blocked[row];
    }
    // Every voxel is covered already, or is a wall.
    if settled == u32::MAX {
        return dilated;
    }
    for direction in [1, -1] {
        // Once a voxel has met a wall in this direction, nothing farther on counts for it.
        let mut is_hidden = [0; 32];
        is_hidden.copy_from_slice(own_blocked);
        let mut at = first;
        for _ in 0..steps {
            at = at.wrapping_add_signed(direction);
            let (covered, blocked) = (&covered[at..][..32], &blocked[at..][..32]);
            for row in 0..32 {
                is_hidden[row] |= blocked[row];
                dilated[row] |= covered[row] & !is_hidden[row];
            }
        }
    }
    dilated
}

#[cfg(test)]
mod tests {
    use navbake_core::grid::OwnedBricks;

    use super::*;

    #[test]
    fn a_core_covers_what_it_gets_to_along_y_and_then_z() {
        let mut dilation = Dilation::default();
        for (seed, steps) in (0..40).zip([3, 7, 8, 14, 15, 16, 17, 30, 31, 32].into_iter().cycle()) {
            let mut random = fastrand::Rng::with_seed(seed);
            let bounds = WHOLE_BLOCK.grown(random.i32(-3..60));
            dilation.begin(steps, bounds);
            let window = dilation.window();
            let mut some_boxes = |most: i32| {
                let boxes = (0..8).map(|_| {
                    let min =
                        IVec3::from([0, 1, 2].map(|axis| random.i32(window.min[axis]..window.max[axis])));
                    Span::new(min, min + IVec3::from([(); 3].map(|()| random.i32(1..most))))
                        .intersection(window)
                });
                Vec::from_iter(boxes)
            };
            let (walls, core) = (some_boxes(20), some_boxes(12));
            for wall in &walls {
                for block in wall.blocks().points() {
                    dilation
                        .add_walls(block, OwnedBricks::pack(&Rows::of(wall.moved(-block * BLOCK))).view());
                }
            }
            let mut covered = Rows::EMPTY;
            dilation.run(core.iter().copied(), &mut covered);

            let is_open =
                |voxel: &IVec3| bounds.contains(*voxel) && !walls.iter().any(|wall| wall.contains(*voxel));
            let line = |from: IVec3, way: IVec3| {
                (0..=steps).map(move |along| from + way * along).take_while(is_open)
            };
            let both_ways = |from: IVec3, way: IVec3| line(from, way).chain(line(from, -way));
            for voxel in WHOLE_BLOCK.points().step_by(61) {
                let mut sources = both_ways(voxel, IVec3::Z).flat_map(|corner| both_ways(corner, IVec3::Y));
                let is_reached = sources.any(|source| core.iter().any(|span| span.contains(source)));
                assert_eq!(covered.get(voxel), is_reached, "seed {seed}, {voxel}");
            }
        }
    }
}
