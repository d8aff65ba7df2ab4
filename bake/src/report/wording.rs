//! Puts errors and warnings into words.

use std::fmt;

use navbake_runtime::WorldError;

use super::error::{BakeError, Setting};
use super::warning::Warning;

/// The words that depend on how the reader gives settings: as fields in Rust, or as flags of the command.
#[doc(hidden)]
pub struct Wording {
    pub voxel_size: &'static str,
    pub bounds: &'static str,
    pub doorway: &'static str,
    pub sector_size: &'static str,
    pub start: &'static str,
    /// What to do about a scene that is suspiciously wide.
    pub rescale: &'static str,
    /// How to bake without a node.
    pub leave_out: &'static str,
}

const FIELDS: Wording = Wording {
    voxel_size: "voxel_size",
    bounds: "bounds",
    doorway: "doorway",
    sector_size: "sector_size",
    start: "start",
    rescale: "if it is in centimetres, scale it by 0.01",
    leave_out: "leave it out",
};

impl fmt::Display for BakeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&FIELDS.error(self))
    }
}

impl std::error::Error for BakeError {}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&FIELDS.warning(self))
    }
}

#[doc(hidden)]
impl Wording {
    pub fn error(&self, error: &BakeError) -> String {
        let Self { voxel_size, bounds, .. } = self;
        match error {
            BakeError::Cancelled => "the bake was cancelled".into(),
            BakeError::InvalidSetting { setting, found } => {
                let (name, range) = self.name_and_range(*setting);
                format!("{name} must be {range}, not {found}")
            }
            BakeError::DuplicateAgent { agent } => format!("two agents are named {agent:?}"),
            BakeError::TooManyAgents { found, limit } => {
                format!("a map holds at most {limit} agents, not {found}")
            }
            BakeError::AgentTooLarge { agent, setting, voxels, limit, voxel_size: enough } => {
                let measure = match setting {
                    Setting::Height => "height",
                    Setting::Step => "step",
                    _ => "radius",
                };
                format!(
                    "agent {agent:?} has a {measure} of {voxels:.0} voxels and the limit is {limit}; \
                     raise {voxel_size} to {enough}"
                )
            }
            BakeError::InvalidNode { node, problem } => format!("node {node:?}: {problem}"),
            BakeError::NodeTooLarge { node, blocks, limit } => format!(
                "node {node:?} spans {blocks} blocks of 32 voxels, and the limit for its tag is {limit}; \
                 split it, or raise {voxel_size}"
            ),
            BakeError::AreaRefused { node, reason: reason @ WorldError::InvalidAreaName } => {
                format!("node {node:?}: {reason}")
            }
            BakeError::AreaRefused { node, reason } => {
                format!("the area of node {node:?} is too much for a world: {reason}, or raise {voxel_size}")
            }
            BakeError::HandleClash { nodes: [first, second] } => {
                format!("nodes {first:?} and {second:?} would get the same handle; rename one")
            }
            BakeError::EmptyScene => format!("the scene has no geometry; give {bounds} to bake empty space"),
            BakeError::TooLarge { excess, cause, voxel_size: enough } => {
                let cause = match cause.as_ref() {
                    // It names no remedy, so the others are no alternative.
                    Some(cause) if matches!(*cause, Warning::DominantNode { .. }) => {
                        self.warning(cause) + "; "
                    }
                    Some(cause) => self.warning(cause) + "; or ",
                    None => String::new(),
                };
                let raise =
                    enough.map(|size| format!("raise {voxel_size} to {size}, or ")).unwrap_or_default();
                format!("{excess}; {cause}{raise}crop the level with {bounds}")
            }
            BakeError::UnknownStart { marker } => {
                format!("{} is {marker:?}, which is neither a point nor a marker of the scene", self.start)
            }
            BakeError::MarginTooLarge => "the grid is past the limits; give a smaller level".into(),
        }
    }

