//! The component numbers that a world has given pieces in place of the baked ones, region by region.

use std::sync::Arc;

use navbake_core::cells::PieceId;
use rustc_hash::FxHashMap;

use crate::map::{RegionGraph, region_of};

#[derive(Clone, Default)]
pub struct Numbers(FxHashMap<u32, Arc<Region>>);

#[derive(Clone, Default)]
struct Region {
    /// These come first.
    pieces: FxHashMap<PieceId, u32>,
    /// A number for each cluster of a graph. That may be outdated: whatever has been rebuilt or opened since is
    /// among `pieces`, unless this happens to have it right.
    clusters: Option<(Arc<RegionGraph>, Vec<u32>)>,
}

impl Region {
    #[inline]
    fn of_cluster(&self, piece: PieceId) -> Option<u32> {
        let (graph, numbers) = self.clusters.as_ref()?;
        Some(numbers[graph.cluster_of(piece)? as usize])
    }
}

impl Numbers {
    #[inline]
    pub fn get(&self, piece: PieceId) -> Option<u32> {
        let region = self.0.get(&region_of(piece.cell))?;
        region.pieces.get(&piece).copied().or_else(|| region.of_cluster(piece))
    }

    pub fn set(&mut self, piece: PieceId, number: u32) {
        Arc::make_mut(self.0.entry(region_of(piece.cell)).or_default()).pieces.insert(piece, number);
    }

    /// Takes away a piece's own number. Its cluster's stays.
    pub fn forget(&mut self, piece: PieceId) {
        let key = region_of(piece.cell);
        let Some(region) = self.0.get_mut(&key).filter(|region| region.pieces.contains_key(&piece)) else {
            return;
        };
        let region = Arc::make_mut(region);
        region.pieces.remove(&piece);
        if region.pieces.is_empty() && region.clusters.is_none() {
            self.0.remove(&key);
        }
    }

    /// Replaces all the numbers of a region by one for each cluster.
    pub fn set_region(&mut self, region: u32, graph: Arc<RegionGraph>, numbers: Vec<u32>) {
        self.0.insert(
            region,
            Arc::new(Region { pieces: FxHashMap::default(), clusters: Some((graph, numbers)) }),
        );
    }

    /// In no fixed order.
    #[allow(clippy::disallowed_methods, reason = "the caller sorts")]
    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut u32> {
        self.0.values_mut().flat_map(|region| {
            let Region { pieces, clusters } = Arc::make_mut(region);
            pieces.values_mut().chain(clusters.iter_mut().flat_map(|(_, numbers)| numbers))
        })
    }
}
