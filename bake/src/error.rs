//! Why a bake was refused.

/// Each message names the node to blame or the flag to change.
#[derive(Debug, thiserror::Error)]
pub enum BakeError {
    #[error("{flag} must be {expected}, not {found}")]
    BadValue { flag: &'static str, expected: &'static str, found: String },
    #[error("two agents are named {0:?}")]
    DuplicateAgent(String),
    #[error("a map holds at most {limit} agents, not {found}")]
    TooManyAgents { found: usize, limit: usize },
    #[error(
        "agent {name:?} has a {measure} of {voxels:.0} voxels and the limit is {limit}; raise --voxel-size to {size}"
    )]
    AgentTooLarge { name: String, measure: &'static str, voxels: f64, limit: i32, size: f64 },
    #[error("the scene has no geometry; give --bounds to bake empty space")]
    EmptyScene,
    #[error("a benchmark map is baked at voxel size 1 and with its own bounds; leave out {0}")]
    FixedByFormat(&'static str),
    #[error("{excess}; {advice}")]
    TooLarge { excess: String, advice: String },
    #[error("obstacles {0:?} and {1:?} would get the same handle; rename one")]
    HandleClash(String, String),
    #[error(transparent)]
    Grid(#[from] navbake_runtime::GridError),
}
