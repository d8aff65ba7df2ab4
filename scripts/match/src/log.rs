//! Gathers a stage's results into one line.

use std::fmt::Debug;

use xxhash_rust::xxh3::Xxh3Default;

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

pub struct Log {
    stage: &'static str,
    hasher: Xxh3Default,
}

impl Log {
    pub fn new(stage: &'static str) -> Self {
        Self { stage, hasher: Xxh3Default::new() }
    }

    /// `Debug` writes each float so that it reads back exactly, and the same on every platform.
    pub fn add(&mut self, result: impl Debug) {
        self.add_bytes(format!("{result:?}").as_bytes());
    }

    pub fn add_bytes(&mut self, bytes: &[u8]) {
        self.hasher.update(bytes);
    }

    /// Prints the hash, and counts of what happened. None may be 0: platforms would agree on a stage that does nothing.
    pub fn finish(self, counts: &[(&str, usize)]) -> Outcome {
        let words = Vec::from_iter(counts.iter().map(|(what, count)| format!("{count} {what}")));
        print(&format!("  {:8} {:016x}  {}", self.stage, self.hasher.digest(), words.join(", ")));
        match counts.iter().find(|(_, count)| *count == 0) {
            Some((what, _)) => Err(format!("the stage {} had no {what}", self.stage).into()),
            None => Ok(()),
        }
    }
}

#[cfg(not(target_family = "wasm"))]
pub fn print(line: &str) {
    println!("{line}");
}

#[cfg(target_family = "wasm")]
#[allow(unsafe_code)]
pub fn print(line: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn put(byte: u32);
    }
    for byte in line.bytes().chain(*b"\n") {
        put(byte.into());
    }
}
