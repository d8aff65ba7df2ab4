//! One run of triangles in a mesh, with every index checked.

use glam::DVec3;
use gltf::json;
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked;

use super::Problem;
use super::accessor::{Accessor, declared_count};
use super::buffers::Buffers;
use super::document::{Document, lookup};
use super::draco::DracoMesh;
use super::error::malformed;

pub struct Primitive<'a> {
    topology: Topology,
    indices: Option<Accessor<'a, 1>>,
    positions: Accessor<'a, 3>,
    /// Position offsets, each with the number of its morph target.
    morph_targets: Vec<(usize, Accessor<'a, 3>)>,
    pub influences: Vec<Influences<'a>>,
}

/// Four joints for each vertex, and how strongly each pulls it.
pub struct Influences<'a> {
    pub joints: Accessor<'a, 4>,
    pub weights: Accessor<'a, 4>,
}

#[derive(Clone, Copy, PartialEq)]
enum Topology {
    List,
    Strip,
    Fan,
}

impl Topology {
    /// `None` for points and lines, which nothing collides with.
    fn of(primitive: &json::mesh::Primitive) -> Result<Option<Self>, Problem> {
        match primitive.mode {
            Checked::Valid(Mode::Triangles) => Ok(Some(Self::List)),
            Checked::Valid(Mode::TriangleStrip) => Ok(Some(Self::Strip)),
            Checked::Valid(Mode::TriangleFan) => Ok(Some(Self::Fan)),
            Checked::Valid(_) => Ok(None),
            Checked::Invalid => Err(malformed!("a primitive has an unknown mode")),
        }
    }

    fn triangles(self, corners: usize) -> usize {
        match self {
            Self::List => corners / 3,
            Self::Strip | Self::Fan => corners.saturating_sub(2),
        }
    }
}

/// How many triangles `primitive` says it has, found without reading any buffer.
pub fn declared_triangles(document: &Document, primitive: &json::mesh::Primitive) -> Result<u64, Problem> {
    let (Some(topology), Some(positions)) =
        (Topology::of(primitive)?, accessor_of(primitive, Semantic::Positions))
    else {
        return Ok(0);
    };
    let corners = declared_count(document, primitive.indices.map_or(positions, |indices| indices.value()))?;
    Ok(topology.triangles(corners) as u64)
}

/// True for a primitive of triangles that gives no positions for them. Renderers skip it.
pub fn lacks_positions(primitive: &json::mesh::Primitive) -> bool {
    matches!(Topology::of(primitive), Ok(Some(_))) && accessor_of(primitive, Semantic::Positions).is_none()
}

/// Refuses positions that run past their data, without reading them.
pub fn check_positions(buffers: &Buffers, primitive: &json::mesh::Primitive) -> Result<(), Problem> {
    if let Some(index) = accessor_of(primitive, Semantic::Positions) {
        Accessor::<3>::open(buffers, index, "POSITION")?;
    }
    Ok(())
}

fn accessor_of(primitive: &json::mesh::Primitive, semantic: Semantic) -> Option<usize> {
    primitive.attributes.get(&Checked::Valid(semantic)).map(json::Index::value)
}

impl<'a> Primitive<'a> {
    /// `None` if the primitive is not made of triangles. Joints are read only if it is `skinned`.
    pub fn open(
        buffers: &'a Buffers<'a>,
        primitive: &json::mesh::Primitive,
        skinned: bool,
    ) -> Result<Option<Self>, Problem> {
        let Some(topology) = Topology::of(primitive)? else { return Ok(None) };
        if lacks_positions(primitive) {
            return Ok(None);
        }
        let draco = DracoMesh::decode(buffers, primitive, declared_triangles(buffers.document, primitive)?)?;
        let source = Source { buffers, primitive, draco };
        let Some(positions) = source.attribute(Semantic::Positions)? else { return Ok(None) };
        let opened = Self {
            topology: if source.draco.is_some() { Topology::List } else { topology },
            indices: source.indices()?,
            positions,
            morph_targets: source.morph_targets()?,
            influences: if skinned { source.influences()? } else { Vec::new() },
        };
        opened.check_vertices()?;
        opened.check_indices()?;
        Ok(Some(opened))
    }

