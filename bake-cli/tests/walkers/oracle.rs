//! Judges walks by the source triangles, with no voxels involved.

use glam::{Vec2, Vec3, Vec3Swizzles};
use navbake_cli::bake::AgentSpec;
use navbake_cli::scene::Triangle;

use crate::ground::{Body, Columns, Line, ON_FLOOR, Oracle, Part, Role};

/// Each part is convex.
pub fn oracle(parts: &[Vec<Triangle>], agent: &AgentSpec, voxel: f64) -> Oracle {
    let widen = |triangle: &Triangle| triangle.map(|corner| Vec3::from(corner).as_dvec3());
    let part =
        |part: &Vec<Triangle>| Part { role: Role::Static, triangles: part.iter().map(widen).collect() };
    let body = Body {
        radius: agent.radius.into(),
        height: agent.height.unwrap().into(),
        step: agent.step.into(),
        slope: agent.slope.into(),
    };
    Oracle::new(Columns::new(&Vec::from_iter(parts.iter().map(part)), &[]), body, voxel)
}

#[track_caller]
pub fn assert_walkable(points: &[[f32; 3]], oracle: &Oracle) {
    let line: Vec<_> = points.iter().map(|&point| Vec3::from(point).as_dvec3()).collect();
    if !line.is_empty()
        && let Err(breach) = oracle.judge(&line, Line::Draped)
    {
        panic!("{breach:?} in {points:?}");
    }
}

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

/// For a real level, whose meshes are not convex: each point is on a floor, and the body is clear above the
/// stairs that can lie within its radius.
pub fn assert_clear(points: &[[f32; 3]], triangles: &[Triangle], agent: &AgentSpec) {
    let is_touched = |feet, radius, heights| triangles.iter().any(|it| touches(it, feet, radius, heights));
    let (play, body) = (ON_FLOOR as f32, [agent.step + agent.radius, agent.height.unwrap() - agent.step]);
    for pair in points.windows(2) {
        let (from, to) = (Vec3::from(pair[0]), Vec3::from(pair[1]));
        assert!(is_touched(to, 0.1, [-play, play]), "{to} is off the floor");
        let samples = (from.distance(to) / 0.02) as u32 + 1;
        for feet in (0..=samples).map(|sample| from.lerp(to, sample as f32 / samples as f32)) {
            assert!(!is_touched(feet, agent.radius - 1e-3, body), "the body touches at {feet}");
            assert!(is_touched(feet, 0.1, [-agent.step - 0.1, 0.07]), "there is no floor under {feet}");
        }
    }
}
