//! The markers and rooms that an agent can no longer reach, or newly can, with the doors open.

use std::collections::BTreeMap;

use navbake_runtime::{AgentId, ComponentId, World};
use rustc_hash::FxHashMap;

use super::rooms::Rooms;
use super::{Cause, Difference, NEW, OLD, blame};
use crate::check::changes::NodeChange;
use crate::survey::{AgentSpace, open_every_door};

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

pub fn differences(
    rooms: &Rooms,
    agents: [AgentId; 2],
    agent: &str,
    nodes: &[NodeChange],
) -> Vec<Difference> {
    let mut worlds = rooms.maps.map(World::new);
    for world in &mut worlds {
        open_every_door(world);
    }
    let spaces = [OLD, NEW].map(|side| AgentSpace::new(&worlds[side], agents[side]));
    let censuses = spaces.map(Census::of);
    let members = members(rooms, spaces, &censuses);
    let mut found = Vec::new();
    for side in [OLD, NEW] {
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
                causes: own_move
                    .map_or_else(|| in_the_way(member, rest, side, spaces, nodes), |cause| vec![cause]),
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

/// The solids that break the way that the map `side` has from a member to the `rest`.
fn in_the_way(
    member: &Member,
    rest: Option<&Member>,
    side: usize,
    spaces: [AgentSpace; 2],
    nodes: &[NodeChange],
) -> Vec<Cause> {
    let Some((at, _)) = member.spots[side] else { return Vec::new() };
    let anchor = rest.and_then(|rest| rest.spots[side]);
    let path = anchor.map_or(vec![at], |(anchor, _)| spaces[side].path(&spaces[side].request(at, anchor)).0);
    // The way is lost where it last leaves what the member still reaches.
    let other = spaces[1 - side];
    let spacing = spaces[side].world.map().voxel_size();
    let spot =
        member.spots[1 - side].and_then(|(_, own)| other.last_point_in(own, &path, spacing)).unwrap_or(at);
    blame::for_way(nodes, side, &path, spot, other)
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
