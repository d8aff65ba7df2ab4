//! What a node can be tagged as.

use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
#[cfg(feature = "bake")]
use navbake_bake::SceneTag;

/// What an entity and its descendants are to a bake of the scene. It overrides a tag in a glTF node's name or
/// properties. An untagged mesh is static geometry, and a tagged thing goes by its `Name`.
#[derive(Component, Reflect, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[reflect(Component)]
#[non_exhaustive]
#[type_path = "bevy_navbake"]
pub enum NavTag {
    /// Geometry that never moves, even under a tagged ancestor.
    Static,
    /// The same, but no walker stands on it: water, roofs, spikes.
    NoFloor,
    /// A prop. It gets a [`NavProp`](crate::NavProp), and follows its entity.
    Obstacle,
    /// It gets a [`NavDoor`](crate::NavDoor). Without a [`NavLeaf`](crate::NavLeaf), it is gone when open.
    Door,
    /// Like a door, but [`NavAllowed::All`](crate::NavAllowed::All) leaves it shut.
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

#[cfg(feature = "bake")]
impl NavTag {
    pub(super) fn of(tag: SceneTag) -> Option<Self> {
        Some(match tag {
            SceneTag::NoFloor => Self::NoFloor,
            SceneTag::Obstacle => Self::Obstacle,
            SceneTag::Door => Self::Door,
            SceneTag::Window => Self::Window,
            SceneTag::Sector => Self::Sector,
            SceneTag::Bounds => Self::Bounds,
            SceneTag::Ignore => Self::Ignore,
            SceneTag::Marker => Self::Marker,
            SceneTag::Start => Self::Start,
            SceneTag::Area => Self::Area,
            SceneTag::From => Self::From,
            SceneTag::To => Self::To,
            _ => return None,
        })
    }
}
