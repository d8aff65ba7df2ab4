//! The floor along a straight walk, as a section through it.
//!
//! The walk is taken a block at a time, and cut against that block's facets. The floor is the highest cut that
//! is not overhead. A walker has headroom all the way, so the height that it has come to tells the two apart,
//! and its boxes need not be read.

use std::ops::Range;

use glam::{DVec2, DVec3, IVec2, IVec3, Vec3Swizzles};
use navbake_core::grid::{BLOCK, BLOCK_SHIFT, voxel_of};
use navbake_core::ground::Gait;

use super::cut::{Cut, Line};
use crate::space::{OpenSpace, column_of};

/// Facets overlap by a hair, so a shorter stretch, in voxels, says nothing.
const SHORTEST: f64 = 0.05;
/// Two stretches are one if that moves the floor by less than this many voxels.
const STRAIGHT: f64 = 0.03;
/// A break in the floor of fewer voxels than this is no step.
const LEAST_STEP: f64 = 0.25;

/// A straight part of the section. At each of its ends, x is the distance walked and y the height.
#[derive(Debug, Clone, Copy)]
pub struct Stretch(pub [DVec2; 2]);

impl Stretch {
    pub fn length(&self) -> f64 {
        self.0[1].x - self.0[0].x
    }

    /// Its point at a distance.
    pub fn at(&self, distance: f64) -> DVec2 {
        let [from, to] = self.0;
        DVec2::new(distance, from.y + (to.y - from.y) * (distance - from.x) / self.length())
    }
}

/// A straight walk, as seen from above.
struct Walk<'a, 'w> {
    space: &'a OpenSpace<'w>,
    gait: &'a Gait,
    from: DVec2,
    heading: DVec2,
}

/// A part of the walk that stays over one block.
struct Leg {
    block: IVec2,
    /// The distance walked at its start, and about the height there. Its cuts are measured from this.
    origin: DVec2,
    line: Line,
    /// The blocks along y that have been cut.
    blocks_read: Range<i32>,
    may_lack_facets: bool,
}

/// Memory for sections, reused from one to the next.
#[derive(Default)]
pub struct Profile {
    /// In order. There is none over a gap.
    pub stretches: Vec<Stretch>,
    /// The facets under one leg, some of them buried or overhead.
    cuts: Vec<Cut>,
    /// The last point at which the floor could be stood on.
    footing: DVec2,
    /// The block that the walk has come to, and the distance at which it enters that.
    front: (IVec2, f64),
    /// In boxes of a sight test.
    cost: u32,
}

impl Profile {
    /// Starts on a walk that is known to be clear.
    pub fn begin(&mut self, from: DVec3) {
        self.stretches.clear();
        self.footing = DVec2::new(0.0, from.y);
        self.front = (column_of(from.xz()) >> BLOCK_SHIFT, 0.0);
    }

    /// Follows its floor for about `allowance` boxes of a sight test, and adds those to `boxes`. True at its end.
    pub fn follow(
        &mut self,
        space: &OpenSpace,
        gait: &Gait,
        [from, to]: [DVec3; 2],
        allowance: u32,
        boxes: &mut u32,
    ) -> bool {
        self.cost = 0;
        let length = from.xz().distance(to.xz());
        let walk = Walk { space, gait, from: from.xz(), heading: (to - from).xz() / length };
        let (last, per_voxel) = (column_of(to.xz()) >> BLOCK_SHIFT, walk.heading.recip());
        let (mut block, mut start) = self.front;
        while start < length && self.cost < allowance {
            let signs = (last - block).signum();
            let exits = (((block + signs.max(IVec2::ZERO)) * BLOCK).as_dvec2() - walk.from) * per_voxel;
            let axis = usize::from(signs.x == 0 || (signs.y != 0 && exits.y < exits.x));
            let end = if block == last { length } else { exits[axis].max(start).min(length) };
            if end - start >= SHORTEST {
                self.add_leg(&walk, block, [start, end]);
            }
            block[axis] += signs[axis];
            start = end;
        }
        self.front = (block, start);
        *boxes = boxes.saturating_add(self.cost);
        if start < length {
            return false;
        }
        self.drop_gaps(gait);
        true
    }

