//! The voxels of a world's areas, block by block.

use std::sync::Arc;

use glam::IVec3;
use navbake_core::grid::OwnedBricks;
use navbake_core::kernels::AreaStamp;
use navbake_formats::records::Gate;
use rustc_hash::FxHashMap;

use crate::map::ObstacleId;

#[derive(Clone, Default)]
pub struct AreaVoxels {
    blocks: FxHashMap<IVec3, Vec<Arc<Stamp>>>,
}

#[derive(Clone)]
struct Stamp {
    id: ObstacleId,
    area: Gate,
    is_floor: bool,
    bricks: OwnedBricks,
}

impl AreaVoxels {
    pub fn add(&mut self, block: IVec3, id: ObstacleId, area: Gate, is_floor: bool, bricks: OwnedBricks) {
        self.blocks.entry(block).or_default().push(Arc::new(Stamp { id, area, is_floor, bricks }));
    }

    pub fn remove(&mut self, block: IVec3, id: ObstacleId) {
        let Some(stamps) = self.blocks.get_mut(&block) else { return };
        stamps.retain(|stamp| stamp.id != id);
        if stamps.is_empty() {
            self.blocks.remove(&block);
        }
    }

    /// Gives a shape another handle in a block.
    pub fn rename(&mut self, block: IVec3, [old, new]: [ObstacleId; 2]) {
        for stamp in self.blocks.get_mut(&block).into_iter().flatten().filter(|stamp| stamp.id == old) {
            Arc::make_mut(stamp).id = new;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    /// In no fixed order.
    pub fn of_block(&self, block: IVec3) -> impl Iterator<Item = AreaStamp<'_>> {
        let stamps = self.blocks.get(&block).into_iter().flatten();
        stamps.map(|stamp| AreaStamp {
            area: stamp.area,
            is_floor: stamp.is_floor,
            bricks: stamp.bricks.view(),
        })
    }
}
