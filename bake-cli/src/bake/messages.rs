//! The bake's errors and warnings, in terms of the command's flags.

use navbake_bake::internals::Wording;

use crate::import::Level;

pub const FLAGS: Wording = Wording {
    voxel_size: "--voxel-size",
    bounds: "--bounds",
    doorway: "--doorway",
    sector_size: "--sector-size",
    start: "--start",
    rescale: "if it is in centimetres, pass --scale 0.01",
    leave_out: "leave it out with --ignore",
};

/// For a level that was given a scale, and so has had its units thought of.
const SCALED: Wording = Wording { rescale: "if that is too large, lower --scale", ..FLAGS };

fn is_scaled(level: &Level) -> bool {
    matches!(level, Level::Scene(scene) if scene.scale.is_some())
}

pub fn wording_for(level: &Level) -> Wording {
    if is_scaled(level) { SCALED } else { FLAGS }
}

pub fn refusal(level: &Level, error: navbake_bake::BakeError) -> BakeError {
    if is_scaled(level) { BakeError::RefusedAtScale(error) } else { BakeError::Refused(error) }
}

/// Each message names the node to blame or the flag to change.
#[derive(Debug, thiserror::Error)]
pub enum BakeError {
    #[error("{}", FLAGS.error(.0))]
    Refused(navbake_bake::BakeError),
    #[error("{}", SCALED.error(.0))]
    RefusedAtScale(navbake_bake::BakeError),
    #[error("a benchmark map is baked at voxel size 1 and with its own bounds; leave out {0}")]
    FixedByFormat(&'static str),
}
