//! Stores a map as the bytes of a `.navmap` file.

use std::io::{self, Cursor, Seek, SeekFrom, Write};

use navbake_runtime::Map;
use navbake_runtime::internals::tables_of;

/// How a map is stored.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compression {
    /// Ready to be used in place.
    #[default]
    None,
    /// Smaller, and unpacked into memory when opened. It needs the `compress` feature, and starts threads.
    #[cfg(feature = "compress")]
    Zstd,
}

/// Why a map was not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The destination refused the bytes.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The map compresses so well that no reader would trust it.
    #[error("the map shrinks by more than the limit of 1,000 times; write it without compression")]
    TooRepetitive,
    /// One of the map's tables is over 2 GiB.
    #[error("a table of the map needs {bytes} bytes and the limit is 2 GiB; raise voxel_size")]
    #[non_exhaustive]
    TooLarge {
        /// The size of that table.
        bytes: u64,
    },
}

/// The bytes of a `.navmap` file, for [`Map::from_bytes`].
pub fn to_bytes(map: &Map, compression: Compression) -> Result<Vec<u8>, WriteError> {
    let mut bytes = Vec::new();
    write(map, compression, Cursor::new(&mut bytes))?;
    Ok(bytes)
}

/// Writes a `.navmap` file from where `out` stands, and leaves `out` at its end. Returns its length in bytes.
///
/// Do not write into a file that is open as a [`Map`]: write beside it, then rename.
pub fn write(map: &Map, compression: Compression, mut out: impl Write + Seek) -> Result<u64, WriteError> {
    use navbake_formats::{Compression as Stored, WriteError as Refusal};
    let compression = match compression {
        Compression::None => Stored::None,
        #[cfg(feature = "compress")]
        Compression::Zstd => Stored::Zstd { threads: crate::work::threads::count() as u32 },
    };
    let mut file = Embedded { start: out.stream_position()?, out };
    let length = tables_of(map).write(compression, &mut file).map_err(|refusal| match refusal {
        Refusal::Io(error) => WriteError::Io(error),
        Refusal::TooRepetitive => WriteError::TooRepetitive,
        Refusal::SectionTooLarge { bytes, .. } => WriteError::TooLarge { bytes },
        other => WriteError::Io(io::Error::other(other)),
    })?;
    file.seek(SeekFrom::Start(length))?;
    Ok(length)
}

/// A file within another. The header is written last, and must not land on what came before the map.
struct Embedded<W> {
    out: W,
    start: u64,
}

impl<W: Write> Write for Embedded<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl<W: Seek> Seek for Embedded<W> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let to = match to {
            SeekFrom::Start(offset) => SeekFrom::Start(self.start + offset),
            relative => relative,
        };
        Ok(self.out.seek(to)?.saturating_sub(self.start))
    }
}
