//! Moves a point that an agent does not fit at to the nearest one that it does, through no wall.
//!
//! The candidates are the nearest point of each free box around, taken in shells of growing radius. The
//! first that a ray gets to is the answer. The ray may start in solid voxels, since a point that lies on a
//! floor or by a wall is in that surface's voxels, but once it is out it must not enter any again.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::ops::ControlFlow::{Break, Continue};

use glam::DVec3;
use navbake_core::cells::PieceId;
use navbake_core::grid::{Span, voxel_of};
use navbake_formats::records::{NONE, sector_flags};

use crate::map::AgentId;
use crate::space::{Geometry, OpenPiece, OpenSpace, Owner, Solids};
use crate::walk::Ground;
use crate::world::World;

/// The farthest that a point is moved, in voxels.
pub const MAX_SNAP: f64 = 128.0;
/// A walker's point drops this many metres to a floor, or its own height, but at most `MAX_FALL` voxels.
const FALL: f32 = 2.0;
const MAX_FALL: f64 = 512.0;
/// A point beside a surface is out of that surface's voxels within one voxel's diagonal.
const SKIN: f64 = 1.75;
/// How much farther than the nearest a place may be, in voxels, to be preferred for being reachable.
const PREFERENCE: f64 = 2.0;

/// A free point, and where in the free space it is.
#[derive(Debug, Clone, Copy, Default)]
pub struct Spot {
    /// In metres.
    pub position: [f32; 3],
    /// The same, in voxels.
    pub point: DVec3,
    pub piece: PieceId,
    pub box_index: usize,
    pub span: Span,
    pub sector: u32,
    /// How far it was moved, in voxels.
    pub moved: f64,
}

/// Memory for snapping.
#[derive(Default)]
pub struct Snapper {
    /// Each with the square of its distance. The best is last.
    candidates: Vec<(f64, Spot)>,
    /// The boxes looked at and the voxels traced since this was last zeroed.
    pub work: u32,
}

/// One point to snap.
#[derive(Clone, Copy)]
pub struct Snap<'a, 'w> {
    pub space: &'a OpenSpace<'w>,
    pub solids: &'a Solids<'w>,
    pub position: [f32; 3],
    /// How far it may be moved, in voxels.
    pub within: f64,
}

/// How far a path's end may be moved unless the request says, in voxels: enough to leave a room's corner.
pub fn default_snap(space: &Geometry) -> f64 {
    2.0 * f64::from(space.radius() + 2)
}

/// A walker's spot moved down to its floor, and measured from the position that was given.
pub fn settled(space: &OpenSpace, spot: Spot, given: [f32; 3]) -> Spot {
    let Some(floor) = Ground::of(space).and_then(|mut ground| ground.settle(spot.point)) else {
        return spot;
    };
    let spot = spot_at(space, space.layout.to_metres(floor)).unwrap_or(spot);
    Spot { moved: spot.point.distance(space.layout.to_voxels(given)), ..spot }
}

/// The spot at a position, if the agent fits there.
pub fn spot_at(space: &OpenSpace, position: [f32; 3]) -> Option<Spot> {
    let point = space.layout.to_voxels(position);
    let (open, free) = space.box_at(voxel_of(point)).filter(|_| space.fits(point))?;
    let (piece, sector) = (open.id, open.piece.sector);
    Some(Spot { position, point, piece, box_index: free.index, span: free.span, sector, moved: 0.0 })
}

impl Snapper {
    /// The point itself if it is free, else the nearest free point. A walker's lies on the floor.
    pub fn nearest(&mut self, snap: Snap) -> Option<Spot> {
        self.nearest_to(self.lowered(snap)).map(|spot| settled(snap.space, spot, snap.position))
    }

