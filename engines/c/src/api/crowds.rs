//! Crowds
//!
//! A crowd steers walkers and flyers to their targets. They take turns at doors, and gather round a shared target. It
//! suits a single bot too. Fill it, tick it once a frame, and read the bots.

use std::collections::BTreeMap;

use bytemuck::CheckedBitPattern;
use navbake_runtime::{Bot, BotId, BotOptions, Crowd, CrowdError, Motion, PilotState, Priority, Target};

use super::filters::rules_in;
use super::paths::{NbWaypointInfo, waypoints_out};
use crate::boundary::{InfoOut, List, Out, Registry, growing, init, options, read};
use crate::ids::{NbAgent, NbBot, NbCrowd, NbFilter, NbObstacle, NbTraversal, NbWorld};
use crate::objects::{MapObject, Scope, WorldObject, check_owner};
use crate::results::{NbResult, Outcome, call};
use crate::values::{NB_AUTO, NbBool, NbHeader, NbVec3};

/// Who moves a bot.
#[repr(i32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, CheckedBitPattern)]
pub enum NbMotion {
    /// The crowd does, and keeps it in free space.
    Crowd = 0,
    /// The game does, at the velocity that the crowd answers with. Place the bot before each tick.
    Physics = 1,
    /// The game does as it likes, and places it too. The others avoid it. This is for players.
    Unsteered = 2,
}

/// The higher has the right of way, and gets its paths sooner.
#[repr(i32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, CheckedBitPattern)]
pub enum NbPriority {
    /// For bots that nobody is watching.
    Low = 0,
    /// For most.
    Normal = 1,
    /// For bots that must answer at once.
    High = 2,
}

/// The body and the manners of one bot.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbBotOptions {
    /// Set by the init function.
    pub header: NbHeader,
    /// Whose free space it moves in.
    pub agent: NbAgent,
    /// Its rules. By default all zeros: none.
    pub filter: NbFilter,
    /// By default the crowd moves it.
    pub motion: NbMotion,
    /// By default normal.
    pub priority: NbPriority,
    /// Its top speed, per second. By default NB_AUTO: 1.4 metres.
    pub speed: f32,
    /// How fast it speeds up, brakes and swerves, per second squared. By default NB_AUTO: 8 metres.
    pub acceleration: f32,
    /// In degrees a second. By default 720.
    pub turn_rate: f32,
    /// Its radius among other bots. By default NB_AUTO: the agent's.
    pub radius: f32,
    /// It has arrived this near to its target. By default NB_AUTO: 0.25 metres.
    pub arrive_distance: f32,
    /// It seeks a new path once its target has moved this far. By default NB_AUTO: a metre.
    pub replan_distance: f32,
    /// As for a path. By default 0.
    pub back_off: f32,
    /// As for a path. By default 0.
    pub turn_radius: f32,
    /// As for a path. By default 10000.
    pub max_nodes: u32,
    /// Whether it gets as near as it can to a target that it cannot reach. By default false.
    pub close_in: NbBool,
    /// For the game, such as the number of an entity.
    pub user_data: u64,
}

options!(NbBotOptions, user_data, motion, priority);

impl Default for NbBotOptions {
    fn default() -> Self {
        Self {
            header: NbHeader::default(),
            agent: NbAgent::default(),
            filter: NbFilter::default(),
            motion: NbMotion::Crowd,
            priority: NbPriority::Normal,
            speed: NB_AUTO,
            acceleration: NB_AUTO,
            turn_rate: 720.0,
            radius: NB_AUTO,
            arrive_distance: NB_AUTO,
            replan_distance: NB_AUTO,
            back_off: 0.0,
            turn_radius: 0.0,
            max_nodes: 10_000,
            close_in: 0,
            user_data: 0,
        }
    }
}

