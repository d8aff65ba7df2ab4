//! Large shapes, added on hills.

use anyhow::Result;
use glam::Quat;
use navbake_cli::bake::AgentSpec;
use navbake_runtime::{Change, PathfindingObstacle, World};
use navbake_scenes::{ground_height, rocky_hills};

use super::trials::{Peer, each, heading};
use crate::levels::{baked, level_of, options};
use crate::report::timed;

/// In blocks.
const BUDGET: u32 = 4;
const SHAPES: [(&str, [f32; 3]); 2] = [("10 m truck", [10.0, 3.5, 2.5]), ("50 m wall", [50.0, 6.0, 0.5])];

fn places(size: [f32; 3]) -> Vec<Change> {
    let place = |number: u8| {
        let [x, z] = [30.0 + 8.0 * f32::from(number), 70.0 - 7.0 * f32::from(number)];
        let shape = PathfindingObstacle::cuboid(size).at([x, ground_height(1, x, z) + 1.0, z]);
        Change::Add(shape.rotated(Quat::from_rotation_y(0.4 * f32::from(number)).into()))
    };
    (0..5).map(place).collect()
}

fn add(world: &World, change: &Change) -> Result<f64> {
    let mut world = world.clone();
    let (outcome, seconds) = timed(|| world.apply([change.clone()]));
    Ok(outcome.map(|_| seconds)?)
}

/// The seconds of the longest step of preparing it, and of the commit. A crate in a corner is pushed between any
/// two steps, and perhaps once more before the commit.
fn prepare(world: &World, change: &Change, is_pushed_last: bool) -> Result<[f64; 2]> {
    let mut world = world.clone();
    let at = |x: f32| [x, ground_height(1, x, 10.0) + 0.5, 10.0];
    let pushed = world.add(PathfindingObstacle::cuboid([1.0; 3]).at(at(10.0)))?;
    let mut pushes = 0u16;
    let mut push = |world: &mut World| {
        pushes = (pushes + 1) % 50;
        world.move_to(pushed, at(10.0 + 0.1 * f32::from(pushes)))
    };
    let (prepared, mut longest) = timed(|| world.prepare([change.clone()]));
    let mut prepared = prepared?;
    loop {
        push(&mut world)?;
        let (is_done, seconds) = timed(|| {
            prepared.catch_up(&world);
            prepared.advance(BUDGET)
        });
        longest = longest.max(seconds);
        if is_done {
            break;
        }
    }
    if is_pushed_last {
        push(&mut world)?;
    }
    let (outcome, seconds) = timed(|| world.commit(prepared));
    Ok(outcome.map(|_| [longest, seconds])?)
}

pub fn run(peer: Peer) -> Result<()> {
    let options = options(0.1, 0.3).agent(AgentSpec::walker("guard", 0.3, 1.8, 0.4).drop(2.0));
    let world = World::new(&baked(&level_of(&rocky_hills(100.0, 1))?, &options)?);
    heading("Large shapes, for a flyer and a walker that drops");
    for (name, size) in SHAPES {
        let changes = places(size);
        peer.report(&format!("Add a {name} in one call"), &each(&changes, |change| add(&world, change))?);
        let stages = [
            ("Prepare it: the longest step of 4 blocks", 0, false),
            ("Commit it", 1, false),
            ("Commit it, after a crate has moved", 1, true),
        ];
        for (stage, index, is_pushed_last) in stages {
            peer.report(
                stage,
                &each(&changes, |change| Ok(prepare(&world, change, is_pushed_last)?[index]))?,
            );
        }
    }
    Ok(())
}
