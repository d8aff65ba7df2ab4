//! Voxelizes the volumes that name sectors.

use glam::{IVec3, Vec3};
use navbake_core::grid::{Layout, OwnedBricks};
use navbake_core::kernels::Mesh;
use rustc_hash::FxHashMap;

use super::obstacles::Solid;
use crate::input::Part;
use crate::plan::MAX_SECTOR_BLOCKS;
use crate::report::BakeError;
use crate::work::Tasks;

/// The sector volumes, smallest first. Where they overlap, the earlier one wins.
#[derive(Default)]
pub struct Volumes {
    pub names: Vec<String>,
    /// For each block, the voxels of the volumes in it, each with its index.
    pub blocks: FxHashMap<IVec3, Vec<(u32, OwnedBricks)>>,
}

impl Volumes {
    pub fn of(parts: &[Part], layout: &Layout, tasks: &Tasks) -> Result<Self, BakeError> {
        let mut sized = tasks.long_pass().try_map(parts, |part| {
            let voxels = Solid::of(part.name, &watertight(part), layout, MAX_SECTOR_BLOCKS, false)?.voxels;
            let size: u64 = voxels.iter().map(|(_, bricks)| bricks.view().count()).sum();
            Ok((size, part.name, voxels))
        })?;
        sized.sort_by_key(|&(size, ..)| size);
        let mut volumes = Self::default();
        for (index, (_, name, voxels)) in (0..).zip(sized) {
            volumes.names.push(name.to_owned());
            for (block, bricks) in voxels {
                volumes.blocks.entry(block).or_default().push((index, bricks));
            }
        }
        Ok(volumes)
    }
}

/// A volume that has no closed shell stands for the box around it.
pub fn watertight(part: &Part) -> Mesh {
    let mesh = Mesh::new(part.triangles.to_vec());
    let Some([min, max]) = part.corners else { return mesh };
    if !mesh.shells.is_empty() {
        return mesh;
    }
    let mut cuboid = Mesh::cuboid([1.0; 3]);
    for corner in cuboid.triangles.as_flattened_mut() {
        *corner = Vec3::select(Vec3::from(*corner).cmplt(Vec3::ZERO), min.into(), max.into()).into();
    }
    cuboid
}