    fn check_vertices(&self) -> Result<(), Problem> {
        if !self.positions.has_data() || self.indices.as_ref().is_some_and(|indices| !indices.has_data()) {
            return Err(malformed!(
                "the mesh's accessors hold no data, as with an unknown kind of compression"
            ));
        }
        let vertices = self.positions.count();
        let targets = self.morph_targets.iter().map(|(_, offsets)| offsets.count());
        let influences = self.influences.iter().flat_map(|set| [set.joints.count(), set.weights.count()]);
        match targets.chain(influences).find(|&count| count < vertices) {
            Some(count) => Err(malformed!("a morph target or skin covers {count} of {vertices} vertices")),
            None => Ok(()),
        }
    }

    fn check_indices(&self) -> Result<(), Problem> {
        let Some(indices) = &self.indices else { return Ok(()) };
        if !indices.holds_unsigned_integers() {
            return Err(malformed!("the vertex indices are not unsigned integers"));
        }
        let vertices = self.positions.count();
        match (0..indices.count()).map(|corner| indices.get_unsigned(corner)).find(|&index| index >= vertices)
        {
            Some(index) => Err(malformed!("vertex index {index} is out of range for {vertices} vertices")),
            None => Ok(()),
        }
    }

    fn corner_count(&self) -> usize {
        self.indices.as_ref().map_or(self.positions.count(), Accessor::count)
    }

    pub fn triangle_count(&self) -> usize {
        self.topology.triangles(self.corner_count())
    }

    pub fn ends_mid_triangle(&self) -> bool {
        self.topology == Topology::List && !self.corner_count().is_multiple_of(3)
    }

    /// The vertices of a triangle, wound as the glTF specification says.
    #[inline]
    pub fn vertices_of(&self, triangle: usize) -> [usize; 3] {
        let corners = match self.topology {
            Topology::List => [3 * triangle, 3 * triangle + 1, 3 * triangle + 2],
            Topology::Strip => [triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2],
            Topology::Fan => [triangle + 1, triangle + 2, 0],
        };
        match &self.indices {
            Some(indices) => corners.map(|corner| indices.get_unsigned(corner)),
            None => corners,
        }
    }

    /// Where a vertex lies in the mesh's own space.
    #[inline]
    pub fn position(&self, vertex: usize, morph_weights: &[f32]) -> DVec3 {
        let mut position = DVec3::from(self.positions.get(vertex));
        for (target, offsets) in &self.morph_targets {
            if let Some(&weight) = morph_weights.get(*target).filter(|&&weight| weight != 0.0) {
                position += DVec3::from(offsets.get(vertex)) * f64::from(weight);
            }
        }
        position
    }
}

/// Where a primitive's arrays come from: its Draco stream if they are in it, else accessors.
struct Source<'a, 'json> {
    buffers: &'a Buffers<'a>,
    primitive: &'json json::mesh::Primitive,
    draco: Option<DracoMesh>,
}

impl<'a> Source<'a, '_> {
    fn indices(&self) -> Result<Option<Accessor<'a, 1>>, Problem> {
        match &self.draco {
            Some(draco) => draco.indices().map(Some),
            None => self
                .primitive
                .indices
                .map(|index| Accessor::open(self.buffers, index.value(), "indices"))
                .transpose(),
        }
    }

    fn attribute<const N: usize>(&self, semantic: Semantic) -> Result<Option<Accessor<'a, N>>, Problem> {
        let name = semantic.to_string();
        let Some(index) = accessor_of(self.primitive, semantic) else { return Ok(None) };
        let normalized = lookup(&self.buffers.document.accessors, index, "accessor")?.normalized;
        if let Some(draco) = &self.draco
            && let Some(decoded) = draco.attribute(&name, normalized)?
        {
            return Ok(Some(decoded));
        }
        Accessor::open(self.buffers, index, &name).map(Some)
    }

    fn morph_targets(&self) -> Result<Vec<(usize, Accessor<'a, 3>)>, Problem> {
        let targets = self.primitive.targets.iter().flatten().enumerate();
        targets
            .filter_map(|(number, target)| Some((number, target.positions?.value())))
            .map(|(number, index)| Ok((number, Accessor::open(self.buffers, index, "morph target")?)))
            .collect()
    }

    fn influences(&self) -> Result<Vec<Influences<'a>>, Problem> {
        let mut sets = Vec::new();
        loop {
            let set = sets.len() as u32;
            match (self.attribute(Semantic::Joints(set))?, self.attribute(Semantic::Weights(set))?) {
                (Some(joints), Some(weights)) => sets.push(Influences { joints, weights }),
                (None, None) => return Ok(sets),
                _ => return Err(malformed!("only one of JOINTS_{set} and WEIGHTS_{set} is given")),
            }
        }
    }
}
