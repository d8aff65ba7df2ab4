//! The properties, the signals and the life of the node.

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo};
use navbake_runtime::PilotState;

use super::input::{Aim, Seat};
use super::state::{Motion, Priority};
use super::wish::Wish;
use crate::engine::{NodeRef, is_editor};
use crate::members::membership::{Membership, warnings};
use crate::world::{NavbakeWorld3D, find_world};

/// Steers its parent to a target, round walls and other agents.
///
/// Set `target_position` or `target_node`. Then either give the body the velocity from `velocity_computed`, or set
/// `motion` to Automatic and have it moved.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct NavbakeAgent3D {
    /// Which of the map's agent types it is, and so whether it walks or flies. By default, the first walker.
    #[export]
    pub(super) agent_type: GString,

    /// Who moves the parent. Physics: a script, at the velocity that the agent gives. Automatic: the agent itself,
    /// with no physics. Unsteered: the game as it likes, while the others avoid it, as for a player.
    #[export]
    pub(super) motion: Motion,

    /// A node to chase. Setting `target_position` clears it.
    #[export]
    #[var(get, set)]
    target_node: PhantomVar<Option<Gd<Node3D>>>,

    /// The point to go to. Setting it in every frame is cheap.
    #[var(get, set)]
    target_position: PhantomVar<Vector3>,

    /// By default, the world above it in the tree, or else the nearest.
    #[export]
    #[var(get, set)]
    world: PhantomVar<Option<Gd<NavbakeWorld3D>>>,

    /// Its top speed. A walker's is measured as seen from above.
    #[export_group(name = "Body")]
    #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m/s"))]
    #[init(val = 4.0)]
    pub(super) max_speed: f32,

    /// How fast it speeds up, brakes and swerves.
    #[export(range = (0.1, 100.0, 0.1, or_greater, suffix = "m/s²"))]
    #[init(val = 16.0)]
    pub(super) acceleration: f32,

    /// How fast it turns, in degrees a second. An agent that moves its parent also turns it, with -Z ahead. At 0, it
    /// leaves the parent's rotation alone.
    #[export(range = (0.0, 1440.0, 1.0, or_greater, suffix = "°/s"))]
    #[init(val = 720.0)]
    pub(super) turn_rate: f32,

    /// Its radius among other agents. At 0, that of its type, which it always keeps from walls.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
    pub(super) radius: f32,

    /// How far the parent's origin is above a walker's feet, or a flyer's centre.
    #[export(range = (-2.0, 2.0, 0.01, or_greater, or_less, suffix = "m"))]
    pub(super) origin_height: f32,

    /// The higher has the right of way.
    #[export]
    pub(super) priority: Priority,

    /// It has arrived this near to a target that it sees.
    #[export_group(name = "Pathfinding")]
    #[export(range = (0.01, 10.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.5)]
    pub(super) target_desired_distance: f32,

    /// The closed doors that its way may lead through, or `*` for all. It waits at each, and emits `door_reached`.
    #[export]
    pub(super) may_open: PackedStringArray,

    /// The kinds or names of the links that it may take, or `*` for all.
    #[export]
    pub(super) may_use: PackedStringArray,

    /// What a metre costs in each area, such as 3 in `Mud`. Elsewhere it costs 1.
    #[export]
    pub(super) costs: VarDictionary,

    /// The areas that it keeps out of.
    #[export]
    pub(super) avoid: PackedStringArray,

    /// Steers across a link by itself. Turn it off to carry the body from `link_reached`, as with an animation.
    #[export]
    #[init(val = true)]
    pub(super) auto_traverse: bool,

    /// The velocity that a script would like, as for `NavigationAgent3D`. Its speed becomes the agent's, up to
    /// `max_speed`, and a walker's `velocity_computed` keeps its Y. Set it in every tick: once a script has set it,
    /// the agent stops when the script does.
    #[var(get, set)]
    velocity: PhantomVar<Vector3>,

    /// Whether `velocity_computed` is emitted. Agents avoid each other either way.
    #[var]
    #[init(val = true)]
    pub(super) avoidance_enabled: bool,

    /// Has no effect, since the agent needs no margin at corners. Scripts for `NavigationAgent3D` set it.
    #[var]
    path_desired_distance: f32,

    pub(super) membership: Membership,
    pub(super) seat: Option<Seat>,
    pub(super) aim: Aim,
    pub(super) wish: Wish,
    /// The state that the signals last told of.
    #[init(val = PilotState::Idle)]
    pub(super) told: PilotState,
    base: Base<Node>,
}

