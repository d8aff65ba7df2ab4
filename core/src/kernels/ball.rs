//! An agent's radius as a pattern of voxels: the structuring element of the dilation in `grow`.

use crate::grid::{BLOCK, MARGIN};

/// The largest radius, in voxels: solids then affect only the blocks next to their own.
pub const MAX_RADIUS: i32 = BLOCK;

/// The offsets at which a solid voxel has a point nearer than the radius to some point of another voxel.
///
/// They form rows along x, each with a half-width. Dilating costs one pass for each row, so the rows are
/// covered by *strokes* of a brush of 3 by 3 rows, and the solids are dilated by that brush just once.
/// The cover is exact: voxels that touch are no distance apart, so the ball is itself a smaller shape
/// dilated by the brush. A radius of 2, seen along x, takes 4 strokes for its 25 rows:
///
/// ```text
///   # # # # #
///   # o # o #      o  the centre of a stroke, which
///   # # # # #         also covers the rows around it
///   # o # o #
///   # # # # #
/// ```
#[derive(Debug, Clone)]
pub struct Ball {
    radius: f64,
    /// The brush's half-width along y and along z: 0 or 1.
    pub(super) brush: [i32; 2],
    /// For each half-width along x, the rows (y, z) that the brush is centred on.
    pub(super) strokes: Vec<Vec<[i32; 2]>>,
}

impl Ball {
    /// `None` unless `radius`, in voxels, is from 0 to [`MAX_RADIUS`].
    pub fn new(radius: f64) -> Option<Self> {
        // Surfaces and sight lines each keep a margin, which pays for 0.3 / 0.1 being a hair over 3.
        let radius = radius - MARGIN;
        if !(-MARGIN..=f64::from(MAX_RADIUS)).contains(&radius) {
            return None;
        }
        Some(Self::painted(radius, radius.ceil() as i32))
    }

    /// The disc through its middle.
    pub fn flattened(self) -> Self {
        Self::painted(self.radius, 0)
    }

    /// The greatest offset along an axis.
    #[inline]
    pub fn half_width(&self) -> i32 {
        self.strokes.len() as i32 - 1
    }

    /// Covers the part of the ball within `height` of the middle with strokes, greedily, widest rows first.
    fn painted(radius: f64, height: i32) -> Self {
        let half_width = radius.ceil() as i32;
        // The squared distance, along one axis, between two voxels that are this far apart.
        let gap = |offset: i32| f64::from((offset.abs() - 1).max(0).pow(2));
        let holds = |x, [y, z]: [i32; 2]| {
            y.abs() <= height
                && z.abs() <= half_width
                && (half_width == 0 || gap(x) + gap(y) + gap(z) < radius * radius)
        };
        let brush = [height.min(1), half_width.min(1)];
        let side = 2 * half_width + 1;
        let index = |[y, z]: [i32; 2]| (y + half_width + side * (z + half_width)) as usize;
        let mut is_painted = vec![false; side.pow(2) as usize];
        let mut strokes = vec![Vec::new(); half_width as usize + 1];
        for width in (0..=half_width).rev() {
            for row in around([0, 0], [height, half_width]) {
                if is_painted[index(row)] || !holds(width, row) {
                    continue;
                }
                // Of the strokes that cover this row and stay in the ball, take the one that paints the most.
                let fits = |&[y, z]: &[i32; 2]| holds(width, [y.abs() + brush[0], z.abs() + brush[1]]);
                let gain = |&centre: &_| around(centre, brush).filter(|&row| !is_painted[index(row)]).count();
                let centre =
                    around(row, brush).filter(fits).max_by_key(gain).expect("the next row inwards fits");
                for covered in around(centre, brush) {
                    is_painted[index(covered)] = true;
                }
                strokes[width as usize].push(centre);
            }
        }
        Self { radius, brush, strokes }
    }
}

/// The rows within `dy` and `dz` of one.
fn around([y, z]: [i32; 2], [dy, dz]: [i32; 2]) -> impl Iterator<Item = [i32; 2]> {
    (z - dz..=z + dz).flat_map(move |z| (y - dy..=y + dy).map(move |y| [y, z]))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_strokes_paint_exactly_the_ball() {
        for radius in [0.0, 0.3, 1.0, 1.5, 2.0, 3.0, 4.4, 6.0, 12.0, 17.3, 32.0] {
            let (ball, half_width) = (Ball::new(radius).unwrap(), radius.ceil() as i32);
            for (ball, height) in [(ball.clone(), half_width), (ball.flattened(), 0)] {
                let (mut painted, mut wanted) = (BTreeSet::new(), BTreeSet::new());
                for (width, strokes) in (0..).zip(&ball.strokes) {
                    for [y, z] in strokes.iter().flat_map(|&centre| around(centre, ball.brush)) {
                        painted.extend((0..=width).map(|x| [x, y, z]));
                    }
                }
                for [y, z] in around([0, 0], [height, half_width]) {
                    let gap = |offset: &[i32; 3]| -> i32 {
                        offset.iter().map(|n| (n.abs() - 1).max(0).pow(2)).sum()
                    };
                    let is_near = |offset: &_| gap(offset) == 0 || f64::from(gap(offset)).sqrt() < radius;
                    wanted.extend((0..=half_width).map(|x| [x, y, z]).filter(is_near));
                }
                assert!(painted == wanted, "radius {radius}, height {height}");
            }
        }
    }
}
