//! Pulls a walker's line taut through its corridor, as seen from above, and sets its corners on the floor.

use glam::{DVec2, DVec3};
use navbake_core::ground::Gait;

use crate::query::Trip;
use crate::space::OpenSpace;
use crate::walk::{Corridor, Passage, on_floor};

#[derive(Debug, Clone, Copy)]
struct Corner {
    point: DVec2,
    bases: [i32; 2],
    /// Whether no wall makes the line turn here, so that a sight test may find it needless.
    is_open: bool,
}

#[derive(Default)]
pub struct Funnel {
    corners: Vec<Corner>,
    /// The same on the floor.
    points: Vec<(DVec3, bool)>,
}

impl Funnel {
    /// Fills `line` with the trip's start, the corners and its goal. Unless the corridor is whole, it ends where
    /// that does. Adds the cost in boxes to `boxes`.
    pub fn pull(
        &mut self,
        space: &OpenSpace,
        gait: &Gait,
        corridor: &Corridor,
        (trip, is_whole): (&Trip, bool),
        line: &mut Vec<DVec3>,
        boxes: &mut u32,
    ) {
        self.find_corners(corridor, space.layout.inset);
        self.points.clear();
        let (start, goal) = (trip.start.point, trip.goal.point);
        // An end in a sliver that the mesh leaves out is joined to it by a short leg of its own.
        let enters_aside = corridor.start.is_aside_from(start);
        let leaves_aside = !is_whole || corridor.end.is_aside_from(goal);
        let last = self.corners.len() - 1;
        for corner in &self.corners[usize::from(!enters_aside)..last + usize::from(leaves_aside)] {
            self.points.push((on_floor(space, gait, corner.point, corner.bases), corner.is_open));
            *boxes += 1;
        }
        if is_whole {
            self.points.push((goal, false));
        }
        line.clear();
        // In a nook, the way to the mesh can have a corner of its own. The line then starts or ends on the mesh.
        if !enters_aside || space.sees_counting(start, self.points[0].0, boxes) {
            line.push(start);
        }
        for (index, &(point, is_open)) in self.points.iter().enumerate() {
            let is_needless = match (line.last(), self.points.get(index + 1)) {
                (Some(&before), Some(&(after, _))) => is_open && space.sees_counting(before, after, boxes),
                _ => false,
            };
            if !is_needless {
                line.push(point);
            }
        }
        if let [.., before, end] = line[..]
            && is_whole
            && leaves_aside
            && !space.sees_counting(before, end, boxes)
        {
            line.pop();
        }
    }

    /// The funnel algorithm (Lee and Preparata), which starts again from each corner that it finds.
    fn find_corners(&mut self, corridor: &Corridor, inset: f64) {
        let (start, end) = (corridor.start, corridor.end);
        let last = Passage { ends: [end.point; 2], is_open: [true; 2], bases: end.bases };
        let passage = |index: usize| corridor.passages.get(index).unwrap_or(&last);
        self.corners.clear();
        self.corners.push(Corner { point: start.point, bases: start.bases, is_open: true });
        let (mut apex, mut index) = (start.point, 0);
        // From the apex to the left and the right bound of what is in view, and the passages that they end.
        let (mut bounds, mut owners) = ([DVec2::ZERO; 2], [0; 2]);
        'passages: while index <= corridor.passages.len() {
            for (side, sign) in [(0, 1.0), (1, -1.0)] {
                let towards = passage(index).ends[side] - apex;
                if sign * bounds[side].perp_dot(towards) > 0.0 {
                    continue;
                }
                let other = 1 - side;
                if sign * bounds[other].perp_dot(towards) < 0.0 {
                    // This side has swung across the other, so the line turns at that one.
                    let Passage { ends, is_open, bases } = *passage(owners[other]);
                    apex = ends[other];
                    self.add_corner(Corner { point: apex, bases, is_open: is_open[other] }, inset);
                    index = owners[other] + 1;
                    bounds = [DVec2::ZERO; 2];
                    continue 'passages;
                }
                bounds[side] = towards;
                owners[side] = index;
            }
            index += 1;
        }
        self.add_corner(Corner { point: end.point, bases: end.bases, is_open: true }, inset);
    }

    /// Drops the corner before it if the line hardly bends there, as it does between the two sides of a border.
    fn add_corner(&mut self, next: Corner, inset: f64) {
        if let [.., before, corner] = self.corners[..] {
            let along = next.point - before.point;
            let (aside, ahead) =
                (along.perp_dot(corner.point - before.point), along.dot(corner.point - before.point));
            // The mesh keeps the inset from what is not free, and this gives up only a part of that.
            if aside * aside <= along.length_squared() * inset * inset / 9.0
                && (0.0..=along.length_squared()).contains(&ahead)
            {
                self.corners.pop();
            }
        }
        self.corners.push(next);
    }
}
