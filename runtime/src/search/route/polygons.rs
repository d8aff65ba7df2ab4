//! A walker's search: weighted A* over the polygons of its mesh.
//!
//! Detour measures a way between the middles of its portals, which misleads among large polygons. Here each
//! node carries a [`View`] instead, so its cost is the length of the taut line.
//!
//! The best way into a polygon is not the best to every side of it. So a polygon is expanded again for another
//! way in, if that is clearly the shortest to some part of its portal. Unless that part is where it heads for the
//! goal, it waits until the search has had to accept such a detour.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, Vec2};
use navbake_core::grid::Layout;
use navbake_core::mesh::{CHUNK, CHUNK_SHIFT, ChunkView, UNITS};
use navbake_formats::records::{NONE, portal_flags};
use navbake_formats::run;

use super::frontier::key_of;
use super::labels::Labels;
use super::view::View;
use crate::meter::{Meter, Work};
use crate::space::{Mesh, OpenSpace};
use crate::walk::{Corridor, Entry, Passage};

/// How a search trades length for time.
#[derive(Clone, Copy, Default)]
struct Tuning {
    /// What the rest of the way is multiplied by.
    weight: f32,
    /// Another way into a polygon counts if it saves this share of the whole length, and so many of them do.
    least_saving: f32,
    most_expansions: u32,
    /// One that saves that only at an end of its portal is taken to enter this share of the way to that end.
    aside: f32,
}

const USUAL: Tuning = Tuning { weight: 1.04, least_saving: 0.005, most_expansions: 3, aside: 0.2 };
const SHORTEST: Tuning = Tuning { weight: 1.0, least_saving: 0.0005, most_expansions: 32, aside: 0.0 };

#[derive(Debug, Clone, Copy)]
struct Node {
    view: View,
    /// The length of the whole way through it, if nothing more is in that way.
    length: f32,
    /// Where that way enters the polygon, and its length up to there.
    entry: Vec2,
    so_far: f32,
    /// The root node is its own parent.
    parent: u32,
    /// The page of its chunk, its polygon there, and the slot of that one's label.
    page: u32,
    polygon: u32,
    slot: u32,
    /// The one that it is entered by, among those of its parent's chunk.
    portal: u32,
    /// The next of the nodes that have been expanded in its polygon, or `NONE`.
    rival: u32,
}

pub enum Outcome {
    Arrived,
    /// The node limit came first.
    Limited,
    NoWay,
}

#[derive(Default)]
pub struct PolygonSearch {
    tuning: Tuning,
    start: Entry,
    goal: Entry,
    nodes: Vec<Node>,
    /// An estimate's bits, which sort as it does, above a node's number, which settles ties.
    frontier: BinaryHeap<Reverse<u64>>,
    labels: Labels,
    goal_slot: Option<u32>,
    /// The node at which the corridor ends, and how far it was entered from the goal.
    last: (u32, f32),
}

impl PolygonSearch {
    pub fn begin(&mut self, mesh: &Mesh, start: Entry, goal: Entry, wants_shortest: bool) {
        self.tuning = if wants_shortest { SHORTEST } else { USUAL };
        self.start = start;
        self.goal = goal;
        self.nodes.clear();
        self.frontier.clear();
        self.labels.clear();
        let mut place = |end: &Entry| {
            let page = self.labels.page_of(mesh, end.chunk);
            (page, self.labels.pages[page as usize].slot(end.polygon))
        };
        let (page, slot) = place(&start);
        self.goal_slot = place(&goal).1;
        self.last = (0, f32::INFINITY);
        let Some(slot) = slot else { return };
        let root = self.relative(start.point);
        self.nodes.push(Node {
            view: View::all_around(root),
            length: 0.0,
            entry: root,
            so_far: 0.0,
            parent: 0,
            page,
            polygon: start.polygon,
            slot,
            portal: 0,
            rival: NONE,
        });
        self.labels.labels[slot as usize].set_best(0);
        self.frontier.push(Reverse(0));
    }

    /// `None` if the meter ran out first.
    pub fn advance(
        &mut self,
        space: &OpenSpace,
        mesh: &Mesh,
        max_nodes: u32,
        meter: &mut Meter,
    ) -> Option<Outcome> {
        let goal = self.relative(self.goal.point);
        let (mut page, mut chunk, mut origin) = (u32::MAX, ChunkView::default(), Vec2::ZERO);
        while meter.has_budget() {
            let Some(Reverse(key)) = self.frontier.pop() else { return Some(Outcome::NoWay) };
            let (number, node) = (key as u32, self.nodes[key as u32 as usize]);
            if !self.admit(number, f32::from_bits((key >> 32) as u32)) {
                continue;
            }
            if Some(node.slot) == self.goal_slot {
                self.last.0 = number;
                return Some(Outcome::Arrived);
            }
            if node.page != page {
                page = node.page;
                let at = self.labels.pages[page as usize].chunk;
                chunk = mesh.chunk(at);
                origin = ((at - self.start.chunk) * CHUNK).as_vec2();
            }
            // Doors are looked at only now, since most polygons that are reached are never expanded.
            let polygon = chunk.polygons.get(node.polygon as usize);
            let Some(polygon) = polygon.filter(|polygon| space.is_polygon_open(&chunk, polygon)) else {
                continue;
            };
            if meter.expanded >= max_nodes {
                return Some(Outcome::Limited);
            }
            let remaining = node.length - node.so_far;
            if number != 0 && remaining < self.last.1 {
                self.last = (number, remaining);
            }
            meter.expanded += 1;
            meter.charge(Work::Nodes(1));
            let came_from = self.nodes[node.parent as usize].slot;
            for (index, portal) in (polygon.portals[0]..).zip(run(chunk.portals, polygon.portals)) {
                let mut page = page;
                if portal.flags & portal_flags::LEAVES_CHUNK != 0 {
                    page = self.labels.page_beside(mesh, page, (portal.flags & portal_flags::WAY) as usize);
                }
                let Some(slot) = self.labels.pages[page as usize].slot(portal.to) else { continue };
                let is_dead_end = portal.flags & portal_flags::DEAD_END != 0 && Some(slot) != self.goal_slot;
                if slot == came_from || is_dead_end {
                    continue;
                }
                let point = |[x, z]: [u16; 2]| origin + Vec2::new(x.into(), z.into()) / UNITS as f32;
                let view = node.view.through([point(portal.left), point(portal.right)]);
                let (entry, so_far) = view.measure(goal);
                let length = so_far + entry.distance(goal);
                self.offer(Node {
                    view,
                    length,
                    entry,
                    so_far,
                    parent: number,
                    page,
                    polygon: portal.to,
                    slot,
                    portal: index,
                    rival: NONE,
                });
            }
        }
        None
    }

