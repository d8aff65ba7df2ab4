//! Opens maps from files and from bytes.

use std::{fs::File, io, path::Path};

use navbake_formats::{Bytes, Checksums, LoadError, MapTables};

use super::{Map, map_from_tables};

/// Ways to open a map, for when [`Map::open`] and [`Map::from_bytes`] are not right.
#[derive(Debug, Clone)]
#[must_use]
pub struct OpenOptions {
    checksums: Checksums,
}

impl Default for OpenOptions {
    fn default() -> Self {
        Self { checksums: Checksums::Verify }
    }
}

impl OpenOptions {
    /// The defaults: checksums are verified.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to read the whole file and verify its checksums.
    ///
    /// Without that, an uncompressed map of any size opens in constant time. A damaged one may then give
    /// wrong answers, though never a panic. The exception to the constant time is a map of format 1 with
    /// walkers, whose ground is built as it opens.
    pub fn verify(mut self, verify: bool) -> Self {
        self.checksums = if verify { Checksums::Verify } else { Checksums::Skip };
        self
    }

    /// Like [`Map::open`], with these options.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Map, LoadError> {
        let mut file = File::open(path)?;
        if file.metadata()?.is_dir() {
            return Err(io::Error::from(io::ErrorKind::IsADirectory).into());
        }
        #[allow(unsafe_code)]
        // SAFETY: The mapping is only read. It is sound while nobody writes to the file in place, which
        // `Map::open` asks of its caller and which the bake keeps to by renaming a new file over the old.
        let mapping = unsafe { memmap2::Mmap::map(&file) }?;
        match self.checksums {
            Checksums::Verify => self.map_of(MapTables::read_mapped(Bytes::from_owner(mapping), &mut file)?),
            Checksums::Skip => self.from_bytes(mapping),
        }
    }

    /// Like [`Map::from_bytes`], with these options.
    pub fn from_bytes(&self, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Map, LoadError> {
        self.map_of(MapTables::read(Bytes::from_owner(bytes), self.checksums)?)
    }

    fn map_of(&self, tables: MapTables) -> Result<Map, LoadError> {
        let map = map_from_tables(tables)?;
        Ok(if matches!(self.checksums, Checksums::Verify) { map.with_graphs_of_doors() } else { map })
    }
}

impl Map {
    /// Maps a `.navmap` file into memory and verifies its checksums.
    ///
    /// Verifying reads the file once, but only the pages that queries touch become resident.
    ///
    /// While the map is open, replace the file only by renaming another over it, as `navbake bake` does.
    /// Writing into a mapped file, as `cp` does, can crash its readers.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        OpenOptions::new().open(path)
    }

    /// Opens a map from memory, such as a `Vec<u8>` from a pak file or `include_bytes!`.
    ///
    /// Bytes that start on a multiple of 8 are used in place. Others are copied once.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, LoadError> {
        OpenOptions::new().from_bytes(bytes)
    }
}
