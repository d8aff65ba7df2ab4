//! Whether a way that was clear still is.

use navbake_core::grid::Span;

use super::Path;
use crate::space::{Filter, OpenSpace, Opens, Waypoint};
use crate::world::World;

/// Whether the segments between waypoints are clear. With `changes`, only those near one are tested.
pub fn is_route_clear(
    space: &OpenSpace,
    waypoints: &[Waypoint],
    changes: Option<impl Iterator<Item = Span> + Clone>,
    boxes: &mut u32,
) -> bool {
    let points = waypoints.iter().map(|waypoint| space.layout.to_voxels(waypoint.position));
    let ends = points.clone().skip(usize::from(waypoints.len() > 1));
    points.zip(ends).all(|(from, to)| {
        let is_near = |change: Span| space.body().affected_by(change).grown(1).meets_segment(from, to);
        !changes.clone().is_none_or(|mut changes| changes.any(is_near))
            || space.sees_counting(from, to, boxes)
    })
}

impl World {
    /// Whether a path can still be followed, opening the doors that its waypoints name.
    ///
    /// Only segments near what has changed since the path was found are tested. An empty path is not clear.
    pub fn is_path_clear(&self, path: &Path) -> bool {
        let Some(space) = self.space(path.agent).filter(|_| !path.waypoints.is_empty()) else { return false };
        let space = space.filtered(Filter::opening(Opens::NamedBy(&path.waypoints)));
        path.revision == self.history.now
            || is_route_clear(&space, &path.waypoints, self.history.since(path.revision), &mut 0)
    }
}
