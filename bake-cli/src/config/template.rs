//! The commented config that `navbake init` writes.

use std::fmt::{self, Write};

use navbake_runtime::{MainSource, Map, Marker, PathRequest, World};

use super::Settings;
use crate::bake::{AgentSpec, BakeOptions, Start};
use crate::survey::open_every_door;

/// A level that was baked to see what holds in it.
pub struct Sample {
    /// Relative to the config, like `map_path`.
    pub scene_path: String,
    pub map_path: String,
    /// `None` if the file's format fixes it.
    pub voxel_size: Option<f64>,
    pub rules: Vec<FirstRule>,
}

/// An agent reaches every marker from one of them, but for those that it does not reach today.
pub struct FirstRule {
    agent: String,
    from: String,
    except: Vec<String>,
}

const HEADER: &str = "\
# `navbake bake` bakes every level of this file. `navbake check` fails if a map is out of date or a rule
# is broken. Paths are relative to this file, and lengths are in metres.
#
# A key up here holds for every level that does not set it.
";

const EXAMPLE_AGENTS: &str = "
# With no agent there is one flyer, \"default\", of radius 0. Once you add agents, name them in the rules.
# [agents.drone]
# radius = 0.15
#
# [agents.guard]            # a walker also has a height and a step
# radius = 0.25
# height = 1.8
# step = 0.3
# drop = 2.0                # with climb and jump: the ledges and gaps to find
";

const EXAMPLE_RULES: &str = "
# A rule belongs to the level above it. A point is a marker's name or [x, y, z].
# [[level.rule]]
# from = \"Spawn\"
# to = [4.0, 1.5, 9.0]
# expect = \"reachable\"      # or \"sealed\"
# max_length = 40.0
# open = [\"Front\"]          # doors start closed; \"*\" is every door
#
# [[level.rule]]
# max_bytes = 2_000_000     # a budget for the map file
";

/// The rules that hold in a map and have something to check, one for each agent at most.
pub fn first_rules(map: &Map) -> Vec<FirstRule> {
    let is_start =
        |name: &str| ["spawn", "start", "entrance"].iter().any(|word| name.to_lowercase().contains(word));
    let source = map.main_region(Default::default()).map(|region| region.source);
    let rank = |marker: &Marker| (source != Some(MainSource::Marker(marker.name)), !is_start(marker.name));
    let Some(start) = map.markers().min_by_key(rank) else { return Vec::new() };
    let mut world = World::new(map);
    open_every_door(&mut world);
    let rules = map.agents().map(|agent| {
        let reaches = |to| world.is_reachable(&PathRequest::new(agent.id, start.position, to));
        let except =
            map.markers().filter(|marker| !reaches(marker.position)).map(|marker| marker.name.to_owned());
        FirstRule { agent: agent.name.to_owned(), from: start.name.to_owned(), except: except.collect() }
    });
    rules.filter(|rule| rule.except.len() + 1 < map.markers().len()).collect()
}

pub fn write(out: &mut String, settings: &Settings, levels: &[Sample]) -> fmt::Result {
    writeln!(out, "{HEADER}")?;
    let shared = levels.first().and_then(|level| level.voxel_size);
    let shared = shared.filter(|&size| levels.iter().all(|level| level.voxel_size == Some(size)));
    write_voxel_size(out, shared)?;
    write_settings(out, settings)?;
    if settings.bake.agents.is_empty() {
        out.push_str(EXAMPLE_AGENTS);
    }
    for agent in &settings.bake.agents {
        write_agent(out, agent)?;
    }
    for level in levels {
        writeln!(
            out,
            "\n[[level]]\nscene = {}\nmap = {}",
            quoted(&level.scene_path),
            quoted(&level.map_path)
        )?;
        if shared.is_none() {
            write_voxel_size(out, level.voxel_size)?;
        }
        for rule in &level.rules {
            write_rule(out, rule, settings.bake.agents.len() > 1)?;
        }
    }
    out.write_str(EXAMPLE_RULES)
}

fn write_voxel_size(out: &mut String, size: Option<f64>) -> fmt::Result {
    let Some(size) = size else { return Ok(()) };
    writeln!(
        out,
        "# Pinned, so that it stays as the level grows. An opening needs an agent's width and four voxels."
    )?;
    writeln!(out, "voxel_size = {size:?}")
}

