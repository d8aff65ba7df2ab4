//! The sections of a saved world.

use std::io::Cursor;

use bytes::Bytes;

use crate::container::{FileKind, Reader, Writer, tables};
use crate::records::{SavedArea, SavedShape, SavedState, SavedWorld, Traversal, Triangle, saved_states};
use crate::{Checksums, Compression, LoadError, WriteError};

/// The version of the saved worlds that this release writes. One that tells of no area and no traversal is
/// written as version 1.
pub const SAVE_VERSION: u32 = 2;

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
        /// Areas painted or moved in play, sorted by handle.
        6 areas: SavedArea,
        /// Traversals added in play, sorted by handle.
        7 traversals: Traversal,
        /// Lists of names, each in the text table.
        8 names: [u32; 2],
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
        let needs_version_2 = !self.areas.is_empty()
            || !self.traversals.is_empty()
            || self.states.iter().any(|saved| saved.state >= saved_states::AREA_GONE);
        let kind = FileKind { version: if needs_version_2 { SAVE_VERSION } else { 1 }, ..SAVE };
        file.finish(&kind, Compression::None, &mut out)?;
        Ok(out.into_inner())
    }
}
