//! Builds each group of nodes and files it in the scene.

use navbake_bake::internals::{orientation, sort_triangles};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::animation::Channels;
use super::geometry::{Geometry, Pose, round_point};
use super::names::{sort_with_names_other_than, sort_with_unique_names};
use super::namesakes::Static;
use super::tags::{Group, Tag};
use super::{ImportError, Problem, doors, traversals};
use crate::scene::{AreaVolume, Marker, Obstacle, ObstacleKind, Part, Scene, Triangle};

/// A group's geometry.
struct Shapes {
    exported: Vec<Triangle>,
    open: Vec<Triangle>,
    has_idle_animation: bool,
}

pub fn assemble(geometry: &Geometry, groups: &[Group], warnings: Vec<String>) -> Result<Scene, ImportError> {
    let channels = Channels::new(geometry.document);
    let built: Vec<_> = groups.par_iter().map(|group| build_shapes(geometry, &channels, group)).collect();
    let mut scene = Scene { warnings, ..Scene::default() };
    let mut statics = Vec::new();
    for (group, shapes) in groups.iter().zip(built) {
        let shapes = shapes?;
        scene.warnings.extend(warning(geometry, group, &shapes));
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

fn build_shapes(geometry: &Geometry, channels: &Channels, group: &Group) -> Result<Shapes, ImportError> {
    let triangles = |pose| sorted_triangles(geometry, group, pose);
    let open_pose = match group.tag {
        Some(Tag::Door | Tag::Window) => doors::open_pose(geometry, channels, group)?,
        _ => None,
    };
    Ok(Shapes {
        exported: triangles(&Pose::Exported)?,
        open: open_pose.as_ref().map(triangles).transpose()?.unwrap_or_default(),
        has_idle_animation: matches!(&open_pose, Some(Pose::Animated(end)) if end.changes_nothing()),
    })
}

/// In the bake's own order, so that it can borrow them, and so that namesakes can be told apart by content.
fn sorted_triangles(geometry: &Geometry, group: &Group, pose: &Pose) -> Result<Vec<Triangle>, ImportError> {
    let triangles = geometry.triangles(&group.mesh_nodes, pose)?;
    sort_triangles(&triangles).map_err(|_| Problem::OutOfMemory(size_of_val(&triangles[..]) as u64).into())
}

fn warning(geometry: &Geometry, group: &Group, shapes: &Shapes) -> Option<String> {
    let tag = group.tag.filter(|tag| !(*tag == Tag::Ignore || tag.is_marker() || tag.is_end()))?.word();
    let name = geometry.hierarchy.name_of(group.root);
    let hands_tag_down =
        group.tag == Some(Tag::NoFloor) && !geometry.document.nodes[group.root].children.is_empty();
    if shapes.exported.is_empty() && !hands_tag_down {
        return Some(format!(
            "node {name:?} is tagged {tag} but has no triangles, so it is left out; give it a mesh"
        ));
    }
    shapes.has_idle_animation.then(|| {
        format!("the animation of {tag} {name:?} ends where it was exported, so it never opens; export it closed and end the animation open")
    })
}

fn add_group(
    scene: &mut Scene,
    statics: &mut Vec<Static>,
    geometry: &Geometry,
    group: &Group,
    shapes: Shapes,
) -> Result<(), ImportError> {
    let world = geometry.hierarchy.world(group.root);
    let origin =
        || round_point(world.translation).map_err(|problem| geometry.document.blame(group.root, problem));
    if group.tag.is_some_and(Tag::is_marker) {
        let is_start = group.tag == Some(Tag::Start);
        scene.markers.push(Marker { name: group.name.clone(), position: origin()?, is_start });
    }
    if shapes.exported.is_empty() {
        return Ok(());
    }
    let part = Part { name: group.name.clone(), triangles: shapes.exported };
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
        // A marker's mesh only shows the designer where it is.
        Some(Tag::Ignore | Tag::Marker | Tag::Start | Tag::From | Tag::To) => scene.ignored.push(part),
        Some(Tag::Obstacle) => scene.obstacles.push(obstacle(part, ObstacleKind::Prop)?),
        Some(Tag::Door) => scene.obstacles.push(obstacle(part, ObstacleKind::Door)?),
        Some(Tag::Window) => scene.obstacles.push(obstacle(part, ObstacleKind::Window)?),
    }
    Ok(())
}

fn sort_lists(scene: &mut Scene) {
    for parts in [&mut scene.sectors, &mut scene.bounds, &mut scene.ignored] {
        sort_with_unique_names(parts);
    }
    sort_with_unique_names(&mut scene.obstacles);
    sort_with_unique_names(&mut scene.markers);
    sort_with_unique_names(&mut scene.traversals);
    let grounds: FxHashSet<_> = scene.grounds().map(|(name, _)| name.to_owned()).collect();
    sort_with_names_other_than(&mut scene.areas, &grounds);
    scene.warnings.sort_unstable();
    scene.warnings.dedup();
}
