//! What one request makes of each area.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::state_hash::{Hashed, StateHasher};

use navbake_core::tables::name_key;
use navbake_formats::records::Gate;

/// An area, and what a metre in it costs. That is infinite if it is forbidden.
pub type Price = (Gate, f32);

/// An area is known by a hash of its name, so one list of costs serves every map and world.
pub fn gate_of_area(name: &str) -> Gate {
    Gate::area(name_key(name))
}

/// What a metre costs in each area, and which areas are forbidden. By default it costs 1 everywhere.
///
/// Where areas overlap, the dearest of those that are listed counts. A name that no area has is no error, since a
/// game may paint one later. Clones share the list.
///
/// ```
/// let costs = navbake_runtime::Costs::new().cost("Mud", 3.0)?.cost("Road", 0.5)?.forbid("Lava");
/// # Ok::<(), navbake_runtime::InvalidCost>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
#[must_use]
pub struct Costs(Option<Arc<[Price]>>);

/// A factor that [`Costs::cost`] refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("the cost of the area {area:?} must be from 0.001 to 1000000, not {factor}")]
#[non_exhaustive]
pub struct InvalidCost {
    /// The area's name.
    pub area: String,
    /// The factor that was given.
    pub factor: f32,
}

impl Costs {
    const FACTORS: RangeInclusive<f32> = 0.001..=1e6;

    /// Every area costs 1.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes a metre in an area cost `factor` metres, from 0.001 to 1,000,000. Under 1, paths seek the area out.
    pub fn cost(self, area: &str, factor: f32) -> Result<Self, InvalidCost> {
        if !Self::FACTORS.contains(&factor) {
            return Err(InvalidCost { area: area.to_owned(), factor });
        }
        Ok(self.with((gate_of_area(area), factor)))
    }

    /// Keeps the agent's centre out of an area.
    pub fn forbid(self, area: &str) -> Self {
        self.with((gate_of_area(area), f32::INFINITY))
    }

    /// Whether no area is listed.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// `None` if no area is listed.
    #[inline]
    pub(crate) fn prices(&self) -> Option<&[Price]> {
        self.0.as_deref()
    }

    pub(crate) fn with(self, price: Price) -> Self {
        let mut prices = self.prices().unwrap_or_default().to_vec();
        prices.retain(|&(area, _)| area != price.0);
        prices.insert(prices.partition_point(|&(area, _)| area < price.0), price);
        Self(Some(prices.into()))
    }
}

impl Hashed for Costs {
    fn feed(&self, hasher: &mut StateHasher) {
        let prices = self.prices().unwrap_or_default();
        hasher.add(&(prices.len() as u64));
        for (area, factor) in prices {
            hasher.add_records(&[*area]).add(factor);
        }
    }
}
