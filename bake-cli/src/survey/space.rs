//! One agent's free space in one world, in voxels.

use std::collections::BTreeMap;

use glam::{IVec3, Vec3};
use navbake_core::grid::{Layout, Span, voxel_of};
use navbake_core::kernels::Body;
use navbake_runtime::internals::{floors_of, middle_of_box, stored_space_in, tables_of};
use navbake_runtime::{
    AgentId, ComponentId, Costs, FreePart, PathRequest, Search, Status, Traversals, World,
};

use super::layout_of;

/// The box in metres that touches just these voxels.
pub fn window(layout: &Layout, span: Span) -> [[f32; 3]; 2] {
    [span.min.as_dvec3() + 0.5, span.max.as_dvec3() - 0.5].map(|corner| layout.to_metres(corner))
}

/// The voxels of a box that the runtime has listed.
pub fn span_of(layout: &Layout, corners: [[f32; 3]; 2]) -> Span {
    let [min, max] = corners.map(|corner| voxel_of(layout.to_voxels(corner) + 0.5));
    Span::new(min, max)
}

/// What an agent makes of areas and traversals.
pub struct Permits {
    pub costs: Costs,
    pub may_use: Traversals,
}

#[derive(Clone, Copy)]
pub struct AgentSpace<'a> {
    pub world: &'a World,
    pub agent: AgentId,
    pub layout: Layout,
    pub walks: bool,
    /// The free space that a solid voxel at the origin can change.
    pub influence: Span,
    /// For its requests. Parts and components know nothing of them.
    pub permits: Option<&'a Permits>,
}

impl<'a> AgentSpace<'a> {
    /// The agent must be one of the map's.
    pub fn new(world: &'a World, agent: AgentId) -> Self {
        let layout = layout_of(world.map());
        let record = &tables_of(world.map()).scene.agents[agent.index()];
        let body = Body::new(record, layout.voxel_size).expect("opening a map checks its agents");
        let walks = body.gait.is_some();
        Self {
            world,
            agent,
            layout,
            walks,
            influence: body.affected_by(Span::unit(IVec3::ZERO)),
            permits: None,
        }
    }

