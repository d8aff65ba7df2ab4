//! A walker's polygons as regions.
//!
//! Among polygons of one rate, a step carries a [`Taut`] line, whose length gives its cost. Where the rate
//! changes the cheapest line bends, as light does, and where it bends depends on what comes after. So a few points
//! of that portal are tried, and the line starts anew from each.

use glam::{DVec2, DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};
use navbake_core::mesh::{CHUNK, CHUNK_SHIFT, UNITS};
use navbake_formats::records::{NONE, portal_flags};
use navbake_formats::run;

use super::Choices;
use super::beacons::Beacons;
use super::exits::{Exit, Exits};
use super::graph::{Around, Graph};
use super::taut::Taut;
use crate::query::{Hop, Spot};
use crate::search::route::Labels;
use crate::space::{OpenSpace, base_of, column_of};
use crate::walk::{Entry, entry_of};

/// Points on a portal between two rates are tried about this many voxels apart, and at most this many.
const SPACING: f32 = 10.0;
const MOST_CROSSINGS: u32 = 5;
/// The best of them is found to within this many voxels.
const PRECISION: f32 = 0.5;
/// A goal within this many voxels of a portal into a dearer area gets a point of its own there.
const NEAR: f32 = 20.0;

#[derive(Debug, Clone, Copy)]
pub struct Step {
    /// From the last point at which the line started anew, where it had cost `base`.
    pub line: Taut,
    pub base: f32,
    pub rate: f32,
    /// Where it best enters its polygon.
    pub entry: Vec2,
    /// Where the rate changes, how far from the left end of the portal to the right one it crosses.
    pub share: f32,
    /// The page of its chunk, its polygon there, and the slot of that one's label.
    pub page: u32,
    pub polygon: u32,
    slot: u32,
    /// The portal that it came by, among those of the last step's chunk, and that step's slot. [`NONE`] at a start.
    pub portal: u32,
    came_from: u32,
}

impl Step {
    #[inline(always)]
    pub fn cost_to(&self, point: Vec2) -> f32 {
        self.base + self.rate * self.line.length_to(point)
    }
}

#[derive(Default)]
pub struct Ground {
    /// Points are relative to the corner of this chunk.
    origin: IVec2,
    pub labels: Labels,
    /// For each page, whether its exits are known.
    has_exits: Vec<bool>,
}

#[inline(always)]
fn raised(point: Vec2) -> Vec3 {
    Vec3::new(point.x, 0.0, point.y)
}

fn chunk_of(point: DVec3) -> IVec2 {
    column_of(point.xz()) >> CHUNK_SHIFT
}

impl Ground {
    pub fn entry(&self, space: &OpenSpace, spot: &Spot) -> Option<Entry> {
        entry_of(space, &space.mesh(), spot.point, base_of(space.gait()?, spot.span))
    }

    #[inline]
    pub fn in_plan(&self, point: DVec2) -> Vec2 {
        (point - (self.origin << CHUNK_SHIFT).as_dvec2()).as_vec2()
    }

    /// Finds the goals and the traversals that start in the chunk of a page, unless they are known.
    #[inline(always)]
    fn find_exits(&mut self, space: &OpenSpace, choices: &Choices, page: u32, exits: &mut Exits) {
        self.has_exits.resize(self.labels.pages.len(), false);
        if !std::mem::replace(&mut self.has_exits[page as usize], true) {
            self.add_exits(space, choices, page, exits);
        }
    }

    #[cold]
    fn add_exits(&self, space: &OpenSpace, choices: &Choices, page: u32, exits: &mut Exits) {
        let (page, mesh) = (self.labels.pages[page as usize], space.mesh());
        let mut add = |place: Option<(u32, DVec2)>, exit| {
            if let Some((slot, point)) = place.and_then(|(polygon, point)| Some((page.slot(polygon)?, point)))
            {
                exits.add(slot, raised(self.in_plan(point)), exit);
            }
        };
        let goals = choices.goals.iter().enumerate().map(|(index, goal)| (&goal.spot, Exit::Goal(index)));
        let hops = choices.hops.iter().enumerate().map(|(index, hop)| (&hop.from, Exit::Hop(index)));
        for (spot, exit) in goals.chain(hops).filter(|(spot, _)| chunk_of(spot.point) == page.chunk) {
            add(self.entry(space, spot).map(|entry| (entry.polygon, entry.point)), exit);
        }
        let (Some(allowed), Some(number)) = (space.filter.may_use, mesh.grid.number(page.chunk)) else {
            return;
        };
        // A leap names a polygon of the plain mesh, and areas give a chunk others.
        let has_areas = space.is_painted() && mesh.chunk(page.chunk).gates.iter().any(|gate| gate.is_area());
        for leap in space.leaps(number).iter().filter(|leap| allowed.allows_leap(leap.kind)) {
            let point = space.layout.to_voxels(leap.ends[0]);
            if !has_areas {
                add(Some((leap.polygon, point.xz())), Exit::Leap(*leap));
            } else if let Some(hop) = space.gait().and_then(|gait| Hop::of_leap(space, gait, leap)) {
                add(
                    self.entry(space, &hop.from).map(|entry| (entry.polygon, entry.point)),
                    Exit::Leap(*leap),
                );
            }
        }
    }
}

