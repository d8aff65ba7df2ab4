//! Chooses the places, as seen from above, at which floors are sampled.

use std::collections::BTreeMap;

use glam::{DVec2, IVec2, Vec3Swizzles};
use navbake_core::grid::BLOCK;
use navbake_core::tables::Directory;

use crate::surfaces::Surfaces;

/// The number of columns grows with the level, so that they stay a small share of its bake.
const BRICKS_PER_COLUMN: usize = 200;
const FEWEST: usize = 96;
const MOST: usize = 640;
/// The steps of the R2 sequence, which covers a square evenly however few of its points are taken.
const STEPS: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);

pub struct Column {
    /// Its x and z, in metres.
    pub at: DVec2,
    /// The square metres that it stands for.
    pub area: f64,
}

/// What the blocks above one another hold.
#[derive(Default)]
struct Stack {
    bricks: usize,
    triangles: usize,
}

/// A stack as seen from above, cut to the bounds and the geometry.
struct Plot {
    corner: DVec2,
    size: DVec2,
    /// By its surface, and by its detail. The second keeps a town from being lost on a vast, bare plain.
    weights: DVec2,
}

pub fn choose_columns(directory: &Directory, surfaces: &Surfaces) -> Vec<Column> {
    let Some(geometry) = surfaces.corners() else { return Vec::new() };
    let (bounds, voxel_size) = (directory.layout.bounds, directory.layout.voxel_size);
    let least = geometry[0].max(bounds.min.as_dvec3() * voxel_size).xz();
    let greatest = geometry[1].min(bounds.max.as_dvec3() * voxel_size).xz();
    let width = f64::from(BLOCK) * voxel_size;

    let stacks = stacks_of(directory, surfaces, width);
    let bricks: usize = stacks.values().map(|stack| stack.bricks).sum();
    let plots = stacks.into_iter().map(|(block, stack)| {
        let origin = IVec2::from(block).as_dvec2() * width;
        let corner = origin.max(least);
        let size = ((origin + width).min(greatest) - corner).max(DVec2::ZERO);
        let weights = DVec2::new(stack.bricks as f64, (stack.triangles as f64).sqrt());
        Plot { corner, size, weights: weights * size.element_product().sqrt() }
    });
    spread(&Vec::from_iter(plots), (bricks / BRICKS_PER_COLUMN).clamp(FEWEST, MOST))
}

/// The stacks with static geometry, by the x and z of their blocks, which are `width` metres wide.
fn stacks_of(directory: &Directory, surfaces: &Surfaces, width: f64) -> BTreeMap<[i32; 2], Stack> {
    let mut stacks = BTreeMap::<_, Stack>::new();
    for (index, cell) in directory.cells.iter().enumerate() {
        let solid = directory.static_solid(index);
        if !solid.is_empty() {
            let stack = stacks.entry(directory.layout.block(cell.id).xz().into()).or_default();
            stack.bricks += (solid.mixed | solid.full).count_ones() as usize;
        }
    }
    for (middle, triangles) in surfaces.clumps() {
        if let Some(stack) = stacks.get_mut(&(middle.xz() / width).floor().as_ivec2().to_array()) {
            stack.triangles += triangles;
        }
    }
    stacks
}

/// Systematic sampling: a column at each even step through the plots' weights. A third go by detail.
fn spread(plots: &[Plot], count: usize) -> Vec<Column> {
    let totals = plots.iter().map(|plot| plot.weights).sum::<DVec2>().max(DVec2::splat(f64::MIN_POSITIVE));
    let (mut columns, mut due) = (Vec::new(), 0.0);
    for plot in plots {
        let expected = (plot.weights / totals).dot(DVec2::new(2.0, 1.0)) / 3.0 * count as f64;
        due += expected;
        while columns.len() as f64 + 0.5 < due {
            let within = (0.5 + STEPS * (columns.len() + 1) as f64).fract();
            let area = plot.size.element_product() / expected;
            columns.push(Column { at: plot.corner + within * plot.size, area });
        }
    }
    columns
}
