//! `navbake bake`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, ensure};
use indicatif::{DecimalBytes, HumanCount};
use navbake_runtime::{MainSource, World};
use serde_json::{Value, json};

use super::info::agents_json;
use super::scene_flags::SceneFlags;
use super::{Output, Verdict, tell, unused_config};
use crate::bake::{BakeError, Baked, Progress, Storing, Timings, previous_map, rebake, store};
use crate::check::narrow_doors;
use crate::config::{Config, DEFAULT_PATH, Settings, on_threads, refusal};
use crate::import::read_level;
use crate::output::{Kind, ensure_replaceable, is_same_file};
use crate::survey::{main_region_text, solid_voxels_of};
use crate::text::{agent_text, corners, count, number, printable};

#[derive(clap::Args)]
pub struct Args {
    /// A .glb or .gltf file, or a .3dmap or .map benchmark map [default: every level of the config]
    scene: Option<PathBuf>,
    /// Where to write the map [default: beside the scene, as .navmap]
    #[arg(short, long, value_name = "MAP", requires = "scene")]
    output: Option<PathBuf>,
    /// Bake the levels of this file [default: navbake.toml]
    #[arg(long, value_name = "FILE", conflicts_with = "scene")]
    config: Option<PathBuf>,
    /// Bake only the config's level with this scene; repeat for more
    #[arg(long, value_name = "NAME", conflicts_with = "scene")]
    level: Vec<String>,
    #[command(flatten)]
    flags: SceneFlags,
    /// Compress the map for shipping; it is then unpacked when opened, not mapped
    #[arg(long)]
    compress: bool,
    /// Reuse nothing from the old map
    #[arg(long)]
    force: bool,
    /// The number of threads [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
}

/// One scene to bake into one file.
struct Job<'a> {
    scene: &'a Path,
    map: &'a Path,
    settings: &'a Settings,
    /// Whether the settings come from a config, so that advice should name keys and not flags.
    in_config: bool,
}

struct Done {
    baked: Baked,
    bytes: u64,
    was_written: bool,
    /// Of each stage, and last of the whole.
    timings: Timings,
}

pub fn run(args: &Args, out: &mut Output) -> anyhow::Result<Verdict> {
    let (import, bake) = (args.flags.import_options(), args.flags.bake_options());
    let settings = Settings { import, bake, compress: args.compress, jobs: None };
    let Some(scene) = &args.scene else {
        // A map baked with other settings than the config's would at once be stale.
        ensure!(
            settings == Settings::default(),
            "these flags need a SCENE; for the levels of a config, set the keys of the same names in it"
        );
        return run_config(args, out);
    };
    let map = &args.output.clone().unwrap_or_else(|| scene.with_extension("navmap"));
    let job = Job { scene, map, settings: &settings, in_config: false };
    let mut done = job.run(args)?;
    done.baked.warnings.extend(unused_config::warning(scene, map, &settings));
    for warning in &done.baked.warnings {
        tell("warning", warning);
    }
    if args.json {
        writeln!(out, "{}", job.summary_json(&done))?;
    } else {
        job.write_summary(out, &done)?;
    }
    Ok(Verdict::Success)
}

/// A level that cannot be baked does not stop the others.
fn run_config(args: &Args, out: &mut Output) -> anyhow::Result<Verdict> {
    let config =
        Config::read(args.config.as_deref().unwrap_or(DEFAULT_PATH.as_ref()))?.select(&args.level)?;
    let (mut summaries, mut verdict) = (Vec::new(), Verdict::Success);
    for level in &config.levels {
        let job = Job { scene: &level.scene, map: &level.map, settings: &level.settings, in_config: true };
        match job.run(args) {
            Ok(done) => {
                for warning in &done.baked.warnings {
                    tell("warning", &format!("{}: {warning}", level.scene.display()));
                }
                summaries.push(job.summary_json(&done));
                if !args.json {
                    job.write_summary(out, &done).and_then(|()| out.flush())?;
                }
            }
            Err(error) => {
                let error = format!("{}:{}: {error:#}", config.path.display(), level.line);
                tell("error", &error);
                summaries.push(json!({ "map": level.map.to_string_lossy(), "error": error }));
                verdict = Verdict::BadInput;
            }
        }
    }
    if args.json {
        writeln!(out, "{}", with_totals(summaries))?;
    }
    Ok(verdict)
}

/// The keys of one bake, summed over the levels, and the levels themselves.
fn with_totals(levels: Vec<Value>) -> Value {
    let sum = |key: &str| levels.iter().filter_map(|level| level[key].as_u64()).sum::<u64>();
    let mut seconds = json!({});
    for (stage, taken) in levels.iter().filter_map(|level| level["seconds"].as_object()).flatten() {
        seconds[stage] = [&seconds[stage], taken].into_iter().filter_map(Value::as_f64).sum::<f64>().into();
    }
    json!({
        "solid_voxels": sum("solid_voxels"),
        "bytes": sum("bytes"),
        "blocks_rebuilt": sum("blocks_rebuilt"),
        "seconds": seconds,
        "levels": levels,
    })
}

