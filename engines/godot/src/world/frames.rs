//! What a world does in each physics tick and in each frame.

use godot::prelude::*;

use super::NavbakeWorld3D;
use super::lookup::FOLLOWERS;
use crate::debug::Request;
use crate::engine::{is_editor, refresh_warnings, report};

/// Files, new nodes and warnings are looked at once in this many frames.
const CHORE_FRAMES: u64 = 15;

#[godot_api(secondary)]
impl NavbakeWorld3D {
    /// Takes in every obstacle, area, link and prop as it is now, whatever the budget. Call it to query a change in
    /// the frame that made it.
    #[func(gd_self)]
    fn force_update(mut this: Gd<Self>) {
        if this.is_inside_tree() {
            this.bind().locate();
            this.get_tree().call_group(FOLLOWERS, "_follow", &[]);
        }
        let mut world = this.bind_mut();
        world.play_map_if_new();
        world.bind_level();
        world.take_changes(0.0, None);
        world.search_level_if_due();
    }

    #[func]
    fn _on_node_added(&mut self, node: Gd<Node>) {
        self.bindings.notice(node);
        self.has_new_nodes = true;
    }

    #[func]
    fn _on_frame(&mut self) {
        self.frames += 1;
        self.finish_bake();
        if self.frames.is_multiple_of(CHORE_FRAMES) {
            self.do_chores();
        }
        self.play_map_if_new();
        self.draw();
    }
}

impl NavbakeWorld3D {
    pub(super) fn tick(&mut self) {
        let seconds = self.base().get_physics_process_delta_time() as f32;
        let positive = |budget: i32| u32::try_from(budget).ok().filter(|budget| *budget > 0);
        self.take_changes(seconds, positive(self.budget_change_blocks));
        self.search_level_if_due();
        let simulation = &mut *self.simulation.borrow_mut();
        if let Some(world) = &simulation.world {
            simulation.crowd.options.budget = positive(self.budget_search_nodes);
            simulation.crowd.tick(world, seconds);
        }
    }

    pub(super) fn bind_level(&mut self) {
        if let Some(level) = self.level_to_bind().filter(|_| self.has_new_nodes) {
            self.has_new_nodes = false;
            self.locate();
            let mut simulation = self.simulation.borrow_mut();
            self.bindings.bind(level.clone(), &mut simulation);
            if self.bindings.has_comeback(level, &simulation) {
                // The runtime cannot undo a destruction. It is finished first, so that no door comes back open.
                simulation.apply_changes(None);
                drop(simulation);
                self.start_map_anew();
            }
        }
    }

    fn search_level_if_due(&mut self) {
        if std::mem::take(&mut self.bindings.is_search_due) {
            self.has_new_nodes = true;
            self.bind_level();
        }
    }

    fn take_changes(&mut self, seconds: f32, budget: Option<u32>) {
        self.locate();
        let mut simulation = self.simulation.borrow_mut();
        self.bindings.follow(&mut simulation, seconds);
        simulation.apply_changes(budget);
        drop(simulation);
        self.announce_doors();
    }

    fn do_chores(&mut self) {
        if let Some(map) = self.map.as_mut().filter(|_| self.hot_reload) {
            map.bind_mut().reload_if_changed();
        }
        self.bind_level();
        if is_editor() {
            let warnings = self.get_setup_warnings();
            refresh_warnings(&mut self.to_gd(), &mut self.shown_warnings, warnings);
        } else if self.frames == CHORE_FRAMES && self.map.is_none() && !self.baking.was_asked {
            report(&self.base(), "It has no map, so its agents stand still. Bake one, or set its map.");
        } else {
            for warning in self.placement_warnings() {
                self.simulation.borrow().cautions.give(&self.base(), warning);
            }
        }
    }

    fn draw(&mut self) {
        let is_shown =
            self.debug_enabled || is_editor() || self.base().get_tree().is_debugging_navigation_hint();
        let layers = if is_shown { self.debug_draw } else { 0 };
        let request =
            Request { layers, agent_type: self.debug_agent_type.to_string(), range: self.debug_range };
        let mut node = self.to_gd().upcast();
        self.overlay.update(&mut node, &self.simulation.borrow(), request);
    }
}
