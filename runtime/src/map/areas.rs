//! The areas that were tagged in a level.

use navbake_core::tables::area_key;
use navbake_formats::records;

use super::{Map, ObstacleId, Pose};

/// A volume or a floor that was tagged as part of an area. Every world starts with it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct BakedArea<'a> {
    /// Its handle in every world on this map, by which it is moved and removed.
    pub id: ObstacleId,
    /// Its node's name.
    pub name: &'a str,
    /// The name that [`Costs`](crate::Costs) know it by. Many nodes can share one.
    pub area: &'a str,
    /// Whether it is the ground on a mesh, and not the space within one.
    pub is_floor: bool,
    /// Its node's origin and orientation, as exported.
    pub pose: Pose,
}

impl Map {
    /// The tagged parts of all areas, in the order of their handles.
    pub fn areas(&self) -> impl ExactSizeIterator<Item = BakedArea<'_>> {
        self.tables().scene.areas.iter().map(|record| self.describe_area(record))
    }

    /// The part of an area whose node has this name.
    pub fn area(&self, name: &str) -> Option<BakedArea<'_>> {
        let record = self.area_record(ObstacleId::from_bits(area_key(name)))?;
        Some(self.describe_area(record)).filter(|found| found.name == name)
    }

    pub(crate) fn area_record(&self, id: ObstacleId) -> Option<&records::Area> {
        let areas = &self.tables().scene.areas;
        areas.binary_search_by_key(&id.0, |record| record.key).ok().map(|index| &areas[index])
    }

    fn describe_area(&self, record: &records::Area) -> BakedArea<'_> {
        BakedArea {
            id: ObstacleId::from_bits(record.key),
            name: self.text(record.name),
            area: self.text(record.area),
            is_floor: record.on_floor != 0,
            pose: Pose { position: record.position, rotation: record.rotation },
        }
    }
}
