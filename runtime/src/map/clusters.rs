//! The upper storey of connectivity: one region's pieces, gathered into a few clusters.
//!
//! A *cluster* is a root piece, and all of its region and sector that it gets to without ever leaving a gate
//! behind. So whatever a filter leaves open of a cluster is connected, and one graph serves every state of the
//! doors. A room is one cluster, with the space that its doors' leaves take, and a door is one *link*:
//!
//! ```text
//!   pieces    a -- a -- a(door) -- b(door) -- b -- b
//!   clusters            A ---- door ---- B
//! ```
//!
//! A graph depends on no other region's cells, so a change outdates only those of the regions that it patches. The
//! contacts across one side of a region are a *seam*. Both regions list those in the same order, so a link finds its far
//! cluster at its own place in the other list.

use std::ops::Range;

use glam::IVec3;
use navbake_core::cells::{CellSource, CellView, PieceId};
use navbake_core::grid::{BLOCK_SHIFT, BlockId, REGION_BLOCKS, REGION_SHIFT};
use navbake_formats::records::{Gate, NONE, PackedContact};
use navbake_formats::run;

#[inline]
pub fn region_of(id: BlockId) -> u32 {
    id / REGION_BLOCKS as u32
}

/// Some gates. Nearly every link has at most one, which a walk then reads without a lookup.
#[derive(Clone, Copy, PartialEq)]
pub enum Gates {
    None,
    One(Gate),
    /// By their number in one graph.
    Many(u32),
}

#[derive(Clone, Copy)]
pub struct Cluster {
    /// It is open if any piece of the cluster is.
    pub root: PieceId,
    /// The root's, as its cell has them.
    pub components: [u32; 2],
    pub gates: Gates,
    pub sector: u32,
}

/// A contact that leads out of a cluster. Walks read many, so it is kept small.
#[derive(Clone, Copy)]
pub struct Link {
    /// The far cluster's index or the place in a seam, times 8, plus the side of the region or [`Self::INSIDE`].
    end: u32,
    /// What closes it. Across a seam, the other graph has more.
    pub gates: Gates,
}

pub enum End {
    Cluster(u32),
    /// Sides 0 and 1 are opposite each other, and so on.
    Seam {
        side: usize,
        place: usize,
    },
}

impl Link {
    const INSIDE: u32 = 7;

    #[inline]
    pub fn end(self) -> End {
        match (self.end / 8, self.end % 8) {
            (cluster, Self::INSIDE) => End::Cluster(cluster),
            (place, side) => End::Seam { side: side as usize, place: place as usize },
        }
    }
}

/// The contacts across one side of a region.
#[derive(Default)]
pub struct Seam {
    /// The region beyond, if there are any.
    pub region: u32,
    /// The cluster and the gates of the piece on this side of each.
    pub ends: Vec<(u32, Gates)>,
}

#[derive(Default)]
pub struct RegionGraph {
    /// For each block, the index in `members` of the first piece of the cell that goes by it. Ends early.
    firsts: Vec<u32>,
    /// The cluster of each piece.
    members: Vec<u32>,
    pub clusters: Vec<Cluster>,
    /// Where each cluster's links start, and the end of the last.
    first_links: Vec<u32>,
    pub links: Vec<Link>,
    /// For each link, the pieces on this side and on the far one.
    pub contacts: Vec<[PieceId; 2]>,
    pub seams: [Seam; 6],
    /// Where each set of many gates starts, and the end of the last.
    first_gates: Vec<u32>,
    gates: Vec<Gate>,
}

/// A piece, while a graph is made.
struct Source<'a> {
    id: PieceId,
    sector: u32,
    components: [u32; 2],
    gates: &'a [Gate],
    contacts: &'a [PackedContact],
}

/// The contacts of one cluster that may lead out of it, each from the piece with this index.
#[derive(Default)]
struct Rim {
    /// To the piece with this index, which is in another cluster or in none yet.
    borders: Vec<[u32; 2]>,
    /// To another region.
    exits: Vec<(u32, PieceId)>,
}

