//! The floor along a straight walk, as a section through it.

use glam::{DVec2, DVec3, IVec3, Vec2, Vec3Swizzles};
use navbake_core::grid::BLOCK_SHIFT;
use navbake_core::ground::{ColumnRange, FacetExt, Gait};
use navbake_formats::records::Facet;

use crate::space::{OpenSpace, blocks_of_band, heights_of_band};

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

/// A part of the walk that stays in one block and one band.
#[derive(Clone, Copy)]
struct Leg {
    block: IVec3,
    base: i32,
    distances: [f64; 2],
}

/// Memory for sections, reused from one to the next.
#[derive(Default)]
pub struct Profile {
    /// In order. There is none over a gap.
    pub stretches: Vec<Stretch>,
    legs: Vec<Leg>,
    /// The facets under one leg, some of them buried.
    cuts: Vec<Stretch>,
}

impl Profile {
    /// Follows the floor between two points on it. False if the walk does not get there.
    ///
    /// Adds its cost, in boxes of a sight test, to `boxes`.
    pub fn follow(
        &mut self,
        space: &OpenSpace,
        gait: &Gait,
        from: DVec3,
        to: DVec3,
        boxes: &mut u32,
    ) -> bool {
        self.stretches.clear();
        self.legs.clear();
        let (Some(start), Some(end)) = (space.stand_at(gait, from), space.stand_at(gait, to)) else {
            return false;
        };
        let length = from.xz().distance(to.xz());
        let arrival = space.stride(gait, start, [from.xz(), to.xz()], |stand, fractions| {
            *boxes = boxes.saturating_add(1);
            let block = (stand.free.span.min >> BLOCK_SHIFT).with_y(0);
            match self.legs.last_mut() {
                Some(last) if (last.block, last.base) == (block, stand.base) => {
                    last.distances[1] = fractions[1] * length
                }
                _ => self.legs.push(Leg {
                    block,
                    base: stand.base,
                    distances: fractions.map(|share| share * length),
                }),
            }
        });
        if !arrival.is_ok_and(|arrival| arrival.base == end.base) {
            return false;
        }
        let heading = (to - from).xz().normalize_or_zero();
        for index in 0..self.legs.len() {
            let leg = self.legs[index];
            if leg.distances[1] - leg.distances[0] >= SHORTEST {
                *boxes = boxes.saturating_add(self.add_leg(space, gait, from.xz(), heading, leg));
            }
        }
        self.drop_gaps(gait);
        true
    }

    /// Returns its cost.
    fn add_leg(&mut self, space: &OpenSpace, gait: &Gait, from: DVec2, heading: DVec2, leg: Leg) -> u32 {
        let ([start, end], solids) = (leg.distances, space.solids());
        let entry = (from + heading * start - (leg.block << BLOCK_SHIFT).xz().as_dvec2()).as_vec2();
        let line = Line::new(entry, heading.as_vec2(), (end - start) as f32);
        let (mut facets, mut may_lack_facets) = (0, false);
        self.cuts.clear();
        for y in blocks_of_band(gait, leg.base) {
            let (heights, origin) =
                (heights_of_band(gait, leg.base, y), DVec2::new(start, f64::from(y << BLOCK_SHIFT)));
            may_lack_facets |= solids.has_bare_voxels(leg.block.with_y(y));
            solids.for_each(leg.block.with_y(y), |_, bricks| {
                facets += bricks.facets.len() as u32;
                for cut in bricks
                    .facets
                    .iter()
                    .filter(|facet| line.columns.meets(facet))
                    .filter_map(|facet| line.cut(facet, heights))
                {
                    self.cuts.push(Stretch(cut.map(|end| end.as_dvec2() + origin)));
                }
            });
        }
        if self.cuts.is_empty() || may_lack_facets {
            return self.add_samples(space, gait, from, heading, leg);
        }
        self.add_highest_cuts(leg.distances);
        1 + facets / 16
    }

