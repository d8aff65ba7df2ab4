//! A walker's search: weighted A* over the polygons of its mesh.
//!
//! Detour measures a way between the middles of its portals, which misleads among large polygons. Here each
//! node carries a [`View`] instead, so its cost is the length of the taut line.
//!
//! The best way into a polygon is not the best to every side of it. So a polygon is expanded again for another
//! way in, if that is clearly shorter than walking across from the first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, IVec2, Vec2};
use navbake_core::mesh::{CHUNK, CHUNK_SHIFT, ChunkView, UNITS};
use navbake_formats::records::{Portal, portal_flags};
use navbake_formats::run;
use rustc_hash::FxHashMap;

use super::view::View;
use crate::meter::{Meter, Work};
use crate::space::{Mesh, OpenSpace};
use crate::walk::{Corridor, Entry, Passage, unpacked};

/// How much the rest of the way is overrated. More is faster, and gives longer paths.
const WEIGHT: f32 = 1.05;
/// The step to the next chunk, by a portal's way.
const WAYS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// Another way into a polygon counts if it saves this share of the whole length, and so many of them do.
const LEAST_SAVING: f32 = 0.02;
const MOST_EXPANSIONS: u32 = 3;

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
    /// Where it is, and the slot of its chunk's first polygon.
    chunk: IVec2,
    slots: u32,
    polygon: u32,
    /// The one that it is entered by, among those of its parent's chunk.
    portal: u32,
}

impl Node {
    fn is_clearly_shorter_than_by(&self, other: &Self) -> bool {
        other.so_far + other.entry.distance(self.entry) - self.so_far > LEAST_SAVING * self.length
    }
}

/// What is known of one polygon.
#[derive(Clone, Copy, Default)]
struct Label {
    /// Its node with the least length, which stays once it is expanded.
    best: Option<u32>,
    expansions: u32,
}

pub enum Outcome {
    Arrived,
    /// The node limit came first.
    Limited,
    NoWay,
}

#[derive(Default)]
pub struct PolygonSearch {
    start: Entry,
    goal: Entry,
    nodes: Vec<Node>,
    /// An estimate's bits, which sort as it does, above a node's number, which settles ties.
    frontier: BinaryHeap<Reverse<u64>>,
    /// For each polygon of the chunks that were touched.
    labels: Vec<Label>,
    slots: FxHashMap<IVec2, u32>,
    /// The node at which the corridor ends, and how far it was entered from the goal.
    last: (u32, f32),
}

impl PolygonSearch {
    pub fn begin(&mut self, mesh: &Mesh, start: Entry, goal: Entry) {
        self.start = start;
        self.goal = goal;
        self.nodes.clear();
        self.frontier.clear();
        self.labels.clear();
        self.slots.clear();
        let slots = self.slots_for(start.chunk, mesh.chunk(start.chunk).polygons.len());
        let root = self.relative(start.point);
        let view = View::all_around(root);
        self.nodes.push(Node {
            view,
            length: 0.0,
            entry: root,
            so_far: 0.0,
            parent: 0,
            chunk: start.chunk,
            slots,
            polygon: start.polygon,
            portal: 0,
        });
        if let Some(label) = self.labels.get_mut((slots + start.polygon) as usize) {
            label.best = Some(0);
        }
        self.frontier.push(Reverse(0));
        self.last = (0, f32::INFINITY);
    }

    /// `None` if the meter ran out first.
    pub fn advance(
        &mut self,
        space: &OpenSpace,
        mesh: &Mesh,
        max_nodes: u32,
        meter: &mut Meter,
    ) -> Option<Outcome> {
        let mut at = self.start.chunk;
        let mut chunk = mesh.chunk(at);
        while meter.has_budget() {
            let Some(Reverse(key)) = self.frontier.pop() else { return Some(Outcome::NoWay) };
            let (number, node) = (key as u32, self.nodes[key as u32 as usize]);
            let label = &mut self.labels[(node.slots + node.polygon) as usize];
            let is_outdone =
                |best: u32| best != number && !node.is_clearly_shorter_than_by(&self.nodes[best as usize]);
            if label.expansions == MOST_EXPANSIONS || label.best.is_some_and(is_outdone) {
                continue;
            }
            label.expansions += 1;
            if (node.chunk, node.polygon) == (self.goal.chunk, self.goal.polygon) {
                self.last.0 = number;
                return Some(Outcome::Arrived);
            }
            if meter.expanded >= max_nodes {
                return Some(Outcome::Limited);
            }
            // The estimate overrates the length by a share of what remains.
            let remaining = f32::from_bits((key >> 32) as u32) - node.length;
            if number != 0 && remaining < self.last.1 {
                self.last = (number, remaining);
            }
            if node.chunk != at {
                at = node.chunk;
                chunk = mesh.chunk(at);
            }
            meter.expanded += 1;
            meter.charge(Work::Nodes(1));
            self.expand(space, mesh, &chunk, number, &node);
        }
        None
    }

