//! Whether a line keeps the walker's promise.
//!
//! A foot follows the line in plan. Every few centimetres, more feet set out from it in all directions, as far as
//! the radius. They climb stairs and ramps as the first does, so those cost no radius. What stops one of them
//! is too near.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::footing::{Footing, Ground, Oracle, directions, strides};

/// How far a point may be from the real floor.
pub const ON_FLOOR: f64 = 0.03;
/// How far a draped line may dip under the floor, or fly over a step above it.
const DRAPE_PLAY: f64 = 0.07;
/// How much of the radius may be missing.
const WALL_PLAY: f64 = 0.005;
const DROP_PLAY: f64 = 0.02;
/// A point this many voxels from a riser, in plan, may have the height of either tread.
const RISER_PLAY: f64 = 1.5;
/// The voxels on each side that a walker may keep beyond its radius, at the worst angle.
pub(super) const SPARE: f64 = 3.5;
/// Thinner walls could be missed.
const STRIDE: f64 = 0.03;
const FEET: u32 = 32;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Line {
    /// It follows the floor between its points.
    Draped,
    /// Between its points, only the plan counts.
    Corners,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    /// The feet are in a wall, under a low ceiling or up a bank.
    Blocked,
    OverADrop,
    NearAWall,
    NearADrop,
    PointOffTheFloor,
    UnderTheFloor,
    OverTheFloor,
}

#[derive(Debug)]
pub struct Breach {
    pub fault: Fault,
    pub at: DVec3,
    /// The distance to the wall or the drop, or else the height over the floor.
    pub metres: f64,
}

impl Oracle {
    pub fn judge(&self, points: &[DVec3], line: Line) -> Result<(), Breach> {
        let mut footing = Footing::new(points[0].xz(), points[0].y);
        self.judge_point(&mut footing, points[0])?;
        for pair in points.windows(2) {
            let length = pair[0].xz().distance(pair[1].xz());
            for (index, along) in strides(length, STRIDE).enumerate() {
                let at = pair[0].lerp(pair[1], along / length);
                let ground = self.judge_feet(&mut footing, at)?;
                if index % 2 == 1 {
                    self.judge_radius(footing, at)?;
                }
                if line == Line::Draped && ground == Ground::Floor {
                    self.judge_drape(footing, at)?;
                }
            }
            self.judge_point(&mut footing, pair[1])?;
        }
        Ok(())
    }

    fn judge_feet(&self, footing: &mut Footing, at: DVec3) -> Result<Ground, Breach> {
        let fault = match self.stride(footing, at.xz()) {
            Ground::Blocked => Fault::Blocked,
            Ground::Void if self.is_drop(*footing) => Fault::OverADrop,
            ground => return Ok(ground),
        };
        Err(Breach { fault, at, metres: at.y - footing.floor })
    }

    fn judge_point(&self, footing: &mut Footing, at: DVec3) -> Result<(), Breach> {
        let ground = self.judge_feet(footing, at)?;
        let metres = at.y - footing.floor;
        let is_on_floor = match ground {
            Ground::Floor => {
                metres.abs() <= ON_FLOOR || self.is_on_next_tread(at) || self.is_over_slit(*footing, at.y)
            }
            _ => metres.abs() <= self.body.step + DRAPE_PLAY,
        };
        if !is_on_floor {
            return Err(Breach { fault: Fault::PointOffTheFloor, at, metres });
        }
        self.judge_radius(*footing, at)
    }

    /// Whether a floor close by would pass through the point if it went on. On a slope that adds no play.
    fn is_on_next_tread(&self, at: DVec3) -> bool {
        directions(16).any(|direction| {
            strides(RISER_PLAY * self.voxel, STRIDE).any(|along| {
                let (under, _) = self.surface(at.xz() + direction * along, at.y + self.body.step / 2.0);
                under.is_some_and(|span| {
                    (span.top - span.gradient.dot(direction * along) - at.y).abs() <= ON_FLOOR
                })
            })
        })
    }

