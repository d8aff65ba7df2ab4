//! Seeded trips within the island of Detour's mesh that is played in.

use anyhow::{Result, ensure};
use glam::{Vec3, Vec3Swizzles};
use navbake_scenes::Triangle;

use super::grounds::WALKER;
use crate::peers::recast::Query;

const TRIPS: usize = 500;
/// On a shorter trip, a ratio of lengths would mostly measure snapping. In metres.
const LEAST_DISTANCE: f32 = 2.0;
/// How far over or under the floor a polygon can be. It leaves the rise and fall to its detail mesh.
const POLYGON_ERROR: f32 = 1.5;

#[derive(Clone, Copy)]
pub struct Trip {
    pub from: [f32; 3],
    pub to: [f32; 3],
}

pub fn plan_area([a, b, c]: &[Vec3; 3]) -> f32 {
    (b - a).xz().perp_dot((c - a).xz()).abs() / 2.0
}

/// Trips that Detour finds whole. Their ends are spread evenly over the island, and lie on the source triangles,
/// as a player's feet do.
pub fn choose(
    island: &[[Vec3; 3]],
    level: &[Triangle],
    played_at: [f32; 3],
    query: &mut Query,
) -> Result<Vec<Trip>> {
    let mut total = 0.0;
    let mut running_areas = Vec::new();
    for triangle in island {
        total += plan_area(triangle);
        running_areas.push(total);
    }
    let floors: Vec<_> = level.iter().map(|corners| corners.map(Vec3::from)).filter(is_floor).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut random_end = || {
        let wanted = random.f32() * total;
        let [a, b, c] = island[running_areas.partition_point(|&area| area < wanted)];
        floor_near(&floors, a.lerp(b.lerp(c, random.f32()), random.f32().sqrt()))
    };

    let mut trips = Vec::new();
    for _ in 0..10 * TRIPS {
        let (Some(from), Some(to)) = (random_end(), random_end()) else { continue };
        let is_long_enough = from.xz().distance(to.xz()) >= LEAST_DISTANCE;
        let (from, to) = (from.into(), to.into());
        if is_long_enough && query.run(played_at, from) && query.run(from, to) {
            trips.push(Trip { from, to });
        }
        if trips.len() == TRIPS {
            break;
        }
    }
    ensure!(trips.len() == TRIPS, "Detour finds only {} trips in the island", trips.len());
    Ok(trips)
}

fn is_floor([a, b, c]: &[Vec3; 3]) -> bool {
    (b - a).cross(c - a).normalize_or_zero().y > WALKER.slope.to_radians().cos()
}

/// The highest floor straight over or under a point of a polygon. Anything lower is buried, since a walker's
/// height is kept clear.
fn floor_near(floors: &[[Vec3; 3]], point: Vec3) -> Option<Vec3> {
    let heights = floors.iter().filter_map(|floor| height_at(floor, point));
    let highest = heights.filter(|height| (height - point.y).abs() < POLYGON_ERROR).reduce(f32::max)?;
    Some(point.with_y(highest))
}

/// By barycentric coordinates in plan. `None` beside the triangle.
fn height_at(&[a, b, c]: &[Vec3; 3], point: Vec3) -> Option<f32> {
    let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| (to - point).xz().perp_dot((from - point).xz()));
    let weights = Vec3::from(weights);
    (weights.min_element() >= 0.0).then(|| weights.dot(Vec3::new(a.y, b.y, c.y)) / weights.element_sum())
}
