//! Hiding from a threat. Only add to this file.

use navbake_runtime::*;

use crate::{Point, is};

const _: fn() -> Cover = Cover::new;
const _: for<'a> fn(&World, &CoverRequest, &'a mut Cover) -> Result<&'a [CoverPoint], CoverError> =
    World::cover;

const _: fn(AgentId, Point, Point, f32) -> CoverRequest = CoverRequest::new;
const _: fn(CoverRequest, usize) -> CoverRequest = CoverRequest::count;
const _: [fn(CoverRequest, f32) -> CoverRequest; 2] = [CoverRequest::spacing, CoverRequest::height];
const _: fn(CoverRequest, Doors) -> CoverRequest = CoverRequest::doors;
const _: fn(CoverRequest, Costs) -> CoverRequest = CoverRequest::costs;
const _: fn(CoverRequest, Traversals) -> CoverRequest = CoverRequest::may_use;

const _: &[CoverError] = &[CoverError::UnknownAgent, CoverError::InvalidThreat];
const _: &[CoverError] = &[CoverError::StartOutOfBounds, CoverError::StartBlocked];

fn answers(point: CoverPoint, error: CoverError) {
    is::<(Point, f32)>((point.position, point.distance));
    if let CoverError::InvalidLength { name, .. } = error {
        is::<&'static str>(name);
    }
}

#[test]
fn the_defaults_hold() {
    let CoverRequest { agent, from, threat, within, count, spacing, height, doors, costs, may_use, .. } =
        CoverRequest::new(AgentId::default(), [1.0; 3], [2.0; 3], 3.0);
    assert_eq!((agent, from, threat, within), (AgentId::default(), [1_f32; 3], [2_f32; 3], 3_f32));
    assert_eq!((count, spacing, height), (8_usize, 1_f32, None::<f32>));
    assert_eq!((doors, costs, may_use), (Doors::none(), Costs::new(), Traversals::none()));
}
