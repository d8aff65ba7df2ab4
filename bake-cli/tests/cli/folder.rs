//! A fresh folder to run `navbake` in.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::LazyLock;

use navbake_scenes::{Model, Node};
use serde_json::Value;
use tempfile::TempDir;

pub const NAVBAKE: &str = env!("CARGO_BIN_EXE_navbake");

pub struct Folder(TempDir);

impl Folder {
    /// Holds `house.glb`.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("house.glb", include_bytes!("../../../fixtures/house.glb"));
        folder
    }

    /// Also holds `house.navmap`, for one flyer, `drone`.
    pub fn baked() -> Self {
        static MAP: LazyLock<Vec<u8>> = LazyLock::new(|| {
            let folder = Folder::new();
            folder.navbake("bake house.glb --voxel-size 0.1 --flyer drone:0.2").exits(0);
            folder.read("house.navmap")
        });
        let folder = Self::new();
        folder.write("house.navmap", &*MAP);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn write_scene(&self, name: &str, nodes: impl IntoIterator<Item = Node>) {
        let mut model = Model::new();
        nodes.into_iter().for_each(|node| _ = model.add(node));
        self.write(name, model.to_glb());
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Sorted.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(NAVBAKE);
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    pub fn navbake(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }
}

#[derive(Debug)]
#[must_use]
pub struct Outcome {
    command: String,
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let Output { status, stdout, stderr } = command.output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { command: format!("{command:?}"), code: status.code(), stdout, stderr }
    }

    /// Returns the standard output.
    #[track_caller]
    pub fn exits(&self, code: i32) -> &str {
        assert_eq!(self.code, Some(code), "{self:#?}");
        &self.stdout
    }

    /// The one JSON value that it printed.
    #[track_caller]
    pub fn json(&self, code: i32) -> Value {
        serde_json::from_str(self.exits(code)).unwrap()
    }

    /// Bad input: no result, and a message that holds `words`.
    #[track_caller]
    pub fn refuses(&self, words: &str) {
        assert_eq!(self.exits(2), "");
        assert!(self.stderr.contains(words), "{} does not say {words:?}: {}", self.command, self.stderr);
    }
}

pub fn point(value: &Value) -> [f64; 3] {
    serde_json::from_value(value.clone()).unwrap()
}

/// The `name` of each element.
pub fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|element| element["name"].as_str().unwrap()).collect()
}
