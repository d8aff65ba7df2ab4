//! `navbake check`.

use std::path::{Path, PathBuf};

use super::{Output, Verdict, tell};
use crate::check::formats::{self, Format};
use crate::check::{Drawing, Report, check};
use crate::config::{Config, DEFAULT_PATH};
use crate::output::{Kind, ensure_replaceable};

#[derive(clap::Args)]
pub struct Args {
    /// The levels and their rules
    #[arg(long, value_name = "FILE", default_value = DEFAULT_PATH)]
    config: PathBuf,
    /// Check only the level with this scene; repeat for more
    #[arg(long, value_name = "NAME")]
    level: Vec<String>,
    /// Bake in memory and read no map, for a project that does not commit its maps
    #[arg(long)]
    in_memory: bool,
    /// How to print the report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Draw each level that fails, with its failures marked; a second level goes to FILE-2.html
    #[arg(long, value_name = "FILE.html", value_parser = html_path)]
    html: Option<PathBuf>,
}

/// Insisting on the extension keeps a slip of the shell's completion from replacing a map.
pub fn html_path(text: &str) -> Result<PathBuf, &'static str> {
    let is_html = Path::new(text).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("html"));
    is_html.then(|| text.into()).ok_or("expected a name that ends in .html")
}

pub fn run(args: &Args, out: &mut Output) -> anyhow::Result<Verdict> {
    let config = Config::read(&args.config)?.select(&args.level)?;
    if let Some(first) = &args.html {
        // Any level may fail.
        for number in 1..=config.levels.len() {
            ensure_replaceable(&page_path(first, number), Kind::Page)?;
        }
    }
    let report = check(&config, args.in_memory);
    let format = if args.json { Format::Json } else { args.format };
    // GitHub's format has the warnings as annotations.
    if format != Format::Github {
        for level in &report.levels {
            for warning in &level.warnings {
                tell("warning", &format!("{}: {warning}", level.scene.display()));
            }
        }
    }
    let colour = anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
    formats::write(out, &report, format, colour)?;
    std::io::Write::flush(out)?;
    for check in report.checks().filter(|check| check.is_error()) {
        let place = format!("{}:{}", report.config.display(), check.line);
        for failure in &check.failures {
            tell("error", &format!("{place}: {}", failure.message));
        }
    }
    if let Some(first) = &args.html {
        draw(&config, &report, args.in_memory, first)?;
    }
    if report.has_errors() {
        return Ok(Verdict::BadInput);
    }
    Ok(if report.failed() == 0 { Verdict::Success } else { Verdict::Negative })
}

/// Where the page of a failed level goes. They are numbered from 1.
fn page_path(first: &Path, number: usize) -> PathBuf {
    if number == 1 {
        return first.to_owned();
    }
    let mut name = first.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}.html"));
    first.with_file_name(name)
}

fn draw(config: &Config, report: &Report, in_memory: bool, first: &Path) -> anyhow::Result<()> {
    let levels = config.levels.iter().zip(&report.levels);
    let failed = levels.filter_map(|(level, report)| Some((level, report, report.world.as_ref()?)));
    for (number, (level, report, world)) in (1..).zip(failed) {
        let path = page_path(first, number);
        // Unless it is baked in memory, a level's first check is that its map is up to date.
        let is_in_file = !in_memory && report.checks[0].failures.is_empty();
        let drawing = Drawing { config_path: &config.path, level, report, map: world.map(), is_in_file };
        crate::view::write_report(&path, &level.scene, world, drawing.overlays(), drawing.command(world))?;
        tell("note", &format!("drew {} in {}", level.scene.display(), path.display()));
    }
    Ok(())
}
