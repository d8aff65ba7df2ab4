//! A field in steps: breadth-first search, 64 squares at a time.
//!
//! The queue holds *waves*: the squares of one tile that are first reached at one step, as a mask. It is also
//! the result, since a square's distance is that of the wave that holds it, and each tile chains its own
//! waves. So nothing is ever written square by square.

use navbake_core::cpu::vectorized;
use navbake_core::grid::set_bits;
use navbake_formats::records::NONE;

use super::tiles::{Node, Tiles, moved, square_of, tile_of};
use crate::space::OpenSpace;

#[derive(Clone, Copy, Default)]
struct Wave {
    squares: u64,
    tile: u32,
    step: u32,
    /// The tile's wave before this one, or `NONE`.
    earlier: u32,
}

/// How far the search has got in one tile.
#[derive(Clone, Copy)]
struct Progress {
    /// The squares of all its waves.
    seen: u64,
    /// The tile's latest wave, and its step.
    wave: u32,
    step: u32,
}

const UNSEEN: Progress = Progress { seen: 0, wave: NONE, step: NONE };

/// One wave can start another in each of the nine places, and one more is written before it is counted.
const SPARE_WAVES: usize = 10;
const FIRST_WAVES: usize = 256;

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
        for wave in &self.waves[..self.count] {
            self.progress[wave.tile as usize] = UNSEEN;
        }
        self.count = 0;
        self.next = 0;
    }

    pub fn add_source(&mut self, tiles: &Tiles, node: Node) {
        self.cover(tiles);
        self.make_room();
        self.add_to_wave(tile_of(node), 1 << square_of(node), 0);
    }

    pub fn has_reached(&self, tile: u32) -> bool {
        self.progress.get(tile as usize).is_some_and(|progress| progress.seen != 0)
    }

    /// Whether squares were left that might have spread.
    pub fn has_frontier(&self) -> bool {
        self.next < self.count
    }

    pub fn squares(&self) -> usize {
        self.waves[..self.count].iter().map(|wave| wave.squares.count_ones() as usize).sum()
    }

    #[inline]
    pub fn at(&self, node: Node) -> Option<u32> {
        let bit = 1 << square_of(node);
        let progress =
            self.progress.get(tile_of(node) as usize).filter(|progress| progress.seen & bit != 0)?;
        let mut wave = self.waves.get(progress.wave as usize)?;
        while wave.squares & bit == 0 {
            wave = self.waves.get(wave.earlier as usize)?;
        }
        Some(wave.step)
    }

    /// Spreads from about `budget` squares. True when all within `limit` steps are reached.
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
            || {
                if diagonals {
                    self.spread::<true>(tiles, space, limit, budget)
                } else {
                    self.spread::<false>(tiles, space, limit, budget)
                }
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
            let Wave { squares, tile, step, .. } = self.waves[self.next];
            self.next += 1;
            spent += u64::from(squares.count_ones());
            if !tiles.is_built(tile) {
                tiles.build(space, tile);
                self.cover(tiles);
            }
            let mut chain = Some(tiles.moves(tile));
            while let Some(moves) = chain {
                self.pass_on(&moves.targets, &moved::<DIAGONALS>(squares, moves), step + 1);
                chain = tiles.after(moves);
            }
        }
        true
    }

    /// Which tiles get new squares is worked out first, since a branch for each would mostly be mispredicted.
    #[inline(always)]
    fn pass_on(&mut self, targets: &[u32; 9], squares: &[u64; 9], step: u32) {
        self.make_room();
        let mut places = 0;
        for place in 0..9 {
            places |= u64::from(squares[place] & !self.progress[targets[place] as usize].seen != 0) << place;
        }
        for place in set_bits(places) {
            self.add_to_wave(targets[place], squares[place], step);
        }
    }

    /// Adds squares to a tile's wave of this step, which is started if need be.
    ///
    /// Whether it is cannot be predicted. So a new wave is always written, and counted only if it is needed.
    #[inline(always)]
    fn add_to_wave(&mut self, tile: u32, squares: u64, step: u32) {
        let progress = &mut self.progress[tile as usize];
        let is_new = progress.step != step;
        self.waves[self.count] = Wave { squares: 0, tile, step, earlier: progress.wave };
        let wave = std::hint::select_unpredictable(is_new, self.count as u32, progress.wave);
        self.waves[wave as usize].squares |= squares & !progress.seen;
        *progress = Progress { seen: progress.seen | squares, wave, step };
        self.count += usize::from(is_new);
    }

    #[inline(always)]
    fn make_room(&mut self) {
        if self.waves.len() < self.count + SPARE_WAVES {
            self.waves.resize(2 * self.count + FIRST_WAVES, Wave::default());
        }
    }

    /// Makes room for the tiles that have been added.
    fn cover(&mut self, tiles: &Tiles) {
        self.progress.resize(tiles.len().max(self.progress.len()), UNSEEN);
    }
}
