//! The copies of a mesh that `EXT_mesh_gpu_instancing` places.

use glam::{DAffine3, DQuat, DVec3};

use super::Problem;
use super::accessor::{Accessor, declared_count};
use super::buffers::Buffers;
use super::document::Document;
use super::error::malformed;
use super::hierarchy::unit_rotation;

pub struct Instances<'a> {
    translations: Option<Accessor<'a, 3>>,
    rotations: Option<Accessor<'a, 4>>,
    scales: Option<Accessor<'a, 3>>,
}

/// How many times `node` draws its mesh: once, unless it is instanced.
pub fn declared_copies(document: &Document, node: usize) -> Result<usize, Problem> {
    let instancing = document.nodes[node].extensions.instancing.iter();
    let mut copies = None;
    for &accessor in instancing.flat_map(|instancing| instancing.attributes.values()) {
        let count = declared_count(document, accessor)?;
        if *copies.get_or_insert(count) != count {
            return Err(malformed!("the instance attributes differ in length"));
        }
    }
    Ok(copies.unwrap_or(1))
}

impl<'a> Instances<'a> {
    /// `None` if `node` is not instanced.
    pub fn open(buffers: &'a Buffers<'a>, node: usize) -> Result<Option<Self>, Problem> {
        let Some(instancing) = &buffers.document.nodes[node].extensions.instancing else { return Ok(None) };
        let index = |name| instancing.attributes.get(name).copied();
        Ok(Some(Self {
            translations: index("TRANSLATION")
                .map(|i| Accessor::open(buffers, i, "instance translations"))
                .transpose()?,
            rotations: index("ROTATION")
                .map(|i| Accessor::open(buffers, i, "instance rotations"))
                .transpose()?,
            scales: index("SCALE").map(|i| Accessor::open(buffers, i, "instance scales")).transpose()?,
        }))
    }

    /// From the space of one copy to its node's.
    pub fn transform(&self, copy: usize) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(
            self.scales.as_ref().map_or(DVec3::ONE, |scales| scales.get(copy).into()),
            self.rotations.as_ref().map_or(DQuat::IDENTITY, |rotations| unit_rotation(rotations.get(copy))),
            self.translations.as_ref().map_or(DVec3::ZERO, |translations| translations.get(copy).into()),
        )
    }
}
