//! How large raw maps are, against the same maps in format 1.

use anyhow::Result;
use navbake_cli::output::map_length;
use navbake_runtime::Map;
use navbake_scenes::{open_world, rocky_hills};

use super::walkers::bakes::bake;
use crate::levels::{Data, baked, level_of, options};
use crate::report::{row, table};

/// `format_1` is what the first release wrote for the level, in megabytes. This one cannot write that format.
fn report(name: &str, map: Map, format_1: f64) -> Result<()> {
    let [raw, packed] = [map_length(&map, false)?, map_length(&map, true)?].map(|bytes| bytes as f64 / 1e6);
    row!("{name} | {format_1} MB | {raw:.1} MB | {:.1}% | {packed:.1} MB", 100.0 * raw / format_1);
    Ok(())
}

pub fn run(data: &Data) -> Result<()> {
    table("The sizes of maps", "Level | Format 1 | Raw | Raw / format 1 | Compressed");
    report("zdm2 at 0.1 m, one flyer", baked(&data.level("levels/zdm2.glb")?, &options(0.1, 0.3))?, 8.9)?;
    report("200 m of hills at 0.1 m, one walker", bake(&rocky_hills(200.0, 1).triangles())?, 41.0)?;
    let world = level_of(&open_world(2000.0, 1))?;
    report("The 2 km world at 0.25 m, one flyer", baked(&world, &options(0.25, 0.5))?, 669.0)
}
