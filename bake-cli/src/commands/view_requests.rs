//! Turns requests and their answers into the overlays of `navbake view`.

use std::io::BufRead;

use anyhow::{bail, ensure};
use navbake_runtime::AgentId;
use serde::Deserialize;
use serde_json::{Value, json};

use super::script::{self, Exchange};
use crate::session::Session;
use crate::session::lookup::{self, Point};
use crate::text::point_text;
use crate::view::{Field, Overlays, Route, Track};

/// The parts of a script's requests that are drawn.
#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
enum Drawn {
    Path {
        from: Point,
        to: Option<Point>,
        #[serde(default)]
        to_any: Vec<Point>,
        id: Option<String>,
        agent: Option<String>,
    },
    Field {
        sources: Vec<Point>,
    },
    #[serde(other)]
    Nothing,
}

/// Runs a script, and keeps its paths, its fields, its bots' tracks and the names of what it placed.
/// Returns its requests.
pub fn replay(
    lines: impl BufRead,
    session: &mut Session,
    overlays: &mut Overlays,
) -> anyhow::Result<Vec<String>> {
    let mut requests = Vec::new();
    session.cast.recordings = Some(Vec::new());
    script::replay(lines, session, |session, Exchange { number, request, answer }| {
        requests.push(request.to_string());
        match Drawn::deserialize(&request)? {
            Drawn::Path { from, to, to_any, id, agent } => {
                let winner = answer["goal"].as_u64().unwrap_or(0) as usize;
                let to = to.or_else(|| to_any.get(winner).cloned()).unwrap_or_else(|| from.clone());
                let label = id.unwrap_or_else(|| format!("line {number}, {}", trip_label(&from, &to)));
                let agent = lookup::agent(&session.map, agent.as_deref())?;
                let ends = [from.locate(&session.map)?, to.locate(&session.map)?];
                overlays.routes.push(route(label, agent, ends, &answer)?);
            }
            Drawn::Field { sources } => overlays.fields.push(field(session, request, &sources)?),
            Drawn::Nothing => {}
        }
        Ok(())
    })?;
    for recording in session.cast.recordings.take().unwrap_or_default() {
        overlays.tracks.push(Track {
            bot: recording.id,
            times: recording.times,
            points: recording.points,
            radius: recording.radius,
            vanishes: recording.is_removed,
        });
    }
    overlays.names = session.ids.iter().map(|(name, &id)| (id, name.clone())).collect();
    Ok(requests)
}

/// Puts a `field` request to the session for points all over the free space, so every key of it counts.
pub fn field(session: &mut Session, mut request: Value, sources: &[Point]) -> anyhow::Result<Field> {
    let agent = lookup::agent(&session.map, request["agent"].as_str())?;
    let world = session.world.clone();
    let mut field = Field::sample(&world, agent, |points| {
        request["at"] = json!(points);
        let answer = session.answer(1, request.to_string().as_bytes()).unwrap_or_default();
        match answer["error"].as_str() {
            Some(error) => bail!("{}", error.trim_start_matches("line 1: ")),
            None => Ok(Vec::deserialize(&answer["distances"])?),
        }
    })?;
    let more = if sources.len() > 1 { format!(" and {} more", sources.len() - 1) } else { String::new() };
    field.label = format!("Distance from {}{more}", sources.first().map(point_label).unwrap_or_default());
    if session.map.agents().len() > 1 {
        field.label += &format!(" ({})", request["agent"].as_str().unwrap_or_default());
    }
    field.unit = if request["metric"] == "steps" { "steps" } else { "m" }.into();
    field.sources =
        sources.iter().map(|source| source.locate(&session.map)).collect::<anyhow::Result<_>>()?;
    Ok(field)
}

fn point_label(point: &Point) -> String {
    match point {
        Point::At(at) => point_text(*at),
        Point::Marker(name) => name.clone(),
    }
}

pub fn trip_label(from: &Point, to: &Point) -> String {
    format!("{} → {}", point_label(from), point_label(to))
}

/// From the JSON answer to a path request.
pub fn route(label: String, agent: AgentId, ends: [[f32; 3]; 2], answer: &Value) -> anyhow::Result<Route> {
    ensure!(ends.as_flattened().iter().all(|at| at.is_finite()), "{label}: an end is out of range");
    Ok(Route {
        label,
        agent: agent.index(),
        ends,
        status: String::deserialize(&answer["status"])?,
        points: Vec::deserialize(&answer["points"])?,
        length: f32::deserialize(&answer["length"])?,
    })
}
