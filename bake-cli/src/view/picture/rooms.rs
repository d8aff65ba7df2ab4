//! The static geometry and the sectors, as one layer of labels.

use glam::IVec3;
use navbake_core::cells::OwnedCell;
use navbake_core::grid::{BLOCK_SHIFT, Layout, Rows, Span, cover};
use navbake_formats::records::NONE;
use navbake_runtime::World;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::survey::{Stored, span_of, window};
use crate::view::voxels::{Face, Frame, Labelled, NOTHING, faces};

/// The boxes are the space between the solids, so they are what no box covers.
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

/// The cells of the rooms that overlap `crop`, cut into boxes.
pub fn cells_in<'a>(stored: &'a Stored, crop: Span) -> impl ParallelIterator<Item = OwnedCell> + use<'a> {
    let rooms = stored.rooms();
    let is_shown =
        move |&index: &usize| rooms.directory.place(index).is_some_and(|place| place.span.overlaps(crop));
    (0..rooms.directory.cells.len()).into_par_iter().filter(is_shown).map(move |index| rooms.boxes(index))
}

pub fn room_faces(world: &World, frame: &Frame) -> Vec<Face> {
    let stored = Stored::new(world.map());
    let holes = holes(world, &stored.layout, frame);
    let sectors = world.map().sectors().len() as u32;
    // The order of a cell's boxes settles the label of a coarsened cube.
    let boxes = cells_in(&stored, frame.crop).flat_map_iter(|cell| {
        let cell = cell.view();
        let boxes = cell.boxes().map(|free| {
            let sector = cell.piece(free.piece).map_or(NONE, |piece| piece.sector);
            Labelled { span: free.span, label: if sector < sectors { FIRST_SECTOR + sector } else { POCKET } }
        });
        let carved = holes.get(&cell.place.origin).into_iter().flatten().copied();
        frame.fit(cell.place.span, boxes.chain(carved))
    });
    let mut boxes: Vec<_> = boxes.collect();
    let around = Span::new(IVec3::ZERO, frame.size()).shell();
    boxes.extend(around.map(|span| Labelled { span, label: OUTSIDE }));
    let mut faces = faces(&boxes);
    faces
        .retain(|face| face.span().min.cmpge(IVec3::ZERO).all() && face.span().max.cmple(frame.size()).all());
    faces
}

/// What was carved out of the static geometry, by the least voxel of each block.
fn holes(world: &World, layout: &Layout, frame: &Frame) -> FxHashMap<IVec3, Vec<Labelled>> {
    let shown = window(layout, frame.crop.blocks().scaled(BLOCK_SHIFT));
    let mut carved = FxHashMap::<IVec3, Rows>::default();
    for corners in world.sectors_in(shown).filter(|part| part.carved).flat_map(|part| part.boxes()) {
        let span = span_of(layout, corners);
        for origin in span.blocks().points().map(|block| block << BLOCK_SHIFT) {
            carved.entry(origin).or_insert(Rows::EMPTY).fill(span.moved(-origin));
        }
    }
    let labelled = |span: Span| {
        let sector = world.sector_at(layout.to_metres(span.centre()));
        Labelled { span, label: sector.map_or(POCKET, |sector| FIRST_SECTOR + sector.index() as u32) }
    };
    // Boxes one voxel high, so that a hole in a floor shows where one storey's sector ends.
    let boxes = |origin, rows| cover(&rows, origin, 1).into_iter().map(labelled).collect();
    carved.into_iter().map(|(origin, rows)| (origin, boxes(origin, rows))).collect()
}
