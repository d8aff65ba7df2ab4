//! The tags of `docs/scenes.md`, as they arrive in Godot.

use godot::prelude::*;
use navbake_bake::{NodeName, SceneTag};

/// A node's metadata, or else its glTF property or its mesh's, which Godot's importer keeps in the metadata `extras`.
pub fn setting(node: &Node, key: &str) -> Option<Variant> {
    own_setting(node, key).or_else(|| mesh_setting(node, key))
}

fn own_setting(object: &Object, key: &str) -> Option<Variant> {
    if object.has_meta(key) {
        return Some(object.get_meta(key));
    }
    object.has_meta("extras").then(|| object.get_meta("extras"))?.try_to::<VarDictionary>().ok()?.get(key)
}

fn mesh_setting(node: &Node, key: &str) -> Option<Variant> {
    if !node.is_class("MeshInstance3D") {
        return None;
    }
    let mesh: Gd<Resource> = node.get("mesh").try_to().ok()?;
    own_setting(&mesh, key)
}

/// The one child of a node that only places it, as a copy of a prefab does.
pub fn wrapped_child(node: &Node) -> Option<Gd<Node3D>> {
    if node.get_class() != "Node3D" || node.get_child_count() != 1 {
        return None;
    }
    let child: Gd<Node3D> = node.get_child(0)?.try_cast().ok()?;
    (child.get_position() == Vector3::ZERO && child.get_rotation().is_zero_approx()).then_some(child)
}

/// A name without its copy number, such as Blender's `.001`, the `_001` that Godot makes of that, or `#2`.
pub fn unnumbered(name: &str) -> &str {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    if stem.len() == name.len() { name } else { stem.strip_suffix(['.', '_', '#']).unwrap_or(stem) }
}

/// A node's name, taken apart: `Gate-door_001` is the door `Gate` with the number `_001`.
pub struct Label {
    pub name: String,
    pub number: String,
    pub tag: Option<SceneTag>,
}

impl Label {
    pub fn of_name(node: &Node) -> Self {
        let whole = node.get_name().to_string();
        let stem = unnumbered(&whole);
        let parsed = NodeName::parse(stem);
        // The importer has taken its own suffixes off. A `Gate-door_col` is the body that Godot makes for `Gate-door`.
        let tag = parsed.tag().filter(|tag| stem.trim_end().to_ascii_lowercase().ends_with(tag.suffix()));
        let name = match tag {
            None => return Self { name: whole, number: String::new(), tag: None },
            Some(SceneTag::NoFloor | SceneTag::Sector | SceneTag::Marker) => parsed.stem().into(),
            Some(_) => parsed.bare_stem().into(),
        };
        Self { name, number: whole[stem.len()..].into(), tag }
    }

    /// The node's property wins over the suffix of its name, and that over its mesh's property.
    pub fn of(node: &Node) -> Result<Self, String> {
        let mut label = Self::of_name(node);
        let own = tag_in(own_setting(node, "nav"), node)?;
        let of_mesh = tag_in(mesh_setting(node, "nav"), node)?;
        let is_true = |flag: Variant| ["true", "1", "1.0"].contains(&flag.to_string().as_str());
        let by_flag = setting(node, "PathfindingObstacle").is_some_and(is_true).then_some(SceneTag::Obstacle);
        label.tag = own.or(label.tag).or(of_mesh).or(by_flag);
        Ok(label)
    }
}

/// An empty `nav` is no tag.
fn tag_in(value: Option<Variant>, node: &Node) -> Result<Option<SceneTag>, String> {
    let word = value.map(|value| value.to_string()).unwrap_or_default();
    match SceneTag::from_property(&word) {
        None if !word.trim().is_empty() => {
            Err(format!("\"{}\" has the unknown nav tag \"{word}\"", node.get_name()))
        }
        tag => Ok(tag),
    }
}
