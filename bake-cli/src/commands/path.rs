//! `navbake path`.

use std::io::{self, Write};
use std::path::PathBuf;

use navbake_runtime::{Costs, PathRequest, Search, Status, Traversals, World};

use super::cost_flags::CostFlags;
use super::door_flags::DoorFlags;
use super::{Output, Verdict, script};
use crate::session::lookup::{self, Point};
use crate::session::{Session, answers};
use crate::text::{count, point_text, printable};

#[derive(clap::Args)]
pub struct Args {
    /// A .navmap file
    map: PathBuf,
    /// The start: X,Y,Z or a marker's name
    #[arg(long, value_name = "P", allow_hyphen_values = true, value_parser = Point::parse)]
    from: Point,
    /// The goal: X,Y,Z or a marker's name
    #[arg(long, value_name = "P", allow_hyphen_values = true, value_parser = Point::parse)]
    to: Point,
    /// Who goes; needed if the map has several agents
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    #[command(flatten)]
    doors: DoorFlags,
    #[command(flatten)]
    costs: CostFlags,
    /// Ask in the world that this `navbake run` script leaves, or - for standard input
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// If the goal is cut off, go to the closest reachable place
    #[arg(long)]
    closest: bool,
    /// Give only the points where a walker turns, and none where the floor rises or falls
    #[arg(long)]
    corners: bool,
    /// Take more time, for a path that is nearly always within 1% of the shortest
    #[arg(long)]
    shortest: bool,
    /// Give up after expanding this many nodes [default: no limit]
    #[arg(long, value_name = "N")]
    max_nodes: Option<u32>,
    /// How far an end may be moved to where the agent fits [default: twice the radius and four voxels; more for a walker in fine voxels]
    #[arg(long, value_name = "M", value_parser = length)]
    snap: Option<f32>,
    /// Turn this far before and after each corner, instead of at it
    #[arg(long, value_name = "M", value_parser = length, default_value_t = 0.0)]
    back_off: f32,
    /// Round corners to this radius where there is room
    #[arg(long, value_name = "M", value_parser = length, default_value_t = 0.0)]
    turn_radius: f32,
    /// A flyer keeps this high over the ground where it can
    #[arg(long, value_name = "M", value_parser = length, default_value_t = 0.0)]
    preferred_height: f32,
    /// A flyer keeps this far from walls and ceilings where it can
    #[arg(long, value_name = "M", value_parser = length, default_value_t = 0.0)]
    wall_distance: f32,
    /// Print the answer as one JSON object
    #[arg(long)]
    json: bool,
}

fn length(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|metres| (0.0..f32::INFINITY).contains(metres))
        .ok_or("expected metres, 0 or more")
}

pub fn run(args: &Args, out: &mut Output) -> anyhow::Result<Verdict> {
    let map = &lookup::open_map(&args.map)?;
    let mut request = PathRequest::new(
        lookup::agent(map, args.agent.as_deref())?,
        args.from.locate(map)?,
        args.to.locate(map)?,
    )
    .doors(args.doors.may_open(map)?)
    .max_nodes(args.max_nodes.unwrap_or(u32::MAX))
    .closest(args.closest)
    .corners(args.corners)
    .shortest(args.shortest)
    .back_off(args.back_off)
    .turn_radius(args.turn_radius)
    .preferred_height(args.preferred_height)
    .wall_distance(args.wall_distance);
    request.snap = args.snap;
    let mut session = Session::new(map);
    args.doors.apply(&mut session.world)?;
    if let Some(file) = &args.script {
        script::read(file, |lines| script::replay(lines, &mut session, |_, _| Ok(())))?;
    }
    let (world, mut search) = (session.world, Search::new());
    args.costs.check(&world)?;
    let request = args.costs.add_to(request)?;
    let status = search.run(&world, &request);
    if args.json {
        writeln!(out, "{}", answers::path(&world, &search))?;
    } else {
        writeln!(out, "{}: {}", answers::status_name(status), explain(&world, &request, &search))?;
        write_waypoints(out, &world, &search)?;
    }
    Ok(if status == Status::Found { Verdict::Success } else { Verdict::Negative })
}

fn explain(world: &World, request: &PathRequest, search: &Search) -> String {
    let path = search.path();
    let [min, max] = world.map().bounds().map(point_text);
    let is_priced = !request.costs.is_empty() || !request.may_use.is_empty();
    let cost = if is_priced { format!(" at a cost of {:.2}", path.cost()) } else { String::new() };
    let size = format!("{:.2} m{cost}, {}", path.length(), count(path.waypoints().len(), "point"));
    let reason = match search.status() {
        Status::Found => return format!("{size}, {} expanded", count(search.expanded() as usize, "node")),
        Status::Unreachable if world.is_reachable(&request.clone().doors(navbake_runtime::Doors::all())) => {
            "a closed door is in the way; see which with --may-open '*'".into()
        }
        Status::Unreachable | Status::StartBlocked | Status::GoalBlocked
            if world.is_reachable(&request.clone().costs(Costs::new())) =>
        {
            "an area that it avoids is in the way".into()
        }
        Status::Unreachable if world.is_reachable(&request.clone().may_use(Traversals::all())) => {
            "only a traversal that it may not use leads there; see which with --may-use '*'".into()
        }
        Status::Unreachable => "no free space joins the start to the goal".into(),
        Status::OutOfBudget => format!("gave up after {}", count(search.expanded() as usize, "node")),
        Status::OutOfBounds => format!("an end lies outside the map, which reaches from {min} to {max}"),
        _ => "the agent fits nowhere near it; move it, or raise --snap".into(),
    };
    if path.is_partial() { format!("{reason}; a partial path has {size}") } else { reason }
}

fn write_waypoints(out: &mut Output, world: &World, search: &Search) -> io::Result<()> {
    let path = search.path();
    for (index, waypoint) in path.waypoints().iter().enumerate() {
        write!(out, "  {}", point_text(waypoint.position))?;
        let is_goal = index + 1 == path.waypoints().len() && !path.is_partial();
        let snapped = if index == 0 {
            path.start_snapped()
        } else if is_goal {
            path.goal_snapped()
        } else {
            0.0
        };
        if snapped > 0.0 {
            write!(out, "  (snapped by {snapped:.2} m)")?;
        }
        if let Some(door) = lookup::obstacle_name(world.map(), waypoint.door) {
            write!(out, "  open {}", printable(door))?;
        }
        if let Some(id) = waypoint.traversal {
            write!(out, "  take {}", printable(lookup::traversal_name(world, id)))?;
        }
        writeln!(out)?;
    }
    Ok(())
}
