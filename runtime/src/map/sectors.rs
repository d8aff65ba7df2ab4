//! The rooms of a map, and the openings between them, as baked.

use glam::IVec3;
use navbake_core::grid::Span;
use navbake_formats::records::{self, sector_flags};

use super::{AgentId, Map, ObstacleId};

/// A point on a floor can lie within the floor's own voxels, so this many are tried from it upwards.
const FEET_VOXELS: i32 = 3;

/// A sector of one map. A rebake can renumber sectors, so store names instead.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SectorId(pub(crate) u32);

impl SectorId {
    /// Its place in [`Map::sectors`], from 0.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A room, or a stretch of open space.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Sector<'a> {
    /// What queries call it.
    pub id: SectorId,
    /// The name of its `sector` volume, or one that the bake made up. Unique in the map.
    pub name: &'a str,
    /// Whether the name comes from a `sector` volume.
    pub named: bool,
    /// Whether it is part of the open space that extends to the bounds.
    pub outdoors: bool,
    /// In cubic metres.
    pub volume: f32,
    /// Its least and greatest corner, in metres.
    pub bounds: [[f32; 3]; 2],
    /// A point well inside it, in metres.
    pub inside: [f32; 3],
}

/// Where two sectors meet: a door, a window, a doorway or a line across open space.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Opening {
    /// The sectors on its two sides.
    pub sectors: [SectorId; 2],
    /// The centre of the box around it, in metres.
    pub position: [f32; 3],
    /// The size of that box, in metres.
    pub size: [f32; 3],
    /// The door or window that closes it.
    pub door: Option<ObstacleId>,
    fits: u32,
}

impl Opening {
    /// Whether the agent passes through it in the level as exported, once its door is open.
    pub fn fits(&self, agent: AgentId) -> bool {
        self.fits.unbounded_shr(agent.0.into()) & 1 != 0
    }

    /// The sector across it from `sector`.
    pub fn other_side(&self, sector: SectorId) -> SectorId {
        self.sectors[usize::from(self.sectors[0] == sector)]
    }
}

impl Map {
    /// Every sector.
    pub fn sectors(&self) -> impl ExactSizeIterator<Item = Sector<'_>> {
        let sectors = self.tables().sectors.sectors.iter().enumerate();
        sectors.map(|(index, record)| self.describe_sector(SectorId(index as u32), record))
    }

    /// The sector with this name.
    pub fn sector(&self, name: &str) -> Option<SectorId> {
        self.sectors().find(|sector| sector.name == name).map(|sector| sector.id)
    }

    /// The sector with this id.
    pub fn sector_info(&self, id: SectorId) -> Option<Sector<'_>> {
        self.sector_record(id.0).map(|record| self.describe_sector(id, record))
    }

    /// Every opening. [`World::neighbours`](crate::World::neighbours) tells which are passable now.
    pub fn openings(&self) -> impl ExactSizeIterator<Item = Opening> {
        self.tables().sectors.openings.iter().map(|record| self.describe_opening(record))
    }

    /// The openings of one sector.
    pub fn openings_of(&self, sector: SectorId) -> impl Iterator<Item = Opening> {
        self.opening_records(sector.0).map(|record| self.describe_opening(record))
    }

    #[inline]
    pub(crate) fn sector_record(&self, sector: u32) -> Option<&records::Sector> {
        self.tables().sectors.sectors.get(sector as usize)
    }

    pub(crate) fn sector_has(&self, sector: u32, flag: u32) -> bool {
        self.sector_record(sector).is_some_and(|record| record.flags & flag != 0)
    }

    pub(crate) fn opening_records(&self, sector: u32) -> impl Iterator<Item = &records::Opening> {
        let tables = &self.tables().sectors;
        let indices = self.sector_record(sector).map(|record| tables.openings_by_sector.run(record.openings));
        indices.unwrap_or_default().iter().filter_map(|&index| tables.openings.get(index as usize))
    }

    /// The baked opening between two sectors that a contact between them belongs to.
    pub(crate) fn opening_at(&self, sectors: [u32; 2], contact: Span) -> Option<&records::Opening> {
        // Either sector lists the opening, but the sky's list is long.
        let near = sectors[usize::from(self.sector_has(sectors[0], sector_flags::SKY))];
        let sorted = [sectors[0].min(sectors[1]), sectors[0].max(sectors[1])];
        let overlap = |opening: &records::Opening| {
            Span::from_corners(opening.corners).grown(1).intersection(contact.grown(1)).volume()
        };
        let between = self.opening_records(near).filter(|opening| opening.sectors == sorted);
        between.max_by_key(|opening| overlap(opening)).filter(|opening| overlap(opening) > 0)
    }

    /// The sector that the bake gave a voxel. `None` in static solids and in pockets.
    pub(crate) fn baked_sector(&self, voxel: IVec3) -> Option<u32> {
        self.rooms().sector_at(voxel)
    }

    /// The sector of a voxel, or of feet on the floor there, or else the nearest.
    pub(crate) fn sector_near(&self, voxel: IVec3) -> Option<u32> {
        (0..FEET_VOXELS)
            .find_map(|up| self.baked_sector(voxel + IVec3::Y * up))
            .or_else(|| self.nearest_sector(voxel))
    }

    /// The sector nearest to a voxel, within the blocks around it. Holes take this sector.
    pub(crate) fn nearest_sector(&self, voxel: IVec3) -> Option<u32> {
        self.rooms().nearest_sector(voxel)
    }

    pub(crate) fn describe_opening(&self, record: &records::Opening) -> Opening {
        let span = Span::from_corners(record.corners);
        Opening {
            sectors: record.sectors.map(SectorId),
            position: self.layout().to_metres(span.centre()),
            size: self.layout().to_metres(span.size().as_dvec3()),
            door: self.obstacle_id(record.door),
            fits: record.fits,
        }
    }

    fn describe_sector(&self, id: SectorId, record: &records::Sector) -> Sector<'_> {
        let layout = self.layout();
        Sector {
            id,
            name: self.text(record.name),
            named: record.flags & sector_flags::NAMED != 0,
            outdoors: record.flags & sector_flags::OUTDOORS != 0,
            volume: (record.voxels as f64 * layout.voxel_volume()) as f32,
            bounds: layout.span_to_metres(Span::from_corners(record.corners)),
            inside: layout.to_metres(IVec3::from(record.inside).as_dvec3() + 0.5),
        }
    }
}
