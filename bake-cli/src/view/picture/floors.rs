//! Finds the floors on which play happens, in a grid of sample columns.
//!
//! A level has many surfaces that face up and are no floors: roofs, the tops of walls, the bottom of a box
//! that it hangs in. These count: the ground that one could walk to from the start, floors in rooms, and
//! patches that are partly under cover or have a marker on them.

use glam::{IVec2, Vec3, Vec3Swizzles};
use navbake_core::grid::Span;
use navbake_core::sets::DisjointSets;

use super::SectorInfo;
use super::free_space::Reach;
use super::regions::Regions;
use super::rooms::{SOLID, sector_of};
use super::start::Start;
use crate::view::voxels::{Face, Frame, Point};

/// The most samples along a side.
const SAMPLES: i32 = 512;
/// In metres. A floor has this much room over it, and joins its neighbours up to a step away.
const HEADROOM: f64 = 1.6;
const STEP: f64 = 0.4;
/// In square metres. A smaller patch in a room is a shelf or a ledge.
const LEAST_PATCH: f64 = 4.0;
/// A start on a patch that is this many times smaller than another is over a table or a wall.
const PERCH_RATIO: usize = 20;
/// A patch is a gallery, and no roof, if one part in this many is under cover.
const COVER_RATIO: usize = 5;

#[derive(Clone, Copy)]
pub struct Floor {
    /// The index of its sample.
    pub sample: usize,
    pub plane: i32,
    /// The plane of the next solid over it. `None` under the sky.
    pub ceiling: Option<i32>,
    pub is_indoors: bool,
    /// Whether one could walk to it from the start.
    pub is_ground: bool,
    sector: usize,
}

impl Floor {
    /// Whether it is seen from above when this slab is cut.
    pub fn is_shown_by(&self, slab: i32) -> bool {
        self.plane <= slab && self.ceiling.is_none_or(|ceiling| slab < ceiling)
    }

    /// Whether it is open ground, which no cut need go through.
    pub fn is_terrain(&self) -> bool {
        self.is_ground && self.ceiling.is_none()
    }
}

/// Columns of cubes that lie `stride` apart, row by row along x.
#[derive(Clone, Copy)]
pub struct Samples {
    first: IVec2,
    pub stride: i32,
    count: IVec2,
}

impl Samples {
    fn over(content: Span) -> Self {
        let size = content.size().xz().max(IVec2::ONE);
        let stride = (size.max_element() + SAMPLES - 1) / SAMPLES;
        Self { first: content.min.xz(), stride, count: (size + stride - 1) / stride }
    }

    pub fn total(&self) -> usize {
        self.count.element_product() as usize
    }

    /// The sample that stands for a column of cubes.
    pub fn nearest(&self, column: IVec2) -> usize {
        let at = ((column - self.first + self.stride / 2) / self.stride).clamp(IVec2::ZERO, self.count - 1);
        (at.x + at.y * self.count.x) as usize
    }

    pub fn beside(&self, sample: usize) -> impl Iterator<Item = usize> + use<> {
        let count = self.count;
        let at = IVec2::new(sample as i32 % count.x, sample as i32 / count.x);
        let around = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| at + step).into_iter();
        let within = around.filter(move |at| at.cmpge(IVec2::ZERO).all() && at.cmplt(count).all());
        within.map(move |at| (at.x + at.y * count.x) as usize)
    }

    fn under(&self, face: &Face) -> impl Iterator<Item = usize> + use<> {
        let [min, max] = [face.span().min, face.span().max].map(|corner| {
            ((corner.xz() - self.first + self.stride - 1) / self.stride).clamp(IVec2::ZERO, self.count)
        });
        let width = self.count.x;
        (min.y..max.y).flat_map(move |row| (min.x..max.x).map(move |x| (x + row * width) as usize))
    }
}

pub struct Floors {
    pub samples: Samples,
    /// By sample, then by height.
    pub all: Vec<Floor>,
    /// The most cubes by which joined floors differ.
    pub step: i32,
    /// What a sample stands for, in square metres.
    pub sample_area: f64,
    /// For each sector, whether it is in a [void](voids).
    pub voids: Vec<bool>,
    /// The floor at the start, even if it is too small to be among the others.
    pub played: Option<Floor>,
}

