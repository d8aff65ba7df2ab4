//! Bodies with inertia that collide with the source triangles. Nothing here knows of the map.
//!
//! A flyer is a ball. A walker is a capsule under gravity, which steps up onto what is low enough.

use std::collections::HashMap;

use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
use navbake_cli::scene::Triangle;

use super::{HEIGHT, STEP};

const GRAVITY: f32 = 9.8;
/// The cosine of the steepest ground that bears a walker, a little over 45 degrees.
const STEEPEST: f32 = 0.65;

/// Triangles in buckets of a metre. They come in groups, which can be switched off.
#[derive(Default)]
pub struct Colliders {
    buckets: HashMap<IVec3, Vec<(usize, [Vec3; 3])>>,
    pub is_solid: Vec<bool>,
}

impl Colliders {
    /// Returns the number of the group.
    pub fn add<'a>(&mut self, triangles: impl IntoIterator<Item = &'a Triangle>) -> usize {
        let group = self.is_solid.len();
        self.is_solid.push(true);
        for triangle in triangles {
            let [a, b, c] = triangle.map(Vec3::from);
            let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
            // A bucket holds all that a body in it could touch.
            let [low, high] =
                [a.min(b).min(c) - 0.5, a.max(b).max(c) + 0.5].map(|corner| corner.floor().as_ivec3());
            for x in low.x..=high.x {
                for y in low.y..=high.y {
                    for z in low.z..=high.z {
                        let bucket = IVec3::new(x, y, z);
                        if (bucket.as_vec3() + 0.5 - a).dot(normal).abs() < 1.8 {
                            self.buckets.entry(bucket).or_default().push((group, [a, b, c]));
                        }
                    }
                }
            }
        }
        group
    }

    /// At least those within 0.5 m of a point along each axis.
    fn near(&self, point: Vec3) -> impl Iterator<Item = [Vec3; 3]> {
        let is_near =
            move |[a, b, c]: [Vec3; 3]| point.clamp(a.min(b).min(c), a.max(b).max(c)).abs_diff_eq(point, 0.5);
        let bucket = self.buckets.get(&point.floor().as_ivec3()).into_iter().flatten();
        bucket
            .filter(move |(group, corners)| self.is_solid[*group] && is_near(*corners))
            .map(|&(_, corners)| corners)
    }

    /// The distance to the nearest triangle, if that is under 0.5 m.
    pub fn clearance(&self, point: Vec3) -> f32 {
        self.near(point).map(|triangle| nearest_on(triangle, point).distance(point)).fold(0.5, f32::min)
    }

    /// The height at which a capsule rests on ground that is within a step of its feet.
    pub fn support(&self, feet: Vec3, radius: f32) -> Option<f32> {
        let mut best = None;
        for [a, b, c] in self.near(feet) {
            let normal = (b - a).cross(c - a).normalize();
            if normal.y.abs() < STEEPEST {
                continue;
            }
            let flat = nearest_on([a, b, c].map(|corner| corner.with_y(0.0)), feet.with_y(0.0)).xz();
            let (height, aside) = (a.y - normal.xz().dot(flat - a.xz()) / normal.y, flat.distance(feet.xz()));
            if aside < 0.8 * radius && (height - feet.y).abs() <= STEP + 0.05 {
                let rest = height - radius + (radius * radius - aside * aside).sqrt();
                best = Some(rest.max(best.unwrap_or(rest)));
            }
        }
        best
    }
}

fn nearest_on([a, b, c]: [Vec3; 3], point: Vec3) -> Vec3 {
    let (normal, edges) = ((b - a).cross(c - a), [(a, b), (b, c), (c, a)]);
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return point - (point - a).project_onto(normal);
    }
    let on_edge = |(from, to): (Vec3, Vec3)| {
        from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0))
    };
    edges
        .map(on_edge)
        .into_iter()
        .min_by(|one, other| one.distance_squared(point).total_cmp(&other.distance_squared(point)))
        .unwrap()
}

pub struct Body {
    pub position: Vec3,
    pub velocity: Vec3,
    pub radius: f32,
    pub walks: bool,
    /// How far a walker has dropped since it last stood.
    pub dropped: f32,
}

impl Body {
    pub fn new(position: Vec3, radius: f32, walks: bool) -> Self {
        Self { position, velocity: Vec3::ZERO, radius, walks, dropped: 0.0 }
    }

    /// Speeds up towards a velocity, and moves.
    pub fn drive(&mut self, colliders: &Colliders, wish: Vec3, acceleration: f32, seconds: f32) {
        if !self.walks {
            self.velocity = self.velocity.move_towards(wish, acceleration * seconds);
        } else if self.dropped == 0.0 {
            self.velocity = self.velocity.with_y(0.0).move_towards(wish.with_y(0.0), acceleration * seconds);
        }
        let steps = (self.velocity.length() * seconds / 0.1).ceil().max(1.0);
        for _ in 0..steps as u32 {
            self.position += self.velocity * seconds / steps;
            self.leave_walls(colliders);
            if self.walks {
                self.land(colliders, seconds / steps);
            }
        }
    }

    /// Pushes two bodies apart that overlap.
    pub fn collide(&mut self, other: &mut Self) {
        let mut offset = other.position - self.position;
        if self.walks && offset.y.abs() < HEIGHT {
            offset.y = 0.0;
        }
        let depth = self.radius + other.radius - offset.length();
        if depth > 0.0 && self.walks == other.walks {
            let push = offset.normalize_or_zero() * (depth / 2.0).min(0.03);
            self.position -= push;
            other.position += push;
        }
    }

    fn leave_walls(&mut self, colliders: &Colliders) {
        let (low, high) = (STEP + self.radius, HEIGHT - self.radius);
        let heights: &[f32] = if self.walks { &[low, low.midpoint(high), high] } else { &[0.0] };
        for &height in heights {
            for triangle in colliders.near(self.position + Vec3::Y * height) {
                let centre = self.position + Vec3::Y * height;
                let away = centre - nearest_on(triangle, centre);
                let depth = self.radius - away.length();
                if depth > 0.0 && !(self.walks && away.xz().abs_diff_eq(Vec2::ZERO, 1e-3)) {
                    let normal = if self.walks { away.with_y(0.0) } else { away }.normalize_or_zero();
                    self.position += normal * depth;
                    self.velocity -= normal * self.velocity.dot(normal).min(0.0);
                }
            }
        }
    }

    fn land(&mut self, colliders: &Colliders, seconds: f32) {
        if let Some(height) = colliders.support(self.position, self.radius) {
            self.position.y = height;
            self.velocity.y = 0.0;
            self.dropped = 0.0;
        } else {
            self.velocity.y -= GRAVITY * seconds;
            self.dropped -= self.velocity.y * seconds;
        }
    }
}
