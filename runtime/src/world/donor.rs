//! A world that has made some changes already, and lends the outcome to a draft that repeats them.

use glam::{IVec2, IVec3};
use navbake_core::grid::{BLOCK, Span, SpanTree};
use navbake_core::mesh::CHUNK_SHIFT;

use super::World;
use super::free_space::Variant;
use crate::map::AgentId;
use crate::space::{ComponentSet, Geometry};

pub(super) struct Donor {
    pub world: World,
    /// The solids and areas in which the draft differs from it, once that has caught up.
    pub differences: SpanTree,
}

/// One free space of a donor.
#[derive(Clone, Copy)]
pub(super) struct Loan<'a> {
    pub geometry: Geometry<'a>,
    differences: &'a SpanTree,
}

impl Donor {
    pub fn loan(&self, agent: AgentId, variant: Variant) -> Loan<'_> {
        let geometry = self.world.space_for(agent, variant, ComponentSet::DoorsAsTheyStand).geometry;
        Loan { geometry, differences: &self.differences }
    }
}

impl Loan<'_> {
    /// Whether the draft would come to the same cell.
    pub fn has_block(&self, block: IVec3) -> bool {
        self.agrees_on(Span::of_block(block))
    }

    /// Whether it would come to the same polygons.
    pub fn has_chunk(&self, chunk: IVec2) -> bool {
        let Span { min, max } = Span::unit(IVec3::new(chunk.x, 0, chunk.y)).scaled(CHUNK_SHIFT).grown(BLOCK);
        let extent = self.geometry.layout.extent;
        self.agrees_on(Span::new(min.with_y(extent.min.y), max.with_y(extent.max.y)))
    }

    fn agrees_on(&self, free: Span) -> bool {
        let solids = self.geometry.body().affecting(free);
        self.differences.near(|span| span.overlaps(solids)).next().is_none()
    }
}
