//! Tells which bays are rooms, by what lies around them.
//!
//! Every bay with enough walls starts as a room. One that is too open to the outside is outside too, which can open
//! up the next. So a yard between sheds stays outdoors, and halls that open only to each other stay rooms.

use std::collections::BTreeMap;

use super::bays::{Bays, Border};
use super::outlines::Edge;
use super::slots::{Behind, SKY, Sight, Slots};

/// In metres: the least width of a room, and the least height of the walls of one without a ceiling.
const NARROWEST_ROOM: f32 = 0.8;
const LOWEST_WALL: f32 = 1.9;
/// What is narrower than this many metres and has a drop beside it is a shelf, a beam or the top of a wall.
const WIDEST_PERCH: f32 = 1.3;
/// A wall with a top this many metres wide is the side of a building or a cliff.
const NARROWEST_ROOF: f32 = 2.5;
/// A room has walls on at least this share of its rim.
const LEAST_WALLED: f32 = 0.25;
/// It is open to the outside on at most this share, without a ceiling and with one.
const MOST_OPEN: [f32; 2] = [0.2, 0.35];
/// A level seen from above often leaves out the walls on the camera's side. So if this share of a rim is walls with
/// nothing behind them, the edge of the floor stands for more of those.
const CUTAWAY: f32 = 0.1;
/// Without a ceiling, what is this many sector sizes wide is a field, and a street this many long is a town.
const FIELD_WIDTH: f32 = 1.5;
const TOWN_LENGTH: f32 = 3.0;
/// A gallery and its hall, or a hall and its pit, share at least this much of the shorter rim.
const GALLERY: f32 = 0.25;
/// A street runs out into the open with this share of its width.
const STREET_MOUTH: f32 = 0.6;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Kind {
    Room,
    Outside,
    /// Too small to tell. It goes with the space around it.
    Perch,
}

/// What a bay has around it and above it, besides its borders. Lengths are in sides of slots.
#[derive(Default)]
pub struct Rim {
    /// For each side with a wall, the slot on top of that.
    pub wall_tops: Vec<u32>,
    /// The drops into each lower bay.
    pub drops: BTreeMap<u32, u32>,
    void: u32,
    /// How many of the walls are high enough for a room, and how many have a roof or more ground on top.
    high_walls: u32,
    massive_walls: u32,
    /// How many have nothing behind them, and how many a long way down.
    outer_walls: u32,
    parapets: u32,
    may_have_door: bool,
    /// How many of its slots have a ceiling.
    covered: u32,
}

pub struct Enclosure<'a> {
    slots: &'a Slots,
    bays: &'a Bays,
    /// For each bay.
    pub rims: Vec<Rim>,
}

impl<'a> Enclosure<'a> {
    pub fn of(slots: &'a Slots, edges: &[Edge], bays: &'a Bays) -> Self {
        let mut rims = Vec::from_iter(bays.all.iter().map(|_| Rim::default()));
        for (slot, own) in (0..).zip(&slots.all) {
            rims[bays.at(slot) as usize].covered += u32::from(own.ceiling != SKY);
        }
        let (lowest_wall, narrowest_roof) =
            (slots.scale.voxels(LOWEST_WALL), slots.scale.columns(NARROWEST_ROOF));
        for edge in edges {
            let own = bays.at(edge.slot);
            let rim = &mut rims[own as usize];
            match edge.sight {
                Sight::Void => rim.void += 1,
                // A step within the bay is no part of its rim.
                Sight::Slot(other) | Sight::Wall(other) if bays.at(other) == own => {}
                Sight::Slot(lower) => *rim.drops.entry(bays.at(lower)).or_default() += 1,
                Sight::Wall(top) => {
                    rim.wall_tops.push(top);
                    let behind = slots.behind(edge.slot, edge.direction, narrowest_roof as i32);
                    rim.parapets += u32::from(behind == Behind::Depth);
                    rim.may_have_door |= slots.may_see_leaf(edge.slot, edge.direction);
                    rim.outer_walls += u32::from(behind == Behind::Nothing);
                    rim.high_walls +=
                        u32::from(slots.get(top).floor - slots.get(edge.slot).floor >= lowest_wall);
                    rim.massive_walls += u32::from(behind == Behind::Mass);
                }
            }
        }
        Self { slots, bays, rims }
    }

    pub fn has_ceiling(&self, bay: u32) -> bool {
        2 * self.rims[bay as usize].covered > self.bays.get(bay).area
    }

