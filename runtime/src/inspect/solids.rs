//! What stops a ray.

use std::fmt;

use glam::IVec3;
use navbake_core::grid::{BLOCK, BLOCK_SHIFT, Bricks, Rows, Span, cover};

use super::window::Window;
use crate::map::ObstacleId;
use crate::space::Owner;
use crate::world::World;

/// Some voxels of one solid. See [`World::solids_in`].
#[derive(Clone)]
#[non_exhaustive]
pub struct SolidPart<'a> {
    /// The door, window, prop or added obstacle. `None` for the static geometry.
    pub obstacle: Option<ObstacleId>,
    window: Window<'a>,
    block: IVec3,
    bricks: Bricks<'a>,
}

impl<'a> SolidPart<'a> {
    /// The least and the greatest corner of each of its boxes, in metres.
    pub fn boxes(&self) -> impl Iterator<Item = [[f32; 3]; 2]> + use<'a> {
        let window = self.window;
        let spans = cover(&self.voxels(), self.block << BLOCK_SHIFT, BLOCK as usize);
        spans.into_iter().filter_map(move |span| window.clip(span))
    }

    fn voxels(&self) -> Rows {
        let mut rows = self.bricks.to_rows();
        rows &= &Rows::of(self.window.voxels.moved(-(self.block << BLOCK_SHIFT)));
        rows
    }

    fn is_empty(&self) -> bool {
        let block = Span::of_block(self.block);
        let is_whole = self.window.voxels.intersection(block) == block;
        if is_whole { self.bricks.is_empty() } else { self.voxels().is_empty() }
    }
}

impl fmt::Debug for SolidPart<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SolidPart").field("obstacle", &self.obstacle).finish_non_exhaustive()
    }
}

impl World {
    /// The solid voxels between a least and a greatest corner, as they stand now: all that
    /// [`World::ray_cast`] can hit there.
    ///
    /// Where two solids overlap, both are listed. The boxes are cut to the voxels that `bounds` touches. How
    /// a solid is divided into parts and boxes, and their order, can change in any release.
    ///
    /// Empty if `bounds` is inside out or has a NaN.
    pub fn solids_in(&self, bounds: [[f32; 3]; 2]) -> impl Iterator<Item = SolidPart<'_>> {
        let (map, solids) = (self.map(), self.solids());
        let window = Window::new(map.layout(), bounds, map.layout().extent);
        // Merged cells have no baked solids.
        let places = window.baked_cells(solids.directory).filter_map(|index| solids.directory.place(index));
        let mut blocks = solids.blocks_with_shapes(window.voxels.blocks());
        blocks.extend(places.filter(|place| !place.merged).map(|place| place.origin >> BLOCK_SHIFT));
        blocks.sort_unstable_by_key(IVec3::to_array);
        blocks.dedup();
        blocks.into_iter().flat_map(move |block| {
            let mut parts = Vec::new();
            solids.for_each_standing(block, |owner, bricks| {
                let obstacle = match owner {
                    Owner::Static => None,
                    Owner::Prop(index) => map.obstacle_id(index),
                    Owner::Leaf(gate) => map.obstacle_id(gate.door()),
                    Owner::Added(id) => Some(id),
                };
                parts.push(SolidPart { obstacle, window, block, bricks });
            });
            parts.retain(|part| !part.is_empty());
            parts
        })
    }
}
