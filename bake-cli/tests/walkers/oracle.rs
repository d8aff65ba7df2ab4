//! A walker's cylinder against triangles, with no voxels involved.

use glam::{Vec2, Vec3, Vec3Swizzles};
use navbake_cli::bake::AgentSpec;
use navbake_cli::scene::Triangle;

const TOLERANCE: f32 = 1e-4;

/// The part of a polygon in which `inside` is positive.
fn clipped(polygon: &[Vec3], inside: impl Fn(Vec3) -> f32) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        kept.extend((inside(a) > 0.0).then_some(a));
        kept.extend(
            ((inside(a) > 0.0) != (inside(b) > 0.0)).then(|| a.lerp(b, inside(a) / (inside(a) - inside(b)))),
        );
    }
    kept
}

/// Whether a triangle enters the upright cylinder between two heights over `feet`.
fn touches(triangle: &Triangle, feet: Vec3, radius: f32, [low, high]: [f32; 2]) -> bool {
    let [a, b, c] = triangle.map(|corner| Vec3::from(corner) - feet);
    if (a.min(b).min(c).cmpgt(Vec3::new(radius, high, radius))
        | a.max(b).max(c).cmplt(Vec3::new(-radius, low, -radius)))
    .any()
    {
        return false;
    }
    let polygon = clipped(&clipped(&[a, b, c], |at| at.y - low), |at| high - at.y);
    let edges = || polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(a, b)| (a.xz(), b.xz()));
    let nearest =
        |(a, b): (Vec2, Vec2)| a.lerp(b, (a.dot(a - b) / a.distance_squared(b).max(1e-12)).clamp(0.0, 1.0));
    let turns = |sign: f32| {
        edges().all(|(a, b)| sign * a.perp_dot(b) >= 0.0) && edges().any(|(a, b)| sign * a.perp_dot(b) > 1e-6)
    };
    turns(1.0) || turns(-1.0) || edges().any(|edge| nearest(edge).length() < radius)
}

fn has_floor(triangles: &[Triangle], feet: Vec3, depth: f32, voxel: f32) -> bool {
    triangles.iter().any(|triangle| touches(triangle, feet, 1.5 * voxel, [-depth, TOLERANCE]))
}

/// As [`assert_clear`], and each point is on a floor.
pub fn assert_walkable(points: &[[f32; 3]], triangles: &[Triangle], agent: &AgentSpec, voxel: f32) {
    for pair in points.windows(2) {
        let is_on_floor = |&feet: &[f32; 3]| has_floor(triangles, feet.into(), 1.1 * voxel, voxel);
        assert!(pair.iter().all(is_on_floor), "{pair:?} is off the floor in {points:?}");
    }
    assert_clear(points, triangles, agent, voxel);
}

/// The body is clear all along the line, and never more than a step over a floor.
fn assert_clear(points: &[[f32; 3]], triangles: &[Triangle], agent: &AgentSpec, voxel: f32) {
    let body = [agent.step + TOLERANCE, agent.height.unwrap() - TOLERANCE];
    for pair in points.windows(2) {
        let (from, to) = (Vec3::from(pair[0]), Vec3::from(pair[1]));
        let samples = (from.distance(to) / 0.02) as u32 + 1;
        for feet in (0..=samples).map(|sample| from.lerp(to, sample as f32 / samples as f32)) {
            let is_touched = |triangle| touches(triangle, feet, agent.radius - TOLERANCE, body);
            assert!(!triangles.iter().any(is_touched), "the body touches at {feet} in {pair:?}");
            let is_borne = has_floor(triangles, feet, agent.step + 2.1 * voxel, voxel);
            assert!(is_borne, "there is no floor under {feet} in {pair:?}");
        }
    }
}
