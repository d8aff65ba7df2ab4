//! The ways on from the node that is being expanded. They are gathered first, then weighed eight at a time.

use glam::{IVec3, Vec3};
use navbake_core::grid::Span;

const LANES: usize = 8;

/// What the rest of the way is taken to be: straight to `point`, then `beyond`.
#[derive(Debug, Clone, Copy)]
pub struct Aim {
    pub point: Vec3,
    pub beyond: f32,
}

/// A weighed offer.
pub struct Way {
    /// Where the portal is entered.
    pub point: Vec3,
    /// The length of the way to there.
    pub cost: f32,
    /// What the rest is taken to be.
    pub remaining: f32,
}

/// Eight offers, with each coordinate in an array of its own so that the compiler vectorizes the weighing.
#[derive(Clone, Default)]
struct Eight {
    min: [[i32; LANES]; 3],
    max: [[i32; LANES]; 3],
    aim: [[f32; LANES]; 3],
    beyond: [f32; LANES],
    /// Each node's group, index and slot.
    nodes: [[u32; 3]; LANES],
}

#[derive(Default)]
pub struct Offers {
    eights: Vec<Eight>,
    pub count: usize,
}

impl Offers {
    /// `node` is handed back with the offer's way. Writing an offer that is not `wanted` and dropping it
    /// costs less than a branch.
    #[inline(always)]
    pub fn push(&mut self, node: [u32; 3], Span { min, max }: Span, aim: Aim, wanted: bool) {
        if self.count == LANES * self.eights.len() {
            self.grow();
        }
        let (eight, lane) = (&mut self.eights[self.count / LANES], self.count % LANES);
        for axis in 0..3 {
            (eight.min[axis][lane], eight.max[axis][lane]) = (min[axis], max[axis]);
            eight.aim[axis][lane] = aim.point[axis];
        }
        (eight.beyond[lane], eight.nodes[lane]) = (aim.beyond, node);
        self.count += usize::from(wanted);
    }

    #[cold]
    fn grow(&mut self) {
        self.eights.resize(2 * self.eights.len() + 8, Eight::default());
    }

    /// Enters each portal, cut to `within`, at about the point that gives the shortest way from `start`
    /// to its aim. Points are relative to `origin`. Uses the offers up.
    #[inline(always)]
    pub fn weigh(
        &mut self,
        origin: IVec3,
        within: Span,
        start: Vec3,
        cost: f32,
        mut take: impl FnMut([u32; 3], Way),
    ) {
        let count = std::mem::take(&mut self.count);
        for (first, eight) in (0..count).step_by(LANES).zip(&self.eights) {
            let (mut entries, mut costs, mut rests) = ([[0.0; LANES]; 3], [0.0; LANES], [0.0; LANES]);
            for lane in 0..LANES {
                let corner = |[x, y, z]: &[[i32; LANES]; 3]| IVec3::new(x[lane], y[lane], z[lane]);
                let portal = Span::new(corner(&eight.min), corner(&eight.max)).intersection(within);
                let (min, max) = ((portal.min - origin).as_vec3(), (portal.max - origin).as_vec3());
                let aim = Vec3::new(eight.aim[0][lane], eight.aim[1][lane], eight.aim[2][lane]);
                // The line from `start` to `aim` is taken to pass the portal where it divides as their
                // distances from the portal do. That point, clamped to the portal, is the entry.
                let (near, far) =
                    (start.distance(start.max(min).min(max)), aim.distance(aim.max(min).min(max)));
                let entry = (start + (aim - start) * (near / (near + far + 1e-6))).max(min).min(max);
                (entries[0][lane], entries[1][lane], entries[2][lane]) = (entry.x, entry.y, entry.z);
                costs[lane] = start.distance(entry) + cost;
                rests[lane] = entry.distance(aim) + eight.beyond[lane];
            }
            for lane in 0..LANES.min(count - first) {
                let point = Vec3::new(entries[0][lane], entries[1][lane], entries[2][lane]);
                take(eight.nodes[lane], Way { point, cost: costs[lane], remaining: rests[lane] });
            }
        }
    }
}
