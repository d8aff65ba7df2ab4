//! The links between rooms that an agent has gained or lost.

use std::collections::BTreeMap;

use glam::Vec3;
use navbake_core::cells::PieceId;
use navbake_core::grid::Span;
use navbake_core::sets::DisjointSets;
use navbake_runtime::internals::OpenPiece;
use navbake_runtime::{AgentId, Change, ObstacleKind, Opening, World};
use rustc_hash::FxHashMap;

use super::rooms::{OUTSIDE, Rooms};
use super::{Difference, NEW, OLD, blame};
use crate::check::changes::NodeChange;
use crate::check::regions::Regions;

/// A link that has shifted by less than this many metres is the same link.
const SHIFT: f32 = 1.0;

/// How one agent gets from room to room in one map.
struct Links<'a> {
    regions: Regions<'a>,
    /// For each room, a point in the greatest part of it that the agent can cross.
    points: BTreeMap<usize, [f32; 3]>,
    /// The openings that join those parts, by their two rooms.
    usable: BTreeMap<[usize; 2], Vec<Opening>>,
}

pub fn differences(
    rooms: &Rooms,
    agents: [AgentId; 2],
    agent: &str,
    nodes: &[NodeChange],
) -> Vec<Difference> {
    let worlds = rooms.maps.map(|map| {
        let mut world = World::new(map);
        let leaves = map.obstacles().filter(|found| found.kind != ObstacleKind::Prop);
        world.apply(leaves.map(|leaf| Change::Open(leaf.id))).expect("doors and windows open");
        world
    });
    let links =
        [OLD, NEW].map(|side| Links::new(Regions::new(&worlds[side], agents[side]), &rooms.of_sector[side]));
    let mut found = Vec::new();
    for (side, kind, verb) in [(OLD, "link_closed", "closed"), (NEW, "link_opened", "opened")] {
        let (own, other) = (&links[side], &links[1 - side]);
        for (&pair, opening) in
            own.usable.iter().flat_map(|(pair, list)| list.iter().map(move |one| (pair, one)))
        {
            let (mut names, at) = (pair.map(|room| rooms.name(room)), Some(opening.position));
            names.sort_unstable();
            let [a, b] = pair.map(|room| rooms.in_other(side, room));
            match a.zip(b).and_then(|(a, b)| other.twin([a.min(b), a.max(b)], opening)) {
                // The rooms are one in the other map, which is told as a change of rooms.
                None if a.is_some() && a == b => {}
                None => {
                    let causes =
                        blame::for_way(nodes, side, &own.way(pair, opening), opening.position, other.regions);
                    found.push(Difference {
                        causes,
                        ..Difference::new(kind, &names, format!("{verb} to {agent}"), at)
                    });
                }
                Some(twin) if side == NEW && twin.door != opening.door => {
                    let what =
                        format!("{agent} meets {} in place of {}", own.door(opening), other.door(twin));
                    found.push(Difference::new("door_changed", &names, what, at));
                }
                Some(_) => {}
            }
        }
    }
    found
}

impl<'a> Links<'a> {
    fn new(regions: Regions<'a>, of_sector: &[usize]) -> Self {
        let room_of = |piece: &OpenPiece| of_sector.get(piece.piece.sector as usize).copied();
        let main = main_parts(regions, room_of);
        let mut usable = BTreeMap::<_, Vec<_>>::new();
        for opening in regions.world.map().openings() {
            let [Some(&a), Some(&b)] = opening.sectors.map(|sector| of_sector.get(sector.index())) else {
                continue;
            };
            if a != b && joins(regions, &opening, |piece| main.contains_key(&piece.id)) {
                usable.entry([a.min(b), a.max(b)]).or_default().push(opening);
            }
        }
        let mut pieces: Vec<_> = main.into_values().collect();
        pieces.sort_unstable_by_key(|piece| (piece.piece.voxels, piece.id));
        let mut largest = BTreeMap::new();
        largest.extend(pieces.iter().filter_map(|piece| Some((room_of(piece)?, piece))));
        let points =
            largest.into_iter().filter_map(|(room, piece)| Some((room, regions.point_in(piece)?))).collect();
        Self { regions, points, usable }
    }

