//! Tells ground that was modelled as a thick solid from the top of a wall or a block.
//!
//! One column looks the same through both. But the ground is wide, and little floor lies lower than it.

use std::collections::BTreeMap;

use glam::Vec3Swizzles;

use super::floors::STATURE;
use super::samples::Sample;

/// The ground has over this many times the floor of all the pits and ledges below it.
const TIMES_THE_LOWER_FLOOR: f64 = 3.0;
/// A floor is below the ground from this many metres down.
const SUNKEN: f64 = 0.5;

/// For each sample, whether all that raises it is the thickness of the ground.
pub fn on_bedrock(samples: &[Sample]) -> Vec<bool> {
    let ground = widest_solid_top(samples);
    // Ground can slope, so each floor is held against the nearest of it.
    let height_over_ground = |sample: &Sample| {
        let distance = |other: &Sample| other.floor.point.xz().distance_squared(sample.floor.point.xz());
        let nearest = ground.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.map_or(f64::INFINITY, |nearest| sample.floor.point.y - nearest.floor.point.y)
    };
    let heights = Vec::from_iter(samples.iter().map(|sample| (sample, height_over_ground(sample))));
    let lower = heights.iter().filter(|(_, height)| *height < -SUNKEN).map(|&(sample, _)| sample);
    let is_ground = area_of(ground.iter().copied()) > TIMES_THE_LOWER_FLOOR * area_of(lower);
    heights.iter().map(|&(sample, height)| is_ground && sample.is_on_solid && height < STATURE).collect()
}

/// The samples on solids, of the region that has the most floor on them.
fn widest_solid_top(samples: &[Sample]) -> Vec<&Sample> {
    let mut tops = BTreeMap::<_, Vec<_>>::new();
    for sample in samples.iter().filter(|sample| sample.is_on_solid) {
        tops.entry(sample.anchor.region).or_default().push(sample);
    }
    let area = |top: &[&Sample]| area_of(top.iter().copied());
    tops.into_values().max_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or_default()
}

fn area_of<'a>(samples: impl Iterator<Item = &'a Sample>) -> f64 {
    samples.map(|sample| sample.floor.area).sum()
}
