//! One section: an rkyv archive of a flat array, raw or compressed.

use std::io::{self, Write};

use bytes::Bytes;
use rkyv::{Archive, Serialize, rancor::Failure, ser::writer::IoWriter, with::AsVec};

use crate::{LoadError, table::owned_bytes};

/// rkyv's offsets are 32-bit and signed; the rest is room for the root.
pub(crate) const MAX_SECTION_BYTES: u64 = (1 << 31) - 64;

// Cargo unifies features, so any crate in a game can change rkyv's layout under us.
const _: () = assert!(
    size_of::<rkyv::Archived<usize>>() == 4
        && align_of::<rkyv::Archived<u32>>() == 4
        && u32::from_ne_bytes([1, 0, 0, 0]) == 1,
    "navbake needs a little-endian target, and rkyv without `unaligned` or `pointer_width_16/64`"
);
const _RKYV_MUST_BE_LITTLE_ENDIAN: rkyv::Archived<u32> = rkyv::rend::u32_le::from_native(0);

#[derive(Archive, Serialize)]
struct Section<'a> {
    /// Lets a reader notice records of another layout.
    record_size: u32,
    #[rkyv(with = AsVec)]
    records: &'a [u8],
}

/// Writes `records` as an archive without copying them first.
pub(crate) fn archive(records: &[u8], record_size: usize, out: &mut dyn Write) -> io::Result<()> {
    let section = Section { record_size: record_size as u32, records };
    let mut out = KeepError { out, error: None };
    let written = rkyv::api::high::to_bytes_in::<_, Failure>(&section, IoWriter::new(&mut out)).is_ok();
    if written {
        Ok(())
    } else {
        Err(out.error.unwrap_or_else(|| io::Error::other("rkyv refused a section")))
    }
}

/// rkyv's errors carry no text in release builds, and "disk full" is worth reading.
struct KeepError<'a> {
    out: &'a mut dyn Write,
    error: Option<io::Error>,
}

impl Write for KeepError<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Err(error) = self.out.write_all(bytes) {
            let kind = error.kind();
            self.error = Some(error);
            return Err(kind.into());
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// The records inside an archive, in place. Takes constant time.
pub(crate) fn records(archive: &Bytes, record_size: usize) -> Option<Bytes> {
    let section = rkyv::access::<ArchivedSection, Failure>(archive).ok()?;
    (section.record_size.to_native() as usize == record_size).then(|| archive.slice_ref(&section.records))
}

/// A new buffer of `length` bytes, aligned for every record.
pub(crate) fn aligned_buffer(
    length: usize,
    fill: impl FnOnce(&mut [u8]) -> Result<(), LoadError>,
) -> Result<Bytes, LoadError> {
    let mut words = bytemuck::allocation::try_zeroed_vec::<u64>(length.div_ceil(8))
        .map_err(|()| LoadError::OutOfMemory { bytes: length as u64 })?;
    fill(&mut bytemuck::cast_slice_mut(&mut words)[..length])?;
    Ok(owned_bytes(words).slice(..length))
}

#[cfg(feature = "zstd")]
pub(crate) fn decompress(stored: &[u8], length: u64, name: &'static str) -> Result<Bytes, LoadError> {
    /// A zstd block takes at least 4 bytes and gives at most 128 KiB.
    const MAX_ZSTD_RATIO: u64 = (128 << 10) / 4;
    /// More than an archive adds to its records.
    const ROOT_BYTES: u64 = 32;
    if length > MAX_SECTION_BYTES + ROOT_BYTES || length > stored.len() as u64 * MAX_ZSTD_RATIO {
        return Err(LoadError::damaged(name, "declares an impossible size"));
    }
    aligned_buffer(length as usize, |buffer| match zstd::bulk::decompress_to_buffer(stored, buffer) {
        Ok(written) if written == buffer.len() => Ok(()),
        _ => Err(LoadError::damaged(name, "does not decompress")),
    })
}

#[cfg(not(feature = "zstd"))]
pub(crate) fn decompress(_: &[u8], _: u64, _: &'static str) -> Result<Bytes, LoadError> {
    Err(LoadError::CompressionUnsupported)
}
