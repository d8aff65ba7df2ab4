//! Finds the largest radius at which a lost route still exists, by baking for thinner agents.

use navbake_runtime::{AgentId, Map};
use rustc_hash::FxHashMap;

use super::{Subject, states};
use crate::bake::{AgentSpec, Progress, bake};
use crate::survey::{AgentSpace, layout_of};

pub struct Thinner<'a> {
    subject: &'a Subject<'a>,
    /// By agent and the bits of the radius. Failures tend to share a cause, and so the radii to try.
    maps: FxHashMap<(AgentId, u32), Option<Map>>,
}

impl<'a> Thinner<'a> {
    pub fn new(subject: &'a Subject<'a>) -> Self {
        Self { subject, maps: FxHashMap::default() }
    }

    /// The radius in metres and its path. `None` if even a point would not pass.
    pub fn largest(&mut self, space: AgentSpace, ends: [[f32; 3]; 2]) -> Option<(f32, Vec<[f32; 3]>)> {
        let spec = self.subject.config.settings.bake.agents.get(space.agent.index())?;
        let radii = radii_below(spec.radius, space.layout.voxel_size);
        // A binary search: whatever lets one radius through lets every smaller one.
        let mut best = None;
        let mut untried = &radii[..];
        while !untried.is_empty() {
            // Radius 0 first: most often that fails too, and settles it.
            let middle = if best.is_none() { 0 } else { untried.len() / 2 };
            match self.path(space, spec.clone().radius(untried[middle]), ends) {
                Some(path) => {
                    best = Some((untried[middle], path));
                    untried = &untried[middle + 1..];
                }
                None => untried = &untried[..middle],
            }
        }
        best
    }

    fn path(
        &mut self,
        space: AgentSpace,
        spec: AgentSpec,
        [from, to]: [[f32; 3]; 2],
    ) -> Option<Vec<[f32; 3]>> {
        let subject = self.subject;
        let map =
            self.maps.entry((space.agent, spec.radius.to_bits())).or_insert_with(|| bake_for(subject, spec));
        let world = states::alike(map.as_ref()?, space.world)?;
        let thin = space.in_world(&world, AgentId::default());
        Some(thin.path(&thin.request(from, to)).0).filter(|path| !path.is_empty())
    }
}

/// Free space changes only where the radius passes a distance between voxels. Ascending, to the millimetre.
fn radii_below(radius: f32, voxel_size: f64) -> Vec<f32> {
    let distances = (0u32..).map(|squared| f64::from(squared).sqrt() * voxel_size);
    let below = distances.take_while(|&distance| distance < f64::from(radius) - voxel_size * 1e-3);
    let mut radii: Vec<_> = below.map(|distance| ((distance * 1e3 + 1e-6).floor() / 1e3) as f32).collect();
    radii.dedup();
    radii
}

fn bake_for(subject: &Subject, agent: AgentSpec) -> Option<Map> {
    let layout = layout_of(subject.map);
    let mut options = subject.config.settings.bake.clone();
    options.agents = vec![agent];
    if subject.scene().is_some() {
        options.voxel_size = Some(layout.voxel_size);
        let corners = [layout.bounds.min, layout.bounds.max];
        options.bounds = Some(corners.map(|corner| (corner.as_dvec3() * layout.voxel_size).into()));
    }
    bake(subject.level, &options, &Progress::on_terminal()).ok().map(|baked| baked.map)
}