impl Graph for Ground {
    type Step = Step;
    const WEIGHT: f32 = 1.03;

    fn begin(&mut self, _: &OpenSpace, choices: &Choices, _: &mut Exits) {
        self.origin = chunk_of(choices.starts[0].point);
        self.labels.clear();
        self.has_exits.clear();
    }

    #[inline]
    fn relative(&self, point: DVec3) -> Vec3 {
        raised(self.in_plan(point.xz()))
    }

    fn step_at(&mut self, space: &OpenSpace, spot: &Spot, base: f32) -> Option<Step> {
        let (Entry { chunk, polygon, point, .. }, mesh) = (self.entry(space, spot)?, &space.mesh());
        let (page, entry) = (self.labels.page_of(mesh, chunk), self.in_plan(point));
        let (slot, chunk) = (self.labels.pages[page as usize].slot(polygon)?, mesh.chunk(chunk));
        let rate = space.rate_on(&chunk, chunk.polygons.get(polygon as usize)?);
        Some(Step {
            line: Taut::starting_at(entry),
            base,
            rate,
            entry,
            share: 0.0,
            page,
            polygon,
            slot,
            portal: NONE,
            came_from: NONE,
        })
    }

    #[inline(always)]
    fn expand(
        &mut self,
        space: &OpenSpace,
        around: Around,
        from: &Step,
        mut offer: impl FnMut(Step, [f32; 2]),
    ) {
        self.find_exits(space, around.choices, from.page, around.exits);
        let (mesh, at) = (&space.mesh(), self.labels.pages[from.page as usize].chunk);
        let (chunk, origin) = (mesh.chunk(at), ((at - self.origin) * CHUNK).as_vec2());
        let Some(own) = chunk.polygons.get(from.polygon as usize) else { return };
        for (index, portal) in (own.portals[0]..).zip(run(chunk.portals, own.portals)) {
            let (mut page, mut beyond) = (from.page, chunk);
            if portal.flags & portal_flags::LEAVES_CHUNK != 0 {
                page = self.labels.page_beside(mesh, page, (portal.flags & portal_flags::WAY) as usize);
                beyond = mesh.chunk(self.labels.pages[page as usize].chunk);
            }
            let polygon =
                beyond.polygons.get(portal.to as usize).filter(|next| space.is_polygon_open(&beyond, next));
            let (Some(slot), Some(polygon)) = (self.labels.pages[page as usize].slot(portal.to), polygon)
            else {
                continue;
            };
            let rate = space.rate_on(&beyond, polygon);
            // Turning back pays only after a stretch at a lower rate.
            let is_dead_end = portal.flags & portal_flags::DEAD_END != 0 && around.exits.of(slot) == NONE;
            if (slot == from.came_from && rate <= from.rate) || (is_dead_end && rate >= from.rate) {
                continue;
            }
            let point = |[x, z]: [u16; 2]| origin + Vec2::new(x.into(), z.into()) / UNITS as f32;
            let [left, right] = [point(portal.left), point(portal.right)];
            let mut next =
                Step { page, polygon: portal.to, slot, portal: index, came_from: from.slot, ..*from };
            let far_side = chunk.far_side(portal).map(|ends| ends.map(point));
            if rate == from.rate {
                next.line.pass([left, right]);
                if let Some(far_side) = far_side {
                    next.line.pass(far_side);
                }
                let Some((estimate, (entry, cost))) = estimate(&next, around.beacons) else { return };
                offer(Step { entry, ..next }, [cost, estimate]);
                continue;
            }
            let [far_left, far_right] = far_side.unwrap_or([left, right]);
            let Some(beacon) = around.beacons.likeliest(raised(left.midpoint(right))) else { return };
            let mut cross = |share| {
                let (near, entry) = (left.lerp(right, share), far_left.lerp(far_right, share));
                let base = from.cost_to(near) + rate.midpoint(from.rate) * near.distance(entry);
                let estimate = base + around.beacons.rest_from(raised(entry));
                offer(
                    Step { line: Taut::starting_at(entry), base, rate, entry, share, ..next },
                    [base, estimate],
                );
            };
            for_each_crossing(from, [left, right], beacon.point.xz(), rate, &mut cross);
            // In a dear polygon, a little off is a lot more to pay.
            if rate > from.rate {
                self.find_exits(space, around.choices, page, around.exits);
                let is_near = |point: &Vec3| {
                    point.xz().distance(left.midpoint(right)) < left.distance(right) / 2.0 + NEAR
                };
                let others = around.beacons.all.iter().filter(|&other| !std::ptr::eq(other, beacon));
                let exits = around
                    .exits
                    .in_region(slot)
                    .map(|exit| exit.point)
                    .filter(|&point| point != beacon.point);
                for aim in others.map(|other| other.point).filter(is_near).chain(exits) {
                    cross(cheapest_crossing(from, [left, right], aim.xz(), rate));
                }
            }
        }
    }

