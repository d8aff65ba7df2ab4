//! The places where one could stand. A *slot* is a stretch of one column, from a floor to the next solid above.
//!
//! A column is solid at every height at which any of its voxels is, so no wall slips between two. From a slot one
//! looks into the next column at eye height, over tables and low steps. Two slots that see each other *adjoin*.
//!
//! ```text
//!   from the side       a and b adjoin, though b is on a table
//!        c  #           c sees b, but b sees a wall: c is on a ledge
//!   a  b #  #
//!   _  # #  #
//! ```

use std::ops::Range;

use glam::{IVec2, IVec3, Vec3Swizzles};
use navbake_core::grid::{BLOCK, BLOCK_SHIFT, WHOLE_BLOCK};
use navbake_formats::records::{Brick, NONE};
use rustc_hash::{FxHashMap, FxHashSet};

use super::scale::Scale;
use crate::solids::Walls;
use crate::work::{Cancelled, Tasks};

/// In metres above the floor.
const EYE_HEIGHT: f32 = 1.4;
const HEADROOM: f32 = 1.7;
/// In metres: more than one storey.
const STOREYS: f32 = 5.0;
/// The ceiling of a slot with nothing above it.
pub const SKY: i32 = i32::MAX;
const OPEN_AT_TOP: &str = "a column's last slot is open to the sky";
/// Along x and z. Each is a quarter turn from the one before.
pub const DIRECTIONS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

#[derive(Clone, Copy)]
pub struct Slot {
    /// Its x and z, in columns.
    pub column: IVec2,
    /// Its lowest voxel, and the solid one above its highest.
    pub floor: i32,
    pub ceiling: i32,
}

#[derive(Clone, Copy)]
struct Column {
    first_slot: u32,
    /// Its lowest solid voxel, or `SKY`.
    bottom: i32,
}

/// What is at eye height in the next column.
#[derive(Clone, Copy, PartialEq)]
pub enum Sight {
    Slot(u32),
    /// A solid, with this slot on top.
    Wall(u32),
    /// Space with no floor under it.
    Void,
}

/// What is behind a wall, as seen from above.
#[derive(Clone, Copy, PartialEq)]
pub enum Behind {
    /// The level ends.
    Nothing,
    Ground,
    /// Ground that is storeys below.
    Depth,
    /// A building or a cliff.
    Mass,
}

pub struct Slots {
    pub scale: Scale,
    /// Column by column, each from the bottom up.
    pub all: Vec<Slot>,
    /// For each slot, the one that adjoins it in each direction, or `NONE`.
    pub adjoining: Vec<[u32; 4]>,
    /// Stack by stack, x fastest. One more follows the last.
    columns: Vec<Column>,
    /// The first column of each *stack*: the blocks with one x and z. Those without walls are left out.
    stacks: FxHashMap<IVec2, usize>,
    stacks_with_leaves: FxHashSet<IVec2>,
    eye_height: i32,
}

impl Slots {
    pub fn find(walls: &Walls, scale: Scale, tasks: &Tasks) -> Result<Self, Cancelled> {
        let directory = &walls.directory;
        let with_solids = directory.cells.iter().filter(|cell| cell.stamps[0] < cell.stamps[1]);
        let mut blocks: Vec<IVec3> = with_solids.map(|cell| directory.layout.block(cell.id)).collect();
        blocks.sort_unstable_by_key(|block| (block.z, block.x, block.y));
        let stacks: Vec<&[IVec3]> = blocks.chunk_by(|a, b| a.xz() == b.xz()).collect();

        let has_leaf = |block: &&IVec3| walls.at(**block).any(|(leaf, _)| leaf.is_some());
        let mut slots = Self {
            scale,
            all: Vec::new(),
            adjoining: Vec::new(),
            columns: Vec::new(),
            stacks: FxHashMap::default(),
            stacks_with_leaves: blocks.iter().filter(has_leaf).map(|block| block.xz()).collect(),
            eye_height: scale.voxels(EYE_HEIGHT),
        };
        let found = tasks.map(&stacks, |stack| slots_of_stack(walls, stack, scale))?;
        slots.all.reserve_exact(found.iter().map(|(_, own)| own.len()).sum());
        for (stack, (columns, own)) in stacks.iter().zip(found) {
            let before = slots.all.len() as u32;
            slots.stacks.insert(stack[0].xz(), slots.columns.len());
            let moved = |column: &Column| Column { first_slot: before + column.first_slot, ..*column };
            slots.columns.extend(columns.iter().map(moved));
            slots.all.extend(own);
        }
        slots.columns.push(Column { first_slot: slots.all.len() as u32, bottom: SKY });
        slots.adjoining = tasks.map(&stacks, |stack| slots.adjoining_in(stack[0].xz()))?.concat();
        Ok(slots)
    }

