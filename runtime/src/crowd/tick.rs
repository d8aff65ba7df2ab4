//! The stages of a tick.
//!
//! 1. The bodies are sorted into a grid.
//! 2. Each bot steers and moves. It reads only what the last tick left of the others, so batches of bots can go
//!    to any thread in any order.
//! 3. What bots asked for is settled in the order of their slots: paths, and turns at narrow places and
//!    traversals.

use std::sync::{Mutex, PoisonError};

use super::boarding::board;
use super::member::Member;
use super::mind::{Moment, Scratch, Tick};
use super::narrows::{Claim, Turn, Turns};
use super::nearby::{Bearing, Grid, Parties, Presence, Role, Runners};
use super::terms::Slots;
use crate::field::Field;
use crate::scheduler::Scheduler;
use crate::space::OpenSpace;
use crate::world::World;

/// The bots that a thread takes at a time.
const BATCH: usize = 64;
/// A crowd with more slots than this outgrows a processor's own cache.
const CACHED: usize = 2048;
/// Its bodies are then fetched so many slots ahead, and its minds so many.
const FETCH_AHEAD: [usize; 2] = [6, 2];

/// What a crowd keeps from tick to tick, beside its members.
#[derive(Default)]
pub struct Stages {
    pub scheduler: Scheduler,
    /// Counts the times that a field may have been changed.
    pub field_edits: u64,
    /// One for each slot, and after those the stand-ins.
    presences: Vec<Presence>,
    /// Those of the tick before, until the bots write the next ones over them.
    others: Vec<Presence>,
    slots: usize,
    /// The bodies that keep the far ends of traversals clear.
    stand_ins: Vec<Presence>,
    batches: Vec<Batch>,
    grid: Grid,
    parties: Parties,
    runners: Runners,
    turns: Turns,
    /// In seconds.
    pub clock: f64,
}

#[derive(Default)]
struct Batch {
    scratch: Scratch,
    bearings: Vec<Bearing>,
    /// Its bots that have business with the scheduler, and at narrow places.
    planning: Vec<u32>,
    claims: Vec<Claim>,
}

impl Stages {
    /// Shows the others what the game has done to a slot.
    pub fn show(&mut self, index: u32, member: Option<&Member>) {
        let index = index as usize;
        if self.slots <= index {
            self.slots = index + 1;
            self.make_room(self.slots);
            // A stand-in may have been there.
            self.presences[index] = Presence::default();
            self.batches.resize_with(index / BATCH + 1, Batch::new);
            self.turns.claims.reserve(index + 1);
        }
        match member {
            Some(member) => member.show(&mut self.presences[index]),
            None => self.presences[index] = Presence::default(),
        }
    }

    /// The lists never shrink, since bots remember their neighbours by index.
    fn make_room(&mut self, count: usize) {
        if self.presences.len() < count {
            self.presences.resize(count, Presence::default());
            self.others.resize(count, Presence::default());
        }
    }

    fn show_stand_ins(&mut self) {
        self.make_room(self.slots + self.stand_ins.len());
        let (used, spare) = self.presences[self.slots..].split_at_mut(self.stand_ins.len());
        used.copy_from_slice(&self.stand_ins);
        spare.fill(Presence::default());
    }

    pub fn run(
        &mut self,
        world: &World,
        (members, fields): (&mut [Option<Member>], &Slots<Field>),
        seconds: f32,
        budget: u32,
        spread: &mut dyn FnMut(&(dyn Fn() + Sync)),
    ) {
        self.clock += f64::from(seconds);
        self.show_stand_ins();
        self.grid.fill(&self.presences);
        self.parties.count(&self.presences);
        self.runners.warn(&self.grid, &self.presences);
        let tick = Tick {
            world,
            fields,
            field_edits: self.field_edits,
            presences: &self.presences,
            grid: &self.grid,
            parties: &self.parties,
            runners: &self.runners,
            farthest_move: self.farthest_move(),
            now: self.clock,
            seconds,
        };
        let batches = members.chunks_mut(BATCH).zip(self.others.chunks_mut(BATCH)).zip(&mut self.batches);
        let batches = Mutex::new(batches.enumerate());
        let work = || {
            // The lock is let go before the batch is worked on.
            let next = || batches.lock().unwrap_or_else(PoisonError::into_inner).next();
            while let Some((number, ((members, presences), batch))) = next() {
                batch.run(&tick, (number * BATCH) as u32, members, presences);
            }
        };
        spread(&work);
        work();
        std::mem::swap(&mut self.presences, &mut self.others);
        self.find_paths(world, members, budget);
        self.give_turns(members);
        board(members, &self.turns.claims, &self.presences[..self.slots], self.clock, &mut self.stand_ins);
    }

