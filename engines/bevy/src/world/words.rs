//! Warns of an area or a traversal that agents name, and that the world does not have.

use std::sync::{Mutex, PoisonError};

use bevy_ecs::prelude::*;
use bevy_time::Time;
use navbake_runtime::{TraversalId, World};

use super::hierarchy::Hierarchy;
use super::state::NavWorld;

/// The seconds that a name has to come true, since an area may be spawned along with the agent that names it.
const GRACE: f32 = 1.0;

/// What a name is meant to be.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Word {
    Area,
    Traversal,
}

struct Mention {
    word: Word,
    name: String,
    /// The seconds that it has left. `None` once it was found or warned of.
    grace: Option<f32>,
}

/// Each name that a world's agents and queries have used. It is locked, since queries only borrow their world.
#[derive(Default)]
pub(crate) struct Words(Mutex<Vec<Mention>>);

impl Words {
    pub fn note(&self, word: Word, name: &str) {
        let mut mentions = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !mentions.iter().any(|mention| mention.word == word && mention.name == name) {
            mentions.push(Mention { word, name: name.to_owned(), grace: Some(GRACE) });
        }
    }
}

impl Word {
    fn noun(self) -> &'static str {
        match self {
            Self::Area => "area",
            Self::Traversal => "traversal",
        }
    }

    fn is_in(self, world: &World, name: &str) -> bool {
        match self {
            Self::Area => world.areas().iter().any(|part| part.area == name),
            Self::Traversal => {
                let leaps = [TraversalId::DROP, TraversalId::CLIMB, TraversalId::JUMP];
                leaps.into_iter().any(|leap| world.traversal_kind(leap) == Some(name))
                    || world.traversals().any(|(_, it)| it.kind == name || it.name == name)
            }
        }
    }
}

pub(crate) fn doubt_words(worlds: Query<(Entity, &NavWorld)>, hierarchy: Hierarchy, time: Res<Time>) {
    for (entity, nav) in &worlds {
        let Some(loaded) = &nav.loaded else { continue };
        let mut mentions = loaded.words.0.lock().unwrap_or_else(PoisonError::into_inner);
        for Mention { word, name, grace } in mentions.iter_mut() {
            let Some(left) = grace.take() else { continue };
            if word.is_in(&loaded.world, name) {
                continue;
            }
            if left > 0.0 {
                *grace = Some(left - time.delta_secs());
            } else {
                let (culprit, noun) = (hierarchy.describe("NavWorld", entity), word.noun());
                tracing::warn!("{culprit} has no {noun} {name:?} so far; is that misspelt?");
            }
        }
    }
}
