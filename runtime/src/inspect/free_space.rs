//! Where an agent can be.

use std::fmt;

use glam::{IVec3, Vec3Swizzles};
use navbake_core::cells::CellView;
use navbake_core::grid::Span;
use navbake_core::ground::Gait;
use navbake_formats::records::{Gate, NONE};

use super::feet::{Columns, around_base};
use super::window::Window;
use crate::map::{AgentId, SectorId};
use crate::space::{OpenSpace, base_of};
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
    /// Its sector. `None` in a pocket.
    pub sector: Option<SectorId>,
    /// What it reaches with the doors as they stand.
    pub component: ComponentId,
    /// What it reaches if the agent may open every door, as with [`Doors::all`](crate::Doors::all).
    pub component_through_doors: ComponentId,
    window: Window<'a>,
    cell: CellView<'a>,
    piece: u16,
    world: &'a World,
    agent: AgentId,
    /// Whether its boxes are a walker's feet, and not the boxes that are stored.
    shows_feet: bool,
}

impl<'a> FreePart<'a> {
    /// The least and the greatest corner of each of its boxes, in metres.
    pub fn boxes(&self) -> impl Iterator<Item = [[f32; 3]; 2]> + use<'a> {
        let stored = (!self.shows_feet).then(|| self.window.boxes_of(self.cell, self.piece));
        let feet = self.shows_feet.then(|| self.feet());
        stored.into_iter().flatten().chain(feet.into_iter().flatten())
    }

    pub(super) fn gates(&self) -> &'a [Gate] {
        self.cell.piece(self.piece).map_or(&[], |piece| self.cell.gates(piece))
    }

    fn feet(&self) -> impl Iterator<Item = [[f32; 3]; 2]> + use<'a> {
        let window = self.window;
        self.over_columns(Columns::feet).filter_map(move |span| window.clip(span))
    }

    fn columns(&self, gait: &'a Gait) -> impl Iterator<Item = Columns> + use<'a> {
        let (piece, window) = (self.piece, self.window.voxels);
        let boxes = self.cell.boxes().filter(move |free| free.piece == piece);
        boxes.filter_map(move |free| Columns::of(gait, free.span, window))
    }

    /// What `spans_of` makes of each box of a walker's bands. Empty for a flyer.
    fn over_columns(
        &self,
        spans_of: fn(&Columns, &OpenSpace, &Gait) -> Vec<Span>,
    ) -> impl Iterator<Item = Span> + use<'a> {
        let walker = self.world.space(self.agent).and_then(|space| {
            let gait = space.gait()?;
            Some(self.columns(gait).flat_map(move |columns| spans_of(&columns, &space, gait)))
        });
        walker.into_iter().flatten()
    }

    /// Whether any of a walker's feet are in the window.
    fn has_feet(&self, gait: &'a Gait) -> bool {
        let Span { min, max } = self.window.voxels;
        self.columns(gait).any(|columns| columns.is_surely_within(gait, [min.y, max.y]))
            || self.feet().next().is_some()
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
    /// A flyer's boxes are where its centre can be. A walker's cover where its feet can be, to the next
    /// voxel: from just under the floor to a step over it. The boxes are cut to the voxels that `bounds` touches. How the space is divided into
    /// parts and boxes, and their order, can change in any release.
    ///
    /// Empty if the map has no such agent, or if `bounds` is inside out or has a NaN.
    pub fn free_space_in(&self, agent: AgentId, bounds: [[f32; 3]; 2]) -> impl Iterator<Item = FreePart<'_>> {
        self.space(agent).into_iter().flat_map(move |space| self.free_parts(space, bounds, |_| true))
    }

    /// The parts whose gates are wanted.
    pub(super) fn free_parts<'a>(
        &'a self,
        space: OpenSpace<'a>,
        bounds: [[f32; 3]; 2],
        is_wanted: fn(&[Gate]) -> bool,
    ) -> impl Iterator<Item = FreePart<'a>> {
        let window = Window::new(space.layout, bounds, space.layout.bounds);
        let gait = space.gait();
        let searched = gait.map_or(window, |gait| bands_for(&space, gait, window));
        self.stored_parts(space, searched).filter(move |part| is_wanted(part.gates())).filter_map(
            move |part| {
                let Some(gait) = gait else { return Some(part) };
                let part = FreePart { window, shows_feet: true, ..part };
                part.has_feet(gait).then_some(part)
            },
        )
    }

    fn stored_parts<'a>(
        &'a self,
        space: OpenSpace<'a>,
        window: Window<'a>,
    ) -> impl Iterator<Item = FreePart<'a>> {
        let cells =
            window.baked_cells(space.directory).flat_map(move |index| cells_now(space, index, window));
        cells.flat_map(move |cell| {
            window.pieces_of(cell).filter_map(move |piece| self.free_part(&space, window, cell, piece))
        })
    }

    /// `None` if a door's leaf stands in the piece.
    fn free_part<'a>(
        &'a self,
        space: &OpenSpace<'a>,
        window: Window<'a>,
        cell: CellView<'a>,
        piece: u16,
    ) -> Option<FreePart<'a>> {
        let open = space.open_piece_in(cell, piece)?;
        let component = |opens_all_doors| ComponentId(self.components(space, opens_all_doors).of(&open));
        Some(FreePart {
            sector: (open.piece.sector != NONE).then_some(SectorId(open.piece.sector)),
            component: component(false),
            component_through_doors: component(true),
            window,
            cell,
            piece,
            world: self,
            agent: space.agent,
            shows_feet: false,
        })
    }
}

/// Like [`World::free_space_in`], but a walker's boxes are its bands, which touch wherever it can step.
pub fn stored_space_in(
    world: &World,
    agent: AgentId,
    bounds: [[f32; 3]; 2],
) -> impl Iterator<Item = FreePart<'_>> {
    world.space(agent).into_iter().flat_map(move |space| {
        world.stored_parts(space, Window::new(space.layout, bounds, space.layout.bounds))
    })
}

/// The voxels that lie on the solid ones under a walker's part. Empty for a flyer.
pub fn floors_of<'a>(part: &FreePart<'a>) -> impl Iterator<Item = Span> + use<'a> {
    part.over_columns(Columns::tops)
}

/// The middle of a stored box, or for a walker the floor there.
pub fn middle_of_box(world: &World, agent: AgentId, span: Span) -> Option<[f32; 3]> {
    let (space, mut middle) = (world.space(agent)?, span.centre());
    if let Some(gait) = space.gait() {
        middle.y = space.floor_height(gait, middle.xz(), base_of(gait, span));
    }
    Some(space.layout.to_metres(middle))
}

/// The window that holds the bands of all the feet in another.
fn bands_for<'a>(space: &OpenSpace, gait: &Gait, mut window: Window<'a>) -> Window<'a> {
    if !window.voxels.is_empty() {
        let ([under, over], Span { min, max }) = (around_base(gait), window.voxels);
        window.voxels =
            Span::new(min - IVec3::Y * over, max + IVec3::Y * under).intersection(space.layout.bounds);
    }
    window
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
