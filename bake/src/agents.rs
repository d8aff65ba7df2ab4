//! Builds each agent's free space, and finds which openings it fits.

use crate::scene::ObstacleKind;
use navbake_core::cells::{CellSource, Contents};
use navbake_core::grid::Span;
use navbake_core::kernels::{Body, CellBuilder};
use navbake_core::sets::DisjointSets;
use navbake_core::tables::{CheckedTables, Directory};
use navbake_formats::records::{Gate, NONE, Opening, Piece};
use rayon::prelude::*;

use super::layer::OpenLayer;
use super::previous::Changes;
use super::progress::Progress;

/// The free space of an agent, given a map that has its solids and rooms.
pub fn free_space(
    map: &CheckedTables,
    agent: usize,
    body: &Body,
    changes: Option<&Changes>,
    progress: &Progress,
) -> OpenLayer {
    let (directory, rooms) = (map.directory(), map.rooms().layer);
    let old = changes.map(|changes| {
        let affected: Vec<_> = changes.solids.iter().map(|&span| body.affected_by(span)).collect();
        changes.layer(&changes.previous.tables.agents[agent]).spoilt(&directory, &affected, 0)
    });
    let old_rooms = changes.map(|changes| changes.layer(&changes.previous.tables.rooms));
    let relabel = |index, pieces: &mut _| {
        let both = old_rooms.as_ref().and_then(|old| old.kept(index)).zip(rooms.contents(index));
        both.is_some_and(|(old, new)| renumber_sectors(old.contents, new, pieces))
    };
    let mut layer = OpenLayer::build(
        &directory,
        progress,
        old.as_ref(),
        relabel,
        |builder: &mut CellBuilder, index, place| {
            let rooms = directory.cell(&rooms, index).unwrap_or_default();
            match place.merged {
                true => CellBuilder::merged(body, place, rooms.piece(0).map_or(NONE, |piece| piece.sector)),
                false => builder.build(&directory, rooms, body, place),
            }
        },
    );
    let is_door =
        |gate: Gate| map.tables.scene.obstacles[gate.door() as usize].kind == ObstacleKind::Door as u32;
    let (closed, open) = rayon::join(
        || components(&layer, &directory, |gate| !gate.is_open_pose()),
        || components(&layer, &directory, |gate| !gate.is_open_pose() && !is_door(gate)),
    );
    for (piece, components) in layer.pieces.iter_mut().zip(closed.into_iter().zip(open)) {
        piece.components = components.into();
    }
    layer
}

/// Gives kept pieces the new numbers of their sectors. False unless the cell is divided as it was.
fn renumber_sectors(old_rooms: Contents, new_rooms: Contents, pieces: &mut [Piece]) -> bool {
    let pairs = || {
        old_rooms
            .pieces
            .iter()
            .zip(new_rooms.pieces)
            .map(|(old, new)| (old.sector, new.sector))
            .chain([(NONE, NONE)])
    };
    let is_one_to_one = pairs().all(|a| pairs().all(|b| (a.0 == b.0) == (a.1 == b.1)));
    let renumber = |piece: &mut Piece| {
        pairs().find(|pair| pair.0 == piece.sector).map(|pair| piece.sector = pair.1).is_some()
    };
    old_rooms.groups == new_rooms.groups && is_one_to_one && pieces.iter_mut().all(renumber)
}

/// For each piece, the number of the first piece that it reaches, or `NONE` if a leaf stands in it.
fn components(layer: &OpenLayer, directory: &Directory, blocks: impl Fn(Gate) -> bool + Copy) -> Vec<u32> {
    let is_open = layer.cells(directory).flat_map(|(_, cell)| {
        cell.contents.pieces.iter().map(move |piece| !cell.gates(piece).iter().any(|&gate| blocks(gate)))
    });
    let is_open: Vec<bool> = is_open.collect();
    let mut sets = DisjointSets::new(is_open.len());
    layer.for_each_contact(directory, |[a, b], _, _| {
        if is_open[a as usize] && is_open[b as usize] {
            sets.join(a, b);
        }
    });
    (0..).zip(is_open).map(|(piece, is_open)| if is_open { sets.root(piece) } else { NONE }).collect()
}

/// The map's openings, each with the agents that fit through it.
pub fn fit_openings(map: &CheckedTables) -> Vec<Opening> {
    let tables = &map.tables;
    let openings = &tables.sectors.openings[..];
    let openings = openings.par_iter().map(|opening| {
        // The openings are sorted by their sectors. A double door is two of them, side by side.
        let first = openings.partition_point(|other| other.sectors < opening.sectors);
        let between = openings[first..].iter().take_while(|other| other.sectors == opening.sectors);
        let around = Span::from_corners(opening.corners).grown(2);
        let beside = between.filter(|other| {
            opening.door != NONE && Span::from_corners(other.corners).grown(1).overlaps(around)
        });
        let doors: Vec<u32> = beside.map(|other| other.door).collect();
        let blocks = |gate: Gate| !gate.is_open_pose() && !doors.contains(&gate.door());
        let fitting = (0..map.bodies.len()).filter(|&agent| map.free_space(agent).crosses(opening, blocks));
        Opening { fits: fitting.map(|agent| 1 << agent).sum(), ..*opening }
    });
    openings.collect()
}
