//! The true height of a walker's floor, from the facets.

use glam::{DVec2, DVec3, IVec2, IVec3, Vec2, Vec3Swizzles};
use navbake_core::grid::{BLOCK_SHIFT, MARGIN, voxel_of};
use navbake_core::ground::{ColumnRange, FacetExt, Gait};
use navbake_formats::records::Facet;

use super::stands::column_of;
use super::{Geometry, Owner, Solids};

/// Over a gap, the floor is that of a facet within this many voxels. No tread is this shallow at 0.1 m.
const BESIDE_GAP: f32 = 1.9;
/// A floor lies at most this many voxels under the top of its column, on a slope.
const UNDER_TOP: f32 = 2.5;

/// What a point lies over.
#[derive(Clone, Copy)]
pub struct Surface {
    pub height: f64,
    /// Whether a walker could stand on it, given room.
    pub is_floor: bool,
}

/// The heights, relative to a block, between which the floor of a band lies.
#[inline]
fn heights_of_band(gait: &Gait, base: i32, block_y: i32) -> [f32; 2] {
    let base = (base - (block_y << BLOCK_SHIFT)) as f32;
    [base - gait.step - UNDER_TOP, base + gait.grain as f32]
}

/// The blocks along y in which the floor of a band can lie, highest first.
#[inline]
fn blocks_of_band(gait: &Gait, base: i32) -> impl Iterator<Item = i32> + use<> {
    ((base - gait.step as i32 - 3) >> BLOCK_SHIFT..(base >> BLOCK_SHIFT) + 1).rev()
}

/// Of its plane, but no higher or lower than its triangle gets.
#[inline(always)]
fn height_on(facet: &Facet, point: Vec2) -> f32 {
    let [least, greatest] = facet.height_range();
    facet.height_at(point).max(least).min(greatest)
}

impl Solids<'_> {
    /// Whether a hole has taken away the voxel that a facet of the static geometry lies in.
    pub fn is_carved(&self, owner: Owner, point: DVec3) -> bool {
        owner == Owner::Static
            && self.has_bare_voxels(voxel_of(point) >> BLOCK_SHIFT)
            && self.owner(voxel_of(point)).is_none()
    }

    /// The highest empty voxel of a column, from `low` up to `high`, that lies on a solid other than a leaf.
    fn top_between(&self, column: IVec2, low: i32, high: i32) -> Option<i32> {
        let is_solid =
            |y: i32| !matches!(self.owner(IVec3::new(column.x, y, column.y)), None | Some(Owner::Leaf(_)));
        (low..high).rev().find(|&y| is_solid(y - 1) && !is_solid(y))
    }

    /// The highest surface at a point or at most `fall` under it, whether or not a walker has room there.
    pub fn surface_under(&self, gait: &Gait, point: DVec3, fall: f64) -> Option<Surface> {
        let voxel = voxel_of(point);
        let lowest = (voxel.y - fall as i32 - 1).max(self.directory.layout.extent.min.y);
        let mut has_facets = false;
        for y in (lowest >> BLOCK_SHIFT..((voxel.y + 1) >> BLOCK_SHIFT) + 1).rev() {
            let origin = (voxel >> BLOCK_SHIFT).with_y(y) << BLOCK_SHIFT;
            let local = (point - origin.as_dvec3()).as_vec3();
            let column = ColumnRange::new((voxel - origin).xz(), (voxel - origin).xz());
            let mut best: Option<Surface> = None;
            self.for_each(origin >> BLOCK_SHIFT, |owner, bricks| {
                has_facets |= !bricks.facets.is_empty();
                for facet in bricks.facets.iter().filter(|facet| column.meets(facet)) {
                    let height = f64::from(height_on(facet, local.xz())) + f64::from(origin.y);
                    if facet.distance_outside(local.xz()) <= 0.0
                        && (point.y - fall..=point.y).contains(&height)
                        && height >= f64::from(origin.y - 1)
                        && best.is_none_or(|best| height > best.height)
                        && !self.is_carved(owner, point.with_y(height))
                    {
                        best = Some(Surface { height, is_floor: gait.can_stand_on(facet) });
                    }
                }
            });
            if best.is_some() {
                return best;
            }
        }
        let top = if has_facets { None } else { self.top_between(voxel.xz(), lowest + 1, voxel.y + 2) };
        top.map(|top| Surface { height: top.into(), is_floor: true })
    }
}

