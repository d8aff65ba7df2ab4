//! `navbake view`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use navbake_runtime::{PathRequest, Search};
use serde::Deserialize;
use serde_json::{Value, json};

use super::door_flags::DoorFlags;
use super::{Output, Verdict, tell};
use crate::output::ensure_replaceable;
use crate::session::Session;
use crate::session::answers;
use crate::session::lookup::{self, Point};
use crate::text::numbers;
use crate::text::{number, point_text, printable};
use crate::view::{self, Field, Format, Overlays, Route, ViewOptions};

#[derive(clap::Args)]
pub struct Args {
    /// A .navmap file
    map: PathBuf,
    /// The file to write: a page (.html), a glTF overlay (.glb) or a floor plan (.png)
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Cut the level at this height [default: 1.5 m above its main floor]
    #[arg(long, value_name = "Y", allow_hyphen_values = true, value_parser = numbers::<1>)]
    height: Option<[f64; 1]>,
    /// Draw only the part between these corners
    #[arg(long, value_name = "X,Y,Z,X,Y,Z", allow_hyphen_values = true, value_parser = numbers::<6>)]
    bounds: Option<[f64; 6]>,
    /// Whose paths and free space to show; paths need it if the map has several agents
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// The start of a path to draw: X,Y,Z or a marker's name; give one, or one for each --to
    #[arg(long, value_name = "P", allow_hyphen_values = true, value_parser = Point::parse, requires = "to")]
    from: Vec<Point>,
    /// The goal of a path to draw; repeat for more paths
    #[arg(long, value_name = "P", allow_hyphen_values = true, value_parser = Point::parse, requires = "from")]
    to: Vec<Point>,
    /// Draw the distance from this point, X,Y,Z or a marker's name; repeat for more sources
    #[arg(long, value_name = "P", allow_hyphen_values = true, value_parser = Point::parse)]
    field: Vec<Point>,
    /// What the field counts
    #[arg(long, value_parser = ["metres", "steps"], default_value = "metres", requires = "field")]
    metric: String,
    /// End the field at this distance [default: no limit]
    #[arg(long, value_name = "N", value_parser = numbers::<1>, requires = "field")]
    limit: Option<[f64; 1]>,
    #[command(flatten)]
    doors: DoorFlags,
    /// Replay a `navbake run` script, or - for standard input; draw its paths and the world that it leaves
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Draw recorded tracks: one {"bot":NAME,"time":SECONDS,"at":[X,Y,Z]} a line
    #[arg(long, value_name = "FILE")]
    tracks: Option<PathBuf>,
    /// The longer side of a floor plan, without its margins
    #[arg(long, value_name = "PIXELS", default_value_t = ViewOptions::DEFAULT_SIZE)]
    #[arg(value_parser = clap::value_parser!(u32).range(100..=8000))]
    size: u32,
    /// Draw voxels larger if the level has more faces than this
    #[arg(long, value_name = "N", default_value_t = ViewOptions::DEFAULT_MAX_FACES as u32)]
    #[arg(value_parser = clap::value_parser!(u32).range(100..=20_000_000))]
    max_faces: u32,
    /// Print what was written as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, out: &mut Output) -> anyhow::Result<Verdict> {
    let format = Format::of(&args.output)
        .with_context(|| format!("{} must end in .html, .glb or .png", args.output.display()))?;
    ensure_replaceable(&args.output, format.file_kind())?;
    let (mut session, mut overlays) = (Session::new(&lookup::open_map(&args.map)?), Overlays::default());
    let options = args.options(&session)?;
    args.doors.apply(&mut session.world)?;
    if let Some(script) = &args.script {
        read(script, |lines| replay(lines, &mut session, &mut overlays))?;
    }
    overlays.routes.extend(args.routes(&session)?);
    if !args.field.is_empty() {
        let request = args.field_request(&session)?;
        overlays.fields.push(field(&mut session, request, &args.field)?);
    }
    if let Some(tracks) = &args.tracks {
        overlays.tracks = read(tracks, view::read_tracks)?;
    }
    let written = view::write(&args.output, format, &session.world, &overlays, &options)?;
    written.notes.iter().for_each(|note| tell("warning", note));
    if args.json {
        let view::Written { bytes, voxel_size, height, notes } = written;
        let (file, voxel_size, height) = (args.output.to_string_lossy(), number(voxel_size), number(height));
        let answer = json!({ "file": file, "bytes": bytes, "voxel_size": voxel_size, "height": height, "warnings": notes });
        writeln!(out, "{answer}")?;
    } else {
        writeln!(out, "wrote {} ({} bytes)", printable(&args.output.to_string_lossy()), written.bytes)?;
    }
    Ok(Verdict::Success)
}

impl Args {
    fn options(&self, session: &Session) -> anyhow::Result<ViewOptions> {
        let agent = self.agent.as_deref().map(|name| lookup::agent(&session.map, Some(name))).transpose()?;
        Ok(ViewOptions {
            title: self.map.file_name().unwrap_or_default().to_string_lossy().into(),
            bounds: self
                .bounds
                .map(|all| all.map(|at| at as f32))
                .map(|[x, y, z, u, v, w]| [[x, y, z], [u, v, w]]),
            height: self.height.map(|[height]| height as f32),
            agent: agent.map(|agent| agent.index()),
            size: self.size,
            max_faces: self.max_faces as usize,
        })
    }

