//! A script's crowd, on which `bot` and `tick` work, and the fields that its bots follow.
//!
//! The session stands in for the game. It keeps targets on the bots that are chased, moves the bodies that the
//! crowd does not steer, carries bots over traversals, and spreads a field anew when the world has changed under it.

use std::collections::BTreeMap;

use anyhow::Result;
use navbake_runtime::{BotId, Crowd, Field, FieldId, FieldRequest, Target};

use super::carrying::Carry;
use super::recording::Recording;

/// The crowd, with the ids that the script gave to what is in it.
#[derive(Default)]
pub struct Cast {
    pub(super) crowd: Crowd,
    pub(super) bots: BTreeMap<String, Member>,
    pub(super) fields: BTreeMap<String, KeptField>,
    /// How many bots were ever added.
    pub(super) added: usize,
    /// The seconds that have passed.
    pub(super) time: f64,
    /// If this is set, it gets a recording for each bot that is added, in order.
    pub recordings: Option<Vec<Recording>>,
}

pub(super) struct Member {
    pub(super) handle: BotId,
    /// Its place in the order of adding.
    pub(super) number: usize,
    /// The bot that it chases.
    pub(super) quarry: Option<BotId>,
    pub(super) carry: Option<Carry>,
}

/// A field of the crowd, and what it takes to spread it anew.
pub(super) struct KeptField {
    pub(super) handle: FieldId,
    pub(super) request: FieldRequest,
    pub(super) sources: Vec<[f32; 3]>,
}

impl Cast {
    /// Those of its bots and of its fields.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.bots.keys().chain(self.fields.keys()).map(String::as_str)
    }

    pub fn has(&self, id: &str) -> bool {
        self.bots.contains_key(id) || self.has_field(id)
    }

    pub fn has_field(&self, id: &str) -> bool {
        self.fields.contains_key(id)
    }

    /// Takes `field` for bots to follow. If the id had one already, that is left in its place, to be reused.
    pub fn keep_field(&mut self, id: &str, field: &mut Field, request: FieldRequest, sources: Vec<[f32; 3]>) {
        let handle = match self.fields.get(id) {
            Some(kept) => kept.handle,
            None => self.crowd.add_field(Field::new()),
        };
        if let Some(kept) = self.crowd.field_mut(handle) {
            std::mem::swap(kept, field);
        }
        self.fields.insert(id.to_owned(), KeptField { handle, request, sources });
    }

    /// Removes a bot or a field. Whoever was headed for it stands idle.
    pub fn remove(&mut self, id: &str) -> Result<()> {
        if let Some(kept) = self.fields.remove(id) {
            self.crowd.remove_field(kept.handle)?;
        }
        let Some(removed) = self.bots.remove(id) else { return Ok(()) };
        self.crowd.remove(removed.handle)?;
        if let Some(recordings) = &mut self.recordings {
            recordings[removed.number].is_removed = true;
        }
        for chaser in self.bots.values_mut().filter(|member| member.quarry == Some(removed.handle)) {
            chaser.quarry = None;
            self.crowd.set_target(chaser.handle, Target::None)?;
        }
        Ok(())
    }
}