impl RegionGraph {
    pub fn of<'a>(cells: &impl CellSource<'a>, region: u32) -> Self {
        let mut graph = Self { first_links: vec![0], first_gates: vec![0], ..Self::default() };
        let pieces = graph.list_pieces(cells, region);
        let (mut rim, mut ends, mut stack) = (Rim::default(), Vec::new(), Vec::new());
        // A root must have no more gates than what it gathers.
        let mut roots = Vec::from_iter(0..pieces.len());
        roots.sort_by_key(|&index| pieces[index].gates.len());
        for root in roots {
            if graph.members[root] == NONE {
                stack.push(root);
                graph.gather(&pieces, &mut stack, &mut rim);
                ends.push([rim.borders.len(), rim.exits.len()]);
            }
        }

        let (mut starts, mut exits) = ([0; 2], Vec::with_capacity(rim.exits.len()));
        for (cluster, ends) in (0..).zip(ends) {
            graph.link(&pieces, cluster, &mut rim.borders[starts[0]..ends[0]]);
            for &(near, far) in &rim.exits[starts[1]..ends[1]] {
                let near = &pieces[near as usize];
                exits.push((graph.links.len(), cluster));
                let gates = graph.add_gates(near.gates, &[]);
                graph.links.push(Link { end: 0, gates });
                graph.contacts.push([near.id, far]);
            }
            graph.first_links.push(graph.links.len() as u32);
            starts = ends;
        }
        graph.sew(cells, exits);
        graph
    }

    /// Makes each a member, of no cluster yet.
    fn list_pieces<'a>(&mut self, cells: &impl CellSource<'a>, region: u32) -> Vec<Source<'a>> {
        let mut pieces = Vec::new();
        for cell in cells_of_region(cells, region).filter(|cell| !cell.contents.pieces.is_empty()) {
            self.firsts.resize(cell.place.id as usize % REGION_BLOCKS + 1, pieces.len() as u32);
            pieces.extend(cell.pieces().map(|(index, piece)| Source {
                id: cell.piece_id(index),
                sector: piece.sector,
                components: piece.components,
                gates: cell.gates(piece),
                contacts: cell.contacts(piece),
            }));
        }
        self.firsts.push(pieces.len() as u32);
        self.members = vec![NONE; pieces.len()];
        pieces
    }

    /// Makes a cluster of the root on the `stack`.
    fn gather(&mut self, pieces: &[Source], stack: &mut Vec<usize>, rim: &mut Rim) {
        let (cluster, root) = (self.clusters.len() as u32, stack[0]);
        let Source { id, sector, components, gates, .. } = pieces[root];
        let gates = self.add_gates(gates, &[]);
        self.clusters.push(Cluster { root: id, components, gates, sector });
        self.members[root] = cluster;
        while let Some(near) = stack.pop() {
            for behind in pieces[near].contacts.iter().map(PieceId::behind) {
                if region_of(behind.cell) != region_of(id.cell) {
                    rim.exits.push((near as u32, behind));
                    continue;
                }
                let Some(far) = self.index_of(behind).filter(|&far| self.members[far] != cluster) else {
                    continue;
                };
                let keeps_gates = || pieces[near].gates.iter().all(|gate| pieces[far].gates.contains(gate));
                if self.members[far] == NONE && pieces[far].sector == sector && keeps_gates() {
                    self.members[far] = cluster;
                    stack.push(far);
                } else {
                    rim.borders.push([near as u32, far as u32]);
                }
            }
        }
    }

    /// Adds a cluster's links within the region. One that is open only when another is adds nothing.
    fn link(&mut self, pieces: &[Source], cluster: u32, borders: &mut [[u32; 2]]) {
        let sides = |border: [u32; 2]| border.map(|index| &pieces[index as usize]);
        let gate_count = |border| sides(border).iter().map(|side| side.gates.len()).sum::<usize>();
        borders.sort_unstable_by_key(|&border| (gate_count(border), border));
        let first = self.links.len();
        for &border in &*borders {
            let (beyond, [near, far]) = (self.members[border[1] as usize], sides(border));
            let end = 8 * beyond + Link::INSIDE;
            let has = |gate: &Gate| near.gates.contains(gate) || far.gates.contains(gate);
            let is_as_good = |known: &Link| known.end == end && self.gates(&known.gates).iter().all(has);
            if beyond != cluster && !self.links[first..].iter().any(is_as_good) {
                let gates = self.add_gates(near.gates, far.gates);
                self.links.push(Link { end, gates });
                self.contacts.push([near.id, far.id]);
            }
        }
    }

    /// Sorts the links to other regions, each given with its cluster, into the seams.
    fn sew<'a>(&mut self, cells: &impl CellSource<'a>, mut exits: Vec<(usize, u32)>) {
        exits.sort_unstable_by_key(|&(link, _)| {
            let [near, far] = self.contacts[link];
            (near.min(far), near.max(far))
        });
        for (link, cluster) in exits {
            let [near, far] =
                self.contacts[link].map(|piece| cells.layout().block(piece.cell) >> REGION_SHIFT);
            let way: IVec3 = far - near;
            let side = 2 * way.abs().max_position() + usize::from(way.element_sum() > 0);
            let seam = &mut self.seams[side];
            self.links[link].end = (8 * seam.ends.len() + side) as u32;
            seam.region = region_of(self.contacts[link][1].cell);
            seam.ends.push((cluster, self.links[link].gates));
        }
    }

    fn add_gates(&mut self, some: &[Gate], more: &[Gate]) -> Gates {
        let mut all = some.iter().chain(more.iter().filter(|gate| !some.contains(gate)));
        match (all.next(), all.next()) {
            (None, _) => Gates::None,
            (Some(&only), None) => Gates::One(only),
            (Some(first), Some(second)) => {
                self.gates.extend([first, second].into_iter().chain(all));
                self.first_gates.push(self.gates.len() as u32);
                Gates::Many(self.first_gates.len() as u32 - 2)
            }
        }
    }

    #[inline]
    fn index_of(&self, piece: PieceId) -> Option<usize> {
        let &[first, end] = self.firsts.get(piece.cell as usize % REGION_BLOCKS..)?.first_chunk()?;
        Some(first as usize + usize::from(piece.index)).filter(|&index| index < end as usize)
    }

    /// The index of a piece's cluster. The piece must be of this region.
    #[inline]
    pub fn cluster_of(&self, piece: PieceId) -> Option<u32> {
        self.index_of(piece).map(|index| self.members[index])
    }

    #[inline]
    pub fn gates<'a>(&'a self, gates: &'a Gates) -> &'a [Gate] {
        match gates {
            Gates::None => &[],
            Gates::One(gate) => std::slice::from_ref(gate),
            Gates::Many(number) => {
                run(&self.gates, [0, 1].map(|after| self.first_gates[*number as usize + after]))
            }
        }
    }

    /// Indices of [`Self::links`].
    #[inline]
    pub fn links_of(&self, cluster: u32) -> Range<usize> {
        self.first_links[cluster as usize] as usize..self.first_links[cluster as usize + 1] as usize
    }

    /// Reads through what a walk will jump about in. Memory is several times quicker in order.
    pub fn fetch(&self) {
        fn sample<T: Copy>(table: &[T]) {
            for item in table.iter().step_by(64 / size_of::<T>()) {
                std::hint::black_box(*item);
            }
        }
        sample(&self.first_links);
        sample(&self.links);
        sample(&self.clusters);
        for seam in &self.seams {
            sample(&seam.ends);
        }
    }
}

/// In the order of their ids.
fn cells_of_region<'a>(cells: &impl CellSource<'a>, region: u32) -> impl Iterator<Item = CellView<'a>> {
    const ROW: u32 = 1 << REGION_SHIFT;
    let mut block = 0;
    std::iter::from_fn(move || {
        while block < REGION_BLOCKS as u32 {
            let (id, row) = (region * REGION_BLOCKS as u32 + block, block / ROW * ROW);
            block += 1;
            let Some(cell) = cells.cell(id) else { continue };
            // Outside the bounds, a block can name a cell that it is no part of.
            if cell.place.merged && cell.place.span.blocks().contains(cells.layout().block(id)) {
                // Its other blocks in this row need no look.
                block = block.max(row + ((cell.place.span.max.x - 1) >> BLOCK_SHIFT) as u32 % ROW + 1);
            }
            if cell.place.id == id {
                return Some(cell);
            }
        }
        None
    })
}
