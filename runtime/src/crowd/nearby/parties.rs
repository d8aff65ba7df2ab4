//! How much room the bots take up that have settled at each target.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::{Presence, Role, Shape};

/// The share of a disc, and of a ball, that bots fill when they stand at ease.
const PACKING: [f32; 2] = [0.5, 0.3];

/// By the bits of a target, in the units of [`bulk`].
#[derive(Default)]
pub struct Parties(FxHashMap<[u32; 3], f32>);

impl Parties {
    pub fn count(&mut self, presences: &[Presence]) {
        self.0.clear();
        self.0.reserve(presences.len());
        for presence in presences.iter().filter(|presence| presence.role == Role::Settled) {
            *self.0.entry(key(presence.target)).or_default() += bulk(&presence.shape, presence.shape.radius);
        }
    }

    /// Whether a bot is within the room that it and those settled at its target need.
    pub fn has_room_for(&self, own: &Presence) -> bool {
        let taken = self.0.get(&key(own.target)).unwrap_or(&0.0) + bulk(&own.shape, own.shape.radius);
        let packing = PACKING[usize::from(!own.shape.walks())];
        bulk(&own.shape, (own.remaining - own.shape.radius).max(0.0)) * packing <= taken
    }
}

fn key(target: Vec3) -> [u32; 3] {
    target.to_array().map(f32::to_bits)
}

/// In proportion to the area of a walker's disc or the volume of a flyer's ball, at this radius.
fn bulk(shape: &Shape, radius: f32) -> f32 {
    radius * radius * if shape.walks() { 1.0 } else { radius }
}
