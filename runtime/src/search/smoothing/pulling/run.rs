//! A few bends of a flyer's line, and the ways in which they can move together.

use glam::DVec3;

use crate::space::OpenSpace;

/// The most bends that move together.
pub const LONGEST_RUN: usize = 4;

/// Some bends in a row, with the points before and after them.
#[derive(Clone, Copy)]
pub struct Run {
    points: [DVec3; LONGEST_RUN + 2],
    count: usize,
}

impl Run {
    pub fn of(points: &[DVec3]) -> Self {
        let mut run = Self { points: [DVec3::ZERO; LONGEST_RUN + 2], count: points.len() };
        run.points[..points.len()].copy_from_slice(points);
        run
    }

    pub fn points(&self) -> &[DVec3] {
        &self.points[..self.count]
    }

    /// With the bends at their best along an axis, and how long it is then.
    pub fn unfolded(mut self, axis: usize) -> (Self, f64) {
        let (mut across, mut covered) = (DVec3::ONE, [0.0; LONGEST_RUN + 2]);
        across[axis] = 0.0;
        for index in 1..self.count {
            covered[index] =
                covered[index - 1] + ((self.points[index] - self.points[index - 1]) * across).length();
        }
        let (last, from) = (self.count - 1, self.points[0][axis]);
        let rise = self.points[last][axis] - from;
        for index in 1..last {
            self.points[index][axis] = from + rise * covered[index] / (covered[last] + 1e-9);
        }
        (self, (rise * rise + covered[last] * covered[last]).sqrt())
    }

    /// Turned about its chord, and drawn towards that to a share of its distance. `tangent` is that of half the angle,
    /// which gives the sine and the cosine alike on every platform.
    pub fn rolled(mut self, tangent: f64, share: f64) -> Self {
        let squared = tangent * tangent;
        let (cosine, sine) = ((1.0 - squared) / (1.0 + squared), 2.0 * tangent / (1.0 + squared));
        let from = self.points[0];
        let along = (self.points[self.count - 1] - from).normalize_or_zero();
        for point in &mut self.points[1..self.count - 1] {
            let aside = (*point - from).reject_from_normalized(along);
            *point += (aside * cosine + along.cross(aside) * sine) * share - aside;
        }
        self
    }

    /// With the bends a share of the way to those of `best`, if it is clear then.
    pub fn moved(mut self, space: &OpenSpace, best: &Self, share: f64, boxes: &mut u32) -> Option<Self> {
        for index in 1..self.count - 1 {
            self.points[index] = space.rounded(self.points[index].lerp(best.points[index], share));
        }
        // What is in the way is mostly right at a bend, so the tests start there.
        let mut onwards = self.points()[1..].windows(2);
        let is_clear = onwards.all(|pair| space.sees_counting(pair[0], pair[1], boxes))
            && space.sees_counting(self.points[1], self.points[0], boxes);
        is_clear.then_some(self)
    }
}

pub fn length_of(line: &[DVec3]) -> f64 {
    line.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}