    #[inline]
    fn expand(&mut self, space: &OpenSpace, mesh: &Mesh, chunk: &ChunkView, number: u32, from: &Node) {
        let Some(polygon) = chunk.polygons.get(from.polygon as usize) else { return };
        let (origin, goal) =
            (((from.chunk - self.start.chunk) * CHUNK).as_vec2(), self.relative(self.goal.point));
        let point = |[x, z]: [u16; 2]| origin + Vec2::new(x.into(), z.into()) / UNITS as f32;
        let parent = &self.nodes[from.parent as usize];
        let came_from = parent.slots + parent.polygon;
        for (index, portal) in (polygon.portals[0]..).zip(run(chunk.portals, polygon.portals)) {
            let (mut at, mut slots, mut beyond) = (from.chunk, from.slots, chunk);
            let other;
            if portal.flags & portal_flags::LEAVES_CHUNK != 0 {
                at += WAYS[(portal.flags & portal_flags::WAY) as usize];
                other = mesh.chunk(at);
                beyond = &other;
                slots = self.slots_for(at, other.polygons.len());
            }
            let Some(next) = beyond.polygons.get(portal.to as usize) else { continue };
            let is_dead_end = next.portals[1].wrapping_sub(next.portals[0]) == 1
                && (at, portal.to) != (self.goal.chunk, self.goal.polygon);
            if slots + portal.to == came_from || is_dead_end || !space.is_polygon_open(beyond, next) {
                continue;
            }
            let ends = [point(portal.left), point(portal.right)];
            let view = from.view.through(ends);
            let (entry, so_far) = view.measure(goal);
            let remaining = entry.distance(goal);
            let length = so_far + remaining;
            let node = Node {
                view,
                length,
                entry,
                so_far,
                parent: number,
                chunk: at,
                slots,
                polygon: portal.to,
                portal: index,
            };
            let label = &mut self.labels[(slots + portal.to) as usize];
            match label.best.map(|best| &self.nodes[best as usize]) {
                Some(best) if label.expansions > 0 || best.length <= length => {
                    if !node.is_clearly_shorter_than_by(best) {
                        continue;
                    }
                }
                _ => label.best = Some(self.nodes.len() as u32),
            }
            let estimate = so_far + WEIGHT * remaining;
            self.frontier.push(Reverse(u64::from(estimate.to_bits()) << 32 | self.nodes.len() as u64));
            self.nodes.push(node);
        }
    }

    /// The portals to the goal, or else to the polygon that seemed nearest to it.
    pub fn write_corridor(&self, mesh: &Mesh, inset: f64, corridor: &mut Corridor) {
        let bases = |chunk: &ChunkView, node: &Node| {
            chunk.polygons.get(node.polygon as usize).map_or([0; 2], |polygon| polygon.bases)
        };
        // Borders lie a whole number of units inside their columns.
        let gap = 2.0 * (inset * f64::from(UNITS)).ceil() / f64::from(UNITS);
        corridor.passages.clear();
        let (mut number, mut node) = (self.last.0, &self.nodes[self.last.0 as usize]);
        let has_arrived = (node.chunk, node.polygon) == (self.goal.chunk, self.goal.polygon);
        let mut chunk = mesh.chunk(node.chunk);
        while number != 0 {
            let (parent, bases_beyond) = (&self.nodes[node.parent as usize], bases(&chunk, node));
            if parent.chunk != node.chunk {
                chunk = mesh.chunk(parent.chunk);
            }
            let Portal { left, right, flags, .. } = chunk.portals[node.portal as usize];
            let ends = [left, right].map(|end| unpacked(parent.chunk, end));
            let is_open = [portal_flags::LEFT_OPEN, portal_flags::RIGHT_OPEN].map(|flag| flags & flag != 0);
            if flags & portal_flags::BORDER != 0 {
                let across = WAYS[(flags & portal_flags::WAY) as usize].as_dvec2() * gap;
                corridor.passages.push(Passage {
                    ends: ends.map(|end| end + across),
                    is_open,
                    bases: bases_beyond,
                });
            }
            corridor.passages.push(Passage { ends, is_open, bases: bases(&chunk, parent) });
            (number, node) = (node.parent, parent);
        }
        corridor.start = self.start;
        corridor.end = match corridor.passages.first() {
            _ if has_arrived => self.goal,
            Some(&Passage { ends: [left, right], bases, .. }) => {
                let share = (self.goal.point - left).dot(right - left) / left.distance_squared(right);
                let share = if share > 0.0 { share.min(1.0) } else { 0.0 };
                Entry { point: left.lerp(right, share), bases, ..self.goal }
            }
            None => self.start,
        };
        corridor.passages.reverse();
    }

    #[inline]
    fn relative(&self, point: DVec2) -> Vec2 {
        (point - (self.start.chunk << CHUNK_SHIFT).as_dvec2()).as_vec2()
    }

    /// The slot of a chunk's first polygon. Only the chunks that are touched get slots.
    #[inline]
    fn slots_for(&mut self, chunk: IVec2, polygons: usize) -> u32 {
        *self.slots.entry(chunk).or_insert_with(|| {
            self.labels.resize(self.labels.len() + polygons, Label::default());
            (self.labels.len() - polygons) as u32
        })
    }
}
