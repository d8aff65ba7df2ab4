//! `navbake info`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use glam::Vec3;
use navbake_runtime::{Agent, BakedObstacle, LoadError, Map, ObstacleKind, World};
use serde_json::{Value, json};

use super::scene_flags::SceneFlags;
use super::{Output, Verdict, info_scene, info_ways};
use crate::import::read_level;
use crate::session::answers;
use crate::session::lookup::{obstacle_name, open_map, sector_name};
use crate::survey::{main_region_json, main_region_text, solid_voxels_of};
use crate::text::{agent_text, corners, number, point, point_text, printable};

#[derive(clap::Args)]
pub struct Args {
    /// A scene or a .navmap file
    file: PathBuf,
    #[command(flatten)]
    flags: SceneFlags,
    /// Print everything as one JSON object
    #[arg(long)]
    json: bool,
}

/// The most rows of one list in text. JSON has them all.
const LISTED: usize = 40;

pub fn run(args: &Args, out: &mut Output) -> anyhow::Result<Verdict> {
    match (map_at(&args.file)?, args.json) {
        (Some(map), true) => writeln!(out, "{}", map_json(&map))?,
        (Some(map), false) => write_map(out, &map)?,
        (None, _) => {
            let level = read_level(&args.file, &args.flags.import_options())?;
            info_scene::write(out, &level, &args.flags.bake_options(), args.json)?;
        }
    }
    Ok(Verdict::Success)
}

/// `None` if the file is to be read as a scene.
fn map_at(path: &Path) -> anyhow::Result<Option<Map>> {
    let is_named_map = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("navmap"));
    match Map::open(path) {
        Ok(map) => Ok(Some(map)),
        Err(LoadError::Foreign { .. } | LoadError::Io(_) | LoadError::WrongLength { found: 0, .. })
            if !is_named_map =>
        {
            Ok(None)
        }
        Err(_) => open_map(path).map(Some),
    }
}

pub(super) fn bounds_text(bounds: [[f32; 3]; 2]) -> String {
    bounds.map(point_text).join(" to ")
}

/// Sorted by name.
fn obstacles(map: &Map, leaves: bool) -> Vec<BakedObstacle<'_>> {
    let mut found: Vec<_> =
        map.obstacles().filter(|obstacle| (obstacle.kind != ObstacleKind::Prop) == leaves).collect();
    found.sort_by_key(|obstacle| obstacle.name);
    found
}

fn kind_name(kind: ObstacleKind) -> &'static str {
    match kind {
        ObstacleKind::Door => "door",
        ObstacleKind::Window => "window",
        _ => "obstacle",
    }
}

/// Each agent's measures and main region.
pub(super) fn agents_json(map: &Map) -> Value {
    let with_main_region = |agent: Agent| {
        let mut value = answers::agent(agent);
        for (key, fact) in main_region_json(map, agent.id).as_object().into_iter().flatten() {
            value[key] = fact.clone();
        }
        value
    };
    map.agents().map(with_main_region).collect()
}

fn map_json(map: &Map) -> Value {
    let world = &World::new(map);
    let obstacle = |obstacle: BakedObstacle| {
        json!({
            "name": obstacle.name,
            "kind": kind_name(obstacle.kind),
            "position": point(obstacle.pose.position),
            "bounds": corners(obstacle.bounds),
        })
    };
    let sectors = map.sectors().map(|sector| {
        json!({
            "name": sector.name,
            "volume": number(sector.volume),
            "named": sector.named,
            "outdoors": sector.outdoors,
            "inside": point(sector.inside),
            "bounds": corners(sector.bounds),
        })
    });
    json!({
        "format_version": map.format_version(),
        "voxel_size": number(map.voxel_size()),
        "bounds": corners(map.bounds()),
        "solid_voxels": solid_voxels_of(map),
        "agents": agents_json(map),
        "doors": obstacles(map, true).into_iter().map(obstacle).collect::<Value>(),
        "obstacles": obstacles(map, false).into_iter().map(obstacle).collect::<Value>(),
        "markers": map.markers().map(|marker| json!({ "name": marker.name, "position": point(marker.position) })).collect::<Value>(),
        "areas": info_ways::areas_json(world),
        "traversals": info_ways::traversals_json(world),
        "found_traversals": info_ways::leaps_json(world),
        "sectors": sectors.collect::<Value>(),
        "links": map.openings().map(|opening| answers::link(map, &opening)).collect::<Value>(),
    })
}

fn write_map(out: &mut Output, map: &Map) -> io::Result<()> {
    writeln!(out, "format version  {}", map.format_version())?;
    writeln!(out, "voxel size      {} m", map.voxel_size())?;
    writeln!(out, "bounds          {}", bounds_text(map.bounds()))?;
    writeln!(out, "solid voxels    {}", solid_voxels_of(map))?;
    write_list(out, "agents", map.agents().map(|agent| format!("{}: {}", agent.name, agent_text(&agent))))?;
    let world = &World::new(map);
    let main_regions =
        map.agents().map(|agent| format!("{}: {}", agent.name, main_region_text(world, agent.id)));
    write_list(out, "main regions", main_regions)?;
    for (title, leaves) in [("doors and windows", true), ("obstacles", false)] {
        let row = |found: BakedObstacle| {
            // An origin can lie anywhere, and often is the scene's.
            let middle = Vec3::from(found.bounds[0]).midpoint(found.bounds[1].into());
            format!("{}: {} around {}", found.name, kind_name(found.kind), point_text(middle.into()))
        };
        write_list(out, title, obstacles(map, leaves).into_iter().map(row))?;
    }
    write_list(
        out,
        "markers",
        map.markers().map(|marker| format!("{}: {}", marker.name, point_text(marker.position))),
    )?;
    info_ways::write(out, world)?;
    let sectors = map.sectors().map(|sector| {
        format!("{}: {:.1} m3 around {}", sector.name, sector.volume, point_text(sector.inside))
    });
    write_list(out, "sectors", sectors)?;
    let links = map.openings().map(|opening| {
        let sides = opening.sectors.map(|sector| sector_name(map, sector).unwrap_or_default()).join(" - ");
        let door = obstacle_name(map, opening.door).map(|name| format!(" by {name}")).unwrap_or_default();
        let fitting: Vec<_> =
            map.agents().filter(|agent| opening.fits(agent.id)).map(|agent| agent.name).collect();
        let fitting = if fitting.is_empty() { "no agent".into() } else { fitting.join(", ") };
        format!("{sides}{door} at {}: fits {fitting}", point_text(opening.position))
    });
    write_list(out, "links", links)
}

pub(super) fn write_list(
    out: &mut Output,
    title: &str,
    rows: impl ExactSizeIterator<Item = String>,
) -> io::Result<()> {
    let total = rows.len();
    writeln!(out, "{title} ({total})")?;
    for row in rows.take(LISTED) {
        writeln!(out, "  {}", printable(&row))?;
    }
    if total > LISTED {
        writeln!(out, "  and {} more; --json lists them all", total - LISTED)?;
    }
    Ok(())
}
