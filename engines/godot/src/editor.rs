//! The Bake button in the toolbar of the 3D view.

use godot::classes::editor_plugin::CustomControlContainer;
use godot::classes::object::ConnectFlags;
use godot::classes::{EditorPlugin, Engine, FileAccess, IEditorPlugin, ResourceLoader};
use godot::global::Error;
use godot::prelude::*;

use crate::engine::{NodeRef, instantiate};
use crate::map::{EXTENSION, NavbakeMap};
use crate::world::NavbakeWorld3D;

const TOOLBAR: CustomControlContainer = CustomControlContainer::SPATIAL_EDITOR_MENU;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct NavbakeEditorPlugin {
    button: NodeRef<Node>,
    selected: NodeRef<NavbakeWorld3D>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for NavbakeEditorPlugin {
    fn enter_tree(&mut self) {
        let mut button: Gd<Node> = instantiate("Button");
        button.set_name("NavbakeBake");
        button.set("theme_type_variation", &"FlatButton".to_variant());
        button.set(
            "tooltip_text",
            &"Bakes the level under this world, and saves the map beside the scene.".to_variant(),
        );
        button.set("visible", &false.to_variant());
        button.connect("pressed", &self.base().callable("_on_pressed"));
        self.base_mut().call("add_control_to_container", vslice![TOOLBAR, button]);
        self.button = NodeRef::to(Some(&button));
    }

    fn exit_tree(&mut self) {
        if let Some(button) = self.button.get() {
            self.base_mut().call("remove_control_from_container", vslice![TOOLBAR, button]);
            button.free();
        }
    }

    fn handles(&self, object: Gd<Object>) -> bool {
        object.is_class("NavbakeWorld3D")
    }

    fn edit(&mut self, object: Option<Gd<Object>>) {
        self.selected = NodeRef::to(object.and_then(|object| object.try_cast().ok()).as_ref());
    }

    fn process(&mut self, _seconds: f64) {
        let Some(mut button) = self.button.get() else { return };
        let world = self.selected.in_tree();
        button.set("visible", &world.is_some().to_variant());
        let text = match world.as_ref().map(Gd::bind) {
            Some(world) if world.is_baking() => {
                format!("Cancel Bake ({:.0}%)", 100.0 * world.get_bake_progress())
            }
            _ => "Bake".into(),
        };
        button.set("text", &text.to_variant());
    }
}

#[godot_api]
impl NavbakeEditorPlugin {
    #[func]
    fn _on_pressed(&mut self) {
        let Some(mut world) = self.selected.in_tree() else { return };
        if world.bind().is_baking() {
            return world.bind_mut().cancel_bake();
        }
        let keep = self
            .base()
            .callable("_on_bake_finished")
            .bind(vslice![world, map_path(&world).unwrap_or_default()]);
        world.connect_flags("bake_finished", &keep, ConnectFlags::ONE_SHOT);
        world.bind_mut().bake();
    }

    // Not a method, since the editor calls this plugin again while it takes in the file.
    #[func]
    fn _on_bake_finished(success: bool, world: Gd<NavbakeWorld3D>, path: GString) {
        if success {
            keep_map(world, Some(&path).filter(|path| !path.is_empty()));
        }
    }
}

/// The file that the world's map came from, or a new one beside its scene. `None` in a scene that was never saved.
fn map_path(world: &Gd<NavbakeWorld3D>) -> Option<GString> {
    let old = world.bind().map_resource().map(|map| map.get_path());
    old.filter(|path| path.get_extension() == EXTENSION).or_else(|| {
        let scene = world.get_owner().unwrap_or_else(|| world.clone().upcast()).get_scene_file_path();
        let stem = Some(scene.get_basename()).filter(|stem| !stem.is_empty())?;
        // Another world of the scene may have taken the plain name.
        let numbers = std::iter::once(String::new()).chain((2..).map(|number| format!("_{number}")));
        let mut paths = numbers.map(|number| GString::from(&format!("{stem}{number}.{EXTENSION}")));
        paths.find(|path| !FileAccess::file_exists(path))
    })
}

/// With no file to go to, the map is saved within the scene.
fn keep_map(mut world: Gd<NavbakeWorld3D>, path: Option<&GString>) {
    let Some(mut editor) = Engine::singleton().get_singleton("EditorInterface") else { return };
    let baked = world.bind().map_resource();
    if let (Some(baked), Some(path)) = (baked, path)
        && baked.bind().save_to_file(path.clone()) == Error::OK
    {
        if let Ok(mut files) = editor.call("get_resource_filesystem", &[]).try_to::<Gd<Object>>() {
            files.call("update_file", &[path.to_variant()]);
        }
        // Other worlds may share the resource that is loaded already.
        if let Some(mut saved) =
            ResourceLoader::singleton().load(path).and_then(|map| map.try_cast::<NavbakeMap>().ok())
        {
            saved.bind_mut().reload_if_changed();
            world.bind_mut().set_map(Some(saved));
        }
    }
    world.notify_property_list_changed();
    editor.call("mark_scene_as_unsaved", &[]);
}
