//! Bridges what a walker strides over: the gap between two planks, a pebble, a slanted riser.
//!
//! From each edge of the ground it looks a few columns on, along x and z. If the ground goes on there within
//! a step, and nothing higher than a step lies between, the columns between get a floor of their own.

use super::Gait;
use super::floors::{Floor, Floors};
use super::joins::{Joins, edge_of};
use super::sheets::{Sheets, Surface};
use super::window::{Way, Window};

/// Returns the floors that it added.
pub fn bridge(
    gait: &Gait,
    window: &Window,
    sheets: &mut Sheets,
    joins: &Joins,
    ground: &mut Floors,
) -> Floors {
    if gait.bank == 0 {
        return ground.none();
    }
    // All are found before any is laid, so that no bridge starts from another.
    let mut bridges = Vec::new();
    for way in Way::FORWARD {
        for floor in edge_of(window, joins, ground, way).iter() {
            if let Some(bridge) = Bridge::from(gait, window, sheets, ground, floor, way) {
                bridges.push(bridge);
            }
        }
    }
    let mut laid = Vec::new();
    for bridge in &bridges {
        bridge.lay(gait, window, sheets, ground, &mut laid);
    }
    // Laying can add sheets, so the set is made only now.
    let mut added = ground.none();
    for floor in laid {
        added.insert(floor);
    }
    added & ground
}

struct Bridge {
    start: Floor,
    way: Way,
    /// The columns between its ends.
    length: i32,
    ends: [Surface; 2],
}

impl Bridge {
    fn from(
        gait: &Gait,
        window: &Window,
        sheets: &Sheets,
        ground: &Floors,
        start: Floor,
        way: Way,
    ) -> Option<Self> {
        let near = sheets.get(start);
        let is_in_the_way = |column, floor: &Surface| {
            window.is_solid(column, above(floor.height + gait.step), above(floor.height + gait.height))
        };
        let (mut highest, mut air) = (f32::MIN, 0);
        for (length, column) in (0..).zip(window.line(start.column, way, gait.bank + 1)) {
            let mut is_air = true;
            for floor in sheets.near(column, near.top, (gait.climb + length) as f32) {
                let far = sheets.get(floor);
                // Over air, a ramp may go on rising. Over steep ground that would let a cliff be climbed.
                let slope = common_slope(near.slope[way.axis()], far.slope[way.axis()]);
                let expected = if air == length { slope * (length + 1) as f32 } else { 0.0 };
                let rise = far.height - near.height;
                if ground.contains(floor) && rise.abs().min((rise - expected).abs()) <= gait.step {
                    let is_clear = length > 0
                        && highest <= near.height.min(far.height) + gait.step
                        && (rise <= 0.0
                            || !window.line(start.column, way, length).any(|at| is_in_the_way(at, &far)));
                    return is_clear.then_some(Self { start, way, length, ends: [near, far] });
                }
                highest = highest.max(if far.is_exact() { far.peak } else { far.top });
                is_air &= rise < -gait.step || far.slope[0].is_infinite();
            }
            air += i32::from(is_air);
            if air > gait.gap || highest > near.height + gait.step || is_in_the_way(column, &near) {
                break;
            }
        }
        None
    }

    fn lay(
        &self,
        gait: &Gait,
        window: &Window,
        sheets: &mut Sheets,
        ground: &mut Floors,
        laid: &mut Vec<Floor>,
    ) {
        let [near, far] = self.ends;
        let mut slope = near.slope;
        slope[self.way.axis()] = (far.height - near.height) / (self.length + 1) as f32;
        for (count, column) in (1..).zip(window.line(self.start.column, self.way, self.length)) {
            let height = near.height + slope[self.way.axis()] * count as f32;
            let mut top = above(height) as f32;
            let under: Vec<_> = sheets.near(column, top, gait.height).collect();
            if under.iter().any(|&floor| {
                ground.contains(floor) && (sheets.get(floor).height - height).abs() <= gait.step
            }) {
                continue;
            }
            // What lay in the gap, or was seen through it, has no headroom under the bridge.
            for floor in under {
                top = top.max(sheets.get(floor).top.min(top + gait.step).floor());
                sheets.present.remove(floor);
                ground.remove(floor);
            }
            let surface =
                Surface { top, ceiling: near.ceiling.max(far.ceiling), height, slope, peak: height };
            laid.push(sheets.insert(window, column, surface, ground));
        }
    }
}

/// The gentler of two gradients, or none if one rises and the other falls.
fn common_slope(a: f32, b: f32) -> f32 {
    a.min(b).max(0.0) + a.max(b).min(0.0)
}

/// The first voxel that lies wholly above a height.
#[inline]
pub fn above(height: f32) -> i32 {
    // `floor` is a library call on plain x86-64. No height in a window is this low.
    const BIAS: i32 = 1024;
    ((height + BIAS as f32) as i32).saturating_sub(BIAS - 1)
}
