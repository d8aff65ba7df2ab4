//! Dense grids: growth by a radius, and flood fill. Everything is in voxels.

use glam::{DVec3, IVec3};

use super::overlap::meets_box;

/// One value for each voxel from `min` up to, but not including, `max`.
#[derive(Clone)]
pub struct Grid<T> {
    pub min: IVec3,
    pub max: IVec3,
    values: Vec<T>,
}

pub fn voxels_in(min: IVec3, max: IVec3) -> impl Iterator<Item = IVec3> {
    let slice = move |z| (min.y..max.y).flat_map(move |y| (min.x..max.x).map(move |x| IVec3::new(x, y, z)));
    (min.z..max.z).flat_map(slice)
}

impl<T: Copy> Grid<T> {
    pub fn new(min: IVec3, max: IVec3, value: impl FnMut(IVec3) -> T) -> Self {
        Self { min, max, values: voxels_in(min, max).map(value).collect() }
    }

    fn index(&self, voxel: IVec3) -> Option<usize> {
        let (at, size) = (voxel - self.min, self.max - self.min);
        let is_inside = at.min_element() >= 0 && at.cmplt(size).all();
        is_inside.then(|| (at.x + size.x * (at.y + size.y * at.z)) as usize)
    }

    pub fn get(&self, voxel: IVec3) -> Option<T> {
        self.index(voxel).map(|index| self.values[index])
    }

    /// Does nothing outside the grid.
    pub fn set(&mut self, voxel: IVec3, value: T) {
        if let Some(index) = self.index(voxel) {
            self.values[index] = value;
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (IVec3, T)> {
        voxels_in(self.min, self.max).zip(self.values.iter().copied())
    }
}

impl Grid<bool> {
    /// The voxels from `min` to `max` that are set, or have a point nearer than `radius` to a set one.
    pub fn grown(&self, radius: f64, min: IVec3, max: IVec3) -> Self {
        let reach = IVec3::splat(radius as i32 + 1);
        let gap = |offset: IVec3| (offset.abs() - 1).max(IVec3::ZERO).as_dvec3().length();
        // A radius of 0.3 m is three voxels of 0.1 m, however the division rounds.
        let is_near = |&offset: &IVec3| offset == IVec3::ZERO || gap(offset) < radius - 1e-4;
        let offsets: Vec<_> = voxels_in(-reach, reach + 1).filter(is_near).collect();
        let mut grown = Self::new(min, max, |_| false);
        for (voxel, _) in self.iter().filter(|&(_, is_set)| is_set) {
            offsets.iter().for_each(|&offset| grown.set(voxel + offset, true));
        }
        grown
    }

    /// Equal numbers for unset voxels that are joined through faces, and 0 for set ones.
    pub fn flood(&self) -> Grid<u32> {
        let (mut labels, mut label) = (Grid::new(self.min, self.max, |_| 0), 0);
        for seed in voxels_in(self.min, self.max) {
            if self.get(seed) == Some(true) || labels.get(seed) != Some(0) {
                continue;
            }
            label += 1;
            let mut stack = vec![seed];
            while let Some(voxel) = stack.pop() {
                if self.get(voxel) == Some(false) && labels.get(voxel) == Some(0) {
                    labels.set(voxel, label);
                    stack.extend(IVec3::AXES.iter().flat_map(|&step| [voxel + step, voxel - step]));
                }
            }
        }
        labels
    }

    /// Whether a segment touches a set voxel that was widened by `slack`, which is less than half.
    pub fn meets(&self, from: DVec3, to: DVec3, slack: f64) -> bool {
        let steps = from.distance(to) as u32 + 1;
        let samples = (0..=steps).map(|step| from.lerp(to, f64::from(step) / f64::from(steps)));
        let near = samples.map(|at| at.floor().as_ivec3()).flat_map(|at| voxels_in(at - 1, at + 2));
        near.filter(|&voxel| self.get(voxel) == Some(true))
            .any(|voxel| meets_box(&[from, to], voxel.as_dvec3() - slack, voxel.as_dvec3() + 1.0 + slack))
    }
}
