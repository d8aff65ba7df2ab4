//! Walkable cells, and the moves between them.
//!
//! A cell is walkable if the walker can stand at its centre, and a move is legal if it can walk the line
//! between two centres. So a wall thinner than a cell still blocks, and a wall along a cell's edge does not.

use glam::{DVec3, IVec2, IVec3, Vec3Swizzles};
use navbake_formats::records::NONE;

use super::ground::{Band, Ground};
use crate::grid::layout::voxel_of;
use crate::grid::span::Span;
use crate::query::snap::{Snap, Snapper};
use crate::world::solids::Solids;
use crate::{AgentId, World};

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

    /// The cell that one of the [`DIRECTIONS`] leads to. A move is legal both ways or neither.
    #[inline]
    pub fn neighbour(&mut self, cell: Cell, direction: IVec2) -> Option<Cell> {
        let (column, width) = (self.column_of(cell.at), self.gait.cell);
        let band = if direction.x == 0 || direction.y == 0 {
            self.straight(cell.band, column, direction, width)?
        } else {
            let corner = self.around_square(cell.band, column, direction, width)?;
            let across = |band, done| self.around_square(band, column + direction * done, direction, 1);
            (width == 1 || (0..width).try_fold(cell.band, across)? == corner).then_some(corner)?
        };
        Some(Cell { at: cell.at + direction, band })
    }

    #[inline]
    fn straight(&mut self, band: Band, column: IVec2, direction: IVec2, count: i32) -> Option<Band> {
        (0..count).try_fold(band, |band, done| self.step(band, column + direction * (done + 1)))
    }

    /// The far corner of a square, if both ways around it lead there. That is what keeps corners uncut.
    #[inline]
    fn around_square(&mut self, band: Band, column: IVec2, diagonal: IVec2, side: i32) -> Option<Band> {
        let mut by = |first: IVec2| {
            let corner = self.straight(band, column, first, side)?;
            self.straight(corner, column + first * side, diagonal - first, side)
        };
        let end = by(diagonal.with_y(0))?;
        (by(diagonal.with_x(0))? == end).then_some(end)
    }

    /// The walkable cell that a point lies in or above. The point must be in the bounds.
    #[inline]
    pub fn cell_under(&mut self, point: DVec3) -> Option<Cell> {
        // A point on a floor is within the floor's own voxels, and the centre of a wide cell may lie higher.
        let (voxel, rise) = (voxel_of(point), self.gait.step.max(1));
        let (at, depth) = (self.cell_around(voxel), self.gait.levels + rise);
        let own = self.band_under(voxel + IVec3::Y * rise, depth);
        if self.gait.cell == 1 {
            return own.map(|band| Cell { at, band });
        }
        if let Some(band) = own {
            return self.walk_to(point.with_y(self.height_of(band.floor)), at);
        }
        let column = self.column_of(at);
        self.band_under(IVec3::new(column.x, voxel.y + rise, column.y), depth).map(|band| Cell { at, band })
    }

    /// The cell at `at` whose centre a straight walk from a free point leads to.
    fn walk_to(&mut self, from: DVec3, at: IVec2) -> Option<Cell> {
        let middle = self.column_of(at).as_dvec2() + 0.5;
        Some(Cell { at, band: self.walk(from, middle, &mut 0, |_| {})? })
    }

    /// The cell of a walker at `position`: the one under it, or else the nearest that it gets to.
    #[inline]
    pub fn locate(&mut self, world: &World, snapper: &mut Snapper, position: [f32; 3]) -> Option<Cell> {
        let point = Some(self.space.layout.to_voxels(position)).filter(|&at| self.space.layout.holds(at))?;
        // Beside a thin wall, only the snapper can tell which wide cell is on the point's side.
        let direct = (self.gait.cell == 1).then(|| self.cell_under(point)).flatten();
        direct.or_else(|| self.cell_near(&world.solids(), snapper, position))
    }

    fn cell_near(&mut self, solids: &Solids, snapper: &mut Snapper, position: [f32; 3]) -> Option<Cell> {
        let space = self.space;
        let point = snapper.nearest(Snap { space, solids, position, within: space.default_snap() })?.point;
        let (own, width) = (self.cell_around(voxel_of(point)), f64::from(self.gait.cell));
        let away = |at: &IVec2| ((at.as_dvec2() + 0.5) * width).distance_squared(point.xz());
        let mut around = DIRECTIONS.map(|direction| own + direction);
        around.sort_unstable_by(|a, b| away(a).total_cmp(&away(b)).then(a.to_array().cmp(&b.to_array())));
        [own].into_iter().chain(around).find_map(|at| self.walk_to(point, at))
    }

    /// Visits the cells whose floor lies in a box of free voxels.
    fn for_each_cell_in(&mut self, free: Span, mut visit: impl FnMut([f32; 3])) {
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

impl World {
    /// The middle of the floor of every cell that a walker can stand in now. Empty for a flyer.
    ///
    /// This reads the whole map, so it is for tools and debug drawing. Cells in pockets are left out.
    pub fn walkable_cells(&self, agent: AgentId) -> Vec<[f32; 3]> {
        let mut centres = Vec::new();
        let Some(space) = &self.space(agent) else { return centres };
        let Some(mut ground) = Ground::of(space) else { return centres };
        let baked = (0..space.directory.cells.len()).filter_map(|index| space.directory.place(index));
        for cell in baked.flat_map(|place| space.cells_in(place.span)) {
            let is_in_room = |piece| cell.piece(piece).is_some_and(|piece| piece.sector != NONE);
            for free in cell.boxes().filter(|free| is_in_room(free.piece)) {
                let free = free.span.intersection(cell.place.span);
                ground.for_each_cell_in(free, |centre| centres.push(centre));
            }
        }
        centres
    }
}
