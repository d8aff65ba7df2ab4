//! Before a tick: tells each crowd who its agents are, where they are and where they are to go.

use std::collections::HashSet;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_math::{Affine3A, Vec3};
use bevy_time::Time;
use bevy_transform::components::Transform;
use navbake_runtime::{BotId, Crowd, Target};

use super::agent::{NavAgent, NavBodyVelocity, NavMotion, NavTarget};
use super::answers::NavSteering;
use super::link::Link;
use crate::error::Refusal;
use crate::world::{Frame, Hierarchy, InNavWorld, Loaded, NavWorld};

/// A body that seems to move faster, in metres a second, was teleported.
const FASTEST: f32 = 100.0;
/// A position comes back from an entity's parents wrong by up to this share of its largest coordinate.
const ROUNDING: f32 = 2e-6;

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Agent {
    entity: Entity,
    settings: Ref<'static, NavAgent>,
    target: &'static NavTarget,
    transform: &'static Transform,
    steering: &'static NavSteering,
    body_velocity: Option<&'static NavBodyVelocity>,
    parent: Option<&'static ChildOf>,
    member: Option<&'static InNavWorld>,
    link: &'static mut Link,
}

/// What follows from an agent's parent. Agents that are stored together mostly share it.
struct Family {
    parent: Option<Entity>,
    to_global: Affine3A,
    world: Result<Option<Entity>, Refusal>,
}

impl Family {
    fn of(parent: Option<Entity>, hierarchy: &Hierarchy) -> Self {
        match parent {
            Some(entity) => {
                Self { parent, to_global: hierarchy.global(entity), world: hierarchy.world_of(entity) }
            }
            None => Self { parent, to_global: Affine3A::IDENTITY, world: hierarchy.only_world() },
        }
    }
}

/// Finds the entities that are targets. Many agents mostly chase the same one.
struct Targets<'a, 'w, 's> {
    hierarchy: &'a Hierarchy<'w, 's>,
    last: Option<(Entity, Option<Vec3>)>,
}

impl Targets<'_, '_, '_> {
    #[inline]
    fn position(&mut self, target: NavTarget) -> Option<Vec3> {
        match (target, self.last) {
            (NavTarget::None, _) => None,
            (NavTarget::Point(point), _) => Some(point),
            (NavTarget::Entity(entity), Some((last, position))) if entity == last => position,
            (NavTarget::Entity(entity), _) => self.last.insert((entity, self.hierarchy.position(entity))).1,
        }
    }
}

pub(crate) fn read_agents(
    mut agents: Query<Agent>,
    mut worlds: Query<(Entity, &mut NavWorld)>,
    hierarchy: Hierarchy,
    time: Res<Time>,
) {
    let mut places: Vec<_> =
        worlds.iter_mut().filter_map(|(world, nav)| Place::of(world, nav.into_inner())).collect();
    places.sort_unstable_by_key(|place| place.world);
    let mut family = Family::of(None, &hierarchy);
    let mut targets = Targets { hierarchy: &hierarchy, last: None };
    // Bevy walks a table faster in `for_each` than in a loop.
    agents.iter_mut().for_each(|mut agent| {
        let parent = agent.parent.map(ChildOf::parent);
        if parent != family.parent {
            family = Family::of(parent, &hierarchy);
        }
        let world = match (agent.member, &family.world) {
            (Some(member), _) => Some(member.0),
            (None, Ok(world)) => *world,
            (None, Err(error)) => match hierarchy.home(agent.entity) {
                Some(home) => Some(home),
                None => return agent.refuse(&hierarchy, error),
            },
        };
        let Some(index) =
            world.and_then(|world| places.binary_search_by_key(&world, |place| place.world).ok())
        else {
            agent.link.bot = None;
            return;
        };
        let local = agent.transform.translation;
        let origin = if parent.is_some() { family.to_global.transform_point3(local) } else { local };
        let target = targets.position(*agent.target);
        match agent.report(&mut places[index], origin, target, time.delta_secs()) {
            Ok(()) => places[index].agents += 1,
            Err(error) => agent.refuse(&hierarchy, &error),
        }
    });
    for place in places.into_iter().filter(|place| place.loaded.crowd.len() != place.agents) {
        remove_the_absent(&mut place.loaded.crowd, place.world, &agents);
    }
}

/// One rule serves agents that were despawned, disabled, refused or moved to another world.
fn remove_the_absent(crowd: &mut Crowd, world: Entity, agents: &Query<Agent>) {
    let linked = agents.iter().filter_map(|agent| agent.link.bot);
    let present: HashSet<_> = linked.filter(|&(home, _)| home == world).map(|(_, bot)| bot).collect();
    let absent: Vec<_> = crowd.bots().map(|bot| bot.id).filter(|bot| !present.contains(bot)).collect();
    for bot in absent {
        _ = crowd.remove(bot);
    }
}

