//! The cores of rooms: the space that is half a doorway from every wall, and in no sector volume.

use navbake_core::assemble::{Contacts, LayerDraft};
use navbake_core::cells::{OwnedCell, Place};
use navbake_core::grid::{BLOCK_SHIFT, Rows};
use navbake_core::kernels::{Ball, Surroundings, Zone, block_cell, filled_cell, merged_cell};
use navbake_core::sets::DisjointSets;
use navbake_core::tables::Directory;

use crate::layers::build_layer;
use crate::rebake::OldLayer;
use crate::solids::Walls;
use crate::work::{Cancelled, Tasks};

pub struct Cores {
    /// A piece's `sector` is the number of its core.
    pub layer: LayerDraft,
    /// For each core.
    pub exposure: Vec<Exposure>,
}

/// How a core meets the bounds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exposure {
    #[default]
    Indoors,
    /// It touches their bottom but not their top.
    Underground,
    /// It touches their top.
    OpenSky,
}

impl Cores {
    pub fn find(
        walls: &Walls,
        half_doorway: &Ball,
        old: Option<&OldLayer>,
        tasks: &Tasks,
    ) -> Result<Self, Cancelled> {
        let directory = &walls.directory;
        // Every piece gets its number below, so a kept one needs no new label.
        let relabel = |_, _: &mut _| true;
        let build = |scratch: &mut Surroundings, _, place| core_cell(scratch, walls, half_doorway, place);
        let mut layer = build_layer(directory, old, Contacts::Once, tasks, relabel, build)?;

        let mut sets = DisjointSets::new(layer.pieces.len());
        layer.for_each_contact(directory, |[a, b], _, _| {
            sets.join(a, b);
        });
        let (numbers, count) = sets.into_numbers();
        for (piece, number) in layer.pieces.iter_mut().zip(numbers) {
            piece.sector = number;
        }
        Ok(Self { exposure: exposures(&layer, directory, count), layer })
    }
}

fn core_cell(surroundings: &mut Surroundings, walls: &Walls, half_doorway: &Ball, place: Place) -> OwnedCell {
    if place.span.is_empty() {
        return OwnedCell::default();
    }
    if place.merged {
        return merged_cell(place, 0);
    }
    let near_walls = surroundings.grown(walls.around(place, half_doorway.half_width()), half_doorway);
    let mut volumes = walls.volumes_at(place.origin >> BLOCK_SHIFT).peekable();
    if near_walls.is_none() && volumes.peek().is_none() {
        return filled_cell(place, 0);
    }
    let mut core = Rows::of(place.span.moved(-place.origin));
    if let Some(near_walls) = near_walls {
        core -= near_walls;
    }
    for (_, volume) in volumes {
        core -= &volume.to_rows();
    }
    block_cell(place, &mut [Zone::new(core, 0)])
}

/// The exposure of each of `count` cores.
fn exposures(layer: &LayerDraft, directory: &Directory, count: usize) -> Vec<Exposure> {
    let (bottom, top) = (directory.layout.bounds.min.y, directory.layout.bounds.max.y);
    let mut exposures = vec![Exposure::Indoors; count];
    for (_, cell) in layer.cells(directory) {
        if cell.place.span.max.y != top && cell.place.span.min.y != bottom {
            continue;
        }
        for free in cell.boxes() {
            let exposure = &mut exposures[cell.contents.pieces[usize::from(free.piece)].sector as usize];
            if free.span.max.y == top {
                *exposure = Exposure::OpenSky;
            } else if free.span.min.y == bottom {
                *exposure = Exposure::Underground.max(*exposure);
            }
        }
    }
    exposures
}