fn options_in(map: &MapObject, given: &NbBotOptions) -> Outcome<BotOptions> {
    let (frame, rules) = (&map.frame, rules_in(map, given.filter)?);
    let mut options = BotOptions::new(map.agent_in(given.agent)?);
    options.motion = match given.motion {
        NbMotion::Crowd => Motion::Crowd,
        NbMotion::Physics => Motion::Physics,
        NbMotion::Unsteered => Motion::Unsteered,
    };
    options.priority = match given.priority {
        NbPriority::Low => Priority::Low,
        NbPriority::Normal => Priority::Normal,
        NbPriority::High => Priority::High,
    };
    options.speed = frame.optional_in(given.speed, "speed")?.unwrap_or(options.speed);
    options.acceleration =
        frame.optional_in(given.acceleration, "acceleration")?.unwrap_or(options.acceleration);
    options.turn_rate = given.turn_rate;
    options.radius = frame.optional_in(given.radius, "radius")?;

    let pilot = &mut options.pilot;
    pilot.priority = options.priority;
    pilot.doors = rules.doors;
    pilot.costs = rules.costs;
    pilot.may_use = rules.may_use;
    pilot.arrive_distance =
        frame.optional_in(given.arrive_distance, "arrive_distance")?.unwrap_or(pilot.arrive_distance);
    pilot.replan_distance =
        frame.optional_in(given.replan_distance, "replan_distance")?.unwrap_or(pilot.replan_distance);
    pilot.back_off = frame.checked_in(given.back_off, "back_off")?;
    pilot.turn_radius = frame.checked_in(given.turn_radius, "turn_radius")?;
    pilot.max_nodes = given.max_nodes;
    pilot.close_in = given.close_in != 0;
    Ok(options)
}

/// What a bot is doing.
#[repr(i32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NbBotState {
    /// It has no target.
    Idle = 0,
    /// It sees its target and goes straight at it.
    Direct = 1,
    /// It waits for a path.
    Waiting = 2,
    /// It follows a path.
    Following = 3,
    /// It waits for the game to open `door`.
    AtDoor = 4,
    /// It waits for the game to carry it over `traversal`. Place it in each tick, until it is at `landing`.
    AtTraversal = 5,
    /// It waits for others.
    Queuing = 6,
    /// It is at its target, or as near as the others let it get.
    Arrived = 7,
    /// Its target is cut off, and it heads for the closest place.
    Approaching = 8,
    /// It has reached that place. It goes on if a way opens.
    CutOff = 9,
    /// Its target is sealed away in its own sector, or lies past `max_nodes`. It goes on if that changes.
    GaveUp = 10,
    /// Something solid is too near, and it backs out.
    Escaping = 11,
    /// It is in a forbidden area, and takes a short way out.
    Fleeing = 12,
    /// It can do neither.
    Stuck = 13,
}

/// A bot, as the last tick left it.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbBotInfo {
    /// What calls name it by.
    pub id: NbBot,
    /// That of its options.
    pub user_data: u64,
    /// The door that it waits at, or else all zeros.
    pub door: NbObstacle,
    /// The traversal that it is at, or else all zeros.
    pub traversal: NbTraversal,
    /// Where that traversal ends.
    pub landing: NbVec3,
    /// Where it is.
    pub position: NbVec3,
    /// Per second. A walker's is level. With NB_MOTION_PHYSICS, give this to the body.
    pub velocity: NbVec3,
    /// The unit vector that it looks along.
    pub facing: NbVec3,
    /// What it is doing.
    pub state: NbBotState,
    /// Whether it has tried to move for some seconds, and got no farther.
    pub is_stalled: NbBool,
}

growing!(NbBotInfo, is_stalled);

fn state_out(state: PilotState) -> NbBotState {
    match state {
        PilotState::Idle => NbBotState::Idle,
        PilotState::Direct => NbBotState::Direct,
        PilotState::Waiting => NbBotState::Waiting,
        PilotState::Following => NbBotState::Following,
        PilotState::AtDoor { .. } => NbBotState::AtDoor,
        PilotState::AtTraversal { .. } => NbBotState::AtTraversal,
        PilotState::Queuing => NbBotState::Queuing,
        PilotState::Arrived => NbBotState::Arrived,
        PilotState::Approaching => NbBotState::Approaching,
        PilotState::CutOff => NbBotState::CutOff,
        PilotState::GaveUp => NbBotState::GaveUp,
        PilotState::Escaping => NbBotState::Escaping,
        PilotState::Fleeing => NbBotState::Fleeing,
        PilotState::Stuck => NbBotState::Stuck,
        other => unreachable!("the C API lacks {other:?}"),
    }
}

