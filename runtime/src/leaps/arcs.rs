//! Finds where the floor ends, and proves that a body can get from there to a landing.
//!
//! The body is an upright cylinder. It moves level at the height of the higher end, and straight up or down at
//! the lower one. A jump adds a hump to the level part.
//!
//! ```text
//!   drop or climb        jump
//!                            . - - .
//!   A - - - +            A '         ' +
//!   ####    |            ###           B
//!   ####    B            ###         ####
//!   ###########
//! ```
//!
//! As when it walks, its lowest step's worth may brush the ground.

use glam::{DVec2, DVec3, Vec3Swizzles};
use navbake_core::grid::{MARGIN, voxel_of};

use super::footholds::{Foothold, Terrain};
use super::limits::Limits;
use super::voxels::Voxels;
use crate::space::column_of;

/// The height of a jump's hump, as a share of its length in plan.
const HUMP: f64 = 1.0 / 8.0;
/// The hump is tested in this many parts, each as high as its highest point. It is even.
const HUMP_PARTS: u32 = 8;
/// Whatever stands above this share of the walker's height is no ground that it could walk onto.
const CHEST: f64 = 0.75;
/// A brink leaves this much beside the body if it can, since a leap from it may be a little askew.
const ELBOW_ROOM: f64 = 0.5;
/// The floor's gradient is measured over this distance.
const BASELINE: f64 = 0.2;
/// An edge is found by halving an interval until it is this short.
const PRECISION: f64 = 0.125;
/// Voxels can make a floor seem this much longer, along an oblique line.
const OVERSTATED: f64 = 2.5;

/// A foothold from which the way ahead is clear until the floor ends.
#[derive(Clone, Copy)]
pub struct Brink {
    pub foothold: Foothold,
    pub outwards: DVec2,
    /// How far ahead the floor ends, to within a voxel or two.
    pub lip: f64,
    /// False if something solid but not walkable goes on at the floor's level, such as water.
    pub falls_away: bool,
    /// How much the floor rises for each voxel ahead.
    gradient: f64,
    /// The height of the feet at the lip, or at the foothold if that is higher.
    top: f64,
    /// The lowest voxel that the body needs to be empty as it goes out.
    underside: i32,
}

pub struct Arcs<'a> {
    terrain: Terrain<'a>,
    limits: Limits,
    voxels: Voxels<'a>,
}

fn voxel_at(height: f64) -> i32 {
    voxel_of(DVec3::splat(height)).y
}

impl<'a> Arcs<'a> {
    pub fn new(terrain: Terrain<'a>, limits: Limits) -> Self {
        Self { terrain, limits, voxels: Voxels::new(terrain.space.solids()) }
    }

    /// `None` if a wall or a railing comes first, or the floor goes on.
    pub fn brink(&mut self, foothold: Foothold, outwards: DVec2) -> Option<Brink> {
        let (limits, feet) = (self.limits, foothold.point);
        let ahead = |distance: f64| feet.xz() + outwards * distance;
        let head = self.over_head(feet.y);
        // Most outer edges are at walls, and this finds them soonest.
        let wall = [feet.xz(), ahead(limits.radius + 1.5)];
        if !self.voxels.is_sweep_clear(wall, MARGIN, [voxel_at(feet.y + CHEST * limits.height), head]) {
            return None;
        }
        let gradient = self.gradient(&foothold, outwards);
        let mut brink =
            Brink { foothold, outwards, lip: 0.0, falls_away: true, gradient, top: 0.0, underside: 0 };
        let sag = (limits.step / 2.0).clamp(2.0 * MARGIN, 1.0);
        let lip = (1..=limits.longest_rim() as i32 + 1).map(f64::from).find(|&distance| {
            self.voxels.is_column_clear(ahead(distance), [voxel_at(feet.y + gradient * distance - sag), head])
        });
        brink.falls_away = lip.is_some();
        brink.lip = match lip {
            Some(lip) => lip,
            None if limits.jump > 0.0 && !self.bears(&brink, outwards, limits.longest_rim()) => {
                self.edge(&brink, outwards)
            }
            None => return None,
        };
        let rise = (gradient * brink.lip).max(0.0);
        brink.top = feet.y + rise;
        brink.underside = self.underside(feet, rise)?;
        let heights = [brink.underside, self.over_head(brink.top)];
        self.voxels.is_sweep_clear([feet.xz(), ahead(brink.lip)], MARGIN, heights).then_some(brink)
    }

