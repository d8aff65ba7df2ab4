//! Records the volumes and floors of areas. They stay triangles, which a world turns into voxels.

use std::borrow::Cow;

use navbake_core::tables::{area_key, name_key};
use navbake_formats::{append, records};
use rustc_hash::FxHashMap;

use super::handles::sorted_by_key;
use super::volumes::watertight;
use crate::input::{AreaPart, Level, Triangle};
use crate::report::BakeError;

/// The areas as a map stores them. Their names and meshes are added to those tables.
pub fn area_records(
    level: &Level,
    text: &mut Vec<u8>,
    triangles: &mut Vec<Triangle>,
) -> Result<Vec<records::Area>, BakeError> {
    refuse_handles_of_obstacles(level)?;
    let record = |area: &AreaPart| records::Area {
        key: area_key(area.part.name),
        name: append(text, area.part.name.as_bytes()),
        area: append(text, area.area.as_bytes()),
        triangles: append(triangles, &shape_of(area)),
        position: area.position,
        rotation: area.rotation,
        on_floor: area.is_floor.into(),
    };
    Ok(sorted_by_key(&level.areas, |area| area.part.name, area_key)?.into_iter().map(record).collect())
}

/// A level sheet, like the surface of a puddle, keeps its outline. Any other volume needs an inside.
fn shape_of<'a>(area: &'a AreaPart) -> Cow<'a, [Triangle]> {
    const SHEET_THICKNESS: f32 = 0.001;
    let is_sheet = area.part.corners.is_none_or(|[min, max]| max[1] - min[1] <= SHEET_THICKNESS);
    if area.is_floor || is_sheet {
        Cow::Borrowed(&area.part.triangles)
    } else {
        Cow::Owned(watertight(&area.part).triangles)
    }
}

/// Areas and obstacles have handles of one type.
fn refuse_handles_of_obstacles(level: &Level) -> Result<(), BakeError> {
    let areas: FxHashMap<_, _> =
        level.areas.iter().map(|area| (area_key(area.part.name), area.part.name)).collect();
    for obstacle in &level.obstacles {
        if let Some(area) = areas.get(&name_key(obstacle.closed.name)) {
            return Err(BakeError::HandleClash { nodes: [obstacle.closed.name, area].map(str::to_owned) });
        }
    }
    Ok(())
}
