//! An agent's radius as a pattern of voxels.

use crate::grid::{BLOCK, MARGIN};

/// The largest radius, in voxels: solids then affect only the blocks next to their own.
pub const MAX_RADIUS: i32 = BLOCK;

/// The offsets at which a solid voxel has a point nearer than the radius to some point of another voxel.
///
/// They form rows along x. Voxels that touch are no distance apart, so the rows can be painted exactly with
/// a brush of 3 by 3 rows, in far fewer strokes than there are rows.
#[derive(Debug, Clone)]
pub struct Ball {
    radius: f64,
    /// How far the brush reaches along y and along z: 0 or 1.
    pub(super) brush: [i32; 2],
    /// For each half-width along x, the rows (y, z) that the brush is centred on.
    pub(super) strokes: Vec<Vec<[i32; 2]>>,
}

impl Ball {
    /// `None` unless `radius`, in voxels, is from 0 to [`MAX_RADIUS`].
    pub fn new(radius: f64) -> Option<Self> {
        // Surfaces and sight lines each keep a margin, which pays for 0.3 / 0.1 being a hair over 3.
        let radius = Some(radius - MARGIN).filter(|r| (-MARGIN..=f64::from(MAX_RADIUS)).contains(r))?;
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

    /// The part that lies within `height` of the middle.
    fn painted(radius: f64, height: i32) -> Self {
        let reach = radius.ceil() as i32;
        let gap = |offset: i32| f64::from((offset.abs() - 1).max(0).pow(2));
        let holds = |x, [y, z]: [i32; 2]| {
            y.abs() <= height
                && z.abs() <= reach
                && (reach == 0 || gap(x) + gap(y) + gap(z) < radius * radius)
        };
        let (brush, side) = ([height.min(1), reach.min(1)], 2 * reach + 1);
        let index = |[y, z]: [i32; 2]| (y + reach + side * (z + reach)) as usize;
        let mut is_painted = vec![false; side.pow(2) as usize];
        let mut strokes = vec![Vec::new(); reach as usize + 1];
        for width in (0..=reach).rev() {
            for row in around([0, 0], [height, reach]) {
                if is_painted[index(row)] || !holds(width, row) {
                    continue;
                }
                let fits = |&[y, z]: &[i32; 2]| holds(width, [y.abs() + brush[0], z.abs() + brush[1]]);
                let gain = |&centre: &_| around(centre, brush).filter(|&row| !is_painted[index(row)]).count();
                let centre = around(row, brush).filter(fits).max_by_key(gain).expect("one step inwards fits");
                around(centre, brush).for_each(|row| is_painted[index(row)] = true);
                strokes[width as usize].push(centre);
            }
        }
        Self { radius, brush, strokes }
    }
}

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
            let (ball, reach) = (Ball::new(radius).unwrap(), radius.ceil() as i32);
            for (ball, height) in [(ball.clone(), reach), (ball.flattened(), 0)] {
                let (mut painted, mut wanted) = (BTreeSet::new(), BTreeSet::new());
                for (width, strokes) in (0..).zip(&ball.strokes) {
                    for [y, z] in strokes.iter().flat_map(|&centre| around(centre, ball.brush)) {
                        painted.extend((0..=width).map(|x| [x, y, z]));
                    }
                }
                for [y, z] in around([0, 0], [height, reach]) {
                    let gap = |offset: &[i32; 3]| -> i32 {
                        offset.iter().map(|n| (n.abs() - 1).max(0).pow(2)).sum()
                    };
                    let is_near = |offset: &_| gap(offset) == 0 || f64::from(gap(offset)).sqrt() < radius;
                    wanted.extend((0..=reach).map(|x| [x, y, z]).filter(is_near));
                }
                assert!(painted == wanted, "radius {radius}, height {height}");
            }
        }
    }
}
