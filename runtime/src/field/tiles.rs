//! The walkable squares that a field has met, in tiles of 8 by 8 with a bit for each.
//!
//! A tile is so low that no column has two floors in it, so storeys and bridges need no special case.
//! Its moves are worked out when a field first leaves one of its squares, and kept until the world changes.
//!
//! A move ends in the tile itself or in one beside it. Seen from above, those are nine *places*:
//!
//! ```text
//!   z   6 7 8
//!   ^   3 4 5      4 is the tile itself
//!   |   0 1 2
//!   +--> x
//! ```
//!
//! One [`Moves`] names one tile for each place. On a slope or stairs, moves to one place can end in tiles at
//! different heights. The tile then has a chain of further `Moves`.

use glam::{IVec2, IVec3, Vec3Swizzles};
use navbake_core::grid::Span;
use navbake_core::ground::Gait;
use navbake_formats::records::NONE;
use rustc_hash::FxHashMap;

use super::bitmaps::{Floors, by_square};
use crate::space::OpenSpace;
use crate::walk::{DIRECTIONS, Ground, STRAIGHT_DIRECTIONS, Square, move_margin};

/// Enough to hold a tile's columns and those around it.
const COLUMNS: usize = 512;

/// The squares of a tile with x = 0, and with x = 7.
const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
const LAST_COLUMN: u64 = FIRST_COLUMN << 7;
/// The place of a tile among those around it.
const OWN_PLACE: usize = 4;
/// The greatest height of a tile, in voxels, so that one window of a column covers it.
const MAX_TILE_HEIGHT: i32 = 32;
/// The number of squares in a tile.
pub const TILE_SQUARES: usize = 64;

/// A square that a field has met: its tile's number times 64, plus x + 8 z within the tile.
pub type Node = u32;

#[inline(always)]
pub fn node_at(tile: u32, square: u32) -> Node {
    tile << TILE_SQUARES.ilog2() | square
}

#[inline(always)]
pub fn tile_of(node: Node) -> u32 {
    node / TILE_SQUARES as u32
}

/// A node's index within its tile, which is also its bit in the tile's masks.
#[inline(always)]
pub fn square_of(node: Node) -> usize {
    node as usize % TILE_SQUARES
}

/// The moves out of a tile's squares that end in one tile of each of the 3 by 3 places around it.
#[derive(Clone, Copy)]
pub struct Moves {
    /// For each direction, the squares that can go that way.
    pub by_direction: [u64; 8],
    /// By place: x + 3 z, each from 0. The tile itself where no move leads.
    pub targets: [u32; 9],
    /// The index in `Tiles::more` of the next of the chain, or `NONE`.
    pub more: u32,
    /// For each square, a bit for each direction.
    pub by_square: [u8; 64],
}

impl Moves {
    fn none(tile: u32) -> Self {
        Self { by_direction: [0; 8], targets: [tile; 9], more: NONE, by_square: [0; 64] }
    }
}

/// For each square and direction: the place that the move ends in, and the square there.
pub const ENDS: [[[u8; 2]; 8]; 64] = {
    let mut ends = [[[0; 2]; 8]; TILE_SQUARES];
    let mut index = 0;
    while index < 8 * TILE_SQUARES {
        let square = index / 8;
        let direction = DIRECTIONS[index % 8];
        // Measured from the corner of place 0.
        let x = square as i32 % 8 + direction.x + 8;
        let z = square as i32 / 8 + direction.y + 8;
        ends[square][index % 8] = [(x / 8 + 3 * (z / 8)) as u8, (x % 8 + 8 * (z % 8)) as u8];
        index += 1;
    }
    ends
};

