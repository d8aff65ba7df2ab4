//! The solid voxels of a world: the baked ones, less holes, plus what was added.

use std::sync::Arc;

use glam::IVec3;
use navbake_core::cells::{CellView, OwnedCell};
use navbake_core::grid::{BLOCK_SHIFT, Bricks, Layout, OwnedBricks, Rows, Span};
use navbake_core::kernels::{AreaStamp, SolidSource, Zone, block_cell, place_of};
use navbake_core::tables::Directory;
use navbake_formats::records::{Gate, NONE, StampOwner};
use rustc_hash::FxHashMap;

use super::AreaVoxels;
use super::states::{ObstacleState, Obstacles};
use crate::map::{Map, ObstacleId};

/// What a solid voxel belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Static,
    /// The baked obstacle of this index.
    Prop(u32),
    /// One pose of a door or window, by its gate.
    Leaf(Gate),
    Added(ObstacleId),
}

/// The shapes placed in play, block by block.
#[derive(Clone, Default)]
pub struct PlacedSolids {
    blocks: FxHashMap<IVec3, Arc<BlockShapes>>,
}

/// The shapes of one block. Each list is sorted by handle, so that the order of changes leaves no trace.
#[derive(Clone, Default)]
struct BlockShapes {
    added: Vec<(ObstacleId, OwnedBricks)>,
    holes: Vec<(ObstacleId, OwnedBricks)>,
    /// The static geometry less the holes, if there are any.
    remains: Option<OwnedBricks>,
    /// What the holes cover outside every baked sector.
    carved: Option<OwnedCell>,
}

impl BlockShapes {
    fn list(&mut self, carved: bool) -> &mut Vec<(ObstacleId, OwnedBricks)> {
        if carved { &mut self.holes } else { &mut self.added }
    }

    fn all_holes(&self) -> Option<Rows> {
        if self.holes.is_empty() {
            return None;
        }
        let mut rows = Rows::EMPTY;
        for (_, hole) in &self.holes {
            hole.view().add_to(&mut rows);
        }
        Some(rows)
    }

    /// Brings `remains` and `carved` up to date with the holes.
    fn carve(&mut self, map: &Map, block: IVec3) {
        let holes = self.all_holes();
        self.carved = holes.clone().and_then(|holes| sectors_of_holes(map, block, holes));
        self.remains = holes.map(|holes| {
            let baked = map.directory().stamps(block).find(|&(owner, _)| owner == StampOwner::Static);
            let baked = baked.map(|(_, bricks)| bricks).unwrap_or_default();
            let mut rows = baked.to_rows();
            rows -= &holes;
            let mut remains = OwnedBricks::pack(&rows);
            // A facet counts only where its voxel is left.
            remains.facets = baked.facets.to_vec();
            remains
        });
    }
}

/// Gives each connected piece of a block's holes the nearest sector. Every agent's pieces and every query take it from
/// here, so they all agree.
fn sectors_of_holes(map: &Map, block: IVec3, mut holes: Rows) -> Option<OwnedCell> {
    let (directory, place) = (map.directory(), place_of(map.layout(), Span::unit(block), false)?);
    holes &= &Rows::of(place.span.moved(-place.origin));
    map.rooms().cell(directory.index_of(block)?).for_each_sector(place.origin, |sector, rows| {
        if sector != NONE {
            holes -= rows;
        }
    });
    let mut cell = block_cell(place, &mut [Zone::new(holes, NONE)]);
    for index in 0..cell.pieces.len() {
        let first = cell.view().boxes().find(|free| usize::from(free.piece) == index)?;
        cell.pieces[index].sector =
            map.nearest_sector((first.span.min + first.span.max) >> 1).unwrap_or(NONE);
    }
    Some(cell)
}

impl PlacedSolids {
    /// Gives a shape these voxels in a block, or none.
    pub fn set(
        &mut self,
        map: &Map,
        block: IVec3,
        id: ObstacleId,
        carved: bool,
        voxels: Option<OwnedBricks>,
    ) {
        let shapes = Arc::make_mut(self.blocks.entry(block).or_default());
        let list = shapes.list(carved);
        list.retain(|(other, _)| *other != id);
        if let Some(voxels) = voxels {
            list.insert(list.partition_point(|(other, _)| *other < id), (id, voxels));
        }
        if carved {
            shapes.carve(map, block);
        }
        if shapes.added.is_empty() && shapes.holes.is_empty() {
            self.blocks.remove(&block);
        }
    }

    /// Gives a shape another handle in a block, which must sort as the old one did.
    pub fn rename(&mut self, block: IVec3, [old, new]: [ObstacleId; 2]) {
        let Some(BlockShapes { added, holes, .. }) = self.blocks.get_mut(&block).map(Arc::make_mut) else {
            return;
        };
        for (id, _) in added.iter_mut().chain(holes).filter(|(id, _)| *id == old) {
            *id = new;
        }
    }
}

/// A view of every solid.
#[derive(Clone, Copy)]
pub struct Solids<'a> {
    pub directory: Directory<'a>,
    pub obstacles: Obstacles<'a>,
    pub(super) placed: Option<&'a PlacedSolids>,
    /// Set only for building cells that are split by area.
    pub areas: Option<&'a AreaVoxels>,
}

