//! The keys of baked obstacles, areas and traversals, which are also their handles.

/// Set in the key of every baked obstacle, and in the handle of nothing that is added in play.
pub const BAKED_KEY: u64 = 1 << 63;

const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x100_0000_01b3;

/// The key of the baked obstacle with this name. It is the FNV-1a hash, which is fixed for good.
pub fn name_key(name: &str) -> u64 {
    key_of(name.bytes())
}

/// The key of the area node with this name. No text has the first byte, so an obstacle can have the same name.
pub fn area_key(name: &str) -> u64 {
    key_of([0xff].into_iter().chain(name.bytes()))
}

fn key_of(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(FNV_OFFSET_BASIS, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME)) | BAKED_KEY
}
