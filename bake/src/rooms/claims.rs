//! Grows the cores back over one block's open space. What a core covers is its *claim*.
//!
//! Most blocks lie in one room, and a quick dilation of each core settles them. Where two dilated cores overlap
//! there is a doorway, and a slower flood fill from all the cores divides it instead. Both take a fixed number
//! of steps, so a block's claims depend only on the blocks around it, and a rebake can keep them.

use glam::IVec3;
use navbake_core::cells::{OwnedCell, Place};
use navbake_core::cpu::vectorized;
use navbake_core::grid::{BLOCK_SHIFT, Bricks, Rows, Span};
use navbake_core::kernels::{Zone, block_cell};

use super::cores::Cores;
use super::dilate::Dilation;
use super::flood::{FloodFill, NARROW_STEPS};
use super::label::Label;
use super::walls::Walls;

/// How many voxels more than half a doorway the cores grow back.
pub const EXTRA_STEPS: i32 = 2;
/// How far claims then spread into nooks. What lies deeper is left over, and joins a room later.
const NOOK_STEPS: usize = 6;

#[derive(Default)]
pub struct Scratch {
    dilation: Dilation,
    narrow_fill: FloodFill<u64>,
    wide_fill: FloodFill<u128>,
    /// The boxes of the cores that can grow into the block. Those of one core are together.
    seeds: Vec<Seed>,
    zones: Vec<Zone>,
}

#[derive(Clone, Copy)]
struct Seed {
    core: u32,
    /// Relative to the block.
    span: Span,
}

/// The block's space outside the static geometry. Each piece's `sector` is a packed [`Label`].
pub fn claim(
    scratch: &mut Scratch,
    walls: &Walls,
    cores: &Cores,
    half_doorway: i32,
    place: Place,
) -> OwnedCell {
    if place.span.is_empty() {
        return OwnedCell::default();
    }
    let own = place.span.moved(-place.origin);
    scratch.find_seeds(walls, cores, place, half_doorway + EXTRA_STEPS);
    let mut unclaimed = Rows::of(own);
    tagged_zones(&mut scratch.zones, walls, place.origin >> BLOCK_SHIFT, &mut unclaimed);
    let label_of_rest = match scratch.seeds[..] {
        [] => Label::Leftover,
        [only] if only.span.intersection(own) == own => Label::Room(only.core),
        _ => {
            scratch.grow_cores(walls, half_doorway, place, &mut unclaimed);
            Label::Leftover
        }
    };
    if !unclaimed.is_empty() {
        scratch.zones.push(Zone::new(unclaimed, label_of_rest.pack()));
    }
    block_cell(place, &mut scratch.zones)
}

/// Starts `zones` with those of the leaves and sector volumes, and takes those and the walls out of `open`.
fn tagged_zones(zones: &mut Vec<Zone>, walls: &Walls, block: IVec3, open: &mut Rows) {
    zones.clear();
    let leaves = walls.at(block).map(|(leaf, bricks)| (leaf.map(Label::Leaf), bricks));
    let volumes = walls.volumes_at(block).map(|(index, bricks)| (Some(Label::Named(index)), bricks));
    for (label, bricks) in leaves.chain(volumes) {
        vectorized(
            #[inline(always)]
            || {
                let mut rows = Rows::EMPTY;
                bricks.add_to(&mut rows);
                rows.claim_from(open);
                // The static geometry has no label, and gets no zone.
                if let Some(label) = label {
                    zones.push(Zone::new(rows, label.pack()));
                }
            },
        );
    }
}

impl Scratch {
    fn find_seeds(&mut self, walls: &Walls, cores: &Cores, place: Place, steps: i32) {
        let (directory, layer) = (&walls.directory, cores.layer.view());
        let within = place.span.grown(steps);
        self.seeds.clear();
        for block in within.blocks().points() {
            let Some(cell) = directory.index_of(block).and_then(|index| directory.cell(&layer, index)) else {
                continue;
            };
            let within = within.intersection(Span::of_block(block));
            cell.for_each_overlapping(within, |free| {
                let core = cell.contents.pieces[usize::from(free.piece)].sector;
                self.seeds.push(Seed { core, span: free.span.intersection(within).moved(-place.origin) });
            });
        }
        if self.seeds.iter().all(|seed| seed.core == self.seeds[0].core) {
            return;
        }
        // Ties go to the core that is met first. Its number must not matter, or a rebake could keep no claim.
        let mut met = Vec::new();
        self.seeds.sort_by_cached_key(|seed| {
            if let Some(rank) = met.iter().position(|&core| core == seed.core) {
                return rank;
            }
            met.push(seed.core);
            met.len() - 1
        });
    }

