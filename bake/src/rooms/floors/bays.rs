//! Joins the discs into *bays*: stretches of floor that only narrow ways part.
//!
//! ```text
//!   #######   #######        Two bays stay apart if the way between them is clearly narrower
//!   #aaaaa#####ccccc#        than the wider one, and the smaller is deeper than the way is wide.
//!   #aaaaabbbbbccccc#        So the corridor b is a bay, and the alcove under c is not.
//!   #aaaaa#####ccccc#
//!   #######   ##ccc##
//! ```

use std::collections::{BTreeMap, BinaryHeap};

use navbake_core::sets::DisjointSets;
use navbake_formats::records::NONE;

use super::discs::Discs;
use super::slots::Slots;

/// Discs start in one bay if the way between them has this share of the width of its largest.
const EVEN: f32 = 0.9;
/// A way with this share of a bay's mean width is no narrowing. A square's mean width is about 0.8 of its side.
const NARROWING: f32 = 0.8;
/// A bay is an alcove unless it is this many times as deep as the way into it is wide.
const ALCOVE_DEPTH: f32 = 1.25;
/// Furniture narrows the way too. So only a door parts a bay that is smaller than a square of this many metres.
const SMALLEST_BAY: f32 = 2.4;
/// A way is a door if it is at most this many metres high, or half as wide as the bays on both sides.
const HIGHEST_LINTEL: f32 = 2.35;

/// Lengths are in columns.
#[derive(Default)]
pub struct Bay {
    pub area: u32,
    /// The slot at the centre of its largest disc, and that disc's width.
    pub centre: u32,
    pub widest: f32,
    /// By the number of the other bay.
    pub borders: BTreeMap<u32, Border>,
    /// The sum over its slots of the widths of their discs.
    widths: f64,
}

/// All that lies between two bays. It can be several ways.
#[derive(Clone, Copy, Default)]
pub struct Border {
    /// How many sides of slots it has across x, and across z.
    pub sides: [u32; 2],
    /// The width of the largest disc that passes.
    pub clearance: f32,
    /// How many of its sides are under something as low as the top of a door.
    pub under_lintel: u32,
}

impl Bay {
    pub fn mean_width(&self) -> f32 {
        (self.widths / f64::from(self.area)) as f32
    }
}

impl Border {
    pub fn length(&self) -> f32 {
        let [x, z] = self.sides.map(|count| count as f32);
        (x * x + z * z).sqrt()
    }

    /// The width of its widest way. Discs ignore pillars, so the clearance alone can be too much.
    pub fn width(&self) -> f32 {
        self.clearance.min(self.length())
    }

    fn include(&mut self, other: Self) {
        self.sides = [self.sides[0] + other.sides[0], self.sides[1] + other.sides[1]];
        self.under_lintel += other.under_lintel;
        self.clearance = self.clearance.max(other.clearance);
    }
}

pub struct Bays {
    /// One that has joined another is left empty.
    pub all: Vec<Bay>,
    /// The first bay of each slot.
    of_slot: Vec<u32>,
    joined: DisjointSets,
    /// If the user has set a doorway: for each slot that is wider, a number shared by all that no doorway parts from it.
    cores: Option<Vec<u32>>,
    pub least_area: u32,
}

impl Bays {
    /// `doorway` is in columns.
    pub fn find(slots: &Slots, discs: &Discs, doorway: Option<f32>) -> Self {
        let (of_slot, count) = even_stretches(slots, discs);
        let mut all = Vec::from_iter(std::iter::repeat_with(Bay::default).take(count));
        for (&number, &centre) in of_slot.iter().zip(&discs.centres) {
            let (bay, width) = (&mut all[number as usize], discs.widths[centre as usize]);
            bay.area += 1;
            bay.widths += f64::from(width);
            if width > bay.widest {
                bay.widest = width;
                bay.centre = centre;
            }
        }
        let least_side = slots.scale.columns(SMALLEST_BAY);
        let least_area = (least_side * least_side) as u32;
        let cores = doorway.map(|doorway| cores(slots, discs, doorway));
        let mut bays = Self { all, of_slot, joined: DisjointSets::new(count), cores, least_area };
        let lintel = slots.scale.voxels(HIGHEST_LINTEL);
        for_each_pair(slots, |[a, b], axis| {
            if bays.of_slot[a] != bays.of_slot[b] {
                let is_low = |slot: usize| slots.all[slot].ceiling < slots.all[slot].floor + lintel;
                let clearance = discs.widths[a].max(discs.widths[b]);
                let mut border =
                    Border { sides: [0; 2], clearance, under_lintel: u32::from(is_low(a) || is_low(b)) };
                border.sides[axis] = 1;
                bays.add_border([bays.of_slot[a], bays.of_slot[b]], border);
            }
        });
        bays.join_where_open(|_| true);
        bays
    }

    pub fn get(&self, number: u32) -> &Bay {
        &self.all[number as usize]
    }

    /// The bay that a slot lies in.
    pub fn at(&self, slot: u32) -> u32 {
        self.of_slot[slot as usize]
    }

    pub fn add_border(&mut self, [a, b]: [u32; 2], border: Border) {
        self.all[a as usize].borders.entry(b).or_default().include(border);
        self.all[b as usize].borders.entry(a).or_default().include(border);
    }

