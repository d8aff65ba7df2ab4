//! The squares of a walker's lattice, as a world has them.

use navbake_formats::records::NONE;

use super::snap::snap_to_free;
use crate::map::AgentId;
use crate::walk::{Ground, Square};
use crate::world::World;

/// The square of a walker at `position`: the one under it, or else the nearest that it gets to.
#[inline]
pub fn locate(ground: &mut Ground, world: &World, position: [f32; 3]) -> Option<Square> {
    ground.square_of_feet(position).or_else(|| {
        let free = snap_to_free(world, ground.space, position)?;
        ground.square_near(free.point)
    })
}

impl World {
    /// The middle of the floor of every cell that a walker can stand in now. Empty for a flyer.
    ///
    /// This reads the whole map, so it is for tools and debug drawing. Cells in pockets are left out.
    pub fn walkable_cells(&self, agent: AgentId) -> Vec<[f32; 3]> {
        let mut centres = Vec::new();
        let Some(space) = &self.space(agent) else { return centres };
        let Some(mut ground) = Ground::of(space) else { return centres };
        let baked = (0..space.directory.cells.len()).filter_map(|index| space.directory.place(index));
        for cell in baked.flat_map(|place| space.cells_in(place.span)) {
            let is_in_room = |piece| cell.piece(piece).is_some_and(|piece| piece.sector != NONE);
            for free in cell.boxes().filter(|free| is_in_room(free.piece)) {
                let free = free.span.intersection(cell.place.span);
                ground.for_each_square_in(free, |centre| centres.push(centre));
            }
        }
        centres
    }
}
