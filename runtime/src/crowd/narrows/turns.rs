//! Lets bots into a narrow stretch in one direction at a time, as at roadworks.
//!
//! A bot gets its turn if nobody who has one comes against it, and nobody who would has waited longer. It may
//! also tag along with others who go its way, until they have had the stretch for a while. A bot has one turn
//! at most and waits only without one, so no ring of bots can wait for each other.
//!
//! Nobody tags along over a traversal. The next may only walk up to it while the one before is carried away.

use glam::Vec3;

use super::Stretch;
use crate::scheduler::Priority;

/// For this many seconds, more bots may follow the first while others wait.
const GREEN: f64 = 10.0;
/// A bot that waits asks again this often, in seconds.
const ASK_AGAIN: f64 = 0.25;

/// Times are on the crowd's clock.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Turn {
    /// Its way is wide.
    #[default]
    Needless,
    /// It has just found a stretch, and goes on until it hears.
    Asked {
        since: f64,
    },
    Refused {
        since: f64,
        ask_at: f64,
    },
    /// `since` is when the first of those that it follows got theirs.
    Granted {
        since: f64,
    },
}

/// How far a bot has got with the traversal at which it has its turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ride {
    None,
    /// It stands at the start until the far end is clear.
    Ready,
    /// It has told the game to carry it.
    Cleared,
    UnderWay,
}

/// One bot's interest in a stretch.
#[derive(Clone, Copy)]
pub struct Claim {
    pub bot: u32,
    pub turn: Turn,
    pub ride: Ride,
    pub priority: Priority,
    pub bounds: [Vec3; 2],
}

impl Claim {
    pub fn is_near(&self, other: &Self) -> bool {
        !(other.bounds[0].cmpgt(self.bounds[1]) | other.bounds[1].cmplt(self.bounds[0])).any()
    }

    /// Of two who wait, the one for whom this is less goes first.
    fn place(&self) -> Option<(std::cmp::Reverse<Priority>, f64, u32)> {
        match self.turn {
            Turn::Asked { since } | Turn::Refused { since, .. } => {
                Some((std::cmp::Reverse(self.priority), since, self.bot))
            }
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Turns {
    pub claims: Vec<Claim>,
}

impl Turns {
    /// Answers the claims that are due.
    pub fn decide<'a>(&mut self, now: f64, stretch_of: impl Fn(u32) -> Option<&'a Stretch>) {
        for index in 0..self.claims.len() {
            let since = match self.claims[index].turn {
                Turn::Asked { since } => since,
                Turn::Refused { since, ask_at } if ask_at <= now => since,
                _ => continue,
            };
            self.claims[index].turn = match self.admit(&self.claims[index], now, &stretch_of) {
                Some(since) => Turn::Granted { since },
                None => Turn::Refused { since, ask_at: now + ASK_AGAIN },
            };
        }
    }

    /// When the turn began that a claim gets or joins. `None` if it must wait.
    fn admit<'a>(
        &self,
        own: &Claim,
        now: f64,
        stretch_of: impl Fn(u32) -> Option<&'a Stretch>,
    ) -> Option<f64> {
        let stretch = stretch_of(own.bot)?;
        let (mut began, mut is_second) = (None, false);
        for other in &self.claims {
            if !own.is_near(other) || other.bot == own.bot {
                continue;
            }
            let runs_with = || {
                let theirs = stretch_of(other.bot)?;
                if !stretch.shares_an_end_with(theirs) {
                    return stretch.runs_with(theirs);
                }
                let follows = other.ride == Ride::UnderWay && stretch.passage == theirs.passage;
                (!follows).then_some(false)
            };
            if let Turn::Granted { since } = other.turn {
                match runs_with() {
                    Some(true) => began = Some(since.min(began.unwrap_or(since))),
                    Some(false) => return None,
                    None => {}
                }
            } else if other.place() < own.place() && runs_with() == Some(false) {
                if other.priority > own.priority {
                    return None;
                }
                is_second = true;
            }
        }
        match began {
            Some(began) if !is_second || now - began < GREEN => Some(began),
            None if !is_second => Some(now),
            _ => None,
        }
    }
}
