//! Notices when `navbake bake SCENE` passes over a config that has that level.

use std::path::{Path, PathBuf};

use crate::config::{Config, DEFAULT_PATH, LevelConfig, Settings, command_for};
use crate::output::resolve;

/// A warning if this bake replaces a configured map with another, or if it looks meant to bake a configured level.
pub fn warning(scene: &Path, map: &Path, settings: &Settings) -> Option<String> {
    let is_bare = *settings == Settings::default() && map == scene.with_extension("navmap");
    let (real_scene, real_map) = (resolve(scene), resolve(map));
    configs_near(scene).find_map(|config| {
        let has_scene = |level: &&LevelConfig| resolve(&level.scene) == real_scene;
        let (level, loss) = match config.levels.iter().find(|level| resolve(&level.map) == real_map) {
            Some(level) if has_scene(&level) && bakes_alike(&level.settings, settings) => return None,
            Some(level) => (level, "was baked without its settings"),
            None => (config.levels.iter().find(has_scene).filter(|_| is_bare)?, "was not baked"),
        };
        Some(format!(
            "{} was not used, because a scene was named, so its map {} {loss}; to use it, run `{}`",
            config.path.display(),
            level.map.display(),
            command_for_level(&config, level)
        ))
    })
}

/// In the working folder, then in the scene's and those above it. One that cannot be read is not this bake's concern.
fn configs_near(scene: &Path) -> impl Iterator<Item = Config> {
    let real = resolve(scene);
    let folders = scene.parent().into_iter().chain(real.ancestors().skip(1));
    let paths = Vec::from_iter(folders.map(|folder| folder.join(DEFAULT_PATH)));
    let all = [PathBuf::from(DEFAULT_PATH)].into_iter().chain(paths);
    all.filter(|path| path.is_file()).filter_map(|path| Config::read(&path).ok())
}

fn bakes_alike(a: &Settings, b: &Settings) -> bool {
    a.import == b.import && a.bake == b.bake && a.compress == b.compress
}

fn command_for_level(config: &Config, level: &LevelConfig) -> String {
    let command = command_for("bake", &config.path);
    if config.levels.len() == 1 {
        return command;
    }
    let name = level.scene.file_name().unwrap_or_default().to_string_lossy();
    let joint = if name.starts_with('-') { '=' } else { ' ' };
    format!("{command} --level{joint}{}", shlex::try_quote(&name).unwrap_or_default())
}
