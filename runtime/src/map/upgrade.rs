//! Brings a map of format 1 up to date as it is opened.
//!
//! Only its walkers differ: it has their free space by another model, and no mesh. Both are built again from
//! the stored voxels. There are no facets, so floors lie on top of their voxels and slopes are estimates.

use glam::IVec3;
use navbake_core::assemble::{OneThread, build_mesh, fit_openings};
use navbake_core::grid::{REGION_SHIFT, Span};
use navbake_core::kernels::{Body, CellBuilder};
use navbake_core::tables::{BakedLayer, CheckedTables};
use navbake_formats::records::NONE;
use navbake_formats::{LayerTables, LoadError, MeshTables};

use super::from_grid::build_layer;

pub fn upgraded(mut map: CheckedTables) -> Result<CheckedTables, LoadError> {
    if map.tables.version >= 2 || !map.has_walkers() {
        return Ok(map);
    }
    // Building trusts its tables, which reading never does.
    if map.bodies.iter().any(|body| body.gait.is_some_and(|gait| gait.height <= 0.0)) {
        return Err(LoadError::damaged("agents", "are missing or out of range"));
    }
    check_directory(&map)?;
    check_stamps(&map)?;
    check_rooms(&map)?;
    for agent in 0..map.bodies.len() {
        if let Some((layer, mesh)) = ground_of(&map, &map.bodies[agent]) {
            map.tables.agents[agent] = layer;
            map.tables.meshes[agent] = mesh;
        }
    }
    let Ok(openings) = fit_openings(&OneThread, &map);
    map.tables.sectors.openings = openings.into();
    Ok(map)
}

/// Each block must lead to the cell that it lies in, and each cell must be found at its own id.
fn check_directory(map: &CheckedTables) -> Result<(), LoadError> {
    let (directory, layout) = (map.directory(), &map.layout);
    let mismatch = || Err(LoadError::damaged("cells", "do not match their directory"));
    // This ties the size of the grid to that of the file.
    if map.tables.grid.regions.len() as u64 != layout.regions.volume() {
        return mismatch();
    }
    for (index, cell) in directory.cells.iter().enumerate() {
        let corner = layout.block(cell.id);
        let size = if cell.merged == 0 { IVec3::ONE } else { IVec3::from(cell.size.map(i32::from)) };
        let blocks = Span::new(corner, corner + size);
        let is_in_one_region = blocks.coarse(REGION_SHIFT).volume() == 1;
        if !is_in_one_region || !blocks.points().all(|block| directory.index_of(block) == Some(index)) {
            return mismatch();
        }
    }
    Ok(())
}

/// No two cells may share stamps, or the work could grow with the square of the file's size.
fn check_stamps(map: &CheckedTables) -> Result<(), LoadError> {
    let grid = &map.tables.grid;
    let stamps: usize = grid.cells.iter().map(|cell| grid.stamps.run(cell.stamps).len()).sum();
    if stamps > grid.stamps.len() || !grid.facets.is_empty() {
        return Err(LoadError::damaged("stamps", "do not match their cells"));
    }
    Ok(())
}

/// Nor may they share what tells their sectors.
fn check_rooms(map: &CheckedTables) -> Result<(), LoadError> {
    let starts = &map.tables.rooms.starts;
    let are_boxes_in_order = starts.is_sorted_by(|a, b| a.group <= b.group && a.piece <= b.piece);
    if !are_boxes_in_order || !map.tables.labels.label_starts.is_sorted() {
        return Err(LoadError::damaged("rooms", "are out of order"));
    }
    Ok(())
}

/// `None` for a flyer.
fn ground_of(map: &CheckedTables, body: &Body) -> Option<(LayerTables, MeshTables)> {
    let (gait, directory, rooms) = (body.gait.as_ref()?, map.directory(), map.rooms());
    let layer = build_layer(&directory, &map.tables.scene.obstacles, |builder: &mut CellBuilder, index| {
        let place = directory.place(index).unwrap_or_default();
        if place.merged {
            return CellBuilder::merged(body, place, NONE);
        }
        builder.build(&directory, rooms.cell(index), body, place)
    });
    let Ok(mesh) = build_mesh(&OneThread, &BakedLayer { directory, layer: layer.view() }, gait, None);
    Some((layer.into_tables(), mesh))
}
