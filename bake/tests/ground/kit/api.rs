//! Stand-ins for three calls that the API does not have yet.

use navbake_bake::Tag;
use navbake_runtime::{AgentId, PathRequest, World};

/// To be `request.corners(true)`.
pub fn corners(request: PathRequest) -> PathRequest {
    request.corners(true)
}

/// To be `world.floor(AgentId::default(), point)`.
pub fn floor(world: &World, point: [f32; 3]) -> Option<f32> {
    world.floor(AgentId::default(), point)
}

/// To be the tag of a mesh that bears nobody.
pub fn no_floor() -> Tag {
    Tag::NoFloor
}
