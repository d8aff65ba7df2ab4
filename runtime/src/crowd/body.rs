//! Where a bot is, and how it moves.

use glam::Vec3;

use super::anchor::{Anchor, Fence, Patch};
use super::avoidance::allowed_share;
use super::mind::turned;
use super::nearby::{Bearing, Shape};
use crate::pilot::{Stance, measured};
use crate::space::OpenSpace;
use crate::world::{Revision, World};

/// A body that the game has moved by more than this many voxels is looked for anew.
const LEAP: f64 = 16.0;
/// One that loses this share of a step to a wall may be caught on a corner.
const CAUGHT: f64 = 0.4;

pub struct Body {
    pub shape: Shape,
    pub velocity: Vec3,
    pub facing: Vec3,
    /// Its free point. `None` until that is looked for, and where there is none.
    pub anchor: Option<Anchor>,
    /// Whether it is somewhere else than its anchor.
    pub is_adrift: bool,
    /// The state of the world that the anchor is of.
    revision: Revision,
    /// The floor around a walker, in that state.
    patch: Patch,
}

/// What cut a step short.
pub struct Bump {
    /// The normal of the wall. `None` if it was only a neighbour.
    pub wall: Option<Vec3>,
}

impl Body {
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            velocity: Vec3::ZERO,
            facing: Vec3::Z,
            anchor: None,
            is_adrift: true,
            revision: Revision::default(),
            patch: Patch::default(),
        }
    }

    /// Brings the anchor up to the world and the body. True if it had to be looked for anew.
    #[inline]
    pub fn locate(&mut self, world: &World, space: &OpenSpace) -> bool {
        if self.revision != world.history.now {
            self.anchor = self.anchor.filter(|anchor| anchor.has_lasted(world, space, self.revision));
            self.patch = Patch::default();
            self.revision = world.history.now;
        }
        if self.anchor.is_some() && (!self.is_adrift || self.drag_anchor(space)) {
            return false;
        }
        let spot = Stance::nearest_spot(world, space, self.shape.position);
        self.anchor = spot.and_then(|spot| Anchor::at(space, &spot));
        self.patch = Patch::default();
        if let Some(anchor) = &mut self.anchor {
            // The polygon may lie beside the spot, on another floor.
            anchor.settle_on(space, &mut self.patch);
        }
        self.is_adrift = true;
        true
    }

    /// Slides the anchor after the body, and tells whether it got there.
    fn drag_anchor(&mut self, space: &OpenSpace) -> bool {
        let point = space.layout.to_voxels(self.shape.position.into());
        let Some(anchor) = self.anchor.as_mut().filter(|anchor| anchor.point.distance(point) <= LEAP) else {
            return false;
        };
        anchor.slide(space, point);
        anchor.settle_on(space, &mut self.patch);
        let is_on_floor =
            space.gait().is_none_or(|gait| (point.y - anchor.point.y).abs() <= f64::from(gait.step) + 1.0);
        is_on_floor
            && measured(space, point - anchor.point).length() <= Stance::graze(space).max(space.layout.inset)
    }

    /// Takes a body that the crowd moves up to `metres` towards its anchor, through whatever it is in.
    pub fn return_to_anchor(&mut self, space: &OpenSpace, metres: f32) {
        let Some(anchor) = &self.anchor else { return };
        let end = Vec3::from(space.layout.to_metres(anchor.point));
        let left = self.shape.movable(end - self.shape.position).length();
        self.is_adrift = left > metres.max(space.layout.voxel_size as f32);
        self.shape.position = if self.is_adrift { self.shape.position.lerp(end, metres / left) } else { end };
    }

    /// Takes a step, or what the walls leave of it. `None` if that is all of it.
    #[inline]
    pub fn step(
        &mut self,
        space: &OpenSpace,
        fence: Option<&Fence>,
        neighbours: &[Bearing],
        step: Vec3,
    ) -> Option<Bump> {
        let start = self.anchor?;
        let (mut end, by) = (start, space.layout.to_voxels(step.into()));
        let mut wall = end.slide(space, start.point + by);
        if let Some(normal) = wall
            && end.point.distance(start.point + by) > CAUGHT * by.length()
            && let Some(past) = start.slipped_past(space, normal, by, by.length())
        {
            end = past;
            wall = None;
        }
        if let Some(fence) = fence
            && let Some((_, edge)) = fence.stops(start.point, end.point)
        {
            end = start.along_fence(space, fence, edge, by);
            wall = Some(edge);
        }
        let mut is_cut_short = wall.is_some();
        // A wall turns the step, and the gap between two polygons stretches it, perhaps towards a neighbour.
        if end.point != start.point + by {
            let share_to = |end: &Anchor| {
                allowed_share(neighbours, space.layout.to_metres(end.point - start.point).into())
            };
            let share = share_to(&end);
            if share < 1.0 {
                is_cut_short = true;
                let shorter = start.point.lerp(end.point, share.into());
                end = start;
                end.sweep(space, shorter);
                if share_to(&end) < 1.0
                    || fence.is_some_and(|fence| fence.stops(start.point, end.point).is_some())
                {
                    end = start;
                }
            }
        }
        end.settle_on(space, &mut self.patch);
        self.shape.position = space.layout.to_metres(end.point).into();
        self.anchor = Some(end);
        is_cut_short.then(|| Bump { wall: wall.map(|normal| normal.as_vec3()) })
    }

    /// What a forbidden area leaves of a step that the game is to take. `None` if that is all of it.
    pub fn fenced_step(
        &self,
        space: &OpenSpace,
        fence: &Fence,
        neighbours: &[Bearing],
        step: Vec3,
    ) -> Option<Vec3> {
        let (start, by) = (self.anchor?, space.layout.to_voxels(step.into()));
        let (_, edge) = fence.stops(start.point, start.point + by)?;
        let along = step.reject_from_normalized(edge.as_vec3());
        let is_clear = fence.stops(start.point, start.point + space.layout.to_voxels(along.into())).is_none();
        Some(if is_clear { along * allowed_share(neighbours, along) } else { Vec3::ZERO })
    }

    /// Turns towards a unit vector by at most `angle` radians.
    #[inline]
    pub fn turn(&mut self, heading: Vec3, angle: f32) {
        self.facing = turned(self.facing, heading, angle);
    }
}
