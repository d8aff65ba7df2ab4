//! Which pieces reach each other, kept right as the world changes.
//!
//! The bake numbers the connected components, and a world stores only how it differs from that.
//!
//! - *Adding* pieces can join components. One number becomes an alias of the other, as in union-find.
//! - *Removing* pieces can cut a component. The pieces around the removed ones are its *sides*. A flood fill
//!   starts from each side, and they take one piece in turn. Fills that meet merge. One that runs out has
//!   been cut off, and its pieces get a new number. All stop when one is left, so the work follows the
//!   smaller parts, and the rest of the map is never visited.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use navbake_core::cells::PieceId;
use navbake_core::sets::{DisjointSets, SparseSets};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Filter, OpenPiece, OpenSpace, Opens};

/// Baked numbers stay below this.
const FIRST_NEW: u32 = 1 << 31;

/// Unused numbers are forgotten once this many more were given out than twice the renumbered pieces.
const SPARE_NUMBERS: usize = 1024;

/// Which of an agent's two sets of components is meant. Its value is the index in `Piece::components`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ComponentSet {
    DoorsAsTheyStand = 0,
    /// For an agent that opens every door.
    DoorsOpened = 1,
}

impl ComponentSet {
    pub const ALL: [Self; 2] = [Self::DoorsAsTheyStand, Self::DoorsOpened];

    #[inline]
    pub fn index(self) -> usize {
        self as usize
    }

    /// The filter whose open pieces this set numbers.
    pub fn filter(self) -> Filter<'static> {
        Filter::opening(match self {
            Self::DoorsAsTheyStand => Opens::None,
            Self::DoorsOpened => Opens::All,
        })
    }
}

#[derive(Clone)]
pub struct Components {
    set: ComponentSet,
    /// The pieces whose baked number is no longer right.
    numbers: FxHashMap<PieceId, u32>,
    /// The numbers that have been joined.
    aliases: SparseSets,
    /// The next new number.
    next: u32,
}

/// Pieces that a change takes out of the graph, because they are gone or blocked.
pub struct Removal {
    pieces: Vec<PieceId>,
    /// For each connected cluster of them, the pieces that it joined. Only those can have come apart.
    sides: Vec<Vec<PieceId>>,
}

impl Removal {
    /// `space` must still have the cells of `pieces`, which were all open.
    pub fn of(space: &OpenSpace, mut pieces: Vec<PieceId>) -> Self {
        pieces.sort_unstable();
        let mut seen = vec![false; pieces.len()];
        let mut stack = Vec::new();
        let mut sides = Vec::new();
        for first in 0..pieces.len() {
            let mut around = Vec::new();
            stack.push(first);
            while let Some(index) = stack.pop() {
                if seen[index] {
                    continue;
                }
                seen[index] = true;
                let Some(cell) = space.cell(pieces[index].cell) else { continue };
                let Some(piece) = cell.piece(pieces[index].index) else { continue };
                for next in cell.contacts(piece).iter().map(PieceId::behind) {
                    if let Ok(removed) = pieces.binary_search(&next) {
                        stack.push(removed);
                    } else if space.open_piece(next).is_some() {
                        around.push(next);
                    }
                }
            }
            if around.len() > 1 {
                sides.push(around);
            }
        }
        Self { pieces, sides }
    }
}

impl Components {
    pub fn new(set: ComponentSet) -> Self {
        Self { set, numbers: FxHashMap::default(), aliases: SparseSets::default(), next: FIRST_NEW }
    }

    /// Equal for pieces that reach each other.
    #[inline]
    pub fn of(&self, piece: &OpenPiece) -> u32 {
        self.aliases
            .root(self.numbers.get(&piece.id).copied().unwrap_or(piece.piece.components[self.set.index()]))
    }

    /// Brings the numbers up to date with `space`, which has the change already.
    pub fn update(&mut self, space: &OpenSpace, removal: &Removal, added: &[PieceId]) {
        for id in &removal.pieces {
            self.numbers.remove(id);
        }
        self.number_added(space, added);
        // A part that was cut off may have been the bridge to another cluster. What it was cut from stands
        // in for it there.
        let mut cut_from = FxHashMap::default();
        for sides in &removal.sides {
            let mut sides: Vec<_> =
                sides.iter().filter_map(|&id| self.stand_in(space, &cut_from, id)).collect();
            sides.sort_unstable();
            sides.dedup();
            // Only sides that still have one number can have come apart unnoticed.
            for sides in sides.chunk_by(|a, b| a.0 == b.0).filter(|sides| sides.len() > 1) {
                let first_new = self.next;
                if let Some(rest) = self.number_cut_off(space, sides) {
                    cut_from.extend((first_new..self.next).map(|number| (number, rest)));
                }
            }
        }
        if (self.next - FIRST_NEW) as usize > 2 * self.numbers.len() + SPARE_NUMBERS {
            self.compact();
        }
    }

