//! The walkable cells that a field has met, in tiles of 8 by 8 with a bit for each.
//!
//! A tile is so low that no column has two floors in it, so storeys and bridges need no special case.
//! Its moves are worked out when a field first leaves one of its cells, and kept until the world changes.

use glam::{IVec2, IVec3, Vec3Swizzles};
use navbake_core::grid::Span;
use navbake_core::kernels::Gait;
use navbake_formats::records::NONE;
use rustc_hash::FxHashMap;

use super::level::{by_cell, level_moves};
use crate::space::OpenSpace;
use crate::walk::{Cell, DIRECTIONS, Ground};

/// Enough to hold a tile's columns and those around it.
const COLUMNS: usize = 512;

const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
const LAST_COLUMN: u64 = FIRST_COLUMN << 7;

/// A tile's number times 64, plus x + 8 z within it.
pub type Node = u32;

/// The moves out of a tile's cells that end in one tile of each of the 3 by 3 places around it.
#[derive(Clone, Copy)]
pub struct Moves {
    /// For each direction, the cells that can go that way.
    pub by_direction: [u64; 8],
    /// By place: x + 3 z, each from 0. The tile itself where no move leads.
    pub targets: [u32; 9],
    /// Among the further moves, which lead to tiles at other heights. `NONE` if there are none.
    pub more: u32,
    /// For each cell, a bit for each direction.
    pub by_cell: [u8; 64],
}

impl Moves {
    fn none(tile: u32) -> Self {
        Self { by_direction: [0; 8], targets: [tile; 9], more: NONE, by_cell: [0; 64] }
    }
}

/// For each cell and direction: the place that the move ends in, and the cell there.
pub const ENDS: [[[u8; 2]; 8]; 64] = {
    let (mut ends, mut index) = ([[[0; 2]; 8]; 64], 0);
    while index < 512 {
        let (cell, direction) = (index / 8, DIRECTIONS[index % 8]);
        let (x, z) = (cell as i32 % 8 + direction.x + 8, cell as i32 / 8 + direction.y + 8);
        ends[cell][index % 8] = [(x / 8 + 3 * (z / 8)) as u8, (x % 8 + 8 * (z % 8)) as u8];
        index += 1;
    }
    ends
};

/// Where one move takes these cells, in each of the 3 by 3 tiles around theirs.
#[inline(always)]
pub fn moved<const DIAGONALS: bool>(cells: u64, moves: &Moves) -> [u64; 9] {
    let going =
        |direction: usize| if DIAGONALS || direction < 4 { cells & moves.by_direction[direction] } else { 0 };
    let along_x = |up: u64, still: u64, down: u64| {
        [
            (down & FIRST_COLUMN) << 7,
            (up & !LAST_COLUMN) << 1 | still | (down & !FIRST_COLUMN) >> 1,
            (up & LAST_COLUMN) >> 7,
        ]
    };
    let level = along_x(going(0), 0, going(1));
    let (up, down) = (along_x(going(4), going(2), going(5)), along_x(going(6), going(3), going(7)));
    let mut ends = [0; 9];
    for x in 0..3 {
        (ends[x], ends[3 + x], ends[6 + x]) =
            (down[x] << 56, down[x] >> 8 | level[x] | up[x] << 8, up[x] >> 56);
    }
    ends
}

#[derive(Default)]
pub struct Tiles {
    /// In voxels.
    size: IVec3,
    numbers: FxHashMap<IVec3, u32>,
    keys: Vec<IVec3>,
    is_built: Vec<bool>,
    moves: Vec<Moves>,
    more: Vec<Moves>,
    /// The further moves that no tile uses, chained through their own `more`.
    unused: Option<u32>,
}

