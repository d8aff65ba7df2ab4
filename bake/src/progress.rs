//! Shows which stage a bake is in, and times the stages.

use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};

/// A bar on standard error. It draws nothing unless that is a terminal.
pub struct Progress(Option<ProgressBar>);

impl Progress {
    pub fn on_terminal() -> Self {
        let style = ProgressStyle::with_template("{msg:>12} [{bar:32}] {percent:>3}% {elapsed}");
        let style = style.expect("the template is valid").progress_chars("=> ");
        Self(Some(ProgressBar::new(1).with_style(style)).filter(|bar| !bar.is_hidden()))
    }

    pub fn hidden() -> Self {
        Self(None)
    }

    pub fn advance(&self, steps: usize) {
        self.0.iter().for_each(|bar| bar.inc(steps as u64));
    }

    /// Runs a stage of about `steps` steps, and adds its seconds to `timings`.
    pub fn stage<R>(
        &self,
        timings: &mut Timings,
        name: &'static str,
        steps: usize,
        run: impl FnOnce() -> R,
    ) -> R {
        if let Some(bar) = &self.0 {
            bar.set_position(0);
            bar.set_length(steps.max(1) as u64);
            bar.set_message(name);
            bar.force_draw();
        }
        let start = Instant::now();
        let result = run();
        timings.push((name, start.elapsed().as_secs_f64()));
        result
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.iter().for_each(ProgressBar::finish_and_clear);
    }
}

/// Each stage that has run, with its seconds.
pub type Timings = Vec<(&'static str, f64)>;
