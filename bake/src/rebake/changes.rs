//! Where the new solids differ from those of the previous map, and which of its cells that leaves valid.

use glam::IVec3;
use navbake_core::assemble::Workers;
use navbake_core::cells::CellView;
use navbake_core::grid::{BLOCK_SHIFT, Bricks, OwnedBricks, Span};
use navbake_core::kernels::{Body, CellBuilder};
use navbake_core::mesh::MeshView;
use navbake_core::tables::{Directory, Layer, Rooms};
use navbake_formats::records::{Cell, LabelWord, StampOwner};
use navbake_formats::{LayerTables, MapTables};

use super::previous::Previous;
use super::sources::{NodeKind, SourceNode};
use crate::surfaces::Clues;
use crate::work::{Cancelled, Tasks};

pub struct Changes<'a> {
    /// Around every voxel that any solid gained or lost.
    pub solids: Vec<Span>,
    /// The same for what bounds rooms.
    pub walls: Vec<Span>,
    /// Whether anything else has changed that decides which sealed spaces are sectors.
    has_other_clues: bool,
    old_tables: &'a MapTables,
    old_directory: Directory<'a>,
    /// For each new cell, the index of the old cell in the same place.
    old_cells: Vec<Option<u32>>,
}

impl<'a> Changes<'a> {
    pub fn since(
        previous: &Previous<'a>,
        new: &Directory,
        nodes: &[SourceNode],
        clues: &Clues,
        tasks: &Tasks,
    ) -> Result<Self, Cancelled> {
        let old = &previous.directory;
        let compare = |cell: &Cell| differences(old, new, new.layout.block(cell.id));
        let in_new_cells = tasks.map(new.cells, compare)?;
        // A block that lost all its solids can have become part of a merged cell.
        let in_gone_cells =
            tasks.map(old.cells, |cell| if has_cell(new, cell) { Vec::new() } else { compare(cell) })?;
        let (mut solids, mut walls) = (Vec::new(), Vec::new());
        for (owner, span) in in_new_cells.into_iter().chain(in_gone_cells).flatten() {
            solids.push(span);
            if owner.bounds_rooms() {
                walls.push(span);
            }
        }
        // Volumes are numbered by size, so one change can renumber them all.
        if previous.changed(NodeKind::Sector).next().is_some() {
            let volumes = nodes.iter().filter(|node| node.kind == NodeKind::Sector);
            walls.extend(volumes.chain(previous.changed(NodeKind::Sector)).map(|node| node.span));
        }
        let old_cells = tasks.run(new.cells.len(), |(): &mut (), index| {
            let old_index = old.cell_index(new.cells[index].id)?;
            (old.place(old_index) == new.place(index)).then_some(old_index as u32)
        })?;
        let has_other_clues = has_other_clues(previous, clues);
        Ok(Self {
            solids,
            walls,
            has_other_clues,
            old_tables: previous.tables,
            old_directory: *old,
            old_cells,
        })
    }

    /// The previous map, if its rooms are all still right.
    pub fn with_same_rooms(&self) -> Option<&'a MapTables> {
        let has_same_cells = self.old_cells.len() == self.old_directory.cells.len()
            && self.old_cells.iter().all(Option::is_some);
        (self.walls.is_empty() && !self.has_other_clues && has_same_cells).then_some(self.old_tables)
    }

    /// `None` without a cache.
    pub fn old_cores(&self) -> Option<OldLayer<'a>> {
        Some(self.old_layer(&self.old_tables.cache.as_ref()?.cores))
    }

    /// `None` without a cache.
    pub fn old_claims(&self) -> Option<OldLayer<'a>> {
        Some(self.old_layer(&self.old_tables.cache.as_ref()?.claims))
    }

    /// The labels of the old cell in the place of the new one with this index.
    pub fn old_labels(&self, index: usize) -> Option<&'a [LabelWord]> {
        Rooms::new(self.old_directory, self.old_tables).words(self.old_cells[index]? as usize)
    }

    pub fn old_free_space(&self, agent: usize) -> OldLayer<'a> {
        self.old_layer(&self.old_tables.agents[agent])
    }

    pub fn old_mesh(&self, agent: usize) -> MeshView<'a> {
        MeshView::new(&self.old_tables.meshes[agent])
    }

    fn old_layer(&self, tables: &'a LayerTables) -> OldLayer<'a> {
        OldLayer { directory: self.old_directory, layer: Layer::new(tables), kept: self.old_cells.clone() }
    }
}

