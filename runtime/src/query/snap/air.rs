//! Snaps a flyer's point.
//!
//! The candidates are the nearest point of each free box around, taken in shells of growing radius. The
//! first that a ray gets to is the answer.

use std::cmp::Reverse;

use glam::DVec3;
use navbake_core::grid::{Span, voxel_of};
use navbake_formats::records::{NONE, sector_flags};

use super::{MAX_SNAP, PREFERENCE, SKIN, Snap, Snapper, Spot, default_snap, spot_at};
use crate::space::{OpenPiece, OpenSpace, Owner};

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
        self.search(Snap { within, ..snap }, inside, SKIN, &|piece, spot| {
            wanted(piece) && !(inside.is_some() && falls(spot))
        })
    }

    /// The nearest wanted place that can be reached while leaving solids within `skin` voxels.
    fn search(
        &mut self,
        snap: Snap,
        inside: Option<Owner>,
        skin: f64,
        wanted: &dyn Fn(&OpenPiece, &Spot) -> bool,
    ) -> Option<Spot> {
        let point = snap.space.layout.to_voxels(snap.position);
        // In a solid voxel a point most often lies on a floor, so up counts as nearer than down.
        let lift = if inside.is_some() { DVec3::Y } else { DVec3::ZERO };
        let (mut inner, within) = (-1.0, snap.within.min(MAX_SNAP));
        while inner < within {
            let outer = (2.0 * inner).max(default_snap(snap.space)).min(within);
            self.gather(snap.space, point, lift, [inner, outer], wanted);
            while let Some((_, best)) = self.candidates.pop() {
                if self.crosses_no_wall(snap.solids, point, best.point, inside, skin) {
                    let position = snap.space.layout.to_metres(best.point);
                    return Some(Spot { position, point: snap.space.layout.to_voxels(position), ..best });
                }
            }
            inner = outer;
        }
        None
    }

    /// Finds the candidates that are more than `inner` and at most `outer` voxels away. They are ranked by
    /// their distance from `point + lift`.
    fn gather(
        &mut self,
        space: &OpenSpace,
        point: DVec3,
        lift: DVec3,
        [inner, outer]: [f64; 2],
        wanted: &dyn Fn(&OpenPiece, &Spot) -> bool,
    ) {
        self.candidates.clear();
        let around = Span::around(point - outer, point + outer);
        for cell in space.cells_in(around) {
            self.work += cell.box_capacity() as u32 / 8;
            for free in cell.boxes().filter(|free| free.span.overlaps(around)) {
                let nearest = free.span.nearest(point, space.layout.inset);
                let moved = nearest.distance(point);
                if moved <= inner || moved > outer {
                    continue;
                }
                let Some(open) = space.open_piece_in(cell, free.piece) else { continue };
                let (piece, sector, box_index, span) = (open.id, open.piece.sector, free.index, free.span);
                let spot = Spot { position: [0.0; 3], point: nearest, piece, box_index, span, sector, moved };
                if wanted(&open, &spot) {
                    self.candidates.push((nearest.distance_squared(point + lift), spot));
                }
            }
        }
        // Squares are not negative, so their bits are in their order.
        self.candidates
            .sort_unstable_by_key(|(square, spot)| Reverse((square.to_bits(), spot.piece, spot.box_index)));
    }
}
