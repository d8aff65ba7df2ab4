//! The static geometry and the sectors, as one layer of labels.

use glam::IVec3;
use navbake_core::grid::{BLOCK_SHIFT, Span};
use navbake_core::tables::Layer;
use navbake_formats::records::NONE;
use navbake_runtime::World;
use navbake_runtime::internals::{Owner, directory_of, solids_of, tables_of};
use rayon::prelude::*;

use crate::view::voxels::{Face, Frame, Labelled, NOTHING, boxes_of, faces};

/// The map stores the space between the solids, so they are what no box covers.
pub const SOLID: u32 = NOTHING;
/// Beyond what is drawn.
pub const OUTSIDE: u32 = 1;
pub const POCKET: u32 = 2;
/// The label of sector 0.
pub const FIRST_SECTOR: u32 = 3;

/// The index of the sector with this label.
pub fn sector_of(label: u32) -> Option<usize> {
    label.checked_sub(FIRST_SECTOR).map(|index| index as usize)
}

pub fn room_faces(world: &World, frame: &Frame) -> Vec<Face> {
    let (directory, rooms) = (directory_of(world.map()), Layer::new(&tables_of(world.map()).rooms));
    let sectors = world.map().sectors().len() as u32;
    let cells = (0..directory.cells.len()).into_par_iter().filter_map(|index| directory.cell(&rooms, index));
    let boxes = cells.filter(|cell| cell.place.span.overlaps(frame.crop)).flat_map_iter(|cell| {
        let boxes = cell.boxes().map(|free| {
            let sector = cell.piece(free.piece).map_or(NONE, |piece| piece.sector);
            Labelled { span: free.span, label: if sector < sectors { FIRST_SECTOR + sector } else { POCKET } }
        });
        frame.fit(cell.place.span, boxes.chain(holes(world, cell.place.origin >> BLOCK_SHIFT)))
    });
    let mut boxes: Vec<_> = boxes.collect();
    let around = Span::new(IVec3::ZERO, frame.size()).shell();
    boxes.extend(around.map(|span| Labelled { span, label: OUTSIDE }));
    let mut faces = faces(&boxes);
    faces
        .retain(|face| face.span().min.cmpge(IVec3::ZERO).all() && face.span().max.cmple(frame.size()).all());
    faces
}

/// What was carved out of a block's static geometry.
fn holes(world: &World, block: IVec3) -> Vec<Labelled> {
    let solids = solids_of(world);
    let Some(mut carved) = solids.holes(block) else { return Vec::new() };
    let Some((_, baked)) =
        solids.directory.stamps(block).find(|stamp| stamp.0 == navbake_formats::records::StampOwner::Static)
    else {
        return Vec::new();
    };
    carved &= &baked.to_rows();
    solids.for_each(block, |owner, bricks| {
        if owner == Owner::Static {
            carved -= &bricks.to_rows();
        }
    });
    let label = |span: Span| {
        let sector = world.sector_at(solids.directory.layout.to_metres(span.centre()));
        sector.map_or(POCKET, |sector| FIRST_SECTOR + sector.index() as u32)
    };
    boxes_of(&carved, block << BLOCK_SHIFT)
        .into_iter()
        .map(|span| Labelled { span, label: label(span) })
        .collect()
}
