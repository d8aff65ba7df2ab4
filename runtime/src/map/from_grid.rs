//! Builds a map from a 2D grid of blocked cells, at run time.

use glam::IVec3;
use navbake_core::assemble::{GRID_HEIGHT, grid_solids};
use navbake_core::cells::{OwnedCell, PieceId};
use navbake_core::grid::{BLOCK, BLOCK_SHIFT, Layout, REGION_BLOCKS, Rows, Span, VOXEL_SIZES};
use navbake_core::kernels::{
    CellBuilder, ShapeVoxels, SolidSource, Zone, block_cell, find_contacts, pack_contacts,
};
use navbake_core::sets::DisjointSets;
use navbake_core::tables::Directory;
use navbake_formats::records::{self, Cell, CellStart, NONE, Settings, Stamp};
use navbake_formats::{FORMAT_VERSION, GridTables, LayerTables, MapTables, append};

use super::{Map, map_from_tables};

const MAX_SIDE: u32 = 1 << 14;
/// The names of the walker and of the one sector.
const TEXT: &[u8] = b"defaultgrid";

/// Why a grid was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// A side is 0 or more than 16,384 cells.
    #[error("each side of a grid must be from 1 to 16,384 cells")]
    InvalidSize,
    /// The cell size is not from 0.000001 to 1,000,000 metres.
    #[error("the cell size must be from 0.000001 to 1000000 metres")]
    InvalidCellSize,
}

impl Map {
    /// A flat level of `size[0]` by `size[1]` cells, each `cell_size` metres wide. It needs no bake.
    ///
    /// `is_blocked(x, z)` is asked once for each cell, whose centre is at `(x + 0.5, 0, z + 0.5)` times the
    /// cell size. Blocked cells are walls two cells high. The map's one agent, `default`, is a walker of
    /// radius 0 that is one cell high and climbs nothing.
    pub fn from_grid(
        size: [u32; 2],
        cell_size: f32,
        is_blocked: impl FnMut(u32, u32) -> bool,
    ) -> Result<Self, GridError> {
        if !size.iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(GridError::InvalidSize);
        }
        if !VOXEL_SIZES.contains(&cell_size.into()) {
            return Err(GridError::InvalidCellSize);
        }
        assemble(size, cell_size, grid_solids(size, is_blocked)).ok_or(GridError::InvalidSize)
    }
}

fn assemble([width, depth]: [u32; 2], cell_size: f32, solids: ShapeVoxels) -> Option<Map> {
    let bounds = Span::new(IVec3::ZERO, IVec3::new(width as i32, GRID_HEIGHT, depth as i32));
    let settings = Settings {
        voxel_size: cell_size.into(),
        bounds: bounds.corners(),
        extent: Span::new(IVec3::NEG_Y, bounds.max.with_y(BLOCK)).corners(),
        solid_voxels: solids.iter().map(|(_, bricks)| bricks.view().count()).sum(),
        ..Settings::default()
    };
    let walker =
        records::Agent { name: [0, 7], height: cell_size, slope: 90.0, cell: 1, ..Default::default() };
    let mut tables =
        MapTables { version: FORMAT_VERSION, agents: vec![Default::default()], ..Default::default() };
    tables.grid = lay_out(&Layout::new(&settings)?, &solids)?;
    (tables.scene.settings, tables.scene.agents) = (vec![settings].into(), vec![walker].into());
    tables.scene.text = TEXT.to_vec().into();
    let map = map_from_tables(tables.clone()).ok()?;
    let (rooms, walkable) = free_cells(&map);
    tables.sectors.sectors = vec![only_sector(&rooms, bounds)].into();
    tables.rooms = link(&map.directory(), rooms);
    tables.agents = vec![link(&map.directory(), walkable)];
    map_from_tables(tables).ok()
}

