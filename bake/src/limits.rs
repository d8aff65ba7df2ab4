//! Sizes up a scene, and finds what to blame when it is too large.

use glam::{DVec3, Vec3};
use navbake_core::grid::{BLOCK_SHIFT, MAX_COORDINATE, MAX_REGIONS, REGION_SHIFT, Span};
use navbake_core::kernels::MAX_RADIUS;
use rayon::prelude::*;

use crate::scene::{Scene, Triangle, bounds_of};

/// The most surface that one map takes, in voxel faces. Memory follows this.
const MAX_SURFACE: f64 = 1e9;
/// The most blocks in the boxes around all sector volumes. One with hardly any surface can fill its box.
const MAX_VOLUME_BLOCKS: u64 = 1 << 24;
/// A level wider than this many metres is more likely to be in other units.
const SUSPICIOUS_WIDTH: f64 = 2500.0;

type Corners = [DVec3; 2];

pub struct Survey<'a> {
    /// Around everything in the scene.
    pub corners: Option<Corners>,
    /// Of the surfaces within the given bounds, in square metres.
    pub area: f64,
    /// Of the triangles' longest edges there, in metres. A wire fills voxels without having any area.
    length: f64,
    things: Vec<Thing<'a>>,
    /// Around each sector volume.
    volumes: Vec<Corners>,
    has_bounds: bool,
}

struct Thing<'a> {
    name: &'a str,
    corners: Corners,
    area: f64,
    length: f64,
}

fn widen(corners: [[f32; 3]; 2]) -> Corners {
    corners.map(|corner| Vec3::from(corner).as_dvec3())
}

