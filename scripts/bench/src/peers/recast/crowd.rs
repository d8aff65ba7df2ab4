//! DetourCrowd, set up as its demo sets it up.

use std::ptr::null_mut;

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use recastnavigation_sys::*;

use super::owned::Owned;
use super::query::Query;
use super::solo_mesh::SoloMesh;
use crate::movers::{ACCELERATION, Movers, RADIUS, SPEED, TICK};

/// A target that has moved this many metres gets a new request. It is a pilot's default too.
const REPLAN_DISTANCE: f32 = 1.0;

/// How many velocities a bot tries: the demo's default, or the least that it offers.
#[derive(Clone, Copy)]
pub enum Sampling {
    High,
    Low,
}

/// How a bot is told that its target has moved.
#[derive(Clone, Copy, PartialEq)]
pub enum Pursuit {
    /// `requestMoveTarget`, after [`REPLAN_DISTANCE`].
    Request,
    /// `moveTargetPosition` on its corridor, and a request only if that falls behind.
    Drag,
}

pub struct DetourCrowd<'a> {
    crowd: Owned<dtCrowd>,
    query: Query<'a>,
    pursuit: Pursuit,
    /// Where each bot is headed.
    targets: Vec<Option<Vec3>>,
}

impl<'a> DetourCrowd<'a> {
    pub fn new(
        mesh: &'a SoloMesh,
        height: f32,
        starts: &[Vec3],
        sampling: Sampling,
        pursuit: Pursuit,
    ) -> Result<Self> {
        let query = Query::new(mesh)?;
        let parameters = dtCrowdAgentParams {
            radius: RADIUS,
            height,
            maxAcceleration: ACCELERATION,
            maxSpeed: SPEED,
            collisionQueryRange: 12.0 * RADIUS,
            pathOptimizationRange: 30.0 * RADIUS,
            separationWeight: 2.0,
            updateFlags: (UpdateFlags_DT_CROWD_ANTICIPATE_TURNS
                | UpdateFlags_DT_CROWD_OBSTACLE_AVOIDANCE
                | UpdateFlags_DT_CROWD_OPTIMIZE_VIS
                | UpdateFlags_DT_CROWD_OPTIMIZE_TOPO) as u8,
            obstacleAvoidanceType: 0,
            queryFilterType: 0,
            userData: null_mut(),
        };
        // SAFETY: the mesh outlives the crowd, which has avoidance settings at index 0 once it is set up.
        let crowd = unsafe {
            let mut crowd = Owned::new(dtAllocCrowd(), dtFreeCrowd);
            ensure!(crowd.init(starts.len() as i32, RADIUS, mesh.mesh.raw()), "DetourCrowd's init failed");
            let mut avoidance = *crowd.getObstacleAvoidanceParams(0);
            avoidance.velBias = 0.5;
            (avoidance.adaptiveDivs, avoidance.adaptiveRings, avoidance.adaptiveDepth) = match sampling {
                Sampling::High => (7, 3, 3),
                Sampling::Low => (5, 2, 1),
            };
            crowd.setObstacleAvoidanceParams(0, &avoidance);
            for start in starts {
                let (_, start) = query.nearest(start.to_array()).context("a start is off Detour's mesh")?;
                ensure!(crowd.addAgent(start.as_ptr(), &parameters) >= 0, "DetourCrowd is full");
            }
            crowd
        };
        Ok(Self { crowd, query, pursuit, targets: vec![None; starts.len()] })
    }

    /// Moves the end of a bot's corridor over the mesh, if its path is whole. Returns where that gets to.
    fn drag(&mut self, bot: usize, target: Vec3) -> Option<Vec3> {
        // SAFETY: the bot is in the crowd, and its corridor is on the query's mesh.
        unsafe {
            let agent = &mut *self.crowd.getEditableAgent(bot as i32);
            if agent.targetState != MoveRequestState_DT_CROWDAGENT_TARGET_VALID as u8 || agent.partial {
                return None;
            }
            let corridor = &mut agent.corridor;
            corridor.moveTargetPosition(target.as_ref().as_ptr(), self.query.query.raw(), &self.query.filter);
            agent.targetPos = corridor.m_target;
            agent.targetRef = *corridor.m_path.add(corridor.m_npath as usize - 1);
            Some(corridor.m_target.into())
        }
    }
}

impl Movers for DetourCrowd<'_> {
    fn set_target(&mut self, bot: usize, target: Vec3) {
        if self.pursuit == Pursuit::Drag
            && let Some(end) = self.drag(bot, target)
        {
            self.targets[bot] = Some(end);
        }
        if self.targets[bot].is_some_and(|known| known.distance(target) < REPLAN_DISTANCE) {
            return;
        }
        if let Some((polygon, point)) = self.query.nearest(target.to_array()) {
            // SAFETY: the point has three numbers, and Detour checks the index.
            unsafe { self.crowd.requestMoveTarget(bot as i32, polygon, point.as_ptr()) };
            self.targets[bot] = Some(target);
        }
    }

    fn tick(&mut self) {
        // SAFETY: the debug output is optional.
        unsafe { self.crowd.update(TICK, null_mut()) }
    }

    fn position(&self, bot: usize) -> Vec3 {
        assert!(bot < self.targets.len());
        // SAFETY: the bot is in the crowd.
        unsafe { (*dtCrowd_getAgent(self.crowd.raw(), bot as i32)).npos.into() }
    }
}
