//! Sweeps a core over one block's open space: along x, then y, then z.
//!
//! A core is half a doorway from every wall, so going that far along x meets none, and only stretches its
//! boxes. What is left happens in the nine blocks that share the block's x.

use glam::IVec3;
use navbake_core::grid::{
    BLOCK, Bricks, RowBuffer, Rows, Span, WHOLE_BLOCK, add_brick, bit_run, spread_over,
};

/// Coordinates are relative to the block.
#[derive(Default)]
pub struct Sweep {
    /// How far it goes along y and z.
    steps: i32,
    /// That, rounded up to whole bricks.
    pad: i32,
    side: usize,
    blocked: RowBuffer,
    core: RowBuffer,
    /// The block's 32 rows of each slice: what the sweep along y reached, and what is blocked.
    reached: RowBuffer,
    middle: RowBuffer,
}

impl Sweep {
    /// Starts on a block, with no walls yet but those outside `bounds`.
    #[inline(always)]
    pub fn begin(&mut self, steps: i32, bounds: Span) {
        (self.steps, self.pad) = (steps, (steps + 7) & !7);
        self.side = (BLOCK + 2 * self.pad) as usize;
        let open = bounds.intersection(self.column());
        for rows in [&mut self.blocked, &mut self.core, &mut self.reached, &mut self.middle] {
            rows.resize(self.side * self.side);
        }
        if open == self.column() {
            return self.blocked.fill(0);
        }
        self.blocked.fill(u32::MAX);
        let outside = !bit_run(open.min.x as u32, open.max.x as u32);
        for z in open.min.z..open.max.z {
            let start = self.index(open.min.y, z);
            self.blocked[start..][..open.size().y as usize].fill(outside);
        }
    }

    /// The voxels that matter.
    #[inline(always)]
    pub fn column(&self) -> Span {
        let margin = IVec3::new(0, self.steps, self.steps);
        Span::new(-margin, WHOLE_BLOCK.max + margin)
    }

    /// Adds the walls of the block at `offset`, which is 0 along x.
    #[inline(always)]
    pub fn block(&mut self, offset: IVec3, bricks: Bricks) {
        for (corner, brick) in bricks.among(Bricks::mask_of(self.column().moved(-offset * BLOCK))) {
            let corner = corner + offset * BLOCK;
            let start = self.index(corner.y, corner.z);
            add_brick(&mut self.blocked[start..], self.side, brick, corner.x);
        }
    }

    /// Sets `block` to the voxels that a core reaches. Its boxes are already stretched along x.
    #[inline(always)]
    pub fn run(&mut self, boxes: impl Iterator<Item = Span>, block: &mut Rows) {
        self.core.fill(0);
        for span in boxes {
            self.add_to_core(span.intersection(self.column()));
        }
        self.along_y();
        let steps = self.steps as usize;
        for (z, slice) in block.0.iter_mut().enumerate() {
            *slice = gather(&self.reached, &self.middle, 32 * (z + steps), 32, steps);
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
                slices[z * self.side..][..32].iter_mut().zip(&rows).for_each(|(all, row)| *all |= row);
            }
            y = first + 32;
        }
    }

    #[inline(always)]
    fn along_y(&mut self) {
        let (side, pad, steps) = (self.side, self.pad as usize, self.steps as usize);
        let slices = self.core.chunks_exact(side).zip(self.blocked.chunks_exact(side)).skip(pad - steps);
        let results =
            self.reached.as_chunks_mut::<32>().0.iter_mut().zip(self.middle.as_chunks_mut::<32>().0);
        let (mut before, mut gathered): (Option<(&[u32], &[u32])>, _) = (None, [0; 32]);
        for ((core, blocked), (reached, middle)) in slices.zip(results).take(32 + 2 * steps) {
            // Walls and boxes often run on unchanged from one slice to the next.
            if !matches!(before, Some(before) if differences(core, before.0) | differences(blocked, before.1) == 0)
            {
                gathered = gather(core, blocked, pad, 1, steps);
            }
            (*reached, before) = (gathered, Some((core, blocked)));
            middle.copy_from_slice(&blocked[pad..pad + 32]);
        }
    }
}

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

/// For the 32 rows from `first`: what is reached within `steps` strides of them, with nothing blocked on the way.
#[inline(always)]
fn gather(reached: &[u32], blocked: &[u32], first: usize, stride: usize, steps: usize) -> [u32; 32] {
    let (own, own_blocked) = (&reached[first..first + 32], &blocked[first..first + 32]);
    let (mut gathered, mut settled) = ([0; 32], u32::MAX);
    for row in 0..32 {
        gathered[row] = own[row] & !own_blocked[row];
        settled &= own[row] | own_blocked[row];
    }
    if settled == u32::MAX {
        return gathered;
    }
    for direction in [stride, stride.wrapping_neg()] {
        let mut is_hidden = [0; 32];
        is_hidden.copy_from_slice(own_blocked);
        let mut at = first;
        for _ in 0..steps {
            at = at.wrapping_add(direction);
            let (reached, blocked) = (&reached[at..][..32], &blocked[at..][..32]);
            for row in 0..32 {
                is_hidden[row] |= blocked[row];
                gathered[row] |= reached[row] & !is_hidden[row];
            }
        }
    }
    gathered
}
