//! Numbers and names the sectors.

use navbake_core::assemble::LayerDraft;
use navbake_formats::records::{NONE, Sector, sector_flags};
use navbake_formats::{MapTables, SectorTables, append, run};
use rustc_hash::FxHashSet;

use super::cores::Exposure;
use super::fragments::{Fragment, Fragments};
use super::openings::find_openings;
use crate::report::Warning;
use crate::solids::Volumes;

pub struct Sectors {
    /// The openings do not say yet which agents fit.
    pub tables: SectorTables,
    /// The map's text table, with the sectors' names added.
    pub text: Vec<u8>,
    pub warnings: Vec<Warning>,
}

impl Sectors {
    /// Makes a sector of each remaining fragment, and gives each piece of `layer` the number of its own.
    pub fn record(fragments: &mut Fragments, text: &[u8], layer: &mut LayerDraft, volumes: &Volumes) -> Self {
        let remaining = fragments.remaining();
        let sector_of_root = |root| remaining.binary_search(&root).map_or(NONE, |index| index as u32);
        let sector_of: Vec<u32> =
            (0..fragments.count() as u32).map(|number| sector_of_root(fragments.root(number))).collect();
        for (piece, &fragment) in layer.pieces.iter_mut().zip(&fragments.of_piece) {
            piece.sector = sector_of[fragment as usize];
        }

        let openings = find_openings(fragments, &sector_of);
        // Each opening is listed under both of its sectors.
        let mut sides: Vec<(u32, u32)> = Vec::new();
        for (index, opening) in (0..).zip(&openings) {
            sides.extend(opening.sectors.map(|sector| (sector, index)));
        }
        sides.sort_unstable();
        let first_side_of = |sector: u32| sides.partition_point(|&(other, _)| other < sector) as u32;

        let mut text = text.to_vec();
        let mut names = Names::new(volumes);
        let sectors = (0..).zip(&remaining).map(|(sector, &number)| {
            let fragment = fragments.get(number);
            let thickest = fragment.shape.thickest;
            Sector {
                voxels: fragment.voxels,
                name: append(&mut text, names.next(fragment).as_bytes()),
                corners: fragment.shape.span.corners(),
                inside: ((thickest.min + thickest.max) >> 1i32).into(),
                flags: flags_of(fragment),
                openings: [first_side_of(sector), first_side_of(sector + 1)],
            }
        });
        let tables = SectorTables {
            sectors: sectors.collect(),
            openings: openings.into(),
            openings_by_sector: sides.iter().map(|&(_, opening)| opening).collect(),
        };
        Self::new(tables, text, volumes)
    }

    /// The sectors of an earlier map, with their names added to another text table.
    pub fn kept(old: &MapTables, text: &[u8], volumes: &Volumes) -> Self {
        let mut text = text.to_vec();
        let renamed =
            |sector: &Sector| Sector { name: append(&mut text, old.scene.text.run(sector.name)), ..*sector };
        let sectors = old.sectors.sectors.iter().map(renamed).collect();
        Self::new(SectorTables { sectors, ..old.sectors.clone() }, text, volumes)
    }

    /// Warns of the volumes whose names no sector has.
    fn new(tables: SectorTables, text: Vec<u8>, volumes: &Volumes) -> Self {
        let used: FxHashSet<&[u8]> = tables.sectors.iter().map(|sector| run(&text, sector.name)).collect();
        let unused = volumes.names.iter().filter(|name| !used.contains(name.as_bytes()));
        let warnings = unused.map(|name| Warning::EmptySector { node: name.clone() }).collect();
        Self { tables, text, warnings }
    }
}

fn flags_of(fragment: &Fragment) -> u32 {
    let mut flags = 0;
    if fragment.volume().is_some() {
        flags |= sector_flags::NAMED;
    }
    if fragment.exposure != Exposure::Indoors {
        flags |= sector_flags::OUTDOORS;
    }
    if fragment.is_sky {
        flags |= sector_flags::SKY;
    }
    flags
}

/// Gives a sector the name of its volume, or else one such as `room-3` that no volume has.
struct Names<'a> {
    volumes: &'a [String],
    reserved: FxHashSet<&'a str>,
    rooms: u32,
    outdoors: u32,
    skies: u32,
}

impl<'a> Names<'a> {
    fn new(volumes: &'a Volumes) -> Self {
        let reserved = volumes.names.iter().map(String::as_str).collect();
        Self { volumes: &volumes.names, reserved, rooms: 0, outdoors: 0, skies: 0 }
    }

    fn next(&mut self, fragment: &Fragment) -> String {
        if let Some(index) = fragment.volume() {
            return self.volumes[index as usize].clone();
        }
        let (stem, count) = if fragment.is_sky {
            ("sky", &mut self.skies)
        } else if fragment.exposure == Exposure::Indoors {
            ("room", &mut self.rooms)
        } else {
            ("outdoors", &mut self.outdoors)
        };
        loop {
            *count += 1;
            let name = format!("{stem}-{count}");
            if !self.reserved.contains(name.as_str()) {
                return name;
            }
        }
    }
}