/// One cell for each block of the extent.
fn lay_out(layout: &Layout, solids: &ShapeVoxels) -> Option<GridTables> {
    let ids = layout.extent.blocks().points().map(|block| layout.block_id(block));
    let mut ids = ids.collect::<Option<Vec<_>>>()?;
    ids.sort_unstable();
    let regions = layout.regions.volume() as u32;
    let mut pages = vec![[NONE; REGION_BLOCKS]; regions as usize];
    (0..).zip(&ids).for_each(|(index, &id)| pages.as_flattened_mut()[id as usize] = index);
    let mut cells: Vec<_> = ids.iter().map(|&id| Cell { id, size: [1; 3], ..Cell::default() }).collect();
    let (mut stamps, mut bricks) = (Vec::new(), Vec::new());
    for (block, voxels) in solids {
        let (view, index) = (voxels.view(), pages.as_flattened()[layout.block_id(*block)? as usize]);
        let [first_brick, _] = append(&mut bricks, view.stored);
        let stamp = Stamp { mixed: view.mixed, full: view.full, first_brick, owner: NONE };
        cells[index as usize].stamps = append(&mut stamps, &[stamp]);
    }
    let regions = (0..regions).map(|page| page << 1).collect();
    Some(GridTables {
        regions,
        pages: pages.into(),
        cells: cells.into(),
        stamps: stamps.into(),
        bricks: bricks.into(),
    })
}

/// The cells of the room layer and of the walker's, without contacts.
fn free_cells(map: &Map) -> (Vec<OwnedCell>, Vec<OwnedCell>) {
    let (solids, mut builder) = (map.directory(), CellBuilder::default());
    let places = (0..solids.cells.len()).filter_map(|index| solids.place(index));
    let cells = places.map(|place| {
        let mut free = Rows::of(place.span.moved(-place.origin));
        solids.for_each_solid(place.origin >> BLOCK_SHIFT, |_, bricks| free -= &bricks.to_rows());
        let room = block_cell(place, &mut [Zone::new(free, 0)]);
        let walkable = builder.build(&solids, room.view(), &map.bodies()[0], place);
        (room, walkable)
    });
    cells.unzip()
}

fn only_sector(rooms: &[OwnedCell], bounds: Span) -> records::Sector {
    let boxes = || rooms.iter().flat_map(|cell| cell.view().boxes()).map(|free| free.span);
    let largest = boxes().max_by_key(|span| span.volume()).unwrap_or(bounds);
    records::Sector {
        voxels: boxes().map(Span::volume).sum(),
        name: [7, TEXT.len() as u32],
        corners: bounds.corners(),
        inside: ((largest.min + largest.max) >> 1i32).into(),
        ..Default::default()
    }
}

/// Links the cells, numbers their components and lays them out in tables.
fn link(directory: &Directory, cells: Vec<OwnedCell>) -> LayerTables {
    let (mut starts, mut groups, mut pieces, mut contacts) =
        (vec![CellStart::default()], vec![], vec![], vec![]);
    let cell_at = |block| cells.get(directory.index_of(block)?).map(OwnedCell::view);
    for cell in &cells {
        let [first, piece] = append(&mut pieces, &cell.pieces);
        let own =
            pack_contacts(find_contacts(cell.view(), cell_at), cell.place, &mut pieces[first as usize..]);
        let ([_, group], [_, contact]) = (append(&mut groups, &cell.groups), append(&mut contacts, &own));
        starts.push(CellStart { group, piece, contact, gate: 0 });
    }
    let mut sets = DisjointSets::new(pieces.len());
    let number = |id: PieceId| Some(starts[directory.cell_index(id.cell)?].piece + u32::from(id.index));
    for (start, end) in starts.iter().zip(&starts[1..]) {
        for own in start.piece..end.piece {
            let [first, last] = pieces[own as usize].contacts.map(|link| (start.contact + link) as usize);
            for other in contacts[first..last].iter().filter_map(|link| number(PieceId::behind(link))) {
                sets.join(own, other);
            }
        }
    }
    (0..).zip(&mut pieces).for_each(|(own, piece)| piece.components = [sets.root(own); 2]);
    let (starts, groups, pieces, contacts) = (starts.into(), groups.into(), pieces.into(), contacts.into());
    LayerTables { starts, groups, pieces, contacts, gates: Default::default() }
}
