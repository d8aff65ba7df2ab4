//! Tells a bot that gets on from one that runs against something, dithers or circles.

use glam::Vec3;

/// Adds up how far a bot moves along the headings that it is given.
#[derive(Debug, Default)]
pub struct Progress {
    heading: Vec3,
    /// Since it last counted as progress. In metres.
    gained: f32,
    /// How long ago that was, in the caller's unit of time.
    pub waited: f32,
    /// What that was when the bot last tried another way.
    retried_at: f32,
}

impl Progress {
    /// Notes a move that took `time`, and the next heading. A gain of `enough` metres is progress.
    #[inline]
    pub fn note(&mut self, moved: Vec3, time: f32, heading: Vec3, enough: f32) {
        // A bot that was thrown back need not make all of that up.
        self.gained = (self.gained + moved.dot(self.heading)).max(-enough);
        self.waited += time;
        self.heading = heading;
        if self.gained >= enough || heading == Vec3::ZERO {
            self.gained = 0.0;
            self.waited = 0.0;
            self.retried_at = 0.0;
        }
    }

    /// True once in each `interval` without progress.
    #[inline]
    pub fn is_retry_due(&mut self, interval: f32) -> bool {
        let is_due = self.waited - self.retried_at > interval;
        if is_due {
            self.retried_at = self.waited;
        }
        is_due
    }
}
