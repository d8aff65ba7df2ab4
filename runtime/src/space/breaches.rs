//! Where holes join sectors outside any baked opening.

use std::ops::Range;

use navbake_core::grid::BlockId;
use navbake_core::kernels::Contact;

/// A contact that leads out of a sector where the bake saw no opening. Searches over sectors need these.
#[derive(Clone, Copy)]
pub struct Breach {
    pub sector: u32,
    /// The cell that holds the near side of the contact.
    pub cell: BlockId,
    /// The sector on the far side, or `NONE` if that is a pocket.
    pub other: u32,
    pub contact: Contact,
}

/// Sorted by sector and cell.
#[derive(Clone, Default)]
pub struct Breaches(Vec<Breach>);

impl Breaches {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn of_sector(&self, sector: u32) -> &[Breach] {
        &self.0[self.between((sector, 0), (sector, BlockId::MAX))]
    }

    pub fn has(&self, sector: u32, cell: BlockId) -> bool {
        !self.between((sector, cell), (sector, cell)).is_empty()
    }

    pub fn forget(&mut self, sector: u32, cell: BlockId) {
        self.0.drain(self.between((sector, cell), (sector, cell)));
    }

    /// After the others of its sector and cell.
    pub fn add(&mut self, breach: Breach) {
        let key = (breach.sector, breach.cell);
        self.0.insert(self.between(key, key).end, breach);
    }

    /// The indices of the breaches with keys from `first` to `last`, both included.
    fn between(&self, first: (u32, BlockId), last: (u32, BlockId)) -> Range<usize> {
        self.0.partition_point(|breach| (breach.sector, breach.cell) < first)
            ..self.0.partition_point(|breach| (breach.sector, breach.cell) <= last)
    }
}
