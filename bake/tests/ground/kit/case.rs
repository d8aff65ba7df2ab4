//! One seed's body, placement and parameters, which are printed if it fails.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use fastrand::Rng;
use glam::{DQuat, DVec3};

use crate::oracle::Body;

pub const VOXEL: f64 = 0.1;

/// Where a scene stands in the world.
#[derive(Debug, Clone, Copy, Default)]
pub struct Placement {
    /// About the y axis, in radians.
    pub heading: f64,
    pub offset: DVec3,
}

impl Placement {
    pub fn to_world(self, local: DVec3) -> DVec3 {
        // Rounded as the API will round it, so that the oracle sees what the bake sees.
        let exact = DQuat::from_rotation_y(self.heading) * local + self.offset;
        ((exact * 1e9).round() / 1e9).as_vec3().as_dvec3()
    }

    pub fn to_local(self, world: DVec3) -> DVec3 {
        DQuat::from_rotation_y(-self.heading) * (world - self.offset)
    }
}

/// How far a walker leaps, in metres.
#[derive(Debug, Clone, Copy, Default)]
pub struct Leaping {
    pub drop: f64,
    pub climb: f64,
    pub jump: f64,
}

pub struct Case {
    pub random: Rng,
    pub body: Body,
    pub leaping: Leaping,
    pub voxel: f64,
    pub placement: Placement,
    seed: u64,
    is_along_axes: bool,
    is_on_grid: bool,
    parameters: Vec<String>,
}

/// Runs `test` once for each seed. Of any six seeds in a row, one lies exactly on the grid, one more along the
/// axes, and one at 45 degrees.
pub fn for_seeds(count: u64, mut test: impl FnMut(&mut Case)) {
    let setting = |name| std::env::var(name).ok().map(|number| number.parse::<u64>().unwrap());
    let first = setting("NAVBAKE_FIRST_SEED").unwrap_or(0);
    // Each test gets bodies and placements of its own.
    let name = std::any::type_name_of_val(&test);
    let salt = name.bytes().fold(0, |salt: u64, byte| salt.wrapping_mul(31).wrapping_add(byte.into()));
    for seed in first..first + count * setting("NAVBAKE_SEED_FACTOR").unwrap_or(1) {
        test(&mut Case::new(seed, Rng::with_seed(seed ^ salt)));
    }
}

impl Case {
    fn new(seed: u64, mut random: Rng) -> Self {
        let quarter_turns = f64::from(random.u8(..4)) * FRAC_PI_2;
        let heading = match seed % 6 {
            0 | 2 => quarter_turns,
            4 => quarter_turns + FRAC_PI_4,
            _ => random.f64() * TAU,
        };
        let slope = random.choice([25.0, 30.0, 35.0, 45.0, 45.0, 50.0, 60.0]).unwrap();
        let mut case = Self {
            random,
            body: Body { radius: 0.0, height: 0.0, step: 0.0, slope },
            leaping: Leaping::default(),
            voxel: VOXEL,
            placement: Placement { heading, offset: DVec3::ZERO },
            seed,
            is_along_axes: matches!(seed % 6, 0 | 2),
            is_on_grid: seed.is_multiple_of(6),
            parameters: Vec::new(),
        };
        case.body.radius = case.length(0.2, 0.5);
        case.body.height = case.length(1.5, 2.0);
        case.body.step = case.length(0.25, 0.75);
        case.placement.offset = DVec3::from([(); 3].map(|()| case.length(-7.0, 7.0)));
        case
    }

    /// The bake refuses a step of over 20 voxels.
    pub fn use_voxels_of(&mut self, metres: f64) {
        self.voxel = metres;
        self.body.step = self.body.step.min(20.0 * metres);
    }

    /// Each end of the range comes up now and then, since that is where promises break.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (1.2 * self.random.f64() - 0.1).clamp(0.0, 1.0)
    }

    /// Whole voxels in a scene on the grid, if the range allows.
    pub fn length(&mut self, low: f64, high: f64) -> f64 {
        let length = self.between(low, high);
        let rounded = (length / VOXEL).round() * VOXEL;
        if self.is_on_grid && (low - 1e-9..=high + 1e-9).contains(&rounded) { rounded } else { length }
    }

    /// A length that a failure names.
    pub fn draw(&mut self, name: &str, low: f64, high: f64) -> f64 {
        let length = self.length(low, high);
        self.note(name, length)
    }

    pub fn flip(&mut self, name: &str) -> bool {
        let answer = self.random.bool();
        self.note(name, answer)
    }

    pub fn note<T: std::fmt::Debug>(&mut self, name: &str, value: T) -> T {
        self.parameters.push(format!("{name} {value:.5?}"));
        value
    }

    /// How much more than its radius the walker may keep from a wall that runs along the scene's axes.
    pub fn spare(&self) -> f64 {
        self.voxel * if self.is_along_axes { 2.0 } else { 3.5 }
    }

    /// The narrowest way between two such walls that must pass.
    pub fn passage(&self) -> f64 {
        2.0 * (self.body.radius + self.spare())
    }
}

impl Drop for Case {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the failing seed is {}, with voxels of {} m", self.seed, self.voxel);
            eprintln!("{:.4?}\n{:.4?}\n{}", self.body, self.placement, self.parameters.join(", "));
        }
    }
}
