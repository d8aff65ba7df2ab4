//! Weighs an agent's regions by what their floors see.

use std::collections::BTreeMap;

use glam::DVec3;
use navbake_runtime::{ComponentId, World};

use super::anchors::Anchor;
use super::bedrock::on_bedrock;
use super::home::Home;
use super::samples::Sample;
use crate::surfaces::Surfaces;

/// What is left of a region's worth if it sees only backs.
const BEHIND: f64 = 0.05;
/// Bare ground is worth this many times the fourth root of its area. So a field outweighs a shed on it, and no
/// plain outweighs a town.
const BARE_GROUND: f64 = 4.0;
/// A region with all the markers and doors gains this many times its worth.
const SIGNS: f64 = 4.0;
/// Of the floors near a main point, those above and below count as this many times as far.
const STOREYS: DVec3 = DVec3::new(1.0, 8.0, 1.0);

/// The sums over one region's samples, each weighted by its area.
#[derive(Default)]
struct Region {
    area: f64,
    roofs: f64,
    /// The floor that is not raised, less that which is.
    low: f64,
    /// The same, but thick ground raises nothing.
    ground: f64,
    enclosed: f64,
    fronts: f64,
    backs: f64,
    /// Its share of the markers and doors.
    signs: f64,
}

impl Region {
    fn worth(&self) -> f64 {
        // Where all is bare and raised, the widest still wins.
        let ground = self.ground.max(1e-6 * self.area);
        let size = self.enclosed + BARE_GROUND * ground.sqrt().sqrt();
        size * facing(self.fronts, self.backs) * (1.0 + SIGNS * self.signs)
    }

    /// Whether it is worth telling that this is out of reach from `main`.
    fn could_be_played(&self, main: &Self) -> bool {
        // Beside a region with walls, a raised one that has next to none is the tops of those.
        let is_raised = self.low <= 0.0;
        let is_on_walls = is_raised && main.enclosed > 0.1 * main.area && self.enclosed < 0.02 * self.area;
        self.fronts >= self.backs && !is_on_walls
    }
}

/// From [`BEHIND`] for what sees only backs, to 1.
fn facing(fronts: f64, backs: f64) -> f64 {
    let share = fronts / (fronts + backs);
    BEHIND + (1.0 - BEHIND) * share * share
}

/// One agent's regions.
pub struct Regions<'a> {
    samples: &'a [Sample],
    all: BTreeMap<ComponentId, Region>,
    /// The most floor that one sample's outlook speaks for.
    most_area: f64,
}

impl<'a> Regions<'a> {
    pub fn of(samples: &'a [Sample], signs: &[Anchor]) -> Self {
        let mut all = BTreeMap::<_, Region>::new();
        let most_area = most_area_of_a_sample(samples);
        for (sample, is_on_bedrock) in samples.iter().zip(on_bedrock(samples)) {
            let (region, area) = (all.entry(sample.anchor.region).or_default(), sample.floor.area);
            region.area += area;
            region.roofs += if sample.is_roof { area } else { 0.0 };
            let unless = |is_raised| if is_raised { -area } else { area * sample.comfort() };
            region.low += unless(sample.is_raised);
            region.ground += unless(sample.is_raised && !is_on_bedrock);
            region.enclosed += area.min(most_area) * sample.comfort() * sample.outlook.enclosure;
            region.fronts += area * sample.outlook.fronts;
            region.backs += area * sample.outlook.backs;
        }
        for sign in signs {
            if let Some(region) = all.get_mut(&sign.region) {
                region.signs += 1.0 / signs.len() as f64;
            }
        }
        Self { samples, all, most_area }
    }

    /// A point in the thick of the region that is worth the most, or of the home that it lies around.
    pub fn best(&self, world: &World, surfaces: &Surfaces) -> Option<Anchor> {
        let (&best, _) = self.all.iter().max_by(|a, b| a.1.worth().total_cmp(&b.1.worth()))?;
        let best = self.home_on(best, world, surfaces).unwrap_or(best);
        let region = &self.all[&best];
        most_central(&self.samples_of(best), self.most_area, region.fronts >= region.backs)
    }

    fn samples_of(&self, region: ComponentId) -> Vec<&Sample> {
        self.samples.iter().filter(|sample| sample.anchor.region == region).collect()
    }

