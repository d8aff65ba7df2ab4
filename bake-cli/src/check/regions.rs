//! The connected regions of one agent's free space, for questions that no game asks.

use std::collections::BTreeMap;

use navbake_core::cells::FreeBox;
use navbake_core::grid::{Span, voxel_of};
use navbake_formats::records::NONE;
use navbake_runtime::internals::{OpenPiece, Space, components_of, space_of};
use navbake_runtime::{AgentId, PathRequest, Search, Status, World};

#[derive(Clone, Copy)]
pub struct Regions<'a> {
    pub world: &'a World,
    pub agent: AgentId,
    pub space: Space<'a>,
}

impl<'a> Regions<'a> {
    /// The agent must be one of the map's.
    pub fn new(world: &'a World, agent: AgentId) -> Self {
        Self { world, agent, space: space_of(world, agent).expect("the agent is from this map") }
    }

    /// Equal for pieces that the agent gets between.
    pub fn of(&self, piece: &OpenPiece) -> u32 {
        components_of(self.world, self.agent).of(piece)
    }

    /// The region of a point that the agent fits at.
    pub fn at(&self, point: [f32; 3]) -> Option<u32> {
        self.space.box_at(voxel_of(self.space.layout.to_voxels(point))).map(|(piece, _)| self.of(&piece))
    }

    pub fn request(&self, from: [f32; 3], to: [f32; 3]) -> PathRequest {
        PathRequest::new(self.agent, from, to).max_nodes(u32::MAX)
    }

    /// Where a path from a point would begin.
    pub fn snapped(&self, point: [f32; 3]) -> Result<[f32; 3], Status> {
        let mut search = Search::new();
        let status = search.run(self.world, &self.request(point, point));
        search.path().waypoints().first().map(|first| first.position).ok_or(status)
    }

    /// The corners and length of the path for a request.
    pub fn path(&self, request: &PathRequest) -> (Vec<[f32; 3]>, f32) {
        let mut search = Search::new();
        let _ = search.run(self.world, request);
        (search.path().waypoints().iter().map(|corner| corner.position).collect(), search.path().length())
    }

    /// The voxels from which a solid in `span` can keep the agent, and those next to them.
    pub fn around(&self, span: Span) -> Span {
        self.space.body().affected_by(span).grown(1).intersection(self.space.layout.bounds)
    }

    /// The free boxes in some voxels, cut to them.
    pub fn boxes_in(self, span: Span) -> impl Iterator<Item = (OpenPiece<'a>, Span)> {
        self.space.cells_in(span).collect::<Vec<_>>().into_iter().flat_map(move |cell| {
            let boxes = cell.boxes().filter(move |free| free.span.overlaps(span));
            boxes.filter_map(move |free| {
                Some((self.space.open_piece_in(cell, free.piece)?, free.span.intersection(span)))
            })
        })
    }

    /// Every piece that the agent can be in.
    pub fn pieces(self) -> impl Iterator<Item = OpenPiece<'a>> {
        let baked = self.space.directory.cells.iter().enumerate();
        // A change in play can split a box of empty blocks into several cells.
        let cells = baked.filter_map(move |(index, _)| self.space.directory.place(index));
        let cells = cells.flat_map(move |place| self.space.cells_in(place.span).collect::<Vec<_>>());
        cells.flat_map(move |cell| {
            cell.pieces().filter_map(move |(index, _)| self.space.open_piece_in(cell, index))
        })
    }

    /// A point well inside a piece.
    pub fn point_in(&self, piece: &OpenPiece) -> Option<[f32; 3]> {
        let boxes = piece.cell.boxes().filter(|free| free.piece == piece.id.index);
        boxes
            .max_by_key(|free: &FreeBox| free.span.volume())
            .map(|free| self.space.layout.to_metres(free.span.centre()))
    }

    /// For each sector that the agent fits in, a point in the region that has most of it. A doorway's own
    /// volume belongs to one side, so reaching some of a sector is not yet reaching it.
    pub fn sector_points(&self) -> BTreeMap<usize, [f32; 3]> {
        let mut shares = BTreeMap::<(u32, u32), (u64, OpenPiece)>::new();
        for piece in self.pieces().filter(|piece| piece.piece.sector != NONE) {
            let (voxels, largest) = shares.entry((piece.piece.sector, self.of(&piece))).or_insert((0, piece));
            *voxels += u64::from(piece.piece.voxels);
            if piece.piece.voxels > largest.piece.voxels {
                *largest = piece;
            }
        }
        let mut shares: Vec<_> = shares.into_iter().collect();
        shares.sort_by_key(|&((sector, _), (voxels, _))| (sector, voxels));
        let greatest = shares.chunk_by(|a, b| a.0.0 == b.0.0).filter_map(<[_]>::last);
        greatest
            .filter_map(|((sector, _), (_, piece))| Some((*sector as usize, self.point_in(piece)?)))
            .collect()
    }
}

/// Points along a path, at most `step` apart.
pub fn samples(path: &[[f32; 3]], step: f32) -> impl Iterator<Item = [f32; 3]> {
    let along = path.windows(2).flat_map(move |pair| {
        let [from, to] = [pair[0], pair[1]].map(glam::Vec3::from);
        let steps = (from.distance(to) / step).ceil() as u32;
        (0..steps).map(move |index| from.lerp(to, index as f32 / steps as f32).to_array())
    });
    along.chain(path.last().copied())
}
