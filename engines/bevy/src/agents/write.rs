//! After a tick: gives each agent its bot's answer, and moves those that the game does not.

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_math::{Affine3A, Quat, Vec3};
use bevy_time::Time;
use bevy_transform::components::Transform;
use navbake_runtime::Bot;

use super::agent::{NavAgent, NavMotion};
use super::answers::{NavState, NavSteering};
use super::carrying::Carry;
use super::events::{Herald, Told};
use super::link::Link;
use super::turning::yaw_between;
use crate::level::LevelNodes;
use crate::world::{Frame, Hierarchy, NavWorld};

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Agent {
    entity: Entity,
    settings: &'static NavAgent,
    parent: Option<&'static ChildOf>,
    transform: &'static mut Transform,
    state: &'static mut NavState,
    steering: &'static mut NavSteering,
    link: &'static mut Link,
}

/// From global space to that of the parent of some agents.
#[derive(Clone, Copy, Default)]
pub(crate) struct ParentSpace {
    parent: Option<Entity>,
    to_local: Affine3A,
    turn: Quat,
}

type Parents<'w, 's> = Query<'w, 's, &'static ChildOf, With<NavAgent>>;

pub(crate) fn write_agents(
    mut access: ParamSet<(Hierarchy, Query<Agent>)>,
    parents: Parents,
    worlds: Query<(&NavWorld, &LevelNodes)>,
    time: Res<Time>,
    mut spaces: Local<Vec<ParentSpace>>,
    mut commands: Commands,
) {
    // While time stands still the crowds do not tick, and their states may be those of earlier targets.
    if time.delta_secs() < f32::EPSILON {
        return;
    }
    find_spaces(&mut spaces, &parents, &access.p0());
    let mut space = ParentSpace::default();
    let mut current = None;
    access.p1().iter_mut().for_each(|mut agent| {
        let Some((home, id)) = agent.link.bot else {
            agent.state.set_if_neq(NavState::Inactive);
            agent.steering.set_if_neq(NavSteering::default());
            return;
        };
        if current.is_none_or(|(entity, _)| entity != home) {
            current = worlds.get(home).ok().map(|world| (home, world));
        }
        let Some((_, (nav, doors))) = current else { return };
        let Some(loaded) = &nav.loaded else { return };
        let Some(bot) = &loaded.crowd.bot(id) else { return };

        agent.answer(bot, &nav.frame);
        if agent.link.motion == NavMotion::Automatic {
            let parent = agent.parent.map(ChildOf::parent);
            if parent != space.parent {
                let found = spaces.binary_search_by_key(&parent, |space| space.parent);
                space = found.map_or(ParentSpace::default(), |index| spaces[index]);
            }
            agent.follow(bot, &nav.frame, &space, time.delta_secs());
        }
        let now = Told::of(bot, *agent.state, doors);
        if now != agent.link.told {
            let (entity, origin_height) = (agent.entity, agent.link.origin_height);
            let herald = Herald { entity, origin_height, nav, world: &loaded.world, doors };
            agent.announce(now, &herald, &mut commands);
        }
    });
}

/// Sorted by parent. They are found first, since no ancestor can be read while the agents' transforms are written.
fn find_spaces(spaces: &mut Vec<ParentSpace>, parents: &Parents, hierarchy: &Hierarchy) {
    spaces.clear();
    for parent in parents.iter().map(ChildOf::parent) {
        if spaces.last().is_none_or(|last| last.parent != Some(parent)) {
            let to_global = hierarchy.global(parent);
            // Under a parent of no size, no translation would put an agent anywhere.
            if let Some(frame) = Frame::of(to_global) {
                let turn = frame.rotation.inverse();
                spaces.push(ParentSpace { parent: Some(parent), to_local: to_global.inverse(), turn });
            }
        }
    }
    spaces.sort_unstable_by_key(|space| space.parent);
}

impl AgentItem<'_, '_> {
    #[inline]
    fn answer(&mut self, bot: &Bot, frame: &Frame) {
        let state = NavState::of(bot.state);
        self.state.set_if_neq(state);
        self.steering.set_if_neq(NavSteering {
            velocity: frame.vector_to_global(bot.velocity.into()),
            facing: frame.vector_to_global(bot.facing.into()),
            is_stalled: bot.is_stalled,
        });
    }

    /// An agent that stands is not written, so that Bevy does not propagate its transform.
    #[inline]
    fn follow(&mut self, bot: &Bot, frame: &Frame, space: &ParentSpace, seconds: f32) {
        // The crowd of a map that was reloaded knows of no traversal under way, and snaps the bot to a floor.
        let position = self.link.carry.as_ref().map_or(bot.position.into(), |carry| carry.position);
        if position == self.link.position || self.parent.map(ChildOf::parent) != space.parent {
            return;
        }
        self.link.position = position;
        let origin = frame.point_to_global(position + Vec3::Y * self.link.origin_height);
        self.transform.translation =
            if space.parent.is_some() { space.to_local.transform_point3(origin) } else { origin };

        if (bot.facing, self.transform.rotation) == self.link.turned {
            return;
        }
        let Some(yaw) = self.link.forward.and_then(|forward| yaw_between(*forward, bot.facing.into())) else {
            return;
        };
        let rotation = space.turn * frame.rotation * yaw;
        if self.link.is_aligned {
            self.transform.rotation = rotation;
            self.link.turned = (bot.facing, rotation);
        } else if bot.velocity != [0.0; 3] {
            self.align(rotation, seconds);
        }
    }

    /// A new bot faces +Z, however its entity does.
    #[cold]
    fn align(&mut self, rotation: Quat, seconds: f32) {
        let most = self.settings.turn_rate.to_radians() * seconds;
        let before = self.transform.rotation.normalize();
        self.link.is_aligned = !before.is_finite() || before.angle_between(rotation) <= most;
        self.transform.rotation =
            if self.link.is_aligned { rotation } else { before.rotate_towards(rotation, most) };
    }

    #[cold]
    fn announce(&mut self, now: Told, herald: &Herald, commands: &mut Commands) {
        if let Told::Traversal(traversal, end) = now
            && self.link.motion == NavMotion::Automatic
            && self.settings.auto_traverse
        {
            let carry = Carry::new(
                herald.world,
                traversal,
                [self.link.position, end.into()],
                self.settings.max_speed,
            );
            self.link.carry = Some(Box::new(carry));
        }
        self.link.told.change(now, herald, commands);
    }
}