/// Where one move takes these squares, in each of the nine places.
///
/// A move along x shifts a mask by 1, and along z by 8. What falls off an edge enters the next tile at the
/// opposite edge.
#[inline(always)]
pub fn moved<const DIAGONALS: bool>(squares: u64, moves: &Moves) -> [u64; 9] {
    let going = |direction: usize| {
        if DIAGONALS || direction < STRAIGHT_DIRECTIONS { squares & moves.by_direction[direction] } else { 0 }
    };
    // Moves squares by +1, 0 and -1 along x, into the tile before, this one and the one after.
    let along_x = |plus: u64, still: u64, minus: u64| {
        [
            (minus & FIRST_COLUMN) << 7,
            (plus & !LAST_COLUMN) << 1 | still | (minus & !FIRST_COLUMN) >> 1,
            (plus & LAST_COLUMN) >> 7,
        ]
    };
    // The numbers are indices of `DIRECTIONS`, grouped by what they do to z.
    let same_z = along_x(going(0), 0, going(1));
    let plus_z = along_x(going(4), going(2), going(5));
    let minus_z = along_x(going(6), going(3), going(7));
    let mut ends = [0; 9];
    for x in 0..3 {
        ends[x] = minus_z[x] << 56;
        ends[3 + x] = minus_z[x] >> 8 | same_z[x] | plus_z[x] << 8;
        ends[6 + x] = plus_z[x] >> 56;
    }
    ends
}

/// Tiles are numbered as they are met. A tile's *key* is its position, in tiles.
#[derive(Default)]
pub struct Tiles {
    /// Of one tile, in voxels.
    size: IVec3,
    numbers: FxHashMap<IVec3, u32>,
    /// This and the next two are indexed by a tile's number.
    keys: Vec<IVec3>,
    is_built: Vec<bool>,
    moves: Vec<Moves>,
    /// The further moves of all tiles.
    more: Vec<Moves>,
    /// The further moves that no tile uses, chained through their own `more`.
    unused: Option<u32>,
}

