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

use glam::IVec3;
use navbake_core::grid::{
    BLOCK, Bricks, RowBuffer, Rows, Span, WHOLE_BLOCK, add_brick, bit_run, spread_over,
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
    /// The stretched core in the window.
    core: RowBuffer,
    /// For each slice along z, the 32 rows beside the block: what the pass along y covered there...
    covered: RowBuffer,
    /// ...and the walls there.
    blocked_beside: RowBuffer,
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
        for (corner, brick) in bricks.among(Bricks::mask_of(self.window().moved(-offset * BLOCK))) {
            let corner = corner + offset * BLOCK;
            let start = self.index(corner.y, corner.z);
            add_brick(&mut self.blocked[start..], self.side, brick, corner.x);
        }
    }

    /// Sets `block` to the voxels that a core covers. Its boxes are already stretched along x.
    #[inline(always)]
    pub fn run(&mut self, boxes: impl Iterator<Item = Span>, block: &mut Rows) {
        self.core.fill(0);
        for span in boxes {
            self.add_to_core(span.intersection(self.window()));
        }
        self.along_y();
        let steps = self.steps as usize;
        for (z, slice) in block.0.iter_mut().enumerate() {
            *slice = dilate_rows(&self.covered, &self.blocked_beside, 32 * (z + steps), 32, steps);
        }
    }

    #[inline(always)]
    fn index(&self, y: i32, z: i32) -> usize {
        (z + self.pad) as usize * self.side + (y + self.pad) as usize
    }

    #[inline(always)]
    fn add_to_core(&mut self, span: Span) {
        if span.is_empty() {
            return;
        }
        let along_x = bit_run(span.min.x as u32, span.max.x as u32);
        // The rows of a span are written 32 at a time, from a multiple of 8 that leaves room for them.
        let mut y = span.min.y;
        while y < span.max.y {
            let first = (y & !7).min(self.pad);
            let rows = spread_over(bit_run((y - first) as u32, (span.max.y - first).min(32) as u32), along_x);
            let start = self.index(first, span.min.z);
            let slices = &mut self.core[start..];
            for z in 0..span.size().z as usize {
                for (all, row) in slices[z * self.side..][..32].iter_mut().zip(&rows) {
                    *all |= row;
                }
            }
            y = first + 32;
        }
    }

    #[inline(always)]
    fn along_y(&mut self) {
        let (side, pad, steps) = (self.side, self.pad as usize, self.steps as usize);
        let slices = self.core.chunks_exact(side).zip(self.blocked.chunks_exact(side)).skip(pad - steps);
        let results =
            self.covered.as_chunks_mut::<32>().0.iter_mut().zip(self.blocked_beside.as_chunks_mut::<32>().0);
        let mut before: Option<(&[u32], &[u32])> = None;
        let mut dilated = [0; 32];
        for ((core, blocked), (covered, blocked_beside)) in slices.zip(results).take(32 + 2 * steps) {
            // Walls and boxes often run on unchanged from one slice to the next.
            if !matches!(before, Some(before) if differences(core, before.0) | differences(blocked, before.1) == 0)
            {
                dilated = dilate_rows(core, blocked, pad, 1, steps);
            }
            *covered = dilated;
            before = Some((core, blocked));
            blocked_beside.copy_from_slice(&blocked[pad..pad + 32]);
        }
    }
}

/// Zero if two slices are equal. It has no early exit, so that it is vectorized.
#[inline(always)]
fn differences(a: &[u32], b: &[u32]) -> u32 {
    let eights = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    let mut all = [0; 8];
    for (a, b) in eights {
        for lane in 0..8 {
            all[lane] |= a[lane] ^ b[lane];
        }
    }
    all.into_iter().fold(0, |all, lane| all | lane)
}

/// Dilates along one axis, on which rows lie `stride` apart.
///
/// A voxel of the 32 rows from `first` is set if a covered one is at most `steps` away, with no wall between.
#[inline(always)]
fn dilate_rows(covered: &[u32], blocked: &[u32], first: usize, stride: usize, steps: usize) -> [u32; 32] {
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
    for direction in [stride, stride.wrapping_neg()] {
        // Once a voxel has met a wall in this direction, nothing farther on counts for it.
        let mut is_hidden = [0; 32];
        is_hidden.copy_from_slice(own_blocked);
        let mut at = first;
        for _ in 0..steps {
            at = at.wrapping_add(direction);
            let (covered, blocked) = (&covered[at..][..32], &blocked[at..][..32]);
            for row in 0..32 {
                is_hidden[row] |= blocked[row];
                dilated[row] |= covered[row] & !is_hidden[row];
            }
        }
    }
    dilated
}
