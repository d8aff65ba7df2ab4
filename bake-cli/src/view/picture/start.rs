//! The place from which an agent's reach is judged.

use navbake_runtime::{MainSource, Map};
use serde::Serialize;

use super::options::Place;
use super::regions::{Regions, settled};
use crate::survey::{AgentSpace, main_point};
use crate::text::point_text;
use crate::view::voxels::Point;

#[derive(Debug, Clone, Serialize)]
pub struct Start {
    /// That of a marker, if it is at one.
    pub name: Option<String>,
    /// The agent fits here.
    pub point: Point,
    pub sector: Option<usize>,
    pub region: usize,
}

impl Start {
    /// `None` if the agent fits nowhere near the place.
    pub fn at(space: &AgentSpace, regions: &Regions, place: &Place) -> Option<Self> {
        let point = settled(space, place.point)?;
        let region = regions.index_of(space.component_at(point)?)?;
        let sector = space.world.free_space_in(space.agent, [point; 2]).find_map(|part| part.sector);
        Some(Self { name: place.name.clone(), point, sector: sector.map(|id| id.index()), region })
    }

    /// Its name, or else that of its sector.
    pub fn text(&self, map: &Map) -> String {
        let sector = self.sector.and_then(|index| map.sectors().nth(index)).map(|sector| sector.name.into());
        self.name.clone().or(sector).unwrap_or_else(|| point_text(self.point))
    }

    /// In the largest region. `None` if the agent fits nowhere.
    pub fn anywhere(regions: &Regions) -> Option<Self> {
        let largest = regions.all.first()?;
        Some(Self { name: None, point: largest.inside, sector: largest.sector, region: 0 })
    }
}

/// Where the map says that an agent plays, named after the marker that says so or one that is there.
pub fn main_place(space: &AgentSpace) -> Option<Place> {
    let map = space.world.map();
    let point = main_point(map, space.agent)?;
    let name = match map.main_region(space.agent).map(|region| region.source) {
        Some(MainSource::Marker(name)) => Some(name),
        _ => map
            .markers()
            .find(|marker| settled(space, marker.position) == Some(point))
            .map(|marker| marker.name),
    };
    Some(Place { name: name.map(String::from), point })
}
