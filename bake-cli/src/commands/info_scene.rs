//! `navbake info SCENE`: what a bake would make of a scene.

use std::io::{self, Write};

use indicatif::{DecimalBytes, HumanCount};
use navbake_bake::internals::Preview;
use navbake_core::grid::{BLOCK_SHIFT, Layout, REGION_SHIFT, Span};
use navbake_core::kernels::ShapeVoxels;
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::info::{bounds_text, write_list};
use super::{Output, tell};
use crate::bake::{BakeOptions, preview};
use crate::check::narrow_doors;
use crate::import::Level;
use crate::scene::{Measure, ObstacleKind, Part, Scene, bounds_of};
use crate::text::{corners, count, point_text, printable, traversal_text};

/// What the settings would give, found without a bake.
struct Forecast {
    layout: Layout,
    agents: Vec<String>,
    solid_voxels: u64,
    bytes: u64,
}

/// A node of some tag, and a few words on it.
type Row<'a> = (&'a str, String);

pub fn write(out: &mut Output, level: &Level, options: &BakeOptions, json: bool) -> io::Result<()> {
    let boxed = |size: [u32; 3]| Measure {
        bounds: Some([[0.0; 3], size.map(|side| side as f32)]),
        ..Measure::default()
    };
    let (measure, scene) = match level {
        Level::Scene(scene) => (scene.measure(), Some(scene)),
        Level::Voxels(voxels) => (boxed(voxels.size), None),
        Level::Grid(grid) => (boxed([grid.width, 0, grid.height]), None),
    };
    let mut warnings = scene.map(|scene| scene.warnings.clone()).unwrap_or_default();
    let forecast = scene.and_then(|scene| Forecast::of(level, scene, options, &mut warnings));
    for warning in &warnings {
        tell("warning", warning);
    }
    let tags = scene.map(tagged).unwrap_or_default();
    if json {
        let names = |rows: &[Row]| rows.iter().map(|&(name, _)| name).collect::<Value>();
        let summary = json!({
            "triangles": measure.triangles,
            "bounds": measure.bounds.map(corners),
            "surface_area": measure.surface_area,
            "tags": tags.iter().map(|(tag, rows)| (*tag, names(rows))).collect::<Value>(),
            "bake": forecast.as_ref().map(Forecast::json),
            "warnings": warnings,
        });
        return writeln!(out, "{summary}");
    }
    writeln!(out, "triangles     {}", HumanCount(measure.triangles))?;
    writeln!(out, "bounds        {}", measure.bounds.map_or("none".into(), bounds_text))?;
    writeln!(out, "surface area  {:.1} m2", measure.surface_area)?;
    if let Some(forecast) = &forecast {
        forecast.write(out, options)?;
    }
    for (tag, rows) in tags.iter().filter(|(_, rows)| !rows.is_empty()) {
        match *tag {
            "static" => writeln!(out, "static ({}); --json lists them", rows.len())?,
            _ => write_list(out, tag, rows.iter().map(|(name, note)| format!("{name}: {note}")))?,
        }
    }
    Ok(())
}

/// The nodes of each tag.
fn tagged(scene: &Scene) -> Vec<(&'static str, Vec<Row<'_>>)> {
    fn rows(parts: &[Part], note: impl Fn(&Part) -> String) -> Vec<Row<'_>> {
        parts.iter().map(|part| (part.name.as_str(), note(part))).collect()
    }
    let size = |part: &Part| count(part.triangles.len(), "triangle");
    let extent = |part: &Part| bounds_of(&part.triangles).map(bounds_text).unwrap_or_default();
    let obstacles = |kind| {
        let of_kind = scene.obstacles.iter().filter(|obstacle| obstacle.kind == kind);
        let rows = of_kind.map(|obstacle| {
            let open = match (kind, obstacle.open.is_empty()) {
                (ObstacleKind::Prop, _) => "",
                (_, true) => ", gone when open",
                (_, false) => ", moves when opened",
            };
            let alias =
                obstacle.alias.as_ref().map(|alias| format!(", also called {alias}")).unwrap_or_default();
            (
                obstacle.part.name.as_str(),
                format!("{} at {}{open}{alias}", size(&obstacle.part), point_text(obstacle.position)),
            )
        });
        rows.collect()
    };
    let (nofloor, untagged) =
        rows(&scene.statics, size).into_iter().partition(|(name, _)| scene.nofloor.contains(*name));
    vec![
        ("static", untagged),
        ("nofloor", nofloor),
        ("door", obstacles(ObstacleKind::Door)),
        ("window", obstacles(ObstacleKind::Window)),
        ("obstacle", obstacles(ObstacleKind::Prop)),
        ("sector", rows(&scene.sectors, extent)),
        ("bounds", rows(&scene.bounds, extent)),
        (
            "marker",
            scene.markers.iter().map(|marker| (marker.name.as_str(), point_text(marker.position))).collect(),
        ),
        (
            "navarea",
            scene
                .areas
                .iter()
                .map(|volume| {
                    (volume.part.name.as_str(), format!("{}, {}", volume.area, extent(&volume.part)))
                })
                .collect(),
        ),
        ("area", scene.grounds().map(|(name, area)| (name, format!("its ground is {area}"))).collect()),
        (
            "traversal",
            scene.traversals.iter().map(|found| (found.name.as_str(), traversal_text(found))).collect(),
        ),
        ("ignore", rows(&scene.ignored, size)),
    ]
}

