//! Finds a walker's leaps again around a change.

use std::sync::Arc;

use glam::{IVec2, IVec3};
use navbake_core::grid::{BLOCK_SHIFT, Span};
use navbake_core::mesh::{CHUNK_SHIFT, OwnedChunk};
use navbake_formats::records::Leap;

use super::World;
use super::budget::{self, Budget};
use super::donor::{Donor, Loan};
use super::free_space::Variant;
use super::remesh::in_order;
use crate::leaps::{Finder, Limits, chunks_of, columns_of, sort_by_chunk, tile_of, tiles_around};
use crate::map::AgentId;
use crate::space::{Geometry, ObstacleState, Obstacles, Patches};

/// It begins with the ground of a walker that leaps, as that was before a change.
pub(super) struct LeapSearch {
    agent: AgentId,
    limits: Limits,
    /// The blocks whose solids, leaves or cells the change can alter, in voxels.
    blocks: Vec<Span>,
    /// The chunks of those, each with its patch.
    chunks: Vec<(IVec2, Option<Arc<OwnedChunk>>)>,
    /// The tiles to search, sorted, once the new ground is known. The first few are `done`, and have these `leaps`.
    tiles: Option<Vec<IVec2>>,
    done: usize,
    leaps: Vec<Leap>,
}

impl LeapSearch {
    /// `None` unless the agent leaps and something is `dirty`.
    pub fn before(world: &World, agent: AgentId, dirty: [&[Span]; 2]) -> Option<Self> {
        let limits = Limits::of(&world.map, agent)?;
        let geometry = world.geometry(agent)?;
        let affected = dirty.into_iter().flatten().map(|&span| geometry.body().affected_by(span));
        let blocks: Vec<_> = affected
            .map(|span| span.intersection(geometry.layout.extent))
            .filter(|span| !span.is_empty())
            .map(|span| span.blocks().scaled(BLOCK_SHIFT))
            .collect();
        let grid = geometry.mesh().grid;
        let with_patch = |chunk| Some((chunk, geometry.plain.chunks.get(&grid.number(chunk)?).cloned()));
        let chunks = in_order(blocks.iter().flat_map(|&span| chunks_of(span)));
        let chunks = chunks.into_iter().filter_map(with_patch).collect();
        (!blocks.is_empty()).then_some(Self {
            agent,
            limits,
            blocks,
            chunks,
            tiles: None,
            done: 0,
            leaps: Vec::new(),
        })
    }

    /// The agent's plain free space must be up to date. True once its leaps are too.
    pub fn advance(&mut self, world: &mut World, donor: Option<&Donor>, budget: &mut Budget) -> bool {
        let Some(geometry) = world.geometry(self.agent) else { return true };
        let shut = |&state| if state == ObstacleState::Open { ObstacleState::Exported } else { state };
        let states: Vec<_> = world.states.iter().map(shut).collect();
        let geometry =
            Geometry { obstacles: Obstacles { states: &states, ..geometry.obstacles }, ..geometry };
        let tiles = self.tiles.take().unwrap_or_else(|| self.tiles_to_search(&geometry));
        let loan = donor.map(|donor| donor.loan(self.agent, Variant::Plain));
        let mut finder = Finder::new(geometry, &self.limits);
        while !budget.is_spent()
            && let Some(&tile) = tiles.get(self.done)
        {
            if let Some(lent) = loan.and_then(|loan| lent_leaps(loan, &self.limits, tile)) {
                self.leaps.extend(lent);
                budget.pay(budget::COPY);
            } else {
                finder.find(tile, &mut self.leaps);
                budget.pay(budget::LEAP_TILE);
            }
            self.done += 1;
        }
        if self.done < tiles.len() {
            self.tiles = Some(tiles);
            return false;
        }
        let lists = changed_lists(geometry, &self.limits, &tiles, std::mem::take(&mut self.leaps));
        store(world, self.agent, lists);
        true
    }

