//! A walker's taut line up to a portal: the state of the funnel algorithm (Lee and Preparata).
//!
//! From the *root*, the last corner that the line is sure to turn at, a chain of corners leads to each end of the
//! portal. A plain search keeps only the first of each. Among areas the polygons are small and the chains long, and
//! a way that seemed cheaper than it is would crowd out the right one.
//!
//! ```text
//!                 o  left end
//!            _ o'
//!   root o-'      |  portal
//!         '- o ---o  right end
//! ```

use glam::Vec2;

/// The most corners of a chain. When there are more, the last but one is forgotten.
const CORNERS: usize = 5;
/// A point that is less than this many voxels out of view counts as in it. Otherwise rounding could hide one on a
/// portal that is seen edge on, and its way would go by the far end.
const GRAZING: f32 = 0.05;
/// The way that the left chain bends, and the right one.
const SIGNS: [f32; 2] = [1.0, -1.0];

#[derive(Debug, Clone, Copy)]
pub struct Taut {
    pub root: Vec2,
    /// Of the line up to the root.
    pub length: f32,
    /// The left end and the right one.
    pub portal: [Vec2; 2],
    chains: [[Vec2; CORNERS]; 2],
    counts: [u8; 2],
}

/// Whether a line from `from` has to bend round a corner of this side to get to `to`.
#[inline(always)]
fn hides(side: usize, [from, corner, to]: [Vec2; 3]) -> bool {
    let towards = corner - from;
    SIGNS[side] * towards.perp_dot(to - from) > GRAZING * towards.abs().element_sum()
}

impl Taut {
    pub fn starting_at(root: Vec2) -> Self {
        Self { root, length: 0.0, portal: [root; 2], chains: [[root; CORNERS]; 2], counts: [0; 2] }
    }

    /// Goes on to the next portal.
    #[inline(always)]
    pub fn pass(&mut self, portal: [Vec2; 2]) {
        for (side, end) in portal.into_iter().enumerate() {
            if end != self.portal[side] {
                self.add(side, end);
            }
        }
        self.portal = portal;
    }

    #[inline(always)]
    fn add(&mut self, side: usize, end: Vec2) {
        let (chain, mut count) = (&self.chains[side], usize::from(self.counts[side]));
        while count > 0
            && !hides(side, [if count > 1 { chain[count - 2] } else { self.root }, chain[count - 1], end])
        {
            count -= 1;
        }
        let other = 1 - side;
        while count == 0 && self.counts[other] > 0 && hides(other, [self.root, self.chains[other][0], end]) {
            self.length += self.root.distance(self.chains[other][0]);
            self.root = self.chains[other][0];
            self.chains[other].copy_within(1.., 0);
            self.counts[other] -= 1;
        }
        count = count.min(CORNERS - 1);
        self.chains[side][count] = end;
        self.counts[side] = count as u8 + 1;
    }

    /// The last corner on the way to a point on the portal or in the polygon beyond, and the length up to there.
    #[inline(always)]
    pub fn turning_for(&self, point: Vec2) -> (Vec2, f32) {
        let (mut last, mut length) = (self.root, self.length);
        for (side, chain) in self.chains.iter().enumerate() {
            for &corner in &chain[..usize::from(self.counts[side])] {
                if !hides(side, [last, corner, point]) {
                    break;
                }
                length += last.distance(corner);
                last = corner;
            }
            if last != self.root {
                break;
            }
        }
        (last, length)
    }

    /// The length of the way to such a point.
    #[inline(always)]
    pub fn length_to(&self, point: Vec2) -> f32 {
        let (corner, length) = self.turning_for(point);
        length + corner.distance(point)
    }

    /// No way to the portal is shorter than this.
    #[inline(always)]
    pub fn length_to_nearest(&self) -> f32 {
        let [left, right] = self.portal;
        self.length
            + self
                .root
                .distance(self.on_portal((self.root - left).dot(right - left) / left.distance_squared(right)))
    }

    /// The shortest way through the portal to a goal: where it crosses, and its length up to there.
    #[inline(always)]
    pub fn crossing_for(&self, goal: Vec2) -> (Vec2, f32) {
        let (left, along) = (self.portal[0], self.portal[1] - self.portal[0]);
        // A goal on the near side is as far as its mirror image beyond the portal.
        let behind = along.perp_dot(goal - left).min(0.0);
        let goal =
            if behind < 0.0 { goal - along.perp() * (2.0 * behind / along.length_squared()) } else { goal };
        let (corner, length) = self.turning_for(goal);
        let crossing =
            self.on_portal((corner - left).perp_dot(goal - corner) / along.perp_dot(goal - corner));
        (crossing, length + corner.distance(crossing))
    }

    /// A share that is no number gives the left end.
    #[inline(always)]
    fn on_portal(&self, share: f32) -> Vec2 {
        self.portal[0].lerp(self.portal[1], if share > 0.0 { share.min(1.0) } else { 0.0 })
    }
}
