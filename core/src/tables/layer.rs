//! One baked layer of free space.

use navbake_formats::records::CellStart;
use navbake_formats::{LayerTables, run};

use super::Directory;
use crate::cells::{CellSource, CellView, Contents, WHOLE_BLOCK_GROUPS};
use crate::grid::{BlockId, Layout};

/// A view of a baked layer's tables.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub starts: &'a [CellStart],
    pub all: Contents<'a>,
}

impl<'a> Layer<'a> {
    #[inline]
    pub fn new(tables: &'a LayerTables) -> Self {
        let LayerTables { starts, groups, pieces, contacts, gates } = tables;
        Self { starts, all: Contents { groups, pieces, contacts, gates } }
    }

    /// The records of the cell with this index: from its start to that of the next.
    #[inline(always)]
    pub fn contents(&self, index: usize) -> Option<Contents<'a>> {
        let [start, end] = self.starts.get(index..)?.first_chunk()?;
        let groups = if start.group & CellStart::WHOLE_BLOCK == 0 {
            run(self.all.groups, [start.group, end.group & !CellStart::WHOLE_BLOCK])
        } else {
            WHOLE_BLOCK_GROUPS
        };
        Some(Contents {
            groups,
            pieces: run(self.all.pieces, [start.piece, end.piece]),
            contacts: run(self.all.contacts, [start.contact, end.contact]),
            gates: run(self.all.gates, [start.gate, end.gate]),
        })
    }
}

/// A layer together with the directory that finds its cells.
#[derive(Clone, Copy)]
pub struct BakedLayer<'a> {
    pub directory: Directory<'a>,
    pub layer: Layer<'a>,
}

impl<'a> CellSource<'a> for BakedLayer<'a> {
    #[inline]
    fn layout(&self) -> &'a Layout {
        self.directory.layout
    }

    #[inline]
    fn cell(&self, block: BlockId) -> Option<CellView<'a>> {
        self.directory.cell(&self.layer, self.directory.cell_index(block)?)
    }
}
