//! Divides space into sectors. A room is what stays connected when the doorways are closed.
//!
//! 1. `cores`: grow the walls by half a doorway. What is left falls apart into one core for each room.
//! 2. `claims`: grow the cores back over the open space, until they meet in the doorways.
//! 3. `areas`: join the claims across blocks, and cut the outdoors into tiles.
//! 4. `merge`: give crumbs and door leaves to a neighbour, and drop the pockets.
//! 5. `records`: name what remains, and find the openings.

mod areas;
mod claims;
mod cores;
mod label;
mod merge;
mod race;
mod records;
mod renumber;
mod sweep;
mod walls;

use navbake_core::kernels::merged_cell;
use navbake_core::tables::CheckedTables;
use navbake_formats::{LayerTables, SectorTables};

use self::label::Label;
use self::renumber::Renumbering;
use self::walls::Walls;
use super::layer::OpenLayer;
use super::plan::Plan;
use super::previous::Changes;
use super::progress::Progress;
use super::tagged::Volumes;

pub struct Rooms {
    pub cores: LayerTables,
    /// The first of a piece's `components` is its packed label, which a rebake starts from.
    pub layer: LayerTables,
    /// The openings do not say yet which agents fit.
    pub sectors: SectorTables,
    /// The map's text table, with the sectors' names added.
    pub text: Vec<u8>,
    /// The indices of the cells that were built. Some come twice.
    pub built: Vec<usize>,
    pub warnings: Vec<String>,
}

pub fn find_rooms(
    map: &CheckedTables,
    plan: &Plan,
    volumes: &Volumes,
    changes: Option<&Changes>,
    progress: &Progress,
) -> Rooms {
    let walls = Walls { directory: map.directory(), volumes };
    let (directory, reach) = (&walls.directory, plan.doorway.half_width());
    let old = changes.map(|changes| {
        changes.layer(&changes.previous.tables.cores).spoilt(directory, &changes.walls, reach)
    });
    let cores = cores::find(&walls, &plan.doorway, old.as_ref(), progress);
    let renumbering = old.map(|old| Renumbering::between(&old, &cores.layer, directory)).unwrap_or_default();
    let steps = reach + claims::EXTRA_STEPS;
    let old = changes.map(|changes| {
        let old = changes.layer(&changes.previous.tables.rooms);
        old.spoilt(directory, &changes.walls, reach + steps).spoilt(directory, &renumbering.unsettled, steps)
    });
    let relabel = |_, pieces: &mut _| renumbering.relabel(pieces);
    let mut layer = OpenLayer::build(directory, progress, old.as_ref(), relabel, |scratch, index, place| {
        match place.merged {
            true => merged_cell(
                place,
                Label::Room(cores.layer.pieces[cores.layer.starts[index].piece as usize].sector).pack(),
            ),
            false => claims::claim(scratch, &walls, &cores, reach, place),
        }
    });
    layer.pieces.iter_mut().for_each(|piece| piece.components[0] = piece.sector);
    let mut areas = areas::Areas::of(&layer, directory, &cores, plan);
    merge::settle(&mut areas, map, &layer, plan);
    let (sectors, text, warnings) = records::record(&mut areas, map, &mut layer, volumes);
    let built = [&cores.layer.built[..], &layer.built].concat();
    Rooms { cores: cores.layer.into_tables(), layer: layer.into_tables(), sectors, text, built, warnings }
}
