//! Checks the options that can be judged without the scene.

use std::fmt::Debug;

use glam::DVec3;
use navbake_core::grid::VOXEL_SIZES;
use navbake_core::ground::MAX_SQUARE;
use navbake_formats::MapTables;

use crate::input::{AgentSpec, BakeOptions};
use crate::report::{BakeError, Setting};

/// In metres.
const MAX_LEAP: f32 = 100.0;

pub fn check_ranges(options: &BakeOptions) -> Result<(), BakeError> {
    if let Some(size) = options.voxel_size {
        require(VOXEL_SIZES.contains(&size), Setting::VoxelSize, &size)?;
    }
    if let Some(corners) = options.bounds {
        let [min, max] = corners.map(DVec3::from);
        require(min.is_finite() && max.is_finite() && min.cmplt(max).all(), Setting::Bounds, &corners)?;
    }
    require_length(options.doorway, Setting::Doorway)?;
    require_length(options.sector_size, Setting::SectorSize)?;
    for (index, agent) in options.agents.iter().enumerate() {
        check_agent(agent)?;
        if options.agents[..index].iter().any(|other| other.name == agent.name) {
            return Err(BakeError::DuplicateAgent { agent: agent.name.clone() });
        }
    }
    if options.agents.len() > MapTables::MAX_AGENTS {
        return Err(BakeError::TooManyAgents { found: options.agents.len(), limit: MapTables::MAX_AGENTS });
    }
    Ok(())
}

fn check_agent(agent: &AgentSpec) -> Result<(), BakeError> {
    let AgentSpec { name, radius, height, step, slope, cell_width, drop, climb, jump } = agent;
    require((0.0..f32::INFINITY).contains(radius), Setting::Radius, radius)?;
    if let Some(height) = *height {
        require_length(height, Setting::Height)?;
        require((0.0..=height / 2.0).contains(step), Setting::Step, step)?;
        require((0.0..=90.0).contains(slope), Setting::Slope, slope)?;
        require((1..=MAX_SQUARE).contains(cell_width), Setting::CellWidth, cell_width)?;
        for (metres, setting) in [(drop, Setting::Drop), (climb, Setting::Climb), (jump, Setting::Jump)] {
            require((0.0..=MAX_LEAP).contains(metres), setting, metres)?;
        }
    }
    require(!name.is_empty(), Setting::AgentName, name)
}

fn require_length(metres: f32, setting: Setting) -> Result<(), BakeError> {
    require(metres > 0.0 && metres.is_finite(), setting, &metres)
}

fn require(is_in_range: bool, setting: Setting, value: &dyn Debug) -> Result<(), BakeError> {
    if is_in_range { Ok(()) } else { Err(BakeError::InvalidSetting { setting, found: format!("{value:?}") }) }
}
