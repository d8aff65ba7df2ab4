//! Divides the claims among the rooms of the floor plan.
//!
//! A claim is divided if it is outdoors and has rooms in it, or is indoors and has several. The floor plan is coarse
//! and says nothing close to walls. So it only gives seeds, and those grow over the rest of their piece.

use glam::{IVec2, IVec3, Vec3Swizzles};
use navbake_core::assemble::{Contacts, LayerDraft};
use navbake_core::cells::{CellView, Contents, OwnedCell};
use navbake_core::cpu::vectorized;
use navbake_core::grid::{BLOCK_SHIFT, Rows, Span};
use navbake_core::kernels::{Zone, block_cell};
use navbake_core::tables::Directory;
use navbake_formats::records::{NONE, Piece};
use rustc_hash::{FxHashMap, FxHashSet};

use super::claims::grow_one_voxel;
use super::cores::{Cores, Exposure};
use super::floors::{FloorPlan, FloorRoom, OUTSIDE, Run};
use super::label::Label;
use crate::layers::with_neighbours;
use crate::plan::Plan;
use crate::work::{Cancelled, Tasks};

/// In place of a room's number: the piece has no seed, or seeds of several rooms.
const UNSEEDED: u32 = NONE - 1;
const MIXED: u32 = NONE - 2;

/// The claims that a room of the floor plan can take a part of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Host {
    Outdoors,
    Core(u32),
}

/// The number of a piece's room on the floor plan, or [`OUTSIDE`].
pub fn floor_room(piece: &Piece) -> u32 {
    piece.components[1]
}

/// The claims, with each piece in one room of the floor plan. Its `built` are the cells that were cut again.
///
/// `None` if no claim is divided.
pub fn divide_claims(
    claims: &LayerDraft,
    directory: &Directory,
    cores: &Cores,
    floor_plan: &FloorPlan,
    plan: &Plan,
    tasks: &Tasks,
) -> Result<Option<LayerDraft>, Cancelled> {
    let divider = Divider::new(claims, directory, cores, floor_plan, plan);
    if divider.divided.is_empty() {
        return Ok(None);
    }
    let view = claims.view();
    let layer = LayerDraft::gather(tasks, directory, |runs: &mut Vec<Run>, index, batch| {
        let cell = directory.cell(&view, index).unwrap_or_default();
        let pieces = divider.seeded_pieces(cell, runs);
        if pieces.iter().any(|piece| floor_room(piece) == MIXED) {
            batch.push(divider.cut_again(cell, &pieces, runs).view().contents);
            batch.built.push(index);
        } else {
            batch.push(Contents { pieces: &pieces, contacts: &[], ..cell.contents });
        }
    })?;
    let is_disturbed = with_neighbours(directory, &layer.built);
    let mut layer = layer.connect(tasks, directory, Contacts::Once, |index| {
        if is_disturbed[index] { None } else { view.contents(index).map(|contents| contents.contacts) }
    })?;
    spread_to_unseeded(&mut layer, directory);
    Ok(Some(layer))
}

struct Divider<'a> {
    cores: &'a Cores,
    floor_plan: &'a FloorPlan,
    /// For each room of the floor plan.
    hosts: Vec<Vec<Host>>,
    divided: FxHashSet<Host>,
    /// The x and z of the blocks beyond which all is outside.
    near_rooms: FxHashSet<IVec2>,
}

impl<'a> Divider<'a> {
    fn new(
        claims: &LayerDraft,
        directory: &Directory,
        cores: &'a Cores,
        floor_plan: &'a FloorPlan,
        plan: &Plan,
    ) -> Self {
        let label_at = |voxel: IVec3| {
            let cell = directory.cell(&claims.view(), directory.index_of(voxel >> BLOCK_SHIFT)?)?;
            Some(Label::unpack(cell.piece(cell.box_at(voxel)?.piece)?.sector))
        };
        let hosts: Vec<_> = floor_plan.rooms.iter().map(|room| hosts_of(room, cores, label_at)).collect();
        let (mut seen, mut divided) = (FxHashSet::default(), FxHashSet::default());
        for &host in hosts.iter().flatten() {
            // Indoors, a doorway that the user has set is all that parts rooms.
            if host == Host::Outdoors || (!seen.insert(host) && plan.fixed_doorway().is_none()) {
                divided.insert(host);
            }
        }
        let near_rooms =
            floor_plan.stacks_near(|room| hosts[room as usize].iter().any(|host| divided.contains(host)));
        Self { cores, floor_plan, hosts, divided, near_rooms }
    }

