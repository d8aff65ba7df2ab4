//! Turns a level's failures into the findings of its page.

use std::collections::BTreeMap;
use std::path::Path;

use navbake_runtime::{Map, World};
use serde_json::json;

use super::{Check, Failure, LevelReport, states};
use crate::config::{Demand, LevelConfig, Route, command_for};
use crate::text::point_text;
use crate::view::{Finding, MarkKind, Overlays, PathCommand, Setup, flag_text};

/// A level that was checked, and how a reader of its page gets its map.
pub struct Drawing<'a> {
    pub config_path: &'a Path,
    pub level: &'a LevelConfig,
    pub report: &'a LevelReport,
    pub map: &'a Map,
    /// Whether the rules ran on the map that is in the level's file.
    pub is_in_file: bool,
}

impl Drawing<'_> {
    /// One finding for each failure, and a setup for each way in which their rules set doors and props.
    pub fn overlays(&self) -> Overlays {
        let mut overlays = Overlays::default();
        let mut setups = BTreeMap::new();
        for check in self.report.checks.iter().filter(|check| !check.failures.is_empty()) {
            let route = self.route_of(check);
            let world = route.and_then(|route| states::world_for(self.map, route).ok());
            let command = self.command(world.as_ref().unwrap_or(&World::new(self.map)));
            // The command names all that a rule has changed, so equal commands mean equal worlds.
            let is_changed = command.to_string() != self.command(&World::new(self.map)).to_string();
            let setup = world.filter(|_| is_changed).map(|world| {
                *setups.entry(command.to_string()).or_insert_with(|| {
                    overlays.setups.push(Setup { world, command: command.clone() });
                    overlays.setups.len() - 1
                })
            });
            overlays.findings.extend(check.failures.iter().map(|failure| Finding {
                message: failure.message.clone(),
                source: format!("{}:{}: {}", self.config_path.display(), check.line, check.name),
                details: failure.details.clone(),
                marks: failure.marks.clone(),
                agent: route.and_then(|route| self.map.agent(&route.agent)).map(|agent| agent.index()),
                setup,
                command: route.and_then(|route| repeating(command.clone(), route, failure)),
            }));
        }
        overlays
    }

    /// The command that asks in a world on this level's map.
    pub fn command(&self, world: &World) -> PathCommand {
        let removed = self.map.obstacles().filter(|found| world.pose(found.id).is_none());
        let removals: Vec<_> =
            removed.map(|found| json!({ "op": "remove", "id": found.name }).to_string()).collect();
        let command =
            PathCommand::new(&self.level.map, world).script_lines(removals.iter().map(String::as_str));
        if self.is_in_file {
            return command;
        }
        let level = flag_text("level", &self.level.scene.to_string_lossy());
        command.after(&format!("{} {level}", command_for("bake", self.config_path)))
    }

    /// The rules are the last of a level's checks, in order.
    fn route_of(&self, check: &Check) -> Option<&Route> {
        let mut pairs = self.report.checks.iter().rev().zip(self.level.rules.iter().rev());
        let (_, rule) = pairs.find(|(other, _)| std::ptr::eq(*other, check))?;
        match &rule.demand {
            Demand::Route(route) => Some(route),
            Demand::MaxBytes(_) => None,
        }
    }
}

/// The command for the very trip that failed, if the failure is about one.
fn repeating(mut command: PathCommand, route: &Route, failure: &Failure) -> Option<PathCommand> {
    for (flag, kind) in [("from", MarkKind::Start), ("to", MarkKind::Goal)] {
        let end = failure.marks.iter().find(|mark| mark.kind == kind)?;
        command = command.flag(flag, &point_text(*end.points.first()?));
    }
    command = command.flag("agent", &route.agent);
    for (area, factor) in &route.costs {
        command = match factor {
            Some(factor) => command.flag("cost", &format!("{area}:{factor}")),
            None => command.flag("avoid", area),
        };
    }
    for word in &route.may_use {
        command = command.flag("may-use", word);
    }
    Some(command)
}
