//! The navbake add-on for Godot 4. `docs/godot.md` is its manual.
//!
//! The comments on classes, properties, methods and signals become the editor's tooltips and help pages.

// Each folder imports only those above it in this list.
//
// engine      Godot's vectors, nodes and log
// geometry    meshes, shapes, CSG and GridMaps as triangles
// map         the map as a resource, and its file
// simulation  what a world shares with the nodes in it
// level       the level's nodes: their tags, and the doors and props that they stand for
// baking      the level as a scene to bake, and the thread that bakes it
// debug       debug drawing
// world       `NavbakeWorld3D`
// members     agents, obstacles, areas and links
// editor      the Bake button
mod baking;
mod debug;
mod editor;
mod engine;
mod geometry;
mod level;
mod map;
mod members;
mod simulation;
mod world;

mod entry {
    #![allow(unsafe_code, reason = "Godot's entry point is an unsafe trait")]

    use godot::prelude::*;

    struct Navbake;

    // SAFETY: the add-on has no unsafe code of its own that a script could break.
    #[gdextension(entry_symbol = navbake_library_init)]
    unsafe impl ExtensionLibrary for Navbake {
        fn on_stage_init(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::map::add_loader();
            }
        }

        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::map::remove_loader();
            }
        }
    }
}
