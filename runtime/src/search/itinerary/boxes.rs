//! A flyer's boxes as regions. They are many, so a search on its pieces guides this one.

use glam::{DVec3, Vec3};
use navbake_core::cells::{CellView, FreeBox};
use navbake_core::grid::BlockId;
use navbake_formats::records::NONE;
use rustc_hash::FxHashMap;

use super::Choices;
use super::exits::{Exit, Exits};
use super::flight::{Face, Flight, distinct};
use super::graph::{Around, Graph};
use super::pieces::Pieces;
use super::search::WaySearch;
use crate::query::Spot;
use crate::space::OpenSpace;

#[derive(Debug, Clone, Copy)]
pub struct Step {
    pub flight: Flight,
    pub cell: BlockId,
    pub index: u32,
    region: u32,
    came_from: u32,
}

#[derive(Default)]
pub struct Boxes {
    pub origin: DVec3,
    /// For each cell that was touched, the region of its first box.
    firsts: FxHashMap<BlockId, u32>,
    regions: u32,
    /// It has run from the goals to the start.
    pub guide: WaySearch<Pieces>,
}

impl Boxes {
    #[inline]
    fn first_region(&mut self, cell: &CellView) -> u32 {
        *self.firsts.entry(cell.place.id).or_insert_with(|| {
            self.regions += cell.box_capacity() as u32;
            self.regions - cell.box_capacity() as u32
        })
    }

    fn region_of(&mut self, space: &OpenSpace, spot: &Spot) -> u32 {
        self.first_region(&space.cell(spot.piece.cell).unwrap_or_default()) + spot.box_index as u32
    }

    /// Of the guide's ways into one of its regions, the best for a flight that enters that by a face.
    #[inline(always)]
    fn way_on(&self, region: Option<u32>, from: &Flight, face: Face) -> Option<&Flight> {
        let mut ways = self.guide.expanded_in(region?).map(|step| &step.flight).peekable();
        let first = ways.next()?;
        if ways.peek().is_none() {
            return Some(first);
        }
        let cost_by = |way: &Flight| {
            let point = face.cheapest(from.root, way.root, [from.rate, way.rate]);
            from.rate * from.root.distance(point) + way.cost_to(point)
        };
        let costed = [first].into_iter().chain(ways).map(|way| (cost_by(way), way));
        costed.reduce(|best, other| if other.0 < best.0 { other } else { best }).map(|(_, way)| way)
    }
}

impl Graph for Boxes {
    type Step = Step;
    const WEIGHT: f32 = 1.1;

    fn begin(&mut self, space: &OpenSpace, choices: &Choices, exits: &mut Exits) {
        self.origin = choices.starts[0].point;
        self.firsts.clear();
        self.regions = 0;
        for (index, goal) in choices.goals.iter().enumerate() {
            exits.add(self.region_of(space, &goal.spot), self.relative(goal.spot.point), Exit::Goal(index));
        }
        for (index, hop) in choices.hops.iter().enumerate() {
            exits.add(self.region_of(space, &hop.from), self.relative(hop.from.point), Exit::Hop(index));
        }
    }

    #[inline(always)]
    fn relative(&self, point: DVec3) -> Vec3 {
        (point - self.origin).as_vec3()
    }

    fn step_at(&mut self, space: &OpenSpace, spot: &Spot, cost: f32) -> Option<Step> {
        let rate = space.rate_in(&space.open_piece(spot.piece)?.cell, spot.piece.index);
        let flight = Flight::starting_at(self.relative(spot.point), cost, rate);
        Some(Step {
            flight,
            cell: spot.piece.cell,
            index: spot.box_index as u32,
            region: self.region_of(space, spot),
            came_from: NONE,
        })
    }

    fn expand(
        &mut self,
        space: &OpenSpace,
        around: Around,
        from: &Step,
        mut offer: impl FnMut(Step, [f32; 2]),
    ) {
        let (Some(cell), beacons) = (space.cell(from.cell), around.beacons) else { return };
        let own = cell.free_box(from.index as usize);
        let Some(piece) = cell.piece(own.piece) else { return };
        let touched = cell.contacts(piece).chunk_by(|a, b| a.cell == b.cell).map(|contacts| contacts[0].cell);
        let others = touched.filter(|&id| id != cell.place.id).filter_map(|id| space.cell(id));
        for other in [cell].into_iter().chain(others) {
            let first = self.first_region(&other);
            // The boxes that touch are nearly always of one piece, so what is known of that is kept.
            let (mut last_piece, mut known) = (None, None);
            other.for_each_touching(own.span, |FreeBox { index, span, piece }| {
                if last_piece.replace(piece) != Some(piece) {
                    let guided = self.guide.graph.regions.get(&other.piece_id(piece)).copied();
                    known = space.is_open(&other, piece).then(|| (space.rate_in(&other, piece), guided));
                }
                let (Some((rate, guided)), region) = (known, first + index as u32) else { return };
                if region == from.came_from && rate <= from.flight.rate {
                    return;
                }
                let face = Face::of(span.intersection(own.span), self.origin);
                let near = face.nearest(from.flight.entry);
                let way_on = self.way_on(guided, &from.flight, face);
                let aim = match way_on {
                    Some(way) => way.turning_for(face.nearest(from.flight.root.midpoint(way.root))).0,
                    None => beacons.likeliest(near).map_or(near, |beacon| beacon.point),
                };
                // Where the guide has not been, the way costs more than it had come to when it stopped.
                let rest = |point| match way_on {
                    Some(way) => way.cost_to(point),
                    None => beacons.rest_from(point).max(self.guide.least_cost_to(point)),
                };
                let mut offer = |flight: Flight| {
                    let step = Step {
                        flight,
                        cell: other.place.id,
                        index: index as u32,
                        region,
                        came_from: from.region,
                    };
                    offer(step, [flight.cost(), flight.cost() + rest(flight.entry)]);
                };
                if rate == from.flight.rate {
                    return offer(from.flight.through(face, aim));
                }
                let corner = from.flight.turning_for(near).0;
                for point in distinct([
                    face.refracting(corner, aim, [from.flight.rate, rate]),
                    face.passing(corner, aim).0,
                ]) {
                    offer(Flight::starting_at(point, from.flight.cost_to(point), rate));
                }
            });
        }
    }

    fn spot_of(&self, space: &OpenSpace, step: &Step) -> Option<Spot> {
        let (cell, layout) = (space.cell(step.cell)?, space.layout);
        let free = cell.free_box(step.index as usize);
        let position =
            layout.to_metres(free.span.nearest(self.origin + step.flight.entry.as_dvec3(), layout.inset));
        let (point, sector) = (layout.to_voxels(position), cell.piece(free.piece)?.sector);
        Some(Spot {
            position,
            point,
            piece: cell.piece_id(free.piece),
            box_index: free.index,
            span: free.span,
            sector,
            moved: 0.0,
        })
    }

    #[inline(always)]
    fn region(step: &Step) -> u32 {
        step.region
    }

    #[inline(always)]
    fn cost_at(step: &Step, point: Vec3) -> f32 {
        step.flight.cost_to(point)
    }

    #[inline(always)]
    fn entrances(step: &Step) -> impl Iterator<Item = Vec3> {
        step.flight.entrances()
    }
}
