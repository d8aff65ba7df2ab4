//! The tags of `docs/scenes.md`, as they arrive in Godot.

use godot::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Ignore,
    Obstacle,
    Door,
    Window,
    NoFloor,
    Sector,
    Bounds,
    Marker,
    Start,
    Area,
    From,
    To,
}

/// Each role's suffix. As a property, it needs no `nav` in front.
const SUFFIXES: [(&str, Role); 12] = [
    ("ignore", Role::Ignore),
    ("obstacle", Role::Obstacle),
    ("door", Role::Door),
    ("window", Role::Window),
    ("nofloor", Role::NoFloor),
    ("sector", Role::Sector),
    ("bounds", Role::Bounds),
    ("marker", Role::Marker),
    ("navstart", Role::Start),
    ("navarea", Role::Area),
    ("navfrom", Role::From),
    ("navto", Role::To),
];

/// A node's metadata, or else its glTF property, which Godot's importer keeps in the metadata `extras`.
pub fn setting(node: &Node, key: &str) -> Option<Variant> {
    if node.has_meta(key) {
        return Some(node.get_meta(key));
    }
    node.has_meta("extras").then(|| node.get_meta("extras"))?.try_to::<VarDictionary>().ok()?.get(key)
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
    pub role: Option<Role>,
}

impl Label {
    pub fn of_name(node: &Node) -> Self {
        let whole = node.get_name().to_string();
        let stem = unnumbered(&whole);
        if let Some((name, suffix)) = stem.rsplit_once('-').filter(|(name, _)| !name.is_empty())
            && let Some((_, role)) = SUFFIXES.iter().find(|(known, _)| known.eq_ignore_ascii_case(suffix))
        {
            return Self { name: name.into(), number: whole[stem.len()..].into(), role: Some(*role) };
        }
        Self { name: whole, number: String::new(), role: None }
    }

    /// A property wins over a suffix.
    pub fn of(node: &Node) -> Result<Self, String> {
        let mut label = Self::of_name(node);
        if let Some(tag) = setting(node, "nav") {
            let word = tag.to_string().to_lowercase();
            let known = SUFFIXES
                .iter()
                .find(|(suffix, _)| *suffix == word || suffix.strip_prefix("nav") == Some(&word));
            let (_, role) =
                known.ok_or_else(|| format!("\"{}\" has the unknown nav tag \"{tag}\"", node.get_name()))?;
            label.role = Some(*role);
        }
        let is_true = |flag: Variant| ["true", "1", "1.0"].contains(&flag.to_string().as_str());
        if label.role.is_none() && setting(node, "PathfindingObstacle").is_some_and(is_true) {
            label.role = Some(Role::Obstacle);
        }
        Ok(label)
    }
}
