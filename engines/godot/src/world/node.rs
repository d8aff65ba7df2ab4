//! The properties, the signals and the life of the node.

use std::cell::{Ref, RefCell};

use godot::builtin::math::ApproxEq;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use navbake_runtime::{Cover, Map};

use super::baking::BakeState;
use super::lookup::WORLDS;
use crate::baking::{NavbakeAgentType, SourceGeometry};
use crate::debug::{self, Overlay};
use crate::engine::{Frame, NodeRef, emit_later, is_editor, strings};
use crate::level::Bindings;
use crate::map::NavbakeMap;
use crate::simulation::{Shared, Simulation};

/// The world ticks after the game's scripts, when the agents have told it where their bodies are.
const TICK_PRIORITY: i32 = 1000;

/// A level that agents walk and fly through.
///
/// Put the level under it, and either give it a map or bake one. It moves the agents, opens the doors and answers
/// queries. Points are global, and the map moves with this node.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct NavbakeWorld3D {
    /// The baked level. Obstacles, areas and open doors carry over to a new one.
    #[export]
    #[var(set)]
    pub(super) map: Option<Gd<NavbakeMap>>,

    /// The node whose children are baked, and searched for doors and props. By default, this one.
    #[export]
    #[var(get, set)]
    level: PhantomVar<Option<Gd<Node>>>,

    /// Loads the map again when its file changes.
    #[export]
    #[init(val = true)]
    pub(super) hot_reload: bool,

    /// Bakes when the game starts, on another thread.
    #[export_group(name = "Bake")]
    #[export]
    pub(super) bake_on_start: bool,

    /// The kinds of body to bake for. With none, they are `walker` and `flyer`, each with a radius of 0.25 m.
    #[export]
    pub(super) agent_types: Array<Option<Gd<NavbakeAgentType>>>,

    /// The edge of a voxel. An opening must be four voxels wider than an agent. At 0, the bake chooses.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "m"))]
    pub(super) voxel_size: f64,

    /// Whether what is drawn is solid, or what collides, or both.
    #[export]
    pub(super) source_geometry: SourceGeometry,

    /// The physics layers whose colliders are baked.
    #[export(flags_3d_physics)]
    #[init(val = u32::MAX)]
    pub(super) collision_mask: u32,

    /// The box to bake, relative to this node. With no volume, it is the box around the level.
    #[export]
    pub(super) bake_bounds: Aabb,

    /// The nodes that all agents' searches share in one physics tick. At 0, it is 500 and one for each agent.
    #[export_group(name = "Budget", prefix = "budget_")]
    #[export(range = (0.0, 10000.0, 1.0, or_greater))]
    pub(super) budget_search_nodes: i32,

    /// The blocks of 32×32×32 voxels that obstacles and areas may rebuild in one physics tick. A larger change takes
    /// several ticks. At 0, there is no limit.
    #[export(range = (0.0, 256.0, 1.0, or_greater))]
    pub(super) budget_change_blocks: i32,

    /// Draws in the game too. So does Debug > Visible Navigation.
    #[export_group(name = "Debug", prefix = "debug_")]
    #[export]
    pub(super) debug_enabled: bool,

    /// What to draw, as a sum of the `DEBUG_` flags. Ground and space are red where they are cut off.
    #[export(flags = (Ground = 1, FreeSpace = 2, Rooms = 4, Paths = 8, Shapes = 16))]
    #[init(val = debug::GROUND | debug::PATHS | debug::SHAPES)]
    pub(super) debug_draw: u32,

    /// Whose ground or free space to draw. By default, the first walker's and the first flyer's.
    #[export]
    pub(super) debug_agent_type: GString,

    /// The edge of the cube near the camera that is drawn.
    #[export(range = (1.0, 256.0, 1.0, or_greater, suffix = "m"))]
    #[init(val = 64.0)]
    pub(super) debug_range: f32,

    level_node: NodeRef<Node>,
    pub(super) simulation: Shared,
    pub(super) bindings: Bindings,
    /// Whether the level may have nodes that are not bound yet.
    pub(super) has_new_nodes: bool,
    /// The edition of `map` that is in play.
    edition: u64,
    pub(super) baking: BakeState,
    pub(super) cover: RefCell<Cover>,
    pub(super) overlay: Overlay,
    pub(super) frames: u64,
    pub(super) shown_warnings: PackedStringArray,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for NavbakeWorld3D {
    // A script that extends the node replaces `_ready` and its like, but not this.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => self.enter(),
            Node3DNotification::READY => self.start(),
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => self.tick(),
            Node3DNotification::EXIT_TREE => {
                for (signal, callable) in self.tree_signals() {
                    self.base().get_tree().disconnect(signal, &callable);
                }
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl NavbakeWorld3D {
    /// Bakes what is drawn and what collides.
    #[constant]
    const SOURCE_BOTH: i64 = SourceGeometry::Both as i64;
    /// Bakes only what is drawn.
    #[constant]
    const SOURCE_MESHES: i64 = SourceGeometry::Meshes as i64;
    /// Bakes only what collides.
    #[constant]
    const SOURCE_COLLIDERS: i64 = SourceGeometry::Colliders as i64;

    /// Draws a walker's ground.
    #[constant]
    const DEBUG_GROUND: u32 = debug::GROUND;
    /// Draws a flyer's free space.
    #[constant]
    const DEBUG_FREE_SPACE: u32 = debug::FREE_SPACE;
    /// Draws the rooms.
    #[constant]
    const DEBUG_ROOMS: u32 = debug::ROOMS;
    /// Draws paths and links.
    #[constant]
    const DEBUG_PATHS: u32 = debug::PATHS;
    /// Draws obstacles and areas.
    #[constant]
    const DEBUG_SHAPES: u32 = debug::SHAPES;

    /// The world has another map: it was set, baked, or loaded again.
    #[signal]
    fn map_changed();

    /// A bake has ended. If it failed, the log says why and the old map is still in use.
    #[signal]
    fn bake_finished(success: bool);

    /// A door or window has opened or closed, by a call or because its node has moved.
    #[signal]
    fn door_changed(door: GString, is_open: bool);

    #[func]
    pub fn set_map(&mut self, map: Option<Gd<NavbakeMap>>) {
        if self.map != map {
            self.map = map;
            self.play_map();
        }
    }

    #[func]
    fn get_level(&self) -> Option<Gd<Node>> {
        self.level_node.get()
    }

    #[func]
    fn set_level(&mut self, level: Option<Gd<Node>>) {
        self.level_node = NodeRef::to(level.as_ref());
        self.has_new_nodes = true;
        self.bindings.is_search_due = true;
    }

    /// Whether it has a map to answer queries with.
    #[func]
    pub fn has_map(&self) -> bool {
        self.simulation.borrow().world.is_some()
    }

    /// The number of agents that are in it now.
    #[func]
    fn get_agent_count(&self) -> i64 {
        self.simulation.borrow().crowd.len() as i64
    }

    /// What the editor warns of beside this node.
    #[func]
    pub fn get_setup_warnings(&self) -> PackedStringArray {
        let mut warnings = Vec::new();
        if !self.has_map() && !self.bake_on_start {
            warnings.push(match self.map {
                Some(_) => "The map is empty or damaged. Bake it again.",
                None => "There is no map. Press Bake, load a .navmap file, or turn on Bake On Start.",
            });
        }
        warnings.extend(self.placement_warnings());
        strings(warnings)
    }
}

impl NavbakeWorld3D {
    pub fn simulation(&self) -> Shared {
        self.simulation.clone()
    }

    pub fn map_resource(&self) -> Option<Gd<NavbakeMap>> {
        self.map.clone()
    }

    /// The names of the agent types that it has, or will have once it has baked.
    pub fn agent_type_names(&self) -> Vec<String> {
        match &self.simulation.borrow().world {
            Some(world) if !self.bake_on_start => {
                world.map().agents().map(|agent| agent.name.into()).collect()
            }
            _ => crate::baking::agent_specs(&self.agent_types).into_iter().map(|spec| spec.name).collect(),
        }
    }

    /// What is wrong with the way that the world or its level stands.
    pub(super) fn placement_warnings(&self) -> Vec<&'static str> {
        let mut warnings = Vec::new();
        let base = self.base();
        let basis = if base.is_inside_tree() { base.get_global_basis() } else { base.get_basis() };
        if !basis.get_scale().approx_eq(&Vector3::ONE) || !basis.col_b().approx_eq(&Vector3::UP) {
            warnings.push("A world may be moved and turned about Y, but not scaled, mirrored or tilted, even by a parent. Do that to the level, and bake again.");
        }
        if self.bindings.has_level_moved(&Frame::of(&base)) {
            warnings.push("The level has moved, and the map has not. Move the world instead, or bake again.");
        }
        warnings
    }

    /// The simulation, at the place where the node is now.
    pub(super) fn view(&self) -> Ref<'_, Simulation> {
        self.locate();
        self.simulation.borrow()
    }

    pub(super) fn locate(&self) {
        self.simulation.borrow_mut().frame = Frame::of(&self.base());
    }

    pub(super) fn level_root(&self) -> Option<Gd<Node>> {
        let root = if self.level_node.is_set() { self.level_node.get()? } else { self.to_gd().upcast() };
        root.is_inside_tree().then_some(root)
    }

    /// The editor's scene must not change, so nothing is bound there.
    pub(super) fn level_to_bind(&self) -> Option<Gd<Node>> {
        self.level_root().filter(|_| !is_editor() && self.base().is_node_ready())
    }

    pub(super) fn play_map_if_new(&mut self) {
        if self.map.as_ref().is_some_and(|map| map.bind().edition() != self.edition) {
            self.play_map();
        }
    }

    fn play_map(&mut self) {
        self.start_map_anew();
        emit_later(&mut self.base_mut(), "map_changed", &[]);
    }

    pub(super) fn start_map_anew(&mut self) {
        let map: Option<Map> = self.map.as_ref().and_then(|map| map.bind().map().cloned());
        self.edition = self.map.as_ref().map_or(0, |map| map.bind().edition());
        self.locate();
        let level = self.level_to_bind();
        let mut simulation = self.simulation.borrow_mut();
        simulation.change_map(map.as_ref());
        self.bindings.change_map(level, &mut simulation);
        // No agent may see the new map without the walls that were built on the old one.
        self.bindings.follow(&mut simulation, 0.0);
        simulation.apply_changes(None);
        drop(simulation);
        self.has_new_nodes = true;
    }

    /// Frames come from the tree, so that a bake ends even while the game is paused.
    fn tree_signals(&self) -> [(&'static str, Callable); 2] {
        [
            ("process_frame", self.base().callable("_on_frame")),
            ("node_added", self.base().callable("_on_node_added")),
        ]
    }

    fn enter(&mut self) {
        self.locate();
        for (signal, callable) in self.tree_signals() {
            self.base().get_tree().connect(signal, &callable);
        }
        let mut base = self.base_mut();
        base.add_to_group(WORLDS);
        base.set_physics_process_internal(true);
        if !is_editor() && base.get_physics_process_priority() == 0 {
            base.set_physics_process_priority(TICK_PRIORITY);
        }
    }

    fn start(&mut self) {
        self.bind_level();
        if self.bake_on_start && !is_editor() {
            self.bake();
        }
    }
}
