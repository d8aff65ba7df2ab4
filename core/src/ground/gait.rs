//! A walker's measures in voxels, and all that follows from them.

use glam::IVec3;
use navbake_formats::records;

use super::facets::FacetExt;
use crate::grid::MARGIN;

/// The tallest walker, in voxels.
pub const MAX_HEIGHT: i32 = 256;
/// The highest step, in voxels.
pub const MAX_STEP: i32 = 20;
/// The widest square of a walker's lattice, in voxels.
pub const MAX_SQUARE: u32 = 64;

/// The highest band, in voxels. Three of them then fit in one word.
const MAX_BAND: i32 = 22;
/// Bands start at multiples of at most this, so that a slope has few of them.
const COARSEST_GRAIN: i32 = 8;
/// Ground that is steeper than this gradient, about 76 degrees, is climbed only as steps are.
const STEEPEST_RAMP: f64 = 4.0;
/// The shallowest tread that is sure to be climbed, and the depth under which a ledge is none, in metres.
const TREAD: [f64; 2] = [0.2, 0.15];
/// Rough ground is judged by its mean slope over this many metres each way, but at most this many columns.
const BASELINE: f64 = 0.5;
const MAX_BASELINE: i32 = 6;
/// A steep face that is lower than a step is stepped over, if it is at most this many columns deep.
const MAX_BANK: i32 = 6;

/// How a walker meets the ground.
#[derive(Debug, Clone, Copy)]
pub struct Gait {
    /// Less the margin of surfaces, which pays for 0.3 / 0.1 being a hair over 3.
    pub radius: f32,
    pub height: f32,
    pub step: f32,
    /// The steepest gradient. Infinite for no limit.
    pub steepest: f32,
    /// The width of a square of its lattice.
    pub square: i32,
    /// The most that the tops of two joined columns differ, in whole voxels.
    pub climb: i32,
    /// A floor is stored as a *band* of free voxels. That starts at the multiple of `grain` at or under its
    /// feet and is `band` voxels high, so the bands of joined columns overlap, and those of storeys do not.
    pub grain: i32,
    pub band: i32,
    /// Set for a map of format 1. That must keep every way that a real body could take, though its voxels
    /// overstate the walls, so it gets the benefit of the doubt on narrow floors and steep ones.
    pub(crate) is_lenient: bool,
    /// The most columns of empty air that it strides over, and of air and steep ground together.
    pub(super) gap: i32,
    pub(super) bank: i32,
    /// The fewest columns between two risers that bear it.
    pub(super) tread: i32,
    pub(super) baseline: i32,
    /// How far around a block, and how far above and below its floors, the ground is looked at.
    pub(super) margin: i32,
    pub(super) rise: i32,
    /// How many voxels above its highest floor a window holds.
    pub(super) headroom: i32,
    /// A top with fewer empty voxels over it has no headroom, though its floor can lie two voxels under it.
    pub(super) least_room: usize,
}

