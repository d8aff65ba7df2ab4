//! Cover

use navbake_runtime::CoverRequest;

use super::filters::rules_in;
use super::searches::SEARCHES;
use crate::boundary::{List, growing, init, options, read};
use crate::ids::{NbAgent, NbFilter, NbSearch, NbWorld};
use crate::objects::WorldObject;
use crate::results::{NbResult, call};
use crate::values::{NB_AUTO, NbHeader, NbVec3};

/// A question about where to hide.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbCoverRequest {
    /// Set by the init function.
    pub header: NbHeader,
    /// Where the agent is. This is snapped.
    pub from: NbVec3,
    /// The threat's eye.
    pub threat: NbVec3,
    /// The greatest cost of the way to a point. By default 0.
    pub within: f32,
    /// The least distance between two points. By default NB_AUTO: a metre.
    pub spacing: f32,
    /// How much of a walker must be hidden: less for one that crouches. By default NB_AUTO: all.
    pub height: f32,
    /// Who is hiding.
    pub agent: NbAgent,
    /// Its rules. By default all zeros: none.
    pub filter: NbFilter,
}

options!(NbCoverRequest, filter);

impl Default for NbCoverRequest {
    fn default() -> Self {
        Self {
            header: NbHeader::default(),
            from: NbVec3::default(),
            threat: NbVec3::default(),
            within: 0.0,
            spacing: NB_AUTO,
            height: NB_AUTO,
            agent: NbAgent::default(),
            filter: NbFilter::default(),
        }
    }
}

/// A place that a threat cannot see.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbCoverInfo {
    /// A free point.
    pub position: NbVec3,
    /// What the way there costs.
    pub distance: f32,
}

growing!(NbCoverInfo, distance);

/// Fills in the defaults.
///
/// Threads: uses no object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_cover_request_init(request: *mut NbCoverRequest, size: i32) -> NbResult {
    call(|| init(request, size))
}

/// Lists points at which the threat sees no part of the agent, nearest by path first. It stops when the buffer is
/// full, so that is never short. A request for a path that is under way goes on.
///
/// Threads: needs `search` alone, and shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_search_cover(
    search: NbSearch,
    world: NbWorld,
    request: *const NbCoverRequest,
    points: *mut NbCoverInfo,
    size: i32,
    capacity: i32,
    count: *mut i32,
) -> NbResult {
    call(|| {
        let given = read(request, "request")?;
        let points = List::of_infos(points, size, capacity, count, "points")?;
        let search = &mut *SEARCHES.alone(search.id)?;
        let WorldObject { world, map, .. } = &*world.shared()?;
        let (frame, rules) = (map.frame, rules_in(map, given.filter)?);
        let [from, threat] = [given.from, given.threat].map(|point| frame.point_in(point));
        let mut request =
            CoverRequest::new(map.agent_in(given.agent)?, from, threat, frame.length_in(given.within))
                .count(points.capacity())
                .doors(rules.doors)
                .costs(rules.costs)
                .may_use(rules.may_use);
        request.spacing = frame.optional_in(given.spacing, "spacing")?.unwrap_or(request.spacing);
        request.height = frame.optional_in(given.height, "height")?;
        points.fill(world.cover(&request, &mut search.cover)?.iter().map(|point| NbCoverInfo {
            position: frame.point_out(point.position),
            distance: frame.length_out(point.distance),
        }))
    })
}
