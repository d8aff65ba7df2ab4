//! Builds each group of nodes and files it in the scene.

use glam::{DAffine3, DVec3, Vec3};
use navbake_bake::internals::{orientation, sort_triangles};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::animation::Channels;
use super::doors::Poses;
use super::geometry::{Geometry, Pose, round_point};
use super::groups::Group;
use super::names::{sort_with_names_other_than, sort_with_unique_names};
use super::namesakes::Static;
use super::pieces::{Form, Piece};
use super::tags::{Tag, TagFamily};
use super::{ImportError, Problem, hinges, traversals};
use crate::scene::{AreaVolume, Marker, Measure, Obstacle, ObstacleKind, Part, Scene, Triangle, bounds_of};

/// How many metres an endless plane reaches beyond the rest of the level.
const PLANE_MARGIN: f32 = 2.0;

/// A group's geometry.
struct Shapes {
    /// As exported, unless that is a door that stood open.
    closed: Vec<Triangle>,
    /// Of the group's root in that pose.
    world: DAffine3,
    open: Vec<Triangle>,
    warnings: Vec<String>,
}

pub fn assemble(
    mut geometry: Geometry,
    mut groups: Vec<Group>,
    mut warnings: Vec<String>,
) -> Result<Scene, ImportError> {
    let channels = Channels::new(geometry.document);
    geometry.extent = extent_of_planes(&geometry, &groups)?;
    hinges::hang_doors(&geometry, &channels, &mut groups, &mut warnings)?;
    let (geometry, groups) = (&geometry, &groups);
    let built: Vec<_> = groups.par_iter().map(|group| build_shapes(geometry, &channels, group)).collect();
    let mut scene = Scene { warnings, drawn: measure_drawn(geometry, groups)?, ..Scene::default() };
    let mut statics = Vec::new();
    for (group, shapes) in groups.iter().zip(built) {
        let mut shapes = shapes?;
        scene.warnings.append(&mut shapes.warnings);
        add_group(&mut scene, &mut statics, geometry, group, shapes)?;
    }
    sort_with_unique_names(&mut statics);
    for Static { part, is_nofloor, ground_area } in statics {
        if is_nofloor {
            scene.nofloor.insert(part.name.clone());
        }
        if let Some(area) = ground_area {
            scene.ground_areas.insert(part.name.clone(), area);
        }
        scene.statics.push(part);
    }
    scene.traversals = traversals::traversals(geometry, groups, &mut scene.warnings)?;
    sort_lists(&mut scene);
    Ok(scene)
}

/// `None` if the groups hold just the nodes' meshes, which the scene can measure itself.
fn measure_drawn(geometry: &Geometry, groups: &[Group]) -> Result<Option<Measure>, ImportError> {
    if groups.iter().flat_map(|group| &group.pieces).all(|piece| piece.form == Form::Own) {
        return Ok(None);
    }
    let mut fault = None;
    let meshes = geometry
        .hierarchy
        .scene_nodes()
        .iter()
        .filter(|&&node| geometry.document.nodes[node].mesh.is_some())
        .map_while(|&node| {
            let piece = Piece { node, form: Form::Own, is_collider: false, follows: None };
            geometry.triangles(&[piece], Pose::EXPORTED).map_err(|error| fault = Some(error)).ok()
        });
    let measure = Measure::of(meshes);
    fault.map_or(Ok(Some(measure)), Err)
}

/// The box around the level, if it has an endless plane.
fn extent_of_planes(geometry: &Geometry, groups: &[Group]) -> Result<Option<[DVec3; 2]>, ImportError> {
    let mut pieces = groups.iter().flat_map(|group| &group.pieces);
    if !pieces.any(|piece| matches!(piece.form, Form::Shape(shape) if shape.is_endless())) {
        return Ok(None);
    }
    let mut corners = Vec::new();
    for group in groups.iter().filter(|group| group.tag != Some(Tag::Ignore)) {
        let origin = geometry.hierarchy.world(group.root).translation.as_vec3().into();
        let [min, max] =
            bounds_of(&geometry.triangles(&group.pieces, Pose::EXPORTED)?).unwrap_or([origin; 2]);
        corners.push([min, max, max]);
    }
    let grown = |[min, max]: [[f32; 3]; 2]| [Vec3::from(min) - PLANE_MARGIN, Vec3::from(max) + PLANE_MARGIN];
    Ok(bounds_of(&corners).map(|extent| grown(extent).map(|corner| corner.as_dvec3())))
}

fn build_shapes(geometry: &Geometry, channels: &Channels, group: &Group) -> Result<Shapes, ImportError> {
    let triangles = |pose| sorted_triangles(geometry, group, pose);
    let poses = match group.tag {
        Some(Tag::Door | Tag::Window) => Poses::of_door(geometry, channels, group)?,
        _ => Poses::default(),
    };
    let closed = triangles(poses.closed())?;
    Ok(Shapes {
        world: geometry.world(group.root, poses.closed()),
        open: poses.open().map(triangles).transpose()?.unwrap_or_default(),
        warnings: if closed.is_empty() {
            Vec::from_iter(emptiness(geometry, group))
        } else {
            poses.warnings.clone()
        },
        closed,
    })
}

