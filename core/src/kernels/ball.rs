//! An agent's radius as a pattern of voxels: the structuring element of the dilation in `grow`.

use crate::grid::{BLOCK, MARGIN};

/// The largest radius, in voxels: solids then affect only the blocks next to their own.
pub const MAX_RADIUS: i32 = BLOCK;

/// The offsets at which a solid voxel has a point nearer than the radius to some point of another voxel.
///
/// Each slice of it along z is a *disc* of rows along x, each with a half-width. Dilating costs one pass for each
/// row, so the rows are covered by *strokes* of a brush that is 3 rows high, and the solids are dilated by that
/// brush just once. The cover is exact: voxels that touch are no distance apart, so a disc is itself a smaller
/// shape dilated by the brush. A disc holds all those farther out, and so needs strokes only for what it adds:
///
/// ```text
///     + + +
///   + # # # +      #  the disc farther out
///   + # # # +      +  what this one adds
///   + # # # +
///     + + +
/// ```
#[derive(Debug, Clone)]
pub struct Ball {
    /// By their distance from the middle.
    pub(super) discs: Vec<Disc>,
}

#[derive(Debug, Clone)]
pub(super) struct Disc {
    /// That of its widest row.
    pub half_width: i32,
    /// The half-width of each stroke, and how far its centre is above the ball's lowest row.
    pub strokes: Vec<[u8; 2]>,
}

impl Ball {
    /// `None` unless `radius`, in voxels, is from 0 to [`MAX_RADIUS`].
    pub fn new(radius: f64) -> Option<Self> {
        // Surfaces and sight lines each keep a margin, which pays for 0.3 / 0.1 being a hair over 3.
        let radius = radius - MARGIN;
        (-MARGIN..=f64::from(MAX_RADIUS)).contains(&radius).then(|| Self::painted(radius))
    }

    /// The greatest offset along an axis.
    #[inline]
    pub fn half_width(&self) -> i32 {
        self.discs.len() as i32 - 1
    }

    /// How many rows the brush covers on each side of its centre.
    #[inline]
    pub(super) fn brush(&self) -> i32 {
        self.half_width().min(1)
    }

    /// Covers the discs with strokes from the outermost inwards, each one's rows from the lowest up.
    fn painted(radius: f64) -> Self {
        let reach = radius.ceil() as i32;
        let brush = reach.min(1);
        // The squared distance, along one axis, between two voxels that are this far apart.
        let gap = |offset: i32| f64::from((offset.abs() - 1).max(0).pow(2));
        // For each row, the half-width that the strokes so far give it.
        let mut painted = vec![-1; 2 * reach as usize + 1];
        let mut discs = Vec::new();
        for z in (0..=reach).rev() {
            let width_at = |y: i32| {
                let holds = |&x: &i32| reach == 0 || gap(x) + gap(y) + gap(z) < radius * radius;
                (0..=reach).take_while(holds).count() as i32 - 1
            };
            let mut strokes = Vec::new();
            for y in -reach..=reach {
                let width = width_at(y);
                if painted[(y + reach) as usize] >= width {
                    continue;
                }
                // The highest stroke that covers this row and stays in the disc does the most for those to come.
                let fits = |&centre: &i32| width_at(centre.abs() + brush) >= width;
                let centre = (y - brush..=y + brush).rfind(fits).expect("the next row inwards fits");
                for row in &mut painted[(centre - brush + reach) as usize..=(centre + brush + reach) as usize]
                {
                    *row = width.max(*row);
                }
                strokes.push([width as u8, (centre + reach) as u8]);
            }
            discs.push(Disc { half_width: width_at(0), strokes });
        }
        discs.reverse();
        Self { discs }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_strokes_paint_exactly_the_ball() {
        for radius in [0.0, 0.3, 1.0, 1.5, 2.0, 3.0, 4.4, 6.0, 12.0, 17.3, 32.0] {
            let (ball, half_width) = (Ball::new(radius).unwrap(), radius.ceil() as i32);
            let mut painted = BTreeSet::new();
            for z in (0..=half_width).rev() {
                for &[width, height] in &ball.discs[z as usize].strokes {
                    let (width, centre) = (i32::from(width), i32::from(height) - half_width);
                    for y in centre - ball.brush()..=centre + ball.brush() {
                        painted.extend((0..=width).map(|x| [x, y]));
                    }
                }
                let is_near = |&[x, y]: &[i32; 2]| {
                    let gap: i32 = [x, y, z].iter().map(|n| (n.abs() - 1).max(0).pow(2)).sum();
                    gap == 0 || f64::from(gap).sqrt() < radius
                };
                let all = (-half_width..=half_width).flat_map(|y| (0..=half_width).map(move |x| [x, y]));
                assert!(painted == all.filter(is_near).collect(), "radius {radius}, disc {z}");
            }
        }
    }
}