impl Forecast {
    /// A scene that cannot be baked can still be described, so that is only a warning.
    fn of(level: &Level, scene: &Scene, options: &BakeOptions, warnings: &mut Vec<String>) -> Option<Self> {
        let forecast = preview(level, options, |preview, with_those_of_plan| {
            *warnings = with_those_of_plan;
            warnings.extend(narrow_doors::in_scene(scene, preview, options));
            Self::of_preview(scene, preview)
        });
        if let Err(error) = &forecast {
            warnings.push(format!("it cannot be baked like this: {error}"));
        }
        forecast.ok()
    }

    fn of_preview(scene: &Scene, preview: &Preview) -> Self {
        let (plan, solids) = (&preview.plan, preview.static_voxels());
        Self {
            layout: plan.layout,
            agents: plan.agents.iter().map(|agent| agent.name.clone()).collect(),
            solid_voxels: solids.iter().map(|(_, bricks)| bricks.view().count()).sum(),
            bytes: estimated_bytes(scene, &plan.layout, &solids, plan.agents.len()) as u64,
        }
    }

    fn bounds(&self) -> [[f32; 3]; 2] {
        self.layout.span_to_metres(self.layout.bounds)
    }

    fn json(&self) -> Value {
        json!({
            "voxel_size": self.layout.voxel_size,
            "bounds": corners(self.bounds()),
            "grid": self.layout.bounds.size().to_array(),
            "agents": self.agents,
            "solid_voxels": self.solid_voxels,
            "estimated_bytes": self.bytes,
        })
    }

    fn write(&self, out: &mut Output, options: &BakeOptions) -> io::Result<()> {
        let [x, y, z] = self.layout.bounds.size().to_array();
        let how = if options.voxel_size.is_none() { " (chosen automatically)" } else { "" };
        writeln!(out, "a bake would give")?;
        writeln!(out, "  voxel size  {} m{how}", self.layout.voxel_size)?;
        writeln!(out, "  bounds      {}", bounds_text(self.bounds()))?;
        writeln!(out, "  grid        {x} x {y} x {z} voxels, {} solid", HumanCount(self.solid_voxels))?;
        writeln!(out, "  agents      {}", printable(&self.agents.join(", ")))?;
        writeln!(out, "  file        roughly {:.0}, uncompressed", DecimalBytes(self.bytes))
    }
}

/// Roughly the length of the uncompressed map.
fn estimated_bytes(scene: &Scene, layout: &Layout, solids: &ShapeVoxels, agents: usize) -> usize {
    const HEADER: usize = 4096;
    // With its share of the palettes and of the sectors' labels.
    const PER_BRICK: usize = 24;
    const PER_TRIANGLE: usize = 36;
    const PER_NODE: usize = 64;
    const PER_FACET: usize = 40;
    let facets: usize = solids.iter().map(|(_, bricks)| bricks.facets.len()).sum();
    let bricks: usize = solids.iter().map(|(_, bricks)| bricks.view().mixed.count_ones() as usize).sum();
    let triangles: usize =
        scene.obstacles.iter().map(|found| found.part.triangles.len() + found.open.len()).sum();
    let grounds = scene.statics.iter().filter(|part| scene.ground_areas.contains_key(&part.name));
    let of_areas = grounds.chain(scene.areas.iter().map(|volume| &volume.part));
    let triangles = triangles + of_areas.map(|part| part.triangles.len()).sum::<usize>();
    let known = HEADER + PER_BRICK * bricks + PER_TRIANGLE * triangles + PER_NODE * scene.statics.len();

    let near_solids = solids.iter().flat_map(|&(block, _)| Span::unit(block).grown(1).points());
    let blocks: FxHashSet<_> = near_solids.filter(|&block| layout.bounds.blocks().contains(block)).collect();
    let regions = layout.bounds.coarse(BLOCK_SHIFT + REGION_SHIFT).volume() as usize;
    // Each agent has a layer of free space. These factors are fitted to the test levels.
    let layer = 24 * bricks + 250 * blocks.len() + 200 * regions;
    known + PER_FACET * facets + agents * layer
}