    /// An agent of another world, with the same permits.
    pub fn in_world<'b>(&self, world: &'b World, agent: AgentId) -> AgentSpace<'b>
    where
        'a: 'b,
    {
        AgentSpace { permits: self.permits, ..AgentSpace::new(world, agent) }
    }

    /// The component of a point that the agent fits at.
    pub fn component_at(&self, point: [f32; 3]) -> Option<ComponentId> {
        self.world.free_space_in(self.agent, [point; 2]).next().map(|part| part.component)
    }

    /// Where a path leaves a component for the last time, looking every `spacing` metres.
    pub fn last_point_in(&self, component: ComponentId, path: &[[f32; 3]], spacing: f32) -> Option<[f32; 3]> {
        samples(path, spacing).filter(|&at| self.component_at(at) == Some(component)).last()
    }

    /// For a search that never gives up.
    pub fn request(&self, from: [f32; 3], to: [f32; 3]) -> PathRequest {
        self.permitted(PathRequest::new(self.agent, from, to).max_nodes(u32::MAX))
    }

    pub fn permitted(&self, request: PathRequest) -> PathRequest {
        match self.permits {
            Some(Permits { costs, may_use }) => request.costs(costs.clone()).may_use(may_use.clone()),
            None => request,
        }
    }

    /// Where a path from a point would begin.
    pub fn snapped(&self, point: [f32; 3]) -> Result<[f32; 3], Status> {
        let mut search = Search::new();
        let status = search.run(self.world, &self.request(point, point));
        search.path().waypoints().first().map(|first| first.position).ok_or(status)
    }

    /// The corners and length of the path for a request.
    pub fn path(&self, request: &PathRequest) -> (Vec<[f32; 3]>, f32) {
        let mut search = Search::new();
        let _ = search.run(self.world, request);
        (search.path().waypoints().iter().map(|corner| corner.position).collect(), search.path().length())
    }

    /// The voxels from which a solid in `span` can keep the agent, and those next to them.
    pub fn around(&self, span: Span) -> Span {
        let affected = Span::new(span.min + self.influence.min, span.max + self.influence.max - 1);
        affected.grown(1).intersection(self.layout.bounds)
    }

    pub fn parts(&self) -> impl Iterator<Item = FreePart<'a>> + use<'a> {
        self.parts_in(self.layout.bounds)
    }

    /// A walker's are its bands, which touch wherever it can step but lie only roughly on the floor.
    pub fn parts_in(&self, span: Span) -> impl Iterator<Item = FreePart<'a>> + use<'a> {
        stored_space_in(self.world, self.agent, window(&self.layout, span))
    }

    /// The boxes of a part.
    pub fn spans(&self, part: &FreePart<'a>) -> impl Iterator<Item = Span> + use<'_, 'a> {
        part.boxes().map(|corners| span_of(&self.layout, corners))
    }

    /// The boxes of a part as they are drawn. A walker's are one voxel high, and lie on the solid voxels.
    pub fn drawn_spans(&self, part: &FreePart<'a>) -> Vec<Span> {
        if self.walks { floors_of(part).collect() } else { self.spans(part).collect() }
    }

    pub fn voxels(&self, part: &FreePart<'a>) -> u64 {
        self.spans(part).map(Span::volume).sum()
    }

    /// The middle of a part's largest box, or for a walker the floor there.
    pub fn point_in(&self, part: &FreePart<'a>) -> Option<[f32; 3]> {
        let largest = self.spans(part).max_by_key(|span| span.volume())?;
        self.middle_of(largest)
    }

    pub fn middle_of(&self, stored: Span) -> Option<[f32; 3]> {
        middle_of_box(self.world, self.agent, stored)
    }

    /// Every part, with its number of voxels.
    pub fn measured_parts(&self) -> Vec<(FreePart<'a>, u64)> {
        self.parts()
            .map(|part| {
                let voxels = self.voxels(&part);
                (part, voxels)
            })
            .collect()
    }

    /// For each sector that the agent fits in, a point in the component that has most of it. A doorway's own
    /// volume belongs to one side, so reaching some of a sector is not yet reaching it.
    pub fn sector_points(&self, parts: &[(FreePart<'a>, u64)]) -> BTreeMap<usize, [f32; 3]> {
        /// What one component has of one sector.
        struct Share<'p, 'a> {
            voxels: u64,
            largest: &'p (FreePart<'a>, u64),
        }
        let mut sectors = BTreeMap::<usize, BTreeMap<ComponentId, Share>>::new();
        for measured @ (part, voxels) in parts {
            let Some(sector) = part.sector else { continue };
            let shares = sectors.entry(sector.index()).or_default();
            let share = shares.entry(part.component).or_insert(Share { voxels: 0, largest: measured });
            share.voxels += voxels;
            if *voxels > share.largest.1 {
                share.largest = measured;
            }
        }
        let points = sectors.into_iter().filter_map(|(sector, shares)| {
            let greatest = shares.into_values().max_by_key(|share| share.voxels)?;
            Some((sector, self.point_in(&greatest.largest.0)?))
        });
        points.collect()
    }
}

/// Points along a path, at most `spacing` apart.
pub fn samples(path: &[[f32; 3]], spacing: f32) -> impl Iterator<Item = [f32; 3]> {
    let along = path.windows(2).flat_map(move |pair| {
        let [from, to] = [pair[0], pair[1]].map(Vec3::from);
        let count = (from.distance(to) / spacing).ceil() as u32;
        (0..count).map(move |index| from.lerp(to, index as f32 / count as f32).to_array())
    });
    along.chain(path.last().copied())
}
