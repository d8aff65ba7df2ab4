//! The frame around the sections: header, section table and checksums.
//!
//! ```text
//! | header | entry | entry | .. | pad | section | pad | section | pad |
//! |<----------- the front ----------->|
//! ```
//!
//! The front has one checksum, and each section with its padding has another. `docs/format.md` has the fields.

mod read;
mod write;

use bytemuck::{Pod, Zeroable};

pub(crate) use self::read::Reader;
pub(crate) use self::write::Writer;

/// Sections start on cache lines, so that a brick is one line.
const ALIGNMENT: u64 = 64;
const SECTION_VERSION: u16 = 1;

// The encodings of a section.
const RAW: u16 = 0;
const ZSTD: u16 = 1;

/// A file may unpack to this many times its length. Even an empty plain shrinks by only 50 times, while
/// zstd can do 32,768, and so make gigabytes of a tiny file.
const MAX_UNPACK_RATIO: u64 = 1000;
/// Any file may unpack to this much.
const ALWAYS_UNPACKED_BYTES: u64 = 64 << 20;

/// Whether opening a file reads all of it to verify its checksums.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Checksums {
    /// Every byte is checked.
    Verify,
    /// Only the header and the section table are checked.
    Skip,
}

/// How sections are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Compression {
    /// Ready to be used in place.
    None,
    /// Unpacked into memory when the file is opened.
    #[cfg(feature = "compress")]
    Zstd {
        /// How many pack it. The bytes are the same for any number.
        threads: u32,
    },
}

/// What tells one kind of file from another.
pub(crate) struct FileKind {
    pub name: &'static str,
    pub magic: [u8; 8],
    pub version: u32,
}

/// Which table a section holds.
#[derive(Clone, Copy)]
pub(crate) struct SectionKey {
    pub name: &'static str,
    pub kind: u16,
    /// Tells apart sections of one kind, such as each agent's boxes.
    pub layer: u16,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    sections: u32,
    length: u64,
    reserved: u32,
    /// Of the header before this field, and of everything from there to the first section.
    checksum: u32,
}

/// One row of the section table.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    kind: u16,
    layer: u16,
    version: u16,
    encoding: u16,
    offset: u64,
    stored_length: u64,
    archive_length: u32,
    /// Of the stored bytes and the padding after them.
    checksum: u32,
}

const HEADER: usize = size_of::<Header>();

/// The length of the header and the section table, with their padding.
fn front_length(sections: u32) -> u64 {
    (HEADER as u64 + u64::from(sections) * size_of::<Entry>() as u64).next_multiple_of(ALIGNMENT)
}

fn front_checksum(front: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&front[..std::mem::offset_of!(Header, checksum)]);
    hasher.update(&front[HEADER..]);
    hasher.finalize()
}

/// If the compressed sections unpack to more than they may: those bytes, and the limit.
fn unpacked_excess(entries: &[Entry], file_length: u64) -> Option<(u64, u64)> {
    let compressed = entries.iter().filter(|entry| entry.encoding == ZSTD);
    let bytes = compressed.map(|entry| u64::from(entry.archive_length)).sum();
    let limit = file_length.saturating_mul(MAX_UNPACK_RATIO).max(ALWAYS_UNPACKED_BYTES);
    (bytes > limit).then_some((bytes, limit))
}

/// Declares a struct of tables, each stored as the section of the given kind.
macro_rules! tables {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $kind:literal $field:ident: $record:ty,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Default)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $crate::Table<$record>,)*
        }

        impl $name {
            fn read_from(file: &$crate::container::Reader, layer: u16) -> Result<Self, $crate::LoadError> {
                use $crate::container::SectionKey;
                Ok(Self {
                    $($field: file.table(SectionKey { name: stringify!($field), kind: $kind, layer })?,)*
                })
            }

            fn add_to<'a>(&'a self, file: &mut $crate::container::Writer<'a>, layer: u16) {
                use $crate::container::SectionKey;
                $(file.table(SectionKey { name: stringify!($field), kind: $kind, layer }, &self.$field);)*
            }
        }
    };
}
pub(crate) use tables;
