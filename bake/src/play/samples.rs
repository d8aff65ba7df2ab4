//! Visits the floors of a level with every agent.

use navbake_core::assemble::Workers;
use navbake_core::tables::Directory;

use super::anchors::{Anchor, Visitor};
use super::columns::{Column, choose_columns};
use super::floors::{Floor, STATURE, floors_in};
use super::outlook::Outlook;
use crate::surfaces::{Side, Surfaces};
use crate::work::{Cancelled, Tasks};

/// What is left of a floor's worth if it is a roof.
const ROOF: f64 = 0.2;

/// A floor on which an agent fits.
#[derive(Clone, Copy)]
pub struct Sample {
    pub floor: Floor,
    pub outlook: Outlook,
    pub anchor: Anchor,
    /// Whether it is on top of something that is as tall as a person.
    pub is_raised: bool,
    /// Whether it is raised, and no agent fits in what raises it.
    pub is_on_solid: bool,
    /// Whether it is under the open sky, and over the ceiling of a room that some agent fits in.
    pub is_roof: bool,
}

impl Sample {
    /// From 0 to 1. Few levels are played on the roof or in a crawl space.
    pub fn comfort(&self) -> f64 {
        let height = (self.floor.headroom / STATURE).min(1.0);
        height * height * if self.is_roof { ROOF } else { 1.0 }
    }
}

/// The samples of each visitor.
pub fn take_samples(
    directory: &Directory,
    surfaces: &Surfaces,
    visitors: &[Visitor],
    tasks: &Tasks,
) -> Result<Vec<Vec<Sample>>, Cancelled> {
    let columns = choose_columns(directory, surfaces);
    let visit = |(): &mut (), number| visit_column(surfaces, visitors, &columns[number], number);
    let mut samples = vec![Vec::new(); visitors.len()];
    for (visitor, sample) in tasks.long_pass().run(columns.len(), visit)?.into_iter().flatten() {
        samples[visitor].push(sample);
    }
    Ok(samples)
}

/// Each sample comes with the index of its visitor.
fn visit_column(
    surfaces: &Surfaces,
    visitors: &[Visitor],
    column: &Column,
    number: usize,
) -> Vec<(usize, Sample)> {
    let (mut samples, mut is_raised, mut is_over_ceiling) = (Vec::new(), false, false);
    let mut is_over_storey = false;
    for (storey, floor) in floors_in(surfaces, column).into_iter().enumerate() {
        let is_roof = is_over_ceiling && floor.overhead.is_none();
        let is_on_solid = is_raised && !is_over_storey;
        // The rays are the costly part, so agents share them.
        let mut outlook = None;
        for (index, visitor) in visitors.iter().enumerate() {
            if let Some(anchor) = visitor.on(&floor) {
                let outlook =
                    *outlook.get_or_insert_with(|| Outlook::from(surfaces, &floor, number + storey));
                samples.push((index, Sample { floor, outlook, anchor, is_raised, is_on_solid, is_roof }));
            }
        }
        if floor.headroom >= STATURE {
            is_raised = true;
            is_over_storey |= outlook.is_some();
            is_over_ceiling |= outlook.is_some() && floor.overhead != Some(Side::Back);
        }
    }
    samples
}
