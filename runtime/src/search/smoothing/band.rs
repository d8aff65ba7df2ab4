//! Moves a flight off the ground and away from walls, as far as that is worth the detour.
//!
//! This is an elastic band (Quinlan and Khatib, "Elastic Bands", 1993). A unit of length costs its rate plus a
//! *penalty*, which grows with the square of how much room is lacking there.
//!
//! 1. The taut line is cut into short segments.
//! 2. Sweeps move each point to where its two segments cost less. A move that is blocked is not made, so the line
//!    still passes a low door.
//! 3. A stretch is replaced by its chord where that costs hardly more, and else split at its farthest point, as in
//!    Douglas and Peucker's method.

use glam::DVec3;

use super::pulling::length_of;
use super::room::{Penalty, Wishes};
use crate::space::OpenSpace;

/// Points are this share of the least wish apart, and at least so many voxels.
const PITCH_SHARE: f64 = 0.6;
const LEAST_PITCH: f64 = 3.0;
/// A longer flight gets a wider pitch.
const MOST_POINTS: f64 = 2048.0;
const MOST_SWEEPS: u32 = 10;
/// A move of less than this share of the pitch is not worth its sight tests.
const LEAST_MOVE: f64 = 0.03;
/// A chord may cost this share of the pitch more than its stretch.
const CHORD_SLACK: f64 = 0.15;
/// Mean rates that differ by this factor are the same but for rounding.
const SAME_RATE: f64 = 1.0001;

#[derive(Clone, Copy)]
struct Point {
    at: DVec3,
    penalty: Penalty,
    /// The mean rate of the segment that ends here.
    rate: f64,
    /// Whether it or a neighbour has moved since it was last tried.
    is_restless: bool,
}

#[derive(Clone, Copy, Default)]
enum Phase {
    /// The segment of the taut line, the piece of it that is next, and the index of the point at its start.
    Cut {
        segment: usize,
        piece: u32,
        start: usize,
    },
    Sweep {
        sweep: u32,
        index: usize,
    },
    /// Picks the next chord.
    #[default]
    Simplify,
    /// Adds up a chord's cost, a piece at a time. `penalty` is that at the piece's start.
    Weigh {
        piece: usize,
        penalty: f64,
        rate: f64,
        left: f64,
    },
}

#[derive(Default)]
pub struct Band {
    phase: Phase,
    wishes: Wishes,
    pitch: f64,
    points: Vec<Point>,
    /// The last point that is in the new line, and those that will be, the next last.
    kept: usize,
    ahead: Vec<usize>,
}

impl Band {
    pub fn begin(&mut self, wishes: Wishes, line: &[DVec3]) {
        let length = length_of(line);
        self.wishes = wishes;
        self.pitch = (PITCH_SHARE * wishes.least()).max(LEAST_PITCH).max(length / MOST_POINTS);
        self.points.clear();
        self.phase = Phase::Cut { segment: 0, piece: 1, start: 0 };
    }

    /// Does one small step, and adds the boxes that it looked at to `boxes`. True once `line` is the new one.
    pub fn step(&mut self, space: &OpenSpace, line: &mut Vec<DVec3>, boxes: &mut u32) -> bool {
        self.phase = match self.phase {
            Phase::Cut { segment, piece, start } => match line[segment..] {
                [from, to, ..] => self.cut(space, [from, to], (segment, piece, start), boxes),
                _ if self.points.iter().all(|point| point.penalty.cost == 0.0) => return true,
                _ => Phase::Sweep { sweep: 0, index: 1 },
            },
            Phase::Sweep { sweep, index } => self.sweep(space, line, (sweep, index), boxes),
            Phase::Simplify => match self.ahead.last() {
                Some(&end) => self.try_chord(space, line, end, boxes),
                None => return true,
            },
            Phase::Weigh { piece, penalty, rate, left } => {
                self.weigh(space, line, (piece, penalty, rate, left), boxes)
            }
        };
        false
    }

    fn add(&mut self, space: &OpenSpace, at: DVec3, rate: f64, boxes: &mut u32) {
        self.points.push(Point {
            at,
            penalty: self.wishes.penalty(space, at, boxes),
            rate,
            is_restless: true,
        });
    }

    fn cut(
        &mut self,
        space: &OpenSpace,
        [from, to]: [DVec3; 2],
        (segment, piece, start): (usize, u32, usize),
        boxes: &mut u32,
    ) -> Phase {
        if self.points.is_empty() {
            self.add(space, from, 1.0, boxes);
        }
        let (pieces, last) = ((from.distance(to) / self.pitch).ceil() as u32, self.points.len() - 1);
        // A taut line grazes corners, so a point that is rounded off it can be out of sight.
        if piece < pieces {
            let at = space.rounded(from.lerp(to, f64::from(piece) / f64::from(pieces)));
            if let Some(rate) = space.rate_between(self.points[last].at, at, boxes) {
                self.add(space, at, rate, boxes);
            }
            return Phase::Cut { segment, piece: piece + 1, start };
        }
        let rate = space.rate_between(self.points[last].at, to, boxes);
        if rate.is_none() && last > start {
            self.points.pop();
            return Phase::Cut { segment, piece, start };
        }
        self.add(space, to, rate.unwrap_or(1.0), boxes);
        Phase::Cut { segment: segment + 1, piece: 1, start: last + 1 }
    }

