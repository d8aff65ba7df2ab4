//! The part of a map that is drawn, and how coarsely.

use glam::{DVec3, IVec3};
use navbake_core::grid::{BLOCK_SHIFT, Span};

use super::{Face, Labelled, NOTHING, Point};

/// The grid that is drawn: *cubes* that are `1 << shift` voxels wide. Cube 0 holds the least voxel of the
/// crop. A *slab* is all the cubes at one height.
#[derive(Debug, Clone, Copy)]
pub struct Frame {
    pub voxel_size: f64,
    /// The voxels that are drawn.
    pub crop: Span,
    pub shift: i32,
}

impl Frame {
    /// At this shift a cube is a block.
    pub const MAX_SHIFT: i32 = BLOCK_SHIFT;

    /// In metres.
    pub fn cube_size(&self) -> f64 {
        self.voxel_size * f64::from(1 << self.shift)
    }

    /// In cubes.
    pub fn size(&self) -> IVec3 {
        self.crop.coarse(self.shift).size()
    }

    fn first_cube(&self) -> IVec3 {
        self.crop.min >> self.shift
    }

    /// The least corner of cube 0, in metres.
    pub fn origin(&self) -> DVec3 {
        self.first_cube().as_dvec3() * self.cube_size()
    }

    pub fn to_metres(self, corner: IVec3) -> Point {
        ((corner + self.first_cube()).as_dvec3() * self.cube_size()).as_vec3().into()
    }

    pub fn to_cubes(self, point: Point) -> DVec3 {
        (DVec3::from(point.map(f64::from)) - self.origin()) / self.cube_size()
    }

    /// The slab of cubes at a height.
    pub fn slab_at(&self, height: f32) -> i32 {
        ((self.to_cubes([0.0, height, 0.0]).y + 1e-3).floor() as i32).clamp(0, self.size().y - 1)
    }

    /// The height of a slab's middle.
    pub fn height_of(&self, slab: i32) -> f32 {
        (self.origin().y + (f64::from(slab) + 0.5) * self.cube_size()) as f32
    }

    /// Whether a box, in metres, is at least partly drawn.
    pub fn shows(&self, [min, max]: [Point; 2]) -> bool {
        self.to_cubes(max).cmpge(DVec3::ZERO).all() && self.to_cubes(min).cmple(self.size().as_dvec3()).all()
    }

    /// From voxels to cubes, for the boxes inside `within`: one block, or several that one box fills.
    ///
    /// A cube keeps a label only if boxes cover all of it, so that no thin wall is lost.
    pub fn fit(&self, within: Span, boxes: impl Iterator<Item = Labelled>) -> Vec<Labelled> {
        let boxes = boxes.map(|it| Labelled { span: it.span.intersection(self.crop), ..it });
        let mut boxes: Vec<_> = boxes.filter(|it| !it.span.is_empty()).collect();
        let within = within.intersection(self.crop);
        if self.shift > 0 && boxes.first().is_some_and(|first| first.span != within) {
            boxes = self.covered_cubes(within, &boxes);
        } else {
            for it in &mut boxes {
                it.span = it.span.coarse(self.shift);
            }
        }
        for it in &mut boxes {
            it.span = it.span.moved(-self.first_cube());
        }
        boxes
    }

    /// The cubes whose least voxels are in a box. Boxes that do not overlap still do not.
    pub fn round(&self, it: Labelled) -> Option<Labelled> {
        let Span { min, max } = it.span.intersection(self.crop);
        let [min, max] =
            [min, max].map(|corner| ((corner + (1 << self.shift) - 1) >> self.shift) - self.first_cube());
        Some(Labelled { span: Span::new(min, max), ..it }).filter(|it| !it.span.is_empty())
    }

    /// The undersides of boxes of voxels, lowest first.
    pub fn floors(&self, boxes: impl Iterator<Item = Labelled>) -> Vec<Face> {
        let floors = boxes.filter(|it| it.span.overlaps(self.crop)).filter_map(|mut it| {
            it.span.max.y = self.crop.max.y;
            let Labelled { span: Span { min, max }, label } = self.round(it)?;
            Some(Face {
                axis: 1,
                plane: min.y,
                u: [min.z, max.z],
                v: [min.x, max.x],
                labels: [NOTHING, label],
            })
        });
        let mut floors: Vec<_> = floors.collect();
        floors.sort_by_key(|face| (face.plane, face.v[0], face.u[0]));
        floors
    }

    /// The cubes that the boxes cover wholly, merged along x, then y, then z. The first box gives the label.
    fn covered_cubes(&self, within: Span, boxes: &[Labelled]) -> Vec<Labelled> {
        let cubes = within.coarse(self.shift);
        let index = |cube: IVec3| {
            let (at, size) = (cube - cubes.min, cubes.size());
            (at.x + size.x * (at.y + size.y * at.z)) as usize
        };
        let share = |cube, span| Span::unit(cube).scaled(self.shift).intersection(span).volume();
        // For each cube, how many of its voxels are covered, and its label.
        let mut covers = vec![(0, NOTHING); cubes.volume() as usize];
        for it in boxes.iter().rev() {
            for cube in it.span.coarse(self.shift).points() {
                let cover = &mut covers[index(cube)];
                *cover = (cover.0 + share(cube, it.span), it.label);
            }
        }
        let mut rows: Vec<Labelled> = Vec::new();
        for (cube, (_, label)) in cubes.points().zip(covers).filter(|it| it.1.0 == share(it.0, within)) {
            match rows.last_mut() {
                Some(row) if row.label == label && row.span.min.with_x(row.span.max.x) == cube => {
                    row.span.max.x += 1;
                }
                _ => rows.push(Labelled { span: Span::unit(cube), label }),
            }
        }
        rows.dedup_by(|next, first| stack(first, next, 1));
        rows.dedup_by(|next, first| stack(first, next, 2));
        rows
    }
}

/// Lengthens `first` by `next`, if together they make a box along this axis.
fn stack(first: &mut Labelled, next: &Labelled, axis: usize) -> bool {
    let both = first.span.union(next.span);
    let fits = first.label == next.label
        && first.span.max[axis] == next.span.min[axis]
        && both.volume() == first.span.volume() + next.span.volume();
    if fits {
        first.span = both;
    }
    fits
}
