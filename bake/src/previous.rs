//! The last bake of a level, and what a rebake can keep of it.
//!
//! Each stage keeps a cell only if nothing that the cell is a function of has changed, so a rebake gives
//! the same bytes as a full bake.

use glam::IVec3;
use navbake_core::cells::CellView;
use navbake_core::grid::{BLOCK_SHIFT, Bricks, OwnedBricks, Span};
use navbake_core::tables::{Directory, Layer, name_key};
use navbake_formats::records::{Obstacle, StampOwner};
use navbake_formats::{LayerTables, MapTables};
use navbake_runtime::Map;
use navbake_runtime::internals::tables_of;
use rayon::prelude::*;

use super::{BAKE_REVISION, NodeKind, Plan, SourceNode, same_settings, stored_nodes};

/// Past this many changed nodes, the box around all of them is voxelized again in one go.
const SEPARATE_CHANGES: usize = 16;

pub struct Previous<'a> {
    pub tables: &'a MapTables,
    directory: Directory<'a>,
    /// The nodes that were added, removed or changed, as they were and as they are. Sorted.
    changed: Vec<SourceNode<'a>>,
}

impl<'a> Previous<'a> {
    /// `None` if the map was baked with other settings, or by a release that bakes differently.
    pub fn of(map: &'a Map, plan: &'a Plan, nodes: &[SourceNode<'a>]) -> Option<Self> {
        let tables = tables_of(map);
        if tables.scene.settings[0].bake_revision != BAKE_REVISION || !same_settings(plan, map) {
            return None;
        }
        let mut all = [&stored_nodes(map), nodes].concat();
        all.sort_by_key(SourceNode::key);
        let versions = all.chunk_by(|a, b| a.key() == b.key());
        let changed = versions.filter(|versions| !matches!(versions, [old, new] if old == new)).flatten();
        Some(Self {
            tables,
            directory: Directory::new(&plan.layout, &tables.grid),
            changed: changed.copied().collect(),
        })
    }

    fn changed(&self, kind: NodeKind) -> impl Iterator<Item = &SourceNode<'a>> {
        self.changed.iter().filter(move |node| node.kind == kind)
    }

    /// Boxes of whole blocks, outside which the static voxels are as they were.
    pub fn changed_statics(&self) -> Vec<Span> {
        let extent = self.directory.layout.extent;
        let spans = self.changed(NodeKind::Static).map(|node| node.span.intersection(extent));
        let spans: Vec<_> =
            spans.filter(|span| !span.is_empty()).map(|span| span.blocks().scaled(BLOCK_SHIFT)).collect();
        if spans.len() > SEPARATE_CHANGES {
            vec![spans.into_iter().fold(Span::EMPTY, Span::union)]
        } else {
            spans
        }
    }

    /// The record of an obstacle that is as it was, and has the index that it had.
    pub fn obstacle(&self, index: usize, name: &str) -> Option<&'a Obstacle> {
        let is_changed =
            self.changed.binary_search_by_key(&(NodeKind::Obstacle, name), SourceNode::key).is_ok();
        self.tables.scene.obstacles.get(index).filter(|old| old.key == name_key(name) && !is_changed)
    }

    /// Every solid in every block, with its owner.
    pub fn stamps(&self) -> impl Iterator<Item = (IVec3, StampOwner, Bricks<'a>)> {
        let blocks = self.directory.cells.iter().filter(|cell| cell.stamps[0] < cell.stamps[1]);
        blocks
            .map(|cell| self.directory.layout.block(cell.id))
            .flat_map(|block| self.directory.stamps(block).map(move |(owner, bricks)| (block, owner, bricks)))
    }

    /// Compares the solids with those of the new grid.
    pub fn compare(self, new: &Directory, nodes: &[SourceNode]) -> Changes<'a> {
        let gone = self.directory.cells.par_iter().filter(|cell| {
            new.cell_index(cell.id).and_then(|index| new.cells.get(index)).is_none_or(|now| now.id != cell.id)
        });
        let blocks = new.cells.par_iter().chain(gone).map(|cell| new.layout.block(cell.id));
        let solids: Vec<_> = blocks.flat_map_iter(|block| differences(&self.directory, new, block)).collect();
        let mut walls: Vec<_> =
            solids.iter().filter(|(owner, _)| owner.bounds_rooms()).map(|change| change.1).collect();
        // Volumes are numbered by size, so one change can renumber them all.
        if self.changed(NodeKind::Sector).next().is_some() {
            let volumes = nodes.iter().filter(|node| node.kind == NodeKind::Sector);
            walls.extend(volumes.chain(self.changed(NodeKind::Sector)).map(|node| node.span));
        }
        let same_cell = |index: usize| {
            let old = self.directory.cell_index(new.cells[index].id)?;
            (self.directory.place(old) == new.place(index)).then_some(old as u32)
        };
        let old_cells = (0..new.cells.len()).into_par_iter().map(same_cell).collect();
        Changes {
            solids: solids.into_iter().map(|change| change.1).collect(),
            walls,
            old_cells,
            previous: self,
        }
    }
}

