//! The links between rooms that an agent has gained or lost.

use std::collections::BTreeMap;

use glam::Vec3;
use navbake_runtime::{AgentId, Opening, World};

use super::blame::Suspects;
use super::main_parts::MainParts;
use super::rooms::Rooms;
use super::{Difference, NEW, OLD};
use crate::survey::{AgentSpace, Stored};

/// A link that has shifted by less than this many metres is the same link.
const SHIFT: f32 = 1.0;

/// How one agent gets from room to room in one map.
struct Links<'a> {
    space: AgentSpace<'a>,
    /// For each room, a point in the greatest part of it that the agent can cross.
    points: BTreeMap<usize, [f32; 3]>,
    /// The openings that join those parts, by their two rooms.
    usable: BTreeMap<[usize; 2], Vec<Opening>>,
}

/// Every door and window of the `worlds` is open.
pub fn differences(
    rooms: &Rooms,
    worlds: &[World; 2],
    agents: [AgentId; 2],
    agent: &str,
    suspects: &Suspects,
) -> Vec<Difference> {
    let links = [OLD, NEW]
        .map(|side| Links::new(AgentSpace::new(&worlds[side], agents[side]), &rooms.of_sector[side]));
    let mut found = Vec::new();
    for (side, kind, verb) in [(OLD, "link_closed", "closed"), (NEW, "link_opened", "opened")] {
        let (own, other) = (&links[side], &links[1 - side]);
        for (&pair, opening) in
            own.usable.iter().flat_map(|(pair, list)| list.iter().map(move |one| (pair, one)))
        {
            let at = Some(opening.position);
            let mut names = pair.map(|room| rooms.name(room));
            names.sort_unstable();
            let [a, b] = pair.map(|room| rooms.in_other(side, room));
            match a.zip(b).and_then(|(a, b)| other.twin([a.min(b), a.max(b)], opening)) {
                // The rooms are one in the other map, which is told as a change of rooms.
                None if a.is_some() && a == b => {}
                None => {
                    let causes =
                        suspects.for_way(side, &own.way(pair, opening), opening.position, other.space);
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
    fn new(space: AgentSpace<'a>, of_sector: &[usize]) -> Self {
        let stored = Stored::new(space.world.map());
        let main = MainParts::new(stored.free_space(space.agent), space.layout, of_sector);
        let mut usable = BTreeMap::<_, Vec<_>>::new();
        for opening in space.world.map().openings() {
            let [Some(&a), Some(&b)] = opening.sectors.map(|sector| of_sector.get(sector.index())) else {
                continue;
            };
            if a != b && main.meet_at(&opening) {
                usable.entry([a.min(b), a.max(b)]).or_default().push(opening);
            }
        }
        let boxes = main.largest_boxes().into_iter();
        let points = boxes.filter_map(|(room, span)| Some((room, space.middle_of(span)?)));
        Self { space, points: points.collect(), usable }
    }

    fn door(&self, link: &Opening) -> &'a str {
        link.door.and_then(|id| self.space.world.map().obstacle_info(id)).map_or("no door", |door| door.name)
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
        // The middle of an opening need not be free, but some of it is.
        let snap = Vec3::from(opening.size).length();
        let leg = |room: usize| {
            let request =
                self.points.get(&room).map(|&end| self.space.request(opening.position, end).snap(snap));
            request.map(|request| self.space.path(&request).0).unwrap_or_default()
        };
        leg(pair[0]).into_iter().rev().chain(leg(pair[1])).collect()
    }
}
