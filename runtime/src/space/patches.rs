//! The cells of one agent's free space that differ from the baked ones.
//!
//! Patches are kept in a page for each region, under the id of their cell. When an obstacle lands in a
//! merged cell, that cell is split, and the page also records which of the new cells each block is in.
//!
//! Everything is shared and copied on write, so a search can keep the state that it started on.

use std::sync::{Arc, OnceLock};

use navbake_core::cells::OwnedCell;
use navbake_core::grid::{BlockId, REGION_BLOCKS};
use navbake_core::mesh::OwnedChunk;
use navbake_formats::records::Leap;
use rustc_hash::FxHashMap;

use super::breaches::Breaches;
use crate::map::{RegionGraph, region_of};

#[derive(Clone, Default)]
pub struct Patches {
    pages: FxHashMap<u32, Arc<Page>>,
    /// The chunks of a walker's mesh that differ from the baked ones, by number.
    pub(crate) chunks: FxHashMap<u32, Arc<OwnedChunk>>,
    /// The leaps of the chunks in which they differ from the baked ones. Only the plain free space has any.
    pub(crate) leaps: FxHashMap<u32, Arc<[Leap]>>,
    pub(crate) breaches: Arc<Breaches>,
}

/// The patches of one region.
#[derive(Clone)]
pub struct Page {
    /// For each block of a merged cell that was split: one more than the index of its new cell's least block.
    corners: [Option<std::num::NonZeroU16>; REGION_BLOCKS],
    /// By the index of the cell's least block.
    cells: [Option<Arc<OwnedCell>>; REGION_BLOCKS],
    /// How many of `cells` are set.
    count: usize,
    /// Made by the first walk over clusters that comes here after a change.
    pub graph: OnceLock<Arc<RegionGraph>>,
}

/// A block's index within its region.
fn index_of(id: BlockId) -> usize {
    id as usize % REGION_BLOCKS
}

impl Page {
    /// The patch for the cell that holds `block`, whose baked cell has the id `baked`.
    #[inline]
    pub fn cell(&self, block: BlockId, baked: BlockId) -> Option<&OwnedCell> {
        let corner =
            self.corners[index_of(block)].map_or(index_of(baked), |corner| usize::from(corner.get() - 1));
        self.cells[corner % REGION_BLOCKS].as_deref()
    }
}

impl Patches {
    #[inline]
    pub fn page(&self, block: BlockId) -> Option<&Page> {
        self.pages.get(&region_of(block)).map(Arc::as_ref)
    }

    /// See [`Page::cell`].
    #[inline]
    pub fn cell(&self, block: BlockId, baked: BlockId) -> Option<&OwnedCell> {
        self.page(block)?.cell(block, baked)
    }

    /// The regions whose graphs a change has dropped, in no fixed order.
    #[allow(clippy::disallowed_methods, reason = "each graph is made by itself")]
    pub fn regions_without_graphs(&self) -> impl Iterator<Item = u32> + Clone {
        self.pages.iter().filter(|(_, page)| page.graph.get().is_none()).map(|(&region, _)| region)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    /// Region by region.
    #[allow(clippy::disallowed_methods, reason = "sorted")]
    pub fn cells(&self) -> impl Iterator<Item = &OwnedCell> {
        let mut pages = Vec::from_iter(self.pages.iter());
        pages.sort_unstable_by_key(|&(region, _)| region);
        pages.into_iter().flat_map(|(_, page)| page.cells.iter().flatten().map(Arc::as_ref))
    }

    /// Replaces the patch with this id, or drops it.
    pub fn set(&mut self, id: BlockId, cell: Option<OwnedCell>) {
        let page = self.page_mut(id);
        page.count += usize::from(cell.is_some());
        let old = std::mem::replace(&mut page.cells[index_of(id)], cell.map(Arc::new));
        page.count -= usize::from(old.is_some());
    }

    /// Makes `block` part of the cell `id`, or of its baked cell.
    pub fn point(&mut self, block: BlockId, id: Option<BlockId>) {
        let corner = id.and_then(|id| std::num::NonZeroU16::new(index_of(id) as u16 + 1));
        self.page_mut(block).corners[index_of(block)] = corner;
    }

    /// Frees the page of a block if nothing in it is patched any more.
    pub fn tidy(&mut self, block: BlockId) {
        if self.page(block).is_some_and(|page| page.count == 0) {
            self.pages.remove(&region_of(block));
        }
    }

    fn page_mut(&mut self, block: BlockId) -> &mut Page {
        let new = || {
            Arc::new(Page {
                corners: [None; _],
                cells: [const { None }; _],
                count: 0,
                graph: OnceLock::new(),
            })
        };
        let page = Arc::make_mut(self.pages.entry(region_of(block)).or_insert_with(new));
        page.graph.take();
        page
    }
}
