//! `navbake.toml`: the levels of a project, how to bake them, and the rules that they must keep.

mod rules;
mod settings;
mod table;
pub mod template;

use std::fs;
use std::io::ErrorKind;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use rustc_hash::FxHashMap;

pub use rules::{Demand, Expect, Goal, Place, Route, Rule, Targets};
pub use settings::Settings;

use self::table::{Mistake, Source, Table};
use crate::bake::BakeError;
use crate::output::resolve;

/// Where the commands look unless they are told.
pub const DEFAULT_PATH: &str = "navbake.toml";

pub struct Config {
    pub path: PathBuf,
    /// At least one.
    pub levels: Vec<LevelConfig>,
}

/// One `[[level]]`, with the keys that it takes from the top of the file.
pub struct LevelConfig {
    /// Where it starts in the file.
    pub line: usize,
    /// As seen from the working folder, like `map`.
    pub scene: PathBuf,
    pub map: PathBuf,
    pub settings: Settings,
    pub rules: Vec<Rule>,
}

impl Config {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        match fs::read_to_string(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => bail!(
                "there is no {}; write one with `navbake init SCENE`, or name another with --config",
                path.display()
            ),
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                bail!("{} is not text in UTF-8, as TOML must be; save it as UTF-8", path.display())
            }
            text => Self::parse(&text.with_context(|| format!("cannot read {}", path.display()))?, path),
        }
    }

    /// Reads the text of the file at `path`.
    pub fn parse(text: &str, path: &Path) -> anyhow::Result<Self> {
        match read_levels(&Source::new(text), path) {
            Ok(levels) => Ok(Self { path: path.to_owned(), levels }),
            Err(Mistake { line, message }) => bail!("{}:{line}: {message}", path.display()),
        }
    }

    /// Keeps the levels whose scene has one of these names, with or without its extension. None keeps all.
    pub fn select(mut self, names: &[String]) -> anyhow::Result<Self> {
        let is_named = |level: &LevelConfig, name: &String| {
            level.scene.ends_with(name) || level.scene.with_extension("").ends_with(name)
        };
        if let Some(name) = names.iter().find(|name| !self.levels.iter().any(|level| is_named(level, name))) {
            let known = self.levels.iter().filter_map(|level| level.scene.file_stem()?.to_str());
            bail!("{} has no level {name:?}; {}", self.path.display(), crate::text::suggestion(name, known));
        }
        self.levels.retain(|level| names.is_empty() || names.iter().any(|name| is_named(level, name)));
        Ok(self)
    }
}

/// `navbake bake` or `navbake check` for this config, ready to paste into a shell.
pub fn command_for(command: &str, config: &Path) -> String {
    let path = config.to_string_lossy();
    match shlex::try_quote(&path) {
        _ if path == DEFAULT_PATH => format!("navbake {command}"),
        Ok(quoted) if path.starts_with('-') => format!("navbake {command} --config={quoted}"),
        quoted => format!("navbake {command} --config {}", quoted.unwrap_or_default()),
    }
}

/// Why a level of a config was refused. The bake's own advice names flags.
pub fn refusal(scene: &Path, error: &BakeError) -> anyhow::Error {
    let keys = match error.to_string().contains(" --") {
        true => " (in the config each flag is a key: --voxel-size is voxel_size)",
        false => "",
    };
    anyhow::anyhow!("cannot bake {}: {error}{keys}", scene.display())
}

fn read_levels(source: &Source, path: &Path) -> Result<Vec<LevelConfig>, Mistake> {
    let document = source.parse()?;
    let top = Table::top(source, &document);
    top.allow(&[settings::KEYS, &["level"]])?;
    let shared = Settings::default().overridden_by(&top)?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let tables = top.tables("level", "[[level]]")?;
    let levels =
        tables.iter().map(|table| read_level(table, &shared, folder)).collect::<Result<Vec<_>, _>>()?;
    if levels.is_empty() {
        return Err(top.mistake("there is no level; add [[level]] and under it scene = \"FILE.glb\""));
    }
    refuse_overwriting(&levels, path)?;
    Ok(levels)
}

fn read_level(table: &Table, shared: &Settings, folder: &Path) -> Result<LevelConfig, Mistake> {
    table.allow(&[settings::KEYS, &["scene", "map", "rule"]])?;
    let path = |key| {
        let is_file = |path: &String| Path::new(path).file_name().is_some();
        // Either slash parts folders, so that one config works on every system.
        let text = table.checked(key, "a file's path in quotes", is_file)?;
        Ok(text.map(|text| folder.join(text.replace('\\', "/"))))
    };
    let scene =
        path("scene")?.ok_or_else(|| table.mistake("this level has no scene; add scene = \"FILE.glb\""))?;
    let map = path("map")?.unwrap_or_else(|| scene.with_extension("navmap"));
    let settings = shared.clone().overridden_by(table)?;
    let rules = table.tables("rule", "[[level.rule]]")?;
    let rules =
        rules.iter().map(|rule| rules::read(rule, &settings.bake.agents)).collect::<Result<_, _>>()?;
    Ok(LevelConfig { line: table.line, scene, map, settings, rules })
}

/// No map may replace a scene, another map or the config.
fn refuse_overwriting(levels: &[LevelConfig], config: &Path) -> Result<(), Mistake> {
    let scenes = levels.iter().map(|level| (resolve(&level.scene), ("the scene of the level", level.line)));
    let mut taken: FxHashMap<_, _> = scenes.collect();
    taken.insert(resolve(config), ("this config, which starts", 1));
    for level in levels {
        if let Some((what, line)) = taken.insert(resolve(&level.map), ("the map of the level", level.line)) {
            let message = format!(
                "the map {} would replace {what} on line {line}; set map to another file",
                level.map.display()
            );
            return Err(Mistake { line: level.line, message });
        }
    }
    Ok(())
}

/// Runs `work` on this many threads, or on one for each core.
pub fn on_threads<R: Send>(jobs: Option<NonZeroUsize>, work: impl FnOnce() -> R + Send) -> anyhow::Result<R> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, NonZeroUsize::get)).build();
    Ok(pool.context("cannot start the threads; lower --jobs")?.install(work))
}
