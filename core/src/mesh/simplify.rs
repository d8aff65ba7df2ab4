//! Straightens outlines by cutting triangles off the ground.
//!
//! There are two cuts. The first takes away a convex vertex. The second extends the edges on both sides of an
//! edge until they meet, which turns a rounded corner into a sharp one. The ground is above the lines:
//!
//! ```text
//!              c                                   p
//!              |        ->  a . . . c      b---c        ->     / \
//!     a--------b                          /     \             /   \
//! ```
//!
//! A cut is made only if its triangle holds no other vertex, so no passage closes, and only if the outline
//! stays near where it was traced. Borders never move, since others must meet them. A seam gets only the first cut,
//! and keeps its ends.

use glam::{DVec2, IVec2};

use super::UNITS;
use super::outline::{Beyond, Vertex, turn};

/// A cut leaves at least this much ground, in units, beside any other vertex.
const LEAST_WIDTH: i32 = UNITS / 4;

/// `tolerance` is in units.
pub fn simplify(outlines: &mut [Vec<Vertex>], tolerance: f64) {
    // The corner of a staircase is 0.7 voxels deep, and nothing is shallower.
    if tolerance < 0.7 * f64::from(UNITS) {
        return;
    }
    let mut rings = Rings::new(outlines, tolerance);
    while rings.cut_wherever(Rings::cut_corner) {}
    while rings.cut_wherever(Rings::extend_edges) {
        rings.cut_wherever(Rings::cut_corner);
    }
    let mut nodes = &rings.nodes[..];
    for outline in outlines {
        let own = nodes.split_off(..outline.len()).expect("each vertex has a node");
        outline.clear();
        outline.extend(own.iter().filter(|node| node.is_kept).map(|node| node.vertex));
    }
}

struct Node {
    vertex: Vertex,
    /// Where it was traced, and the vertex that came after it then.
    traced: DVec2,
    traced_next: usize,
    previous: usize,
    next: usize,
    is_kept: bool,
}

/// The outlines as linked lists.
struct Rings {
    nodes: Vec<Node>,
    /// The nodes by their traced z, so that those near a small triangle are found quickly.
    by_z: Vec<(i32, usize)>,
    /// Those that have moved since.
    moved: Vec<usize>,
    tolerance: f64,
}

impl Rings {
    fn new(outlines: &[Vec<Vertex>], tolerance: f64) -> Self {
        let mut nodes = Vec::new();
        for outline in outlines {
            let (first, count) = (nodes.len(), outline.len());
            for (index, &vertex) in outline.iter().enumerate() {
                let [previous, next] = [index + count - 1, index + 1].map(|index| first + index % count);
                nodes.push(Node {
                    vertex,
                    traced: vertex.at.as_dvec2(),
                    traced_next: next,
                    previous,
                    next,
                    is_kept: true,
                });
            }
        }
        let mut by_z: Vec<_> = nodes.iter().map(|node| node.vertex.at.y).zip(0..).collect();
        by_z.sort_unstable();
        Self { nodes, by_z, moved: Vec::new(), tolerance }
    }

    /// Tries a cut at every node, but not right after another, so that edges grow evenly. True if any was made.
    fn cut_wherever(&mut self, cut: impl Fn(&mut Self, usize) -> bool) -> bool {
        let (mut has_cut, mut resting) = (false, usize::MAX);
        for node in 0..self.nodes.len() {
            if self.nodes[node].is_kept && node != resting && cut(self, node) {
                resting = self.nodes[node].next;
                has_cut = true;
            }
        }
        has_cut
    }

    fn at(&self, node: usize) -> IVec2 {
        self.nodes[node].vertex.at
    }

    fn are_walls<const COUNT: usize>(&self, edges: [usize; COUNT]) -> bool {
        edges.iter().all(|&node| self.nodes[node].vertex.beyond == Beyond::Wall)
    }

    fn cut_corner(&mut self, b: usize) -> bool {
        let (a, c) = (self.nodes[b].previous, self.nodes[b].next);
        let is_triangle = self.nodes[c].next == a;
        let [from, corner, to] = [a, b, c].map(|node| self.at(node));
        let [before, after] = [a, b].map(|node| self.nodes[node].vertex.beyond);
        let may_cut = !is_triangle
            && before == after
            && after != Beyond::Border
            && turn(from, corner, to) >= 0
            && self.is_near_traced([a, c], |point| distance_squared(point, from, to))
            && self.is_empty([from, corner, to], [[from, to]], [a, b, c]);
        if may_cut {
            self.remove(b);
        }
        may_cut
    }

