//! A baked map as an asset.

use std::sync::Arc;

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use navbake_runtime::Map;

/// A baked level: a `.navmap` file, or any [`Map`] through `NavMap::from`. Any number of worlds can share one.
#[derive(Asset, TypePath, Debug, Clone)]
#[type_path = "bevy_navbake"]
pub struct NavMap(Arc<Map>);

impl NavMap {
    /// Its agents, markers, doors and rooms, in the map's own space.
    pub fn map(&self) -> &Map {
        &self.0
    }

    /// False once the asset has been replaced, even by an equal map.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl From<Map> for NavMap {
    fn from(map: Map) -> Self {
        Self(Arc::new(map))
    }
}

#[derive(Default, TypePath)]
pub(crate) struct NavMapLoader;

impl AssetLoader for NavMapLoader {
    type Asset = NavMap;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        _: &mut LoadContext<'_>,
    ) -> Result<NavMap, BevyError> {
        // Read and not memory-mapped: an asset need not be a file, and tools write into those that are.
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(Map::from_bytes(bytes)?.into())
    }

    fn extensions(&self) -> &[&str] {
        &["navmap"]
    }
}
