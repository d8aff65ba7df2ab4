//! The libraries that navbake is measured against, each driven as a careful user would drive it.

pub mod dodgy;
pub mod grid_search;
pub mod recast;
pub mod rerecast;
pub mod voxel_astar;

/// The positions of the ones in a mask, lowest first.
fn set_bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (mask != 0).then(|| {
            let position = mask.trailing_zeros() as usize;
            mask &= mask - 1;
            position
        })
    })
}
