//! Strolling about a home, with no regard to the player.
//!
//! Each stroll is straight. It picks a line through where the walker stands, finds how far that is open each
//! way, and goes to a random point of it. This is hit-and-run sampling (Smith, "Efficient Monte Carlo
//! Procedures for Generating Points Uniformly Distributed over Bounded Regions", 1984), so the strolls end
//! evenly all over the ground. Walking until something is in the way would end most of them at a wall.

use glam::{Vec3, Vec3Swizzles};

use crate::map::AgentId;
use crate::query::locate;
use crate::random::Random;
use crate::walk::{DIRECTIONS, Ground, OPPOSITE, Square};
use crate::world::World;

/// The most squares of one stroll, which bounds the cost of planning it.
const LONGEST: u32 = 128;
/// A stroll of fewer metres looks like a twitch, and is taken only where `PICKS` tries find no longer one.
const SHORTEST: f32 = 1.0;
const PICKS: usize = 6;

/// Gives the square that a move in a direction leads to, if the walker may make it.
type Moves<'a> = &'a dyn Fn(&mut Ground, Square, usize) -> Option<Square>;

/// A straight walk.
#[derive(Debug, Clone, Copy, Default)]
struct Stroll {
    direction: usize,
    squares: u32,
}

/// Strolls in straight lines within a circle around a home. It needs no field, and runs no search.
///
/// From outside the circle it heads back. If no straight line gets it any nearer, it settles where it is.
#[derive(Debug, Clone)]
pub struct Roam {
    /// The middle of the circle. Can be changed at any time.
    pub home: [f32; 3],
    /// In metres, as seen from above. Can be changed at any time.
    pub radius: f32,
    random: Random,
    /// What is left of the present stroll.
    stroll: Option<Stroll>,
}

/// In metres.
pub fn square_width(ground: &Ground) -> f32 {
    (f64::from(ground.gait.square) * ground.space.layout.voxel_size) as f32
}

impl Roam {
    /// The same seed gives the same walk.
    pub fn new(home: [f32; 3], radius: f32, seed: u64) -> Self {
        Self { home, radius, random: Random::new(seed), stroll: None }
    }

    /// The centre of the next cell for a walker at `position`. Call it each time that one is reached.
    ///
    /// `None` once at the end of each stroll, which is the time to rest. Also if no move is possible, and for a
    /// flyer.
    #[must_use]
    pub fn next(&mut self, world: &World, agent: AgentId, position: [f32; 3]) -> Option<[f32; 3]> {
        let space = &world.space(agent)?;
        let mut ground = Ground::of(space)?;
        let square = locate(&mut ground, world, position)?;
        let next = self.step(&mut ground, square, &|ground, from, way| ground.neighbours(from)[way])?;
        Some(ground.centre(next))
    }

    /// Drops the present stroll.
    pub(super) fn interrupt(&mut self) {
        self.stroll = None;
    }

    /// From 0 to 1.
    pub(super) fn random_share(&mut self) -> f32 {
        self.random.fraction() as f32
    }

    pub(super) fn step(&mut self, ground: &mut Ground, square: Square, moves: Moves) -> Option<Square> {
        let stroll = match self.stroll.take() {
            Some(stroll) => stroll,
            None if self.is_within(ground, square) => self.pick(ground, square, moves),
            None => self.head_home(ground, square, moves),
        };
        let left = stroll.squares.checked_sub(1)?;
        let next = moves(ground, square, stroll.direction)?;
        self.stroll = Some(Stroll { squares: left, ..stroll });
        Some(next)
    }

    /// The metres from a square to the home, as seen from above.
    fn distance(&self, ground: &Ground, square: Square) -> f32 {
        (Vec3::from(ground.centre(square)) - Vec3::from(self.home)).xz().length()
    }

    fn is_within(&self, ground: &Ground, square: Square) -> bool {
        self.distance(ground, square) <= self.radius.max(square_width(ground))
    }

    fn pick(&mut self, ground: &mut Ground, square: Square, moves: Moves) -> Stroll {
        let mut longest = Stroll::default();
        for _ in 0..PICKS {
            let direction = (self.random.next() % DIRECTIONS.len() as u64) as usize;
            let ahead = self.open_squares(ground, square, direction, moves);
            let behind = self.open_squares(ground, square, OPPOSITE[direction], moves);
            let place = (self.random.next() % u64::from(ahead + behind + 1)) as u32;
            let stroll = if place <= ahead {
                Stroll { direction, squares: place }
            } else {
                Stroll { direction: OPPOSITE[direction], squares: place - ahead }
            };
            if stroll.squares as f32 * square_width(ground) >= SHORTEST {
                return stroll;
            }
            if stroll.squares > longest.squares {
                longest = stroll;
            }
        }
        longest
    }

    /// How many moves in a direction stay within the circle.
    fn open_squares(&self, ground: &mut Ground, mut square: Square, direction: usize, moves: Moves) -> u32 {
        for done in 0..LONGEST {
            match moves(ground, square, direction) {
                Some(next) if self.distance(ground, next) <= self.radius => square = next,
                _ => return done,
            }
        }
        LONGEST
    }

    /// The stroll that ends nearest to the home. If none gains anything, the home moves here.
    fn head_home(&mut self, ground: &mut Ground, start: Square, moves: Moves) -> Stroll {
        let mut best = Stroll::default();
        let mut least = self.distance(ground, start);
        for direction in 0..DIRECTIONS.len() {
            let mut square = start;
            for squares in 1..=LONGEST {
                let Some(next) = moves(ground, square, direction) else { break };
                let distance = self.distance(ground, next);
                if distance >= self.distance(ground, square) {
                    break;
                }
                if distance < least {
                    least = distance;
                    best = Stroll { direction, squares };
                }
                square = next;
            }
        }
        if best.squares == 0 {
            self.home = ground.centre(start);
        }
        best
    }
}
