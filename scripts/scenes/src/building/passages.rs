//! Chooses the doorways and shafts that join the rooms.

use super::layout::Layout;
use crate::bounds::{Bounds, X, Y, Z};
use crate::carpentry::Swing;
use crate::random::Random;

pub const DOORWAY_WIDTH: f32 = 1.2;
pub const DOORWAY_HEIGHT: f32 = 2.2;
/// More than a leaf's width, so that the leaves in two walls of a room never meet.
const CORNER_MARGIN: f32 = 1.3;
const EXTRA_DOORWAY_SHARE: f32 = 0.35;
const ROOMS_PER_SHAFT: usize = 25;
/// How far a hole overshoots its wall or floor, so that rounding leaves no film across it.
const OVERSHOOT: f32 = 0.01;

pub struct Passages {
    pub entrance: Bounds,
    pub doorways: Vec<Doorway>,
    /// The holes in each room's walls, floor and ceiling.
    pub openings_of_room: Vec<Vec<Bounds>>,
}

pub struct Doorway {
    pub rooms: [usize; 2],
    pub opening: Bounds,
    /// `None` where there is no leaf.
    pub swing: Option<Swing>,
}

impl Passages {
    pub fn new(layout: &Layout, random: &mut Random) -> Self {
        let first_room = layout.rooms[0];
        let entrance = doorway_opening(first_room, Z, first_room.min[Z] - super::WALL, random);
        let doorways = doorways(layout, random);

        let mut openings_of_room = vec![Vec::new(); layout.rooms.len()];
        openings_of_room[0].push(entrance);
        let in_walls = doorways.iter().map(|doorway| (doorway.rooms, doorway.opening));
        for (rooms, opening) in in_walls.chain(shafts(layout, random)) {
            for room in rooms {
                openings_of_room[room].push(opening);
            }
        }
        Self { entrance, doorways, openings_of_room }
    }
}

/// A random spanning tree of each storey, by Kruskal's algorithm, and a share of the remaining walls.
fn doorways(layout: &Layout, random: &mut Random) -> Vec<Doorway> {
    let mut walls: Vec<_> = (0..layout.rooms.len()).flat_map(|room| [(room, X), (room, Z)]).collect();
    random.shuffle(&mut walls);
    let mut groups = Groups::new(layout.rooms.len());
    let mut doorways = Vec::new();
    for (room, through) in walls {
        let Some(neighbour) = layout.next(room, through) else { continue };
        if groups.join(room, neighbour) || random.chance(EXTRA_DOORWAY_SHARE) {
            let space = layout.rooms[room];
            let opening = doorway_opening(space, through, space.max[through], random);
            let swing = [None, None, Some(Swing::Negative), Some(Swing::Positive)][random.below(4)];
            doorways.push(Doorway { rooms: [room, neighbour], opening, swing });
        }
    }
    doorways
}

/// A hole at a random place in the wall that starts at `wall_start` on the axis `through`.
fn doorway_opening(room: Bounds, through: usize, wall_start: f32, random: &mut Random) -> Bounds {
    let along = if through == X { Z } else { X };
    let jamb =
        random.between(room.min[along] + CORNER_MARGIN, room.max[along] - CORNER_MARGIN - DOORWAY_WIDTH);
    room.spanning(along, jamb, jamb + DOORWAY_WIDTH)
        .spanning(Y, room.min[Y], room.min[Y] + DOORWAY_HEIGHT)
        .spanning(through, wall_start - OVERSHOOT, wall_start + super::WALL + OVERSHOOT)
}

/// Holes in the middle of a few floors of each upper storey, with the rooms that they join.
fn shafts(layout: &Layout, random: &mut Random) -> Vec<([usize; 2], Bounds)> {
    let mut shafts = Vec::new();
    for storey in &layout.storeys {
        let mut stacked: Vec<_> =
            storey.clone().filter_map(|room| Some([room, layout.next(room, Y)?])).collect();
        random.shuffle(&mut stacked);
        stacked.truncate(stacked.len().div_ceil(ROOMS_PER_SHAFT));
        shafts.extend(stacked.into_iter().map(|rooms| {
            let [below, above] = rooms.map(|room| layout.rooms[room]);
            let [x, _, z] = below.centre();
            let hole = Bounds::new([x - 0.6, below.max[Y], z - 1.0], [x + 0.6, above.min[Y], z + 1.0]);
            (rooms, hole.grown(Y, OVERSHOOT))
        }));
    }
    shafts
}

/// Disjoint sets of rooms.
struct Groups {
    parents: Vec<usize>,
}

impl Groups {
    fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    /// Returns whether the two were apart.
    fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a] = b;
        a != b
    }

    fn root(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_room_is_connected() {
        for count in (1..=60).chain([200, 2000]) {
            let mut random = Random::new(count as u64);
            let layout = Layout::new(count, &mut random);
            let mut links: Vec<_> = doorways(&layout, &mut random).iter().map(|way| way.rooms).collect();
            links.extend(shafts(&layout, &mut random).iter().map(|(rooms, _)| rooms));
            let mut groups = Groups::new(count);
            assert_eq!(links.iter().filter(|&&[a, b]| groups.join(a, b)).count(), count - 1);
        }
    }
}
