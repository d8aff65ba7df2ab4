//! A timer for things that happen at intervals.

/// Lets something happen at once, and from then on once in each interval, at any frame rate.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Cooldown {
    /// Seconds until it is ready.
    left: f64,
}

/// Keeps five frames of 0.1 s from falling a hair short of half a second.
const SLACK: f64 = 1e-6;

impl Cooldown {
    /// One that is ready.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets `seconds` pass. True if it is `wanted` and ready, and then it waits `interval` seconds.
    #[must_use]
    pub fn tick(&mut self, seconds: f32, wanted: bool, interval: f32) -> bool {
        // What a frame overshoots counts towards the next interval, but idle time does not.
        self.left = if self.left > 0.0 { self.left - f64::from(seconds.max(0.0)) } else { 0.0 };
        let fires = wanted && self.left <= SLACK;
        if fires {
            self.left += f64::from(interval.max(0.0));
        }
        fires
    }
}