    /// `None` unless the piece's claim is divided.
    fn host_of_piece(&self, piece: &Piece) -> Option<Host> {
        let Label::Room(core) = Label::unpack(piece.sector) else { return None };
        Some(host_of(core, self.cores)).filter(|host| self.divided.contains(host))
    }

    fn is_seed(&self, run: &Run, host: Host) -> bool {
        if run.room == OUTSIDE {
            host == Host::Outdoors
        } else {
            self.hosts[run.room as usize].contains(&host)
        }
    }

    /// A cell's pieces, each with the room of its seeds. Leaves the floor plan of the cell in `runs`.
    fn seeded_pieces(&self, cell: CellView, runs: &mut Vec<Run>) -> Vec<Piece> {
        let (place, mut pieces) = (cell.place, cell.contents.pieces.to_vec());
        // A merged cell cannot be cut, so it goes with the middle of its bottom.
        let middle = Span::unit(((place.span.min + place.span.max) >> 1i32).with_y(place.span.min.y));
        let within = if place.merged { middle } else { place.span };
        let is_near = self.near_rooms.contains(&(within.min >> BLOCK_SHIFT).xz());
        let hosts: Vec<_> = pieces.iter().map(|piece| self.host_of_piece(piece)).collect();
        for (piece, &host) in pieces.iter_mut().zip(&hosts) {
            let is_outside = host.is_none() || (host == Some(Host::Outdoors) && !is_near);
            piece.components[1] = if is_outside { OUTSIDE } else { UNSEEDED };
        }
        if pieces.iter().all(|piece| floor_room(piece) == OUTSIDE) {
            return pieces;
        }
        runs.clear();
        self.floor_plan.add_runs(within, runs);
        if place.merged {
            runs.truncate(1);
        }
        for run in runs.iter() {
            cell.for_each_overlapping(run.span, |free| {
                let index = usize::from(free.piece);
                if hosts[index].is_some_and(|host| self.is_seed(run, host)) {
                    let room = &mut pieces[index].components[1];
                    *room = if *room == UNSEEDED || *room == run.room { run.room } else { MIXED };
                }
            });
        }
        pieces
    }

    /// The cell of one block, with its mixed pieces shared out among their seeds.
    fn cut_again(&self, cell: CellView, pieces: &[Piece], runs: &[Run]) -> OwnedCell {
        // A zone's label is an index into these: a packed label and a room.
        let (mut keys, mut zones) = (Vec::<(u32, u32)>::new(), Vec::new());
        let origin = cell.place.origin;
        vectorized(
            #[inline(always)]
            || {
                for free in cell.boxes() {
                    let piece = &pieces[usize::from(free.piece)];
                    let zone = zone_for((piece.sector, floor_room(piece)), &mut keys, &mut zones);
                    zones[zone].rows.fill(free.span.moved(-origin));
                }
                for mixed in 0..zones.len() {
                    let (label, MIXED) = keys[mixed] else { continue };
                    let Label::Room(core) = Label::unpack(label) else { continue };
                    let mut left = std::mem::replace(&mut zones[mixed].rows, Rows::EMPTY);
                    let seeds = runs.iter().filter(|run| self.is_seed(run, host_of(core, self.cores)));
                    for share in grow_seeds(seeds, origin, &mut left) {
                        let zone = zone_for((label, share.label), &mut keys, &mut zones);
                        zones[zone].rows |= &share.rows;
                    }
                }
            },
        );
        let mut cut = block_cell(cell.place, &mut zones);
        for piece in &mut cut.pieces {
            let (label, room) = keys[piece.sector as usize];
            piece.sector = label;
            piece.components = [label, room];
        }
        cut
    }
}

