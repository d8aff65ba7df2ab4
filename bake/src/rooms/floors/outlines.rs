//! Traces where the floor ends, and leaves out what one walks around without leaving the room.
//!
//! Between pillars, trunks or crates the way narrows all the time, but a hall with pillars is one hall.

use glam::IVec2;
use navbake_formats::records::NONE;

use super::slots::{Sight, Slots};

/// What stands free and is at most this many metres along x and z is a pillar.
const WIDEST_PILLAR: f32 = 2.2;

/// One side of a slot that no other adjoins.
#[derive(Clone, Copy)]
pub struct Edge {
    pub slot: u32,
    pub direction: usize,
    pub sight: Sight,
}

/// Every edge but those of pillars.
pub fn trace_outlines(slots: &Slots) -> Vec<Edge> {
    let widest_pillar = slots.scale.columns(WIDEST_PILLAR);
    // For each slot, a bit for each direction.
    let mut traced = vec![0u8; slots.all.len()];
    let (mut edges, mut outline) = (Vec::new(), Vec::new());
    for (slot, adjoining) in (0..).zip(&slots.adjoining) {
        for (direction, &other) in adjoining.iter().enumerate() {
            if other != NONE || traced[slot as usize] >> direction & 1 != 0 {
                continue;
            }
            let is_island = trace(slots, (slot, direction), &mut outline);
            let (mut min, mut max) = (IVec2::MAX, IVec2::MIN);
            for &(slot, direction) in &outline {
                traced[slot as usize] |= 1 << direction;
                min = min.min(slots.get(slot).column);
                max = max.max(slots.get(slot).column);
            }
            // The outline's slots lie one to each side, and a solid takes one more column than its width.
            if !is_island || ((max - min).max_element() - 2) as f32 > widest_pillar {
                let edge = |&(slot, direction): &(u32, usize)| Edge {
                    slot,
                    direction,
                    sight: slots.look(slot, direction),
                };
                edges.extend(outline.iter().map(edge));
            }
        }
    }
    edges
}

/// Walks with one hand on the wall until it is back at `start`. True if the floor lies around the outline.
fn trace(slots: &Slots, start: (u32, usize), outline: &mut Vec<(u32, usize)>) -> bool {
    outline.clear();
    let (mut slot, mut direction) = start;
    let mut turns = 0i64;
    loop {
        let next = slots.adjoining[slot as usize][direction];
        if next == NONE {
            outline.push((slot, direction));
            direction = (direction + 1) % 4;
            turns += 1;
        } else {
            slot = next;
            direction = (direction + 3) % 4;
            turns -= 1;
        }
        if (slot, direction) == start {
            return turns < 0;
        }
    }
}
