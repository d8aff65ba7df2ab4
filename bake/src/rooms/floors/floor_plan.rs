//! The rooms of the floor plan, and how high each goes.

use glam::{IVec2, IVec3, Vec3Swizzles};
use navbake_core::grid::{BLOCK_SHIFT, Span};
use navbake_formats::records::NONE;
use rustc_hash::FxHashSet;

use super::backstage::backstage;
use super::bays::Bays;
use super::discs::Discs;
use super::enclosure::{Enclosure, Kind};
use super::outlines::trace_outlines;
use super::scale::Scale;
use super::slots::{DIRECTIONS, SKY, Slots};
use crate::input::BakeOptions;
use crate::plan::Plan;
use crate::solids::Walls;
use crate::surfaces::Surfaces;
use crate::work::{Cancelled, Tasks};

/// In place of a room's number: in no room.
pub const OUTSIDE: u32 = NONE;
/// The same, for a slot that goes with the space around it.
const UNDECIDED: u32 = NONE - 1;
/// A platform is part of a room if it looks out on rooms on this share of its open sides...
const SURROUNDED: f32 = 0.75;
/// ...and is at least this many metres under the top of the walls.
const PLATFORM_HEADROOM: f32 = 1.0;
/// About how many samples a room has.
const SAMPLES: u32 = 16;

pub struct FloorRoom {
    /// A voxel at eye height, where it is widest.
    pub centre: IVec3,
    /// More of those, spread over its floor.
    pub samples: Vec<IVec3>,
    pub has_ceiling: bool,
    /// Whether it is mostly no wider than a doorway.
    pub is_narrow: bool,
    /// The height of most of its walls, where it ends if nothing is above it.
    lid: i32,
}

/// Some free voxels of one column.
pub struct Run {
    pub span: Span,
    /// The number of their room, or [`OUTSIDE`].
    pub room: u32,
}

pub struct FloorPlan {
    pub rooms: Vec<FloorRoom>,
    slots: Slots,
    room_of_slot: Vec<u32>,
}

impl FloorPlan {
    /// `None` if it shows no room.
    pub fn find(
        walls: &Walls,
        surfaces: &Surfaces,
        plan: &Plan,
        solid_voxels: u64,
        tasks: &Tasks,
    ) -> Result<Option<Self>, Cancelled> {
        let Some(scale) = Scale::of(plan, solid_voxels) else { return Ok(None) };
        let mut slots = Slots::find(walls, scale, tasks)?;
        let edges = trace_outlines(&slots);
        let discs = Discs::fit(&slots, &edges);
        tasks.check()?;
        let mut bays = Bays::find(&slots, &discs, plan.fixed_doorway().map(|metres| scale.columns(metres)));
        tasks.check()?;

        let enclosure = Enclosure::of(&slots, &edges, &bays);
        let kinds = enclosure
            .kinds(plan.settings.sector_size, |rooms| backstage(rooms, &slots, &edges, &bays, surfaces));
        for (between, border) in enclosure.drops_between_rooms(&kinds) {
            bays.add_border(between, border);
        }
        bays.join_where_open(|bay| kinds[bay as usize] == Kind::Room);

        let (mut rooms, room_of_bay) =
            number_rooms(&slots, &bays, &Enclosure::of(&slots, &edges, &bays), &kinds);
        let room_of_slot: Vec<u32> =
            (0..slots.all.len() as u32).map(|slot| room_of_bay[bays.at(slot) as usize]).collect();
        let mut passed = vec![0; bays.all.len()];
        for (slot, &room) in (0..).zip(&room_of_slot) {
            let bay = bays.at(slot);
            passed[bay as usize] += 1;
            let is_due = passed[bay as usize] * SAMPLES >= bays.get(bay).area;
            if is_due && room < UNDECIDED && kinds[bay as usize] == Kind::Room {
                passed[bay as usize] = 0;
                rooms[room as usize].samples.push(slots.eye(slot));
            }
        }
        slots.adjoining = Vec::new();
        Ok((!rooms.is_empty()).then_some(Self { rooms, slots, room_of_slot }))
    }

    /// The x and z of the blocks in which the wanted rooms have a floor, and of those around them.
    pub fn stacks_near(&self, is_wanted: impl Fn(u32) -> bool) -> FxHashSet<IVec2> {
        let wanted = self.slots.all.iter().zip(&self.room_of_slot);
        let wanted = wanted.filter(|&(_, &room)| room < UNDECIDED && is_wanted(room));
        let mut stacks: Vec<IVec2> =
            wanted.map(|(slot, _)| slot.column >> (BLOCK_SHIFT - self.slots.scale.shift)).collect();
        stacks.dedup();
        let around = |stack: IVec2| (0..9).map(move |index| stack + IVec2::new(index % 3, index / 3) - 1);
        stacks.into_iter().flat_map(around).collect()
    }

