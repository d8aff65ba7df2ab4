//! The steps of finding rooms, in order.

use navbake_core::assemble::LayerDraft;
use navbake_core::cells::Place;
use navbake_core::kernels::merged_cell;
use navbake_core::tables::CheckedTables;
use navbake_formats::LayerTables;

use super::claims::{self, EXTRA_STEPS};
use super::cores::Cores;
use super::fragments::Fragments;
use super::label::Label;
use super::merge::merge_fragments;
use super::records::Sectors;
use super::renumber::Renumbering;
use super::walls::Walls;
use crate::layers::build_layer;
use crate::plan::Plan;
use crate::rebake::Changes;
use crate::solids::Volumes;
use crate::work::{Cancelled, Tasks};

pub struct Rooms {
    pub cores: LayerTables,
    /// The first of a piece's `components` is its packed label, which a rebake starts from.
    pub layer: LayerTables,
    pub sectors: Sectors,
    /// The indices of the cells that were built. Some come twice.
    pub built: Vec<usize>,
}

pub fn find_rooms(
    map: &CheckedTables,
    plan: &Plan,
    volumes: &Volumes,
    changes: Option<&Changes>,
    tasks: &Tasks,
) -> Result<Rooms, Cancelled> {
    let directory = map.directory();
    let walls = Walls { directory, volumes };
    let half_doorway = plan.doorway.half_width();

    let old_cores =
        changes.map(|changes| changes.old_cores().invalidate(&directory, &changes.walls, half_doorway));
    let cores = Cores::find(&walls, &plan.doorway, old_cores.as_ref(), tasks)?;
    tasks.check()?;
    let renumbering =
        old_cores.map(|old| Renumbering::between(&old, &cores.layer, &directory)).unwrap_or_default();

    let mut layer = claim_space(&walls, &cores, half_doorway, changes, &renumbering, tasks)?;
    let mut fragments = Fragments::of(&layer, &directory, &cores, plan, tasks)?;
    merge_fragments(&mut fragments, map, &layer, plan, tasks)?;
    let sectors = Sectors::record(&mut fragments, &map.tables.scene.text, &mut layer, volumes);

    let built = [&cores.layer.built[..], &layer.built].concat();
    Ok(Rooms { cores: cores.layer.into_tables(), layer: layer.into_tables(), sectors, built })
}

/// The space outside the static geometry. Each piece's `sector` is a packed [`Label`].
fn claim_space(
    walls: &Walls,
    cores: &Cores,
    half_doorway: i32,
    changes: Option<&Changes>,
    renumbering: &Renumbering,
    tasks: &Tasks,
) -> Result<LayerDraft, Cancelled> {
    let directory = &walls.directory;
    // A wall changes the cores within half a doorway of it, and a core the claims as far as it grows back.
    let growth = half_doorway + EXTRA_STEPS;
    let old = changes.map(|changes| {
        let away_from_walls =
            changes.old_rooms().invalidate(directory, &changes.walls, half_doorway + growth);
        away_from_walls.invalidate(directory, &renumbering.unsettled, growth)
    });
    let relabel = |_, pieces: &mut _| renumbering.relabel(pieces);
    let build = |scratch: &mut claims::Scratch, index, place: Place| {
        if place.merged {
            // It is far from every wall, so all of it lies in one core.
            let core = cores.layer.pieces[cores.layer.first_piece(index)].sector;
            merged_cell(place, Label::Room(core).pack())
        } else {
            claims::claim(scratch, walls, cores, half_doorway, place)
        }
    };
    let mut layer = build_layer(directory, old.as_ref(), tasks, relabel, build)?;
    for piece in &mut layer.pieces {
        piece.components[0] = piece.sector;
    }
    Ok(layer)
}
