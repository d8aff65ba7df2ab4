//! Decides which fragments are sectors. Small ones and door leaves join a neighbour, and pockets are dropped.

use navbake_core::assemble::LayerDraft;
use navbake_core::grid::BLOCK;
use navbake_core::tables::CheckedTables;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cores::Exposure;
use super::floors::OUTSIDE;
use super::fragments::{Fragment, Fragments, Neighbour};
use super::label::Label;
use super::pockets::drop_pockets;
use crate::plan::Plan;
use crate::surfaces::Clues;
use crate::work::{Cancelled, Tasks};

/// Less sky than this, as under a bridge or in a corner of the bounds, is no sector.
const LEAST_SKY_VOXELS: u64 = 32 * (BLOCK as u64).pow(3);
/// An alcove is open on over 58% of one side. Cubed, that is this.
const ALCOVE_OPENNESS: f64 = 0.2;
/// When a leaf picks its room, the faces that it shares with one indoors count this many times.
const INDOORS_WEIGHT: u64 = 4;

/// The least that counts as a room, in voxels.
struct SmallestRoom {
    volume: u64,
    thickness: i32,
}

impl SmallestRoom {
    /// Three quarters of a cube as wide as a doorway or 6 voxels, and half a doorway thick.
    fn of(plan: &Plan) -> Self {
        let half_doorway = plan.doorway.half_width();
        Self { volume: (2 * half_doorway as u64).max(6).pow(3) * 3 / 4, thickness: half_doorway.max(2) }
    }

    fn admits(&self, fragment: &Fragment) -> bool {
        let volume = if fragment.is_sky { LEAST_SKY_VOXELS } else { self.volume };
        fragment.voxels >= volume && fragment.shape.thickness() >= self.thickness
    }

    /// Behind a door, a quarter of the volume will do.
    fn admits_as_closet(&self, fragment: &Fragment) -> bool {
        fragment.voxels >= self.volume / 4 && fragment.shape.thickness() >= self.thickness
    }
}

/// Afterwards, each remaining fragment is a sector.
pub fn merge_fragments(
    fragments: &mut Fragments,
    map: &CheckedTables,
    layer: &LayerDraft,
    plan: &Plan,
    clues: &Clues,
    tasks: &Tasks,
) -> Result<(), Cancelled> {
    let smallest = SmallestRoom::of(plan);
    let mut by_size = fragments.remaining();
    by_size.sort_by_key(|&number| fragments.get(number).voxels);
    // The largest fragment of each sector volume stays, whatever its size.
    let mut largest_of_volume = FxHashMap::default();
    for &number in &by_size {
        if let Some(volume) = fragments.get(number).volume() {
            largest_of_volume.insert(volume, number);
        }
    }
    let largest_beside = |fragment: &Fragment| fragment.volume().map(|volume| largest_of_volume[&volume]);
    let floor_rooms = largest_of_floor_rooms(fragments, &by_size, &smallest);
    for &number in &by_size {
        tasks.check()?;
        let fragment = fragments.get(number);
        if !fragment.is_leaf() && largest_beside(fragment) != Some(number) && !floor_rooms.contains(&number) {
            merge_if_minor(fragments, number, &smallest);
        }
    }
    merge_enclosed_outdoors(fragments, plan);
    drop_pockets(fragments, map, layer, clues, tasks)?;
    place_leaves(fragments);
    // One volume is one sector, even where a wall divides it.
    for number in fragments.remaining() {
        if let Some(largest) = largest_beside(fragments.get(number))
            && largest != number
        {
            fragments.merge(number, largest);
        }
    }
    tasks.check()
}

/// The largest fragment of each room of the floor plan. One with no ceiling would be taken for an alcove of the sky.
#[allow(clippy::disallowed_methods, reason = "it fills a set")]
fn largest_of_floor_rooms(fragments: &Fragments, by_size: &[u32], smallest: &SmallestRoom) -> FxHashSet<u32> {
    let mut largest = FxHashMap::default();
    for &number in by_size {
        let fragment = fragments.get(number);
        if fragment.floor_room != OUTSIDE && fragment.voxels >= smallest.volume / 4 {
            largest.insert(fragment.floor_room, number);
        }
    }
    largest.into_values().collect()
}