    /// Adds a zone for each core, and takes those out of `unclaimed`.
    fn grow_cores(&mut self, walls: &Walls, half_doorway: i32, place: Place, unclaimed: &mut Rows) {
        let first = self.zones.len();
        self.dilate_cores(walls, half_doorway, place);
        if self.zones.len() - first > 1 && overlap(&self.zones[first..]) {
            self.flood_from_cores(walls, half_doorway + EXTRA_STEPS, place, first);
        }
        let claims = &mut self.zones[first..];
        vectorized(
            #[inline(always)]
            || {
                for claim in &mut *claims {
                    claim.rows.claim_from(unclaimed);
                }
                for _ in 0..NOOK_STEPS {
                    let mut has_grown = false;
                    for claim in &mut *claims {
                        has_grown |= grow_one_voxel(&mut claim.rows, unclaimed);
                    }
                    if !has_grown {
                        break;
                    }
                }
            },
        );
    }

    /// Adds a zone for each core, dilated as if there were no other.
    fn dilate_cores(&mut self, walls: &Walls, half_doorway: i32, place: Place) {
        let Self { dilation, seeds, zones, .. } = self;
        dilation.begin(half_doorway + EXTRA_STEPS, walls.directory.layout.bounds.moved(-place.origin));
        for (offset, bricks) in obstructions(walls, place, dilation.window()) {
            vectorized(
                #[inline(always)]
                || dilation.add_walls(offset, bricks),
            );
        }
        let stretch = IVec3::X * half_doorway;
        for of_core in seeds.chunk_by(|a, b| a.core == b.core) {
            let stretched =
                of_core.iter().map(|seed| Span::new(seed.span.min - stretch, seed.span.max + stretch));
            zones.push(Zone::new(Rows::EMPTY, Label::Room(of_core[0].core).pack()));
            let dilated = &mut zones.last_mut().expect("one was just added").rows;
            vectorized(
                #[inline(always)]
                || dilation.run(stretched, dilated),
            );
        }
    }

    /// Replaces the voxels of the cores' zones, which start at `first`, with what a flood fill gives each.
    fn flood_from_cores(&mut self, walls: &Walls, steps: i32, place: Place, first: usize) {
        let within = place.span.grown(steps).intersection(walls.directory.layout.bounds).moved(-place.origin);
        let walls = obstructions(walls, place, within);
        let cores =
            self.seeds.chunk_by(|a, b| a.core == b.core).map(|seeds| seeds.iter().map(|seed| seed.span));
        let zones = &mut self.zones[first..];
        if steps <= NARROW_STEPS {
            self.narrow_fill.run(steps, within, walls, cores, zones);
        } else {
            self.wide_fill.run(steps, within, walls, cores, zones);
        }
    }
}

/// What cores cannot grow into, in the blocks that `within` touches, each with its block's offset.
fn obstructions<'a>(
    walls: &Walls<'a>,
    place: Place,
    within: Span,
) -> impl Iterator<Item = (IVec3, Bricks<'a>)> {
    within.blocks().points().flat_map(move |offset| {
        let block = (place.origin >> BLOCK_SHIFT) + offset;
        let all = walls.at(block).map(|wall| wall.1).chain(walls.volumes_at(block).map(|volume| volume.1));
        all.map(move |bricks| (offset, bricks))
    })
}

/// Whether any voxel is in two of the zones.
fn overlap(zones: &[Zone]) -> bool {
    let mut earlier = Rows::EMPTY;
    for zone in zones {
        if !earlier.take(&zone.rows).is_empty() {
            return true;
        }
        earlier |= &zone.rows;
    }
    false
}

/// Gives a claim the unclaimed voxels of its block that share a face with it. False if there were none.
#[inline(always)]
fn grow_one_voxel(claim: &mut Rows, unclaimed: &mut Rows) -> bool {
    // The slice before the one at hand, as it was before it grew.
    let mut before = claim.0[0];
    let mut all_taken = 0;
    for z in 0..32 {
        let slice = claim.0[z];
        let free = &mut unclaimed.0[z];
        if free.iter().fold(0, |any, row| any | row) != 0 {
            let after = claim.0[(z + 1).min(31)];
            // With an empty row at each end, every row has one above and one below.
            let mut padded = [0; 34];
            padded[1..33].copy_from_slice(&slice);
            for y in 0..32 {
                let beside = slice[y] << 1 | slice[y] >> 1 | padded[y] | padded[y + 2] | before[y] | after[y];
                let taken = beside & free[y];
                claim.0[z][y] = slice[y] | taken;
                free[y] &= !taken;
                all_taken |= taken;
            }
        }
        before = slice;
    }
    all_taken != 0
}
