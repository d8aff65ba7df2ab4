//! The ways on from the node that is being expanded. They are gathered first, then weighed eight at a time.

use glam::{IVec3, Vec3};
use navbake_core::grid::Span;

use super::lead::{Aim, Lead, portal_of, rough_crossing};

const LANES: usize = 8;

/// A weighed offer.
pub struct Way {
    /// Where the portal is entered.
    pub point: Vec3,
    /// The length of the way to there.
    pub cost: f32,
    /// What the rest is taken to be.
    pub remaining: f32,
    /// How it was measured, if from a root.
    pub lead: Lead,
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
        // Each of a search's three graphs has its own, and the coarse ones seldom need many.
        let more = self.eights.len().max(1);
        self.eights.reserve_exact(more);
        self.eights.resize(self.eights.len() + more, Eight::default());
    }

    /// Enters each portal, cut to `within`, at about the point that gives the shortest way from `from`
    /// to its aim. Points are relative to `origin`. Unless `IS_CAREFUL`, `from` has no portal to pass, and each entry
    /// is the next root. Uses the offers up.
    #[inline(always)]
    pub fn weigh<const IS_CAREFUL: bool>(
        &mut self,
        origin: IVec3,
        within: Span,
        from: Lead,
        mut take: impl FnMut([u32; 3], Way),
    ) {
        let count = std::mem::take(&mut self.count);
        for (first, eight) in (0..count).step_by(LANES).zip(&self.eights) {
            let portal_of = |lane: usize| {
                let corner = |[x, y, z]: &[[i32; LANES]; 3]| IVec3::new(x[lane], y[lane], z[lane]);
                portal_of(Span::new(corner(&eight.min), corner(&eight.max)).intersection(within), origin)
            };
            let [mut entries, mut roots] = [[[0.0; LANES]; 3]; 2];
            let [mut costs, mut root_costs, mut rests] = [[0.0; LANES]; 3];
            for lane in 0..LANES {
                let aim = Vec3::new(eight.aim[0][lane], eight.aim[1][lane], eight.aim[2][lane]);
                let (lead, entry) = if IS_CAREFUL {
                    from.through(portal_of(lane), aim)
                } else {
                    (from, rough_crossing(from.root, aim, portal_of(lane)))
                };
                for axis in 0..3 {
                    (entries[axis][lane], roots[axis][lane]) = (entry[axis], lead.root[axis]);
                }
                (costs[lane], root_costs[lane]) = (lead.length_to(entry), lead.cost);
                rests[lane] = entry.distance(aim) + eight.beyond[lane];
            }
            for lane in 0..LANES.min(count - first) {
                let [point, root] = [&entries, &roots].map(|[x, y, z]| Vec3::new(x[lane], y[lane], z[lane]));
                let lead = Lead { root, cost: root_costs[lane], portal: portal_of(lane) };
                take(eight.nodes[lane], Way { point, cost: costs[lane], remaining: rests[lane], lead });
            }
        }
    }
}
