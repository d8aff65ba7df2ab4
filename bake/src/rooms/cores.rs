//! The cores of rooms: the space that is half a doorway from every wall, and in no `sector` volume.

use navbake_core::cells::OwnedCell;
use navbake_core::grid::{BLOCK_SHIFT, Rows};
use navbake_core::kernels::{Ball, Surroundings, Zone, block_cell, merged_cell};
use navbake_core::sets::DisjointSets;

use super::walls::Walls;
use crate::layer::OpenLayer;
use crate::previous::OldLayer;
use crate::progress::Progress;

pub struct Cores {
    /// A piece's `sector` is the number of its core.
    pub layer: OpenLayer,
    /// For each core.
    pub exposure: Vec<Exposure>,
}

/// How a core meets the bounds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exposure {
    #[default]
    Indoors,
    /// It reaches their bottom but not their top.
    Underground,
    OpenSky,
}

pub fn find(walls: &Walls, half_doorway: &Ball, old: Option<&OldLayer>, progress: &Progress) -> Cores {
    let directory = &walls.directory;
    // Every piece gets its number below.
    let relabel = |_, _: &mut _| true;
    let mut layer =
        OpenLayer::build(directory, progress, old, relabel, |surroundings: &mut Surroundings, _, place| {
            if place.span.is_empty() {
                return OwnedCell::default();
            } else if place.merged {
                return merged_cell(place, 0);
            }
            let mut taken = surroundings.grown(walls.around(place, half_doorway.half_width()), half_doorway);
            walls.volumes_at(place.origin >> BLOCK_SHIFT).for_each(|(_, volume)| volume.add_to(&mut taken));
            let mut core = Rows::of(place.span.moved(-place.origin));
            core -= &taken;
            block_cell(place, &mut [Zone::new(core, 0)])
        });
    let mut sets = DisjointSets::new(layer.pieces.len());
    layer.for_each_contact(directory, |[a, b], _, _| _ = sets.join(a, b));
    let (numbers, count) = sets.into_numbers();
    let (bounds, mut exposure) = (directory.layout.bounds, vec![Exposure::Indoors; count]);
    let at_bounds = layer
        .cells(directory)
        .filter(|(_, cell)| cell.place.span.max.y == bounds.max.y || cell.place.span.min.y == bounds.min.y);
    for (first, free) in at_bounds.flat_map(|(first, cell)| cell.boxes().map(move |free| (first, free))) {
        let known = &mut exposure[numbers[first as usize + usize::from(free.piece)] as usize];
        if free.span.max.y == bounds.max.y {
            *known = Exposure::OpenSky;
        } else if free.span.min.y == bounds.min.y {
            *known = Exposure::Underground.max(*known);
        }
    }
    layer.pieces.iter_mut().zip(numbers).for_each(|(piece, number)| piece.sector = number);
    Cores { layer, exposure }
}
