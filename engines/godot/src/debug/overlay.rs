//! The nodes that show a world's drawing, and when they are drawn anew.

use godot::classes::Engine;
use godot::classes::node::InternalMode;
use godot::prelude::*;

use super::layers::{PATHS, draw_map, draw_paths};
use super::sketch::Sketch;
use crate::engine::{NodeRef, aabb, instantiate, is_editor};
use crate::simulation::Simulation;

/// A world that keeps changing is drawn anew only this often, in frames.
const REDRAW_FRAMES: u32 = 15;

#[derive(Clone, PartialEq)]
pub struct Request {
    pub layers: u32,
    pub agent_type: String,
    /// The edge of the cube near the camera that is drawn, in metres.
    pub range: f32,
}

#[derive(Default)]
pub struct Overlay {
    map: NodeRef<Node3D>,
    paths: NodeRef<Node3D>,
    /// What `map` shows: the request, the world's revision and the corners.
    shown: Option<(Request, u64, [[f32; 3]; 2])>,
    shown_paths: Sketch,
    frames_to_wait: u32,
}

impl Overlay {
    pub fn update(&mut self, parent: &mut Gd<Node3D>, simulation: &Simulation, request: Request) {
        let Some(world) = simulation.world.as_ref().filter(|_| request.layers != 0) else {
            return self.clear();
        };
        let paths = if request.layers & PATHS == 0 {
            Sketch::default()
        } else {
            draw_paths(world, &simulation.crowd)
        };
        // A new mesh in every frame would keep the editor from resting.
        if paths != self.shown_paths {
            self.shown_paths = paths.clone();
            show(&mut self.paths, parent, "Paths", paths);
        }

        self.frames_to_wait = self.frames_to_wait.saturating_sub(1);
        let eye = camera_position(parent).map(|eye| Vector3::from_array(simulation.frame.map_point(eye)));
        let wanted = (request.clone(), simulation.revision, window(world.map().bounds(), eye, request.range));
        let is_new_request = self.shown.as_ref().is_none_or(|(shown, ..)| *shown != request);
        if is_new_request || (self.frames_to_wait == 0 && self.shown.as_ref() != Some(&wanted)) {
            show(
                &mut self.map,
                parent,
                "Map",
                draw_map(world, request.layers, &request.agent_type, wanted.2),
            );
            self.shown = Some(wanted);
            self.frames_to_wait = REDRAW_FRAMES;
        }
    }

    fn clear(&mut self) {
        let Self { map, paths, .. } = std::mem::take(self);
        for mut node in [map.get(), paths.get()].into_iter().flatten() {
            node.queue_free();
        }
    }
}

/// The cube within the map that is nearest to the eye. It moves in steps, so that it is seldom drawn anew.
fn window(bounds: [[f32; 3]; 2], eye: Option<Vector3>, range: f32) -> [[f32; 3]; 2] {
    let bounds = aabb(bounds);
    let size = bounds.size.coord_min(Vector3::splat(range.max(1.0)));
    let centre = eye.unwrap_or(bounds.center()).snapped(size / 4.0);
    let least = (centre - size / 2.0).coord_min(bounds.end() - size).coord_max(bounds.position);
    [least.to_array(), (least + size).to_array()]
}

fn camera_position(node: &Gd<Node3D>) -> Option<Vector3> {
    let mut viewport: Gd<Object> = if is_editor() {
        Engine::singleton()
            .get_singleton("EditorInterface")?
            .call("get_editor_viewport_3d", &[])
            .try_to()
            .ok()?
    } else {
        node.get_viewport()?.upcast()
    };
    Some(viewport.call("get_camera_3d", &[]).try_to::<Gd<Node3D>>().ok()?.get_global_position())
}

fn show(slot: &mut NodeRef<Node3D>, parent: &mut Gd<Node3D>, name: &str, sketch: Sketch) {
    let mut node = slot.get().unwrap_or_else(|| {
        let mut node: Gd<Node3D> = instantiate("MeshInstance3D");
        node.set_name(&format!("NavbakeDebug{name}"));
        node.set("material_override", &material().to_variant());
        node.set("cast_shadow", &0.to_variant());
        // An internal child is neither saved, nor listed, nor baked. Adding it tells the game's scripts, so it waits.
        parent.call_deferred("add_child", vslice![node, false, InternalMode::BACK]);
        *slot = NodeRef::to(Some(&node));
        node
    });
    node.set("mesh", &sketch.into_mesh().to_variant());
}

fn material() -> Gd<Resource> {
    const UNSHADED: i32 = 0;
    const ALPHA: i32 = 1;
    const BOTH_SIDES: i32 = 2;
    let mut material: Gd<Resource> = instantiate("StandardMaterial3D");
    material.set("shading_mode", &UNSHADED.to_variant());
    material.set("transparency", &ALPHA.to_variant());
    material.set("cull_mode", &BOTH_SIDES.to_variant());
    material.set("vertex_color_use_as_albedo", &true.to_variant());
    material
}