impl Floors {
    pub fn new(rooms: &[Face], sectors: &[SectorInfo], frame: &Frame, content: Span, reach: &Reach) -> Self {
        let (samples, cube) = (Samples::over(content), frame.cube_size());
        let is_void = voids(sectors, reach, [content.min, content.max].map(|corner| frame.to_metres(corner)));
        let mut all = surfaces(rooms, sectors, samples);
        all.retain(|floor| !is_void[floor.sector]);
        let headroom = (HEADROOM / cube) as i32;
        all.retain(|floor| floor.ceiling.is_none_or(|ceiling| ceiling - floor.plane >= headroom));
        // Between samples that are far apart, ground may rise as a slope does.
        let step = ((STEP / cube).round() as i32).max(samples.stride);
        let sample_width = f64::from(samples.stride) * cube;
        let sample_area = sample_width * sample_width;
        let mut floors = Self { samples, all, step, sample_area, voids: is_void, played: None };
        floors.played = reach.start.as_ref().and_then(|start| floors.footing(frame, start, sectors));
        floors.keep_played(frame, reach);
        floors
    }

    /// The indices of a sample's floors.
    fn of_sample(&self, sample: usize) -> std::ops::Range<usize> {
        let first = self.all.partition_point(|floor| floor.sample < sample);
        first..first + self.all[first..].iter().take_while(|floor| floor.sample == sample).count()
    }

    /// For each floor, the number of its *patch*: the floors that steps join it to.
    fn patches(&self) -> Vec<usize> {
        let mut sets = DisjointSets::new(self.all.len());
        for (index, floor) in self.all.iter().enumerate() {
            let later = self.samples.beside(floor.sample).filter(|&sample| sample > floor.sample);
            for other in later.flat_map(|sample| self.of_sample(sample)) {
                if (self.all[other].plane - floor.plane).abs() <= self.step {
                    sets.join(index as u32, other as u32);
                }
            }
        }
        (0..self.all.len() as u32).map(|index| sets.root(index) as usize).collect()
    }

    /// The index of the floor under a point.
    fn under(&self, frame: &Frame, point: Point) -> Option<usize> {
        let cubes = frame.to_cubes(point).floor().as_ivec3();
        let mut floors = self.of_sample(self.samples.nearest(cubes.xz()));
        floors
            .rfind(|&index| self.all[index].plane <= cubes.y + self.step)
            .filter(|_| frame.shows([point; 2]))
    }

    /// The floor that a point stands on or hovers over. Where the samples miss that, the point itself stands for it.
    fn footing(&self, frame: &Frame, start: &Start, sectors: &[SectorInfo]) -> Option<Floor> {
        if self.all.is_empty() {
            return None;
        }
        let sector = start.sector.filter(|_| frame.shows([start.point; 2]))?;
        let cubes = frame.to_cubes(start.point).floor().as_ivec3();
        let lowest = cubes.y - (HEADROOM / frame.cube_size()) as i32 - 2;
        let under = self.under(frame, start.point).map(|index| self.all[index]);
        let sampled =
            under.filter(|floor| floor.plane >= lowest && floor.is_shown_by(cubes.y.max(floor.plane)));
        Some(sampled.unwrap_or(Floor {
            sample: self.samples.nearest(cubes.xz()),
            plane: cubes.y,
            ceiling: Some(cubes.y + 1),
            is_indoors: !sectors[sector].outdoors,
            is_ground: false,
            sector,
        }))
    }