    fn add_leg(&mut self, walk: &Walk, block: IVec2, [start, end]: [f64; 2]) {
        let entry = walk.from + walk.heading * start - (block * BLOCK).as_dvec2();
        let lowest = block_y_of(self.footing.y);
        let mut leg = Leg {
            block,
            origin: DVec2::new(start, f64::from(lowest * BLOCK)),
            line: Line::new(entry.as_vec2(), walk.heading.as_vec2(), (end - start) as f32),
            blocks_read: lowest..lowest,
            may_lack_facets: false,
        };
        self.cuts.clear();
        self.cost = self.cost.saturating_add(1);
        let step = f64::from(walk.gait.step) + LEAST_STEP;
        let mut at = start;
        while at < end - SHORTEST {
            // Over a gap, a ramp may go on rising or falling.
            let in_gap = (at - self.footing.x).min(walk.gait.radius.into());
            let play = step + in_gap * f64::from(walk.gait.climb as f32 - walk.gait.step).max(0.0);
            self.read(walk, &mut leg, [self.footing.y - play, self.footing.y + play]);
            if leg.may_lack_facets || self.cuts.is_empty() {
                return self.add_samples(walk, [at, end]);
            }
            let (top, next) = self.highest_from(walk.gait, &leg, at);
            if let Some(cut) = top {
                let on_cut = |distance: f64| {
                    let height = cut.height_at((distance - start) as f32);
                    DVec2::new(distance, leg.origin.y + f64::from(height))
                };
                let ends = [on_cut(at), on_cut(next)];
                let [low, high] = [ends[0].y.min(ends[1].y), ends[0].y.max(ends[1].y)];
                let is_underfoot = if cut.bears { ends[0].y } else { low } >= self.footing.y - play;
                // A slope can lead to heights whose blocks have not been cut yet.
                if is_underfoot && self.read(walk, &mut leg, [low, high + step]) {
                    continue;
                }
                if is_underfoot {
                    self.push(Stretch(ends));
                }
                if is_underfoot && cut.bears {
                    self.footing = ends[1];
                }
            }
            // No gap is this wide, so the floor has no facets.
            if next - self.footing.x > 2.0 * f64::from(walk.gait.radius + walk.gait.step) + 2.0 {
                self.add_samples(walk, [at, next]);
            }
            at = next;
        }
    }

    /// Cuts the facets of the leg's blocks between two heights. False if that had been done.
    #[inline]
    fn read(&mut self, walk: &Walk, leg: &mut Leg, [low, high]: [f64; 2]) -> bool {
        let (known, wanted) = (leg.blocks_read.clone(), block_y_of(low)..block_y_of(high) + 1);
        if known.start <= wanted.start && wanted.end <= known.end {
            return false;
        }
        // Only a damaged map has a floor that leaves the bounds.
        let (solids, bounds) = (walk.space.solids(), walk.space.layout.extent.blocks());
        for y in (wanted.start.max(bounds.min.y)..known.start).chain(known.end..wanted.end.min(bounds.max.y))
        {
            let block = IVec3::new(leg.block.x, y, leg.block.y);
            let lift = (f64::from(y * BLOCK) - leg.origin.y) as f32;
            leg.may_lack_facets |= solids.has_bare_voxels(block);
            solids.for_each(block, |_, bricks| {
                self.cost = self.cost.saturating_add(1 + bricks.facets.len() as u32 / 16);
                leg.line.cut_all(walk.gait, bricks.facets, lift, &mut self.cuts);
            });
        }
        leg.blocks_read = known.start.min(wanted.start)..known.end.max(wanted.end);
        true
    }

