//! Chooses the places, as seen from above, at which floors are sampled.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, Vec3Swizzles};
use navbake_core::grid::{BLOCK, BLOCK_SHIFT};
use navbake_core::tables::Directory;

/// The number of columns grows with the level, so that they stay a small share of its bake.
const BRICKS_PER_COLUMN: usize = 16;
const FEWEST: usize = 160;
const MOST: usize = 768;
/// The steps of the R2 sequence, which covers a square evenly however few of its points are taken.
const STEPS: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);

pub struct Column {
    /// Its x and z, in metres.
    pub at: DVec2,
    /// The square metres that it stands for.
    pub area: f64,
}

/// A stack of blocks, cut to the bounds and the geometry.
struct Plot {
    corner: DVec2,
    size: DVec2,
    weight: f64,
}

/// `geometry` is the box around the level's triangles.
pub fn choose_columns(directory: &Directory, geometry: [DVec3; 2]) -> Vec<Column> {
    let mut stacks = BTreeMap::<[i32; 2], usize>::new();
    for (index, cell) in directory.cells.iter().enumerate() {
        let solid = directory.static_solid(index);
        if !solid.is_empty() {
            let bricks = (solid.mixed | solid.full).count_ones() as usize;
            *stacks.entry(directory.layout.block(cell.id).xz().into()).or_default() += bricks;
        }
    }
    let count = (stacks.values().sum::<usize>() / BRICKS_PER_COLUMN).clamp(FEWEST, MOST);
    let (bounds, voxel_size) = (directory.layout.bounds, directory.layout.voxel_size);
    let least = geometry[0].max(bounds.min.as_dvec3() * voxel_size).xz();
    let greatest = geometry[1].min(bounds.max.as_dvec3() * voxel_size).xz();
    let width = f64::from(BLOCK) * voxel_size;
    let plots = stacks.into_iter().map(|(block, bricks)| {
        let origin = DVec2::from(block.map(|along| f64::from(along << BLOCK_SHIFT))) * voxel_size;
        let corner = origin.max(least);
        let size = ((origin + width).min(greatest) - corner).max(DVec2::ZERO);
        // The square keeps a town from being lost on a vast, bare plain.
        Plot { corner, size, weight: (bricks * bricks) as f64 * size.element_product().sqrt() }
    });
    spread(&Vec::from_iter(plots), count)
}

/// Systematic sampling: a column at each even step through the plots' weights.
fn spread(plots: &[Plot], count: usize) -> Vec<Column> {
    let step = plots.iter().map(|plot| plot.weight).sum::<f64>() / count as f64;
    let (mut columns, mut passed) = (Vec::new(), 0.0);
    for plot in plots {
        passed += plot.weight;
        while (columns.len() as f64 + 0.5) * step < passed {
            let within = (0.5 + STEPS * (columns.len() + 1) as f64).fract();
            let area = plot.size.element_product() * step / plot.weight;
            columns.push(Column { at: plot.corner + within * plot.size, area });
        }
    }
    columns
}
