//! Numbers and names the sectors, and gathers their borders into openings.

use navbake_core::grid::Span;
use navbake_core::tables::CheckedTables;
use navbake_formats::records::{NONE, Opening, Sector, sector_flags};
use navbake_formats::{SectorTables, append};
use rustc_hash::FxHashSet;

use super::areas::{Area, Areas};
use super::cores::Exposure;
use super::label::Label;
use crate::layer::OpenLayer;
use crate::tagged::Volumes;

/// Gives each piece of `layer` its sector. Returns the tables, the map's text with the names, and warnings.
pub fn record(
    areas: &mut Areas,
    map: &CheckedTables,
    layer: &mut OpenLayer,
    volumes: &Volumes,
) -> (SectorTables, Vec<u8>, Vec<String>) {
    let standing = areas.standing();
    let number = |owner| standing.binary_search(&owner).map_or(NONE, |index| index as u32);
    let sector_of: Vec<u32> = (0..areas.all.len() as u32).map(|area| number(areas.owner(area))).collect();
    layer
        .pieces
        .iter_mut()
        .zip(&areas.of_piece)
        .for_each(|(piece, &area)| piece.sector = sector_of[area as usize]);
    let openings = find_openings(areas, &sector_of);
    let mut ends: Vec<(u32, u32)> =
        (0..).zip(&openings).flat_map(|(index, opening)| opening.sectors.map(|side| (side, index))).collect();
    ends.sort_unstable();
    let (mut text, mut names) = (map.tables.scene.text.to_vec(), Names::new(volumes));
    let sectors = (0..).zip(&standing).map(|(sector, &area)| {
        let area = areas.get(area);
        Sector {
            voxels: area.voxels,
            name: append(&mut text, names.of(area).as_bytes()),
            corners: area.span.corners(),
            inside: ((area.thickest.min + area.thickest.max) >> 1i32).into(),
            flags: flags_of(area),
            openings: [sector, sector + 1].map(|sector| ends.partition_point(|end| end.0 < sector) as u32),
        }
    });
    let sectors = sectors.collect();
    let unused = volumes.names.iter().filter(|name| !names.used.contains(name.as_str()));
    let warnings =
        unused.map(|name| format!("the sector volume {name:?} holds no free space of its own")).collect();
    let openings_by_sector = ends.iter().map(|end| end.1).collect();
    (SectorTables { sectors, openings: openings.into(), openings_by_sector }, text, warnings)
}

fn flags_of(area: &Area) -> u32 {
    let flags = [
        (matches!(area.label, Label::Named(_)), sector_flags::NAMED),
        (area.exposure != Exposure::Indoors, sector_flags::OUTDOORS),
        (area.is_sky, sector_flags::SKY),
    ];
    flags.into_iter().filter(|&(is_set, _)| is_set).map(|(_, flag)| flag).sum()
}

struct Names<'a> {
    volumes: &'a [String],
    reserved: FxHashSet<&'a str>,
    used: FxHashSet<&'a str>,
    /// How many rooms, outdoor tiles and skies have a name so far.
    counts: [u32; 3],
}

impl<'a> Names<'a> {
    fn new(volumes: &'a Volumes) -> Self {
        let reserved = volumes.names.iter().map(String::as_str).collect();
        Self { volumes: &volumes.names, reserved, used: FxHashSet::default(), counts: [0; 3] }
    }

    fn of(&mut self, area: &Area) -> String {
        if let Label::Named(index) = area.label {
            self.used.insert(&self.volumes[index as usize]);
            return self.volumes[index as usize].clone();
        }
        let kind = usize::from(area.exposure != Exposure::Indoors) + usize::from(area.is_sky);
        loop {
            self.counts[kind] += 1;
            let name = format!("{}-{}", ["room", "outdoors", "sky"][kind], self.counts[kind]);
            if !self.reserved.contains(name.as_str()) {
                return name;
            }
        }
    }
}

/// Borders between two sectors that touch each other and have the same door.
#[derive(Clone, Copy)]
struct Gap {
    sectors: [u32; 2],
    door: u32,
    span: Span,
    area: u64,
}

impl Gap {
    fn touches(&self, other: &Self) -> bool {
        self.span.grown(1).overlaps(other.span.grown(1))
    }

    fn take_in(&mut self, other: &Self) {
        (self.span, self.area) = (self.span.union(other.span), self.area + other.area);
    }
}

fn find_openings(areas: &Areas, sector_of: &[u32]) -> Vec<Opening> {
    let gaps = areas.borders.iter().filter_map(|border| {
        let [a, b] = border.areas.map(|area| sector_of[area as usize]);
        let [first, second] = border
            .areas
            .map(|area| if let Label::Leaf(index) = areas.get(area).label { index } else { NONE });
        let gap = Gap {
            sectors: [a.min(b), a.max(b)],
            door: first.min(second),
            span: border.span,
            area: border.area,
        };
        (a != b && a.max(b) != NONE).then_some(gap)
    });
    let mut gaps: Vec<Gap> = gaps.collect();
    gaps.sort_by_key(|gap| (gap.sectors, gap.door));
    let gaps = gaps.chunk_by(|a, b| a.sectors == b.sectors).flat_map(join_gaps);
    gaps.map(|gap| Opening { fits: 0, door: gap.door, sectors: gap.sectors, corners: gap.span.corners() })
        .collect()
}

/// Joins the gaps between one pair of sectors. Those of doors come first.
fn join_gaps(gaps: &[Gap]) -> Vec<Gap> {
    let mut joined: Vec<Gap> = Vec::new();
    for mut gap in gaps.iter().copied() {
        while let Some(index) = joined
            .iter()
            .position(|other| other.door == gap.door && (gap.door != NONE || other.touches(&gap)))
        {
            gap.take_in(&joined.remove(index));
        }
        joined.push(gap);
    }
    let (mut doors, mut plain): (Vec<Gap>, Vec<Gap>) = joined.into_iter().partition(|gap| gap.door != NONE);
    // The crack around a leaf is part of its door.
    plain.retain(|gap| {
        let door = doors.iter_mut().find(|door| door.touches(gap) && 2 * gap.area < door.area);
        door.map(|door| door.take_in(gap)).is_none()
    });
    doors.append(&mut plain);
    doors
}
