//! What a world holds of one agent's free space.

use std::sync::Arc;

use crate::memo::Memo;
use crate::space::{ComponentSet, Components, Patches};

/// [`Geometry`](crate::space::Geometry) tells what the two are for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    Plain,
    Painted,
}

#[derive(Clone)]
pub struct FreeSpace {
    pub patches: Arc<Patches>,
    /// Indexed by [`ComponentSet`].
    pub components: [Arc<Components>; 2],
    /// How its areas adjoin, and where its traversals lead. Queries work these out after a change.
    pub zones: Memo,
    pub named_hops: Memo,
    pub crossing_leaps: Memo,
}

impl FreeSpace {
    pub fn forget_memos(&mut self) {
        for memo in [&mut self.zones, &mut self.named_hops, &mut self.crossing_leaps] {
            *memo = Memo::default();
        }
    }
}

#[derive(Clone)]
pub struct AgentState {
    pub plain: FreeSpace,
    /// `None` while no area concerns the agent.
    pub painted: Option<FreeSpace>,
}

impl AgentState {
    pub fn as_baked() -> Self {
        let plain = FreeSpace {
            patches: Arc::default(),
            components: ComponentSet::ALL.map(|set| Components::new(set).into()),
            zones: Memo::default(),
            named_hops: Memo::default(),
            crossing_leaps: Memo::default(),
        };
        Self { plain, painted: None }
    }

    pub fn variants(&self) -> &'static [Variant] {
        if self.painted.is_some() { &[Variant::Plain, Variant::Painted] } else { &[Variant::Plain] }
    }

    #[inline]
    pub fn get(&self, variant: Variant) -> &FreeSpace {
        self.painted.as_ref().filter(|_| variant == Variant::Painted).unwrap_or(&self.plain)
    }

    pub fn get_mut(&mut self, variant: Variant) -> &mut FreeSpace {
        self.painted.as_mut().filter(|_| variant == Variant::Painted).unwrap_or(&mut self.plain)
    }
}
