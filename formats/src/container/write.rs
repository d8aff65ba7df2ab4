//! Writes tables as sections, and the frame around them.

use std::io::{self, Seek, SeekFrom, Write};

use bytemuck::{Pod, bytes_of, cast_slice};

use super::{
    ALIGNMENT, Compression, Entry, FileKind, HEADER, Header, RAW, SECTION_VERSION, SectionKey,
    front_checksum, front_length, unpacked_excess,
};
use crate::section::{self, MAX_SECTION_BYTES};
use crate::{Table, WriteError};

/// What one thread packs at a time: small enough that a large section keeps many busy.
#[cfg(feature = "compress")]
const JOB_BYTES: u32 = 4 << 20;
/// How hard zstd tries, on its scale of 1 to 22.
#[cfg(feature = "compress")]
const ZSTD_EFFORT: i32 = 9;

/// Collects the tables of a file, then writes them.
#[derive(Default)]
pub(crate) struct Writer<'a> {
    /// Each with the size of a record, and the records.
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
        // The front is written last, once the sections' lengths and checksums are known.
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
            let mut encoder = zstd::Encoder::new(&mut stored, ZSTD_EFFORT)?;
            // Each worker takes memory, and with none at all zstd gives other bytes.
            encoder.multithread(threads.min(records.len() as u32 / JOB_BYTES).max(1))?;
            encoder.set_parameter(zstd::zstd_safe::CParameter::JobSize(JOB_BYTES))?;
            let mut archive = Tally::new(&mut encoder);
            section::archive(records, record_size, &mut archive)?;
            let length = archive.length;
            encoder.finish()?;
            (super::ZSTD, length)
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