#[godot_api]
impl INode for NavbakeAgent3D {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => self.base_mut().set_physics_process_internal(true),
            NodeNotification::INTERNAL_PHYSICS_PROCESS if is_editor() => {
                self.membership.show_warnings(self.to_gd().upcast(), self.get_setup_warnings());
            }
            NodeNotification::INTERNAL_PHYSICS_PROCESS => self.feed_crowd(),
            // The crowd would go on moving an agent that is paused alone.
            NodeNotification::PAUSED if self.membership.world().is_some_and(|world| world.can_process()) => {
                self.leave()
            }
            NodeNotification::EXIT_TREE => self.leave(),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "agent_type"
            && let Some(types) = self.agent_types().filter(|_| is_editor())
        {
            property.hint_info.hint = PropertyHint::ENUM_SUGGESTION;
            property.hint_info.hint_string = types.join(",").as_str().into();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl NavbakeAgent3D {
    /// A script moves the parent, at the velocity that the agent gives.
    #[constant]
    const MOTION_PHYSICS: i64 = Motion::Physics as i64;
    /// The agent moves its parent.
    #[constant]
    const MOTION_AUTOMATIC: i64 = Motion::Automatic as i64;
    /// The game moves the parent as it likes, and the others avoid it.
    #[constant]
    const MOTION_UNSTEERED: i64 = Motion::Unsteered as i64;

    /// It makes way for the others.
    #[constant]
    const PRIORITY_LOW: i64 = Priority::Low as i64;
    /// The default.
    #[constant]
    const PRIORITY_NORMAL: i64 = Priority::Normal as i64;
    /// The others make way for it.
    #[constant]
    const PRIORITY_HIGH: i64 = Priority::High as i64;

    /// It has no target.
    #[constant]
    pub const STATE_IDLE: i64 = 0;
    /// It waits for its path, or for a map.
    #[constant]
    pub const STATE_WAITING: i64 = 1;
    /// It is on its way.
    #[constant]
    pub const STATE_MOVING: i64 = 2;
    /// It waits for others at a narrow place, a door or a link.
    #[constant]
    pub const STATE_QUEUING: i64 = 3;
    /// It waits for a door to be opened.
    #[constant]
    pub const STATE_AT_DOOR: i64 = 4;
    /// It is at a link, or on it.
    #[constant]
    pub const STATE_AT_LINK: i64 = 5;
    /// It is at its target, or as near as the others let it get.
    #[constant]
    pub const STATE_ARRIVED: i64 = 6;
    /// It cannot reach its target, and is as near as it gets. It goes on if a way opens.
    #[constant]
    pub const STATE_CUT_OFF: i64 = 7;
    /// It is deep in a solid, or off the map.
    #[constant]
    pub const STATE_STUCK: i64 = 8;

    /// The velocity to give the body, in each physics tick in which a script moves it.
    #[signal]
    fn velocity_computed(safe_velocity: Vector3);

    /// It has arrived.
    #[signal]
    fn target_reached();

    /// It has arrived, or is as near as it can get.
    #[signal]
    fn navigation_finished();

    /// It has another of the `STATE_` values.
    #[signal]
    fn state_changed(state: i64);

    /// It waits at a closed door of `may_open`. Connect this to the world's `open_door`.
    #[signal]
    fn door_reached(door: GString);

    /// It is its turn at a link. The details are `kind`, `name`, `link_entry_position` and `link_exit_position`.
    #[signal]
    fn link_reached(details: VarDictionary);

    /// Drops its target. It stands, and makes way for others.
    #[func]
    fn stop(&mut self) {
        self.aim.clear();
    }

    /// What the editor warns of beside this node.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        let name = self.agent_type.to_string();
        let types = self.agent_types().filter(|types| !name.is_empty() && !types.contains(&name));
        let unknown = format!(
            "The world has no agent type \"{name}\". It has {}.",
            types.clone().unwrap_or_default().join(", ")
        );
        let is_rigid = self.body().is_some_and(|body| body.is_class("RigidBody3D"));
        let too_wide = self.get_navigation_world().and_then(|world| {
            let simulation = world.bind().simulation();
            self.width_warning(simulation.borrow().world.as_ref()?.map())
        });
        warnings([
            (self.body().is_none(), "Its parent must be a Node3D."),
            (types.is_some(), &unknown),
            (
                is_rigid && self.motion == Motion::Automatic,
                "Physics moves a RigidBody3D. Set Motion to Physics.",
            ),
            (too_wide.is_some(), too_wide.as_deref().unwrap_or_default()),
        ])
    }

    #[func]
    fn get_velocity(&self) -> Vector3 {
        self.wish.last().unwrap_or_default()
    }

    #[func]
    fn set_velocity(&mut self, velocity: Vector3) {
        self.wish.make(velocity);
    }

    #[func]
    fn get_target_node(&self) -> Option<Gd<Node3D>> {
        self.aim.node()
    }

    #[func]
    fn set_target_node(&mut self, node: Option<Gd<Node3D>>) {
        self.aim.set_node(node);
    }

    #[func]
    pub fn get_target_position(&self) -> Vector3 {
        self.aim.position().unwrap_or_default()
    }

    #[func]
    fn set_target_position(&mut self, position: Vector3) {
        self.aim.set_point(position);
    }

    #[func]
    fn get_world(&self) -> Option<Gd<NavbakeWorld3D>> {
        self.membership.chosen.get()
    }

    #[func]
    fn set_world(&mut self, world: Option<Gd<NavbakeWorld3D>>) {
        self.leave();
        self.membership.chosen = NodeRef::to(world.as_ref());
    }

    /// The world that it is in, whether `world` is set or not. Null if there is none.
    #[func]
    pub fn get_navigation_world(&self) -> Option<Gd<NavbakeWorld3D>> {
        self.membership
            .world()
            .or_else(|| find_world(&self.base(), &self.membership.chosen, self.body_position()))
    }
}

impl NavbakeAgent3D {
    pub(super) fn body(&self) -> Option<Gd<Node3D>> {
        self.base().get_parent()?.try_cast().ok()
    }

    pub(super) fn body_position(&self) -> Vector3 {
        self.body()
            .filter(|body| body.is_inside_tree())
            .map(|body| body.get_global_position())
            .unwrap_or_default()
    }

    fn agent_types(&self) -> Option<Vec<String>> {
        Some(self.get_navigation_world()?.bind().agent_type_names())
    }
}
