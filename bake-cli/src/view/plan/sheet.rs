//! Where the map lies on the page, and what a horizontal cut shows in each pixel.

use std::ops::Range;

use glam::{DVec2, IVec3, Vec2, Vec3Swizzles};

use crate::view::picture::Picture;
use crate::view::voxels::Point;
use crate::view::voxels::{Face, Frame, NOTHING};

/// Seen from above: +X is to the right and +Z is down.
pub struct Sheet {
    frame: Frame,
    /// The cube corner at the top left of the map's area.
    first: DVec2,
    pixels_per_cube: f64,
    /// The top left of the map's area, on the page.
    pub corner: Vec2,
    pub width: usize,
    pub height: usize,
    /// For each pixel, the slab of cubes that is cut.
    pub slabs: Vec<i32>,
}

/// What lies at the cut in one pixel.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Column {
    pub label: u32,
    /// The highest plane at or under the cut with `NOTHING` below it.
    pub floor: Option<i32>,
}

impl Sheet {
    /// The map's area has `longer_side` pixels.
    pub fn new(picture: &Picture, corner: Vec2, longer_side: f32) -> Self {
        let frame = picture.frame;
        let mut shown = picture.content;
        for &point in picture.overlays.routes.iter().flat_map(|route| route.points.iter().chain(&route.ends))
        {
            let cube = frame.to_cubes(point).clamp(glam::DVec3::ZERO, frame.size().as_dvec3()).as_ivec3();
            shown.min = shown.min.min(cube);
            shown.max = shown.max.max(cube);
        }
        // A narrow margin.
        let shown = shown.grown(shown.size().xz().max_element() / 60);
        let (first, last) =
            (shown.min.max(IVec3::ZERO).xz().as_dvec2(), shown.max.min(frame.size()).xz().as_dvec2());
        let pixels_per_cube = f64::from(longer_side) / (last - first).max_element();
        let [width, height] =
            ((last - first) * pixels_per_cube).to_array().map(|side| (side.round() as usize).max(1));
        let level = frame.slab_at(picture.height);
        let slabs = (0..width * height).map(|index| {
            let pixel = DVec2::new((index % width) as f64, (index / width) as f64) + 0.5;
            let column = (first + pixel / pixels_per_cube).as_ivec2();
            picture.relief.as_ref().map_or(level, |relief| relief.slab_at(column))
        });
        Self { frame, first, pixels_per_cube, corner, width, height, slabs: slabs.collect() }
    }

    pub fn pixels_per_metre(&self) -> f32 {
        (self.pixels_per_cube / self.frame.cube_size()) as f32
    }

    /// The top left and the bottom right of the map's area.
    pub fn area(&self) -> [Vec2; 2] {
        [self.corner, self.corner + Vec2::new(self.width as f32, self.height as f32)]
    }

    pub fn holds(&self, at: Vec2) -> bool {
        at.cmpge(self.area()[0]).all() && at.cmple(self.area()[1]).all()
    }

    /// Where a point is on the page.
    pub fn place(&self, point: Point) -> Vec2 {
        self.corner + ((self.frame.to_cubes(point).xz() - self.first) * self.pixels_per_cube).as_vec2()
    }

    /// The index of the pixel that a point is in.
    pub fn pixel_at(&self, point: Point) -> Option<usize> {
        let at = self.place(point) - self.corner;
        let (x, y) = (at.x as usize, at.y as usize);
        (at.min_element() >= 0.0 && x < self.width && y < self.height).then(|| x + y * self.width)
    }

    /// The X and Z, in metres, of the top left of the map's area.
    pub fn origin(&self) -> Vec2 {
        (self.frame.origin().xz() + self.first * self.frame.cube_size()).as_vec2()
    }

    /// Row by row. Where cubes are smaller than pixels, `NOTHING` wins, so that no wall is lost.
    pub fn cut(&self, faces: &[Face]) -> Vec<Column> {
        let mut columns = vec![Column::default(); self.width * self.height];
        let highest = self.slabs.iter().copied().max().unwrap_or_default();
        for face in faces.iter().filter(|face| face.axis == 1 && face.plane <= highest) {
            for index in self.pixels_under_cut(face) {
                columns[index].label = face.labels[1];
                if face.labels[0] == NOTHING {
                    columns[index].floor = Some(face.plane);
                }
            }
        }
        if self.pixels_per_cube < 1.0 {
            let walls = faces.iter().filter(|face| face.axis != 1 && face.labels.contains(&NOTHING));
            for face in walls {
                let heights = face.span().min.y..face.span().max.y;
                for index in self.pixels_of(face, true).filter(|&index| heights.contains(&self.slabs[index]))
                {
                    columns[index].label = NOTHING;
                }
            }
        }
        columns
    }

    /// The pixels in which a level face is at or under the cut.
    pub fn pixels_under_cut(&self, face: &Face) -> impl Iterator<Item = usize> + use<'_> {
        let plane = face.plane;
        self.pixels_of(face, false).filter(move |&index| plane <= self.slabs[index])
    }

    fn pixels_of(&self, face: &Face, at_least_one: bool) -> impl Iterator<Item = usize> + use<> {
        let [min, max] = [face.span().min, face.span().max]
            .map(|corner| ((corner.xz().as_dvec2() - self.first) * self.pixels_per_cube).round());
        let max = if at_least_one { max.max(min + 1.0) } else { max };
        let run = |axis: usize, limit: usize| -> Range<usize> {
            min[axis] as usize..(max[axis] as usize).min(limit)
        };
        let (columns, width) = (run(0, self.width), self.width);
        run(1, self.height).flat_map(move |row| columns.clone().map(move |column| column + row * width))
    }
}
