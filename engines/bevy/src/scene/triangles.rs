//! The triangles of a Bevy mesh.

use bevy_asset::{AssetId, AssetServer, Assets, LoadState};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Affine3A, Vec3};
use bevy_mesh::{Mesh, PrimitiveTopology};

use crate::error::Refusal;

#[derive(SystemParam)]
pub(crate) struct Meshes<'w> {
    /// A server need not have any.
    assets: Option<Res<'w, Assets<Mesh>>>,
    server: Res<'w, AssetServer>,
}

impl Meshes<'_> {
    /// `None` while it may still come.
    pub fn get(&self, id: AssetId<Mesh>) -> Result<Option<&Mesh>, Refusal> {
        if let Some(mesh) = self.assets.as_ref().and_then(|assets| assets.get(id)) {
            return Ok(Some(mesh));
        }
        match self.server.load_state(id) {
            LoadState::Failed(error) => Err(Refusal::InvalidMesh(error.to_string())),
            _ => Ok(None),
        }
    }
}

/// A copy of what navigation needs of a mesh. Points and lines give no triangles.
#[derive(Default)]
pub(crate) struct Geometry {
    vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Geometry {
    /// Not by `Mesh::triangles`, which refuses a mesh without indices, and drops bad triangles without a word.
    pub fn of(mesh: &Mesh) -> Result<Self, Refusal> {
        let stride = match mesh.primitive_topology() {
            PrimitiveTopology::TriangleList => 3,
            PrimitiveTopology::TriangleStrip => 1,
            _ => return Ok(Self::default()),
        };
        let invalid = |cause: &str| Refusal::InvalidMesh(cause.to_owned());
        let positions = mesh
            .try_attribute_option(Mesh::ATTRIBUTE_POSITION)
            .map_err(|_| invalid("only the renderer has it; add MAIN_WORLD to its asset_usage"))?;
        let positions = positions.and_then(|positions| positions.as_float3());
        let vertices = positions.ok_or_else(|| invalid("it has no positions, or they are compressed"))?;
        let indices: Vec<u32> = match mesh.try_indices_option() {
            Ok(Some(indices)) => indices.iter().map(|index| index as u32).collect(),
            _ => (0..vertices.len() as u32).collect(),
        };
        if let Some(index) = indices.iter().find(|&&index| index as usize >= vertices.len()) {
            return Err(invalid(&format!("a triangle uses vertex {index}, which it does not have")));
        }
        let mut triangles: Vec<_> = indices.array_windows().step_by(stride).copied().collect();
        if stride == 1 {
            // In a strip, every other triangle is wound the other way.
            for triangle in triangles.iter_mut().skip(1).step_by(2) {
                triangle.swap(0, 1);
            }
        }
        Ok(Self { vertices: vertices.to_vec(), triangles })
    }

    pub fn vertices(&self, transform: Affine3A) -> Vec<[f32; 3]> {
        self.vertices.iter().map(|&vertex| transform.transform_point3(Vec3::from(vertex)).into()).collect()
    }
}
