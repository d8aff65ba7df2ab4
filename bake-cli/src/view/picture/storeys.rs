//! Picks the heights at which a level is worth cutting.

use std::collections::VecDeque;

use glam::IVec2;

use super::floors::{Floor, Floors, Samples};
use crate::view::voxels::Frame;

/// How far above a floor the cut lies, in metres: over most furniture, and through doors and windows.
const ABOVE_FLOOR: f64 = 1.5;
/// Floors closer than this many metres are one storey.
const STOREY: f64 = 2.0;
/// A floor is too small for a storey if the largest of its kind is over this many times its area.
const SIZE_RATIO: usize = 20;

/// Each storey is the slab to cut it at.
pub struct Storeys {
    /// Lowest first.
    pub all: Vec<i32>,
    /// That of the main floor.
    pub main: Option<i32>,
    /// The same, or one that passes over the hills if they hide more than roofs would.
    pub first_shown: Option<i32>,
}

/// A cut that rises with the ground, so that a plan shows hills and what stands on them.
pub struct Relief {
    samples: Samples,
    slabs: Vec<i32>,
}

impl Relief {
    pub fn slab_at(&self, column: IVec2) -> i32 {
        self.slabs[self.samples.nearest(column)]
    }
}

/// The floors of a level, with the measures above in its cubes.
pub struct Cutter<'a> {
    floors: &'a Floors,
    above_floor: i32,
    apart: i32,
    top_slab: i32,
}

impl<'a> Cutter<'a> {
    pub fn new(floors: &'a Floors, frame: &Frame) -> Self {
        let cube = frame.cube_size();
        Self {
            floors,
            above_floor: (ABOVE_FLOOR / cube - 0.5) as i32,
            apart: (STOREY / cube).ceil().max(2.0) as i32,
            top_slab: frame.size().y - 1,
        }
    }

    /// With `start`, a slab, the main floor is the one that it is on. Otherwise it is that of the main point.
    pub fn storeys(&self, start: Option<i32>) -> Storeys {
        let mut all = self.level_floors();
        while let Some(slab) = self.uncovering(&all) {
            all.push(slab);
        }
        all.sort_unstable();
        let under_start = start.and_then(|start| {
            all.iter().copied().rfind(|slab| slab - self.above_floor <= start + self.floors.step)
        });
        let main = under_start
            .or_else(|| Some(self.storey_of(self.floors.played?, &mut all)))
            .or_else(|| self.lowest_large(&all));
        let is_indoors = self.floors.played.is_some_and(|floor| floor.is_indoors);
        let first_shown = main.map(|main| if is_indoors { main } else { self.over_hills(main) });
        if let Some(slab) = first_shown.filter(|&slab| Some(slab) != main) {
            all.retain(|other| (other - slab).abs() >= self.apart);
            all.push(slab);
            all.sort_unstable();
        }
        Storeys { all, main, first_shown }
    }

    /// The storey that shows a floor best. It is added if none is near.
    fn storey_of(&self, floor: Floor, slabs: &mut Vec<i32>) -> i32 {
        let own = self.slab_over(floor.plane).min(floor.ceiling.map_or(i32::MAX, |ceiling| ceiling - 1));
        let showing = slabs
            .iter()
            .copied()
            .filter(|&slab| floor.is_shown_by(slab) && 2 * (slab - own).abs() <= self.apart);
        showing.min_by_key(|slab| (slab - own).abs()).unwrap_or_else(|| {
            slabs.insert(slabs.partition_point(|&slab| slab < own), own);
            own
        })
    }

    fn slab_over(&self, plane: i32) -> i32 {
        (plane + self.above_floor).min(self.top_slab)
    }

    fn count(&self, wanted: impl Fn(&Floor) -> bool) -> usize {
        self.floors.all.iter().filter(|floor| wanted(floor)).count()
    }

    /// How many of the wanted floors lie in each plane.
    fn by_plane(&self, wanted: impl Fn(&Floor) -> bool) -> Vec<usize> {
        let mut counts = vec![0; self.top_slab as usize + 2];
        for floor in self.floors.all.iter().filter(|floor| wanted(floor)) {
            counts[floor.plane as usize] += 1;
        }
        counts
    }

