//! Traversals as one agent finds them: one way each, between free points.
//!
//! They are stored by position, since a change renumbers pieces. The first query that needs them after a change
//! finds their ends again.

use std::sync::Arc;

use glam::Vec3Swizzles;
use navbake_core::cells::PieceId;
use navbake_core::ground::Gait;
use navbake_core::tables::name_key;
use navbake_formats::records;
use rustc_hash::FxHashSet;

use super::zones::Zones;
use super::{Spot, snap_to_free};
use crate::map::{AgentId, TraversalId};
use crate::space::{OpenSpace, column_of};
use crate::world::World;

/// One way over a traversal.
#[derive(Debug, Clone, Copy)]
pub struct Hop {
    pub id: TraversalId,
    pub from: Spot,
    pub to: Spot,
    /// In voxels.
    pub cost: f64,
}

impl Hop {
    /// `None` if an end is not open in `space`, or is behind a door that it would open.
    pub fn of_leap(space: &OpenSpace, gait: &Gait, leap: &records::Leap) -> Option<Self> {
        let space = space.filtered(space.filter.opening_nothing());
        let (id, _) = *TraversalId::LEAPS.get(leap.kind as usize)?;
        let end = |index: usize| {
            let (position, base) = (leap.ends[index], leap.bases[index]);
            let point = space.layout.to_voxels(position);
            // Only a damaged map has an end outside the bounds.
            if !space.layout.holds(point) || (f64::from(base) - point.y).abs() > 64.0 {
                return None;
            }
            let stand = space.stand_between(gait, column_of(point.xz()), base, base + 1)?;
            let (piece, sector) = (stand.piece.id, stand.piece.piece.sector);
            Some(Spot {
                position,
                point,
                piece,
                box_index: stand.free.index,
                span: stand.free.span,
                sector,
                moved: 0.0,
            })
        };
        let (from, to) = (end(0)?, end(1)?);
        Some(Self { id, from, to, cost: from.point.distance(to.point) })
    }

    /// Its near end and its far one, as seen from the sources of a field.
    pub fn ends(&self, is_outward: bool) -> [&Spot; 2] {
        if is_outward { [&self.from, &self.to] } else { [&self.to, &self.from] }
    }

    /// Whether the agent may be at both ends. What lies between does not count, so it can jump over lava.
    pub fn is_open(&self, space: &OpenSpace) -> bool {
        space.open_piece(self.from.piece).is_some() && space.open_piece(self.to.piece).is_some()
    }
}

/// The tagged and added hops of one free space, each with the hashes of its kind and its name. They were found
/// with the doors as they stand and no area forbidden.
pub struct NamedHops(Vec<([u64; 2], Hop)>);

impl NamedHops {
    fn find(world: &World, space: &OpenSpace) -> Self {
        let mut hops = Vec::new();
        let agent = space.map.agents().nth(space.agent.index()).map_or("", |agent| agent.name);
        for (id, traversal) in world.traversals() {
            let is_for_agent =
                traversal.agents.is_empty() || traversal.agents.iter().any(|name| name == agent);
            if !is_for_agent || !world.is_traversal_on(id) {
                continue;
            }
            let ends = [traversal.from, traversal.to];
            let [Some(from), Some(to)] = ends.map(|end| snap_to_free(world, space, end)) else { continue };
            let cost = traversal
                .cost
                .map_or(from.point.distance(to.point), |cost| space.layout.length_in_voxels(cost));
            let keys = [name_key(&traversal.kind), name_key(&traversal.name)];
            hops.push((keys, Hop { id, from, to, cost }));
            if traversal.both_ways {
                hops.push((keys, Hop { id, from: to, to: from, cost }));
            }
        }
        Self(hops)
    }

    /// Those that a filter allows.
    pub fn allowed<'a>(&'a self, space: &'a OpenSpace) -> impl Iterator<Item = &'a Hop> {
        let allows = |keys| space.filter.may_use.is_some_and(|allowed| allowed.allows(keys));
        self.0.iter().filter(move |(keys, hop)| allows(*keys) && hop.is_open(space)).map(|(_, hop)| hop)
    }
}