    /// Adds what the plan knows of the voxels of a span. It says nothing of low spaces, or close to walls.
    pub fn add_runs(&self, within: Span, runs: &mut Vec<Run>) {
        let shift = self.slots.scale.shift;
        let columns = within.coarse(shift);
        for column in Span::new(columns.min.with_y(0), columns.max.with_y(1)).points() {
            let first = runs.len();
            self.add_column(column, IVec3::ZERO, within, runs);
            let own = first..runs.len();
            if runs[own.clone()].iter().map(|run| run.span.size().y).sum::<i32>() == within.size().y {
                continue;
            }
            // The span can end in a wall's column, with only a sliver of a room in it. The next column speaks for that.
            for outwards in DIRECTIONS.map(|direction| IVec3::new(direction.x, 0, direction.y)) {
                if columns.contains((column + outwards).with_y(columns.min.y)) {
                    continue;
                }
                let first = runs.len();
                self.add_column(column + outwards, -outwards, within, runs);
                for index in (first..runs.len()).rev() {
                    if runs[own.clone()].iter().any(|run| run.span.overlaps(runs[index].span)) {
                        runs.swap_remove(index);
                    }
                }
            }
        }
    }

    /// Adds the runs of one column, moved by `offset` and cut to a span.
    fn add_column(&self, column: IVec3, offset: IVec3, within: Span, runs: &mut Vec<Run>) {
        let footprint = Span::unit(column).scaled(self.slots.scale.shift).moved(offset);
        let mut add = |low: i32, high: i32, room: u32| {
            let span = Span::new(footprint.min.with_y(low), footprint.max.with_y(high)).intersection(within);
            if !span.is_empty() {
                runs.push(Run { span, room });
            }
        };
        let (bottom, slots) = self.slots.column(column.xz());
        add(i32::MIN, bottom, OUTSIDE);
        for number in slots {
            let (slot, room) = (self.slots.get(number), self.room_of_slot[number as usize]);
            if slot.ceiling <= within.min.y || slot.floor >= within.max.y {
                continue;
            }
            let top = match self.rooms.get(room as usize) {
                Some(own) if own.has_ceiling && slot.ceiling != SKY => slot.ceiling,
                Some(own) => own.lid.clamp(slot.floor, slot.ceiling),
                None if room == OUTSIDE => slot.floor,
                None => continue,
            };
            add(slot.floor, top, room);
            add(top, slot.ceiling, OUTSIDE);
        }
    }
}

/// The rooms, and for each bay the number of its own.
fn number_rooms(
    slots: &Slots,
    bays: &Bays,
    enclosure: &Enclosure,
    kinds: &[Kind],
) -> (Vec<FloorRoom>, Vec<u32>) {
    let (mut rooms, mut numbers) = (Vec::new(), Vec::new());
    for (number, bay) in (0..).zip(&bays.all) {
        let mut tops: Vec<i32> =
            enclosure.rims[number as usize].wall_tops.iter().map(|&top| slots.summit(top)).collect();
        numbers.push(match kinds[number as usize] {
            Kind::Room if !tops.is_empty() => {
                let middle = tops.len() / 2;
                let lid = *tops.select_nth_unstable(middle).1;
                let has_ceiling = enclosure.has_ceiling(number);
                let is_narrow = bay.mean_width() <= slots.scale.columns(BakeOptions::DEFAULT_DOORWAY);
                rooms.push(FloorRoom {
                    centre: slots.eye(bay.centre),
                    samples: Vec::new(),
                    has_ceiling,
                    is_narrow,
                    lid,
                });
                rooms.len() as u32 - 1
            }
            Kind::Outside => OUTSIDE,
            _ => UNDECIDED,
        });
    }
    let with_platforms = (0..).zip(&numbers).map(|(bay, &number)| match number {
        OUTSIDE => room_around(slots, bays, enclosure, bay, &rooms, &numbers).unwrap_or(OUTSIDE),
        _ => number,
    });
    let numbers = with_platforms.collect();
    (rooms, numbers)
}

/// The room in which a bay without walls of its own is a platform.
fn room_around(
    slots: &Slots,
    bays: &Bays,
    enclosure: &Enclosure,
    bay: u32,
    rooms: &[FloorRoom],
    numbers: &[u32],
) -> Option<u32> {
    let head = slots.get(bays.get(bay).centre).floor + slots.scale.voxels(PLATFORM_HEADROOM);
    let beside = enclosure.ways_out(bay).map(|(other, sides)| (sides, numbers[other as usize]));
    let around: Vec<(u32, u32)> =
        beside.filter(|&(_, room)| rooms.get(room as usize).is_some_and(|room| head <= room.lid)).collect();
    let length: u32 = around.iter().map(|&(sides, _)| sides).sum();
    let &(_, room) = around.iter().max()?;
    (length as f32 >= SURROUNDED * enclosure.unwalled(bay) as f32).then_some(room)
}
