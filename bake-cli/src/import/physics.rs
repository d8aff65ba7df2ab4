//! Bodies, colliders and triggers, as the physics extensions of OMI and of Khronos describe them.
//!
//! Both have changed between drafts, and exporters of each draft are in use. The drafts do not contradict each
//! other, so all are read.

use std::sync::Arc;

use glam::DVec3;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::Problem;
use super::container::whole_number;
use super::document::{Document, lookup};
use super::error::malformed;
use super::pieces::{Drawing, Form};
use super::shapes::Shape;

/// What the extensions say of one node.
#[derive(Default)]
pub struct Physics {
    pub body: Option<Body>,
    pub collider: Option<Form>,
    pub trigger: Option<Form>,
    /// The type of a shape that is not known, and so left out.
    pub unknown_shape: Option<String>,
}

/// A node that gathers the shapes under it.
#[derive(Clone, Copy, PartialEq)]
pub enum Body {
    /// It stands still, or an animation moves it.
    Fixed,
    /// Physics moves it.
    Dynamic,
    Trigger,
}

/// The extensions' defaults differ, as does what the height of a capsule measures.
#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Khronos,
    OmiShape,
    OmiCollider,
}

pub struct Reader<'a> {
    document: &'a Document,
    /// The meshes under each node that serves as a collider.
    trees: FxHashMap<usize, Arc<[Drawing]>>,
    unknown_shape: Option<String>,
}

impl<'a> Reader<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, trees: FxHashMap::default(), unknown_shape: None }
    }

    /// In the first OMI drafts, a shape does not say that it is a trigger if its body does.
    pub fn read(&mut self, node: usize, is_in_trigger: bool) -> Result<Physics, Problem> {
        let extensions = &self.document.nodes[node].extensions;
        let mut physics = Physics::default();
        if let Some(object) = &extensions.khronos_body {
            physics = self.read_body(object, Dialect::Khronos)?;
        } else if let Some(object) = &extensions.omi_body {
            physics = self.read_body(object, Dialect::OmiShape)?;
        }
        let early = match (&extensions.omi_shape, &extensions.omi_collider) {
            (Some(object), _) => {
                self.listed(&object["shape"], Dialect::OmiShape)?.zip(Some(Dialect::OmiShape))
            }
            (None, Some(object)) => {
                let listed = self.listed(&object["collider"], Dialect::OmiCollider)?;
                Some((listed.unwrap_or(object), Dialect::OmiCollider))
            }
            (None, None) => None,
        };
        if let Some((shape, dialect)) = early {
            let is_in_trigger = physics.body.map_or(is_in_trigger, |body| body == Body::Trigger);
            let slot =
                if is_in_trigger || is_trigger(shape) { &mut physics.trigger } else { &mut physics.collider };
            *slot = self.shape(shape, dialect)?;
        }
        physics.unknown_shape = self.unknown_shape.take();
        Ok(physics)
    }

    fn read_body(&mut self, object: &Value, dialect: Dialect) -> Result<Physics, Problem> {
        let collider = self.geometry(&object["collider"], dialect)?;
        let trigger = self.geometry(&object["trigger"], dialect)?;
        let motion = &object["motion"];
        let body = match motion["type"].as_str().or(object["type"].as_str()) {
            Some("trigger") => Some(Body::Trigger),
            Some("dynamic" | "rigid" | "character" | "vehicle") => Some(Body::Dynamic),
            Some(_) => Some(Body::Fixed),
            None if motion["isKinematic"] == true => Some(Body::Fixed),
            None if motion.is_object() => Some(Body::Dynamic),
            // Without a shape, these gather the shapes of their descendants.
            None if object["collider"].is_object() => collider.is_none().then_some(Body::Fixed),
            None if object["trigger"].is_object() => trigger.is_none().then_some(Body::Trigger),
            None => None,
        };
        Ok(Physics { body, collider, trigger, unknown_shape: None })
    }

    /// Of a collider or a trigger. Earlier drafts have its keys there, and not under `geometry`.
    fn geometry(&mut self, object: &Value, dialect: Dialect) -> Result<Option<Form>, Problem> {
        let geometry = object.get("geometry").unwrap_or(object);
        let is_hull = geometry["convexHull"] == true;
        if let Some(root) = index(&geometry["node"])? {
            return Ok(Some(Form::Meshes { drawings: self.tree(root)?, is_hull }));
        }
        if let Some(mesh) = index(&geometry["mesh"])? {
            return Ok(Some(one_mesh(mesh, is_hull)));
        }
        match self.listed(&geometry["shape"], dialect)? {
            Some(shape) => self.shape(shape, dialect),
            None => Ok(None),
        }
    }

    /// The shape with this index in the document's list.
    fn listed(&self, number: &Value, dialect: Dialect) -> Result<Option<&'a Value>, Problem> {
        let Some(number) = index(number)? else { return Ok(None) };
        let lists = &self.document.extensions;
        let list = match dialect {
            Dialect::OmiCollider => &lists.omi_colliders["colliders"],
            Dialect::OmiShape if lists.omi_shapes.is_object() => &lists.omi_shapes["shapes"],
            _ if lists.implicit_shapes.is_object() => &lists.implicit_shapes["shapes"],
            _ => &lists.collision_shapes["shapes"],
        };
        lookup(list.as_array().map_or(&[], Vec::as_slice), number, "physics shape").map(Some)
    }

    fn shape(&mut self, shape: &Value, dialect: Dialect) -> Result<Option<Form>, Problem> {
        let kind = shape["type"].as_str().ok_or_else(|| malformed!("a physics shape has no type"))?;
        let measures = measures_of(shape);
        let shape = match kind {
            "box" => Shape::Box { size: box_size(&measures["size"])? },
            "sphere" => {
                Shape::Capsule { height: 0.0, radii: [length(&measures["radius"])?.unwrap_or(0.5); 2] }
            }
            "capsule" => capsule(measures, dialect)?,
            "cylinder" => {
                let usual = if dialect == Dialect::Khronos { 0.5 } else { 2.0 };
                let height = length(&measures["height"])?.unwrap_or(usual);
                Shape::Cylinder { height, radii: radii(measures, dialect)? }
            }
            "plane" => Shape::Plane { size: [length(&measures["sizeX"])?, length(&measures["sizeZ"])?] },
            "convex" | "hull" | "trimesh" | "mesh" => {
                let mesh =
                    index(&measures["mesh"])?.ok_or_else(|| malformed!("a {kind} shape has no mesh"))?;
                let is_hull = matches!(kind, "convex" | "hull")
                    || measures["convexHull"] == true
                    || shape["extensions"]["KHR_physics_rigid_bodies"]["convexHull"] == true;
                return Ok(Some(one_mesh(mesh, is_hull)));
            }
            _ => {
                self.unknown_shape = Some(kind.to_owned());
                return Ok(None);
            }
        };
        Ok(Some(Form::Shape(shape)))
    }

    /// The nodes are known to form no cycle.
    fn tree(&mut self, root: usize) -> Result<Arc<[Drawing]>, Problem> {
        let nodes = &self.document.nodes;
        lookup(nodes, root, "collider node")?;
        let drawings = self.trees.entry(root).or_insert_with(|| {
            let (mut drawings, mut pending) = (Vec::new(), vec![root]);
            while let Some(node) = pending.pop() {
                drawings.extend(nodes[node].mesh.map(|mesh| Drawing { mesh, tree: Some([root, node]) }));
                pending.extend(&nodes[node].children);
            }
            drawings.into()
        });
        Ok(drawings.clone())
    }
}

