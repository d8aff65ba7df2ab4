//! The `tick` request.

use anyhow::{Result, ensure};
use glam::Vec3;
use navbake_runtime::{Bot, BotOptions, Motion, PilotState, World};
use serde_json::{Value, json};

use super::Session;
use super::carrying::Carry;
use super::cast::Cast;
use super::lookup::{obstacle_name, traversal_name};
use super::request::Ticks;
use crate::text::point;

/// Over an hour at 20 ticks a second. A slip of the finger should not hang a pipeline.
const MOST_TICKS: u32 = 100_000;
/// Bots decide once in a tick, so a long one is most often a `count` that was meant, or milliseconds.
const LONGEST_TICK: f64 = 1.0;
/// The clock is rounded to nanoseconds, so that twenty ticks of 0.05 s make exactly 1.
const CLOCK_STEPS: f64 = 1e9;

impl Session {
    pub fn tick(&mut self, ticks: &Ticks) -> Result<Value> {
        let (seconds, count) = (ticks.seconds, ticks.count.unwrap_or(1));
        ensure!(
            seconds > 0.0 && seconds <= LONGEST_TICK,
            "`seconds` is the length of one tick, over 0 and at most {LONGEST_TICK}, not {seconds}; `count` repeats it"
        );
        ensure!(count <= MOST_TICKS, "`count` must be at most {MOST_TICKS}, not {count}");
        let (cast, world) = (&mut self.cast, &mut self.world);
        cast.crowd.options.budget = ticks.budget;
        let start = cast.time;
        for done in 1..=count {
            self.clock.time(|| cast.play(world, seconds as f32, ticks.open_doors))?;
            cast.time = ((start + f64::from(done) * seconds) * CLOCK_STEPS).round() / CLOCK_STEPS;
            cast.record();
        }
        let mut members: Vec<_> = cast.bots.iter().collect();
        members.sort_unstable_by_key(|(_, member)| member.number);
        let bots = members
            .iter()
            .filter_map(|(id, member)| Some(report(&self.world, id, &cast.crowd.bot(member.handle)?)));
        Ok(json!({ "bots": bots.collect::<Value>(), "time": cast.time }))
    }
}

impl Cast {
    /// One frame of a game.
    fn play(&mut self, world: &mut World, seconds: f32, opens_doors: bool) -> Result<()> {
        self.refresh_fields(world);
        for member in self.bots.values() {
            if let Some(quarry) = member.quarry.and_then(|quarry| self.crowd.bot(quarry)) {
                self.crowd.set_target(member.handle, quarry.position)?;
            }
        }
        self.crowd.tick(world, seconds);
        for member in self.bots.values_mut() {
            let Some(bot) = self.crowd.bot(member.handle) else { continue };
            let Some(&BotOptions { motion, speed, .. }) = self.crowd.bot_options(bot.id) else { continue };
            if motion == Motion::Crowd
                && let Some(position) = Carry::advance(&mut member.carry, world, &bot, speed, seconds)
            {
                self.crowd.place(bot.id, position.into(), [0.0; 3])?;
            }
            if motion == Motion::Unsteered {
                let position = Vec3::from(bot.position) + Vec3::from(bot.velocity) * seconds;
                // One that would leave the range of a crowd's numbers stays where it is.
                _ = self.crowd.place(bot.id, position.into(), bot.velocity);
            }
            if opens_doors && let PilotState::AtDoor { door, .. } = bot.state {
                world.open(door)?;
            }
        }
        Ok(())
    }

    fn refresh_fields(&mut self, world: &World) {
        for kept in self.fields.values() {
            if self.crowd.field(kept.handle).is_some_and(|field| field.is_stale(world))
                && let Some(field) = self.crowd.field_mut(kept.handle)
            {
                // While a source is buried the field is empty and stale, so it is tried again in the next tick.
                _ = field.run(world, &kept.request, &kept.sources);
            }
        }
    }

    fn record(&mut self) {
        let Some(recordings) = &mut self.recordings else { return };
        for member in self.bots.values() {
            if let Some(bot) = self.crowd.bot(member.handle) {
                recordings[member.number].add(self.time, bot.position);
            }
        }
    }
}

fn report(world: &World, id: &str, bot: &Bot) -> Value {
    let mut answer = json!({
        "id": id,
        "at": point(bot.position),
        "velocity": point(bot.velocity),
        "state": state_name(bot.state),
        "facing": point(bot.facing),
        "stalled": bot.is_stalled,
    });
    if let PilotState::AtDoor { door, .. } = bot.state {
        answer["door"] = obstacle_name(world.map(), Some(door)).into();
    }
    if let PilotState::AtTraversal { traversal, end, .. } = bot.state {
        let (name, kind) = (traversal_name(world, traversal), world.traversal_kind(traversal));
        answer["traversal"] = json!({ "name": name, "kind": kind, "end": point(end) });
    }
    answer
}

fn state_name(state: PilotState) -> &'static str {
    match state {
        PilotState::Idle => "idle",
        PilotState::Direct => "direct",
        PilotState::Waiting => "waiting",
        PilotState::Following => "following",
        PilotState::AtDoor { .. } => "at_door",
        PilotState::Arrived => "arrived",
        PilotState::Approaching => "approaching",
        PilotState::CutOff => "cut_off",
        PilotState::GaveUp => "gave_up",
        PilotState::Escaping => "escaping",
        PilotState::Stuck => "stuck",
        PilotState::Queuing => "queuing",
        PilotState::AtTraversal { .. } => "at_traversal",
        PilotState::Fleeing => "fleeing",
        _ => "unknown",
    }
}
