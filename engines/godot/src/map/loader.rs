//! Makes `.navmap` files resources, which `load` reads and an export takes along.

use std::cell::RefCell;

use godot::classes::{FileAccess, IResourceFormatLoader, ResourceLoader};
use godot::prelude::*;

use super::{EXTENSION, NavbakeMap};
use crate::engine::strings;

thread_local! {
    static LOADER: RefCell<Option<Gd<NavbakeMapLoader>>> = const { RefCell::new(None) };
}

pub fn add_loader() {
    let loader = NavbakeMapLoader::new_gd();
    ResourceLoader::singleton().add_resource_format_loader(&loader);
    LOADER.set(Some(loader));
}

pub fn remove_loader() {
    if let Some(loader) = LOADER.take() {
        ResourceLoader::singleton().remove_resource_format_loader(&loader);
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = ResourceFormatLoader)]
struct NavbakeMapLoader;

#[godot_api]
impl IResourceFormatLoader for NavbakeMapLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        strings([EXTENSION])
    }

    fn handles_type(&self, class: StringName) -> bool {
        class == "NavbakeMap" || class == "Resource"
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if path.get_extension().to_lower() == EXTENSION { "NavbakeMap".into() } else { GString::new() }
    }

    // A damaged file gives an empty map, so that its scene still opens and can be baked again.
    fn load(
        &self,
        path: GString,
        _original_path: GString,
        _use_sub_threads: bool,
        _cache_mode: i32,
    ) -> Variant {
        if !FileAccess::file_exists(&path) {
            return godot::global::Error::ERR_FILE_NOT_FOUND.to_variant();
        }
        let mut map = NavbakeMap::new_gd();
        map.bind_mut().read_file(&path);
        map.to_variant()
    }
}
