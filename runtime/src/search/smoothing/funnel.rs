//! Pulls a walker's line taut through its corridor, as seen from above, and sets its corners on the floor.

use glam::{DVec2, DVec3};
use navbake_core::ground::Gait;

use super::prune::prune;
use crate::query::Trip;
use crate::space::OpenSpace;
use crate::walk::{Corridor, Crossing, Entry, Passage, on_floor, rate_on_mesh};

/// A corner is needless even if going straight past costs this share more.
const SLACK: f64 = 0.001;

#[derive(Debug, Clone, Copy)]
struct Corner {
    entry: Entry,
    /// Whether no wall makes the line turn here, so that a sight test may find it needless.
    is_open: bool,
    /// That of the line up to here. It is kept only among areas.
    cost: f64,
}

/// What holds between two crossings.
#[derive(Clone, Copy)]
struct Stretch {
    /// `None` where there are no areas.
    rate: Option<f64>,
    inset: f64,
}

impl Stretch {
    fn new(space: &OpenSpace, rate: f32) -> Self {
        Self { rate: space.is_painted().then_some(rate.into()), inset: space.layout.inset }
    }
}

#[derive(Default)]
pub struct Funnel {
    corners: Vec<Corner>,
    /// The rate of the whole line, if it has only one.
    pub only_rate: Option<f64>,
}

impl Funnel {
    /// Fills `line` with the trip's start, the corners and its goal. Unless the corridor is whole, it ends where
    /// that does. Adds the cost in boxes to `boxes`.
    pub fn pull(
        &mut self,
        space: &OpenSpace,
        gait: &Gait,
        corridor: &Corridor,
        (trip, is_whole): (&Trip, bool),
        line: &mut Vec<DVec3>,
        boxes: &mut u32,
    ) {
        self.corners.clear();
        self.corners.push(Corner { entry: corridor.start, is_open: true, cost: 0.0 });
        let mut done = 0;
        for &Crossing { passages, ends: [near, far], rate } in &corridor.crossings {
            let stretch = Stretch::new(space, rate);
            self.find_corners(&corridor.passages[done..passages], near, stretch);
            self.add_corner(far, true, stretch);
            done = passages;
        }
        self.find_corners(&corridor.passages[done..], corridor.end, Stretch::new(space, corridor.last_rate));
        self.only_rate = corridor.crossings.is_empty().then_some(corridor.last_rate.into());
        self.drop_needless_corners(space, boxes);
        let (start, goal) = (trip.start.point, trip.goal.point);
        // An end in a sliver that the mesh leaves out is joined to it by a short leg of its own.
        let enters_aside = corridor.start.is_aside_from(start);
        let leaves_aside = !is_whole || corridor.end.is_aside_from(goal);
        let last = self.corners.len() - 1;
        line.clear();
        line.push(start);
        for Corner { entry, .. } in
            &self.corners[usize::from(!enters_aside)..last + usize::from(leaves_aside)]
        {
            line.push(on_floor(space, gait, entry.point, entry.bases));
            *boxes += 1;
        }
        if is_whole {
            line.push(goal);
        }
        // That leg is mostly needless. In a nook it can have a corner of its own, and is then left out.
        // Among areas, it is left to the costs whether a clear one is needed.
        let is_painted = space.is_painted();
        let mut sees = |from, to| space.sees_counting(from, to, boxes);
        if enters_aside {
            if line.len() > 2 && !(is_painted && sees(start, line[1])) && sees(start, line[2]) {
                line.remove(1);
            } else if !sees(start, line[1]) {
                line.remove(0);
            }
        }
        if is_whole && leaves_aside {
            match line[..] {
                [.., on_mesh, _] if is_painted && sees(on_mesh, goal) => {}
                [.., before, _, _] if sees(before, goal) => _ = line.remove(line.len() - 2),
                [.., on_mesh, _] if !sees(on_mesh, goal) => _ = line.pop(),
                _ => {}
            }
        }
        if is_painted
            && (prune(space, line, !corridor.crossings.is_empty(), boxes) || enters_aside || leaves_aside)
        {
            self.only_rate = None;
        }
    }

