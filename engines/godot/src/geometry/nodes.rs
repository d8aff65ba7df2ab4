//! What one node draws, and what of it collides.

use std::collections::HashMap;

use godot::classes::Mesh;
use godot::prelude::*;

use super::meshes::mesh_triangles;
use super::{Triangle, shape_triangles, transformed};
use crate::engine::property;

/// Reads each mesh and shape once, however many nodes share it.
#[derive(Default)]
pub struct Harvester {
    known: HashMap<InstanceId, Vec<Triangle>>,
}

/// A mesh or a shape, and where it is within its node.
type Part = (Gd<Resource>, Transform3D);

impl Harvester {
    pub fn drawn(&mut self, node: &Gd<Node3D>, transform: Transform3D) -> Vec<Triangle> {
        self.triangles(drawn_parts(&mut node.clone()).unwrap_or_default(), transform)
    }

    /// Only what is on one of the physics layers in `mask`.
    pub fn colliding(&mut self, node: &Gd<Node3D>, transform: Transform3D, mask: u32) -> Vec<Triangle> {
        self.triangles(colliding_parts(&mut node.clone(), mask).unwrap_or_default(), transform)
    }

    /// The normal and a point of the endless plane that a node collides as.
    pub fn plane(node: &Gd<Node3D>, transform: Transform3D, mask: u32) -> Option<(Vector3, Vector3)> {
        if !node.is_class("CollisionShape3D") {
            return None;
        }
        let (shape, _) = colliding_parts(&mut node.clone(), mask)?.pop()?;
        let plane: Plane = property(&shape, "plane")?;
        Some(((transform.basis * plane.normal).try_normalized()?, transform * (plane.normal * plane.d)))
    }

    fn triangles(&mut self, parts: Vec<Part>, transform: Transform3D) -> Vec<Triangle> {
        let mut triangles = Vec::new();
        for (resource, offset) in parts {
            let known = self.known.entry(resource.instance_id()).or_insert_with(|| {
                match resource.try_cast::<Mesh>() {
                    Ok(mesh) => mesh_triangles(&mesh),
                    Err(shape) => shape_triangles(&shape).unwrap_or_default(),
                }
            });
            triangles.extend(transformed(known, transform * offset));
        }
        triangles
    }
}

fn drawn_parts(node: &mut Gd<Node3D>) -> Option<Vec<Part>> {
    if node.is_class("MeshInstance3D") {
        Some(vec![(property(node, "mesh")?, Transform3D::IDENTITY)])
    } else if node.is_class("MultiMeshInstance3D") {
        instances(property(node, "multimesh")?)
    } else if node.is_class("GridMap")
        || (node.is_class("CSGShape3D") && node.call("is_root_shape", &[]).booleanize())
    {
        Some(pairs(&node.call("get_meshes", &[]), 1))
    } else {
        None
    }
}

fn colliding_parts(node: &mut Gd<Node3D>, mask: u32) -> Option<Vec<Part>> {
    let is_masked =
        |body: &Node| property::<u32>(body, "collision_layer").is_some_and(|layers| layers & mask != 0);
    if node.is_class("CollisionShape3D") || node.is_class("CollisionPolygon3D") {
        let body = node.get_parent().filter(|body| body.is_class("CollisionObject3D") && is_masked(body))?;
        owned_shapes(body, node)
    } else if node.is_class("GridMap") && is_masked(node) {
        cell_shapes(node)
    } else if node.is_class("CSGShape3D") && is_masked(node) && property(node, "use_collision")? {
        drawn_parts(node)
    } else {
        None
    }
}

/// Godot lists these as two entries each. `resource` is the place of the mesh or shape within the two.
fn pairs(list: &Variant, resource: usize) -> Vec<Part> {
    let entries: Vec<Variant> = list.try_to::<VarArray>().unwrap_or_default().iter_shared().collect();
    let part = |pair: &[Variant; 2]| Some((pair[resource].try_to().ok()?, pair[1 - resource].try_to().ok()?));
    entries.as_chunks().0.iter().filter_map(part).collect()
}

fn instances(mut multimesh: Gd<Resource>) -> Option<Vec<Part>> {
    let mesh: Gd<Resource> = property(&multimesh, "mesh")?;
    let visible: i32 = property(&multimesh, "visible_instance_count")?;
    let count = if visible < 0 { property(&multimesh, "instance_count")? } else { visible };
    let instance =
        |index| Some((mesh.clone(), multimesh.call("get_instance_transform", vslice![index]).try_to().ok()?));
    (0..count).map(instance).collect()
}

/// The shapes that a body has from one of its children. A polygon gives several.
fn owned_shapes(mut body: Gd<Node>, child: &Gd<Node3D>) -> Option<Vec<Part>> {
    if property(child, "disabled")? {
        return None;
    }
    if child.is_class("CollisionShape3D") {
        return Some(vec![(property(child, "shape")?, Transform3D::IDENTITY)]);
    }
    let owners: PackedInt32Array = body.call("get_shape_owners", &[]).try_to().ok()?;
    let is_child = |owner: &&i32| body.call("shape_owner_get_owner", vslice![**owner]) == child.to_variant();
    let owner = *owners.as_slice().iter().find(is_child)?;
    let count: i32 = body.call("shape_owner_get_shape_count", vslice![owner]).try_to().ok()?;
    let shape = |index| body.call("shape_owner_get_shape", vslice![owner, index]).try_to().ok();
    Some((0..count).filter_map(shape).map(|shape| (shape, Transform3D::IDENTITY)).collect())
}

fn cell_shapes(grid: &mut Gd<Node3D>) -> Option<Vec<Part>> {
    let mut library: Gd<Resource> = property(grid, "mesh_library")?;
    let items: PackedInt32Array = library.call("get_item_list", &[]).try_to().ok()?;
    let scale = Vector3::splat(property(grid, "cell_scale")?);
    let mut parts = Vec::new();
    for &item in items.as_slice() {
        let shapes = pairs(&library.call("get_item_shapes", vslice![item]), 0);
        let cells: Array<Vector3i> = grid.call("get_used_cells_by_item", vslice![item]).try_to().ok()?;
        for cell in cells.iter_shared() {
            let basis: Basis = grid.call("get_cell_item_basis", vslice![cell]).try_to().ok()?;
            let origin = grid.call("map_to_local", vslice![cell]).try_to().ok()?;
            let transform = Transform3D::new(basis.scaled(scale), origin);
            parts.extend(shapes.iter().map(|(shape, offset)| (shape.clone(), transform * *offset)));
        }
    }
    Some(parts)
}
