//! What each flag of `debug_draw` shows.

use godot::prelude::*;
use navbake_runtime::{Agent, Crowd, PilotState, Target, World};

use super::sketch::Sketch;

pub const GROUND: u32 = 1;
pub const FREE_SPACE: u32 = 2;
pub const ROOMS: u32 = 4;
pub const PATHS: u32 = 8;
pub const SHAPES: u32 = 16;

const REACHED: Color = Color::from_rgb(0.1, 0.9, 0.9);
const CUT_OFF: Color = Color::from_rgb(1.0, 0.3, 0.2);
const OBSTACLE: Color = Color::from_rgba(1.0, 0.6, 0.1, 0.25);
const PATH: Color = Color::from_rgb(1.0, 1.0, 0.2);
/// How far over the floor the ground and the paths are drawn, in metres.
const GROUND_LIFT: f32 = 0.05;
const PATH_LIFT: f32 = 0.15;

type Corners = [[f32; 3]; 2];

/// Steps of the golden ratio round the colour wheel keep neighbours apart.
fn colour_of(index: usize, alpha: f32) -> Color {
    Color::from_hsv((index as f64 * 0.618).fract(), 0.75, 1.0).with_alpha(alpha)
}

/// With an empty `agent_type`, it shows the first walker's ground and the first flyer's space.
pub fn draw_map(world: &World, layers: u32, agent_type: &str, bounds: Corners) -> Sketch {
    let mut sketch = Sketch::default();
    let agents = || world.map().agents().filter(|agent| agent_type.is_empty() || agent.name == agent_type);
    let walker = agents().find(|agent| agent.walker.is_some());
    let flyer = agents().find(|agent| agent.walker.is_none());
    if let Some(walker) = walker.filter(|_| layers & GROUND != 0) {
        free_space(&mut sketch, world, &walker, bounds);
    }
    if let Some(flyer) = flyer.filter(|_| layers & FREE_SPACE != 0) {
        free_space(&mut sketch, world, &flyer, bounds);
    }
    if layers & ROOMS != 0 {
        rooms(&mut sketch, world, bounds);
    }
    if layers & SHAPES != 0 {
        shapes(&mut sketch, world, walker.or(flyer), bounds);
    }
    sketch
}

/// Its colour tells whether the agent gets there from where the level is played, with every door open.
fn free_space(sketch: &mut Sketch, world: &World, agent: &Agent, bounds: Corners) {
    let start = world.map().main_point(agent.id).and_then(|point| world.nearest_free(agent.id, point, 2.0));
    let home = start.and_then(|point| world.free_space_in(agent.id, [point; 2]).next());
    let home = home.map(|part| part.component_through_doors);
    for part in world.free_space_in(agent.id, bounds) {
        let colour =
            if home.is_none_or(|home| home == part.component_through_doors) { REACHED } else { CUT_OFF };
        for corners in part.boxes() {
            match agent.walker {
                Some(_) => sketch.tile(
                    corners,
                    floor_of(world, agent, corners) + GROUND_LIFT,
                    colour.with_alpha(0.4),
                ),
                None => sketch.outline(corners, colour.with_alpha(0.15)),
            }
        }
    }
}

/// A walker's box reaches from somewhere under its floor to a step over it.
fn floor_of(world: &World, agent: &Agent, [min, max]: Corners) -> f32 {
    let floor = world.floor(agent.id, [min[0].midpoint(max[0]), max[1], min[2].midpoint(max[2])]);
    floor.filter(|floor| (min[1]..=max[1]).contains(floor)).unwrap_or(min[1] + world.map().voxel_size())
}

fn rooms(sketch: &mut Sketch, world: &World, bounds: Corners) {
    for part in world.sectors_in(bounds) {
        let sector = part.sector.and_then(|id| world.map().sector_info(id));
        if let Some(room) = sector.filter(|sector| !sector.outdoors) {
            for corners in part.boxes() {
                sketch.block(corners, colour_of(room.id.index(), 0.06));
            }
        }
    }
}

fn shapes(sketch: &mut Sketch, world: &World, agent: Option<Agent>, bounds: Corners) {
    for corners in
        world.solids_in(bounds).filter(|part| part.obstacle.is_some()).flat_map(|part| part.boxes())
    {
        sketch.block(corners, OBSTACLE);
    }
    let Some(agent) = agent else { return };
    for part in world.areas_in(agent.id, bounds) {
        let colour = colour_of(part.area.bytes().map(usize::from).sum(), 0.25);
        for corners in part.boxes() {
            sketch.block(corners, colour);
        }
    }
}

/// The links that are on, and each agent's way from where it is.
pub fn draw_paths(world: &World, crowd: &Crowd) -> Sketch {
    let mut sketch = Sketch::default();
    let lifted = |[x, y, z]: [f32; 3]| [x, y + PATH_LIFT, z];
    for (_, link) in world.traversals().filter(|(id, _)| world.is_traversal_on(*id)) {
        sketch.line(lifted(link.from), lifted(link.to), Color::MAGENTA);
    }
    for bot in crowd.bots() {
        let mut from = bot.position;
        for waypoint in crowd.waypoints(bot.id) {
            sketch.line(lifted(from), lifted(waypoint.position), PATH);
            from = waypoint.position;
        }
        if let (PilotState::Direct, Target::Point(target)) = (bot.state, bot.target) {
            sketch.line(lifted(from), lifted(target), PATH);
        }
    }
    sketch
}
