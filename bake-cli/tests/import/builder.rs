//! Writes small glTF files, valid or not.

use std::path::Path;

use base64::Engine;
use navbake_cli::import::{ImportError, ImportOptions, read_gltf};
use navbake_cli::scene::{Measure, Part, Scene, Triangle};
use serde_json::{Value, json};

pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const U32: u32 = 5125;
pub const F32: u32 = 5126;

/// What mesh 0 of every file holds: a leaf one metre wide and two high, hinged on the Y axis.
pub const LEAF: Triangle = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0]];

/// A quarter turn about Y, which takes X to -Z.
pub const QUARTER_TURN: [f32; 4] =
    [0.0, std::f32::consts::FRAC_1_SQRT_2, 0.0, std::f32::consts::FRAC_1_SQRT_2];

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    /// A file without scenes, so that every node counts.
    pub fn with_nodes(nodes: Value) -> Self {
        let mut gltf =
            Self { json: json!({"asset": {"version": "2.0"}, "nodes": nodes}), buffer: Vec::new() };
        gltf.mesh(&[LEAF]);
        gltf
    }

    /// One node, `Wall`, with mesh 0.
    pub fn wall() -> Self {
        Self::with_nodes(json!([{"name": "Wall", "mesh": 0}]))
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let items =
            self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, bytes: &[u8], component: u32, shape: &str, count: usize) -> usize {
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": component, "type": shape, "count": count}),
        )
    }

    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let shape = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        self.accessor(&float_bytes(elements.as_flattened()), F32, &shape, elements.len())
    }

    pub fn indices(&mut self, indices: &[u8]) -> usize {
        self.accessor(indices, U8, "SCALAR", indices.len())
    }

    pub fn mesh(&mut self, triangles: &[Triangle]) -> usize {
        let positions = self.floats(triangles.as_flattened());
        self.push("meshes", json!({"primitives": [{"attributes": {"POSITION": positions}}]}))
    }

    /// The primitive of mesh 0.
    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Adds an animation of one channel and returns its number.
    pub fn animate<const N: usize>(
        &mut self,
        name: &str,
        node: usize,
        path: &str,
        values: &[[f32; N]],
    ) -> usize {
        let times: Vec<_> = (0..values.len()).map(|key| [key as f32]).collect();
        let samplers = json!([{"input": self.floats(&times), "output": self.floats(values)}]);
        let channels = json!([{"sampler": 0, "target": {"node": node, "path": path}}]);
        self.push("animations", json!({"name": name, "samplers": samplers, "channels": channels}))
    }

    /// Binds the vertices of mesh 0 to skin 0, whose two joints are `joints`.
    pub fn skin(&mut self, joints: [usize; 2], weights: [[f32; 2]; 3]) {
        self.primitive()["attributes"]["JOINTS_0"] =
            self.accessor(&[0, 1, 0, 0].repeat(3), U8, "VEC4", 3).into();
        self.primitive()["attributes"]["WEIGHTS_0"] =
            self.floats(&weights.map(|[a, b]| [a, b, 0.0, 0.0])).into();
        self.push("skins", json!({"joints": joints}));
    }

    /// A `.gltf` whose buffer is at `uri`.
    pub fn text(&self, uri: &str) -> String {
        serde_json::to_string_pretty(&self.with_buffer(json!({"byteLength": self.buffer.len(), "uri": uri})))
            .unwrap()
    }

    pub fn embedded(&self) -> String {
        let data = base64::engine::general_purpose::STANDARD.encode(&self.buffer);
        self.text(&format!("data:application/octet-stream;base64,{data}"))
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.with_buffer(json!({"byteLength": self.buffer.len()})).to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header =
            [*b"glTF", word(2), word(28 + text.len() + self.buffer.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }

    fn with_buffer(&self, buffer: Value) -> Value {
        let mut json = self.json.clone();
        json.as_object_mut().unwrap().entry("buffers").or_insert(json!([buffer]));
        json
    }

    pub fn read_with(&self, options: &ImportOptions) -> Result<Scene, ImportError> {
        read_gltf(&self.glb(), Path::new(""), options)
    }

    #[track_caller]
    pub fn scene(&self) -> Scene {
        self.read_with(&ImportOptions::default()).unwrap()
    }

    #[track_caller]
    pub fn assert_refused(&self, phrases: &[&str]) {
        assert_says(&self.read_with(&ImportOptions::default()).unwrap_err().to_string(), phrases);
    }
}

pub fn read(bytes: &[u8]) -> Result<Scene, ImportError> {
    read_gltf(bytes, Path::new(""), &ImportOptions::default())
}

#[track_caller]
pub fn scene_of(nodes: Value) -> Scene {
    Gltf::with_nodes(nodes).scene()
}

pub fn float_bytes(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

pub fn moved(triangle: Triangle, offset: [f32; 3]) -> Triangle {
    triangle.map(|corner| std::array::from_fn(|axis| corner[axis] + offset[axis]))
}

pub fn names(parts: &[Part]) -> Vec<&str> {
    parts.iter().map(|part| part.name.as_str()).collect()
}

pub fn obstacle_names(scene: &Scene) -> Vec<&str> {
    scene.obstacles.iter().map(|obstacle| obstacle.part.name.as_str()).collect()
}

pub fn marker_names(scene: &Scene) -> Vec<&str> {
    scene.markers.iter().map(|marker| marker.name.as_str()).collect()
}

#[track_caller]
pub fn assert_says(message: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(message.contains(phrase), "{phrase:?} is not in: {message}");
    }
}

#[track_caller]
pub fn assert_one_warning(scene: &Scene, phrases: &[&str]) {
    assert_eq!(scene.warnings.len(), 1, "{:?}", scene.warnings);
    assert_says(&scene.warnings[0], phrases);
}

#[track_caller]
pub fn assert_near(found: &[Triangle], expected: &[Triangle]) {
    let mut pairs = found.as_flattened().as_flattened().iter().zip(expected.as_flattened().as_flattened());
    let is_near = found.len() == expected.len() && pairs.all(|(a, b)| (a - b).abs() < 1e-6);
    assert!(is_near, "{found:?} is not {expected:?}");
}

/// Of all that is solid.
pub fn solid_area(scene: &Scene) -> f64 {
    let parts = scene.statics.iter().chain(scene.obstacles.iter().map(|obstacle| &obstacle.part));
    Measure::of(parts.map(|part| &part.triangles)).surface_area
}
