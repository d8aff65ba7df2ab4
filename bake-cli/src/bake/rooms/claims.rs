//! Grows the cores back over one block's open space.
//!
//! Each core is swept along x, y and z. Where two sweeps overlap there is a doorway, and the cores grow a
//! voxel at a time instead. A fixed number of steps keeps all this a function of the blocks around.

use navbake_runtime::internals::{BLOCK_SHIFT, OwnedCell, Place, Rows, Span, Zone, block_cell, vectorized};

use super::cores::Cores;
use super::label::Label;
use super::walls::Walls;
use super::window::{Row, Sweep, Window};

/// How far claims then creep into nooks. What lies deeper is left over, and joins a room later.
const NOOK_STEPS: usize = 6;

#[derive(Default)]
pub struct Scratch {
    narrow: Growth<u64>,
    wide: Growth<u128>,
    /// The boxes of the cores in reach, each with its core's number.
    seeds: Vec<(u32, Span)>,
    zones: Vec<Zone>,
}

#[derive(Default)]
struct Growth<R> {
    open: Window<R>,
    fronts: Vec<Window<R>>,
    spare: Vec<R>,
    sweep: Sweep,
}

/// The block's space outside the static geometry. Each piece's `sector` is a packed [`Label`].
pub fn claim(scratch: &mut Scratch, walls: &Walls, cores: &Cores, steps: i32, place: Place) -> OwnedCell {
    if place.span.is_empty() {
        return OwnedCell::default();
    }
    let Scratch { narrow, wide, seeds, zones } = scratch;
    find_seeds(seeds, walls, cores, place.span.grown(steps));
    vectorized(
        #[inline(always)]
        || {
            let mut open = tagged_zones(zones, walls, place);
            match seeds[..] {
                [] => {}
                [(core, only)] if only.intersection(place.span) == place.span => {
                    zones.push(Zone::new(open.take(&open.clone()), Label::Room(core).pack()));
                }
                _ if steps <= 16 => narrow.run(walls, seeds, steps, place, &mut open, zones),
                _ => wide.run(walls, seeds, steps, place, &mut open, zones),
            }
            zones.push(Zone::new(open, Label::Leftover.pack()));
            zones.retain(|zone| !zone.rows.is_empty());
        },
    );
    block_cell(place, zones)
}

/// Starts `zones` with those of the leaves and `sector` volumes, and returns the rest of the open space.
#[inline(always)]
fn tagged_zones(zones: &mut Vec<Zone>, walls: &Walls, place: Place) -> Rows {
    let (block, mut open) = (place.origin >> BLOCK_SHIFT, Rows::of(place.span.moved(-place.origin)));
    zones.clear();
    for (leaf, bricks) in walls.at(block) {
        let taken = open.take(&bricks.to_rows());
        zones.extend(leaf.map(|index| Zone::new(taken, Label::Leaf(index).pack())));
    }
    for (index, bricks) in walls.volumes_at(block) {
        zones.push(Zone::new(open.take(&bricks.to_rows()), Label::Named(index).pack()));
    }
    open
}

fn find_seeds(seeds: &mut Vec<(u32, Span)>, walls: &Walls, cores: &Cores, within: Span) {
    let (directory, layer) = (&walls.solids.directory, cores.layer.view());
    seeds.clear();
    for block in within.blocks().points() {
        let Some(cell) = directory.index_of(block).and_then(|index| directory.cell(&layer, index)) else {
            continue;
        };
        let within = within.intersection(Span::of_block(block));
        let boxes = cell.boxes().map(|free| {
            (cell.contents.pieces[usize::from(free.piece)].sector, free.span.intersection(within))
        });
        seeds.extend(boxes.filter(|(_, span)| !span.is_empty()));
    }
    // Ties go to the core that is met first. Its number must not matter, or a rebake could keep no claim.
    let mut order = Vec::new();
    seeds.sort_by_cached_key(|&(core, _)| {
        order.iter().position(|&other| other == core).unwrap_or_else(|| {
            order.push(core);
            order.len() - 1
        })
    });
}

impl<R: Row> Growth<R> {
    /// Adds a zone for each core, and takes those out of `unclaimed`.
    #[inline(always)]
    fn run(
        &mut self,
        walls: &Walls,
        seeds: &[(u32, Span)],
        steps: i32,
        place: Place,
        unclaimed: &mut Rows,
        zones: &mut Vec<Zone>,
    ) {
        let within = place.span.grown(steps).intersection(walls.solids.directory.layout.bounds);
        self.open.reset(steps);
        self.open.fill(within.moved(-place.origin));
        for block in within.blocks().points() {
            let offset = block - (place.origin >> BLOCK_SHIFT);
            for (_, bricks) in walls.at(block) {
                self.open.clear_bricks(offset, bricks);
            }
            for (_, bricks) in walls.volumes_at(block) {
                self.open.clear_bricks(offset, bricks);
            }
        }
        let cores = || seeds.chunk_by(|a, b| a.0 == b.0);
        let (count, first) = (cores().count(), zones.len());
        self.fronts.resize_with(self.fronts.len().max(count), Window::default);
        for (front, boxes) in self.fronts.iter_mut().zip(cores()) {
            front.reset(steps);
            for (_, span) in boxes {
                front.fill(span.moved(-place.origin));
            }
        }
        for (front, boxes) in self.fronts.iter().zip(cores()) {
            let swept = front.swept(&self.open, steps, &mut self.sweep);
            zones.push(Zone::new(swept, Label::Room(boxes[0].0).pack()));
        }
        if overlap(&zones[first..]) {
            self.race(count, steps, &mut zones[first..]);
        }
        for zone in &mut zones[first..] {
            zone.rows = unclaimed.take(&zone.rows);
        }
        for _ in 0..NOOK_STEPS {
            if unclaimed.is_empty() {
                break;
            }
            for zone in &mut zones[first..] {
                creep(&mut zone.rows, unclaimed);
            }
        }
    }

    /// Grows the cores in turn, a voxel at a time, so that they meet halfway.
    #[inline(always)]
    fn race(&mut self, count: usize, steps: i32, zones: &mut [Zone]) {
        for front in &self.fronts[..count] {
            self.open.subtract(front);
        }
        for left in (1..=steps).rev() {
            for front in &mut self.fronts[..count] {
                front.grow_into(&mut self.open, &mut self.spare, left);
            }
        }
        for (zone, front) in zones.iter_mut().zip(&self.fronts) {
            zone.rows = front.block();
        }
    }
}

#[inline(always)]
fn overlap(zones: &[Zone]) -> bool {
    let mut all = Rows::EMPTY;
    for zone in zones {
        if !all.take(&zone.rows).is_empty() {
            return true;
        }
        all |= &zone.rows;
    }
    false
}

/// Grows a claim by one voxel within its block.
#[inline(always)]
fn creep(claim: &mut Rows, unclaimed: &mut Rows) {
    let mut beside = Rows::EMPTY;
    for z in 0..32usize {
        let (slice, before, after) = (&claim.0[z], &claim.0[z.saturating_sub(1)], &claim.0[(z + 1).min(31)]);
        let mut padded = [0; 34];
        padded[1..33].copy_from_slice(slice);
        for y in 0..32 {
            beside.0[z][y] = slice[y] << 1 | slice[y] >> 1 | padded[y] | padded[y + 2] | before[y] | after[y];
        }
    }
    *claim |= &unclaimed.take(&beside);
}