    fn tiles_to_search(&self, geometry: &Geometry) -> Vec<IVec2> {
        let changed = [self.blocks.clone(), remeshed(geometry, self)].concat();
        let (distance, bounds) = (self.limits.influence(), geometry.layout.bounds);
        in_order(changed.iter().flat_map(|&span| tiles_around(span, distance, bounds)))
    }
}

/// The leaps that a donor found in a tile, if the ground around that is the same.
fn lent_leaps(loan: Loan, limits: &Limits, tile: IVec2) -> Option<Vec<Leap>> {
    let geometry = loan.geometry;
    if !chunks_of(columns_of(tile).grown(limits.influence())).all(|chunk| loan.has_chunk(chunk)) {
        return None;
    }
    let chunks = chunks_listing(limits, tile).filter_map(|chunk| geometry.mesh().grid.number(chunk));
    let leaps = chunks.flat_map(|chunk| geometry.leaps(chunk));
    Some(leaps.filter(|leap| tile_of(geometry.layout, leap) == tile).copied().collect())
}

/// A climb is listed where it starts, which can be a leap's length from the tile that it was found in.
fn chunks_listing(limits: &Limits, tile: IVec2) -> impl Iterator<Item = IVec2> {
    chunks_of(columns_of(tile).grown(limits.span() as i32 + 1))
}

fn store(world: &mut World, agent: AgentId, lists: Vec<(u32, Vec<Leap>)>) {
    if lists.is_empty() {
        return;
    }
    let unchanged = Patches::default();
    let baked = Geometry::new(&world.map, agent, &unchanged, &[]);
    let patches = Arc::make_mut(&mut world.agents[agent.index()].plain.patches);
    for (chunk, leaps) in lists {
        if leaps == baked.leaps(chunk) {
            patches.leaps.remove(&chunk);
        } else {
            patches.leaps.insert(chunk, leaps.into());
        }
    }
}

/// The numbers of the chunks whose leaps differ, given those that were found in some tiles, each with all its own.
fn changed_lists(
    geometry: Geometry,
    limits: &Limits,
    tiles: &[IVec2],
    mut leaps: Vec<Leap>,
) -> Vec<(u32, Vec<Leap>)> {
    let grid = geometry.mesh().grid;
    let chunks = in_order(tiles.iter().flat_map(|&tile| chunks_listing(limits, tile)));
    let chunks: Vec<u32> = chunks.into_iter().filter_map(|chunk| grid.number(chunk)).collect();
    let is_kept = |leap: &&Leap| {
        tiles.binary_search_by_key(&tile_of(geometry.layout, leap).to_array(), IVec2::to_array).is_err()
    };
    leaps.extend(chunks.iter().flat_map(|&chunk| geometry.leaps(chunk)).filter(is_kept));
    let leaps = sort_by_chunk(&geometry, leaps);
    let list = |chunk: u32| {
        let own = leaps[leaps.partition_point(|&(own, _)| own < chunk)..].iter();
        (chunk, Vec::from_iter(own.take_while(|&&(own, _)| own == chunk).map(|&(_, leap)| leap)))
    };
    chunks.into_iter().map(list).filter(|(chunk, leaps)| leaps != geometry.leaps(*chunk)).collect()
}

/// The columns of the chunks whose polygons have changed.
fn remeshed(geometry: &Geometry, before: &LeapSearch) -> Vec<Span> {
    let mesh = geometry.mesh();
    let has_changed = |(chunk, patch): &&(IVec2, Option<Arc<OwnedChunk>>)| {
        let baked = || mesh.grid.number(*chunk).map(|number| mesh.baked.chunk(number)).unwrap_or_default();
        patch.as_deref().map_or_else(baked, OwnedChunk::view) != mesh.chunk(*chunk)
    };
    let columns = |chunk: IVec2| Span::unit(IVec3::new(chunk.x, 0, chunk.y)).scaled(CHUNK_SHIFT);
    before.chunks.iter().filter(has_changed).map(|&(chunk, _)| columns(chunk)).collect()
}
