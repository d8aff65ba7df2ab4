//! What a vertical line meets.

use glam::{DVec2, DVec3, Vec3Swizzles};

/// The width of the squares that triangles are sorted into.
const BUCKET: f64 = 0.25;
/// Closes the seams between triangles whose corners were rounded to `f32`.
const SEAM: f64 = 1e-5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    Static,
    NoFloor,
    Prop,
    Door,
}

/// A convex solid, or a sheet that no vertical line meets twice. An upright sheet would go unseen.
#[derive(Clone)]
pub struct Part {
    pub role: Role,
    pub triangles: Vec<[DVec3; 3]>,
}

/// An upright box that is cut out of the static parts.
#[derive(Clone, Copy)]
pub struct Hole {
    pub centre: DVec3,
    pub size: DVec3,
    /// Its own x axis, in plan.
    pub axis: DVec2,
}

/// A solid stretch of a vertical line.
#[derive(Clone, Copy)]
pub struct Span {
    pub bottom: f64,
    pub top: f64,
    /// Of the top, along x and z.
    pub gradient: DVec2,
    pub role: Role,
}

impl Span {
    pub fn bears(&self) -> bool {
        matches!(self.role, Role::Static | Role::Prop)
    }
}

/// A triangle as seen from above.
#[derive(Clone, Copy)]
struct Facet {
    part: usize,
    role: Role,
    corner: DVec3,
    gradient: DVec2,
    /// The inward normal of each side, and its dot product with the points of that side.
    sides: [(DVec2, f64); 3],
}

impl Facet {
    fn new(part: usize, role: Role, [a, b, c]: [DVec3; 3]) -> Option<Self> {
        let normal = (b - a).cross(c - a).try_normalize()?;
        if normal.y.abs() < 1e-3 {
            return None;
        }
        let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| {
            let inward = (to - from).xz().perp().normalize() * -normal.y.signum();
            (inward, inward.dot(from.xz()))
        });
        Some(Self { part, role, corner: a, gradient: -normal.xz() / normal.y, sides })
    }

    fn is_within(&self, at: DVec2, margin: f64) -> bool {
        self.sides.iter().all(|&(inward, side)| inward.dot(at) >= side - margin)
    }
}

pub struct Columns {
    origin: DVec2,
    size: [usize; 2],
    /// Each is in the order of the parts.
    buckets: Vec<Vec<Facet>>,
    holes: Vec<Hole>,
}

impl Columns {
    pub fn new(parts: &[Part], holes: &[Hole]) -> Self {
        let corners = || parts.iter().flat_map(|part| part.triangles.as_flattened()).map(|at| at.xz());
        let origin = corners().fold(DVec2::MAX, DVec2::min) - BUCKET;
        let bucket_of = |at: DVec2| ((at - origin) / BUCKET).to_array().map(|along| along as usize);
        let size = bucket_of(corners().fold(DVec2::MIN, DVec2::max) + 2.0 * BUCKET);
        let mut buckets = vec![Vec::new(); size[0] * size[1]];
        for (index, part) in parts.iter().enumerate() {
            for &[a, b, c] in &part.triangles {
                let Some(facet) = Facet::new(index, part.role, [a, b, c]) else { continue };
                let min = bucket_of(a.min(b).min(c).xz() - SEAM);
                let max = bucket_of(a.max(b).max(c).xz() + SEAM);
                for z in min[1]..=max[1] {
                    for x in min[0]..=max[0] {
                        let centre = origin + (DVec2::new(x as f64, z as f64) + 0.5) * BUCKET;
                        if facet.is_within(centre, 0.75 * BUCKET) {
                            buckets[z * size[0] + x].push(facet);
                        }
                    }
                }
            }
        }
        Self { origin, size, buckets, holes: holes.to_vec() }
    }

    /// Fills `spans` with one for each part over or under `at`. They may overlap.
    pub fn read(&self, at: DVec2, spans: &mut Vec<Span>) {
        spans.clear();
        let bucket = (at - self.origin) / BUCKET;
        let [x, z] = bucket.to_array().map(|along| along as usize);
        if bucket.min_element() < 0.0 || x >= self.size[0] || z >= self.size[1] {
            return;
        }
        let mut last_part = usize::MAX;
        for facet in self.buckets[z * self.size[0] + x].iter().filter(|facet| facet.is_within(at, SEAM)) {
            let y = facet.corner.y + facet.gradient.dot(at - facet.corner.xz());
            match spans.last_mut() {
                Some(span) if facet.part == last_part => {
                    span.bottom = span.bottom.min(y);
                    if y > span.top {
                        span.top = y;
                        span.gradient = facet.gradient;
                    }
                }
                _ => spans.push(Span { bottom: y, top: y, gradient: facet.gradient, role: facet.role }),
            }
            last_part = facet.part;
        }
        for hole in &self.holes {
            hole.cut(at, spans);
        }
    }
}

impl Hole {
    fn cut(&self, at: DVec2, spans: &mut Vec<Span>) {
        let (offset, half) = (at - self.centre.xz(), self.size / 2.0);
        if offset.dot(self.axis).abs() > half.x || offset.perp_dot(self.axis).abs() > half.z {
            return;
        }
        let (low, high) = (self.centre.y - half.y, self.centre.y + half.y);
        for span in std::mem::take(spans) {
            if span.role != Role::Static || span.top <= low || span.bottom >= high {
                spans.push(span);
                continue;
            }
            if span.bottom < low {
                spans.push(Span { top: low, gradient: DVec2::ZERO, ..span });
            }
            if span.top > high {
                spans.push(Span { bottom: high, ..span });
            }
        }
    }
}