    /// The most that any body has come nearer to a fixed point since the tick before. A new one came from afar.
    fn farthest_move(&self) -> f32 {
        let mut squared = 0.0_f32;
        for (now, before) in
            self.presences.iter().zip(&self.others).filter(|(now, _)| now.role != Role::Absent)
        {
            if before.role == Role::Absent
                || now.shape.radius > before.shape.radius
                || now.shape.height != before.shape.height
            {
                return f32::INFINITY;
            }
            squared = squared.max(now.shape.position.distance_squared(before.shape.position));
        }
        squared.sqrt()
    }

    fn find_paths(&mut self, world: &World, members: &mut [Option<Member>], budget: u32) {
        let planning = || self.batches.iter().flat_map(|batch| &batch.planning);
        for &index in planning() {
            if let Some(member) = &mut members[index as usize] {
                member.mind.pilot.send(&mut self.scheduler);
            }
        }
        self.scheduler.tick(world, budget);
        for &index in planning() {
            if let Some(member) = &mut members[index as usize] {
                member.mind.pilot.collect(&mut self.scheduler);
            }
        }
    }

    fn give_turns(&mut self, members: &mut [Option<Member>]) {
        self.turns.claims.clear();
        for batch in &self.batches {
            self.turns.claims.extend_from_slice(&batch.claims);
        }
        self.turns.decide(self.clock, |index| Some(&members[index as usize].as_ref()?.mind.queuing.stretch));
        for claim in &self.turns.claims {
            if let Some(member) = &mut members[claim.bot as usize] {
                member.mind.queuing.turn = claim.turn;
            }
        }
    }
}

/// Fetches the memory of bots that are soon to be worked on.
#[inline]
fn fetch_ahead(coming: &[Option<Member>], seconds: f32) {
    if let Some(slot) = coming.get(FETCH_AHEAD[0]) {
        Member::prefetch_body(slot);
    }
    if let Some(Some(member)) = coming.get(FETCH_AHEAD[1]) {
        member.prefetch_mind(seconds);
    }
}

impl Batch {
    fn new() -> Self {
        Self {
            scratch: Scratch::default(),
            bearings: Vec::with_capacity(BATCH),
            planning: Vec::with_capacity(BATCH),
            claims: Vec::with_capacity(BATCH),
        }
    }

    fn run(&mut self, tick: &Tick, first: u32, members: &mut [Option<Member>], presences: &mut [Presence]) {
        self.planning.clear();
        self.claims.clear();
        let mut space = None;
        let is_large = tick.presences.len() > CACHED;
        for ((place, presence), index) in (0..members.len()).zip(presences).zip(first..) {
            if is_large {
                fetch_ahead(&members[place..], tick.seconds);
            }
            let Some(member) = &mut members[place] else {
                *presence = Presence::default();
                continue;
            };
            let agent = member.options.agent;
            if space.as_ref().is_none_or(|space: &OpenSpace| space.agent != agent) {
                space = tick.world.space(agent);
            }
            *presence = tick.presences[index as usize];
            match &space {
                Some(space) => member.tick(
                    &Moment { tick, space, index },
                    presence,
                    &mut self.bearings,
                    &mut self.scratch,
                ),
                None => member.stop(presence),
            }
            if !member.may_have_business {
                continue;
            }
            let (needs_scheduler, turn) = (member.mind.pilot.needs_scheduler(), member.mind.queuing.turn);
            member.may_have_business = needs_scheduler || turn != Turn::Needless;
            if needs_scheduler {
                self.planning.push(index);
            }
            if turn != Turn::Needless {
                let bounds = member.mind.queuing.stretch.bounds;
                self.claims.push(Claim {
                    bot: index,
                    turn,
                    ride: member.ride,
                    priority: presence.priority,
                    bounds,
                });
            }
        }
    }
}
