//! Grows the cores back over one block's open space. What a core covers is its *claim*.
//!
//! Most blocks lie in one room, and a quick dilation of each core settles them. Where two dilated cores overlap
//! there is a doorway, and a slower flood fill from all the cores divides it instead. Both take a fixed number
//! of steps, so a block's claims depend only on the blocks around it, and a rebake can keep them.

use glam::IVec3;
use navbake_core::cells::{CellView, OwnedCell, Place};
use navbake_core::cpu::vectorized;
use navbake_core::grid::{BLOCK_SHIFT, Bricks, Rows, Span};
use navbake_core::kernels::{Zone, block_cell};

use super::cores::Cores;
use super::dilate::Dilation;
use super::flood::{FloodFill, NARROW_STEPS};
use super::label::Label;
use crate::solids::Walls;

/// How many voxels more than half a doorway the cores grow back.
pub const EXTRA_STEPS: i32 = 2;
/// How far claims then spread into nooks. What lies deeper is left over, and joins a room later.
const NOOK_STEPS: usize = 6;

#[derive(Default)]
pub struct Scratch {
    dilation: Dilation,
    narrow_fill: FloodFill<u64>,
    wide_fill: FloodFill<u128>,
    seeds: Seeds,
    zones: Vec<Zone>,
}

/// The boxes of the cores that can grow into a block.
#[derive(Default)]
struct Seeds {
    /// Ties go to the core that comes first. Its number must not matter, or a rebake could keep no claim.
    cores: Vec<u32>,
    /// For each of those, its boxes, relative to the block. Lists past the last core only keep their memory.
    boxes: Vec<Vec<Span>>,
}

impl Seeds {
    fn find(&mut self, walls: &Walls, cores: &Cores, place: Place, steps: i32) {
        let (directory, layer) = (&walls.directory, cores.layer.view());
        let within = place.span.grown(steps);
        self.cores.clear();
        for block in within.blocks().points() {
            let Some(index) = directory.index_of(block) else { continue };
            let contents = layer.contents(index).unwrap_or_default();
            let Some(first) = contents.pieces.first() else { continue };
            let (whole, within) = (Span::of_block(block), within.intersection(Span::of_block(block)));
            if directory.cells[index].merged != 0 {
                self.add(first.sector, within.intersection(directory.layout.bounds).moved(-place.origin));
                continue;
            }
            let cell =
                CellView { place: Place { origin: whole.min, span: whole, ..Place::default() }, contents };
            vectorized(
                #[inline(always)]
                || {
                    cell.for_each_overlapping(
                        within,
                        #[inline(always)]
                        |free| {
                            let core = contents.pieces[usize::from(free.piece)].sector;
                            self.add(core, free.span.intersection(within).moved(-place.origin));
                        },
                    )
                },
            );
        }
        if self.cores.len() > 1 {
            self.sort();
        }
    }

    /// Orders the cores by their first voxels. The order of their boxes will not do, as a wall too far away to
    /// matter here can change that.
    fn sort(&mut self) {
        let mut all = Vec::from_iter(self.cores.drain(..).zip(self.boxes.drain(..)));
        all.sort_by_cached_key(|(_, boxes)| {
            boxes.iter().map(|span| [span.min.z, span.min.y, span.min.x]).min()
        });
        (self.cores, self.boxes) = all.into_iter().unzip();
    }

    #[inline(always)]
    fn add(&mut self, core: u32, span: Span) {
        if !span.is_empty() {
            let rank =
                self.cores.iter().position(|&known| known == core).unwrap_or_else(|| self.add_core(core));
            self.boxes[rank].push(span);
        }
    }

    #[cold]
    fn add_core(&mut self, core: u32) -> usize {
        let rank = self.cores.len();
        self.cores.push(core);
        self.boxes.resize_with(self.boxes.len().max(rank + 1), Vec::new);
        self.boxes[rank].clear();
        rank
    }

    fn iter(&self) -> impl Iterator<Item = (u32, &[Span])> {
        self.cores.iter().copied().zip(self.boxes.iter().map(Vec::as_slice))
    }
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
    scratch.seeds.find(walls, cores, place, half_doorway + EXTRA_STEPS);
    let mut unclaimed = Rows::of(place.span.moved(-place.origin));
    tagged_zones(&mut scratch.zones, walls, place.origin >> BLOCK_SHIFT, &mut unclaimed);
    if !scratch.seeds.cores.is_empty() {
        scratch.grow_cores(walls, half_doorway, place, &mut unclaimed);
    }
    if !unclaimed.is_empty() {
        scratch.zones.push(Zone::new(unclaimed, Label::Leftover.pack()));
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
        obstructions(walls, place, dilation.window()).for_each(|(offset, bricks)| {
            vectorized(
                #[inline(always)]
                || dilation.add_walls(offset, bricks),
            );
        });
        let stretch = IVec3::X * half_doorway;
        for (core, boxes) in seeds.iter() {
            zones.push(Zone::new(Rows::EMPTY, Label::Room(core).pack()));
            let dilated = &mut zones.last_mut().expect("one was just added").rows;
            dilation.run(boxes.iter().map(|span| Span::new(span.min - stretch, span.max + stretch)), dilated);
        }
    }

    /// Replaces the voxels of the cores' zones, which start at `first`, with what a flood fill gives each.
    fn flood_from_cores(&mut self, walls: &Walls, steps: i32, place: Place, first: usize) {
        let within = place.span.grown(steps).intersection(walls.directory.layout.bounds).moved(-place.origin);
        let walls = obstructions(walls, place, within);
        let cores = self.seeds.iter().map(|(_, boxes)| boxes.iter().copied());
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
    vectorized(
        #[inline(always)]
        || {
            (0..32).any(|z| {
                let (mut once, mut twice) = ([0; 32], [0; 32]);
                for zone in zones {
                    for y in 0..32 {
                        twice[y] |= once[y] & zone.rows.0[z][y];
                        once[y] |= zone.rows.0[z][y];
                    }
                }
                twice.iter().fold(0, |any, row| any | row) != 0
            })
        },
    )
}

/// Gives a claim the unclaimed voxels of its block that share a face with it. False if there were none.
#[inline(always)]
pub fn grow_one_voxel(claim: &mut Rows, unclaimed: &mut Rows) -> bool {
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
