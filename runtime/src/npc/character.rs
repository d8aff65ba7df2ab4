//! A whole NPC, put together from the pieces: it wanders, chases or flees.

use std::f32::consts::SQRT_2;

use glam::Vec3;

use super::roam::square_width;
use super::{Cooldown, NpcOptions, Roam, Temper, Wander};
use crate::field::Field;
use crate::field::Walking;
use crate::map::TraversalId;
use crate::query::{Recheck, locate};
use crate::space::OpenSpace;
use crate::walk::{Ground, Square};
use crate::world::{Revision, World};

/// The most squares that one update crosses, so that a long pause costs no more than a short one.
const MAX_MOVES: usize = 64;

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
    /// It waits at the start of a traversal. The game carries it over, and calls [`Npc::set_position`].
    #[non_exhaustive]
    AtTraversal {
        /// Which one.
        traversal: TraversalId,
        /// Its end, in metres.
        landing: [f32; 3],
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
    roam: Roam,
    /// The seconds that it still stands before its next stroll.
    resting: f32,
    attacks: Cooldown,
}

impl Npc {
    /// An NPC with its feet, and its home, at `position`.
    pub fn new(options: NpcOptions, position: [f32; 3], seed: u64) -> Self {
        let wander = Wander::new(options.wander_range, seed);
        let roam = Roam::new(position, options.roam_radius.unwrap_or(0.0), seed);
        Self {
            options,
            position,
            moving: None,
            revision: Revision::default(),
            wander,
            roam,
            resting: 0.0,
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
        self.roam.interrupt();
    }

    /// The middle of where it roams. If it cannot find the way back after a chase, it settles where it is.
    pub fn home(&self) -> [f32; 3] {
        self.roam.home
    }

    /// Moves its home.
    pub fn set_home(&mut self, home: [f32; 3]) {
        self.roam.home = home;
        self.roam.interrupt();
    }

    /// Lives for `seconds`. `field` is a walker's field around `player`; with any other the NPC stands.
    pub fn update(&mut self, world: &World, field: &Field, player: [f32; 3], seconds: f32) -> NpcAction {
        let Some((space, distances)) = &field.on_foot(world) else { return NpcAction::Standing };
        let Some(mut ground) = Ground::of(space) else { return NpcAction::Standing };
        self.turn_back_if_blocked(world, space);
        self.resting = (self.resting - seconds.max(0.0)).max(0.0);
        let action =
            self.walk(world, &mut ground, distances, player, (self.options.speed * seconds).max(0.0));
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
        player: [f32; 3],
        mut metres: f32,
    ) -> NpcAction {
        let mut action = NpcAction::Standing;
        for _ in 0..MAX_MOVES {
            let next = match self.moving {
                Some(unfinished) => unfinished,
                None => match self.decide(world, ground, distances, player) {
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

    fn decide(
        &mut self,
        world: &World,
        ground: &mut Ground,
        distances: &Walking,
        player: [f32; 3],
    ) -> Decision {
        let Some(square) = locate(ground, world, self.position) else {
            return Decision::Stay(NpcAction::Standing);
        };
        let from = ground.centre(square);
        // After a push or a spawn, it first goes to the centre of its square.
        if from != self.position {
            return Decision::Go(Move { from, to: from, action: NpcAction::Wandering });
        }
        let (next, action) = self.choose(ground, distances, square, player);
        match (next, action) {
            (Some(next), _) => Decision::Go(Move { from, to: ground.centre(next), action }),
            (None, NpcAction::Attacking { .. }) => Decision::Stay(action),
            (None, NpcAction::Chasing) => Decision::Stay(wait_to_cross(world, ground, distances, square)),
            (None, _) => Decision::Stay(NpcAction::Standing),
        }
    }

    /// The square that its temper sends it to, if any, and why.
    fn choose(
        &mut self,
        ground: &mut Ground,
        distances: &Walking,
        square: Square,
        player: [f32; 3],
    ) -> (Option<Square>, NpcAction) {
        let notice = self.in_squares(ground, self.options.notice_distance);
        let near = distances.squares_away(square).filter(|&squares| squares < notice);
        let reaction = match (self.options.temper, near) {
            (Temper::Hostile, Some(squares))
                if self.can_attack(ground, distances, (square, squares), player) =>
            {
                (None, NpcAction::Attacking { direction: [0.0; 3] })
            }
            (Temper::Hostile, Some(_)) => (distances.downhill(ground, square), NpcAction::Chasing),
            (Temper::Timid, Some(_)) => (distances.uphill(ground, square), NpcAction::Fleeing),
            _ => return (self.stroll(ground, distances, square), NpcAction::Wandering),
        };
        self.roam.interrupt();
        reaction
    }

    /// Whether it is near enough, at a square that is `squares` from the field's source.
    fn can_attack(
        &self,
        ground: &Ground,
        distances: &Walking,
        (square, squares): (Square, f32),
        player: [f32; 3],
    ) -> bool {
        // Mud does not shorten its arm.
        let range = self.in_squares(ground, self.options.attack_distance);
        if squares > range * distances.rate(square) {
            return false;
        }
        if !self.options.is_in_metres && !distances.is_priced() {
            return true;
        }
        // A field that closes in can start well short of the player, and a teleport can be free. So the gap itself
        // is measured too: from the nearest point between feet and head. The player may be off the centre of a square.
        let (feet, player) = (Vec3::from(self.position), Vec3::from(player));
        let head = feet.y + ground.gait.height * ground.space.layout.voxel_size as f32;
        let gap = player.distance(feet.with_y(player.y.min(head).max(feet.y)));
        let range = if self.options.is_in_metres {
            self.options.attack_distance
        } else {
            // A diagonal step counts as one square.
            range * SQRT_2 * square_width(ground)
        };
        gap <= range + square_width(ground)
    }

    /// The next square of one that has not noticed the player, or does not care.
    fn stroll(&mut self, ground: &mut Ground, distances: &Walking, square: Square) -> Option<Square> {
        // A timid one that strolled towards the player would only be chased off again.
        let is_timid = self.options.temper == Temper::Timid;
        let nearest = if is_timid { self.in_squares(ground, self.options.notice_distance) } else { 0.0 };
        let Some(radius) = self.options.roam_radius else {
            let farthest = self.in_squares(ground, self.options.wander_range as f32);
            self.wander.keep_between(nearest.ceil() as u32, farthest as u32);
            return self.wander.step(ground, distances, square);
        };
        if self.resting > 0.0 {
            return None;
        }
        self.roam.radius = radius;
        let next = self.roam.step(ground, square, &|ground, from, direction| {
            let next = distances.neighbours(ground, from)[direction]?;
            distances.squares_away(next).is_none_or(|squares| squares >= nearest).then_some(next)
        });
        if next.is_none() {
            self.resting = self.roam.random_share() * self.options.rest;
        }
        next
    }

    /// One of the options' distances, in squares.
    fn in_squares(&self, ground: &Ground, distance: f32) -> f32 {
        if self.options.is_in_metres { distance / square_width(ground) } else { distance }
    }
}

/// What a chaser does that has no square to go to.
fn wait_to_cross(world: &World, ground: &Ground, distances: &Walking, square: Square) -> NpcAction {
    // The field can be stale, so the world is asked whether the hop is still there.
    let hop = distances.hop_from(square).filter(|_| !distances.is_outward());
    hop.and_then(|hop| world.hop_between(ground.space, hop.id, [hop.from.position, hop.to.position])).map_or(
        NpcAction::Standing,
        |hop| NpcAction::AtTraversal { traversal: hop.id, landing: hop.to.position },
    )
}
