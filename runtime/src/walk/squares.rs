//! Walkable squares, and the moves between them.
//!
//! A square is walkable if the walker can stand at its centre, and a move is legal if it can walk the line
//! between two centres. So a wall thinner than a square still blocks, and one along its edge does not.

use glam::{DVec3, IVec2, IVec3, Vec3Swizzles};
use navbake_core::grid::{Span, voxel_of};
use navbake_core::ground::Gait;

use super::ground::{Band, Ground};

/// The first this many of [`DIRECTIONS`] are straight.
pub const STRAIGHT_DIRECTIONS: usize = 4;

/// Along x and z: the four straight moves, then the four diagonal ones.
pub const DIRECTIONS: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(-1, 0),
    IVec2::new(0, 1),
    IVec2::new(0, -1),
    IVec2::new(1, 1),
    IVec2::new(-1, 1),
    IVec2::new(1, -1),
    IVec2::new(-1, -1),
];

/// For each of the [`DIRECTIONS`], the index of its opposite.
pub const OPPOSITE: [usize; 8] = [1, 0, 3, 2, 7, 6, 5, 4];

/// A walkable square of the walker's lattice, on one floor. The public API calls it a cell.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Square {
    /// Along x and z, in squares.
    pub at: IVec2,
    pub band: Band,
}

/// How far from the line between two centres, in voxels, the free space can decide whether it is a move.
///
/// A diagonal move is walked around both corners, which is two widths with a step at every column.
pub fn move_margin(gait: &Gait) -> IVec3 {
    IVec3::splat(gait.square).with_y((2 * gait.square + 1) * gait.band)
}