/// For each owner whose voxels in a block differ, the box around the difference.
fn differences(old: &Directory, new: &Directory, block: IVec3) -> Vec<(StampOwner, Span)> {
    if old.stamps(block).eq(new.stamps(block)) {
        return Vec::new();
    }
    let rows = |grid: &Directory, owner| {
        grid.stamps(block).find(|stamp| stamp.0 == owner).map(|stamp| stamp.1).unwrap_or_default().to_rows()
    };
    let difference = |(owner, _)| {
        let (mut before, mut after) = (rows(old, owner), rows(new, owner));
        after -= &before.take(&after.clone());
        after |= &before;
        Some((owner, OwnedBricks::pack(&after).view().span().moved(block << BLOCK_SHIFT)))
            .filter(|_| !after.is_empty())
    };
    old.stamps(block).chain(new.stamps(block)).filter_map(difference).collect()
}

/// Where the new grid differs from the last bake's.
pub struct Changes<'a> {
    pub previous: Previous<'a>,
    /// Around every voxel that any solid gained or lost.
    pub solids: Vec<Span>,
    /// The same for what bounds rooms.
    pub walls: Vec<Span>,
    /// For each new cell, the index of the old cell in the same place.
    old_cells: Vec<Option<u32>>,
}

impl<'a> Changes<'a> {
    /// The cells of an old layer, all of which are kept until they are spoilt.
    pub fn layer(&self, tables: &'a LayerTables) -> OldLayer<'a> {
        OldLayer {
            directory: self.previous.directory,
            layer: Layer::new(tables),
            cells: self.old_cells.clone(),
        }
    }
}

/// The cells of one layer that can be kept.
pub struct OldLayer<'a> {
    directory: Directory<'a>,
    layer: Layer<'a>,
    cells: Vec<Option<u32>>,
}

impl<'a> OldLayer<'a> {
    /// Gives up the cells within `reach` of any of `spans`.
    pub fn spoilt(mut self, new: &Directory, spans: &[Span], reach: i32) -> Self {
        let blocks =
            spans.iter().flat_map(|span| span.grown(reach).intersection(new.layout.bounds).blocks().points());
        blocks.filter_map(|block| new.index_of(block)).for_each(|index| self.cells[index] = None);
        self
    }

    /// The old cell that the new cell of this index can be.
    pub fn kept(&self, index: usize) -> Option<CellView<'a>> {
        self.directory.cell(&self.layer, self.cells[index]? as usize)
    }

    /// The old cells that overlap a span, kept or not. A merged one can come more than once.
    pub fn overlapping(&self, span: Span) -> impl Iterator<Item = CellView<'a>> {
        let mut indices: Vec<_> =
            span.blocks().points().filter_map(|block| self.directory.index_of(block)).collect();
        indices.dedup();
        indices.into_iter().filter_map(|index| self.directory.cell(&self.layer, index))
    }
}