    pub fn warning(&self, warning: &Warning) -> String {
        let Self { voxel_size, bounds, rescale, leave_out, .. } = self;
        match warning {
            Warning::StepTooSmall { agent, voxel_size: enough } => {
                let advice = match enough {
                    Some(size) => format!("lower {voxel_size} to {size}"),
                    None => "voxels that fine are past the limits for this level and its agents".into(),
                };
                format!(
                    "the step of {agent:?} is less than a voxel, so it may lose stairs and kerbs; {advice}"
                )
            }
            Warning::DoorwayTooWide { widest } => {
                format!("at this voxel size the widest doorway is {widest:.2} m; using that")
            }
            Warning::StrayNode { node, others, distance, rest } => {
                let others = if *others > 0 { format!(" (like {others} more)") } else { String::new() };
                format!(
                    "node {node:?}{others} reaches {distance:.0} m from the middle of the level, \
                     and the rest only {rest:.0} m; move it, or {leave_out}"
                )
            }
            Warning::SuspiciousUnits { width } => {
                format!("the scene is {width:.0} m across; {rescale}")
            }
            Warning::DominantNode { node } => format!("node {node:?} has nearly all of the surface"),
            Warning::EmptySector { node } => {
                format!("the sector volume {node:?} holds no free space of its own")
            }
            Warning::NothingInBounds => "none of the scene's static geometry lies within the bounds".into(),
            Warning::CoarseVoxels { agent, chosen, width, height, stairs, voxel_size: enough, suits } => {
                let advice = match suits {
                    true => format!("set {voxel_size} to {enough}"),
                    false => format!(
                        "bake a part of it with {bounds}, as the whole is past the limits at the size that suits the agent"
                    ),
                };
                let stairs = if *stairs { "stairs, and " } else { "" };
                format!(
                    "the level is large, so its voxels are {chosen} m, and agent {agent:?} may lose {stairs}openings \
                     under {width:.2} m wide or {height:.2} m high; if that matters, {advice}"
                )
            }
            Warning::MissedOpening { agent, position: [x, y, z], voxel_size: enough } => format!(
                "agent {agent:?} just misses the opening at {x:.2},{y:.2},{z:.2}; widen it, or set {voxel_size} to {enough}"
            ),
            Warning::AreaOutOfBounds { node } => {
                format!("the area of node {node:?} lies wholly outside the bounds")
            }
            Warning::UnusableTraversal { node, position: [x, y, z] } => format!(
                "nobody can use traversal {node:?}: none of its agents can stand at {x:.2},{y:.2},{z:.2}; move that end to where one fits"
            ),
            Warning::UnusableStart { agent, marker, position: [x, y, z] } => {
                let name = marker.as_ref().map(|marker| format!(" {marker:?}")).unwrap_or_default();
                format!(
                    "agent {agent:?} fits nowhere near the start{name} at {x:.2},{y:.2},{z:.2}, so its main region \
                     was found from the level; move the start into the open, within the bounds"
                )
            }
            Warning::UnknownAgent { node, agent } => {
                format!("traversal {node:?} lists the agent {agent:?}, which this bake does not have")
            }
        }
    }

    fn name_and_range(&self, setting: Setting) -> (&'static str, &'static str) {
        match setting {
            Setting::VoxelSize => (self.voxel_size, "from 0.000001 to 1000000 metres"),
            Setting::Bounds => (self.bounds, "a least corner and then a greater one"),
            Setting::Doorway => (self.doorway, "a positive length"),
            Setting::SectorSize => (self.sector_size, "a positive length"),
            Setting::Start => (self.start, "a finite point"),
            Setting::AgentName => ("an agent's name", "some text"),
            Setting::Radius => ("an agent's radius", "0 or more"),
            Setting::Height => ("a walker's height", "a positive length"),
            Setting::Step => ("a walker's step", "from 0 to half its height"),
            Setting::Slope => ("a walker's slope", "from 0 to 90 degrees"),
            Setting::CellWidth => ("a walker's cell width", "from 1 to 64 voxels"),
            Setting::Drop => ("a walker's drop", "from 0 to 100 metres"),
            Setting::Climb => ("a walker's climb", "from 0 to 100 metres"),
            Setting::Jump => ("a walker's jump", "from 0 to 100 metres"),
        }
    }
}
