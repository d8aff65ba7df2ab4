//! Fields
//!
//! A field is one search outward from some sources, which any number of agents then read. Keep it and spread it anew.

use bytemuck::CheckedBitPattern;
use navbake_runtime::{CrowdError, Field, FieldId, FieldRequest, Metric, Reading, Target};

use super::crowds::CROWDS;
use super::filters::rules_in;
use super::paths::{NbWaypointInfo, waypoints_out};
use crate::axes::Frame;
use crate::boundary::{InfoOut, List, Out, Registry, growing, init, items, options, read};
use crate::ids::{NbAgent, NbBot, NbCrowd, NbField, NbFilter, NbTraversal, NbWorld};
use crate::objects::{MapObject, WorldObject};
use crate::results::{Failure, NbResult, Outcome, answer, call};
use crate::values::{NB_AUTO, NbBool, NbHeader, NbVec3};

/// What a field counts.
#[repr(i32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, CheckedBitPattern)]
pub enum NbMetric {
    /// The length of the way. A walker's is as seen from above.
    Length = 0,
    /// A walker's moves from cell to cell.
    Steps = 1,
}

/// What to spread.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbFieldRequest {
    /// Set by the init function.
    pub header: NbHeader,
    /// Whose distances these are.
    pub agent: NbAgent,
    /// Its rules. By default all zeros: none.
    pub filter: NbFilter,
    /// By default the length.
    pub metric: NbMetric,
    /// The greatest distance that is recorded. By default NB_AUTO: there is none.
    pub limit: f32,
    /// Whether a cell has 8 neighbours, and not 4. By default true.
    pub diagonals: NbBool,
    /// Whether the ways lead from the sources, as for click-to-move, and not to them. That matters only where a
    /// traversal leads one way. By default false.
    pub outward: NbBool,
    /// Whether chasers get as near as they can to a source that they cannot reach. By default false.
    pub close_in: NbBool,
    /// How far from that source they may end. By default NB_AUTO: 5 metres.
    pub close_in_distance: f32,
    /// The length of `sources`.
    pub source_count: i32,
    /// They are snapped.
    pub sources: *const NbVec3,
}

options!(NbFieldRequest, sources, metric);

impl Default for NbFieldRequest {
    fn default() -> Self {
        Self {
            header: NbHeader::default(),
            agent: NbAgent::default(),
            filter: NbFilter::default(),
            metric: NbMetric::Length,
            limit: NB_AUTO,
            diagonals: 1,
            outward: 0,
            close_in: 0,
            close_in_distance: NB_AUTO,
            source_count: 0,
            sources: std::ptr::null(),
        }
    }
}

/// What a field holds at one place.
#[repr(i32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NbReading {
    /// The distance to the nearest source.
    Distance = 0,
    /// The agent cannot be there.
    Blocked = 1,
    /// No source is within the limit.
    BeyondLimit = 2,
    /// No way leads to any source.
    CutOff = 3,
    /// The field has not got there yet.
    Pending = 4,
}

/// What to do next to get nearer to a source.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbStepInfo {
    /// One that starts at `point`, or else all zeros.
    pub traversal: NbTraversal,
    /// Where to head.
    pub point: NbVec3,
    /// The end of the traversal, or else `point`.
    pub landing: NbVec3,
}

growing!(NbStepInfo, landing);

static FIELDS: Registry<FieldObject> = Registry::new("field");

struct FieldObject {
    world: NbWorld,
    /// That of the last request.
    metric: NbMetric,
    home: Home,
}

enum Home {
    Own(Box<Field>),
    Crowd(NbCrowd, FieldId),
}

impl FieldObject {
    fn read(&self, body: impl FnOnce(&Field, &WorldObject) -> Outcome) -> Outcome {
        match self.home {
            Home::Own(ref field) => body(field, &*self.world.shared()?),
            Home::Crowd(crowd, id) => {
                let crowd = CROWDS.shared(crowd.id)?;
                body(crowd.crowd.field(id).ok_or(CrowdError::UnknownField)?, &*self.world.shared()?)
            }
        }
    }

    fn change(&mut self, body: impl FnOnce(&mut Field, &WorldObject) -> Outcome) -> Outcome {
        match self.home {
            Home::Own(ref mut field) => body(field, &*self.world.shared()?),
            Home::Crowd(crowd, id) => {
                let mut crowd = CROWDS.alone(crowd.id)?;
                let world = self.world.shared()?;
                body(crowd.crowd.field_mut(id).ok_or(CrowdError::UnknownField)?, &world)
            }
        }
    }
}

