//! Tells whether an upright shape is clear of solid voxels.

use glam::{DVec2, IVec2, IVec3};
use navbake_core::grid::{BLOCK, BLOCK_SHIFT, Rows, bit_run};
use rustc_hash::FxHashMap;

use crate::space::{ObstacleState, Owner, Solids, column_of};

/// The voxels from one height up to another, which is left out.
pub type Heights = [i32; 2];

/// All that a leap must keep clear of. A leaf counts in both poses, unless it was destroyed.
pub struct Voxels<'a> {
    solids: Solids<'a>,
    /// The blocks that were read so far, and the index of each. All the empty ones share the first.
    rows: Vec<Box<Rows>>,
    indices: FxHashMap<IVec3, usize>,
    /// The latest of those, by the low bits of their coordinates.
    recent: [(IVec3, usize); 64],
}

impl<'a> Voxels<'a> {
    pub fn new(solids: Solids<'a>) -> Self {
        Self {
            solids,
            rows: vec![Box::new(Rows::EMPTY)],
            indices: FxHashMap::default(),
            recent: [(IVec3::MIN, 0); _],
        }
    }

    pub fn is_column_clear(&mut self, point: DVec2, heights: Heights) -> bool {
        let column = column_of(point);
        self.is_row_clear([column.x; 2], column.y, heights)
    }

    /// For a disc that moves from one point to another, as seen from above.
    pub fn is_sweep_clear(&mut self, [from, to]: [DVec2; 2], radius: f64, heights: Heights) -> bool {
        let aside = (to - from).perp().normalize_or_zero() * radius;
        let rows = [from.min(to) - radius, from.max(to) + radius].map(|corner| column_of(corner).y);
        (rows[0]..=rows[1]).all(|z| {
            // The shape is convex, so in this row it is widest on a disc, or where a side enters or leaves.
            let (near, far) = (f64::from(z), f64::from(z + 1));
            let (mut least, mut most) = (f64::INFINITY, f64::NEG_INFINITY);
            for centre in [from, to] {
                let apart = centre.y - centre.y.clamp(near, far);
                if apart.abs() <= radius {
                    let half = (radius * radius - apart * apart).sqrt();
                    (least, most) = (least.min(centre.x - half), most.max(centre.x + half));
                }
            }
            for start in [from + aside, from - aside] {
                for share in [near, far].map(|line| (line - start.y) / (to.y - from.y)) {
                    if (0.0..=1.0).contains(&share) {
                        let x = start.x + share * (to.x - from.x);
                        (least, most) = (least.min(x), most.max(x));
                    }
                }
            }
            least > most || self.is_row_clear(column_of(DVec2::new(least, most)).into(), z, heights)
        })
    }

    /// For the columns from `first` to `last` along x, both included.
    fn is_row_clear(&mut self, [first, last]: [i32; 2], z: i32, [low, high]: Heights) -> bool {
        if low >= high {
            return true;
        }
        for block_x in first >> BLOCK_SHIFT..(last >> BLOCK_SHIFT) + 1 {
            let within = |range: [i32; 2], block: i32| {
                (IVec2::from(range) - (block << BLOCK_SHIFT))
                    .clamp(IVec2::ZERO, IVec2::splat(BLOCK))
                    .to_array()
            };
            let [start, end] = within([first, last + 1], block_x);
            let columns = bit_run(start as u32, end as u32);
            for block_y in low >> BLOCK_SHIFT..((high - 1) >> BLOCK_SHIFT) + 1 {
                let rows = self.block(IVec3::new(block_x, block_y, z >> BLOCK_SHIFT));
                let [bottom, top] = within([low, high], block_y);
                let rows = &rows.0[(z & (BLOCK - 1)) as usize][bottom as usize..top as usize];
                if rows.iter().fold(0, |any, row| any | row) & columns != 0 {
                    return false;
                }
            }
        }
        true
    }

    #[inline(always)]
    fn block(&mut self, block: IVec3) -> &Rows {
        let slot = (block.x & 3 | (block.y & 3) << 2 | (block.z & 3) << 4) as usize;
        if self.recent[slot].0 != block {
            self.recent[slot] = (block, self.read(block));
        }
        &self.rows[self.recent[slot].1]
    }

    #[cold]
    fn read(&mut self, block: IVec3) -> usize {
        *self.indices.entry(block).or_insert_with(|| {
            let mut rows = None;
            self.solids.for_each(block, |owner, bricks| match owner {
                Owner::Leaf(gate) if self.solids.obstacles.state(gate.door()) == ObstacleState::Gone => {}
                _ => bricks.add_to(rows.get_or_insert_with(|| Box::new(Rows::EMPTY))),
            });
            rows.map_or(0, |rows| {
                self.rows.push(rows);
                self.rows.len() - 1
            })
        })
    }
}
