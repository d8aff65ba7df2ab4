//! Primitives compressed with `KHR_draco_mesh_compression`.

use std::collections::BTreeMap;

use draco_gltf::{DecodeLimits, DracoPrimitiveContract, DracoPrimitiveExtension, JsonValue, PackedGeometry};
use gltf::json;
use gltf::json::accessor::ComponentType;
use gltf::json::validation::Checked;
use serde::Deserialize;

use super::Problem;
use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::Document;
use super::error::malformed;

/// Room for three vertices of their own, each with far more attributes than any real mesh has.
const MOST_BYTES_PER_TRIANGLE: u64 = 3 * 1024;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Extension {
    buffer_view: usize,
    attributes: BTreeMap<String, u64>,
}

/// A decoded triangle list, with the attributes that place its vertices.
pub struct DracoMesh(PackedGeometry);

fn extension_of(primitive: &json::mesh::Primitive) -> Option<&json::Value> {
    primitive.extensions.as_ref()?.others.get("KHR_draco_mesh_compression")
}

/// What the accessors of `primitive` say that its stream decodes to. 0 if it is not compressed.
pub fn declared_bytes(document: &Document, primitive: &json::mesh::Primitive) -> u64 {
    if extension_of(primitive).is_none() {
        return 0;
    }
    let accessors = primitive.attributes.values().chain(&primitive.indices);
    let sizes = accessors.filter_map(|index| document.accessors.get(index.value())).map(|accessor| {
        let (Checked::Valid(component), Checked::Valid(shape)) = (accessor.component_type, accessor.type_)
        else {
            return 0;
        };
        accessor.count.0.saturating_mul((component.0.size() * shape.multiplicity()) as u64)
    });
    sizes.fold(0, u64::saturating_add)
}

impl DracoMesh {
    /// Decodes `primitive` if it is compressed. A stream of more than `most_triangles` is refused.
    pub fn decode(
        buffers: &Buffers,
        primitive: &json::mesh::Primitive,
        most_triangles: u64,
    ) -> Result<Option<Self>, Problem> {
        let Some(object) = extension_of(primitive) else { return Ok(None) };
        let extension = Extension::deserialize(object)
            .map_err(|error| malformed!("the Draco extension is not valid ({error})"))?;
        let stream = buffers.view(extension.buffer_view)?;
        let geometry = extension
            .without_shading_attributes()
            .and_then(|extension| {
                extension.decode(stream, &contract(most_triangles, buffers.decompression_room()))
            })
            .map_err(|error| malformed!("the Draco data cannot be decoded ({error})"))?;
        buffers.count_decompressed(
            geometry.attributes().iter().map(|attribute| attribute.bytes().len() as u64).sum(),
        )?;
        Ok(Some(Self(geometry)))
    }

    pub fn indices(&self) -> Result<Accessor<'static, 1>, Problem> {
        let indices = self.0.indices().ok_or_else(|| malformed!("the Draco data holds no triangles"))?;
        Ok(Accessor::packed(indices.bytes().to_vec(), component_type(indices.component_type())?, false))
    }

    /// `None` for an attribute that is stored outside the stream.
    pub fn attribute<const N: usize>(
        &self,
        semantic: &str,
        normalized: bool,
    ) -> Result<Option<Accessor<'static, N>>, Problem> {
        let Some(attribute) = self.0.attributes().iter().find(|attribute| attribute.semantic() == semantic)
        else {
            return Ok(None);
        };
        if usize::from(attribute.components()) != N {
            return Err(malformed!(
                "{semantic} in the Draco data does not have {N} components to an element"
            ));
        }
        Ok(Some(Accessor::packed(
            attribute.bytes().to_vec(),
            component_type(attribute.component_type())?,
            normalized,
        )))
    }
}

impl Extension {
    fn without_shading_attributes(self) -> draco_gltf::Result<DracoPrimitiveExtension> {
        let places_vertices =
            |name: &str| ["POSITION", "JOINTS_", "WEIGHTS_"].iter().any(|kind| name.starts_with(kind));
        let attributes = self.attributes.into_iter().filter(|(name, _)| places_vertices(name));
        DracoPrimitiveExtension::from_json(&JsonValue::object([
            ("bufferView", self.buffer_view.into()),
            ("attributes", JsonValue::object(attributes.map(|(name, id)| (name, id.into())))),
        ]))
    }
}

/// Declares no counts: encoders drop degenerate triangles and split vertices, so the stream decides.
fn contract(most_triangles: u64, room: u64) -> DracoPrimitiveContract {
    let most_bytes = ((most_triangles + 1024) * MOST_BYTES_PER_TRIANGLE).min(room);
    let limits = DecodeLimits::default().with_max_faces(most_triangles).with_max_decoded_bytes(most_bytes);
    DracoPrimitiveContract::new().with_limits(limits)
}

fn component_type(decoded: draco_gltf::ComponentType) -> Result<ComponentType, Problem> {
    Ok(match decoded {
        draco_gltf::ComponentType::I8 => ComponentType::I8,
        draco_gltf::ComponentType::U8 => ComponentType::U8,
        draco_gltf::ComponentType::I16 => ComponentType::I16,
        draco_gltf::ComponentType::U16 => ComponentType::U16,
        draco_gltf::ComponentType::U32 => ComponentType::U32,
        draco_gltf::ComponentType::F32 => ComponentType::F32,
        other => {
            return Err(malformed!("the Draco data holds {other:?} numbers, which glTF 2.0 does not allow"));
        }
    })
}
