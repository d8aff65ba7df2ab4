//! Replaces files atomically.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::Path;

use anyhow::Context;
use navbake_formats::Compression;
use navbake_runtime::Map;
use navbake_runtime::internals::tables_of;

/// Writes a map, and returns its length in bytes.
pub fn write_map(map: &Map, path: &Path, compress: bool) -> anyhow::Result<u64> {
    let compression = if compress { Compression::Zstd } else { Compression::None };
    replace(path, |file| Ok(tables_of(map).write(compression, file)?))
}

/// Writes beside `path`, then renames. Whatever fails, and whoever has the old file mapped, it stays whole.
pub fn replace<R>(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> anyhow::Result<R>,
) -> anyhow::Result<R> {
    write_and_rename(path, write).with_context(|| format!("cannot write {}", path.display()))
}

fn write_and_rename<R>(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> anyhow::Result<R>,
) -> anyhow::Result<R> {
    // Through a symbolic link, replace the file and keep the link.
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    anyhow::ensure!(!path.exists() || path.is_file(), "it is not a regular file");
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // `create_new` gives the usual permissions; a temporary file's would be private.
    let draft =
        tempfile::Builder::new().prefix(".navbake-").make_in(folder, |path| File::create_new(path))?;
    let mut file = BufWriter::with_capacity(1 << 16, draft.as_file());
    let result = write(&mut file)?;
    file.into_inner().map_err(io::IntoInnerError::into_error)?.sync_all()?;
    draft.persist(path).map_err(|failure| failure.error)?;
    Ok(result)
}
