//! Carries an agent over a traversal, for a game that does not.

use bevy_math::Vec3;
use navbake_runtime::{TraversalId, World};

/// The bake leaves room for a jump that rises by this share of its length.
const JUMP_RISE: f32 = 0.125;

pub(super) struct Carry {
    pub position: Vec3,
    /// The corners that are left, the next one last.
    corners: Vec<Vec3>,
    speed: f32,
}

impl Carry {
    /// It takes as long as going the metres that the traversal costs, so one that costs nothing is a teleport.
    pub fn new(world: &World, traversal: TraversalId, [start, end]: [Vec3; 2], speed: f32) -> Self {
        let mut corners = way(world, traversal, start, end);
        let length: f32 = corners.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        let cost = world.traversal(traversal).and_then(|tagged| tagged.cost).unwrap_or(length);
        corners.reverse();
        Self {
            position: start,
            corners,
            speed: if cost > 0.0 { speed * length / cost } else { f32::INFINITY },
        }
    }

    /// Where it is after so many seconds, which are more than 0.
    pub fn advance(&mut self, seconds: f32) -> Vec3 {
        let mut metres = self.speed * seconds;
        while let Some(&corner) = self.corners.last() {
            let distance = self.position.distance(corner);
            if metres < distance {
                self.position = self.position.lerp(corner, metres / distance);
                break;
            }
            metres -= distance;
            self.position = corner;
            self.corners.pop();
        }
        self.position
    }

    pub fn is_done(&self) -> bool {
        self.corners.is_empty()
    }
}

/// Straight where nothing is between, as for a zip line. Else up, across and down, as over a ledge.
fn way(world: &World, traversal: TraversalId, start: Vec3, end: Vec3) -> Vec<Vec3> {
    let off_the_floor = Vec3::Y * 2.0 * world.map().voxel_size();
    let is_leap = world.traversal(traversal).is_none();
    if !is_leap && world.ray_cast((start + off_the_floor).into(), (end + off_the_floor).into()).is_none() {
        return vec![start, end];
    }
    let [over_start, over_end] = [start, end].map(|point| point.with_y(start.y.max(end.y)));
    let rise = if traversal == TraversalId::JUMP { JUMP_RISE * over_start.distance(over_end) } else { 0.0 };
    vec![start, over_start, over_start.midpoint(over_end) + Vec3::Y * rise, over_end, end]
}
