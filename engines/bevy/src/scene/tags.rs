//! What a node can be tagged as.

use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;

/// What an entity and its descendants are to a bake of the scene. It overrides a tag in a glTF node's name or
/// properties. An untagged mesh is static geometry, and a tagged thing goes by its `Name`.
#[derive(Component, Reflect, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[reflect(Component)]
#[non_exhaustive]
pub enum NavTag {
    /// Geometry that never moves, even under a tagged ancestor.
    Static,
    /// The same, but no walker stands on it: water, roofs, spikes.
    NoFloor,
    /// A prop. It gets a [`NavProp`](crate::NavProp), and follows its entity.
    Obstacle,
    /// It gets a [`NavDoor`](crate::NavDoor). Without a [`NavLeaf`](crate::NavLeaf), it is gone when open.
    Door,
    /// Like a door, but [`Allowed::All`](crate::Allowed::All) leaves it shut.
    Window,
    /// A volume that names a room.
    Sector,
    /// The space to bake.
    Bounds,
    /// Left out.
    Ignore,
    /// A named point.
    Marker,
    /// A marker where play starts.
    Start,
    /// A volume of the area that has its name, less any number such as `.001`.
    Area,
    /// The start of a traversal, whose kind is its name.
    From,
    /// The end of the traversal whose start has the same name.
    To,
}

const SUFFIXES: [(&str, NavTag); 12] = [
    ("nofloor", NavTag::NoFloor),
    ("obstacle", NavTag::Obstacle),
    ("door", NavTag::Door),
    ("window", NavTag::Window),
    ("sector", NavTag::Sector),
    ("bounds", NavTag::Bounds),
    ("ignore", NavTag::Ignore),
    ("marker", NavTag::Marker),
    ("navstart", NavTag::Start),
    ("navarea", NavTag::Area),
    ("navfrom", NavTag::From),
    ("navto", NavTag::To),
];

impl NavTag {
    pub(super) fn from_suffix(word: &str) -> Option<Self> {
        SUFFIXES.iter().find(|(suffix, _)| suffix.eq_ignore_ascii_case(word)).map(|&(_, tag)| tag)
    }

    /// The value of the property `nav` needs no prefix.
    #[cfg(feature = "bake")]
    pub(super) fn from_property(word: &str) -> Option<Self> {
        Self::from_suffix(word).or_else(|| Self::from_suffix(&format!("nav{word}")))
    }
}
