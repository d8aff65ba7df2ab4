//! Turns pieces into world-space triangles: morph targets, then the skin or the node's transform.

use std::borrow::Cow;

use glam::{DAffine3, DMat3, DVec3, Vec3};
use rayon::prelude::*;

use super::animation::Posture;
use super::buffers::Buffers;
use super::document::Document;
use super::hierarchy::{Hierarchy, local_transform};
use super::hull::convex_hull;
use super::instances::{self, Instances};
use super::meshes::Mesh;
use super::pieces::{Drawing, Form, Piece};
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
    /// How far an endless plane reaches. Until this is known, it is left out.
    pub extent: Option<[DVec3; 2]>,
}

/// Where the nodes stand.
#[derive(Clone, Copy)]
pub struct Pose<'a> {
    posture: Option<&'a Posture>,
    /// A move through the world, after that.
    motion: Option<DAffine3>,
}

impl<'a> Pose<'a> {
    pub const EXPORTED: Self = Self { posture: None, motion: None };

    pub fn new(posture: &'a Posture, motion: Option<DAffine3>) -> Self {
        Self { posture: Some(posture).filter(|posture| !posture.0.is_empty()), motion }
    }
}

/// One mesh in one pose.
struct Placement<'a> {
    world: DAffine3,
    morph_weights: Cow<'a, [f32]>,
    skin: Option<Skin>,
    instances: Option<Instances<'a>>,
    copies: usize,
}

