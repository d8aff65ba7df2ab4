//! From the things that were read to the bake's nodes.

use std::collections::{BTreeMap, HashSet};

use godot::prelude::*;
use navbake_bake::{Mesh, Node as BakeNode, Scene, SceneTag, Tag};
use navbake_runtime::Traversal;

use crate::engine::pose_of;
use crate::geometry::{Triangle, plane_triangles, transformed};
use crate::level::{Hinge, Label, setting};

/// An endless plane ends this many metres beyond the rest of the level.
const PLANE_MARGIN: f32 = 2.0;
/// In metres. See [`shrink`].
const COLLIDER_INSET: f32 = 0.001;

/// A static node, or a tagged one with all its parts. Its triangles are in the map's coordinates.
pub struct Thing {
    node: Gd<Node3D>,
    name: String,
    number: String,
    transform: Transform3D,
    area: Option<String>,
    pub role: Option<SceneTag>,
    pub drawn: Vec<Triangle>,
    pub colliding: Vec<Triangle>,
    /// The normal and a point.
    pub plane: Option<(Vector3, Vector3)>,
}

impl Thing {
    pub fn new(node: &Gd<Node3D>, label: Label, transform: Transform3D, area: Option<String>) -> Self {
        let Label { name, number, tag: role } = label;
        Self {
            node: node.clone(),
            name,
            number,
            transform,
            area,
            role,
            drawn: Vec::new(),
            colliding: Vec::new(),
            plane: None,
        }
    }
}

/// Gives the second `Crate` the name `Crate#2`.
#[derive(Default)]
struct Names(BTreeMap<String, usize>);

impl Names {
    fn unique(&mut self, name: &str) -> String {
        let count = self.0.entry(name.into()).or_default();
        *count += 1;
        if *count == 1 { name.into() } else { format!("{name}#{count}") }
    }
}

#[derive(Default)]
struct Builder {
    scene: Scene<'static>,
    obstacles: Names,
    markers: Names,
    sectors: Names,
    traversals: Names,
    others: Names,
}

pub fn scene_of(mut things: Vec<Thing>) -> Result<Scene<'static>, String> {
    cut_planes(&mut things);
    let (ends, mut things): (Vec<_>, Vec<_>) =
        things.into_iter().partition(|thing| matches!(thing.role, Some(SceneTag::From | SceneTag::To)));
    // Obstacles go first, since a script calls them by name and an area may have to give way.
    things.sort_by_key(|thing| {
        !matches!(thing.role, Some(SceneTag::Obstacle | SceneTag::Door | SceneTag::Window))
    });
    let mut builder = Builder::default();
    for thing in things {
        builder.add(thing)?;
    }
    builder.add_traversals(&ends)?;
    Ok(builder.scene)
}

fn box_around<'a>(triangles: impl Iterator<Item = &'a Triangle>) -> Aabb {
    let points = triangles.flatten().map(|corner| Aabb::new(Vector3::from_array(*corner), Vector3::ZERO));
    points.reduce(|all, point| all.expand(point.position)).unwrap_or_default()
}

/// A collider that shares its corners with its mesh makes one surface with it, which is not closed and so is hollow.
fn shrink(triangles: &mut [Triangle]) {
    let centre = box_around(triangles.iter()).center();
    for corner in triangles.as_flattened_mut() {
        *corner = Vector3::from_array(*corner).move_toward(centre, COLLIDER_INSET).to_array();
    }
}

fn cut_planes(things: &mut [Thing]) {
    if things.iter().all(|thing| thing.plane.is_none()) {
        return;
    }
    let bounds = box_around(things.iter().flat_map(|thing| thing.drawn.iter().chain(&thing.colliding)))
        .grow(PLANE_MARGIN);
    for thing in things {
        if let Some((normal, point)) = thing.plane {
            thing.colliding.extend(plane_triangles(normal, point, bounds));
        }
    }
}

