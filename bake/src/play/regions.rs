//! Weighs an agent's regions by what their floors see.

use std::collections::BTreeMap;

use glam::DVec3;
use navbake_runtime::ComponentId;

use super::anchors::Anchor;
use super::floors::{Floor, STATURE};
use super::outlook::Outlook;
use crate::surfaces::Side;

/// What is left of a floor's worth if it is a roof, and of a region's if it sees only backs.
const ROOF: f64 = 0.2;
const BEHIND: f64 = 0.05;
/// Bare ground is worth as much as a walled strip across it that is this many metres wide.
const BARE_STRIP: f64 = 1.0;
/// A region with all the markers and doors is worth this many times more.
const SIGNS: f64 = 4.0;

/// A floor on which the agent fits.
pub struct Sample<'a> {
    pub floor: &'a Floor,
    pub outlook: Outlook,
    pub anchor: Anchor,
}

impl Sample<'_> {
    /// From 0 to 1. Nobody plays on the roof or in a crawl space.
    fn comfort(&self) -> f64 {
        let height = (self.floor.headroom / STATURE).min(1.0);
        height * height * if self.floor.is_roof { ROOF } else { 1.0 }
    }

    /// The share of its horizon that walls and props take.
    fn enclosure(&self) -> f64 {
        self.outlook.fronts + self.outlook.backs + self.outlook.both
    }

    /// How much of what it sees are fronts, and how much backs. Its floor and ceiling count for a little.
    fn sides(&self) -> [f64; 2] {
        let count = |side| {
            [Some(self.floor.underfoot), self.floor.overhead].iter().filter(|&&own| own == Some(side)).count()
        };
        let (fronts, backs) = (self.outlook.fronts + self.outlook.both, self.outlook.backs);
        [
            fronts + 0.25 * (count(Side::Front) + count(Side::Both)) as f64,
            backs + 0.25 * count(Side::Back) as f64,
        ]
    }
}

/// The sums over one region's samples, each weighted by its area.
#[derive(Default, Debug)]
struct Region {
    area: f64,
    comfortable: f64,
    enclosed: f64,
    fronts: f64,
    backs: f64,
    /// Its share of the markers and doors.
    signs: f64,
}

impl Region {
    fn front_share(&self) -> f64 {
        self.fronts / (self.fronts + self.backs)
    }

    fn worth(&self) -> f64 {
        let size = self.enclosed + BARE_STRIP * self.comfortable.sqrt();
        let facing = BEHIND + (1.0 - BEHIND) * self.front_share() * self.front_share();
        size * facing * (1.0 + SIGNS * self.signs)
    }
}

/// One agent's regions.
pub struct Regions<'a> {
    samples: Vec<Sample<'a>>,
    all: BTreeMap<ComponentId, Region>,
}

impl<'a> Regions<'a> {
    pub fn of(samples: Vec<Sample<'a>>, signs: &[Anchor]) -> Self {
        let mut all = BTreeMap::<_, Region>::new();
        for sample in &samples {
            let (region, area) = (all.entry(sample.anchor.region).or_default(), sample.floor.area);
            let [fronts, backs] = sample.sides();
            region.area += area;
            region.comfortable += area * sample.comfort();
            region.enclosed += area * sample.comfort() * sample.enclosure();
            region.fronts += area * fronts;
            region.backs += area * backs;
        }
        for sign in signs {
            if let Some(region) = all.get_mut(&sign.region) {
                region.signs += 1.0 / signs.len() as f64;
            }
        }
        Self { samples, all }
    }

    /// A point in the thick of the region that is worth the most.
    pub fn best(&self) -> Option<Anchor> {
        let (&best, _) = self.all.iter().max_by(|a, b| a.1.worth().total_cmp(&b.1.worth()))?;
        let own: Vec<_> = self.samples.iter().filter(|sample| sample.anchor.region == best).collect();
        let quality = |sample: &Sample| {
            let [fronts, backs] = sample.sides();
            sample.comfort() * (0.01 + sample.enclosure()) * (BEHIND + fronts / (fronts + backs))
        };
        let weighted: Vec<(DVec3, f64)> =
            own.iter().map(|sample| (sample.floor.point, sample.floor.area * quality(sample))).collect();
        let spread = weighted.iter().map(|(_, weight)| weight).sum::<f64>() / 8.0;
        let density = |sample: &Sample| {
            let nearness = |point: DVec3| {
                let offset = (point - sample.floor.point) * DVec3::new(1.0, 8.0, 1.0);
                1.0 / (1.0 + offset.length_squared() / spread)
            };
            quality(sample) * weighted.iter().map(|&(point, weight)| weight * nearness(point)).sum::<f64>()
        };
        let rated = own.iter().map(|sample| (density(sample), sample.anchor));
        rated.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, anchor)| anchor)
    }

    /// The square metres of floor in a region, and in all that could be played in.
    pub fn floor_areas(&self, main: ComponentId) -> [f64; 2] {
        let mut areas = [0.0; 2];
        for sample in &self.samples {
            if sample.anchor.region == main {
                areas[0] += sample.floor.area;
                areas[1] += sample.floor.area;
            } else if !sample.floor.is_roof && self.all[&sample.anchor.region].front_share() >= 0.5 {
                areas[1] += sample.floor.area;
            }
        }
        areas
    }
}
