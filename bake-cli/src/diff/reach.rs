//! The markers and rooms that an agent can no longer reach, or newly can, with the doors open.

use std::collections::BTreeMap;

use navbake_runtime::{AgentId, ComponentId, World};
use rustc_hash::FxHashMap;

use super::blame::Suspects;
use super::exits::Exits;
use super::rooms::Rooms;
use super::{Cause, Difference, NEW, OLD};
use crate::survey::AgentSpace;

/// A marker or a room that both maps have.
struct Member<'a> {
    name: &'a str,
    is_marker: bool,
    /// Where a marker is in each map, if that differs.
    moved: Option<[[f32; 3]; 2]>,
    /// In each map, a point there that the agent fits at, and its component.
    spots: [Option<([f32; 3], ComponentId)>; 2],
}

/// What is learnt from one pass over all of an agent's free space.
struct Census {
    sector_points: BTreeMap<usize, [f32; 3]>,
    /// The size of each component.
    voxels: FxHashMap<ComponentId, u64>,
}

impl Census {
    fn of(space: AgentSpace) -> Self {
        let parts = space.measured_parts();
        let mut voxels = FxHashMap::default();
        for (part, count) in &parts {
            *voxels.entry(part.component).or_default() += count;
        }
        Self { sector_points: space.sector_points(&parts), voxels }
    }
}

/// Every door of the `worlds` is open.
pub fn differences(
    rooms: &Rooms,
    worlds: &[World; 2],
    agents: [AgentId; 2],
    agent: &str,
    suspects: &Suspects,
) -> Vec<Difference> {
    let spaces = [OLD, NEW].map(|side| AgentSpace::new(&worlds[side], agents[side]));
    let censuses = spaces.map(Census::of);
    let members = members(rooms, spaces, &censuses);
    let mut found = Vec::new();
    for side in [OLD, NEW] {
        let sector_points = &censuses[side].sector_points;
        let mut ways =
            Ways { side, spaces, suspects, sector_points, exits: None, blamed: FxHashMap::default() };
        for (member, rest) in parted(&members, side, &censuses[1 - side].voxels) {
            let Some((at, _)) = member.spots[side] else { continue };
            let (kind, what) = match (member.is_marker, side) {
                (true, OLD) => ("marker_cut_off", "marker cut off from"),
                (true, _) => ("marker_reached", "marker opened to"),
                (false, OLD) => ("room_cut_off", "room cut off from"),
                (false, _) => ("room_reached", "room opened to"),
            };
            let own_move = rest.and_then(|rest| own_move(member, rest, side, spaces[1 - side]));
            found.push(Difference {
                causes: own_move.map_or_else(|| ways.in_the_way(member, rest), |cause| vec![cause]),
                other_side: rest.map(|rest| rest.name.to_owned()),
                ..Difference::new(kind, &[member.name], format!("{what} {agent}"), Some(at))
            });
        }
    }
    found
}

/// The marker itself, if the `other` map would not part it from the `rest` had it stayed in place.
fn own_move(member: &Member, rest: &Member, side: usize, other: AgentSpace) -> Option<Cause> {
    let places = member.moved?;
    let (_, component) = rest.spots[1 - side]?;
    let cause = Cause { name: member.name.into(), verb: "moved", corners: [places[OLD]; 2], has_left: true };
    (other.component_at(other.snapped(places[side]).ok()?)? == component).then_some(cause)
}

/// The bits of its ends, and the component that it leaves.
type Stretch = ([[u32; 3]; 2], Option<ComponentId>);

/// The ways that the map `side` has and the other does not.
struct Ways<'a> {
    side: usize,
    spaces: [AgentSpace<'a>; 2],
    suspects: &'a Suspects<'a>,
    sector_points: &'a BTreeMap<usize, [f32; 3]>,
    /// Those of the last member. All that are parted from one rest come in a row.
    exits: Option<Exits<'a>>,
    /// A whole wing can share one stretch.
    blamed: FxHashMap<Stretch, Vec<Cause>>,
}

impl Ways<'_> {
    /// The solids that break the way from a member to the `rest`.
    fn in_the_way(&mut self, member: &Member, rest: Option<&Member>) -> Vec<Cause> {
        let (side, space, other) = (self.side, self.spaces[self.side], self.spaces[1 - self.side]);
        let Some((at, _)) = member.spots[side] else { return Vec::new() };
        let Some((anchor, _)) = rest.and_then(|rest| rest.spots[side]) else {
            return self.suspects.for_way(side, &[at], at, other);
        };
        self.exits.take_if(|exits| exits.anchor != anchor);
        let exits = self.exits.get_or_insert_with(|| Exits::to(anchor, space, other, self.sector_points));
        let own = member.spots[1 - side].map(|(_, component)| component);
        let [from, to] = exits.stretch(at, own);
        let blame = || {
            let (path, _) = space.path(&space.request(from, to));
            // The way is lost where it last leaves what the member still reaches.
            let spot = own.and_then(|own| other.last_point_in(own, &path, space.world.map().voxel_size()));
            self.suspects.for_way(side, &path, spot.unwrap_or(from), other)
        };
        self.blamed.entry(([from, to].map(|end| end.map(f32::to_bits)), own)).or_insert_with(blame).clone()
    }
}

fn members<'a>(rooms: &Rooms<'a>, spaces: [AgentSpace; 2], censuses: &[Census; 2]) -> Vec<Member<'a>> {
    let spot = |side: usize, point: Option<[f32; 3]>| Some((point?, spaces[side].component_at(point?)?));
    let in_rooms = rooms.sectors.iter().filter_map(|&[old, new]| {
        let sectors = [old?, new?];
        let spots = [OLD, NEW]
            .map(|side| spot(side, censuses[side].sector_points.get(&sectors[side].id.index()).copied()));
        Some(Member { name: sectors[NEW].name, is_marker: false, moved: None, spots })
    });
    let markers = rooms.maps[NEW].markers().filter_map(|marker| {
        let positions = [rooms.maps[OLD].marker(marker.name)?, marker.position];
        let spots = [OLD, NEW].map(|side| spot(side, spaces[side].snapped(positions[side]).ok()));
        let moved = (positions[OLD] != positions[NEW]).then_some(positions);
        Some(Member { name: marker.name, is_marker: true, moved, spots })
    });
    in_rooms.chain(markers).collect()
}

/// The members that share a component in the map `side` with others from which the other map parts them,
/// each with one of those others. `voxels` are the other map's.
///
/// The rest of a level is the part with the most space, but a marker that has moved does not take the
/// level with it.
fn parted<'a>(
    members: &'a [Member<'a>],
    side: usize,
    voxels: &FxHashMap<ComponentId, u64>,
) -> Vec<(&'a Member<'a>, Option<&'a Member<'a>>)> {
    let there = |member: &Member| {
        member.spots[1 - side].map(|(_, component)| (voxels.get(&component).copied(), component))
    };
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for member in members {
        if let Some((_, component)) = member.spots[side] {
            groups.entry(component).or_default().push(member);
        }
    }
    let mut parted = Vec::new();
    for group in groups.into_values() {
        let placed = group.iter().copied().filter(|member| there(member).is_some());
        let rest = placed.max_by_key(|member| (member.moved.is_none(), there(member)));
        let apart = group.into_iter().filter(|member| rest.is_none_or(|rest| there(member) != there(rest)));
        parted.extend(apart.map(|member| (member, rest)));
    }
    parted
}