    fn keep_played(&mut self, frame: &Frame, reach: &Reach) {
        #[derive(Clone, Default)]
        struct Patch {
            size: usize,
            covered: usize,
            has_marker: bool,
            has_room: bool,
        }
        let numbers = self.patches();
        let mut patches = vec![Patch::default(); numbers.len()];
        for (floor, &number) in self.all.iter().zip(&numbers) {
            patches[number].size += 1;
            patches[number].covered += usize::from(floor.ceiling.is_some());
            patches[number].has_room |= floor.is_indoors;
        }
        for index in reach.space.world.map().markers().filter_map(|marker| self.under(frame, marker.position))
        {
            patches[numbers[index]].has_marker = true;
        }
        let under_start =
            reach.start.as_ref().and_then(|start| Some(numbers[self.under(frame, start.point)?]));
        // A crack can join the void to the level. Its floor still lies under all of that, outdoors and covered.
        let is_box_bottom = |number: usize| {
            let Patch { size, covered, has_marker, has_room } = patches[number];
            let is_played = has_marker || has_room || under_start == Some(number);
            !is_played && 4 * size >= 3 * self.samples.total() && 4 * covered >= 3 * size
        };
        let others = (0..patches.len()).filter(|&number| !is_box_bottom(number));
        let largest = others.max_by_key(|&number| patches[number].size);
        let is_no_perch = |&number: &usize| {
            largest.is_some_and(|it| PERCH_RATIO * patches[number].size >= patches[it].size)
        };
        let ground = under_start.filter(is_no_perch).or(largest);
        let mut kept = Vec::new();
        for (floor, &number) in self.all.iter().zip(&numbers) {
            let Patch { size, covered, has_marker, .. } = patches[number];
            let is_gallery = COVER_RATIO * covered >= size && !is_box_bottom(number);
            let is_used = floor.is_indoors || has_marker || is_gallery;
            let is_ground = Some(number) == ground;
            if is_ground || is_used && size as f64 * self.sample_area >= LEAST_PATCH {
                kept.push(Floor { is_ground, ..*floor });
            }
        }
        self.all = kept;
    }
}

/// Every top of a solid that has a sector over it.
fn surfaces(rooms: &[Face], sectors: &[SectorInfo], samples: Samples) -> Vec<Floor> {
    let mut columns = vec![Vec::<Floor>::new(); samples.total()];
    // Level faces come lowest first.
    for face in rooms.iter().filter(|face| face.axis == 1) {
        if let (SOLID, Some(sector)) = (face.labels[0], sector_of(face.labels[1])) {
            let (plane, is_indoors) = (face.plane, !sectors[sector].outdoors);
            for sample in samples.under(face) {
                let floor = Floor { sample, plane, ceiling: None, is_indoors, is_ground: false, sector };
                columns[sample].push(floor);
            }
        } else if face.labels[1] == SOLID {
            for sample in samples.under(face) {
                if let Some(floor) = columns[sample].last_mut() {
                    floor.ceiling.get_or_insert(face.plane);
                }
            }
        }
    }
    columns.into_iter().flatten().collect()
}

/// For each sector, whether it is in a *void*: a region that lies all around the place where play happens,
/// is about as wide as the level, and is cut off from it.
fn voids(sectors: &[SectorInfo], reach: &Reach, content: [Point; 2]) -> Vec<bool> {
    const LEAST_WIDTH: f32 = 0.9;
    let Regions { all, owners, .. } = &reach.regions;
    let mut boxes = vec![[Vec3::MAX, Vec3::MIN]; all.len()];
    for (sector, owner) in sectors.iter().zip(owners) {
        if let Some([min, max]) = owner.map(|region| &mut boxes[region]) {
            *min = min.min(sector.bounds[0].into());
            *max = max.max(sector.bounds[1].into());
        }
    }
    let level = (Vec3::from(content[1]) - Vec3::from(content[0])).xz();
    let is_void = |region: usize| {
        let Some(main) = &reach.main else { return false };
        let ([min, max], point) = (boxes[region], Vec3::from(main.point));
        let surrounds = min.cmplt(point).all() && max.cmpgt(point).all();
        let is_played = [&reach.main, &reach.start]
            .into_iter()
            .flatten()
            .any(|it| all[it.region].group == all[region].group);
        surrounds && !is_played && (max - min).xz().cmpge(LEAST_WIDTH * level).all()
    };
    owners.iter().map(|owner| owner.is_some_and(is_void)).collect()
}