impl Geometry<'_> {
    /// The height of the floor at a point, as seen from above, whose column has a band with this base.
    pub fn floor_height(&self, gait: &Gait, point: DVec2, base: i32) -> f64 {
        let (solids, column) = (self.solids(), column_of(point));
        let mut block = IVec3::new(column.x, 0, column.y) >> BLOCK_SHIFT;
        let origin = block.xz() << BLOCK_SHIFT;
        let local = (point - origin.as_dvec2()).as_vec2();
        let [own, around] =
            [0, 2].map(|margin| ColumnRange::new(column - origin - margin, column - origin + margin));
        let near_limit = BESIDE_GAP.min(gait.radius * 0.75).max(1.0);
        // The highest facet that covers the point, and the highest that is near it.
        let (mut under, mut near, mut may_lack_facets) = (f64::NEG_INFINITY, f64::NEG_INFINITY, false);
        // How high any of those could rise within the point's column.
        let mut peak = f64::NEG_INFINITY;
        for y in blocks_of_band(gait, base) {
            block.y = y;
            let [low, high] = heights_of_band(gait, base, y);
            may_lack_facets |= solids.has_bare_voxels(block);
            solids.for_each(block, |owner, bricks| {
                around.for_each_meeting(bricks.facets, |facet| {
                    let height = height_on(facet, local);
                    let outside = facet.distance_outside(local);
                    if (height < low) | (height > high) | (outside > near_limit) {
                        return;
                    }
                    let height = f64::from(height) + f64::from(y << BLOCK_SHIFT);
                    if may_lack_facets
                        && outside <= 0.0
                        && solids.is_carved(owner, DVec3::new(point.x, height, point.y))
                    {
                        return;
                    }
                    peak = peak.max(height + f64::from(facet.slope[0].abs() + facet.slope[1].abs()));
                    if outside <= 0.0 && own.meets(facet) {
                        under = under.max(height);
                    } else if gait.can_stand_on(facet) {
                        near = near.max(height);
                    }
                });
            });
            // A steep facet can go on under its block, and be buried there.
            if under >= f64::from(y << BLOCK_SHIFT) {
                break;
            }
        }
        // A walker that strides over a gap is not on its bottom. In a wide one, no other facet is near.
        let mut height = if under.is_finite() { under } else { near };
        let is_near_higher = near - under > f64::from(gait.step);
        let is_under_band = under.max(near) < f64::from(base as f32 - UNDER_TOP);
        if under.is_finite() && (is_near_higher || is_under_band) && self.is_in_gap(gait, column, base, under)
        {
            height = if is_near_higher { near } else { self.height_beside(gait, column, base) };
        }
        if height.is_finite() && !may_lack_facets {
            return height;
        }
        // Capsules, the rims of holes and maps without facets have only their voxels.
        match solids.top_between(column, base, base + gait.grain).map(f64::from) {
            // No facet reaches its highest voxel, give or take the margin of surfaces.
            Some(top) if top - peak > 1.0 + 4.0 * MARGIN => top,
            _ if height.is_finite() => height,
            _ => self.height_beside(gait, column, base),
        }
    }

    /// Whether the ground on two opposite sides of a column is over a step higher than `bottom`.
    #[cold]
    fn is_in_gap(&self, gait: &Gait, column: IVec2, base: i32, bottom: f64) -> bool {
        let (solids, radius) = (self.solids(), gait.radius as i32 + 1);
        let over_step = voxel_of(DVec3::splat(bottom + f64::from(gait.step))).y + 1;
        let [low, high] = [over_step.max(base - gait.climb), base + gait.band];
        let side = |way: IVec2| {
            (1..=2 * radius).find(|&count| solids.top_between(column + way * count, low, high).is_some())
        };
        // Walls on both sides are farther off than the radius.
        [IVec2::X, IVec2::Y]
            .into_iter()
            .any(|way| side(way).zip(side(-way)).is_some_and(|(a, b)| a.min(b) <= radius))
    }

    /// The nearest top along x or z, for the middle of a wide gap.
    #[cold]
    fn height_beside(&self, gait: &Gait, column: IVec2, base: i32) -> f64 {
        let solids = self.solids();
        let offsets = (1..=gait.radius as i32 + 1)
            .flat_map(|count| [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|way| way * count));
        for beside in offsets.map(|offset| column + offset) {
            if let Some(top) = solids.top_between(beside, base - 1, base + gait.grain + 1) {
                let over = DVec3::new(f64::from(beside.x) + 0.5, top.into(), f64::from(beside.y) + 0.5);
                return solids
                    .surface_under(gait, over, UNDER_TOP.into())
                    .map_or(over.y, |surface| surface.height);
            }
        }
        base.into()
    }
}
