//! A glTF document under construction, and its binary container.

use anyhow::Context;
use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::view::picture::palette::Colour;
use crate::view::voxels::Point;

/// Triangles or line segments of one colour.
#[derive(Default)]
pub struct Shape {
    pub corners: Vec<Point>,
    pub indices: Vec<u32>,
    pub is_lines: bool,
    pub colour: Colour,
    /// From 0 to 255.
    pub opacity: u8,
}

/// A node's index.
pub type Node = usize;

#[derive(Default)]
pub struct Document {
    /// Metres per unit of the document.
    scale: f64,
    nodes: Vec<Value>,
    meshes: Vec<Value>,
    accessors: Vec<Value>,
    views: Vec<Value>,
    materials: Vec<Value>,
    material_of: FxHashMap<(Colour, u8), usize>,
    binary: Vec<u8>,
}

fn push(list: &mut Vec<Value>, value: Value) -> usize {
    list.push(value);
    list.len() - 1
}

impl Document {
    pub fn new(scale: f64) -> Self {
        Self { scale, ..Self::default() }
    }

    fn to_units(&self, point: Point) -> Vec3 {
        (DVec3::from(point.map(f64::from)) / self.scale).as_vec3().clamp(Vec3::MIN, Vec3::MAX)
    }

    /// `None` without children.
    pub fn group(&mut self, name: &str, children: impl IntoIterator<Item = Option<Node>>) -> Option<Node> {
        let children: Vec<Node> = children.into_iter().flatten().collect();
        (!children.is_empty()).then(|| push(&mut self.nodes, json!({ "name": name, "children": children })))
    }

    pub fn empty(&mut self, name: &str, at: Point) -> Option<Node> {
        let translation = self.to_units(at).to_array();
        Some(push(&mut self.nodes, json!({ "name": name, "translation": translation })))
    }

    /// `None` if the shapes are all empty.
    pub fn mesh(&mut self, name: &str, shapes: impl IntoIterator<Item = Shape>) -> Option<Node> {
        let shapes = shapes.into_iter().filter(|shape| !shape.indices.is_empty());
        let primitives: Vec<_> = shapes.map(|shape| self.primitive(&shape)).collect();
        if primitives.is_empty() {
            return None;
        }
        let mesh = push(&mut self.meshes, json!({ "name": name, "primitives": primitives }));
        Some(push(&mut self.nodes, json!({ "name": name, "mesh": mesh })))
    }

    fn primitive(&mut self, shape: &Shape) -> Value {
        let corners: Vec<Vec3> = shape.corners.iter().map(|&corner| self.to_units(corner)).collect();
        let min = corners.iter().copied().fold(Vec3::MAX, Vec3::min).to_array();
        let max = corners.iter().copied().fold(Vec3::MIN, Vec3::max).to_array();
        let view =
            self.view(corners.iter().flat_map(|corner| corner.to_array().map(f32::to_bits)), ARRAY_BUFFER);
        let positions = json!({ "bufferView": view, "componentType": FLOAT, "count": corners.len(), "type": "VEC3", "min": min, "max": max });
        let view = self.view(shape.indices.iter().copied(), ELEMENT_ARRAY_BUFFER);
        let indices = json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": shape.indices.len(), "type": "SCALAR" });
        json!({
            "attributes": { "POSITION": push(&mut self.accessors, positions) },
            "indices": push(&mut self.accessors, indices),
            "mode": if shape.is_lines { LINES } else { TRIANGLES },
            "material": self.material(shape.colour, shape.opacity),
        })
    }

    fn view(&mut self, words: impl Iterator<Item = u32>, target: u32) -> usize {
        let start = self.binary.len();
        for word in words {
            self.binary.extend(word.to_le_bytes());
        }
        let length = self.binary.len() - start;
        push(
            &mut self.views,
            json!({ "buffer": 0, "byteOffset": start, "byteLength": length, "target": target }),
        )
    }

    fn material(&mut self, colour: Colour, opacity: u8) -> usize {
        *self.material_of.entry((colour, opacity)).or_insert_with(|| {
            let [r, g, b] = colour.map(|channel| libm::pow(f64::from(channel) / 255.0, SRGB_GAMMA));
            let material = json!({
                "name": format!("navbake {:02x}{:02x}{:02x}{opacity:02x}", colour[0], colour[1], colour[2]),
                "pbrMetallicRoughness": { "baseColorFactor": [r, g, b, f64::from(opacity) / 255.0], "metallicFactor": 0 },
                "alphaMode": if opacity == u8::MAX { "OPAQUE" } else { "BLEND" },
                "doubleSided": true,
            });
            push(&mut self.materials, material)
        })
    }

    /// The bytes of a file whose scene has these nodes under one root.
    pub fn finish(mut self, groups: impl IntoIterator<Item = Option<Node>>) -> anyhow::Result<Vec<u8>> {
        let root =
            self.group("navbake", groups).or_else(|| self.empty("navbake", [0.0; 3])).unwrap_or_default();
        // An overlay that gets exported along with the level must not be baked into it.
        self.nodes[root]["extras"] = json!({ "nav": "ignore" });
        let buffers = Vec::from_iter(self.views.first().map(|_| json!({ "byteLength": self.binary.len() })));
        // By this start, `output` knows an overlay from a scene.
        let mut document = json!({ "asset": { "version": "2.0", "generator": "navbake" }, "scene": 0, "scenes": [{ "nodes": [root] }] });
        let lists = [self.nodes, self.meshes, self.materials, self.accessors, self.views, buffers];
        for (key, list) in
            ["nodes", "meshes", "materials", "accessors", "bufferViews", "buffers"].iter().zip(lists)
        {
            if !list.is_empty() {
                document[key] = list.into();
            }
        }
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        container(&text, &self.binary)
    }
}

/// Near enough for the linear colours that glTF wants.
const SRGB_GAMMA: f64 = 2.2;

// The numbers that glTF takes from OpenGL.
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const LINES: u32 = 1;
const TRIANGLES: u32 = 4;

fn container(text: &[u8], binary: &[u8]) -> anyhow::Result<Vec<u8>> {
    let mut bytes = b"glTF\x02\0\0\0\0\0\0\0".to_vec();
    for (kind, chunk) in [(b"JSON", text), (b"BIN\0", binary)].into_iter().filter(|it| !it.1.is_empty()) {
        bytes.extend((chunk.len() as u32).to_le_bytes());
        bytes.extend(kind);
        bytes.extend(chunk);
    }
    let length = u32::try_from(bytes.len()).context("a .glb holds 4 GiB at most; lower --max-faces")?;
    bytes[8..12].copy_from_slice(&length.to_le_bytes());
    Ok(bytes)
}
