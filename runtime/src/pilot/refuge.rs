//! The nearest way out of a forbidden area.
//!
//! No search can start there, so this is a small Dijkstra over the pieces of the area. A piece counts as entered
//! at its point nearest to the bot if the bot sees that, and else at the one nearest to where the last was entered.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec3, Vec3Swizzles};
use navbake_core::cells::PieceId;
use rustc_hash::FxHashSet;

use crate::space::{OpenPiece, OpenSpace, base_of};

#[derive(Default)]
struct Flood {
    /// The bits of a distance, which is not negative, and an index into `entries`.
    queue: BinaryHeap<Reverse<(u64, usize)>>,
    entries: Vec<(PieceId, DVec3)>,
    done: FxHashSet<PieceId>,
}

/// Whether a point of the plain free space is in no area that `space` forbids.
pub fn is_allowed(space: &OpenSpace, point: DVec3) -> bool {
    match space.gait() {
        Some(gait) => space.stand_at(gait, point).is_some(),
        None => space.fits(point),
    }
}

/// A point just outside the forbidden areas that `from` is in. `None` if none can be walked or flown to.
pub fn refuge(space: &OpenSpace, from: DVec3) -> Option<DVec3> {
    thread_local!(static FLOOD: RefCell<Flood> = RefCell::default());
    let all = &space.filtered(space.filter.neutral());
    let first = all.piece_at(from)?;
    FLOOD.with_borrow_mut(|Flood { queue, entries, done }| {
        queue.clear();
        entries.clear();
        done.clear();
        entries.push((first.id, from));
        queue.push(Reverse((0, 0)));
        while let Some(Reverse((bits, index))) = queue.pop() {
            let (id, point) = entries[index];
            let Some(piece) = all.open_piece(id).filter(|_| done.insert(id)) else { continue };
            if space.is_open(&piece.cell, id.index) {
                return nearest_in(all, &piece, point, all.radius().max(1).into());
            }
            for (_, next) in all.neighbours(&piece).filter(|(_, next)| !done.contains(&next.id)) {
                let entry_from = |point| nearest_in(all, &next, point, all.layout.inset);
                let (before, so_far, entry) = match entry_from(from).filter(|&entry| all.sees(from, entry)) {
                    Some(entry) => (from, 0.0, Some(entry)),
                    None => (point, f64::from_bits(bits), entry_from(point)),
                };
                let Some(entry) = entry else { continue };
                queue.push(Reverse(((so_far + before.distance(entry)).to_bits(), entries.len())));
                entries.push((next.id, entry));
            }
        }
        None
    })
}

/// The point of a piece that is nearest to another, moved up to `depth` into its box. A walker's is on the floor.
fn nearest_in(space: &OpenSpace, piece: &OpenPiece, to: DVec3, depth: f64) -> Option<DVec3> {
    let spans = piece.cell.boxes().filter(|free| free.piece == piece.id.index).map(|free| free.span);
    let span = spans.min_by_key(|span| span.nearest(to, 0.0).distance_squared(to).to_bits())?;
    let (min, max) = (span.min.as_dvec3(), span.max.as_dvec3());
    let depth = ((max - min) / 2.0).min(DVec3::splat(depth));
    let point = to.max(min + depth).min(max - depth);
    Some(match space.gait() {
        Some(gait) => point.with_y(space.floor_height(gait, point.xz(), base_of(gait, span))),
        None => point,
    })
}
