//! Finds where two components of an agent's free space nearly meet.

use std::cmp::Reverse;

use glam::IVec3;
use navbake_core::cells::{CellSource, CellView, FreeBox};
use navbake_core::grid::Span;
use navbake_core::ground::Gait;
use navbake_core::tables::{BakedLayer, CheckedTables};
use navbake_formats::records::{NONE, Opening, Piece};
use rustc_hash::FxHashMap;

use super::probe::{Gap, Probe};
use crate::work::{Cancelled, Tasks};

/// The thickest wall that an opening is looked for in, as a multiple of the agent's radius.
const THICKEST_WALL: f64 = 2.0;
/// Voxels thicken a wall by up to this many, on both sides together.
const THICKENING: i32 = 4;
/// A component counts if it is at least as large as a square or a cube with a side of this many radii.
const LEAST_SIDE: f64 = 4.0;

/// The roomiest gap between each two components. Those that cut off the most come first.
#[allow(clippy::disallowed_methods, reason = "no two tie for the largest")]
pub fn find_gaps(
    map: &CheckedTables,
    agent: usize,
    radius: f64,
    tasks: &Tasks,
) -> Result<Vec<Gap>, Cancelled> {
    let (layer, gait) = (map.free_space(agent), map.bodies[agent].gait);
    let side = LEAST_SIDE * radius;
    let least = side * side * gait.map_or(side, |gait| gait.band.into());
    let mut sizes = FxHashMap::<u32, u64>::default();
    for piece in layer.layer.all.pieces {
        *sizes.entry(component_of(piece)).or_default() += u64::from(piece.voxels);
    }
    sizes.retain(|&component, &mut voxels| component != NONE && voxels as f64 >= least);
    let Some(largest) = sizes.iter().map(|(&component, &voxels)| (voxels, component)).max() else {
        return Ok(Vec::new());
    };
    let finder = Finder {
        layer,
        openings: &map.tables.sectors.openings,
        radius,
        gait,
        longest: ((2.0 + THICKEST_WALL) * radius) as i32 + THICKENING,
        sizes,
        largest: largest.1,
    };
    let found = tasks.fold(layer.directory.cells, |found: &mut Vec<Between>, cell| {
        if let Some(cell) = layer.cell(cell.id) {
            finder.add_gaps_of(cell, found);
        }
    })?;
    let mut found: Vec<Between> = found.into_iter().flatten().collect();
    found.sort_unstable_by_key(|between| {
        let Between { smaller, larger, gap } = between;
        (Reverse((*smaller, *larger)), Reverse(gap.spare), gap.length(), gap.ends.map(<[i32; 3]>::from))
    });
    found.dedup_by_key(|between| (between.smaller, between.larger));
    Ok(found.into_iter().map(|between| between.gap).collect())
}

/// For an agent that opens doors. `NONE` in a pocket, where nobody plays.
fn component_of(piece: &Piece) -> u32 {
    if piece.sector == NONE { NONE } else { piece.components[1] }
}

/// A component's size in voxels, and its number.
type Component = (u64, u32);

struct Between {
    smaller: Component,
    larger: Component,
    gap: Gap,
}

struct Finder<'a> {
    layer: BakedLayer<'a>,
    /// Sorted by their sectors.
    openings: &'a [Opening],
    /// In voxels.
    radius: f64,
    gait: Option<Gait>,
    /// The longest gap, in voxels.
    longest: i32,
    /// Of the components that count.
    sizes: FxHashMap<u32, u64>,
    largest: u32,
}

impl Finder<'_> {
    /// `None` if it does not count.
    fn component(&self, cell: CellView, free: FreeBox) -> Option<Component> {
        let number = component_of(cell.piece(free.piece)?);
        Some((*self.sizes.get(&number)?, number))
    }

    /// Each gap is looked for from its smaller side, so the largest component costs nothing.
    fn add_gaps_of(&self, cell: CellView, found: &mut Vec<Between>) {
        let counted = cell.contents.pieces.iter().map(component_of).filter(|&number| number != self.largest);
        let Some(smallest) = counted.filter_map(|number| Some((*self.sizes.get(&number)?, number))).min()
        else {
            return;
        };
        let could_be_beyond = |piece: &Piece, within: Span| {
            let number = component_of(piece);
            let mut others =
                cell.contents.pieces.iter().filter(|own| ![number, NONE].contains(&component_of(own)));
            others.any(|own| self.sectors_meet(own.sector, piece.sector, within))
                && self.sizes.get(&number).is_some_and(|&size| (size, number) > smallest)
        };
        // Mostly the pieces of the blocks around rule a gap out, and no box need be read.
        let near = cell.place.span.grown(self.longest);
        let BakedLayer { directory, layer } = &self.layer;
        let mut beside =
            near.blocks().points().filter_map(|block| layer.contents(directory.index_of(block)?));
        if !beside.any(|other| other.pieces.iter().any(|piece| could_be_beyond(piece, near))) {
            return;
        }
        let own: Vec<_> = self.boxes_of(cell).filter(|(component, _)| component.1 != self.largest).collect();
        let around = own.iter().fold(Span::EMPTY, |all, &(_, span)| all.union(span)).grown(self.longest);
        for other in self.layer.cells_in(around) {
            if !other.contents.pieces.iter().any(|piece| could_be_beyond(piece, around)) {
                continue;
            }
            for (larger, to) in self.boxes_of(other).filter(|(_, span)| span.overlaps(around)) {
                for &(smaller, from) in own.iter().filter(|&&(component, _)| component < larger) {
                    if let Some(gap) = self.gap_between(from, to) {
                        found.push(Between { smaller, larger, gap });
                    }
                }
            }
        }
    }

    /// Two sectors with no opening between them here are parted by a wall, which need not be probed.
    fn sectors_meet(&self, a: u32, b: u32, within: Span) -> bool {
        if a == b || a == NONE || b == NONE {
            return a == b;
        }
        let sectors = [a.min(b), a.max(b)];
        let first = self.openings.partition_point(|opening| opening.sectors < sectors);
        let mut between = self.openings[first..].iter().take_while(|opening| opening.sectors == sectors);
        between.any(|opening| Span::from_corners(opening.corners).grown(1).overlaps(within))
    }

    fn boxes_of(&self, cell: CellView) -> impl Iterator<Item = (Component, Span)> {
        cell.boxes().filter_map(move |free| Some((self.component(cell, free)?, free.span)))
    }

    /// The roomiest straight way between two boxes that face each other along an axis.
    fn gap_between(&self, from: Span, to: Span) -> Option<Gap> {
        // Along the axis on which the boxes lie apart, these two are in the wrong order.
        let (min, max) = (from.min.max(to.min), from.max.min(to.max));
        let apart = min.cmpge(max).bitmask();
        let axis = apart.trailing_zeros() as usize;
        if apart.count_ones() != 1 || min[axis] - max[axis] > self.longest {
            return None;
        }
        let mut face = Span::new(min, max);
        face.min[axis] = max[axis] - 1;
        let mut across = IVec3::ZERO;
        across[axis] = min[axis] - face.min[axis];
        let bases =
            if from.min[axis] < to.min[axis] { [from.min.y, to.min.y] } else { [to.min.y, from.min.y] };
        Probe::new(self.layer.directory, self.radius, self.gait).roomiest(face, across, bases)
    }
}
