//! Explains a route that is lost to a forbidden area, or for want of a traversal.

use navbake_runtime::{Costs, PathRequest, Search, Traversals};

use super::changes;
use super::needed::only_needed;
use super::routes::End;
use super::{Failure, Subject, lost};
use crate::bake::NodeKind;
use crate::config::Route;
use crate::survey::AgentSpace;
use crate::text::some_of;

/// The most changed nodes or kinds that one failure lists.
const LISTED: usize = 5;

/// The failure, if allowing some of the rule's forbidden areas is all that it takes. None of them is needless.
pub fn by_areas(subject: &Subject, space: AgentSpace, route: &Route, ends: [&End; 2]) -> Option<Failure> {
    let forbidden: Vec<_> =
        route.costs.iter().filter(|(_, factor)| factor.is_none()).map(|(area, _)| area.as_str()).collect();
    let suffice = |allowed: &[&str]| {
        let others = forbidden.iter().filter(|area| !allowed.contains(area));
        let costs = others.fold(Costs::new(), |costs, area| costs.forbid(area));
        space.world.is_reachable(&space.request(ends[0].point, ends[1].point).costs(costs))
    };
    if forbidden.is_empty() || !suffice(&forbidden) {
        return None;
    }
    let areas = only_needed(forbidden.clone(), suffice);
    let mut failure = lost::bare(ends);
    failure.message += &format!(" by {}, which the rule forbids", areas.join(" and "));
    let nodes = subject.map.areas().filter(|part| areas.contains(&part.area));
    let changed = nodes.filter_map(|part| changes::of_node(subject.changes, (NodeKind::Area, part.name)));
    for change in changed.take(LISTED) {
        failure.details.push(format!("since the bake, {change}"));
        failure.marks.push(change.mark());
    }
    Some(failure.fact("areas", areas))
}

/// Adds what traversals have to do with a lost route.
pub fn with_traversals(
    mut failure: Failure,
    subject: &Subject,
    space: AgentSpace,
    [from, to]: [&End; 2],
) -> Failure {
    let request = space.request(from.point, to.point);
    let kinds = kinds_on_way(space, &request.clone().may_use(Traversals::all()));
    if !kinds.is_empty() {
        failure.details.push(format!("it would get there if may_use had {}", some_of(&kinds, LISTED)));
    }
    if !request.may_use.is_empty() {
        if space.world.is_reachable(&space.request(to.point, from.point)) {
            failure
                .details
                .push("there is a way in the other direction, over a traversal that leads one way".into());
        }
        let changed = subject
            .changes
            .iter()
            .filter(|change| change.kind == NodeKind::Traversal && change.old.is_some());
        failure.details.extend(changed.take(LISTED).map(|change| format!("since the bake, {change}")));
    }
    failure
}

/// Quoted, and sorted.
fn kinds_on_way(space: AgentSpace, request: &PathRequest) -> Vec<String> {
    let mut search = Search::new();
    let _ = search.run(space.world, request);
    let taken =
        search.path().waypoints().iter().filter_map(|corner| space.world.traversal_kind(corner.traversal?));
    let mut kinds: Vec<_> = taken.map(|kind| format!("{kind:?}")).collect();
    kinds.sort();
    kinds.dedup();
    kinds
}
