//! Builds one block of an agent's free space from the solids around it.
//!
//! For a flyer the solids are dilated by its ball, and for a walker their ground is found. What is free is
//! split into zones, first by sector, then by the door leaves that would stand there and then by area. Each
//! zone is cut into boxes and pieces.

use glam::IVec3;
use navbake_formats::records::{Gate, NONE};

use super::areas::{self, AreaMasks, AreaStamp};
use super::bands::{cut_bands, feet_of, keep_storable};
use super::body::Body;
use super::grow::Surroundings;
use super::pieces::{Zone, block_cell, cell_cut_by, filled_cell, merged_cell};
use super::place_of;
use crate::cells::{CellView, OwnedCell, Place, RoomCell};
use crate::cpu::vectorized;
use crate::grid::{BLOCK_SHIFT, Bricks, Layout, Rows, Span};
use crate::ground::{Gait, GroundFinder};

/// The solids that a cell is built from: those of a bake, or those of a world in play.
pub trait SolidSource<'a> {
    fn layout(&self) -> &'a Layout;

    /// Visits the solids of a block. A door's leaf comes in both poses, each with its gate.
    fn for_each_solid(&self, block: IVec3, visit: impl FnMut(Option<Gate>, Bricks<'a>));

    /// What holes have added to a block's cell of the room layer, if there are any.
    fn carved(&self, _block: IVec3) -> Option<CellView<'a>> {
        None
    }

    /// Visits the areas of a block, if the cells are to be split by them.
    fn for_each_area(&self, _block: IVec3, _visit: impl FnMut(AreaStamp<'a>)) {}
}

/// Memory for building cells, reused from one to the next.
#[derive(Default)]
pub struct CellBuilder {
    surroundings: Surroundings,
    ground: GroundFinder,
    zones: Vec<Zone>,
}

/// A solid: its gate if it is a leaf, the offset of its block, and its voxels.
type Near<'a> = (Option<Gate>, IVec3, Bricks<'a>);

fn placed<'a>(solids: &[Near<'a>]) -> impl Iterator<Item = (IVec3, Bricks<'a>)> + Clone {
    solids.iter().map(|&(_, offset, bricks)| (offset, bricks))
}

/// The solids among `affecting`, as seen from the block at `place`: fixed ones, and leaves sorted by gate.
fn solids_near<'a>(
    solids: &impl SolidSource<'a>,
    affecting: Span,
    place: Place,
) -> (Vec<Near<'a>>, Vec<Near<'a>>) {
    let mut fixed = Vec::with_capacity(9);
    let mut leaves = Vec::new();
    if place.span.is_empty() {
        return (fixed, leaves);
    }
    let block = place.origin >> BLOCK_SHIFT;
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

/// See [`GroundFinder::tops_within`].
fn tops_within<'a>(solids: &impl SolidSource<'a>, gait: &Gait, place: Place) -> Option<[i32; 2]> {
    let (own, _) = solids_near(solids, Span::new(place.origin - IVec3::Y, place.origin + 1), place);
    if own.is_empty() { None } else { GroundFinder::tops_within(gait, placed(&own)) }
}

/// The voxels that the ground of a block with these tops depends on.
fn read_around(body: &Body, gait: &Gait, place: Place, tops: [i32; 2]) -> Span {
    let Span { min, max } = body.affecting(Span::of_block(place.origin >> BLOCK_SHIFT));
    let [bottom, top] = gait.heights_read(tops).map(|y| y + place.origin.y);
    Span::new(min.with_y(bottom), max.with_y(top))
}

impl CellBuilder {
    /// An agent's cell of empty blocks, without contacts. A flyer has all of it and a walker none.
    pub fn merged(body: &Body, place: Place, sector: u32) -> OwnedCell {
        match body.gait {
            None => merged_cell(place, sector),
            Some(_) => OwnedCell { place, ..OwnedCell::default() },
        }
    }

