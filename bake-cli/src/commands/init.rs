//! `navbake init`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::scene_flags::SceneFlags;
use super::{Output, Verdict, tell};
use crate::bake::{Progress, bake};
use crate::check::narrow_doors;
use crate::config::template::{self, Sample};
use crate::config::{Config, DEFAULT_PATH, Settings, command_for};
use crate::import::{Level, read_level};
use crate::output::{create, is_same_file};
use crate::survey::layout_of;
use crate::text::{count, printable};

#[derive(clap::Args)]
pub struct Args {
    /// The .glb or .gltf file of each level
    #[arg(required = true, value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    /// The file to write; it must not exist
    #[arg(long, value_name = "FILE", default_value = DEFAULT_PATH)]
    config: PathBuf,
    #[command(flatten)]
    flags: SceneFlags,
    /// Compress the maps for shipping
    #[arg(long)]
    compress: bool,
}

pub fn run(args: &Args, out: &mut Output) -> anyhow::Result<Verdict> {
    ensure!(
        args.config.symlink_metadata().is_err(),
        "{} exists already and is left as it is; add a [[level]] to it, or name another file with --config",
        args.config.display()
    );
    let (import, bake) = (args.flags.import_options(), args.flags.bake_options());
    let settings = Settings { import, bake, compress: args.compress, jobs: None };
    let mut levels = Vec::new();
    for (index, scene) in args.scenes.iter().enumerate() {
        if !args.scenes[..index].iter().any(|earlier| is_same_file(earlier, scene)) {
            levels.push(sample(scene, &args.config, &settings, &levels)?);
        }
    }
    let mut text = String::new();
    template::write(&mut text, &settings, &levels)?;
    Config::parse(&text, &args.config).context("these scenes and flags make no valid config")?;
    create(&args.config, &text)?;
    let rules = count(levels.iter().map(|level| level.rules.len()).sum(), "rule");
    let [bake, check] = ["bake", "check"].map(|command| command_for(command, &args.config));
    let wrote = format!("Wrote {} with {} and {rules}", args.config.display(), count(levels.len(), "level"));
    writeln!(out, "{}\n{}", printable(&wrote), printable(&format!("Next, run `{bake}` and then `{check}`")))?;
    Ok(Verdict::Success)
}

/// Bakes a scene in memory, for the voxel size that suits it and the rules that hold in it.
fn sample(scene: &Path, config: &Path, settings: &Settings, earlier: &[Sample]) -> anyhow::Result<Sample> {
    let level = read_level(scene, &settings.import)?;
    let baked = bake(&level, &settings.bake, &Progress::on_terminal());
    let baked = baked.with_context(|| format!("cannot bake {}", scene.display()))?;
    for warning in baked.warnings.iter().chain(&narrow_doors::in_map(&level, &settings.bake, &baked.map)) {
        tell("warning", &format!("{}: {warning}", scene.display()));
    }
    let scene_path = relative_to(config, scene)?;
    let beside = Path::new(&scene_path).with_extension("navmap").to_string_lossy().into_owned();
    let is_taken = earlier.iter().any(|other| other.map_path == beside);
    Ok(Sample {
        map_path: if is_taken { format!("{scene_path}.navmap") } else { beside },
        scene_path,
        voxel_size: matches!(level, Level::Scene(_)).then(|| layout_of(&baked.map).voxel_size),
        rules: template::first_rules(&baked.map),
    })
}

/// With forward slashes on every system.
fn relative_to(config: &Path, scene: &Path) -> anyhow::Result<String> {
    let folder = |file: &Path| {
        let folder = std::path::absolute(file)?.parent().map(Path::to_owned).unwrap_or_default();
        anyhow::Ok(folder.canonicalize().unwrap_or(folder))
    };
    let absolute = folder(scene)?.join(scene.file_name().unwrap_or_default());
    let path = pathdiff::diff_paths(&absolute, folder(config)?).unwrap_or(absolute);
    let text = path.to_str().map(|text| text.replace(std::path::MAIN_SEPARATOR, "/"));
    text.filter(|text| !text.contains('\\'))
        .with_context(|| format!("a config's paths are UTF-8 with no backslash; rename {}", scene.display()))
}
