//! Grows the cores back over one block's open space.
//!
//! Each core is swept along x, y and z. Where two sweeps overlap there is a doorway, and the cores race for
//! it instead. A fixed number of steps keeps all this a function of the blocks around.

use glam::IVec3;
use navbake_core::cells::{OwnedCell, Place};
use navbake_core::cpu::vectorized;
use navbake_core::grid::{BLOCK_SHIFT, Bricks, Rows, Span};
use navbake_core::kernels::{Zone, block_cell};

use super::cores::Cores;
use super::label::Label;
use super::race::Race;
use super::sweep::Sweep;
use super::walls::Walls;

/// How many voxels more than half a doorway the cores grow back.
pub const EXTRA_STEPS: i32 = 2;
/// How far claims then creep into nooks. What lies deeper is left over, and joins a room later.
const NOOK_STEPS: usize = 6;

#[derive(Default)]
pub struct Scratch {
    sweep: Sweep,
    narrow: Race<u64>,
    wide: Race<u128>,
    /// The boxes of the cores in reach, relative to the block, each with its core's number.
    seeds: Vec<(u32, Span)>,
    zones: Vec<Zone>,
}

/// The block's space outside the static geometry. Each piece's `sector` is a packed [`Label`].
pub fn claim(scratch: &mut Scratch, walls: &Walls, cores: &Cores, reach: i32, place: Place) -> OwnedCell {
    if place.span.is_empty() {
        return OwnedCell::default();
    }
    let own = place.span.moved(-place.origin);
    scratch.find_seeds(walls, cores, place, reach + EXTRA_STEPS);
    let mut open = Rows::of(own);
    tagged_zones(&mut scratch.zones, walls, place.origin >> BLOCK_SHIFT, &mut open);
    let rest = match scratch.seeds[..] {
        [] => Label::Leftover,
        [(core, only)] if only.intersection(own) == own => Label::Room(core),
        _ => {
            scratch.grow(walls, reach, place, &mut open);
            Label::Leftover
        }
    };
    if !open.is_empty() {
        scratch.zones.push(Zone::new(open, rest.pack()));
    }
    block_cell(place, &mut scratch.zones)
}

/// Starts `zones` with those of the leaves and `sector` volumes, and takes those and the walls out of `open`.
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
                if let Some(label) = label {
                    zones.push(Zone::new(rows, label.pack()));
                }
            },
        );
    }
}

impl Scratch {
    fn find_seeds(&mut self, walls: &Walls, cores: &Cores, place: Place, steps: i32) {
        let (directory, layer, within) = (&walls.directory, cores.layer.view(), place.span.grown(steps));
        self.seeds.clear();
        for block in within.blocks().points() {
            let Some(cell) = directory.index_of(block).and_then(|index| directory.cell(&layer, index)) else {
                continue;
            };
            let within = within.intersection(Span::of_block(block));
            cell.for_each_overlapping(within, |free| {
                let core = cell.contents.pieces[usize::from(free.piece)].sector;
                self.seeds.push((core, free.span.intersection(within).moved(-place.origin)));
            });
        }
        if self.seeds.iter().all(|&(core, _)| core == self.seeds[0].0) {
            return;
        }
        // Ties go to the core that is met first. Its number must not matter, or a rebake could keep no claim.
        let mut order = Vec::new();
        self.seeds.sort_by_cached_key(|&(core, _)| {
            order.iter().position(|&other| other == core).unwrap_or_else(|| {
                order.push(core);
                order.len() - 1
            })
        });
    }

    /// Adds a zone for each core, and takes those out of `unclaimed`.
    fn grow(&mut self, walls: &Walls, reach: i32, place: Place, unclaimed: &mut Rows) {
        let Self { sweep, narrow, wide, seeds, zones } = self;
        let (steps, first) = (reach + EXTRA_STEPS, zones.len());
        let bounds = walls.directory.layout.bounds.moved(-place.origin);
        let cores = seeds.chunk_by(|a, b| a.0 == b.0);
        sweep.begin(steps, bounds);
        for (offset, bricks) in obstructions(walls, place, sweep.column()) {
            vectorized(
                #[inline(always)]
                || sweep.block(offset, bricks),
            );
        }
        for boxes in cores.clone() {
            let stretched = boxes
                .iter()
                .map(|(_, span)| Span::new(span.min - IVec3::X * reach, span.max + IVec3::X * reach));
            zones.push(Zone::new(Rows::EMPTY, Label::Room(boxes[0].0).pack()));
            let swept = &mut zones.last_mut().expect("one was just added").rows;
            vectorized(
                #[inline(always)]
                || sweep.run(stretched, swept),
            );
        }
        let zones = &mut zones[first..];
        if zones.len() > 1 && overlap(zones) {
            let within = place.span.moved(-place.origin).grown(steps).intersection(bounds);
            let (walls, cores) =
                (obstructions(walls, place, within), cores.map(|boxes| boxes.iter().map(|seed| seed.1)));
            match steps <= 16 {
                true => narrow.run(steps, within, walls, cores, zones),
                false => wide.run(steps, within, walls, cores, zones),
            }
        }
        vectorized(
            #[inline(always)]
            || {
                for zone in &mut *zones {
                    zone.rows.claim_from(unclaimed);
                }
                for _ in 0..NOOK_STEPS {
                    let mut has_grown = false;
                    for zone in &mut *zones {
                        has_grown |= creep(&mut zone.rows, unclaimed);
                    }
                    if !has_grown {
                        break;
                    }
                }
            },
        );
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

fn overlap(zones: &[Zone]) -> bool {
    let mut all = Rows::EMPTY;
    zones.iter().any(|zone| {
        let overlaps = !all.take(&zone.rows).is_empty();
        all |= &zone.rows;
        overlaps
    })
}

/// Grows a claim by one voxel within its block. False if it found no room to.
#[inline(always)]
fn creep(claim: &mut Rows, unclaimed: &mut Rows) -> bool {
    let (mut before, mut grown) = (claim.0[0], 0);
    for z in 0..32 {
        let (slice, free) = (claim.0[z], &mut unclaimed.0[z]);
        if free.iter().fold(0, |any, row| any | row) != 0 {
            let (after, mut padded) = (claim.0[(z + 1).min(31)], [0; 34]);
            padded[1..33].copy_from_slice(&slice);
            for y in 0..32 {
                let beside = slice[y] << 1 | slice[y] >> 1 | padded[y] | padded[y + 2] | before[y] | after[y];
                let taken = beside & free[y];
                (claim.0[z][y], free[y], grown) = (slice[y] | taken, free[y] & !taken, grown | taken);
            }
        }
        before = slice;
    }
    grown != 0
}
