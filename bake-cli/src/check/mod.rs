//! `navbake check`: whether each map is current and keeps its rules, and if not, what is to blame.

mod barred;
mod blocker;
mod blockers;
mod buried;
pub mod changes;
mod drawing;
pub mod formats;
mod freshness;
mod leak;
mod lost;
pub mod narrow_doors;
mod needed;
mod piles;
mod report;
mod routes;
mod states;
mod thinner;
mod traps;

use std::path::Path;

use indicatif::DecimalBytes;
use navbake_runtime::{Map, World};

pub use drawing::Drawing;
pub use report::{Check, Failure, LevelReport, Report};

use self::changes::NodeChange;
use self::freshness::Current;
use self::routes::Judge;
use crate::bake::SourceNode;
use crate::config::{Config, Demand, LevelConfig, on_threads};
use crate::import::{Level, read_level};
use crate::output::map_length;
use crate::scene::Scene;

/// A level as it is now, which the rules are tried on.
struct Subject<'a> {
    config: &'a LevelConfig,
    level: &'a Level,
    map: &'a Map,
    nodes: Vec<SourceNode<'a>>,
    /// Since the map file was baked.
    changes: &'a [NodeChange],
}

impl Subject<'_> {
    fn scene(&self) -> Option<&Scene> {
        if let Level::Scene(scene) = self.level { Some(scene) } else { None }
    }
}

/// Checks every level, and writes nothing. With `in_memory`, no map file is needed or read.
pub fn check(config: &Config, in_memory: bool) -> Report {
    let check_one = |level: &LevelConfig| {
        let mut report = LevelReport::new(level);
        let outcome =
            on_threads(level.settings.jobs, || check_level(level, &config.path, in_memory, &mut report));
        if let Err(error) = outcome.and_then(|outcome| outcome) {
            let failures = vec![Failure::new(Failure::ERROR, format!("{error:#}"))];
            report.checks.push(Check { name: "the level can be baked".into(), line: level.line, failures });
        }
        report
    };
    Report { config: config.path.clone(), levels: config.levels.iter().map(check_one).collect() }
}

fn check_level(
    config: &LevelConfig,
    path: &Path,
    in_memory: bool,
    report: &mut LevelReport,
) -> anyhow::Result<()> {
    let (level, stored) = rayon::join(
        || read_level(&config.scene, &config.settings.import),
        || if in_memory { None } else { Some(Map::open(&config.map)) },
    );
    let level = &level?;
    let current = Current::of(config, path, level, stored)?;
    report.warnings =
        [&current.warnings[..], &narrow_doors::in_map(level, &config.settings.bake, &current.map)].concat();
    if !in_memory {
        let name = format!("{} is up to date", config.map.display());
        let failures = Vec::from_iter(current.failure.clone());
        report.checks.push(Check { name, line: config.line, failures });
    }
    let (map, changes) = (&current.map, &current.changes);
    let subject = Subject { config, level, map, nodes: crate::bake::stored_nodes(map), changes };
    let mut judge = Judge::new(&subject);
    for rule in &config.rules {
        let failures = match &rule.demand {
            Demand::Route(route) => judge.failures(route),
            Demand::MaxBytes(budget) => over_budget(config, &current, *budget)?.into_iter().collect(),
        };
        report.checks.push(Check { name: rule.name.clone(), line: rule.line, failures });
    }
    if report.failures().next().is_some() {
        report.world = Some(World::new(map));
    }
    Ok(())
}

fn over_budget(config: &LevelConfig, current: &Current, budget: u64) -> anyhow::Result<Option<Failure>> {
    let bytes = if current.is_the_file {
        config.map.metadata()?.len()
    } else {
        map_length(&current.map, config.settings.compress)?
    };
    if bytes <= budget {
        return Ok(None);
    }
    let message = format!("the map takes {bytes} bytes, {} over its budget", DecimalBytes(bytes - budget));
    let compress = if config.settings.compress { "" } else { "set compress = true, " };
    let advice = format!("to shrink it, {compress}raise voxel_size or narrow the bounds");
    Ok(Some(Failure::new("too_large", message).detail(advice).fact("bytes", bytes)))
}
