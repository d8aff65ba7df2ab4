//! Tries the rules about routes.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use navbake_runtime::{Map, Status, World};
use rustc_hash::FxHashMap;

use super::thinner::Thinner;
use super::{Failure, Subject, barred, buried, leak, lost, states, traps};
use crate::config::{Expect, Goal, Place, Route, Targets};
use crate::survey::{AgentSpace, main_point};
use crate::text::{number, point, position, some_of, suggestion};
use crate::view::MarkKind;

/// How many separate causes are sought for one rule. Each can take several small bakes.
const EXPLAINED: usize = 8;
/// The most goals that one failure puts in words. JSON has them all.
const LISTED_GOALS: usize = 20;

/// One end of a route.
#[derive(Clone)]
pub struct End {
    pub name: String,
    pub point: [f32; 3],
    /// Where the agent fits near it.
    pub snapped: [f32; 3],
}

pub struct Judge<'a> {
    subject: &'a Subject<'a>,
    /// Rules mostly share a few states of the doors.
    worlds: FxHashMap<[Vec<String>; 3], Result<World, String>>,
    thinner: Thinner<'a>,
}

/// One rule in the world that it asks for.
struct Trial<'a, F> {
    subject: &'a Subject<'a>,
    space: AgentSpace<'a>,
    route: &'a Route,
    sector_points: LazyCell<BTreeMap<usize, [f32; 3]>, F>,
}

impl<'a> Judge<'a> {
    pub fn new(subject: &'a Subject<'a>) -> Self {
        Self { subject, worlds: FxHashMap::default(), thinner: Thinner::new(subject) }
    }

    pub fn failures(&mut self, route: &Route) -> Vec<Failure> {
        let subject = self.subject;
        let state = [&route.open, &route.close, &route.remove].map(Vec::clone);
        let world = match self.worlds.entry(state).or_insert_with(|| states::world_for(subject.map, route)) {
            Ok(world) => &*world,
            Err(message) => return vec![Failure::new("unknown_name", message.clone())],
        };
        let permits = match states::permits_for(world, route) {
            Ok(permits) => permits,
            Err(message) => return vec![Failure::new("unknown_name", message)],
        };
        let agent = subject.map.agent(&route.agent).unwrap_or_default();
        let space = AgentSpace { permits: Some(&permits), ..AgentSpace::new(world, agent) };
        let trial = Trial {
            subject,
            space,
            route,
            sector_points: LazyCell::new(|| space.sector_points(&space.measured_parts())),
        };
        trial.run(&mut self.thinner)
    }
}

/// An end, or why the rule cannot use it.
type Found = Result<End, Box<Failure>>;

