//! Finds which agents fit through each opening between sectors.

use crate::cells::CellSource;
use crate::grid::Span;
use crate::tables::CheckedTables;
use navbake_formats::records::{Gate, NONE, Opening};

use super::Workers;

/// The map's openings, each with a bit set for every agent that passes once the opening's own doors are open.
pub fn fit_openings<W: Workers>(workers: &W, map: &CheckedTables) -> Result<Vec<Opening>, W::Stop> {
    let openings = &map.tables.sectors.openings[..];
    workers.run(openings.len(), |(): &mut (), index| {
        let opening = &openings[index];
        let doors = doors_of(opening, openings);
        let blocks = |gate: Gate| !gate.is_open_pose() && !doors.contains(&gate.door());
        let fitting = (0..map.bodies.len()).filter(|&agent| map.free_space(agent).crosses(opening, blocks));
        Opening { fits: fitting.map(|agent| 1 << agent).sum(), ..*opening }
    })
}

/// The door of an opening, and those right beside it: a double door is two openings, side by side.
fn doors_of(opening: &Opening, all: &[Opening]) -> Vec<u32> {
    if opening.door == NONE {
        return Vec::new();
    }
    // The openings are sorted by their sectors.
    let first = all.partition_point(|other| other.sectors < opening.sectors);
    let between_same_sectors = all[first..].iter().take_while(|other| other.sectors == opening.sectors);
    let around = Span::from_corners(opening.corners).grown(2);
    let beside =
        between_same_sectors.filter(|other| Span::from_corners(other.corners).grown(1).overlaps(around));
    beside.map(|other| other.door).collect()
}
