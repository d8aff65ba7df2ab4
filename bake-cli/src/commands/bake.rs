//! `navbake bake`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, ensure};
use indicatif::{DecimalBytes, HumanCount};
use serde_json::json;

use super::scene_flags::SceneFlags;
use super::{Output, Verdict, tell};
use crate::bake::{Baked, Progress, Timings, bake};
use crate::import::read_level;
use crate::output::write_map;
use crate::text::{corners, count, number, printable};

#[derive(clap::Args)]
pub struct Args {
    /// A .glb or .gltf file, or a .3dmap or .map benchmark map
    scene: PathBuf,
    /// Where to write the map [default: beside the scene, as .navmap]
    #[arg(short, long, value_name = "MAP")]
    output: Option<PathBuf>,
    #[command(flatten)]
    flags: SceneFlags,
    /// Compress the map for shipping; it is then unpacked when opened, not mapped
    #[arg(long)]
    compress: bool,
    /// The number of threads [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, out: &mut Output) -> anyhow::Result<Verdict> {
    let (start, mut timings) = (Instant::now(), Timings::new());
    let output = args.output.clone().unwrap_or_else(|| args.scene.with_extension("navmap"));
    let threads = args.jobs.map_or(0, NonZeroUsize::get);
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build_global()
        .context("cannot start the threads; lower --jobs")?;
    let progress = Progress::on_terminal();
    let level = progress
        .stage(&mut timings, "import", 1, || read_level(&args.scene, &args.flags.import_options()))?;
    ensure!(
        !is_same_file(&args.scene, &output),
        "the map would replace the scene; give another name with -o"
    );
    let options = args.flags.bake_options();
    let baked =
        bake(&level, &options, &progress).with_context(|| format!("cannot bake {}", args.scene.display()))?;
    timings.extend(&baked.timings);
    let bytes = progress.stage(&mut timings, "write", 1, || write_map(&baked.map, &output, args.compress))?;
    timings.push(("total", start.elapsed().as_secs_f64()));
    drop(progress);
    baked.warnings.iter().for_each(|warning| tell("warning", warning));
    if args.json {
        writeln!(out, "{}", summary_json(&baked, &output, bytes, &timings))?;
    } else {
        write_summary(
            out,
            &baked,
            &output,
            bytes,
            start.elapsed().as_secs_f64(),
            options.voxel_size.is_none(),
        )?;
    }
    Ok(Verdict::Success)
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

fn summary_json(baked: &Baked, output: &Path, bytes: u64, timings: &Timings) -> serde_json::Value {
    let seconds: serde_json::Map<_, _> =
        timings.iter().map(|&(stage, seconds)| (stage.to_owned(), seconds.into())).collect();
    json!({
        "map": output.to_string_lossy(),
        "voxel_size": number(baked.map.voxel_size()),
        "bounds": corners(baked.map.bounds()),
        "solid_voxels": baked.map.solid_voxels(),
        "bytes": bytes,
        "blocks_rebuilt": baked.blocks_rebuilt,
        "warnings": baked.warnings,
        "seconds": seconds,
    })
}

fn write_summary(
    out: &mut Output,
    baked: &Baked,
    output: &Path,
    bytes: u64,
    seconds: f64,
    chosen: bool,
) -> std::io::Result<()> {
    let map = &baked.map;
    writeln!(
        out,
        "Baked {} ({}) in {seconds:.2} s",
        printable(&output.to_string_lossy()),
        DecimalBytes(bytes)
    )?;
    let how = if chosen { " (chosen automatically; set it with --voxel-size)" } else { "" };
    writeln!(out, "  voxel size {} m{how}", map.voxel_size())?;
    let (sectors, markers) = (count(map.sectors().len(), "sector"), count(map.markers().len(), "marker"));
    let obstacles = count(map.obstacles().len(), "obstacle");
    writeln!(out, "  {} solid voxels, {sectors}, {obstacles}, {markers}", HumanCount(map.solid_voxels()))?;
    let agents: Vec<_> = map
        .agents()
        .map(|agent| format!("{} ({})", printable(agent.name), super::answers::agent_text(&agent)))
        .collect();
    writeln!(out, "  agents: {}", agents.join(", "))
}
