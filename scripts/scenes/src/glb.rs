//! Writes nodes as binary glTF 2.0.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::bounds::Bounds;
use crate::mesh::Primitive;
use crate::node::NO_ROTATION;
use crate::{Colour, Mesh, Node, Point};

const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const POSITION_VIEW: u32 = 0;
const INDEX_VIEW: u32 = 1;

pub fn write(roots: &[Node]) -> Vec<u8> {
    let mut document = Document::default();
    let roots: Vec<usize> = roots.iter().map(|node| document.add_node(node)).collect();
    let binary = [document.position_bytes.as_slice(), &document.index_bytes].concat();
    let mut text = document.into_json(&roots).to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    container(&text, &binary)
}

fn container(text: &[u8], binary: &[u8]) -> Vec<u8> {
    let length =
        |bytes: &[u8]| u32::try_from(bytes.len()).expect("a GLB file holds at most 4 GiB").to_le_bytes();
    let mut file = [*b"glTF", 2u32.to_le_bytes(), [0; 4]].concat();
    for (kind, chunk) in [(b"JSON", text), (b"BIN\0", binary)] {
        if !chunk.is_empty() {
            file.extend(length(chunk));
            file.extend(kind);
            file.extend(chunk);
        }
    }
    let total = length(&file);
    file[8..12].copy_from_slice(&total);
    file
}

/// The file's arrays, each in order of first use. The hash maps are never iterated.
#[derive(Default)]
struct Document<'a> {
    nodes: Vec<Value>,
    meshes: Vec<Value>,
    accessors: Vec<Value>,
    colours: Vec<Colour>,
    position_bytes: Vec<u8>,
    index_bytes: Vec<u8>,
    written_meshes: HashMap<*const Mesh, usize>,
    written_corners: HashMap<&'a [[u32; 3]], usize>,
}

impl<'a> Document<'a> {
    fn add_node(&mut self, node: &'a Node) -> usize {
        let children: Vec<usize> = node.children.iter().map(|child| self.add_node(child)).collect();
        let mut json = json!({ "name": node.name });
        if let Some(mesh) = node.mesh.as_ref().filter(|mesh| !mesh.primitives.is_empty()) {
            json["mesh"] = self.add_mesh(mesh).into();
        }
        if node.translation != [0.0; 3] {
            json["translation"] = decimals(&node.translation);
        }
        if node.rotation != NO_ROTATION {
            json["rotation"] = decimals(&node.rotation);
        }
        if node.scale != [1.0; 3] {
            json["scale"] = decimals(&node.scale);
        }
        if !node.extras.is_empty() {
            json["extras"] = node.extras.clone().into();
        }
        set_unless_empty(&mut json, "children", children);
        push(&mut self.nodes, json)
    }

    fn add_mesh(&mut self, mesh: &'a Arc<Mesh>) -> usize {
        if let Some(&index) = self.written_meshes.get(&Arc::as_ptr(mesh)) {
            return index;
        }
        let primitives: Vec<Value> = mesh.primitives.iter().map(|part| self.add_primitive(part)).collect();
        self.written_meshes.insert(Arc::as_ptr(mesh), self.meshes.len());
        push(&mut self.meshes, json!({ "primitives": primitives }))
    }

    fn add_primitive(&mut self, primitive: &'a Primitive) -> Value {
        json!({
            "attributes": { "POSITION": self.add_positions(&primitive.positions) },
            "indices": self.add_corners(&primitive.corners),
            "material": self.add_colour(primitive.colour),
        })
    }

    fn add_positions(&mut self, positions: &[Point]) -> usize {
        let Bounds { min, max } = Bounds::around(positions.iter().copied());
        let accessor = json!({
            "bufferView": POSITION_VIEW, "byteOffset": self.position_bytes.len(),
            "componentType": FLOAT, "type": "VEC3", "count": positions.len(),
            "min": decimals(&min), "max": decimals(&max),
        });
        self.position_bytes.extend(positions.as_flattened().iter().flat_map(|value| value.to_le_bytes()));
        push(&mut self.accessors, accessor)
    }

    /// Boxes and terrain tiles repeat the same indices, which are written once.
    fn add_corners(&mut self, corners: &'a [[u32; 3]]) -> usize {
        if let Some(&index) = self.written_corners.get(corners) {
            return index;
        }
        let indices = corners.as_flattened();
        // The greatest value of each type is reserved for restarting strips.
        let fits_short = indices.iter().all(|&index| index < u32::from(u16::MAX));
        let (component_type, width) = if fits_short { (UNSIGNED_SHORT, 2) } else { (UNSIGNED_INT, 4) };
        let accessor = json!({
            "bufferView": INDEX_VIEW, "byteOffset": self.index_bytes.len(),
            "componentType": component_type, "type": "SCALAR", "count": indices.len(),
        });
        self.index_bytes.extend(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(width)));
        self.index_bytes.resize(self.index_bytes.len().next_multiple_of(4), 0);
        self.written_corners.insert(corners, self.accessors.len());
        push(&mut self.accessors, accessor)
    }

    fn add_colour(&mut self, colour: Colour) -> usize {
        let known = self.colours.iter().position(|&other| other == colour);
        known.unwrap_or_else(|| push(&mut self.colours, colour))
    }

    fn into_json(self, roots: &[usize]) -> Value {
        let mut json = json!({
            "asset": { "version": "2.0", "generator": "navbake-scenes" }, "scene": 0, "scenes": [{}],
        });
        set_unless_empty(&mut json["scenes"][0], "nodes", roots.to_vec());
        set_unless_empty(&mut json, "nodes", self.nodes);
        set_unless_empty(&mut json, "meshes", self.meshes);
        set_unless_empty(&mut json, "materials", self.colours.into_iter().map(material).collect());
        set_unless_empty(&mut json, "accessors", self.accessors);
        let (positions, indices) = (self.position_bytes.len(), self.index_bytes.len());
        if positions > 0 {
            json["buffers"] = json!([{ "byteLength": positions + indices }]);
            json["bufferViews"] = json!([
                { "buffer": 0, "byteLength": positions, "byteStride": size_of::<Point>(), "target": ARRAY_BUFFER },
                { "buffer": 0, "byteOffset": positions, "byteLength": indices, "target": ELEMENT_ARRAY_BUFFER },
            ]);
        }
        json
    }
}

fn material(colour: Colour) -> Value {
    let factors = decimals(&colour.map(|channel| f32::from(channel) / 255.0));
    json!({
        "pbrMetallicRoughness": { "baseColorFactor": factors, "metallicFactor": 0 },
        "alphaMode": if colour[3] == u8::MAX { "OPAQUE" } else { "BLEND" },
    })
}

/// The shortest decimals that read back as the same values: 0.1, not 0.10000000149011612.
fn decimals(values: &[f32]) -> Value {
    values.iter().map(|value| value.to_string().parse::<f64>().expect("a float reads back")).collect()
}

/// glTF forbids empty arrays.
fn set_unless_empty(object: &mut Value, key: &str, items: Vec<impl Into<Value>>) {
    if !items.is_empty() {
        object[key] = items.into();
    }
}

fn push<T>(items: &mut Vec<T>, item: T) -> usize {
    items.push(item);
    items.len() - 1
}
