//! Sorts all bodies into buckets by their place.
//!
//! The grid wraps around on each axis, so its size follows the number of bodies and not how far apart they are.
//! Buckets that are side by side along x are so in memory too, and a row of them is read as one slice.

use glam::{IVec3, Vec3};

use super::{Presence, Role, Shape};

/// A bucket is this many mean radii wide.
const WIDTH: f32 = 8.0;
/// There are up to this many buckets for each body.
const BUCKETS_EACH: usize = 4;
/// Bucket coordinates are kept within this, and shifted by it so that dropping a fraction rounds down.
const FARTHEST: f32 = 1e6;

#[derive(Default)]
pub struct Grid {
    per_metre: f32,
    /// A power of two on each axis.
    size: IVec3,
    /// Where each bucket starts among the bodies, and where the last one ends.
    starts: Vec<u32>,
    bodies: Vec<(Shape, u32)>,
    /// The bucket of each slot of the crowd.
    buckets: Vec<u32>,
    widest: f32,
    tallest: f32,
}

impl Grid {
    /// A counting sort.
    pub fn fill(&mut self, presences: &[Presence]) {
        let present = || presences.iter().zip(0..).filter(|(presence, _)| presence.role != Role::Absent);
        let count = self.lay_out(present().map(|(presence, _)| &presence.shape));
        self.starts.clear();
        self.starts.reserve(BUCKETS_EACH * count + 2);
        self.starts.resize(self.size.element_product() as usize + 1, 0);
        self.buckets.clear();
        for (presence, _) in present() {
            let at = self.coordinates(presence.shape.position);
            let bucket = self.row(at.y, at.z) + (at.x & (self.size.x - 1)) as usize;
            self.buckets.push(bucket as u32);
            self.starts[bucket] += 1;
        }
        // Each start is first set to its bucket's end, and counts down as the bucket fills.
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.bodies.resize(count, Default::default());
        for ((presence, index), &bucket) in present().zip(&self.buckets) {
            self.starts[bucket as usize] -= 1;
            self.bodies[self.starts[bucket as usize] as usize] = (presence.shape, index);
        }
    }

    /// Visits every body whose gap to `shape` is at most `gap`, and some others, once each.
    #[inline]
    pub fn visit(&self, shape: &Shape, gap: f32, mut visit: impl FnMut(&Shape, u32)) {
        let reach = Vec3::splat(shape.radius + gap + self.widest);
        let low = self.coordinates(shape.position - reach - Vec3::Y * self.tallest);
        let high = self.coordinates(shape.position + reach + Vec3::Y * shape.height).min(low + self.size - 1);
        let (first, width) = ((low.x & (self.size.x - 1)) as usize, self.size.x as usize);
        let count = (high.x - low.x) as usize + 1;
        for y in low.y..=high.y {
            for z in low.z..=high.z {
                let starts = &self.starts[self.row(y, z)..];
                // A row that wraps around is two runs.
                let (mut from, mut left) = (first, count);
                while left > 0 {
                    let to = width.min(from + left);
                    for (other, index) in &self.bodies[starts[from] as usize..starts[to] as usize] {
                        visit(other, *index);
                    }
                    left -= to - from;
                    from = 0;
                }
            }
        }
    }

    /// Chooses the buckets' size and number, and counts the bodies.
    fn lay_out<'a>(&mut self, shapes: impl Iterator<Item = &'a Shape>) -> usize {
        let (mut low, mut high, mut radii, mut count) = (Vec3::MAX, Vec3::MIN, 0.0, 0);
        self.widest = 0.0;
        self.tallest = 0.0;
        for shape in shapes {
            low = low.min(shape.position);
            high = high.max(shape.position);
            radii += shape.radius;
            count += 1;
            self.widest = self.widest.max(shape.radius);
            self.tallest = self.tallest.max(shape.height);
        }
        self.per_metre = if radii > f32::EPSILON { count as f32 / (WIDTH * radii) } else { 1.0 };
        self.size = IVec3::ONE;
        // The axis that wraps most often is doubled. Walkers' storeys are few, so height counts for less.
        let mut wraps = (high - low) * self.per_metre * Vec3::new(1.0, 0.5, 1.0);
        while 2 * self.size.element_product() as usize <= BUCKETS_EACH * count && wraps.max_element() > 1.0 {
            let axis = wraps.max_position();
            self.size[axis] *= 2;
            wraps[axis] /= 2.0;
        }
        count
    }

    #[inline]
    fn coordinates(&self, point: Vec3) -> IVec3 {
        ((point * self.per_metre).clamp(Vec3::splat(-FARTHEST), Vec3::splat(FARTHEST)) + FARTHEST).as_ivec3()
    }

    /// The first bucket of a row.
    #[inline]
    fn row(&self, y: i32, z: i32) -> usize {
        (((y & (self.size.y - 1)) * self.size.z + (z & (self.size.z - 1))) * self.size.x) as usize
    }
}
