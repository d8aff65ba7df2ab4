//! Which pieces reach each other, kept right as the world changes.
//!
//! The bake numbers the connected components. Joining two makes one an alias of the other. Cutting one
//! is found by walking from all sides of the change in turn, so that the smaller side ends the walk and
//! only that side gets a new number.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use navbake_core::cells::PieceId;
use navbake_core::sets::{DisjointSets, SparseSets};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{OpenPiece, OpenSpace};

/// Baked numbers stay below this.
const FIRST_NEW: u32 = 1 << 31;

#[derive(Clone)]
pub struct Components {
    /// Which of a piece's baked numbers this goes by.
    slot: usize,
    /// The pieces whose baked number is no longer right.
    numbers: FxHashMap<PieceId, u32>,
    aliases: SparseSets,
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
        let (mut seen, mut stack, mut sides) = (vec![false; pieces.len()], Vec::new(), Vec::new());
        for first in 0..pieces.len() {
            let mut around = Vec::new();
            stack.push(first);
            while let Some(index) = stack.pop() {
                let PieceId { cell, index: piece } = pieces[index];
                let cell = space.cell(cell).filter(|_| !std::mem::replace(&mut seen[index], true));
                for link in cell.and_then(|cell| Some(cell.contacts(cell.piece(piece)?))).unwrap_or_default()
                {
                    match pieces.binary_search(&PieceId::behind(link)) {
                        Ok(next) => stack.push(next),
                        Err(_) => around.extend(space.open_piece(PieceId::behind(link)).map(|side| side.id)),
                    }
                }
            }
            sides.extend(Some(around).filter(|around| around.len() > 1));
        }
        Self { pieces, sides }
    }
}

impl Components {
    pub fn new(slot: usize) -> Self {
        Self { slot, numbers: FxHashMap::default(), aliases: SparseSets::default(), next: FIRST_NEW }
    }

    /// Equal for pieces that reach each other.
    #[inline]
    pub fn of(&self, piece: &OpenPiece) -> u32 {
        self.aliases.root(self.numbers.get(&piece.id).copied().unwrap_or(piece.piece.components[self.slot]))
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
            let numbered = |id| space.open_piece(id).map(|piece| (self.of(&piece), id));
            let stand_in = |&id| {
                std::iter::successors(numbered(id), |(number, _)| numbered(*cut_from.get(number)?)).last()
            };
            let mut sides: Vec<_> = sides.iter().filter_map(stand_in).collect();
            sides.sort_unstable();
            sides.dedup();
            for sides in sides.chunk_by(|a, b| a.0 == b.0).filter(|sides| sides.len() > 1) {
                let first_new = self.next;
                let rest = self.number_cut_off(space, sides);
                cut_from.extend((first_new..self.next).zip(rest.into_iter().cycle()));
            }
        }
        if (self.next - FIRST_NEW) as usize > 2 * self.numbers.len() + 1024 {
            self.compact();
        }
    }

    /// Gives each connected cluster of added pieces the number of what it touches, joining all of those.
    fn number_added(&mut self, space: &OpenSpace, added: &[PieceId]) {
        let mut unnumbered: FxHashSet<_> = added.iter().copied().collect();
        let all_added = unnumbered.clone();
        let mut cluster = Vec::new();
        for id in added {
            cluster.extend(unnumbered.take(id).and_then(|id| space.open_piece(id)));
            let (mut number, mut visited) = (None, 0);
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
                cluster.drain(..).for_each(|piece| self.set(&piece, number));
            }
        }
    }

    /// Walks from each side in turn until all but one have met another or run out.
    ///
    /// Returns a piece of the side that keeps its number.
    fn number_cut_off(&mut self, space: &OpenSpace, sides: &[(u32, PieceId)]) -> Option<PieceId> {
        let mut queues: Vec<_> = sides.iter().map(|&(_, id)| VecDeque::from([id])).collect();
        let mut seen: FxHashMap<_, _> = queues.iter().map(|queue| queue[0]).zip(0u32..).collect();
        let mut walks = DisjointSets::new(queues.len());
        let mut turns: VecDeque<u32> = (0..queues.len() as u32).collect();
        let (mut walking, mut cut_off) = (queues.len(), FxHashMap::default());
        while walking > 1
            && let Some(turn) = turns.pop_front()
        {
            if walks.root(turn) != turn {
                continue;
            }
            let Some(id) = queues[turn as usize].pop_front() else {
                cut_off.insert(turn, self.new_number());
                walking -= 1;
                continue;
            };
            let mut walk = turn;
            for link in space.open_piece(id).map_or(&[][..], |piece| piece.contacts()) {
                let next = PieceId::behind(link);
                match seen.entry(next) {
                    Entry::Vacant(slot) if space.open_piece(next).is_some() => {
                        slot.insert(walk);
                        queues[walk as usize].push_back(next);
                    }
                    Entry::Occupied(slot) if walks.root(*slot.get()) != walk => {
                        let other = walks.root(*slot.get());
                        let absorbed = std::mem::take(&mut queues[walk.max(other) as usize]);
                        walk = walks.join(walk, other);
                        queues[walk as usize].extend(absorbed);
                        walking = walking.saturating_sub(1);
                    }
                    _ => {}
                }
            }
            turns.push_back(turn);
        }
        for (id, walk) in seen.into_iter().filter(|_| !cut_off.is_empty()) {
            if let Some(&number) = cut_off.get(&walks.root(walk)) {
                self.numbers.insert(id, number);
            }
        }
        (0..).zip(sides).find(|&(walk, _)| !cut_off.contains_key(&walks.root(walk))).map(|(_, &(_, id))| id)
    }

    fn set(&mut self, piece: &OpenPiece, number: u32) {
        if self.aliases.root(piece.piece.components[self.slot]) == number {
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
        let mut compact = Self::new(self.slot);
        let mut renamed = FxHashMap::default();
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
