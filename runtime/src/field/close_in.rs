//! Stand-ins for a source that agents cannot get to, such as a player on a crate or in the air.
//!
//! A field does not know where its readers are, so each component around the source gets a stand-in of its
//! own: its nearest place that no wall or floor parts from the source. A crate's top and the ground around it
//! then both have distances, and the room behind a closed door has none.

use std::ops::ControlFlow::{Break, Continue};

use glam::{DVec3, IVec2, IVec3, Vec3Swizzles};
use navbake_core::grid::Span;
use navbake_core::ground::Gait;
use navbake_formats::records::NONE;

use super::FieldRequest;
use crate::query::Connectivity;
use crate::space::{OpenSpace, Opens, Solids, base_of};
use crate::world::World;

/// A point that lies on a surface is out of that surface's voxels within one voxel's diagonal.
const SKIN: f64 = 1.75;
/// A walker looks over a parapet or the rim of a pit from this share of its height.
const EYE: f64 = 0.9;
/// The least width of the parts that a floor is tried in, in voxels.
const LEAST_PART: i32 = 4;

/// A free point that may become a stand-in. In voxels.
#[derive(Clone, Copy)]
struct Candidate {
    point: DVec3,
    distance: f64,
    component: u32,
    /// Settles ties.
    order: usize,
}

/// A source, in voxels.
struct Source {
    point: DVec3,
    /// For a walker, where it would come down. For a flyer, the point itself.
    landing: DVec3,
    /// How far a stand-in may be: for a walker, as seen from above.
    within: f64,
}

/// Memory for finding stand-ins, reused from field to field.
#[derive(Default)]
pub struct StandIns {
    connectivity: Connectivity,
    candidates: Vec<Candidate>,
    /// The components that have a stand-in.
    served: Vec<u32>,
}

impl StandIns {
    /// Offers `accept` free points near `position`, in voxels and nearest first, until it has taken one of each
    /// component. `own` is the free point that the source itself was snapped to, and what leads there needs none.
    pub fn find(
        &mut self,
        world: &World,
        space: &OpenSpace,
        position: [f32; 3],
        request: &FieldRequest,
        own: Option<[f32; 3]>,
        mut accept: impl FnMut(DVec3) -> bool,
    ) {
        let solids = world.solids();
        let source = Source::new(space, &solids, position, request.close_in_distance);
        self.connectivity.begin(world, space);
        self.served.clear();
        if let Some(piece) = own.and_then(|own| space.piece_at(space.layout.to_voxels(own))) {
            self.connectivity.spread([self.connectivity.of(&piece)], request.direction());
        }
        self.gather(space, &source);
        self.connectivity.release();

        for candidate in &self.candidates {
            if self.served.contains(&candidate.component) {
                continue;
            }
            let is_in_view = match space.gait() {
                Some(gait) => source.overlooks(&solids, gait, candidate.point),
                None => is_clear(&solids, source.point, candidate.point, SKIN),
            };
            if is_in_view && accept(candidate.point) {
                self.served.push(candidate.component);
            }
        }
    }