fn one_mesh(mesh: usize, is_hull: bool) -> Form {
    Form::Meshes { drawings: [Drawing { mesh, tree: None }].into(), is_hull }
}

/// They stand under the name of the type, or in early drafts beside it.
fn measures_of(shape: &Value) -> &Value {
    shape["type"].as_str().and_then(|kind| shape.get(kind)).filter(|inner| inner.is_object()).unwrap_or(shape)
}

fn is_trigger(shape: &Value) -> bool {
    shape["isTrigger"] == true || measures_of(shape)["isTrigger"] == true
}

fn capsule(measures: &Value, dialect: Dialect) -> Result<Shape, Problem> {
    let radii = radii(measures, dialect)?;
    let height = length(&measures["height"])?;
    // The drafts with a single radius, which Godot writes, measure the height from tip to tip.
    let has_two_radii = measures.get("radiusBottom").or(measures.get("radiusTop")).is_some();
    let has_one_radius = measures.get("radius").is_some() && !has_two_radii;
    let height = match dialect {
        Dialect::Khronos => height.unwrap_or(0.5),
        Dialect::OmiShape if !has_one_radius => height.unwrap_or(1.0),
        Dialect::OmiShape | Dialect::OmiCollider => (height.unwrap_or(2.0) - 2.0 * radii[0]).max(0.0),
    };
    Ok(Shape::Capsule { height, radii })
}

fn radii(measures: &Value, dialect: Dialect) -> Result<[f64; 2], Problem> {
    let usual = if dialect == Dialect::Khronos { 0.25 } else { 0.5 };
    let both = length(&measures["radius"])?.unwrap_or(usual);
    Ok([length(&measures["radiusBottom"])?.unwrap_or(both), length(&measures["radiusTop"])?.unwrap_or(both)])
}

fn box_size(size: &Value) -> Result<DVec3, Problem> {
    if size.is_null() {
        return Ok(DVec3::ONE);
    }
    match [length(&size[0])?, length(&size[1])?, length(&size[2])?] {
        [Some(x), Some(y), Some(z)] => Ok(DVec3::new(x, y, z)),
        _ => Err(malformed!("a box shape has the size {size}, which is not three lengths")),
    }
}

fn length(value: &Value) -> Result<Option<f64>, Problem> {
    match value.as_f64() {
        Some(length) if (0.0..f64::from(f32::MAX)).contains(&length) => Ok(Some(length)),
        _ if value.is_null() => Ok(None),
        _ => Err(malformed!("a physics shape has {value} for a length")),
    }
}

/// OMI writes -1 for none.
fn index(value: &Value) -> Result<Option<usize>, Problem> {
    if value.is_null() || value.as_f64() == Some(-1.0) {
        return Ok(None);
    }
    let number = whole_number(value).and_then(|number| usize::try_from(number).ok());
    number.map(Some).ok_or_else(|| malformed!("a physics extension has {value} for an index"))
}
