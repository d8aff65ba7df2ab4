//! The one place that writes files. It replaces them atomically, and never somebody's work.

mod content;
mod guard;
mod plan_rulers;

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use navbake_formats::Compression;
use navbake_runtime::Map;
use navbake_runtime::internals::tables_of;

pub use self::guard::{Kind, ensure_replaceable, is_same_file, resolve};

const DRAFT_PREFIX: &str = ".navbake-";
const DRAFT_SUFFIX: &str = ".draft";

/// Writes a map, and returns its length in bytes.
pub fn write_map(map: &Map, path: &Path, compress: bool) -> anyhow::Result<u64> {
    let (bytes, draft) = draft_map(map, path, compress)?;
    draft.commit()?;
    Ok(bytes)
}

/// Like [`write_map`], but leaves it to the caller to put the file in its place.
pub fn draft_map<'a>(map: &Map, path: &'a Path, compress: bool) -> anyhow::Result<(u64, Draft<'a>)> {
    Draft::write(path, Kind::Map, |file| Ok(tables_of(map).write(compression(compress), file)?))
}

/// The length in bytes that a map's file would have.
pub fn map_length(map: &Map, compress: bool) -> anyhow::Result<u64> {
    Ok(tables_of(map).write(compression(compress), &mut io::empty())?)
}

fn compression(compress: bool) -> Compression {
    if compress {
        Compression::Zstd { threads: rayon::current_num_threads() as u32 }
    } else {
        Compression::None
    }
}

/// Writes a file that must not exist yet.
pub fn create(path: &Path, text: &str) -> anyhow::Result<()> {
    let write = || {
        let mut draft = draft_beside(path)?;
        draft.write_all(text.as_bytes())?;
        draft.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

fn draft_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    remove_abandoned_drafts(folder);
    // `create_new` gives the usual permissions; a temporary file's would be private.
    let draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .suffix(DRAFT_SUFFIX)
        .make_in(folder, |path| File::create_new(path))?;
    // Where files cannot be locked, no draft ever seems abandoned.
    _ = draft.as_file().lock();
    Ok(draft)
}

/// A killed writer leaves its draft behind, and the system drops its lock. Failing to tidy stops nothing.
fn remove_abandoned_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_draft =
            name.to_str().is_some_and(|name| name.starts_with(DRAFT_PREFIX) && name.ends_with(DRAFT_SUFFIX));
        if is_draft && is_abandoned(&entry).unwrap_or(false) {
            _ = fs::remove_file(entry.path());
        }
    }
}

fn is_abandoned(draft: &fs::DirEntry) -> io::Result<bool> {
    let metadata = draft.metadata()?;
    // A new draft is empty, and for a moment not locked yet.
    let is_old = metadata.modified()?.elapsed().is_ok_and(|age| age > Duration::from_secs(3600));
    Ok(metadata.is_file() && (metadata.len() > 0 || is_old) && File::open(draft.path())?.try_lock().is_ok())
}

/// Writes beside `path`, then renames. Whatever fails, and whoever has the old file mapped, it stays whole.
pub fn replace<R>(
    path: &Path,
    kind: Kind,
    write: impl FnOnce(&mut BufWriter<&File>) -> anyhow::Result<R>,
) -> anyhow::Result<R> {
    let (result, draft) = Draft::write(path, kind, write)?;
    draft.commit()?;
    Ok(result)
}

/// A whole file that has yet to take its place. Dropping it leaves no trace.
pub struct Draft<'a> {
    file: tempfile::NamedTempFile,
    kind: Kind,
    /// As the user gave it.
    path: &'a Path,
    /// Through a symbolic link, the file is replaced and the link kept.
    target: PathBuf,
}

impl<'a> Draft<'a> {
    pub fn write<R>(
        path: &'a Path,
        kind: Kind,
        write: impl FnOnce(&mut BufWriter<&File>) -> anyhow::Result<R>,
    ) -> anyhow::Result<(R, Self)> {
        let write_beside = || {
            // Resolving drops a final slash, and would make a file of the folder's name.
            anyhow::ensure!(!path.to_string_lossy().ends_with(std::path::is_separator), "it names a folder");
            let target = resolve(path);
            guard::refuse_foreign(&target, kind)?;
            let file = draft_beside(&target)?;
            let mut out = BufWriter::with_capacity(1 << 16, file.as_file());
            let result = write(&mut out)?;
            out.into_inner().map_err(io::IntoInnerError::into_error)?;
            Ok((result, Self { file, kind, path, target }))
        };
        write_beside().with_context(|| format!("cannot write {}", path.display()))
    }

    /// Replaces the old file unless that has the same bytes, and tells whether it did.
    pub fn update(self) -> anyhow::Result<bool> {
        if have_equal_bytes(self.file.as_file(), &self.target).unwrap_or(false) {
            return Ok(false);
        }
        self.commit().map(|()| true)
    }

    fn commit(mut self) -> anyhow::Result<()> {
        // A cache that a crash leaves unfinished fails its checksums, which costs only time.
        let synced = if self.kind == Kind::Cache { Ok(()) } else { self.file.as_file().sync_all() };
        // Unlike `persist`, this asks Windows to replace even a file that is open.
        let renamed = synced.and_then(|()| fs::rename(self.file.path(), &self.target));
        self.file.disable_cleanup(renamed.is_ok());
        renamed.map_err(with_advice).with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// Where Windows will not replace a file that is open, all that it says is "Access is denied".
fn with_advice(error: io::Error) -> anyhow::Error {
    const SHARING_VIOLATION: i32 = 32;
    let is_refusal =
        error.kind() == io::ErrorKind::PermissionDenied || error.raw_os_error() == Some(SHARING_VIOLATION);
    if cfg!(windows) && is_refusal {
        return anyhow::anyhow!(
            "Windows did not let it be replaced, so it is as it was. If a game has it open, close that or choose \
             another name: {error}"
        );
    }
    error.into()
}

/// Reads both a chunk at a time, as a map can be gigabytes.
fn have_equal_bytes(mut draft: &File, path: &Path) -> io::Result<bool> {
    const CHUNK: u64 = 1 << 20;
    let mut old = File::open(path)?;
    let (mut draft_chunk, mut old_chunk) = (Vec::new(), Vec::new());
    draft.rewind()?;
    loop {
        draft_chunk.clear();
        old_chunk.clear();
        draft.take(CHUNK).read_to_end(&mut draft_chunk)?;
        (&mut old).take(CHUNK).read_to_end(&mut old_chunk)?;
        if draft_chunk != old_chunk {
            return Ok(false);
        }
        if draft_chunk.is_empty() {
            return Ok(true);
        }
    }
}