    /// Whether the polygons end just ahead of a foothold. In the middle of a floor they do not.
    pub fn may_have_edge(&self, foothold: &Foothold, ahead: DVec2) -> bool {
        let Terrain { space, gait, .. } = &self.terrain;
        let column = column_of(foothold.point.xz() + ahead * (self.limits.rim() - 1.0));
        space.stand_between(gait, column, foothold.base, foothold.base + gait.band).is_none()
    }

    /// The same brink, or one a little to the side if the body is clear of a post or a jamb only there.
    pub fn with_elbow_room(&mut self, brink: Brink) -> Brink {
        let (feet, radius) = (brink.foothold.point.xz(), self.limits.radius + ELBOW_ROOM);
        let heights = [brink.underside, self.over_head(brink.top)];
        let offsets = (1..=self.limits.sidestep() as i32).flat_map(|count| [count, -count]);
        let mut places =
            [0].into_iter().chain(offsets).map(|by| feet + brink.outwards.perp() * f64::from(by));
        let place = places
            .find(|&at| self.voxels.is_sweep_clear([at, at + brink.outwards * brink.lip], radius, heights));
        let moved =
            place.filter(|&at| at != feet).and_then(|at| self.terrain.foothold_near(at, brink.foothold.base));
        let moved = moved.filter(|to| to.point.xz().distance(feet) < self.limits.sidestep() + 1.0);
        moved.and_then(|to| self.brink(to, brink.outwards)).unwrap_or(brink)
    }

    /// Whether a point on the floor is at the foot of a brink, and not across a gap from it.
    pub fn is_at_foot(&mut self, brink: &Brink, foot: DVec3) -> bool {
        let (start, limits) = (brink.foothold.point, &self.limits);
        let (fall, forward) = (start.y - foot.y, brink.outwards.dot((foot - start).xz()));
        if forward - brink.lip <= limits.outreach(0.0) {
            return true;
        }
        // Farther out, a face must lean towards it, with no ground on it to land on first.
        let (Terrain { space, gait, .. }, run) = (&self.terrain, forward - brink.lip - limits.rim());
        let bands = [voxel_at(foot.y) + gait.band, voxel_at(start.y) + gait.band];
        forward - brink.lip <= limits.outreach(fall)
            && [0.25, 0.5, 0.75].into_iter().all(|share| {
                let point = start.xz().lerp(foot.xz(), (brink.lip + share * run) / forward);
                let lowest = voxel_at(foot.y + fall * (1.0 - share) / 2.0) + 1;
                !self.voxels.is_column_clear(point, [lowest, brink.underside])
                    && space.stand_between(gait, column_of(point), bands[0], bands[1]).is_none()
            })
    }

    /// Whether the body gets out over the lip and down to a point, and so also up and in.
    pub fn is_descent_clear(&mut self, brink: &Brink, foot: DVec3) -> bool {
        let (out, head) = ([brink.foothold.point.xz(), foot.xz()], self.over_head(brink.top));
        self.is_shaft_clear(foot, head)
            && self.voxels.is_sweep_clear(out, self.limits.radius, [brink.underside, head])
    }

    /// Whether the gap between two brinks that face each other is within the limit.
    pub fn is_gap_narrow(&self, near: &Brink, far: &Brink) -> bool {
        let length = near.foothold.point.xz().distance(far.foothold.point.xz());
        let gap = || length - self.edge(near, -far.outwards) - self.edge(far, far.outwards);
        length <= self.limits.jump || gap() <= self.limits.jump + PRECISION
    }