    /// Whether an area lies near enough to a block to split an agent's cell of it.
    pub fn has_areas<'a>(solids: &impl SolidSource<'a>, body: &Body, block: IVec3) -> bool {
        let [bottom, top] = body.gait.as_ref().map_or([0; 2], areas::heights_read);
        let mut found = false;
        for up in bottom >> BLOCK_SHIFT..=top >> BLOCK_SHIFT {
            solids.for_each_area(block + IVec3::Y * up, |stamp| {
                found |= body.gait.is_some() || !stamp.is_floor
            });
        }
        found
    }

    /// Whether solids that have changed within `dirty` can have changed an agent's cell of a block.
    pub fn depends_on<'a>(solids: &impl SolidSource<'a>, body: &Body, block: IVec3, dirty: &[Span]) -> bool {
        let Some(gait) = &body.gait else { return true };
        let Some(place) = place_of(solids.layout(), Span::unit(block), false) else { return false };
        let is_dirty = |span: Span| dirty.iter().any(|dirty| dirty.overlaps(span));
        // With its own tops unchanged, a block reads only the heights around those.
        let own = Span::of_block(block);
        is_dirty(Span::new(own.min + IVec3::Y * (gait.lowest_feet() - 1), own.max))
            || tops_within(solids, gait, place)
                .is_some_and(|tops| is_dirty(read_around(body, gait, place, tops)))
    }

    /// The free space of the block at `place`, without contacts. `rooms` tells its sectors.
    ///
    /// Door leaves take no space here. The space that each would take becomes pieces of its own, so that
    /// a door opens and closes without a rebuild, and each query can treat it differently.
    pub fn build<'a>(
        &mut self,
        solids: &impl SolidSource<'a>,
        rooms: RoomCell,
        body: &Body,
        place: Place,
    ) -> OwnedCell {
        match &body.gait {
            None => self.build_air(solids, rooms, body, place),
            Some(gait) => self.build_ground(solids, rooms, body, gait, place),
        }
    }

    fn build_air<'a>(
        &mut self,
        solids: &impl SolidSource<'a>,
        rooms: RoomCell,
        body: &Body,
        place: Place,
    ) -> OwnedCell {
        let (fixed, leaves) = solids_near(solids, body.affecting(place.span), place);
        let mut free = Rows::of(place.span.moved(-place.origin));
        let taken = self.surroundings.grown(placed(&fixed), &body.ball);
        let is_all_free = taken.is_none();
        if let Some(taken) = taken {
            free -= taken;
        }
        self.split_by_sector(free, rooms, place, solids.carved(place.origin >> BLOCK_SHIFT));
        for leaf in leaves.chunk_by(|a, b| a.0 == b.0) {
            let blocked = self.surroundings.grown(placed(leaf), &body.ball);
            if let (Some(gate), Some(blocked)) = (leaf[0].0, blocked.cloned()) {
                self.split_by_gate(gate, &blocked);
            }
        }
        self.split_by_areas(&areas::in_air(solids, place.origin >> BLOCK_SHIFT));
        match &self.zones[..] {
            [only] if is_all_free => filled_cell(place, only.label),
            _ => block_cell(place, &mut self.zones),
        }
    }

    fn build_ground<'a>(
        &mut self,
        solids: &impl SolidSource<'a>,
        rooms: RoomCell,
        body: &Body,
        gait: &Gait,
        place: Place,
    ) -> OwnedCell {
        let Some(tops) = tops_within(solids, gait, place) else { return block_cell(place, &mut []) };
        let (block, read) = (place.origin >> BLOCK_SHIFT, read_around(body, gait, place, tops));
        let (fixed, leaves) = solids_near(solids, read, place);
        self.ground.find(gait, tops, placed(&fixed));
        let mut strata = self.ground.strata(gait);
        keep_storable(gait, solids.layout().bounds.moved(-place.origin), &mut strata);
        if strata.is_empty() {
            return block_cell(place, &mut []);
        }
        self.split_by_sector(feet_of(&strata), rooms, place, solids.carved(block));
        for leaf in leaves.chunk_by(|a, b| a.0 == b.0) {
            let blocked = self.ground.strata_blocked_by(gait, placed(leaf));
            if let Some(gate) = leaf[0].0 {
                self.split_by_gate(gate, &feet_of(&blocked));
            }
        }
        self.split_by_areas(&areas::on_ground(solids, gait, block, &strata));
        cell_cut_by(place, &mut self.zones, |zone, boxes| cut_bands(gait, &strata, zone, boxes))
    }

    /// Starts the zones: one for each sector, one for each hole, and one for sealed pockets.
    fn split_by_sector(&mut self, mut free: Rows, rooms: RoomCell, place: Place, holes: Option<CellView>) {
        self.zones.clear();
        let mut sectors = rooms.sectors();
        if let (Some(only), None, None) = (sectors.next(), sectors.next(), holes) {
            self.zones.push(Zone::new(free, only));
            return;
        }
        let sectors = rooms.sectors().filter(|&sector| sector != NONE);
        self.zones.extend(sectors.map(|sector| Zone::new(Rows::EMPTY, sector)));
        rooms.for_each_sector(place.origin, |sector, rows| {
            if let Some(zone) = self.zones.iter_mut().find(|zone| zone.label == sector) {
                zone.rows = free.take(rows);
            }
        });
        vectorized(
            #[inline(always)]
            || {
                if let Some(holes) = holes {
                    for (index, piece) in holes.pieces() {
                        let mut rows = Rows::EMPTY;
                        for hole in holes.boxes().filter(|hole| hole.piece == index) {
                            rows.fill(hole.span.moved(-place.origin));
                        }
                        self.zones.push(Zone::new(free.take(&rows), piece.sector));
                    }
                }
                self.zones.push(Zone::new(free, NONE));
                self.zones.retain(|zone| !zone.rows.is_empty());
            },
        );
    }

    fn split_by_areas(&mut self, masks: &AreaMasks) {
        for (area, voxels) in &masks.0 {
            self.split_by_gate(*area, voxels);
        }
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