    /// From each end of a cut to the next, the floor is the highest cut there.
    fn add_highest_cuts(&mut self, [mut at, end]: [f64; 2]) {
        while at < end - SHORTEST {
            let ends = self.cuts.iter().flat_map(|cut| cut.0).map(|point| point.x);
            let mut next = ends.filter(|&distance| distance > at + SHORTEST).fold(end, f64::min);
            let (first, middle) = (at + SHORTEST, at.midpoint(next));
            let under = self.cuts.iter().filter(|cut| cut.0[0].x <= middle && middle <= cut.0[1].x);
            if let Some(&highest) = under.clone().max_by(|a, b| a.at(first).y.total_cmp(&b.at(first).y)) {
                // Where a ramp sinks into a floor, the two cross with no end there.
                for other in under {
                    let [lead, lag] =
                        [first, next].map(|distance| highest.at(distance).y - other.at(distance).y);
                    if lag < -STRAIGHT {
                        next = first + (next - first) * lead / (lead - lag);
                    }
                }
                self.push(Stretch([highest.at(at), highest.at(next)]));
            }
            at = next;
        }
    }

    /// Where voxels may be all that is known, the floor is looked up about once a column. Returns the cost.
    fn add_samples(&mut self, space: &OpenSpace, gait: &Gait, from: DVec2, heading: DVec2, leg: Leg) -> u32 {
        let [start, end] = leg.distances;
        let (first, count) = (start + SHORTEST / 4.0, (end - start) as u32 + 1);
        let spacing = (end - start - SHORTEST / 2.0) / f64::from(count);
        let sample = |at: f64| DVec2::new(at, space.floor_height(gait, from + heading * at, leg.base));
        let (mut last, mut cost) = (sample(first), count);
        self.push_sample(last);
        for index in 1..=count {
            let next = sample(first + f64::from(index) * spacing);
            // A line that is hung over a step must know where its edge is, so that is found by bisection.
            let mut sides = [last, next];
            while (sides[1].y - sides[0].y).abs() > LEAST_STEP && sides[1].x - sides[0].x > 2.0 * SHORTEST {
                let middle = sample(sides[0].x.midpoint(sides[1].x));
                let is_past_edge = (middle.y - sides[0].y).abs() > (middle.y - sides[1].y).abs();
                sides[usize::from(is_past_edge)] = middle;
                cost += 1;
            }
            for point in [sides[0], sides[1], next] {
                self.push_sample(point);
            }
            last = next;
        }
        cost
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

/// A leg, relative to its block.
struct Line {
    start: Vec2,
    heading: Vec2,
    length: f32,
    /// The box around it.
    columns: ColumnRange,
}

impl Line {
    fn new(start: Vec2, heading: Vec2, length: f32) -> Self {
        let end = start + heading * length;
        let columns = ColumnRange::new(start.min(end).as_ivec2(), start.max(end).as_ivec2());
        Self { start, heading, length, columns }
    }

    /// The part of the line over a facet that lies between two heights.
    #[inline]
    fn cut(&self, facet: &Facet, [low, high]: [f32; 2]) -> Option<[Vec2; 2]> {
        // Most facets that are near are the underside of the floor, or in another storey.
        let [least, greatest] = facet.height_range();
        if greatest < low || least > high {
            return None;
        }
        let (height, rise) = (facet.height_at(self.start), Vec2::from(facet.slope).dot(self.heading));
        let edges = facet
            .half_planes()
            .map(|(normal, offset)| (normal.dot(self.start) + offset, normal.dot(self.heading)));
        let [mut enter, mut leave] = [0.0, self.length];
        for (inside, rate) in edges.into_iter().chain([(height - low, rise), (high - height, -rise)]) {
            if rate > 0.0 {
                enter = enter.max(-inside / rate);
            } else if rate < 0.0 {
                leave = leave.min(-inside / rate);
            } else if inside < 0.0 {
                return None;
            }
        }
        (enter < leave).then(|| [enter, leave].map(|distance| Vec2::new(distance, height + rise * distance)))
    }
}
