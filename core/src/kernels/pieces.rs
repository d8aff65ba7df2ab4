//! Turns zones of free voxels into a cell: boxes, grouped into connected pieces.

use navbake_formats::records::{BoxGroup, Gate, NONE, Piece};

use super::cut::cut;
use crate::cells::{GROUP, OwnedCell, Place, Probe, UNUSED_GROUP};
use crate::cpu::vectorized;
use crate::grid::{Rows, Span, set_bits};

/// Voxels of one block that no box may leave.
#[derive(Clone)]
pub struct Zone {
    pub rows: Rows,
    /// What its pieces get as their sector.
    pub label: u32,
    /// The leaves that block it while they stand.
    pub gates: Vec<Gate>,
}

impl Zone {
    #[inline(always)]
    pub fn new(rows: Rows, label: u32) -> Self {
        Self { rows, label, gates: Vec::new() }
    }
}

/// A cell of empty blocks, without contacts.
pub fn merged_cell(place: Place, label: u32) -> OwnedCell {
    let piece = Piece {
        sector: label,
        components: [NONE; 2],
        voxels: place.span.volume() as u32,
        ..Piece::default()
    };
    OwnedCell {
        place,
        pieces: if place.span.is_empty() { vec![] } else { vec![piece] },
        ..OwnedCell::default()
    }
}

/// What [`block_cell`] gives for one zone without gates that has all of the place.
pub fn filled_cell(place: Place, label: u32) -> OwnedCell {
    let mut cell = merged_cell(place, label);
    if !place.span.is_empty() {
        cell.groups.push(pack(&[place.span.moved(-place.origin)]));
    }
    cell
}

/// The cell of one block, without contacts. The zones must not overlap, and are used up.
pub fn block_cell(place: Place, zones: &mut [Zone]) -> OwnedCell {
    cell_cut_by(place, zones, |zone, boxes| cut(&mut zone.rows, boxes))
}

/// The same, with the boxes that `add_boxes` gives each zone.
pub fn cell_cut_by(
    place: Place,
    zones: &mut [Zone],
    mut add_boxes: impl FnMut(&mut Zone, &mut Vec<Span>),
) -> OwnedCell {
    let mut cell = OwnedCell { place, ..OwnedCell::default() };
    let mut boxes = Vec::with_capacity(40);
    let mut ends = Vec::with_capacity(zones.len());
    for zone in &mut *zones {
        add_boxes(zone, &mut boxes);
        ends.push(boxes.len());
    }
    cell.groups = boxes.chunks(GROUP).map(pack).collect();
    let mut start = 0;
    for (zone, end) in zones.iter().zip(ends) {
        if start < end {
            vectorized(
                #[inline(always)]
                || add_pieces(&mut cell, zone, &boxes, start..end),
            );
        }
        start = end;
    }
    cell
}

fn pack(boxes: &[Span]) -> BoxGroup {
    let mut group = UNUSED_GROUP;
    for (lane, span) in boxes.iter().enumerate() {
        for axis in 0..3 {
            group.min[axis][lane] = span.min[axis] as i8;
            group.max[axis][lane] = span.max[axis] as i8;
        }
    }
    group
}

/// Makes a piece of each connected set among `members`, the boxes of one zone, by a flood fill through faces.
#[inline(always)]
fn add_pieces(cell: &mut OwnedCell, zone: &Zone, boxes: &[Span], members: std::ops::Range<usize>) {
    let gates = [cell.gates.len(), cell.gates.len() + zone.gates.len()].map(|index| index as u32);
    cell.gates.extend(&zone.gates);
    let first_group = members.start / GROUP;
    // For each group, a bit for each box of the zone that no piece has yet.
    let mut unseen = vec![0u32; members.end.div_ceil(GROUP) - first_group];
    for index in members.clone() {
        unseen[index / GROUP - first_group] |= 1 << (index % GROUP);
    }
    // Large boxes come first and touch the most, so a queue leaves the fewest groups to test.
    let count = members.len();
    let mut queue = Vec::with_capacity(count);
    let mut done = 0;
    for seed in members {
        let (word, bit) = (seed / GROUP - first_group, 1 << (seed % GROUP));
        if unseen[word] & bit == 0 {
            continue;
        }
        unseen[word] &= !bit;
        queue.push(seed);
        let mut voxels = 0;
        while let Some(&index) = queue.get(done) {
            done += 1;
            cell.groups[index / GROUP].piece[index % GROUP] = cell.pieces.len() as u16;
            voxels += boxes[index].size().element_product() as u32;
            if queue.len() == count {
                continue;
            }
            let probe = Probe::new(boxes[index]).expect("a box lies in its block");
            for (group, unseen) in (first_group..).zip(&mut unseen).filter(|(_, unseen)| **unseen != 0) {
                let found = probe.touching(&cell.groups[group]) & *unseen;
                *unseen &= !found;
                for lane in set_bits(found.into()) {
                    queue.push(GROUP * group + lane);
                }
            }
        }
        cell.pieces.push(Piece {
            contacts: [0; 2],
            gates,
            sector: zone.label,
            components: [NONE; 2],
            voxels,
        });
    }
}