impl Gait {
    /// `None` if a measure is out of range. The radius must have been checked.
    pub fn new(agent: &records::Agent, voxel_size: f64) -> Option<Self> {
        let voxels = |metres: f32| f64::from(metres) / voxel_size;
        let radius = (voxels(agent.radius) - MARGIN).max(0.0);
        let height = voxels(agent.height) - MARGIN / 2.0;
        let step = voxels(agent.step) + MARGIN / 2.0;
        let valid = (0.0..=MAX_HEIGHT.into()).contains(&height.ceil())
            && (0.0..=MAX_STEP.into()).contains(&step.floor())
            && (0.0..=agent.height / 2.0).contains(&agent.step)
            && (0.0..=90.0).contains(&agent.slope)
            && (1..=MAX_SQUARE).contains(&agent.cell);
        if !valid {
            return None;
        }
        let steepest = if agent.slope < 90.0 { tangent(agent.slope.into()) } else { f64::INFINITY };

        // Two floors of one column are at least this far apart, and their bands must not touch.
        let pitch = (height + MARGIN) as i32;
        let wanted = (step + steepest.min(STEEPEST_RAMP) - MARGIN).ceil() as i32;
        let climb = wanted.min(pitch - 2).clamp(i32::from(agent.step > 0.0), MAX_BAND - 1);
        // With no radius, ground that is not joined can lie side by side, and only exact bands keep it apart.
        let mut grain = if radius > 0.0 { COARSEST_GRAIN } else { 1 };
        while grain > 1 && (grain + climb >= pitch / grain * grain || grain + climb > MAX_BAND) {
            grain /= 2;
        }

        // Voxels narrow a gap by a column or two, and an oblique one is up to √2 as long along an axis.
        let gap = (radius - 1.0).max(radius * std::f64::consts::SQRT_2 - 2.0).ceil().max(0.0) as i32;
        let bank = gap.max(((step - MARGIN) / steepest).ceil().clamp(0.0, MAX_BANK.into()) as i32);
        let baseline =
            if steepest.is_finite() { ((BASELINE / voxel_size) as i32).clamp(2, MAX_BASELINE) } else { 0 };
        let columns = radius.ceil() as i32;
        Some(Self {
            radius: radius as f32,
            height: height as f32,
            step: step as f32,
            steepest: steepest as f32,
            square: agent.cell as i32,
            climb,
            grain,
            band: grain + climb,
            is_lenient: false,
            gap,
            bank,
            tread: (TREAD[0] / voxel_size + MARGIN).min((TREAD[1] / voxel_size).ceil()).min(MAX_BANK.into())
                as i32,
            baseline,
            margin: columns + bank + baseline.min(3) + 2,
            rise: 2 * climb + columns + 1,
            headroom: (height.ceil() as i32).max(1) + climb,
            least_room: (height as usize).saturating_sub(1).max(1),
        })
    }

    /// The square of the steepest gradient. A slope of exactly the limit passes, whatever the rounding.
    #[inline]
    pub(super) fn squared_limit(&self) -> f32 {
        (self.steepest * self.steepest + 1e-3).min(f32::MAX)
    }

    /// Whether a facet bears walkers, and is not too steep for this one.
    #[inline]
    pub fn can_stand_on(&self, facet: &records::Facet) -> bool {
        let [x, z] = facet.slope;
        facet.bears_walkers() && x * x + z * z <= self.squared_limit()
    }

    /// The lowest voxel of the band of a floor whose feet are in this voxel.
    #[inline]
    pub fn base_of(&self, feet: i32) -> i32 {
        feet & !(self.grain - 1)
    }

    /// Two bands of one column start at least this far apart.
    pub fn pitch(&self) -> i32 {
        self.base_of(self.band + self.grain)
    }

    /// The lowest feet, relative to a block, whose band is partly in it.
    pub fn lowest_feet(&self) -> i32 {
        self.base_of(self.grain - self.band)
    }

    /// The heights of the solids that the ground around these tops depends on.
    pub fn heights_read(&self, [lowest, highest]: [i32; 2]) -> [i32; 2] {
        [lowest - self.rise - 1, highest + self.rise + self.headroom]
    }

    /// How far below and how far above itself, on each axis, a solid voxel changes the free space.
    pub fn influence(&self) -> [IVec3; 2] {
        let [under, over] = self.heights_read([self.lowest_feet(), self.grain - 1]);
        [IVec3::splat(self.margin).with_y(over), IVec3::splat(self.margin).with_y(-under)]
    }
}

/// Of an angle below 90°, by Taylor series, since trigonometry differs between platforms.
fn tangent(degrees: f64) -> f64 {
    let angle = degrees.to_radians();
    let terms = (1..=12).rev().map(|n| f64::from(2 * n * (2 * n - 1)));
    let cosine = terms.fold(1.0, |rest, divisor| 1.0 - rest * angle * angle / divisor);
    ((cosine * cosine).recip() - 1.0).max(0.0).sqrt()
}
