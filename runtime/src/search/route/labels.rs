//! What a walker's search knows of each polygon. Only the chunks that it touches get labels.

use glam::IVec2;
use rustc_hash::FxHashMap;

use crate::space::Mesh;
use crate::walk::WAYS;

#[derive(Clone, Copy, Default)]
pub struct Label {
    /// One more than the number of its node with the least length, which stays once it is expanded.
    best: u32,
    pub expansions: u32,
}

impl Label {
    #[inline(always)]
    pub fn best(&self) -> Option<u32> {
        self.best.checked_sub(1)
    }

    #[inline(always)]
    pub fn set_best(&mut self, node: u32) {
        self.best = node + 1;
    }
}

/// A chunk that the search has touched.
#[derive(Clone, Copy)]
pub struct Page {
    pub chunk: IVec2,
    /// Its run of the labels.
    first: u32,
    count: u32,
    /// The number of the page that lies each way, once that was asked for.
    beside: [u32; 4],
}

impl Page {
    /// The index of a polygon's label. `None` only in a damaged map.
    #[inline(always)]
    pub fn slot(&self, polygon: u32) -> Option<u32> {
        (polygon < self.count).then(|| self.first + polygon)
    }
}

#[derive(Default)]
pub struct Labels {
    pub labels: Vec<Label>,
    pub pages: Vec<Page>,
    numbers: FxHashMap<u32, u32>,
}

impl Labels {
    pub fn clear(&mut self) {
        self.labels.clear();
        self.pages.clear();
        self.numbers.clear();
    }

    /// The number of a chunk's page.
    pub fn page_of(&mut self, mesh: &Mesh, chunk: IVec2) -> u32 {
        let key = mesh.grid.number(chunk).unwrap_or(u32::MAX);
        *self.numbers.entry(key).or_insert_with(|| {
            let (first, count) = (self.labels.len(), mesh.chunk(chunk).polygons.len());
            self.labels.resize(first + count, Label::default());
            self.pages.push(Page { chunk, first: first as u32, count: count as u32, beside: [u32::MAX; 4] });
            self.pages.len() as u32 - 1
        })
    }

    #[inline(always)]
    pub fn page_beside(&mut self, mesh: &Mesh, page: u32, way: usize) -> u32 {
        let Page { chunk, beside, .. } = self.pages[page as usize];
        if beside[way] != u32::MAX {
            return beside[way];
        }
        let found = self.page_of(mesh, chunk + WAYS[way]);
        self.pages[page as usize].beside[way] = found;
        self.pages[found as usize].beside[way ^ 2] = page;
        found
    }
}
