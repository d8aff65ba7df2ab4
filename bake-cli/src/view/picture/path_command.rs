//! The `navbake path` commands that a page offers, as text for a POSIX shell.

use std::fmt;
use std::path::{Path, PathBuf};

use navbake_runtime::{DoorState, ObstacleKind, World};

/// A command that asks in the same world as the page shows. The page adds the ends and the agent.
#[derive(Debug, Clone, Default)]
pub struct PathCommand(String);

impl PathCommand {
    /// With the doors and windows that stand open in a world.
    pub fn new(map: &Path, world: &World) -> Self {
        let mut command = Self(format!("navbake path {}", word(&file_text(map))));
        let is_open = |id| world.door_state(id) == Some(DoorState::Open);
        let (doors, others): (Vec<_>, Vec<_>) =
            world.map().obstacles().partition(|found| found.kind == ObstacleKind::Door);
        let mut listed = others;
        if doors.len() > 1 && doors.iter().all(|door| is_open(door.id)) {
            command = command.flag("open", "*");
        } else {
            listed.extend(doors);
        }
        for found in listed.iter().filter(|found| is_open(found.id)) {
            command = command.flag("open", found.name);
        }
        command
    }

    pub fn flag(self, name: &str, value: &str) -> Self {
        Self(format!("{} {}", self.0, flag_text(name, value)))
    }

    pub fn script_file(self, file: &Path) -> Self {
        self.flag("script", &file_text(file))
    }

    /// For requests that are in no file.
    pub fn script_lines<'a>(self, lines: impl IntoIterator<Item = &'a str>) -> Self {
        let words: Vec<_> = lines.into_iter().map(word).collect();
        if words.is_empty() {
            return self;
        }
        Self(format!("printf '%s\\n' {} | {} --script -", words.join(" "), self.0))
    }

    /// Runs another command first.
    pub fn after(self, first: &str) -> Self {
        Self(format!("{first} && {}", self.0))
    }
}

impl fmt::Display for PathCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A value that starts with a dash is joined to its flag, or it would be taken for the next one.
pub fn flag_text(name: &str, value: &str) -> String {
    let joint = if value.starts_with('-') { '=' } else { ' ' };
    format!("--{name}{joint}{}", word(value))
}

/// No command line can hold a NUL, so text with one is left empty.
fn word(text: &str) -> String {
    shlex::try_quote(text).map_or_else(|_| "''".into(), String::from)
}

/// The file as the user named it, but never so that it looks like a flag.
fn file_text(file: &Path) -> String {
    let is_dashed = file.to_string_lossy().starts_with('-');
    let file = if is_dashed { Path::new(".").join(file) } else { PathBuf::from(file) };
    file.to_string_lossy().into()
}