    /// Whether a node that has come up with this estimate is to be expanded now.
    #[inline(always)]
    fn admit(&mut self, number: u32, estimate: f32) -> bool {
        let slot = self.nodes[number as usize].slot as usize;
        let label = self.labels.labels[slot];
        if let Some(best) = label.best().filter(|&best| best != number) {
            let has_room = label.expansions < self.tuning.most_expansions;
            let Some(worth) = has_room.then(|| self.worth(number, best)).flatten() else { return false };
            if worth > estimate {
                self.frontier.push(key_of(worth, number));
                return false;
            }
            self.nodes[number as usize].rival =
                std::mem::replace(&mut self.nodes[best as usize].rival, number);
        }
        self.labels.labels[slot].expansions += 1;
        true
    }

    /// The estimate at which a node that is not its polygon's best is worth expanding, if it ever is.
    fn worth(&self, number: u32, best: u32) -> Option<f32> {
        let (node, node_at) = (&self.nodes[number as usize], |number: u32| self.nodes.get(number as usize));
        let wins_at = |point: Vec2| {
            let limit = node.view.length_to(point) + self.tuning.least_saving * node.length;
            let mut rivals = std::iter::successors(node_at(best), |rival| node_at(rival.rival));
            rivals.all(|rival| rival.view.length_to(point) > limit)
        };
        if wins_at(node.entry) {
            return Some(0.0);
        }
        let ends = node.view.portal.into_iter().filter(|&end| wins_at(end));
        ends.map(|end| self.estimate_towards(node, end)).reduce(f32::min)
    }

    #[inline(always)]
    fn estimate_towards(&self, node: &Node, end: Vec2) -> f32 {
        let point = node.entry.lerp(end, self.tuning.aside);
        node.view.least_length_to(point) + self.tuning.weight * point.distance(self.relative(self.goal.point))
    }

    /// Most nodes never come up, so it is only then that they are compared with care.
    #[inline(always)]
    fn offer(&mut self, node: Node) {
        let mut estimate = node.so_far + self.tuning.weight * (node.length - node.so_far);
        let label = &mut self.labels.labels[node.slot as usize];
        match label.best().map(|best| &self.nodes[best as usize]) {
            Some(best) if label.expansions > 0 || best.length <= node.length => {
                let saving = best.so_far + best.entry.distance(node.entry) - node.so_far;
                if saving <= self.tuning.least_saving * node.length {
                    let [left, right] = node.view.portal.map(|end| self.estimate_towards(&node, end));
                    estimate = estimate.max(left.min(right));
                }
            }
            _ => label.set_best(self.nodes.len() as u32),
        }
        self.frontier.push(key_of(estimate, self.nodes.len() as u32));
        self.nodes.push(node);
    }

    /// The portals to the goal, or else to the polygon that seemed nearest to it.
    pub fn write_corridor(&self, mesh: &Mesh, layout: &Layout, corridor: &mut Corridor) {
        let chunk_of = |node: &Node| self.labels.pages[node.page as usize].chunk;
        let polygon_of = |chunk: &ChunkView, node: &Node| {
            let bases = chunk.polygons.get(node.polygon as usize).map_or([0; 2], |polygon| polygon.bases);
            Entry { chunk: chunk_of(node), polygon: node.polygon, point: DVec2::ZERO, bases }
        };
        corridor.clear(self.start);
        let (mut number, mut node) = (self.last.0, &self.nodes[self.last.0 as usize]);
        let has_arrived = Some(node.slot) == self.goal_slot;
        let mut chunk = mesh.chunk(chunk_of(node));
        while number != 0 {
            let (parent, far) = (&self.nodes[node.parent as usize], polygon_of(&chunk, node));
            if parent.page != node.page {
                chunk = mesh.chunk(chunk_of(parent));
            }
            let portal = &chunk.portals[node.portal as usize];
            let (before, after) = Passage::through(layout, &chunk, portal, polygon_of(&chunk, parent), far);
            corridor.passages.extend(after);
            corridor.passages.push(before);
            (number, node) = (node.parent, parent);
        }
        corridor.end = match corridor.passages.first() {
            _ if has_arrived => self.goal,
            Some(last @ &Passage { ends: [left, right], .. }) => {
                let share = (self.goal.point - left).dot(right - left) / left.distance_squared(right);
                let share = if share > 0.0 { share.min(1.0) } else { 0.0 };
                last.entry_at(left.lerp(right, share))
            }
            None => self.start,
        };
        corridor.passages.reverse();
    }

    #[inline]
    fn relative(&self, point: DVec2) -> Vec2 {
        (point - (self.start.chunk << CHUNK_SHIFT).as_dvec2()).as_vec2()
    }
}
