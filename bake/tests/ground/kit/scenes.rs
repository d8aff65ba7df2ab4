//! Scenes with one thing to get past, which lies along x from 0.

use std::f64::consts::TAU;

use glam::DVec3;

use super::case::Case;
use super::level::Level;
use super::shapes::{cuboid, prism, quad, sheet, slab};
use crate::oracle::Part;

/// The parts, and a point with room around it on the floor at each end.
pub struct Course {
    pub parts: Vec<Part>,
    pub from: [f64; 3],
    pub to: [f64; 3],
}

impl Course {
    #[track_caller]
    pub fn assert_walked(&self, case: &Case) -> Vec<DVec3> {
        Level::bake(case, &self.parts).assert_walks(self.from, self.to)
    }

    #[track_caller]
    pub fn assert_cut_off(&self, case: &Case) {
        Level::bake(case, &self.parts).assert_cut_off(self.from, self.to);
    }

    pub fn with(mut self, parts: impl IntoIterator<Item = Part>) -> Self {
        self.parts.extend(parts);
        self
    }
}

/// Two landings 4 m wide with nothing between them. The ends are off the middle, so that paths must turn.
pub fn landings(run: f64, rise: f64) -> Course {
    let parts = vec![slab([-3.0, 0.0], 0.0, [-2.0, 2.0]), slab([run, run + 3.0], rise, [-2.0, 2.0])];
    Course { parts, from: [-1.5, 0.0, -1.0], to: [run + 1.5, rise, 0.9] }
}

#[derive(Debug, Clone, Copy)]
pub enum Treads {
    Solid,
    /// Boards, with no risers.
    Open,
    /// Solid, under boards that stick out by 3 cm.
    Nosed,
}

#[derive(Debug, Clone, Copy)]
pub struct Flight {
    pub treads: Treads,
    pub riser: f64,
    pub tread: f64,
    pub count: u32,
    pub width: f64,
    pub has_walls: bool,
}

const BOARD: f64 = 0.04;

impl Flight {
    /// The ground goes on under it.
    pub fn straight(self) -> Course {
        let run = f64::from(self.count) * self.tread;
        let rise = f64::from(self.count + 1) * self.riser;
        let half = self.width / 2.0;
        let mut course = landings(run, rise).with([slab([0.0, run], 0.0, [-2.0, 2.0])]);
        for index in 0..self.count {
            let (front, top) = (f64::from(index) * self.tread, f64::from(index + 1) * self.riser);
            let block = |front, bottom, back| cuboid([front, bottom, -half], [back, top, half]);
            let back = front + self.tread;
            course.parts.extend(match self.treads {
                Treads::Solid => vec![block(front, 0.0, back)],
                Treads::Open => vec![block(front, top - BOARD, back)],
                Treads::Nosed => vec![block(front + 0.03, 0.0, back + 0.03), block(front, top - BOARD, back)],
            });
        }
        if self.has_walls {
            let wall = |z: f64| cuboid([0.0, 0.0, z], [run, rise + 2.0, z + 0.1]);
            course.parts.extend([wall(half), wall(-half - 0.1)]);
        }
        course
    }

    /// Boards around a newel, where they are `tread` deep. It is thick enough for headroom under the next turn.
    pub fn spiral(self, case: &Case) -> Course {
        let landing = 2.0 * (case.body.radius + 0.4);
        let mut inner = 0.4;
        while (TAU * inner - landing - 3.0 * self.tread) / self.tread * self.riser < case.body.height + 0.3 {
            inner += 0.05;
        }
        // The wall is made of chords, which cut into the way.
        let outer = inner + self.width + 0.1;
        let (middle, turn) = (inner.midpoint(outer), self.tread / inner);
        let landing_count = (landing / self.tread).ceil() as u32;
        let at = |radius: f64, treads: f64, y| {
            DVec3::new(radius * (treads * turn).cos(), y, radius * (treads * turn).sin())
        };
        let wedge = |index: f64, [near, far]: [f64; 2], [bottom, top]: [f64; 2]| {
            let face = |y| {
                [at(near, index, y), at(far, index, y), at(far, index + 1.0, y), at(near, index + 1.0, y)]
            };
            prism(&face(bottom), &face(top))
        };
        let rise = f64::from(self.count + 1) * self.riser;
        let ring = |y| Vec::from_iter((0..24).map(|side| at(inner, f64::from(side) * TAU / 24.0 / turn, y)));
        let ground = [-outer - 0.3, outer + 0.3];
        let mut parts = vec![slab(ground, 0.0, ground), prism(&ring(0.0), &ring(rise + 2.0))];
        for index in (0..self.count + landing_count).map(f64::from) {
            let top = rise.min((index + 1.0) * self.riser);
            parts.push(wedge(index, [inner - 0.1, outer + 0.1], [top - BOARD, top]));
            if self.has_walls {
                parts.push(wedge(index, [outer, outer + 0.1], [top - BOARD, top + 1.2]));
            }
        }
        let half_landing = f64::from(landing_count) / 2.0;
        let to = at(middle, f64::from(self.count) + half_landing, rise);
        Course { parts, from: at(middle, -half_landing, 0.0).into(), to: to.into() }
    }
}

