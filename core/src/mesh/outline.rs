//! Traces the outlines of a chunk's columns.
//!
//! An outline has the ground on its left, taking x to the right and z upwards. It runs a little inside the
//! columns, so that a path along it survives rounding, and so that two outlines never share a point.

use glam::IVec2;

use super::{CHUNK, UNITS};
use crate::grid::Span;

/// Columns of a chunk: for each z, a bit for each x.
#[derive(Clone)]
pub struct Bitmap([u128; CHUNK as usize]);

impl Bitmap {
    pub const EMPTY: Self = Self([0; _]);

    /// False outside the chunk.
    #[inline]
    pub fn get(&self, column: IVec2) -> bool {
        is_in_chunk(column)
            && (self.0[column.y as usize] >> (column.x & 64)) as u64 >> (column.x & 63) & 1 != 0
    }

    /// Sets the columns under a box of the chunk.
    pub fn fill(&mut self, span: Span) {
        let xs = xs_between(span.min.x as u32, span.max.x as u32);
        for row in &mut self.0[span.min.z as usize..span.max.z as usize] {
            *row |= xs;
        }
    }

    pub fn add(&mut self, other: &Self) {
        for (row, other) in self.0.iter_mut().zip(&other.0) {
            *row |= other;
        }
    }

    /// Whether the two share a column, or have columns side by side.
    pub fn touches(&self, other: &Self) -> bool {
        let in_row = self.0.iter().zip(&other.0).any(|(row, other)| (row | row << 1 | row >> 1) & other != 0);
        let is_before = |a: &Self, b: &Self| a.0.iter().zip(&b.0[1..]).any(|(a, b)| a & b != 0);
        in_row || is_before(self, other) || is_before(other, self)
    }

    /// Splits it across the longer side of the box around it.
    pub fn halves(&self) -> [Self; 2] {
        let xs = self.0.iter().fold(0, |any, row| any | row);
        let zs = self.0.iter().rfold(0u128, |zs, &row| zs << 1 | u128::from(row != 0));
        let [(min_x, max_x), (min_z, max_z)] =
            [xs, zs].map(|bits| (bits.trailing_zeros(), 128 - bits.leading_zeros()));
        let mut first = self.clone();
        if max_x - min_x > max_z - min_z {
            first.0 = self.0.map(|row| row & xs_between(0, min_x.midpoint(max_x)));
        } else {
            first.0[min_z.midpoint(max_z) as usize..].fill(0);
        }
        let second = Self(std::array::from_fn(|z| self.0[z] & !first.0[z]));
        [first, second]
    }
}

#[inline]
fn is_in_chunk(column: IVec2) -> bool {
    (column.x | column.y) & !(CHUNK - 1) == 0
}

fn xs_between(start: u32, end: u32) -> u128 {
    u128::MAX.unbounded_shl(start) & !u128::MAX.unbounded_shl(end)
}

/// What lies beyond an edge.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Beyond {
    #[default]
    Wall,
    /// More ground may, in another outline or chunk.
    Border,
    /// Ground of the same storey that is in other areas. It has this number among the storey's zones.
    Seam(u16),
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Vertex {
    /// In units.
    pub at: IVec2,
    /// Of the edge from here to the next vertex.
    pub beyond: Beyond,
    /// Whether neither of its edges is a wall.
    pub is_in_the_open: bool,
    /// The outline that it was traced in, and its place there.
    pub traced: [u16; 2],
}

/// Every outline of `columns`. `beyond` tells what a column of the chunk is to them.
pub fn trace(columns: &Bitmap, beyond: impl Fn(IVec2) -> Beyond, inset: i32) -> Vec<Vec<Vertex>> {
    // Every outline has an edge that runs along +x, under a column with none before it in z.
    let mut untraced = Bitmap(std::array::from_fn(|z| {
        columns.0[z] & !z.checked_sub(1).map_or(0, |before| columns.0[before])
    }));
    let mut outlines = Vec::new();
    for z in 0..CHUNK as usize {
        while untraced.0[z] != 0 {
            let start = IVec2::new(untraced.0[z].trailing_zeros() as i32, z as i32);
            outlines.push(follow(columns, &beyond, inset, (start, outlines.len()), &mut untraced));
        }
    }
    outlines
}

/// Walks along the edge a column at a time, with the column on its left, until it is back at the start.
fn follow(
    columns: &Bitmap,
    beyond: &impl Fn(IVec2) -> Beyond,
    inset: i32,
    (start, number): (IVec2, usize),
    untraced: &mut Bitmap,
) -> Vec<Vertex> {
    let to_the_right = |column: IVec2, heading: IVec2| {
        let right = column - heading.perp();
        if is_in_chunk(right) { beyond(right) } else { Beyond::Border }
    };
    let mut outline = Vec::with_capacity(16);
    let (mut column, mut heading) = (start, IVec2::X);
    let mut before = to_the_right(column, heading);
    loop {
        if heading == IVec2::X {
            untraced.0[column.y as usize] &= !(1 << column.x);
        }
        let (ahead, left) = (column + heading, heading.perp());
        let corner = (2 * column + 1 + heading - left) * (UNITS / 2);
        // Turning left first keeps columns that only share a corner apart.
        let (next, turned) = if !columns.get(ahead) {
            (column, left)
        } else if columns.get(ahead - left) {
            (ahead - left, -left)
        } else {
            (ahead, heading)
        };
        let after = to_the_right(next, turned);
        if turned != heading || after != before {
            let inwards = if turned == heading { left } else { left + turned.perp() };
            outline.push(Vertex {
                at: corner + inwards * inset,
                beyond: after,
                is_in_the_open: after != Beyond::Wall && before != Beyond::Wall,
                traced: [number as u16, outline.len() as u16],
            });
        }
        (column, heading, before) = (next, turned, after);
        if column == start && heading == IVec2::X {
            return outline;
        }
    }
}

/// Twice the area of a triangle. It is positive if `c` lies to the left of the line from `a` to `b`.
#[inline(always)]
pub fn turn(a: IVec2, b: IVec2, c: IVec2) -> i64 {
    let (along, across) = (b - a, c - a);
    i64::from(along.x) * i64::from(across.y) - i64::from(along.y) * i64::from(across.x)
}
