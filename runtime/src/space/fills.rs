//! Flood fills that take turns, to find which of some places have come apart.
//!
//! Fills that meet merge. One that runs out has been cut off. All stop when one is left, so the work follows the
//! smaller parts, and the rest of the map is never visited.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use navbake_core::cells::PieceId;
use navbake_core::sets::DisjointSets;
use navbake_formats::records::NONE;
use rustc_hash::FxHashMap;

use super::{Clusters, OpenSpace};

/// After this many pieces, the fills start over on clusters.
const MOST_PIECES: usize = 64;
/// A fill spreads from this many clusters in one turn, since taking turns costs as much as spreading from one.
const CLUSTERS_PER_TURN: usize = 32;

/// Fills are numbered as their starts are. Those that have met go by their root, which is the least.
pub struct Fills<Node> {
    queues: Vec<VecDeque<Node>>,
    sets: DisjointSets,
    turns: VecDeque<u32>,
    running: usize,
    /// By root: the fill's place among those that ran out.
    parts: Vec<Option<u32>>,
    pub parts_cut_off: u32,
}

impl<Node> Fills<Node> {
    fn new(starts: impl ExactSizeIterator<Item = Node>) -> Self {
        let count = starts.len();
        Self {
            queues: starts.map(|start| VecDeque::from([start])).collect(),
            sets: DisjointSets::new(count),
            turns: (0..count as u32).collect(),
            running: count,
            parts: vec![None; count],
            parts_cut_off: 0,
        }
    }

    /// The next node to spread from, and its fill.
    #[inline]
    fn take_turn(&mut self) -> Option<(u32, Node)> {
        while self.running > 1 {
            let fill = self.turns.pop_front()?;
            if !self.sets.is_root(fill) {
                continue;
            }
            if let Some(node) = self.queues[fill as usize].pop_front() {
                self.turns.push_back(fill);
                return Some((fill, node));
            }
            self.parts[fill as usize] = Some(self.parts_cut_off);
            self.parts_cut_off += 1;
            self.running -= 1;
        }
        None
    }

    /// Merges a root with any fill, and returns the new root.
    #[inline]
    fn meet(&mut self, fill: u32, other: u32) -> u32 {
        let other = self.sets.root(other);
        if other == fill {
            return fill;
        }
        let absorbed = std::mem::take(&mut self.queues[fill.max(other) as usize]);
        self.queues[fill.min(other) as usize].extend(absorbed);
        self.running = self.running.saturating_sub(1);
        self.sets.join(fill, other)
    }

    /// Which of the parts that were cut off a fill is in.
    #[inline]
    pub fn part_of(&mut self, fill: u32) -> Option<u32> {
        self.parts[self.sets.root(fill) as usize]
    }
}

/// The fills from some open pieces, and the fill of each piece that they came to. `None` if they take too long.
pub fn over_pieces(
    space: &OpenSpace,
    starts: &[PieceId],
) -> Option<(Fills<PieceId>, FxHashMap<PieceId, u32>)> {
    let mut fills = Fills::new(starts.iter().copied());
    let mut seen: FxHashMap<_, _> = starts.iter().copied().zip(0..).collect();
    for _ in 0..MOST_PIECES + 2 * starts.len() {
        let Some((mut fill, id)) = fills.take_turn() else { return Some((fills, seen)) };
        for contact in space.open_piece(id).map_or(&[][..], |piece| piece.contacts()) {
            let next = PieceId::behind(contact);
            match seen.entry(next) {
                Entry::Vacant(entry) if space.open_piece(next).is_some() => {
                    entry.insert(fill);
                    fills.queues[fill as usize].push_back(next);
                }
                Entry::Occupied(entry) => fill = fills.meet(fill, *entry.get()),
                Entry::Vacant(_) => {}
            }
        }
    }
    None
}

/// The same over clusters, each of which is marked with its fill.
pub fn over_clusters(space: &OpenSpace, starts: &[PieceId]) -> Option<(Fills<u32>, Clusters)> {
    let mut clusters = Clusters::default();
    let starts: Vec<u32> = starts.iter().map(|&piece| clusters.of(space, piece)).collect::<Option<_>>()?;
    let mut fills = Fills::new(starts.iter().copied());
    for (fill, &start) in (0..).zip(&starts) {
        match clusters.marks[start as usize] {
            NONE => clusters.marks[start as usize] = fill,
            other => _ = fills.meet(fill, other),
        }
    }
    while let Some((mut fill, first)) = fills.take_turn() {
        fill = fills.spread(space, &mut clusters, fill, first);
        for _ in 1..CLUSTERS_PER_TURN {
            let Some(cluster) = fills.queues[fill as usize].pop_front() else { break };
            fill = fills.spread(space, &mut clusters, fill, cluster);
        }
    }
    Some((fills, clusters))
}

impl Fills<u32> {
    /// Spreads a root from one cluster, and returns its root after that.
    #[inline(always)]
    fn spread(&mut self, space: &OpenSpace, clusters: &mut Clusters, mut fill: u32, cluster: u32) -> u32 {
        clusters.for_each_neighbour(
            space,
            cluster,
            #[inline(always)]
            |next| {
                if *next.mark == fill || !next.is_open(space) {
                    return;
                }
                if *next.mark == NONE {
                    *next.mark = fill;
                    self.queues[fill as usize].push_back(next.number);
                } else {
                    fill = self.meet(fill, *next.mark);
                }
            },
        );
        fill
    }
}
