//! Warnings of what an agent can go on with, but is likely a mistake.

use godot::prelude::*;
use navbake_runtime::Map;

use super::node::NavbakeAgent3D;
use super::state::Motion;
use crate::engine::property;
use crate::geometry::shape_triangles;
use crate::simulation::{Simulation, agent_named};

/// Areas and links that start along with an agent are in the world after this many ticks.
pub const DOUBT_TICKS: u32 = 30;
/// A collider may be this many metres too wide.
const SLACK: f32 = 0.005;

impl NavbakeAgent3D {
    pub(super) fn voice_doubts(&self, simulation: &Simulation) {
        let Some(world) = &simulation.world else { return };
        let words = self.permits(world.map()).map(|permits| permits.doubts(world)).unwrap_or_default();
        for doubt in words.into_iter().chain(self.width_warning(world.map())) {
            simulation.cautions.give(&self.base(), &doubt);
        }
    }

    pub(super) fn width_warning(&self, map: &Map) -> Option<String> {
        let body = self.body().filter(|body| body.is_inside_tree() && body.is_class("PhysicsBody3D"));
        let body = body.filter(|_| self.motion == Motion::Physics)?;
        let agent = agent_named(map, &self.agent_type.to_string()).ok()?;
        let children = body.get_children();
        let radii = children.iter_shared().filter_map(|child| reach(&child.try_cast().ok()?, &body));
        let radius = radii.fold(0.0, f32::max);
        (radius > agent.radius + SLACK).then(|| {
            format!(
                "Its body's collider has a radius of {radius:.2} m, and the type \"{}\" of {:.2} m, so it will catch on \
                 walls. Narrow the collider, or bake a wider type.",
                agent.name, agent.radius
            )
        })
    }
}

/// How far a collision shape reaches from the body's origin, as seen from above.
fn reach(collider: &Gd<Node3D>, body: &Gd<Node3D>) -> Option<f32> {
    if !collider.is_class("CollisionShape3D") || property(collider, "disabled")? {
        return None;
    }
    let shape: Gd<Resource> = property(collider, "shape")?;
    let pose = Transform3D::new(body.get_global_basis(), Vector3::ZERO) * collider.get_transform();
    let level = |vector: Vector3| vector.x.hypot(vector.z);
    if let Some(radius) = property::<f32>(&shape, "radius") {
        let half_height = property::<f32>(&shape, "height").unwrap_or(0.0) / 2.0;
        let across = level(pose.basis.col_a()).max(level(pose.basis.col_c()));
        return Some(level(pose.origin) + (radius * across).max(half_height * level(pose.basis.col_b())));
    }
    let corners = shape_triangles(&shape)?.into_iter().flatten();
    corners.map(|corner| level(pose * Vector3::from_array(corner))).reduce(f32::max)
}
