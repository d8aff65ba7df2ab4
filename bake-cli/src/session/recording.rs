//! Where a bot has been, in few samples.
//!
//! The latest sample moves on for as long as a steady line to it from the one before passes near every place
//! between them. Each such place narrows the velocities that the line may have, so none needs to be kept. This is
//! swinging-door compression.

use glam::DVec3;

/// How far a played-back bot may be from where it was, in metres along each axis. Jitter still shows.
const TOLERANCE: f64 = 0.002;

#[derive(Default)]
pub struct Recording {
    pub id: String,
    pub radius: f32,
    /// In seconds, one for each point.
    pub times: Vec<f64>,
    pub points: Vec<[f32; 3]>,
    /// Whether the bot was removed at the last of them.
    pub is_removed: bool,
    /// The least and the greatest velocity of a line from the last sample but one. `None` if there is no line.
    velocities: Option<[DVec3; 2]>,
}

impl Recording {
    pub fn new(id: &str) -> Self {
        Self { id: id.to_owned(), ..Self::default() }
    }

    /// Times must not go back. A second place at one time is a jump.
    pub fn add(&mut self, time: f64, point: [f32; 3]) {
        if self.times.last() == Some(&time) && self.points.last() == Some(&point) {
            return;
        }
        let count = self.times.len();
        if let Some([least, greatest]) = self.velocities
            && let Some([low, high]) = self.velocities_from(count - 2, time, point)
            && low.midpoint(high).clamp(least, greatest) == low.midpoint(high)
        {
            self.velocities = Some([least.max(low), greatest.min(high)]);
            self.times[count - 1] = time;
            self.points[count - 1] = point;
            return;
        }
        self.velocities = count.checked_sub(1).and_then(|last| self.velocities_from(last, time, point));
        self.times.push(time);
        self.points.push(point);
    }

    /// The range of velocities that lead from a sample to within the tolerance of a later place.
    fn velocities_from(&self, sample: usize, time: f64, point: [f32; 3]) -> Option<[DVec3; 2]> {
        let seconds = time - self.times[sample];
        if seconds <= 0.0 {
            return None;
        }
        let offset = DVec3::from(point.map(f64::from)) - DVec3::from(self.points[sample].map(f64::from));
        Some([(offset - TOLERANCE) / seconds, (offset + TOLERANCE) / seconds])
    }
}
