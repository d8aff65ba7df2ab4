//! Finds the leaps from the ledges of one tile.

use glam::{DVec3, IVec2, IVec3, Vec3Swizzles};
use navbake_core::cells::PieceId;
use navbake_core::grid::Span;

use navbake_formats::records::Leap;
use rustc_hash::FxHashMap;

use super::arcs::{Arcs, Brink};
use super::detours::Detours;
use super::footholds::{Foothold, PolygonId, Terrain};
use super::landings::{self, Landing};
use super::ledges::{Sample, samples_in};
use super::limits::{Limits, SECOND_LOOK};
use crate::space::{Filter, Geometry, column_of};

/// A tile is 2 to this power columns wide, through every height.
pub const TILE_SHIFT: i32 = 6;
/// If the lip is in the way of a drop, it is tried once more, this much farther out.
const FARTHER: f64 = 2.0;
/// If something is in the way of a jump, its end is moved to the side by these shares of the spacing.
const ASIDE: [f64; 5] = [0.0, 0.25, -0.25, 0.5, -0.5];

/// With the numbers that a map stores.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Drop = 0,
    Climb = 1,
    Jump = 2,
}

/// A leap as it was found. A climb goes from `landing` to `ledge`.
#[derive(Clone, Copy)]
struct Found {
    kind: Kind,
    ledge: Foothold,
    landing: Foothold,
}

impl Found {
    fn record(&self) -> Leap {
        let ends =
            if self.kind == Kind::Climb { [self.landing, self.ledge] } else { [self.ledge, self.landing] };
        Leap {
            ends: ends.map(|end| end.position),
            bases: ends.map(|end| end.base),
            polygon: ends[0].polygon.1,
            kind: self.kind as u32,
        }
    }
}

/// What came of trying one jump.
enum Attempt {
    /// It was added, or is not needed.
    Served,
    OutOfRange,
    /// With the brink at its end, unless a wall or a railing is right in front of that.
    Blocked(Option<Brink>),
}

/// The tiles that have a column within `distance` of some voxels in plan, and within the bounds.
pub fn tiles_around(voxels: Span, distance: i32, bounds: Span) -> impl Iterator<Item = IVec2> {
    let flat = |span: Span| Span::new(span.min.with_y(0), span.max.with_y(1));
    flat(voxels.grown(distance)).intersection(flat(bounds)).coarse(TILE_SHIFT).points().map(|tile| tile.xz())
}

pub fn columns_of(tile: IVec2) -> Span {
    Span::unit(IVec3::new(tile.x, 0, tile.y)).scaled(TILE_SHIFT)
}

pub struct Finder<'a> {
    terrain: Terrain<'a>,
    limits: Limits,
    arcs: Arcs<'a>,
    detours: Detours,
    /// What came of each sample so far, by its polygon and the bits of its point. Tiles share those at their rims.
    brinks: FxHashMap<(PolygonId, [u64; 2]), Option<Brink>>,
    landings: Vec<Landing<'a>>,
    /// The pieces that the current brink needs no further leap to.
    served: Vec<PieceId>,
    /// The leaps of this tile so far, and those of its neighbours that they must not repeat.
    found: Vec<Found>,
    /// Whether the current brink is this tile's. Another's leaps are not thinned here.
    is_in_tile: bool,
}

impl<'a> Finder<'a> {
    /// No door may be open in `geometry`, which is the plain one.
    pub fn new(geometry: Geometry<'a>, limits: &'a Limits) -> Self {
        let terrain = Terrain {
            space: geometry.filtered(Filter::default()),
            mesh: geometry.mesh(),
            gait: &limits.gait,
        };
        Self {
            terrain,
            limits: *limits,
            arcs: Arcs::new(terrain, *limits),
            detours: Detours::default(),
            brinks: FxHashMap::default(),
            landings: Vec::new(),
            served: Vec::new(),
            found: Vec::new(),
            is_in_tile: false,
        }
    }

    /// Adds the drops and jumps that start in a tile, and the climbs that end in it.
    ///
    /// Of two that are alike, the one whose sample ranks first is kept. The rims of the tiles around are searched
    /// again for that, so no tile waits for another's result.
    pub fn find(&mut self, tile: IVec2, leaps: &mut Vec<Leap>) {
        let (near, columns) = (self.limits.likeness(), columns_of(tile));
        let around = columns.grown((near + self.limits.shift()) as i32 + 1);
        let samples = samples_in(&self.terrain.mesh, around, self.limits.spacing);
        let (brinks, parts): (Vec<_>, Vec<_>) =
            samples.iter().filter_map(|sample| Some((self.brink_at(sample)?, sample.part))).unzip();
        let is_own = |brink: &Brink| column_of(brink.foothold.point.xz()) >> TILE_SHIFT == tile;
        self.found.clear();
        for (index, brink) in brinks.iter().enumerate() {
            let could_repeat_it = |later: &Brink| {
                later.foothold.point.distance_squared(brink.foothold.point) < near * near && is_own(later)
            };
            let (first, is_tip) = (self.found.len(), parts[index] < self.limits.spacing / 2.0);
            self.is_in_tile = is_own(brink);
            if self.is_in_tile {
                self.leap_from(brink, is_tip);
                leaps.extend(self.found[first..].iter().map(Found::record));
            } else if brinks[index + 1..].iter().any(could_repeat_it) {
                self.leap_from(brink, is_tip);
            }
        }
    }