impl<'a> Solids<'a> {
    /// The solids as exported.
    pub fn baked(map: &'a Map) -> Self {
        let obstacles = Obstacles { records: &map.tables().scene.obstacles, states: &[] };
        Self { directory: map.directory(), obstacles, placed: None, areas: None }
    }

    pub(crate) fn in_play(map: &'a Map, states: &'a [ObstacleState], placed: &'a PlacedSolids) -> Self {
        let baked = Self::baked(map);
        Self { obstacles: Obstacles { states, ..baked.obstacles }, placed: Some(placed), ..baked }
    }

    /// Visits the solids of a block. Leaves come in both poses, whether they stand there or not.
    #[inline]
    pub fn for_each(&self, block: IVec3, mut visit: impl FnMut(Owner, Bricks<'a>)) {
        let shapes = self.shapes(block);
        for (owner, bricks) in self.directory.stamps(block) {
            match owner {
                StampOwner::Static => {
                    let remains = shapes.and_then(|shapes| shapes.remains.as_ref());
                    visit(Owner::Static, remains.map_or(bricks, OwnedBricks::view));
                }
                StampOwner::Leaf(gate) => visit(Owner::Leaf(gate), bricks),
                StampOwner::Prop(index) if self.obstacles.is_as_exported(index) => {
                    visit(Owner::Prop(index), bricks)
                }
                StampOwner::Prop(_) => {}
            }
        }
        for (id, bricks) in shapes.iter().flat_map(|shapes| &shapes.added) {
            visit(Owner::Added(*id), bricks.view());
        }
    }

    /// Visits the solids that stand in a block now.
    #[inline]
    pub fn for_each_standing(&self, block: IVec3, mut visit: impl FnMut(Owner, Bricks<'a>)) {
        self.for_each(block, |owner, bricks| match owner {
            Owner::Leaf(gate) if !self.obstacles.stands(gate) => {}
            _ => visit(owner, bricks),
        });
    }

    /// What fills a voxel now. The static geometry comes first.
    pub fn owner(&self, voxel: IVec3) -> Option<Owner> {
        let mut found = None;
        self.for_each_standing(voxel >> BLOCK_SHIFT, |owner, bricks| {
            if found.is_none() && bricks.get(voxel) {
                found = Some(owner);
            }
        });
        found
    }

    /// Whether a block may have surfaces that its facets do not tell of: those of a hole or a capsule.
    #[inline]
    pub fn has_bare_voxels(&self, block: IVec3) -> bool {
        self.shapes(block).is_some_and(|shapes| {
            !shapes.holes.is_empty() || shapes.added.iter().any(|(_, voxels)| voxels.facets.is_empty())
        })
    }

    /// Whether nothing was added, carved or taken away among some voxels.
    pub fn are_as_baked(&self, voxels: Span) -> bool {
        voxels.blocks().points().all(|block| {
            let is_outside = |bricks: Bricks| !bricks.span().moved(block << BLOCK_SHIFT).overlaps(voxels);
            let mut shapes =
                self.shapes(block).into_iter().flat_map(|shapes| shapes.added.iter().chain(&shapes.holes));
            shapes.all(|(_, shape)| is_outside(shape.view()))
                && self.directory.stamps(block).all(|(owner, bricks)| match owner {
                    StampOwner::Prop(index) => self.obstacles.is_as_exported(index) || is_outside(bricks),
                    _ => true,
                })
        })
    }

    /// The voxels of a block that holes cover, if any do.
    pub fn holes(&self, block: IVec3) -> Option<Rows> {
        self.shapes(block)?.all_holes()
    }

    /// What holes have added to a block's sectors, if there are any.
    pub fn carved(&self, block: IVec3) -> Option<CellView<'a>> {
        self.shapes(block)?.carved.as_ref().map(OwnedCell::view)
    }

    /// Those of some blocks in which something was added or carved, in a fixed order.
    #[allow(clippy::disallowed_methods, reason = "sorted")]
    pub fn blocks_with_shapes(&self, blocks: Span) -> Vec<IVec3> {
        let Some(placed) = self.placed.map(|placed| &placed.blocks) else { return Vec::new() };
        // Go through whichever is shorter.
        let mut found: Vec<IVec3> = if blocks.volume() < placed.len() as u64 {
            blocks.points().filter(|block| placed.contains_key(block)).collect()
        } else {
            placed.keys().copied().filter(|&block| blocks.contains(block)).collect()
        };
        found.sort_unstable_by_key(IVec3::to_array);
        found
    }

    #[inline]
    fn shapes(&self, block: IVec3) -> Option<&'a BlockShapes> {
        self.placed?.blocks.get(&block).map(Arc::as_ref)
    }
}

impl<'a> SolidSource<'a> for Solids<'a> {
    fn layout(&self) -> &'a Layout {
        self.directory.layout
    }

    #[inline]
    fn for_each_solid(&self, block: IVec3, mut visit: impl FnMut(Option<Gate>, Bricks<'a>)) {
        self.for_each(block, |owner, bricks| match owner {
            Owner::Leaf(gate) => visit(Some(gate), bricks),
            _ => visit(None, bricks),
        });
    }

    fn carved(&self, block: IVec3) -> Option<CellView<'a>> {
        Solids::carved(self, block)
    }

    fn for_each_area(&self, block: IVec3, visit: impl FnMut(AreaStamp<'a>)) {
        if let Some(areas) = self.areas {
            areas.of_block(block).for_each(visit);
        }
    }
}
