//! Builds each group of nodes and files it in the scene.

use std::cmp::Ordering;

use navbake_bake::internals::{orientation, sort_triangles};
use rayon::prelude::*;

use super::animation::Channels;
use super::geometry::{Geometry, Pose, round_point};
use super::names::{Named, sort_with_unique_names};
use super::tags::{Group, Tag};
use super::{ImportError, Problem, doors};
use crate::scene::{Marker, Obstacle, ObstacleKind, Part, Scene, Triangle};

/// A group's geometry.
struct Shapes {
    exported: Vec<Triangle>,
    open: Vec<Triangle>,
    has_idle_animation: bool,
}

/// Static geometry, until it has its final name.
struct Static {
    part: Part,
    is_nofloor: bool,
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
    for Static { part, is_nofloor } in statics {
        if is_nofloor {
            scene.nofloor.insert(part.name.clone());
        }
        scene.statics.push(part);
    }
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
    let tag = group.tag.filter(|tag| !matches!(tag, Tag::Ignore | Tag::Marker))?.word();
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
    if group.tag == Some(Tag::Marker) {
        scene.markers.push(Marker { name: group.name.clone(), position: origin()? });
    }
    if shapes.exported.is_empty() {
        return Ok(());
    }
    let part = Part { name: group.name.clone(), triangles: shapes.exported };
    let obstacle = |part, kind| -> Result<Obstacle, ImportError> {
        // Adding zero turns -0.0 into 0.0.
        let rotation = orientation(world).to_array().map(|number| number as f32 + 0.0);
        Ok(Obstacle { part, kind, position: origin()?, rotation, open: shapes.open })
    };
    match group.tag {
        None => statics.push(Static { part, is_nofloor: false }),
        Some(Tag::NoFloor) => statics.push(Static { part, is_nofloor: true }),
        Some(Tag::Sector) => scene.sectors.push(part),
        Some(Tag::Bounds) => scene.bounds.push(part),
        // A marker's mesh only shows the designer where it is.
        Some(Tag::Ignore | Tag::Marker) => scene.ignored.push(part),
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
    scene.warnings.sort_unstable();
    scene.warnings.dedup();
}

/// Orders lists of numbers as a dictionary orders words.
fn compare_numbers(a: &[f32], b: &[f32]) -> Ordering {
    let first_difference = a.iter().zip(b).map(|(a, b)| a.total_cmp(b)).find(|order| order.is_ne());
    first_difference.unwrap_or_else(|| a.len().cmp(&b.len()))
}

fn compare_meshes(a: &[Triangle], b: &[Triangle]) -> Ordering {
    compare_numbers(a.as_flattened().as_flattened(), b.as_flattened().as_flattened())
}

impl Named for Part {
    fn name(&self) -> &str {
        &self.name
    }

    fn rename(&mut self, name: String) {
        self.name = name;
    }

    fn compare_content(&self, other: &Self) -> Ordering {
        compare_meshes(&self.triangles, &other.triangles)
    }
}

impl Named for Static {
    fn name(&self) -> &str {
        &self.part.name
    }

    fn rename(&mut self, name: String) {
        self.part.name = name;
    }

    fn compare_content(&self, other: &Self) -> Ordering {
        self.part.compare_content(&other.part).then(self.is_nofloor.cmp(&other.is_nofloor))
    }
}

impl Named for Obstacle {
    fn name(&self) -> &str {
        &self.part.name
    }

    fn rename(&mut self, name: String) {
        self.part.name = name;
    }

    fn compare_content(&self, other: &Self) -> Ordering {
        // Doors come first and props last, so that a prop never takes a door's name.
        let rank =
            |obstacle: &Self| (obstacle.kind != ObstacleKind::Door, obstacle.kind != ObstacleKind::Window);
        rank(self)
            .cmp(&rank(other))
            .then_with(|| compare_numbers(&self.position, &other.position))
            .then_with(|| self.part.compare_content(&other.part))
            .then_with(|| compare_numbers(&self.rotation, &other.rotation))
            .then_with(|| compare_meshes(&self.open, &other.open))
    }
}

impl Named for Marker {
    fn name(&self) -> &str {
        &self.name
    }

    fn rename(&mut self, name: String) {
        self.name = name;
    }

    fn compare_content(&self, other: &Self) -> Ordering {
        compare_numbers(&self.position, &other.position)
    }
}
