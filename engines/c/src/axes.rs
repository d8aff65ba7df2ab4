//! Axes

use bytemuck::CheckedBitPattern;
use navbake_runtime::Pose;

use crate::results::{Failure, Outcome};
use crate::values::{NB_AUTO, NbBox, NbPose, NbQuat, NbVec3};

/// One of the six directions along the game's axes.
#[repr(i32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, CheckedBitPattern)]
#[allow(missing_docs)]
pub enum NbAxis {
    PlusX = 0,
    MinusX = 1,
    PlusY = 2,
    MinusY = 3,
    PlusZ = 4,
    MinusZ = 5,
}

/// How a map lies in the game. A map is like a glTF file: Y up, right-handed and in metres. That is the default.
///
/// Say where each of its axes points in the game. The handedness follows from that.
///
///     The game                                       x        y       z        units_per_metre
///     Y up, right-handed                             PLUS_X   PLUS_Y  PLUS_Z   1
///     Z up, right-handed, as Blender exports         PLUS_X   PLUS_Z  MINUS_Y  1
///     Y up, left-handed, with X mirrored on import   MINUS_X  PLUS_Y  PLUS_Z   1
///     Z up, left-handed, with Y and Z swapped, in cm PLUS_X   PLUS_Z  PLUS_Y   100
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NbAxes {
    /// Where the map's +X points.
    pub x: NbAxis,
    /// Where the map's +Y points: up.
    pub y: NbAxis,
    /// Where the map's +Z points.
    pub z: NbAxis,
    /// How many of the game's units make a metre, from 0.000001 to 1000000.
    pub units_per_metre: f32,
}

impl Default for NbAxes {
    fn default() -> Self {
        Self { x: NbAxis::PlusX, y: NbAxis::PlusY, z: NbAxis::PlusZ, units_per_metre: 1.0 }
    }
}

/// Checked axes. What goes *in* is the game's and becomes the map's, and what goes *out* is the reverse.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    /// For each of the map's axes: which of the game's it runs along, and 1 or -1.
    along: [usize; 3],
    signs: [f32; 3],
    /// -1 if the game is left-handed, or else 1.
    handedness: f32,
    units_per_metre: f32,
}

impl Frame {
    pub(crate) const NATIVE: Self =
        Self { along: [0, 1, 2], signs: [1.0; 3], handedness: 1.0, units_per_metre: 1.0 };

    pub(crate) fn new(axes: NbAxes) -> Outcome<Self> {
        let directions = [axes.x, axes.y, axes.z].map(|axis| axis as usize);
        let along = directions.map(|direction| direction / 2);
        let signs = directions.map(|direction| if direction % 2 == 0 { 1.0 } else { -1.0 });
        if (0..3).any(|axis| !along.contains(&axis)) {
            return Err(Failure::invalid("`axes` must name each of X, Y and Z once"));
        }
        if !(1e-6..=1e6).contains(&axes.units_per_metre) {
            return Err(Failure::invalid("`units_per_metre` must be from 0.000001 to 1000000"));
        }
        let order = if along[1] == (along[0] + 1) % 3 { 1.0 } else { -1.0 };
        let handedness = order * signs.iter().product::<f32>();
        Ok(Self { along, signs, handedness, units_per_metre: axes.units_per_metre })
    }

    /// Adding 0 turns -0 into 0, so that mirrored input gives the bytes that native input does.
    pub(crate) fn direction_in(&self, direction: NbVec3) -> [f32; 3] {
        let direction = <[f32; 3]>::from(direction);
        [0, 1, 2].map(|axis| direction[self.along[axis]] * self.signs[axis] + 0.0)
    }

    pub(crate) fn direction_out(&self, direction: [f32; 3]) -> NbVec3 {
        let mut turned = [0.0; 3];
        for axis in 0..3 {
            turned[self.along[axis]] = direction[axis] * self.signs[axis] + 0.0;
        }
        turned.into()
    }

