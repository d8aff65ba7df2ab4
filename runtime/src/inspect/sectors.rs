//! The space between the static solids, by sector.

use std::fmt;

use glam::IVec3;
use navbake_core::cells::RoomCell;
use navbake_core::grid::{BLOCK, BLOCK_SHIFT, Rows, Span, cover, voxel_of};
use navbake_formats::records::{NONE, StampOwner};

use super::window::Window;
use crate::map::SectorId;
use crate::world::World;

/// Some of the space of one sector. See [`World::sectors_in`].
#[derive(Clone)]
#[non_exhaustive]
pub struct SectorPart<'a> {
    /// Its sector. `None` for a pocket.
    pub sector: Option<SectorId>,
    /// Whether a hole has cut it out of the static geometry.
    pub carved: bool,
    window: Window<'a>,
    /// In voxels.
    spans: Vec<Span>,
}

impl<'a> SectorPart<'a> {
    /// The least and the greatest corner of each of its boxes, in metres.
    pub fn boxes(&self) -> impl Iterator<Item = [[f32; 3]; 2]> + use<'a> {
        let window = self.window;
        self.spans.clone().into_iter().filter_map(move |span| window.clip(span))
    }
}

/// A part for each sector that has some of a cell's voxels in the window.
fn baked_parts<'a>(cell: RoomCell, window: Window<'a>) -> Vec<SectorPart<'a>> {
    let mut parts = Vec::new();
    let mut add = |sector: u32, spans: Vec<Span>| {
        if spans.iter().any(|span| span.overlaps(window.voxels)) {
            let sector = (sector != NONE).then_some(SectorId(sector));
            parts.push(SectorPart { sector, carved: false, window, spans });
        }
    };
    let origin = cell.place.origin;
    if !cell.place.merged {
        cell.for_each_sector(origin, |sector, rows| {
            let mut shown = Rows::of(window.voxels.moved(-origin));
            shown &= rows;
            add(sector, cover(&shown, origin, BLOCK as usize));
        });
    } else if let Some(sector) = cell.sectors().next() {
        add(sector, vec![cell.place.span]);
    }
    parts
}

impl fmt::Debug for SectorPart<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut part = f.debug_struct("SectorPart");
        part.field("sector", &self.sector).field("carved", &self.carved).finish_non_exhaustive()
    }
}

impl World {
    /// The sectors and pockets between a least and a greatest corner: all the space there, within the map's
    /// bounds, that the static geometry leaves now. Doors and obstacles take nothing from it.
    ///
    /// A box in a hole goes with the sector at its middle, and a pocket stays one though a hole runs through it.
    /// The boxes are cut to the voxels that `bounds` touches. How a sector is divided into parts and boxes, and
    /// their order, can change in any release.
    ///
    /// Empty if `bounds` is inside out or has a NaN.
    pub fn sectors_in(&self, bounds: [[f32; 3]; 2]) -> impl Iterator<Item = SectorPart<'_>> {
        let map = self.map();
        let window = Window::new(map.layout(), bounds, map.layout().bounds);
        let rooms = map.rooms();
        let baked =
            window.baked_cells(rooms.directory).flat_map(move |index| baked_parts(rooms.cell(index), window));
        let changed_blocks = self.solids().blocks_with_shapes(window.voxels.blocks());
        let holes = changed_blocks.into_iter().flat_map(|block| self.carved_boxes(block));
        let carved = holes.filter(move |span| span.overlaps(window.voxels)).map(move |span| SectorPart {
            sector: self.sector_of_hole(voxel_of(span.centre())).map(SectorId),
            carved: true,
            window,
            spans: vec![span],
        });
        baked.chain(carved)
    }

    /// The voxels within the bounds that holes have taken from a block's static geometry.
    fn carved_boxes(&self, block: IVec3) -> Vec<Span> {
        let solids = self.solids();
        let baked = solids.directory.stamps(block).find(|&(owner, _)| owner == StampOwner::Static);
        let (Some(mut carved), Some((_, baked))) = (solids.holes(block), baked) else { return Vec::new() };
        carved &= &baked.to_rows();
        let boxes = cover(&carved, block << BLOCK_SHIFT, BLOCK as usize).into_iter();
        boxes.map(|span| span.intersection(self.map().layout().bounds)).collect()
    }
}
