//! A fresh folder with the house in it.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use navbake_scenes::{Model, house};
use serde_json::Value;

pub const DRONE: &str = "radius = 0.15";
pub const GUARD: &str = "radius = 0.25\nheight = 1.8\nstep = 0.3";
pub const TO_KITCHEN: &str = "from = 'Spawn'\nto = 'KitchenSpot'\nopen = '*'";

pub struct Project(tempfile::TempDir);

impl Project {
    /// The house, one agent called `bot`, and these rules.
    pub fn new(agent: &str, rules: &[&str]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        let rules: String = rules.iter().map(|rule| format!("[[level.rule]]\n{rule}\n")).collect();
        let config =
            format!("voxel_size = 0.1\n[agents.bot]\n{agent}\n[[level]]\nscene = 'house.glb'\n{rules}");
        project.write("navbake.toml", config);
        project.export(&house());
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn export(&self, model: &Model) {
        self.write("house.glb", model.to_glb());
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_navbake"));
        command.args(args).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    /// Standard output and standard error of a run that must exit with `code`.
    #[track_caller]
    pub fn run(&self, args: &[&str], code: i32) -> [String; 2] {
        let output = self.command(args).output().unwrap();
        let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "{}{}", texts[0], texts[1]);
        texts
    }

    #[track_caller]
    pub fn json(&self, args: &[&str], code: i32) -> Value {
        serde_json::from_str(&self.run(&[args, &["--json"]].concat(), code)[0]).unwrap()
    }

    /// Of a check that must fail.
    #[track_caller]
    pub fn failures(&self, flags: &[&str]) -> Vec<Value> {
        let report = self.json(&[&["check"], flags].concat(), 1);
        let checks = report["levels"][0]["checks"].as_array().unwrap();
        checks.iter().flat_map(|check| check["failures"].as_array().unwrap().clone()).collect()
    }
}

/// The fridge stands right behind the kitchen's doorway.
pub fn blocked_kitchen() -> Model {
    let mut model = house();
    model.move_to("Fridge", [3.05, 0.0, 5.55]);
    model.node_mut("Fridge").unwrap().scale = [1.0, 1.2, 1.1];
    model
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
