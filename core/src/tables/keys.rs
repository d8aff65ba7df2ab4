//! The keys of baked obstacles, which are also their handles.

/// Set in the key of every baked obstacle, and in the handle of nothing that is added in play.
pub const BAKED_KEY: u64 = 1 << 63;

const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x100_0000_01b3;

/// The key of the baked obstacle with this name. It is the FNV-1a hash, which is fixed for good.
pub fn name_key(name: &str) -> u64 {
    let hash =
        name.bytes().fold(FNV_OFFSET_BASIS, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME));
    hash | BAKED_KEY
}
