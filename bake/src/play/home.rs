//! Looks at the rooms of a region that is cut off from the ground around it.
//!
//! That ground sees their outer walls, and can be any size. But nobody furnishes rooms to play on a bare plane outside.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use navbake_runtime::{SectorId, World};

use super::columns::Column;
use super::floors::floors_in;
use super::samples::Sample;
use crate::surfaces::Surfaces;

/// A building reaches this many metres, and two voxels, beyond its rooms.
const WALL: f64 = 0.6;
/// How high the top of a piece of furniture is, in metres.
const FURNITURE: Range<f64> = 0.3..2.05;
/// A room is searched for furniture in this many rows of as many columns.
const ROWS: u32 = 16;
const MOST_ROOMS: usize = 16;

/// The least and the greatest x and z.
type Outline = [DVec2; 2];

struct Room {
    outline: Outline,
    /// The height of its lowest sample.
    floor: f64,
}

pub struct Home<'a> {
    world: &'a World,
    rooms: BTreeMap<SectorId, Room>,
    /// Around those rooms, and those next door.
    building: Outline,
}

impl<'a> Home<'a> {
    pub fn of(world: &'a World, samples: Vec<&Sample>) -> Self {
        let outline_of = |bounds: [[f32; 3]; 2]| bounds.map(|corner| Vec3::from(corner).as_dvec3().xz());
        let mut rooms = BTreeMap::new();
        for Sample { anchor, floor, .. } in samples {
            if let Some(sector) = world.map().sector_info(anchor.sector).filter(|sector| !sector.outdoors) {
                let room = Room { outline: outline_of(sector.bounds), floor: floor.point.y };
                let room = rooms.entry(sector.id).or_insert(room);
                room.floor = room.floor.min(floor.point.y);
            }
        }
        let wall = WALL + 2.0 * f64::from(world.map().voxel_size());
        let join = |[min, max]: Outline, [from, to]: Outline| [min.min(from - wall), max.max(to + wall)];
        let own = rooms.values().map(|room| room.outline).fold([DVec2::MAX, DVec2::MIN], join);
        let all = world.map().sectors().filter(|sector| !sector.outdoors).map(|room| outline_of(room.bounds));
        let next_door = all.filter(|[min, max]| min.cmple(own[1]).all() && max.cmpge(own[0]).all());
        Self { world, rooms, building: next_door.fold(own, join) }
    }

    pub fn is_of_building(&self, point: DVec3) -> bool {
        point.xz().cmpge(self.building[0]).all() && point.xz().cmple(self.building[1]).all()
    }

    pub fn is_furnished(&self, surfaces: &Surfaces) -> bool {
        self.rooms.iter().take(MOST_ROOMS).any(|(&id, room)| {
            let [min, max] = room.outline;
            (0..ROWS * ROWS).any(|index| {
                let share =
                    (DVec2::new(f64::from(index % ROWS), f64::from(index / ROWS)) + 0.5) / f64::from(ROWS);
                self.has_furniture_at(surfaces, id, room, min + (max - min) * share)
            })
        })
    }

    /// Whether the room's floor runs on under something whose top is in the room.
    fn has_furniture_at(&self, surfaces: &Surfaces, id: SectorId, room: &Room, at: DVec2) -> bool {
        let floors = floors_in(surfaces, &Column { at, area: 0.0 });
        let is_in_room = |top: DVec3| {
            self.world.sector_at((top + DVec3::Y * 2.0 * surfaces.voxel_size).as_vec3().into()) == Some(id)
        };
        floors.iter().any(|floor| (floor.point.y - room.floor).abs() < FURNITURE.start)
            && floors
                .iter()
                .any(|top| FURNITURE.contains(&(top.point.y - room.floor)) && is_in_room(top.point))
    }
}
