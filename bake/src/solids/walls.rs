//! What bounds rooms: the static geometry and closed leaves, but no props.

use glam::IVec3;
use navbake_core::cells::Place;
use navbake_core::grid::{BLOCK_SHIFT, Bricks};
use navbake_core::tables::Directory;

use super::Volumes;

pub struct Walls<'a> {
    pub directory: Directory<'a>,
    pub volumes: &'a Volumes,
}

impl<'a> Walls<'a> {
    /// The walls in a block. A leaf comes with its obstacle's index.
    pub fn at(&self, block: IVec3) -> impl Iterator<Item = (Option<u32>, Bricks<'a>)> + use<'a> {
        let walls = self.directory.stamps(block).filter(|&(owner, _)| owner.bounds_rooms());
        walls.map(|(owner, bricks)| (owner.obstacle(), bricks))
    }

    /// The walls in the blocks within `range` voxels of a place, each with its block's offset.
    pub fn around(&self, place: Place, range: i32) -> impl Iterator<Item = (IVec3, Bricks<'a>)> {
        let blocks = place.span.grown(range).blocks().points();
        blocks.flat_map(move |block| {
            self.at(block).map(move |(_, bricks)| (block - (place.origin >> BLOCK_SHIFT), bricks))
        })
    }

    /// The sector volumes in a block, each with its index.
    pub fn volumes_at(&self, block: IVec3) -> impl Iterator<Item = (u32, Bricks<'a>)> + use<'a> {
        self.volumes.blocks.get(&block).into_iter().flatten().map(|(index, bricks)| (*index, bricks.view()))
    }
}