impl Job<'_> {
    fn run(&self, args: &Args) -> anyhow::Result<Done> {
        ensure!(
            !is_same_file(self.scene, self.map),
            "the map would replace the scene; give another name with -o"
        );
        ensure_replaceable(self.map, Kind::Map)?;
        on_threads(args.jobs.or(self.settings.jobs), || self.bake(args.force))?
    }

    fn bake(&self, force: bool) -> anyhow::Result<Done> {
        let start = Instant::now();
        let mut timings = Timings::new();
        let progress = Progress::on_terminal();
        let level =
            progress.stage(&mut timings, "import", || read_level(self.scene, &self.settings.import))?;
        let previous =
            progress.stage(&mut timings, "read", || if force { None } else { previous_map(self.map) });
        let baked = rebake(&level, &self.settings.bake, previous.as_ref(), &progress);
        let mut baked = baked.or_else(|error| self.refuse(error))?;
        drop(previous);
        baked.warnings.extend(narrow_doors::in_map(&level, &self.settings.bake, &baked.map));
        timings.extend(&baked.timings);
        let write = || store(&baked.map, self.map, self.settings.compress);
        let Storing { bytes, was_written, warning } = progress.stage(&mut timings, "write", write)?;
        baked.warnings.extend(warning);
        timings.push(("total", start.elapsed().as_secs_f64()));
        Ok(Done { baked, bytes, was_written, timings })
    }

    fn refuse(&self, error: BakeError) -> anyhow::Result<Baked> {
        if self.in_config {
            return Err(refusal(self.scene, &error));
        }
        Err(error).with_context(|| format!("cannot bake {}", self.scene.display()))
    }

    fn summary_json(&self, Done { baked, bytes, was_written, timings }: &Done) -> Value {
        let seconds: serde_json::Map<_, _> =
            timings.iter().map(|&(stage, seconds)| (stage.to_owned(), seconds.into())).collect();
        json!({
            "map": self.map.to_string_lossy(),
            "written": was_written,
            "voxel_size": number(baked.map.voxel_size()),
            "bounds": corners(baked.map.bounds()),
            "solid_voxels": solid_voxels_of(&baked.map),
            "agents": agents_json(&baked.map),
            "bytes": bytes,
            "blocks_rebuilt": baked.blocks_rebuilt,
            "warnings": baked.warnings,
            "seconds": seconds,
        })
    }

    fn write_summary(&self, out: &mut Output, done: &Done) -> io::Result<()> {
        let (map, name, bytes) =
            (&done.baked.map, printable(&self.map.to_string_lossy()), DecimalBytes(done.bytes));
        if !done.was_written {
            return writeln!(out, "{name} ({bytes}) is up to date");
        }
        let seconds = done.timings.last().map_or(0.0, |&(_, total)| total);
        let blocks = count(done.baked.blocks_rebuilt, "block");
        writeln!(out, "Baked {name} ({bytes}) in {seconds:.2} s, building {blocks}")?;
        let how = match (self.settings.bake.voxel_size, self.in_config) {
            (Some(_), _) => "",
            (None, true) => " (chosen automatically; pin it with voxel_size)",
            (None, false) => " (chosen automatically; set it with --voxel-size)",
        };
        writeln!(out, "  voxel size {} m{how}", map.voxel_size())?;
        let (sectors, markers) = (count(map.sectors().len(), "sector"), count(map.markers().len(), "marker"));
        let obstacles = count(map.obstacles().len(), "obstacle");
        writeln!(
            out,
            "  {} solid voxels, {sectors}, {obstacles}, {markers}",
            HumanCount(solid_voxels_of(map))
        )?;
        let agents: Vec<_> =
            map.agents().map(|agent| format!("{} ({})", agent.name, agent_text(&agent))).collect();
        writeln!(out, "  agents: {}", printable(&agents.join(", ")))?;
        let world = World::new(map);
        for agent in map.agents() {
            let line = format!("main region of {}: {}", agent.name, main_region_text(&world, agent.id));
            writeln!(out, "  {}", printable(&line))?;
        }
        let is_found = |id| map.main_region(id).is_some_and(|region| region.source == MainSource::Found);
        if map.agents().all(|agent| is_found(agent.id)) {
            let key = if self.in_config { "start" } else { "--start" };
            writeln!(out, "  if play is elsewhere, tag a marker -navstart or set {key}")?;
        }
        Ok(())
    }
}