pub(super) static CROWDS: Registry<CrowdObject> = Registry::new("crowd");

pub(super) struct CrowdObject {
    id: NbCrowd,
    pub(super) scope: Scope,
    pub(super) crowd: Crowd,
    /// Each bot and its user data, by its number. None is given out twice.
    bots: BTreeMap<u64, (BotId, u64)>,
    last_number: u64,
}

impl CrowdObject {
    pub(super) fn bot_in(&self, bot: NbBot) -> Outcome<BotId> {
        check_owner(bot.crowd.id, self.id.id, ["bot", "crowd"])?;
        Ok(self.bots.get(&bot.number).ok_or(CrowdError::UnknownBot)?.0)
    }

    fn describe(&self, number: u64, &(id, user_data): &(BotId, u64)) -> NbBotInfo {
        let Bot { position, velocity, facing, state, is_stalled, .. } =
            self.crowd.bot(id).expect("it is listed");
        let (door, traversal, landing) = match state {
            PilotState::AtDoor { door, .. } => (Some(door), None, [0.0; 3]),
            PilotState::AtTraversal { traversal, end, .. } => (None, Some(traversal), end),
            _ => (None, None, [0.0; 3]),
        };
        let frame = &self.scope.frame;
        NbBotInfo {
            id: NbBot { crowd: self.id, number },
            user_data,
            door: self.scope.obstacle_out(door),
            traversal: self.scope.traversal_out(traversal),
            landing: frame.point_out(landing),
            position: frame.point_out(position),
            velocity: frame.point_out(velocity),
            facing: frame.direction_out(facing),
            state: state_out(state),
            is_stalled: is_stalled.into(),
        }
    }
}

/// Fills in the defaults.
///
/// Threads: uses no object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_bot_options_init(options: *mut NbBotOptions, size: i32) -> NbResult {
    call(|| init(options, size))
}

/// Makes a crowd with nobody in it.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_crowd_create(world: NbWorld, crowd: *mut NbCrowd) -> NbResult {
    call(|| {
        let crowd = Out::new(crowd, "crowd")?;
        let scope = world.shared()?.scope;
        let object = |id| CrowdObject {
            id: NbCrowd { id },
            scope,
            crowd: Crowd::new(),
            bots: BTreeMap::new(),
            last_number: 0,
        };
        crowd.put(NbCrowd { id: CROWDS.insert(object) })
    })
}

/// Its bots go with it. Its fields must still be destroyed.
///
/// Threads: needs `crowd` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_crowd_destroy(crowd: NbCrowd) -> NbResult {
    call(|| CROWDS.remove(crowd.id).map(drop))
}

/// Adds a bot that stands still and has no target.
///
/// Threads: needs `crowd` alone, and shares its world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_crowd_add(
    crowd: NbCrowd,
    options: *const NbBotOptions,
    position: NbVec3,
    bot: *mut NbBot,
) -> NbResult {
    call(|| {
        let given = read(options, "options")?;
        let bot = Out::new(bot, "bot")?;
        let own = &mut *CROWDS.alone(crowd.id)?;
        let WorldObject { world, map, .. } = &*own.scope.id.shared()?;
        let id = own.crowd.add(world, options_in(map, &given)?, map.frame.point_in(position))?;
        own.last_number += 1;
        own.bots.insert(own.last_number, (id, given.user_data));
        bot.put(NbBot { crowd, number: own.last_number })
    })
}

/// Takes a bot out.
///
/// Threads: needs `crowd` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_crowd_remove(crowd: NbCrowd, bot: NbBot) -> NbResult {
    call(|| {
        let own = &mut *CROWDS.alone(crowd.id)?;
        own.crowd.remove(own.bot_in(bot)?)?;
        own.bots.remove(&bot.number);
        Ok(())
    })
}