fn write_settings(out: &mut String, Settings { import, bake, compress, .. }: &Settings) -> fmt::Result {
    let mut key = |key: &str, given: Option<String>, example: &str, meaning: &str| {
        let line = given.map_or_else(|| format!("# {key} = {example}"), |value| format!("{key} = {value}"));
        writeln!(out, "{line:<27} # {meaning}")
    };
    let globs = |globs: &[String]| (!globs.is_empty()).then(|| list(globs));
    let unless = |default: f32, length: f32| (length != default).then(|| format!("{length:?}"));
    key(
        "scale",
        (import.scale != 1.0).then(|| format!("{:?}", import.scale)),
        "0.01",
        "metres per scene unit",
    )?;
    let colliders_only = import.colliders_only.then(|| "true".into());
    key("colliders_only", colliders_only, "true", "leave out the meshes that are only drawn")?;
    key("collider", globs(&import.collider), "[\"UCX_*\"]", "meshes that count as colliders")?;
    key("ignore", globs(&import.ignore), "[\"Decal*\"]", "nodes that nothing collides with")?;
    key("obstacle", globs(&import.obstacle), "[\"Crate*\"]", "props that move in play")?;
    key("door", globs(&import.door), "[\"Door*\"]", "nodes that open and close")?;
    key("window", globs(&import.window), "[\"Window*\"]", "like doors, but \"*\" leaves them shut")?;
    key("nofloor", globs(&import.nofloor), "[\"Water*\"]", "solid, but no walker stands on them")?;
    key("navarea", globs(&import.navarea), "[\"Pond*\"]", "volumes of the areas that they are named for")?;
    key("area", globs(&import.area), "[\"Road:Street*\"]", "the ground on these is in that area")?;
    key("navfrom", globs(&import.navfrom), "[\"*_bottom\"]", "the starts of traversals")?;
    key("navto", globs(&import.navto), "[\"*_top\"]", "their ends")?;
    key("navstart", globs(&import.navstart), "[\"Spawn*\"]", "markers where play starts")?;
    key(
        "start",
        bake.start.as_ref().and_then(start_value),
        "[4, 1, 2]",
        "or one point, or one marker's name",
    )?;
    key(
        "doorway",
        bake.fixed_doorway().map(|metres| format!("{metres:?}")),
        "1.2",
        "only openings up to this wide part rooms",
    )?;
    let sector_size = unless(BakeOptions::DEFAULT_SECTOR_SIZE, bake.sector_size);
    key("sector_size", sector_size, "24.0", "open space is cut into sectors this wide")?;
    key("compress", compress.then(|| "true".into()), "true", "smaller files, unpacked when opened")?;
    let bounds = bake.bounds.map(|corners| format!("{corners:?}"));
    key("bounds", bounds, "[[-50, 0, -50], [50, 20, 50]]", "the volume to bake")
}

fn start_value(start: &Start) -> Option<String> {
    match start {
        Start::Point(point) => Some(format!("{point:?}")),
        Start::Marker(name) => Some(quoted(name)),
        _ => None,
    }
}

fn write_agent(out: &mut String, agent: &AgentSpec) -> fmt::Result {
    let is_bare = agent.name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    let key = if is_bare { agent.name.clone() } else { quoted(&agent.name) };
    writeln!(out, "\n[agents.{key}]\nradius = {:?}", agent.radius)?;
    let (Some(height), AgentSpec { step, slope, cell_width, .. }) = (agent.height, agent) else {
        return Ok(());
    };
    writeln!(out, "height = {height:?}\nstep = {step:?}\nslope = {slope:?}\ncell_width = {cell_width}")?;
    for (key, metres) in [("drop", agent.drop), ("climb", agent.climb), ("jump", agent.jump)] {
        if metres > 0.0 {
            writeln!(out, "{key} = {metres:?}")?;
        }
    }
    Ok(())
}

fn write_rule(out: &mut String, rule: &FirstRule, name_agent: bool) -> fmt::Result {
    writeln!(out, "\n[[level.rule]]\nfrom = {}\nto_every = \"marker\"", quoted(&rule.from))?;
    if name_agent {
        writeln!(out, "agent = {}", quoted(&rule.agent))?;
    }
    writeln!(out, "open = [\"*\"]")?;
    if !rule.except.is_empty() {
        writeln!(out, "except = {}  # out of reach when this file was written", list(&rule.except))?;
    }
    Ok(())
}

/// A TOML string on one line, which can also be a key. JSON's escapes are TOML's, but for the delete character.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007F")
}

fn list(texts: &[String]) -> String {
    format!("[{}]", texts.iter().map(|text| quoted(text)).collect::<Vec<_>>().join(", "))
}
