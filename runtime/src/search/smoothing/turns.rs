//! Makes the corners of a path gentler.
//!
//! A taut path leaves no room inside its corners, so they are eased on the outside: the path still
//! passes the corner's point, but comes and goes by a wider line. Only sums, products and square roots
//! are used, since trigonometry differs between platforms.

use glam::DVec3;

use crate::space::OpenSpace;

/// The cosine of 10°. A corner gentler than that is left alone, and an arc has no sharper one.
const GENTLE: f64 = 0.984_8;
/// What a size is multiplied by when there is no room for it, and how often that is tried.
const SHRINK: f64 = 0.6;
const ATTEMPTS: u32 = 5;
/// The share of the room beside a corner that easing may take. Under a half, the next corner has room too.
const ROOM_SHARE: f64 = 0.4;
/// By how much easing may multiply the mean rate of the line at a corner.
const DEARER: f64 = 1.01;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Easing {
    /// Turn this many voxels before the corner, and again as far after it.
    BackOff(f64),
    /// Follow an arc of this radius in voxels.
    Round(f64),
}

#[derive(Default)]
pub struct Easer {
    /// The corners still to ease, the last first.
    ahead: Vec<DVec3>,
    /// How often the corner at hand has been found to have no room.
    attempt: u32,
}

impl Easer {
    /// Takes all of `path` but its start. [`Self::step`] builds it up again.
    pub fn begin(&mut self, path: &mut Vec<DVec3>) {
        self.ahead.clear();
        self.ahead.extend(path.drain(1..).rev());
        self.attempt = 0;
    }

    /// Makes one attempt at one corner, adding the boxes crossed to `boxes`. True when `path` is complete.
    pub fn step(
        &mut self,
        space: &OpenSpace,
        easing: Easing,
        path: &mut Vec<DVec3>,
        boxes: &mut u32,
    ) -> bool {
        let [.., next, at] = self.ahead[..] else {
            path.append(&mut self.ahead);
            return true;
        };
        let (length, scale) = (path.len(), (0..self.attempt).fold(1.0, |scale, _| scale * SHRINK));
        // A walker's corner is eased as seen from above, and the new points are then set on the floor.
        let in_plane = |point: DVec3| if space.gait().is_some() { point.with_y(at.y) } else { point };
        let corner = if self.attempt < ATTEMPTS {
            Corner::new(in_plane(path[length - 1]), at, in_plane(next))
        } else {
            None
        };
        match (corner, easing) {
            (None, _) => path.push(at),
            (Some(corner), Easing::BackOff(distance)) => corner.back_off(distance, scale, path),
            (Some(corner), Easing::Round(radius)) => corner.round(radius, scale, path),
        }
        if corner.is_some() {
            for index in length..path.len() {
                let on_floor =
                    space.gait().and_then(|gait| space.walk_towards(gait, path[index - 1], path[index]));
                path[index] = space.rounded(on_floor.unwrap_or(path[index]));
            }
            if !is_fit(space, [at, next], &path[length - 1..], boxes) {
                path.truncate(length);
                self.attempt += 1;
                return false;
            }
        }
        self.ahead.pop();
        self.attempt = 0;
        false
    }
}

/// Whether a line that eases the corner `at` is clear on to `next`. Among areas, it must also cost hardly more than
/// its own length does at the mean rate of the line that it replaces.
fn is_fit(space: &OpenSpace, [at, next]: [DVec3; 2], eased: &[DVec3], boxes: &mut u32) -> bool {
    let mut segments = eased.iter().copied().zip(eased[1..].iter().copied().chain([next]));
    if !space.is_painted() {
        return segments.all(|(from, to)| space.sees_counting(from, to, boxes));
    }
    let mut mean_rate = |segments: &mut dyn Iterator<Item = (DVec3, DVec3)>| {
        let (mut cost, mut length) = (0.0, f64::MIN_POSITIVE);
        for (from, to) in segments {
            cost += space.rate_between(from, to, boxes)? * from.distance(to);
            length += from.distance(to);
        }
        Some(cost / length)
    };
    let rates = mean_rate(&mut segments).zip(mean_rate(&mut [(eased[0], at), (at, next)].into_iter()));
    rates.is_some_and(|(eased, sharp)| eased <= sharp * DEARER)
}

#[derive(Clone, Copy)]
struct Corner {
    before: DVec3,
    at: DVec3,
    after: DVec3,
    /// Halfway between the directions in and out, and at right angles to that, into the bend.
    forward: DVec3,
    inward: DVec3,
}

impl Corner {
    /// `None` if it is gentle already, or turns right back.
    fn new(before: DVec3, at: DVec3, after: DVec3) -> Option<Self> {
        let (arriving, leaving) = ((at - before).try_normalize()?, (after - at).try_normalize()?);
        let (forward, inward) =
            ((arriving + leaving).try_normalize()?, (leaving - arriving).try_normalize()?);
        (arriving.dot(leaving) < GENTLE).then_some(Self { before, at, after, forward, inward })
    }

    /// Puts two points in place of the corner, on a line through it.
    fn back_off(&self, distance: f64, scale: f64, path: &mut Vec<DVec3>) {
        // Farther back than this, the new turn would be the sharper one.
        let room = |end: DVec3| ROOM_SHARE * (end - self.at).dot(self.forward).abs();
        let offset = self.forward * scale;
        path.extend([
            self.at - offset * distance.min(room(self.before)),
            self.at + offset * distance.min(room(self.after)),
        ]);
    }

    /// Puts an arc in place of the corner. The arc passes through it, with its centre inside the bend.
    fn round(&self, radius: f64, scale: f64, path: &mut Vec<DVec3>) {
        // Both neighbours must stay outside the circle.
        let room = |end: DVec3| ROOM_SHARE * end.distance_squared(self.at) / (end - self.at).dot(self.inward);
        let radius = scale * radius.min(room(self.before)).min(room(self.after));
        let centre = self.at + self.inward * radius;
        // From the centre to where the line from `end` touches the circle. `leg` is that line's length.
        let tangent = |end: DVec3, side: f64| {
            let (along, across) = ((end - centre).dot(self.forward) * side, -(end - centre).dot(self.inward));
            let squared = along * along + across * across;
            let leg = (squared - radius * radius).sqrt();
            (self.forward * side * (radius * along - leg * across)
                - self.inward * (radius * across + leg * along))
                / squared
        };
        let first = tangent(self.before, -1.0);
        path.push(centre + first * radius);
        add_arc(centre, radius, [first, -self.inward], path);
        add_arc(centre, radius, [-self.inward, tangent(self.after, 1.0)], path);
    }
}

/// Adds the points after the first of the arc between two unit vectors, halving it until it is gentle.
fn add_arc(centre: DVec3, radius: f64, [from, to]: [DVec3; 2], path: &mut Vec<DVec3>) {
    match (from + to).try_normalize().filter(|_| from.normalize().dot(to.normalize()) < GENTLE) {
        Some(middle) => {
            add_arc(centre, radius, [from, middle], path);
            add_arc(centre, radius, [middle, to], path);
        }
        None => path.push(centre + to * radius),
    }
}