    fn extend_edges(&mut self, b: usize) -> bool {
        let (a, c) = (self.nodes[b].previous, self.nodes[b].next);
        let d = self.nodes[c].next;
        if d == a || !self.are_walls([a, b, c]) {
            return false;
        }
        let [from, first, second, to] = [a, b, c, d].map(|node| self.at(node));
        let (arriving, leaving) = ((first - from).as_dvec2(), (second - to).as_dvec2());
        let (between, crossing) = ((to - from).as_dvec2(), arriving.perp_dot(leaving));
        // How far along each of the two edges their lines meet. Parallel ones give no number.
        let shares = [between.perp_dot(leaving) / crossing, between.perp_dot(arriving) / crossing];
        let meeting = from.as_dvec2() + arriving * shares[0];
        if !shares.iter().all(|&share| share > 0.25) || !self.is_near_outline(meeting, [a, d]) {
            return false;
        }
        let tip = (meeting + 0.5).as_ivec2();
        let may_cut = turn(first, second, tip) > 0
            && self.is_near_traced([a, d], |point| {
                distance_squared(point, from, tip).min(distance_squared(point, tip, to))
            })
            && self.is_empty([first, second, tip], [[from, tip], [tip, to]], [a, b, c, d])
            && !self.meets_far_side(first, tip, [a, b, c]);
        if may_cut {
            self.remove(c);
            self.nodes[b].vertex.at = tip;
            self.moved.push(b);
        }
        may_cut
    }

    /// Whether a new tip pokes through an edge across a narrow passage, or comes near one. `own` are left out.
    fn meets_far_side(&self, base: IVec2, tip: IVec2, own: [usize; 3]) -> bool {
        let mut edges =
            self.nodes.iter().enumerate().filter(|(node, edge)| edge.is_kept && !own.contains(node));
        edges.any(|(_, edge)| {
            let [from, to] = [edge.vertex.at, self.at(edge.next)];
            let is_pierced = turn(from, to, base).signum() * turn(from, to, tip).signum() < 0
                && turn(base, tip, from).signum() * turn(base, tip, to).signum() <= 0;
            is_pierced || distance_squared(tip.as_dvec2(), from, to) < f64::from(LEAST_WIDTH.pow(2))
        })
    }

    fn remove(&mut self, node: usize) {
        let Node { previous, next, .. } = self.nodes[node];
        self.nodes[previous].next = next;
        self.nodes[next].previous = previous;
        self.nodes[node].is_kept = false;
    }

    /// The nodes that were traced from one up to another, without that.
    fn traced_between(&self, [first, end]: [usize; 2]) -> impl Iterator<Item = &Node> {
        let nodes = std::iter::successors(Some(first), |&node| Some(self.nodes[node].traced_next));
        nodes.take_while(move |&node| node != end).map(|node| &self.nodes[node])
    }

    /// Whether every vertex that was traced between two is within the tolerance of the new edges.
    fn is_near_traced(&self, ends: [usize; 2], distance_squared: impl Fn(DVec2) -> f64) -> bool {
        self.traced_between(ends)
            .skip(1)
            .all(|node| distance_squared(node.traced) <= self.tolerance * self.tolerance)
    }

    /// Whether a new vertex is within the tolerance of the edges that were traced between two.
    fn is_near_outline(&self, point: DVec2, ends: [usize; 2]) -> bool {
        self.traced_between(ends).any(|node| {
            let [from, to] = [node.traced, self.nodes[node.traced_next].traced];
            point.distance_squared(point.clamp(from.min(to), from.max(to))) <= self.tolerance * self.tolerance
        })
    }

    /// Whether no vertex but the cut's `own` lies in its triangle, which turns left, or near its new edges.
    fn is_empty<const EDGES: usize, const OWN: usize>(
        &self,
        [a, b, c]: [IVec2; 3],
        edges: [[IVec2; 2]; EDGES],
        own: [usize; OWN],
    ) -> bool {
        let ends = edges.as_flattened();
        let min = ends.iter().fold(a.min(b).min(c), |min, &end| min.min(end)) - LEAST_WIDTH;
        let max = ends.iter().fold(a.max(b).max(c), |max, &end| max.max(end)) + LEAST_WIDTH;
        let is_in_the_way = |node: usize| {
            let Node { vertex: Vertex { at, .. }, is_kept, .. } = self.nodes[node];
            if !is_kept || at.cmplt(min).any() || at.cmpgt(max).any() || own.contains(&node) {
                return false;
            }
            let is_inside = turn(a, b, at) > 0 && turn(b, c, at) > 0 && turn(c, a, at) >= 0;
            is_inside
                || edges.iter().any(|&[from, to]| {
                    distance_squared(at.as_dvec2(), from, to) < f64::from(LEAST_WIDTH.pow(2))
                })
        };
        let from_min = &self.by_z[self.by_z.partition_point(|&(z, _)| z < min.y)..];
        let near = from_min.iter().take_while(|&&(z, _)| z <= max.y).map(|&(_, node)| node);
        !near.chain(self.moved.iter().copied()).any(is_in_the_way)
    }
}

/// From a point to a segment.
#[inline]
fn distance_squared(point: DVec2, from: IVec2, to: IVec2) -> f64 {
    let (offset, along) = (point - from.as_dvec2(), (to - from).as_dvec2());
    (offset - along * (offset.dot(along) / along.length_squared()).clamp(0.0, 1.0)).length_squared()
}
