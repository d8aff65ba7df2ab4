//! How the areas of a painted free space adjoin.
//!
//! Components leave out the pieces that lie in areas. Those form *zones* instead: connected pieces that have the
//! same gates, so that any filter opens all of a zone or none of it. Zones and components make a small graph,
//! on which a query joins what it does not forbid. It is made once after a change, by the first query that needs it.

use navbake_core::cells::PieceId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::space::{Components, OpenPiece, OpenSpace};

/// Zones count down from here, so no component has the number of one.
const FIRST_ZONE: u32 = u32::MAX - 1;

#[derive(Default)]
pub struct Zones {
    numbers: FxHashMap<PieceId, u32>,
    /// Pieces that touch, one pair for each zone and each zone or component beside it.
    pub borders: Vec<[PieceId; 2]>,
}

#[inline]
pub fn is_in_area(open: &OpenPiece) -> bool {
    open.cell.gates(open.piece).iter().any(|gate| gate.is_area())
}

impl Zones {
    /// `space` has the doors as they stand and forbids nothing, and `components` are those of its doors.
    pub fn of(space: &OpenSpace, components: &Components) -> Self {
        let any_piece = |id: PieceId| {
            let cell = space.cell(id.cell)?;
            Some(OpenPiece { id, cell, piece: cell.piece(id.index)? })
        };
        let mut zones = Self::default();
        // The pieces beside each zone, with the piece of it that they touch.
        let (mut beside, mut stack, mut zone) = (Vec::new(), Vec::new(), FIRST_ZONE);
        for cell in
            space.patches.cells().map(|cell| cell.view()).filter(|cell| !cell.contents.gates.is_empty())
        {
            for (index, piece) in cell.pieces() {
                let seed = OpenPiece { id: cell.piece_id(index), cell, piece };
                if !is_in_area(&seed) || zones.numbers.contains_key(&seed.id) {
                    continue;
                }
                zones.numbers.insert(seed.id, zone);
                stack.push(seed);
                while let Some(own) = stack.pop() {
                    for next in
                        own.contacts().iter().filter_map(|contact| any_piece(PieceId::behind(contact)))
                    {
                        if next.cell.gates(next.piece) != cell.gates(piece) {
                            beside.push((zone, own.id, next));
                        } else if zones.numbers.insert(next.id, zone).is_none() {
                            stack.push(next);
                        }
                    }
                }
                zone -= 1;
            }
        }
        let mut known = FxHashSet::default();
        for (zone, own, next) in beside {
            let other = zones.class(space, components, &next);
            if other.is_none_or(|other| known.insert([zone.min(other), zone.max(other)])) {
                zones.borders.push([own, next.id]);
            }
        }
        zones
    }

    #[inline]
    pub fn number(&self, piece: PieceId) -> Option<u32> {
        self.numbers.get(&piece).copied()
    }

    /// Equal for pieces that every query gets between, if it may enter them. `None` behind a door's leaf.
    pub fn class(&self, space: &OpenSpace, components: &Components, piece: &OpenPiece) -> Option<u32> {
        self.number(piece.id)
            .or_else(|| space.is_open(&piece.cell, piece.id.index).then(|| components.of(piece)))
    }
}
