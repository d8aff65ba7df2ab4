//! Measures the empty voxels along a straight line, to tell an opening from a wall or a drop.

use std::cell::RefCell;

use glam::IVec3;
use navbake_core::grid::{BLOCK, BLOCK_SHIFT, Bricks, Span};
use navbake_core::ground::Gait;
use navbake_core::tables::Directory;

/// Voxels take less than this many from the width or the height of an opening that lies along the grid.
const MOST_LOST: i32 = 2;
/// An opening that is this many voxels larger than the agent is measured no further.
const AMPLE: i32 = 6;

/// A straight way between two free voxels, which the agent cannot take.
#[derive(Clone, Copy)]
pub struct Gap {
    /// A walker's are at its feet.
    pub ends: [IVec3; 2],
    /// Where it is tightest.
    pub tightest: IVec3,
    /// By how many voxels it is larger than the agent there. It can be negative.
    pub spare: i32,
}

impl Gap {
    pub fn length(&self) -> i32 {
        (self.ends[1] - self.ends[0]).abs().max_element()
    }
}

pub struct Probe<'a> {
    directory: Directory<'a>,
    /// In voxels.
    radius: f64,
    gait: Option<Gait>,
    /// The block that was read last, and what stands in it.
    last: RefCell<(Option<IVec3>, Vec<Bricks<'a>>)>,
}

impl<'a> Probe<'a> {
    pub fn new(directory: Directory<'a>, radius: f64, gait: Option<Gait>) -> Self {
        Self { directory, radius, gait, last: RefCell::default() }
    }

    /// The best of the lines that start in `face` and run `across`. A walker's bands start at `bases` at their ends.
    pub fn roomiest(&self, mut face: Span, across: IVec3, bases: [i32; 2]) -> Option<Gap> {
        if self.gait.is_some() {
            if across.y != 0 {
                return None;
            }
            face.max.y = face.min.y + 1;
        }
        // Lines that are a radius apart miss no opening that the agent nearly fits.
        let stride = (self.radius as i32).max(1);
        let starts = Span::new(IVec3::ZERO, (face.size() + stride - 1) / stride).points();
        let gaps = starts.map(|start| face.min + start * stride).filter_map(|start| match &self.gait {
            Some(gait) => self.walk(gait, start.with_y(bases[0]), (start + across).with_y(bases[1])),
            None => self.fly(start, start + across),
        });
        gaps.max_by_key(|gap| gap.spare)
    }

    fn fly(&self, from: IVec3, to: IVec3) -> Option<Gap> {
        let way = (to - from).signum();
        if line(from, to).any(|voxel| self.is_solid(voxel)) {
            return None;
        }
        let sideways = [IVec3::new(way.y, way.z, way.x), IVec3::new(way.z, way.x, way.y)];
        let mut gap = Gap { ends: [from, to], tightest: (from + to) / 2, spare: AMPLE };
        for voxel in line(from, to) {
            let spare =
                self.spare_across(voxel, way, sideways[0]).min(self.spare_across(voxel, way, sideways[1]));
            if !gap.narrow_to(voxel, spare) {
                return None;
            }
        }
        Some(gap)
    }

    /// The ends are at the bottom of their bands.
    fn walk(&self, gait: &Gait, from: IVec3, to: IVec3) -> Option<Gap> {
        let way = (to - from).with_y(0).signum();
        let height = gait.height.ceil() as i32;
        let waist = IVec3::Y * (height / 2);
        let mut feet = self.floor_in(from, 0, gait.grain - 1)?;
        let columns = line(feet, to.with_y(feet.y));
        if columns.clone().any(|column| self.is_solid(column + waist)) {
            return None;
        }
        let mut gap = Gap { ends: [feet; 2], tightest: ((from + to) / 2).with_y(feet.y), spare: AMPLE };
        let mut is_flat = true;
        for column in columns {
            feet = self.floor_in(column.with_y(feet.y), -gait.climb, gait.climb)?;
            is_flat &= feet.y == column.y;
            let headroom = self.empty_run(feet, IVec3::Y, height + AMPLE);
            let spare =
                self.spare_across(feet + waist, way, IVec3::new(way.z, 0, way.x)).min(headroom - height);
            if !gap.narrow_to(feet, spare) {
                return None;
            }
        }
        gap.ends[1] = feet;
        // With ample room on uneven ground, a slope or a ledge is what stops the walker.
        let is_opening = gap.spare < AMPLE || is_flat;
        (is_opening && gait.base_of(feet.y) == gait.base_of(to.y)).then_some(gap)
    }

    /// The highest empty voxel that lies on a solid one, from `lowest` to `highest` above a voxel.
    fn floor_in(&self, voxel: IVec3, lowest: i32, highest: i32) -> Option<IVec3> {
        let mut column = (lowest..=highest).rev().map(|up| voxel + IVec3::Y * up);
        column.find(|&feet| self.is_solid(feet - IVec3::Y) && !self.is_solid(feet))
    }

    /// The jambs of an oblique opening face each other along a diagonal, so those are measured too.
    fn spare_across(&self, voxel: IVec3, way: IVec3, sideways: IVec3) -> i32 {
        let spares = [sideways, sideways + way, sideways - way].map(|along| self.spare_width(voxel, along));
        // A diagonal can be short only because it cuts a corner, so it never rules a gap out.
        spares[0].min(spares[1].min(spares[2]).max(0))
    }

    /// By how many voxels the empty run through a voxel is longer than the agent is wide.
    fn spare_width(&self, voxel: IVec3, sideways: IVec3) -> i32 {
        let width = (2.0 * self.radius).round() as i32;
        let one_side = self.empty_run(voxel, sideways, width + AMPLE);
        let run = one_side + self.empty_run(voxel - sideways, -sideways, width + AMPLE - one_side);
        (f64::from(run) * sideways.as_dvec3().length()).ceil() as i32 - width
    }

    fn empty_run(&self, from: IVec3, way: IVec3, most: i32) -> i32 {
        (0..most).find(|&along| self.is_solid(from + way * along)).unwrap_or(most)
    }

    /// Closed leaves count, so a tagged door is never taken for a gap.
    fn is_solid(&self, voxel: IVec3) -> bool {
        let (block, (known, solids)) = (voxel >> BLOCK_SHIFT, &mut *self.last.borrow_mut());
        if *known != Some(block) {
            *known = Some(block);
            solids.clear();
            for (owner, bricks) in self.directory.stamps(block) {
                if !owner.gate().is_some_and(|gate| gate.is_open_pose()) {
                    solids.push(bricks);
                }
            }
        }
        solids.iter().any(|bricks| bricks.get(voxel & (BLOCK - 1)))
    }
}

impl Gap {
    /// Notes the room at one voxel. False if finer voxels could not make that enough.
    fn narrow_to(&mut self, voxel: IVec3, spare: i32) -> bool {
        if spare < self.spare {
            self.spare = spare;
            self.tightest = voxel;
        }
        spare > -MOST_LOST
    }
}

/// The voxels from one to another along an axis, both included.
fn line(from: IVec3, to: IVec3) -> impl Iterator<Item = IVec3> + Clone {
    (0..=(to - from).abs().max_element()).map(move |along| from + (to - from).signum() * along)
}
