//! Takes a node's name apart.

use std::borrow::Cow;

use super::godot;
use super::tag::SceneTag;

/// A node's name, taken apart as the `navbake` command does.
///
/// ```
/// use navbake_bake::{NodeName, SceneTag};
///
/// let name = NodeName::parse("Front-door.001");
/// assert_eq!((name.stem(), name.tag(), name.copy_number()), ("Front", Some(SceneTag::Door), ".001"));
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NodeName<'a> {
    stem: Cow<'a, str>,
    tag: Option<SceneTag>,
    copy_number: Cow<'a, str>,
}

impl<'a> NodeName<'a> {
    /// Any text is a name. One of Godot's import suffixes may follow the tag, as in `Front-door-col`, and goes with it.
    pub fn parse(name: &'a str) -> Self {
        let plain = Self::with_last_tag(name);
        if plain.tag.is_some() {
            return plain;
        }
        Self::before_godot_suffix(name).unwrap_or(plain)
    }

    /// The tag that ends it, in any letter case.
    pub fn tag(&self) -> Option<SceneTag> {
        self.tag
    }

    /// What is left without the tag and the copy number. A name that is only a tag, such as `-door`, keeps that.
    pub fn stem(&self) -> &str {
        &self.stem
    }

    /// The stem, less any suffix by which Godot makes a collider of a node or leaves it out. The prop `Crate-rigid`
    /// and the door `Front-col-door` go by this: `Crate` and `Front`.
    pub fn bare_stem(&self) -> Cow<'_, str> {
        godot::without_godot_suffix(&self.stem).map_or(self.stem().into(), Cow::Owned)
    }

    /// The `.001` that Blender gives to a copy, or else nothing.
    pub fn copy_number(&self) -> &str {
        &self.copy_number
    }

    fn with_last_tag(name: &'a str) -> Self {
        let (tagged, number) = split_copy_number(name.trim_end());
        let (base, suffix) = tagged.rsplit_once('-').unwrap_or_default();
        let tag = SceneTag::from_suffix(suffix);
        let (stem, number) =
            if tag.is_some() && !base.is_empty() { (base, number) } else { split_copy_number(name) };
        Self { stem: stem.into(), tag, copy_number: number.into() }
    }

    fn before_godot_suffix(name: &str) -> Option<Self> {
        let found = godot::split(name)?;
        // Godot numbers copies as `_001` or `2`.
        let digits: String = found.numbering.chars().filter(char::is_ascii_digit).collect();
        let inner = if digits.is_empty() { found.stem } else { format!("{}.{digits}", found.stem) };
        let inner = NodeName::with_last_tag(&inner);
        Some(Self {
            tag: Some(inner.tag?),
            stem: inner.stem.into_owned().into(),
            copy_number: inner.copy_number.into_owned().into(),
        })
    }
}

/// Splits off the `.001` that Blender gives to a copy.
pub fn split_copy_number(name: &str) -> (&str, &str) {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    match name.rsplit_once('.') {
        Some((stem, number)) if is_number(number) => name.split_at(stem.len()),
        _ => (name, ""),
    }
}
