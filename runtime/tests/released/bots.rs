//! The scheduler and the pilot. Only add to this file.

use navbake_runtime::*;

use crate::{Point, is};

const _: fn() -> Scheduler = Scheduler::new;
const _: fn(&mut Scheduler, &PathRequest, Priority) -> Ticket = Scheduler::request;
const _: fn(&mut Scheduler, &World, u32) -> u32 = Scheduler::tick;
const _: fn(&mut Scheduler, Ticket, &mut Path) -> Status = Scheduler::poll;
const _: fn(&mut Scheduler, Ticket) -> bool = Scheduler::cancel;
const _: fn(&Scheduler) -> usize = Scheduler::pending;

const _: fn(AgentId) -> Pilot = Pilot::new;
const _: fn(&mut Pilot, Point) = Pilot::set_target;
const _: fn(&Pilot) -> Option<Point> = Pilot::target;
const _: fn(&mut Pilot, &mut Scheduler) = Pilot::stop;
const _: fn(&Pilot) -> &[Waypoint] = Pilot::waypoints;
const _: fn(&mut Pilot, &World, &mut Scheduler, Point) -> Steering = Pilot::update;
const _: fn(&Steering, f32) -> Point = Steering::advance;

const _: &[PilotState] = &[
    PilotState::Idle,
    PilotState::Direct,
    PilotState::Waiting,
    PilotState::Following,
    PilotState::Arrived,
    PilotState::Approaching,
    PilotState::CutOff,
    PilotState::GaveUp,
    PilotState::Escaping,
    PilotState::Stuck,
];

fn steering(steering: Steering) {
    is::<[Point; 2]>([steering.direction, steering.point]);
    is::<[f32; 2]>([steering.distance, steering.remaining]);
    if let PilotState::AtDoor { door, .. } = steering.state {
        is::<ObstacleId>(door);
    }
}

#[test]
fn the_defaults_hold() {
    let options = PilotOptions::default();
    assert_eq!(Pilot::new(AgentId::default()).options, options);
    assert_eq!((options.arrive_distance, options.replan_distance), (0.25_f32, 1_f32));
    assert_eq!((options.priority, options.doors), (Priority::Normal, Doors::none()));
    assert_eq!((options.max_nodes, options.back_off, options.turn_radius), (10_000_u32, 0_f32, 0_f32));
    assert!(Priority::Low < Priority::default() && Priority::default() < Priority::High);
}
