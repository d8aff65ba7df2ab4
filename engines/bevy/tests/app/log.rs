//! Keeps Bevy's log. Tests share it, so each looks for a name of its own.

use std::io::{self, Write};
use std::sync::{Mutex, Once};

use bevy::log::{Level, tracing_subscriber};

static LOG: Mutex<Vec<u8>> = Mutex::new(Vec::new());

struct Keeper;

impl Write for Keeper {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        LOG.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn start() {
    static START: Once = Once::new();
    START.call_once(|| {
        tracing_subscriber::fmt().with_max_level(Level::WARN).with_ansi(false).with_writer(|| Keeper).init()
    });
}

/// The plugin's lines that mention something.
fn lines_about(level: &str, name: &str) -> Vec<String> {
    let log = String::from_utf8(LOG.lock().unwrap().clone()).unwrap();
    log.lines()
        .filter(|line| line.contains(&format!("{level} bevy_navbake")) && line.contains(name))
        .map(str::to_owned)
        .collect()
}

#[track_caller]
pub fn assert_one_error(name: &str, cause: &str) {
    let errors = lines_about("ERROR", name);
    assert!(errors.len() == 1 && errors[0].contains(cause), "{name}: {errors:#?}");
}

pub fn warnings_about(name: &str) -> usize {
    lines_about("WARN", name).len()
}