/// In the bake's own order, so that it can borrow them, and so that namesakes can be told apart by content.
fn sorted_triangles(geometry: &Geometry, group: &Group, pose: Pose) -> Result<Vec<Triangle>, ImportError> {
    let triangles = geometry.triangles(&group.pieces, pose)?;
    sort_triangles(&triangles).map_err(|_| Problem::OutOfMemory(size_of_val(&triangles[..]) as u64).into())
}

/// The warning for a group without triangles, if it should have some.
fn emptiness(geometry: &Geometry, group: &Group) -> Option<String> {
    let tag = group.tag.filter(|tag| tag.is_solid() || tag.is_volume())?.suffix();
    let name = geometry.hierarchy.name_of(group.root);
    let hands_tag_down =
        group.tag == Some(Tag::NoFloor) && !geometry.document.nodes[group.root].children.is_empty();
    (!hands_tag_down && !group.is_implied).then(|| {
        format!("node {name:?} is tagged {tag} but has no triangles, so it is left out; give it a mesh")
    })
}

fn add_group(
    scene: &mut Scene,
    statics: &mut Vec<Static>,
    geometry: &Geometry,
    group: &Group,
    shapes: Shapes,
) -> Result<(), ImportError> {
    let world = shapes.world;
    let origin =
        || round_point(world.translation).map_err(|problem| geometry.document.blame(group.root, problem));
    if group.tag.is_some_and(Tag::is_marker) {
        let is_start = group.tag == Some(Tag::Start);
        scene.markers.push(Marker { name: group.name.clone(), position: origin()?, is_start });
    }
    if shapes.closed.is_empty() {
        return Ok(());
    }
    let part = Part { name: group.name.clone(), triangles: shapes.closed };
    // Adding zero turns -0.0 into 0.0.
    let rotation = || orientation(world).to_array().map(|number| number as f32 + 0.0);
    let obstacle = |part, kind| -> Result<Obstacle, ImportError> {
        Ok(Obstacle {
            part,
            kind,
            position: origin()?,
            rotation: rotation(),
            open: shapes.open,
            ground_area: group.area.clone(),
            alias: group.better_name.clone(),
        })
    };
    match group.tag {
        None => statics.push(Static { part, is_nofloor: false, ground_area: group.area.clone() }),
        Some(Tag::NoFloor) => statics.push(Static { part, is_nofloor: true, ground_area: None }),
        Some(Tag::Sector) => scene.sectors.push(part),
        Some(Tag::Bounds) => scene.bounds.push(part),
        Some(Tag::Area) => {
            let area = group.area.clone().unwrap_or_default();
            scene.areas.push(AreaVolume { part, area, position: origin()?, rotation: rotation() });
        }
        Some(Tag::Obstacle) => scene.obstacles.push(obstacle(part, ObstacleKind::Prop)?),
        Some(Tag::Door) => scene.obstacles.push(obstacle(part, ObstacleKind::Door)?),
        Some(Tag::Window) => scene.obstacles.push(obstacle(part, ObstacleKind::Window)?),
        // It is ignored, or a marker or a traversal's end, whose mesh only shows the designer where it is.
        Some(_) => scene.ignored.push(part),
    }
    Ok(())
}

fn sort_lists(scene: &mut Scene) {
    for parts in [&mut scene.sectors, &mut scene.bounds, &mut scene.ignored] {
        sort_with_unique_names(parts);
    }
    sort_with_unique_names(&mut scene.obstacles);
    take_better_names(&mut scene.obstacles);
    sort_with_unique_names(&mut scene.markers);
    sort_with_unique_names(&mut scene.traversals);
    let grounds: FxHashSet<_> = scene.grounds().map(|(name, _)| name.to_owned()).collect();
    sort_with_names_other_than(&mut scene.areas, &grounds);
    scene.warnings.sort_unstable();
    scene.warnings.dedup();
}

/// Until now, an alias is the better name. Where no other obstacle has or wants that, the two change places.
fn take_better_names(obstacles: &mut [Obstacle]) {
    let mut claims = FxHashMap::<String, usize>::default();
    for obstacle in obstacles.iter() {
        for name in obstacle.alias.iter().chain([&obstacle.part.name]) {
            *claims.entry(name.clone()).or_default() += 1;
        }
    }
    for obstacle in obstacles.iter_mut() {
        let better = obstacle.alias.take().filter(|name| claims[name] == 1);
        obstacle.alias = better.map(|name| std::mem::replace(&mut obstacle.part.name, name));
    }
    obstacles.sort_by(|a, b| a.part.name.cmp(&b.part.name));
}
