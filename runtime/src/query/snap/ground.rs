//! Snaps a walker's point.
//!
//! The point first *lands*: it drops to whatever is under it, or comes up out of a floor that it has sunk
//! into. If the walker cannot stand there, the nearest floor to the landing is taken that a ray at knee
//! height gets to.

use std::task::{Poll, ready};

use glam::{DVec3, Vec3Swizzles};
use navbake_core::grid::{Span, voxel_of};
use navbake_core::ground::Gait;
use navbake_formats::records::NONE;

use super::sweep::{Candidate, Depends, Sweep};
use super::{MAX_SNAP, PREFERENCE, SKIN, Snap, Snapper, Spot, default_snap};
use crate::space::{OpenPiece, OpenSpace, Stand, base_of};

/// A point drops this many metres to a floor, or the walker's height, but at most `MAX_FALL` voxels.
const FALL: f32 = 2.0;
pub const MAX_FALL: f64 = 512.0;
/// Feet within this many voxels of the floor are left exactly as they were given.
const ON_FLOOR: f64 = 0.02;
/// What is lower than this share of the walker's height is furniture, and a goal on it can be had from beside.
const FURNITURE: f64 = 0.7;

/// One search for the floor nearest to a landing.
#[derive(Clone, Copy)]
struct Around<'a> {
    landing: DVec3,
    within: f64,
    /// A floor may be this much lower without that counting as distance.
    drop: f64,
    /// Whether the landing is deep in a solid, which the ray may then cross.
    is_buried: bool,
    wanted: &'a dyn Fn(&OpenPiece) -> bool,
}

impl Around<'_> {
    /// To the nearest of the points between two heights.
    fn distance(&self, point: DVec3, [low, high]: [f64; 2]) -> f64 {
        let up = (low - self.landing.y).max(self.landing.y - self.drop - high).max(0.0);
        (point - self.landing).with_y(up).length()
    }
}

/// A spot whose `point` is on the floor, rounded as it will be returned and measured from `given`.
pub(super) fn placed(space: &OpenSpace, spot: Spot, given: [f32; 3]) -> Spot {
    let from = space.layout.to_voxels(given);
    if from.xz() == spot.point.xz() && (from.y - spot.point.y).abs() <= ON_FLOOR {
        return Spot { position: given, point: from, moved: 0.0, ..spot };
    }
    let mut position = space.layout.to_metres(spot.point);
    if from.xz() == spot.point.xz() {
        position = [given[0], position[1], given[2]];
    }
    let point = space.layout.to_voxels(position);
    Spot { position, point, moved: point.distance(from), ..spot }
}

fn spot_in(stand: &Stand, point: DVec3) -> Spot {
    let Stand { piece, free, .. } = stand;
    Spot {
        point,
        piece: piece.id,
        box_index: free.index,
        span: free.span,
        sector: piece.piece.sector,
        ..Spot::default()
    }
}

/// How far a point may drop, and how far it may come up. A short snap distance limits both.
fn limits(snap: &Snap, gait: &Gait) -> (f64, f64) {
    let [under, over] = snap.space.leeway(gait);
    let step = under.max(gait.step.into());
    if snap.within < default_snap(snap.space) {
        return (snap.within.max(over), step.min(snap.within.max(under)));
    }
    (snap.within.max(snap.space.layout.length_in_voxels(FALL)).max(gait.height.into()).min(MAX_FALL), step)
}

/// Where a point comes to rest that may come up by `rise`.
fn landing(snap: &Snap, gait: &Gait, point: DVec3, fall: f64, rise: f64) -> DVec3 {
    let surface = snap.solids.surface_under(gait, point + DVec3::Y * rise, fall + rise);
    point.with_y(surface.map_or(point.y, |surface| surface.height))
}

impl Snapper {
    pub(super) fn nearest_on_ground(&mut self, snap: Snap, gait: &Gait) -> Option<Spot> {
        let (space, point) = (snap.space, snap.space.layout.to_voxels(snap.position));
        let (fall, rise) = limits(&snap, gait);
        if let Some((stand, height)) = space.stand_under(gait, point, fall, rise) {
            // From high up it may land on something else first: a table, or the edge of a floor above.
            let is_near = point.y - height <= f64::from(gait.height) / 2.0;
            if is_near || landing(&snap, gait, point, fall, rise).y < height + f64::from(gait.height) {
                return Some(placed(space, spot_in(&stand, point.with_y(height)), snap.position));
            }
        }
        let is_room = &|piece: &OpenPiece| piece.piece.sector != NONE;
        let lifted = landing(&snap, gait, point, fall, rise);
        let first =
            Around { landing: lifted, within: snap.within, drop: 0.0, is_buried: false, wanted: is_room };
        // What it seemed to have sunk into may be a shelf above it.
        let dropped = Around { landing: landing(&snap, gait, point, fall, ON_FLOOR), ..first };
        let attempts = [
            Some(first),
            Some(dropped).filter(|dropped| dropped.landing != lifted),
            // Rooms come before pockets, such as the inside of a hollow wall.
            Some(Around { wanted: &|_| true, ..dropped }),
            Some(Around { is_buried: true, ..dropped }),
            // It has landed on something that is too small to stand on, and high.
            Some(Around { drop: fall - (point.y - dropped.landing.y), ..dropped }),
        ];
        attempts
            .into_iter()
            .flatten()
            .find_map(|around| self.search_ground(&snap, gait, around, Depends::OnSurroundings))
    }