    /// Lists the places in range that do not lead to the source, nearest first.
    fn gather(&mut self, space: &OpenSpace, source: &Source) {
        self.candidates.clear();
        let mut range = Span::around(source.point - source.within, source.point + source.within);
        if space.gait().is_some() {
            // However high the crate is, the ground beside it counts.
            range.min.y = space.layout.bounds.min.y;
        }
        let range = range.intersection(space.layout.bounds);
        // Where the leaf of a listed door stands is on no island, so it would pass for a place that is cut off.
        let closed = space.filtered(space.filter.opening_nothing());
        let lists_doors = matches!(space.filter.opens, Opens::Only(_));
        for cell in space.cells_in(range) {
            for free in cell.boxes().filter(|free| free.span.overlaps(range)) {
                let Some(open) = space.open_piece_in(cell, free.piece) else { continue };
                let component = self.connectivity.of(&open);
                let is_pocket = open.piece.sector == NONE;
                let is_in_leaf = lists_doors && !closed.is_open(&cell, free.piece);
                if is_pocket || is_in_leaf || self.connectivity.reaches(&open) {
                    continue;
                }
                match space.gait() {
                    Some(gait) => self.add_floor(space, gait, source, free.span, component),
                    None => {
                        let point = free.span.nearest(source.point, space.layout.inset);
                        if point.distance(source.point) <= source.within {
                            self.add(source, point, component);
                        }
                    }
                }
            }
        }
        self.candidates
            .sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance).then(a.order.cmp(&b.order)));
    }

    /// The nearest point of a floor can be out of view, under the platform that the source is on. So a floor is
    /// tried in parts as wide as the walker.
    fn add_floor(&mut self, space: &OpenSpace, gait: &Gait, source: &Source, free: Span, component: u32) {
        let width = (2 * space.radius()).max(LEAST_PART);
        for z in (free.min.z..free.max.z).step_by(width as usize) {
            for x in (free.min.x..free.max.x).step_by(width as usize) {
                let end = (IVec2::new(x, z) + width).min(free.max.xz());
                let part = Span::new(IVec3::new(x, free.min.y, z), IVec3::new(end.x, free.max.y, end.y));
                let nearest = part.nearest(source.point, space.layout.inset);
                if nearest.xz().distance(source.point.xz()) <= source.within {
                    let height = space.floor_height(gait, nearest.xz(), base_of(gait, free));
                    self.add(source, nearest.with_y(height), component);
                }
            }
        }
    }

    fn add(&mut self, source: &Source, point: DVec3, component: u32) {
        // From the nearest point of its fall, so that a stand-in stays put while the source jumps.
        let height = point.y.min(source.point.y).max(source.landing.y);
        let distance = point.distance(source.point.with_y(height));
        self.candidates.push(Candidate { point, distance, component, order: self.candidates.len() });
    }
}

impl Source {
    fn new(space: &OpenSpace, solids: &Solids, position: [f32; 3], within: f32) -> Self {
        let layout = space.layout;
        let point = layout.to_voxels(position);
        let point = layout.bounds.nearest(point, layout.inset);
        let mut landing = point;
        if let Some(gait) = space.gait() {
            let raised = point + DVec3::Y * f64::from(gait.step);
            let bottom = f64::from(layout.bounds.min.y);
            landing.y =
                solids.surface_under(gait, raised, raised.y - bottom).map_or(bottom, |top| top.height);
        }
        let diagonal = layout.bounds.size().as_dvec3().length();
        Self { point, landing, within: layout.length_in_voxels(within).min(diagonal) }
    }

    /// Whether a line gets to a floor by going up from the landing, across, and down. It crosses at knee height,
    /// which passes under a low ceiling, or else at eye height.
    fn overlooks(&self, solids: &Solids, gait: &Gait, floor: DVec3) -> bool {
        let knee = f64::from((gait.step + 1.5).min(gait.height / 2.0));
        let higher = self.landing.y.max(floor.y);
        let (mut near, mut far) = (self.landing + DVec3::Y * knee, floor + DVec3::Y * knee);
        for lift in [knee, EYE * f64::from(gait.height)] {
            let level = higher + lift;
            // What roofs either end rules out any higher line too. Most places on other storeys fail here.
            for end in [&mut far, &mut near] {
                if end.y < level && !is_clear(solids, *end, end.with_y(level), 0.0) {
                    return false;
                }
                end.y = level;
            }
            if is_clear(solids, near, far, 0.0) {
                return true;
            }
        }
        false
    }
}

/// Whether a segment meets no solid voxel, except within `skin` voxels of its start.
fn is_clear(solids: &Solids, from: DVec3, to: DVec3, skin: f64) -> bool {
    let length = from.distance(to);
    let hit = solids.trace(from, to, |stretch| {
        if stretch.owner.is_some() && stretch.fraction * length >= skin { Break(()) } else { Continue(()) }
    });
    hit.is_none()
}
