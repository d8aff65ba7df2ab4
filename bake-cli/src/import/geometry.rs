//! Turns nodes into world-space triangles: morph targets, then the skin or the node's transform.

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::animation::EndPose;
use super::buffers::Buffers;
use super::document::Document;
use super::hierarchy::Hierarchy;
use super::instances::{self, Instances};
use super::meshes::Mesh;
use super::primitive::Primitive;
use super::skin::Skin;
use super::{ImportError, Problem, limits};
use crate::scene::Triangle;

const TRIANGLES_PER_TASK: usize = 4096;

/// A checked file, ready to be posed.
pub struct Geometry<'a> {
    pub document: &'a Document,
    pub buffers: &'a Buffers<'a>,
    pub hierarchy: &'a Hierarchy<'a>,
    pub meshes: Vec<Mesh<'a>>,
}

/// Where the nodes stand.
pub enum Pose {
    Exported,
    /// As exported, then moved through the world.
    Moved(DAffine3),
    Animated(EndPose),
}

/// One node in one pose.
struct Placement<'a> {
    world: DAffine3,
    morph_weights: &'a [f32],
    skin: Option<Skin>,
    instances: Option<Instances<'a>>,
}

impl Geometry<'_> {
    /// The triangles of `nodes`, all of which have a mesh, in the file's order.
    pub fn triangles(&self, nodes: &[usize], pose: &Pose) -> Result<Vec<Triangle>, ImportError> {
        let mut count = 0;
        for &node in nodes {
            count += self.triangle_count(node).map_err(|problem| self.document.blame(node, problem))?;
        }
        let mut triangles = limits::reserve(count)?;
        for &node in nodes {
            self.append(node, pose, &mut triangles).map_err(|problem| self.document.blame(node, problem))?;
        }
        Ok(triangles)
    }

    fn primitives(&self, node: usize) -> &[Primitive<'_>] {
        self.document.nodes[node].mesh.map_or(&[], |mesh| &self.meshes[mesh])
    }

    fn triangle_count(&self, node: usize) -> Result<usize, Problem> {
        let per_copy: usize = self.primitives(node).iter().map(Primitive::triangle_count).sum();
        Ok(per_copy * instances::declared_copies(self.document, node)?)
    }

    fn append(&self, node: usize, pose: &Pose, triangles: &mut Vec<Triangle>) -> Result<(), Problem> {
        let placement = self.placement(node, pose)?;
        let copies = instances::declared_copies(self.document, node)?;
        for primitive in self.primitives(node) {
            let start = triangles.len();
            triangles.resize(start + copies * primitive.triangle_count(), Triangle::default());
            let tasks = triangles[start..].par_chunks_mut(TRIANGLES_PER_TASK).enumerate();
            let fault = tasks.find_map_first(|(task, slots)| {
                placement.fill(primitive, task * TRIANGLES_PER_TASK, slots).err()
            });
            if let Some(problem) = fault {
                return Err(problem);
            }
        }
        Ok(())
    }

    fn placement<'a>(&'a self, node: usize, pose: &'a Pose) -> Result<Placement<'a>, Problem> {
        let skin = self.document.nodes[node].skin;
        Ok(Placement {
            world: self.world(node, pose),
            morph_weights: self.morph_weights(node, pose),
            skin: skin
                .map(|skin| Skin::open(self.buffers, skin, |joint| self.world(joint, pose)))
                .transpose()?,
            instances: Instances::open(self.buffers, node)?,
        })
    }

    fn world(&self, node: usize, pose: &Pose) -> DAffine3 {
        match pose {
            Pose::Exported => self.hierarchy.world(node),
            Pose::Moved(motion) => *motion * self.hierarchy.world(node),
            Pose::Animated(end) => {
                self.hierarchy.world_with(node, |node| end.local_transform(self.document, node))
            }
        }
    }

    fn morph_weights<'a>(&'a self, node: usize, pose: &'a Pose) -> &'a [f32] {
        match pose {
            Pose::Animated(end) => end.morph_weights(node),
            _ => None,
        }
        .unwrap_or_else(|| self.document.morph_weights(node))
    }
}

impl Placement<'_> {
    /// Fills `slots` from triangle `first` on, counting through one copy of `primitive` after another.
    fn fill(&self, primitive: &Primitive, first: usize, mut slots: &mut [Triangle]) -> Result<(), Problem> {
        let per_copy = primitive.triangle_count();
        let (mut copy, mut first) = (first / per_copy, first % per_copy);
        while !slots.is_empty() {
            let (of_copy, rest) = slots.split_at_mut(slots.len().min(per_copy - first));
            self.fill_copy(primitive, copy, first, of_copy)?;
            slots = rest;
            copy += 1;
            first = 0;
        }
        Ok(())
    }

    fn fill_copy(
        &self,
        primitive: &Primitive,
        copy: usize,
        first: usize,
        slots: &mut [Triangle],
    ) -> Result<(), Problem> {
        let world =
            self.instances.as_ref().map_or(self.world, |instances| self.world * instances.transform(copy));
        let skin = if primitive.influences.is_empty() { None } else { self.skin.as_ref() };
        let mirrored = skin.is_none() && world.matrix3.determinant() < 0.0;
        for (triangle, slot) in (first..).zip(slots) {
            let [a, b, c] = primitive.vertices_of(triangle);
            // Mirroring turns a mesh inside out unless its winding is reversed too.
            for (corner, vertex) in slot.iter_mut().zip(if mirrored { [a, c, b] } else { [a, b, c] }) {
                let position = primitive.position(vertex, self.morph_weights);
                *corner = round_point(match skin {
                    Some(skin) => skin.place(&primitive.influences, vertex, position)?,
                    None => world.transform_point3(position),
                })?;
            }
        }
        Ok(())
    }
}

/// The one place where a coordinate loses precision.
#[inline]
pub fn round_point(point: DVec3) -> Result<[f32; 3], Problem> {
    // Adding zero turns -0.0 into 0.0, so that equal points have equal bytes.
    let rounded = point.as_vec3() + 0.0;
    if rounded.is_finite() { Ok(rounded.into()) } else { Err(Problem::NotFinite) }
}
