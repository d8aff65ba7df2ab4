//! Warns of doors that an agent does not get through.

use std::cell::LazyCell;

use glam::{DQuat, DVec3, Vec3};
use navbake_bake::internals::Preview;
use navbake_runtime::{Agent, Map, ObstacleId, World};
use rustc_hash::FxHashMap;

use crate::bake::{AgentSpec, BakeOptions, preview};
use crate::import::Level;
use crate::scene::{Obstacle, ObstacleKind, Scene};
use crate::survey::layout_of;
use crate::text::some_of;

/// The voxel sizes to recommend, from coarse to fine.
const ROUND_SIZES: [f64; 18] = [
    2.0, 1.0, 0.5, 0.4, 0.25, 0.2, 0.15, 0.125, 0.1, 0.08, 0.06, 0.05, 0.04, 0.025, 0.02, 0.01, 0.005, 0.001,
];

/// The opening that a closed leaf fills.
struct Doorway<'a> {
    name: &'a str,
    centre: Vec3,
    width: f64,
    /// Whether it lies along an axis of the grid.
    is_aligned: bool,
}

impl<'a> Doorway<'a> {
    fn of(door: &'a Obstacle) -> Self {
        let rotation = DQuat::from_array(door.rotation.map(f64::from));
        let unturned = |corner: Vec3| (rotation.inverse() * corner.as_dvec3()).as_vec3();
        let corners = door.part.triangles.as_flattened().iter().map(|&corner| unturned(corner.into()));
        let (min, max) = corners.fold((Vec3::MAX, Vec3::MIN), |(min, max), at| (min.min(at), max.max(at)));
        // The least side is the leaf's thickness, and the greatest its height.
        let mut sides = (max - min).to_array();
        sides.sort_unstable_by(f32::total_cmp);
        let is_aligned =
            [DVec3::X, DVec3::Z].iter().all(|&axis| (rotation * axis).abs().max_element() > 0.9999);
        Self {
            name: &door.part.name,
            centre: (rotation * min.midpoint(max).as_dvec3()).as_vec3(),
            width: (f64::from(sides[1]) * 1e3).round() / 1e3,
            is_aligned,
        }
    }

    /// By how many voxels it must be wider than an agent for the agent to be sure to pass.
    fn margin(&self) -> f64 {
        if self.is_aligned { 4.0 } else { 7.0 }
    }

    /// The widest squares, in voxels, that are sure to have a line of centres through it.
    fn widest_square(&self, radius: f32, voxel_size: f64) -> u32 {
        let spare = (self.enough(radius) / voxel_size - 1.0) * self.margin();
        // Squares cross a slanted doorway in a zigzag, which needs more room.
        let spare = if self.is_aligned { spare } else { spare / std::f64::consts::SQRT_2 };
        1 + (spare + 1e-3) as u32
    }

    /// The largest voxel size at which an agent is sure to pass. Not positive if it is as wide as the door.
    fn enough(&self, radius: f32) -> f64 {
        ((self.width - 2.0 * f64::from(radius)) * 1e4).round() / 1e4 / self.margin()
    }
}

/// Before a bake: the doors that may turn out too narrow for an agent.
pub fn in_scene(scene: &Scene, preview: &Preview, options: &BakeOptions) -> Vec<String> {
    let voxel_size = preview.plan.layout.voxel_size;
    let bakeable = LazyCell::new(|| preview.bakeable_sizes(options, &ROUND_SIZES));
    let of_agent = |agent: &AgentSpec| {
        let doors = doubtful(scene, agent.radius, voxel_size).collect();
        warnings(doors, &agent.name, agent.radius, voxel_size, "may be", |size| bakeable.contains(&size))
    };
    preview.plan.agents.iter().flat_map(of_agent).collect()
}

