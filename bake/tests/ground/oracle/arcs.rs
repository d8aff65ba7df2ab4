//! Carries a body along the arc of a leap, as docs/leaps.md describes it.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::footing::{Oracle, directions, strides};

/// Heights and radii are judged this much in the walker's favour.
const PLAY: f64 = 0.01;
const STRIDE: f64 = 0.02;

impl Oracle {
    /// A point at which the body meets a solid between two ends, if there is one.
    ///
    /// `uneven` is how much the ground may rise within the body's radius of an end. It is 0 among level floors.
    pub fn collision(&self, [from, to]: [DVec3; 2], is_jump: bool, uneven: f64) -> Option<DVec3> {
        let (length, top, body) = (from.xz().distance(to.xz()), from.y.max(to.y), self.body);
        let hump = if is_jump { length / 8.0 } else { 0.0 };
        let across = [0.0].into_iter().chain(strides(1.0, STRIDE / length)).map(|share| {
            let feet = top + 4.0 * hump * share * (1.0 - share);
            (from.xz().lerp(to.xz(), share), [top + body.step + uneven, feet + body.height])
        });
        let lower = if from.y < to.y { from } else { to };
        // The walker may stand beside a kerb that is a little over its step.
        let upright = (lower.xz(), [lower.y + body.step + uneven + 0.05, top + body.height]);
        across.chain([upright]).find_map(|(centre, heights)| self.solid_in(centre, heights))
    }

    fn solid_in(&self, centre: DVec2, [low, high]: [f64; 2]) -> Option<DVec3> {
        let rings = [1.0, 0.66, 0.33].map(|share| share * (self.body.radius - PLAY).max(0.0));
        let disc = rings.into_iter().flat_map(|radius| directions(32).map(move |way| centre + way * radius));
        disc.chain([centre]).find_map(|at| {
            let ceiling = self.surface(at, low + PLAY).1;
            (low < high && ceiling < high - PLAY).then(|| DVec3::new(at.x, ceiling.max(low), at.y))
        })
    }
}