    /// The corridor tells where a partial leg ends, so any spot will do.
    fn spot_of(&self, _: &OpenSpace, _: &Step) -> Option<Spot> {
        None
    }

    #[inline(always)]
    fn region(step: &Step) -> u32 {
        step.slot
    }

    #[inline(always)]
    fn cost_at(step: &Step, point: Vec3) -> f32 {
        step.cost_to(point.xz())
    }

    #[inline(always)]
    fn entrances(step: &Step) -> impl Iterator<Item = Vec3> {
        let [left, right] = step.line.portal;
        [step.entry, left, right].into_iter().take(if left == right { 1 } else { 3 }).map(raised)
    }
}

/// The least cost of a whole way through a step's portal, where that way crosses it, and its cost up to there.
#[inline(always)]
fn estimate(step: &Step, beacons: &Beacons) -> Option<(f32, (Vec2, f32))> {
    let (line, least) = (&step.line, beacons.least_rate);
    // What the way to the portal costs beyond the least rate. No point of the portal is had for less.
    let surplus = if step.rate > least { (step.rate - least) * line.length_to_nearest() } else { 0.0 };
    beacons.least(raised(line.root), step.base + surplus + least * line.length, |beacon| {
        let aim = beacon.point.xz();
        let (entry, so_far) = line.crossing_for(aim);
        let cost = step.base + surplus + least * so_far;
        (cost + least * entry.distance(aim) + beacon.beyond, (entry, cost))
    })
}

/// Visits the shares worth trying of a portal out of a step's polygon, beyond which a unit of length costs `rate`.
#[inline(always)]
fn for_each_crossing(
    step: &Step,
    [left, right]: [Vec2; 2],
    aim: Vec2,
    rate: f32,
    mut visit: impl FnMut(f32),
) {
    let (length, cheapest) = (left.distance(right), cheapest_crossing(step, [left, right], aim, rate));
    visit(cheapest);
    let gaps = ((length / SPACING) as u32).clamp(1, MOST_CROSSINGS - 1);
    for share in (0..=gaps).map(|index| index as f32 / gaps as f32) {
        if (share - cheapest).abs() * length > SPACING / 2.0 {
            visit(share);
        }
    }
}

/// The share of such a portal at which `aim` is cheapest to get to, going on straight at `rate`.
pub fn cheapest_crossing(step: &Step, [left, right]: [Vec2; 2], aim: Vec2, rate: f32) -> f32 {
    let (along, [mut low, mut high]) = (right - left, [0.0f32, 1.0]);
    let length = along.length();
    // The cost is convex along the portal, so its slope tells which half holds the least.
    while (high - low) * length > PRECISION {
        let middle = left + along * low.midpoint(high);
        let (corner, _) = step.line.turning_for(middle);
        let pull =
            step.rate * (middle - corner).normalize_or_zero() + rate * (middle - aim).normalize_or_zero();
        if pull.dot(along) > 0.0 { high = low.midpoint(high) } else { low = low.midpoint(high) }
    }
    match (low, high) {
        (0.0, ..1.0) => 0.0,
        (0.001.., 1.0) => 1.0,
        _ => low.midpoint(high),
    }
}
