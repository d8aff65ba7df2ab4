//! `navbake view`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use navbake_runtime::{PathRequest, Search};
use serde_json::{Value, json};

use super::cost_flags::CostFlags;
use super::door_flags::DoorFlags;
use super::script::{is_standard_input, read};
use super::view_requests::{field, replay, route, trip_label};
use super::{Output, Verdict, tell};
use crate::output::ensure_replaceable;
use crate::session::Session;
use crate::session::answers;
use crate::session::lookup::{self, Point};
use crate::text::numbers;
use crate::text::{number, point_text, printable};
use crate::view::{self, Format, Overlays, PathCommand, Place, Route, ViewOptions};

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
    /// Judge reach from this point, X,Y,Z or a marker's name [default: the first --from, or else where play happens]
    #[arg(long, value_name = "P", allow_hyphen_values = true, value_parser = Point::parse)]
    start: Option<Point>,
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
    #[command(flatten)]
    costs: CostFlags,
    /// Replay a `navbake run` script, or - for standard input; draw its paths, its bots and the world that it leaves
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
    let mut session = Session::new(&lookup::open_map(&args.map)?);
    let mut overlays = Overlays::default();
    args.doors.apply(&mut session.world)?;
    let mut options = args.options(&session)?;
    if let Some(script) = &args.script {
        let requests = read(script, |lines| replay(lines, &mut session, &mut overlays))?;
        options.command = if is_standard_input(script) {
            options.command.script_lines(requests.iter().map(String::as_str))
        } else {
            options.command.script_file(script)
        };
    }
    args.costs.check(&session.world)?;
    overlays.routes.extend(args.routes(&session)?);
    if !args.field.is_empty() {
        let request = args.field_request(&session)?;
        overlays.fields.push(field(&mut session, request, &args.field)?);
    }
    if let Some(tracks) = &args.tracks {
        overlays.tracks.extend(read(tracks, view::read_tracks)?);
    }
    let written = view::write(&args.output, format, &session.world, &overlays, &options)?;
    for note in &written.notes {
        tell("warning", note);
    }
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
            start: self.start(session)?,
            command: PathCommand::new(&self.map, &session.world),
            size: self.size,
            max_faces: self.max_faces as usize,
        })
    }

    fn start(&self, Session { map, .. }: &Session) -> anyhow::Result<Option<Place>> {
        let Some(start) = self.start.as_ref().or(self.from.first()) else { return Ok(None) };
        let point = start.locate(map)?;
        let [min, max] = map.bounds();
        // A path from outside is drawn, with its status.
        ensure!(
            self.start.is_none() || (0..3).all(|axis| (min[axis]..=max[axis]).contains(&point[axis])),
            "--start lies outside the map, which reaches from {} to {}",
            point_text(min),
            point_text(max)
        );
        let name = if let Point::Marker(name) = start { Some(name.clone()) } else { None };
        Ok(Some(Place { name, point }))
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
        let mut search = Search::new();
        let doors = self.doors.may_open(map)?;
        let mut routes = Vec::new();
        for (from, to) in self.from.iter().cycle().zip(&self.to) {
            let agent = lookup::agent(map, self.agent.as_deref())?;
            let ends = [from.locate(map)?, to.locate(map)?];
            let request =
                self.costs.add_to(PathRequest::new(agent, ends[0], ends[1]).doors(doors.clone()))?;
            // A path to the closest place shows where the way is barred.
            let _ = search.run(world, &request.max_nodes(u32::MAX).closest(true));
            routes.push(route(trip_label(from, to), agent, ends, &answers::path(world, &search))?);
        }
        Ok(routes)
    }
}
