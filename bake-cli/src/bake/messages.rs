//! The bake's errors and warnings, in terms of the command's flags.

use navbake_bake::internals::Wording;

pub const FLAGS: Wording = Wording {
    voxel_size: "--voxel-size",
    bounds: "--bounds",
    doorway: "--doorway",
    sector_size: "--sector-size",
    start: "--start",
    rescale: "pass --scale 0.01",
    leave_out: "leave it out with --ignore",
};

/// Each message names the node to blame or the flag to change.
#[derive(Debug, thiserror::Error)]
pub enum BakeError {
    #[error("{}", FLAGS.error(.0))]
    Refused(navbake_bake::BakeError),
    #[error("a benchmark map is baked at voxel size 1 and with its own bounds; leave out {0}")]
    FixedByFormat(&'static str),
}
