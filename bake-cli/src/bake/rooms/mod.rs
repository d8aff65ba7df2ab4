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
mod records;
mod walls;
mod window;

use navbake_formats::{LayerTables, SectorTables};
use navbake_runtime::Map;
use navbake_runtime::internals::{Solids, merged_cell};

use self::walls::Walls;
use super::layer::OpenLayer;
use super::plan::Plan;
use super::progress::Progress;
use super::tagged::Volumes;

pub struct Rooms {
    pub layer: LayerTables,
    /// The openings do not say yet which agents fit.
    pub sectors: SectorTables,
    /// The map's text table, with the sectors' names added.
    pub text: Vec<u8>,
    pub warnings: Vec<String>,
}

pub fn find_rooms(map: &Map, plan: &Plan, volumes: &Volumes, progress: &Progress) -> Rooms {
    let walls = Walls { solids: Solids::baked(map), volumes };
    let directory = &walls.solids.directory;
    let cores = cores::find(&walls, &plan.doorway, progress);
    let mut layer = OpenLayer::build(directory, progress, |scratch, index, place| match place.merged {
        true => merged_cell(
            place,
            label::Label::Room(cores.layer.pieces[cores.layer.starts[index].piece as usize].sector).pack(),
        ),
        false => claims::claim(scratch, &walls, &cores, plan.doorway.reach() + 2, place),
    });
    let mut areas = areas::Areas::of(&layer, directory, &cores, plan);
    drop(cores);
    merge::settle(&mut areas, map, &layer, plan);
    let (sectors, text, warnings) = records::record(&mut areas, map, &mut layer, volumes);
    // In play, this layer is only looked up in.
    layer.links = Vec::new();
    layer.starts.iter_mut().for_each(|start| start.link = 0);
    layer.pieces.iter_mut().for_each(|piece| piece.links = [0; 2]);
    Rooms { layer: layer.into_tables(), sectors, text, warnings }
}
