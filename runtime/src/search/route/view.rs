//! What a walker's taut line has in view of a portal, which is the state of the funnel algorithm.
//!
//! The *root* is the last corner that the line has turned at, and two points bound the view from there.
//!
//! ```text
//!            left   .  '  |
//!     root o  '           | portal
//!              '  .       |
//!            right    ' . |
//! ```

use std::hint::select_unpredictable;

use glam::Vec2;

/// A second corner gives way to a third if the tangent of the angle between them is at most this.
const SLIGHT_BEND: f32 = 0.05;

/// Points are in voxels from the corner of the start's chunk, so that `f32` is precise anywhere in a map.
#[derive(Debug, Clone, Copy)]
pub struct View {
    root: Vec2,
    /// The length of the way to the root.
    cost: f32,
    left: Vec2,
    right: Vec2,
    /// Past the left bound and the right one, the corner that the line would turn at next, or else that bound again.
    /// A funnel keeps all of those, but a third seldom matters before the line has turned.
    seconds: [Vec2; 2],
    /// The left end and the right one.
    pub portal: [Vec2; 2],
}

enum Side {
    Left,
    Right,
}

impl View {
    /// With both bounds at the root, everything is in view.
    pub fn all_around(root: Vec2) -> Self {
        Self { root, cost: 0.0, left: root, right: root, seconds: [root; 2], portal: [root; 2] }
    }

    /// Narrowed to the next portal. If that is wholly out of view, the line turns at the bound that hides it.
    #[inline(always)]
    pub fn through(mut self, next: [Vec2; 2]) -> Self {
        if let Some(side) = self.side_hiding(next) {
            self = self.turned_at(side);
            // Round a bend, an end of this portal can hide it still. From there all the polygon is in view.
            if let Some(side) = self.side_hiding(next) {
                self = self.turned_at(side);
                if let Some(side) = self.side_hiding(next) {
                    let Self { root, cost, .. } = self.turned_at(side);
                    return Self { root, cost, left: next[0], right: next[1], seconds: next, portal: next };
                }
            }
        }
        let ([left, right], root) = (next, self.root);
        let narrows = [
            (self.left - root).perp_dot(left - root) <= 0.0,
            (self.right - root).perp_dot(right - root) >= 0.0,
        ];
        // An oblique wall has a corner in each chunk. Those would fill the view, and hide the one at its end.
        let replaces = |second: Vec2, end: Vec2, sign: f32| {
            sign * second.perp_dot(end) <= SLIGHT_BEND * second.dot(end).max(0.0)
        };
        let is_second = [
            replaces(self.seconds[0] - self.left, left - self.left, 1.0),
            replaces(self.seconds[1] - self.right, right - self.right, -1.0),
        ];
        for side in 0..2 {
            self.seconds[side] =
                select_unpredictable(narrows[side] | is_second[side], next[side], self.seconds[side]);
        }
        self.left = select_unpredictable(narrows[0], left, self.left);
        self.right = select_unpredictable(narrows[1], right, self.right);
        Self { portal: next, ..self }
    }

    #[inline(always)]
    fn side_hiding(&self, [left, right]: [Vec2; 2]) -> Option<Side> {
        let [to_left, to_right, left, right] = [self.left, self.right, left, right].map(|at| at - self.root);
        let (crosses_left, crosses_right) = (to_left.perp_dot(right) > 0.0, to_right.perp_dot(left) < 0.0);
        // A portal that passes behind the root can cross both bounds. Its other end then tells the side.
        if crosses_left && (!crosses_right || to_left.perp_dot(left) >= 0.0) {
            Some(Side::Left)
        } else if crosses_right && (!crosses_left || to_right.perp_dot(right) <= 0.0) {
            Some(Side::Right)
        } else {
            None
        }
    }

    #[inline(always)]
    fn turned_at(self, side: Side) -> Self {
        let (root, left, right) = match side {
            Side::Left => (self.left, self.seconds[0], self.portal[1]),
            Side::Right => (self.right, self.portal[0], self.seconds[1]),
        };
        Self { root, cost: self.cost + self.root.distance(root), left, right, seconds: self.portal, ..self }
    }

    /// The length of the way to a point on the portal or beyond it.
    #[inline(always)]
    pub fn length_to(&self, point: Vec2) -> f32 {
        let (corner, cost) = self.last_corner(point);
        cost + corner.distance(point)
    }

    /// The same if no corner hides the point.
    #[inline(always)]
    pub fn least_length_to(&self, point: Vec2) -> f32 {
        self.cost + self.root.distance(point)
    }

    /// The shortest way through the portal to the goal: where it crosses, and its length up to there.
    #[inline(always)]
    pub fn measure(&self, mut goal: Vec2) -> (Vec2, f32) {
        let [left, right] = self.portal;
        let along = right - left;
        // A goal on the near side is as far as its mirror image beyond the portal.
        let beyond = along.perp_dot(goal - left);
        if beyond < 0.0 {
            goal -= along.perp() * (2.0 * beyond / along.length_squared());
        }
        let (from, cost) = self.last_corner(goal);
        let heading = goal - from;
        let share = (from - left).perp_dot(heading) / along.perp_dot(heading);
        // A line along the portal gives no number, and then any point of it will do.
        let crossing = left + along * if share > 0.0 { share.min(1.0) } else { 0.0 };
        (crossing, cost + from.distance(crossing))
    }

    /// That of the way to a point, and the length up to it.
    #[inline(always)]
    fn last_corner(&self, point: Vec2) -> (Vec2, f32) {
        let (to_left, to_right, ahead) = (self.left - self.root, self.right - self.root, point - self.root);
        let (is_left, is_right) = (to_left.perp_dot(ahead) > 0.0, to_right.perp_dot(ahead) < 0.0);
        let (bound, second, sign) = select_unpredictable(
            is_left,
            (self.left, self.seconds[0], 1.0),
            (self.right, self.seconds[1], -1.0),
        );
        let is_hidden = is_left | is_right;
        let first = select_unpredictable(is_hidden, bound, self.root);
        let last = select_unpredictable(
            is_hidden & (sign * (second - bound).perp_dot(point - bound) > 0.0),
            second,
            first,
        );
        (last, self.cost + self.root.distance(first) + first.distance(last))
    }
}
