//! The steps of finding rooms, in order.

use navbake_core::assemble::{Contacts, LayerDraft};
use navbake_core::cells::Place;
use navbake_core::kernels::{filled_cell, merged_cell};
use navbake_core::tables::CheckedTables;
use navbake_formats::{CacheTables, LabelTables};

use super::claims::{self, EXTRA_STEPS};
use super::cores::Cores;
use super::divide::divide_claims;
use super::floors::FloorPlan;
use super::fragments::Fragments;
use super::label::Label;
use super::labelling::{label_cells, note_sectors};
use super::merge::merge_fragments;
use super::records::Sectors;
use super::renumber::Renumbering;
use crate::layers::build_layer;
use crate::plan::Plan;
use crate::rebake::Changes;
use crate::solids::{Volumes, Walls};
use crate::surfaces::Clues;
use crate::work::{Cancelled, Tasks, threads};

pub struct Rooms {
    /// In its claims, the first of a piece's `components` is its packed label, which a rebake starts from.
    pub cache: Option<CacheTables>,
    pub labels: LabelTables,
    pub sectors: Sectors,
    /// The indices of the cells that were built. Some come twice.
    pub built: Vec<usize>,
}

pub fn find_rooms(
    map: &CheckedTables,
    plan: &Plan,
    volumes: &Volumes,
    changes: Option<&Changes>,
    clues: &Clues,
    tasks: &Tasks,
) -> Result<Rooms, Cancelled> {
    if let Some(old) = changes.and_then(Changes::with_same_rooms) {
        let sectors = Sectors::kept(old, &map.tables.scene.text, volumes);
        return Ok(Rooms {
            cache: old.cache.clone(),
            labels: old.labels.clone(),
            sectors,
            built: Vec::new(),
        });
    }
    let directory = map.directory();
    let walls = Walls { directory, volumes };
    let solid_voxels = map.tables.scene.settings[0].solid_voxels;
    // Most of the floor plan is work for one thread, so the others find the claims meanwhile.
    let (floor_plan, claimed) = threads::join(
        || FloorPlan::find(&walls, clues.surfaces, plan, solid_voxels, tasks),
        || cores_and_claims(&walls, plan, changes, tasks),
    );
    let (cores, mut claims) = claimed?;
    let built = [&cores.layer.built[..], &claims.built].concat();
    let mut divided = match floor_plan? {
        Some(floor_plan) => divide_claims(&claims, &directory, &cores, &floor_plan, plan, tasks)?,
        None => None,
    };
    let fresh = [&claims.built[..], divided.as_ref().map_or(&[], |layer| &layer.built)].concat();

    let layer = divided.as_mut().unwrap_or(&mut claims);
    let mut fragments = Fragments::of(layer, &directory, &cores, plan, tasks)?;
    merge_fragments(&mut fragments, map, layer, plan, clues, tasks)?;
    let sectors = Sectors::record(&mut fragments, &map.tables.scene.text, layer, volumes);
    let labels = label_cells(layer, fresh, &directory, changes, tasks)?;

    if let Some(divided) = divided {
        note_sectors(&mut claims, &divided, directory.cells.len());
    }
    let cache = CacheTables { cores: cores.layer.into_tables(), claims: claims.into_tables() };
    Ok(Rooms { cache: Some(cache), labels, sectors, built })
}

fn cores_and_claims(
    walls: &Walls,
    plan: &Plan,
    changes: Option<&Changes>,
    tasks: &Tasks,
) -> Result<(Cores, LayerDraft), Cancelled> {
    let (directory, half_doorway) = (&walls.directory, plan.doorway.half_width());
    let old_cores = changes
        .and_then(|changes| Some(changes.old_cores()?.invalidate(directory, &changes.walls, half_doorway)));
    let cores = Cores::find(walls, &plan.doorway, old_cores.as_ref(), tasks)?;
    tasks.check()?;
    let renumbering =
        old_cores.map(|old| Renumbering::between(&old, &cores.layer, directory)).unwrap_or_default();
    let claims = claim_space(walls, &cores, half_doorway, changes, &renumbering, tasks)?;
    Ok((cores, claims))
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
    let old = changes.and_then(|changes| {
        let away_from_walls =
            changes.old_claims()?.invalidate(directory, &changes.walls, half_doorway + growth);
        Some(away_from_walls.invalidate(directory, &renumbering.unsettled, growth))
    });
    let relabel = |_, pieces: &mut _| renumbering.relabel(pieces);
    let build = |scratch: &mut claims::Scratch, index, place: Place| {
        match cores.layer.view().contents(index).unwrap_or_default().pieces {
            // A merged cell is far from every wall, so all of it lies in one core.
            [core] if place.merged => merged_cell(place, Label::Room(core.sector).pack()),
            [core] if u64::from(core.voxels) == place.span.volume() => {
                filled_cell(place, Label::Room(core.sector).pack())
            }
            _ => claims::claim(scratch, walls, cores, half_doorway, place),
        }
    };
    let mut layer = build_layer(directory, old.as_ref(), Contacts::Once, tasks, relabel, build)?;
    for piece in &mut layer.pieces {
        piece.components[0] = piece.sector;
    }
    Ok(layer)
}
