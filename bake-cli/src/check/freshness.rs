//! Whether a map file is what a bake would give, and the current map if it is not.

use std::io::ErrorKind;
use std::path::Path;

use navbake_runtime::{LoadError, Map};
use serde_json::Value;

use super::Failure;
use super::changes::{self, NodeChange};
use crate::bake::{Progress, preview, rebake, with_stored_cache};
use crate::config::{LevelConfig, command_for, refusal};
use crate::import::Level;
use crate::text::{count, some_of};

/// The most changed nodes that get a line each. JSON has them all.
const LISTED: usize = 20;

/// The map of a level as it is now. Rules run on this, so one run tells both that a map is stale and
/// what a rebake would break.
pub struct Current {
    pub map: Map,
    /// Whether it is the stored one, and not one baked in memory.
    pub is_the_file: bool,
    pub failure: Option<Failure>,
    pub changes: Vec<NodeChange>,
    pub warnings: Vec<String>,
}

impl Current {
    pub fn of(
        config: &LevelConfig,
        config_path: &Path,
        level: &Level,
        stored: Option<Result<Map, LoadError>>,
    ) -> anyhow::Result<Self> {
        let (options, refuse) = (&config.settings.bake, |error| refusal(&config.scene, &error));
        let previous = stored.as_ref().and_then(|stored| stored.as_ref().ok());
        if let (Level::Scene(_), Some(map)) = (level, previous)
            && !has_old_ground(map)
        {
            let (is_fresh, warnings) =
                preview(level, options, |preview, warnings| (preview.matches(map), warnings))
                    .map_err(refuse)?;
            if is_fresh {
                return Ok(Self {
                    map: map.clone(),
                    is_the_file: true,
                    failure: None,
                    changes: Vec::new(),
                    warnings,
                });
            }
        }
        let cached = previous.map(|map| with_stored_cache(map, &config.map));
        let baked = rebake(level, options, cached.as_ref(), &Progress::on_terminal()).map_err(refuse)?;
        let changes = previous.map(|old| changes::nodes(old, &baked.map)).unwrap_or_default();
        let failure = stored.and_then(|stored| match stored {
            Ok(old) => stale(config, &old, &baked.map, &changes),
            Err(error) => Some(unreadable(&config.map, &error)),
        });
        let failure =
            failure.map(|failure| failure.detail(format!("run `{}`", command_for("bake", config_path))));
        Ok(Self { map: baked.map, is_the_file: false, failure, changes, warnings: baked.warnings })
    }
}

/// Format 1 has no true heights, and its walkers' ground is built again each time that it is opened.
fn has_old_ground(map: &Map) -> bool {
    map.format_version() == 1 && map.agents().any(|agent| agent.walker.is_some())
}

fn unreadable(path: &Path, error: &LoadError) -> Failure {
    let path = path.display();
    match error {
        LoadError::Io(error) if error.kind() == ErrorKind::NotFound => {
            Failure::new("missing", format!("{path} is missing"))
                .detail("if maps are not committed, check with --in-memory; otherwise:".into())
        }
        LoadError::Foreign { .. } => Failure::new("damaged", format!("{path} is not a map"))
            .detail("if it is in Git LFS, fetch it; otherwise:".into()),
        _ => Failure::new("damaged", format!("{path} cannot be opened: {error}")),
    }
}

fn stale(config: &LevelConfig, old: &Map, new: &Map, nodes: &[NodeChange]) -> Option<Failure> {
    let path = &config.map;
    let mut settings = changes::settings(old, new);
    settings.extend(changes::agents(old, new).into_iter().map(|(name, how)| format!("agent {name} {how}")));
    if settings.is_empty() && !old.agents().eq(new.agents()) {
        settings.push("the order of the agents changed".into());
    }
    if config.settings.bake.bounds.is_some() || settings.is_empty() && nodes.is_empty() {
        settings.extend(changes::bounds(old, new));
    }
    let mut causes: Vec<_> = nodes.iter().map(|node| format!("{} {}", node.name, node.verb)).collect();
    if !settings.is_empty() {
        causes.insert(0, "the settings changed".into());
    }
    if has_old_ground(old) {
        causes.insert(0, "its walkers are of format 1".into());
    }
    let mut failure = Failure::new("stale", format!("{} is stale: {}", path.display(), some_of(&causes, 3)))
        .fact("nodes", nodes.iter().map(NodeChange::json).collect::<Value>())
        .fact("settings", settings.clone());
    failure.details.extend(settings.into_iter().chain(nodes.iter().take(LISTED).map(ToString::to_string)));
    if nodes.len() > LISTED {
        failure.details.push(format!("and {}", count(nodes.len() - LISTED, "more node")));
    }
    failure.marks.extend(nodes.iter().take(LISTED).map(NodeChange::mark));
    (!causes.is_empty()).then_some(failure)
}
