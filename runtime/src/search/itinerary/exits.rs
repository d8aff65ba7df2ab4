//! The points at which a way can leave a polygon or a piece other than by its sides.

use glam::Vec3;
use navbake_formats::records::{Leap, NONE};

#[derive(Debug, Clone, Copy)]
pub enum Exit {
    /// These two are indices into the [`Choices`](super::Choices).
    Goal(usize),
    Hop(usize),
    Leap(Leap),
}

pub struct PlacedExit {
    pub exit: Exit,
    pub point: Vec3,
    /// The least cost at which a way has come to it.
    pub cost: f32,
    /// Another exit of the same region.
    pub next: u32,
}

#[derive(Default)]
pub struct Exits {
    pub all: Vec<PlacedExit>,
    /// For each region, its last exit. It ends early where the rest have none.
    last: Vec<u32>,
}

impl Exits {
    pub fn clear(&mut self) {
        self.all.clear();
        self.last.clear();
    }

    pub fn add(&mut self, region: u32, point: Vec3, exit: Exit) {
        let region = region as usize;
        self.last.resize(self.last.len().max(region + 1), NONE);
        let next = std::mem::replace(&mut self.last[region], self.all.len() as u32);
        self.all.push(PlacedExit { exit, point, cost: f32::INFINITY, next });
    }

    pub fn in_region(&self, region: u32) -> impl Iterator<Item = &PlacedExit> {
        std::iter::successors(self.all.get(self.of(region) as usize), |exit| self.all.get(exit.next as usize))
    }

    /// The number of an exit of a region, or [`NONE`].
    #[inline]
    pub fn of(&self, region: u32) -> u32 {
        self.last.get(region as usize).copied().unwrap_or(NONE)
    }
}
