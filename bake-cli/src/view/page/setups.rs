//! The page's setups: the ways in which doors and props stand, each with the agents' reach in it.

use anyhow::Result;
use navbake_core::grid::Span;
use navbake_runtime::{DoorState, World};
use serde_json::{Value, json};

use super::pack;
use crate::text::{number, point};
use crate::view::picture::free_space::{FreeSpace, Reach};
use crate::view::picture::path_command::PathCommand;
use crate::view::picture::start::Start;
use crate::view::picture::{Finding, MarkKind, Picture, Place, palette};

/// The first is the picture's own world. The others have only the agents that their findings are about.
pub fn setups_and_findings(picture: &Picture) -> Result<[Value; 2]> {
    let Picture { overlays, options, frame, .. } = picture;
    let mut findings: Vec<_> = overlays.findings.iter().map(finding).collect();
    let mut describe = |index: Option<usize>, spaces: &[FreeSpace]| -> Result<Value> {
        let mut described = vec![Value::Null; picture.map.agents().len()];
        for space in spaces {
            let agent = space.reach.space.agent.index();
            described[agent] = free_space(space, picture)?;
            for (it, value) in overlays.findings.iter().zip(&mut findings) {
                if (it.setup, it.agent) == (index, Some(agent)) {
                    value["start"] = json!(start_of(it, &space.reach));
                }
            }
        }
        Ok(described.into())
    };
    let mut setups = vec![setup(picture, picture.world, &options.command, describe(None, &picture.spaces)?)];
    for (index, other) in overlays.setups.iter().enumerate() {
        let is_used =
            |agent| overlays.findings.iter().any(|it| (it.setup, it.agent) == (Some(index), Some(agent)));
        let agents = picture.map.agents().filter(|agent| is_used(agent.id.index()));
        let spaces: Vec<_> = agents.map(|agent| FreeSpace::new(&other.world, &agent, frame, None)).collect();
        setups.push(setup(picture, &other.world, &other.command, describe(Some(index), &spaces)?));
    }
    Ok([setups.into(), findings.into()])
}

fn setup(picture: &Picture, world: &World, command: &PathCommand, spaces: Value) -> Value {
    let baked = || picture.map.obstacles();
    let open = baked().filter(|found| world.door_state(found.id) == Some(DoorState::Open));
    let gone =
        baked().filter(|found| world.pose(found.id).is_none() && picture.world.pose(found.id).is_some());
    json!({
        "open": open.map(|found| found.name).collect::<Value>(),
        "gone": gone.map(|found| found.name).collect::<Value>(),
        "command": command.to_string(),
        "spaces": spaces,
    })
}

fn finding(Finding { message, source, details, marks, agent, setup, command }: &Finding) -> Value {
    let marks = marks.iter().map(|mark| {
        let mut value = json!(mark);
        value["colour"] = json!(palette::mark(mark.kind));
        value
    });
    json!({
        "message": message,
        "source": source,
        "details": details,
        "marks": marks.collect::<Value>(),
        "agent": agent,
        "setup": setup.map_or(0, |index| index + 1),
        "start": null,
        "command": command.as_ref().map(PathCommand::to_string),
    })
}

fn start_of(finding: &Finding, reach: &Reach) -> Option<Start> {
    let mark = finding.marks.iter().find(|mark| mark.kind == MarkKind::Start)?;
    let place = Place { name: Some(mark.label.clone()), point: *mark.points.first()? };
    Start::at(&reach.space, &reach.regions, &place)
}

fn free_space(FreeSpace { walks, reach, faces, .. }: &FreeSpace, picture: &Picture) -> Result<Value> {
    let frame = &picture.frame;
    // For each region, the cubes around its faces and their area.
    let mut drawn = vec![(Span::EMPTY, 0); reach.regions.all.len()];
    for face in faces {
        for label in face.labels.into_iter().filter(|&label| label > 0) {
            let (span, area) = &mut drawn[label as usize - 1];
            *span = span.union(face.span());
            *area += face.area();
        }
    }
    let regions = reach.regions.all.iter().zip(drawn).map(|(region, (span, area))| {
        let size = if *walks {
            (area as f64 * (frame.cube_size() * frame.cube_size())) as f32
        } else {
            region.volume
        };
        json!({
            "group": region.group,
            "size": number(size),
            "inside": point(region.inside),
            "sector": region.sector,
            "bounds": (area > 0).then(|| [span.min, span.max].map(|corner| point(frame.to_metres(corner)))),
        })
    });
    let bridges = reach.regions.bridges(&reach.space).into_iter();
    Ok(json!({
        "regions": regions.collect::<Value>(),
        "owners": reach.regions.owners,
        "bridges": bridges.map(|it| json!({ "regions": it.regions, "name": it.name })).collect::<Value>(),
        "start": reach.start,
        "faces": pack::faces(faces)?,
    }))
}
