//! Seeded randomness, and proof that it reached both outcomes.

use fastrand::Rng;
use glam::{DQuat, DVec3};

/// Runs `case` once for each seed, and names the seed that fails.
pub fn for_seeds(count: u64, case: impl FnMut(&mut Rng)) {
    for_seeds_and(count, &[], case);
}

/// The same, and for some seeds that reach a rare case.
pub fn for_seeds_and(count: u64, rare: &[u64], mut case: impl FnMut(&mut Rng)) {
    struct Running(u64);
    impl Drop for Running {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("the failing seed is {}", self.0);
            }
        }
    }
    let setting = |name| std::env::var(name).ok().map(|number| number.parse::<u64>().unwrap());
    let first = setting("NAVBAKE_FIRST_SEED").unwrap_or(0);
    for seed in
        (first..first + count * setting("NAVBAKE_SEED_FACTOR").unwrap_or(1)).chain(rare.iter().copied())
    {
        let _running = Running(seed);
        case(&mut Rng::with_seed(seed));
    }
}

/// Counts the noes and the yeses of a question.
#[derive(Default)]
pub struct Outcomes([u32; 2]);

impl Outcomes {
    pub fn note(&mut self, outcome: bool) -> bool {
        self.0[usize::from(outcome)] += 1;
        outcome
    }

    #[track_caller]
    pub fn assert_both(&self, least: u32) {
        assert!(self.0.iter().all(|&count| count >= least), "the cases are one-sided: {:?}", self.0);
    }
}

pub trait Draw {
    fn between(&mut self, low: f64, high: f64) -> f64;
    fn within(&mut self, min: DVec3, max: DVec3) -> DVec3;
    /// Up to `reach` either way on each axis.
    fn offset(&mut self, reach: f64) -> DVec3;
    fn rotation(&mut self) -> DQuat;
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T;
}

impl Draw for Rng {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.f64()
    }

    fn within(&mut self, min: DVec3, max: DVec3) -> DVec3 {
        min + (max - min) * DVec3::new(self.f64(), self.f64(), self.f64())
    }

    fn offset(&mut self, reach: f64) -> DVec3 {
        self.within(DVec3::splat(-reach), DVec3::splat(reach))
    }

    fn rotation(&mut self) -> DQuat {
        DQuat::from_array([(); 4].map(|()| self.between(-1.0, 1.0))).normalize()
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.usize(..choices.len())].clone()
    }
}