    /// Whether the foot is down in a slit that can be crossed at `height`.
    fn is_over_slit(&self, footing: Footing, height: f64) -> bool {
        let side = |direction: DVec2, least: f64| {
            strides(self.widest_gap(), STRIDE).find(|&along| {
                let (under, _) = self.surface(footing.at + direction * along, height + self.body.step);
                under.is_some_and(|span| span.top - span.gradient.dot(direction * along) >= least)
            })
        };
        let is_slit = |direction: DVec2| {
            let sides = side(direction, height - ON_FLOOR).zip(side(-direction, footing.floor + ON_FLOOR));
            sides.is_some_and(|(ahead, behind)| ahead + behind <= self.widest_gap())
        };
        height > footing.floor && directions(16).any(is_slit)
    }

    fn judge_drape(&self, footing: Footing, at: DVec3) -> Result<(), Breach> {
        let metres = at.y - footing.floor;
        if metres < -DRAPE_PLAY {
            return Err(Breach { fault: Fault::UnderTheFloor, at, metres });
        }
        if metres > self.body.step + DRAPE_PLAY && !self.is_over_slit(footing, at.y) {
            return Err(Breach { fault: Fault::OverTheFloor, at, metres });
        }
        Ok(())
    }

    fn judge_radius(&self, footing: Footing, at: DVec3) -> Result<(), Breach> {
        let radius = self.body.radius;
        let mut drop = f64::INFINITY;
        for direction in directions(FEET) {
            match self.feel(footing, direction, radius - WALL_PLAY) {
                (Ground::Blocked, metres, _) => return Err(Breach { fault: Fault::NearAWall, at, metres }),
                (Ground::Void, metres, _) => drop = drop.min(metres),
                _ => {}
            }
        }
        let keeps_half = drop >= radius / 2.0 - self.voxel - DROP_PLAY;
        if drop >= radius - DROP_PLAY || keeps_half && self.is_by_narrow_floor(footing) {
            return Ok(());
        }
        Err(Breach { fault: Fault::NearADrop, at, metres: drop })
    }

    /// Sends a foot out until it is blocked, is past a drop, or has gone `length`: which, how far, and where.
    fn feel(&self, from: Footing, direction: DVec2, length: f64) -> (Ground, f64, Footing) {
        let mut footing = from.setting_out();
        for along in strides(length, STRIDE) {
            match self.stride(&mut footing, from.at + direction * along) {
                Ground::Blocked => return (Ground::Blocked, along, footing),
                Ground::Void if self.is_drop(footing) => return (Ground::Void, along, footing),
                _ => {}
            }
        }
        (Ground::Floor, length, footing)
    }

    /// Whether the foot is on a floor too narrow for the radius, or at the mouth of one.
    fn is_by_narrow_floor(&self, footing: Footing) -> bool {
        let mouth = self.body.radius + 2.0 * self.voxel;
        let is_narrow_at = |direction, length| {
            let (ground, _, there) = self.feel(footing, direction, length);
            ground == Ground::Floor && self.is_narrow(there)
        };
        self.is_narrow(footing)
            || directions(FEET).any(|direction| strides(mouth, 0.2).any(|out| is_narrow_at(direction, out)))
    }

    fn is_narrow(&self, footing: Footing) -> bool {
        let width = 2.0 * (self.body.radius + SPARE * self.voxel);
        directions(16).any(|direction| {
            let (ahead, gone, _) = self.feel(footing, direction, width);
            ahead == Ground::Void
                && (self.feel(footing, -direction, width - gone).0 != Ground::Floor
                    || self.meets_doubtful_ground(footing, -direction, width - gone))
        })
    }

    /// The walker keeps its radius from ground that is too steep or too high, so that narrows a floor as a wall does.
    fn meets_doubtful_ground(&self, from: Footing, direction: DVec2, length: f64) -> bool {
        let (mut footing, limit) = (from, self.body.slope.to_radians().tan());
        strides(length, STRIDE).any(|along| {
            let before = footing.floor;
            let ground = self.stride(&mut footing, from.at + direction * along);
            // A foot may take a slope or a kerb that is just over the limit, but the walker need not.
            let (under, _) = self.surface(footing.at, footing.floor + ON_FLOOR);
            let is_kerb = (footing.floor - before).abs() > self.body.step;
            ground == Ground::Bevel || is_kerb || under.is_some_and(|span| span.gradient.length() > limit)
        })
    }
}
