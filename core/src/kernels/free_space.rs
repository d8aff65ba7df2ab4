//! Builds one block of an agent's free space from the solids around it.
//!
//! The solids are dilated by the agent's body. What they leave free is split into zones, first by sector and
//! then by the door leaves that would stand there, and each zone is cut into boxes and pieces.

use glam::IVec3;
use navbake_formats::records::{Gate, NONE};

use super::ball::Ball;
use super::body::{Body, Gait};
use super::grow::Surroundings;
use super::pieces::{Zone, block_cell, merged_cell};
use super::stand::Footing;
use crate::cells::{CellView, OwnedCell, Place};
use crate::cpu::vectorized;
use crate::grid::{BLOCK_SHIFT, Bricks, Layout, Rows, Span, WHOLE_BLOCK};

/// Labels space that a hole has opened, until its sector is looked up.
pub const CARVED: u32 = NONE - 1;

/// The solids that a cell is built from: those of a bake, or those of a world in play.
pub trait SolidSource<'a> {
    fn layout(&self) -> &'a Layout;

    /// Visits the solids of a block. A door's leaf comes in both poses, each with its gate.
    fn for_each_solid(&self, block: IVec3, visit: impl FnMut(Option<Gate>, Bricks<'a>));

    /// The voxels of a block that holes cover, if any do.
    fn holes(&self, block: IVec3) -> Option<Rows>;
}

/// Memory for building cells, reused from one to the next.
#[derive(Default)]
pub struct CellBuilder {
    surroundings: Surroundings,
    footing: Footing,
    zones: Vec<Zone>,
}

/// A solid: its gate if it is a leaf, the offset of its block, and its voxels.
type Near<'a> = (Option<Gate>, IVec3, Bricks<'a>);

fn placed<'a>(solids: &[Near<'a>]) -> impl Iterator<Item = (IVec3, Bricks<'a>)> + Clone {
    solids.iter().map(|&(_, offset, bricks)| (offset, bricks))
}

/// The solids that can take space from the block at `place`: fixed ones, and leaves sorted by gate.
fn solids_near<'a>(
    solids: &impl SolidSource<'a>,
    body: &Body,
    place: Place,
) -> (Vec<Near<'a>>, Vec<Near<'a>>) {
    let mut fixed = Vec::with_capacity(32);
    let mut leaves = Vec::new();
    if place.span.is_empty() {
        return (fixed, leaves);
    }
    let block = place.origin >> BLOCK_SHIFT;
    let affecting = body.affecting(place.span);
    for near in affecting.blocks().points() {
        solids.for_each_solid(near, |gate, bricks| {
            if gate.is_none() {
                fixed.push((None, near - block, bricks));
            } else if bricks.span().moved(near << BLOCK_SHIFT).overlaps(affecting) {
                leaves.push((gate, near - block, bricks));
            }
        });
    }
    leaves.sort_unstable_by_key(|&(gate, ..)| gate);
    (fixed, leaves)
}

impl CellBuilder {
    /// An agent's cell of empty blocks, without contacts. A flyer has all of it and a walker none.
    pub fn merged(body: &Body, place: Place, sector: u32) -> OwnedCell {
        match body.gait {
            None => merged_cell(place, sector),
            Some(_) => OwnedCell { place, ..OwnedCell::default() },
        }
    }