/// A house's spiral of one turn at most: open treads that taper to nothing at a thin pole.
pub fn pole_spiral(outer: f64, degrees: f64, riser: f64) -> Course {
    const POLE: f64 = 0.1;
    let count = (270.0 / degrees) as u32;
    let at = |radius: f64, treads: f64, y| {
        let angle = (treads * degrees).to_radians();
        DVec3::new(radius * angle.cos(), y, radius * angle.sin())
    };
    let mut parts = vec![slab([-3.0, 3.0], 0.0, [-3.0, 3.0]), cuboid([-POLE, 0.0, -POLE], [POLE, 6.0, POLE])];
    let top = f64::from(count) * riser;
    for index in (0..count).map(f64::from) {
        // The last tread goes on outwards, as a landing.
        let far = if index + 1.0 == f64::from(count) { 3.5 } else { outer };
        let face =
            |y| [at(POLE, index, y), at(far, index, y), at(far, index + 1.0, y), at(POLE, index + 1.0, y)];
        parts.push(prism(&face((index + 1.0) * riser - BOARD), &face((index + 1.0) * riser)));
    }
    Course { parts, from: [1.8, 0.0, -1.8], to: at(2.7, f64::from(count) - 0.5, top).into() }
}

pub fn ramp(degrees: f64, rise: f64, width: f64) -> Course {
    let run = rise / degrees.to_radians().tan();
    landings(run, rise).with([quad([0.0, run], [0.0, rise], [-width / 2.0, width / 2.0])])
}

/// A ramp whose vertices are `mesh` apart, and up to `bump` over or under its plane.
pub fn rough_ramp(case: &mut Case, degrees: f64, rise: f64, mesh: f64, bump: f64) -> Course {
    let run = rise / degrees.to_radians().tan();
    let count = [run, 4.0].map(|length| (length / mesh).ceil() as usize);
    let surface = sheet(count, |x, z| {
        let (along, across) = (x as f64 / count[0] as f64, z as f64 / count[1] as f64);
        let bump = if x == 0 || x == count[0] { 0.0 } else { case.between(-bump, bump) };
        DVec3::new(along * run, along * rise + bump, across * 4.0 - 2.0)
    });
    landings(run, rise).with([surface])
}

pub fn kerb(height: f64) -> Course {
    landings(0.0, height).with([cuboid([0.0, 0.0, -2.0], [3.0, height, 2.0])])
}

/// A wall right across the floor, with one opening.
pub fn doorway(width: f64, height: f64, thickness: f64) -> Course {
    let half = width / 2.0;
    landings(thickness, 0.0).with([
        slab([0.0, thickness], 0.0, [-2.0, 2.0]),
        cuboid([0.0, 0.0, -2.2], [thickness, 3.2, -half]),
        cuboid([0.0, 0.0, half], [thickness, 3.2, 2.2]),
        cuboid([0.0, height, -half], [thickness, 3.2, half]),
    ])
}

/// A beam over a chasm 3 m wide.
pub fn beam(width: f64, thickness: f64) -> Course {
    landings(3.0, 0.0).with([cuboid([0.0, -thickness, -width / 2.0], [3.0, 0.0, width / 2.0])])
}

/// A bridge 2 m wide of boards that lie across it, with a gap before and after each.
pub fn boards(count: u32, board: f64, gap: f64) -> Course {
    boards_of_width(count, board, gap, 2.0)
}

pub fn boards_of_width(count: u32, board: f64, gap: f64, width: f64) -> Course {
    let fronts = (0..count).map(|index| gap + f64::from(index) * (board + gap));
    let boards = fronts.map(|front| cuboid([front, -BOARD, -width / 2.0], [front + board, 0.0, width / 2.0]));
    landings(gap + f64::from(count) * (board + gap), 0.0).with(boards)
}

/// Two banks 6 m apart, with a bridge from 5 to 7 along z. The straight way is at 1.
pub fn far_bridge() -> Course {
    let parts = vec![
        slab([-3.0, 0.0], 0.0, [-1.0, 7.0]),
        slab([6.0, 9.0], 0.0, [-1.0, 7.0]),
        slab([0.0, 6.0], 0.0, [5.0, 7.0]),
    ];
    Course { parts, from: [-2.0, 0.0, 1.0], to: [8.0, 0.0, 1.0] }
}

/// An L, 2 m wide, whose inner corner is at (8, 2).
pub fn walkway() -> Course {
    let parts = vec![slab([0.0, 10.0], 0.0, [0.0, 2.0]), slab([8.0, 10.0], 0.0, [0.0, 10.0])];
    Course { parts, from: [1.0, 0.0, 1.0], to: [9.0, 0.0, 9.0] }
}

/// A floor from 0 to 8 along x and z.
pub fn room_floor() -> Part {
    slab([0.0, 8.0], 0.0, [0.0, 8.0])
}
