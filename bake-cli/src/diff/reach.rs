//! The markers and rooms that an agent can no longer reach, or newly can, with the doors open.

use std::collections::BTreeMap;

use navbake_runtime::{AgentId, World};
use rustc_hash::FxHashMap;

use super::rooms::Rooms;
use super::{Cause, Difference, NEW, OLD, blame};
use crate::check::changes::NodeChange;
use crate::check::regions::{Regions, samples};
use crate::survey::open_every_door;

/// A marker or a room that both maps have.
struct Member<'a> {
    name: &'a str,
    is_marker: bool,
    /// Where a marker is in each map, if that differs.
    moved: Option<[[f32; 3]; 2]>,
    /// In each map, a point there that the agent fits at, and its region.
    spots: [Option<([f32; 3], u32)>; 2],
}

pub fn differences(
    rooms: &Rooms,
    agents: [AgentId; 2],
    agent: &str,
    nodes: &[NodeChange],
) -> Vec<Difference> {
    let mut worlds = rooms.maps.map(World::new);
    worlds.iter_mut().for_each(open_every_door);
    let regions = [OLD, NEW].map(|side| Regions::new(&worlds[side], agents[side]));
    let members = members(rooms, regions);
    let mut found = Vec::new();
    for side in [OLD, NEW] {
        for (member, rest) in parted(&members, side, regions[1 - side]) {
            let Some((at, _)) = member.spots[side] else { continue };
            let (kind, what) = match (member.is_marker, side) {
                (true, OLD) => ("marker_cut_off", "marker cut off from"),
                (true, _) => ("marker_reached", "marker opened to"),
                (false, OLD) => ("room_cut_off", "room cut off from"),
                (false, _) => ("room_reached", "room opened to"),
            };
            let own_move = rest.and_then(|rest| own_move(member, rest, side, regions[1 - side]));
            found.push(Difference {
                causes: own_move
                    .map_or_else(|| in_the_way(member, rest, side, regions, nodes), |cause| vec![cause]),
                other_side: rest.map(|rest| rest.name.to_owned()),
                ..Difference::new(kind, &[member.name], format!("{what} {agent}"), Some(at))
            });
        }
    }
    found
}

/// The marker itself, if the `other` map would not part it from the `rest` had it stayed in place.
fn own_move(member: &Member, rest: &Member, side: usize, other: Regions) -> Option<Cause> {
    let (places, (_, region)) = (member.moved?, rest.spots[1 - side]?);
    let cause = Cause { name: member.name.into(), verb: "moved", corners: [places[OLD]; 2], has_left: true };
    (other.at(other.snapped(places[side]).ok()?)? == region).then_some(cause)
}

/// The solids that break the way that the map `side` has from a member to the `rest`.
fn in_the_way(
    member: &Member,
    rest: Option<&Member>,
    side: usize,
    regions: [Regions; 2],
    nodes: &[NodeChange],
) -> Vec<Cause> {
    let Some((at, _)) = member.spots[side] else { return Vec::new() };
    let anchor = rest.and_then(|rest| rest.spots[side]);
    let path =
        anchor.map_or(vec![at], |(anchor, _)| regions[side].path(&regions[side].request(at, anchor)).0);
    // The way is lost where it last leaves what the member still reaches.
    let (other, own) = (regions[1 - side], member.spots[1 - side].map(|(_, region)| region));
    let step = regions[side].world.map().voxel_size();
    let spot = samples(&path, step).filter(|&at| own.is_some() && other.at(at) == own).last().unwrap_or(at);
    blame::for_way(nodes, side, &path, spot, other)
}

fn members<'a>(rooms: &Rooms<'a>, regions: [Regions; 2]) -> Vec<Member<'a>> {
    let spot = |side: usize, point: Option<[f32; 3]>| Some((point?, regions[side].at(point?)?));
    let points = regions.map(|regions| regions.sector_points());
    let in_rooms = rooms.sectors.iter().filter_map(|&[old, new]| {
        let sectors = [old?, new?];
        let spots = [OLD, NEW].map(|side| spot(side, points[side].get(&sectors[side].id.index()).copied()));
        Some(Member { name: sectors[NEW].name, is_marker: false, moved: None, spots })
    });
    let markers = rooms.maps[NEW].markers().filter_map(|marker| {
        let positions = [rooms.maps[OLD].marker(marker.name)?, marker.position];
        let spots = [OLD, NEW].map(|side| spot(side, regions[side].snapped(positions[side]).ok()));
        let moved = (positions[OLD] != positions[NEW]).then_some(positions);
        Some(Member { name: marker.name, is_marker: true, moved, spots })
    });
    in_rooms.chain(markers).collect()
}

/// The members that share a region in the map `side` with others from which the `other` map parts them,
/// each with one of those others. The rest of a level is the part with the most space, but a marker that
/// has moved does not take the level with it.
fn parted<'a>(
    members: &'a [Member<'a>],
    side: usize,
    other: Regions,
) -> Vec<(&'a Member<'a>, Option<&'a Member<'a>>)> {
    let mut voxels = FxHashMap::<u32, u64>::default();
    other
        .pieces()
        .for_each(|piece| *voxels.entry(other.of(&piece)).or_default() += u64::from(piece.piece.voxels));
    let there =
        |member: &Member| member.spots[1 - side].map(|(_, region)| (voxels.get(&region).copied(), region));
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for member in members {
        member.spots[side].iter().for_each(|&(_, region)| groups.entry(region).or_default().push(member));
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
