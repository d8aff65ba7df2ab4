//! Which pieces reach each other, kept right as the world changes.
//!
//! The bake numbers the connected components, and a world stores only how it differs from that.
//!
//! - *Adding* pieces can join components. One number becomes an alias of the other, as in union-find.
//! - *Removing* pieces can cut a component. The pieces around the removed ones are its *sides*. Flood `fills` from
//!   the sides tell which were cut off, and those get new `numbers`. The fills go piece by piece at first, which
//!   settles most changes, and else over clusters, so a whole wing is numbered room by room.

use navbake_core::cells::PieceId;
use navbake_core::sets::SparseSets;
use navbake_formats::records::NONE;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fills::{Fills, over_clusters, over_pieces};
use super::numbers::Numbers;
use super::{Clusters, Filter, OpenPiece, OpenSpace, Opens};
use crate::map::Cluster;

/// Baked numbers stay below this.
const FIRST_NEW: u32 = 1 << 31;

/// Unused numbers are forgotten once this many more were given out than the world held the last time.
const SPARE_NUMBERS: u32 = 1024;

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

    /// The filter whose open pieces this set numbers. Pieces in areas have no number.
    pub fn filter(self) -> Filter<'static> {
        let opens = match self {
            Self::DoorsAsTheyStand => Opens::None,
            Self::DoorsOpened => Opens::All,
        };
        Filter { forbids_every_area: true, ..Filter::opening(opens) }
    }
}

#[derive(Clone)]
pub struct Components {
    set: ComponentSet,
    /// The pieces whose baked number is no longer right.
    numbers: Numbers,
    /// The numbers that have been joined.
    aliases: SparseSets,
    /// The next new number.
    next: u32,
    /// The one at which unused numbers are forgotten.
    compacts_at: u32,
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
        Self {
            set,
            numbers: Numbers::default(),
            aliases: SparseSets::default(),
            next: FIRST_NEW,
            compacts_at: FIRST_NEW + SPARE_NUMBERS,
        }
    }

    /// Equal for pieces that reach each other.
    #[inline]
    pub fn of(&self, piece: &OpenPiece) -> u32 {
        self.number(piece.id, piece.piece.components)
    }

    /// That of the open pieces of a cluster.
    #[inline]
    pub fn of_cluster(&self, cluster: &Cluster) -> u32 {
        self.number(cluster.root, cluster.components)
    }

    #[inline]
    fn number(&self, piece: PieceId, baked: [u32; 2]) -> u32 {
        self.aliases.root(self.numbers.get(piece).unwrap_or(baked[self.set.index()]))
    }

    /// Brings the numbers up to date with `space`, which has the change already.
    pub fn update(&mut self, space: &OpenSpace, removal: &Removal, added: &[PieceId]) {
        for &id in &removal.pieces {
            self.numbers.forget(id);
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
                let sides = Vec::from_iter(sides.iter().map(|&(_, id)| id));
                if let Some(rest) = self.number_cut_off(space, &sides) {
                    cut_from.extend((first_new..self.next).map(|number| (number, rest)));
                }
            }
        }
        if self.next > self.compacts_at {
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

    /// Gives new numbers to the parts that the sides have come apart into, all but one.
    ///
    /// Returns a piece of the side that keeps its number.
    #[allow(clippy::iter_over_hash_type, reason = "each piece is numbered by itself")]
    fn number_cut_off(&mut self, space: &OpenSpace, sides: &[PieceId]) -> Option<PieceId> {
        let first_new = self.next;
        if let Some((mut fills, seen)) = over_pieces(space, sides) {
            if fills.parts_cut_off > 0 {
                for (id, fill) in seen {
                    if let Some(part) = fills.part_of(fill) {
                        self.numbers.set(id, first_new + part);
                    }
                }
            }
            return self.count_off(&mut fills, sides);
        }
        let (mut fills, clusters) = over_clusters(space, sides)?;
        if fills.parts_cut_off > 0 {
            self.number_clusters(&clusters, |fill| Some(first_new + fills.part_of(fill)?));
        }
        self.count_off(&mut fills, sides)
    }

    /// Uses up a number for each part that was cut off, and returns a side that is in none.
    fn count_off<Node>(&mut self, fills: &mut Fills<Node>, sides: &[PieceId]) -> Option<PieceId> {
        self.next += fills.parts_cut_off;
        (0..).zip(sides).find(|&(fill, _)| fills.part_of(fill).is_none()).map(|(_, &side)| side)
    }

    /// Numbers each region anew in which a cluster is marked with a fill that has a `new_number`.
    fn number_clusters(&mut self, clusters: &Clusters, mut new_number: impl FnMut(u32) -> Option<u32>) {
        for entered in clusters.regions() {
            let marks = &clusters.marks[entered.numbers.start as usize..entered.numbers.end as usize];
            let new =
                Vec::from_iter(marks.iter().map(|&fill| if fill == NONE { None } else { new_number(fill) }));
            if new.iter().any(Option::is_some) {
                let all = new.iter().zip(&entered.graph.clusters);
                let numbers =
                    all.map(|(new, cluster)| new.unwrap_or_else(|| self.of_cluster(cluster))).collect();
                self.numbers.set_region(entered.region, entered.graph.clone(), numbers);
            }
        }
    }

    /// Gives a piece a number, which takes no memory if its cluster's or its baked one leads there.
    fn assign(&mut self, piece: &OpenPiece, number: u32) {
        self.numbers.forget(piece.id);
        if self.of(piece) != number {
            self.numbers.set(piece.id, number);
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
        // The pieces come in no fixed order, so new numbers are given out in that of the old ones.
        let mut roots = Vec::from_iter(self.numbers.all_mut().map(|number| self.aliases.root(*number)));
        let held = (renamed.len() + roots.len()) as u32;
        roots.sort_unstable();
        roots.dedup();
        for root in roots {
            renamed.entry(root).or_insert_with(|| if root < FIRST_NEW { root } else { compact.new_number() });
        }
        for number in self.numbers.all_mut() {
            *number = renamed[&self.aliases.root(*number)];
        }
        compact.numbers = std::mem::take(&mut self.numbers);
        compact.compacts_at = compact.next + held + SPARE_NUMBERS;
        *self = compact;
    }
}
