//! Walkable cells, and the moves between them.
//!
//! A cell is walkable if the walker can stand at its centre, and a move is legal if it can walk the line
//! between two centres. So a wall thinner than a cell still blocks, and a wall along a cell's edge does not.

use glam::{DVec3, IVec2, IVec3, Vec3Swizzles};
use navbake_core::grid::{Span, voxel_of};

use super::ground::{Band, Ground};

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

/// A walkable cell.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Cell {
    /// Along x and z, in cells.
    pub at: IVec2,
    pub band: Band,
}

impl<const MEMORY: usize> Ground<'_, MEMORY> {
    /// The column that holds a cell's centre. With an even width, the centre is its least corner.
    #[inline]
    pub fn column_of(&self, at: IVec2) -> IVec2 {
        at * self.gait.cell + self.gait.cell / 2
    }

    #[inline]
    fn cell_around(&self, voxel: IVec3) -> IVec2 {
        match self.gait.cell {
            1 => voxel.xz(),
            width => voxel.xz().div_euclid(IVec2::splat(width)),
        }
    }

    /// The middle of a cell's floor, in metres.
    pub fn centre(&self, cell: Cell) -> [f32; 3] {
        let middle = (cell.at.as_dvec2() + 0.5) * f64::from(self.gait.cell);
        self.space.layout.to_metres(DVec3::new(middle.x, self.height_of(cell.band.floor), middle.y))
    }

    /// A point of a cell's floor that is well inside the walker's space, which an even cell's centre is not.
    pub fn free_point(&self, cell: Cell) -> [f32; 3] {
        let middle = self.column_of(cell.at).as_dvec2() + 0.5;
        self.space.layout.to_metres(DVec3::new(middle.x, self.height_of(cell.band.floor), middle.y))
    }

    /// The cell at `at` whose floor is among `count` levels from `low` up, at most 63.
    #[inline]
    pub fn cell_between(&mut self, at: IVec2, low: i32, count: i32) -> Option<Cell> {
        let column = self.column_of(at);
        let free = self.window(column, low - 1, count + 1);
        let floor = low + ((free & !(free << 1)) >> 1).checked_ilog2()? as i32;
        self.band_at(IVec3::new(column.x, floor, column.y)).map(|band| Cell { at, band })
    }

    /// The cell that each of the [`DIRECTIONS`] leads to. A move is legal both ways or neither.
    #[inline]
    pub fn neighbours(&mut self, cell: Cell) -> [Option<Cell>; 8] {
        let (column, width, mut bands) = (self.column_of(cell.at), self.gait.cell, [None; 8]);
        for (index, &direction) in DIRECTIONS.iter().enumerate() {
            bands[index] = match index {
                0..4 => self.straight(cell.band, column, direction, width),
                _ => self.diagonal(cell, direction, [bands[index % 2], bands[index / 2]]),
            };
        }
        std::array::from_fn(|index| bands[index].map(|band| Cell { at: cell.at + DIRECTIONS[index], band }))
    }

    /// Whether two points, in metres, lie in one cell or in two that a move joins.
    pub fn is_move(&mut self, from: [f32; 3], to: [f32; 3]) -> bool {
        let cells = [from, to].map(|point| self.cell_under(point));
        matches!(cells, [Some(from), Some(to)] if from == to || self.neighbours(from).contains(&Some(to)))
    }

    /// `sides` are where the straight moves along x and along z end.
    #[inline]
    fn diagonal(&mut self, cell: Cell, direction: IVec2, sides: [Option<Band>; 2]) -> Option<Band> {
        let (column, width) = (self.column_of(cell.at), self.gait.cell);
        let corner = self.far_corner([sides[0]?, sides[1]?], column, direction, width)?;
        let across = |band, done| {
            let column = column + direction * done;
            let sides = [direction.with_y(0), direction.with_x(0)].map(|side| self.step(band, column + side));
            self.far_corner([sides[0]?, sides[1]?], column, direction, 1)
        };
        (width == 1 || (0..width).try_fold(cell.band, across)? == corner).then_some(corner)
    }

    #[inline]
    fn straight(&mut self, band: Band, column: IVec2, direction: IVec2, count: i32) -> Option<Band> {
        (0..count).try_fold(band, |band, done| self.step(band, column + direction * (done + 1)))
    }

    /// The far corner of a square, if both ways around it lead there. That is what keeps corners uncut.
    #[inline]
    fn far_corner(&mut self, sides: [Band; 2], column: IVec2, diagonal: IVec2, width: i32) -> Option<Band> {
        let (along_x, along_z) = (diagonal.with_y(0), diagonal.with_x(0));
        let end = self.straight(sides[0], column + along_x * width, along_z, width)?;
        (self.straight(sides[1], column + along_z * width, along_x, width)? == end).then_some(end)
    }

    /// The walkable cell that a point in metres lies in or above.
    #[inline]
    pub fn cell_under(&mut self, position: [f32; 3]) -> Option<Cell> {
        let point = self.point_of(position)?;
        match self.floor_under(voxel_of(point)) {
            Some(band) => self.own_cell(point, band),
            // The point is beside a wall, and the centre of a wide cell need not be.
            None => {
                let at = self.cell_around(voxel_of(point));
                let column = self.column_of(at);
                self.floor_under(IVec3::new(column.x, voxel_of(point).y, column.y))
                    .map(|band| Cell { at, band })
            }
        }
    }

    /// In voxels, nudged so that rounding cannot take an even cell's centre out of its column.
    #[inline]
    fn point_of(&self, position: [f32; 3]) -> Option<DVec3> {
        let layout = self.space.layout;
        let nudge = if self.gait.cell % 2 == 0 { layout.inset } else { 0.0 };
        let point = Some(layout.to_voxels(position)).filter(|&point| layout.holds(point))?;
        Some(point + DVec3::new(nudge, 0.0, nudge))
    }

    /// A point on a floor can be within the floor's own voxels, so this starts a little above it.
    #[inline]
    fn floor_under(&mut self, voxel: IVec3) -> Option<Band> {
        let rise = self.gait.step.max(1);
        self.band_at(voxel).or_else(|| self.band_under(voxel + IVec3::Y * rise, self.gait.height + rise))
    }

    #[inline]
    fn own_cell(&mut self, point: DVec3, band: Band) -> Option<Cell> {
        let at = self.cell_around(voxel_of(point));
        match self.gait.cell {
            1 => Some(Cell { at, band }),
            _ => self.walk_to(point.with_y(self.height_of(band.floor)), at),
        }
    }

    /// The cell at `at` whose centre a straight walk from a free point leads to.
    fn walk_to(&mut self, from: DVec3, at: IVec2) -> Option<Cell> {
        let middle = self.column_of(at).as_dvec2() + 0.5;
        Some(Cell { at, band: self.walk(from, middle, &mut 0, |_| {})? })
    }

    /// The cell that a walker at `position` stands in.
    #[inline]
    pub fn cell_of_feet(&mut self, position: [f32; 3]) -> Option<Cell> {
        let point = self.point_of(position)?;
        let band = self.floor_under(voxel_of(point))?;
        self.own_cell(point, band)
    }

    /// The nearest cell that a straight walk from a free point leads to.
    pub fn cell_near(&mut self, point: DVec3) -> Option<Cell> {
        let (own, width) = (self.cell_around(voxel_of(point)), f64::from(self.gait.cell));
        let away = |at: &IVec2| ((at.as_dvec2() + 0.5) * width).distance_squared(point.xz());
        let mut around = DIRECTIONS.map(|direction| own + direction);
        around.sort_unstable_by(|a, b| away(a).total_cmp(&away(b)).then(a.to_array().cmp(&b.to_array())));
        [own].into_iter().chain(around).find_map(|at| self.walk_to(point, at))
    }

    /// Visits the cells whose floor lies in a box of free voxels.
    pub fn for_each_cell_in(&mut self, free: Span, mut visit: impl FnMut([f32; 3])) {
        let width = IVec2::splat(self.gait.cell);
        let [min, max] = [free.min, free.max].map(|at| (at.xz() - width / 2 + width - 1).div_euclid(width));
        for at in (min.y..max.y).flat_map(|z| (min.x..max.x).map(move |x| IVec2::new(x, z))) {
            let column = self.column_of(at);
            let band = self.band_at(IVec3::new(column.x, free.min.y, column.y));
            if let Some(band) = band.filter(|band| band.floor == free.min.y) {
                visit(self.centre(Cell { at, band }));
            }
        }
    }
}
