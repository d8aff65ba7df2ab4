//! Lays the leg that a walker is on over the floor, for a game that moves it by [`Steering::advance`].

use std::cell::RefCell;

use glam::{DVec3, Vec3};

use super::line::is_beside;
use super::{Stance, Steering};
use crate::walk::Draper;
use crate::world::Revision;

/// A bot within this many voxels of the draped line has much the same floor ahead of it.
const SAME_FLOOR: f64 = 1.0;

#[derive(Debug, Default)]
pub struct DrapedLeg {
    /// Its ends, and the bends of the floor between them. In voxels.
    points: Vec<DVec3>,
    revision: Revision,
}

impl DrapedLeg {
    /// Shortens a walker's steering to the next bend of the floor.
    pub fn apply(&mut self, stance: &Stance, steering: &mut Steering) {
        thread_local!(static DRAPER: RefCell<Draper> = RefCell::default());
        let Some(gait) = stance.space.gait().filter(|gait| gait.climb > 0) else { return };
        let (space, end, now) = (stance.space, stance.voxels(steering.point), stance.world.history.now);
        let is_same_leg = self.revision == now && self.points.last() == Some(&end);
        if !(is_same_leg && is_beside(space, [self.points[0], end], stance.at, SAME_FLOOR)) {
            self.revision = now;
            self.points.clear();
            self.points.push(stance.at);
            DRAPER.with_borrow_mut(|draper| {
                while !draper.drape(space, gait, [stance.at, end], &mut self.points, &mut 0) {}
            });
        }
        let along = stance.offset_to(end).normalize_or_zero();
        let bends = &self.points[1..self.points.len() - 1];
        let ahead = |bend: &DVec3| stance.offset_to(*bend).dot(along);
        let Some(bend) = bends.iter().find(|bend| ahead(bend) > space.layout.inset) else { return };

        let point = space.layout.to_metres((stance.at + along * ahead(bend)).with_y(bend.y));
        let offset = Vec3::from(point) - stance.position;
        steering.point = point;
        steering.direction = offset.normalize_or_zero().into();
        steering.distance = offset.length();
    }
}
