//! Lays a straight walk on the floor.
//!
//! The line follows ramps and hills closely. Over steps it is hung from edge to edge, so a flight of stairs
//! is one segment, and it meets the floor a little way before the first riser and after the last:
//!
//! ```text
//!                  o--------o
//!              .  _|
//!          .   __|
//!   o----o____|
//! ```

use std::cell::RefCell;

use glam::{DVec2, DVec3, Vec3Swizzles};
use navbake_core::ground::Gait;

use super::profile::{Profile, Stretch};
use crate::space::OpenSpace;

/// The line may miss the floor by this many voxels, and by at most this many metres.
const TOLERANCE: [f64; 2] = [0.45, 0.045];
/// A walk keeps to the floor until this many times a step's height from it.
const APPROACH: f64 = 2.0;
/// A point at the edge of a step lies this many voxels onto it, so that rounding does not tip it off.
const ONTO_STEP: f64 = 0.1;

/// The floor is followed for about this many boxes of a sight test at a time.
const STRETCH: u32 = 64;

/// Memory for laying walks on the floor.
#[derive(Default)]
pub struct Draper {
    profile: Profile,
    is_under_way: bool,
    /// The points at which the line may bend: the distance walked, and the height.
    bends: Vec<DVec2>,
}

impl Draper {
    /// Drops a walk that is under way.
    pub fn reset(&mut self) {
        self.is_under_way = false;
    }

    /// Does some of a straight walk, and adds the cost to `boxes`. At last it adds the points after the first to
    /// `line`, and returns true.
    pub fn drape(
        &mut self,
        space: &OpenSpace,
        gait: &Gait,
        [from, to]: [DVec3; 2],
        line: &mut Vec<DVec3>,
        boxes: &mut u32,
    ) -> bool {
        // One that climbs nothing stays at one height.
        if gait.climb > 0 {
            if !self.is_under_way {
                self.profile.begin(from);
            }
            self.is_under_way = !self.profile.follow(space, gait, [from, to], STRETCH, boxes);
            if self.is_under_way {
                return false;
            }
            let tolerance = TOLERANCE[0].min(TOLERANCE[1] / space.layout.voxel_size);
            let length = from.xz().distance(to.xz());
            self.find_bends(tolerance, DVec2::new(0.0, from.y), DVec2::new(length, to.y));
            let mut rest = &self.bends[..];
            loop {
                rest = &rest[farthest_in_line(rest, tolerance)..];
                if rest.len() == 1 {
                    break;
                }
                line.push(space.rounded(from.lerp(to, rest[0].x / length).with_y(rest[0].y)));
            }
        }
        line.push(to);
        true
    }

    fn find_bends(&mut self, tolerance: f64, start: DVec2, end: DVec2) {
        self.bends.clear();
        self.bends.push(start);
        let mut add = |bend: DVec2| {
            if self.bends[self.bends.len() - 1].x < bend.x && bend.x < end.x {
                self.bends.push(bend);
            }
        };
        // An end can lie right at a riser, on a part of its tread that is too short to be a stretch.
        let stretches = &self.profile.stretches;
        let is_step = |[before, after]: &[Stretch; 2]| (after.0[0].y - before.0[1].y).abs() > tolerance;
        let at_start = stretches.first().map(|&first| [Stretch([start; 2]), first]).filter(is_step);
        let at_end = stretches.last().map(|&last| [last, Stretch([end; 2])]).filter(is_step);
        let between = stretches.windows(2).map(|pair| [pair[0], pair[1]]);
        for [before, after] in at_start.into_iter().chain(between).chain(at_end) {
            let ([_, near], [far, _]) = (before.0, after.0);
            let rise = far.y - near.y;
            // How far from the edge the line meets each stretch. It passes over a low one that is short.
            let [back, on] = [(before, rise), (after, -rise)].map(|(stretch, depth)| {
                if depth <= tolerance || far.x - near.x > ONTO_STEP {
                    Some(ONTO_STEP.min(stretch.length() / 2.0))
                } else {
                    (stretch.length() > (APPROACH + 1.0) * depth).then_some(APPROACH * depth)
                }
            });
            if let Some(back) = back {
                add(before.at(near.x - back));
            }
            if let Some(on) = on {
                add(after.at(far.x + on));
            }
        }
        self.bends.push(end);
    }
}

/// The index of a far bend such that the line to it from the first misses none between by over `tolerance`.
fn farthest_in_line(bends: &[DVec2], tolerance: f64) -> usize {
    // The slopes that pass near all the bends so far.
    let (mut least, mut greatest, mut farthest) = (f64::NEG_INFINITY, f64::INFINITY, 1);
    for (index, &bend) in bends.iter().enumerate().skip(1) {
        let offset = bend - bends[0];
        let per_voxel = offset.x.recip();
        if (least..=greatest).contains(&(offset.y * per_voxel)) {
            farthest = index;
        }
        least = least.max((offset.y - tolerance) * per_voxel);
        greatest = greatest.min((offset.y + tolerance) * per_voxel);
        if least > greatest {
            break;
        }
    }
    farthest
}

/// Whether an agent can move along the very line between two points. A walker's feet must stay on the floor or
/// within a step over it.
pub fn keeps_to_line(space: &OpenSpace, from: DVec3, to: DVec3) -> bool {
    thread_local!(static PROFILE: RefCell<Profile> = RefCell::default());
    let Some(gait) = space.gait() else { return space.sees(from, to) };
    if !space.fits(from) || !space.fits(to) {
        return false;
    }
    let arrives = space.sees(from, to);
    if !arrives || gait.climb == 0 {
        return arrives;
    }
    let ([under, over], length) = (space.leeway(gait), from.xz().distance(to.xz()));
    let is_near =
        |floor: DVec2| (-under..=over).contains(&(from.y + (to.y - from.y) * floor.x / length - floor.y));
    PROFILE.with_borrow_mut(|profile| {
        profile.begin(from);
        profile.follow(space, gait, [from, to], u32::MAX, &mut 0);
        profile.stretches.iter().all(|stretch| {
            // At its very ends a stretch lies under the edge of a step.
            let margin = (2.0 * ONTO_STEP).min(stretch.length() / 2.0);
            is_near(stretch.at(stretch.0[0].x + margin)) && is_near(stretch.at(stretch.0[1].x - margin))
        })
    })
}
