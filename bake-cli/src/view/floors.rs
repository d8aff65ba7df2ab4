//! Finds the storeys of a level, so that the cut starts at a useful height.

use std::collections::BTreeMap;

use super::picture::SectorInfo;
use super::rooms::{SOLID, sector_of};
use super::voxels::{Face, Frame};

/// How far above a floor the cut lies, in metres: over most furniture, and through doors and windows.
const ABOVE_FLOOR: f64 = 1.5;
/// Floors closer than this many metres are one storey.
const STOREY: f64 = 2.0;
const MAX_STOREYS: usize = 12;

pub struct Storey {
    /// The height to cut it at.
    pub cut: f32,
    /// In faces of a cell.
    area: u64,
}

/// The storeys, lowest first. Ground outdoors counts only in a level with next to no rooms.
pub fn storeys(faces: &[Face], sectors: &[SectorInfo], frame: &Frame) -> Vec<Storey> {
    let [indoors, outdoors] = [false, true].map(|outdoors| {
        let mut areas = BTreeMap::new();
        for face in faces.iter().filter(|face| face.axis == 1 && face.labels[0] == SOLID) {
            if sector_of(face.labels[1]).is_some_and(|index| sectors[index].outdoors == outdoors) {
                *areas.entry(face.plane).or_default() += face.area();
            }
        }
        areas
    });
    let total = |areas: &BTreeMap<i32, u64>| areas.values().sum::<u64>();
    let areas = if 50 * total(&indoors) > total(&outdoors) { indoors } else { outdoors };
    let cell = frame.cell_size();
    let storeys = peaks(areas, (STOREY / cell).ceil().max(2.0) as i32).into_iter().map(|(plane, area)| {
        let layer = (plane + (ABOVE_FLOOR / cell - 0.5) as i32).min(frame.size().y - 1);
        Storey { cut: (frame.origin().y + (f64::from(layer) + 0.5) * cell) as f32, area }
    });
    storeys.collect()
}

/// The planes with the most floor, no two within `apart` of each other.
fn peaks(areas: BTreeMap<i32, u64>, apart: i32) -> BTreeMap<i32, u64> {
    let mut planes = Vec::from_iter(areas);
    planes.sort_by_key(|&(_, area)| std::cmp::Reverse(area));
    let mut peaks = BTreeMap::new();
    for &(plane, area) in planes.iter().take_while(|it| 8 * it.1 >= planes[0].1) {
        if peaks.len() < MAX_STOREYS && peaks.range(plane - apart + 1..plane + apart).next().is_none() {
            peaks.insert(plane, area);
        }
    }
    peaks
}

/// The cut through the lowest storey that is at least half as large as any.
pub fn main_cut(storeys: &[Storey]) -> Option<f32> {
    let largest = storeys.iter().map(|storey| storey.area).max()?;
    storeys.iter().find(|storey| 2 * storey.area >= largest).map(|storey| storey.cut)
}
