//! A part of the floor that is one plane, so that a walker within it needs no look at the facets.

use glam::{DVec2, IVec3, Vec2, Vec3A, Vec3Swizzles};
use navbake_core::grid::{BLOCK, BLOCK_SHIFT, voxel_of};
use navbake_core::ground::{FacetExt, Gait};
use navbake_formats::records::Facet;

use crate::space::OpenSpace;

/// Heights within this many voxels of each other are the same.
const SAME_HEIGHT: f32 = 1.0 / 64.0;
/// A floor reaches out over a gap by less than this many voxels.
const BRIDGE: f32 = 2.0;

/// In voxels.
#[derive(Clone, Copy, Default)]
pub struct Patch {
    centre: DVec2,
    height: f64,
    slope: Vec2,
    /// The half-planes of its facet, for an offset from the centre.
    edges: [Vec3A; 3],
    /// The centre within its block. A block knows only its own facets.
    local: Vec2,
    /// No other facet rises above it within this of the centre. 0 if nothing is known.
    radius: f32,
}

impl Patch {
    /// The patch around a point whose floor is at `height`.
    pub fn around(space: &OpenSpace, gait: &Gait, centre: DVec2, height: f64) -> Self {
        let (solids, voxel) = (space.solids(), voxel_of(centre.extend(height).xzy()));
        let column = voxel.xz() >> BLOCK_SHIFT;
        let local = (centre - (column << BLOCK_SHIFT).as_dvec2()).as_vec2();
        // It holds for a climb up or down from its centre, and facets matter up to a climb above that.
        let climb = gait.climb + 1;
        let blocks = || {
            let [low, high] = [voxel.y - climb, voxel.y + 2 * climb].map(|y| y >> BLOCK_SHIFT);
            (low..=high).map(|y| IVec3::new(column.x, y, column.y))
        };
        if blocks().any(|block| solids.has_bare_voxels(block)) {
            return Self::default();
        }
        // Each facet comes with `height` as its block measures it.
        let for_each_facet = |visit: &mut dyn FnMut(&[Facet], f32)| {
            for block in blocks() {
                let own = (height - f64::from(block.y << BLOCK_SHIFT)) as f32;
                solids.for_each(block, |_, bricks| visit(bricks.facets, own));
            }
        };
        let is_level = |facet: &Facet, own: f32| (facet.height_at(local) - own).abs() < SAME_HEIGHT;

        let mut under = None;
        for_each_facet(&mut |facets, own| {
            under = under.or_else(|| {
                facets
                    .iter()
                    .find(|facet| is_level(facet, own) && facet.distance_outside(local) < 0.0)
                    .copied()
            });
        });
        let Some(under) = under else { return Self::default() };
        let slope = Vec2::from(under.slope);
        // The run over which the plane falls by one voxel. It is infinite on a level floor.
        let run = slope.length().recip();
        let mut radius = climb as f32 * run;
        let fall = if run.is_finite() { climb as f32 } else { 0.0 };
        for_each_facet(&mut |facets, own| {
            for facet in facets {
                let [least, greatest] = facet.height_range();
                let stays_under = (own + SAME_HEIGHT - greatest) * run;
                let is_coplanar = facet.slope == under.slope && is_level(facet, own);
                if stays_under < radius && least <= own + 2.0 * climb as f32 && !is_coplanar {
                    // A floor that is over a step higher may be the side of a gap, which the walker strides over.
                    let may_bridge = greatest - own + fall > gait.step && gait.can_stand_on(facet);
                    let outside = facet.distance_outside(local) - if may_bridge { BRIDGE } else { 0.0 };
                    radius = radius.min(outside.max(stays_under).max(0.0));
                }
            }
        });
        let [along_x, along_z, offsets] = under.half_planes();
        let edges = [along_x, along_z, along_x * local.x + along_z * local.y + offsets];
        Self { centre, height, slope, edges, local, radius }
    }

    #[inline]
    pub fn height_at(&self, point: DVec2) -> Option<f64> {
        let (offset, [along_x, along_z, depths]) = ((point - self.centre).as_vec2(), self.edges);
        let local = self.local + offset;
        let is_within = offset.length_squared() < self.radius * self.radius
            && local.min_element() > 0.0
            && local.max_element() < BLOCK as f32
            && (along_x * offset.x + along_z * offset.y + depths).min_element() > 0.0;
        is_within.then(|| self.height + f64::from(self.slope.dot(offset)))
    }
}
