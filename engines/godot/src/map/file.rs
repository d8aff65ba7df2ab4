//! Reading, watching and writing a `.navmap` file.

use std::path::PathBuf;
use std::time::SystemTime;

use godot::classes::file_access::ModeFlags;
use godot::classes::{Engine, FileAccess};
use godot::prelude::*;
use navbake_runtime::Map;

fn on_disk(path: &GString) -> Option<PathBuf> {
    let mut settings = Engine::singleton().get_singleton("ProjectSettings")?;
    Some(settings.call("globalize_path", &[path.to_variant()]).to_string().into())
}

/// Copies the file, since it may lie in a pack or be overwritten.
pub fn read(path: &GString) -> Result<Map, String> {
    let mut file = FileAccess::open(path, ModeFlags::READ)
        .ok_or_else(|| format!("it cannot be opened ({:?})", FileAccess::get_open_error()))?;
    let length = file.get_length() as i64;
    parse(&file.get_buffer(length))
}

pub fn parse(bytes: &PackedByteArray) -> Result<Map, String> {
    Map::from_bytes(bytes.to_vec()).map_err(|error| error.to_string())
}

/// Writes beside the file and then renames, so that a running game never reads half a map.
pub fn write(path: &GString, bytes: &[u8]) -> Result<(), String> {
    let target = on_disk(path).ok_or("its path is not valid")?;
    let draft = target.with_added_extension("tmp");
    let written = std::fs::write(&draft, bytes).and_then(|()| std::fs::rename(&draft, &target));
    if written.is_err() {
        _ = std::fs::remove_file(&draft);
    }
    written.map_err(|error| error.to_string())
}

/// Tells when a file on disk has changed. Godot's own times are whole seconds, which would miss a quick rebake.
pub struct Watch {
    path: PathBuf,
    stamp: Option<(SystemTime, u64)>,
}

impl Watch {
    /// `None` for a file in a pack.
    pub fn start(path: &GString) -> Option<Self> {
        let path = on_disk(path)?;
        let mut watch = Self { path, stamp: None };
        watch.has_changed().then_some(watch)
    }

    pub fn has_changed(&mut self) -> bool {
        let stamp =
            std::fs::metadata(&self.path).ok().and_then(|file| Some((file.modified().ok()?, file.len())));
        std::mem::replace(&mut self.stamp, stamp) != stamp
    }
}
