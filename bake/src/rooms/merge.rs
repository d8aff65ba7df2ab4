//! Decides which areas are sectors. Crumbs and door leaves join a neighbour, and pockets are dropped.

use glam::IVec3;
use navbake_core::grid::{BLOCK, BLOCK_SHIFT, voxel_of};
use navbake_core::sets::DisjointSets;
use navbake_core::tables::CheckedTables;
use rustc_hash::FxHashMap;

use super::areas::{Area, Areas};
use super::cores::Exposure;
use super::label::Label;
use crate::layer::OpenLayer;
use crate::plan::Plan;

/// The least that counts as a room, in voxels.
struct Smallest {
    volume: u64,
    thickness: i32,
}

impl Smallest {
    /// About a cube as wide as a doorway, and half as thick.
    fn of(plan: &Plan) -> Self {
        let half = plan.doorway.half_width();
        Self { volume: (2 * half as u64).max(6).pow(3) * 3 / 4, thickness: half.max(2) }
    }

    fn admits(&self, area: &Area) -> bool {
        // A scrap of sky under a bridge or in a corner of the bounds is no sector.
        let volume = if area.is_sky { 32 * (BLOCK as u64).pow(3) } else { self.volume };
        area.voxels >= volume && area.thickness() >= self.thickness
    }
}

fn is_leaf(area: &Area) -> bool {
    matches!(area.label, Label::Leaf(_))
}

pub fn settle(areas: &mut Areas, map: &CheckedTables, layer: &OpenLayer, plan: &Plan) {
    let smallest = Smallest::of(plan);
    let mut by_size = areas.standing();
    by_size.sort_by_key(|&area| areas.get(area).voxels);
    // The largest area of each name stands whatever its size.
    let mut main_areas = FxHashMap::default();
    for &area in &by_size {
        if let Label::Named(index) = areas.get(area).label {
            main_areas.insert(index, area);
        }
    }
    for area in by_size {
        let is_main = matches!(areas.get(area).label, Label::Named(index) if main_areas[&index] == area);
        if !is_main && !is_leaf(areas.get(area)) {
            settle_crumb(areas, area, &smallest);
        }
    }
    drop_untouched(areas, map, layer);
    place_leaves(areas);
    for area in areas.standing() {
        match areas.get(area).label {
            Label::Named(index) if main_areas[&index] != area => areas.merge(area, main_areas[&index]),
            _ => {}
        }
    }
}

fn settle_crumb(areas: &mut Areas, index: u32, smallest: &Smallest) {
    let (leaves, rooms): (Vec<_>, Vec<_>) =
        areas.neighbours(index).into_iter().partition(|&(other, _)| is_leaf(areas.get(other)));
    let area = areas.get(index);
    let widest =
        |contacts: &[(u32, u64)]| contacts.iter().copied().max_by_key(|&(other, contact)| (contact, other));
    if let Some((other, contact)) = widest(&rooms) {
        // The contact's share of one side of a cube as large as the area, cubed.
        let openness = (contact as f64).powi(3) / (area.voxels as f64).powi(2);
        // An alcove, a short passage and what a `sector` volume missed are open on most of a side.
        let is_alcove =
            openness > 0.2 && area.exposure == Exposure::Indoors && !matches!(area.label, Label::Named(_));
        // A hollow that only a crack leads into is no room of its own.
        let is_behind_crack = area.label == Label::Leftover
            && leaves.is_empty()
            && contact < 2 * (smallest.thickness as u64).pow(2);
        if !smallest.admits(area) || is_alcove || is_behind_crack {
            areas.merge(index, other);
        }
    } else if !smallest.admits(area) && area.exposure != Exposure::OpenSky {
        let is_closet = !leaves.is_empty()
            && area.thickness() >= smallest.thickness
            && area.voxels >= smallest.volume / 4;
        let is_in_frame = area.voxels <= leaves.iter().map(|&(leaf, _)| areas.get(leaf).voxels).sum();
        match widest(&leaves) {
            _ if is_closet => {}
            Some((leaf, _)) if is_in_frame => areas.merge(index, leaf),
            _ => areas.all[index as usize].is_pocket = true,
        }
    }
}

/// In a level with markers, doors or `sector` volumes, sealed space that none of them touches is a pocket.
/// In any other, it is one if it is nowhere as wide as a doorway.
fn drop_untouched(areas: &mut Areas, map: &CheckedTables, layer: &OpenLayer) {
    let standing = areas.standing();
    let mut touched: Vec<u32> = map
        .tables
        .scene
        .markers
        .iter()
        .filter_map(|marker| area_at(areas, map, layer, marker.position))
        .collect();
    touched.extend(
        standing.iter().filter(|&&area| matches!(areas.get(area).label, Label::Named(_) | Label::Leaf(_))),
    );
    if touched.is_empty() && map.tables.scene.markers.is_empty() {
        touched.extend(standing.iter().filter(|&&area| matches!(areas.get(area).label, Label::Room(_))));
    }
    touched.extend(standing.iter().filter(|&&area| areas.get(area).exposure == Exposure::OpenSky));
    let mut sealed = DisjointSets::new(areas.all.len());
    for &area in &standing {
        areas.neighbours(area).into_iter().for_each(|(other, _)| _ = sealed.join(area, other));
    }
    let mut is_touched = vec![false; areas.all.len()];
    touched.into_iter().for_each(|area| is_touched[sealed.root(area) as usize] = true);
    for area in standing {
        areas.all[area as usize].is_pocket = !is_touched[sealed.root(area) as usize];
    }
}

/// The area at a point, or just above or beside it if it lies on a surface.
fn area_at(areas: &mut Areas, map: &CheckedTables, layer: &OpenLayer, position: [f32; 3]) -> Option<u32> {
    let directory = map.directory();
    let voxel =
        voxel_of(Some(directory.layout.to_voxels(position)).filter(|&point| directory.layout.holds(point))?);
    let near = [IVec3::Y, IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z, IVec3::NEG_Y]
        .into_iter()
        .flat_map(|step| [step, 2 * step]);
    [IVec3::ZERO].into_iter().chain(near).find_map(|offset| {
        let index = directory.index_of((voxel + offset) >> BLOCK_SHIFT)?;
        let free = directory.cell(&layer.view(), index)?.box_at(voxel + offset)?;
        let area = areas.owner(areas.of_piece[layer.starts[index].piece as usize + usize::from(free.piece)]);
        Some(area).filter(|&area| !areas.get(area).is_pocket)
    })
}

/// Gives each leaf's own volume to the room that touches it most, indoors if there is one.
fn place_leaves(areas: &mut Areas) {
    let mut leaves: Vec<u32> =
        areas.standing().into_iter().filter(|&area| is_leaf(areas.get(area))).collect();
    loop {
        let waiting = leaves.len();
        leaves.retain(|&leaf| {
            let rooms = areas.neighbours(leaf).into_iter().filter(|&(other, _)| !is_leaf(areas.get(other)));
            let best = rooms.max_by_key(|&(other, contact)| {
                (contact * if areas.get(other).exposure == Exposure::Indoors { 4 } else { 1 }, other)
            });
            best.map(|(room, _)| areas.merge(leaf, room)).is_none()
        });
        if leaves.len() == waiting {
            return leaves.into_iter().for_each(|leaf| areas.all[leaf as usize].is_pocket = true);
        }
    }
}
