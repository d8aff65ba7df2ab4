//! The `bot` request.

use anyhow::{Context, Result, ensure};
use navbake_runtime::{BotId, BotOptions, Crowd, Motion, Priority, Target};
use serde_json::{Value, json};

use super::cast::Member;
use super::recording::Recording;
use super::request::{self, BotKeys, BotTarget};
use super::{Session, lookup, permits};
use crate::text::suggestion;

/// Where a bot is sent.
#[derive(Clone, Copy, Default)]
struct Aim {
    target: Target,
    quarry: Option<BotId>,
}

impl Session {
    /// Adds a bot, or changes the given keys of one.
    pub fn bot(&mut self, keys: &BotKeys) -> Result<Value> {
        let id = &keys.id;
        let known = self.cast.bots.get(id).and_then(|member| self.cast.crowd.bot(member.handle));
        ensure!(known.is_some() || !self.is_in_use(id), "the id {id:?} is in use, and not by a bot");
        let options = self.bot_options(keys, known.map(|bot| bot.id))?;
        let position = match &keys.at {
            Some(at) => at.locate(&self.map)?,
            None => {
                let others = || suggestion(id, self.cast.bots.keys().map(String::as_str));
                known
                    .with_context(|| {
                        format!("there is no bot {id:?}, and a new one needs `at`; {}", others())
                    })?
                    .position
            }
        };
        let velocity = keys.velocity.or(known.map(|bot| bot.velocity)).unwrap_or_default();
        let aim = keys.target.as_ref().map(|target| self.aim(id, target.as_ref(), &options)).transpose()?;

        // A bad line changes nothing, so the numbers are first put to a crowd that does not matter.
        let mut trial = Crowd::new();
        let stand_in = trial.add(&self.world, options.clone(), position)?;
        trial.place(stand_in, position, velocity)?;
        if let Some(Aim { target: Target::Point(point), .. }) = aim {
            trial.set_target(stand_in, point)?;
        }

        let radius =
            options.radius.or(self.map.agents().nth(options.agent.index()).map(|agent| agent.radius));
        let (crowd, world) = (&mut self.cast.crowd, &self.world);
        let handle = self.clock.time(|| -> Result<BotId> {
            let handle = match known {
                Some(bot) => {
                    crowd.set_bot_options(world, bot.id, options)?;
                    bot.id
                }
                None => crowd.add(world, options, position)?,
            };
            if keys.velocity.is_some() || (keys.at.is_some() && known.is_some()) {
                crowd.place(handle, position, velocity)?;
            }
            if let Some(aim) = aim {
                crowd.set_target(handle, aim.target)?;
            }
            Ok(handle)
        })?;

        let cast = &mut self.cast;
        let member = cast.bots.entry(id.clone()).or_insert(Member {
            handle,
            number: cast.added,
            quarry: None,
            carry: None,
        });
        cast.added += usize::from(known.is_none());
        if let Some(aim) = aim {
            member.quarry = aim.quarry;
        }
        if let Some(recordings) = &mut cast.recordings {
            if known.is_none() {
                recordings.push(Recording::new(id));
            }
            recordings[member.number].radius = radius.unwrap_or_default();
            recordings[member.number].add(cast.time, position);
        }
        Ok(json!({}))
    }

    /// The options that a bot has, or the defaults, with whatever is given in place of their parts.
    fn bot_options(&self, keys: &BotKeys, known: Option<BotId>) -> Result<BotOptions> {
        let agent = || lookup::agent(&self.map, keys.agent.as_deref());
        let mut options = match known.and_then(|bot| self.cast.crowd.bot_options(bot)) {
            Some(options) => options.clone(),
            None => BotOptions::new(agent()?),
        };
        if keys.agent.is_some() {
            options.agent = agent()?;
        }
        options.speed = keys.speed.unwrap_or(options.speed);
        options.acceleration = keys.acceleration.unwrap_or(options.acceleration);
        options.turn_rate = keys.turn_rate.unwrap_or(options.turn_rate);
        options.radius = keys.radius.or(options.radius);
        options.priority = match keys.priority {
            None => options.priority,
            Some(request::Priority::Low) => Priority::Low,
            Some(request::Priority::Normal) => Priority::Normal,
            Some(request::Priority::High) => Priority::High,
        };
        options.motion = match keys.motion {
            None => options.motion,
            Some(request::Motion::Crowd) => Motion::Crowd,
            Some(request::Motion::Physics) => Motion::Physics,
            Some(request::Motion::Unsteered) => Motion::Unsteered,
        };
        let pilot = &mut options.pilot;
        pilot.close_in = keys.close_in.unwrap_or(pilot.close_in);
        pilot.max_nodes = keys.max_nodes.unwrap_or(pilot.max_nodes);
        pilot.arrive_distance = keys.arrive_distance.map_or(pilot.arrive_distance, |length| length.0);
        if let Some(doors) = &keys.may_open {
            pilot.doors = lookup::access(&self.map, doors)?;
        }
        if let Some(table) = &keys.costs {
            pilot.costs = permits::costs(table)?;
        }
        if let Some(words) = &keys.may_use {
            pilot.may_use = permits::traversals(words);
        }
        Ok(options)
    }

    fn aim(&self, id: &str, target: Option<&BotTarget>, options: &BotOptions) -> Result<Aim> {
        let cast = &self.cast;
        match target {
            None => Ok(Aim::default()),
            Some(BotTarget::Point(point)) => {
                Ok(Aim { target: point.locate(&self.map)?.into(), quarry: None })
            }
            Some(BotTarget::Bot { bot }) => {
                ensure!(bot != id, "{id:?} cannot chase itself");
                let quarry = cast.bots.get(bot).with_context(|| {
                    format!(
                        "there is no bot {bot:?}; {}",
                        suggestion(bot, cast.bots.keys().map(String::as_str))
                    )
                })?;
                Ok(Aim { target: Target::None, quarry: Some(quarry.handle) })
            }
            Some(BotTarget::Field { field }) => {
                let kept = cast.fields.get(field).with_context(|| {
                    let others = suggestion(field, cast.fields.keys().map(String::as_str));
                    format!("no `field` request had the id {field:?}; {others}")
                })?;
                ensure!(kept.request.agent == options.agent, "the field {field:?} is another agent's");
                Ok(Aim { target: kept.handle.into(), quarry: None })
            }
        }
    }
}
