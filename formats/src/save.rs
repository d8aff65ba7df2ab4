//! The sections of a saved world.

use std::io::Cursor;

use bytes::Bytes;

use crate::container::{FileKind, Reader, Writer, tables};
use crate::records::{SavedShape, SavedState, SavedWorld, Triangle};
use crate::{Checksums, Compression, LoadError, WriteError};

/// The version of the saved worlds that this release writes.
pub const SAVE_VERSION: u32 = 1;

const SAVE: FileKind = FileKind { name: "saved world", magic: *b"\x89NAVSAV\n", version: SAVE_VERSION };

tables! {
    /// How a world differs from its map.
    SaveTables {
        /// Exactly one record.
        1 world: SavedWorld,
        /// All names, in UTF-8.
        2 text: u8,
        /// Baked obstacles that changed.
        3 states: SavedState,
        /// Shapes placed in play, sorted by handle.
        4 shapes: SavedShape,
        /// The meshes of those shapes.
        5 triangles: Triangle,
    }
}

impl SaveTables {
    /// Verifies and reads a saved world.
    pub fn read(bytes: &[u8]) -> Result<Self, LoadError> {
        Self::read_from(&Reader::new(Bytes::copy_from_slice(bytes), &SAVE, Checksums::Verify)?, 0)
    }

    /// The bytes of the saved world.
    pub fn to_bytes(&self) -> Result<Vec<u8>, WriteError> {
        let mut file = Writer::default();
        self.add_to(&mut file, 0);
        let mut out = Cursor::new(Vec::new());
        file.finish(&SAVE, Compression::None, &mut out)?;
        Ok(out.into_inner())
    }
}