    pub fn is_jump_clear(&mut self, near: &Brink, far: &Brink) -> bool {
        let [from, to] = [near, far].map(|brink| brink.foothold.point);
        let (top, radius) = (near.top.max(far.top), self.limits.radius);
        let (line, head) = ([from.xz(), to.xz()], self.over_head(top));
        let hump = HUMP * from.xz().distance(to.xz());
        let highest = self.over_head(top + hump);
        // Nothing is known of the solids above the extent.
        if highest > self.terrain.space.layout.extent.max.y
            || !self.voxels.is_sweep_clear(line, radius, [near.underside.max(far.underside), head])
            || !self.is_shaft_clear(if from.y < to.y { from } else { to }, head)
        {
            return false;
        }
        self.voxels.is_sweep_clear(line, radius, [head, highest])
            || (0..HUMP_PARTS).all(|part| {
                let shares = [part, part + 1].map(|end| f64::from(end) / f64::from(HUMP_PARTS));
                let [first, second] = shares.map(|share| 4.0 * hump * share * (1.0 - share));
                let heights = [head, self.over_head(top + first.max(second))];
                self.voxels.is_sweep_clear(shares.map(|share| line[0].lerp(line[1], share)), radius, heights)
            })
    }

    /// The walker fits at `foot`, so only what is higher up needs a test.
    fn is_shaft_clear(&mut self, foot: DVec3, head: i32) -> bool {
        let chest = voxel_at(foot.y + CHEST * self.limits.height).max(voxel_at(foot.y + MARGIN) + 1);
        self.voxels.is_sweep_clear([foot.xz(); 2], self.limits.radius, [chest, head])
    }

    /// The first voxel that is wholly above a body with its feet at this height.
    fn over_head(&self, feet: f64) -> i32 {
        voxel_at(feet + self.limits.height) + 1
    }

    /// It is 0 at the edge of a stair.
    fn gradient(&self, foothold: &Foothold, outwards: DVec2) -> f64 {
        let Terrain { space, gait, .. } = &self.terrain;
        let behind = space.floor_height(gait, foothold.point.xz() - outwards * BASELINE, foothold.base);
        let gradient = (foothold.point.y - behind) / BASELINE;
        if gradient.abs() <= f64::from(gait.steepest).min(2.0) + 0.05 { gradient } else { 0.0 }
    }

    /// The lowest voxel that a body needs to be empty, as it leaves some feet for a lip that is `rise` higher.
    ///
    /// That is a step over the lip. On a slope or on stairs, it is also over the ground within the radius.
    fn underside(&mut self, feet: DVec3, rise: f64) -> Option<i32> {
        let (Limits { radius, height, step, .. }, flat) = (self.limits, voxel_at(feet.y + 2.0 * MARGIN) + 1);
        let chest = voxel_at(feet.y + CHEST * height).max(flat);
        let clear =
            (flat..=chest).find(|&y| self.voxels.is_sweep_clear([feet.xz(); 2], radius, [y, chest + 1]))?;
        let over_ground =
            if clear == flat { flat } else { clear + 1 + voxel_at(rise - radius.min(rise) / 2.0) };
        Some(over_ground.max(voxel_at(feet.y + rise + step)).min(chest.max(voxel_at(feet.y + rise) + 2)))
    }

    /// How far the floor goes on from a brink along a unit vector, by its facets. It is never too far.
    fn edge(&self, brink: &Brink, way: DVec2) -> f64 {
        let (mut inside, mut outside) = (0.0, self.limits.longest_rim());
        if brink.falls_away {
            // Beyond a narrow gap the floor comes back, so the search must stop short of that.
            outside = outside.min(brink.lip / way.dot(brink.outwards).max(0.5));
            inside = Some(outside - OVERSTATED)
                .filter(|&at| at > 0.0 && self.bears(brink, way, at))
                .unwrap_or(0.0);
        }
        while outside - inside > PRECISION {
            let middle = inside.midpoint(outside);
            if self.bears(brink, way, middle) { inside = middle } else { outside = middle }
        }
        inside
    }

    /// Whether there is a floor within a step of a brink's, this far along a unit vector.
    fn bears(&self, brink: &Brink, way: DVec2, distance: f64) -> bool {
        let (feet, leeway) = (brink.foothold.point, self.limits.step.max(1.0));
        let (point, height) = (feet.xz() + way * distance, feet.y + brink.gradient * distance + leeway);
        let solids = self.terrain.space.solids();
        let surface =
            solids.surface_under(self.terrain.gait, DVec3::new(point.x, height, point.y), 2.0 * leeway);
        surface.is_some_and(|surface| surface.is_floor)
    }
}