impl Builder {
    fn add(&mut self, mut thing: Thing) -> Result<(), String> {
        let position = thing.transform.origin.to_array();
        let mut triangles = std::mem::take(&mut thing.drawn);
        if !triangles.is_empty() && !matches!(thing.role, None | Some(SceneTag::NoFloor)) {
            shrink(&mut thing.colliding);
        }
        triangles.append(&mut thing.colliding);
        let node = match thing.role {
            Some(SceneTag::Marker) => BakeNode::marker(self.markers.unique(&thing.name), position),
            Some(SceneTag::Start) => BakeNode::start(self.markers.unique(&thing.name), position),
            _ if triangles.is_empty() => return Ok(()),
            Some(SceneTag::Door) => self.obstacle(&thing, Tag::Door, triangles)?,
            Some(SceneTag::Window) => self.obstacle(&thing, Tag::Window, triangles)?,
            Some(SceneTag::Obstacle) => self.obstacle(&thing, Tag::Obstacle, triangles)?,
            Some(SceneTag::Sector) => {
                BakeNode::new(self.sectors.unique(&thing.name), Tag::Sector, Mesh::from_triangles(triangles))
            }
            Some(SceneTag::Area) => {
                let area = thing.area.clone().unwrap_or(thing.name.clone());
                BakeNode::area(self.others.unique(&thing.name), area, Mesh::from_triangles(triangles))
            }
            role => {
                let tag = match role {
                    Some(SceneTag::Bounds) => Tag::Bounds,
                    Some(SceneTag::NoFloor) => Tag::NoFloor,
                    _ => Tag::Static,
                };
                let node =
                    BakeNode::new(self.others.unique(&thing.name), tag, Mesh::from_triangles(triangles));
                match thing.area {
                    Some(area) if tag == Tag::Static => node.ground_area(area),
                    _ => node,
                }
            }
        };
        self.scene.add(node);
        Ok(())
    }

    fn obstacle(
        &mut self,
        thing: &Thing,
        tag: Tag,
        triangles: Vec<Triangle>,
    ) -> Result<BakeNode<'static>, String> {
        let hinge = if tag == Tag::Obstacle { None } else { Hinge::of(&thing.node)? };
        let open: Option<Vec<_>> =
            hinge.map(|hinge| transformed(&triangles, hinge.motion(thing.transform, 1.0)).collect());
        let (name, pose) = (self.obstacles.unique(&thing.name), pose_of(thing.transform));
        let node =
            BakeNode::new(name, tag, Mesh::from_triangles(triangles)).origin(pose.position, pose.rotation);
        Ok(match (open, &thing.area) {
            (Some(open), _) => node.open_pose(Mesh::from_triangles(open)),
            (None, Some(area)) if tag == Tag::Obstacle => {
                self.others.unique(&thing.name);
                node.ground_area(area.clone())
            }
            _ => node,
        })
    }

    /// Ends pair up by name and number, first within one parent.
    fn add_traversals(&mut self, ends: &[Thing]) -> Result<(), String> {
        let mut unpaired: HashSet<_> = (0..ends.len()).collect();
        let tests: [fn(&Thing, &Thing) -> bool; 3] = [
            |from, to| {
                (&from.name, &from.number) == (&to.name, &to.number)
                    && from.node.get_parent() == to.node.get_parent()
            },
            |from, to| (&from.name, &from.number) == (&to.name, &to.number),
            |from, to| from.node.get_parent() == to.node.get_parent(),
        ];
        for belong_together in tests {
            for (first, from) in ends.iter().enumerate().filter(|(_, end)| end.role == Some(SceneTag::From)) {
                let is_partner = |index: &usize| {
                    unpaired.contains(index)
                        && ends[*index].role == Some(SceneTag::To)
                        && belong_together(from, &ends[*index])
                };
                if let Some(second) = (0..ends.len()).find(is_partner)
                    && unpaired.remove(&first)
                {
                    unpaired.remove(&second);
                    let traversal = traversal(from, &ends[second]).name(&self.traversals.unique(&from.name));
                    self.scene.add(BakeNode::traversal(traversal));
                }
            }
        }
        match unpaired.into_iter().min() {
            Some(index) => {
                Err(format!("\"{}\" is one end of a link, and has no other", ends[index].node.get_name()))
            }
            None => Ok(()),
        }
    }
}

fn traversal(from: &Thing, to: &Thing) -> Traversal {
    let either = |key| setting(&from.node, key).or_else(|| setting(&to.node, key));
    let kind = either("kind").map_or(from.name.clone(), |kind| kind.to_string());
    let mut traversal =
        Traversal::new(&kind, from.transform.origin.to_array(), to.transform.origin.to_array());
    traversal.both_ways = either("both_ways").is_some_and(|flag| flag.booleanize());
    traversal.cost = either("cost").map(|cost| cost.try_to_relaxed().unwrap_or(f32::NAN));
    if let Some(agents) = either("agents") {
        let list =
            agents.try_to_relaxed::<PackedStringArray>().unwrap_or_else(|_| agents.stringify().split(","));
        traversal.agents = list.as_slice().iter().map(|name| name.to_string().trim().into()).collect();
    }
    traversal
}
