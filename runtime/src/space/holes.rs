//! The openings that holes have made between sectors.

use navbake_core::cells::PieceId;
use navbake_core::grid::Span;
use navbake_formats::records::{self, NONE};
use rustc_hash::FxHashSet;

use super::OpenSpace;

impl OpenSpace<'_> {
    /// Where holes lead straight from a sector into another, cell by cell.
    pub fn breaches(&self, sector: u32) -> impl Iterator<Item = records::Opening> {
        let between_sectors =
            self.patches.breaches.of_sector(sector).iter().filter(|breach| breach.other != NONE);
        between_sectors.map(move |breach| self.hole([sector, breach.other], breach.contact.span))
    }

    /// Where holes lead from a sector into a pocket, such as a hollow wall, and on into another sector.
    pub fn through_pockets(&self, sector: u32) -> Vec<records::Opening> {
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        for breach in self.patches.breaches.of_sector(sector).iter().filter(|breach| breach.other == NONE) {
            let near_side = self.open_piece(PieceId { cell: breach.cell, index: breach.contact.from });
            let (Some(_), Some(pocket)) = (near_side, self.open_piece(breach.contact.to)) else { continue };
            if !seen.insert(pocket.id) {
                continue;
            }
            let mut stack = vec![pocket];
            while let Some(piece) = stack.pop() {
                for (_, next) in self.neighbours(&piece) {
                    let other = next.piece.sector;
                    if other == NONE && seen.insert(next.id) {
                        stack.push(next);
                    } else if other != NONE && other != sector {
                        found.push(self.hole([sector, other], breach.contact.span));
                    }
                }
            }
        }
        found
    }

    fn hole(&self, [a, b]: [u32; 2], span: Span) -> records::Opening {
        records::Opening {
            fits: 1 << self.agent.0,
            door: NONE,
            sectors: [a.min(b), a.max(b)],
            corners: span.corners(),
        }
    }
}
