//! Keeps only the waypoints that are needed: from each, on to the farthest bend in sight.

use glam::DVec3;
use navbake_core::grid::Layout;

use super::tighten::Tightener;
use crate::query::Spot;
use crate::space::{OpenSpace, Sight};

/// How many bends ahead a shortcut is looked for.
const LOOK_AHEAD: usize = 12;
/// A shortcut to less than this share of the way is not tried: if it were clear, the search had found it.
const LEAST_SHORTCUT: f64 = 0.85;

#[derive(Default)]
pub struct Shortcutter {
    /// A line that is clear by construction: each point is in one box with the next, or just across a face.
    points: Vec<DVec3>,
    /// The points worth stopping at, ending with the last.
    bends: Vec<usize>,
    /// The points kept so far, rounded as they will be returned.
    pub kept: Vec<DVec3>,
    /// The point last kept, and the first bend after it.
    anchor: usize,
    next_bend: usize,
    /// The point being tried, and the bend that it is, if any.
    target: usize,
    target_bend: usize,
    sight: Option<Sight>,
    /// Whether a point was kept that is no bend. A second pass then drops what it made needless.
    detoured: bool,
    is_second_pass: bool,
}

/// A point as it comes back from `f32` metres. Sight is tested on those, so what is tested is what is flown.
pub fn rounded(layout: &Layout, point: DVec3) -> DVec3 {
    layout.to_voxels(layout.to_metres(point))
}

impl Shortcutter {
    pub fn begin(&mut self, layout: &Layout, line: &Tightener, start: &Spot, goal: &Spot) {
        let faces = &line.portals[1..line.portals.len() - 1];
        self.points.clear();
        self.points.extend([start.point, start.span.nearest(start.point, layout.inset)]);
        self.points.extend(faces.iter().flat_map(|portal| portal.sides(layout.inset)));
        self.points.extend([goal.span.nearest(goal.point, layout.inset), goal.point]);
        self.bends.clear();
        self.bends.extend(
            (1..line.pins.len() - 1).map(|pin| 2 * line.pins[pin] + usize::from(line.bends_in_next_box(pin))),
        );
        self.bends.push(self.points.len() - 1);
        self.is_second_pass = false;
        self.begin_pass();
    }

    fn begin_pass(&mut self) {
        self.kept.clear();
        self.kept.push(self.points[0]);
        (self.anchor, self.next_bend, self.sight, self.detoured) = (0, 0, None, false);
        self.aim_at_bend(self.bends.len());
    }

    /// Crosses up to `steps` boxes, counting them off. True when `kept` is complete.
    pub fn walk(&mut self, space: &OpenSpace, steps: &mut u32) -> bool {
        while *steps > 0 {
            let (from, to) =
                (self.kept[self.kept.len() - 1], rounded(space.layout, self.points[self.target]));
            let clear = match self.target == self.anchor + 1 {
                true => Some(true),
                false => self.sight.get_or_insert_with(|| Sight::new(from, to)).walk(space, steps),
            };
            let Some(clear) = clear else { break };
            self.sight = None;
            if !clear {
                self.aim_nearer();
            } else if self.keep(to) {
                return true;
            }
        }
        false
    }

    fn aim_at_bend(&mut self, bend: usize) {
        let look_ahead = if self.is_second_pass { 2 } else { LOOK_AHEAD };
        let farthest = bend.min(self.next_bend + look_ahead - 1).min(self.bends.len() - 1);
        let from = self.points[self.anchor];
        let (mut along, mut last) = (0.0, from);
        self.target_bend = self.next_bend;
        for candidate in self.next_bend..=farthest {
            let point = self.points[self.bends[candidate]];
            along += point.distance(std::mem::replace(&mut last, point));
            if self.is_second_pass || point.distance(from) >= LEAST_SHORTCUT * along {
                self.target_bend = candidate;
            }
        }
        self.target = self.bends[self.target_bend];
    }

    fn aim_nearer(&mut self) {
        if self.target_bend > self.next_bend {
            return self.aim_at_bend(self.target_bend - 1);
        }
        // The other side of the bend's portal comes first, then ever nearer points.
        let is_bend = self.target == self.bends[self.next_bend];
        self.target =
            if is_bend { self.target - 1 } else { self.anchor.midpoint(self.target).max(self.anchor + 1) };
        self.detoured = true;
    }

    /// True if that completes the path.
    fn keep(&mut self, point: DVec3) -> bool {
        if self.kept.last() != Some(&point) {
            self.kept.push(point);
        }
        self.anchor = self.target;
        self.next_bend = self.bends.partition_point(|&bend| bend <= self.anchor);
        if self.next_bend < self.bends.len() {
            self.aim_at_bend(self.bends.len());
            return false;
        }
        if self.is_second_pass || !self.detoured || self.kept.len() < 3 {
            return true;
        }
        std::mem::swap(&mut self.points, &mut self.kept);
        self.bends.clear();
        self.bends.extend(1..self.points.len());
        self.is_second_pass = true;
        self.begin_pass();
        false
    }
}
