//! Builds the free space of one agent.

use navbake_core::assemble::{Contacts, LayerDraft};
use navbake_core::cells::Place;
use navbake_core::kernels::CellBuilder;
use navbake_core::tables::CheckedTables;
use navbake_formats::records::{LabelWord, NONE, Piece};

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
    let rooms = map.rooms();
    let body = &map.bodies[agent];
    let old = changes
        .map(|changes| changes.old_free_space(agent).invalidate_for(&directory, body, &changes.solids));
    let relabel = |index, pieces: &mut _| {
        let labels = changes.and_then(|changes| changes.old_labels(index)).zip(rooms.words(index));
        labels.is_some_and(|(old, new)| renumber_sectors(old, new, pieces))
    };
    let build = |builder: &mut CellBuilder, index, place: Place| {
        let rooms = rooms.cell(index);
        if place.merged {
            CellBuilder::merged(body, place, rooms.sectors().next().unwrap_or(NONE))
        } else {
            builder.build(&directory, rooms, body, place)
        }
    };
    let mut layer = build_layer(&directory, old.as_ref(), Contacts::OnBothSides, tasks, relabel, build)?;
    layer.number_components(tasks, &directory, &map.tables.scene.obstacles);
    Ok(layer)
}

/// Gives kept pieces the new numbers of their sectors. False unless the cell is divided among sectors as it was.
fn renumber_sectors(old: &[LabelWord], new: &[LabelWord], pieces: &mut [Piece]) -> bool {
    let is_alike = |(old, new): (&LabelWord, &LabelWord)| {
        old.with_sector(0) == new.with_sector(0)
            && (old.sector() == Some(NONE)) == (new.sector() == Some(NONE))
    };
    if old.len() != new.len() || !old.iter().zip(new).all(is_alike) {
        return false;
    }
    let renumbered =
        || old.iter().zip(new).filter_map(|(old, new)| old.sector().zip(new.sector())).chain([(NONE, NONE)]);
    for piece in pieces {
        let Some((_, new)) = renumbered().find(|&(old, _)| old == piece.sector) else { return false };
        piece.sector = new;
    }
    true
}
