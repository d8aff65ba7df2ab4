//! One conversation with a world: its state, and the way from a line of JSON to its answer.
//!
//! `navbake run` is such a conversation, and the other commands borrow its names and answers.

pub mod answers;
mod bot;
mod carrying;
mod cast;
mod changes;
mod cover;
mod field;
pub mod lookup;
pub mod permits;
mod queries;
mod recording;
mod request;
mod saves;
mod tick;
mod traversals;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use navbake_runtime::{Cover, Field, Map, ObstacleId, Path, Search, World};
use serde_json::{Value, json};

use self::cast::Cast;
use self::request::Request;

pub struct Session {
    pub map: Map,
    pub world: World,
    pub search: Search,
    pub field: Field,
    pub cover: Cover,
    /// The ids that the script gave to what it placed.
    pub ids: BTreeMap<String, ObstacleId>,
    /// The paths that it gave an id.
    pub paths: BTreeMap<String, Path>,
    pub cast: Cast,
    pub clock: Clock,
}

/// Adds up the time spent in the runtime.
#[derive(Default)]
pub struct Clock(Duration);

impl Clock {
    pub fn time<R>(&mut self, work: impl FnOnce() -> R) -> R {
        let start = Instant::now();
        let result = work();
        self.0 += start.elapsed();
        result
    }
}

impl Session {
    pub fn new(map: &Map) -> Self {
        Self {
            map: map.clone(),
            world: World::new(map),
            search: Search::new(),
            field: Field::new(),
            cover: Cover::new(),
            ids: BTreeMap::new(),
            paths: BTreeMap::new(),
            cast: Cast::default(),
            clock: Clock::default(),
        }
    }

    /// `None` for a blank line.
    pub fn answer(&mut self, number: u64, line: &[u8]) -> Option<Value> {
        self.clock = Clock::default();
        let answer = parse(line).transpose()?.and_then(|request| self.serve(request));
        let mut answer =
            answer.unwrap_or_else(|error| json!({ "error": format!("line {number}: {error:#}") }));
        answer["micros"] = (self.clock.0.as_nanos() as f64 / 1e3).into();
        Some(answer)
    }

    fn serve(&mut self, request: Request) -> anyhow::Result<Value> {
        match request {
            Request::Path(query) => self.path(query),
            Request::Clear { id } => self.clear(&id),
            Request::Sight { from, to, agent } => self.sight(&from, &to, agent.as_deref()),
            Request::Ray { from, to } => self.ray(&from, &to),
            Request::Free { at, agent } => self.free(&at, agent.as_deref()),
            Request::Nearest { at, agent, within } => self.nearest(&at, agent.as_deref(), within),
            Request::Floor { at, agent } => self.floor(&at, agent.as_deref()),
            Request::Slide { from, to, agent } => self.slide(&from, &to, agent.as_deref()),
            Request::Wall { at, agent, within } => self.wall(&at, agent.as_deref(), within),
            Request::Reachable(trip) => self.reachable(&trip),
            Request::Sector { at } => self.sector(&at),
            Request::Neighbours { sector, agent } => self.neighbours(&sector, agent.as_deref()),
            Request::Route(trip) => self.route(&trip),
            Request::Random(query) => self.random(&query),
            Request::WouldCut(query) => self.would_cut(query),
            Request::Field(query) => self.field(&query),
            Request::Cover(query) => self.cover(&query),
            Request::Bot(keys) => self.bot(&keys),
            Request::Tick(ticks) => self.tick(&ticks),
            Request::Save { file } => self.save(&file),
            Request::Restore { file } => self.restore(&file),
            Request::Batch { changes } => self.change(changes),
            change => self.change(vec![change]),
        }
    }
}

fn parse(line: &[u8]) -> anyhow::Result<Option<Request>> {
    let text =
        str::from_utf8(line).context("save the script as UTF-8")?.trim_start_matches('\u{feff}').trim();
    if text.is_empty() {
        return Ok(None);
    }
    // In two steps, so that a wrong key is not reported with a position that means nothing.
    let value: Value = serde_json::from_str(text).map_err(|error| {
        let cause = error.to_string().replace(" at line 1 column", " at column");
        anyhow!("each line must be one JSON object: {cause}")
    })?;
    Ok(Some(serde_json::from_value(value)?))
}