/// Gives a room what the floor plan left outdoors in it, such as the space under a dome or on a high platform.
fn merge_enclosed_outdoors(fragments: &mut Fragments, plan: &Plan) {
    let bounds = plan.layout.bounds;
    let is_open = |fragment: &Fragment| {
        let span = fragment.shape.span;
        fragment.exposure != Exposure::Indoors && (span.max.y == bounds.max.y || span.min.y == bounds.min.y)
    };
    let mut outdoors = fragments.remaining();
    outdoors.retain(|&number| fragments.get(number).exposure != Exposure::Indoors);
    let mut open: Vec<u32> =
        outdoors.iter().copied().filter(|&number| is_open(fragments.get(number))).collect();
    let mut is_reached = FxHashSet::from_iter(open.iter().copied());
    while let Some(number) = open.pop() {
        for Neighbour { fragment: next, .. } in fragments.neighbours(number) {
            if fragments.get(next).exposure != Exposure::Indoors && is_reached.insert(next) {
                open.push(next);
            }
        }
    }
    for number in outdoors.into_iter().filter(|number| !is_reached.contains(number)) {
        let mut beside = fragments.neighbours(number);
        beside.retain(|other| !fragments.get(other.fragment).is_leaf());
        if let Some(other) = widest(&beside) {
            fragments.merge(number, other.fragment);
        }
    }
}

/// Gives a fragment that is no room of its own to a neighbour, or makes it a pocket.
fn merge_if_minor(fragments: &mut Fragments, number: u32, smallest: &SmallestRoom) {
    let (leaves, rooms): (Vec<_>, Vec<_>) =
        fragments.neighbours(number).into_iter().partition(|other| fragments.get(other.fragment).is_leaf());
    let fragment = fragments.get(number);
    if let Some(room) = widest(&rooms) {
        // A hollow that only a crack leads into is no room.
        let is_behind_crack = fragment.label == Label::Leftover
            && leaves.is_empty()
            && room.faces < 2 * (smallest.thickness as u64).pow(2);
        if !smallest.admits(fragment) || is_alcove(fragment, room) || is_behind_crack {
            fragments.merge(number, room.fragment);
        }
        return;
    }
    let is_closet = !leaves.is_empty() && smallest.admits_as_closet(fragment);
    if smallest.admits(fragment) || is_closet || fragment.exposure == Exposure::OpenSky {
        return;
    }
    // A gap in a frame, or between two doors in a row, goes where its leaf does. No pocket may touch a sector.
    match widest(&leaves) {
        Some(leaf) => fragments.merge(number, leaf.fragment),
        None => fragments.make_pocket(number),
    }
}

/// The neighbour that shares the most faces.
fn widest(neighbours: &[Neighbour]) -> Option<Neighbour> {
    neighbours.iter().copied().max_by_key(|neighbour| (neighbour.faces, neighbour.fragment))
}

/// An alcove, a short passage and what a sector volume missed are all open to a room on most of a side.
fn is_alcove(fragment: &Fragment, room: Neighbour) -> bool {
    // The shared faces as a share of one side of a cube as large as the fragment. Cubing that avoids a root.
    let (faces, voxels) = (room.faces as f64, fragment.voxels as f64);
    let openness = faces * faces * faces / (voxels * voxels);
    openness > ALCOVE_OPENNESS && fragment.exposure == Exposure::Indoors && fragment.volume().is_none()
}

/// Gives the space of each leaf to a room. One that touches only other leaves waits until those are placed.
fn place_leaves(fragments: &mut Fragments) {
    let mut waiting = fragments.remaining();
    waiting.retain(|&number| fragments.get(number).is_leaf());
    loop {
        let mut unplaced = Vec::new();
        for &leaf in &waiting {
            match room_for_leaf(fragments, leaf) {
                Some(room) => fragments.merge(leaf, room),
                None => unplaced.push(leaf),
            }
        }
        if unplaced.len() == waiting.len() {
            break;
        }
        waiting = unplaced;
    }
    for leaf in waiting {
        fragments.make_pocket(leaf);
    }
}

/// The room that touches a leaf most. A front door belongs to the house, so rooms indoors are favoured.
fn room_for_leaf(fragments: &mut Fragments, leaf: u32) -> Option<u32> {
    let rooms =
        fragments.neighbours(leaf).into_iter().filter(|other| !fragments.get(other.fragment).is_leaf());
    let best = rooms.max_by_key(|room| {
        let is_indoors = fragments.get(room.fragment).exposure == Exposure::Indoors;
        (room.faces * if is_indoors { INDOORS_WEIGHT } else { 1 }, room.fragment)
    });
    best.map(|room| room.fragment)
}
