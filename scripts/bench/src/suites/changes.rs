//! What a change costs, reachability included, in a large building and a small one.

use anyhow::{Context, Result, ensure};
use navbake_runtime::{AgentId, PathRequest, PathfindingObstacle, Search, Status, World};
use navbake_scenes::Building;

use super::paths::{peer_runs, warframe};
use crate::levels::{Data, open_building};
use crate::report::{best_of, mean, row, table, timed};

const CHANGES: usize = 2000;

/// The mean seconds of `change`, each followed by a question of reachability across the building.
fn cost(
    building: &Building,
    world: &World,
    mut change: impl FnMut(&mut World, &mut fastrand::Rng) -> Result<()>,
) -> Result<f64> {
    let [first, last] = [0, building.rooms.len() - 1].map(|room| building.rooms[room].centre);
    let (request, mut outcome) = (PathRequest::new(AgentId::default(), first, last), Ok(()));
    let seconds = best_of(5, || {
        let (mut world, mut random) = (world.clone(), fastrand::Rng::with_seed(1));
        let step = |_| {
            change(&mut world, &mut random).map(|()| _ = std::hint::black_box(world.is_reachable(&request)))
        };
        let seconds;
        (outcome, seconds) = timed(|| (0..CHANGES).try_for_each(step));
        seconds
    });
    outcome.map(|()| seconds / CHANGES as f64)
}

/// A door toggled, a crate moved a step, and a crate moved to another room.
fn costs(rooms: u32) -> Result<[f64; 3]> {
    let (building, mut world) = open_building(rooms)?;
    let doors: Option<Vec<_>> = building.doors.iter().map(|door| world.map().obstacle(&door.name)).collect();
    let doors = doors.context("a door was not baked")?;
    let mut closed = None;
    let toggle = cost(&building, &world, |world, random| match closed.take() {
        Some(door) => Ok(world.open(door)?),
        None => Ok(world.close(*closed.insert(doors[random.usize(..doors.len())]))?),
    })?;
    let on_the_floor = |random: &mut fastrand::Rng| {
        let room = &building.rooms[random.usize(..building.rooms.len())];
        let across =
            |axis: usize, share: f32| room.min[axis] + 0.5 + share * (room.max[axis] - room.min[axis] - 1.0);
        [across(0, random.f32()), room.min[1] + 0.5, across(2, random.f32())]
    };
    let moved = world.add(PathfindingObstacle::cuboid([1.0; 3]))?;
    let (mut at, mut steps) = ([0.0; 3], 0);
    let push = cost(&building, &world, |world, random| {
        at = if steps % 20 == 0 { on_the_floor(random) } else { [at[0] + 0.1, at[1], at[2]] };
        steps += 1;
        Ok(world.move_to(moved, at)?)
    })?;
    let jump = cost(&building, &world, |world, random| Ok(world.move_to(moved, on_the_floor(random))?))?;
    Ok([toggle, push, jump])
}

/// Seals a room's middle in a box, and asks for a path to it.
fn unreachable() -> Result<(u32, f64)> {
    let ((building, mut world), mut search) = (open_building(2000)?, Search::new());
    let goal = building.rooms[1000].centre;
    for (axis, side) in [0, 1, 2].into_iter().flat_map(|axis| [(axis, -0.7), (axis, 0.7)]) {
        let (mut size, mut position) = ([1.5; 3], goal);
        (size[axis], position[axis]) = (0.1, goal[axis] + side);
        world.add(PathfindingObstacle::cuboid(size).at(position))?;
    }
    let request = PathRequest::new(AgentId::default(), building.rooms[0].centre, goal);
    let seconds = best_of(5, || timed(|| search.run(&world, &request)).1);
    ensure!(search.status() == Status::Unreachable, "the sealed goal came to {:?}", search.status());
    Ok((search.expanded(), seconds))
}

pub fn run(data: &Data) -> Result<()> {
    let peer = mean(&peer_runs(&warframe(data)?, 1.1).0);
    let (large, small) = (costs(2000)?, costs(200)?);
    table(
        "Changes, reachability included",
        "Change | 2,000 rooms | 200 rooms | Large / small | Share of the peer's mean Warframe query",
    );
    let names = ["Toggle a door", "Push a 1 m crate by 0.1 m", "Move a 1 m crate to another room"];
    for ((name, large), small) in names.into_iter().zip(large).zip(small) {
        row!(
            "{name} | {:.0} µs | {:.0} µs | {:.2}x | {:.3}",
            large * 1e6,
            small * 1e6,
            large / small,
            large / peer
        );
    }
    let (nodes, seconds) = unreachable()?;
    println!("\nA goal sealed in a box is answered in {:.1} µs, with {nodes} nodes expanded.", seconds * 1e6);
    Ok(())
}