/// Changes a bot's options. It keeps its place, its velocity and its target.
///
/// Threads: needs `crowd` alone, and shares its world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_crowd_set_options(
    crowd: NbCrowd,
    bot: NbBot,
    options: *const NbBotOptions,
) -> NbResult {
    call(|| {
        let given = read(options, "options")?;
        let own = &mut *CROWDS.alone(crowd.id)?;
        let WorldObject { world, map, .. } = &*own.scope.id.shared()?;
        let id = own.bot_in(bot)?;
        own.crowd.set_bot_options(world, id, options_in(map, &given)?)?;
        own.bots.insert(bot.number, (id, given.user_data));
        Ok(())
    })
}

/// Sends a bot to a point. Calling this in every tick is cheap.
///
/// Threads: needs `crowd` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_crowd_set_target(crowd: NbCrowd, bot: NbBot, target: NbVec3) -> NbResult {
    call(|| {
        let own = &mut *CROWDS.alone(crowd.id)?;
        Ok(own.crowd.set_target(own.bot_in(bot)?, own.scope.frame.point_in(target))?)
    })
}

/// Takes a bot's target away. It stands, and makes way for others.
///
/// Threads: needs `crowd` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_crowd_stop(crowd: NbCrowd, bot: NbBot) -> NbResult {
    call(|| {
        let own = &mut *CROWDS.alone(crowd.id)?;
        Ok(own.crowd.set_target(own.bot_in(bot)?, Target::None)?)
    })
}

/// Tells where a body is and how it moves. For one that the crowd moves, that is a teleport or a shove.
///
/// Threads: needs `crowd` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_crowd_place(crowd: NbCrowd, bot: NbBot, position: NbVec3, velocity: NbVec3) -> NbResult {
    call(|| {
        let own = &mut *CROWDS.alone(crowd.id)?;
        let [position, velocity] = [position, velocity].map(|vector| own.scope.frame.point_in(vector));
        Ok(own.crowd.place(own.bot_in(bot)?, position, velocity)?)
    })
}

/// Lists the bots, in the order in which they were added.
///
/// Threads: shares `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_crowd_bots(
    crowd: NbCrowd,
    bots: *mut NbBotInfo,
    size: i32,
    capacity: i32,
    count: *mut i32,
) -> NbResult {
    call(|| {
        let bots = List::of_infos(bots, size, capacity, count, "bots")?;
        let own = CROWDS.shared(crowd.id)?;
        bots.fill(own.bots.iter().map(|(&number, entry)| own.describe(number, entry)))
    })
}

/// Describes one bot.
///
/// Threads: shares `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_crowd_bot_info(
    crowd: NbCrowd,
    bot: NbBot,
    info: *mut NbBotInfo,
    size: i32,
) -> NbResult {
    call(|| {
        let info = InfoOut::new(info, size, "info")?;
        let own = CROWDS.shared(crowd.id)?;
        own.bot_in(bot)?;
        info.put(own.describe(bot.number, &own.bots[&bot.number]))
    })
}

/// Lists the corners still ahead of a bot that follows a path, for debug drawing.
///
/// Threads: shares `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_crowd_waypoints(
    crowd: NbCrowd,
    bot: NbBot,
    waypoints: *mut NbWaypointInfo,
    size: i32,
    capacity: i32,
    count: *mut i32,
) -> NbResult {
    call(|| {
        let waypoints = List::of_infos(waypoints, size, capacity, count, "waypoints")?;
        let own = CROWDS.shared(crowd.id)?;
        waypoints_out(waypoints, &own.scope, own.crowd.waypoints(own.bot_in(bot)?))
    })
}

/// Gives a hash of a crowd, to compare as that of `nb_world_state_hash`. It covers the time that has passed, and each
/// bot's options, body, target, state and waypoints, but not its user data.
///
/// Threads: shares `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_crowd_state_hash(crowd: NbCrowd, hash: *mut u64) -> NbResult {
    call(|| Out::new(hash, "hash")?.put(CROWDS.shared(crowd.id)?.crowd.state_hash()))
}
