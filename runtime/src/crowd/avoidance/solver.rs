//! Finds the velocity nearest to a wish that keeps to some limits.
//!
//! This is Hildreth's method, which physics engines know as sequential impulses. Each limit in turn pushes the
//! velocity to its plane, or takes back what it has pushed too much. It serves two dimensions and three alike,
//! and where the limits contradict each other the later ones win.

use glam::Vec3;

const PASSES: usize = 4;
/// It has room for so many from the start.
const USUAL_LIMITS: usize = 64;
/// A pass that changes the velocity by less than this share of the top speed is the last.
const SETTLED: f32 = 0.01;

/// A half-space of velocities: those whose part along `normal` is at least `least`.
#[derive(Clone, Copy)]
pub struct Limit {
    /// A unit vector.
    pub normal: Vec3,
    pub least: f32,
}

pub struct Solver {
    /// Each with how far it has pushed the velocity.
    limits: Vec<(Limit, f32)>,
    velocity: Vec3,
}

impl Default for Solver {
    fn default() -> Self {
        Self { limits: Vec::with_capacity(USUAL_LIMITS), velocity: Vec3::ZERO }
    }
}

impl Solver {
    #[inline]
    pub fn begin(&mut self, wish: Vec3) {
        self.limits.clear();
        self.velocity = wish;
    }

    /// Adds to the wish.
    pub fn push(&mut self, velocity: Vec3) {
        self.velocity += velocity;
    }

    #[inline]
    pub fn add(&mut self, limit: Limit) {
        self.limits.push((limit, 0.0));
    }

    /// More limits can be added afterwards. It then goes on from where it was.
    #[inline]
    pub fn solve(&mut self, speed: f32) -> Vec3 {
        for _ in 0..PASSES {
            let mut change = 0.0;
            for (limit, pushed) in &mut self.limits {
                let push = limit.least - limit.normal.dot(self.velocity);
                if push <= 0.0 && *pushed == 0.0 {
                    continue;
                }
                let push = push.max(-*pushed);
                *pushed += push;
                self.velocity += limit.normal * push;
                change += push.abs();
            }
            if change <= SETTLED * speed {
                break;
            }
        }
        self.velocity.clamp_length_max(speed)
    }
}