    /// Also for a velocity.
    pub(crate) fn point_in(&self, point: NbVec3) -> [f32; 3] {
        self.direction_in(point).map(|length| self.length_in(length))
    }

    pub(crate) fn point_out(&self, point: [f32; 3]) -> NbVec3 {
        self.direction_out(point.map(|length| self.length_out(length)))
    }

    /// The sides of a box, which no mirror makes negative.
    pub(crate) fn size_in(&self, size: NbVec3) -> [f32; 3] {
        Self { signs: [1.0; 3], ..*self }.point_in(size)
    }

    /// Also for a speed, an acceleration or a cost.
    pub(crate) fn length_in(&self, length: f32) -> f32 {
        length / self.units_per_metre
    }

    pub(crate) fn length_out(&self, length: f32) -> f32 {
        length * self.units_per_metre
    }

    /// A length that must not be negative.
    pub(crate) fn checked_in(&self, length: f32, name: &str) -> Outcome<f32> {
        if length >= 0.0 {
            Ok(self.length_in(length))
        } else {
            Err(Failure::invalid(format_args!("`{name}` must be 0 or more, not {length}")))
        }
    }

    /// The same, or `None` for [`NB_AUTO`].
    pub(crate) fn optional_in(&self, length: f32, name: &str) -> Outcome<Option<f32>> {
        (length != NB_AUTO).then(|| self.checked_in(length, name)).transpose()
    }

    /// The same axes, for what is counted in steps.
    pub(crate) fn unscaled(&self) -> Self {
        Self { units_per_metre: 1.0, ..*self }
    }

    pub(crate) fn units_per_metre(&self) -> f64 {
        self.units_per_metre.into()
    }

    /// A mirror swaps the least and the greatest. A box that is inside out stays so.
    pub(crate) fn box_in(&self, bounds: NbBox) -> [[f32; 3]; 2] {
        self.with_mirrored_ends_swapped([self.point_in(bounds.min), self.point_in(bounds.max)])
    }

    pub(crate) fn box_out(&self, bounds: [[f32; 3]; 2]) -> NbBox {
        let [min, max] = self.with_mirrored_ends_swapped(bounds).map(|corner| self.point_out(corner));
        NbBox { min, max }
    }

    fn with_mirrored_ends_swapped(&self, [mut min, mut max]: [[f32; 3]; 2]) -> [[f32; 3]; 2] {
        for axis in (0..3).filter(|&axis| self.signs[axis] < 0.0) {
            std::mem::swap(&mut min[axis], &mut max[axis]);
        }
        [min, max]
    }

    /// In a mirror, a rotation turns the other way about its mirrored axis.
    pub(crate) fn pose_in(&self, pose: NbPose) -> Pose {
        let NbQuat { x, y, z, w } = pose.rotation;
        let [x, y, z] = self.direction_in([x, y, z].map(|part| part * self.handedness).into());
        Pose::new(self.point_in(pose.position), [x, y, z, w])
    }

    pub(crate) fn pose_out(&self, pose: Pose) -> NbPose {
        let [x, y, z, w] = pose.rotation;
        let NbVec3 { x, y, z } = self.direction_out([x, y, z].map(|part| part * self.handedness));
        NbPose { position: self.point_out(pose.position), rotation: NbQuat { x, y, z, w } }
    }

    /// Keeps a triangle's front, which a mirror would make its back.
    pub(crate) fn triangle_in(&self, [a, b, c]: [u32; 3]) -> [u32; 3] {
        if self.handedness < 0.0 { [a, c, b] } else { [a, b, c] }
    }

    /// Takes the images of the game's three axes, and gives those of the map's.
    #[cfg(feature = "bake")]
    pub(crate) fn columns_in(&self, columns: [NbVec3; 3]) -> [[f32; 3]; 3] {
        let column = |axis: usize| self.direction_in(columns[self.along[axis]]);
        [0, 1, 2].map(|axis| column(axis).map(|part| part * self.signs[axis] + 0.0))
    }
}
