//! The part of a glTF document that bears on geometry.
//!
//! Materials, textures and images are never parsed, so no fault in them can stop a bake. Nodes,
//! scenes and animations have their own types here because those of the `gltf` crate round
//! transforms to `f32` and refuse valid files (a scene without nodes, a channel without a node).

use std::borrow::Cow;
use std::collections::BTreeMap;

use gltf::json;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::error::malformed;
use super::{ImportError, Problem, files, limits};

/// Required extensions that are read, or known to leave geometry alone. `*` ends a family.
const KNOWN_EXTENSIONS: &[&str] = &[
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "EXT_meshopt_compression",
    "EXT_mesh_gpu_instancing",
    "KHR_materials_*",
    "EXT_materials_*",
    "ADOBE_materials_*",
    "KHR_texture_*",
    "EXT_texture_*",
    "MSFT_texture_dds",
    "MSFT_packing_*",
    "KHR_techniques_webgl",
    "KHR_lights_*",
    "EXT_lights_*",
    "KHR_animation_pointer",
    "KHR_node_visibility",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_xmp_json_ld",
    "EXT_mesh_features",
    "EXT_instance_features",
    "EXT_structural_metadata",
];

/// The buffer inside a `.glb`.
pub type BinaryChunk<'a> = Cow<'a, [u8]>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    asset: Option<Asset>,
    extensions_required: Vec<String>,
    scene: Option<usize>,
    scenes: Vec<SceneRoots>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<json::Mesh>,
    pub skins: Vec<json::Skin>,
    pub animations: Vec<Animation>,
    pub accessors: Vec<json::Accessor>,
    pub buffer_views: Vec<json::buffer::View>,
    pub buffers: Vec<json::Buffer>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Asset {
    version: String,
    min_version: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SceneRoots {
    name: Option<String>,
    nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Option<String>,
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub camera: Option<IgnoredAny>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub weights: Option<Vec<f32>>,
    pub extensions: NodeExtensions,
    pub extras: json::Extras,
}

#[derive(Default, Deserialize)]
pub struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(rename = "KHR_lights_punctual")]
    pub light: Option<IgnoredAny>,
    #[serde(rename = "EXT_lights_ies")]
    pub light_profile: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Instancing {
    pub attributes: BTreeMap<String, usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Animation {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
    pub samplers: Vec<json::animation::Sampler>,
}

#[derive(Deserialize)]
pub struct Channel {
    pub sampler: usize,
    pub target: ChannelTarget,
}

#[derive(Deserialize)]
pub struct ChannelTarget {
    pub node: Option<usize>,
    pub path: String,
}

impl Document {
    /// Parses a `.gltf` or `.glb`, and also returns the binary chunk of the latter.
    pub fn parse(bytes: &[u8]) -> Result<(Self, Option<BinaryChunk<'_>>), Problem> {
        files::refuse_placeholder(bytes)?;
        if bytes.starts_with(b"glTF") {
            let container = split_glb(bytes)?;
            // Some exporters pad the JSON with zeros instead of spaces.
            let end = container.json.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
            return Ok((Self::from_json(&container.json[..end])?, container.bin));
        }
        Ok((Self::from_json(bytes)?, None))
    }

    fn from_json(bytes: &[u8]) -> Result<Self, Problem> {
        let text = files::without_byte_order_mark(bytes);
        if !text.trim_ascii_start().starts_with(b"{") {
            return Err(files::identify_foreign(text));
        }
        let document: Self =
            serde_json::from_slice(text).map_err(|error| explain_json_error(text, &error))?;
        document.asset.as_ref().ok_or(Problem::NotGltf)?.check_version()?;
        if let Some(unknown) = document.extensions_required.iter().find(|name| !is_known_extension(name)) {
            return Err(Problem::RequiredExtension(unknown.clone()));
        }
        // Any number of unnamed nodes may each take a copy of one name.
        let names = (0..document.nodes.len()).filter_map(|node| document.name_of(node));
        limits::NAME_BYTES.check(names.map(str::len).max().unwrap_or(0) as u64)?;
        Ok(document)
    }

    /// The roots of the default scene, else of the first. `None` if the file has no scenes.
    pub fn scene_roots(&self) -> Result<Option<&[usize]>, Problem> {
        if self.scenes.is_empty() {
            return Ok(None);
        }
        Ok(Some(&lookup(&self.scenes, self.scene.unwrap_or(0), "scene")?.nodes))
    }

    pub fn unread_scenes_warning(&self) -> Option<String> {
        let (count, index) = (self.scenes.len(), self.scene.unwrap_or(0));
        if count < 2 {
            return None;
        }
        let name = self.scenes.get(index)?.name.as_ref();
        let label = name.map_or_else(|| index.to_string(), |name| format!("{name:?}"));
        Some(format!("the file has {count} scenes, and only scene {label} is read"))
    }

    /// The node's own name, else its mesh's.
    pub fn name_of(&self, node: usize) -> Option<&str> {
        let node = &self.nodes[node];
        let mesh_name = || self.meshes.get(node.mesh?)?.name.as_deref().filter(|name| !name.is_empty());
        node.name.as_deref().filter(|name| !name.is_empty()).or_else(mesh_name)
    }

    /// The node's default morph weights, else its mesh's.
    pub fn morph_weights(&self, node: usize) -> &[f32] {
        let node = &self.nodes[node];
        let of_mesh = || self.meshes.get(node.mesh?)?.weights.as_deref();
        node.weights.as_deref().or_else(of_mesh).unwrap_or_default()
    }

    pub fn blame(&self, node: usize, problem: Problem) -> ImportError {
        let label = self.name_of(node).map_or_else(|| node.to_string(), |name| format!("{name:?}"));
        ImportError { file: None, node: Some(label), problem }
    }
}

impl Asset {
    fn check_version(&self) -> Result<(), Problem> {
        match &self.min_version {
            Some(needed) if needed != "2.0" => Err(Problem::Version(needed.clone())),
            _ if self.version.split('.').next() != Some("2") => Err(Problem::Version(self.version.clone())),
            _ => Ok(()),
        }
    }
}

/// Follows an index from the file.
pub fn lookup<'a, T>(items: &'a [T], index: usize, kind: &str) -> Result<&'a T, Problem> {
    items.get(index).ok_or_else(|| malformed!("{kind} {index} does not exist (there are {})", items.len()))
}