    /// Joins bays across the most open border first, until none between two that `may_join` is open.
    pub fn join_where_open(&mut self, may_join: impl Fn(u32) -> bool) {
        // A positive float's bits are ordered as it is.
        let entry = |bays: &Self, a: u32, b: u32| {
            let openness = bays.openness([a, b]).filter(|_| may_join(a) && may_join(b))?;
            Some((openness.to_bits(), [a.min(b), a.max(b)]))
        };
        // A join changes every border of the larger bay a little. Those are looked at again only in the next round.
        loop {
            let mut queue = BinaryHeap::new();
            for (a, bay) in (0..).zip(&self.all) {
                queue.extend(bay.borders.range(a..).filter_map(|(&b, _)| entry(self, a, b)));
            }
            if queue.is_empty() {
                break;
            }
            while let Some(queued @ (_, [a, b])) = queue.pop() {
                match entry(self, a, b) {
                    Some(now) if now < queued => queue.push(now),
                    Some(_) => {
                        let (kept, touched) = self.join(a, b);
                        queue.extend(touched.into_iter().filter_map(|other| entry(self, kept, other)));
                    }
                    None => {}
                }
            }
        }
        for number in &mut self.of_slot {
            *number = self.joined.root(*number);
        }
    }

    /// How soon two bays are to be joined. `None` if they are to stay apart.
    fn openness(&self, [a, b]: [u32; 2]) -> Option<f32> {
        let (border, a, b) = (self.get(a).borders.get(&b)?, self.get(a), self.get(b));
        let evenness = border.width() / a.mean_width().max(b.mean_width());
        let depth = a.area.min(b.area) as f32 / border.length();
        // The line that cuts off a corner is longer than the disc on it is wide, but several ways are not one mouth.
        let shallowness = border.length().min(1.5 * border.clearance) / depth;
        let is_wide = match self.cores.as_ref().map(|cores| [a, b].map(|bay| cores[bay.centre as usize])) {
            Some([first, second]) if first != NONE && second != NONE => first == second,
            _ => evenness >= NARROWING,
        };
        let is_door = 2 * border.under_lintel > border.sides[0] + border.sides[1]
            || 2.0 * border.width() <= a.mean_width().min(b.mean_width());
        // Under a ceiling the cores give an open closet to its room, and so it is without one.
        let least_area = if is_door { self.least_area / 3 } else { self.least_area };
        let is_nook = shallowness * ALCOVE_DEPTH > 1.0 || a.area.min(b.area) < least_area;
        // Of two equal borders, a length of corridor takes the one to more of the corridor.
        (is_wide || is_nook).then_some((1.0 + shallowness) * (1.0 + evenness))
    }

    /// Returns the number that stays, and the bays whose borders with it have changed.
    fn join(&mut self, a: u32, b: u32) -> (u32, Vec<u32>) {
        let (kept, gone) = if self.get(a).area >= self.get(b).area { (a, b) } else { (b, a) };
        self.joined.join_under(gone, kept);
        let old = std::mem::take(&mut self.all[gone as usize]);
        let bay = &mut self.all[kept as usize];
        bay.area += old.area;
        bay.widths += old.widths;
        if old.widest > bay.widest {
            bay.widest = old.widest;
            bay.centre = old.centre;
        }
        for (&other, &border) in &old.borders {
            self.all[other as usize].borders.remove(&gone);
            if other != kept {
                self.add_border([kept, other], border);
            }
        }
        (kept, old.borders.into_keys().collect())
    }
}

/// Groups the discs between which the width hardly changes. Returns each slot's group, and the number of groups.
fn even_stretches(slots: &Slots, discs: &Discs) -> (Vec<u32>, usize) {
    let mut widest = discs.widths.clone();
    let mut ways = Vec::new();
    for_each_pair(slots, |[a, b], _| {
        let (centres, width) = ([a, b].map(|slot| discs.centres[slot]), widest[a].min(widest[b]));
        if centres[0] != centres[1] && centres.iter().all(|&centre| width >= EVEN * widest[centre as usize]) {
            ways.push((width.to_bits(), centres));
        }
    });
    ways.sort_unstable();
    let mut sets = DisjointSets::new(widest.len());
    for (width, centres) in ways.into_iter().rev() {
        let [a, b] = centres.map(|centre| sets.root(centre));
        let most = widest[a as usize].max(widest[b as usize]);
        if f32::from_bits(width) >= EVEN * most {
            widest[sets.join(a, b) as usize] = most;
        }
    }
    for (slot, &centre) in (0..).zip(&discs.centres) {
        sets.join(slot, centre);
    }
    sets.into_numbers()
}

/// Numbers the connected sets of slots whose discs are wider than a doorway. The other slots get `NONE`.
fn cores(slots: &Slots, discs: &Discs, doorway: f32) -> Vec<u32> {
    let is_wide = |slot: usize| discs.widths[slot] > doorway;
    let mut sets = DisjointSets::new(discs.widths.len());
    for_each_pair(slots, |[a, b], _| {
        if is_wide(a) && is_wide(b) {
            sets.join(a as u32, b as u32);
        }
    });
    (0..discs.widths.len()).map(|slot| if is_wide(slot) { sets.root(slot as u32) } else { NONE }).collect()
}

/// Visits each two slots that adjoin, with 0 if they do along x and 1 along z.
fn for_each_pair(slots: &Slots, mut visit: impl FnMut([usize; 2], usize)) {
    for (slot, adjoining) in slots.adjoining.iter().enumerate() {
        for (axis, &other) in adjoining[..2].iter().enumerate() {
            if other != NONE {
                visit([slot, other as usize], axis);
            }
        }
    }
}