    /// The free space of the block at `place`, without contacts. `rooms` is its cell of the room layer.
    ///
    /// Door leaves take no space here. The space that each would take becomes pieces of its own, so that
    /// a door opens and closes without a rebuild, and each query can treat it differently.
    pub fn build<'a>(
        &mut self,
        solids: &impl SolidSource<'a>,
        rooms: CellView,
        body: &Body,
        place: Place,
    ) -> OwnedCell {
        let block = place.origin >> BLOCK_SHIFT;
        let (fixed, leaves) = solids_near(solids, body, place);
        let mut free = Rows::of(place.span.moved(-place.origin));
        match &body.gait {
            None => free -= &self.grow(&fixed, &body.ball),
            Some(gait) => {
                let lowest = solids.layout().bounds.min.y - place.origin.y;
                let Some(bands) = self.stand(&fixed, &body.ball, gait, lowest) else {
                    return block_cell(place, &mut []);
                };
                free &= &bands;
            }
        }
        self.split_by_sector(free, rooms, place, solids.holes(block).as_ref());
        for leaf in leaves.chunk_by(|a, b| a.0 == b.0) {
            let blocked = self.blocked_by(leaf, body);
            if let Some(gate) = leaf[0].0 {
                self.split_by_gate(gate, &blocked);
            }
        }
        block_cell(place, &mut self.zones)
    }

    fn grow(&mut self, solids: &[Near], ball: &Ball) -> Rows {
        self.surroundings.grown(placed(solids), ball)
    }

    /// Where a walker's feet can be. `None` if nowhere.
    fn stand(&mut self, solids: &[Near], disc: &Ball, gait: &Gait, lowest: i32) -> Option<Rows> {
        if !self.footing.find_floors(placed(solids), gait, lowest) {
            return None;
        }
        self.footing.avoid(placed(solids), &mut self.surroundings, disc, gait);
        self.footing.keep_walkable(gait);
        Some(self.footing.bands(gait)).filter(|bands| !bands.is_empty())
    }

    /// A leaf is in a walker's way, but is never its floor.
    fn blocked_by(&mut self, leaf: &[Near], body: &Body) -> Rows {
        let Some(gait) = &body.gait else { return self.grow(leaf, &body.ball) };
        self.footing.avoid(placed(leaf), &mut self.surroundings, &body.ball, gait);
        let mut blocked = Rows::of(WHOLE_BLOCK);
        blocked -= &self.footing.bands(gait);
        blocked
    }

    /// Starts the zones: one for each sector, one for what holes have opened, and one for sealed pockets.
    fn split_by_sector(&mut self, mut free: Rows, rooms: CellView, place: Place, holes: Option<&Rows>) {
        self.zones.clear();
        let mut sectors: Vec<u32> = Vec::new();
        for (_, piece) in rooms.pieces() {
            if piece.sector != NONE && !sectors.contains(&piece.sector) {
                sectors.push(piece.sector);
            }
        }
        let has_pockets = rooms.pieces().any(|(_, piece)| piece.sector == NONE);
        if sectors.len() == 1 && !has_pockets && holes.is_none() {
            self.zones.push(Zone::new(free, sectors[0]));
            return;
        }
        vectorized(
            #[inline(always)]
            || {
                self.zones.extend(sectors.iter().map(|&sector| Zone::new(Rows::EMPTY, sector)));
                for room in rooms.boxes() {
                    let sector = rooms.piece(room.piece).map(|piece| piece.sector);
                    if let Some(zone) = self.zones.iter_mut().find(|zone| Some(zone.label) == sector) {
                        zone.rows.fill(Span::moved(room.span, -place.origin));
                    }
                }
                for zone in &mut self.zones {
                    zone.rows.claim_from(&mut free);
                }
                if let Some(holes) = holes {
                    self.zones.push(Zone::new(free.take(holes), CARVED));
                }
                self.zones.push(Zone::new(free, NONE));
                self.zones.retain(|zone| !zone.rows.is_empty());
            },
        );
    }

    /// Moves the `blocked` voxels of each zone into a new zone that has this gate too.
    fn split_by_gate(&mut self, gate: Gate, blocked: &Rows) {
        vectorized(
            #[inline(always)]
            || {
                for index in 0..self.zones.len() {
                    let zone = &mut self.zones[index];
                    let rows = zone.rows.take(blocked);
                    if !rows.is_empty() {
                        let label = zone.label;
                        let gates = [&zone.gates[..], &[gate]].concat();
                        self.zones.push(Zone { rows, label, gates });
                    }
                }
            },
        );
    }
}
