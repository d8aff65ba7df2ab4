//! A flyer's pieces as regions.
//!
//! A piece is taken to be convex, so this search can miss what stands within one. It runs first, from the goals
//! back to the start, and tells the search on boxes about what the rest of the way costs.

use glam::{DVec3, Vec3};
use navbake_core::cells::PieceId;
use navbake_core::grid::Span;
use rustc_hash::FxHashMap;

use super::Choices;
use super::exits::{Exit, Exits};
use super::flight::{Face, Flight, distinct};
use super::graph::{Around, Graph};
use crate::query::Spot;
use crate::space::{OpenPiece, OpenSpace};

#[derive(Debug, Clone, Copy)]
pub struct Step {
    pub flight: Flight,
    piece: PieceId,
    region: u32,
    came_from: PieceId,
}

#[derive(Default)]
pub struct Pieces {
    origin: DVec3,
    pub regions: FxHashMap<PieceId, u32>,
}

impl Pieces {
    fn region_of(&mut self, piece: PieceId) -> u32 {
        let next = self.regions.len() as u32;
        *self.regions.entry(piece).or_insert(next)
    }

    /// The points worth trying where a flight meets a piece of another rate, within `contact`.
    ///
    /// The box around an oblique border holds much of both pieces. So the points are taken from the boxes of the
    /// cheaper one, which never makes a way seem cheaper than it is.
    fn crossings(
        &self,
        flight: &Flight,
        cheaper: &OpenPiece,
        contact: Span,
        aim: Vec3,
        rate: f32,
    ) -> [Vec3; 2] {
        let (corner, whole) = (flight.root, Face::of(contact, self.origin));
        // The way goes on to the aim at the new rate, or turns off just after the border.
        let mut best = [(f32::INFINITY, whole); 2];
        cheaper.cell.for_each_overlapping(contact.grown(1), |free| {
            if free.piece != cheaper.id.index {
                return;
            }
            let face = Face::of(free.span.intersection(contact), self.origin);
            let point = face.nearest(if rate < flight.rate { corner } else { aim });
            let onwards = flight.rate * corner.distance(point) + rate * point.distance(aim);
            let costs = [
                onwards,
                if rate < flight.rate {
                    corner.distance(point)
                } else {
                    corner.distance(point) + point.distance(aim)
                },
            ];
            for (best, cost) in best.iter_mut().zip(costs) {
                *best = if cost < best.0 { (cost, face) } else { *best };
            }
        });
        let [(_, onwards), (_, aside)] = best;
        let aside = if rate < flight.rate { aside.nearest(corner) } else { aside.passing(corner, aim).0 };
        [onwards.refracting(corner, aim, [flight.rate, rate]), aside]
    }
}

impl Graph for Pieces {
    type Step = Step;
    const WEIGHT: f32 = 1.03;

    /// Its one goal is the start of the way.
    fn begin(&mut self, _: &OpenSpace, choices: &Choices, exits: &mut Exits) {
        let end = choices.goals[0].spot;
        self.origin = end.point;
        self.regions.clear();
        exits.add(self.region_of(end.piece), Vec3::ZERO, Exit::Goal(0));
        for (index, hop) in choices.hops.iter().enumerate() {
            exits.add(self.region_of(hop.from.piece), self.relative(hop.from.point), Exit::Hop(index));
        }
    }

    #[inline(always)]
    fn relative(&self, point: DVec3) -> Vec3 {
        (point - self.origin).as_vec3()
    }

    fn step_at(&mut self, space: &OpenSpace, spot: &Spot, cost: f32) -> Option<Step> {
        let rate = space.rate_in(&space.open_piece(spot.piece)?.cell, spot.piece.index);
        let flight = Flight::starting_at(self.relative(spot.point), cost, rate);
        Some(Step { flight, piece: spot.piece, region: self.region_of(spot.piece), came_from: spot.piece })
    }

    fn expand(
        &mut self,
        space: &OpenSpace,
        around: Around,
        from: &Step,
        mut offer: impl FnMut(Step, [f32; 2]),
    ) {
        let (Some(own), beacons) = (space.open_piece(from.piece), around.beacons) else { return };
        for (contact, next) in space.neighbours(&own) {
            let (contact, rate) = (own.cell.span_of(contact), space.rate_in(&next.cell, next.id.index));
            // Turning back pays only after a stretch at a lower rate.
            if next.id == from.came_from && rate <= from.flight.rate {
                continue;
            }
            let Some((estimate, flight, aim)) =
                from.flight.towards_best(Face::of(contact, self.origin), beacons)
            else {
                return;
            };
            let region = self.region_of(next.id);
            if rate == flight.rate {
                offer(
                    Step { flight, piece: next.id, region, came_from: from.piece },
                    [flight.cost().min(estimate), estimate],
                );
                continue;
            }
            let cheaper = if rate < flight.rate { &next } else { &own };
            for point in distinct(self.crossings(&flight, cheaper, contact, aim, rate)) {
                let cost = from.flight.cost_to(point);
                let step = Step {
                    flight: Flight::starting_at(point, cost, rate),
                    piece: next.id,
                    region,
                    came_from: from.piece,
                };
                offer(step, [cost, cost + beacons.rest_from(point)]);
            }
        }
    }

    /// No leg is made of these steps.
    fn spot_of(&self, _: &OpenSpace, _: &Step) -> Option<Spot> {
        None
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
