//! Crowds, and what pilots tell bodies with inertia. Only add to this file.

use navbake_runtime::*;

use crate::{Point, is};

const _: fn() -> Crowd = Crowd::new;
const _: fn(&mut Crowd, &World, BotOptions, Point) -> Result<BotId, CrowdError> = Crowd::add;
const _: fn(&mut Crowd, BotId) -> Result<(), CrowdError> = Crowd::remove;
const _: fn(&mut Crowd, BotId, Point, Point) -> Result<(), CrowdError> = Crowd::place;
const _: fn(&Crowd, BotId) -> Option<&BotOptions> = Crowd::bot_options;
const _: fn(&mut Crowd, &World, BotId, BotOptions) -> Result<(), CrowdError> = Crowd::set_bot_options;
const _: fn(&Crowd, BotId) -> Option<Bot> = Crowd::bot;
const _: fn(&Crowd, BotId) -> &[Waypoint] = Crowd::waypoints;
const _: fn(&Crowd) -> usize = Crowd::len;
const _: fn(&Crowd) -> bool = Crowd::is_empty;
const _: fn(&mut Crowd, Field) -> FieldId = Crowd::add_field;
const _: fn(&mut Crowd, FieldId) -> Result<Field, CrowdError> = Crowd::remove_field;
const _: fn(&Crowd, FieldId) -> Option<&Field> = Crowd::field;
const _: fn(&mut Crowd, FieldId) -> Option<&mut Field> = Crowd::field_mut;
const _: fn(&Crowd) -> u64 = Crowd::state_hash;
const _: fn(&mut Crowd, &World, f32) = Crowd::tick;

const _: fn(AgentId) -> BotOptions = BotOptions::new;
const _: fn(BotOptions, Motion) -> BotOptions = BotOptions::motion;
const _: [fn(BotOptions, f32) -> BotOptions; 4] =
    [BotOptions::speed, BotOptions::acceleration, BotOptions::turn_rate, BotOptions::radius];
const _: fn(BotOptions, Priority) -> BotOptions = BotOptions::priority;
const _: fn(BotOptions, PilotOptions) -> BotOptions = BotOptions::pilot;

const _: fn(&Steering, f32, f32) -> Point = Steering::velocity;

const _: &[Motion] = &[Motion::Crowd, Motion::Physics, Motion::Unsteered];
const _: fn(Point) -> Target = Target::Point;
const _: fn(FieldId) -> Target = Target::Field;
const _: &[CrowdError] = &[CrowdError::UnknownAgent, CrowdError::UnknownBot, CrowdError::UnknownField];
const _: &[PilotState] = &[PilotState::Queuing, PilotState::Fleeing];

fn generics(
    crowd: &mut Crowd,
    world: &World,
    bot: BotId,
    target: impl Into<Target>,
    spread: impl FnMut(&(dyn Fn() + Sync)),
) {
    fn uncounted<T>(_: impl Iterator<Item = T> + Send + Sync) {}
    uncounted::<Bot>(Crowd::bots(crowd));
    is::<Result<(), CrowdError>>(Crowd::set_target(crowd, bot, target));
    Crowd::tick_on(crowd, world, 1_f32, spread);
}

fn answers(bot: Bot, steering: Steering, error: CrowdError) {
    is::<(BotId, Target, PilotState, bool)>((bot.id, bot.target, bot.state, bot.is_stalled));
    is::<[Point; 3]>([bot.position, bot.velocity, bot.facing]);
    is::<(Point, f32, bool)>((steering.heading, steering.braking_distance, steering.is_stalled));
    if let PilotState::AtTraversal { traversal, end, .. } = steering.state {
        is::<(TraversalId, Point)>((traversal, end));
    }
    if let CrowdError::OutOfRange { name, range, .. } = error {
        is::<[&'static str; 2]>([name, range]);
    }
}

#[test]
fn the_defaults_hold() {
    let BotOptions { agent, motion, speed, acceleration, turn_rate, priority, radius, pilot, .. } =
        BotOptions::new(AgentId::default());
    assert_eq!((agent, motion, priority), (AgentId::default(), Motion::Crowd, Priority::Normal));
    assert_eq!((speed, acceleration, turn_rate, radius), (1.4_f32, 8_f32, 720_f32, None::<f32>));
    assert_eq!(pilot, PilotOptions::default());
    let PilotOptions { costs, may_use, close_in, stall_ticks, .. } = pilot;
    assert_eq!((costs, may_use, close_in, stall_ticks), (Costs::new(), Traversals::none(), false, 120_u32));
    let Crowd { options, .. } = &Crowd::new();
    let CrowdOptions { budget, .. } = *options;
    assert_eq!((options, budget), (&CrowdOptions::default(), None::<u32>));
    assert_eq!((Motion::default(), Target::default()), (Motion::Crowd, Target::None));
}

/// Types alone cannot tell if the two change places.
#[test]
fn a_bot_is_placed_by_its_position_and_then_its_velocity() {
    let (world, mut crowd) = (World::new(&Map::from_grid([9, 9], 1.0, |_, _| false).unwrap()), Crowd::new());
    let options = BotOptions::new(AgentId::default()).motion(Motion::Unsteered);
    let id = crowd.add(&world, options, [1.5, 0.0, 1.5]).unwrap();
    crowd.place(id, [4.5, 0.0, 4.5], [1.0, 0.0, 0.0]).unwrap();
    let bot = crowd.bot(id).unwrap();
    assert_eq!([bot.position, bot.velocity], [[4.5, 0.0, 4.5], [1.0, 0.0, 0.0]]);
}
