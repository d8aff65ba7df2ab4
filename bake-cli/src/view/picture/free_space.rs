//! An agent's free space, split into the regions that it cannot leave without opening a door.

use navbake_core::cells::{CellView, PieceId};
use navbake_core::grid::voxel_of;
use navbake_core::sets::DisjointSets;
use navbake_formats::records::NONE;
use navbake_runtime::internals::{Filter, OpenPiece, Opens, Space, space_of};
use navbake_runtime::{AgentId, World};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::view::voxels::Point;
use crate::view::voxels::{Face, Frame, Labelled, faces, footing};

/// Connected free space. Region `i` has the label `i + 1`.
#[derive(Debug, Clone, Serialize)]
pub struct Region {
    /// Equal for regions that open doors would join.
    pub group: u32,
    /// In cubic metres.
    pub volume: f32,
    /// A point in its largest box.
    pub inside: Point,
}

/// How a region relates to the main one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Free,
    BehindDoors,
    CutOff,
}

pub struct FreeSpace {
    pub name: String,
    pub radius: f32,
    /// If so, its faces are the floors that it can stand on.
    pub walks: bool,
    /// The main region comes first.
    pub regions: Vec<Region>,
    pub faces: Vec<Face>,
}

impl FreeSpace {
    pub fn new(world: &World, agent: AgentId, frame: &Frame) -> Option<Self> {
        let (space, info) = (space_of(world, agent)?, world.map().agents().nth(agent.index())?);
        let cells = live_cells(&space);
        let (regions, labels) = find_regions(world, &space, &cells);
        let walks = walks(world, agent);
        let shown = cells.par_iter().filter(|cell| cell.place.span.overlaps(frame.crop));
        let boxes = shown.flat_map_iter(|cell| {
            let boxes = cell.boxes().filter_map(|free| {
                Some(Labelled { span: free.span, label: *labels.get(&cell.piece_id(free.piece))? })
            });
            if walks { boxes.collect() } else { frame.fit(cell.place.span, boxes) }
        });
        let boxes: Vec<_> = boxes.collect();
        let faces = if walks { frame.floors(footing(&boxes)) } else { faces(&boxes) };
        Some(Self { name: info.name.into(), radius: info.radius, walks, regions, faces })
    }

    pub fn access(&self, label: u32) -> Option<Access> {
        let index = label.checked_sub(1)? as usize;
        Some(match self.regions.get(index)?.group == self.regions[0].group {
            true if index == 0 => Access::Free,
            true => Access::BehindDoors,
            false => Access::CutOff,
        })
    }
}

pub fn walks(world: &World, agent: AgentId) -> bool {
    world.map().agents().any(|it| it.id == agent && it.walker.is_some())
}

/// Every cell as it is now. Only where the world has changed can a baked cell have split.
pub fn live_cells<'a>(space: &Space<'a>) -> Vec<CellView<'a>> {
    let mut cells = Vec::new();
    for baked in (0..space.directory.cells.len()).filter_map(|index| space.directory.place(index)) {
        match space.patches.page(baked.id) {
            Some(_) => cells.extend(space.cells_in(baked.span)),
            None => cells.extend(space.cell(baked.id)),
        }
    }
    cells
}

/// What makes a region the main one, most telling first.
#[derive(Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Weight {
    markers: usize,
    indoor_voxels: u64,
    voxels: u64,
}

/// The regions, and the label of each piece. A region that lies wholly in pockets is left out.
fn find_regions(world: &World, space: &Space, cells: &[CellView]) -> (Vec<Region>, FxHashMap<PieceId, u32>) {
    let pieces = cells.iter().flat_map(|cell| cell.pieces().map(|(index, _)| cell.piece_id(index)));
    let pieces = Vec::from_iter(pieces).into_iter();
    let numbers: FxHashMap<PieceId, u32> = pieces.clone().zip(0..).collect();
    let mut now = join(space, pieces.clone(), &numbers);
    let mut opened = join(&space.filtered(Filter::opening(Opens::All)), pieces.clone(), &numbers);
    let open: Vec<_> =
        pieces.filter_map(|id| Some((now.root(numbers[&id]), space.open_piece(id)?))).collect();
    let marked = world.map().markers().filter_map(|marker| {
        let at = world.nearest_free(space.agent, marker.position, 2.0)?;
        Some(now.root(*numbers.get(&space.box_at(voxel_of(space.layout.to_voxels(at)))?.0.id)?))
    });
    let marked: Vec<u32> = marked.collect();
    let mut members: FxHashMap<u32, Vec<OpenPiece>> = FxHashMap::default();
    open.iter().for_each(|&(root, piece)| members.entry(root).or_default().push(piece));
    members.retain(|_, pieces| pieces.iter().any(|it| it.piece.sector != NONE));
    let outdoors: Vec<bool> = world.map().sectors().map(|sector| sector.outdoors).collect();
    let mut ranked: Vec<_> = members.iter().map(|(&root, pieces)| (weigh(pieces, &outdoors), root)).collect();
    for (weight, root) in &mut ranked {
        weight.markers = marked.iter().filter(|marked| *marked == root).count();
    }
    ranked.sort_unstable_by(|a, b| b.cmp(a));
    let labels =
        (1..).zip(&ranked).flat_map(|(label, it)| members[&it.1].iter().map(move |it| (it.id, label)));
    let regions = ranked.iter().map(|&(weight, root)| Region {
        group: opened.root(root),
        volume: (weight.voxels as f64 * space.layout.voxel_size.powi(3)) as f32,
        inside: inside(space, &members[&root]),
    });
    (regions.collect(), labels.collect())
}

fn join(
    space: &Space,
    pieces: impl Iterator<Item = PieceId>,
    numbers: &FxHashMap<PieceId, u32>,
) -> DisjointSets {
    let mut sets = DisjointSets::new(numbers.len());
    for piece in pieces.filter_map(|id| space.open_piece(id)) {
        for &other in space.neighbours(&piece).filter_map(|(_, other)| numbers.get(&other.id)) {
            sets.join(numbers[&piece.id], other);
        }
    }
    sets
}

fn weigh(pieces: &[OpenPiece], outdoors: &[bool]) -> Weight {
    let voxels = |it: &OpenPiece| u64::from(it.piece.voxels);
    let indoors = pieces.iter().filter(|it| outdoors.get(it.piece.sector as usize) == Some(&false));
    Weight { markers: 0, indoor_voxels: indoors.map(voxels).sum(), voxels: pieces.iter().map(voxels).sum() }
}

fn inside(space: &Space, pieces: &[OpenPiece]) -> Point {
    let largest = pieces.iter().max_by_key(|it| it.piece.voxels);
    let boxes = largest.into_iter().flat_map(|it| it.cell.boxes().filter(|free| free.piece == it.id.index));
    let largest = boxes.max_by_key(|free| free.span.volume()).unwrap_or_default();
    space.layout.to_metres(largest.span.centre())
}
