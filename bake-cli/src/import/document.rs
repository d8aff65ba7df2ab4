//! The part of a glTF document that bears on geometry.
//!
//! Materials, textures and images are never parsed, so no fault in them can stop a bake. Nodes,
//! scenes and animations have their own types here because those of the `gltf` crate round
//! transforms to `f32` and refuse valid files (a scene without nodes, a channel without a node).

use std::collections::BTreeMap;

use gltf::json;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::error::malformed;
use super::{ImportError, Problem, container, extensions, files, limits};

/// The buffer inside a `.glb`.
pub type BinaryChunk<'a> = &'a [u8];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    asset: Option<Asset>,
    extensions_required: Vec<String>,
    extensions_used: Value,
    pub extensions: ShapeLists,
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

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ShapeLists {
    #[serde(rename = "KHR_implicit_shapes")]
    pub implicit_shapes: Value,
    /// Its name in earlier drafts.
    #[serde(rename = "KHR_collision_shapes")]
    pub collision_shapes: Value,
    #[serde(rename = "OMI_physics_shape")]
    pub omi_shapes: Value,
    #[serde(rename = "OMI_collider")]
    pub omi_colliders: Value,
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
    #[serde(rename = "KHR_physics_rigid_bodies")]
    pub khronos_body: Option<Box<Value>>,
    #[serde(rename = "OMI_physics_body")]
    pub omi_body: Option<Box<Value>>,
    #[serde(rename = "OMI_physics_shape")]
    pub omi_shape: Option<Box<Value>>,
    #[serde(rename = "OMI_collider")]
    pub omi_collider: Option<Box<Value>>,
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
    #[serde(default)]
    pub extensions: TargetExtensions,
}

#[derive(Default, Deserialize)]
pub struct TargetExtensions {
    #[serde(rename = "KHR_animation_pointer")]
    pub pointer: Option<Box<Value>>,
}

impl Document {
    /// Parses a `.gltf` or `.glb`, and also returns the binary chunk of the latter.
    pub fn parse(bytes: &[u8]) -> Result<(Self, Option<BinaryChunk<'_>>), Problem> {
        files::refuse_placeholder(bytes)?;
        if bytes.starts_with(b"glTF") {
            let chunks = container::split_glb(bytes)?;
            return Ok((Self::from_json(chunks.json)?, chunks.binary));
        }
        Ok((Self::from_json(bytes)?, None))
    }

    fn from_json(bytes: &[u8]) -> Result<Self, Problem> {
        let text = files::without_byte_order_mark(bytes);
        if !text.trim_ascii_start().starts_with(b"{") {
            return Err(files::identify_foreign(text));
        }
        let document: Self = container::parse_json(text).map_err(|error| explain_json_error(text, &error))?;
        document.asset.as_ref().ok_or(Problem::NotGltf)?.check_version()?;
        if let Some(unknown) = document.extensions_required.iter().find(|name| !extensions::is_known(name)) {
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

    /// Whether Godot makes this node the root of its scene, whose name it takes as it is.
    pub fn is_godot_root(&self, node: usize) -> bool {
        let mut used = self.extensions_used.as_array().into_iter().flatten();
        node == 0 && used.any(|name| name == "GODOT_single_root")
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
