//! Keeps only the points that are needed: from each, on to the farthest bend in sight.
//!
//! The taut line lies on the faces of boxes, so rounding could put it in a wall. This pass starts from a
//! line that is clear by construction, with a point just before and just after every portal, and leaves
//! points out only where a sight test allows. Nearly always, the bends of the taut line are all that remain.
//! Among areas, a shortcut must also cost no more than what it leaves out.

use glam::DVec3;

use super::tighten::Tightener;
use crate::query::Trip;
use crate::space::{OpenSpace, Sight};

/// How many bends ahead a shortcut is looked for. Farther ones are nearly always out of sight, so they are tried only for
/// the shortest path and among areas, where the line has a bend at every change of cost.
const LOOK_AHEAD: usize = 4;
const FAR_LOOK_AHEAD: usize = 12;
const SECOND_LOOK_AHEAD: usize = 2;
/// A shortcut to less than this share of the way is not tried: if it were clear, the search had found it.
const LEAST_SHORTCUT: f64 = 0.85;
/// A shortcut is taken even if it costs this share more, and this many voxels.
const SLACK: [f64; 2] = [0.002, 0.05];

#[derive(Default)]
pub struct Shortcutter {
    /// Each point is in one box with the next, or just across a face from it.
    points: Vec<DVec3>,
    /// The cost of the line up to each, and up to each point that was kept. Both are empty where there are no areas.
    costs: Vec<f64>,
    kept_costs: Vec<f64>,
    /// The points worth stopping at, ending with the last.
    bends: Vec<usize>,
    /// The point last kept, and the first bend after it.
    anchor: usize,
    next_bend: usize,
    /// The point being tried, and the bend that it is or comes before.
    target: usize,
    target_bend: usize,
    /// The test from the anchor to the target, if it is under way.
    sight: Option<Sight>,
    /// Whether a point was kept that is no bend. A second round then drops what it made needless.
    detoured: bool,
    is_second_round: bool,
    look_ahead: usize,
}

impl Shortcutter {
    /// Starts `kept` anew. [`Self::advance`] builds it up.
    pub fn begin(
        &mut self,
        space: &OpenSpace,
        taut: &Tightener,
        trip: &Trip,
        wants_shortest: bool,
        kept: &mut Vec<DVec3>,
    ) {
        let (Trip { start, goal }, layout) = (trip, space.layout);
        let faces = &taut.portals[1..taut.portals.len() - 1];
        self.points.clear();
        self.points.extend([start.point, start.span.nearest(start.point, layout.inset)]);
        self.points.extend(faces.iter().flat_map(|portal| portal.sides(layout.inset)));
        self.points.extend([goal.span.nearest(goal.point, layout.inset), goal.point]);
        self.costs.clear();
        if space.is_painted() {
            self.costs.push(0.0);
            for (index, pair) in self.points.windows(2).enumerate() {
                let rate = taut.portals[index.div_ceil(2)].rates[0];
                self.costs.push(self.costs[index] + f64::from(rate) * pair[0].distance(pair[1]));
            }
        }
        self.bends.clear();
        for pin in 1..taut.pins.len() - 1 {
            // Portal n has points 2n and 2n + 1. The one on the outside of the bend sees both ways.
            self.bends.push(2 * taut.pins[pin] + usize::from(taut.bends_in_next_box(pin)));
        }
        self.bends.push(self.points.len() - 1);
        self.is_second_round = false;
        self.look_ahead = if wants_shortest || space.is_painted() { FAR_LOOK_AHEAD } else { LOOK_AHEAD };
        self.begin_round(kept);
    }

    /// Crosses up to `allowance` boxes, counting them off. True when `kept` is complete.
    pub fn advance(&mut self, space: &OpenSpace, kept: &mut Vec<DVec3>, allowance: &mut u32) -> bool {
        while *allowance > 0 {
            let (from, to) = (kept[kept.len() - 1], space.rounded(self.points[self.target]));
            let is_clear = if self.target == self.anchor + 1 {
                Some(true)
            } else {
                self.sight.get_or_insert_with(|| Sight::new(from, to)).walk(space, allowance)
            };
            let Some(is_clear) = is_clear else { break };
            self.sight = None;
            if !is_clear || !self.pays(space, [from, to], allowance) {
                self.aim_nearer();
            } else if self.keep(to, kept) {
                return true;
            }
        }
        false
    }

    /// Whether a clear flight to the target is worth taking. If so, its cost is noted.
    #[inline]
    fn pays(&mut self, space: &OpenSpace, [from, to]: [DVec3; 2], allowance: &mut u32) -> bool {
        if self.costs.is_empty() {
            return true;
        }
        let mut boxes = 0;
        let cost = space.rate_of_flight(from, to, &mut boxes) * from.distance(to);
        *allowance = allowance.saturating_sub(boxes);
        let limit = (self.costs[self.target] - self.costs[self.anchor]) * (1.0 + SLACK[0]) + SLACK[1];
        let pays = cost <= limit || self.target == self.anchor + 1;
        if pays && from != to {
            self.kept_costs.push(self.kept_costs[self.kept_costs.len() - 1] + cost);
        }
        pays
    }

    fn begin_round(&mut self, kept: &mut Vec<DVec3>) {
        self.kept_costs.clear();
        self.kept_costs.extend(self.costs.first());
        kept.clear();
        kept.push(self.points[0]);
        self.anchor = 0;
        self.next_bend = 0;
        self.sight = None;
        self.detoured = false;
        self.aim_at_bend(self.bends.len());
    }

    /// Aims at the farthest bend, up to this one, that is worth a try.
    fn aim_at_bend(&mut self, bend: usize) {
        let farthest = bend.min(self.next_bend + self.look_ahead - 1).min(self.bends.len() - 1);
        let from = self.points[self.anchor];
        let (mut along, mut last) = (0.0, from);
        self.target_bend = self.next_bend;
        for candidate in self.next_bend..=farthest {
            let point = self.points[self.bends[candidate]];
            along += point.distance(last);
            last = point;
            if self.is_second_round || point.distance(from) >= LEAST_SHORTCUT * along {
                self.target_bend = candidate;
            }
        }
        self.target = self.bends[self.target_bend];
    }

    fn aim_nearer(&mut self) {
        if self.target_bend > self.next_bend {
            return self.aim_at_bend(self.target_bend - 1);
        }
        // Not even the next bend is in sight. The other side of its portal comes first, then ever nearer points.
        let is_bend = self.target == self.bends[self.next_bend];
        self.target =
            if is_bend { self.target - 1 } else { self.anchor.midpoint(self.target).max(self.anchor + 1) };
        self.detoured = true;
    }

    /// True if that completes the line.
    fn keep(&mut self, point: DVec3, kept: &mut Vec<DVec3>) -> bool {
        if kept.last() != Some(&point) {
            kept.push(point);
        }
        self.anchor = self.target;
        self.next_bend = self.bends.partition_point(|&bend| bend <= self.anchor);
        if self.next_bend < self.bends.len() {
            self.aim_at_bend(self.bends.len());
            return false;
        }
        if self.is_second_round || !self.detoured || kept.len() < 3 {
            return true;
        }
        std::mem::swap(&mut self.points, kept);
        std::mem::swap(&mut self.costs, &mut self.kept_costs);
        self.bends.clear();
        self.bends.extend(1..self.points.len());
        self.is_second_round = true;
        self.look_ahead = SECOND_LOOK_AHEAD;
        self.begin_round(kept);
        false
    }
}