    fn brink_at(&mut self, sample: &Sample) -> Option<Brink> {
        let Self { terrain, arcs, brinks, .. } = self;
        *brinks.entry((sample.polygon, sample.point.to_array().map(f64::to_bits))).or_insert_with(|| {
            let view = terrain.mesh.chunk(sample.polygon.0);
            let foothold = terrain.foothold_in(&view, sample.polygon, sample.point)?;
            let brink = arcs.brink(foothold, sample.outwards).or_else(|| {
                let beside = sample.point + sample.outwards.perp() * SECOND_LOOK;
                arcs.brink(terrain.foothold_in(&view, sample.polygon, beside)?, sample.outwards)
            })?;
            Some(arcs.with_elbow_room(brink))
        })
    }

    fn leap_from(&mut self, brink: &Brink, is_tip: bool) {
        if self.limits.depth() > 0.0 && brink.falls_away {
            landings::below(&self.terrain, &self.limits, brink, &mut self.landings);
            self.try_landings(brink, Self::descend);
        }
        if self.limits.jump > 0.0 {
            landings::across(&self.terrain, &self.limits, brink, is_tip, &mut self.landings);
            self.try_landings(brink, Self::jump);
        }
    }

    /// Of the landings that are joined to each other, only the first that `serve` gets the walker to counts.
    fn try_landings(&mut self, brink: &Brink, serve: impl Fn(&mut Self, &Brink, &Landing) -> bool) {
        self.served.clear();
        for index in 0..self.landings.len() {
            let landing = self.landings[index];
            if landing.adjoins(&self.served) || serve(self, brink, &landing) {
                self.served.push(landing.piece);
            }
        }
    }

    /// Adds a drop and a climb, as far as they are needed. False if the landing cannot be reached so.
    fn descend(&mut self, brink: &Brink, landing: &Landing) -> bool {
        let (limits, ledge) = (self.limits, brink.foothold);
        for extra in [0.0, FARTHER] {
            let point = landing.point + brink.outwards * extra;
            let Some(foot) = self.terrain.foothold_near(point, landing.base) else { return false };
            let fall = ledge.point.y - foot.point.y;
            // A kerb of about a step may or may not be walked.
            if !((limits.step - 0.5).max(0.25)..=limits.depth()).contains(&fall)
                || length_in_plan(ledge.point, foot.point) > limits.span()
                || !self.arcs.is_at_foot(brink, foot.point)
            {
                return false;
            }
            let wanted = [(Kind::Drop, limits.drop), (Kind::Climb, limits.climb)].map(|(kind, limit)| {
                Some(Found { kind, ledge, landing: foot })
                    .filter(|leap| fall <= limit && !self.is_known(leap))
            });
            if wanted.iter().all(Option::is_none) {
                return true;
            }
            if self.arcs.is_descent_clear(brink, foot.point) {
                if self.saves_walking(&ledge, &foot) {
                    self.found.extend(wanted.into_iter().flatten());
                }
                return true;
            }
        }
        false
    }

    /// Adds a jump if it is needed. False if the landing cannot be reached so.
    fn jump(&mut self, brink: &Brink, landing: &Landing) -> bool {
        let start = brink.foothold.point.xz();
        let sideways = (landing.point - start).perp().normalize_or_zero() * self.limits.spacing;
        for share in ASIDE {
            let Some(end) = self.terrain.foothold_near(landing.point + sideways * share, landing.base) else {
                return false;
            };
            match self.jump_to(brink, end) {
                Attempt::Served => return true,
                Attempt::OutOfRange => return false,
                Attempt::Blocked(None) => {}
                Attempt::Blocked(Some(far)) => {
                    let moved = self.arcs.with_elbow_room(far).foothold;
                    if moved.point != end.point && matches!(self.jump_to(brink, moved), Attempt::Served) {
                        return true;
                    }
                }
            }
        }
        false
    }

    fn jump_to(&mut self, brink: &Brink, end: Foothold) -> Attempt {
        let (limits, ledge) = (self.limits, brink.foothold);
        let back = (ledge.point - end.point).xz().normalize_or(-brink.outwards);
        if (end.point.y - ledge.point.y).abs() > limits.jump_rise()
            || length_in_plan(ledge.point, end.point) > limits.jump_span()
            || !self.arcs.may_have_edge(&end, back)
        {
            return Attempt::OutOfRange;
        }
        let leap = Found { kind: Kind::Jump, ledge, landing: end };
        if self.is_known(&leap) || !self.saves_walking(&ledge, &end) {
            return Attempt::Served;
        }
        let Some(far) = self.arcs.brink(end, back) else { return Attempt::Blocked(None) };
        if !self.arcs.is_gap_narrow(brink, &far) {
            return Attempt::OutOfRange;
        }
        if !self.arcs.is_jump_clear(brink, &far) {
            return Attempt::Blocked(Some(far));
        }
        self.found.push(leap);
        Attempt::Served
    }

    fn saves_walking(&mut self, from: &Foothold, to: &Foothold) -> bool {
        let limit = self.limits.short_walk(length_in_plan(from.point, to.point));
        !self.detours.has_walk(&self.terrain, from, to, limit)
    }

    /// Whether a leap like this one was found, with a short walk to its start and from its end.
    fn is_known(&mut self, leap: &Found) -> bool {
        let near = self.limits.likeness();
        self.is_in_tile
            && self.found.iter().rev().filter(|known| known.kind == leap.kind).any(|known| {
                let pairs = [(&known.ledge, &leap.ledge), (&known.landing, &leap.landing)];
                let apart = |end: usize| pairs[end].0.point.distance(pairs[end].1.point);
                apart(0) < near
                    && apart(0) + apart(1) < near
                    && (0..2).all(|end| {
                        self.detours.has_walk(
                            &self.terrain,
                            pairs[end].0,
                            pairs[end].1,
                            apart(end) + near / 2.0,
                        )
                    })
            })
    }
}

fn length_in_plan(from: DVec3, to: DVec3) -> f64 {
    from.xz().distance(to.xz())
}