impl Tiles {
    /// Forgets every tile and keeps the memory.
    pub fn reset(&mut self, gait: &Gait) {
        self.size = IVec3::splat(8 * gait.square).with_y(gait.pitch().min(MAX_TILE_HEIGHT));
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

    /// The voxels in which the floors of a tile's squares lie.
    pub fn voxels(&self, tile: u32) -> Span {
        let corner = self.keys[tile as usize] * self.size;
        Span::new(corner, corner + self.size)
    }

    /// The key of a square's tile, and its index there.
    #[inline]
    fn key_of(&self, square: Square) -> (IVec3, u32) {
        let storey = square.band.floor.div_euclid(self.size.y.max(1));
        (
            IVec3::new(square.at.x >> 3, storey, square.at.y >> 3),
            ((square.at.x & 7) + 8 * (square.at.y & 7)) as u32,
        )
    }

    /// `None` if no field has come near the square.
    #[inline]
    pub fn find(&self, square: Square) -> Option<Node> {
        let (key, bit) = self.key_of(square);
        self.numbers.get(&key).map(|&tile| node_at(tile, bit))
    }

    #[inline]
    pub fn node(&mut self, square: Square) -> Node {
        let (key, bit) = self.key_of(square);
        node_at(self.number(key), bit)
    }

    /// The number of the tile with this key, which is added, unbuilt, if it is new.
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

    /// The next moves of a tile's chain.
    #[inline(always)]
    pub fn after(&self, moves: &Moves) -> Option<&Moves> {
        self.more.get(moves.more as usize)
    }

    /// The tiles whose moves can depend on these free voxels.
    pub fn around(&self, free: Span, gait: &Gait) -> impl Iterator<Item = u32> {
        let margin = move_margin(gait);
        let size = self.size.max(IVec3::ONE);
        let keys =
            Span::new((free.min - margin).div_euclid(size), (free.max + margin - 1).div_euclid(size) + 1);
        // Either look up each key of the box or scan all tiles, whichever are fewer. The other yields nothing.
        let is_small = keys.volume() < self.len() as u64;
        let looked_up = keys.points().take_while(move |_| is_small).filter_map(|key| self.numbers.get(&key));
        let scanned = (0..).zip(&self.keys).take_while(move |_| !is_small);
        looked_up.copied().chain(scanned.filter(move |(_, key)| keys.contains(**key)).map(|(tile, _)| tile))
    }

    /// Marks the tiles around some free voxels, or all, as to be built again.
    pub fn invalidate(&mut self, free: Option<Span>, gait: &Gait) {
        let mut is_built = std::mem::take(&mut self.is_built);
        match free {
            Some(free) => {
                for tile in self.around(free, gait) {
                    is_built[tile as usize] = false;
                }
            }
            None => is_built.fill(false),
        }
        self.is_built = is_built;
    }

    /// Works out a tile's moves, which can add the tiles around it.
    #[cold]
    pub fn build(&mut self, space: &OpenSpace, tile: u32) {
        self.release(tile);
        self.is_built[tile as usize] = true;
        match Floors::around(space, self.voxels(tile)) {
            Some(floors) => self.build_from(&floors, tile),
            None => self.build_by_squares(space, tile),
        }
    }

    /// Gives the tile one `Moves` for each storey of tiles that its moves end in.
    fn build_from(&mut self, floors: &Floors, tile: u32) {
        let (key, height) = (self.keys[tile as usize], self.size.y);
        let storeys = || floors.bases().map(|base| base.div_euclid(height));
        for storey in storeys().min().unwrap_or(key.y)..=storeys().max().unwrap_or(key.y) {
            let by_direction = floors.moves(self.voxels(tile), storey * height);
            if by_direction == [0; 8] {
                continue;
            }
            let mut moves = Moves { by_direction, by_square: by_square(&by_direction), ..Moves::none(tile) };
            for (place, squares) in (0..).zip(moved::<true>(u64::MAX, &moves)) {
                if squares != 0 {
                    let offset = IVec3::new(place % 3 - 1, storey - key.y, place / 3 - 1);
                    moves.targets[place as usize] = self.number(key + offset);
                }
            }
            if storey == key.y {
                self.moves[tile as usize] = Moves { more: self.moves(tile).more, ..moves };
            } else {
                self.add_more(tile, moves);
            }
        }
    }

    fn build_by_squares(&mut self, space: &OpenSpace, tile: u32) {
        let Some(mut ground) = Ground::<COLUMNS>::remembering(space) else { return };
        let key = self.keys[tile as usize];
        // Most moves end in the same tile as the one before, which spares looking it up.
        let mut target_key = key;
        let mut target = tile;
        for bit in 0..64 {
            let at = key.xz() * 8 + IVec2::new(bit as i32 % 8, bit as i32 / 8);
            let Some(square) = ground.square_between(at, key.y * self.size.y, self.size.y) else { continue };
            for (direction, next) in ground.neighbours(square).into_iter().enumerate() {
                let Some(next) = next else { continue };
                let (next_key, _) = self.key_of(next);
                if next_key != target_key {
                    target_key = next_key;
                    target = self.number(next_key);
                }
                self.add_move(tile, bit, direction, target);
            }
        }
    }

    /// Forgets a tile's moves, and gives its further ones to the unused.
    fn release(&mut self, tile: u32) {
        let mut next = std::mem::replace(&mut self.moves[tile as usize], Moves::none(tile)).more;
        while let Some(moves) = self.more.get_mut(next as usize) {
            let after = moves.more;
            moves.more = self.unused.unwrap_or(NONE);
            self.unused = Some(next);
            next = after;
        }
    }

    /// Adds a move to the first `Moves` of the tile's chain that has no other tile at its place.
    fn add_move(&mut self, tile: u32, bit: usize, direction: usize, target: u32) {
        let place = usize::from(ENDS[bit][direction][0]);
        let fits = |moves: &Moves| {
            moves.targets[place] == target || (place != OWN_PLACE && moves.targets[place] == tile)
        };
        let moves = if fits(self.moves(tile)) {
            &mut self.moves[tile as usize]
        } else {
            let mut index = self.moves(tile).more;
            while index != NONE && !fits(&self.more[index as usize]) {
                index = self.more[index as usize].more;
            }
            if index == NONE {
                index = self.add_more(tile, Moves::none(tile));
            }
            &mut self.more[index as usize]
        };
        moves.targets[place] = target;
        moves.by_direction[direction] |= 1 << bit;
        moves.by_square[bit] |= 1 << direction;
    }

    /// Puts further moves right after a tile's first. Returns their index.
    fn add_more(&mut self, tile: u32, moves: Moves) -> u32 {
        let moves = Moves { more: self.moves(tile).more, ..moves };
        let index = self.unused.unwrap_or(self.more.len() as u32);
        match self.more.get_mut(index as usize) {
            Some(unused) => {
                self.unused = Some(unused.more).filter(|&next| next != NONE);
                *unused = moves;
            }
            None => self.more.push(moves),
        }
        self.moves[tile as usize].more = index;
        index
    }
}
