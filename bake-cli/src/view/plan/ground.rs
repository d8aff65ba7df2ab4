//! Paints what the cut goes through: walls, sectors, and the furniture under it.

use std::collections::BTreeMap;

use glam::Vec2;

use super::Plan;
use super::sheet::Column;
use crate::view::picture::free_space::Access;
use crate::view::picture::palette::{self, Colour, INK, PAPER, mix};
use crate::view::picture::rooms::{SOLID, sector_of};
use crate::view::voxels::Face;

/// Anything this many metres under the cut is drawn as plain floor.
const DEPTH: f32 = 1.5;

impl Plan<'_> {
    pub fn paint_ground(&mut self) {
        let (width, corner) = (self.sheet.width, self.sheet.corner.as_ivec2());
        let free = self.picture.spaces.first().map(|space| (space, self.labels(&space.faces, space.walks)));
        let field = self.picture.overlays.fields.last();
        let bands = field.map(|field| self.labels(&field.faces(&self.picture.frame), field.walks));
        for index in 0..self.columns.len() {
            let (x, y) = (index % width, index / width);
            let mut colour = self.ground_colour(index, [index - x.min(1), index - y.min(1) * width]);
            if let Some(bands) = &bands
                && bands[index] > 0
                && self.columns[index].label != SOLID
            {
                colour = mix(colour, palette::band(bands[index]), 0.85);
            }
            if let Some((space, free)) = &free
                && sector_of(self.columns[index].label).is_some()
            {
                colour = hatched(colour, space.access(free[index]), x + y);
            }
            self.canvas.blend(corner.x + x as i32, corner.y + y as i32, colour, 1.0);
        }
    }

    /// A layer's label in each pixel: at the cut, or for a walker on the floor under it.
    fn labels(&self, faces: &[Face], walks: bool) -> Vec<u32> {
        let columns = self.sheet.cut(faces).into_iter().zip(&self.columns);
        let is_buried =
            |own: Column, ground: &Column| walks && own.floor.map(|floor| floor + 2) < ground.floor;
        columns.map(|(own, ground)| if is_buried(own, ground) { 0 } else { own.label }).collect()
    }

    fn ground_colour(&self, index: usize, neighbours: [usize; 2]) -> Colour {
        let here = self.columns[index];
        let Some(sector) = sector_of(here.label) else {
            return if here.label == SOLID { INK } else { palette::POCKET };
        };
        let mut beside =
            neighbours.into_iter().filter(|&other| sector_of(self.columns[other].label).is_some());
        let is_edge = beside.any(|other| self.is_border(index, other) || self.is_step(index, other));
        if here.floor.is_none() && self.is_open_space(index) && !self.picture.storeys.is_empty() {
            return if is_edge { mix(PAPER, INK, 0.3) } else { PAPER };
        }
        let nearness = (1.0 - self.depth(index) / DEPTH).max(0.0);
        let colour = mix(self.picture.sectors[sector].colour, INK, 0.3 * nearness);
        if is_edge { mix(colour, INK, 0.3) } else { colour }
    }

    /// Whether a pixel is in one of the sectors that the outdoors are divided into.
    fn is_open_space(&self, index: usize) -> bool {
        let sector = sector_of(self.columns[index].label).map(|sector| &self.picture.sectors[sector]);
        sector.is_some_and(|sector| sector.outdoors && !sector.named)
    }

    /// Lines between stretches of open space would look like walls.
    fn is_border(&self, index: usize, other: usize) -> bool {
        self.columns[index].label != self.columns[other].label
            && !(self.is_open_space(index) && self.is_open_space(other))
    }

    /// How far under the cut the first solid is, in metres.
    fn depth(&self, index: usize) -> f32 {
        let slab = self.sheet.slabs[index];
        let cubes = self.columns[index].floor.map_or(f32::MAX, |floor| (slab - floor) as f32 + 0.5);
        (cubes * self.picture.frame.cube_size() as f32).min(4.0 * DEPTH)
    }

    /// Whether the floor rises or falls from one pixel to the next. On a hill, these make contour lines.
    fn is_step(&self, index: usize, other: usize) -> bool {
        match [index, other].map(|pixel| self.columns[pixel].floor) {
            [Some(here), Some(there)] => {
                let cube = self.picture.frame.cube_size() as f32;
                let crosses_contour = self.picture.relief.is_some()
                    && here / self.contour_interval() != there / self.contour_interval();
                crosses_contour || (here - there).abs() as f32 * cube > self.least_step()
            }
            [here, there] => here != there,
        }
    }

    /// In cubes.
    fn contour_interval(&self) -> i32 {
        const CONTOURS: i32 = 20;
        (self.picture.content.size().y / CONTOURS).max(1)
    }

    /// Steps of one cube are outlined only where cubes are large on the page. Elsewhere they are noise.
    fn least_step(&self) -> f32 {
        let cube = self.picture.frame.cube_size() as f32;
        cube * if cube * self.sheet.pixels_per_metre() >= 4.0 { 0.5 } else { 2.5 }
    }

    /// Names each sector at the spot that is farthest from its edges, if it has the room.
    pub fn name_sectors(&mut self) {
        let mut spots: BTreeMap<usize, (u32, usize)> = BTreeMap::new();
        for (index, &clearance) in clearances(&self.columns, self.sheet.width).iter().enumerate() {
            if let Some(sector) = sector_of(self.columns[index].label) {
                let best = spots.entry(sector).or_default();
                *best = (*best).max((clearance, index));
            }
        }
        let mut spots = Vec::from_iter(spots);
        spots.sort_by_key(|&(sector, (clearance, _))| {
            let sector = &self.picture.sectors[sector];
            (!sector.named, sector.outdoors, std::cmp::Reverse(clearance))
        });
        for (sector, (clearance, index)) in spots {
            let (sector, width) = (&self.picture.sectors[sector], self.sheet.width);
            let at = self.sheet.corner + Vec2::new((index % width) as f32, (index / width) as f32);
            let is_minor = sector.outdoors && !sector.named;
            let (size, colour) =
                if is_minor { (0.8 * self.em, mix(INK, PAPER, 0.35)) } else { (self.em, INK) };
            if is_minor && self.columns[index].floor.is_none() && !self.picture.storeys.is_empty() {
                continue;
            }
            if sector.named || clearance as f32 >= if is_minor { 2.0 * size } else { 0.4 * size } {
                let places = [0.0, -1.3, 1.3].map(|lines| at + Vec2::Y * lines * size);
                self.canvas.label(sector.name, &places, size, colour);
            }
        }
    }
}

/// Greys out where the agent does not fit, and stripes where it cannot get to.
fn hatched(colour: Colour, access: Option<Access>, diagonal: usize) -> Colour {
    match access {
        None => mix(colour, INK, 0.3),
        Some(access) if access != Access::Free && diagonal % 12 < 3 => {
            mix(colour, palette::access(access), 0.8)
        }
        Some(_) => colour,
    }
}

/// For each pixel, the Manhattan distance to a pixel with another label: a distance transform in two passes.
fn clearances(columns: &[Column], width: usize) -> Vec<u32> {
    let mut distances = vec![u32::MAX; columns.len()];
    let mut relax = |index: usize, others: [Option<usize>; 2]| {
        for other in others {
            let same =
                other.filter(|&other| columns.get(other).is_some_and(|it| it.label == columns[index].label));
            distances[index] =
                distances[index].min(same.map_or(0, |other| distances[other].saturating_add(1)));
        }
    };
    for index in 0..columns.len() {
        relax(index, [(index % width > 0).then(|| index - 1), index.checked_sub(width)]);
    }
    for index in (0..columns.len()).rev() {
        relax(index, [((index + 1) % width > 0).then_some(index + 1), Some(index + width)]);
    }
    distances
}