    /// The highest cut that is not overhead just past a distance, and the distance at which that changes.
    #[inline]
    fn highest_from(&self, gait: &Gait, leg: &Leg, at: f64) -> (Option<Cut>, f64) {
        let first = (at + SHORTEST - leg.origin.x) as f32;
        let footing = (self.footing.y - leg.origin.y) as f32;
        // Halfway between the highest step and the lowest ceiling.
        let overhead = gait.step.midpoint(gait.height);
        let (mut highest, mut best) = (f32::NEG_INFINITY, None);
        for cut in &self.cuts {
            let height = cut.height_at(first);
            if (cut.enter <= first) & (first < cut.leave) & (height > highest) & (height < footing + overhead)
            {
                highest = height;
                best = Some(*cut);
            }
        }
        let mut next = best.map_or(leg.line.length, |best| best.leave);
        let floor = best.unwrap_or(Cut::flat(footing));
        // With no floor, whatever comes next ends the gap.
        let least_lead = if best.is_some() { STRAIGHT as f32 } else { f32::NEG_INFINITY };
        for other in &self.cuts {
            let from = if other.enter > first { other.enter } else { first };
            let to = if other.leave < next { other.leave } else { next };
            let [early, late] =
                [from, to].map(|distance| other.height_at(distance) - floor.height_at(distance));
            if !((from < to) & ((early > least_lead) | (late > least_lead))) {
                continue;
            }
            if early <= least_lead {
                // Where a ramp rises out of a floor, the two cross with no end there.
                next = from + (to - from) * (early.min(0.0) / (early - late));
            } else if from > first && (early < overhead || other.height_at(from) < footing + overhead) {
                // A ceiling ends nothing, unless the floor so far was only the bottom of a gap.
                next = from;
            }
        }
        (best, leg.origin.x + f64::from(next.max(first)))
    }

    /// Where voxels may be all that is known, the floor is looked up about once a column.
    #[cold]
    fn add_samples(&mut self, walk: &Walk, [start, end]: [f64; 2]) {
        let (first, count) = (start + SHORTEST / 4.0, (end - start) as u32 + 1);
        let spacing = (end - start - SHORTEST / 2.0) / f64::from(count);
        let mut last = self.sample(walk, first, self.footing.y);
        self.push_sample(last);
        for index in 1..=count {
            let next = self.sample(walk, first + f64::from(index) * spacing, last.y);
            self.add_samples_between(walk, last, next);
            self.push_sample(next);
            last = next;
        }
        self.footing = last;
    }

    /// A line that is hung over a step must know where its edges are, so those are found by bisection.
    fn add_samples_between(&mut self, walk: &Walk, before: DVec2, after: DVec2) {
        if (after.y - before.y).abs() <= LEAST_STEP || after.x - before.x <= 2.0 * SHORTEST {
            return;
        }
        let middle = self.sample(walk, before.x.midpoint(after.x), before.y);
        if (middle.y - before.y.midpoint(after.y)).abs() > STRAIGHT {
            self.add_samples_between(walk, before, middle);
            self.push_sample(middle);
            self.add_samples_between(walk, middle, after);
        }
    }

    /// The floor at a distance, given its height at most a column before.
    fn sample(&mut self, &Walk { space, gait, from, heading }: &Walk, distance: f64, before: f64) -> DVec2 {
        self.cost = self.cost.saturating_add(2);
        let point = from + heading * distance;
        let stand = space.stand_beside(gait, DVec3::new(point.x, before, point.y));
        DVec2::new(distance, stand.map_or(before, |stand| space.floor_height(gait, point, stand.base)))
    }

    /// The floor is known only at the sample, so its stretch is as short as can be.
    fn push_sample(&mut self, point: DVec2) {
        if self.stretches.last().is_none_or(|last| last.0[1].x < point.x) {
            self.push(Stretch([-SHORTEST, SHORTEST].map(|offset| point + DVec2::X * offset / 4.0)));
        }
    }

    fn push(&mut self, next: Stretch) {
        if let Some(last) = self.stretches.last_mut() {
            let both = Stretch([last.0[0], next.0[1]]);
            if [last.0[1], next.0[0]].iter().all(|end| (both.at(end.x).y - end.y).abs() < STRAIGHT) {
                *last = both;
                return;
            }
        }
        self.stretches.push(next);
    }

    /// Forgets what shows through a gap that the walker strides over.
    fn drop_gaps(&mut self, gait: &Gait) {
        let mut index = 1;
        while let Some(&[before, own, after]) = self.stretches.get(index - 1..index + 2) {
            let depth = before.0[1].y.min(after.0[0].y) - own.0[0].y.max(own.0[1].y);
            let is_narrow = after.0[0].x - before.0[1].x < f64::from(gait.radius);
            if depth > if is_narrow { LEAST_STEP } else { gait.step.into() } {
                self.stretches.remove(index);
            } else {
                index += 1;
            }
        }
    }
}

#[inline]
fn block_y_of(height: f64) -> i32 {
    voxel_of(DVec3::new(0.0, height, 0.0)).y >> BLOCK_SHIFT
}