    pub(super) fn instead_on_ground(
        &mut self,
        snap: Snap,
        gait: &Gait,
        nearest: &Spot,
        wanted: &dyn Fn(&OpenPiece) -> bool,
    ) -> Option<Spot> {
        let point = snap.space.layout.to_voxels(snap.position);
        // One that is over a floor of its own stays there.
        if nearest.point.xz() == point.xz() {
            return None;
        }
        let (fall, rise) = limits(&snap, gait);
        let landing = landing(&snap, gait, point, fall, rise);
        let within = snap.within.min(nearest.point.distance(landing) + PREFERENCE);
        self.search_ground(
            &snap,
            gait,
            Around { landing, within, drop: 0.0, is_buried: false, wanted },
            Depends::OnReach,
        )
    }

    /// For a goal on a bed or a table, a wanted place on the floor beside that. `None` for a flyer.
    pub fn beside_furniture(&mut self, snap: Snap, wanted: impl Fn(&OpenPiece) -> bool) -> Option<Spot> {
        let gait = snap.space.gait()?;
        let (fall, rise) = limits(&snap, gait);
        let landing = landing(&snap, gait, snap.space.layout.to_voxels(snap.position), fall, rise);
        let drop = FURNITURE * f64::from(gait.height);
        let around = Around { landing, within: snap.within, drop, is_buried: false, wanted: &wanted };
        let depths = f64::from(gait.step)..=drop;
        self.search_ground(&snap, gait, around, Depends::OnReach)
            .filter(|spot| depths.contains(&(landing.y - spot.point.y)))
    }

    fn search_ground(&mut self, snap: &Snap, gait: &Gait, around: Around, depends: Depends) -> Option<Spot> {
        let most = around.within.min(MAX_SNAP);
        self.sweep(depends, |snapper, sweep| {
            loop {
                let radius = sweep.searched.map_or(default_snap(snap.space), |radius| 2.0 * radius).min(most);
                ready!(snapper.sweep_sphere(sweep, snap, gait, Around { within: radius, ..around }));
                if sweep.best.is_some() || radius >= most {
                    return Poll::Ready(sweep.best.map(|(spot, _)| placed(snap.space, spot, snap.position)));
                }
                *sweep = Sweep::after(radius);
            }
        })
    }

    fn sweep_sphere(&mut self, sweep: &mut Sweep, snap: &Snap, gait: &Gait, around: Around) -> Poll<()> {
        ready!(self.gather_floors(sweep, snap.space, gait, &around));
        let least = |sweep: &Sweep| sweep.best.map_or(around.within, |(_, distance)| distance);
        // A box tells a floor's height only roughly, so the candidates come by the least that they could be away.
        while let Some(Candidate { rank, spot }) = ready!(self.next_candidate())
            && rank <= least(sweep)
        {
            let height = snap.space.floor_height(gait, spot.point.xz(), base_of(gait, spot.span));
            let (point, distance) = (spot.point.with_y(height), around.distance(spot.point, [height; 2]));
            self.charge(2);
            let is_better = distance < least(sweep) || (distance == least(sweep) && sweep.best.is_none());
            if is_better && self.has_way_to(snap, gait, &around, point) {
                sweep.best = Some((Spot { point, ..spot }, distance));
            }
        }
        Poll::Ready(())
    }

    fn gather_floors(
        &mut self,
        sweep: &mut Sweep,
        space: &OpenSpace,
        gait: &Gait,
        around: &Around,
    ) -> Poll<()> {
        let (landing, climb) = (around.landing, f64::from(gait.climb + 2));
        let voxels = Span::around(
            landing - around.within - DVec3::Y * around.drop,
            landing + around.within + DVec3::Y * climb,
        );
        self.gather(sweep, space, voxels, |cell, candidates| {
            cell.for_each_overlapping(voxels, |free| {
                let (base, point) =
                    (base_of(gait, free.span), free.span.nearest(landing, space.layout.inset));
                let rank = around.distance(point, [f64::from(base) - climb, f64::from(base + gait.grain)]);
                if rank <= around.within
                    && let Some(piece) = space.open_piece_in(cell, free.piece)
                    && (around.wanted)(&piece)
                {
                    candidates.push(Candidate { rank, spot: spot_in(&Stand { piece, free, base }, point) });
                }
            });
        })
    }

    /// The ray goes straight up to a higher floor. To a lower one it goes out over the edge, and then down.
    fn has_way_to(&mut self, snap: &Snap, gait: &Gait, around: &Around, floor: DVec3) -> bool {
        let knee = DVec3::Y * f64::from((gait.step + 1.5).min(gait.height / 2.0));
        let (from, to) = (around.landing + knee, floor + knee);
        let inside = snap.solids.owner(voxel_of(from));
        if around.is_buried && inside.is_none() {
            return false;
        }
        let over = to.with_y(to.y.max(from.y));
        let skin = if around.is_buried { f64::INFINITY } else { SKIN };
        self.crosses_no_wall(snap.solids, from, over, inside, skin)
            && (over == to || self.crosses_no_wall(snap.solids, over, to, None, 0.0))
    }
}
