//! Reads recorded tracks: JSON Lines, one `{"bot":"name","time":seconds,"at":[x,y,z]}` a line.

use std::collections::BTreeMap;
use std::io::BufRead;

use anyhow::{Context, anyhow, ensure};
use serde::Deserialize;

use super::picture::Track;
use super::voxels::Point;

/// Other keys are the recorder's own business.
#[derive(Deserialize)]
struct Sample {
    bot: String,
    time: f64,
    at: Point,
}

/// One track for each bot, by name. The lines may come in any order.
pub fn read_tracks(lines: impl BufRead) -> anyhow::Result<Vec<Track>> {
    let mut bots: BTreeMap<String, Vec<(f64, Point)>> = BTreeMap::new();
    for (number, line) in (1..).zip(lines.lines()) {
        if let Some(sample) = parse(line).with_context(|| format!("line {number}"))? {
            bots.entry(sample.bot).or_default().push((sample.time, sample.at));
        }
    }
    let tracks = bots.into_iter().map(|(bot, mut samples)| {
        samples.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (times, points) = samples.into_iter().unzip();
        Track { bot, times, points, ..Track::default() }
    });
    Ok(tracks.collect())
}

fn parse(line: std::io::Result<String>) -> anyhow::Result<Option<Sample>> {
    let line = line?;
    let text = line.trim_start_matches('\u{feff}').trim();
    if text.is_empty() {
        return Ok(None);
    }
    let sample: Sample = serde_json::from_str(text).map_err(|error| {
        let cause = error.to_string().replace(" at line 1 column", " at column");
        anyhow!(r#"expected {{"bot":"name","time":seconds,"at":[x,y,z]}}: {cause}"#)
    })?;
    ensure!(sample.at.iter().all(|at| at.is_finite()), "the position is out of range");
    Ok(Some(sample))
}
