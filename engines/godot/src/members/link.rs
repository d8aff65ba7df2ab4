use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use navbake_runtime::{Traversal, TraversalId};

use super::membership::{Membership, warnings};
use super::volume::Volume;
use crate::engine::{NodeRef, is_editor};
use crate::world::NavbakeWorld3D;

/// An end that has moved less than this many metres is where it was.
const LEAST_MOVE: f32 = 0.01;

/// A way from one point to another that is not walked or flown: a ladder, a lift, a teleport.
///
/// An agent takes it if its `may_use` has the link's kind or name.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct NavbakeLink3D {
    /// What agents allow it by, and what `link_reached` tells.
    #[export]
    #[init(val = "link".into())]
    kind: GString,

    /// Where it starts, relative to this node.
    #[export]
    start_position: Vector3,

    /// Where it ends, relative to this node.
    #[export]
    end_position: Vector3,

    /// Whether it also leads back.
    #[export]
    #[init(val = true)]
    bidirectional: bool,

    /// As many metres as taking it is worth. Under 0, it is the distance between its ends.
    #[export(range = (-1.0, 100.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = -1.0)]
    cost: f32,

    /// While this is off, nobody takes it.
    #[export]
    #[init(val = true)]
    enabled: bool,

    /// By default, the world above it in the tree, or else the nearest.
    #[export]
    #[var(get, set)]
    world: PhantomVar<Option<Gd<NavbakeWorld3D>>>,

    membership: Membership,
    /// Its handle, and the generation of the map that gave it.
    placed: Option<(TraversalId, u64)>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for NavbakeLink3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::INTERNAL_PHYSICS_PROCESS {
            self._follow();
        } else if what == Node3DNotification::ENTER_TREE {
            Volume::enter(&mut self.base_mut());
        } else if what == Node3DNotification::EXIT_TREE {
            self.leave();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.get_setup_warnings()
    }
}

#[godot_api]
impl NavbakeLink3D {
    /// What the editor warns of beside this node.
    #[func]
    fn get_setup_warnings(&self) -> PackedStringArray {
        warnings([
            (self.start_position == self.end_position, "It starts where it ends."),
            (self.kind.is_empty(), "It has no kind."),
        ])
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

    #[func]
    fn _follow(&mut self) {
        let node = self.to_gd().upcast::<Node3D>();
        if !node.is_inside_tree() {
            return;
        }
        if self.membership.is_lapsed() {
            self.leave();
            self.membership.join(&node, node.get_global_position());
        }
        let outcome = self.place(&node);
        self.membership.note(&node, outcome);
        if is_editor() {
            self.membership.show_warnings(node.upcast(), self.get_setup_warnings());
        }
    }
}

impl NavbakeLink3D {
    fn place(&mut self, node: &Gd<Node3D>) -> Result<(), String> {
        let Some(shared) = self.membership.simulation() else { return Ok(()) };
        let simulation = &mut *shared.borrow_mut();
        let Some(world) = &mut simulation.world else { return Ok(()) };
        let [from, to] = [self.start_position, self.end_position]
            .map(|end| simulation.frame.map_point(node.to_global(end)));
        let mut wanted = Traversal::new(&self.kind.to_string(), from, to).name(&node.get_name().to_string());
        wanted.both_ways = self.bidirectional;
        wanted.cost = Some(self.cost).filter(|cost| *cost >= 0.0);

        if let Some((id, _)) = self.placed.filter(|(_, generation)| *generation == simulation.generation) {
            if self.enabled && world.traversal(id).is_some_and(|known| is_alike(known, &wanted)) {
                return Ok(());
            }
            _ = world.remove_traversal(id);
        }
        self.placed = None;
        if self.enabled {
            self.placed = Some((
                world.add_traversal(wanted).map_err(|error| error.to_string())?,
                simulation.generation,
            ));
        }
        Ok(())
    }

    fn leave(&mut self) {
        if let (Some((id, generation)), Some(shared)) = (self.placed.take(), self.membership.simulation()) {
            let simulation = &mut *shared.borrow_mut();
            if let Some(world) = simulation.world.as_mut().filter(|_| generation == simulation.generation) {
                _ = world.remove_traversal(id);
            }
        }
        self.membership.leave();
    }
}

fn is_alike(known: &Traversal, wanted: &Traversal) -> bool {
    let is_near = |one, other| Vector3::from_array(one).distance_to(Vector3::from_array(other)) < LEAST_MOVE;
    (&known.name, &known.kind, known.both_ways, known.cost)
        == (&wanted.name, &wanted.kind, wanted.both_ways, wanted.cost)
        && is_near(known.from, wanted.from)
        && is_near(known.to, wanted.to)
}
