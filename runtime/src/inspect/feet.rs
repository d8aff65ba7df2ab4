//! Turns a walker's bands, which tell heights only roughly, into boxes that follow its floor.

use glam::{IVec2, IVec3, Vec3Swizzles};
use navbake_core::grid::Span;
use navbake_core::ground::Gait;

use crate::space::{OpenSpace, Owner, base_of};

/// The least and one more than the greatest y of some voxels of a column.
type Heights = [i32; 2];

/// The columns of one box of bands.
pub struct Columns {
    min: IVec2,
    max: IVec2,
    base: i32,
}

/// How many voxels under and over the base of a band its feet can be.
pub fn around_base(gait: &Gait) -> [i32; 2] {
    let step = gait.step.ceil() as i32;
    // A floor can be a step and a slope under the top of its column, and feet a voxel under the floor.
    [step + 4, gait.grain + step + 2]
}

impl Columns {
    /// The part of a box in the columns of `window`. A band that crosses into the block above has a second
    /// box there, for which this is `None`.
    pub fn of(gait: &Gait, free: Span, window: Span) -> Option<Self> {
        let (min, max) = (free.min.max(window.min).xz(), free.max.min(window.max).xz());
        let base = base_of(gait, free);
        (base == free.min.y && min.cmplt(max).all()).then_some(Self { min, max, base })
    }

    /// Whether feet on it are between two heights, wherever its floor lies.
    pub fn is_surely_within(&self, gait: &Gait, [low, high]: Heights) -> bool {
        let [under, over] = around_base(gait);
        low <= self.base - under && self.base + over <= high
    }

    /// The voxels in which feet count as free. The floor is measured at the corners of each column.
    pub fn feet(&self, space: &OpenSpace, gait: &Gait) -> Vec<Span> {
        let inset = space.layout.inset / 8.0;
        let (first, last) = (self.min.as_dvec2() + inset, self.max.as_dvec2() - inset);
        let mut corners = Vec::new();
        for z in self.min.y..=self.max.y {
            for x in self.min.x..=self.max.x {
                let corner = IVec2::new(x, z).as_dvec2().clamp(first, last);
                corners.push(space.floor_height(gait, corner, self.base));
            }
        }
        let ([under, over], row) = (space.leeway(gait), (self.max.x - self.min.x) as usize + 1);
        self.merged(|column| {
            let offset = column - self.min;
            let index = offset.x as usize + row * offset.y as usize;
            let floors = [0, 1, row, row + 1].map(|corner| corners[index + corner]);
            let lowest = floors.into_iter().fold(f64::INFINITY, f64::min);
            let highest = floors.into_iter().fold(f64::NEG_INFINITY, f64::max);
            [(lowest - under).floor() as i32, (highest + over).floor() as i32 + 1]
        })
    }

    /// The empty voxel on top of each column's solid ones, or level with the floor over a gap.
    pub fn tops(&self, space: &OpenSpace, gait: &Gait) -> Vec<Span> {
        let solids = space.solids();
        self.merged(|column| {
            let is_solid =
                |y| !matches!(solids.owner(IVec3::new(column.x, y, column.y)), None | Some(Owner::Leaf(_)));
            let top = (self.base..self.base + gait.grain).rev().find(|&y| is_solid(y - 1) && !is_solid(y));
            let top = top.unwrap_or_else(|| {
                let floor = space.floor_height(gait, column.as_dvec2() + 0.5, self.base);
                floor.round() as i32 + 1
            });
            [top, top + 1]
        })
    }

    /// Joins columns of equal heights into runs along x, and equal runs along z.
    fn merged(&self, heights_of: impl Fn(IVec2) -> Heights) -> Vec<Span> {
        let (mut done, mut growing, mut runs) = (Vec::new(), Vec::<Span>::new(), Vec::<Span>::new());
        for z in self.min.y..self.max.y {
            for x in self.min.x..self.max.x {
                let [low, high] = heights_of(IVec2::new(x, z));
                match runs.last_mut() {
                    Some(run) if [run.min.y, run.max.y] == [low, high] => run.max.x += 1,
                    _ => runs.push(Span::new(IVec3::new(x, low, z), IVec3::new(x + 1, high, z + 1))),
                }
            }
            for old in growing.drain(..) {
                match runs.iter_mut().find(|run| run.min.xy() == old.min.xy() && run.max.xy() == old.max.xy())
                {
                    Some(run) => run.min.z = old.min.z,
                    None => done.push(old),
                }
            }
            std::mem::swap(&mut growing, &mut runs);
        }
        done.append(&mut growing);
        done
    }
}
