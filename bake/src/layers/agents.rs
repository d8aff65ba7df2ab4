//! Builds the free space of one agent.

use navbake_core::assemble::LayerDraft;
use navbake_core::cells::{Contents, Place};
use navbake_core::kernels::CellBuilder;
use navbake_core::tables::CheckedTables;
use navbake_formats::records::{NONE, Piece};

use super::build::build_layer;
use crate::rebake::Changes;
use crate::work::{Cancelled, Tasks};

/// The layer of the agent with this index, given a map that has its solids and its rooms.
pub fn free_space(
    map: &CheckedTables,
    agent: usize,
    changes: Option<&Changes>,
    tasks: &Tasks,
) -> Result<LayerDraft, Cancelled> {
    let directory = map.directory();
    let rooms = map.rooms().layer;
    let body = &map.bodies[agent];
    let old = changes
        .map(|changes| changes.old_free_space(agent).invalidate_for(&directory, body, &changes.solids));
    let old_rooms = changes.map(Changes::old_rooms);
    let relabel = |index, pieces: &mut _| {
        let Some(old) = old_rooms.as_ref().and_then(|old| old.kept(index)) else { return false };
        rooms.contents(index).is_some_and(|new| renumber_sectors(old.contents, new, pieces))
    };
    let build = |builder: &mut CellBuilder, index, place: Place| {
        let rooms = directory.cell(&rooms, index).unwrap_or_default();
        if place.merged {
            CellBuilder::merged(body, place, rooms.piece(0).map_or(NONE, |piece| piece.sector))
        } else {
            builder.build(&directory, rooms, body, place)
        }
    };
    let mut layer = build_layer(&directory, old.as_ref(), tasks, relabel, build)?;
    layer.number_components(tasks, &directory, &map.tables.scene.obstacles);
    Ok(layer)
}

/// Gives kept pieces the new numbers of their sectors. False unless the cell is divided among sectors as it was.
fn renumber_sectors(old_rooms: Contents, new_rooms: Contents, pieces: &mut [Piece]) -> bool {
    if old_rooms.groups != new_rooms.groups {
        return false;
    }
    let renumbered = || {
        let pairs = old_rooms.pieces.iter().zip(new_rooms.pieces);
        pairs.map(|(old, new)| (old.sector, new.sector)).chain([(NONE, NONE)])
    };
    let is_one_to_one = renumbered().all(|a| renumbered().all(|b| (a.0 == b.0) == (a.1 == b.1)));
    if !is_one_to_one {
        return false;
    }
    for piece in pieces {
        let Some((_, new)) = renumbered().find(|&(old, _)| old == piece.sector) else { return false };
        piece.sector = new;
    }
    true
}