    fn sweep(
        &mut self,
        space: &OpenSpace,
        line: &mut Vec<DVec3>,
        (sweep, index): (u32, usize),
        boxes: &mut u32,
    ) -> Phase {
        let last = self.points.len() - 1;
        if let Some(index) = (index..last).find(|&index| self.points[index].is_restless) {
            self.points[index].is_restless = false;
            self.relax(space, index, boxes);
            return Phase::Sweep { sweep, index: index + 1 };
        }
        if index > 1 && sweep + 1 < MOST_SWEEPS {
            return Phase::Sweep { sweep: sweep + 1, index: 1 };
        }
        line.truncate(1);
        self.kept = 0;
        self.ahead.clear();
        self.ahead.push(last);
        Phase::Simplify
    }

    /// Takes a step of Newton's method across the line. If that fails, it tries its level part, its upright part
    /// and a third of it.
    fn relax(&mut self, space: &OpenSpace, index: usize, boxes: &mut u32) {
        let [before, point, after] = [index - 1, index, index + 1].map(|index| self.points[index]);
        let (mut force, mut stiffness) = (DVec3::ZERO, DVec3::ZERO);
        for (other, rate) in [(before, point.rate), (after, after.rate)] {
            let length = other.at.distance(point.at).max(0.5);
            let tension = (rate + (other.penalty.cost + point.penalty.cost) / 2.0) / length;
            force += (other.at - point.at) * tension + point.penalty.push * length / 2.0;
            stiffness += tension + point.penalty.stiffness * length / 2.0;
        }
        // Sliding along the line would only bunch the points up where there is room.
        let along = (after.at - before.at).normalize_or_zero();
        let shift = (force.reject_from_normalized(along) / stiffness).clamp_length_max(2.0 * self.pitch);
        let mut tried = DVec3::ZERO;
        for part in [shift, shift.with_y(0.0), DVec3::Y * shift.y, shift / 3.0] {
            let is_worth_trying = part.length().min(part.distance(tried)) > LEAST_MOVE * self.pitch;
            if is_worth_trying && self.try_move(space, index, space.rounded(point.at + part), boxes) {
                return;
            }
            tried = shift;
        }
    }

    fn try_move(&mut self, space: &OpenSpace, index: usize, at: DVec3, boxes: &mut u32) -> bool {
        let old = [index - 1, index, index + 1].map(|index| self.points[index]);
        let Some(rate) = space.rate_between(old[0].at, at, boxes) else { return false };
        let Some(onward) = space.rate_between(at, old[2].at, boxes) else { return false };
        let moved = Point { at, penalty: self.wishes.penalty(space, at, boxes), rate, is_restless: true };
        let new = [old[0], moved, Point { rate: onward, ..old[2] }];
        if cost_of(&new) >= cost_of(&old) || mean_rate(&new) > mean_rate(&old) * SAME_RATE {
            return false;
        }
        self.points[index - 1..=index + 1]
            .copy_from_slice(&new.map(|point| Point { is_restless: true, ..point }));
        true
    }

    fn try_chord(&mut self, space: &OpenSpace, line: &mut Vec<DVec3>, end: usize, boxes: &mut u32) -> Phase {
        let stretch = &self.points[self.kept..=end];
        if stretch.len() == 2 {
            return self.keep_chord(line);
        }
        *boxes += stretch.len() as u32 / 8;
        match space.rate_between(stretch[0].at, self.points[end].at, boxes) {
            Some(rate) if rate <= mean_rate(stretch) * SAME_RATE => {
                let left = cost_of(stretch) + CHORD_SLACK * self.pitch;
                Phase::Weigh { piece: 1, penalty: stretch[0].penalty.cost, rate, left }
            }
            _ => self.split_chord(),
        }
    }

    fn weigh(
        &mut self,
        space: &OpenSpace,
        line: &mut Vec<DVec3>,
        (piece, before, rate, left): (usize, f64, f64, f64),
        boxes: &mut u32,
    ) -> Phase {
        let end = self.ahead[self.ahead.len() - 1];
        let (from, to, pieces) = (self.points[self.kept].at, self.points[end].at, end - self.kept);
        let length = from.distance(to) / pieces as f64;
        let penalty = self.wishes.penalty(space, from.lerp(to, piece as f64 / pieces as f64), boxes).cost;
        let left = left - length * (rate + (before + penalty) / 2.0);
        if left < length * rate * (pieces - piece) as f64 {
            self.split_chord()
        } else if piece == pieces {
            self.keep_chord(line)
        } else {
            Phase::Weigh { piece: piece + 1, penalty, rate, left }
        }
    }

    fn keep_chord(&mut self, line: &mut Vec<DVec3>) -> Phase {
        self.kept = self.ahead.pop().unwrap_or_default();
        line.push(self.points[self.kept].at);
        Phase::Simplify
    }

    fn split_chord(&mut self) -> Phase {
        let (from, end) = (self.points[self.kept].at, self.ahead[self.ahead.len() - 1]);
        let along = (self.points[end].at - from).normalize_or_zero();
        let aside =
            |&index: &usize| (self.points[index].at - from).reject_from_normalized(along).length_squared();
        self.ahead.extend((self.kept + 1..end).max_by(|a, b| aside(a).total_cmp(&aside(b))));
        Phase::Simplify
    }
}

/// With the penalties.
fn cost_of(points: &[Point]) -> f64 {
    let cost = |pair: &[Point]| {
        pair[0].at.distance(pair[1].at) * (pair[1].rate + (pair[0].penalty.cost + pair[1].penalty.cost) / 2.0)
    };
    points.windows(2).map(cost).sum()
}

fn mean_rate(points: &[Point]) -> f64 {
    let segments = points.windows(2).map(|pair| (pair[0].at.distance(pair[1].at), pair[1].rate));
    let cost: f64 = segments.clone().map(|(length, rate)| length * rate).sum();
    cost / segments.map(|(length, _)| length).sum::<f64>().max(f64::MIN_POSITIVE)
}
