use godot::global::Error;
use godot::prelude::*;
use navbake_bake::{Compression, to_bytes};
use navbake_runtime::{Map, ObstacleKind};

use super::file::{self, Watch};
use crate::engine::{aabb, strings};

/// A baked level: a `.navmap` file from the `navbake` command, or the result of a bake in Godot.
///
/// Any number of worlds can share one. Its points are relative to the world that uses it.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct NavbakeMap {
    /// The bytes of the `.navmap` file.
    #[export(storage)]
    #[var(get, set)]
    data: PhantomVar<PackedByteArray>,

    map: Option<Map>,
    /// Counts the maps that it has held.
    edition: u64,
    watch: Option<Watch>,
    base: Base<Resource>,
}

#[godot_api]
impl NavbakeMap {
    #[func]
    fn get_data(&self) -> PackedByteArray {
        self.bytes().map(PackedByteArray::from).unwrap_or_default()
    }

    #[func]
    fn set_data(&mut self, data: PackedByteArray) {
        if !data.is_empty() {
            self.take(file::parse(&data), "the data of a NavbakeMap");
        }
    }

    /// Whether it holds no map, as when its file is damaged.
    #[func]
    pub fn is_empty(&self) -> bool {
        self.map.is_none()
    }

    /// Writes a `.navmap` file. If that fails, the old file is left whole.
    #[func]
    pub fn save_to_file(&self, path: GString) -> Error {
        match self.bytes().and_then(|bytes| file::write(&path, &bytes)) {
            Ok(()) => Error::OK,
            Err(problem) => {
                godot_error!("Cannot save the map {path}: {problem}");
                Error::ERR_FILE_CANT_WRITE
            }
        }
    }

    /// The box that was baked.
    #[func]
    fn get_bounds(&self) -> Aabb {
        self.map.as_ref().map(|map| aabb(map.bounds())).unwrap_or_default()
    }

    /// The edge of a voxel, in metres.
    #[func]
    fn get_voxel_size(&self) -> f32 {
        self.map.as_ref().map_or(0.0, Map::voxel_size)
    }

    /// The names of the kinds of body that it was baked for.
    #[func]
    pub fn get_agent_type_names(&self) -> PackedStringArray {
        strings(self.map.iter().flat_map(Map::agents).map(|agent| agent.name))
    }

    /// The names of its doors and windows.
    #[func]
    fn get_door_names(&self) -> PackedStringArray {
        let obstacles = self.map.iter().flat_map(Map::obstacles);
        strings(obstacles.filter(|obstacle| obstacle.kind != ObstacleKind::Prop).map(|door| door.name))
    }

    /// The names of its markers.
    #[func]
    fn get_marker_names(&self) -> PackedStringArray {
        strings(self.map.iter().flat_map(Map::markers).map(|marker| marker.name))
    }
}

impl NavbakeMap {
    pub fn holding(map: Map) -> Gd<Self> {
        let mut resource = Self::new_gd();
        resource.bind_mut().map = Some(map);
        resource
    }

    pub fn map(&self) -> Option<&Map> {
        self.map.as_ref()
    }

    pub fn edition(&self) -> u64 {
        self.edition
    }

    pub fn read_file(&mut self, path: &GString) {
        // The watch starts first, so that a write during the read is seen later.
        self.watch = Watch::start(path).or(self.watch.take());
        self.take(file::read(path), &format!("the map {path}"));
    }

    pub fn reload_if_changed(&mut self) {
        if self.watch.as_mut().is_some_and(Watch::has_changed) {
            let path = self.base().get_path();
            if !path.is_empty() {
                self.read_file(&path);
            }
        }
    }

    /// Keeps the last good map if the new one is damaged.
    fn take(&mut self, loaded: Result<Map, String>, source: &str) {
        match loaded {
            Ok(map) => {
                self.map = Some(map);
                self.edition += 1;
            }
            Err(problem) => godot_error!("Cannot load {source}: {problem}"),
        }
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        to_bytes(self.map.as_ref().ok_or("it is empty")?, Compression::None)
            .map_err(|error| error.to_string())
    }
}
