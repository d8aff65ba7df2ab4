//! The crowd as a game sees it: its bots, its fields and its tick.

use std::fmt;

use super::member::Member;
use super::terms::{Bot, BotId, BotOptions, CrowdError, CrowdOptions, FieldId, Slots, Target, checked};
use super::tick::Stages;
use crate::field::Field;
use crate::space::Waypoint;
use crate::state_hash::StateHasher;
use crate::world::World;

/// A longer tick is taken in steps of at most this many seconds, and in at most so many of them.
const LONGEST_STEP: f32 = 0.1;
const MOST_STEPS: f32 = 100.0;

/// The default budget is this, and a node for each bot.
const BASE_BUDGET: u32 = 500;

/// Bots that find their ways and avoid each other. A game fills it, and ticks it once a frame.
///
/// ```no_run
/// # use navbake_runtime::{BotOptions, Crowd, Map, World};
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let map = Map::open("house.navmap")?;
/// # let (world, guard) = (World::new(&map), map.agent("guard").ok_or("no such agent")?);
/// let mut crowd = Crowd::new();
/// let bot = crowd.add(&world, BotOptions::new(guard).speed(2.0), [5.0, 0.0, 12.0])?;
/// crowd.set_target(bot, [8.2, 0.0, 4.8])?;
/// loop {
///     crowd.tick(&world, 1.0 / 60.0);
///     for bot in crowd.bots() {
///         println!("{:?} at {:?}", bot.state, bot.position);
///     }
/// }
/// # }
/// ```
///
/// The same calls give the same results, on any number of threads. Once it has seen its busiest tick and its
/// largest searches, a tick allocates nothing.
#[derive(Default)]
pub struct Crowd {
    /// Can be changed at any time.
    pub options: CrowdOptions,
    members: Slots<Member>,
    fields: Slots<Field>,
    stages: Stages,
}

impl Crowd {
    /// A crowd with nobody in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a bot that stands still and has no target. The first tick snaps one that the crowd moves.
    pub fn add(
        &mut self,
        world: &World,
        options: BotOptions,
        position: [f32; 3],
    ) -> Result<BotId, CrowdError> {
        options.check()?;
        let agent = world.map().agents().nth(options.agent.index()).ok_or(CrowdError::UnknownAgent)?;
        let member = Member::new(&agent, options, checked("position", position)?, self.members.next_index());
        let key = self.members.insert(member);
        self.stages.show(key.index, self.members.get(key));
        Ok(BotId(key))
    }

    /// Takes a bot out, with any request that it has made.
    pub fn remove(&mut self, bot: BotId) -> Result<(), CrowdError> {
        let mut member = self.members.remove(bot.0).ok_or(CrowdError::UnknownBot)?;
        member.mind.pilot.stop(&mut self.stages.scheduler);
        self.stages.show(bot.0.index, None);
        Ok(())
    }

    /// Sends a bot to a point, down a field, or nowhere. Calling this every tick is cheap.
    pub fn set_target(&mut self, bot: BotId, target: impl Into<Target>) -> Result<(), CrowdError> {
        let target = target.into();
        match target {
            Target::None => {}
            Target::Point(point) => _ = checked("target", point)?,
            Target::Field(field) => _ = self.field(field).ok_or(CrowdError::UnknownField)?,
        }
        self.members.get_mut(bot.0).ok_or(CrowdError::UnknownBot)?.set_target(target);
        Ok(())
    }

    /// Tells where a body is and how it moves. For a bot that the crowd moves, that is a teleport or a shove.
    ///
    /// This also carries a bot that is [at a traversal](crate::PilotState::AtTraversal). It stays wherever it is
    /// put, in free space or not, and goes on once that is the far end.
    pub fn place(&mut self, bot: BotId, position: [f32; 3], velocity: [f32; 3]) -> Result<(), CrowdError> {
        let (position, velocity) = (checked("position", position)?, checked("velocity", velocity)?);
        let member = self.members.get_mut(bot.0).ok_or(CrowdError::UnknownBot)?;
        member.place(position, velocity);
        self.stages.show(bot.0.index, Some(member));
        Ok(())
    }

    /// A bot's options. `None` for a stale handle.
    pub fn bot_options(&self, bot: BotId) -> Option<&BotOptions> {
        self.members.get(bot.0).map(|member| &member.options)
    }

