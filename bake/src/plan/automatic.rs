//! Picks the voxel size when the options give none.
//!
//! The level's size gives a first choice, which is all that flyers get. Walkers meet doors that are barely
//! larger than they are, so they get finer voxels where the level can afford them. The cost of a bake follows
//! the number of solid voxels, which is about the level's surface over that of a voxel's face.

use super::agents::{holds_all, round_sizes};
use super::survey::Corners;
use crate::input::AgentSpec;
use crate::report::Warning;

/// The voxel size that suits most levels, in metres.
const USUAL_SIZE: f64 = 0.1;
/// A small scene gets finer voxels, so that it is up to this many across.
const SMALL_SCENE_VOXELS: f64 = 64.0;
/// A large scene gets coarser ones, so that at most about this many are solid.
const USUAL_BUDGET: f64 = 8e6;
/// The solid voxels that a walker's doors are worth, and its stairs.
const DOOR_BUDGET: f64 = 12e6;
const STAIR_BUDGET: f64 = 40e6;
/// Voxels that are over this many times too coarse for either are not worth their budget.
const MOST_SHORTFALL: f64 = 2.0;

/// The walker that buildings are made for, and the room that a door of 0.8 by 2.0 m leaves it, in metres.
const USUAL_RADIUS: f64 = 0.3;
const USUAL_HEIGHT: f64 = 1.8;
const USUAL_SPARE: f64 = 0.2;
/// By this many voxels an opening must be wider than a walker, and higher, to let it pass at any angle and offset.
/// The width was measured: with 4 to spare, it misses half of the oblique doors.
const SPARE_WIDTH: f64 = 5.0;
const SPARE_HEIGHT: f64 = 2.0;
/// Keeps a length that was an `f32` from just missing a round size.
const ROUNDING: f64 = 1.0 + 1e-6;

/// Voxel sizes in finer grades than [`round_sizes`]: 0.001, 0.0015, 0.002, 0.0025, 0.003, 0.004, 0.005, 0.01 and so on.
pub fn graded_sizes() -> impl DoubleEndedIterator<Item = f64> {
    (0..9)
        .flat_map(|power| [10, 15, 20, 25, 30, 40, 50].map(|digits| (digits * 10u64.pow(power)) as f64 / 1e4))
}

/// `area` is the level's surface, and `fits` says whether a size is within the limits.
pub fn automatic_size(
    area: f64,
    [min, max]: Corners,
    agents: &[AgentSpec],
    fits: impl Fn(f64) -> bool,
) -> f64 {
    let is_within = |budget: f64, size: f64| area / (size * size) <= budget && fits(size);
    let finest = ((max - min).max_element() / SMALL_SCENE_VOXELS).min(USUAL_SIZE);
    let mut chosen =
        round_sizes().find(|&size| size >= finest && is_within(USUAL_BUDGET, size)).unwrap_or(USUAL_SIZE);
    for needs in agents.iter().filter_map(Needs::of) {
        for (wanted, budget) in [(needs.doors, DOOR_BUDGET), (needs.stairs, STAIR_BUDGET)] {
            let helps = wanted..=wanted * MOST_SHORTFALL;
            if let Some(size) = graded_sizes().find(|&size| helps.contains(&size) && is_within(budget, size))
            {
                chosen = chosen.min(size);
            }
        }
    }
    chosen
}

/// What a walker may lose because the level was too large for the size that suits it.
///
/// `finer_sizes` are those that can be baked, coarsest first.
pub fn coarseness_warning(
    agent: &AgentSpec,
    all: &[AgentSpec],
    chosen: f64,
    finer_sizes: &[f64],
) -> Option<Warning> {
    let needs = Needs::of(agent)?;
    let wanted = graded_sizes().find(|&size| size >= needs.doors && holds_all(all, size))?;
    let voxel_size = finer_sizes.iter().copied().rfind(|&size| size >= wanted).unwrap_or(chosen);
    (chosen > wanted).then(|| Warning::CoarseVoxels {
        agent: agent.name.clone(),
        chosen,
        width: 2.0 * f64::from(agent.radius) + SPARE_WIDTH * chosen,
        height: f64::from(agent.height.unwrap_or_default()) + SPARE_HEIGHT * chosen,
        stairs: chosen > needs.stairs,
        voxel_size,
        suits: voxel_size == wanted,
    })
}

/// The coarsest voxel sizes at which a walker is sure of its doors, and of its stairs.
struct Needs {
    doors: f64,
    stairs: f64,
}

impl Needs {
    /// `None` for a flyer. Doors are taken to be in proportion to the walker.
    fn of(agent: &AgentSpec) -> Option<Self> {
        let scale = (f64::from(agent.height?) / USUAL_HEIGHT).max(f64::from(agent.radius) / USUAL_RADIUS);
        // A walker of about the usual size meets the usual doors.
        let scale = if (0.75..1.0).contains(&scale) { 1.0 } else { scale };
        let round_down = |most: f64| graded_sizes().rfind(|&size| size <= most * ROUNDING).unwrap_or(most);
        Some(Self {
            doors: round_down(scale * USUAL_SPARE / SPARE_WIDTH),
            stairs: round_down(scale.max(1.0) * USUAL_SIZE),
        })
    }
}