impl<F: FnOnce() -> BTreeMap<usize, [f32; 3]>> Trial<'_, F> {
    fn run(&self, thinner: &mut Thinner) -> Vec<Failure> {
        let mut failures = Vec::new();
        let mut keep = |found: Found| match found {
            Ok(end) => Some(end),
            Err(failure) => {
                failures.push(*failure);
                None
            }
        };
        let from = keep(self.locate(&self.route.from));
        let is_own_goal =
            self.route.expect == Expect::NoTraps && self.route.to == Goal::One(self.route.from.clone());
        let goals = if is_own_goal { Vec::new() } else { self.goals() };
        let goals: Vec<_> = goals.into_iter().filter_map(keep).collect();
        let Some(from) = from else { return failures };
        if self.route.expect == Expect::NoTraps {
            let traps = traps::find(self.subject, self.space, &from, &goals).into_iter();
            failures.extend(traps.map(|trap| trap.mark(MarkKind::Start, &from.name, &[from.point])));
            return failures;
        }
        let reaches =
            |goal: &&End| self.space.world.is_reachable(&self.space.request(from.point, goal.point));
        let (reached, cut_off): (Vec<_>, Vec<_>) = goals.iter().partition(reaches);
        if self.route.expect == Expect::Sealed {
            // They are all one component, so one leak explains them all.
            failures.extend(reached.first().map(|goal| {
                with_names(leak::explain(self.subject, self.space, &from, goal), "also reached", &reached)
            }));
            return failures;
        }
        failures.extend(reached.iter().filter_map(|goal| self.too_long(&from, goal)));
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for goal in cut_off {
            groups.entry(self.space.component_at(goal.snapped)).or_default().push(goal);
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort_by_key(|group| &group[0].name);
        for (index, group) in groups.iter().enumerate() {
            let ends = [&from, group[0]];
            let failure = if let Some(failure) = barred::by_areas(self.subject, self.space, self.route, ends)
            {
                failure
            } else if index < EXPLAINED {
                let failure = lost::explain(self.subject, self.space, ends, thinner);
                barred::with_traversals(failure, self.subject, self.space, ends)
            } else {
                lost::bare(ends)
            };
            failures.push(with_names(failure, "cut off with it", group));
        }
        failures
    }

    fn goals(&self) -> Vec<Found> {
        let (targets, except) = match &self.route.to {
            Goal::One(place) => return vec![self.locate(place)],
            Goal::Every { targets, except } => (*targets, except),
        };
        let map = self.subject.map;
        let noun = targets.noun();
        let all: Vec<_> = match targets {
            Targets::Markers => map.markers().map(|marker| marker.name).collect(),
            Targets::Sectors => map.sectors().map(|sector| sector.name).collect(),
        };
        let wanted = |name: &str| {
            !except.iter().any(|other| other == name)
                && !matches!(&self.route.from, Place::Named(from) if from == name)
        };
        let mut goals: Vec<_> = match targets {
            Targets::Markers => {
                let markers = map.markers().filter(|marker| wanted(marker.name));
                markers.map(|marker| self.place(marker.name, marker.position)).collect()
            }
            Targets::Sectors => {
                // Nobody promised that an agent can use the sky, a roof or a cupboard.
                let is_room = |found: &navbake_runtime::Sector| {
                    found.named || !found.outdoors && self.sector_points.contains_key(&found.id.index())
                };
                let rooms = map.sectors().filter(|sector| wanted(sector.name) && is_room(sector));
                rooms.map(|sector| self.in_sector(sector.name, sector.id.index())).collect()
            }
        };
        if goals.is_empty() {
            let message =
                format!("the level has no {noun} for this rule to check; add one, or remove the rule");
            goals.push(Err(Failure::new("nothing_to_check", message).into()));
        }
        let unknown = except.iter().filter(|name| !all.contains(&name.as_str()));
        goals.extend(unknown.map(|name| Err(unknown_name(noun, name, all.iter().copied()))));
        goals
    }

    fn locate(&self, place: &Place) -> Found {
        let map = self.subject.map;
        let name = match place {
            Place::At(point) => return self.place(&place.to_string(), *point),
            Place::Named(name) => name,
            Place::Main => {
                let nowhere = || Failure::new("blocked", format!("{} fits nowhere", self.route.agent));
                return self
                    .place(&place.to_string(), main_point(map, self.space.agent).ok_or_else(nowhere)?);
            }
        };
        if let Some(point) = map.marker(name) {
            self.place(name, point)
        } else if let Some(sector) = map.sector(name) {
            self.in_sector(name, sector.index())
        } else {
            Err(unknown_name("marker or sector", name, place_names(map)))
        }
    }

    fn in_sector(&self, name: &str, sector: usize) -> Found {
        let nowhere = || Failure::new("blocked", format!("{} fits nowhere in {name}", self.route.agent));
        let point = *self.sector_points.get(&sector).ok_or_else(nowhere)?;
        Ok(End { name: name.to_owned(), point, snapped: point })
    }

    /// A route from inside a wall proves nothing, least of all that something is sealed.
    fn place(&self, name: &str, at: [f32; 3]) -> Found {
        let what = if name == position(at) { name.to_owned() } else { format!("{name} at {}", position(at)) };
        let failure = |kind, problem: String| {
            let failure = Failure::new(kind, format!("{what} {problem}"));
            failure.fact("name", name).fact("position", point(at)).mark(MarkKind::Place, name, &[at])
        };
        if let Some(node) = buried::inside(self.subject, self.space.world, at) {
            return Err(failure("inside_geometry", format!("lies inside {node}; move it out"))
                .fact("node", node)
                .into());
        }
        let snapped = self.space.snapped(at).map_err(|status| match status {
            Status::OutOfBounds => {
                let [min, max] = self.subject.map.bounds().map(position);
                failure("out_of_bounds", format!("lies outside the map, which reaches from {min} to {max}"))
            }
            _ if AgentSpace { permits: None, ..self.space }.snapped(at).is_ok() => {
                failure("blocked", "lies in an area that the rule forbids".into())
            }
            _ => failure("blocked", format!("has no room for {} near it; move it", self.route.agent)),
        })?;
        Ok(End { name: name.to_owned(), point: at, snapped })
    }

    fn too_long(&self, from: &End, to: &End) -> Option<Failure> {
        let limit = self.route.max_length?;
        let (path, length) = self.space.path(&self.space.request(from.point, to.point));
        (length > limit).then(|| {
            let message = format!(
                "the way from {} to {} is {length:.2} m, over the limit of {limit} m",
                from.name, to.name
            );
            let failure = Failure::new("too_long", message).fact("length", number(length));
            with_ends(leak::with_way(failure, self.space.world, &path, MarkKind::Place), [from, to])
        })
    }
}

fn place_names(map: &Map) -> impl Iterator<Item = &str> {
    map.markers()
        .map(|marker| marker.name)
        .chain(map.sectors().filter(|found| found.named).map(|found| found.name))
}

fn unknown_name<'a>(noun: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Box<Failure> {
    let message = format!("the level has no {noun} {name:?}; {}", suggestion(name, known));
    Failure::new("unknown_name", message).fact("name", name).into()
}

/// Marks the ends of the route that a failure is about.
pub fn with_ends(failure: Failure, [from, to]: [&End; 2]) -> Failure {
    failure.mark(MarkKind::Start, &from.name, &[from.point]).mark(MarkKind::Goal, &to.name, &[to.point])
}

/// Adds the goals that share a failure with the first.
fn with_names(mut failure: Failure, lead: &str, goals: &[&End]) -> Failure {
    let names: Vec<_> = goals.iter().map(|goal| goal.name.as_str()).collect();
    if names.len() > 1 {
        failure.details.insert(0, format!("{lead}: {}", some_of(&names[1..], LISTED_GOALS)));
    }
    failure.fact("goals", names)
}
