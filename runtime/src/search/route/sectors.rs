//! Expands one sector: offers the openings that lead out of it.
//!
//! Sectors are taken to be empty and convex, so the lengths of ways through them are too short, if anything.

use glam::IVec3;
use navbake_core::grid::Span;
use navbake_formats::records::{self, Gate, NONE};

use super::lead::Aim;
use super::tree::{Node, Tree};
use crate::space::OpenSpace;

/// The sky can have thousands of openings. Of more than this many, those wait that make the way over `RING` times
/// as long as the search has come to expect.
const MANY_OPENINGS: usize = 64;
const RING: f32 = 1.25;
/// Looking whether an opening can be passed costs about as much as looking at this many contacts.
const SCANS_PER_LOOK: u32 = 8;
/// Of a large opening, only this many blocks are asked whether the world has changed them.
const BLOCKS_ASKED: usize = 64;

/// Returns the work, in contacts.
pub fn expand_sector(sectors: &mut Tree, space: &OpenSpace, from: &Node, goal: Aim) -> u32 {
    let sector = from.group;
    let has_many = space.map.opening_records(sector).nth(MANY_OPENINGS).is_some();
    let horizon = sectors.estimate_of_last().max(from.cost + from.point.distance(goal.point));
    let (offered, ring) = (if sectors.is_revisit { horizon } else { -1.0 }, RING * horizon + 1.0);
    let (mut scans, mut has_put_off) = (0, false);
    for opening in space.map.opening_records(sector).copied().chain(space.breaches(sector)) {
        let span = Span::from_corners(opening.corners);
        scans += 1;
        if has_many {
            let least = sectors.least_by_way_of(span, goal.point);
            has_put_off |= least > ring;
            if least > ring || least <= offered {
                continue;
            }
        }
        if seems_passable(space, &opening, &mut scans) {
            let slots = sectors.slots_of(opening.sectors[usize::from(opening.sectors[0] == sector)], 1);
            sectors.offer(slots, 0, clear_of_frame(span, space.radius()), goal);
        }
    }
    if has_put_off {
        sectors.revisit_at(ring);
    }
    scans
}

/// The part of an opening that an agent's centre can pass. Lines that bend at the frame itself would seem shorter than
/// any that the pieces allow, and the search over those would look for the difference far and wide.
#[inline]
fn clear_of_frame(opening: Span, radius: i32) -> Span {
    let margin = ((opening.size() - 1) / 2).min(IVec3::splat(radius)).max(IVec3::ZERO);
    Span::new(opening.min + margin, opening.max - margin)
}

/// Trusts the bake where the world is as baked, and looks where it is not.
fn seems_passable(space: &OpenSpace, opening: &records::Opening, scans: &mut u32) -> bool {
    if opening.door != NONE && space.blocks(Gate::closed(opening.door)) {
        return false;
    }
    let around = Span::from_corners(opening.corners).grown(1).intersection(space.layout.bounds).blocks();
    if !space.patches.is_empty() && around.points().take(BLOCKS_ASKED).any(|block| space.is_patched(block)) {
        *scans += SCANS_PER_LOOK;
        return space.passes(opening);
    }
    opening.fits >> space.agent.0 & 1 != 0
}