    fn door(&self, link: &Opening) -> &'a str {
        link.door
            .and_then(|id| self.regions.world.map().obstacle_info(id))
            .map_or("no door", |door| door.name)
    }

    /// The link that is at about the same place as one of the other map.
    fn twin(&self, pair: [usize; 2], other: &Opening) -> Option<&Opening> {
        let gaps = |link: &Opening| {
            let apart = (Vec3::from(link.position) - Vec3::from(other.position)).abs();
            (apart - (Vec3::from(link.size) + Vec3::from(other.size)) / 2.0).max(Vec3::ZERO)
        };
        let gap = |link: &Opening| gaps(link).length();
        // A door does not pass for the window beside it, but a new leaf moves a link through its wall.
        let is_in_line = |link: &Opening| {
            let mut aside = gaps(link);
            aside[Vec3::from(other.size).min_position()] = 0.0;
            aside.length() < SHIFT / 10.0
        };
        let near = self
            .usable
            .get(&pair)?
            .iter()
            .filter(|link| gap(link) < SHIFT && (link.door == other.door || is_in_line(link)));
        near.min_by_key(|link| (link.door != other.door, gap(link).to_bits()))
    }

    /// From the middle of one room through the opening to the middle of the other.
    fn way(&self, pair: [usize; 2], opening: &Opening) -> Vec<[f32; 3]> {
        let reach = Vec3::from(opening.size).length();
        let leg = |room: usize| {
            let request =
                self.points.get(&room).map(|&end| self.regions.request(opening.position, end).snap(reach));
            request.map(|request| self.regions.path(&request).0).unwrap_or_default()
        };
        leg(pair[0]).into_iter().rev().chain(leg(pair[1])).collect()
    }
}

/// The pieces of the greatest connected part of each room. A fridge behind a doorway leaves a sliver of
/// the kitchen on the near side, and reaching that is not reaching the kitchen.
fn main_parts<'a>(
    regions: Regions<'a>,
    room_of: impl Fn(&OpenPiece) -> Option<usize>,
) -> FxHashMap<PieceId, OpenPiece<'a>> {
    let pieces: Vec<_> = regions.pieces().filter_map(|piece| Some((room_of(&piece)?, piece))).collect();
    let numbers: FxHashMap<PieceId, u32> =
        pieces.iter().zip(0..).map(|((_, piece), number)| (piece.id, number)).collect();
    let mut parts = DisjointSets::new(pieces.len());
    for ((room, piece), number) in pieces.iter().zip(0..) {
        let next = piece.contacts().iter().filter_map(|link| numbers.get(&PieceId::behind(link)).copied());
        next.filter(|&next| pieces[next as usize].0 == *room).for_each(|next| _ = parts.join(number, next));
    }
    let (parts, count) = parts.into_numbers();
    let mut voxels = vec![0u64; count];
    pieces
        .iter()
        .zip(&parts)
        .for_each(|((_, piece), &part)| voxels[part as usize] += u64::from(piece.piece.voxels));
    let mut greatest = FxHashMap::<usize, (u64, u32)>::default();
    for ((room, _), &part) in pieces.iter().zip(&parts) {
        let best = greatest.entry(*room).or_default();
        *best = (voxels[part as usize], part).max(*best);
    }
    // Open space has no one main part: a yard, a roof and a balcony all count.
    let main = pieces
        .into_iter()
        .zip(parts)
        .filter(|((room, _), part)| *room == OUTSIDE || greatest[room].1 == *part);
    main.map(|((_, piece), _)| (piece.id, piece)).collect()
}

/// Whether main pieces of the opening's two sectors touch at it.
fn joins(regions: Regions, opening: &Opening, is_main: impl Fn(&OpenPiece) -> bool) -> bool {
    let (middle, half) = (Vec3::from(opening.position), Vec3::from(opening.size) / 2.0);
    let [min, max] =
        [middle - half, middle + half].map(|corner| regions.space.layout.to_voxels(corner.into()));
    let around = Span::around(min, max).grown(1);
    let is_in = |piece: &OpenPiece, side: usize| {
        piece.piece.sector as usize == opening.sectors[side].index() && is_main(piece)
    };
    regions.boxes_in(around).filter(|(piece, _)| is_in(piece, 0)).any(|(piece, _)| {
        let mut next = regions.space.neighbours(&piece);
        next.any(|(link, next)| is_in(&next, 1) && piece.cell.span_of(link).grown(1).overlaps(around))
    })
}
