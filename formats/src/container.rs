//! The frame around the sections: header, section table and checksums.

use std::alloc::Layout;
use std::io::{self, Seek, SeekFrom, Write};

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, pod_read_unaligned};
use bytes::Bytes;

use crate::section::{self, MAX_SECTION_BYTES};
use crate::{LoadError, Table, WriteError};

/// Sections start on cache lines, so that a brick is one line.
const ALIGNMENT: u64 = 64;
const SECTION_VERSION: u16 = 1;
const RAW: u16 = 0;
const ZSTD: u16 = 1;
/// What one thread packs at a time: small enough that a large section keeps many busy.
#[cfg(feature = "compress")]
const JOB_BYTES: u32 = 4 << 20;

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

fn front_length(sections: u32) -> u64 {
    (HEADER as u64 + u64::from(sections) * size_of::<Entry>() as u64).next_multiple_of(ALIGNMENT)
}

fn front_checksum(front: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&front[..HEADER - 4]);
    hasher.update(&front[HEADER..]);
    hasher.finalize()
}

/// What the compressed sections unpack to and the most that they may, if that is less.
///
/// Even an empty plain shrinks by only 50 times. zstd can do 32,768, and so make gigabytes of a tiny file.
fn unpacked_excess(entries: &[Entry], file_length: u64) -> Option<(u64, u64)> {
    let compressed = entries.iter().filter(|entry| entry.encoding == ZSTD);
    let bytes = compressed.map(|entry| u64::from(entry.archive_length)).sum();
    let limit = file_length.saturating_mul(1000).max(64 << 20);
    (bytes > limit).then_some((bytes, limit))
}

/// A file whose frame has been checked.
pub(crate) struct Reader {
    bytes: Bytes,
    entries: Vec<Entry>,
    pub version: u32,
}

impl Reader {
    pub fn new(bytes: Bytes, kind: &FileKind, checksums: Checksums) -> Result<Self, LoadError> {
        let header = read_header(&bytes, kind)?;
        let front = usize::try_from(front_length(header.sections)).ok().and_then(|end| bytes.get(..end));
        let front = front.filter(|front| front_checksum(front) == header.checksum);
        let front = front.ok_or(LoadError::damaged("the header", "fails its checksum"))?;
        let entries = front[HEADER..].chunks_exact(size_of::<Entry>()).take(header.sections as usize);
        let entries: Vec<Entry> = entries.map(pod_read_unaligned).collect();
        check_sections(&bytes, front.len(), &entries, checksums)?;
        if let Some((bytes, limit)) = unpacked_excess(&entries, header.length) {
            return Err(LoadError::TooLarge { what: "bytes of unpacked sections", found: bytes, limit });
        }
        Ok(Self { bytes: aligned(bytes)?, entries, version: header.version })
    }