/// After a bake: those that did.
pub fn in_map(level: &Level, options: &BakeOptions, map: &Map) -> Vec<String> {
    let Level::Scene(scene) = level else { return Vec::new() };
    let voxel_size = layout_of(map).voxel_size;
    // It takes a pass over the triangles, and most levels have no narrow door.
    let bakeable = LazyCell::new(|| {
        preview(level, options, |preview, _| preview.bakeable_sizes(options, &ROUND_SIZES))
            .unwrap_or_default()
    });
    let of_agent = |agent: Agent| {
        let mut passes = FxHashMap::<ObstacleId, bool>::default();
        for opening in map.openings() {
            if let Some(door) = opening.door {
                *passes.entry(door).or_default() |= opening.fits(agent.id);
            }
        }
        let is_shut = |doorway: &Doorway| {
            let Some(door) = map.obstacle(doorway.name) else { return false };
            !passes.get(&door).copied().unwrap_or_else(|| fits_at(map, door, doorway.centre, &agent))
        };
        let shut: Vec<_> = doubtful(scene, agent.radius, voxel_size).filter(is_shut).collect();
        let passable = doorways(scene).filter(|door| shut.iter().all(|other| other.name != door.name));
        let of_squares = wide_squares(passable, &agent, voxel_size);
        warnings(shut, agent.name, agent.radius, voxel_size, "is", |size| bakeable.contains(&size))
            .into_iter()
            .chain(of_squares)
    };
    map.agents().flat_map(of_agent).collect()
}

/// Paths ignore squares, so every rule can pass while no field gets through a door.
fn wide_squares<'a>(
    doors: impl Iterator<Item = Doorway<'a>>,
    agent: &Agent,
    voxel_size: f64,
) -> Option<String> {
    let width = (f64::from(agent.walker?.cell_size) / voxel_size).round() as u32;
    let widest = |door: &Doorway| door.widest_square(agent.radius, voxel_size);
    let tight: Vec<_> = doors.filter(|door| widest(door) < width).collect();
    let enough = tight.iter().map(widest).min()?;
    Some(format!(
        "{} may be too narrow for the fields of agent {:?} at cell width {width}; a cell width of {enough} would do",
        subject(&Vec::from_iter(&tight)),
        agent.name
    ))
}

/// For a door that parts no two sectors, perhaps because voxels have closed its doorway.
fn fits_at(map: &Map, door: ObstacleId, centre: Vec3, agent: &Agent) -> bool {
    let mut world = World::new(map);
    let is_beyond_bounds =
        !centre.cmpge(map.bounds()[0].into()).all() || !centre.cmple(map.bounds()[1].into()).all();
    is_beyond_bounds
        || world.remove(door).is_ok()
            && world.nearest_free(agent.id, centre.into(), map.voxel_size() / 2.0).is_some()
}

fn doorways(scene: &Scene) -> impl Iterator<Item = Doorway<'_>> {
    scene.obstacles.iter().filter(|obstacle| obstacle.kind == ObstacleKind::Door).map(Doorway::of)
}

fn subject(doors: &[&Doorway]) -> String {
    let names: Vec<_> = doors.iter().map(|door| format!("{:?} ({} m)", door.name, door.width)).collect();
    format!("{} {}", if doors.len() == 1 { "door" } else { "each of the doors" }, some_of(&names, 5))
}

fn doubtful(scene: &Scene, radius: f32, voxel_size: f64) -> impl Iterator<Item = Doorway<'_>> {
    doorways(scene).filter(move |doorway| doorway.enough(radius) < voxel_size * (1.0 - 1e-6))
}

/// One for the doors that finer voxels would open, one for those whose voxels are past the limits, and one for
/// those that none would open.
fn warnings(
    doors: Vec<Doorway>,
    agent: &str,
    radius: f32,
    voxel_size: f64,
    is: &str,
    can_bake: impl Fn(f64) -> bool,
) -> Vec<String> {
    let size_for =
        |door: &Doorway| ROUND_SIZES.into_iter().find(|&size| size <= door.enough(radius) * (1.0 + 1e-6));
    let (tight, hopeless): (Vec<_>, Vec<_>) = doors.iter().partition(|door| size_for(door).is_some());
    let (tight, past_limits): (Vec<_>, Vec<_>) =
        tight.into_iter().partition(|door| size_for(door).is_some_and(&can_bake));
    let finer = tight.iter().filter_map(|door| size_for(door)).reduce(f64::min).map(|size| {
        format!(
            "{} {is} too narrow for agent {agent:?} at voxel size {voxel_size} m; a voxel size of {size} m would do",
            subject(&tight)
        )
    });
    let widen = (!past_limits.is_empty()).then(|| {
        format!(
            "{} {is} too narrow for agent {agent:?} at voxel size {voxel_size} m, and voxels that are sure to do \
             are past the limits; widen it, or lower the agent's radius",
            subject(&past_limits)
        )
    });
    let never = (!hopeless.is_empty()).then(|| {
        format!(
            "{} is too narrow for agent {agent:?}, of radius {radius} m, at any voxel size",
            subject(&hopeless)
        )
    });
    finer.into_iter().chain(widen).chain(never).collect()
}
