//! The requests that save the world and restore it.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use navbake_runtime::{ObstacleId, World};
use serde_json::{Value, json};

use super::Session;
use crate::output::{Kind, ensure_replaceable, replace};

impl Session {
    pub fn save(&mut self, file: &Path) -> Result<Value> {
        // Both first, so that a refusal leaves no save without its ids.
        ensure_replaceable(file, Kind::Save)?;
        ensure_replaceable(&ids_file(file), Kind::SaveIds)?;
        let bytes = self.clock.time(|| self.world.save())?;
        let ids: BTreeMap<_, _> = self.ids.iter().map(|(id, handle)| (id, handle.to_bits())).collect();
        replace(file, Kind::Save, |out| Ok(out.write_all(&bytes)?))?;
        replace(&ids_file(file), Kind::SaveIds, |out| Ok(serde_json::to_writer(out, &ids)?))?;
        Ok(json!({ "bytes": bytes.len() }))
    }

    pub fn restore(&mut self, file: &Path) -> Result<Value> {
        let unreadable = |file: &Path| format!("cannot restore {}", file.display());
        let bytes = read(file).with_context(|| unreadable(file))?;
        let restored =
            self.clock.time(|| World::restore(&self.map, &bytes)).with_context(|| unreadable(file))?;
        // A game's own save has no ids.
        let ids: BTreeMap<String, u64> = match read(&ids_file(file)) {
            Ok(text) => serde_json::from_slice(&text).with_context(|| unreadable(&ids_file(file)))?,
            Err(_) => BTreeMap::new(),
        };
        let ids = ids.into_iter().map(|(id, handle)| (id, ObstacleId::from_bits(handle)));
        let (dropped, kept): (BTreeMap<_, _>, _) =
            ids.partition(|(_, handle)| restored.world.pose(*handle).is_none());
        self.world = restored.world;
        self.ids = kept;
        Ok(json!({ "missing": restored.missing, "dropped": dropped.into_keys().collect::<Value>() }))
    }
}

/// A device or a pipe may never end.
fn read(file: &Path) -> Result<Vec<u8>> {
    ensure!(file.metadata()?.is_file(), "it is not a regular file");
    Ok(std::fs::read(file)?)
}

/// The save is the runtime's own format, so the script's ids go beside it.
fn ids_file(save: &Path) -> PathBuf {
    save.with_added_extension("ids.json")
}
