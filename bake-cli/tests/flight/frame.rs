//! Edits the frame of a file from its documented layout, and makes its checksums valid again.

use std::ops::Range;

pub const VERSION: usize = 8;
const SECTIONS: usize = 12;
const CHECKSUM: usize = 28;
/// The size of the header, and of each entry of the section table after it.
const RECORD: usize = 32;

fn number(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize
}

/// Where each entry of the section table starts. Its first two bytes are its kind.
pub fn entries(bytes: &[u8]) -> Vec<usize> {
    (1..=number(bytes, SECTIONS)).map(|index| index * RECORD).collect()
}

/// The bytes of an entry's section, without padding.
pub fn section(bytes: &[u8], entry: usize) -> Range<usize> {
    let start = number(bytes, entry + 8);
    start..start + number(bytes, entry + 16)
}

/// Passes over what a damaged frame puts outside the file.
pub fn reseal(bytes: &mut [u8]) {
    let front = ((number(bytes, SECTIONS) + 1) * RECORD).next_multiple_of(64);
    if front > bytes.len() {
        return;
    }
    for entry in entries(bytes) {
        let Range { start, end } = section(bytes, entry);
        let checksum = crc32(bytes.get(start..end.next_multiple_of(64)).unwrap_or_default());
        bytes[entry + CHECKSUM..][..4].copy_from_slice(&checksum);
    }
    let checksum = crc32(&[&bytes[..CHECKSUM], &bytes[RECORD..front]].concat());
    bytes[CHECKSUM..RECORD].copy_from_slice(&checksum);
}

/// The same file with one more section, of a kind that no release knows.
pub fn with_unknown_section(bytes: &[u8]) -> Vec<u8> {
    let (old, table_end) = (entries(bytes), (entries(bytes).len() + 1) * RECORD);
    let (first, front) = (section(bytes, RECORD).start, (table_end + RECORD).next_multiple_of(64));
    let mut file = bytes[..table_end].to_vec();
    file.resize(front, 0);
    file.extend(&bytes[first..]);
    let start = file.len();
    file.extend([0xa5; 64]);
    let mut put = |at: usize, value: usize| file[at..at + 4].copy_from_slice(&(value as u32).to_le_bytes());
    old.iter().for_each(|&entry| put(entry + 8, section(bytes, entry).start - first + front));
    let fields = [(0, 60_000), (4, 99), (8, start), (16, 64), (24, 64)];
    fields.into_iter().for_each(|(field, value)| put(table_end + field, value));
    put(SECTIONS, old.len() + 1);
    put(16, start + 64);
    reseal(&mut file);
    file
}

fn crc32(bytes: &[u8]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}
