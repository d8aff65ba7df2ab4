//! Tries the rule that an agent can leave every place that it gets into.

use navbake_runtime::{PathRequest, Trap};

use super::changes;
use super::routes::End;
use super::{Failure, Subject, lost};
use crate::bake::NodeKind;
use crate::session::lookup::{sector_name, traversal_name};
use crate::survey::AgentSpace;
use crate::text::{count, leap_limits, point, position};
use crate::view::MarkKind;

/// The most traps that get a failure each.
const LISTED: usize = 50;

pub fn find(subject: &Subject, space: AgentSpace, start: &End, goals: &[End]) -> Vec<Failure> {
    let leaps =
        subject.map.agents().any(|agent| agent.id == space.agent && leap_limits(&agent).next().is_some());
    if !leaps && space.world.traversals().len() == 0 {
        let message = "the level has no traversal that could lead into a trap; give the walker a drop, or remove the rule";
        return vec![Failure::new("nothing_to_check", message.into())];
    }
    let homes: Vec<_> = goals.iter().chain([start]).map(|end| end.point).collect();
    let traps = space.world.traps(&space.permitted(PathRequest::to_any(space.agent, start.point, &homes)));
    let mut failures: Vec<_> =
        traps.iter().take(LISTED).map(|trap| explain(subject, space, start, trap)).collect();
    if traps.len() > LISTED {
        let more = format!("and {}", count(traps.len() - LISTED, "more trap"));
        failures.push(Failure::new("trap", more).fact("total", traps.len()));
    }
    failures
}

fn explain(subject: &Subject, space: AgentSpace, start: &End, trap: &Trap) -> Failure {
    let world = space.world;
    let name = traversal_name(world, trap.entry);
    let entry = if world.traversal(trap.entry).is_some() {
        format!("the traversal {name}")
    } else {
        format!("the {name}")
    };
    let [from, to] = [trap.from, trap.to].map(position);
    let message =
        format!("{entry} from {from} to {to} leads into a trap: there is no way back to {}", start.name);
    let mut failure = Failure::new("trap", message.clone())
        .fact("name", name)
        .fact("traversal_kind", world.traversal_kind(trap.entry))
        .fact("from", point(trap.from))
        .fact("position", point(trap.to))
        .mark(MarkKind::Leak, &message, &[trap.from, trap.to]);
    if space.walks
        && let [Some(ledge), Some(floor)] = [trap.from, trap.to].map(|feet| lost::under(subject, feet))
        && ledge != floor
    {
        failure.details.push(format!("it starts on {ledge} and ends on {floor}"));
    }
    let sector = world.sector_at(trap.to).and_then(|id| sector_name(subject.map, id));
    failure.details.extend(sector.map(|sector| format!("the trap is in {sector}")));
    let change = changes::of_node(subject.changes, (NodeKind::Traversal, name));
    failure.details.extend(change.map(|change| format!("since the bake, {change}")));
    failure
}
