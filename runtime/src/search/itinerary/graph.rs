//! What the search needs of the regions that it runs on.

use glam::{DVec3, Vec3};

use super::Choices;
use super::beacons::Beacons;
use super::exits::Exits;
use crate::query::Spot;
use crate::space::OpenSpace;

/// A walker's polygons, or a flyer's pieces or boxes. Points are relative to somewhere near the start, and a walker's have
/// no height.
pub trait Graph {
    type Step: Copy;
    /// How much the rest of the way is overrated.
    const WEIGHT: f32;

    fn begin(&mut self, space: &OpenSpace, choices: &Choices, exits: &mut Exits);
    fn relative(&self, point: DVec3) -> Vec3;
    /// A way that starts at a spot, and has cost this much so far.
    fn step_at(&mut self, space: &OpenSpace, spot: &Spot, cost: f32) -> Option<Self::Step>;
    /// Offers the ways on from a step, each with its cost and its estimate of the whole. After this, `exits` has
    /// those of the step's region.
    fn expand(
        &mut self,
        space: &OpenSpace,
        around: Around,
        from: &Self::Step,
        offer: impl FnMut(Self::Step, [f32; 2]),
    );
    /// A free point where a step enters its region.
    fn spot_of(&self, space: &OpenSpace, step: &Self::Step) -> Option<Spot>;

    fn region(step: &Self::Step) -> u32;
    fn cost_at(step: &Self::Step, point: Vec3) -> f32;
    /// The points at which a step enters its region.
    fn entrances(step: &Self::Step) -> impl Iterator<Item = Vec3>;
}

/// What an expansion needs of the search.
pub struct Around<'a> {
    pub choices: &'a Choices,
    pub beacons: &'a Beacons,
    pub exits: &'a mut Exits,
}
