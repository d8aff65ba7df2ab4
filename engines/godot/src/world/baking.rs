//! Baking the level's nodes.

use godot::prelude::*;
use navbake_bake::BakeOptions;

use super::NavbakeWorld3D;
use crate::baking::{Job, Reader, agent_specs};
use crate::engine::{Frame, emit_later, report, warn};
use crate::map::NavbakeMap;

#[derive(Default)]
pub struct BakeState {
    pub was_asked: bool,
    /// The level is to be read at the end of this frame.
    is_due: bool,
    job: Option<Job>,
    /// The map that the last bake made. Only that is trusted for a rebake.
    last: Option<navbake_runtime::Map>,
}

#[godot_api(secondary)]
impl NavbakeWorld3D {
    /// Bakes the level on another thread, and then sets `map` and emits `bake_finished`. The nodes are read at the
    /// end of this frame. A bake that is under way starts over.
    #[func]
    pub fn bake(&mut self) {
        self.baking.was_asked = true;
        self.baking.job = None;
        if !std::mem::replace(&mut self.baking.is_due, true) {
            self.base_mut().call_deferred("_start_bake", vslice![false]);
        }
    }

    /// Stops the bake, which then finishes without success.
    #[func]
    pub fn cancel_bake(&mut self) {
        if self.is_baking() {
            self.baking.is_due = false;
            self.baking.job = None;
            emit_later(&mut self.base_mut(), "bake_finished", vslice![false]);
        }
    }

    /// Whether a bake is under way.
    #[func]
    pub fn is_baking(&self) -> bool {
        self.baking.is_due || self.baking.job.is_some()
    }

    /// How far the bake is, from 0 to 1.
    #[func]
    pub fn get_bake_progress(&self) -> f32 {
        self.baking.job.as_ref().map_or(0.0, Job::progress)
    }

    #[func]
    fn _start_bake(&mut self, has_waited: bool) {
        // CSG builds its meshes in deferred calls too, and some may be queued behind this one.
        if !has_waited {
            self.base_mut().call_deferred("_start_bake", vslice![true]);
        } else if std::mem::take(&mut self.baking.is_due) {
            match self.new_job() {
                Ok(job) => self.baking.job = Some(job),
                Err(problem) => self.fail_bake(&problem),
            }
        }
    }
}

impl NavbakeWorld3D {
    fn new_job(&self) -> Result<Job, String> {
        let level = self.level_root().filter(|_| self.base().is_inside_tree());
        let level = level.ok_or("the world or its level is not in the scene tree")?;
        let reader = Reader::new(
            self.view().frame,
            self.source_geometry,
            self.collision_mask,
            self.bindings.closed_poses(&Frame::of(&self.base())),
        );
        let scene = reader.read(&level)?;

        let mut options = BakeOptions::new();
        options.agents = agent_specs(&self.agent_types);
        options.voxel_size = Some(self.voxel_size).filter(|size| *size != 0.0);
        if self.bake_bounds.has_volume() {
            let corners = [self.bake_bounds.position, self.bake_bounds.end()];
            options.bounds = Some(corners.map(|corner| corner.to_array().map(f64::from)));
        }
        Job::start(scene, options, self.baking.last.clone())
    }

    pub(super) fn finish_bake(&mut self) {
        let Some(outcome) = self.baking.job.as_mut().and_then(Job::poll) else { return };
        self.baking.job = None;
        match outcome {
            Ok(baked) => {
                for warning in &baked.warnings {
                    warn(&self.base(), warning);
                }
                self.baking.last = Some(baked.map.clone());
                self.set_map(Some(NavbakeMap::holding(baked.map)));
                emit_later(&mut self.base_mut(), "bake_finished", vslice![true]);
            }
            Err(problem) => self.fail_bake(&problem),
        }
    }

    fn fail_bake(&mut self, problem: &str) {
        report(&self.base(), format!("The bake failed: {problem}"));
        emit_later(&mut self.base_mut(), "bake_finished", vslice![false]);
    }
}