impl Tiles {
    /// Forgets every tile and keeps the memory.
    pub fn reset(&mut self, gait: &Gait) {
        self.size = IVec3::splat(8 * gait.cell).with_y(gait.height.min(32));
        self.numbers.clear();
        self.keys.clear();
        self.is_built.clear();
        self.moves.clear();
        self.more.clear();
        self.unused = None;
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    #[inline]
    fn key_of(&self, cell: Cell) -> (IVec3, u32) {
        let level = cell.band.floor.div_euclid(self.size.y.max(1));
        (IVec3::new(cell.at.x >> 3, level, cell.at.y >> 3), ((cell.at.x & 7) + 8 * (cell.at.y & 7)) as u32)
    }

    /// `None` if no field has come near the cell.
    #[inline]
    pub fn find(&self, cell: Cell) -> Option<Node> {
        let (key, bit) = self.key_of(cell);
        self.numbers.get(&key).map(|tile| tile << 6 | bit)
    }

    #[inline]
    pub fn node(&mut self, cell: Cell) -> Node {
        let (key, bit) = self.key_of(cell);
        self.number(key) << 6 | bit
    }

    #[inline]
    fn number(&mut self, key: IVec3) -> u32 {
        *self.numbers.entry(key).or_insert_with(|| {
            self.moves.push(Moves::none(self.keys.len() as u32));
            self.is_built.push(false);
            self.keys.push(key);
            self.keys.len() as u32 - 1
        })
    }

    #[inline(always)]
    pub fn is_built(&self, tile: u32) -> bool {
        self.is_built[tile as usize]
    }

    /// The first moves of a tile that is built.
    #[inline(always)]
    pub fn moves(&self, tile: u32) -> &Moves {
        &self.moves[tile as usize]
    }

    #[inline(always)]
    pub fn after(&self, moves: &Moves) -> Option<&Moves> {
        self.more.get(moves.more as usize)
    }

    /// The tiles whose moves can depend on these free voxels.
    pub fn around(&self, free: Span, gait: &Gait) -> impl Iterator<Item = u32> {
        let climb = gait.step * 2 * gait.cell + gait.step + 1;
        let (reach, size) = (IVec3::splat(gait.cell).with_y(climb), self.size.max(IVec3::ONE));
        let keys =
            Span::new((free.min - reach).div_euclid(size), (free.max + reach - 1).div_euclid(size) + 1);
        let is_small = keys.volume() < self.len() as u64;
        let looked_up = keys.points().take_while(move |_| is_small).filter_map(|key| self.numbers.get(&key));
        let scanned = (0..).zip(&self.keys).take_while(move |_| !is_small);
        looked_up.copied().chain(scanned.filter(move |(_, key)| keys.contains(**key)).map(|(tile, _)| tile))
    }

    /// Marks the tiles around some free voxels, or all, as to be built again.
    pub fn invalidate(&mut self, free: Option<Span>, gait: &Gait) {
        let mut is_built = std::mem::take(&mut self.is_built);
        match free {
            Some(free) => self.around(free, gait).for_each(|tile| is_built[tile as usize] = false),
            None => is_built.fill(false),
        }
        self.is_built = is_built;
    }

    /// Works out a tile's moves, which can add the tiles around it.
    #[cold]
    pub fn build(&mut self, space: &OpenSpace, tile: u32) {
        self.release(tile);
        self.is_built[tile as usize] = true;
        let corner = self.keys[tile as usize] * self.size;
        match level_moves(space, Span::new(corner, corner + self.size)) {
            Some(by_direction) => self.build_level(tile, by_direction),
            None => self.build_uneven(space, tile),
        }
    }

    fn build_level(&mut self, tile: u32, by_direction: [u64; 8]) {
        let mut moves = Moves { by_direction, by_cell: by_cell(&by_direction), ..Moves::none(tile) };
        for (place, cells) in (0..).zip(moved::<true>(u64::MAX, &moves)) {
            if cells != 0 {
                let offset = IVec3::new(place % 3 - 1, 0, place / 3 - 1);
                moves.targets[place as usize] = self.number(self.keys[tile as usize] + offset);
            }
        }
        self.moves[tile as usize] = moves;
    }

    fn build_uneven(&mut self, space: &OpenSpace, tile: u32) {
        let Some(mut ground) = Ground::<COLUMNS>::remembering(space) else { return };
        let key = self.keys[tile as usize];
        let mut last = (key, tile);
        for bit in 0..64 {
            let at = key.xz() * 8 + IVec2::new(bit as i32 % 8, bit as i32 / 8);
            let Some(cell) = ground.cell_between(at, key.y * self.size.y, self.size.y) else { continue };
            for (direction, next) in ground.neighbours(cell).into_iter().enumerate() {
                let Some(next) = next else { continue };
                if self.key_of(next).0 != last.0 {
                    last = (self.key_of(next).0, self.node(next) >> 6);
                }
                self.add_move(tile, bit, direction, last.1);
            }
        }
    }

    fn release(&mut self, tile: u32) {
        let mut next = std::mem::replace(&mut self.moves[tile as usize], Moves::none(tile)).more;
        while let Some(moves) = self.more.get_mut(next as usize) {
            next = std::mem::replace(&mut moves.more, self.unused.replace(next).unwrap_or(NONE));
        }
    }

    /// Puts a move with the first moves that have no other tile at its place.
    fn add_move(&mut self, tile: u32, bit: usize, direction: usize, target: u32) {
        let place = usize::from(ENDS[bit][direction][0]);
        let fits =
            |moves: &Moves| moves.targets[place] == target || (place != 4 && moves.targets[place] == tile);
        let moves = if fits(self.moves(tile)) {
            &mut self.moves[tile as usize]
        } else {
            let next = |&index: &u32| self.more.get(index as usize).map(|moves| moves.more);
            let chain = std::iter::successors(Some(self.moves(tile).more), next);
            let found =
                chain.take_while(|&index| index != NONE).find(|&index| fits(&self.more[index as usize]));
            let index = found.unwrap_or_else(|| self.add_more(tile, place, target));
            &mut self.more[index as usize]
        };
        moves.targets[place] = target;
        moves.by_direction[direction] |= 1 << bit;
        moves.by_cell[bit] |= 1 << direction;
    }

    fn add_more(&mut self, tile: u32, place: usize, target: u32) -> u32 {
        let mut moves = Moves { more: self.moves(tile).more, ..Moves::none(tile) };
        moves.targets[place] = target;
        let index = self.unused.unwrap_or(self.more.len() as u32);
        match self.more.get_mut(index as usize) {
            Some(unused) => {
                self.unused = Some(std::mem::replace(unused, moves).more).filter(|&next| next != NONE)
            }
            None => self.more.push(moves),
        }
        self.moves[tile as usize].more = index;
        index
    }
}