    /// Drops each corner with no wall at it, if the walker can go straight past for no more.
    fn drop_needless_corners(&mut self, space: &OpenSpace, boxes: &mut u32) {
        // `saved` is what the corners that were dropped since the last kept one have saved.
        let (last, mut kept, mut saved) = (self.corners.len() - 1, 0, 0.0);
        let mut indices = 1..=last;
        while let Some(index) = indices.next() {
            let corner = self.corners[index];
            if index < last
                && corner.is_open
                && let [before, after] = [kept, index + 1].map(|index| &self.corners[index])
                && let Some(rate) = rate_on_mesh(space, &space.mesh(), &before.entry, &after.entry, boxes)
            {
                if !space.is_painted() {
                    continue;
                }
                let (bent, straight) =
                    (after.cost - before.cost, rate * before.entry.point.distance(after.entry.point));
                if straight <= bent * (1.0 + SLACK) - saved {
                    saved = (bent - straight).max(0.0);
                    self.only_rate = self.only_rate.filter(|&only| only == rate);
                    continue;
                }
            }
            if let Some(after) = self.past_open_corners(space, kept, index, boxes) {
                indices = after..=last;
                continue;
            }
            saved = 0.0;
            kept += 1;
            self.corners[kept] = corner;
        }
        self.corners.truncate(kept + 1);
    }

    /// The corner after several open ones from `first` on, if it is in sight of the corner `kept`.
    ///
    /// A line round the point where four chunks meet has a corner in each, and no ray passes from one to the next.
    fn past_open_corners(
        &self,
        space: &OpenSpace,
        kept: usize,
        first: usize,
        boxes: &mut u32,
    ) -> Option<usize> {
        let inner = self.corners.get(first..self.corners.len() - 1)?;
        let after = first + inner.iter().take_while(|corner| corner.is_open).count();
        if after < first + 2 || space.is_painted() {
            return None;
        }
        let [from, to] = [kept, after].map(|index| &self.corners[index].entry);
        rate_on_mesh(space, &space.mesh(), from, to, boxes).map(|_| after)
    }

    /// The funnel algorithm (Lee and Preparata), from the last corner to `end`. It starts again from each corner
    /// that it finds.
    #[inline(always)]
    fn find_corners(&mut self, passages: &[Passage], end: Entry, stretch: Stretch) {
        let Entry { chunk, polygon, bases, .. } = end;
        let last = Passage { ends: [end.point; 2], is_open: [true; 2], chunk, polygon, bases };
        let passage = |index: usize| passages.get(index).unwrap_or(&last);
        let (mut apex, mut index) = (self.corners[self.corners.len() - 1].entry.point, 0);
        // From the apex to the left and the right bound of what is in view, and the passages that they end.
        let (mut bounds, mut owners) = ([DVec2::ZERO; 2], [0; 2]);
        'passages: while index <= passages.len() {
            for (side, sign) in [(0, 1.0), (1, -1.0)] {
                let towards = passage(index).ends[side] - apex;
                if sign * bounds[side].perp_dot(towards) > 0.0 {
                    continue;
                }
                let other = 1 - side;
                if sign * bounds[other].perp_dot(towards) < 0.0 {
                    // This side has swung across the other, so the line turns at that one.
                    let turn = passage(owners[other]);
                    apex = turn.ends[other];
                    self.add_corner(turn.entry_at(apex), turn.is_open[other], stretch);
                    index = owners[other] + 1;
                    bounds = [DVec2::ZERO; 2];
                    continue 'passages;
                }
                bounds[side] = towards;
                owners[side] = index;
            }
            index += 1;
        }
        self.add_corner(end, true, stretch);
    }

    /// Drops the corner before it if the line hardly bends there, as it does between the two sides of a border.
    fn add_corner(&mut self, entry: Entry, is_open: bool, Stretch { rate, inset }: Stretch) {
        let last = &self.corners[self.corners.len() - 1];
        let cost = rate.map_or(0.0, |rate| last.cost + rate * last.entry.point.distance(entry.point));
        let next = Corner { entry, is_open, cost };
        if let [.., before, corner] = self.corners[..] {
            let [along, to_corner] = [next, corner].map(|later| later.entry.point - before.entry.point);
            let (aside, ahead) = (along.perp_dot(to_corner), along.dot(to_corner));
            // The mesh keeps the inset from what is not free, and this gives up only a part of that.
            if aside * aside <= along.length_squared() * inset * inset / 9.0
                && (0.0..=along.length_squared()).contains(&ahead)
            {
                self.corners.pop();
            }
        }
        self.corners.push(next);
    }
}
