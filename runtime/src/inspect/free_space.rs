//! Where an agent can be.

use std::fmt;

use navbake_core::cells::CellView;
use navbake_formats::records::NONE;

use super::window::Window;
use crate::map::{AgentId, SectorId};
use crate::space::OpenSpace;
use crate::world::World;

/// Equal for the parts of an agent's free space that reach each other.
///
/// Compare only those of one agent in one world, and only until that world changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ComponentId(u32);

/// Some connected free space of one agent, in one sector. See [`World::free_space_in`].
#[derive(Clone)]
#[non_exhaustive]
pub struct FreePart<'a> {
    /// Its sector. `None` in a pocket. Where a hole joins two, a part may lie a little in the other.
    pub sector: Option<SectorId>,
    /// What it reaches with the doors as they stand.
    pub component: ComponentId,
    /// What it reaches if the agent may open every door, as with [`Doors::all`](crate::Doors::all).
    pub component_through_doors: ComponentId,
    window: Window<'a>,
    cell: CellView<'a>,
    piece: u16,
}

impl<'a> FreePart<'a> {
    /// The least and the greatest corner of each of its boxes, in metres.
    pub fn boxes(&self) -> impl Iterator<Item = [[f32; 3]; 2]> + use<'a> {
        self.window.boxes_of(self.cell, self.piece)
    }
}

impl fmt::Debug for FreePart<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FreePart")
            .field("sector", &self.sector)
            .field("component", &self.component)
            .field("component_through_doors", &self.component_through_doors)
            .finish_non_exhaustive()
    }
}

impl World {
    /// An agent's free space between a least and a greatest corner, as it is now.
    ///
    /// A flyer's boxes are where its centre can be. A walker's cover where its feet can be, and may hold
    /// more than that. The boxes are cut to the voxels that `bounds` touches. How the space is divided into
    /// parts and boxes, and their order, can change in any release.
    ///
    /// Empty if the map has no such agent, or if `bounds` is inside out or has a NaN.
    pub fn free_space_in(&self, agent: AgentId, bounds: [[f32; 3]; 2]) -> impl Iterator<Item = FreePart<'_>> {
        self.space(agent).into_iter().flat_map(move |space| {
            let window = Window::new(space.layout, bounds, space.layout.bounds);
            let cells =
                window.baked_cells(space.directory).flat_map(move |index| cells_now(space, index, window));
            cells.flat_map(move |cell| {
                window.pieces_of(cell).filter_map(move |piece| self.free_part(&space, window, cell, piece))
            })
        })
    }

    /// `None` if a door's leaf stands in the piece.
    fn free_part<'a>(
        &self,
        space: &OpenSpace<'a>,
        window: Window<'a>,
        cell: CellView<'a>,
        piece: u16,
    ) -> Option<FreePart<'a>> {
        let open = space.open_piece_in(cell, piece)?;
        let component =
            |opens_all_doors| ComponentId(self.components(space.agent, opens_all_doors).of(&open));
        Some(FreePart {
            sector: (open.piece.sector != NONE).then_some(SectorId(open.piece.sector)),
            component: component(false),
            component_through_doors: component(true),
            window,
            cell,
            piece,
        })
    }
}

/// What has become of a baked cell. A change in play can split a box of empty blocks into several cells.
fn cells_now<'a>(
    space: OpenSpace<'a>,
    index: usize,
    window: Window,
) -> impl Iterator<Item = CellView<'a>> + use<'a> {
    let baked = space.directory.cell(&space.layer, index);
    let (unchanged, changed) = match baked {
        Some(cell) if space.patches.page(cell.place.id).is_some() => {
            (None, space.cells_in(cell.place.span.intersection(window.voxels)).collect())
        }
        _ => (baked, Vec::new()),
    };
    unchanged.into_iter().chain(changed)
}
