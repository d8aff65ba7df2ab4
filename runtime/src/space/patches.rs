//! The cells of one agent's free space that differ from the baked ones.
//!
//! Everything is shared and copied on write, so a search can keep the state that it started on.

use std::sync::Arc;

use navbake_core::cells::OwnedCell;
use navbake_core::grid::{BlockId, REGION_BLOCKS};
use rustc_hash::FxHashMap;

use super::breaches::Breaches;

#[derive(Clone, Default)]
pub struct Patches {
    pages: FxHashMap<u32, Arc<Page>>,
    pub(crate) breaches: Arc<Breaches>,
}

/// The patches of one region.
#[derive(Clone)]
pub struct Page {
    /// For each block of a merged cell that was split, the block that its cell now goes by.
    corners: [Option<std::num::NonZeroU16>; REGION_BLOCKS],
    cells: [Option<Arc<OwnedCell>>; REGION_BLOCKS],
    count: usize,
}

fn split(id: BlockId) -> (u32, usize) {
    (id / REGION_BLOCKS as u32, id as usize % REGION_BLOCKS)
}

impl Page {
    /// The patch for the cell that holds `block`, whose baked cell has the id `baked`.
    #[inline]
    pub fn cell(&self, block: BlockId, baked: BlockId) -> Option<&OwnedCell> {
        let corner =
            self.corners[split(block).1].map_or(split(baked).1, |corner| usize::from(corner.get() - 1));
        self.cells[corner % REGION_BLOCKS].as_deref()
    }
}

impl Patches {
    #[inline]
    pub fn page(&self, block: BlockId) -> Option<&Page> {
        self.pages.get(&split(block).0).map(Arc::as_ref)
    }

    pub fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    /// Replaces the patch with this id, or drops it.
    pub fn set(&mut self, id: BlockId, cell: Option<OwnedCell>) {
        let page = self.page_mut(id);
        page.count += usize::from(cell.is_some());
        let old = std::mem::replace(&mut page.cells[split(id).1], cell.map(Arc::new));
        page.count -= usize::from(old.is_some());
    }

    /// Makes `block` part of the cell `id`, or of its baked cell.
    pub fn point(&mut self, block: BlockId, id: Option<BlockId>) {
        let corner = id.and_then(|id| std::num::NonZeroU16::new(split(id).1 as u16 + 1));
        self.page_mut(block).corners[split(block).1] = corner;
    }

    /// Frees the page of a block if nothing in it is patched any more.
    pub fn tidy(&mut self, block: BlockId) {
        if self.page(block).is_some_and(|page| page.count == 0) {
            self.pages.remove(&split(block).0);
        }
    }

    fn page_mut(&mut self, block: BlockId) -> &mut Page {
        let new = || Arc::new(Page { corners: [None; _], cells: [const { None }; _], count: 0 });
        Arc::make_mut(self.pages.entry(split(block).0).or_insert_with(new))
    }
}
