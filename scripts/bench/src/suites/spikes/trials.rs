//! Times the trials of a case, and prints its row.

use anyhow::Result;

use crate::report::{mean, percentile, row, table};

const RUNS: usize = 3;

/// The seconds of a peer query.
#[derive(Clone, Copy)]
pub struct Peer(pub f64);

/// The least seconds of each trial. Whole passes are repeated, so that no trial follows itself in the cache.
pub fn each<T>(trials: &[T], mut seconds: impl FnMut(&T) -> Result<f64>) -> Result<Vec<f64>> {
    let mut least = vec![f64::INFINITY; trials.len()];
    for _ in 0..RUNS {
        for (trial, least) in trials.iter().zip(&mut least) {
            *least = least.min(seconds(trial)?);
        }
    }
    Ok(least)
}

pub fn heading(title: &str) {
    table(title, "Call | Mean | Worst | Worst, in peer queries");
}

impl Peer {
    pub fn report(self, name: &str, seconds: &[f64]) {
        let worst = percentile(seconds, 1.0);
        row!("{name} | {:.2} ms | {:.2} ms | {:.2}", mean(seconds) * 1e3, worst * 1e3, worst / self.0);
    }
}