    pub fn get(&self, slot: u32) -> &Slot {
        &self.all[slot as usize]
    }

    /// The highest floor in a slot's column.
    pub fn summit(&self, slot: u32) -> i32 {
        self.all[slot as usize..].iter().find(|slot| slot.ceiling == SKY).expect(OPEN_AT_TOP).floor
    }

    /// The voxel in the middle of a slot's column, at eye height.
    pub fn eye(&self, slot: u32) -> IVec3 {
        let Slot { column, floor, .. } = *self.get(slot);
        let middle = (column << self.scale.shift) + (1 << self.scale.shift) / 2;
        IVec3::new(middle.x, floor + self.eye_height, middle.y)
    }

    pub fn look(&self, slot: u32, direction: usize) -> Sight {
        let from = self.get(slot);
        match self.index_of(from.column + DIRECTIONS[direction]) {
            Some(index) => self.sight_at(index, from.floor + self.eye_height),
            None => Sight::Void,
        }
    }

    /// Whether the wall that a slot sees could be a closed door.
    pub fn may_see_leaf(&self, slot: u32, direction: usize) -> bool {
        let column = self.get(slot).column + DIRECTIONS[direction];
        self.stacks_with_leaves.contains(&(column >> (BLOCK_SHIFT - self.scale.shift)))
    }

    /// What lies within `range` columns behind the wall that a slot sees.
    pub fn behind(&self, slot: u32, direction: usize, range: i32) -> Behind {
        let from = self.get(slot);
        let mut found = Behind::Mass;
        for distance in 2..=range + 1 {
            let Some(top) = self.column(from.column + DIRECTIONS[direction] * distance).1.next_back() else {
                return Behind::Nothing;
            };
            let rise = self.get(top).floor - from.floor;
            if rise <= self.eye_height {
                found = if -rise > self.scale.voxels(STOREYS) { Behind::Depth } else { Behind::Ground };
            }
        }
        found
    }

    /// The lowest solid voxel of a column, and its slots.
    pub fn column(&self, column: IVec2) -> (i32, Range<u32>) {
        self.index_of(column).map_or((SKY, 0..0), |index| (self.columns[index].bottom, self.slots_at(index)))
    }

    fn index_of(&self, column: IVec2) -> Option<usize> {
        let side_shift = BLOCK_SHIFT - self.scale.shift;
        let within = column & ((1 << side_shift) - 1);
        Some(self.stacks.get(&(column >> side_shift))? + (within.y << side_shift | within.x) as usize)
    }

    fn slots_at(&self, index: usize) -> Range<u32> {
        self.columns[index].first_slot..self.columns[index + 1].first_slot
    }

    fn sight_at(&self, index: usize, height: i32) -> Sight {
        if height < self.columns[index].bottom {
            return Sight::Void;
        }
        let slot = self.slots_at(index).find(|&slot| height < self.get(slot).ceiling);
        let slot = slot.expect(OPEN_AT_TOP);
        if self.get(slot).floor <= height { Sight::Slot(slot) } else { Sight::Wall(slot) }
    }

