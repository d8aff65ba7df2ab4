//! Walkers against Recast and Detour: paths, the bake, and moving a crate.
//!
//! | Variable | Effect |
//! |---|---|
//! | `NAVBAKE_LEVEL=dungeon` | Runs only the levels whose names hold this text |
//! | `NAVBAKE_TRIPS=10` | Lists this many of each level's missed, longest and slowest trips |

pub mod bakes;
mod crates;
pub mod grounds;
mod paths;
mod shortest;
mod tables;
pub mod trips;

use anyhow::{Context, Result, ensure};
use navbake_runtime::World;

use self::grounds::{GROUNDS, Ground, VOXEL_SIZE, WALKER};
use self::tables::Measured;
use crate::levels::Data;
use crate::peers::recast::{Input, Query, TileCache};

fn measure(ground: &Ground, data: &Data) -> Result<Measured> {
    let triangles = ground.triangles(data)?;
    let input = Input::new(&triangles, WALKER, VOXEL_SIZE as f32);
    let (map, mesh, bakes) = bakes::measure(&triangles, &input)?;
    let (world, mut query) = (World::new(&map), Query::new(&mesh)?);

    let first =
        query.polygon_at(ground.played_at).context("Detour has no floor where the level is played")?;
    let island = mesh.island(first);
    let trips = trips::choose(&island, &triangles, ground.played_at, &mut query)?;
    let mut paths = paths::compare(&world, &mut query, &trips)?;
    paths::time(&mut paths.found, &world, &mut query);
    Ok(Measured {
        name: ground.name,
        island_area: island.iter().map(trips::plan_area).sum(),
        bakes,
        paths,
        crates: crates::measure(&world, &mut TileCache::build(&input)?, &trips)?,
    })
}

pub fn run(data: &Data) -> Result<()> {
    let wanted = std::env::var("NAVBAKE_LEVEL").unwrap_or_default();
    let listed = match std::env::var("NAVBAKE_TRIPS") {
        Ok(count) => count.parse().context("NAVBAKE_TRIPS must be a number of trips")?,
        Err(_) => 0,
    };
    let mut levels = Vec::new();
    for ground in GROUNDS.iter().filter(|ground| ground.name.contains(&wanted)) {
        levels.push(measure(ground, data).with_context(|| format!("on {}", ground.name))?);
    }
    let names = GROUNDS.map(|ground| ground.name).join(", ");
    ensure!(!levels.is_empty(), "NAVBAKE_LEVEL is {wanted:?}, but the levels are {names}");

    tables::print(&levels);
    if listed > 0 {
        for level in &levels {
            tables::list_trips(level, listed);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::peers::recast::SoloMesh;

    #[test]
    #[ignore = "needs the corpus"]
    fn walkers_go_where_detour_does_on_the_real_levels() -> Result<()> {
        for ground in GROUNDS.iter().filter(|ground| ground.name != "hills") {
            let triangles = ground.triangles(&Data::find())?;
            let mesh = SoloMesh::build(&Input::new(&triangles, WALKER, VOXEL_SIZE as f32))?;
            let mut query = Query::new(&mesh)?;
            let island = mesh.island(query.polygon_at(ground.played_at).context(ground.name)?);
            let trips = trips::choose(&island, &triangles, ground.played_at, &mut query)?;
            let world = World::new(&bakes::bake(&triangles)?);
            let missed = paths::compare(&world, &mut query, &trips)?.missed.len();
            assert!(100 * missed <= trips.len(), "{missed} trips are missed on {}", ground.name);
        }
        Ok(())
    }
}
