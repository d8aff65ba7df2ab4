//! Shows which stage a bake is in, and times the stages.

use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};
use navbake_bake::Stage;

const BAR_LENGTH: u64 = 100;

/// Each stage that has run, with its seconds.
pub type Timings = Vec<(&'static str, f64)>;

/// A bar on standard error. It draws nothing unless that is a terminal.
pub struct Progress(Option<ProgressBar>);

impl Progress {
    pub fn on_terminal() -> Self {
        let style = ProgressStyle::with_template("{msg:>12} [{bar:32}] {percent:>3}% {elapsed}");
        let style = style.expect("the template is valid").progress_chars("=> ");
        Self(Some(ProgressBar::new(BAR_LENGTH).with_style(style)).filter(|bar| !bar.is_hidden()))
    }

    pub fn hidden() -> Self {
        Self(None)
    }

    /// Runs a stage of the command's own, and adds its seconds to `timings`.
    pub fn stage<R>(&self, timings: &mut Timings, name: &'static str, run: impl FnOnce() -> R) -> R {
        self.begin(name);
        let start = Instant::now();
        let result = run();
        timings.push((name, start.elapsed().as_secs_f64()));
        result
    }

    /// Follows the stages of a bake, and adds their seconds to `timings`.
    pub fn listener(&self, timings: &mut Timings) -> impl FnMut(navbake_bake::Progress) + Send {
        let mut start = Instant::now();
        move |navbake_bake::Progress { stage, fraction, .. }| {
            if fraction == 0.0 {
                self.begin(name_of(stage));
                start = Instant::now();
            } else if fraction == 1.0 {
                timings.push((name_of(stage), start.elapsed().as_secs_f64()));
            }
            if let Some(bar) = &self.0 {
                bar.set_position((fraction * BAR_LENGTH as f32) as u64);
            }
        }
    }

    fn begin(&self, name: &'static str) {
        if let Some(bar) = &self.0 {
            bar.set_position(0);
            bar.set_message(name);
            bar.force_draw();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = &self.0 {
            bar.finish_and_clear();
        }
    }
}

/// These are keys of `seconds` in the JSON summary.
fn name_of(stage: Stage) -> &'static str {
    match stage {
        Stage::Plan => "plan",
        Stage::Voxelize => "voxelize",
        Stage::Obstacles => "obstacles",
        Stage::Sectors => "sectors",
        Stage::Agents => "agents",
        Stage::MainRegions => "main_regions",
        _ => "other",
    }
}
