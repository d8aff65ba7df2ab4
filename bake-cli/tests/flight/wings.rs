//! Reachability and routes among hundreds of rooms, which come apart by whole wings.

use std::collections::{BTreeMap, VecDeque};

use fastrand::Rng;
use navbake_cli::bake::AgentSpec;
use navbake_runtime::{
    AgentId, Change, Costs, DoorState, Doors, Map, ObstacleId, PathfindingObstacle, World,
};
use navbake_scenes::{Building, room_grid};

use crate::build::{agents, bake, options};
use crate::checks::request;
use crate::house;
use crate::seeds::{Draw, Outcomes, for_seeds};

/// They lie in nine regions.
const SIDE: usize = 14;

/// What can stand at a door, or in its wall.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Thing {
    Plug,
    Lava,
    /// Beside the door.
    Hole,
    /// It is in nobody's way.
    Crate,
}

struct Level<'a> {
    grid: &'a Building,
    world: World,
    doors: Vec<ObstacleId>,
    /// By the index of the door.
    things: BTreeMap<(usize, Thing), ObstacleId>,
}

impl<'a> Level<'a> {
    /// Opens a random tree of doors, so that closing any of them cuts the level in two.
    fn new(grid: &'a Building, map: &Map, rng: &mut Rng) -> Self {
        let doors = Vec::from_iter(grid.doors.iter().map(|door| map.obstacle(&door.name).unwrap()));
        let mut level = Self { grid, world: World::new(map), doors, things: BTreeMap::new() };
        let mut order = Vec::from_iter(0..grid.doors.len());
        rng.shuffle(&mut order);
        let mut groups = Vec::from_iter(0..grid.rooms.len());
        for door in order {
            let [a, b] = grid.doors[door].rooms.map(|room| groups[room]);
            if a != b {
                groups.iter_mut().filter(|group| **group == a).for_each(|group| *group = b);
                level.world.open(level.doors[door]).unwrap();
            }
        }
        level
    }

    fn shape(&self, door: usize, thing: Thing) -> PathfindingObstacle {
        let door = &self.grid.doors[door];
        let [through, along] = if door.rooms[1] == door.rooms[0] + 1 { [0, 2] } else { [2, 0] };
        let (mut size, mut centre) = ([1.4, 2.6, 1.4], door.centre);
        size[through] = 0.8;
        match thing {
            Thing::Plug | Thing::Lava => {}
            Thing::Hole => {
                (size[along], size[1], centre[along], centre[1]) = (1.0, 2.4, centre[along] + 1.35, 1.25)
            }
            Thing::Crate => (size, centre[1], centre[along]) = ([0.4; 3], 0.2, centre[along] - 1.7),
        }
        PathfindingObstacle::cuboid(size).at(centre)
    }

    fn change(&mut self, rng: &mut Rng) {
        let door = rng.usize(..self.doors.len());
        if rng.u8(..3) == 0 && !self.things.is_empty() {
            let key = rng.pick(&Vec::from_iter(self.things.keys().copied()));
            return self.world.remove(self.things.remove(&key).unwrap()).unwrap();
        }
        let thing = rng.pick(&[Thing::Plug, Thing::Lava, Thing::Hole, Thing::Crate]);
        if rng.bool() || self.things.contains_key(&(door, thing)) {
            let change = rng.pick(&[Change::Open, Change::Close, Change::Close])(self.doors[door]);
            return self.world.apply([change]).map(drop).unwrap();
        }
        let shape = self.shape(door, thing);
        let handle = match thing {
            Thing::Lava => self.world.paint("Lava", shape),
            Thing::Hole => self.world.carve(shape),
            _ => self.world.add(shape),
        };
        self.things.insert((door, thing), handle.unwrap());
    }

    /// The fewest walls to pass from a room to each.
    fn distances(&self, from: usize, allowed: &[bool], fears_lava: bool) -> Vec<Option<usize>> {
        let mut beside = vec![Vec::new(); self.grid.rooms.len()];
        for (index, door) in self.grid.doors.iter().enumerate() {
            let has = |thing| self.things.contains_key(&(index, thing));
            let opens = allowed[index] || self.world.door_state(self.doors[index]) == Some(DoorState::Open);
            let is_barred = has(Thing::Plug) || (fears_lava && has(Thing::Lava));
            if has(Thing::Hole) || (opens && !is_barred) {
                beside[door.rooms[0]].push(door.rooms[1]);
                beside[door.rooms[1]].push(door.rooms[0]);
            }
        }
        let (mut distances, mut queue) = (vec![None; beside.len()], VecDeque::from([(from, 0)]));
        while let Some((room, distance)) = queue.pop_front() {
            if distances[room].is_none() {
                distances[room] = Some(distance);
                queue.extend(beside[room].iter().map(|&next| (next, distance + 1)));
            }
        }
        distances
    }

    fn assert_answers(&self, agent: AgentId, rng: &mut Rng, reached: &mut Outcomes) {
        let share = rng.pick(&[0.0, 0.0, 0.01, 0.1, 0.9]);
        let allowed = Vec::from_iter(self.doors.iter().map(|_| rng.f32() < share));
        let doors =
            Doors::only(self.doors.iter().zip(&allowed).filter(|(_, allowed)| **allowed).map(|(&id, _)| id));
        let fears_lava = rng.bool();
        let costs = if fears_lava { Costs::new().forbid("Lava") } else { Costs::new() };
        let from = rng.usize(..self.grid.rooms.len());
        let distances = self.distances(from, &allowed, fears_lava);
        let height = if agent.index() == 0 { 1.0 } else { 0.0 };
        let spot = |room: usize| {
            let [x, _, z] = self.grid.rooms[room].centre;
            [x, height, z]
        };
        for to in (0..10).map(|_| rng.usize(..distances.len())) {
            let request = request(agent, spot(from), spot(to)).doors(doors.clone()).costs(costs.clone());
            assert_eq!(
                reached.note(self.world.is_reachable(&request)),
                distances[to].is_some(),
                "{from} to {to}"
            );
            let route = self.world.sector_route(&request);
            assert_eq!(route.map(|route| route.len() - 1), distances[to], "{from} to {to}");
        }
    }
}

#[test]
fn reachability_and_routes_follow_a_walk_from_room_to_room() {
    let grid = room_grid(SIDE);
    let options = options(0.1, None, &[0.2]).agent(AgentSpec::walker("guard", 0.2, 1.8, 0.4));
    let map = bake(&house::import(&grid.model), &options);
    let mut reached = Outcomes::default();
    for_seeds(4, |rng| {
        let mut level = Level::new(&grid, &map, rng);
        for _ in 0..80 {
            level.change(rng);
            for agent in agents(&map) {
                level.assert_answers(agent, rng, &mut reached);
            }
        }
    });
    reached.assert_both(500);
}
