//! Strolling about on a field.

use crate::field::Field;
use crate::field::Walking;
use crate::query::locate;
use crate::random::Random;
use crate::walk::{DIRECTIONS, Ground, Square};
use crate::world::World;

/// Off the field, a stroll keeps its heading for this many squares on average.
const STRIDE: u64 = 5;
/// How many distances are picked, for one step, before it takes any neighbour.
const PICKS: usize = 4;

/// Picks a distance, walks to a cell that has it through shuffled neighbours, and picks again.
///
/// So it gathers around the field's sources; [`Roam`](crate::Roam) does not. Where the field has no
/// distance, past its limit or behind a door, it strolls on at random.
#[derive(Debug, Clone)]
pub struct Wander {
    random: Random,
    /// The distances that it picks from.
    nearest: u32,
    farthest: u32,
    goal: Option<u32>,
    /// The direction of the last step.
    heading: usize,
}

impl Wander {
    /// It picks distances from 0 to `range` cells. The same seed gives the same walk.
    pub fn new(range: u32, seed: u64) -> Self {
        let mut random = Random::new(seed);
        Self { heading: (random.next() % 8) as usize, random, nearest: 0, farthest: range, goal: None }
    }

    /// The centre of the next cell for a walker at `position`. Call it each time that one is reached.
    ///
    /// `None` if no move is possible, or if the field is not a walker's.
    #[must_use]
    pub fn next(&mut self, world: &World, field: &Field, position: [f32; 3]) -> Option<[f32; 3]> {
        let (space, distances) = &field.on_foot(world)?;
        let mut ground = Ground::of(space)?;
        let square = locate(&mut ground, world, position)?;
        self.step(&mut ground, distances, square).map(|next| ground.centre(next))
    }

    /// Picks only distances between these from now on, in squares.
    pub(super) fn keep_between(&mut self, nearest: u32, farthest: u32) {
        self.nearest = nearest.min(farthest);
        self.farthest = farthest;
        self.goal = self.goal.filter(|goal| (self.nearest..=farthest).contains(goal));
    }

    pub(super) fn step(
        &mut self,
        ground: &mut Ground,
        distances: &Walking,
        square: Square,
    ) -> Option<Square> {
        let neighbours = distances.neighbours(ground, square);
        let order = self.shuffled();
        let mut open = order.into_iter().filter(|&direction| neighbours[direction].is_some());
        let chosen = match distances.squares_away(square) {
            Some(here) => self.seek(
                here,
                order.map(|way| (way, neighbours[way].and_then(|next| distances.squares_away(next)))),
            ),
            None => {
                self.goal = None;
                let goes_on =
                    neighbours[self.heading].is_some() && !self.random.next().is_multiple_of(STRIDE);
                goes_on.then_some(self.heading)
            }
        };
        // At a wall any way will do: one that only veered would slide along it, and all would end up there.
        let is_at_wall = neighbours[self.heading].is_none();
        let is_onward = |way: &usize| is_at_wall || DIRECTIONS[*way].dot(DIRECTIONS[self.heading]) >= 0;
        self.heading = chosen.or_else(|| open.clone().find(is_onward)).or_else(|| open.next())?;
        neighbours[self.heading]
    }

    /// The first direction whose distance is nearer to the goal, which is picked anew if there is none.
    fn seek(&mut self, here: f32, ways: [(usize, Option<f32>); 8]) -> Option<usize> {
        let choices = u64::from(self.farthest - self.nearest) + 1;
        for _ in 0..PICKS {
            let goal = *self.goal.get_or_insert_with(|| self.nearest + (self.random.next() % choices) as u32);
            let gap = |distance: f32| (distance - goal as f32).abs();
            for (way, there) in ways {
                if there.is_some_and(|there| gap(there) < gap(here)) {
                    return Some(way);
                }
            }
            self.goal = None;
        }
        None
    }

    /// The eight directions in a random order (Fisher-Yates).
    fn shuffled(&mut self) -> [usize; 8] {
        let mut order = std::array::from_fn(|index| index);
        for last in (1..8).rev() {
            order.swap(last, (self.random.next() % (last as u64 + 1)) as usize);
        }
        order
    }
}
