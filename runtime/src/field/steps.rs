//! Breadth-first search, 64 cells at a time.
//!
//! The queue holds waves: the cells of one tile that one step reaches. It is also the result, since a
//! cell's distance is that of the wave that holds it. So nothing is ever written cell by cell.

use navbake_core::cpu::vectorized;
use navbake_core::grid::set_bits;
use navbake_formats::records::NONE;

use super::tiles::{Node, Tiles, moved};
use crate::space::OpenSpace;

#[derive(Clone, Copy, Default)]
struct Wave {
    cells: u64,
    tile: u32,
    step: u32,
    /// The tile's wave before this one, or `NONE`.
    earlier: u32,
}

#[derive(Clone, Copy)]
struct Progress {
    seen: u64,
    /// The tile's latest wave, and its step.
    wave: u32,
    step: u32,
}

const UNSEEN: Progress = Progress { seen: 0, wave: NONE, step: NONE };

#[derive(Default)]
pub struct Steps {
    /// Longer than `count`, so that a wave can be written before it is known to be new.
    waves: Vec<Wave>,
    count: usize,
    /// The waves before this one have spread.
    next: usize,
    /// For each tile.
    progress: Vec<Progress>,
}

impl Steps {
    pub fn clear(&mut self) {
        self.waves[..self.count].iter().for_each(|wave| self.progress[wave.tile as usize] = UNSEEN);
        (self.count, self.next) = (0, 0);
    }

    pub fn add_source(&mut self, tiles: &Tiles, node: Node) {
        self.cover(tiles);
        self.make_room();
        self.reach(node >> 6, 1 << (node & 63), 0);
    }

    pub fn has_reached(&self, tile: u32) -> bool {
        self.progress.get(tile as usize).is_some_and(|progress| progress.seen != 0)
    }

    /// Whether cells were left that might have spread.
    pub fn has_frontier(&self) -> bool {
        self.next < self.count
    }

    pub fn cells(&self) -> usize {
        self.waves[..self.count].iter().map(|wave| wave.cells.count_ones() as usize).sum()
    }

    #[inline]
    pub fn at(&self, node: Node) -> Option<u32> {
        let bit = 1 << (node & 63);
        let progress = self.progress.get(node as usize >> 6).filter(|progress| progress.seen & bit != 0)?;
        let earlier = |wave: &&Wave| self.waves.get(wave.earlier as usize);
        let mut waves = std::iter::successors(self.waves.get(progress.wave as usize), earlier);
        waves.find(|wave| wave.cells & bit != 0).map(|wave| wave.step)
    }

    /// Spreads from about `budget` cells. True when all within `limit` steps are reached.
    pub fn advance(
        &mut self,
        tiles: &mut Tiles,
        space: &OpenSpace,
        diagonals: bool,
        limit: u32,
        budget: u64,
    ) -> bool {
        vectorized(
            #[inline(always)]
            || match diagonals {
                true => self.spread::<true>(tiles, space, limit, budget),
                false => self.spread::<false>(tiles, space, limit, budget),
            },
        )
    }

    #[inline(always)]
    fn spread<const DIAGONALS: bool>(
        &mut self,
        tiles: &mut Tiles,
        space: &OpenSpace,
        limit: u32,
        budget: u64,
    ) -> bool {
        let mut spent = 0;
        while self.next < self.count && self.waves[self.next].step < limit {
            if spent >= budget {
                return false;
            }
            let Wave { cells, tile, step, .. } = self.waves[self.next];
            self.next += 1;
            spent += u64::from(cells.count_ones());
            if !tiles.is_built(tile) {
                tiles.build(space, tile);
                self.cover(tiles);
            }
            let mut moves = Some(tiles.moves(tile));
            while let Some(some) = moves {
                self.pass_on(&some.targets, &moved::<DIAGONALS>(cells, some), step + 1);
                moves = tiles.after(some);
            }
        }
        true
    }

    /// Which tiles get new cells is worked out first, since a branch for each would mostly be mispredicted.
    #[inline(always)]
    fn pass_on(&mut self, targets: &[u32; 9], cells: &[u64; 9], step: u32) {
        self.make_room();
        let mut places = 0;
        for place in 0..9 {
            places |= u64::from(cells[place] & !self.progress[targets[place] as usize].seen != 0) << place;
        }
        for place in set_bits(places) {
            self.reach(targets[place], cells[place], step);
        }
    }

    /// Adds cells to a tile's wave of this step.
    #[inline(always)]
    fn reach(&mut self, tile: u32, cells: u64, step: u32) {
        let progress = &mut self.progress[tile as usize];
        let is_new = progress.step != step;
        self.waves[self.count] = Wave { cells: 0, tile, step, earlier: progress.wave };
        let wave = std::hint::select_unpredictable(is_new, self.count as u32, progress.wave);
        self.waves[wave as usize].cells |= cells & !progress.seen;
        *progress = Progress { seen: progress.seen | cells, wave, step };
        self.count += usize::from(is_new);
    }

    #[inline(always)]
    fn make_room(&mut self) {
        if self.waves.len() < self.count + 10 {
            self.waves.resize(2 * self.count + 256, Wave::default());
        }
    }

    fn cover(&mut self, tiles: &Tiles) {
        self.progress.resize(tiles.len().max(self.progress.len()), UNSEEN);
    }
}
