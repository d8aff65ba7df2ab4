//! `navbake diff`.

use std::io::{self, Write};
use std::path::PathBuf;

use navbake_runtime::World;

use super::info::write_list;
use super::{Output, Verdict};
use crate::diff::{Diff, diff};
use crate::output::{Kind, ensure_replaceable};
use crate::session::lookup::open_map;
use crate::text::printable;
use crate::view::{Overlays, PathCommand, write_report};

#[derive(clap::Args)]
pub struct Args {
    /// The earlier .navmap file
    old_map: PathBuf,
    /// The later one
    new_map: PathBuf,
    /// Print the differences as one JSON object
    #[arg(long)]
    json: bool,
    /// Draw the new map with each difference marked
    #[arg(long, value_name = "FILE.html", value_parser = super::check::html_path)]
    html: Option<PathBuf>,
}

pub fn run(args: &Args, out: &mut Output) -> anyhow::Result<Verdict> {
    if let Some(path) = &args.html {
        ensure_replaceable(path, Kind::Page)?;
    }
    let (old, new) = (open_map(&args.old_map)?, open_map(&args.new_map)?);
    let diff = diff([&old, &new]);
    if args.json {
        writeln!(out, "{}", diff.json())?;
    } else {
        write_text(out, &diff)?;
    }
    if let Some(path) = &args.html {
        let world = World::new(&new);
        let overlays = Overlays { findings: diff.findings(&new), ..Overlays::default() };
        write_report(path, &args.new_map, &world, overlays, PathCommand::new(&args.new_map, &world))?;
    }
    Ok(if diff.differences.is_empty() { Verdict::Success } else { Verdict::Negative })
}

fn write_text(out: &mut Output, diff: &Diff) -> io::Result<()> {
    if diff.differences.is_empty() {
        writeln!(out, "No difference in rooms, links, markers or agents")?;
    }
    for difference in &diff.differences {
        writeln!(out, "{}", printable(&difference.to_string()))?;
    }
    if !diff.settings.is_empty() {
        write_list(out, "changed settings", diff.settings.iter().cloned())?;
    }
    if !diff.nodes.is_empty() {
        write_list(out, "changed nodes", diff.nodes.iter().map(ToString::to_string))?;
    }
    Ok(())
}
