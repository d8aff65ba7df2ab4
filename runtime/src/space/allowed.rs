//! Which traversals one request may use.

use std::sync::Arc;

use navbake_core::tables::name_key;

use crate::map::TraversalId;
use crate::state_hash::{Hashed, StateHasher};

/// The traversals that an agent may use on its way. The default is none.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Traversals {
    /// The hashes of kinds and names, sorted.
    keys: Option<Arc<[u64]>>,
    is_all: bool,
    /// A bit for each kind of leap.
    leaps: u8,
}

impl Traversals {
    /// It only walks or flies.
    pub fn none() -> Self {
        Self::default()
    }

    /// Every traversal.
    pub fn all() -> Self {
        Self { keys: None, is_all: true, leaps: u8::MAX }
    }

    /// Those whose kind or name is one of these. navbake's own kinds are `drop`, `climb` and `jump`.
    ///
    /// Clones share the list. A word that no traversal has is no error, since a game may add one later.
    pub fn only(kinds_or_names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut keys = Vec::from_iter(kinds_or_names.into_iter().map(|word| name_key(word.as_ref())));
        keys.sort_unstable();
        let mut leaps = 0;
        for (bit, (_, kind)) in TraversalId::LEAPS.into_iter().enumerate() {
            leaps |= u8::from(keys.contains(&name_key(kind))) << bit;
        }
        Self { keys: (!keys.is_empty()).then(|| keys.into()), is_all: false, leaps }
    }

    /// Whether it allows none.
    pub fn is_empty(&self) -> bool {
        !self.is_all && self.keys.is_none()
    }

    /// `keys` are the hashes of a traversal's kind and name.
    pub(crate) fn allows(&self, keys: [u64; 2]) -> bool {
        self.is_all
            || self.keys.as_ref().is_some_and(|own| keys.iter().any(|key| own.binary_search(key).is_ok()))
    }

    /// `kind` is the number that a map stores.
    #[inline]
    pub(crate) fn allows_leap(&self, kind: u32) -> bool {
        self.leaps.unbounded_shr(kind) & 1 != 0
    }

    pub(crate) fn allows_leaps(&self) -> bool {
        self.leaps != 0
    }
}

impl Hashed for Traversals {
    fn feed(&self, hasher: &mut StateHasher) {
        hasher.add(&self.is_all).add(self.keys.as_deref().unwrap_or_default());
    }
}
