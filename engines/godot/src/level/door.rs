//! Keeps a door's node and its state in the map alike, whichever of the two the game changes.

use godot::classes::node::ProcessMode;
use godot::prelude::*;
use navbake_bake::open_angle_in_degrees;

use super::tags::{setting, wrapped_child};
use crate::engine::Frame;

/// A leaf is open once it has gone this share of its way.
const OPEN_SHARE: f32 = 0.8;
/// The same for a leaf with no known open pose, as a [`gap`]: half a metre, or 30°.
const OPEN_GAP: f32 = 0.5;
/// A smaller gap between two ticks is no motion.
const LEAST_MOTION: f32 = 0.001;
/// A leaf has come to rest after this many seconds. An animation may skip some physics ticks.
const REST_SECONDS: f32 = 0.1;

/// How far apart two poses put a leaf that is a metre wide.
fn gap(one: Transform3D, other: Transform3D) -> f32 {
    let axes = one.basis.to_cols().into_iter().zip(other.basis.to_cols());
    let turns = axes.map(|(one, other)| one.normalized_or_zero().distance_to(other.normalized_or_zero()));
    one.origin.distance_to(other.origin) + turns.fold(0.0, f32::max)
}

/// How a leaf opens: its `open_angle` and `open_offset`.
pub struct Hinge {
    radians: f32,
    offset: Vector3,
}

impl Hinge {
    pub fn of(node: &Node) -> Result<Option<Self>, String> {
        // A prefab's own opening wins over that of the node that places it.
        if let Some(prefab) = wrapped_child(node)
            && let Some(hinge) = Self::of(&prefab)?
        {
            return Ok(Some(hinge));
        }
        let (angle, offset) = (setting(node, "open_angle"), setting(node, "open_offset"));
        if angle.is_none() && offset.is_none() {
            return Ok(None);
        }
        let degrees = angle.map_or(Some(0.0), |angle| angle.try_to_relaxed::<f32>().ok());
        match (degrees, offset.map_or(Some(Vector3::ZERO), |offset| vector(&offset))) {
            (Some(degrees), Some(offset)) if degrees.is_finite() && offset.is_finite() => {
                Ok(Some(Self { radians: open_angle_in_degrees(degrees.into()).to_radians() as f32, offset }))
            }
            _ => Err(format!(
                "\"{}\" needs a number as its open_angle, and a Vector3 as its open_offset",
                node.get_name()
            )),
        }
    }

    /// The motion that takes a leaf from `closed` to `share` of its way. Scale changes neither angle nor distance.
    pub fn motion(&self, closed: Transform3D, share: f32) -> Transform3D {
        if closed.basis.determinant() == 0.0 || !closed.is_finite() {
            return Transform3D::IDENTITY;
        }
        let axes = closed.orthonormalized();
        let swing =
            Transform3D::new(Basis::from_axis_angle(Vector3::UP, self.radians * share), self.offset * share);
        axes * swing * axes.affine_inverse()
    }
}

/// A `Vector3`, or glTF's list of three numbers.
fn vector(value: &Variant) -> Option<Vector3> {
    value.try_to().ok().or_else(|| {
        let parts = value.try_to_relaxed::<PackedFloat32Array>().ok()?;
        Some(Vector3::from_array(parts.as_slice().try_into().ok()?))
    })
}

/// A door's node. Its poses are in the map's coordinates.
pub struct Leaf {
    pub closed: Transform3D,
    hinge: Option<Hinge>,
    /// Its pose in the last tick, and the time left until it counts as resting there.
    seen: Transform3D,
    until_rest: Option<f32>,
    /// How far open it is, and the share of its way that it swings in a second.
    share: f32,
    swing: Option<f32>,
    /// What to give back to a leaf that was put away.
    process_mode: Option<ProcessMode>,
}

impl Leaf {
    pub fn new(closed: Transform3D, hinge: Option<Hinge>) -> Self {
        Self { closed, hinge, seen: closed, until_rest: None, share: 0.0, swing: None, process_mode: None }
    }

    pub fn is_open(&self) -> bool {
        self.share == 1.0 || self.process_mode.is_some()
    }

    /// Takes its poses into other coordinates.
    pub fn shift(&mut self, change: Transform3D) {
        self.closed = change * self.closed;
        self.seen = change * self.seen;
    }

    /// Starts to move the node. True if it is in place already.
    pub fn set_open(&mut self, node: &mut Gd<Node3D>, frame: &Frame, is_open: bool, seconds: f32) -> bool {
        self.until_rest = None;
        self.swing = None;
        if self.hinge.is_none() {
            self.put_away(node, is_open);
        } else if seconds > 0.0 && seconds.is_finite() {
            self.swing = Some(if is_open { 1.0 } else { -1.0 } / seconds);
        } else {
            self.pose(node, frame, f32::from(is_open));
        }
        self.swing.is_none()
    }

    /// Whether the door is open, if this tick tells. One that is still on its way is closed.
    pub fn tick(&mut self, node: &mut Gd<Node3D>, frame: &Frame, seconds: f32) -> Option<bool> {
        if let Some(rate) = self.swing {
            self.pose(node, frame, (self.share + rate * seconds).clamp(0.0, 1.0));
            if self.share == 0.0 || self.share == 1.0 {
                self.swing = None;
            }
            return Some(self.share == 1.0);
        }
        let now = frame.map_transform(node);
        if gap(now, self.seen) > LEAST_MOTION {
            self.seen = now;
            self.until_rest = Some(REST_SECONDS);
            self.share = f32::from(self.looks_open());
            return (!self.looks_open()).then_some(false);
        }
        self.until_rest = Some(self.until_rest? - seconds).filter(|left| *left > 0.0);
        self.until_rest.is_none().then(|| self.looks_open())
    }

    fn looks_open(&self) -> bool {
        let way =
            self.hinge.as_ref().map(|hinge| gap(hinge.motion(self.closed, 1.0) * self.closed, self.closed));
        gap(self.seen, self.closed) > way.map_or(OPEN_GAP, |way| way * OPEN_SHARE)
    }

    fn pose(&mut self, node: &mut Gd<Node3D>, frame: &Frame, share: f32) {
        if let Some(hinge) = &self.hinge {
            self.share = share;
            node.set_global_transform(frame.global_transform(hinge.motion(self.closed, share) * self.closed));
            self.seen = frame.map_transform(node);
        }
    }

    /// A leaf with no open pose is gone when open. Disabling it takes its bodies out of the physics.
    fn put_away(&mut self, node: &mut Gd<Node3D>, is_open: bool) {
        let mode = if is_open {
            self.process_mode.get_or_insert(node.get_process_mode());
            ProcessMode::DISABLED
        } else {
            let Some(mode) = self.process_mode.take() else { return };
            mode
        };
        // Deferred, since both tell the game's scripts.
        node.set_deferred("process_mode", &mode.to_variant());
        node.set_deferred("visible", &(!is_open).to_variant());
    }
}
