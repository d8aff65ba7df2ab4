//! A walker's hops as links between squares.
//!
//! A field spreads from a link's *near* end to its *far* one. That is from where the hop lands to where it starts,
//! unless the field is outward. A level can have thousands of leaps, so a chunk's are linked only when the field
//! comes near.

use glam::{IVec2, Vec3Swizzles};
use navbake_core::grid::Span;
use navbake_core::mesh::CHUNK_SHIFT;
use navbake_formats::records::NONE;
use rustc_hash::{FxHashMap, FxHashSet};

use super::metres::STRAIGHT;
use super::tiles::{Node, Tiles};
use crate::leaps::Limits;
use crate::query::{Hop, Spot};
use crate::space::OpenSpace;
use crate::walk::{Ground, Square};

#[derive(Clone, Copy)]
pub struct Link {
    pub near: Node,
    pub far: Node,
    pub cost: f64,
    /// The next with the same near end, or `NONE`.
    pub next: u32,
}

#[derive(Default)]
pub struct Links {
    links: Vec<(Link, Hop)>,
    first: FxHashMap<Node, u32>,
    /// Those whose leaps are linked.
    chunks: FxHashSet<IVec2>,
    /// How far in plan a leap can start from a square at either end of it. `None` if no leap may be used.
    leap_span: Option<i32>,
    pub is_outward: bool,
}

/// The square at an end of a hop. It is the one that `locate` gives a walker who stands there.
pub fn square_at(ground: &mut Ground, end: &Spot) -> Option<Square> {
    ground.square_of_feet(end.position).or_else(|| ground.square_near(end.point))
}

/// How far apart in plan, in voxels, the ends of a leap can be. `None` if no leap may be used.
pub fn leap_span(space: &OpenSpace) -> Option<i32> {
    space.filter.may_use.filter(|allowed| allowed.allows_leaps())?;
    Limits::of(space.map, space.agent).map(|limits| (limits.span() + limits.shift()) as i32 + 1)
}

impl Links {
    /// Starts anew with the tagged and added hops.
    pub fn begin(&mut self, tiles: &mut Tiles, space: &OpenSpace, hops: &[Hop], is_outward: bool) {
        self.links.clear();
        self.first.clear();
        self.chunks.clear();
        self.is_outward = is_outward;
        let Some(mut ground) = Ground::of(space) else { return };
        self.leap_span = leap_span(space).map(|span| span + 2 * ground.gait.square);
        for hop in hops {
            self.add(tiles, &mut ground, hop);
        }
    }

    /// Call before any square of the tile is settled.
    pub fn add_leaps_near(&mut self, tiles: &mut Tiles, space: &OpenSpace, tile: u32) {
        let (Some(span), Some(allowed)) = (self.leap_span, space.filter.may_use) else { return };
        let Some(mut ground) = Ground::of(space) else { return };
        let Span { min, max } = tiles.voxels(tile).grown(span).coarse(CHUNK_SHIFT);
        for chunk in Span::new(min.with_y(0), max.with_y(1)).points().map(|chunk| chunk.xz()) {
            let Some(number) = space.mesh().grid.number(chunk).filter(|_| self.chunks.insert(chunk)) else {
                continue;
            };
            for leap in space.leaps(number).iter().filter(|leap| allowed.allows_leap(leap.kind)) {
                if let Some(hop) = Hop::of_leap(space, ground.gait, leap) {
                    self.add(tiles, &mut ground, &hop);
                }
            }
        }
    }

    /// The chunks whose leaps the field has looked at, in no fixed order.
    #[allow(clippy::disallowed_methods, reason = "callers ask only whether any has changed")]
    pub fn chunks(&self) -> impl Iterator<Item = IVec2> {
        self.chunks.iter().copied()
    }

    /// The number of the first link with this near end, or `NONE`.
    #[inline]
    pub fn first_at(&self, node: Node) -> u32 {
        self.first.get(&node).copied().unwrap_or(NONE)
    }

    #[inline]
    pub fn get(&self, number: u32) -> Option<Link> {
        self.links.get(number as usize).map(|&(link, _)| link)
    }

    pub fn hop(&self, number: u32) -> &Hop {
        &self.links[number as usize].1
    }

    fn add(&mut self, tiles: &mut Tiles, ground: &mut Ground, hop: &Hop) {
        let [Some(near), Some(far)] = hop.ends(self.is_outward).map(|end| square_at(ground, end)) else {
            return;
        };
        let [near, far] = [near, far].map(|square| tiles.node(square));
        let next = self.first.insert(near, self.links.len() as u32).unwrap_or(NONE);
        let cost = (hop.cost / f64::from(ground.gait.square) * f64::from(STRAIGHT)).round();
        self.links.push((Link { near, far, cost, next }, *hop));
    }
}