/// What converts the distances of a field.
fn scale_of(metric: NbMetric, frame: Frame) -> Frame {
    if metric == NbMetric::Steps { frame.unscaled() } else { frame }
}

/// Fills in the defaults.
///
/// Threads: uses no object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_field_request_init(request: *mut NbFieldRequest, size: i32) -> NbResult {
    call(|| init(request, size))
}

/// Makes an empty field.
///
/// Threads: shares `world`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_field_create(world: NbWorld, field: *mut NbField) -> NbResult {
    call(|| {
        let field = Out::new(field, "field")?;
        world.shared()?;
        let object = FieldObject { world, metric: NbMetric::Length, home: Home::Own(Box::default()) };
        field.put(NbField { id: FIELDS.insert(|_| object) })
    })
}

/// Makes an empty field that the bots of one crowd can follow. It works for as long as that crowd does.
///
/// Threads: needs `crowd` alone. Whatever shares this field or needs it alone does the same to the crowd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_field_create_for_crowd(crowd: NbCrowd, field: *mut NbField) -> NbResult {
    call(|| {
        let field = Out::new(field, "field")?;
        let (world, id) =
            CROWDS.alone(crowd.id).map(|mut own| (own.scope.id, own.crowd.add_field(Field::new())))?;
        let object = FieldObject { world, metric: NbMetric::Length, home: Home::Crowd(crowd, id) };
        field.put(NbField { id: FIELDS.insert(|_| object) })
    })
}

/// The bots that followed it stand idle.
///
/// Threads: needs `field` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_field_destroy(field: NbField) -> NbResult {
    call(|| {
        let crowd = FIELDS.shared(field.id).ok().and_then(|own| match own.home {
            Home::Crowd(crowd, id) => Some((crowd, id)),
            Home::Own(_) => None,
        });
        if let Some((crowd, id)) = crowd {
            match CROWDS.alone(crowd.id) {
                Ok(mut own) => _ = own.crowd.remove_field(id),
                Err(busy) if busy.is(NbResult::Busy) => return Err(busy),
                // The field went with its crowd.
                Err(_) => {}
            }
        }
        FIELDS.remove(field.id).map(drop)
    })
}

/// Drops what the field holds, and sets up a request for `nb_field_advance`. If a source is NB_BLOCKED, or a flyer
/// asks for steps, the field is left empty.
///
/// Threads: needs `field` alone, and shares its world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_field_start(field: NbField, request: *const NbFieldRequest) -> NbResult {
    call(|| {
        let given = read(request, "request")?;
        let sources = items(given.sources, given.source_count, "sources")?;
        let mut own = FIELDS.alone(field.id)?;
        own.change(|field, world| {
            let sources = Vec::from_iter(sources.iter().map(|&source| world.frame().point_in(source)));
            Ok(field.start(&world.world, &request_in(&world.map, &given)?, &sources)?)
        })?;
        own.metric = given.metric;
        Ok(())
    })
}

fn request_in(map: &MapObject, given: &NbFieldRequest) -> Outcome<FieldRequest> {
    let metric = if given.metric == NbMetric::Steps { Metric::Steps } else { Metric::Metres };
    let rules = rules_in(map, given.filter)?;
    let mut request = FieldRequest::new(map.agent_in(given.agent)?, metric)
        .doors(rules.doors)
        .costs(rules.costs)
        .may_use(rules.may_use)
        .diagonals(given.diagonals != 0)
        .outward(given.outward != 0)
        .close_in(given.close_in != 0);
    request.limit = scale_of(given.metric, map.frame).optional_in(given.limit, "limit")?;
    if let Some(distance) = map.frame.optional_in(given.close_in_distance, "close_in_distance")? {
        request.close_in_distance = distance;
    }
    Ok(request)
}

/// Spreads from about `budget` cells, or from all with UINT32_MAX. Near places get their distance first.
///
/// Threads: needs `field` alone, and shares its world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_field_advance(field: NbField, budget: u32, is_complete: *mut NbBool) -> NbResult {
    call(|| {
        let is_complete = Out::new(is_complete, "is_complete")?;
        FIELDS.alone(field.id)?.change(|field, world| is_complete.put(field.advance(&world.world, budget)))
    })
}