fn union(all: impl Iterator<Item = Corners>) -> Option<Corners> {
    all.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// The box around the nodes tagged `bounds`.
pub fn tagged_bounds(scene: &Scene) -> Option<Corners> {
    union(scene.bounds.iter().filter_map(|part| bounds_of(&part.triangles)).map(widen))
}

impl<'a> Thing<'a> {
    fn of(name: &'a str, triangles: &[Triangle], bounds: Option<Corners>) -> Option<Self> {
        let [low, high] =
            bounds.map_or([Vec3::MIN, Vec3::MAX], |corners| corners.map(|corner| corner.as_vec3()));
        let mut thing = Self { name, corners: widen(bounds_of(triangles)?), area: 0.0, length: 0.0 };
        for [a, b, c] in triangles.iter().map(|triangle| triangle.map(Vec3::from)) {
            let inside = a.max(b).max(c).min(high) - a.min(b).min(c).max(low);
            if inside.min_element() >= 0.0 {
                let most = inside.dot(Vec3::new(inside.y, inside.z, inside.x));
                thing.area += f64::from((0.5 * (b - a).cross(c - a).length()).min(most));
                thing.length += f64::from(inside.max_element());
            }
        }
        Some(thing)
    }
}

impl<'a> Survey<'a> {
    pub fn of(scene: &'a Scene, bounds: Option<Corners>) -> Self {
        let closed = scene.statics.iter().chain(scene.obstacles.iter().map(|obstacle| &obstacle.part));
        let open = scene.obstacles.iter().map(|obstacle| (&obstacle.part.name, &obstacle.open));
        let meshes: Vec<_> =
            closed.chain(&scene.sectors).map(|part| (&part.name, &part.triangles)).chain(open).collect();
        let mut things: Vec<_> =
            meshes.par_iter().filter_map(|(name, mesh)| Thing::of(name, mesh, bounds)).collect();
        let markers = scene.markers.iter().filter(|_| !meshes.is_empty());
        things.extend(markers.filter_map(|marker| Thing::of(&marker.name, &[[marker.position; 3]], bounds)));
        Self {
            corners: union(things.iter().map(|thing| thing.corners)),
            area: things.iter().map(|thing| thing.area).sum(),
            length: things.iter().map(|thing| thing.length).sum(),
            things,
            volumes: scene.sectors.iter().filter_map(|part| bounds_of(&part.triangles)).map(widen).collect(),
            has_bounds: bounds.is_some(),
        }
    }

    /// The limit that a grid would pass, in words.
    pub fn excess(&self, bounds: Span, size: f64) -> Option<String> {
        let extent = bounds.grown(MAX_RADIUS);
        let [x, y, z] = bounds.size().to_array();
        // A long edge costs a block for each 32 voxels, unless the surface around it has paid for that.
        let surface = (self.area / (size * size)).max(self.length / size / 4.0);
        if bounds.is_empty() || extent.min.abs().max(extent.max.abs()).max_element() > MAX_COORDINATE {
            let metres = f64::from(MAX_COORDINATE) * size;
            Some(format!("at voxel size {size} m, a level must lie within {metres:.0} m of the origin"))
        } else if extent.coarse(BLOCK_SHIFT + REGION_SHIFT).volume() > MAX_REGIONS {
            Some(format!(
                "at voxel size {size} m the grid is {x} x {y} x {z} voxels, and with its margin it touches over {MAX_REGIONS} cubes of 256"
            ))
        } else if self.volume_blocks(bounds, size) > MAX_VOLUME_BLOCKS {
            Some(format!(
                "at voxel size {size} m the sector volumes span over {MAX_VOLUME_BLOCKS} blocks in all"
            ))
        } else {
            (surface > MAX_SURFACE).then(|| {
                format!("at voxel size {size} m the surfaces take {surface:.1e} voxels, and the limit is {MAX_SURFACE:.0e}")
            })
        }
    }

    fn volume_blocks(&self, bounds: Span, size: f64) -> u64 {
        let spans = self.volumes.iter().map(|[min, max]| Span::around(min / size, max / size));
        spans.map(|span| span.intersection(bounds).blocks().volume()).sum()
    }

    /// What to change. `enough` is a voxel size that would do.
    pub fn advice(&self, enough: Option<f64>) -> String {
        let largest = self.things.iter().max_by(|a, b| a.area.total_cmp(&b.area));
        let largest = largest.filter(|thing| self.things.len() > 1 && thing.area > 0.9 * self.area);
        let cause = (self.stray().or_else(|| self.wrong_units()))
            .or_else(|| largest.map(|thing| format!("node {:?} has nearly all of the surface", thing.name)));
        let flags = match enough {
            Some(size) => format!("raise --voxel-size to {size}, or crop the level with --bounds"),
            None => "crop the level with --bounds".into(),
        };
        cause.map_or(flags.clone(), |cause| format!("{cause}; or {flags}"))
    }

    pub fn warnings(&self, size: f64) -> Option<String> {
        self.stray().or_else(|| self.wrong_units().filter(|_| size >= 2.0 && !self.has_bounds))
    }

    fn wrong_units(&self) -> Option<String> {
        let width = self
            .corners
            .map(|[min, max]| (max - min).max_element())
            .filter(|&width| width > SUSPICIOUS_WIDTH)?;
        Some(format!("the scene is {width:.0} m across; if it is in centimetres, pass --scale 0.01"))
    }

    /// Names the few nodes, if any, that reach far beyond all the rest.
    fn stray(&self) -> Option<String> {
        let median = |axis: usize| {
            let mut centres: Vec<_> =
                self.things.iter().map(|thing| thing.corners[0].midpoint(thing.corners[1])[axis]).collect();
            // Of two equally central nodes, the one nearer the origin is likelier to be the level.
            centres.sort_unstable_by(f64::total_cmp);
            let [low, high] =
                [centres.len().checked_sub(1)? / 2, centres.len() / 2].map(|index| centres[index]);
            Some(if low.abs() < high.abs() { low } else { high })
        };
        let centre = Some(DVec3::new(median(0)?, median(1)?, median(2)?)).filter(|_| !self.has_bounds)?;
        let reach = |thing: &Thing| {
            (thing.corners[0] - centre).abs().max((thing.corners[1] - centre).abs()).max_element()
        };
        let mut things: Vec<_> = self.things.iter().map(|thing| (reach(thing), thing.name)).collect();
        things.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
        let mut pairs = things.windows(2).take(things.len().div_ceil(10));
        let count = 1 + pairs.position(|pair| pair[0].0 > 200.0 && pair[0].0 > 4.0 * pair[1].0)?;
        let (distance, name) = things[0];
        let others = if count > 1 { format!(" (like {} more)", count - 1) } else { String::new() };
        Some(format!(
            "node {name:?}{others} reaches {distance:.0} m from the middle of the level, and the rest only {:.0} m; \
             move it, or leave it out with --ignore",
            things[count].0
        ))
    }
}
