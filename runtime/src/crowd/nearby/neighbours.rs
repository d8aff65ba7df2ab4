//! The bodies nearest to one bot.
//!
//! This is a Verlet list, as in molecular dynamics. It is kept for several ticks, along with the gap to the
//! nearest body that is not on it. Each tick takes off that gap what the two could have closed, and the list is
//! made anew before such a body could be touched.

use std::ops::Deref;

use glam::Vec3;

use super::{Grid, Presence, Role, Shape};

/// So many are listed. Six of one size can touch a walker.
const LISTED: usize = 8;
/// A list is also made anew once its gap has shrunk to this share, so that newcomers are seen in good time.
const STALE_SHARE: f32 = 0.2;

/// Where a body lies from a bot, in this tick.
#[derive(Clone, Copy)]
pub struct Bearing {
    pub index: u32,
    /// The unit vector towards it, and the distance between the two axes.
    pub way: Vec3,
    pub distance: f32,
    /// The sum of the two radii.
    pub radii: f32,
}

impl Bearing {
    /// `None` if the two cannot meet.
    #[inline]
    pub(super) fn of((own, own_index): (&Shape, u32), other: &Shape, index: u32) -> Option<Self> {
        let offset = own.offset_to(other)?;
        let distance = offset.length();
        let way = if distance > 1e-6 { offset * distance.recip() } else { parting(own_index, index) };
        Some(Self { index, way, distance, radii: own.radius + other.radius })
    }

    #[inline]
    pub fn gap(&self) -> f32 {
        self.distance - self.radii
    }
}

/// A way from one bot to another on the very same spot. The other gets its opposite.
#[cold]
fn parting(own: u32, other: u32) -> Vec3 {
    // Odd factors spread the pairs of a pile over all directions.
    let mixed = own.min(other).wrapping_mul(0x9E37_79B9) ^ own.max(other).wrapping_mul(0x85EB_CA6B);
    let way =
        Vec3::new(f32::from((mixed >> 24) as i8) + 0.5, 0.0, f32::from((mixed >> 16) as i8)).normalize();
    if own < other { way } else { -way }
}

/// A body beside a bot.
#[derive(Clone, Copy)]
pub struct Neighbour<'a> {
    bearing: &'a Bearing,
    pub presence: &'a Presence,
}

impl Deref for Neighbour<'_> {
    type Target = Bearing;

    #[inline]
    fn deref(&self) -> &Bearing {
        self.bearing
    }
}

/// All the bodies beside a bot, about the nearest first.
#[derive(Clone, Copy)]
pub struct Near<'a> {
    pub bearings: &'a [Bearing],
    pub presences: &'a [Presence],
}

impl<'a> Near<'a> {
    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Neighbour<'a>> {
        self.bearings
            .iter()
            .map(move |bearing| Neighbour { bearing, presence: &self.presences[bearing.index as usize] })
    }
}

#[derive(Default)]
pub struct NeighbourList {
    listed: [u32; LISTED],
    count: usize,
    /// No body that is not listed has a smaller gap than this.
    clear: f32,
    /// What that was when the list was made.
    was_clear: f32,
    /// No body at all has a smaller gap than this.
    nearest: f32,
}

impl NeighbourList {
    /// Notes that any gap may have shrunk by so much, and returns the least that one can be.
    #[inline]
    pub fn age(&mut self, closed: f32) -> f32 {
        self.clear -= closed;
        self.nearest -= closed;
        self.nearest
    }

    /// Writes out the neighbours. Bodies within a gap of `range` are of interest, and none within `touch` is
    /// left out.
    #[inline]
    pub fn find(
        &mut self,
        (grid, presences): (&Grid, &[Presence]),
        own: (&Shape, u32),
        [touch, range]: [f32; 2],
        found: &mut Vec<Bearing>,
    ) {
        if self.clear <= touch.max(self.was_clear * STALE_SHARE) {
            // In a throng the nearest are near, and it need not look far.
            let enough =
                if self.count == LISTED { 1.25 * self.was_clear.max(0.0) + own.0.radius } else { range };
            self.list(grid, own, range.min(enough).max(2.0 * touch));
        }
        found.clear();
        self.nearest = self.clear;
        if self.clear < touch {
            return find_all(grid, own, touch, found);
        }
        for &index in &self.listed[..self.count] {
            let other = &presences[index as usize];
            if other.role == Role::Absent {
                continue;
            }
            let Some(bearing) = Bearing::of(own, &other.shape, index) else {
                // It may be about to come down the stairs.
                self.nearest = self.nearest.min(own.0.gap_to(&other.shape));
                continue;
            };
            self.nearest = self.nearest.min(bearing.gap());
            found.push(bearing);
        }
    }

    fn list(&mut self, grid: &Grid, (shape, own): (&Shape, u32), range: f32) {
        // One more than are listed, the nearest first. Each is a gap's bits above an index, so they sort as gaps do.
        let key = |gap: f32, index: u32| u64::from(gap.max(0.0).to_bits()) << 32 | u64::from(index);
        let none = key(range, u32::MAX);
        let mut nearest = [none; LISTED + 1];
        grid.visit(shape, range, |other, index| {
            let mut next = key(shape.gap_to(other), index);
            if next < nearest[LISTED] && index != own {
                // An insertion sort with no branch to guess wrong.
                for kept in &mut nearest {
                    let farther = next.max(*kept);
                    *kept = next.min(*kept);
                    next = farther;
                }
            }
        });
        self.listed = std::array::from_fn(|place| nearest[place] as u32);
        self.count = nearest[..LISTED].iter().filter(|&&kept| kept != none).count();
        self.clear = f32::from_bits((nearest[LISTED] >> 32) as u32);
        self.was_clear = self.clear;
    }
}

/// For when more are at hand than a list holds, as around a large bot.
#[cold]
fn find_all(grid: &Grid, own: (&Shape, u32), touch: f32, found: &mut Vec<Bearing>) {
    grid.visit(own.0, touch, |other, index| {
        if let Some(bearing) = Bearing::of(own, other, index)
            && index != own.1
            && bearing.gap() <= touch
        {
            found.push(bearing);
        }
    });
}
