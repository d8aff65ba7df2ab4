//! `diff` of a level in which every doorway has been blocked.

use anyhow::{Result, ensure};
use navbake_cli::bake::{AgentSpec, BakeOptions};
use navbake_cli::diff::diff;
use navbake_scenes::{Node, room_grid};

use super::trials::Peer;
use crate::levels::{baked, level_of};
use crate::report::{row, table, timed};

fn measure(side: usize, agents: usize) -> Result<()> {
    let mut grid = room_grid(side);
    grid.model.extend(grid.rooms.iter().map(|room| Node::marker(format!("{}Spot", room.name), room.centre)));
    let mut options = BakeOptions::new().voxel_size(0.1);
    options.agents.extend((0..agents).map(|number| AgentSpec::flyer(&format!("drone{number}"), 0.3)));
    let old = baked(&level_of(&grid.model)?, &options)?;
    for door in &grid.doors {
        let plug = Node::cuboid(format!("{}Plug", door.name), [-0.5, -1.1, -0.5], [0.5, 1.1, 0.5]);
        grid.model.add(plug.at(door.centre));
    }
    let level = level_of(&grid.model)?;
    let (new, baking) = timed(|| baked(&level, &options));
    let new = new?;
    let (found, diffing) = timed(|| diff([&old, &new]));
    let cut_off = found.differences.iter().filter(|found| found.kind == "room_cut_off").count();
    ensure!(cut_off == agents * (side * side - 1), "{cut_off} rooms were cut off");
    row!("{} | {agents} | {baking:.2} s | {diffing:.2} s | {:.1}", side * side, diffing / baking);
    Ok(())
}

pub fn run(_: Peer) -> Result<()> {
    table("`diff` with every doorway blocked", "Rooms | Agents | Bake | `diff` | In bakes");
    [(45, 1), (15, 1), (15, 16)].into_iter().try_for_each(|(side, agents)| measure(side, agents))
}
