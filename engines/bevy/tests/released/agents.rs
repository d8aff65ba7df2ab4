use std::fmt::Debug;
use std::hash::Hash;

use bevy::prelude::*;
use bevy_navbake::navbake_runtime::Priority;
use bevy_navbake::prelude::*;

use crate::is;

implement!([Component + Reflect + Debug + Clone + Default + PartialEq] NavAgent);
implement!([Component + Reflect + Debug + Copy + Default + PartialEq] NavTarget, NavBodyVelocity, NavSteering);
implement!([Component + Reflect + Debug + Copy + Default + Eq + Hash] NavState);
implement!([Reflect + Debug + Copy + Default + Eq] NavMotion);
implement!([Reflect + Debug + Clone + Default + Eq] NavAllowed);
implement!([EntityEvent + Debug + Clone] NavArrived, NavCutOff, NavDoorReached);
implement!([EntityEvent + Debug + Clone] NavTraversalReached, NavTraversalFinished);

const _: fn(NavAgent, NavMotion) -> NavAgent = NavAgent::with_motion;
const _: [fn(NavAgent, f32) -> NavAgent; 3] =
    [NavAgent::with_max_speed, NavAgent::with_origin_height, NavAgent::with_arrive_distance];
const _: [fn(NavAgent, NavAllowed) -> NavAgent; 2] = [NavAgent::with_may_open, NavAgent::with_may_use];
const _: fn(Vec3) -> NavBodyVelocity = NavBodyVelocity;
const _: fn(Vec3) -> NavTarget = NavTarget::Point;
const _: fn(Entity) -> NavTarget = NavTarget::Entity;
const _: fn(Vec<String>) -> NavAllowed = NavAllowed::Only;
const _: &[NavAllowed] = &[NavAllowed::None, NavAllowed::All];
const _: &[NavMotion] = &[NavMotion::Automatic, NavMotion::Physics, NavMotion::Unsteered];
const _: &[NavState] = &[NavState::Inactive, NavState::Idle, NavState::Waiting, NavState::Moving];
const _: &[NavState] = &[NavState::AtDoor, NavState::AtTraversal, NavState::Queuing, NavState::Arrived];
const _: &[NavState] = &[NavState::Approaching, NavState::CutOff, NavState::Escaping, NavState::Stuck];

fn names_are_borrowed_or_owned(name: &str) {
    is::<NavAgent>(NavAgent::new(name).with_cost(name, 2f32).with_avoid(name));
    is::<NavAgent>(
        NavAgent::new(name.to_owned()).with_cost(name.to_owned(), 2.0).with_avoid(name.to_owned()),
    );
    is::<[NavAllowed; 2]>([NavAllowed::only([name]), NavAllowed::only(vec![name.to_owned()])]);
}

fn events(arrived: NavArrived, cut_off: NavCutOff, finished: NavTraversalFinished) {
    is::<[Entity; 3]>([arrived.entity, cut_off.entity, finished.entity]);
}

fn events_on_the_way(door: NavDoorReached, traversal: NavTraversalReached) {
    is::<(Entity, Entity, String)>((door.entity, door.door, door.name));
    is::<(Entity, String, String, Vec3)>((traversal.entity, traversal.kind, traversal.name, traversal.end));
}

#[test]
fn an_agent_keeps_its_defaults() {
    let agent = NavAgent::default();
    assert_eq!(agent, NavAgent::new("default"));
    assert_eq!((agent.agent_type, agent.motion), (String::from("default"), NavMotion::Automatic));
    assert_eq!([agent.max_speed, agent.acceleration, agent.turn_rate], [4f32, 16.0, 720.0]);
    assert_eq!([agent.origin_height, agent.arrive_distance, agent.turn_radius], [0f32, 0.5, 0.0]);
    assert_eq!(
        (agent.radius, agent.priority, agent.forward),
        (None::<f32>, Priority::Normal, Some(Dir3::NEG_Z))
    );
    assert_eq!((agent.close_in, agent.auto_traverse, agent.max_nodes), (true, true, 10_000u32));
    assert_eq!([agent.may_open, agent.may_use], [NavAllowed::None, NavAllowed::None]);
    assert_eq!(agent.costs, Vec::<(String, f32)>::new());
    assert_eq!(NavAgent::default().with_avoid("Lava").costs, [("Lava".to_owned(), f32::INFINITY)]);
}

#[test]
fn its_other_components_keep_theirs() {
    assert_eq!((NavTarget::default(), NavState::default()), (NavTarget::None, NavState::Inactive));
    assert_eq!((NavMotion::default(), NavAllowed::default()), (NavMotion::Automatic, NavAllowed::None));
    assert_eq!(NavBodyVelocity::default().0, Vec3::ZERO);
    let NavSteering { velocity, facing, is_stalled, .. } = NavSteering::default();
    assert_eq!((velocity, facing, is_stalled), (Vec3::ZERO, Vec3::ZERO, false));
}