/// Where leaps lead from one component or zone to another: one of each kind, with that kind.
pub struct CrossingLeaps(Vec<(u32, Hop)>);

impl CrossingLeaps {
    fn find(world: &World, space: &OpenSpace) -> Self {
        let Some(gait) = space.gait() else { return Self(Vec::new()) };
        let (zones, components) = (world.zones(space), world.components(space, false));
        let class = |piece: PieceId| zones.class(space, components, &space.open_piece(piece)?);
        let (mut known, mut crossing) = (FxHashSet::default(), Vec::new());
        for leap in space.all_leaps() {
            let Some(hop) = Hop::of_leap(space, gait, leap) else { continue };
            let classes = [class(hop.from.piece), class(hop.to.piece)];
            if classes[0] != classes[1] && known.insert((leap.kind, classes)) {
                crossing.push((leap.kind, hop));
            }
        }
        Self(crossing)
    }

    /// Those that a filter allows.
    pub fn allowed<'a>(&'a self, space: &'a OpenSpace) -> impl Iterator<Item = &'a Hop> {
        let allows = |kind| space.filter.may_use.is_some_and(|allowed| allowed.allows_leap(kind));
        self.0.iter().filter(move |(kind, hop)| allows(*kind) && hop.is_open(space)).map(|(_, hop)| hop)
    }
}

/// A drop, a climb or a jump that navbake found. It leads one way.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Leap {
    /// [`TraversalId::DROP`], [`TraversalId::CLIMB`] or [`TraversalId::JUMP`].
    pub id: TraversalId,
    /// Its start, on the floor, in metres.
    pub from: [f32; 3],
    /// Its end.
    pub to: [f32; 3],
}

impl World {
    /// The drops, climbs and jumps that a walker has now.
    pub fn leaps(&self, agent: AgentId) -> Vec<Leap> {
        let Some(geometry) = self.geometry(agent) else { return Vec::new() };
        let describe = |leap: &records::Leap| {
            let (id, _) = *TraversalId::LEAPS.get(leap.kind as usize)?;
            Some(Leap { id, from: leap.ends[0], to: leap.ends[1] })
        };
        geometry.all_leaps().filter_map(describe).collect()
    }

    /// Those of the free space that `space` is a view of.
    pub(crate) fn named_hops(&self, space: &OpenSpace) -> Arc<NamedHops> {
        self.free_space(space)
            .named_hops
            .get(|| NamedHops::find(self, &space.filtered(space.filter.neutral())))
    }

    pub(crate) fn crossing_leaps(&self, space: &OpenSpace) -> Arc<CrossingLeaps> {
        let find = || CrossingLeaps::find(self, &space.filtered(space.filter.neutral()));
        self.free_space(space).crossing_leaps.get(find)
    }

    /// The hop of a traversal between two points in metres, if it is still there and open.
    pub(crate) fn hop_between(&self, space: &OpenSpace, id: TraversalId, ends: [[f32; 3]; 2]) -> Option<Hop> {
        let is_wanted =
            |hop: &Hop| hop.id == id && [hop.from.position, hop.to.position] == ends && hop.is_open(space);
        if id.leap_kind().is_none() {
            return self.named_hops(space).0.iter().map(|(_, hop)| *hop).find(is_wanted);
        }
        let (gait, chunk) = (space.gait()?, space.chunk_number(space.layout.to_voxels(ends[0]))?);
        let alike = space.leaps(chunk).iter().filter(|leap| leap.ends == ends);
        alike.filter_map(|leap| Hop::of_leap(space, gait, leap)).find(is_wanted)
    }

    pub(crate) fn zones(&self, space: &OpenSpace) -> Arc<Zones> {
        self.free_space(space).zones.get(|| {
            if !space.is_painted() {
                return Zones::default();
            }
            Zones::of(&space.filtered(space.filter.neutral()), self.components(space, false))
        })
    }
}
