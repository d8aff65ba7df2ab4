//! Bakes the surroundings of a gap with finer voxels, to see whether the agent then gets through.

use glam::{DVec3, IVec3, Vec3};
use navbake_core::grid::Span;
use navbake_core::tables::CheckedTables;
use navbake_runtime::{AgentId, Map, PathRequest, World};

use super::gaps::find_gaps;
use super::probe::Gap;
use crate::input::{AgentSpec, BakeOptions, Level, Part, Source, Triangle, bounds_of};
use crate::plan::Plan;
use crate::report::Warning;
use crate::work::{Cancelled, Tasks};

/// The most gaps that are tried for one agent. This bounds both the time and the number of warnings.
const MOST_TRIALS: usize = 3;
/// An opening is just missed if voxels that are at most this many times finer would keep it. They take 0.1 m
/// to 0.03 m and to 0.025 m: voxels cost a flyer more of an oblique opening.
const WALKER_REFINEMENT: f64 = 3.4;
const FLYER_REFINEMENT: f64 = 4.1;

/// `bake` gives the map of a part of the level, unless it refuses.
pub fn missed_openings(
    level: &Level,
    plan: &Plan,
    map: &CheckedTables,
    tasks: &Tasks,
    bake: fn(&Level, &BakeOptions) -> Option<Map>,
) -> Result<Vec<Warning>, Cancelled> {
    let mut warnings = Vec::new();
    if !matches!(level.source, Source::Meshes { .. }) {
        return Ok(warnings);
    }
    for (index, agent) in plan.agents.iter().enumerate().filter(|(_, agent)| agent.radius > 0.0) {
        let sizes =
            finer_sizes(plan, if agent.height.is_some() { WALKER_REFINEMENT } else { FLYER_REFINEMENT });
        let mut gaps = find_gaps(map, index, plan.layout.length_in_voxels(agent.radius), tasks)?;
        gaps.truncate(MOST_TRIALS);
        let verdicts = tasks.map(&gaps, |gap| {
            let voxel_size = Trial::of(level, plan, index, gap).coarsest_passing(&sizes, bake)?;
            let position = plan.layout.to_metres(gap.tightest.as_dvec3() + 0.5);
            Some(Warning::MissedOpening { agent: agent.name.clone(), position, voxel_size })
        })?;
        warnings.extend(verdicts.into_iter().flatten());
    }
    Ok(warnings)
}

/// The sizes to try, finest first. The whole level can be baked at each.
fn finer_sizes(plan: &Plan, refinement: f64) -> Vec<f64> {
    let finest = plan.layout.voxel_size / refinement;
    plan.finer_sizes.iter().rev().copied().filter(|&size| size >= finest).collect()
}

/// A gap and what is around it, in metres.
struct Trial<'a> {
    level: Level<'a>,
    agent: &'a AgentSpec,
    bounds: [[f64; 3]; 2],
    ends: [[f32; 3]; 2],
    snap: f32,
}

impl<'a> Trial<'a> {
    fn of(level: &'a Level, plan: &'a Plan, agent: usize, gap: &Gap) -> Self {
        let (layout, body) = (&plan.layout, &plan.bodies[agent]);
        let between = Span::unit(gap.ends[0]).union(Span::unit(gap.ends[1]));
        // The way through can lie a radius to one side of the line that was probed.
        let mut room = IVec3::splat(body.ball.half_width() + 1);
        if body.gait.is_some() {
            room.y = 2;
        }
        let bounds = Span::new(between.min - room, between.max + room).intersection(layout.bounds);
        let near = layout.span_to_metres(body.affecting(bounds));
        // Obstacles stand as they were exported.
        let parts = level.statics.iter().chain(level.obstacles.iter().map(|obstacle| &obstacle.closed));
        Self {
            level: Level {
                statics: parts.filter_map(|part| cropped(part, near)).collect(),
                ..Level::default()
            },
            agent: &plan.agents[agent],
            bounds: [bounds.min, bounds.max].map(|corner| (corner.as_dvec3() * layout.voxel_size).into()),
            ends: gap.ends.map(|end| layout.to_metres(end.as_dvec3() + DVec3::splat(0.5))),
            snap: layout.voxel_size as f32,
        }
    }

    /// Most gaps that fail do so at every size, so the finest is tried first.
    fn coarsest_passing(&self, sizes: &[f64], bake: fn(&Level, &BakeOptions) -> Option<Map>) -> Option<f64> {
        let passes = |size: f64| {
            // Leaps and rooms play no part, and the narrowest doorway makes rooms cheapest.
            let options = BakeOptions::new().voxel_size(size).bounds(self.bounds).doorway(size as f32);
            let request = PathRequest::new(AgentId::default(), self.ends[0], self.ends[1]).snap(self.snap);
            bake(&self.level, &options.agent(self.agent.clone().drop(0.0).climb(0.0).jump(0.0)))
                .is_some_and(|map| World::new(&map).is_reachable(&request))
        };
        let (&finest, others) = sizes.split_first()?;
        if !passes(finest) {
            return None;
        }
        Some(others.iter().copied().rfind(|&size| passes(size)).unwrap_or(finest))
    }
}

/// The triangles of a part whose boxes overlap a box. `None` if there are none.
fn cropped<'a>(part: &Part<'a>, [min, max]: [[f32; 3]; 2]) -> Option<Part<'a>> {
    let overlaps = |low: Vec3, high: Vec3| low.cmple(max.into()).all() && high.cmpge(min.into()).all();
    let [low, high] = part.corners?;
    if !overlaps(low.into(), high.into()) {
        return None;
    }
    let is_near = |triangle: &&Triangle| {
        let [a, b, c] = triangle.map(Vec3::from);
        overlaps(a.min(b).min(c), a.max(b).max(c))
    };
    let triangles: Vec<Triangle> = part.triangles.iter().filter(is_near).copied().collect();
    let corners = Some(bounds_of(&triangles)?);
    Some(Part { name: part.name, triangles: triangles.into(), corners, bears_walkers: part.bears_walkers })
}
