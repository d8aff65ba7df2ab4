//! Finds the bays behind the level: between the backs of its walls, or in the box that some editors put around it.

use glam::{DVec3, IVec3};

use super::bays::Bays;
use super::outlines::Edge;
use super::slots::{DIRECTIONS, Sight, Slots};
use crate::surfaces::{Side, Surfaces};

/// A bay is judged from about this many places along its walls, and as many on its floor.
const SAMPLES: usize = 16;
/// It is behind the level if the back of a wall is opposite this share of the former...
const BACKS_OF_WALLS: f32 = 0.4;
/// ...and a back is above or below this share of the latter. Walls alone prove nothing: one plane can part two rooms.
const BACKS_OF_FLOORS: f32 = 0.15;
/// A level is inside out, and has no backstage, unless its other rooms have this share of that area.
const LEAST_FRONT_AREA: f32 = 0.1;

#[derive(Default)]
struct Places<'a> {
    walls: Vec<&'a Edge>,
    floor: Vec<u32>,
}

/// Those of `rooms` that are behind the level.
pub fn backstage(rooms: &[u32], slots: &Slots, edges: &[Edge], bays: &Bays, surfaces: &Surfaces) -> Vec<u32> {
    let mut places = Vec::from_iter(bays.all.iter().map(|_| Places::default()));
    for edge in edges.iter().filter(|edge| matches!(edge.sight, Sight::Wall(_))) {
        places[bays.at(edge.slot) as usize].walls.push(edge);
    }
    for slot in 0..slots.all.len() as u32 {
        places[bays.at(slot) as usize].floor.push(slot);
    }
    let (behind, in_front): (Vec<u32>, Vec<u32>) =
        rooms.iter().partition(|&&bay| sees_backs(&places[bay as usize], slots, surfaces));
    let area = |some: &[u32]| some.iter().map(|&bay| bays.get(bay).area).sum::<u32>() as f32;
    if area(&in_front) >= LEAST_FRONT_AREA * area(&behind) { behind } else { Vec::new() }
}

fn sees_backs(places: &Places, slots: &Slots, surfaces: &Surfaces) -> bool {
    let is_back = |from: IVec3, direction: DVec3| {
        let from = (from.as_dvec3() + 0.5) * slots.scale.voxel_size;
        surfaces.first(from, direction).is_some_and(|crossing| crossing.side == Side::Back)
    };
    // The level can hang high above the floor of the box around it, so these rays start halfway up.
    let is_opposite = |edge: &&Edge| {
        let (Sight::Wall(top), slot) = (edge.sight, slots.get(edge.slot)) else { return false };
        let height = slot.floor.midpoint(slot.ceiling.min(slots.get(top).floor));
        let across = -DIRECTIONS[edge.direction].as_dvec2();
        is_back(slots.eye(edge.slot).with_y(height), DVec3::new(across.x, 0.0, across.y))
    };
    let is_above_or_below =
        |&slot: &u32| [DVec3::Y, DVec3::NEG_Y].iter().any(|&way| is_back(slots.eye(slot), way));
    holds_for(BACKS_OF_WALLS, &places.walls, is_opposite)
        && holds_for(BACKS_OF_FLOORS, &places.floor, is_above_or_below)
}

/// Whether a test holds for a share of some samples.
fn holds_for<T>(share: f32, all: &[T], test: impl Fn(&T) -> bool) -> bool {
    let samples = all.iter().step_by(all.len().div_ceil(SAMPLES).max(1));
    let wanted = (share * samples.len() as f32).ceil() as usize;
    let allowed_misses = samples.len() - wanted;
    samples.filter(|sample| !test(sample)).nth(allowed_misses).is_none()
}