    /// Changes a bot's options. It keeps its place, its velocity and its target.
    pub fn set_bot_options(
        &mut self,
        world: &World,
        bot: BotId,
        options: BotOptions,
    ) -> Result<(), CrowdError> {
        options.check()?;
        let agent = world.map().agents().nth(options.agent.index()).ok_or(CrowdError::UnknownAgent)?;
        let member = self.members.get_mut(bot.0).ok_or(CrowdError::UnknownBot)?;
        member.set_options(&agent, options, bot.0.index);
        self.stages.show(bot.0.index, Some(member));
        Ok(())
    }

    /// One bot. `None` for a stale handle.
    pub fn bot(&self, bot: BotId) -> Option<Bot> {
        self.members.get(bot.0).map(|member| member.report(bot))
    }

    /// Every bot, in the order of their handles.
    pub fn bots(&self) -> impl Iterator<Item = Bot> {
        self.members.iter().map(|(key, member)| member.report(BotId(key)))
    }

    /// The corners still ahead of a bot, for debug drawing. Empty unless it is following a path.
    pub fn waypoints(&self, bot: BotId) -> &[Waypoint] {
        self.members.get(bot.0).map_or(&[], |member| member.mind.pilot.waypoints())
    }

    /// The number of bots.
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Whether there are no bots.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Takes a field that any number of bots can then have as their target.
    pub fn add_field(&mut self, field: Field) -> FieldId {
        FieldId(self.fields.insert(field))
    }

    /// Gives a field back. The bots that followed it stand idle.
    pub fn remove_field(&mut self, field: FieldId) -> Result<Field, CrowdError> {
        self.fields.remove(field.0).ok_or(CrowdError::UnknownField)
    }

    /// One of the crowd's fields. `None` for a stale handle.
    pub fn field(&self, field: FieldId) -> Option<&Field> {
        self.fields.get(field.0)
    }

    /// The same, to spread it anew. The crowd never does that itself.
    pub fn field_mut(&mut self, field: FieldId) -> Option<&mut Field> {
        self.stages.field_edits += 1;
        self.fields.get_mut(field.0)
    }

    /// A hash of the crowd, for machines that play in lockstep to compare. It is the same on every platform.
    ///
    /// It covers the time that has passed, all options, and each bot as [`Self::bot`] and [`Self::waypoints`] tell
    /// of it. Of a field, it covers the request, the sources and how far it has spread. A difference in what a bot
    /// only has in mind shows once it acts on that. The number can change from release to release.
    pub fn state_hash(&self) -> u64 {
        let CrowdOptions { budget } = &self.options;
        let mut hasher = StateHasher::default();
        hasher.add(budget).add(&self.stages.clock.to_bits()).add(&self.members).add(&self.fields).finish()
    }

    /// Lets `seconds` pass. A time that is not over 0 does nothing.
    ///
    /// More than 0.1 is taken in several steps, and more than 10 counts as 10.
    pub fn tick(&mut self, world: &World, seconds: f32) {
        self.tick_on(world, seconds, |_| {});
    }

    /// Like [`Self::tick`], with the same result, but on the game's threads.
    ///
    /// `spread` is handed some work. It should call that on as many threads as it likes, and return when they
    /// all have. The calls share the work out among themselves, and the crowd does any that is left.
    ///
    /// ```
    /// # fn frame(crowd: &mut navbake_runtime::Crowd, world: &navbake_runtime::World) {
    /// crowd.tick_on(world, 1.0 / 60.0, |work| {
    ///     std::thread::scope(|threads| {
    ///         threads.spawn(work);
    ///         work();
    ///     });
    /// });
    /// # }
    /// ```
    pub fn tick_on(&mut self, world: &World, seconds: f32, mut spread: impl FnMut(&(dyn Fn() + Sync))) {
        if seconds.is_nan() || seconds < f32::EPSILON {
            return;
        }
        let steps = (seconds / LONGEST_STEP).ceil().min(MOST_STEPS);
        let budget = self.options.budget.unwrap_or(BASE_BUDGET + self.len() as u32);
        for _ in 0..steps as u32 {
            let seconds = (seconds / steps).min(LONGEST_STEP);
            self.stages.run(world, (&mut self.members.values, &self.fields), seconds, budget, &mut spread);
        }
    }
}

impl fmt::Debug for Crowd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Crowd").field("bots", &self.len()).finish_non_exhaustive()
    }
}
