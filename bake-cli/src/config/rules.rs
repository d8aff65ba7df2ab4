//! `[[level.rule]]`.

use std::collections::BTreeMap;
use std::fmt;

use navbake_runtime::Costs;
use serde::Deserialize;

use super::table::{Mistake, Table};
use crate::bake::AgentSpec;
use crate::text::{numbers, position, suggestion};

const ROUTE_KEYS: &[&str] = &[
    "from",
    "to",
    "to_every",
    "except",
    "agent",
    "expect",
    "max_length",
    "open",
    "close",
    "remove",
    "costs",
    "avoid",
    "may_use",
];

/// Something that must stay true of a level.
#[derive(Debug, Clone, PartialEq)]
pub struct Rule {
    pub line: usize,
    /// As given, or else made from what it demands.
    pub name: String,
    pub demand: Demand,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Demand {
    Route(Box<Route>),
    /// Of the map file.
    MaxBytes(u64),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Route {
    pub from: Place,
    pub to: Goal,
    /// One of the level's.
    pub agent: String,
    pub expect: Expect,
    pub max_length: Option<f32>,
    pub open: Vec<String>,
    pub close: Vec<String>,
    pub remove: Vec<String>,
    /// What a metre costs in each area. `None` forbids it.
    pub costs: BTreeMap<String, Option<f32>>,
    /// Kinds and names of traversals, or `*`.
    pub may_use: Vec<String>,
}

/// A point, or the name of a marker or else of a sector.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(untagged)]
pub enum Place {
    At([f32; 3]),
    Named(String),
    /// The point of the agent's main region, for a rule with no `from`.
    #[serde(skip)]
    Main,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Goal {
    One(Place),
    Every { targets: Targets, except: Vec<String> },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Targets {
    Markers,
    Sectors,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Expect {
    Reachable,
    Sealed,
    /// From wherever the agent gets, it gets back or to a goal.
    NoTraps,
}

impl Targets {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Markers => "marker",
            Self::Sectors => "sector",
        }
    }
}

pub(super) fn read(table: &Table, agents: &[AgentSpec]) -> Result<Rule, Mistake> {
    table.allow(&[ROUTE_KEYS, &["name", "max_bytes"]])?;
    let demand = match table.get("max_bytes", "a whole number of bytes, such as 2_000_000")? {
        Some(_) if ROUTE_KEYS.iter().any(|key| table.has(key)) => {
            let message = "max_bytes is a rule of its own; put it under another [[level.rule]]";
            return Err(table.mistake_at("max_bytes", message));
        }
        Some(bytes) => Demand::MaxBytes(bytes),
        None => Demand::Route(read_route(table, agents)?.into()),
    };
    let name = table.get("name", "text in quotes")?.unwrap_or_else(|| demand.to_string());
    Ok(Rule { line: table.line, name, demand })
}

fn read_route(table: &Table, agents: &[AgentSpec]) -> Result<Route, Mistake> {
    let from = read_place(table, "from")?.unwrap_or(Place::Main);
    let expect = table.choice(
        "expect",
        &[("reachable", Expect::Reachable), ("sealed", Expect::Sealed), ("no_traps", Expect::NoTraps)],
    )?;
    if expect == Some(Expect::Sealed) && table.has("max_length") {
        return Err(table.mistake_at("max_length", "a sealed route has no length; remove max_length"));
    }
    let seeks_traps = expect == Some(Expect::NoTraps);
    if seeks_traps && table.has("max_length") {
        return Err(table.mistake_at("max_length", "a search for traps has no length; remove max_length"));
    }
    let has_goal = ["to", "to_every", "except"].iter().any(|key| table.has(key));
    // Only a traversal leads into a trap.
    let may_use = table.names("may_use")?.unwrap_or_else(|| Vec::from_iter(seeks_traps.then(|| "*".into())));
    if seeks_traps && may_use.is_empty() {
        return Err(
            table.mistake_at("may_use", "with no traversal there is no trap; list some, or remove may_use")
        );
    }
    Ok(Route {
        to: if seeks_traps && !has_goal { Goal::One(from.clone()) } else { read_goal(table)? },
        from,
        agent: read_agent(table, agents)?,
        expect: expect.unwrap_or(Expect::Reachable),
        max_length: table.length("max_length")?,
        open: table.names("open")?.unwrap_or_default(),
        close: table.names("close")?.unwrap_or_default(),
        remove: table.names("remove")?.unwrap_or_default(),
        costs: read_costs(table)?,
        may_use,
    })
}

/// TOML has no null, so `inf` forbids an area, as `avoid` does.
fn read_costs(table: &Table) -> Result<BTreeMap<String, Option<f32>>, Mistake> {
    let given: Option<BTreeMap<String, f64>> =
        table.get("costs", "a factor for each area, such as { Mud = 3, Lava = inf }")?;
    let mut costs = BTreeMap::new();
    for (area, factor) in given.unwrap_or_default() {
        let factor = (factor != f64::INFINITY).then_some(factor as f32);
        if let Some(Err(error)) = factor.map(|factor| Costs::new().cost(&area, factor)) {
            return Err(table.mistake_at("costs", format!("{error}; inf forbids it")));
        }
        costs.insert(area, factor);
    }
    costs.extend(table.names("avoid")?.unwrap_or_default().into_iter().map(|area| (area, None)));
    Ok(costs)
}

pub(super) fn read_place(table: &Table, key: &str) -> Result<Option<Place>, Mistake> {
    let place = table.checked(key, "[x, y, z] or a marker's name in quotes", |place| match place {
        Place::At(point) => point.iter().all(|at| at.is_finite()),
        Place::Named(name) => !name.is_empty(),
        Place::Main => true,
    })?;
    // A point that is pasted from a report has round brackets, which TOML takes only in quotes.
    if let Some(Place::Named(text)) = &place
        && text.contains(['(', '['])
        && let Ok(point) = numbers(text)
    {
        return Ok(Some(Place::At(point.map(|along| along as f32))));
    }
    Ok(place)
}

fn read_goal(table: &Table) -> Result<Goal, Mistake> {
    let every = table.choice("to_every", &[("marker", Targets::Markers), ("sector", Targets::Sectors)])?;
    match (read_place(table, "to")?, every, table.names("except")?) {
        (Some(place), None, None) => Ok(Goal::One(place)),
        (None, Some(targets), except) => Ok(Goal::Every { targets, except: except.unwrap_or_default() }),
        (Some(_), Some(_), _) => Err(table.mistake_at("to_every", "a rule has to or to_every; remove one")),
        (Some(_), None, Some(_)) => Err(table.mistake_at("except", "except needs to_every in place of to")),
        (None, None, _) => {
            Err(table.mistake("this rule has no goal; add to = \"MARKER\" or to_every = \"marker\""))
        }
    }
}

fn read_agent(table: &Table, agents: &[AgentSpec]) -> Result<String, Mistake> {
    let mut names: Vec<_> = agents.iter().map(|agent| agent.name.as_str()).collect();
    if names.is_empty() {
        names.push("default");
    }
    match (table.get::<String>("agent", "an agent's name in quotes")?, &names[..]) {
        (Some(name), _) if names.contains(&name.as_str()) => Ok(name),
        (None, [only]) => Ok((*only).to_owned()),
        (Some(name), _) => {
            Err(table
                .mistake_at("agent", format!("there is no agent {name:?}; {}", suggestion(&name, names))))
        }
        (None, _) => Err(table.mistake(format!(
            "the level has several agents, so add agent = \"NAME\" to this rule; {}",
            suggestion("", names)
        ))),
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::At(point) => f.write_str(&position(*point)),
            Self::Named(name) => f.write_str(name),
            Self::Main => f.write_str("the main region"),
        }
    }
}

impl fmt::Display for Demand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MaxBytes(bytes) => write!(f, "the map takes at most {bytes} bytes"),
            Self::Route(route) => route.fmt(f),
        }
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { from, agent, .. } = self;
        let to = match &self.to {
            Goal::One(place) => place.to_string(),
            Goal::Every { targets, .. } if self.expect == Expect::NoTraps => format!("a {}", targets.noun()),
            Goal::Every { targets, .. } => format!("every {}", targets.noun()),
        };
        match self.expect {
            Expect::Reachable => write!(f, "{agent} reaches {to} from {from}")?,
            Expect::Sealed => write!(f, "{to} is sealed from {from} for {agent}")?,
            Expect::NoTraps if self.to == Goal::One(from.clone()) => {
                write!(f, "{agent} can always get back to {from}")?
            }
            Expect::NoTraps => {
                write!(f, "{agent} can always get back to {from} or on to {}", to)?;
            }
        }
        if let Some(metres) = self.max_length {
            write!(f, " within {metres} m")?;
        }
        for (names, state) in [
            (&self.open, "open"),
            (&self.close, "closed"),
            (&self.remove, "removed"),
            (&self.may_use, "may use"),
        ] {
            let names: Vec<_> = names.iter().map(|name| if name == "*" { "all" } else { name }).collect();
            if !names.is_empty() {
                write!(f, "; {state}: {}", names.join(", "))?;
            }
        }
        for (area, factor) in &self.costs {
            match factor {
                Some(factor) => write!(f, "; {area} costs {factor}")?,
                None => write!(f, "; avoids {area}")?,
            }
        }
        Ok(())
    }
}
