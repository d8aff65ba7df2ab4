//! Measures agents in voxels.

use navbake_core::ground::{MAX_HEIGHT, MAX_STEP};
use navbake_core::kernels::{Body, MAX_RADIUS};

use crate::input::{AgentSpec, BakeOptions};
use crate::report::{BakeError, Setting, Warning};

/// Keeps a length such as 3.0000001 voxels from being told as 4.
const ROUNDING: f64 = 1e-3;

/// The agents that the map gets.
pub fn agents_of(options: &BakeOptions) -> Vec<AgentSpec> {
    if options.agents.is_empty() { vec![AgentSpec::flyer("default", 0.0)] } else { options.agents.clone() }
}

/// The voxel sizes to choose and to suggest: 0.001, 0.0025, 0.005, 0.01 and so on.
pub fn round_sizes() -> impl Iterator<Item = f64> {
    (0..9).flat_map(|power| [10, 25, 50].map(|digits| (digits * 10u64.pow(power)) as f64 / 1e4))
}

/// `None` if the agent is too large for these voxels.
pub fn body_of(agent: &AgentSpec, voxel_size: f64) -> Option<Body> {
    Body::new(&agent.record([0; 2]), voxel_size)
}

pub fn holds_all(agents: &[AgentSpec], voxel_size: f64) -> bool {
    agents.iter().all(|agent| body_of(agent, voxel_size).is_some())
}

/// The error names the first agent that is too large, and a size that holds them all.
pub fn bodies_of(agents: &[AgentSpec], voxel_size: f64) -> Result<Vec<Body>, BakeError> {
    let refusal = |agent: &AgentSpec| {
        let (setting, metres, limit) = tightest_length(agent);
        BakeError::AgentTooLarge {
            agent: agent.name.clone(),
            setting,
            voxels: (f64::from(metres) / voxel_size - ROUNDING).ceil(),
            limit: limit as u32,
            voxel_size: round_sizes().find(|&size| holds_all(agents, size)).unwrap_or(f64::MAX),
        }
    };
    agents.iter().map(|agent| body_of(agent, voxel_size).ok_or_else(|| refusal(agent))).collect()
}

/// The length that takes the greatest share of its limit, in metres, and that limit in voxels.
fn tightest_length(agent: &AgentSpec) -> (Setting, f32, i32) {
    let share = |(_, metres, limit): (Setting, f32, i32)| f64::from(metres) / f64::from(limit);
    let mut tightest = (Setting::Radius, agent.radius, MAX_RADIUS);
    if let Some(height) = agent.height {
        for length in [(Setting::Height, height, MAX_HEIGHT), (Setting::Step, agent.step, MAX_STEP)] {
            if share(length) >= share(tightest) {
                tightest = length;
            }
        }
    }
    tightest
}

/// `finer_sizes` are those that can be baked, coarsest first.
pub fn step_warning(agent: &AgentSpec, body: &Body, finer_sizes: &[f64]) -> Option<Warning> {
    let loses_step = |body: &Body| agent.step > 0.0 && body.gait.is_some_and(|gait| gait.step < 1.0);
    let keeps_step = |&size: &f64| body_of(agent, size).is_some_and(|body| !loses_step(&body));
    loses_step(body).then(|| Warning::StepTooSmall {
        agent: agent.name.clone(),
        voxel_size: finer_sizes.iter().copied().find(keeps_step),
    })
}