/// A world that agents can be in.
struct Place<'a> {
    world: Entity,
    loaded: &'a mut Loaded,
    frame: &'a Frame,
    /// Those that were met in this tick. If its crowd has more, some have gone.
    agents: usize,
}

impl<'a> Place<'a> {
    fn of(world: Entity, nav: &'a mut NavWorld) -> Option<Self> {
        Some(Self { world, loaded: nav.loaded.as_mut()?, frame: &nav.frame, agents: 0 })
    }
}

impl AgentItem<'_, '_> {
    #[inline]
    fn report(
        &mut self,
        place: &mut Place,
        origin: Vec3,
        target: Option<Vec3>,
        seconds: f32,
    ) -> Result<(), Refusal> {
        let frame = place.frame;
        let bot =
            match self.link.bot {
                Some((world, bot))
                    if world == place.world && place.loaded.crowd.bot_options(bot).is_some() =>
                {
                    if self.settings.is_changed() { self.enrol(place, Some(bot), origin)? } else { bot }
                }
                _ => self.enrol(place, None, origin)?,
            };
        let position = frame.point_to_map(origin) - Vec3::Y * self.link.origin_height;
        let crowd = &mut place.loaded.crowd;
        if self.link.motion == NavMotion::Automatic {
            let rounding = ROUNDING * (1.0 + origin.abs().max(position.abs()).max_element());
            self.shove_or_carry(crowd, bot, position, rounding, seconds)?;
        } else if seconds > 0.0 {
            let velocity = match self.body_velocity {
                Some(given) => frame.to_map.transform_vector3(given.0),
                None => seeming_velocity(position - self.link.position, seconds),
            };
            crowd.place(bot, position.into(), velocity.into())?;
            self.link.position = position;
        }
        if *self.target != self.link.target {
            self.link.target = *self.target;
            self.link.told.forget_target();
        }
        let target = target.map_or(Target::None, |point| Target::Point(frame.point_to_map(point).into()));
        if target != self.link.aim {
            crowd.set_target(bot, target)?;
            self.link.aim = target;
        }
        self.link.complaint.clear();
        Ok(())
    }

    /// Gives its bot the settings, and first adds one if it has none.
    #[cold]
    fn enrol(&mut self, place: &mut Place, known: Option<BotId>, origin: Vec3) -> Result<BotId, Refusal> {
        let options = place.loaded.options_of(&self.settings)?;
        let Loaded { world, crowd, .. } = place.loaded;
        let link = &mut *self.link;
        link.motion = self.settings.motion;
        link.origin_height = self.settings.origin_height;
        link.forward = self.settings.forward;
        link.turned = Default::default();
        if link.motion != NavMotion::Automatic {
            link.carry = None;
        }
        if let Some(bot) = known {
            crowd.set_bot_options(world, bot, options)?;
            return Ok(bot);
        }
        let position = place.frame.point_to_map(origin) - Vec3::Y * link.origin_height;
        let bot = crowd.add(world, options, position.into())?;
        // Over a reload it keeps its speed, and its way over a traversal.
        if link.bot.is_some_and(|(world, _)| world == place.world) {
            let velocity = place.frame.to_map.transform_vector3(self.steering.velocity);
            crowd.place(bot, position.into(), velocity.into())?;
        } else {
            link.carry = None;
        }
        link.bot = Some((place.world, bot));
        link.position = position;
        link.aim = Target::None;
        link.is_aligned = false;
        Ok(bot)
    }

    #[inline]
    fn shove_or_carry(
        &mut self,
        crowd: &mut Crowd,
        bot: BotId,
        position: Vec3,
        rounding: f32,
        seconds: f32,
    ) -> Result<(), Refusal> {
        let link = &mut *self.link;
        if !position.abs_diff_eq(link.position, rounding) {
            link.carry = None;
            link.turned = Default::default();
            link.position = position;
            let velocity = crowd.bot(bot).map_or([0.0; 3], |bot| bot.velocity);
            crowd.place(bot, position.into(), velocity)?;
        } else if let Some(carry) = &mut link.carry
            && seconds > 0.0
        {
            let next = carry.advance(seconds);
            let velocity =
                if carry.is_done() { Vec3::ZERO } else { seeming_velocity(next - position, seconds) };
            crowd.place(bot, next.into(), velocity.into())?;
            link.carry.take_if(|carry| carry.is_done());
        }
        Ok(())
    }

    #[cold]
    fn refuse(&mut self, hierarchy: &Hierarchy, error: &Refusal) {
        self.link.bot = None;
        self.link.complaint.log(&hierarchy.describe("NavAgent", self.entity), error);
    }
}

fn seeming_velocity(moved: Vec3, seconds: f32) -> Vec3 {
    if moved.length() < FASTEST * seconds { moved / seconds } else { Vec3::ZERO }
}
