//! Joins polygons across *seams*: the edges between areas.
//!
//! An oblique seam is a staircase, which would take a polygon for each step. So both sides straighten it as they do
//! a wall, and a portal leads over the sliver between them. Each polygon then lies wholly in its own areas.
//!
//! ```text
//!      mud    .'_|.'
//!           .'_|.'     the staircase, and the edge of each side
//!         .'_|.'   grass
//! ```

use glam::IVec2;
use navbake_formats::records::{Portal, portal_flags};
use navbake_formats::{append, run};
use rustc_hash::FxHashMap;

use super::outline::Vertex;
use super::{OwnedChunk, UNITS, packed};

/// A shorter portal, in units, is left out. It spans a step that lies across the seam, and has neighbours.
const LEAST_LENGTH: i32 = UNITS / 8;

struct Edge {
    polygon: u32,
    ends: [IVec2; 2],
    /// The corners of columns along the staircase that it stands for.
    steps: Vec<IVec2>,
}

impl Edge {
    /// Its point nearest to a corner of columns.
    fn beside(&self, corner: IVec2) -> IVec2 {
        let [from, to] = self.ends.map(|end| end.as_dvec2());
        let share = ((corner * UNITS).as_dvec2() - from).dot(to - from) / from.distance_squared(to);
        (from.lerp(to, share.clamp(0.0, 1.0)) + 0.5).as_ivec2()
    }
}

/// The seams of a chunk.
#[derive(Default)]
pub struct Seams {
    /// Those of the storey at hand.
    edges: Vec<Edge>,
    /// Each with the polygon that it leads from.
    portals: Vec<(u32, Portal)>,
}

impl Seams {
    /// Notes an edge of a polygon. `traced` are the outlines as they were before they were straightened.
    pub fn add(&mut self, polygon: u32, [from, to]: [Vertex; 2], traced: &[Vec<Vertex>]) {
        let corner_at = |vertex: &Vertex| (vertex.at + UNITS / 2) / UNITS;
        let outline = &traced[usize::from(from.traced[0])];
        let mut steps = vec![corner_at(&from)];
        for vertex in outline.iter().cycle().skip(usize::from(from.traced[1]) + 1) {
            let mut at = steps[steps.len() - 1];
            while at != corner_at(vertex) {
                at += (corner_at(vertex) - at).signum();
                steps.push(at);
            }
            if vertex.traced == to.traced {
                break;
            }
        }
        self.edges.push(Edge { polygon, ends: [from.at, to.at], steps });
    }

    /// Pairs up the edges of a storey. The far side of each portal is added to `corners`.
    pub fn finish_storey(&mut self, corners: &mut Vec<[u16; 2]>) {
        let mut owners = FxHashMap::default();
        for (index, edge) in self.edges.iter().enumerate() {
            owners.extend(edge.steps.windows(2).map(|step| ([step[0], step[1]], index)));
        }
        for edge in &self.edges {
            // The other side takes each step the other way.
            let facing: Vec<_> =
                edge.steps.windows(2).map(|step| (owners.get(&[step[1], step[0]]), step)).collect();
            for alike in facing.chunk_by(|a, b| a.0 == b.0) {
                let Some(other) = alike[0].0.map(|&index| &self.edges[index]) else { continue };
                let [near, far] = [edge, other]
                    .map(|side| [alike[alike.len() - 1].1[1], alike[0].1[0]].map(|end| side.beside(end)));
                let length = |[left, right]: [IVec2; 2], [from, to]: [IVec2; 2]| {
                    (left - right).as_dvec2().dot((to - from).as_dvec2().normalize())
                };
                if length(near, edge.ends).min(-length(far, other.ends)) < LEAST_LENGTH.into() {
                    continue;
                }
                let far_side = append(corners, &far.map(packed))[0] << portal_flags::FAR_SIDE_SHIFT;
                let flags = portal_flags::SEAM | portal_flags::open_ends(true, true) | far_side;
                let portal =
                    Portal { left: packed(near[0]), right: packed(near[1]), to: other.polygon, flags };
                self.portals.push((edge.polygon, portal));
            }
        }
        self.edges.clear();
    }

    /// Gives each polygon its portals over seams.
    pub fn add_portals(self, chunk: &mut OwnedChunk) {
        if self.portals.is_empty() {
            return;
        }
        // They are in the order of their polygons.
        let (others, mut own) = (std::mem::take(&mut chunk.portals), self.portals.into_iter().peekable());
        for (number, polygon) in (0..).zip(&mut chunk.polygons) {
            let [first, _] = append(&mut chunk.portals, run(&others, polygon.portals));
            while let Some((_, portal)) = own.next_if(|&(from, _)| from == number) {
                chunk.portals.push(portal);
            }
            polygon.portals = [first, chunk.portals.len() as u32];
        }
    }
}