impl<const MEMORY: usize> Ground<'_, MEMORY> {
    /// The same for [`Self::is_move`], which first looks down from each point for a floor.
    pub fn move_test_margin(&self) -> IVec3 {
        move_margin(self.gait) + IVec3::Y * (self.gait.height as i32 + 3)
    }

    /// The column that holds a square's centre. With an even width, the centre is its least corner.
    #[inline]
    pub fn column_of(&self, at: IVec2) -> IVec2 {
        at * self.gait.square + self.gait.square / 2
    }

    #[inline]
    fn square_around(&self, voxel: IVec3) -> IVec2 {
        match self.gait.square {
            1 => voxel.xz(),
            width => voxel.xz().div_euclid(IVec2::splat(width)),
        }
    }

    /// The middle of a square's floor, in metres.
    pub fn centre(&self, square: Square) -> [f32; 3] {
        let middle = (square.at.as_dvec2() + 0.5) * f64::from(self.gait.square);
        self.on_floor(middle, square.band)
    }

    /// A point of a square's floor that is well inside the walker's space, as an even one's centre is not.
    pub fn free_point(&self, square: Square) -> [f32; 3] {
        let middle = self.column_of(square.at).as_dvec2() + 0.5;
        self.on_floor(middle, square.band)
    }

    /// The square at `at` whose floor is among `count` heights from `low` up, at most 63.
    #[inline]
    pub fn square_between(&mut self, at: IVec2, low: i32, count: i32) -> Option<Square> {
        let column = self.column_of(at);
        let free = self.window(column, low - 1, count + 1);
        // A floor is a free voxel above one that is not. Bit 0 is only there to tell that for `low`.
        let floors = (free & !(free << 1)) >> 1;
        let floor = low + floors.checked_ilog2()? as i32;
        self.band_at(IVec3::new(column.x, floor, column.y)).map(|band| Square { at, band })
    }

    /// The square that each of the [`DIRECTIONS`] leads to. A move is legal both ways or neither.
    #[inline]
    pub fn neighbours(&mut self, square: Square) -> [Option<Square>; 8] {
        let column = self.column_of(square.at);
        let mut bands = [None; 8];
        for (index, &direction) in DIRECTIONS.iter().enumerate() {
            bands[index] = if index < STRAIGHT_DIRECTIONS {
                self.straight(square.band, column, direction, self.gait.square)
            } else {
                // The order of the directions puts a diagonal's parts along x and z at these indices.
                self.diagonal(square, direction, [bands[index % 2], bands[index / 2]])
            };
        }
        std::array::from_fn(|index| {
            bands[index].map(|band| Square { at: square.at + DIRECTIONS[index], band })
        })
    }

    /// Whether two points, in metres, lie in one square or in two that a move joins.
    pub fn is_move(&mut self, from: [f32; 3], to: [f32; 3]) -> bool {
        let squares = [from, to].map(|point| self.square_under(point));
        matches!(squares, [Some(from), Some(to)] if from == to || self.neighbours(from).contains(&Some(to)))
    }

    /// Where a diagonal move ends. `sides` are where the straight moves along x and along z do.
    ///
    /// Both ways around must lead to the same floor, and so must the diagonal itself, column by column.
    #[inline]
    fn diagonal(&mut self, square: Square, direction: IVec2, sides: [Option<Band>; 2]) -> Option<Band> {
        let column = self.column_of(square.at);
        let width = self.gait.square;
        let corner = self.far_corner([sides[0]?, sides[1]?], column, direction, width)?;
        if width == 1 {
            return Some(corner);
        }
        let mut band = square.band;
        for done in 0..width {
            let column = column + direction * done;
            let along_x = self.step(band, column + direction.with_y(0))?;
            let along_z = self.step(band, column + direction.with_x(0))?;
            band = self.far_corner([along_x, along_z], column, direction, 1)?;
        }
        (band == corner).then_some(corner)
    }

    /// Where a walk of `count` columns along x or z ends.
    #[inline]
    fn straight(&mut self, mut band: Band, column: IVec2, direction: IVec2, count: i32) -> Option<Band> {
        for done in 1..count + 1 {
            band = self.step(band, column + direction * done)?;
        }
        Some(band)
    }

    /// The end of a diagonal, if going along x then z and along z then x both lead there. So no corner is cut.
    #[inline]
    fn far_corner(&mut self, sides: [Band; 2], column: IVec2, diagonal: IVec2, width: i32) -> Option<Band> {
        let (along_x, along_z) = (diagonal.with_y(0), diagonal.with_x(0));
        let end = self.straight(sides[0], column + along_x * width, along_z, width)?;
        (self.straight(sides[1], column + along_z * width, along_x, width)? == end).then_some(end)
    }

    /// The walkable square that a point in metres lies in or above.
    #[inline]
    pub fn square_under(&mut self, position: [f32; 3]) -> Option<Square> {
        let point = self.point_of(position)?;
        match self.floor_under(point) {
            Some(band) => self.own_square(point, band),
            // The point is beside a wall, and the centre of a wide square need not be.
            None => {
                let at = self.square_around(voxel_of(point));
                let column = self.column_of(at);
                self.floor_under(DVec3::new(f64::from(column.x) + 0.5, point.y, f64::from(column.y) + 0.5))
                    .map(|band| Square { at, band })
            }
        }
    }

    /// In voxels, nudged so that rounding cannot take an even square's centre out of its column.
    #[inline]
    fn point_of(&self, position: [f32; 3]) -> Option<DVec3> {
        let layout = self.space.layout;
        let nudge = if self.gait.square % 2 == 0 { layout.inset } else { 0.0 };
        let point = layout.to_voxels(position);
        if !layout.holds(point) {
            return None;
        }
        Some(point + DVec3::new(nudge, 0.0, nudge))
    }

    /// The band of the floor that a point is on, over by up to the walker's height, or sunk into by a step.
    #[inline]
    fn floor_under(&mut self, point: DVec3) -> Option<Band> {
        // Where bands are exact, as in a 2D grid, feet in one need no look at the floor itself.
        if self.gait.grain == 1
            && let Some(band) = self.band_at(voxel_of(point))
        {
            return Some(band);
        }
        let [sunk, _] = self.space.leeway(self.gait);
        let (fall, rise) = (f64::from(self.gait.height) + 2.0, sunk.max(self.gait.step.into()));
        self.space.stand_under(self.gait, point, fall, rise).map(|(stand, _)| self.band_from(stand.base))
    }

    /// The square around a point that stands in `band`, if the walker can get from there to its centre.
    #[inline]
    fn own_square(&mut self, point: DVec3, band: Band) -> Option<Square> {
        let at = self.square_around(voxel_of(point));
        match self.gait.square {
            1 => Some(Square { at, band }),
            _ => self.walk_to(point, band, at),
        }
    }

    /// The square at `at` whose centre a straight walk from a point in `band` leads to.
    fn walk_to(&mut self, from: DVec3, band: Band, at: IVec2) -> Option<Square> {
        let middle = self.column_of(at).as_dvec2() + 0.5;
        Some(Square { at, band: self.walk(from.xz(), band, middle)? })
    }

    /// The square that a walker at `position` stands in.
    #[inline]
    pub fn square_of_feet(&mut self, position: [f32; 3]) -> Option<Square> {
        let point = self.point_of(position)?;
        let band = self.floor_under(point)?;
        self.own_square(point, band)
    }

    /// The nearest square that a straight walk from a free point leads to.
    pub fn square_near(&mut self, point: DVec3) -> Option<Square> {
        let band = self.band_from(self.space.stand_at(self.gait, point)?.base);
        let own = self.square_around(voxel_of(point));
        let width = f64::from(self.gait.square);
        let away = |at: &IVec2| ((at.as_dvec2() + 0.5) * width).distance_squared(point.xz());
        let mut around = DIRECTIONS.map(|direction| own + direction);
        around.sort_unstable_by(|a, b| away(a).total_cmp(&away(b)).then(a.to_array().cmp(&b.to_array())));
        [own].into_iter().chain(around).find_map(|at| self.walk_to(point, band, at))
    }

    /// Visits the squares whose floor lies in a box of free voxels.
    pub fn for_each_square_in(&mut self, free: Span, mut visit: impl FnMut([f32; 3])) {
        let width = IVec2::splat(self.gait.square);
        // The first square whose centre column is at or past each corner.
        let [min, max] = [free.min, free.max].map(|at| (at.xz() - width / 2 + width - 1).div_euclid(width));
        for at in (min.y..max.y).flat_map(|z| (min.x..max.x).map(move |x| IVec2::new(x, z))) {
            let column = self.column_of(at);
            let band = self.band_at(IVec3::new(column.x, free.min.y, column.y));
            if let Some(band) = band.filter(|band| band.floor == free.min.y) {
                visit(self.centre(Square { at, band }));
            }
        }
    }
}
