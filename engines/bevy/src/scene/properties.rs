//! The custom properties of glTF nodes.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
#[cfg(feature = "gltf")]
use bevy_gltf::{GltfExtras, GltfMeshExtras};
use bevy_math::Vec3;
#[cfg(feature = "bake")]
use navbake_bake::SceneTag;
use navbake_bake::open_angle_in_degrees;
use serde_json::Value;

#[cfg(feature = "bake")]
use super::tags::NavTag;

#[derive(SystemParam)]
pub(crate) struct Extras<'w, 's> {
    #[cfg(feature = "gltf")]
    texts: Query<'w, 's, AnyOf<(&'static GltfExtras, &'static GltfMeshExtras)>>,
    children: Query<'w, 's, &'static Children>,
}

impl Extras<'_, '_> {
    /// A node's own, and then those of its mesh, which Bevy puts on a child for each primitive.
    pub fn of(&self, node: Entity) -> Properties {
        let mut primitives = self.children.get(node).into_iter().flatten();
        let of_mesh = primitives.find_map(|&primitive| self.texts(primitive)[1]);
        let parse =
            |text: Option<&str>| text.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default();
        Properties([parse(self.texts(node)[0]), parse(of_mesh)])
    }

    #[cfg(feature = "gltf")]
    fn texts(&self, entity: Entity) -> [Option<&str>; 2] {
        let (own, of_mesh) = self.texts.get(entity).unwrap_or_default();
        [own.map(|extras| &*extras.value), of_mesh.map(|extras| &*extras.value)]
    }

    #[cfg(not(feature = "gltf"))]
    fn texts(&self, _: Entity) -> [Option<&str>; 2] {
        [None; 2]
    }
}

#[derive(Clone, Default)]
pub(crate) struct Properties([Value; 2]);

/// How a door opens.
pub(crate) struct Opening {
    pub radians: f32,
    /// In metres, along the axes that it has when closed.
    pub offset: Vec3,
}

impl Properties {
    fn get(&self, key: &str) -> Option<&Value> {
        self.0.iter().find_map(|object| object.get(key))
    }

    pub fn number(&self, key: &str) -> Option<f32> {
        let value = self.get(key)?;
        // Some exporters write every property as text.
        let from_text = || value.as_str()?.trim().parse().ok().filter(|number: &f32| number.is_finite());
        value.as_f64().map(|number| number as f32).or_else(from_text)
    }

    pub fn opening(&self) -> Option<Opening> {
        let angle = self.number("open_angle");
        let offset =
            self.get("open_offset").and_then(|list| serde_json::from_value::<[f32; 3]>(list.clone()).ok());
        if angle.is_none() && offset.is_none() {
            return None;
        }
        let degrees = open_angle_in_degrees(angle.unwrap_or(0.0).into());
        Some(Opening { radians: degrees.to_radians() as f32, offset: offset.unwrap_or_default().into() })
    }
}

#[cfg(feature = "bake")]
impl Properties {
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    pub fn is_set(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| *value == true || *value == 1 || *value == "true")
    }

    /// A list, or a text with commas.
    pub fn words(&self, key: &str) -> Option<Vec<String>> {
        let words: Vec<_> = match self.get(key)? {
            Value::Array(list) => list.iter().filter_map(Value::as_str).collect(),
            text => text.as_str()?.split(',').collect(),
        };
        Some(words.into_iter().map(str::trim).filter(|word| !word.is_empty()).map(str::to_owned).collect())
    }

    /// The node's property wins over the suffix of its name, and that over its mesh's property.
    pub fn tag(&self, suffix: Option<SceneTag>) -> Option<NavTag> {
        let [own, of_mesh] =
            self.0.each_ref().map(|object| SceneTag::from_property(object.get("nav")?.as_str()?));
        let by_flag = self.is_set("PathfindingObstacle").then_some(SceneTag::Obstacle);
        NavTag::of(own.or(suffix).or(of_mesh).or(by_flag)?)
    }
}
