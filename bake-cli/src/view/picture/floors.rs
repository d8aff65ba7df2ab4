//! Finds the storeys of a level, so that the cut starts at a useful height.

use std::collections::BTreeMap;

use navbake_core::grid::Span;

use super::SectorInfo;
use super::rooms::{SOLID, sector_of};
use crate::view::voxels::{Face, Frame};

/// How far above a floor the cut lies, in metres: over most furniture, and through doors and windows.
const ABOVE_FLOOR: f64 = 1.5;
/// Floors closer than this many metres are one storey.
const STOREY: f64 = 2.0;
const MAX_STOREYS: usize = 12;
/// A floor is bare if the busiest slab has over this many times the walls that stand on it.
const BARE_RATIO: i64 = 20;
/// The ground outdoors counts if it is this many times the floors indoors.
const OUTDOORS_RATIO: u64 = 50;
/// A floor is no storey if the largest is over this many times its area.
const PEAK_RATIO: u64 = 8;

pub struct Storey {
    /// The height to cut it at.
    pub cut: f32,
    /// How much there is to see: its floor area, or inside a hull the number of its walls.
    weight: u64,
}

/// The storeys, lowest first. Ground outdoors counts only in a level with next to no rooms.
pub fn storeys(faces: &[Face], sectors: &[SectorInfo], frame: &Frame, content: Span) -> Vec<Storey> {
    let cube = frame.cube_size();
    let slab_over = |plane: i32| (plane + (ABOVE_FLOOR / cube - 0.5) as i32).min(frame.size().y - 1);
    let walls = walls_by_slab(faces, frame);
    let most_walls = walls.iter().copied().max().unwrap_or_default();
    let is_bare = |plane| BARE_RATIO * walls[slab_over(plane) as usize] < most_walls;
    // Some levels hang inside a large, empty box. Nobody wants to look at the bottom of that.
    let hull = (0..sectors.len()).filter(|&index| spans(&sectors[index], frame, content)).find(|&index| {
        let floors = floor_areas(faces, |sector, _| sector == index);
        floors.into_iter().max_by_key(|&(_, area)| area).is_some_and(|(plane, _)| is_bare(plane))
    });
    let inner = hull.map(|hull| floor_areas(faces, |sector, plane| sector != hull && !is_bare(plane)));
    let areas = inner.filter(|areas| !areas.is_empty()).unwrap_or_else(|| {
        let [indoors, outdoors] = [false, true]
            .map(|outdoors| floor_areas(faces, |sector, _| sectors[sector].outdoors == outdoors));
        let total = |areas: &BTreeMap<i32, u64>| areas.values().sum::<u64>();
        if OUTDOORS_RATIO * total(&indoors) > total(&outdoors) { indoors } else { outdoors }
    });
    let storeys = peaks(areas, (STOREY / cube).ceil().max(2.0) as i32).into_iter().map(|(plane, area)| {
        let weight = if hull.is_some() { walls[slab_over(plane) as usize] as u64 } else { area };
        Storey { cut: (frame.origin().y + (f64::from(slab_over(plane)) + 0.5) * cube) as f32, weight }
    });
    storeys.collect()
}

/// The area of each plane's floors, among those wanted by sector and plane.
fn floor_areas(faces: &[Face], wanted: impl Fn(usize, i32) -> bool) -> BTreeMap<i32, u64> {
    let mut areas = BTreeMap::new();
    for face in faces.iter().filter(|face| face.axis == 1 && face.labels[0] == SOLID) {
        if sector_of(face.labels[1]).is_some_and(|sector| wanted(sector, face.plane)) {
            *areas.entry(face.plane).or_default() += face.area();
        }
    }
    areas
}

/// How many upright faces of solids a cut through each slab meets.
fn walls_by_slab(faces: &[Face], frame: &Frame) -> Vec<i64> {
    let mut counts = vec![0; frame.size().y as usize + 1];
    for face in faces.iter().filter(|face| face.axis != 1 && face.labels.contains(&SOLID)) {
        counts[face.span().min.y as usize] += 1;
        counts[face.span().max.y as usize] -= 1;
    }
    // So far these are the changes from slab to slab.
    for slab in 1..counts.len() {
        counts[slab] += counts[slab - 1];
    }
    counts
}

/// Whether a sector is a room about as long and wide as the whole level, and takes up most of its height.
fn spans(sector: &SectorInfo, frame: &Frame, content: Span) -> bool {
    let [min, max] = sector.bounds.map(|corner| frame.to_cubes(corner));
    let shares = (max - min) / content.size().as_dvec3();
    !sector.outdoors && shares.x.min(shares.z) > 0.9 && shares.y > 0.5
}

/// The planes with the most floor, no two within `apart` of each other.
fn peaks(areas: BTreeMap<i32, u64>, apart: i32) -> BTreeMap<i32, u64> {
    let mut planes = Vec::from_iter(areas);
    planes.sort_by_key(|&(_, area)| std::cmp::Reverse(area));
    let mut peaks = BTreeMap::new();
    for &(plane, area) in planes.iter().take_while(|it| PEAK_RATIO * it.1 >= planes[0].1) {
        if peaks.len() < MAX_STOREYS && peaks.range(plane - apart + 1..plane + apart).next().is_none() {
            peaks.insert(plane, area);
        }
    }
    peaks
}

/// The cut through the lowest storey that is at least half as large as any.
pub fn main_cut(storeys: &[Storey]) -> Option<f32> {
    let largest = storeys.iter().map(|storey| storey.weight).max()?;
    storeys.iter().find(|storey| 2 * storey.weight >= largest).map(|storey| storey.cut)
}
