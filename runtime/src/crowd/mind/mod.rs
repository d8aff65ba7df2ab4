//! One bot's decision: from its pilot's steering, through manners and avoidance, to a velocity.

mod aside;
mod cruising;
mod deciding;
mod dodging;
mod downhill;
mod evasion;
mod gathering;
mod guidance;
mod moment;
mod queuing;
mod rank;
mod rivalry;
mod roles;
mod turning;
mod way;

use glam::Vec3;

use self::aside::Aside;
use self::downhill::Downhill;
use self::evasion::Evasion;
use self::gathering::Gathering;
pub use self::moment::{Moment, Situation, Tick};
use self::queuing::Queuing;
use self::rank::Insistence;
pub use self::rank::unsteered;
use self::rivalry::Rivalry;
pub use self::turning::turned;
use super::avoidance::Solver;
use super::narrows::Stretch;
use super::terms::{BotOptions, Slots, Target};
use crate::field::Field;
use crate::pilot::{Pilot, PilotState, Progress};
use crate::space::{Costs, Traversals};

/// A bot is stalled after this many seconds without progress.
const STALL: f32 = 3.0;
/// It then seeks a new path, or after this many if it is a wall that holds it up.
const RETRY: f32 = 0.5;
/// Among others, its velocity follows the chosen one with a lag of this many seconds, which damps dithering.
const VELOCITY_LAG: f32 = 0.1;

#[derive(Default)]
pub struct Decision {
    pub velocity: Vec3,
    /// The seconds with which its velocity trails that one.
    pub lag: f32,
    /// Where to turn to.
    pub facing: Option<Vec3>,
    /// Whether it holds for two intervals, since the bot goes steadily on.
    pub is_cruising: bool,
    /// Whether it stands at a traversal, and has its turn there.
    pub boards: bool,
}

/// Memory that the bots of one batch use in turn.
#[derive(Default)]
pub struct Scratch {
    solver: Solver,
    stretch: Stretch,
    points: Vec<Vec3>,
}

/// Its fields stay in this order, so that those which a game touches in every tick lie together.
#[repr(C)]
pub struct Mind {
    target: Target,
    /// The point that the target was at for the last decision.
    heeded: Vec3,
    pub state: PilotState,
    pub queuing: Queuing,
    pub pilot: Pilot,
    downhill: Downhill,
    gathering: Gathering,
    aside: Aside,
    insistence: Insistence,
    rivalry: Rivalry,
    evasion: Evasion,
    is_chasing: bool,
    progress: Progress,
    /// Since it last decided.
    has_met_wall: bool,
    /// Where and when it last decided.
    last: Option<(Vec3, f64)>,
    /// Whom it is making way for.
    yields_to: Option<u32>,
}

impl Mind {
    pub fn new(options: &BotOptions, index: u32) -> Self {
        Self {
            target: Target::None,
            heeded: Vec3::ZERO,
            state: PilotState::Idle,
            queuing: Queuing::default(),
            pilot: Pilot::in_crowd(options.agent, options.pilot.clone(), index),
            downhill: Downhill::default(),
            gathering: Gathering::default(),
            aside: Aside::default(),
            insistence: Insistence::default(),
            rivalry: Rivalry::default(),
            evasion: Evasion::default(),
            is_chasing: false,
            progress: Progress::default(),
            has_met_wall: false,
            last: None,
            yields_to: None,
        }
    }

    pub fn target(&self) -> Target {
        self.target
    }

    /// The costs and the traversals that it goes by. On a field those are the field's, unless it has costs of
    /// its own.
    #[inline]
    pub fn permits<'a>(
        &self,
        options: &'a BotOptions,
        fields: &'a Slots<Field>,
    ) -> (&'a Costs, &'a Traversals) {
        let own = &options.pilot;
        if let Target::Field(id) = self.target
            && let Some(request) = fields.get(id.0).and_then(Field::request)
        {
            return (if own.costs.is_empty() { &request.costs } else { &own.costs }, &request.may_use);
        }
        (&own.costs, &own.may_use)
    }

    /// Hands the pilot of a bot at a traversal the point that it is now sent to.
    pub fn heed_target(&mut self) {
        if let Target::Point(point) = self.target {
            self.pilot.set_target(point);
        }
    }

    /// Starts afresh where a traversal has left the bot.
    pub fn land(&mut self) {
        self.state = PilotState::Waiting;
        self.queuing.land();
        self.downhill = Downhill::default();
        self.insistence = Insistence::default();
        self.progress = Progress::default();
        self.last = None;
    }

    /// True if it is another target, and not one that has only drifted by up to twice `radius`.
    #[inline]
    pub fn set_target(&mut self, target: Target, radius: f32) -> bool {
        let before = std::mem::replace(&mut self.target, target);
        if let (Target::Point(_), Target::Point(point)) = (before, target) {
            let drift = if self.state == PilotState::Arrived { 0.0 } else { 2.0 * radius };
            return self.heeded.distance_squared(point.into()) > drift * drift;
        }
        if target != before {
            self.forget_way();
            self.is_chasing = false;
            self.rivalry = Rivalry::default();
            if let Target::Point(point) = target {
                self.heeded = point.into();
            }
        }
        target != before
    }

    fn forget_way(&mut self) {
        self.downhill = Downhill::default();
        self.pilot.clear_target();
    }

    pub fn is_stalled(&self) -> bool {
        let is_trying = matches!(
            self.state,
            PilotState::Direct | PilotState::Following | PilotState::Approaching | PilotState::Queuing
        );
        self.progress.waited > STALL
            || self.queuing.has_forfeited
            || (is_trying && self.rivalry.keeps_losing())
    }

    pub fn give_up(&mut self) {
        self.state = PilotState::Stuck;
        self.queuing.leave();
        self.rivalry = Rivalry::default();
        self.progress = Progress::default();
    }
}
