//! Moves a point that an agent does not fit at to the nearest one that it does, through no wall.
//!
//! A ray tells whether a wall lies between. It may start in solid voxels, since a point that lies on a floor
//! or by a wall is in that surface's voxels, but once it is out it must not enter any again.

mod air;
mod ground;
mod sweep;

use std::cell::RefCell;
use std::collections::BinaryHeap;
use std::ops::ControlFlow::{Break, Continue};

use glam::{DVec3, Vec3Swizzles};
use navbake_core::cells::PieceId;
use navbake_core::grid::{Span, voxel_of};

use self::sweep::{Candidate, Log};
use crate::space::{Geometry, OpenPiece, OpenSpace, Owner, Solids, base_of};
use crate::world::World;

/// The farthest that a point is moved, in voxels.
const MAX_SNAP: f64 = 128.0;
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
    candidates: BinaryHeap<Candidate>,
    log: Log,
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
    let diameter = 2.0 * f64::from(space.radius());
    // Fine voxels must not keep a walker from the floor beside a bed.
    let margin = if space.gait().is_some() { diameter.min(0.4 / space.layout.voxel_size) } else { 0.0 };
    diameter + margin.max(4.0)
}

/// The voxels that snapping a position can read.
pub fn surroundings(space: &Geometry, position: [f32; 3]) -> Span {
    let point = space.layout.to_voxels(position);
    let fall = if space.gait().is_some() { DVec3::Y * 2.0 * ground::MAX_FALL } else { DVec3::ZERO };
    Span::around(point - MAX_SNAP - fall, point + MAX_SNAP + fall)
}

/// A walker's spot moved to its floor, and measured from the position that was given.
pub fn settled(space: &OpenSpace, spot: Spot, given: [f32; 3]) -> Spot {
    let Some(gait) = space.gait() else { return spot };
    let height = space.floor_height(gait, spot.point.xz(), base_of(gait, spot.span));
    ground::placed(space, Spot { point: spot.point.with_y(height), ..spot }, given)
}

/// The spot at a position, if the agent fits there.
pub fn spot_at(space: &OpenSpace, position: [f32; 3]) -> Option<Spot> {
    let point = space.layout.to_voxels(position);
    let (open, free) = match space.gait() {
        None => space.box_at(voxel_of(point)).filter(|_| space.fits(point))?,
        Some(gait) => space.stand_of_free_feet(gait, point).map(|stand| (stand.piece, stand.free))?,
    };
    let (piece, sector) = (open.id, open.piece.sector);
    Some(Spot { position, point, piece, box_index: free.index, span: free.span, sector, moved: 0.0 })
}

impl Snapper {
    /// The point itself if it is free, else the nearest free point. A walker's lies on the floor.
    pub fn nearest(&mut self, snap: Snap) -> Option<Spot> {
        if !snap.space.layout.holds(snap.space.layout.to_voxels(snap.position)) {
            return None;
        }
        match snap.space.gait() {
            None => self.nearest_in_air(snap),
            Some(gait) => self.nearest_on_ground(snap, gait),
        }
    }

    /// A place about as good as `nearest` for which `wanted` holds.
    pub fn instead(
        &mut self,
        snap: Snap,
        nearest: &Spot,
        wanted: impl Fn(&OpenPiece) -> bool,
    ) -> Option<Spot> {
        match snap.space.gait() {
            None => self.instead_in_air(snap, nearest, wanted),
            Some(gait) => self.instead_on_ground(snap, gait, nearest, &wanted),
        }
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
            self.charge(1);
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
