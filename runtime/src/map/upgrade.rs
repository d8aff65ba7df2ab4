//! Brings a map of format 1 up to date as it is opened.
//!
//! Only its walkers differ: it has their free space by another model, and no mesh. Both are built again from
//! the stored voxels. There are no facets, so floors lie on top of their voxels and slopes are estimates.

use navbake_core::assemble::{OneThread, build_mesh, fit_openings};
use navbake_core::kernels::{Body, CellBuilder};
use navbake_core::tables::{BakedLayer, CheckedTables};
use navbake_formats::records::NONE;
use navbake_formats::{LayerTables, LoadError, MeshTables};

use super::from_grid::build_layer;

pub fn upgraded(mut map: CheckedTables) -> Result<CheckedTables, LoadError> {
    if map.tables.version >= 2 || !map.has_walkers() {
        return Ok(map);
    }
    // Building trusts the directory, which reading never does.
    let directory = map.directory();
    if !directory.cells.iter().enumerate().all(|(index, cell)| directory.cell_index(cell.id) == Some(index)) {
        return Err(LoadError::damaged("cells", "do not match their directory"));
    }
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

/// `None` for a flyer.
fn ground_of(map: &CheckedTables, body: &Body) -> Option<(LayerTables, MeshTables)> {
    let (gait, BakedLayer { directory, layer: rooms }) = (body.gait.as_ref()?, map.rooms());
    let layer = build_layer(&directory, &map.tables.scene.obstacles, |builder: &mut CellBuilder, index| {
        let place = directory.place(index).unwrap_or_default();
        if place.merged {
            return CellBuilder::merged(body, place, NONE);
        }
        builder.build(&directory, directory.cell(&rooms, index).unwrap_or_default(), body, place)
    });
    let Ok(mesh) = build_mesh(&OneThread, &BakedLayer { directory, layer: layer.view() }, gait, None);
    Some((layer.into_tables(), mesh))
}
