//! What a world shares with the nodes in it.
//!
//! It calls no node, so a borrow of it never meets a script.

mod ledger;
mod names;

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use navbake_runtime::{Crowd, DoorState, Map, Search, World};

pub use ledger::{Effect, EntryKey, Ledger};
pub use names::{Permits, agent_named, door_named};

use crate::engine::{Cautions, Frame};

pub type Shared = Rc<RefCell<Simulation>>;

#[derive(Default)]
pub struct Simulation {
    pub frame: Frame,
    /// `None` while there is no map.
    pub world: Option<World>,
    pub crowd: Crowd,
    pub ledger: Ledger,
    /// For the paths that are found within a call.
    pub search: RefCell<Search>,
    pub cautions: Cautions,
    /// Counts the maps. A handle is good only for the map that gave it.
    pub generation: u64,
    /// Counts the changes that debug drawing shows.
    pub revision: u64,
}

impl Simulation {
    /// Moves to another map, with the shapes, the open doors and the switches as they are. Agents and links come
    /// back by themselves in their next tick.
    pub fn change_map(&mut self, map: Option<&Map>) {
        let old = std::mem::replace(&mut self.world, map.map(World::new));
        self.crowd = Crowd::new();
        self.generation += 1;
        self.revision += 1;
        self.ledger.forget_world();
        if let (Some(old), Some(new)) = (&old, &mut self.world) {
            carry_over(old, new);
        }
    }

    /// Spends about `budget` blocks on the shapes that have changed. With `None`, it makes every change.
    pub fn apply_changes(&mut self, budget: Option<u32>) {
        if let Some(world) = &mut self.world {
            self.revision += u64::from(self.ledger.apply(world, budget));
        }
    }
}

/// This goes by name and not through a save, since a door that was destroyed is back if the new level has its node.
fn carry_over(old: &World, new: &mut World) {
    let was_open = old.map().obstacles().filter(|door| old.door_state(door.id) == Some(DoorState::Open));
    let doors: Vec<_> = was_open.filter_map(|door| door_named(new.map(), door.name).ok()).collect();
    let mut outcome = new.apply(doors.into_iter().map(navbake_runtime::Change::Open)).map(drop);
    for (id, traversal) in old.map().traversals() {
        if let Some(same) = new.map().traversal(&traversal.name) {
            outcome = outcome.and(new.switch_traversal(same, old.is_traversal_on(id)));
        }
    }
    if let Err(error) = outcome {
        godot_error!("Cannot carry the world's changes over to the new map: {error}");
    }
}
