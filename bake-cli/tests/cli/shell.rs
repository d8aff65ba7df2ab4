//! Runs `navbake` under limits that only a shell can set.

use std::process::Command;

use crate::folder::{Folder, NAVBAKE, Outcome};

impl Folder {
    /// Runs it after the shell commands of `prelude`.
    pub fn navbake_after(&self, prelude: &str, arguments: &str) -> Outcome {
        let script = format!("ulimit -c 0; {prelude}; exec \"$0\" {arguments}");
        Outcome::of(Command::new("sh").current_dir(self.path(".")).args(["-c", &script, NAVBAKE]))
    }
}
