//! How bots behave, judged from their positions alone.

use glam::Vec3;

use crate::movers::{Movers, RADIUS, TICK};

/// Walkers that are this many metres above each other are on different storeys.
const STOREY: f32 = 1.5;
/// A bot that is slower, in metres a second, is standing, and has no direction.
const STANDING: f32 = 0.1;
/// A change of direction by more than this many degrees in one tick is a jerk.
const JERK: f32 = 45.0;

pub struct Manners {
    is_on_foot: bool,
    /// As last seen.
    pub positions: Vec<Vec3>,
    velocities: Vec<Vec3>,
    /// The least distance between two bots, in metres.
    nearest: f32,
    jerks: usize,
    metres: f64,
    /// Of all bots together.
    seconds: f64,
}

impl Manners {
    pub fn new(is_on_foot: bool) -> Self {
        let (positions, velocities) = (Vec::new(), Vec::new());
        Self {
            is_on_foot,
            positions,
            velocities,
            nearest: f32::INFINITY,
            jerks: 0,
            metres: 0.0,
            seconds: 0.0,
        }
    }

    /// Starts to watch some bots, and keeps the totals.
    pub fn begin(&mut self, movers: &dyn Movers, count: usize) {
        self.positions = (0..count).map(|bot| movers.position(bot)).collect();
        self.velocities = vec![Vec3::ZERO; count];
    }

    /// Call after each tick.
    pub fn watch(&mut self, movers: &dyn Movers) {
        for bot in 0..self.positions.len() {
            let position = movers.position(bot);
            let (velocity, before) = (self.flat(position - self.positions[bot]) / TICK, self.velocities[bot]);
            let is_moving = velocity.length().min(before.length()) > STANDING;
            self.jerks += usize::from(is_moving && velocity.angle_between(before) > JERK.to_radians());
            self.metres += f64::from(velocity.length() * TICK);
            self.seconds += f64::from(TICK);
            self.positions[bot] = position;
            self.velocities[bot] = velocity;
        }
        self.measure_pairs();
    }

    /// A sweep along x.
    fn measure_pairs(&mut self) {
        let mut sorted = self.positions.clone();
        sorted.sort_unstable_by(|a, b| a.x.total_cmp(&b.x));
        for (index, &one) in sorted.iter().enumerate() {
            for &other in &sorted[index + 1..] {
                if other.x - one.x >= self.nearest {
                    break;
                }
                if !self.is_on_foot || (other.y - one.y).abs() < STOREY {
                    self.nearest = self.nearest.min(self.flat(other - one).length());
                }
            }
        }
    }

    /// For walkers, as seen from above.
    pub fn flat(&self, offset: Vec3) -> Vec3 {
        if self.is_on_foot { offset.with_y(0.0) } else { offset }
    }

    /// The nearest that two bots came, in percent of the sum of their radii.
    pub fn nearest_percent(&self) -> f32 {
        100.0 * self.nearest / (2.0 * RADIUS)
    }

    /// Of one bot.
    pub fn jerks_a_minute(&self) -> f64 {
        60.0 * self.jerks as f64 / self.seconds
    }

    pub fn mean_speed(&self) -> f64 {
        self.metres / self.seconds
    }
}