    /// A piece with its number or, if it was just cut off, those of a piece that it was cut from.
    fn stand_in(
        &self,
        space: &OpenSpace,
        cut_from: &FxHashMap<u32, PieceId>,
        mut id: PieceId,
    ) -> Option<(u32, PieceId)> {
        let mut number = self.of(&space.open_piece(id)?);
        while let Some(&rest) = cut_from.get(&number)
            && let Some(piece) = space.open_piece(rest)
        {
            id = rest;
            number = self.of(&piece);
        }
        Some((number, id))
    }

    /// Gives each connected cluster of added pieces the number of what it touches, joining all of those.
    fn number_added(&mut self, space: &OpenSpace, added: &[PieceId]) {
        let mut unnumbered: FxHashSet<_> = added.iter().copied().collect();
        let all_added = unnumbered.clone();
        let mut cluster = Vec::new();
        for id in added {
            cluster.extend(unnumbered.take(id).and_then(|id| space.open_piece(id)));
            let mut number = None;
            let mut visited = 0;
            while let Some(&piece) = cluster.get(visited) {
                visited += 1;
                for (_, next) in space.neighbours(&piece) {
                    if unnumbered.remove(&next.id) {
                        cluster.push(next);
                    } else if !all_added.contains(&next.id) {
                        let theirs = self.of(&next);
                        number = Some(number.map_or(theirs, |ours| self.aliases.join(ours, theirs)));
                    }
                }
            }
            if !cluster.is_empty() {
                let number = number.unwrap_or_else(|| self.new_number());
                for piece in cluster.drain(..) {
                    self.assign(&piece, number);
                }
            }
        }
    }

    /// Floods from each side in turn until all but one have met another or run out, and renumbers the latter.
    ///
    /// Returns a piece of the side that keeps its number.
    fn number_cut_off(&mut self, space: &OpenSpace, sides: &[(u32, PieceId)]) -> Option<PieceId> {
        // Fills are numbered as their sides are. Those that have met go by their root, which is the least.
        let mut queues: Vec<_> = sides.iter().map(|&(_, id)| VecDeque::from([id])).collect();
        let mut seen: FxHashMap<_, _> = queues.iter().map(|queue| queue[0]).zip(0u32..).collect();
        let mut fills = DisjointSets::new(queues.len());
        let mut turns: VecDeque<u32> = (0..queues.len() as u32).collect();
        let mut running = queues.len();
        // The new number of each fill that ran out.
        let mut cut_off = FxHashMap::default();
        while running > 1
            && let Some(turn) = turns.pop_front()
        {
            if fills.root(turn) != turn {
                continue;
            }
            let Some(id) = queues[turn as usize].pop_front() else {
                cut_off.insert(turn, self.new_number());
                running -= 1;
                continue;
            };
            let mut fill = turn;
            for contact in space.open_piece(id).map_or(&[][..], |piece| piece.contacts()) {
                let next = PieceId::behind(contact);
                match seen.entry(next) {
                    Entry::Vacant(entry) if space.open_piece(next).is_some() => {
                        entry.insert(fill);
                        queues[fill as usize].push_back(next);
                    }
                    Entry::Occupied(entry) if fills.root(*entry.get()) != fill => {
                        let other = fills.root(*entry.get());
                        let absorbed = std::mem::take(&mut queues[fill.max(other) as usize]);
                        fill = fills.join(fill, other);
                        queues[fill as usize].extend(absorbed);
                        running = running.saturating_sub(1);
                    }
                    _ => {}
                }
            }
            turns.push_back(turn);
        }
        if !cut_off.is_empty() {
            for (id, fill) in seen {
                if let Some(&number) = cut_off.get(&fills.root(fill)) {
                    self.numbers.insert(id, number);
                }
            }
        }
        (0..).zip(sides).find(|&(fill, _)| !cut_off.contains_key(&fills.root(fill))).map(|(_, &(_, id))| id)
    }

    /// Gives a piece a number, which takes no memory if its baked one leads there.
    fn assign(&mut self, piece: &OpenPiece, number: u32) {
        if self.aliases.root(piece.piece.components[self.set.index()]) == number {
            self.numbers.remove(&piece.id);
        } else {
            self.numbers.insert(piece.id, number);
        }
    }

    fn new_number(&mut self) -> u32 {
        self.next += 1;
        self.next - 1
    }

    /// Forgets the numbers that no piece has any more, which keeps memory flat over any number of changes.
    fn compact(&mut self) {
        let mut compact = Self::new(self.set);
        let mut renamed = FxHashMap::default();
        // Baked numbers are written in the map, so those that were joined must stay so.
        for baked in self.aliases.joined().filter(|&number| number < FIRST_NEW) {
            let root = *renamed.entry(self.aliases.root(baked)).or_insert(baked);
            compact.aliases.join(root, baked);
        }
        for (&id, &number) in &self.numbers {
            let root = self.aliases.root(number);
            let number = renamed
                .entry(root)
                .or_insert_with(|| if root < FIRST_NEW { root } else { compact.new_number() });
            compact.numbers.insert(id, *number);
        }
        *self = compact;
    }
}
