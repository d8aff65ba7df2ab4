//! Joins polygons across borders.
//!
//! Two borders face each other across the line between two columns, each the inset away from it. They make a
//! portal where they overlap and their bands meet.

use glam::IVec2;
use navbake_formats::records::{Border, Portal, portal_flags};
use navbake_formats::run;

use super::{CHUNK, ChunkView, OwnedChunk, UNITS};
use crate::ground::Gait;

/// A stretch of a border that leads to one polygon.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Crossing {
    from: u32,
    way: u8,
    line: u16,
    to: u32,
    run: [u16; 2],
    open_ends: [bool; 2],
}

/// A copy of a chunk with the portals across its borders found anew. `beside` gives the chunk at an offset.
pub fn with_portals<'a>(
    chunk: ChunkView,
    gait: &Gait,
    beside: impl Fn(IVec2) -> ChunkView<'a>,
) -> OwnedChunk {
    let neighbours = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|offset| beside(offset).borders);
    let mut crossings = Vec::new();
    for facing_one_line in chunk.borders.chunk_by(|a, b| (a.way, a.line) == (b.way, b.line)) {
        let Border { way, line, .. } = facing_one_line[0];
        let (far_line, leaves_chunk) = across(way, line);
        let others = if leaves_chunk { neighbours[usize::from(way % 4)] } else { chunk.borders };
        let wanted = ((way % 4) ^ 2, far_line);
        let others = &others[others.partition_point(|other| (other.way, other.line) < wanted)..];
        let others = &others[..others.partition_point(|other| (other.way, other.line) == wanted)];
        for own in facing_one_line {
            let before_end = others.iter().take_while(|other| other.run[0] < own.run[1]);
            for other in before_end
                .filter(|other| other.run[1] > own.run[0] && own.base.abs_diff(other.base) < gait.band as u32)
            {
                crossings.push(crossing(own, other));
            }
        }
    }
    crossings.sort_unstable();
    // A border on a slope is stored in stretches, and those that meet again are one portal.
    crossings.dedup_by(|next, last| {
        let goes_on = (next.from, next.way, next.line, next.to, next.run[0])
            == (last.from, last.way, last.line, last.to, last.run[1]);
        if goes_on {
            last.run[1] = next.run[1];
            last.open_ends[1] = next.open_ends[1];
        }
        goes_on
    });

    let mut portals = Vec::with_capacity(chunk.portals.len() + crossings.len());
    let (mut polygons, mut crossings) = (chunk.polygons.to_vec(), crossings.iter().peekable());
    for (number, polygon) in (0..).zip(&mut polygons) {
        let first = portals.len() as u32;
        portals.extend(
            run(chunk.portals, polygon.portals)
                .iter()
                .filter(|portal| portal.flags & portal_flags::BORDER == 0),
        );
        while let Some(crossing) = crossings.next_if(|crossing| crossing.from == number) {
            portals.push(portal(crossing));
        }
        polygon.portals = [first, portals.len() as u32];
    }
    for portal in portals.iter_mut().filter(|portal| portal.flags & portal_flags::LEAVES_CHUNK == 0) {
        let beyond = polygons.get(portal.to as usize);
        portal.flags &= !portal_flags::DEAD_END;
        if beyond.is_some_and(|polygon| polygon.portals[1] - polygon.portals[0] == 1) {
            portal.flags |= portal_flags::DEAD_END;
        }
    }
    OwnedChunk {
        polygons,
        portals,
        corners: chunk.corners.into(),
        gates: chunk.gates.into(),
        borders: chunk.borders.into(),
    }
}

/// The line of the borders that face one, and whether they are in the next chunk.
fn across(way: u8, line: u16) -> (u16, bool) {
    let line = i32::from(line);
    let between_columns = (line / UNITS + i32::from(way < 2)) * UNITS;
    let mirrored = 2 * between_columns - line;
    (mirrored.rem_euclid(CHUNK * UNITS) as u16, !(0..CHUNK * UNITS).contains(&mirrored))
}

fn crossing(own: &Border, other: &Border) -> Crossing {
    let run = [own.run[0].max(other.run[0]), own.run[1].min(other.run[1])];
    // An end is in the open unless a border stops there at a wall.
    let is_open = |end: usize| {
        [own, other].iter().all(|border| border.run[end] != run[end] || border.open_ends >> end & 1 != 0)
    };
    Crossing {
        from: own.polygon,
        way: own.way % 4,
        line: own.line,
        to: other.polygon,
        run,
        open_ends: [0, 1].map(is_open),
    }
}

fn portal(&Crossing { way, line, to, run, open_ends, .. }: &Crossing) -> Portal {
    let point = |end: usize| if way % 2 == 0 { [line, run[end]] } else { [run[end], line] };
    // Going along +x the greater z is on the left, and going along -z the greater x.
    let left = usize::from(way == 0 || way == 3);
    let leaves_chunk = if across(way, line).1 { portal_flags::LEAVES_CHUNK } else { 0 };
    let flags = portal_flags::open_ends(open_ends[left], open_ends[1 - left]);
    Portal {
        left: point(left),
        right: point(1 - left),
        to,
        flags: flags | portal_flags::BORDER | leaves_chunk | u32::from(way),
    }
}