    fn adjoining_in(&self, stack: IVec2) -> Vec<[u32; 4]> {
        let (first, side) = (self.stacks[&stack], BLOCK >> self.scale.shift);
        let mut found = Vec::with_capacity((side * side) as usize);
        for (z, x) in (0..side).flat_map(|z| (0..side).map(move |x| (z, x))) {
            let beside = DIRECTIONS.map(|direction| {
                let next = IVec2::new(x, z) + direction;
                let is_in_stack = next.min_element() >= 0 && next.max_element() < side;
                if is_in_stack {
                    Some(first + (next.y * side + next.x) as usize)
                } else {
                    self.index_of(stack * side + next)
                }
            });
            for slot in self.slots_at(first + (z * side + x) as usize) {
                let own = self.get(slot);
                let sees_back =
                    |other| (own.floor..own.ceiling).contains(&(self.get(other).floor + self.eye_height));
                found.push(beside.map(|index| {
                    match index.map(|index| self.sight_at(index, own.floor + self.eye_height)) {
                        Some(Sight::Slot(other)) if sees_back(other) => other,
                        _ => NONE,
                    }
                }));
            }
        }
        found
    }
}

/// The columns and the slots of one stack, given its blocks with solids from the bottom up.
fn slots_of_stack(walls: &Walls, stack: &[IVec3], scale: Scale) -> (Vec<Column>, Vec<Slot>) {
    let side = BLOCK >> scale.shift;
    let count = (side * side) as usize;
    // For each block and column, a bit for each height that is solid.
    let mut solid = vec![0u32; stack.len() * count];
    for (&block, heights) in stack.iter().zip(solid.chunks_exact_mut(count)) {
        for (_, bricks) in walls.at(block) {
            bricks.for_each_in(WHOLE_BLOCK, |corner, brick| add_brick(heights, corner, brick, scale.shift));
        }
    }
    let headroom = scale.voxels(HEADROOM);
    let (mut columns, mut slots) = (Vec::with_capacity(count), Vec::with_capacity(count));
    for index in 0..count {
        let column = stack[0].xz() * side + IVec2::new(index as i32 % side, index as i32 / side);
        let (first_slot, mut bottom, mut floor) = (slots.len() as u32, SKY, None);
        for (block, heights) in stack.iter().zip(solid.chunks_exact(count)) {
            let mut left = heights[index];
            while left != 0 {
                let start = left.trailing_zeros();
                let end = start + (left >> start).trailing_ones();
                left &= u32::MAX.unbounded_shl(end);
                let ceiling = block.y * BLOCK + start as i32;
                match floor {
                    None => bottom = ceiling,
                    Some(floor) if ceiling - floor >= headroom => slots.push(Slot { column, floor, ceiling }),
                    Some(_) => {}
                }
                floor = Some(block.y * BLOCK + end as i32);
            }
        }
        slots.extend(floor.map(|floor| Slot { column, floor, ceiling: SKY }));
        columns.push(Column { first_slot, bottom });
    }
    (columns, slots)
}

/// Marks the heights at which a brick has a solid voxel in each column. `corner` is relative to the block.
fn add_brick(heights: &mut [u32], corner: IVec3, brick: &Brick, shift: i32) {
    const LOW_BITS: u64 = 0x0101_0101_0101_0101;
    /// Multiplying by this gathers the low bit of each byte in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let width = 1 << shift.min(3);
    // A brick has a word for each z, in that a byte for each y, and in that a bit for each x.
    for (z, words) in (corner.z..).step_by(width).zip(brick.chunks_exact(width)) {
        let mut any = words.iter().fold(0, |any, word| any | word);
        if any == 0 {
            continue;
        }
        // Afterwards the first bit of each column stands for all of its bits.
        for doubling in 0..shift.min(3) {
            any |= any >> (1 << doubling);
        }
        for x in (0..8).step_by(width) {
            let ys = ((any >> x & LOW_BITS).wrapping_mul(GATHER) >> 56) as u32;
            heights[((z >> shift) * (BLOCK >> shift) + ((corner.x + x) >> shift)) as usize] |= ys << corner.y;
        }
    }
}
