//! Shares the floor out among the largest discs that fit on it.
//!
//! Each slot is the centre of a disc that touches the nearest outline. A slot goes to the disc in which it has the
//! most *power*: the squared radius, less its squared distance from the centre. Two discs then meet along the
//! straight line through the points where their rims cross. At an arch or the mouth of a corridor those points are
//! the jambs, so the line is the one that a designer would draw. This is a power diagram (Aurenhammer, 1987).

use glam::IVec2;
use navbake_formats::records::NONE;

use super::outlines::Edge;
use super::slots::{DIRECTIONS, Slots};

/// In columns. Anything as wide is open ground, however much wider it is.
const LARGEST_RADIUS: i32 = 127;

pub struct Discs {
    /// For each slot, the width of the disc around it, in columns.
    pub widths: Vec<f32>,
    /// For each slot, the centre of the disc that it goes to.
    pub centres: Vec<u32>,
}

impl Discs {
    pub fn fit(slots: &Slots, edges: &[Edge]) -> Self {
        // An edge is half a column beyond the middle of its slot.
        let width = |squared: i32| 2.0 * (squared as f32).sqrt() + 1.0;
        let widths: Vec<f32> = squared_distances(slots, edges).into_iter().map(width).collect();
        Self { centres: share_out(slots, &widths), widths }
    }
}

/// From each slot to the nearest one with an edge. Ring by ring, each slot offers its nearest to those that adjoin it.
fn squared_distances(slots: &Slots, edges: &[Edge]) -> Vec<i32> {
    let mut squares = vec![LARGEST_RADIUS.pow(2); slots.all.len()];
    // Slots, each with its offset from its nearest. The front's are under `ring` columns from theirs.
    let (mut front, mut later) = (Vec::new(), Vec::new());
    for edge in edges {
        if std::mem::take(&mut squares[edge.slot as usize]) != 0 {
            front.push((edge.slot, IVec2::ZERO));
        }
    }
    for ring in 1..=LARGEST_RADIUS {
        while let Some((slot, offset)) = front.pop() {
            if offset.length_squared() > squares[slot as usize] {
                continue;
            }
            for (next, direction) in slots.adjoining[slot as usize].into_iter().zip(DIRECTIONS) {
                let square = (offset + direction).length_squared();
                if next != NONE && square < squares[next as usize] {
                    squares[next as usize] = square;
                    let queue = if square < ring * ring { &mut front } else { &mut later };
                    queue.push((next, offset + direction));
                }
            }
        }
        std::mem::swap(&mut front, &mut later);
    }
    squares
}

/// The slots are settled from the most power down, and each offers its disc to those that adjoin it.
fn share_out(slots: &Slots, widths: &[f32]) -> Vec<u32> {
    const SETTLED: i32 = i32::MAX;
    let own_power = |slot: u32| (widths[slot as usize] * widths[slot as usize] / 4.0) as i32;
    let mut centres: Vec<u32> = (0..widths.len() as u32).collect();
    let mut powers: Vec<i32> = centres.iter().map(|&slot| own_power(slot)).collect();
    let mut by_power = vec![Vec::new(); powers.iter().max().map_or(0, |&most| most as usize + 1)];
    for (slot, &power) in (0u32..).zip(&powers) {
        by_power[power as usize].push(slot);
    }
    for level in (0..by_power.len()).rev() {
        while let Some(slot) = by_power[level].pop() {
            if std::mem::replace(&mut powers[slot as usize], SETTLED) == SETTLED {
                continue;
            }
            let centre = centres[slot as usize];
            let (most, offset) = (own_power(centre), slots.get(slot).column - slots.get(centre).column);
            for (next, direction) in slots.adjoining[slot as usize].into_iter().zip(DIRECTIONS) {
                let power = most - (offset + direction).length_squared();
                if next != NONE && power > powers[next as usize] {
                    powers[next as usize] = power;
                    centres[next as usize] = centre;
                    // Behind a pillar, the way can lead back towards the centre.
                    by_power[level.min(power as usize)].push(next);
                }
            }
        }
        by_power[level] = Vec::new();
    }
    centres
}
