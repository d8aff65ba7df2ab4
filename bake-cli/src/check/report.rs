//! What a check found, before it is put into any format.

use std::path::PathBuf;

use navbake_runtime::World;
use serde_json::Value;

use crate::config::LevelConfig;
use crate::view::{Mark, MarkKind};

pub struct Report {
    pub config: PathBuf,
    pub levels: Vec<LevelReport>,
}

pub struct LevelReport {
    pub scene: PathBuf,
    pub map: PathBuf,
    /// In the config.
    pub line: usize,
    pub checks: Vec<Check>,
    pub warnings: Vec<String>,
    /// If anything failed, the level to draw it in, as exported.
    pub world: Option<World>,
}

/// A rule, or the demand that a map is current.
pub struct Check {
    pub name: String,
    /// In the config.
    pub line: usize,
    pub failures: Vec<Failure>,
}

#[derive(Clone)]
pub struct Failure {
    /// A word for scripts.
    pub kind: &'static str,
    pub message: String,
    pub details: Vec<String>,
    /// What the words say, for scripts.
    pub facts: serde_json::Map<String, Value>,
    pub marks: Vec<Mark>,
}

impl Report {
    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        self.levels.iter().flat_map(|level| &level.checks)
    }

    /// The number of checks that did not pass.
    pub fn failed(&self) -> usize {
        self.checks().filter(|check| !check.failures.is_empty()).count()
    }

    pub fn has_errors(&self) -> bool {
        self.checks().any(Check::is_error)
    }
}

impl LevelReport {
    pub(super) fn new(LevelConfig { scene, map, line, .. }: &LevelConfig) -> Self {
        let (scene, map) = (scene.clone(), map.clone());
        Self { scene, map, line: *line, checks: Vec::new(), warnings: Vec::new(), world: None }
    }

    pub fn failures(&self) -> impl Iterator<Item = &Failure> {
        self.checks.iter().flat_map(|check| &check.failures)
    }
}

impl Check {
    pub fn is_error(&self) -> bool {
        self.failures.iter().any(|failure| failure.kind == Failure::ERROR)
    }
}

impl Failure {
    /// The kind for a level that could not be checked at all.
    pub const ERROR: &str = "error";

    pub(super) fn new(kind: &'static str, message: String) -> Self {
        Self { kind, message, details: Vec::new(), facts: serde_json::Map::new(), marks: Vec::new() }
    }

    pub(super) fn detail(mut self, detail: String) -> Self {
        self.details.push(detail);
        self
    }

    pub(super) fn fact(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.facts.insert(key.to_owned(), value.into());
        self
    }

    pub(super) fn mark(mut self, kind: MarkKind, label: &str, points: &[[f32; 3]]) -> Self {
        self.marks.push(Mark { label: label.to_owned(), kind, points: points.to_vec(), boxes: Vec::new() });
        self
    }
}