    /// The kind of each bay. `sector_size` is in metres.
    ///
    /// `backstage` gets the bays that could be rooms, and returns those that are behind the level.
    pub fn kinds(&self, sector_size: f32, backstage: impl FnOnce(&[u32]) -> Vec<u32>) -> Vec<Kind> {
        let numbers = 0..self.rims.len() as u32;
        let sector_size = self.slots.scale.columns(sector_size);
        let mut kinds: Vec<Kind> = numbers.clone().map(|bay| self.first_kind(bay, sector_size)).collect();
        let mut rooms: Vec<u32> = numbers.filter(|&bay| kinds[bay as usize] == Kind::Room).collect();
        for bay in backstage(&rooms) {
            kinds[bay as usize] = Kind::Outside;
        }
        loop {
            let before = rooms.len();
            rooms.retain(|&bay| {
                if self.is_open(bay, &kinds) {
                    kinds[bay as usize] = Kind::Outside;
                }
                kinds[bay as usize] == Kind::Room
            });
            if rooms.len() == before {
                return kinds;
            }
        }
    }

    /// The drops from rooms into rooms, as borders. A gallery then joins its hall as an alcove would.
    pub fn drops_between_rooms(&self, kinds: &[Kind]) -> Vec<([u32; 2], Border)> {
        let mut found = Vec::new();
        for (upper, rim) in (0..).zip(&self.rims).filter(|&(bay, _)| kinds[bay as usize] == Kind::Room) {
            for (&lower, &sides) in rim.drops.iter().filter(|&(&bay, _)| kinds[bay as usize] == Kind::Room) {
                if sides as f32 >= GALLERY * self.length(upper).min(self.length(lower)) {
                    let clearance = (sides as f32).min(self.bays.get(lower).widest);
                    found
                        .push(([upper, lower], Border { sides: [sides, 0], clearance, ..Border::default() }));
                }
            }
        }
        found
    }

    /// Each bay that one can step or drop into from this one, with the length of the rim that leads there.
    pub fn ways_out(&self, bay: u32) -> impl Iterator<Item = (u32, u32)> {
        let borders = self.bays.get(bay).borders.iter();
        let drops = self.rims[bay as usize].drops.iter().map(|(&lower, &sides)| (lower, sides));
        borders.map(|(&other, border)| (other, border.sides[0] + border.sides[1])).chain(drops)
    }

    /// The length of a bay's rim that is no wall.
    pub fn unwalled(&self, bay: u32) -> u32 {
        self.rims[bay as usize].void + self.ways_out(bay).map(|(_, sides)| sides).sum::<u32>()
    }

    fn length(&self, bay: u32) -> f32 {
        (self.rims[bay as usize].wall_tops.len() as u32 + self.unwalled(bay)) as f32
    }

    /// What a bay is, if all that it opens to are rooms.
    fn first_kind(&self, number: u32, sector_size: f32) -> Kind {
        let (bay, rim, scale) = (self.bays.get(number), &self.rims[number as usize], self.slots.scale);
        let walls = rim.wall_tops.len() as u32;
        let drops = rim.void + rim.drops.values().sum::<u32>();
        // The walls take one column of the width.
        let narrowest = (scale.columns(NARROWEST_ROOM) - 1.0).max(1.0);
        let is_small = bay.widest < narrowest || (bay.area as f32) < (narrowest + 1.0) * (narrowest + 1.0);
        // The cores find closets that have a ceiling. Any other such place is a nook under something.
        let is_closet = self.has_ceiling(number) && bay.area < self.bays.least_area;
        if is_small || is_closet || (2 * drops > walls && bay.mean_width() < scale.columns(WIDEST_PERCH)) {
            return Kind::Perch;
        }
        let is_walled = walls as f32 >= LEAST_WALLED * self.length(number);
        let is_town = self.is_between_buildings(number)
            && bay.area as f32 / bay.mean_width() > TOWN_LENGTH * sector_size;
        // A sunken roof or a light well.
        let is_well = self.unwalled(number) == 0
            && !rim.may_have_door
            && 2 * rim.massive_walls + 4 * rim.parapets > walls;
        let is_yard = 2 * rim.high_walls < walls || bay.mean_width() > FIELD_WIDTH * sector_size || is_town;
        if is_walled && (self.has_ceiling(number) || !(is_yard || is_well)) {
            Kind::Room
        } else {
            Kind::Outside
        }
    }

    fn is_open(&self, bay: u32, kinds: &[Kind]) -> bool {
        let rim = &self.rims[bay as usize];
        let to_outside = self.ways_out(bay).filter(|&(other, _)| kinds[other as usize] == Kind::Outside);
        let mut open = (rim.void + to_outside.map(|(_, sides)| sides).sum::<u32>()) as f32;
        let length = self.length(bay);
        let is_street =
            self.is_between_buildings(bay) && open >= STREET_MOUTH * self.bays.get(bay).mean_width();
        if rim.outer_walls as f32 >= CUTAWAY * length {
            open -= rim.void as f32;
        }
        is_street || open > MOST_OPEN[usize::from(self.has_ceiling(bay))] * length
    }

    fn is_between_buildings(&self, bay: u32) -> bool {
        let rim = &self.rims[bay as usize];
        !self.has_ceiling(bay) && 2 * rim.massive_walls > rim.wall_tops.len() as u32
    }
}
