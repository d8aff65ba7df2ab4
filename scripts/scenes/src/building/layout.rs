//! Where the rooms are: rows and columns of uneven width, the same on every storey.

use std::ops::Range;

use crate::bounds::{Bounds, X, Y};
use crate::random::Random;

pub const WALL: f32 = 0.2;
/// With 0.2, a storey would be exactly one block of 0.1 m voxels, which would flatter a benchmark.
pub const SLAB: f32 = 0.23;
const ROOM_HEIGHT: f32 = 3.0;
const MAX_STOREYS: usize = 4;
const MIN_ROOMS_PER_STOREY: usize = 4;

pub struct Layout {
    /// The space inside each room, by storey, then row, then column.
    pub rooms: Vec<Bounds>,
    /// The rooms of each storey. None has more than the one below, and its last row may be short.
    pub storeys: Vec<Range<usize>>,
    columns: usize,
}

impl Layout {
    pub fn new(room_count: usize, random: &mut Random) -> Self {
        let storey_count = (room_count / MIN_ROOMS_PER_STOREY).clamp(1, MAX_STOREYS);
        let footprint = room_count.div_ceil(storey_count);
        let columns = (footprint - 1).isqrt() + 1;
        let (xs, zs) = (spans(columns, random), spans(footprint.div_ceil(columns), random));

        let mut layout = Self { rooms: Vec::new(), storeys: Vec::new(), columns };
        for storey in 0..storey_count {
            let first = layout.rooms.len();
            let count = (room_count - first).div_ceil(storey_count - storey);
            let floor = storey as f32 * (ROOM_HEIGHT + SLAB);
            layout.rooms.extend((0..count).map(|place| {
                let (x, z) = (&xs[place % columns], &zs[place / columns]);
                Bounds::new([x.start, floor, z.start], [x.end, floor + ROOM_HEIGHT, z.end])
            }));
            layout.storeys.push(first..first + count);
        }
        layout
    }

    /// The adjoining room in the positive direction of an axis.
    pub fn next(&self, room: usize, axis: usize) -> Option<usize> {
        let storey = self.storeys.iter().position(|rooms| rooms.contains(&room))?;
        let place = room - self.storeys[storey].start;
        let (storey, place) = match axis {
            X if (place + 1).is_multiple_of(self.columns) => return None,
            X => (storey, place + 1),
            Y => (storey + 1, place),
            _ => (storey, place + self.columns),
        };
        self.storeys.get(storey)?.clone().nth(place)
    }
}

fn spans(count: usize, random: &mut Random) -> Vec<Range<f32>> {
    let mut start = random.between(WALL, 1.0);
    let mut next_span = || {
        let span = start..start + random.between(4.0, 6.0);
        start = span.end + WALL;
        span
    };
    (0..count).map(|_| next_span()).collect()
}
