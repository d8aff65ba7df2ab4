//! Snaps a flyer's point.
//!
//! The candidates are the nearest point of each free box around, taken in shells of growing radius. The
//! first that a ray gets to is the answer.

use std::task::{Poll, ready};

use glam::DVec3;
use navbake_core::grid::{Span, voxel_of};
use navbake_formats::records::{NONE, sector_flags};

use super::sweep::{Candidate, Depends, Sweep};
use super::{MAX_SNAP, PREFERENCE, SKIN, Snap, Snapper, Spot, default_snap, spot_at};
use crate::space::{OpenPiece, Owner};

type Wanted<'a> = dyn Fn(&OpenPiece, &Spot) -> bool + 'a;

impl Snapper {
    pub(super) fn nearest_in_air(&mut self, snap: Snap) -> Option<Spot> {
        let point = snap.space.layout.to_voxels(snap.position);
        if let Some(spot) = spot_at(snap.space, snap.position) {
            return Some(spot);
        }
        let inside = snap.solids.owner(voxel_of(point));
        let is_room = &|_: &OpenPiece, spot: &Spot| spot.sector != NONE;
        // Rooms come before pockets, such as the inside of a hollow wall.
        let near = self
            .search(snap, inside, SKIN, is_room)
            .or_else(|| self.search(snap, inside, SKIN, &|_, _| true));
        if near.is_some() || inside.is_none() {
            return near;
        }
        // The point is deep in a solid, as under a crate that was dropped on it.
        self.search(snap, inside, f64::INFINITY, is_room)
    }

    /// Within a surface's own voxel, either side of it is as good: the voxel cannot tell them apart.
    pub(super) fn instead_in_air(
        &mut self,
        snap: Snap,
        nearest: &Spot,
        wanted: impl Fn(&OpenPiece) -> bool,
    ) -> Option<Spot> {
        let point = snap.space.layout.to_voxels(snap.position);
        if nearest.moved == 0.0 {
            return None;
        }
        let inside = snap.solids.owner(voxel_of(point));
        let within = if inside.is_some() { snap.within } else { snap.within.min(nearest.moved + PREFERENCE) };
        // What lies on a floor does not fall through it into the void under the level.
        let falls = |spot: &Spot| {
            let is_above = |spot: &Spot| spot.point.y > point.y;
            is_above(nearest)
                && spot.point.y < point.y
                && snap.space.map.sector_has(spot.sector, sector_flags::OUTDOORS)
        };
        let wanted = |piece: &OpenPiece, spot: &Spot| wanted(piece) && !(inside.is_some() && falls(spot));
        self.sweep(Depends::OnReach, |snapper, sweep| {
            snapper.sweep_air(sweep, Snap { within, ..snap }, inside, SKIN, &wanted)
        })
    }

    fn search(&mut self, snap: Snap, inside: Option<Owner>, skin: f64, wanted: &Wanted) -> Option<Spot> {
        self.sweep(Depends::OnSurroundings, |snapper, sweep| {
            snapper.sweep_air(sweep, snap, inside, skin, wanted)
        })
    }

    /// The nearest wanted place that can be reached while leaving solids within `skin` voxels.
    fn sweep_air(
        &mut self,
        sweep: &mut Sweep,
        snap: Snap,
        inside: Option<Owner>,
        skin: f64,
        wanted: &Wanted,
    ) -> Poll<Option<Spot>> {
        let (space, point) = (snap.space, snap.space.layout.to_voxels(snap.position));
        // In a solid voxel a point most often lies on a floor, so up counts as nearer than down.
        let lifted = point + if inside.is_some() { DVec3::Y } else { DVec3::ZERO };
        let within = snap.within.min(MAX_SNAP);
        while let Some(inner) = Some(sweep.searched.unwrap_or(-1.0)).filter(|&inner| inner < within) {
            let outer = (2.0 * inner).max(default_snap(space)).min(within);
            let around = Span::around(point - outer, point + outer);
            ready!(self.gather(sweep, space, around, |cell, candidates| {
                cell.for_each_overlapping(around, |free| {
                    let nearest = free.span.nearest(point, space.layout.inset);
                    let moved = nearest.distance(point);
                    if moved <= inner || moved > outer {
                        return;
                    }
                    let Some(open) = space.open_piece_in(cell, free.piece) else { return };
                    let (piece, sector, box_index, span) =
                        (open.id, open.piece.sector, free.index, free.span);
                    let spot =
                        Spot { position: [0.0; 3], point: nearest, piece, box_index, span, sector, moved };
                    if wanted(&open, &spot) {
                        candidates.push(Candidate { rank: nearest.distance_squared(lifted), spot });
                    }
                });
            }));
            while let Some(Candidate { spot, .. }) = ready!(self.next_candidate()) {
                if self.crosses_no_wall(snap.solids, point, spot.point, inside, skin) {
                    let position = space.layout.to_metres(spot.point);
                    return Poll::Ready(Some(Spot {
                        position,
                        point: space.layout.to_voxels(position),
                        ..spot
                    }));
                }
            }
            *sweep = Sweep::after(outer);
        }
        Poll::Ready(None)
    }
}