impl Geometry<'_> {
    /// The triangles of `pieces`, in the file's order.
    pub fn triangles(&self, pieces: &[Piece], pose: Pose) -> Result<Vec<Triangle>, ImportError> {
        let blame = |piece: &Piece, problem| self.document.blame(piece.node, problem);
        let mut count = 0;
        for piece in pieces.iter().filter(|piece| piece.form == Form::Own) {
            count += self.triangle_count(piece.node).map_err(|problem| blame(piece, problem))?;
        }
        let mut triangles = limits::reserve(count)?;
        for piece in pieces {
            self.append(piece, pose, &mut triangles).map_err(|problem| blame(piece, problem))?;
        }
        Ok(triangles)
    }

    pub fn world(&self, node: usize, pose: Pose) -> DAffine3 {
        let world = match pose.posture {
            Some(posture) => {
                self.hierarchy.world_with(node, |node| posture.local_transform(self.document, node))
            }
            None => self.hierarchy.world(node),
        };
        pose.motion.map_or(world, |motion| motion * world)
    }

    fn primitives(&self, node: usize) -> &[Primitive<'_>] {
        self.document.nodes[node].mesh.map_or(&[], |mesh| &self.meshes[mesh])
    }

    fn triangle_count(&self, node: usize) -> Result<usize, Problem> {
        let per_copy: usize = self.primitives(node).iter().map(Primitive::triangle_count).sum();
        Ok(per_copy * instances::declared_copies(self.document, node)?)
    }

    fn append(&self, piece: &Piece, pose: Pose, triangles: &mut Vec<Triangle>) -> Result<(), Problem> {
        let placement = self.placement(piece.node, self.world_of_piece(piece, pose), pose)?;
        let frames = (0..placement.copies).map(|copy| placement.world_of_copy(copy));
        // A physics engine turns off a collider that is scaled to nothing.
        let frames = frames.filter(|frame| frame.matrix3 != DMat3::ZERO);
        match &piece.form {
            Form::Own => placement.append(self.primitives(piece.node), triangles)?,
            Form::Shape(shape) if shape.is_endless() && self.extent.is_none() => {}
            Form::Shape(shape) => {
                let local = shape.triangles(placement.world, self.extent.unwrap_or_default());
                for frame in frames {
                    append_placed(&local, frame, triangles)?;
                }
            }
            Form::Meshes { drawings, is_hull } => {
                for frame in frames {
                    let start = triangles.len();
                    for drawing in drawings.iter() {
                        self.placement_in(frame, piece, drawing, pose)?
                            .append(&self.meshes[drawing.mesh], triangles)?;
                    }
                    if *is_hull {
                        let corners =
                            triangles.drain(start..).flatten().map(|corner| Vec3::from(corner).as_dvec3());
                        let hull = convex_hull(&corners.collect::<Vec<_>>());
                        append_placed(&hull, DAffine3::IDENTITY, triangles)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn world_of_piece(&self, piece: &Piece, pose: Pose) -> DAffine3 {
        match piece.follows {
            Some(door) if pose.posture.is_some() => {
                self.world(door, pose)
                    * self.hierarchy.world(door).inverse()
                    * self.hierarchy.world(piece.node)
            }
            _ => self.world(piece.node, pose),
        }
    }

    fn placement(&self, node: usize, world: DAffine3, pose: Pose) -> Result<Placement<'_>, Problem> {
        let skin = self.document.nodes[node].skin;
        Ok(Placement {
            world,
            morph_weights: match pose.posture {
                Some(posture) => posture.morph_weights(self.document, node).into(),
                None => self.document.morph_weights(node).into(),
            },
            skin: skin
                .map(|skin| Skin::open(self.buffers, skin, |joint| self.world(joint, pose)))
                .transpose()?,
            instances: Instances::open(self.buffers, node)?,
            copies: instances::declared_copies(self.document, node)?,
        })
    }

    /// A collider's mesh, where `frame` takes the place of the root of its tree.
    fn placement_in(
        &self,
        frame: DAffine3,
        piece: &Piece,
        drawing: &Drawing,
        pose: Pose,
    ) -> Result<Placement<'_>, Problem> {
        let Some([root, node]) = drawing.tree else {
            let morph_weights =
                self.document.meshes[drawing.mesh].weights.as_deref().unwrap_or_default().into();
            return Ok(Placement { world: frame, morph_weights, skin: None, instances: None, copies: 1 });
        };
        let below_root = self.hierarchy.lineage(node).take_while(|&node| node != root);
        let to_root = below_root
            .fold(DAffine3::IDENTITY, |inner, outer| local_transform(&self.document.nodes[outer]) * inner);
        let placement = self.placement(node, frame * to_root, pose)?;
        Ok(match drawing.other_node(piece) {
            Some(_) => placement,
            None => Placement { instances: None, copies: 1, ..placement },
        })
    }
}

fn append_placed(
    local: &[[DVec3; 3]],
    to_world: DAffine3,
    triangles: &mut Vec<Triangle>,
) -> Result<(), Problem> {
    let mirrored = to_world.matrix3.determinant() < 0.0;
    for &[a, b, c] in local {
        let corners = if mirrored { [a, c, b] } else { [a, b, c] };
        let [a, b, c] = corners.map(|corner| round_point(to_world.transform_point3(corner)));
        triangles.push([a?, b?, c?]);
    }
    Ok(())
}

impl Placement<'_> {
    fn world_of_copy(&self, copy: usize) -> DAffine3 {
        self.instances.as_ref().map_or(self.world, |instances| self.world * instances.transform(copy))
    }

    fn append(&self, primitives: &[Primitive], triangles: &mut Vec<Triangle>) -> Result<(), Problem> {
        for primitive in primitives {
            let start = triangles.len();
            triangles.resize(start + self.copies * primitive.triangle_count(), Triangle::default());
            let tasks = triangles[start..].par_chunks_mut(TRIANGLES_PER_TASK).enumerate();
            let fault = tasks
                .find_map_first(|(task, slots)| self.fill(primitive, task * TRIANGLES_PER_TASK, slots).err());
            if let Some(problem) = fault {
                return Err(problem);
            }
        }
        Ok(())
    }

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
        let world = self.world_of_copy(copy);
        let skin = if primitive.influences.is_empty() { None } else { self.skin.as_ref() };
        let mirrored = skin.is_none() && world.matrix3.determinant() < 0.0;
        for (triangle, slot) in (first..).zip(slots) {
            let [a, b, c] = primitive.vertices_of(triangle);
            // Mirroring turns a mesh inside out unless its winding is reversed too.
            for (corner, vertex) in slot.iter_mut().zip(if mirrored { [a, c, b] } else { [a, b, c] }) {
                let position = primitive.position(vertex, &self.morph_weights);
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