fn is_known_extension(name: &str) -> bool {
    KNOWN_EXTENSIONS
        .iter()
        .any(|known| known.strip_suffix('*').map_or(name == *known, |family| name.starts_with(family)))
}

fn split_glb(bytes: &[u8]) -> Result<gltf::Glb<'_>, Problem> {
    const HEADER_BYTES: usize = 12;
    let [_magic, version, length, ..] = bytes.as_chunks().0 else {
        return Err(malformed!("the GLB header is cut short"));
    };
    let (version, length) = (u32::from_le_bytes(*version), u32::from_le_bytes(*length) as usize);
    if version != 2 {
        return Err(Problem::Version(format!("{version}.0")));
    }
    // The parser overflows on a length shorter than the header.
    if !(HEADER_BYTES..=bytes.len()).contains(&length) {
        return Err(malformed!("the GLB header gives {length} bytes, but the file has {}", bytes.len()));
    }
    gltf::Glb::from_slice(&bytes[..length])
        .map_err(|error| malformed!("the GLB chunks are not valid ({error})"))
}

/// glTF 1 fails to parse as glTF 2, and its version is the better thing to report.
fn explain_json_error(text: &[u8], error: &serde_json::Error) -> Problem {
    #[derive(Deserialize)]
    struct AssetOnly {
        asset: Asset,
    }
    let version_problem =
        serde_json::from_slice(text).ok().and_then(|only: AssetOnly| only.asset.check_version().err());
    version_problem.unwrap_or_else(|| malformed!("the glTF JSON is not valid: {error}"))
}
