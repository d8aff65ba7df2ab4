//! Turns the steps of a walker's leg into a corridor.

use glam::{DVec2, Vec2};
use navbake_formats::records::Portal;

use super::ground::{Ground, Step, cheapest_crossing};
use crate::space::{Mesh, OpenSpace};
use crate::walk::{Corridor, Crossing, Entry, Passage, unpacked};

impl Ground {
    /// Without an `end`, it ends on the last portal.
    pub fn write_corridor(
        &self,
        space: &OpenSpace,
        (start, end): (Entry, Option<Entry>),
        steps: &mut [Step],
        corridor: &mut Corridor,
    ) {
        let mesh = &space.mesh();
        corridor.clear(start);
        let Some(&last) = steps.last() else { return };
        self.settle_crossings(mesh, steps, end.map_or(last.entry, |end| self.in_plan(end.point)));
        for pair in steps.windows(2) {
            let Some(portal) = self.portal_between(mesh, pair) else { return };
            let [near, far] = [&pair[0], &pair[1]].map(|step| self.polygon_of(mesh, step));
            let (before, after) = Passage::through(space.layout, &mesh.chunk(near.chunk), portal, near, far);
            let share = f64::from(pair[1].share);
            let ends = [before, after.unwrap_or(before)]
                .map(|side| side.entry_at(side.ends[0].lerp(side.ends[1], share)));
            if pair[0].rate == pair[1].rate {
                corridor.passages.push(before);
                corridor.passages.extend(after);
            } else {
                corridor.crossings.push(Crossing {
                    passages: corridor.passages.len(),
                    ends,
                    rate: pair[0].rate,
                });
            }
        }
        corridor.end = end.unwrap_or_else(|| match corridor.crossings.last() {
            Some(crossing) if crossing.passages == corridor.passages.len() => crossing.ends[1],
            _ => corridor
                .passages
                .last()
                .map_or(start, |last| last.entry_at(last.ends[0].midpoint(last.ends[1]))),
        });
        corridor.last_rate = last.rate;
    }

    /// The search tried only a few points of each portal between two rates. Now that the way on from there is
    /// known, each moves to its best place, the last first.
    fn settle_crossings(&self, mesh: &Mesh, steps: &mut [Step], end: Vec2) {
        let (mut stretch_end, mut next_point) = (steps.len(), end);
        for index in (1..steps.len()).rev() {
            if steps[index].rate == steps[index - 1].rate {
                continue;
            }
            let Some(portal) = self.portal_between(mesh, &steps[index - 1..]) else { return };
            let chunk = self.labels.pages[steps[index - 1].page as usize].chunk;
            let ends = [portal.left, portal.right].map(|end| self.in_plan(unpacked(chunk, end)));
            let (stretch, own) = (&steps[index..stretch_end], steps[index].entry);
            let corners = stretch.iter().map(|step| step.line.root);
            let last_corner = stretch[stretch.len() - 1].line.turning_for(next_point).0;
            let aim = corners.chain([last_corner]).find(|&corner| corner != own).unwrap_or(next_point);
            let share = cheapest_crossing(&steps[index - 1], ends, aim, steps[index].rate);
            steps[index].share = share;
            stretch_end = index;
            next_point = ends[0].lerp(ends[1], share);
        }
    }

    /// From the first of some steps to the second.
    fn portal_between<'a>(&self, mesh: &Mesh<'a>, steps: &[Step]) -> Option<&'a Portal> {
        mesh.chunk(self.labels.pages[steps[0].page as usize].chunk).portals.get(steps[1].portal as usize)
    }

    /// Its point is not set.
    fn polygon_of(&self, mesh: &Mesh, step: &Step) -> Entry {
        let chunk = self.labels.pages[step.page as usize].chunk;
        let bases =
            mesh.chunk(chunk).polygons.get(step.polygon as usize).map_or([0; 2], |polygon| polygon.bases);
        Entry { chunk, polygon: step.polygon, point: DVec2::ZERO, bases }
    }
}
