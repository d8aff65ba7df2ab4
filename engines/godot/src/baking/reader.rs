//! Walks the level, and sorts its triangles by the tags of their nodes.

use std::collections::HashMap;

use godot::prelude::*;
use navbake_bake::{Scene, SceneTag};

use super::scene::{Thing, scene_of};
use crate::engine::{Frame, property};
use crate::geometry::Harvester;
use crate::level::{Label, setting, wrapped_child};

#[derive(GodotConvert, Export, Clone, Copy, Default, PartialEq)]
#[godot(via = i64)]
pub enum SourceGeometry {
    #[default]
    Both,
    Meshes,
    Colliders,
}

crate::engine::enum_property!(SourceGeometry, "source_geometry");

/// What a node has from its ancestors.
#[derive(Clone, Default)]
struct Inherited {
    /// The index of the tagged thing that it is part of.
    owner: Option<usize>,
    /// That of its parent, if that is a door or a prop and holds nothing else.
    wrapper_tag: Option<SceneTag>,
    is_ignored: bool,
    bears_nobody: bool,
    is_in_trigger: bool,
    ground_area: Option<String>,
    /// Shuts the open door that it is part of.
    correction: Transform3D,
}

pub struct Reader {
    frame: Frame,
    source: SourceGeometry,
    mask: u32,
    closed_poses: HashMap<InstanceId, Transform3D>,
    harvester: Harvester,
    things: Vec<Thing>,
}

impl Reader {
    pub fn new(
        frame: Frame,
        source: SourceGeometry,
        mask: u32,
        closed_poses: HashMap<InstanceId, Transform3D>,
    ) -> Self {
        Self { frame, source, mask, closed_poses, harvester: Harvester::default(), things: Vec::new() }
    }

    pub fn read(mut self, level: &Gd<Node>) -> Result<Scene<'static>, String> {
        self.visit(level, Inherited::default())?;
        for thing in &mut self.things {
            // A door or a volume keeps whichever it has.
            let keeps_either = !matches!(thing.role, None | Some(SceneTag::NoFloor));
            match self.source {
                SourceGeometry::Meshes if !(keeps_either && thing.drawn.is_empty()) => {
                    thing.colliding.clear();
                    thing.plane = None;
                }
                SourceGeometry::Colliders if !(keeps_either && thing.colliding.is_empty()) => {
                    thing.drawn.clear()
                }
                _ => {}
            }
        }
        scene_of(self.things)
    }

    fn visit(&mut self, node: &Gd<Node>, mut inherited: Inherited) -> Result<(), String> {
        let mut label = Label::of(node)?;
        // `Front-door` and the prefab's `Leaf-door` in it are one door.
        let wrapper_tag = std::mem::replace(&mut inherited.wrapper_tag, tag_as_wrapper(node, &label));
        label.tag.take_if(|tag| Some(*tag) == wrapper_tag);
        // A child with a tag of its own stands apart, even from an ignored node.
        if let Some(tag) = label.tag.filter(|tag| *tag != SceneTag::NoFloor) {
            inherited.is_ignored = tag == SceneTag::Ignore;
        }
        if let Some(area) = setting(node, "area").and_then(|area| area.try_to::<GString>().ok()) {
            inherited.ground_area = Some(area.to_string()).filter(|area| !area.is_empty());
        }
        inherited.bears_nobody |= label.tag == Some(SceneTag::NoFloor);
        if node.is_class("CollisionObject3D") {
            inherited.is_in_trigger = node.is_class("Area3D");
        }
        if !inherited.is_ignored
            && let Ok(spatial) = node.clone().try_cast::<Node3D>()
        {
            self.gather(&spatial, label, &mut inherited);
        }
        for child in node.get_children().iter_shared().filter(|child| !is_left_out(child)) {
            self.visit(&child, inherited.clone())?;
        }
        Ok(())
    }

    fn gather(&mut self, node: &Gd<Node3D>, label: Label, inherited: &mut Inherited) {
        let actual = self.frame.map_transform(node);
        if let Some(closed) = self.closed_poses.get(&node.instance_id())
            && actual.basis.determinant() != 0.0
        {
            inherited.correction = *closed * actual.affine_inverse();
        }
        let transform = inherited.correction * actual;
        let untagged = if inherited.owner.is_none() { role_of_class(node) } else { None };
        let role = label.tag.or(untagged).filter(|role| *role != SceneTag::NoFloor);
        let index = match (role, inherited.owner) {
            (None, Some(owner)) => owner,
            _ => {
                let role = role.or(inherited.bears_nobody.then_some(SceneTag::NoFloor));
                self.things.push(Thing::new(
                    node,
                    Label { tag: role, ..label },
                    transform,
                    inherited.ground_area.clone(),
                ));
                self.things.len() - 1
            }
        };
        // Whatever hangs under a plain `Marker3D` is still part of the level.
        if role.is_some() && (label.tag.is_some() || role != Some(SceneTag::Marker)) {
            inherited.owner = Some(index);
        }
        let thing = &mut self.things[index];
        let is_volume = matches!(thing.role, Some(SceneTag::Sector | SceneTag::Bounds | SceneTag::Area));
        if inherited.is_in_trigger && !is_volume {
            return;
        }
        let mask = if is_volume { u32::MAX } else { self.mask };
        thing.drawn.extend(self.harvester.drawn(node, transform));
        thing.colliding.extend(self.harvester.colliding(node, transform, mask));
        thing.plane = thing.plane.or(Harvester::plane(node, transform, mask));
    }
}

fn tag_as_wrapper(node: &Node, label: &Label) -> Option<SceneTag> {
    let moves = |tag: &SceneTag| matches!(tag, SceneTag::Obstacle | SceneTag::Door | SceneTag::Window);
    label.tag.filter(|tag| moves(tag) && wrapped_child(node).is_some())
}

fn role_of_class(node: &Gd<Node3D>) -> Option<SceneTag> {
    // Godot imports an empty of glTF as a bare `Node3D`.
    if node.is_class("Marker3D") || (node.get_class() == "Node3D" && node.get_child_count() == 0) {
        Some(SceneTag::Marker)
    } else if node.is_class("RigidBody3D") || node.is_class("AnimatableBody3D") {
        Some(SceneTag::Obstacle)
    } else {
        None
    }
}

/// Characters are no part of the level, and neither is what an obstacle node or another world stands for.
fn is_left_out(node: &Gd<Node>) -> bool {
    let stands_for_it = |child: Gd<Node>| {
        let takes_its_shape = || property::<Gd<Resource>>(&child, "shape").is_none();
        child.is_class("NavbakeAgent3D")
            || (child.is_class("NavbakeObstacle3D") && (takes_its_shape() || node.is_class("PhysicsBody3D")))
            || (child.is_class("NavbakeArea3D") && takes_its_shape())
    };
    let classes = ["CharacterBody3D", "NavbakeWorld3D", "NavbakeObstacle3D", "NavbakeArea3D", "Viewport"];
    node.is_queued_for_deletion()
        || classes.into_iter().any(|class| node.is_class(class))
        || node.get_children().iter_shared().any(stands_for_it)
}
