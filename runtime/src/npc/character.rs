//! A whole NPC, put together from the pieces: it wanders, chases or flees.

use glam::Vec3;

use super::{Cooldown, Wander};
use crate::field::Field;
use crate::field::Walking;
use crate::query::{Recheck, locate};
use crate::space::OpenSpace;
use crate::walk::{Ground, Square};
use crate::world::{Revision, World};

/// The most squares that one update crosses, so that a long pause costs no more than a short one.
const MAX_MOVES: usize = 64;

/// What an NPC does when the player is near.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Temper {
    /// It goes on wandering.
    #[default]
    Friendly,
    /// It closes in and attacks.
    Hostile,
    /// It flees.
    Timid,
}

/// How an NPC behaves. Distances are in cells along the field, whatever its metric.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct NpcOptions {
    /// What it does when the player is near.
    pub temper: Temper,
    /// In metres a second. By default 1.5.
    pub speed: f32,
    /// It wanders to distances from 0 to this many cells. By default 14.
    pub wander_range: u32,
    /// It notices the player nearer than this many cells. By default 5.
    pub notice_distance: f32,
    /// It stops and attacks this many cells away. By default 2.
    pub attack_distance: f32,
    /// The seconds between attacks. By default 0.5.
    pub attack_interval: f32,
}

impl NpcOptions {
    /// The defaults for a temper.
    pub fn new(temper: Temper) -> Self {
        Self {
            temper,
            speed: 1.5,
            wander_range: 14,
            notice_distance: 5.0,
            attack_distance: 2.0,
            attack_interval: 0.5,
        }
    }
}

/// What an NPC did in one update.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum NpcAction {
    /// It has nowhere to go, or is waiting for its next attack.
    Standing,
    /// It is strolling.
    Wandering,
    /// It is closing in.
    Chasing,
    /// It is running away.
    Fleeing,
    /// It attacks now.
    #[non_exhaustive]
    Attacking {
        /// A unit vector to the player, or all zeros if both are at one point.
        direction: [f32; 3],
    },
}

/// A move from one square to the next.
#[derive(Debug, Clone, Copy)]
struct Move {
    from: [f32; 3],
    to: [f32; 3],
    action: NpcAction,
}

/// What an NPC does next, from where it stands.
enum Decision {
    Go(Move),
    Stay(NpcAction),
}

/// A walker that reads the field around the player, and goes from the centre of one cell to the next.
///
/// It searches nothing and allocates nothing. The same seed and the same updates give the same walk.
#[derive(Debug, Clone)]
pub struct Npc {
    /// Can be changed at any time.
    pub options: NpcOptions,
    position: [f32; 3],
    moving: Option<Move>,
    /// The state of the world in which the move is known to be open.
    revision: Revision,
    wander: Wander,
    attacks: Cooldown,
}

impl Npc {
    /// An NPC with its feet at `position`.
    pub fn new(options: NpcOptions, position: [f32; 3], seed: u64) -> Self {
        let wander = Wander::new(options.wander_range, seed);
        Self {
            options,
            position,
            moving: None,
            revision: Revision::default(),
            wander,
            attacks: Cooldown::new(),
        }
    }

    /// Where its feet are.
    pub fn position(&self) -> [f32; 3] {
        self.position
    }

    /// Puts it somewhere else, as after a push. It goes on from the nearest cell.
    pub fn set_position(&mut self, position: [f32; 3]) {
        self.position = position;
        self.moving = None;
    }

    /// Lives for `seconds`. `field` is a walker's field around `player`; with any other the NPC stands.
    pub fn update(&mut self, world: &World, field: &Field, player: [f32; 3], seconds: f32) -> NpcAction {
        let Some((space, distances)) = &field.on_foot(world) else { return NpcAction::Standing };
        let Some(mut ground) = Ground::of(space) else { return NpcAction::Standing };
        self.turn_back_if_blocked(world, space);
        let action = self.walk(world, &mut ground, distances, (self.options.speed * seconds).max(0.0));
        let is_in_range = matches!(action, NpcAction::Attacking { .. });
        if self.attacks.tick(seconds, is_in_range, self.options.attack_interval) {
            let direction = (Vec3::from(player) - Vec3::from(self.position)).normalize_or_zero();
            NpcAction::Attacking { direction: direction.into() }
        } else if is_in_range {
            NpcAction::Standing
        } else {
            action
        }
    }

    /// A door that shuts in its face sends it back to the square that it came from.
    fn turn_back_if_blocked(&mut self, world: &World, space: &OpenSpace) {
        let recheck = Recheck::catching_up(world, &mut self.revision);
        if let Some(Move { from, to, .. }) = &mut self.moving
            && recheck.is_needed()
            && !recheck.is_route_open(space, &[*from, *to])
        {
            *to = *from;
        }
    }

    /// Goes up to `metres`, deciding anew at each centre that it passes. Returns what it did last.
    fn walk(
        &mut self,
        world: &World,
        ground: &mut Ground,
        distances: &Walking,
        mut metres: f32,
    ) -> NpcAction {
        let mut action = NpcAction::Standing;
        for _ in 0..MAX_MOVES {
            let next = match self.moving {
                Some(unfinished) => unfinished,
                None => match self.decide(world, ground, distances) {
                    Decision::Go(next) => next,
                    Decision::Stay(action) => return action,
                },
            };
            let (here, there) = (Vec3::from(self.position), Vec3::from(next.to));
            if here.distance(there) > metres {
                self.position = here.move_towards(there, metres).into();
                self.moving = Some(next);
                return next.action;
            }
            metres -= here.distance(there);
            self.position = next.to;
            self.moving = None;
            action = next.action;
        }
        action
    }

    fn decide(&mut self, world: &World, ground: &mut Ground, distances: &Walking) -> Decision {
        let Some(square) = locate(ground, world, self.position) else {
            return Decision::Stay(NpcAction::Standing);
        };
        let from = ground.centre(square);
        // After a push or a spawn, it first goes to the centre of its square.
        if from != self.position {
            return Decision::Go(Move { from, to: from, action: NpcAction::Wandering });
        }
        let (next, action) = self.choose(ground, distances, square);
        match (next, action) {
            (Some(next), _) => Decision::Go(Move { from, to: ground.centre(next), action }),
            (None, NpcAction::Attacking { .. }) => Decision::Stay(action),
            (None, _) => Decision::Stay(NpcAction::Standing),
        }
    }

    /// The square that its temper sends it to, if any, and why.
    fn choose(
        &mut self,
        ground: &mut Ground,
        distances: &Walking,
        square: Square,
    ) -> (Option<Square>, NpcAction) {
        let near = distances.squares_away(square).filter(|&squares| squares < self.options.notice_distance);
        // A timid one that strolled towards the player would only be chased off again.
        let is_timid = self.options.temper == Temper::Timid;
        let nearest = if is_timid { self.options.notice_distance.ceil() as u32 } else { 0 };
        self.wander.keep_between(nearest, self.options.wander_range);
        match (self.options.temper, near) {
            (Temper::Hostile, Some(squares)) if squares <= self.options.attack_distance => {
                (None, NpcAction::Attacking { direction: [0.0; 3] })
            }
            (Temper::Hostile, Some(_)) => (distances.downhill(ground, square), NpcAction::Chasing),
            (Temper::Timid, Some(_)) => (distances.uphill(ground, square), NpcAction::Fleeing),
            _ => (self.wander.step(ground, distances, square), NpcAction::Wandering),
        }
    }
}
