//! Brings one free space and its components up to date with the solids, some blocks at a time.

use std::cell::RefCell;
use std::sync::Arc;

use glam::{IVec2, IVec3, Vec3Swizzles};
use navbake_core::cells::PieceId;
use navbake_core::grid::Span;
use navbake_core::kernels::CellBuilder;
use navbake_core::mesh::CHUNK_SHIFT;

use super::World;
use super::budget::{self, Budget};
use super::donor::Donor;
use super::free_space::Variant;
use super::rebuild::Replacement;
use super::remesh::in_order;
use crate::map::AgentId;
use crate::space::{ComponentSet, Geometry, OpenSpace, Removal};

thread_local! {
    /// Tens of kilobytes that no world needs to own.
    static BUILDER: RefCell<CellBuilder> = RefCell::default();
}

pub(super) struct Rebuild {
    pub agent: AgentId,
    pub variant: Variant,
    /// The blocks that are left, sorted, each once for every changed box near it.
    near: Vec<(IVec3, Span)>,
    /// The chunks of a walker's mesh whose cells were replaced.
    chunks: Vec<IVec2>,
}

impl Rebuild {
    /// `None` if no block is near the `dirty` boxes.
    pub fn around(world: &World, agent: AgentId, variant: Variant, dirty: &[Span]) -> Option<Self> {
        let (body, bounds) = (&world.map.bodies()[agent.index()], world.map.layout().bounds);
        let mut near = Vec::new();
        for &span in dirty {
            near.extend(
                body.affected_by(span).intersection(bounds).blocks().points().map(|block| (block, span)),
            );
        }
        near.sort_unstable_by_key(|(block, _)| block.xzy().to_array());
        (!near.is_empty()).then_some(Self { agent, variant, near, chunks: Vec::new() })
    }

    /// True once every block is rebuilt.
    pub fn advance(&mut self, world: &mut World, donor: Option<&Donor>, budget: &mut Budget) -> bool {
        let (agent, variant) = (self.agent, self.variant);
        let [space, plain] = [variant, Variant::Plain]
            .map(|variant| world.space_for(agent, variant, ComponentSet::DoorsAsTheyStand));
        let is_painted = variant == Variant::Painted;
        let mut solids = world.solids();
        solids.areas = is_painted.then_some(&*world.areas);

        let loan = donor.map(|donor| donor.loan(agent, variant));
        let (mut blocks, mut spans) = (Vec::new(), Vec::new());
        while !budget.is_spent()
            && let Some(&(block, _)) = self.near.last()
        {
            spans.clear();
            while let Some((_, span)) = self.near.pop_if(|(own, _)| *own == block) {
                spans.push(span);
            }
            if CellBuilder::depends_on(&solids, space.body(), block, &spans) {
                let lender = loan.as_ref().filter(|loan| loan.has_block(block)).map(|loan| &loan.geometry);
                budget.pay(if lender.is_some() { budget::COPY } else { budget::BLOCK });
                blocks.push((block, lender));
            }
        }
        let plain = is_painted.then_some(&plain.geometry);
        let replacement =
            BUILDER.with_borrow_mut(|builder| Replacement::of(&space, &solids, plain, &blocks, builder));
        if space.gait().is_some() {
            let spans = replacement.spans_with_pieces(&space);
            self.chunks
                .extend(spans.flat_map(|span| span.coarse(CHUNK_SHIFT).points()).map(|chunk| chunk.xz()));
        }
        if !replacement.is_empty() {
            world.replace(agent, variant, replacement);
        }
        if self.near.is_empty() {
            world.space_for(agent, variant, ComponentSet::DoorsAsTheyStand).renew_graphs();
        }
        self.near.is_empty()
    }

    /// Sorted.
    pub fn chunks(&self) -> Vec<IVec2> {
        in_order(self.chunks.iter().copied())
    }
}

impl World {
    fn replace(&mut self, agent: AgentId, variant: Variant, replacement: Replacement) {
        // What the old pieces joined must be noted before they are replaced.
        let mut removals = Vec::new();
        for &set in self.component_sets() {
            let space = self.space_for(agent, variant, set);
            removals.push((set, Removal::of(&space, replacement.old_pieces(&space))));
        }
        let added = replacement.new_pieces();
        let patches = Arc::make_mut(&mut self.agents[agent.index()].get_mut(variant).patches);
        replacement.apply(&self.map, agent, patches);
        for (set, removal) in &removals {
            self.renumber(agent, variant, *set, removal, &added);
        }
    }

    /// The space that one of an agent's sets of components describes.
    pub(super) fn space_for(&self, agent: AgentId, variant: Variant, set: ComponentSet) -> OpenSpace<'_> {
        let patches = &self.agents[agent.index()].get(variant).patches;
        Geometry::new(&self.map, agent, patches, &self.states).filtered(set.filter())
    }

    pub(super) fn renumber(
        &mut self,
        agent: AgentId,
        variant: Variant,
        set: ComponentSet,
        removal: &Removal,
        added: &[PieceId],
    ) {
        let free = self.agents[agent.index()].get_mut(variant);
        let space = Geometry::new(&self.map, agent, &free.patches, &self.states).filtered(set.filter());
        Arc::make_mut(&mut free.components[set.index()]).update(&space, removal, added);
    }
}
