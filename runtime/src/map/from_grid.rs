//! Builds a map from a 2D grid of blocked cells, at run time.

use glam::IVec3;
use navbake_core::assemble::{
    Contacts, GRID_HEIGHT, LayerDraft, OneThread, StampList, build_mesh, gather_labels, grid_solids,
    index_cells,
};
use navbake_core::cells::{OwnedCell, RoomCell};
use navbake_core::grid::{BLOCK, BLOCK_SHIFT, Layout, REGION_BLOCKS, Rows, Span, VOXEL_SIZES};
use navbake_core::kernels::{Body, CellBuilder, ShapeVoxels, Zone, add_labels, block_cell};
use navbake_core::tables::{BakedLayer, Directory};
use navbake_formats::records::{self, Cell, Settings, StampOwner};
use navbake_formats::{FORMAT_VERSION, GridTables, MapTables, append};

use super::{Map, map_from_tables};

const MAX_SIDE: u32 = 1 << 14;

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

    /// Only a scene has a scale.
    pub(crate) fn is_from_grid(&self) -> bool {
        self.tables().scene.settings.first().is_some_and(|settings| settings.scale == 0.0)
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
    let mut text = Vec::new();
    let name = append(&mut text, b"default");
    let walker = records::Agent { name, height: cell_size, slope: 90.0, cell: 1, ..Default::default() };
    let layout = Layout::new(&settings)?;
    let body = Body::new(&walker, layout.voxel_size)?;

    let grid = lay_out(&layout, &solids)?;
    let directory = Directory::new(&layout, &grid);
    let rooms = Vec::from_iter((0..grid.cells.len()).map(|index| room_cell(&directory, index)));
    let Ok(labels) =
        gather_labels(&OneThread, rooms.len(), |index, words| add_labels(rooms[index].view(), words));
    let walkable = build_layer(&directory, &[], |builder: &mut CellBuilder, index| {
        let room = RoomCell::of_boxes(rooms[index].view());
        builder.build(&directory, room, &body, room.place)
    });
    let cells = BakedLayer { directory, layer: walkable.view() };
    let Ok(mesh) = build_mesh(&OneThread, &cells, body.gait.as_ref()?, None);
    let sector = only_sector(&rooms, bounds, append(&mut text, b"grid"));

    let mut tables = MapTables {
        version: FORMAT_VERSION,
        grid,
        labels,
        meshes: vec![mesh],
        agents: vec![walkable.into_tables()],
        ..Default::default()
    };
    tables.scene.settings = vec![settings].into();
    tables.scene.agents = vec![walker].into();
    tables.scene.text = text.into();
    tables.sectors.sectors = vec![sector].into();
    map_from_tables(tables).ok()
}

/// One cell for each block of the extent. None is merged, as a walker can stand in them all.
fn lay_out(layout: &Layout, solids: &ShapeVoxels) -> Option<GridTables> {
    let mut regions = vec![Vec::new(); layout.regions.volume() as usize];
    for block in layout.extent.blocks().points() {
        let id = layout.block_id(block)?;
        regions[id as usize / REGION_BLOCKS].push(Cell { id, size: [1; 3], ..Cell::default() });
    }
    for region in &mut regions {
        region.sort_unstable_by_key(|cell| cell.id);
    }
    let (index, mut cells) = index_cells(layout, regions);
    let directory = Directory::new(layout, &index);
    let mut stamps = StampList::default();
    for (block, voxels) in solids {
        let cell = directory.cell_index(layout.block_id(*block)?)?;
        cells[cell].stamps = stamps.add([(StampOwner::Static, voxels.view())]);
    }
    stamps.finish(&OneThread, index, cells).ok()
}

/// The layer of the cells that `build` gives for each index, with contacts and components.
pub(super) fn build_layer<Scratch: Default>(
    directory: &Directory,
    obstacles: &[records::Obstacle],
    build: impl Fn(&mut Scratch, usize) -> OwnedCell + Sync,
) -> LayerDraft {
    let Ok(layer) = LayerDraft::gather(&OneThread, directory, |scratch, index, batch| {
        batch.push(build(scratch, index).view().contents);
    });
    let Ok(mut layer) = layer.connect(&OneThread, directory, Contacts::OnBothSides, |_| None);
    layer.number_components(&OneThread, directory, obstacles);
    layer
}

/// The space outside the solids, all of it in sector 0.
fn room_cell(directory: &Directory, index: usize) -> OwnedCell {
    let place = directory.place(index).unwrap_or_default();
    let mut free = Rows::of(place.span.moved(-place.origin));
    for (_, bricks) in directory.stamps(place.origin >> BLOCK_SHIFT) {
        free -= &bricks.to_rows();
    }
    block_cell(place, &mut [Zone::new(free, 0)])
}

fn only_sector(rooms: &[OwnedCell], bounds: Span, name: [u32; 2]) -> records::Sector {
    let boxes = || rooms.iter().flat_map(|cell| cell.view().boxes()).map(|free| free.span);
    let largest = boxes().max_by_key(|span| span.volume()).unwrap_or(bounds);
    records::Sector {
        voxels: boxes().map(Span::volume).sum(),
        name,
        corners: bounds.corners(),
        inside: ((largest.min + largest.max) >> 1i32).into(),
        ..Default::default()
    }
}
