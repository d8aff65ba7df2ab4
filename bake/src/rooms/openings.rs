//! Gathers the many small borders between two sectors into a few openings.

use navbake_core::grid::Span;
use navbake_formats::records::{NONE, Opening};

use super::fragments::{Border, Fragments};
use super::label::Label;

/// Some borders between the same two sectors.
#[derive(Clone, Copy)]
struct Gap {
    /// The lesser first.
    sectors: [u32; 2],
    /// The obstacle whose leaf closes it, or `NONE`.
    door: u32,
    span: Span,
    faces: u64,
}

impl Gap {
    /// `None` if the border is within one sector, or leads into a pocket.
    fn at(border: &Border, fragments: &Fragments, sector_of: &[u32]) -> Option<Self> {
        let [a, b] = border.fragments.map(|number| sector_of[number as usize]);
        if a == b || a == NONE || b == NONE {
            return None;
        }
        let [first_door, second_door] = border.fragments.map(|number| match fragments.get(number).label {
            Label::Leaf(obstacle) => obstacle,
            _ => NONE,
        });
        // `NONE` is the greatest number, so any door comes before it.
        let door = first_door.min(second_door);
        Some(Self { sectors: [a.min(b), a.max(b)], door, span: border.span, faces: border.faces })
    }

    fn touches(&self, other: &Self) -> bool {
        self.span.grown(1).overlaps(other.span.grown(1))
    }

    /// All gaps of one door are one opening. Gaps with no door are one if they touch.
    fn belongs_with(&self, other: &Self) -> bool {
        self.door == other.door && (self.door != NONE || self.touches(other))
    }

    fn include(&mut self, other: &Self) {
        self.span = self.span.union(other.span);
        self.faces += other.faces;
    }
}

/// The openings, sorted by their sectors. `sector_of` has the sector of each fragment.
pub fn find_openings(fragments: &Fragments, sector_of: &[u32]) -> Vec<Opening> {
    let mut gaps: Vec<Gap> =
        fragments.borders.iter().filter_map(|border| Gap::at(border, fragments, sector_of)).collect();
    gaps.sort_by_key(|gap| (gap.sectors, gap.door));
    let joined = gaps.chunk_by(|a, b| a.sectors == b.sectors).flat_map(join_gaps);
    joined
        .map(|gap| Opening { fits: 0, door: gap.door, sectors: gap.sectors, corners: gap.span.corners() })
        .collect()
}

/// Joins the gaps between one pair of sectors. Those of doors come first.
fn join_gaps(gaps: &[Gap]) -> Vec<Gap> {
    let mut joined: Vec<Gap> = Vec::new();
    for mut gap in gaps.iter().copied() {
        // As it grows, it can come to touch more of them.
        while let Some(index) = joined.iter().position(|other| other.belongs_with(&gap)) {
            gap.include(&joined.remove(index));
        }
        joined.push(gap);
    }
    let (mut doors, doorless): (Vec<Gap>, Vec<Gap>) = joined.into_iter().partition(|gap| gap.door != NONE);
    let mut others = Vec::new();
    for gap in doorless {
        // The crack around a leaf is part of its door.
        match doors.iter_mut().find(|door| door.touches(&gap) && 2 * gap.faces < door.faces) {
            Some(door) => door.include(&gap),
            None => others.push(gap),
        }
    }
    [doors, others].concat()
}