    /// The cuts over the planes with the most floor. Rooms come first, and are measured against each other,
    /// since a lawn may be any size.
    fn level_floors(&self) -> Vec<i32> {
        let mut slabs = Vec::<i32>::new();
        for indoors in [true, false] {
            let counts = self.by_plane(|floor| floor.is_indoors || !indoors);
            let mut planes: Vec<_> = (0..counts.len()).filter(|&plane| counts[plane] > 0).collect();
            planes.sort_by_key(|&plane| std::cmp::Reverse(counts[plane]));
            for &plane in planes.iter().take_while(|&&it| SIZE_RATIO * counts[it] >= counts[planes[0]]) {
                // A hillside has about as much ground at each height.
                let near = [plane.wrapping_sub(2), plane + 2].map(|it| counts.get(it).copied().unwrap_or(0));
                let is_level = indoors || counts[plane] > 2 * (near[0] + near[1]);
                let slab = self.slab_over(plane as i32);
                if is_level && slabs.iter().all(|other| (other - slab).abs() >= self.apart) {
                    slabs.push(slab);
                }
            }
        }
        slabs
    }

    /// The cut that shows most of the floors that these leave hidden, if those are worth one.
    fn uncovering(&self, slabs: &[i32]) -> Option<i32> {
        let is_hidden = |floor: &Floor| !slabs.iter().any(|&slab| floor.is_shown_by(slab));
        let hidden: Vec<_> = self.floors.all.iter().filter(|floor| is_hidden(floor)).collect();
        let mut shown = vec![0_isize; self.top_slab as usize + 2];
        for floor in &hidden {
            shown[floor.plane as usize] += 1;
            shown[floor.ceiling.unwrap_or(self.top_slab + 1) as usize] -= 1;
        }
        // So far these are the changes from slab to slab.
        for slab in 1..shown.len() {
            shown[slab] += shown[slab - 1];
        }
        let cuts = hidden.iter().map(|floor| self.slab_over(floor.plane));
        let best = cuts.max_by_key(|&slab| (shown[slab as usize], -slab))?;
        let largest = self.by_plane(|_| true).into_iter().max()?;
        let count = shown[best as usize] as usize;
        (count > 0 && SIZE_RATIO * count >= largest).then_some(best)
    }

    /// The lowest storey that is at least half as large as any.
    fn lowest_large(&self, slabs: &[i32]) -> Option<i32> {
        let size = |slab: i32| {
            self.count(|floor| floor.is_shown_by(slab) && slab - floor.plane < self.above_floor + self.apart)
        };
        let largest = slabs.iter().map(|&slab| size(slab)).max()?;
        slabs.iter().copied().find(|&slab| 2 * size(slab) >= largest)
    }

    fn over_hills(&self, slab: i32) -> i32 {
        let terrain = self.floors.all.iter().filter(|floor| floor.is_terrain());
        let raised = terrain.map(|floor| self.slab_over(floor.plane)).max().unwrap_or(slab);
        let hidden_by_hills = self.count(|floor| floor.is_terrain() && floor.plane > slab);
        let hidden_by_roofs = self.count(|floor| floor.is_shown_by(slab) && !floor.is_shown_by(raised));
        if hidden_by_hills > hidden_by_roofs { raised } else { slab }
    }

    /// `None` if a level cut at this slab meets next to no open ground.
    pub fn relief(&self, slab: i32) -> Option<Relief> {
        const LEAST_HILL: f64 = 4.0; // In square metres.
        let Floors { samples, all, step, sample_area, .. } = self.floors;
        if sample_area * (self.count(|floor| floor.is_terrain() && floor.plane > slab) as f64) < LEAST_HILL {
            return None;
        }
        let mut slabs = vec![None; samples.total()];
        for floor in all.iter().filter(|floor| floor.is_terrain()) {
            // The ground between samples may be a step higher.
            let over = (floor.plane + self.above_floor.max(*step)).min(self.top_slab);
            slabs[floor.sample] = Some(if floor.plane + step > slab { over } else { slab });
        }
        // A house or a rock is cut as high as the nearest open ground is.
        let mut queue: VecDeque<_> = (0..slabs.len()).filter(|&sample| slabs[sample].is_some()).collect();
        while let Some(sample) = queue.pop_front() {
            for next in samples.beside(sample) {
                if slabs[next].is_none() {
                    slabs[next] = slabs[sample];
                    queue.push_back(next);
                }
            }
        }
        for floor in all.iter().filter(|floor| floor.ceiling.is_some() && floor.is_shown_by(slab)) {
            slabs[floor.sample] = Some(slab);
        }
        Some(Relief { samples: *samples, slabs: slabs.into_iter().map(|it| it.unwrap_or(slab)).collect() })
    }
}
