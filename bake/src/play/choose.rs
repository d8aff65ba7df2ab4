//! Settles each agent's main region, and records it.

use navbake_core::tables::CheckedTables;
use navbake_formats::records::{self, NONE};
use navbake_formats::{MapTables, append};
use navbake_runtime::internals::{map_from_tables, tables_of};
use navbake_runtime::{Map, World};

use super::anchors::{Anchor, Visitor, commonest};
use super::guess::guess_main_point;
use super::regions::Regions;
use super::samples::take_samples;
use crate::input::Marker;
use crate::report::Warning;
use crate::surfaces::Surfaces;
use crate::work::{Cancelled, Tasks};

const WAS_OPENED: &str = "these settings and agents are those of a map";

/// The map with its starts and main regions, and a warning for each agent that can use no start.
pub fn add_main_regions(
    map: &Map,
    starts: &[Marker],
    surfaces: &Surfaces,
    tasks: &Tasks,
) -> Result<(Map, Vec<Warning>), Cancelled> {
    let mut tables = tables_of(map).clone();
    let world = &bare_world(&tables);
    let visitors: Vec<_> = map.agents().map(|agent| Visitor { world, agent }).collect();
    let checked = CheckedTables::new(tables.clone()).expect(WAS_OPENED);
    let samples = take_samples(&checked.directory(), surfaces, &visitors, tasks)?;
    let start_points: Vec<_> = starts.iter().map(|start| surfaces.lifted_off_floor(start.position)).collect();
    let regions = tasks.map(&visitors, |visitor| {
        let regions = Regions::of(&samples[visitor.agent.id.index()], &visitor.signs());
        main_region(visitor, surfaces, &regions, &start_points)
    })?;

    let mut warnings = Vec::new();
    for (agent, region) in map.agents().zip(&regions) {
        if let (Some(start), NONE) = (starts.first(), region.start) {
            let marker = (!start.name.is_empty()).then(|| start.name.to_owned());
            warnings.push(Warning::UnusableStart {
                agent: agent.name.to_owned(),
                marker,
                position: start.position,
            });
        }
    }
    let mut text = tables.scene.text.to_vec();
    let record = |start: &Marker| records::Marker {
        name: append(&mut text, start.name.as_bytes()),
        position: start.position,
    };
    tables.scene.starts = starts.iter().map(record).collect();
    tables.scene.text = text.into();
    tables.play.main_regions = regions.into();
    Ok((map_from_tables(tables).expect(WAS_OPENED), warnings))
}

/// Areas and traversals change no region, and a world takes time to set them up.
fn bare_world(tables: &MapTables) -> World {
    let mut tables = tables.clone();
    tables.scene.areas = Default::default();
    tables.scene.traversals = Default::default();
    World::new(&map_from_tables(tables).expect(WAS_OPENED))
}

fn main_region(
    visitor: &Visitor,
    surfaces: &Surfaces,
    regions: &Regions,
    starts: &[[f32; 3]],
) -> records::MainRegion {
    let (indices, anchors): (Vec<u32>, Vec<Anchor>) =
        (0..).zip(starts).filter_map(|(index, &start)| Some((index, visitor.near(start)?))).unzip();
    let given = commonest(&anchors);
    let found = || visitor.near(regions.best(visitor.world, surfaces)?.point);
    let guessed = || visitor.at(guess_main_point(visitor.world, visitor.agent.id)?);
    let Some(anchor) = given.map(|given| anchors[given]).or_else(found).or_else(guessed) else {
        return records::MainRegion { start: NONE, ..Default::default() };
    };
    records::MainRegion {
        exists: 1,
        position: anchor.point,
        start: given.map_or(NONE, |given| indices[given]),
        floor: regions.floor_areas(anchor.region).map(|area| area as f32),
    }
}
