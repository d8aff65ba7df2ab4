//! The order of the crates, and what each must not link, checked on their manifests.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use toml::{Table, Value};

/// A dependency is refused if its name holds one of these words.
type Banned = &'static [&'static str];

const NOT_IN_RUNTIME: Banned = &["gltf", "clap", "indicatif", "rayon", "crossbeam", "thread", "tokio"];
const NOT_IN_BAKE: Banned = &["gltf", "clap", "indicatif"];

/// Each uses only those before it.
const ORDER: [(&str, Banned); 5] = [
    ("navbake-formats", NOT_IN_RUNTIME),
    ("navbake-core", NOT_IN_RUNTIME),
    ("navbake-runtime", NOT_IN_RUNTIME),
    ("navbake-bake", NOT_IN_BAKE),
    ("navbake-cli", &[]),
];

pub struct Crate {
    pub name: String,
    manifest: PathBuf,
    is_published: bool,
    /// Those of its tests are left out.
    dependencies: Vec<Dependency>,
    /// The first file of its library and of its program.
    pub roots: Vec<PathBuf>,
}

struct Dependency {
    name: String,
    is_optional: bool,
}

impl Crate {
    pub fn uses(&self, name: &str) -> bool {
        self.dependencies.iter().any(|dependency| dependency.name == name)
    }

    /// Whether every game links it.
    pub fn is_in_runtime(&self) -> bool {
        ORDER.contains(&(self.name.as_str(), NOT_IN_RUNTIME))
    }
}

pub fn read(workspace: &Path) -> anyhow::Result<Vec<Crate>> {
    let manifest = Value::Table(read_toml(&workspace.join("Cargo.toml"))?);
    let table = manifest.get("workspace").context("Cargo.toml has no [workspace]")?;
    let members = table.get("members").and_then(Value::as_array).context("the workspace has no members")?;
    let folders = members.iter().filter_map(Value::as_str).map(|member| workspace.join(member));
    folders.map(|folder| read_crate(&folder, table.get("dependencies"))).collect()
}

fn read_toml(path: &Path) -> anyhow::Result<Table> {
    let read = || anyhow::Ok(fs::read_to_string(path)?.parse()?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// `shared` is the workspace's table of dependencies.
fn read_crate(folder: &Path, shared: Option<&Value>) -> anyhow::Result<Crate> {
    let path = folder.join("Cargo.toml");
    let manifest = Value::Table(read_toml(&path)?);
    let package = |key| manifest.get("package").and_then(|package| package.get(key));
    let name =
        package("name").and_then(Value::as_str).with_context(|| format!("{} has no name", path.display()))?;

    let platforms = manifest.get("target").and_then(Value::as_table).into_iter().flat_map(Table::values);
    let mut dependencies = Vec::new();
    for section in platforms.chain([&manifest]) {
        let tables =
            ["dependencies", "build-dependencies"].map(|key| section.get(key).and_then(Value::as_table));
        for (key, entry) in tables.into_iter().flatten().flatten() {
            let origin = if entry.get("workspace").is_some() {
                shared.and_then(|all| all.get(key))
            } else {
                Some(entry)
            };
            let renamed = origin.and_then(|origin| origin.get("package")).and_then(Value::as_str);
            let is_optional = entry.get("optional").and_then(Value::as_bool) == Some(true);
            dependencies.push(Dependency { name: renamed.unwrap_or(key).to_owned(), is_optional });
        }
    }

    let roots = ["src/lib.rs", "src/main.rs"].map(|root| folder.join(root));
    let roots: Vec<_> = roots.into_iter().filter(|root| root.exists()).collect();
    ensure!(!roots.is_empty(), "{name} has neither src/lib.rs nor src/main.rs");
    let is_published = package("publish").and_then(Value::as_bool) != Some(false);
    Ok(Crate { name: name.to_owned(), manifest: path, is_published, dependencies, roots })
}

pub fn faults(crates: &[Crate]) -> Vec<String> {
    let row_of = |name: &str| ORDER.iter().position(|(listed, _)| *listed == name);
    let mut faults = Vec::new();
    for member in crates {
        let mut fault =
            |text: String| faults.push(format!("{}: {} {text}", member.manifest.display(), member.name));
        let Some(row) = row_of(&member.name) else {
            if member.is_published {
                fault("has no place in the order of the crates; give it one in scripts/layers".into());
            }
            continue;
        };
        for Dependency { name, is_optional } in &member.dependencies {
            if crates.iter().any(|other| other.name == *name) {
                if row_of(name).is_none_or(|other| other >= row) {
                    fault(format!("must not use {name}, which does not come before it"));
                }
            } else if ORDER[row].1.iter().any(|word| name.contains(word)) {
                fault(format!("must not link {name}"));
            } else if member.name == "navbake-bake" && name == "rayon" && !is_optional {
                fault("must build without rayon; make it optional".into());
            }
        }
    }
    faults
}
