//! Checks a file's frame, and finds its tables.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use bytemuck::{Pod, pod_read_unaligned};
use bytes::Bytes;

use super::{
    ALIGNMENT, Checksums, Entry, FileKind, HEADER, Header, RAW, SECTION_VERSION, SectionKey, ZSTD,
    front_checksum, front_length, unpacked_excess,
};
use crate::{LoadError, Table, section};

/// A file is verified this many bytes at a time, which stay in the CPU's cache.
const CHUNK_BYTES: usize = 128 << 10;

/// A file whose frame has been checked.
pub(crate) struct Reader {
    bytes: Bytes,
    entries: Vec<Entry>,
    pub version: u32,
}

impl Reader {
    pub fn new(bytes: Bytes, kind: &FileKind, checksums: Checksums) -> Result<Self, LoadError> {
        Self::checked(bytes, kind, |bytes, section, checksum| {
            Ok(checksums == Checksums::Skip || crc32fast::hash(&bytes[section]) == checksum)
        })
    }

    /// Verifies the sections by reading them from `source`, which must hold the same bytes.
    pub fn verified_from(
        bytes: Bytes,
        kind: &FileKind,
        source: &mut (impl Read + Seek),
    ) -> Result<Self, LoadError> {
        let mut buffer = vec![0; CHUNK_BYTES.min(bytes.len())];
        Self::checked(bytes, kind, |_, section, checksum| {
            source.seek(SeekFrom::Start(section.start as u64))?;
            let mut hasher = crc32fast::Hasher::new();
            for start in section.clone().step_by(CHUNK_BYTES) {
                let chunk = &mut buffer[..CHUNK_BYTES.min(section.end - start)];
                source.read_exact(chunk)?;
                hasher.update(chunk);
            }
            Ok(hasher.finalize() == checksum)
        })
    }

    /// `is_sound` is asked whether each section of the bytes has its checksum.
    fn checked(
        bytes: Bytes,
        kind: &FileKind,
        mut is_sound: impl FnMut(&[u8], Range<usize>, u32) -> io::Result<bool>,
    ) -> Result<Self, LoadError> {
        let header = read_header(&bytes, kind)?;
        let front = usize::try_from(front_length(header.sections)).ok().and_then(|end| bytes.get(..end));
        let front = front.filter(|front| front_checksum(front) == header.checksum);
        let front = front.ok_or(LoadError::damaged("the header", "fails its checksum"))?;
        let entries = front[HEADER..].chunks_exact(size_of::<Entry>()).take(header.sections as usize);
        let entries: Vec<Entry> = entries.map(pod_read_unaligned).collect();
        check_sections(&bytes, front.len(), &entries, |section, checksum| {
            is_sound(&bytes, section, checksum)
        })?;
        if let Some((bytes, limit)) = unpacked_excess(&entries, header.length) {
            return Err(LoadError::TooLarge { what: "bytes of unpacked sections", found: bytes, limit });
        }
        Ok(Self { bytes: aligned(bytes)?, entries, version: header.version })
    }

    /// The table in a section, which is empty if the file has no such section.
    pub fn table<T: Pod>(&self, key: SectionKey) -> Result<Table<T>, LoadError> {
        let bytes = self.records(key, size_of::<T>())?;
        Table::from_bytes(bytes).ok_or(LoadError::damaged(key.name, "is not a whole array"))
    }

    fn records(&self, key: SectionKey, record_size: usize) -> Result<Bytes, LoadError> {
        // An empty table is not stored.
        let Some(entry) =
            self.entries.iter().find(|entry| (entry.kind, entry.layer) == (key.kind, key.layer))
        else {
            return Ok(Bytes::new());
        };
        if entry.version > SECTION_VERSION {
            return Err(LoadError::Newer { found: entry.version.into(), supported: SECTION_VERSION.into() });
        }
        let stored = self.bytes.slice(entry.offset as usize..(entry.offset + entry.stored_length) as usize);
        let archive = match entry.encoding {
            RAW => stored,
            ZSTD => section::decompress(&stored, entry.archive_length.into(), key.name)?,
            _ => return Err(LoadError::damaged(key.name, "has an unknown encoding")),
        };
        section::records(&archive, record_size).ok_or(LoadError::damaged(key.name, "is not a valid archive"))
    }
}

fn read_header(bytes: &[u8], kind: &FileKind) -> Result<Header, LoadError> {
    if bytes.iter().zip(&kind.magic).any(|(found, expected)| found != expected) {
        return Err(LoadError::Foreign { expected: kind.name });
    }
    let found = bytes.len() as u64;
    let header = bytes.get(..HEADER).ok_or(LoadError::WrongLength { expected: HEADER as u64, found })?;
    let header: Header = pod_read_unaligned(header);
    if header.version > kind.version {
        return Err(LoadError::Newer { found: header.version, supported: kind.version });
    }
    if header.length != found {
        return Err(LoadError::WrongLength { expected: header.length, found });
    }
    Ok(header)
}

/// The sections must tile the rest of the file, so that a checksum covers every byte.
fn check_sections(
    bytes: &[u8],
    start: usize,
    entries: &[Entry],
    mut is_sound: impl FnMut(Range<usize>, u32) -> io::Result<bool>,
) -> Result<(), LoadError> {
    let misplaced = || LoadError::damaged("the section table", "does not match the file");
    let mut rest = &bytes[start..];
    for entry in entries {
        let padded = entry.stored_length.checked_next_multiple_of(ALIGNMENT).and_then(|n| n.try_into().ok());
        let padded: usize = padded.ok_or_else(misplaced)?;
        if entry.offset != (bytes.len() - rest.len()) as u64 {
            return Err(misplaced());
        }
        let after = rest.get(padded..).ok_or_else(misplaced)?;
        if !is_sound(entry.offset as usize..bytes.len() - after.len(), entry.checksum)? {
            return Err(LoadError::damaged("a section", "fails its checksum"));
        }
        rest = after;
    }
    if rest.is_empty() { Ok(()) } else { Err(misplaced()) }
}

/// `include_bytes!` and slices of pak files can start anywhere; those are copied once.
fn aligned(bytes: Bytes) -> Result<Bytes, LoadError> {
    if bytes.as_ptr().cast::<u64>().is_aligned() {
        return Ok(bytes);
    }
    section::aligned_buffer(bytes.len(), |buffer| {
        buffer.copy_from_slice(&bytes);
        Ok(())
    })
}
