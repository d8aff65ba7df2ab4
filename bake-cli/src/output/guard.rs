//! Decides whether a file may be replaced.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, bail, ensure};

use super::content::{Content, identify};

/// The files that commands replace.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Map,
    /// What a bake leaves beside a map for the next one.
    Cache,
    Page,
    Overlay,
    Plan,
    Save,
    /// The names that a script gave to the obstacles of a save.
    SaveIds,
}

impl Kind {
    /// Whether only a file of this kind would have such a name. A `.glb` could as well be a scene, and a
    /// save has no usual name. Nobody asks for a cache, so it takes no name from an unknown file.
    fn owns_name(self, path: &Path) -> bool {
        let ending = match self {
            Self::Map => ".navmap",
            Self::Page => ".html",
            Self::Plan => ".png",
            Self::SaveIds => ".ids.json",
            Self::Overlay | Self::Save | Self::Cache => return false,
        };
        path.to_string_lossy().to_ascii_lowercase().ends_with(ending)
    }
}

/// Fails if writing to `path` would destroy somebody's work. Every write checks this again, so a command
/// calls it only to refuse before its long work starts.
pub fn ensure_replaceable(path: &Path, kind: Kind) -> anyhow::Result<()> {
    refuse_foreign(&resolve(path), kind).with_context(|| format!("cannot write {}", path.display()))
}

/// The content decides. Only where it says nothing does the name, so that a map can be baked again however
/// badly it is damaged. `path` must be resolved, or a link's name would speak for its target.
pub(super) fn refuse_foreign(path: &Path, kind: Kind) -> anyhow::Result<()> {
    const WAY_OUT: &str = "choose another name, or delete the file first";
    if !path.exists() {
        return Ok(());
    }
    ensure!(path.is_file(), "it is not a regular file");
    match identify(path, kind).context("cannot read it to see what it holds")? {
        Content::Blank => Ok(()),
        Content::Ours(found) if found == kind => Ok(()),
        _ if kind == Kind::Cache => bail!("it exists and is not a cache; move it or delete it"),
        // A script names its own saves, and must not replace the map that it runs on.
        _ if kind == Kind::Save => bail!("it exists and is not a saved world; {WAY_OUT}"),
        Content::Ours(_) => Ok(()),
        Content::Unknown if kind.owns_name(path) => Ok(()),
        Content::Unknown => bail!("it holds something that navbake did not write; {WAY_OUT}"),
        Content::Theirs(what) => bail!("it holds {what}, which navbake does not replace; {WAY_OUT}"),
    }
}

/// The file that a path leads to, whether or not it and its folders exist yet.
pub fn resolve(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut real = PathBuf::new();
    for part in absolute.components() {
        match part {
            Component::ParentDir => _ = real.pop(),
            Component::Normal(name) => {
                real.push(name);
                real = real.canonicalize().unwrap_or(real);
            }
            _ => real.push(part),
        }
    }
    real
}

/// Whether two paths lead to one existing file.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
