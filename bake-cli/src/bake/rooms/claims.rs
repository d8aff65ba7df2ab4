//! Grows the cores back over one block's open space, a voxel at a time, so that each voxel goes to the
//! core that reaches it first. A fixed number of steps keeps this a function of the blocks around.

use navbake_runtime::internals::{BLOCK_SHIFT, OwnedCell, Place, Rows, Span, Zone, block_cell, vectorized};

use super::cores::Cores;
use super::label::Label;
use super::walls::Walls;
use super::window::{Row, Window};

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
    // Ties go to the lesser core in every block, so that claims agree across blocks.
    seeds.sort_unstable_by_key(|&(core, _)| core);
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
        let count = cores().count();
        self.fronts.resize_with(self.fronts.len().max(count), Window::default);
        for (front, boxes) in self.fronts.iter_mut().zip(cores()) {
            front.reset(steps);
            for (_, span) in boxes {
                front.fill(span.moved(-place.origin));
            }
            self.open.subtract(front);
        }
        for left in (1..=steps).rev() {
            for front in &mut self.fronts[..count] {
                front.grow_into(&mut self.open, &mut self.spare, left);
            }
        }
        for (front, boxes) in self.fronts.iter().zip(cores()) {
            zones.push(Zone::new(unclaimed.take(&front.block()), Label::Room(boxes[0].0).pack()));
        }
    }
}
