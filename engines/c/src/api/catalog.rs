//! Agents, markers and sectors
//!
//! Their names last until the map is destroyed.

use std::ffi::c_char;

use navbake_runtime::{Sector, Walker};

use crate::boundary::{InfoOut, List, Out, growing, text};
use crate::ids::{NbAgent, NbMap, NbSector};
use crate::objects::MapObject;
use crate::results::{NbResult, answer, call, found};
use crate::values::{NbBool, NbBox, NbVec3};

/// A kind of agent. A flyer is a ball, and a walker an upright cylinder.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbAgentInfo {
    /// What requests call it.
    pub id: NbAgent,
    /// Its name in the bake.
    pub name: *const c_char,
    /// How far it keeps from everything solid.
    pub radius: f32,
    /// From a walker's feet to its head. This and all below are 0 for a flyer.
    pub height: f32,
    /// The highest step that it takes.
    pub step: f32,
    /// The steepest ground that it walks on, in degrees.
    pub slope: f32,
    /// The width of the cells that its fields count.
    pub cell_size: f32,
    /// The deepest drop that was looked for.
    pub drop: f32,
    /// The highest ledge that was looked for.
    pub climb: f32,
    /// The widest gap that was looked for.
    pub jump: f32,
}

growing!(NbAgentInfo, jump);

/// A named point.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbMarkerInfo {
    /// Its node's name.
    pub name: *const c_char,
    /// Where it is.
    pub position: NbVec3,
}

growing!(NbMarkerInfo, position);

/// A room, or a stretch of open space.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbSectorInfo {
    /// What queries call it.
    pub id: NbSector,
    /// The name of its volume, or one that the bake made up.
    pub name: *const c_char,
    /// The box around it.
    pub bounds: NbBox,
    /// A point well inside it.
    pub inside: NbVec3,
    /// In the game's units, cubed.
    pub volume: f32,
    /// Whether its name comes from a volume.
    pub is_named: NbBool,
    /// Whether it is part of the open space that extends to the map's bounds.
    pub is_outdoors: NbBool,
}

growing!(NbSectorInfo, is_outdoors);

/// Lists the agents. There is at least one.
///
/// Threads: shares `map`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_map_agents(
    map: NbMap,
    agents: *mut NbAgentInfo,
    size: i32,
    capacity: i32,
    count: *mut i32,
) -> NbResult {
    call(|| {
        let agents = List::of_infos(agents, size, capacity, count, "agents")?;
        let map = map.get()?;
        agents.fill(map.map.agents().map(|agent| {
            let length = |of: fn(Walker) -> f32| map.frame.length_out(agent.walker.map_or(0.0, of));
            NbAgentInfo {
                id: map.agent_out(agent.id),
                name: map.names.get(agent.name),
                radius: map.frame.length_out(agent.radius),
                height: length(|walker| walker.height),
                step: length(|walker| walker.step),
                slope: agent.walker.map_or(0.0, |walker| walker.slope),
                cell_size: length(|walker| walker.cell_size),
                drop: length(|walker| walker.drop),
                climb: length(|walker| walker.climb),
                jump: length(|walker| walker.jump),
            }
        }))
    })
}

/// Finds an agent by its name.
///
/// Threads: shares `map`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_map_find_agent(map: NbMap, name: *const c_char, agent: *mut NbAgent) -> NbResult {
    call(|| {
        let name = text(name, "name")?;
        let agent = Out::new(agent, "agent")?;
        let map = map.get()?;
        agent.put(map.agent_out(found(map.map.agent(name), "agent", name)?))
    })
}

/// Finds a point of the region in which an agent plays: somewhere to spawn, or to test reach from. NB_NO_ANSWER if it
/// fits nowhere, and for a map of format 1.
///
/// Threads: shares `map`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_map_main_point(map: NbMap, agent: NbAgent, point: *mut NbVec3) -> NbResult {
    call(|| {
        let point = Out::new(point, "point")?;
        let map = map.get()?;
        point.put(map.frame.point_out(answer(map.map.main_point(map.agent_in(agent)?))?))
    })
}

/// Lists the markers, sorted by name.
///
/// Threads: shares `map`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_map_markers(
    map: NbMap,
    markers: *mut NbMarkerInfo,
    size: i32,
    capacity: i32,
    count: *mut i32,
) -> NbResult {
    call(|| {
        let markers = List::of_infos(markers, size, capacity, count, "markers")?;
        let map = map.get()?;
        markers.fill(map.map.markers().map(|marker| NbMarkerInfo {
            name: map.names.get(marker.name),
            position: map.frame.point_out(marker.position),
        }))
    })
}

/// Finds a marker by its name.
///
/// Threads: shares `map`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_map_find_marker(
    map: NbMap,
    name: *const c_char,
    position: *mut NbVec3,
) -> NbResult {
    call(|| {
        let name = text(name, "name")?;
        let position = Out::new(position, "position")?;
        let map = map.get()?;
        position.put(map.frame.point_out(found(map.map.marker(name), "marker", name)?))
    })
}

/// Lists the sectors.
///
/// Threads: shares `map`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_map_sectors(
    map: NbMap,
    sectors: *mut NbSectorInfo,
    size: i32,
    capacity: i32,
    count: *mut i32,
) -> NbResult {
    call(|| {
        let sectors = List::of_infos(sectors, size, capacity, count, "sectors")?;
        let map = map.get()?;
        sectors.fill(map.map.sectors().map(|sector| describe(&map, sector)))
    })
}

/// Finds a sector by its name.
///
/// Threads: shares `map`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_map_find_sector(
    map: NbMap,
    name: *const c_char,
    sector: *mut NbSector,
) -> NbResult {
    call(|| {
        let name = text(name, "name")?;
        let sector = Out::new(sector, "sector")?;
        let map = map.get()?;
        sector.put(map.sector_out(Some(found(map.map.sector(name), "sector", name)?)))
    })
}

/// Describes a sector.
///
/// Threads: shares `map`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_map_sector_info(
    map: NbMap,
    sector: NbSector,
    info: *mut NbSectorInfo,
    size: i32,
) -> NbResult {
    call(|| {
        let info = InfoOut::new(info, size, "info")?;
        let map = map.get()?;
        info.put(describe(&map, answer(map.map.sector_info(map.sector_in(sector)?))?))
    })
}

fn describe(map: &MapObject, sector: Sector) -> NbSectorInfo {
    let units = map.frame.units_per_metre();
    NbSectorInfo {
        id: map.sector_out(Some(sector.id)),
        name: map.names.get(sector.name),
        bounds: map.frame.box_out(sector.bounds),
        inside: map.frame.point_out(sector.inside),
        volume: (f64::from(sector.volume) * units * units * units) as f32,
        is_named: sector.named.into(),
        is_outdoors: sector.outdoors.into(),
    }
}