    /// The best region indoors, if it is furnished and `ground` has less to show than it, their building apart.
    fn home_on(&self, ground: ComponentId, world: &World, surfaces: &Surfaces) -> Option<ComponentId> {
        // For each region, its floor in rooms less that outdoors.
        let mut indoors = BTreeMap::<_, f64>::new();
        for Sample { anchor, floor, .. } in self.samples {
            let is_room = !world.map().sector_info(anchor.sector)?.outdoors;
            *indoors.entry(anchor.region).or_default() += if is_room { floor.area } else { -floor.area };
        }
        if indoors[&ground] > 0.0 {
            return None;
        }
        let candidates = self.all.iter().filter(|(id, _)| indoors[id] > 0.0);
        let (&id, inside) = candidates.max_by(|a, b| a.1.worth().total_cmp(&b.1.worth()))?;
        let home = Home::of(world, self.samples_of(id));
        let mut elsewhere = 0.0;
        for sample in self.samples_of(ground) {
            let sights = sample.outlook.sights.iter().filter(|(point, _)| !home.is_of_building(*point));
            let enclosure: f64 = sights.map(|(_, enclosure)| enclosure).sum();
            elsewhere += sample.floor.area.min(self.most_area) * sample.comfort() * enclosure;
        }
        let has_more = inside.enclosed * facing(inside.fronts, inside.backs) > elsewhere;
        (has_more && inside.signs >= self.all[&ground].signs && home.is_furnished(surfaces)).then_some(id)
    }

    /// The square metres of floor in a region, and in that together with all the others that could be played in.
    ///
    /// Roofs are left out of both, unless the region is nothing else.
    pub fn floor_areas(&self, main: ComponentId) -> [f64; 2] {
        let unsampled = Region::default();
        let own = self.all.get(&main).unwrap_or(&unsampled);
        let others = self.all.iter().filter(|&(&id, other)| id != main && other.could_be_played(own));
        let cut_off: f64 = others.map(|(_, other)| other.area - other.roofs).sum();
        let reached = if own.area > own.roofs { own.area - own.roofs } else { own.area };
        [reached, reached + cut_off]
    }
}

/// The good sample with the most good floor around it. A flyer's region can take in the roofs as well as the streets.
///
/// A region that sees mostly backs and is played all the same has its faces wound wrongly, so they are not heeded.
fn most_central(samples: &[&Sample], most_area: f64, heeds_faces: bool) -> Option<Anchor> {
    // On a bare plain, every sample counts a little.
    const LEAST_ENCLOSURE: f64 = 0.002;
    const MOST_CANDIDATES: usize = 128;
    let quality = |Sample { outlook, .. }: &Sample| {
        (LEAST_ENCLOSURE + outlook.enclosure)
            * if heeds_faces { facing(outlook.fronts, outlook.backs) } else { 1.0 }
    };
    let weight = |sample: &Sample| sample.floor.area.min(most_area) * sample.comfort() * quality(sample);
    let weighted: Vec<(DVec3, f64)> =
        samples.iter().map(|sample| (sample.floor.point * STOREYS, weight(sample))).collect();
    // The square of the distance at which a floor counts half.
    let spread = weighted.iter().map(|(_, weight)| weight).sum::<f64>() / 4.0;
    let candidates = samples.iter().zip(&weighted).step_by(samples.len().div_ceil(MOST_CANDIDATES).max(1));
    let rated = candidates.map(|(sample, (own, _))| {
        let others = weighted.iter().filter(|(point, _)| point != own);
        let around = others.map(|(point, weight)| weight / (spread + point.distance_squared(*own)));
        // Its own few rays are too chancy to count in full.
        (sample.comfort() * quality(sample).sqrt() * around.sum::<f64>(), sample.anchor)
    });
    rated.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, anchor)| anchor)
}

/// Samples are sparse on a bare plain. Without this limit, one that happens to see the town would outweigh the town.
fn most_area_of_a_sample(samples: &[Sample]) -> f64 {
    const TIMES_A_DENSE_SAMPLE: f64 = 8.0;
    // In square metres. Fine voxels crowd samples around a few details, and the limit must not shrink with those.
    const ALWAYS_ALIKE: f64 = 4.0;
    let mut areas: Vec<f64> = samples.iter().map(|sample| sample.floor.area).collect();
    areas.sort_by(f64::total_cmp);
    areas.get(areas.len() / 8).map_or(0.0, |dense| (TIMES_A_DENSE_SAMPLE * dense).max(ALWAYS_ALIKE))
}