    /// Sets a table's bytes. This is not generic, so that a game links it once.
    pub fn fill(&self, bytes: &mut Bytes, record: Layout, key: SectionKey) -> Result<(), LoadError> {
        *bytes = self.records(key, record.size())?;
        let is_whole =
            bytes.len().is_multiple_of(record.size()) && bytes.as_ptr().addr().is_multiple_of(record.align());
        if is_whole || bytes.is_empty() {
            Ok(())
        } else {
            Err(LoadError::damaged(key.name, "is not a whole array"))
        }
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
    checksums: Checksums,
) -> Result<(), LoadError> {
    let misplaced = || LoadError::damaged("the section table", "does not match the file");
    let mut rest = &bytes[start..];
    for entry in entries {
        let padded = entry.stored_length.checked_next_multiple_of(ALIGNMENT).and_then(|n| n.try_into().ok());
        let in_place = entry.offset == (bytes.len() - rest.len()) as u64;
        let split = padded.filter(|_| in_place).and_then(|length| rest.split_at_checked(length));
        let (stored, after) = split.ok_or_else(misplaced)?;
        if checksums == Checksums::Verify && crc32fast::hash(stored) != entry.checksum {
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

/// Collects the tables of a file, then writes them.
#[derive(Default)]
pub(crate) struct Writer<'a> {
    sections: Vec<(SectionKey, usize, &'a [u8])>,
}

impl<'a> Writer<'a> {
    pub fn table<T: Pod>(&mut self, key: SectionKey, table: &'a Table<T>) {
        if !table.is_empty() {
            self.sections.push((key, size_of::<T>(), table.bytes()));
        }
    }

    /// Returns the length of the file.
    pub fn finish(
        self,
        kind: &FileKind,
        compression: Compression,
        out: &mut (impl Write + Seek),
    ) -> Result<u64, WriteError> {
        let sections = self.sections.len() as u32;
        let mut length = front_length(sections);
        let mut front = vec![0; length as usize];
        out.write_all(&front)?;
        let mut entries = Vec::new();
        for (key, record_size, records) in self.sections {
            let entry =
                Entry { offset: length, ..write_section(key, record_size, records, compression, out)? };
            length += entry.stored_length.next_multiple_of(ALIGNMENT);
            entries.push(entry);
        }
        if unpacked_excess(&entries, length).is_some() {
            return Err(WriteError::TooRepetitive);
        }
        let mut header =
            Header { magic: kind.magic, version: kind.version, sections, length, reserved: 0, checksum: 0 };
        front[..HEADER].copy_from_slice(bytes_of(&header));
        front[HEADER..][..size_of_val(&*entries)].copy_from_slice(cast_slice(&entries));
        header.checksum = front_checksum(&front);
        front[..HEADER].copy_from_slice(bytes_of(&header));
        out.seek(SeekFrom::Start(0))?;
        out.write_all(&front)?;
        out.flush()?;
        Ok(length)
    }
}

fn write_section(
    key: SectionKey,
    record_size: usize,
    records: &[u8],
    compression: Compression,
    out: &mut dyn Write,
) -> Result<Entry, WriteError> {
    if records.len() as u64 > MAX_SECTION_BYTES {
        return Err(WriteError::SectionTooLarge { section: key.name, bytes: records.len() as u64 });
    }
    let mut stored = Tally::new(out);
    let (encoding, archive_length) = match compression {
        Compression::None => {
            section::archive(records, record_size, &mut stored)?;
            (RAW, stored.length)
        }
        #[cfg(feature = "compress")]
        Compression::Zstd { threads } => {
            let mut encoder = zstd::Encoder::new(&mut stored, 9)?;
            // With no worker at all, zstd gives other bytes.
            encoder.multithread(threads.max(1))?;
            encoder.set_parameter(zstd::zstd_safe::CParameter::JobSize(JOB_BYTES))?;
            let mut archive = Tally::new(&mut encoder);
            section::archive(records, record_size, &mut archive)?;
            let length = archive.length;
            encoder.finish()?;
            (ZSTD, length)
        }
    };
    let stored_length = stored.length;
    let padding = stored_length.next_multiple_of(ALIGNMENT) - stored_length;
    stored.write_all(&[0; ALIGNMENT as usize][..padding as usize])?;
    Ok(Entry {
        kind: key.kind,
        layer: key.layer,
        version: SECTION_VERSION,
        encoding,
        offset: 0,
        stored_length,
        archive_length: archive_length as u32,
        checksum: stored.checksum.finalize(),
    })
}

/// Counts and checksums what passes through.
struct Tally<'a> {
    out: &'a mut dyn Write,
    length: u64,
    checksum: crc32fast::Hasher,
}

impl<'a> Tally<'a> {
    fn new(out: &'a mut dyn Write) -> Self {
        Self { out, length: 0, checksum: crc32fast::Hasher::new() }
    }
}

impl Write for Tally<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes)?;
        self.length += written as u64;
        self.checksum.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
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
                // Filled in place, so that a failure has one value to drop and a game less code.
                let mut tables = Self::default();
                $(
                    let key = SectionKey { name: stringify!($field), kind: $kind, layer };
                    file.fill(tables.$field.bytes_mut(), std::alloc::Layout::new::<$record>(), key)?;
                )*
                Ok(tables)
            }

            fn add_to<'a>(&'a self, file: &mut $crate::container::Writer<'a>, layer: u16) {
                use $crate::container::SectionKey;
                $(file.table(SectionKey { name: stringify!($field), kind: $kind, layer }, &self.$field);)*
            }
        }
    };
}
pub(crate) use tables;
