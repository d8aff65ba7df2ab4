//! Tells the inside of a block, a trunk or a pillar from a room.

use glam::DVec3;

use super::rays::{Crossing, Side, Surfaces, around};

/// The gradient of each ray. None goes down, as a block may stand on the ground and have no bottom.
const RISES: [f64; 4] = [0.02, 0.3, 0.1, 1.5];
const RAYS_PER_EYE: usize = 24;
/// A surface that is more level than this is a floor or a ceiling.
const LEVEL: f64 = 0.6;
/// The thickest double wall, in metres.
const THICKEST_WALL: f64 = 0.6;

/// What the rays from a space have met.
#[derive(Default)]
struct Votes {
    /// Those that met anything that tells.
    rays: usize,
    /// Those whose first surface is a back.
    backs: usize,
    /// Those that left more solids than they entered.
    exits: usize,
    /// Those that met a second surface right behind a back.
    double_walls: usize,
}

/// Whether the space around `eyes`, which is `width` metres across, is wrapped in the backs of a single skin.
pub fn is_inside_something(surfaces: &Surfaces, eyes: &[DVec3], width: f64) -> bool {
    let mut votes = Votes::default();
    for (number, &eye) in eyes.iter().enumerate() {
        for index in number * RAYS_PER_EYE..(number + 1) * RAYS_PER_EYE {
            let level = around(index);
            let direction = DVec3::new(level.x, RISES[index % RISES.len()], level.y).normalize();
            // Where another solid juts into this one, the way out is longer than the space is wide.
            votes.add(surfaces.all(eye, direction, 2.0 * width + THICKEST_WALL));
        }
    }
    let Votes { rays, backs, exits, double_walls } = votes;
    // A cellar lies under the backs of the terrain too, but sees its own walls first.
    let sees_backs = backs > 0 && 4 * backs >= rays;
    sees_backs && 4 * exits >= 3 * rays && 4 * double_walls < 3 * rays
}

impl Votes {
    fn add(&mut self, mut crossings: Vec<Crossing>) {
        crossings.retain(|crossing| crossing.side != Side::Both);
        let Some(first) = crossings.first() else { return };
        // The ground runs on under a block, and the ceiling over a pillar.
        if first.side == Side::Front && first.levelness > LEVEL {
            return;
        }
        self.rays += 1;
        if first.side == Side::Back {
            self.backs += 1;
            if crossings.get(1).is_some_and(|next| next.distance - first.distance <= 2.0 * THICKEST_WALL) {
                self.double_walls += 1;
            }
        }
        let mut entered = 0;
        for crossing in &crossings {
            entered += if crossing.side == Side::Front { 1 } else { -1 };
            if entered < 0 {
                self.exits += 1;
                return;
            }
        }
    }
}