/// Tells whether the world has changed in or beside what the field covers, so that it should be spread anew.
///
/// Threads: shares `field` and its world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_field_is_stale(field: NbField, is_stale: *mut NbBool) -> NbResult {
    call(|| {
        let is_stale = Out::new(is_stale, "is_stale")?;
        FIELDS.shared(field.id)?.read(|field, world| is_stale.put(field.is_stale(&world.world)))
    })
}

/// Reads the field at a point, which is not snapped. `distance` is infinite unless the reading is one.
///
/// Threads: shares `field` and its world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_field_at(
    field: NbField,
    point: NbVec3,
    reading: *mut NbReading,
    distance: *mut f32,
) -> NbResult {
    call(|| {
        let reading = Out::new(reading, "reading")?;
        let distance = Out::new(distance, "distance")?;
        let own = FIELDS.shared(field.id)?;
        own.read(|field, world| {
            let held = field.at(&world.world, world.frame().point_in(point));
            distance.put(
                scale_of(own.metric, world.frame()).length_out(held.distance().unwrap_or(f32::INFINITY)),
            )?;
            reading.put(match held {
                Reading::Distance(_) => NbReading::Distance,
                Reading::Blocked => NbReading::Blocked,
                Reading::BeyondLimit => NbReading::BeyondLimit,
                Reading::CutOff => NbReading::CutOff,
                Reading::Pending => NbReading::Pending,
                other => unreachable!("the C API lacks {other:?}"),
            })
        })
    })
}

/// Finds the next step towards the nearest source. NB_NO_ANSWER at a source, and where there is no distance.
///
/// Threads: shares `field` and its world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_field_step(
    field: NbField,
    from: NbVec3,
    info: *mut NbStepInfo,
    size: i32,
) -> NbResult {
    call(|| {
        let info = InfoOut::new(info, size, "info")?;
        FIELDS.shared(field.id)?.read(|field, WorldObject { world, scope, .. }| {
            let step = answer(field.step(world, scope.frame.point_in(from)))?;
            info.put(NbStepInfo {
                traversal: scope.traversal_out(step.traversal),
                point: scope.frame.point_out(step.point),
                landing: scope.frame.point_out(step.landing),
            })
        })
    })
}

/// Finds a walker's next step away from all sources. NB_NO_ANSWER in a dead end, and where there is no distance.
///
/// Threads: shares `field` and its world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_field_away(field: NbField, from: NbVec3, point: *mut NbVec3) -> NbResult {
    call(|| {
        let point = Out::new(point, "point")?;
        FIELDS.shared(field.id)?.read(|field, WorldObject { world, scope, .. }| {
            point.put(scope.frame.point_out(answer(field.away(world, scope.frame.point_in(from)))?))
        })
    })
}

/// Lists the way from a point to its source, or the reverse in an outward field. It names no doors. NB_NO_ANSWER if
/// there is no distance there, or the way has since been blocked.
///
/// Threads: shares `field` and its world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_field_waypoints(
    field: NbField,
    point: NbVec3,
    waypoints: *mut NbWaypointInfo,
    size: i32,
    capacity: i32,
    count: *mut i32,
) -> NbResult {
    call(|| {
        let waypoints = List::of_infos(waypoints, size, capacity, count, "waypoints")?;
        FIELDS.shared(field.id)?.read(|field, WorldObject { world, scope, .. }| {
            let mut way = Vec::new();
            answer(field.waypoints(world, scope.frame.point_in(point), &mut way).then_some(()))?;
            waypoints_out(waypoints, scope, &way)
        })
    })
}

/// Sends a bot down a field that was made for its crowd, to the nearest source.
///
/// Threads: needs `crowd` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_crowd_follow_field(crowd: NbCrowd, bot: NbBot, field: NbField) -> NbResult {
    call(|| {
        let field = FIELDS.shared(field.id)?;
        let own = &mut *CROWDS.alone(crowd.id)?;
        match field.home {
            Home::Crowd(home, id) if home == crowd => {
                Ok(own.crowd.set_target(own.bot_in(bot)?, Target::Field(id))?)
            }
            _ => Err(Failure::new(NbResult::ForeignId, "the field was not made for this crowd")),
        }
    })
}
