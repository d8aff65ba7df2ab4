//! Runs a crowd of flyers and walkers, while the world goes on changing.

use navbake_runtime::{BotOptions, Crowd, Field, FieldRequest, Metric, PilotState, Target, World};

use crate::dice::Dice;
use crate::log::{Log, Outcome};
use crate::{answers, changes};

const TICKS: u32 = 600;
const TICK_SECONDS: f32 = 1.0 / 30.0;
const BOTS_PER_AGENT: u32 = 30;

pub fn play(world: &mut World, dice: &mut Dice) -> Outcome {
    let (mut log, mut crowd) = (Log::new("crowd"), gather(world, dice)?);
    let (mut arrivals, mut rides) = (0, 0);
    for tick in 0..TICKS {
        if tick % 100 == 50 {
            world.add(changes::shape(dice)?)?;
        }
        crowd.tick(world, TICK_SECONDS);
        log.add((world.state_hash(), crowd.state_hash()));
        for bot in Vec::from_iter(crowd.bots()) {
            match bot.state {
                PilotState::AtDoor { door, .. } => world.open(door)?,
                PilotState::AtTraversal { end, .. } => {
                    crowd.place(bot.id, end, [0.0; 3])?;
                    rides += 1;
                }
                PilotState::Arrived if dice.one_in(30) => {
                    let agent = crowd.bot_options(bot.id).ok_or("no such bot")?.agent;
                    let agent = world.map().agents().nth(agent.index()).ok_or("no such agent")?;
                    crowd.set_target(bot.id, dice.free_point(world, &agent))?;
                    arrivals += 1;
                }
                _ => {}
            }
        }
    }
    log.finish(&[("bots", crowd.len()), ("arrivals", arrivals), ("rides", rides)])
}

/// A third of the bots follow a field, a third meet at one point, and the rest go their own ways.
fn gather(world: &World, dice: &mut Dice) -> Outcome<Crowd> {
    let mut crowd = Crowd::new();
    for agent in world.map().agents() {
        let mut field = Field::new();
        field.run(world, &FieldRequest::new(agent.id, Metric::Metres), &[dice.free_point(world, &agent)])?;
        let (field, meeting) = (crowd.add_field(field), dice.free_point(world, &agent));
        for number in 0..BOTS_PER_AGENT {
            let mut options =
                BotOptions::new(agent.id).speed(dice.between(1.5, 4.0)).radius(agent.radius.max(0.1));
            (options.pilot.doors, options.pilot.costs, options.pilot.may_use) = answers::permits(dice)?;
            options.pilot.turn_radius = if dice.one_in(2) { 1.0 } else { 0.0 };
            let bot = crowd.add(world, options, dice.free_point(world, &agent))?;
            let target = match number % 3 {
                0 => Target::Field(field),
                1 => Target::Point(meeting),
                _ => Target::Point(dice.free_point(world, &agent)),
            };
            crowd.set_target(bot, target)?;
        }
    }
    Ok(crowd)
}
