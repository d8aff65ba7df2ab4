//! Ways from one point to another that the game animates.

use navbake_core::tables::name_key;
use navbake_formats::records::{self, traversal_flags};
use navbake_formats::{append, run};

use super::{Map, digest};

/// The handle of a traversal.
///
/// A baked one's follows from its name, so it is the same in every world and after a rebake. All the drops that
/// navbake finds by itself share one handle, and so do the climbs and the jumps. Another world takes the handle of an
/// added one as stale, unless that gave the same number to one with the same ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TraversalId(pub(crate) u64);

/// Above the handles that a world gives out, and below those of baked things.
const FIRST_LEAP: u64 = 1 << 62;

/// So many low bits of an added one's handle are a hash of its ends. A [`Mark`](super::Mark) beside the number would
/// keep the constants out of patterns.
const MARK_BITS: u32 = 16;

impl TraversalId {
    /// A drop off a ledge, of the kind `drop`.
    pub const DROP: Self = Self(FIRST_LEAP);
    /// A climb onto a ledge, of the kind `climb`.
    pub const CLIMB: Self = Self(FIRST_LEAP + 1);
    /// A jump over a gap, of the kind `jump`.
    pub const JUMP: Self = Self(FIRST_LEAP + 2);

    /// A world that has counted to this can go on as far again before it gets to the leaps.
    pub(crate) const MOST_NUMBERS: u64 = FIRST_LEAP >> (MARK_BITS + 1);

    /// The kinds of leap, by the numbers that a map stores.
    pub(crate) const LEAPS: [(Self, &'static str); 3] =
        [(Self::DROP, "drop"), (Self::CLIMB, "climb"), (Self::JUMP, "jump")];

    /// The handle as a number, for a save game or a network message.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The inverse of [`Self::to_bits`]. A number that names nothing acts as a stale handle.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The handle of what a world adds as its `number`.
    pub(crate) fn added(number: u64, traversal: &Traversal) -> Self {
        let mark = digest(traversal.from.into_iter().chain(traversal.to)) >> (u32::BITS - MARK_BITS);
        Self(number << MARK_BITS | u64::from(mark))
    }

    /// The number that [`Self::added`] was given.
    pub(crate) fn number(self) -> u64 {
        self.0 >> MARK_BITS
    }

    /// The kind, if it is one of the leaps.
    pub(crate) fn leap_kind(self) -> Option<&'static str> {
        Self::LEAPS.into_iter().find(|&(id, _)| id == self).map(|(_, kind)| kind)
    }
}

/// A ladder, a zip line, a lift or a teleport: a way that the game animates.
///
/// Its ends are snapped for each agent, as those of a path are. An agent that fits near only one cannot use it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Traversal {
    /// A request can allow it by this. By default it is the kind.
    pub name: String,
    /// A request can allow all that have this.
    pub kind: String,
    /// Its start, in metres.
    pub from: [f32; 3],
    /// Its end, in metres.
    pub to: [f32; 3],
    /// Whether it also leads from its end to its start. By default false.
    pub both_ways: bool,
    /// Taking it costs as much as this many metres, from 0 to 10⁹. By default, the distance between its ends.
    pub cost: Option<f32>,
    /// The names of the agents that may use it. By default there are none, and all may.
    pub agents: Vec<String>,
}

impl Traversal {
    /// The greatest [`cost`](#structfield.cost).
    pub const MAX_COST: f32 = 1e9;

    /// One that leads one way, with the defaults.
    pub fn new(kind: &str, from: [f32; 3], to: [f32; 3]) -> Self {
        let (name, kind) = (kind.to_owned(), kind.to_owned());
        Self { name, kind, from, to, both_ways: false, cost: None, agents: Vec::new() }
    }

    /// Sets [`Self::name`](#structfield.name).
    pub fn name(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// Sets [`Self::both_ways`](#structfield.both_ways).
    pub fn both_ways(self, both_ways: bool) -> Self {
        Self { both_ways, ..self }
    }

    /// Sets [`Self::cost`](#structfield.cost).
    pub fn cost(self, metres: f32) -> Self {
        Self { cost: Some(metres), ..self }
    }

    /// Adds one to [`Self::agents`](#structfield.agents).
    pub fn agent(mut self, name: &str) -> Self {
        self.agents.push(name.to_owned());
        self
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.from.iter().chain(&self.to).all(|along| along.is_finite())
            && self.cost.is_none_or(|cost| (0.0..=Self::MAX_COST).contains(&cost))
    }

    /// A damaged name reads as empty.
    pub(crate) fn read(record: &records::Traversal, text: &[u8], names: &[[u32; 2]]) -> Self {
        let read = |name: [u32; 2]| str::from_utf8(run(text, name)).unwrap_or_default().to_owned();
        Self {
            name: read(record.name),
            kind: read(record.kind),
            from: record.from,
            to: record.to,
            both_ways: record.flags & traversal_flags::BOTH_WAYS != 0,
            cost: (record.flags & traversal_flags::HAS_COST != 0).then_some(record.cost),
            agents: run(names, record.agents).iter().copied().map(read).collect(),
        }
    }

    /// Whether the records take no more text and names than there are. Each is copied out, so runs that overlap
    /// could make gigabytes of a small file.
    pub(crate) fn fit_their_tables(records: &[records::Traversal], text: &[u8], names: &[[u32; 2]]) -> bool {
        let listed: u64 = records.iter().map(|record| run(names, record.agents).len() as u64).sum();
        let all_names = records.iter().flat_map(|record| {
            [record.name, record.kind].into_iter().chain(run(names, record.agents).iter().copied())
        });
        listed <= names.len() as u64
            && all_names.map(|name| run(text, name).len() as u64).sum::<u64>() <= text.len() as u64
    }
}

/// A traversal as a file stores it. Its names are added to those tables.
pub fn traversal_record(
    traversal: &Traversal,
    key: u64,
    text: &mut Vec<u8>,
    names: &mut Vec<[u32; 2]>,
) -> records::Traversal {
    let agents: Vec<_> = traversal.agents.iter().map(|agent| append(text, agent.as_bytes())).collect();
    records::Traversal {
        key,
        name: append(text, traversal.name.as_bytes()),
        kind: append(text, traversal.kind.as_bytes()),
        agents: append(names, &agents),
        from: traversal.from,
        to: traversal.to,
        cost: traversal.cost.unwrap_or(0.0),
        flags: u32::from(traversal.both_ways) * traversal_flags::BOTH_WAYS
            + u32::from(traversal.cost.is_some()) * traversal_flags::HAS_COST,
    }
}

impl Map {
    /// The traversals that were tagged, which every world starts with, in the order of their handles.
    pub fn traversals(&self) -> Vec<(TraversalId, Traversal)> {
        let scene = &self.tables().scene;
        if !Traversal::fit_their_tables(&scene.traversals, &scene.text, &scene.names) {
            return Vec::new();
        }
        let read = |record: &records::Traversal| {
            (TraversalId(record.key), Traversal::read(record, &scene.text, &scene.names))
        };
        scene.traversals.iter().map(read).filter(|(_, traversal)| traversal.is_valid()).collect()
    }

    /// The handle of the tagged traversal with this name.
    pub fn traversal(&self, name: &str) -> Option<TraversalId> {
        let traversals = &self.tables().scene.traversals;
        let index = traversals.binary_search_by_key(&name_key(name), |record| record.key).ok()?;
        (self.text(traversals[index].name) == name).then_some(TraversalId(traversals[index].key))
    }
}