    fn field_request(&self, Session { map, .. }: &Session) -> anyhow::Result<Value> {
        let sources =
            self.field.iter().map(|source| source.locate(map)).collect::<anyhow::Result<Vec<_>>>()?;
        let mut request =
            json!({ "op": "field", "sources": sources, "metric": self.metric, "agent": self.agent });
        if let Some([limit]) = self.limit {
            request["limit"] = limit.into();
        }
        Ok(request)
    }

    fn routes(&self, Session { map, world, .. }: &Session) -> anyhow::Result<Vec<Route>> {
        ensure!(
            self.from.len() == 1 || self.from.len() == self.to.len(),
            "give one --from, or one for each --to"
        );
        let (mut search, doors) = (Search::new(), self.doors.may_open(map)?);
        let routes = self.from.iter().cycle().zip(&self.to).map(|(from, to)| {
            let (agent, ends) =
                (lookup::agent(map, self.agent.as_deref())?, [from.locate(map)?, to.locate(map)?]);
            let request = PathRequest::new(agent, ends[0], ends[1]).doors(doors.clone());
            // A path to the closest place shows where the way is barred.
            let _ = search.run(world, &request.max_nodes(u32::MAX).closest(true));
            route(trip_label(from, to), ends, &answers::path(map, &search))
        });
        routes.collect()
    }
}

fn read<T>(file: &Path, parse: impl FnOnce(Box<dyn BufRead>) -> anyhow::Result<T>) -> anyhow::Result<T> {
    let unreadable = || format!("cannot read {}", file.display());
    let lines: Box<dyn BufRead> = match file.to_str() {
        Some("-") => Box::new(io::stdin().lock()),
        _ => Box::new(BufReader::new(File::open(file).with_context(unreadable)?)),
    };
    parse(lines).with_context(unreadable)
}

/// The parts of a script's requests that are drawn.
#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
enum Drawn {
    Path {
        from: Point,
        to: Point,
        id: Option<String>,
    },
    Field {
        sources: Vec<Point>,
    },
    #[serde(other)]
    Nothing,
}

/// The requests that name a file. Drawing writes none but its own, so saves are kept in memory.
#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
enum Storage {
    Save { file: PathBuf },
    Restore { file: PathBuf },
}

fn replay(lines: impl BufRead, session: &mut Session, overlays: &mut Overlays) -> anyhow::Result<()> {
    let mut saves = BTreeMap::new();
    for (number, line) in (1..).zip(lines.split(b'\n')) {
        let line = line?;
        // The session says what is wrong with a line that is not JSON.
        let text = str::from_utf8(&line).unwrap_or_default().trim_start_matches('\u{feff}').trim();
        let request: Value = serde_json::from_str(text).unwrap_or_default();
        match Storage::deserialize(&request) {
            Ok(Storage::Save { file }) => {
                saves.insert(file, (session.world.clone(), session.ids.clone()));
                continue;
            }
            Ok(Storage::Restore { file }) if saves.contains_key(&file) => {
                (session.world, session.ids) = saves[&file].clone();
                continue;
            }
            Err(error) if request["op"] == "save" => bail!("line {number}: {error}"),
            _ => {}
        }
        let Some(answer) = session.answer(number, &line) else { continue };
        if let Some(error) = answer["error"].as_str() {
            bail!("{error}");
        }
        match Drawn::deserialize(&request)? {
            Drawn::Path { from, to, id } => {
                let label = id.unwrap_or_else(|| format!("line {number}, {}", trip_label(&from, &to)));
                overlays.routes.push(route(
                    label,
                    [from.locate(&session.map)?, to.locate(&session.map)?],
                    &answer,
                )?);
            }
            Drawn::Field { sources } => overlays.fields.push(field(session, request, &sources)?),
            Drawn::Nothing => {}
        }
    }
    overlays.names = session.ids.iter().map(|(name, &id)| (id, name.clone())).collect();
    Ok(())
}

/// Puts a `field` request to the session for points all over the free space, so every key of it counts.
fn field(session: &mut Session, mut request: Value, sources: &[Point]) -> anyhow::Result<Field> {
    let (agent, world) = (lookup::agent(&session.map, request["agent"].as_str())?, session.world.clone());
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

fn trip_label(from: &Point, to: &Point) -> String {
    format!("{} → {}", point_label(from), point_label(to))
}

/// From the JSON answer to a path request.
fn route(label: String, ends: [[f32; 3]; 2], answer: &Value) -> anyhow::Result<Route> {
    ensure!(ends.as_flattened().iter().all(|at| at.is_finite()), "{label}: an end is out of range");
    Ok(Route {
        label,
        ends,
        status: String::deserialize(&answer["status"])?,
        points: Vec::deserialize(&answer["points"])?,
        length: f32::deserialize(&answer["length"])?,
    })
}