/// A face can be flipped, and a marker, a start or a prop moved, with no change to any wall's voxels.
fn has_other_clues(previous: &Previous, clues: &Clues) -> bool {
    let middle = |node: &SourceNode| node.span.centre() * previous.directory.layout.voxel_size;
    previous.changed(NodeKind::Static).chain(previous.changed(NodeKind::Marker)).next().is_some()
        || !previous.tables.scene.starts.iter().map(|start| &start.position).eq(&clues.starts)
        || previous.changed(NodeKind::Obstacle).any(|node| clues.is_prop_telling(middle(node)))
}

/// Whether a cell of the directory starts at the same block.
fn has_cell(directory: &Directory, cell: &Cell) -> bool {
    let found = directory.cell_index(cell.id).and_then(|index| directory.cells.get(index));
    found.is_some_and(|found| found.id == cell.id)
}

/// For each owner whose voxels in a block differ, the box around the difference.
fn differences(old: &Directory, new: &Directory, block: IVec3) -> Vec<(StampOwner, Span)> {
    let mut found = Vec::new();
    if old.stamps(block).eq(new.stamps(block)) {
        return found;
    }
    for (owner, _) in old.stamps(block).chain(new.stamps(block)) {
        let [before, after] = [old, new].map(|directory| stamp_of(directory, block, owner));
        if before.facets != after.facets {
            // A floor can move, or lose its tag, within the same voxels.
            found.push((owner, before.span().union(after.span()).moved(block << BLOCK_SHIFT)));
            continue;
        }
        let (before, after) = (before.to_rows(), after.to_rows());
        let (mut lost, mut differing) = (before.clone(), after.clone());
        lost -= &after;
        differing -= &before;
        differing |= &lost;
        if !differing.is_empty() {
            found.push((owner, OwnedBricks::pack(&differing).view().span().moved(block << BLOCK_SHIFT)));
        }
    }
    found
}

fn stamp_of<'a>(directory: &Directory<'a>, block: IVec3, owner: StampOwner) -> Bricks<'a> {
    let stamp = directory.stamps(block).find(|&(other, _)| other == owner);
    stamp.map(|(_, bricks)| bricks).unwrap_or_default()
}

/// One layer of the previous map. Each of its cells is kept until it is invalidated.
pub struct OldLayer<'a> {
    directory: Directory<'a>,
    layer: Layer<'a>,
    /// For each new cell, the index of the old one that is still valid in its place.
    kept: Vec<Option<u32>>,
}

impl<'a> OldLayer<'a> {
    /// Gives up the cells within `range` voxels of any of `spans`.
    pub fn invalidate(mut self, new: &Directory, spans: &[Span], range: i32) -> Self {
        for span in spans {
            let blocks = span.grown(range).intersection(new.layout.bounds).blocks();
            for index in blocks.points().filter_map(|block| new.index_of(block)) {
                self.kept[index] = None;
            }
        }
        self
    }

    /// Gives up the cells of a body's free space that depend on any of the `changed` solids.
    pub fn invalidate_for(mut self, new: &Directory, body: &Body, changed: &[Span]) -> Self {
        for &span in changed {
            for block in body.affected_by(span).intersection(new.layout.bounds).blocks().points() {
                if let Some(index) = new.index_of(block)
                    && self.kept[index].is_some()
                    && CellBuilder::depends_on(new, body, block, &[span])
                {
                    self.kept[index] = None;
                }
            }
        }
        self
    }

    /// The old cell that the new cell of this index can be.
    pub fn kept(&self, index: usize) -> Option<CellView<'a>> {
        self.directory.cell(&self.layer, self.kept[index]? as usize)
    }

    /// The old cells that overlap a span, kept or not. A merged one can come more than once.
    pub fn overlapping(&self, span: Span) -> impl Iterator<Item = CellView<'a>> {
        let mut indices: Vec<_> =
            span.blocks().points().filter_map(|block| self.directory.index_of(block)).collect();
        indices.dedup();
        indices.into_iter().filter_map(|index| self.directory.cell(&self.layer, index))
    }
}