/// The claims that hold a room's centre, or a fifth of its floor. Cores can meet halfway along a tight corridor.
fn hosts_of(room: &FloorRoom, cores: &Cores, label_at: impl Fn(IVec3) -> Option<Label>) -> Vec<Host> {
    let host_at = |voxel| match label_at(voxel)? {
        Label::Room(core) => Some(host_of(core, cores)),
        // It is too narrow for a core, but the outdoors dips into it.
        Label::Leftover if !room.has_ceiling => Some(Host::Outdoors),
        _ => None,
    };
    let mut hosts = Vec::from_iter(host_at(room.centre));
    if room.is_narrow {
        // Indoors, the cores have dealt with all that is as narrow as a doorway.
        hosts.retain(|&host| host == Host::Outdoors);
    } else if !hosts.is_empty() {
        let sampled: Vec<Host> = room.samples.iter().filter_map(|&voxel| host_at(voxel)).collect();
        for host in &sampled {
            let count = sampled.iter().filter(|&other| other == host).count();
            if 5 * count >= room.samples.len() && !hosts.contains(host) {
                hosts.push(*host);
            }
        }
    }
    hosts
}

fn host_of(core: u32, cores: &Cores) -> Host {
    if cores.exposure[core as usize] == Exposure::Indoors { Host::Core(core) } else { Host::Outdoors }
}

/// The index of a key's zone, which is added if it is new.
#[inline(always)]
fn zone_for(key: (u32, u32), keys: &mut Vec<(u32, u32)>, zones: &mut Vec<Zone>) -> usize {
    keys.iter().position(|&known| known == key).unwrap_or_else(|| {
        zones.push(Zone::new(Rows::EMPTY, keys.len() as u32));
        keys.push(key);
        keys.len() - 1
    })
}

/// Shares out all of `left` among the rooms of some seeds, which take turns to grow. A zone's label is its room.
#[inline(always)]
fn grow_seeds<'a>(seeds: impl Iterator<Item = &'a Run>, origin: IVec3, left: &mut Rows) -> Vec<Zone> {
    let mut shares: Vec<Zone> = Vec::new();
    for seed in seeds {
        let index = shares.iter().position(|share| share.label == seed.room).unwrap_or_else(|| {
            shares.push(Zone::new(Rows::EMPTY, seed.room));
            shares.len() - 1
        });
        shares[index].rows.fill(seed.span.moved(-origin));
    }
    for share in &mut shares {
        share.rows.claim_from(left);
    }
    let mut has_grown = true;
    while has_grown {
        has_grown = false;
        for share in &mut shares {
            has_grown |= grow_one_voxel(&mut share.rows, left);
        }
    }
    shares
}

/// Gives each piece without a seed the room that it touches most within its claim, nearest pieces first.
#[allow(clippy::disallowed_methods, reason = "the order within a round does not matter")]
fn spread_to_unseeded(layer: &mut LayerDraft, directory: &Directory) {
    let mut beside: FxHashMap<u32, Vec<(u32, u32)>> = FxHashMap::default();
    layer.for_each_contact(directory, |[a, b], _, contact| {
        for (own, other) in [(a, b), (b, a)] {
            let piece = &layer.pieces[own as usize];
            if floor_room(piece) == UNSEEDED && piece.sector == layer.pieces[other as usize].sector {
                beside.entry(own).or_default().push((u32::from(contact.area), other));
            }
        }
    });
    // Each round reads only what earlier rounds wrote, so the order within one does not matter.
    let mut front: Vec<u32> = beside.keys().copied().collect();
    while !front.is_empty() {
        let room_of = |piece: u32| floor_room(&layer.pieces[piece as usize]);
        let choose = |&piece: &u32| {
            let &(_, widest) =
                beside[&piece].iter().filter(|&&(_, other)| room_of(other) != UNSEEDED).max()?;
            Some((piece, room_of(widest)))
        };
        let chosen: Vec<(u32, u32)> = front.iter().filter_map(choose).collect();
        for &(piece, room) in &chosen {
            layer.pieces[piece as usize].components[1] = room;
        }
        front = chosen.iter().flat_map(|(piece, _)| &beside[piece]).map(|&(_, other)| other).collect();
        front.retain(|&piece| floor_room(&layer.pieces[piece as usize]) == UNSEEDED);
        front.sort_unstable();
        front.dedup();
    }
    for piece in layer.pieces.iter_mut().filter(|piece| floor_room(piece) == UNSEEDED) {
        piece.components[1] = OUTSIDE;
    }
}
