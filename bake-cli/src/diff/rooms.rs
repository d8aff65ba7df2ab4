//! Tells which sector of one map is which of the other: by name where a volume names it, else by overlap.

use std::collections::BTreeMap;

use navbake_core::grid::voxel_of;
use navbake_core::tables;
use navbake_formats::records::NONE;
use navbake_runtime::{Map, Sector};

use super::blame::Suspects;
use super::{Difference, NEW, OLD};
use crate::survey::Stored;

/// The room that stands for all open space. The lines that cut it into sectors mean nothing in play.
pub const OUTSIDE: usize = 0;

pub struct Rooms<'a> {
    pub maps: [&'a Map; 2],
    /// Each room's sector in each map. [`OUTSIDE`] has none.
    pub sectors: Vec<[Option<Sector<'a>>; 2]>,
    /// For each map, the room of each sector.
    pub of_sector: [Vec<usize>; 2],
    /// For each map, the room that has most of each sector's space in the other.
    covered_by: [Vec<Option<usize>>; 2],
}

impl<'a> Rooms<'a> {
    pub fn matched(maps: [&'a Map; 2]) -> Self {
        let lists = maps.map(|map| Vec::from_iter(map.sectors()));
        let most = [greatest_overlaps(maps[OLD], maps[NEW]), greatest_overlaps(maps[NEW], maps[OLD])];
        let names = lists.each_ref().map(|list| {
            BTreeMap::from_iter(
                list.iter().filter(|sector| sector.named).map(|sector| (sector.name, sector.id.index())),
            )
        });
        let namesake = |side: usize, sector: &Sector| {
            if sector.named { names[1 - side].get(sector.name).copied() } else { None }
        };
        // Without a namesake, two sectors are one room if each has most of the other.
        let partner = |old: &Sector| {
            let is_mutual = |&new: &usize| most[NEW][new] == Some(old.id.index());
            let is_free =
                |&new: &usize| !is_outside(&lists[NEW][new]) && namesake(NEW, &lists[NEW][new]).is_none();
            namesake(OLD, old).or(most[OLD][old.id.index()].filter(is_mutual).filter(is_free))
        };
        let mut sectors = vec![[None, None]];
        let mut of_sector = lists.each_ref().map(|list| vec![OUTSIDE; list.len()]);
        for old in lists[OLD].iter().filter(|sector| !is_outside(sector)) {
            let new = partner(old).map(|index| lists[NEW][index]);
            of_sector[OLD][old.id.index()] = sectors.len();
            if let Some(new) = new {
                of_sector[NEW][new.id.index()] = sectors.len();
            }
            sectors.push([Some(*old), new]);
        }
        for new in lists[NEW].iter().filter(|sector| !is_outside(sector)) {
            if of_sector[NEW][new.id.index()] == OUTSIDE {
                of_sector[NEW][new.id.index()] = sectors.len();
                sectors.push([None, Some(*new)]);
            }
        }
        let covered_by = [OLD, NEW].map(|side| {
            most[side].iter().map(|other| other.map(|index| of_sector[1 - side][index])).collect()
        });
        Self { maps, sectors, of_sector, covered_by }
    }

    pub fn name(&self, room: usize) -> &'a str {
        let [old, new] = self.sectors[room];
        new.or(old).map_or("Outside", |sector| sector.name)
    }

    /// A room of the map `side`, as the other map knows it. `None` if it is solid there.
    pub fn in_other(&self, side: usize, room: usize) -> Option<usize> {
        match (self.sectors[room][side], self.sectors[room][1 - side]) {
            (Some(sector), None) => self.covered_by[side][sector.id.index()],
            _ => Some(room),
        }
    }

    /// The rooms that were gained, lost or renamed.
    pub fn differences(&self, suspects: &Suspects) -> Vec<Difference> {
        let of_room = |(room, pair): (usize, &[Option<Sector>; 2])| {
            let (kind, side, sector, [alone, shared]) = match *pair {
                [Some(old), None] => ("room_lost", OLD, old, ["room lost", "room merged into"]),
                [None, Some(new)] => ("room_gained", NEW, new, ["room gained", "room split from"]),
                [Some(old), Some(new)] if (old.named || new.named) && old.name != new.name => {
                    let what = format!("room renamed from {}", old.name);
                    return Some(Difference::new("room_renamed", &[new.name], what, Some(new.inside)));
                }
                _ => return None,
            };
            let other = self.in_other(side, room).filter(|&other| other != OUTSIDE);
            let what = other.map_or(alone.into(), |other| format!("{shared} {}", self.name(other)));
            let causes = suspects.for_room(sector.bounds, sector.inside);
            Some(Difference { causes, ..Difference::new(kind, &[sector.name], what, Some(sector.inside)) })
        };
        self.sectors.iter().enumerate().filter_map(of_room).collect()
    }
}

fn is_outside(sector: &Sector) -> bool {
    sector.outdoors && !sector.named
}

/// For each sector of `from`, the sector of `to` that has most of its space. Each box counts by its
/// middle, so the maps may have different voxels.
fn greatest_overlaps(from: &Map, to: &Map) -> Vec<Option<usize>> {
    let stored = [from, to].map(Stored::new);
    let [own, other] = stored.each_ref().map(Stored::rooms);
    let other_sectors = to.sectors().len();
    let mut shares = vec![BTreeMap::<Option<usize>, u64>::new(); from.sectors().len()];
    for index in 0..own.directory.cells.len() {
        let cell = own.boxes(index);
        let cell = cell.view();
        for free in cell.boxes() {
            let sector = cell.piece(free.piece).map_or(NONE, |piece| piece.sector);
            if let Some(shares) = shares.get_mut(sector as usize) {
                let there = sector_at(&other, own.directory.layout.to_metres(free.span.centre()));
                let there = there.filter(|&sector| sector < other_sectors);
                *shares.entry(there).or_default() += free.span.volume();
            }
        }
    }
    shares.into_iter().map(|shares| shares.into_iter().max_by_key(|&(_, voxels)| voxels)?.0).collect()
}

/// As baked, whatever prop stands there.
fn sector_at(rooms: &tables::Rooms, point: [f32; 3]) -> Option<usize> {
    let layout = rooms.directory.layout;
    let point = layout.to_voxels(point);
    if !layout.holds(point) {
        return None;
    }
    Some(rooms.sector_at(voxel_of(point))? as usize)
}
