//! Gives up the floors that are gentle enough where they lie, yet are part of something too steep.

use super::Gait;
use super::floors::{Floor, Floors, shifted};
use super::joins::{Joins, is_riser};
use super::sheets::{Sheets, Surface};
use super::window::{Way, Window};

/// A facet with a smaller gradient is flat: a tread, however steep the stairs are.
const FLAT: f32 = 0.05;

/// Takes them out of `ground` and `joins`.
///
/// Returns the *sills* among them: ledges too shallow for a foot that are one step from a floor that stays.
/// Like a kerb, they cost no radius. The tapering treads of a spiral are the usual case.
pub fn give_up_slopes(
    gait: &Gait,
    window: &Window,
    sheets: &Sheets,
    joins: &mut Joins,
    ground: &mut Floors,
) -> Floors {
    if gait.steepest.is_infinite() {
        return ground.none();
    }
    let terrain = Terrain { gait, window, sheets };
    let mut lost = ground.none();
    for floor in terrain.among_steep_facets(ground).iter() {
        if terrain.is_too_steep(floor, Terrain::mean_gradient) {
            lost.insert(floor);
        }
    }
    let mut ledges = ground.none();
    for floor in terrain.uneven_without_facets(joins, ground).iter() {
        if terrain.is_too_steep(floor, Terrain::voxel_gradient) {
            // Voxels cannot tell a bank from shallow treads.
            if gait.is_lenient { ledges.insert(floor) } else { lost.insert(floor) }
        }
    }
    for axis in 0..2 {
        for floor in joins.risers[axis].iter() {
            terrain.add_narrow_ledge(floor, axis, &mut ledges);
        }
    }
    if lost.is_empty() && ledges.is_empty() {
        return ledges;
    }
    *ground = std::mem::take(ground) - &lost - &ledges;
    let mut sills = ledges - &lost;
    if !gait.is_lenient {
        sills = sills & &joins.with_neighbours(ground);
    }
    joins.keep_within(ground);
    sills
}

struct Terrain<'a> {
    gait: &'a Gait,
    window: &'a Window,
    sheets: &'a Sheets,
}

impl Terrain<'_> {
    /// The sloping floors that have something unwalkable on both sides, as the bumps of a rough cliff do.
    fn among_steep_facets(&self, ground: &Floors) -> Floors {
        let steep = (self.sheets.present.clone() - ground).flattened();
        let is_within_baseline = |word: usize, stride: isize| {
            (1..=self.gait.baseline as isize)
                .fold(0, |any, count| any | shifted(&steep, word, count * stride))
        };
        let between = ground.clone().within(|word| {
            let [along_x, along_z] = [0, 1].map(|axis| self.window.stride(axis) as isize);
            is_within_baseline(word, along_x) & is_within_baseline(word, -along_x)
                | is_within_baseline(word, along_z) & is_within_baseline(word, -along_z)
        });
        self.sheets.select(self.window, &between, |floor| floor.slope[0].abs() + floor.slope[1].abs() > FLAT)
    }

    /// The floors that only voxels tell of, and that have a neighbour at another height or none.
    fn uneven_without_facets(&self, joins: &Joins, ground: &Floors) -> Floors {
        let rough = self.sheets.select(self.window, ground, |floor| !floor.is_exact());
        if rough.is_empty() {
            return rough;
        }
        let mut inner = ground.clone();
        for way in Way::ALL {
            inner = inner & &joins.beside(ground, way);
        }
        let mut uneven = ground.clone() - &inner;
        for axis in 0..2 {
            uneven = uneven | &joins.widened(&joins.risers[axis], axis);
        }
        rough & &uneven
    }

    fn is_too_steep(&self, floor: Floor, gradient: impl Fn(&Self, Floor, Way) -> f32) -> bool {
        let [x, z] = Way::FORWARD.map(|way| gradient(self, floor, way));
        x * x + z * z > self.gait.steepest * self.gait.steepest
    }

    /// The tops that lie one way from a floor, walkable or not, for as long as each is near the last.
    fn along(&self, floor: Floor, way: Way, most: i32) -> impl Iterator<Item = (Floor, Surface)> {
        let mut top = self.sheets.get(floor).top;
        self.window.line(floor.column, way, most).map_while(move |column| {
            let next = self.sheets.near(column, top, self.gait.climb as f32).next()?;
            let surface = self.sheets.get(next);
            top = surface.top;
            Some((next, surface))
        })
    }

    /// Over the baseline, as far as the surface is unbroken. A kerb on a ramp does not make it steeper.
    fn mean_gradient(&self, floor: Floor, forward: Way) -> f32 {
        let (here, axis) = (self.sheets.get(floor), forward.axis());
        let (mut rise, mut run) = (0.0, 0.0);
        for way in [forward, forward.turned(2)] {
            let mut last = here;
            for (_, next) in self.along(floor, way, self.gait.baseline) {
                let (from, to) = if way.is_forward() { (&last, &next) } else { (&next, &last) };
                if is_riser(from, to, axis) || next.slope[0].is_infinite() {
                    break;
                }
                rise += to.height - from.height;
                run += 1.0;
                last = next;
            }
        }
        if run == 0.0 { here.slope[axis] } else { rise / run }
    }

    /// A gradient that the ground is known to exceed, from its voxels alone. Stairs have none.
    fn voxel_gradient(&self, floor: Floor, forward: Way) -> f32 {
        let here = self.sheets.get(floor).top;
        let (mut rise, mut run, mut has_tread, mut has_riser) = (0.0f32, 0.0, false, false);
        for way in [forward, forward.turned(2)] {
            let mut last = here;
            for (_, Surface { top, .. }) in self.along(floor, way, self.gait.baseline) {
                // The columns of a plane differ by two neighbouring numbers, so never by both 0 and 2.
                has_tread |= top == last;
                has_riser |= (top - last).abs() > 1.0;
                last = top;
                run += 1.0;
            }
            rise += way.sign() as f32 * (last - here);
        }
        // Voxels add less than one to a rise.
        let least = rise.abs() - 1.0;
        if least <= 0.0 || (has_tread && has_riser) { 0.0 } else { least / run }
    }

    /// Adds the ledge after a riser, if another riser goes on the same way before there is room for a foot.
    fn add_narrow_ledge(&self, before: Floor, axis: usize, lost: &mut Floors) {
        let (mut last, mut first_rise) = (self.sheets.get(before), None);
        let ledge = || self.along(before, Way::FORWARD[axis], self.gait.tread + 1);
        for (depth, (_, next)) in ledge().enumerate().take(self.gait.tread as usize) {
            if !next.is_exact() {
                return;
            }
            let rise = next.height - last.height;
            let first = *first_rise.get_or_insert(rise);
            if depth > 0 && is_riser(&last, &next, axis) {
                if rise * first > 0.0 {
                    for (floor, _) in ledge().take(depth) {
                        lost.insert(floor);
                    }
                }
                return;
            }
            last = next;
        }
    }
}
