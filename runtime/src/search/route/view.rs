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

use glam::Vec2;

/// Points are in voxels from the corner of the start's chunk, so that `f32` is precise anywhere in a map.
#[derive(Debug, Clone, Copy)]
pub struct View {
    root: Vec2,
    /// The length of the way to the root.
    cost: f32,
    left: Vec2,
    right: Vec2,
    /// The left end and the right one.
    portal: [Vec2; 2],
}

impl View {
    /// With both bounds at the root, everything is in view.
    pub fn all_around(root: Vec2) -> Self {
        Self { root, cost: 0.0, left: root, right: root, portal: [root; 2] }
    }

    /// Narrowed to the next portal. If that is wholly out of view, the line turns at the bound that hides it.
    #[inline(always)]
    pub fn through(mut self, next: [Vec2; 2]) -> Self {
        if let Some(corner) = self.bound_hiding(next) {
            self = self.turned_at(corner, self.portal);
            // Round a bend, an end of this portal can hide it still. From there all the polygon is in view.
            if let Some(corner) = self.bound_hiding(next) {
                return self.turned_at(corner, next).with_portal(next);
            }
        }
        let ([left, right], root) = (next, self.root);
        if (self.left - root).perp_dot(left - root) <= 0.0 {
            self.left = left;
        }
        if (self.right - root).perp_dot(right - root) >= 0.0 {
            self.right = right;
        }
        self.with_portal(next)
    }

    #[inline(always)]
    fn bound_hiding(&self, [left, right]: [Vec2; 2]) -> Option<Vec2> {
        let [to_left, to_right, left, right] = [self.left, self.right, left, right].map(|at| at - self.root);
        if to_left.perp_dot(right) > 0.0 && to_left.perp_dot(left) >= 0.0 {
            Some(self.left)
        } else if to_right.perp_dot(left) < 0.0 && to_right.perp_dot(right) <= 0.0 {
            Some(self.right)
        } else {
            None
        }
    }

    #[inline(always)]
    fn turned_at(self, corner: Vec2, [left, right]: [Vec2; 2]) -> Self {
        Self { root: corner, cost: self.cost + self.root.distance(corner), left, right, ..self }
    }

    #[inline(always)]
    fn with_portal(self, portal: [Vec2; 2]) -> Self {
        Self { portal, ..self }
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
        let (mut from, mut cost) = (self.root, self.cost);
        let (to_left, to_right, to_goal) = (self.left - from, self.right - from, goal - from);
        if to_left.perp_dot(to_goal) > 0.0 {
            from = self.left;
            cost += to_left.length();
        } else if to_right.perp_dot(to_goal) < 0.0 {
            from = self.right;
            cost += to_right.length();
        }
        let heading = goal - from;
        let share = (from - left).perp_dot(heading) / along.perp_dot(heading);
        // A line along the portal gives no number, and then any point of it will do.
        let crossing = left + along * if share > 0.0 { share.min(1.0) } else { 0.0 };
        (crossing, cost + from.distance(crossing))
    }
}
