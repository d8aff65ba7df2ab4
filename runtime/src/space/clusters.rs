//! Walks the [clusters](crate::map::RegionGraph) of one free space, from region to region.

use std::ops::Range;
use std::sync::Arc;

use navbake_core::cells::PieceId;
use navbake_core::grid::REGION_BLOCKS;
use navbake_formats::records::{Gate, NONE};
use rustc_hash::FxHashMap;

use super::{Geometry, OpenSpace};
use crate::map::{Cluster, End, Gates, RegionGraph, region_of};

/// So many regions full of doors may be without a graph. A crate that keeps moving then costs none.
const MOST_OUTDATED: usize = 2;

impl Geometry<'_> {
    fn graph(&self, region: u32) -> Arc<RegionGraph> {
        match self.patches.page(region * REGION_BLOCKS as u32) {
            Some(page) => page.graph.get_or_init(|| Arc::new(RegionGraph::of(self, region))).clone(),
            None => self.map.baked_graph(self.agent, region),
        }
    }

    /// Makes the graphs that changes have dropped, before they pile up for one walk to make.
    pub fn renew_graphs(&self) {
        let outdated =
            self.patches.regions_without_graphs().filter(|&region| self.map.is_full_of_doors(region));
        if outdated.clone().nth(MOST_OUTDATED).is_some() {
            for region in outdated {
                self.graph(region);
            }
        }
    }
}

/// Numbers the clusters of each region as a walk first comes to it, so that the walk's marks fit in an array.
///
/// It serves one state of one free space, until it is cleared.
#[derive(Default)]
pub struct Clusters {
    regions: Vec<Entered>,
    /// Indices of `regions`: by region, and by cluster.
    slots: FxHashMap<u32, u32>,
    homes: Vec<u32>,
    /// A number for each cluster, which is the walk's to use. `NONE` at first.
    pub marks: Vec<u32>,
}

/// A region that a walk has come to.
pub struct Entered {
    pub region: u32,
    pub graph: Arc<RegionGraph>,
    /// The numbers of its clusters.
    pub numbers: Range<u32>,
    /// The index of the region beyond each side, or `NONE` until a link has led there.
    beside: [u32; 6],
}

/// A cluster that a link leads to, open or not.
pub struct Neighbour<'a> {
    pub number: u32,
    pub mark: &'a mut u32,
    /// The link's index in the near graph.
    pub link: u32,
    /// The graphs of both sides, each with the gates that it has for the link.
    gates: [(&'a RegionGraph, Gates); 2],
    /// Its index in its graph.
    index: u32,
}

impl Neighbour<'_> {
    /// Of the link. This is the dear part, so look at the mark first.
    #[inline(always)]
    pub fn is_open(&self, space: &OpenSpace) -> bool {
        let [near, far] = self.gates;
        are_open(space, near.0, near.1) && are_open(space, far.0, far.1)
    }

    #[inline]
    pub fn sector(&self) -> u32 {
        self.gates[1].0.clusters[self.index as usize].sector
    }
}

#[inline(always)]
fn are_open(space: &OpenSpace, graph: &RegionGraph, gates: Gates) -> bool {
    match gates {
        Gates::None => true,
        Gates::One(gate) => !space.blocks(gate),
        Gates::Many(_) => are_many_open(space, graph.gates(&gates)),
    }
}

#[inline(never)]
fn are_many_open(space: &OpenSpace, gates: &[Gate]) -> bool {
    !gates.iter().any(|&gate| space.blocks(gate))
}

impl Clusters {
    pub fn clear(&mut self) {
        self.regions.clear();
        self.slots.clear();
        self.homes.clear();
        self.marks.clear();
    }

    pub fn regions(&self) -> &[Entered] {
        &self.regions
    }

    /// Numbers a region's clusters, unless that is done. Returns its index in [`Self::regions`].
    #[inline]
    pub fn enter(&mut self, geometry: &Geometry, region: u32) -> usize {
        match self.slots.get(&region) {
            Some(&slot) => slot as usize,
            None => self.add(geometry, region),
        }
    }

    #[cold]
    fn add(&mut self, geometry: &Geometry, region: u32) -> usize {
        let graph = geometry.graph(region);
        graph.fetch();
        let (slot, first) = (self.regions.len(), self.marks.len());
        let end = first + graph.clusters.len();
        self.slots.insert(region, slot as u32);
        self.homes.resize(end, slot as u32);
        self.marks.resize(end, NONE);
        self.regions.push(Entered { region, graph, numbers: first as u32..end as u32, beside: [NONE; 6] });
        slot
    }

    /// The number of a piece's cluster.
    pub fn of(&mut self, geometry: &Geometry, piece: PieceId) -> Option<u32> {
        let slot = self.enter(geometry, region_of(piece.cell));
        let Entered { graph, numbers, .. } = &self.regions[slot];
        Some(numbers.start + graph.cluster_of(piece)?)
    }

    /// The cluster with this number, unless a filter leaves nothing of it.
    #[inline]
    pub fn open_cluster(&self, space: &OpenSpace, number: u32) -> Option<&Cluster> {
        let Entered { graph, numbers, .. } = &self.regions[self.homes[number as usize] as usize];
        let cluster = &graph.clusters[(number - numbers.start) as usize];
        are_open(space, graph, cluster.gates).then_some(cluster)
    }

    /// The pieces that touch at one of a cluster's links: its own, and the far one.
    pub fn contact(&self, number: u32, link: u32) -> [PieceId; 2] {
        self.regions[self.homes[number as usize] as usize].graph.contacts[link as usize]
    }

    /// Visits what each link of a cluster leads to.
    #[inline]
    pub fn for_each_neighbour(&mut self, geometry: &Geometry, number: u32, mut visit: impl FnMut(Neighbour)) {
        let home = self.homes[number as usize] as usize;
        let Entered { graph, numbers, .. } = &self.regions[home];
        let mut links = graph.links_of(number - numbers.start);
        // Those within the region come first, and need no other graph.
        for own in &graph.links[links.clone()] {
            let End::Cluster(index) = own.end() else { break };
            let (number, link) = (numbers.start + index, links.start as u32);
            let gates = [(&**graph, own.gates), (&**graph, Gates::None)];
            visit(Neighbour { number, mark: &mut self.marks[number as usize], link, gates, index });
            links.start += 1;
        }
        let mut last = None;
        for link in links {
            let own = self.regions[home].graph.links[link];
            let End::Seam { side, place } = own.end() else { continue };
            let slot = self.beside(geometry, home, side);
            let (near, far) = (&self.regions[home], &self.regions[slot]);
            // Only in a damaged map can the two lists differ.
            let Some(&(index, gates)) = far.graph.seams[side ^ 1].ends.get(place) else { continue };
            let number = far.numbers.start + index;
            if last == Some(number) {
                continue;
            }
            if [own.gates, gates] == [Gates::None; 2] {
                // A room that a seam cuts has many contacts across it, and one that is always open stands for all.
                last = Some(number);
            }
            let gates = [(&*near.graph, own.gates), (&*far.graph, gates)];
            visit(Neighbour {
                number,
                mark: &mut self.marks[number as usize],
                link: link as u32,
                gates,
                index,
            });
        }
    }

    #[inline]
    fn beside(&mut self, geometry: &Geometry, home: usize, side: usize) -> usize {
        if self.regions[home].beside[side] == NONE {
            let region = self.regions[home].graph.seams[side].region;
            self.regions[home].beside[side] = self.enter(geometry, region) as u32;
        }
        self.regions[home].beside[side] as usize
    }
}