    fn nearest_to(&mut self, snap: Snap) -> Option<Spot> {
        let point = snap.space.layout.to_voxels(snap.position);
        if !snap.space.layout.holds(point) {
            return None;
        }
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

    /// A place about as good as `nearest` for which `wanted` holds.
    ///
    /// Within a surface's own voxel, either side of it is as good: the voxel cannot tell them apart.
    pub fn instead(
        &mut self,
        snap: Snap,
        nearest: &Spot,
        wanted: impl Fn(&OpenPiece) -> bool,
    ) -> Option<Spot> {
        let (given, snap) = (snap.position, self.lowered(snap));
        let point = snap.space.layout.to_voxels(snap.position);
        if nearest.moved == 0.0 {
            return None;
        }
        let inside = snap.solids.owner(voxel_of(point));
        let within = match (snap.space.gait(), inside) {
            (None, Some(_)) => snap.within,
            (None, None) => snap.within.min(nearest.moved + PREFERENCE),
            // A walker's point is on a floor as a rule, and one that is over a floor of its own stays there.
            _ if (nearest.point - point).with_y(0.0).length() < snap.space.layout.inset / 2.0 => return None,
            _ => snap.within.min(nearest.point.distance(point) + PREFERENCE),
        };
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
        .map(|spot| settled(snap.space, spot, given))
    }

    /// A walker's point, dropped to whatever is under it.
    fn lowered<'a, 'w>(&self, snap: Snap<'a, 'w>) -> Snap<'a, 'w> {
        let layout = snap.space.layout;
        let point = layout.to_voxels(snap.position);
        let Some(gait) = snap.space.gait().filter(|_| layout.holds(point)) else { return snap };
        if spot_at(snap.space, snap.position).is_some() {
            return snap;
        }
        let usual = layout.length_in_voxels(FALL).max(gait.height.into());
        let depth = if snap.within < default_snap(snap.space) { snap.within } else { snap.within.max(usual) };
        let voxel = voxel_of(point);
        let mut downwards = (voxel.y - depth.min(MAX_FALL) as i32 - 1..=voxel.y).rev();
        match downwards.find(|&y| snap.solids.owner(voxel.with_y(y)).is_some()) {
            Some(solid) if solid < voxel.y => {
                Snap { position: layout.to_metres(point.with_y(f64::from(solid + 1) + layout.lift)), ..snap }
            }
            _ => snap,
        }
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

    /// Whether the only solid voxels on the way are those at its start.
    fn crosses_no_wall(
        &mut self,
        solids: &Solids,
        from: DVec3,
        to: DVec3,
        inside: Option<Owner>,
        skin: f64,
    ) -> bool {
        let (length, mut is_out) = (from.distance(to), false);
        let crossed = solids.trace(from, to, |stretch| {
            self.work += 1;
            let too_deep = !is_out && stretch.fraction * length > skin;
            // Deep in an obstacle, the way out is not through the wall behind it.
            let into_wall = skin > SKIN && stretch.owner == Some(Owner::Static) && inside != stretch.owner;
            let wall = too_deep || into_wall || (is_out && stretch.owner.is_some());
            is_out |= stretch.owner.is_none();
            if wall { Break(()) } else { Continue(()) }
        });
        crossed.is_none()
    }
}

/// Snaps a point as the end of a path is by default. Each thread keeps the memory for that.
pub fn snap_to_free(world: &World, space: &OpenSpace, position: [f32; 3]) -> Option<Spot> {
    thread_local!(static SNAPPER: RefCell<Snapper> = RefCell::default());
    SNAPPER.with_borrow_mut(|snapper| {
        snapper.work = 0;
        snapper.nearest(Snap { space, solids: &world.solids(), position, within: default_snap(space) })
    })
}

impl World {
    /// The point itself if the agent fits there, else the nearest that it fits at, within `max_distance`
    /// metres.
    ///
    /// The way there crosses no wall, and pockets are a last resort. It looks at most 128 voxels far.
    /// `None` out of bounds. A walker's point is first dropped to what is under it, and ends on a floor.
    pub fn nearest_free(&self, agent: AgentId, point: [f32; 3], max_distance: f32) -> Option<[f32; 3]> {
        let (space, solids) = (&self.space(agent)?, &self.solids());
        let within = space.layout.length_in_voxels(max_distance.max(0.0));
        let spot = Snapper::default().nearest(Snap { space, solids, position: point, within })?;
        (space.gait().is_none() || spot.moved <= within).then_some(spot.position)
    }
}
