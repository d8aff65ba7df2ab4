//! Keeps the graphs of a map's regions, and knows which of them questions about doors need.

use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use navbake_core::grid::{BLOCK_SHIFT, REGION_SHIFT, Span};
use navbake_core::tables::{BakedLayer, Layer};
use rustc_hash::FxHashMap;

use super::{AgentId, Map, ObstacleKind, RegionGraph, region_of};

/// A door that spans more regions than this is from a damaged file.
const MOST_REGIONS_OF_DOOR: usize = 1 << 15;
/// With fewer doors than this to a region, most of a region is not rooms, and its graph is made when it is needed.
const DOORS_WORTH_A_GRAPH: usize = 4;

/// The graphs of the regions as baked, which all worlds on a map share.
#[derive(Default)]
pub struct BakedGraphs {
    graphs: RwLock<FxHashMap<(AgentId, u32), Arc<RegionGraph>>>,
    /// See [`Map::regions_with_doors`].
    with_doors: OnceLock<Vec<(u32, usize)>>,
}

impl Map {
    pub(crate) fn baked_graph(&self, agent: AgentId, region: u32) -> Arc<RegionGraph> {
        let graphs = &self.0.graphs.graphs;
        if let Some(graph) = graphs.read().unwrap_or_else(PoisonError::into_inner).get(&(agent, region)) {
            return graph.clone();
        }
        let layer = Layer::new(&self.tables().agents[agent.index()]);
        let graph = Arc::new(RegionGraph::of(&BakedLayer { directory: self.directory(), layer }, region));
        graphs.write().unwrap_or_else(PoisonError::into_inner).insert((agent, region), graph.clone());
        graph
    }

    /// The regions in which a closed leaf can block some agent, sorted, each with how many can.
    pub(crate) fn regions_with_doors(&self) -> &[(u32, usize)] {
        self.0.graphs.with_doors.get_or_init(|| {
            let range = self.bodies().iter().map(|body| body.influence_range()).max().unwrap_or(0);
            let mut counts = FxHashMap::default();
            let obstacles = self.tables().scene.obstacles.iter();
            for door in obstacles.filter(|record| ObstacleKind::of(record) != ObstacleKind::Prop) {
                let around =
                    Span::from_corners(door.corners[0]).grown(range).intersection(self.layout().bounds);
                let regions = around.coarse(BLOCK_SHIFT + REGION_SHIFT).points().take(MOST_REGIONS_OF_DOOR);
                for id in regions.filter_map(|region| self.layout().block_id(region << REGION_SHIFT)) {
                    *counts.entry(region_of(id)).or_default() += 1;
                }
            }
            let mut regions = Vec::from_iter(counts);
            regions.sort_unstable();
            regions
        })
    }

    /// Whether a region has so many doors that its graph is kept ready.
    pub(crate) fn is_full_of_doors(&self, region: u32) -> bool {
        let regions = self.regions_with_doors();
        regions
            .binary_search_by_key(&region, |&(own, _)| own)
            .is_ok_and(|index| regions[index].1 >= DOORS_WORTH_A_GRAPH)
    }

    /// Makes the graphs that questions about doors need, so that no frame has to.
    pub(crate) fn with_graphs_of_doors(self) -> Self {
        let regions = self.regions_with_doors().iter().filter(|(_, doors)| *doors >= DOORS_WORTH_A_GRAPH);
        // The work follows the size of the file, whatever that claims of its doors.
        for &(region, _) in regions.take(self.tables().scene.obstacles.len()) {
            for agent in 0..self.bodies().len() {
                self.baked_graph(AgentId(agent as u8), region);
            }
        }
        self
    }
}
