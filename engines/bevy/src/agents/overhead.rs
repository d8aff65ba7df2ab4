//! A bot that closes in arrives on the ground under a target in the air. For a game, it has not caught that.

use navbake_runtime::{Bot, BotOptions, Map, PathRequest, Target};

use crate::world::Loaded;

/// How far over a bot's position a target can be for it to have arrived there.
pub(super) fn upward_reach(map: &Map, options: &BotOptions) -> f32 {
    let agent = map.agents().find(|agent| agent.id == options.agent);
    let height = agent.map_or(0.0, |agent| agent.walker.map_or(agent.radius, |walker| walker.height));
    height + options.pilot.arrive_distance
}

#[inline]
pub(super) fn is_target_overhead(bot: &Bot, reach: f32, loaded: &Loaded) -> bool {
    let Target::Point(target) = bot.target else { return false };
    target[1] - bot.position[1] > reach && !has_way(bot, target, loaded)
}

/// The last of a queue on a staircase has arrived too.
#[cold]
fn has_way(bot: &Bot, target: [f32; 3], loaded: &Loaded) -> bool {
    let Some(BotOptions { agent, pilot, .. }) = loaded.crowd.bot_options(bot.id).cloned() else {
        return false;
    };
    let request = PathRequest::new(agent, bot.position, target);
    loaded.world.is_reachable(&request.doors(pilot.doors).may_use(pilot.may_use).costs(pilot.costs))
}
