//! Whether a line that was clear still is.
//!
//! Whoever holds a line remembers the revision of the world at which it was clear. The world remembers the
//! boxes around its latest changes, so only the segments near one of those need another test. If that
//! revision is too old, or of another world, they all do. Only the test of one segment differs between
//! users: sight for a path, a legal move for a route over squares.

use glam::{DVec3, IVec3};
use navbake_core::grid::Span;

use super::Path;
use crate::space::{Geometry, OpenSpace, Waypoint};
use crate::walk::Ground;
use crate::world::{Revision, Subject, World};

/// A sight test has a thickness, so it can depend on the voxels next to its line.
const SIGHT_MARGIN: IVec3 = IVec3::ONE;

/// Tests a line again, for what has changed in a world since the line was clear.
#[derive(Clone, Copy)]
pub struct Recheck<'a> {
    world: &'a World,
    clear_at: Revision,
}

impl<'a> Recheck<'a> {
    pub fn since(world: &'a World, clear_at: Revision) -> Self {
        Self { world, clear_at }
    }

    /// Like [`Self::since`], and moves `clear_at` up to now. The caller must drop a line that fails.
    pub fn catching_up(world: &'a World, clear_at: &mut Revision) -> Self {
        Self::since(world, std::mem::replace(clear_at, world.history.now))
    }

    /// Tests every segment, as for a line that was never known to be clear.
    pub fn everything(world: &'a World) -> Self {
        Self::since(world, Revision::default())
    }

    /// False if the world has not changed at all.
    #[inline]
    pub fn is_needed(self) -> bool {
        self.clear_at != self.world.history.now
    }

    /// Whether each waypoint still sees the next, or has its traversal there. Adds the boxes that this looks through to `boxes`.
    pub fn is_in_sight(self, space: &OpenSpace, waypoints: &[Waypoint], boxes: &mut u32) -> bool {
        let points = waypoints.iter().map(|waypoint| space.layout.to_voxels(waypoint.position));
        // A lone waypoint is tested as a segment of no length.
        let ends = points.clone().skip(usize::from(waypoints.len() > 1));
        let segments = points.zip(ends).map(|(from, to)| [from, to]);
        let is_clear = |index: usize, [from, to]: [DVec3; 2]| {
            waypoints[index].traversal.is_some() || space.sees_counting(from, to, boxes)
        };
        let has_its_traversal = |pair: &[Waypoint]| {
            let ends = [pair[0].position, pair[1].position];
            pair[0].traversal.is_none_or(|id| self.world.hop_between(space, id, ends).is_some())
        };
        self.all_pass(space, SIGHT_MARGIN, segments, is_clear)
            && (!self.is_needed() || waypoints.windows(2).all(has_its_traversal))
    }

    /// Whether each point of a field's route, in metres, still leads to the next: by one move for a walker,
    /// and by sight for a flyer.
    pub fn is_route_open(self, space: &OpenSpace, points: &[[f32; 3]]) -> bool {
        let segments =
            points.windows(2).map(|pair| [pair[0], pair[1]].map(|end| space.layout.to_voxels(end)));
        let Some(mut ground) = Ground::of(space) else {
            return self.all_pass(space, SIGHT_MARGIN, segments, |_, [from, to]| space.sees(from, to));
        };
        let margin = ground.move_test_margin();
        self.all_pass(space, margin, segments, |index, _| ground.is_move(points[index], points[index + 1]))
    }

    /// Whether nothing has changed near a segment, so that it needs no sight test.
    pub fn is_untouched(self, geometry: &Geometry, segment: [DVec3; 2]) -> bool {
        self.all_pass(geometry, SIGHT_MARGIN, std::iter::once(segment), |_, _| false)
    }

    /// Whether `test` holds for each segment near a change. It gets the segment's index and ends, in voxels,
    /// and must read no free space farther than `margin` from it.
    #[inline]
    fn all_pass(
        self,
        geometry: &Geometry,
        margin: IVec3,
        segments: impl Iterator<Item = [DVec3; 2]>,
        mut test: impl FnMut(usize, [DVec3; 2]) -> bool,
    ) -> bool {
        if !self.is_needed() {
            return true;
        }
        let history = &self.world.history;
        for (index, [from, to]) in segments.enumerate() {
            let is_near = |solids: Span| {
                let free = geometry.body().affected_by(solids);
                Span::new(free.min - margin, free.max + margin).meets_segment(from, to)
            };
            let has_changed = |subject| history.has_changed(subject, self.clear_at, is_near);
            // Only the painted free space has areas.
            let is_in_doubt =
                has_changed(Subject::Solids) || (geometry.is_painted() && has_changed(Subject::Areas));
            if is_in_doubt && !test(index, [from, to]) {
                return false;
            }
        }
        true
    }
}

impl World {
    /// Whether a path can still be followed, opening the doors that its waypoints name. It cannot once an area
    /// that its request forbade lies on it, or a traversal of it is gone or off.
    ///
    /// Only segments near what has changed since the path was found are tested. An empty path is not clear.
    pub fn is_path_clear(&self, path: &Path) -> bool {
        if path.waypoints.is_empty() {
            return false;
        }
        let Some(geometry) = self.geometry(path.agent) else { return false };
        let space = geometry.filtered(path.filter());
        Recheck::since(self, path.revision).is_in_sight(&space, &path.waypoints, &mut 0)
    }

    /// What a path costs now, by the costs of its request. `None` if it cannot be followed any more.
    ///
    /// A path that mud has been painted on is still clear. Compare this with [`Path::cost`] to tell when a new one
    /// is worth seeking.
    pub fn path_cost(&self, path: &Path) -> Option<f32> {
        let space = self.geometry(path.agent).filter(|_| !path.waypoints.is_empty())?.filtered(path.filter());
        self.cost_along(&space, &path.waypoints)
    }

    /// In metres. `None` if a segment is blocked.
    pub(crate) fn cost_along(&self, space: &OpenSpace, waypoints: &[Waypoint]) -> Option<f32> {
        let cost_of = |pair: &[Waypoint]| {
            let ends = [pair[0].position, pair[1].position];
            let [from, to] = ends.map(|end| space.layout.to_voxels(end));
            match pair[0].traversal {
                Some(id) => Some(self.hop_between(space, id, ends)?.cost),
                None => Some(space.rate_between(from, to, &mut 0)? * from.distance(to)),
            }
        };
        let voxels: f64 = waypoints.windows(2).map(cost_of).sum::<Option<_>>()?;
        Some((voxels * space.layout.voxel_size) as f32)
    }
}
