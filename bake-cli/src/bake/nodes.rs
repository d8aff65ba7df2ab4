//! Describes an imported level to the bake. Everything is borrowed, so no triangle is copied.

use navbake_bake::internals::Source;
use navbake_bake::{BakeOptions, Mesh, Node, Tag};

use super::messages::{BakeError, FLAGS};
use crate::import::Level;
use crate::scene::{AreaVolume, Marker, Obstacle, ObstacleKind, Part, Scene};

pub fn scene_of<'a>(level: &'a Level, options: &BakeOptions) -> Result<navbake_bake::Scene<'a>, BakeError> {
    let source = match level {
        Level::Scene(scene) => return Ok(nodes_of(scene)),
        Level::Voxels(map) => Source::Voxels { size: map.size, blocked: &map.blocked },
        Level::Grid(map) => Source::Grid { size: [map.width, map.height], blocked: &map.blocked },
    };
    if options.voxel_size.is_some_and(|size| size != 1.0) {
        return Err(BakeError::FixedByFormat(FLAGS.voxel_size));
    }
    if options.bounds.is_some() {
        return Err(BakeError::FixedByFormat(FLAGS.bounds));
    }
    Ok(source.into_scene())
}

fn nodes_of(scene: &Scene) -> navbake_bake::Scene<'_> {
    let mut nodes = Source::Meshes { scale: scene.scale.unwrap_or(1.0) }.into_scene();
    for part in &scene.statics {
        let tag = if scene.nofloor.contains(&part.name) { Tag::NoFloor } else { Tag::Static };
        nodes.add(with_ground(tagged(part, tag), scene.ground_areas.get(&part.name)));
    }
    nodes.extend(scene.obstacles.iter().map(obstacle_node));
    nodes.extend(scene.sectors.iter().map(|part| tagged(part, Tag::Sector)));
    nodes.extend(scene.bounds.iter().map(|part| tagged(part, Tag::Bounds)));
    nodes.extend(scene.markers.iter().map(marker_node));
    for AreaVolume { part, area, position, rotation } in &scene.areas {
        nodes.add(
            Node::area(&part.name, area, Mesh::from_triangles(&part.triangles)).origin(*position, *rotation),
        );
    }
    nodes.extend(scene.traversals.iter().cloned().map(Node::traversal));
    nodes
}

fn tagged(part: &Part, tag: Tag) -> Node<'_> {
    Node::new(&part.name, tag, Mesh::from_triangles(&part.triangles))
}

fn marker_node(Marker { name, position, is_start }: &Marker) -> Node<'_> {
    if *is_start { Node::start(name, *position) } else { Node::marker(name, *position) }
}

fn with_ground<'a>(node: Node<'a>, area: Option<&'a String>) -> Node<'a> {
    match area {
        Some(area) => node.ground_area(area),
        None => node,
    }
}

fn obstacle_node(obstacle: &Obstacle) -> Node<'_> {
    let open = Mesh::from_triangles(&obstacle.open);
    let node = match obstacle.kind {
        ObstacleKind::Prop => {
            with_ground(tagged(&obstacle.part, Tag::Obstacle), obstacle.ground_area.as_ref())
        }
        ObstacleKind::Door => tagged(&obstacle.part, Tag::Door).open_pose(open),
        ObstacleKind::Window => tagged(&obstacle.part, Tag::Window).open_pose(open),
    };
    node.origin(obstacle.position, obstacle.rotation).alias(obstacle.alias.as_deref())
}
