//! Replays a `run` script for the commands that want the world that it leaves.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use serde::Deserialize;
use serde_json::Value;

use crate::session::Session;

/// The requests that name a file. A replay writes none, so saves are kept in memory.
#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
enum Storage {
    Save { file: PathBuf },
    Restore { file: PathBuf },
}

/// A line of a script that has been carried out.
pub struct Exchange {
    pub number: u64,
    pub request: Value,
    /// Null for a save or a restore in memory.
    pub answer: Value,
}

pub fn is_standard_input(file: &Path) -> bool {
    file.to_str() == Some("-")
}

/// Hands the lines of a file, or of standard input, to `parse`. Its errors name the file.
pub fn read<T>(file: &Path, parse: impl FnOnce(Box<dyn BufRead>) -> anyhow::Result<T>) -> anyhow::Result<T> {
    let unreadable = || format!("cannot read {}", file.display());
    let lines: Box<dyn BufRead> = if is_standard_input(file) {
        Box::new(io::stdin().lock())
    } else {
        Box::new(BufReader::new(File::open(file).with_context(unreadable)?))
    };
    parse(lines).with_context(unreadable)
}

/// Stops at the first request that fails.
pub fn replay(
    lines: impl BufRead,
    session: &mut Session,
    mut after_each: impl FnMut(&mut Session, Exchange) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut saves = BTreeMap::new();
    for (number, line) in (1..).zip(lines.split(b'\n')) {
        let line = line?;
        // The session says what is wrong with a line that is not JSON.
        let text = str::from_utf8(&line).unwrap_or_default().trim_start_matches('\u{feff}').trim();
        let request: Value = serde_json::from_str(text).unwrap_or_default();
        let answer = match Storage::deserialize(&request) {
            Ok(Storage::Save { file }) => {
                saves.insert(file, (session.world.clone(), session.ids.clone()));
                Value::Null
            }
            Ok(Storage::Restore { file }) if saves.contains_key(&file) => {
                let (world, ids) = saves[&file].clone();
                session.world = world;
                session.ids = ids;
                Value::Null
            }
            Err(error) if request["op"] == "save" => bail!("line {number}: {error}"),
            _ => match session.answer(number, &line) {
                Some(answer) => answer,
                None => continue,
            },
        };
        if let Some(error) = answer["error"].as_str() {
            bail!("{error}");
        }
        after_each(session, Exchange { number, request, answer })?;
    }
    Ok(())
}
