//! Debug drawing

use std::collections::BTreeMap;
use std::ffi::c_char;

use bytemuck::CheckedBitPattern;

use crate::boundary::{List, growing, init, options, read};
use crate::ids::{NbAgent, NbObstacle, NbSector, NbWorld};
use crate::objects::WorldObject;
use crate::results::{NbResult, Outcome, call};
use crate::values::{NbBox, NbHeader};

/// What to draw.
#[repr(i32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, CheckedBitPattern)]
pub enum NbLayer {
    /// The voxels that stop a ray, each box with its `obstacle`.
    Solids = 0,
    /// Where an agent's centre or feet can be, each box with its `sector` and `component`.
    FreeSpace = 1,
    /// All that the static geometry leaves, each box with its `sector`.
    Sectors = 2,
    /// Where an agent is in an area, each box with its `area`.
    Areas = 3,
}

/// What to list, and where.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbDrawRequest {
    /// Set by the init function.
    pub header: NbHeader,
    /// By default the solids.
    pub layer: NbLayer,
    /// Boxes are cut to the voxels that this touches. By default it is endless.
    pub bounds: NbBox,
    /// Whose free space or areas. The other layers need none.
    pub agent: NbAgent,
}

options!(NbDrawRequest, agent, layer);

impl Default for NbDrawRequest {
    fn default() -> Self {
        Self {
            header: NbHeader::default(),
            layer: NbLayer::Solids,
            bounds: NbBox { min: [f32::NEG_INFINITY; 3].into(), max: [f32::INFINITY; 3].into() },
            agent: NbAgent::default(),
        }
    }
}

/// One box to draw. What its layer does not tell of is all zeros, or "".
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbDrawInfo {
    /// Whose it is. All zeros for the static geometry.
    pub obstacle: NbObstacle,
    /// Where it is. All zeros in a sealed pocket.
    pub sector: NbSector,
    /// The name of its area.
    pub area: *const c_char,
    /// The box.
    pub bounds: NbBox,
    /// Boxes of one list that have the same number reach each other. It counts from 1.
    pub component: i32,
}

growing!(NbDrawInfo, component);

/// Fills in the defaults.
///
/// Threads: uses no object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_draw_request_init(request: *mut NbDrawRequest, size: i32) -> NbResult {
    call(|| init(request, size))
}

/// Lists what lies within some bounds now. The cost follows what is there, and not the size of the map. How space is
/// divided into boxes can change in any release.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_world_draw(
    world: NbWorld,
    request: *const NbDrawRequest,
    boxes: *mut NbDrawInfo,
    size: i32,
    capacity: i32,
    count: *mut i32,
) -> NbResult {
    call(|| {
        let request = read(request, "request")?;
        let boxes = List::of_infos(boxes, size, capacity, count, "boxes")?;
        boxes.fill(boxes_of(&*world.shared()?, &request)?)
    })
}

fn boxes_of(own: &WorldObject, request: &NbDrawRequest) -> Outcome<Vec<NbDrawInfo>> {
    let WorldObject { world, map, scope, names, .. } = own;
    let bounds = map.frame.box_in(request.bounds);
    let (obstacle, sector, corners) = Default::default();
    let blank = NbDrawInfo { obstacle, sector, area: names.get(""), bounds: corners, component: 0 };
    let mut boxes = Vec::new();
    let mut add = |info: NbDrawInfo, part: &mut dyn Iterator<Item = [[f32; 3]; 2]>| {
        boxes.extend(part.map(|corners| NbDrawInfo { bounds: map.frame.box_out(corners), ..info }));
    };
    match request.layer {
        NbLayer::Solids => {
            for part in world.solids_in(bounds) {
                add(NbDrawInfo { obstacle: scope.obstacle_out(part.obstacle), ..blank }, &mut part.boxes());
            }
        }
        NbLayer::FreeSpace => {
            let mut numbers = BTreeMap::new();
            for part in world.free_space_in(map.agent_in(request.agent)?, bounds) {
                let next = numbers.len() as i32 + 1;
                let component = *numbers.entry(part.component).or_insert(next);
                add(
                    NbDrawInfo { sector: map.sector_out(part.sector), component, ..blank },
                    &mut part.boxes(),
                );
            }
        }
        NbLayer::Sectors => {
            for part in world.sectors_in(bounds) {
                add(NbDrawInfo { sector: map.sector_out(part.sector), ..blank }, &mut part.boxes());
            }
        }
        NbLayer::Areas => {
            for part in world.areas_in(map.agent_in(request.agent)?, bounds) {
                add(NbDrawInfo { area: names.get(part.area), ..blank }, &mut part.boxes());
            }
        }
    }
    Ok(boxes)
}
