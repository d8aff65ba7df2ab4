//! The floors that are within the radius of a wall.
//!
//! Walls are dilated along the joins, so a storey takes nothing from the one below. That alone would take too
//! much where a ramp or a stair rises out of a floor. Its side is a wall to that floor, but not to a walker who
//! is on the ramp, and a narrow one would be cut in two:
//!
//! ```text
//!                   _.-'|
//!          o   _.-' ####|      #  over a step high: a wall from the floor, but not from o
//!    ____.-'________####|____
//! ```

use super::Gait;
use super::floors::{Floor, Floors};
use super::joins::Joins;
use super::sheets::Sheets;
use super::window::{Way, Window};

/// Floors at which the ground ends because something rises beyond them.
pub struct Walls {
    /// Both are by the axis that the wall lies across.
    all: [Floors; 2],
    /// Those that have no ground on top.
    sheer: [Floors; 2],
    /// The ground on top of the others.
    tops: Vec<Floor>,
    /// Whether any of that is low enough to be near the foot of a ramp.
    has_low_top: bool,
}

impl Walls {
    pub fn new(ground: &Floors) -> Self {
        let none = || [ground.none(), ground.none()];
        Self { all: none(), sheer: none(), tops: Vec::new(), has_low_top: false }
    }

    /// The wall stands in the column `beyond`, which lies one way from `floor`.
    #[inline]
    pub fn add(
        &mut self,
        gait: &Gait,
        sheets: &Sheets,
        ground: &Floors,
        floor: Floor,
        way: Way,
        beyond: usize,
    ) {
        self.all[way.axis()].insert(floor);
        let (foot, climb) = (sheets.top(floor), gait.climb as f32);
        let is_on_top = |&top: &Floor| ground.contains(top) && sheets.top(top) > foot + gait.step - 1.0;
        match sheets.near(beyond, foot, (3.0 * climb).min(gait.height)).find(is_on_top) {
            Some(top) => {
                self.has_low_top |= sheets.top(top) <= foot + 2.0 * climb;
                self.tops.push(top);
            }
            None => self.sheer[way.axis()].insert(floor),
        }
    }

    pub fn floors_near(&self, gait: &Gait, window: &Window, sheets: &Sheets, joins: &Joins) -> Floors {
        let mut near = near_walls(gait, joins, &self.all);
        if !self.has_low_top {
            return near;
        }
        let mut tops = near.none();
        for &top in &self.tops {
            tops.insert(top);
        }
        let doubtful = around_columns(gait, joins, &tops) & &near;
        if doubtful.is_empty() {
            return near;
        }
        let tops: Vec<_> = tops.iter().map(|top| (top, window.coordinates(top.column))).collect();
        for floor in (doubtful - &near_walls(gait, joins, &self.sheer)).iter() {
            let ([x, z], height) = (window.coordinates(floor.column), sheets.get(floor).height);
            let is_in_the_way = |&(top, [top_x, top_z]): &(Floor, [i32; 2])| {
                let offset = [top_x - x, top_z - z];
                are_within_radius(gait, offset[0], offset[1])
                    && sheets.get(top).height - height > gait.step
                    && walk(window, sheets, joins, floor, offset) != Some(top)
            };
            if !tops.iter().any(is_in_the_way) {
                near.remove(floor);
            }
        }
        near
    }
}

/// Where a straight walk from a floor ends, if the ground goes that far. Of two columns that are both on its line
/// it takes the higher, so that it does not slip off the side of an oblique stair.
fn walk(window: &Window, sheets: &Sheets, joins: &Joins, from: Floor, offset: [i32; 2]) -> Option<Floor> {
    let ways = [0, 1].map(|axis| Way::FORWARD[axis].turned(if offset[axis] < 0 { 2 } else { 0 }));
    let [along_x, along_z] = offset.map(i32::abs);
    let (mut floor, mut gone) = (from, [0, 0]);
    while gone != [along_x, along_z] {
        let step = |axis: usize| {
            let mut next = gone;
            next[axis] += 1;
            // Its distance from the line, times the line's length.
            let aside = (next[0] * along_z - next[1] * along_x).abs();
            let is_on_line = next[axis] <= offset[axis].abs() && aside <= along_x.max(along_z);
            let floor = if is_on_line { joins.neighbour(window, floor, ways[axis]) } else { None };
            floor.map(|floor| (floor, next, aside))
        };
        let steps = [step(0), step(1)].into_iter().flatten();
        (floor, gone, _) = steps.max_by_key(|&(floor, _, aside)| (sheets.top(floor) as i32, -aside))?;
    }
    Some(floor)
}

/// Whether two columns that are this far apart have points nearer than the radius.
#[inline]
pub fn are_within_radius(gait: &Gait, along_x: i32, along_z: i32) -> bool {
    let gap = |offset: i32| (offset.abs() - 1).max(0).pow(2) as f32;
    gap(along_x) + gap(along_z) < gait.radius * gait.radius
}

/// A wall is the far side of its floor's column. Along it, the columns next to that one touch it too.
fn near_walls(gait: &Gait, joins: &Joins, walls: &[Floors; 2]) -> Floors {
    within_radius(gait, joins, &(joins.widened(&walls[0], 1) | &joins.widened(&walls[1], 0)))
}

fn within_radius(gait: &Gait, joins: &Joins, floors: &Floors) -> Floors {
    joins.dilated(floors, |x, z| x * x + z * z < gait.radius * gait.radius)
}

/// The floors that have a point nearer than the radius to some point of these columns.
pub fn around_columns(gait: &Gait, joins: &Joins, floors: &Floors) -> Floors {
    within_radius(gait, joins, &joins.with_neighbours(floors))
}
