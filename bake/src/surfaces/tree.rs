//! A bounding volume hierarchy that costs next to nothing to build.
//!
//! A bake casts few rays at what may be millions of triangles. Those of each part are already in the order of a
//! space-filling curve, so the tree's leaves are *bunches* of consecutive ones. A bunch is divided further only
//! when something first reaches it.

use std::sync::OnceLock;

use glam::{DVec3, Vec3};

use crate::input::{Part, Triangle, bounds_of};
use crate::work::{Cancelled, Tasks};

pub const TRIANGLES_PER_BUNCH: usize = 256;
const TRIANGLES_PER_RUN: usize = 6;
const RUNS_PER_GROUP: usize = 7;

/// The least and the greatest corner of a box, in metres.
pub type Corners = [Vec3; 2];

pub struct Tree<'a> {
    bunches: Vec<Bunch<'a>>,
    /// The box around each half of the bunches, each half of those, and so on, depth first.
    boxes: Vec<Corners>,
}

struct Bunch<'a> {
    /// Its place among the parts' triangles, which settles ties.
    number: usize,
    triangles: &'a [Triangle],
    corners: Corners,
    division: OnceLock<Division>,
}

/// The boxes around the runs of a bunch's triangles, and around groups of those.
struct Division {
    runs: Vec<Corners>,
    groups: Vec<Corners>,
}

/// Looks for triangles.
pub trait Seeker {
    /// `None` to pass over what is in a box. Of two boxes, that with the lesser answer is opened first.
    fn distance_to(&self, corners: &Corners) -> Option<f64>;
    fn meet(&mut self, triangle: &Triangle);
}

impl<'a> Tree<'a> {
    pub fn of(parts: &[&'a Part], tasks: &Tasks) -> Result<Self, Cancelled> {
        let lists: Vec<_> =
            parts.iter().flat_map(|part| part.triangles.chunks(TRIANGLES_PER_BUNCH)).enumerate().collect();
        let mut bunches = tasks.map(&lists, |&(number, triangles)| Bunch {
            number,
            triangles,
            corners: corners_of(triangles),
            division: OnceLock::new(),
        })?;
        let mut boxes = Vec::with_capacity(2 * bunches.len());
        if !bunches.is_empty() {
            divide(&mut bunches, &mut boxes);
        }
        Ok(Self { bunches, boxes })
    }

    /// Around all the triangles, if there are any.
    pub fn corners(&self) -> Option<Corners> {
        self.boxes.first().copied()
    }

    /// The box around each bunch, and its number of triangles.
    pub fn bunches(&self) -> impl Iterator<Item = (Corners, usize)> {
        self.bunches.iter().map(|bunch| (bunch.corners, bunch.triangles.len()))
    }

    pub fn search(&self, seeker: &mut impl Seeker) {
        if self.boxes.first().is_some_and(|all| seeker.distance_to(all).is_some()) {
            search_among(&self.bunches, &self.boxes, seeker);
        }
    }
}

impl Bunch<'_> {
    fn search(&self, seeker: &mut impl Seeker) {
        let Division { runs, groups } = self.division.get_or_init(|| {
            let runs: Vec<_> = self.triangles.chunks(TRIANGLES_PER_RUN).map(corners_of).collect();
            let groups =
                runs.chunks(RUNS_PER_GROUP).map(|group| group.iter().copied().fold(group[0], enclose));
            Division { groups: groups.collect(), runs }
        });
        let contents =
            runs.chunks(RUNS_PER_GROUP).zip(self.triangles.chunks(RUNS_PER_GROUP * TRIANGLES_PER_RUN));
        for (group, (runs, triangles)) in groups.iter().zip(contents) {
            if seeker.distance_to(group).is_none() {
                continue;
            }
            for (run, triangles) in runs.iter().zip(triangles.chunks(TRIANGLES_PER_RUN)) {
                if seeker.distance_to(run).is_some() {
                    for triangle in triangles {
                        seeker.meet(triangle);
                    }
                }
            }
        }
    }
}

pub fn corners_of(triangles: &[Triangle]) -> Corners {
    bounds_of(triangles).unwrap_or_default().map(Vec3::from)
}

pub fn enclose(a: Corners, b: Corners) -> Corners {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// Orders the bunches so that each half is compact, and adds their 2n - 1 boxes.
fn divide(bunches: &mut [Bunch], boxes: &mut Vec<Corners>) {
    boxes.push(bunches.iter().map(|bunch| bunch.corners).fold(bunches[0].corners, enclose));
    if bunches.len() == 1 {
        return;
    }
    let centre = |bunch: &Bunch| bunch.corners[0].midpoint(bunch.corners[1]);
    let [min, max] = bunches.iter().map(|bunch| [centre(bunch); 2]).fold([centre(&bunches[0]); 2], enclose);
    let (axis, half) = ((max - min).max_position(), bunches.len() / 2);
    bunches.select_nth_unstable_by(half, |a, b| {
        centre(a)[axis].total_cmp(&centre(b)[axis]).then(a.number.cmp(&b.number))
    });
    let (first, second) = bunches.split_at_mut(half);
    divide(first, boxes);
    divide(second, boxes);
}

fn search_among(bunches: &[Bunch], boxes: &[Corners], seeker: &mut impl Seeker) {
    if let [bunch] = bunches {
        return bunch.search(seeker);
    }
    let half = bunches.len() / 2;
    let mut halves = [(&bunches[..half], &boxes[1..2 * half]), (&bunches[half..], &boxes[2 * half..])];
    let mut distances = halves.map(|(_, boxes)| seeker.distance_to(&boxes[0]));
    if distances[1] < distances[0] {
        halves.reverse();
        distances.reverse();
    }
    if distances[0].is_some() {
        search_among(halves[0].0, halves[0].1, seeker);
    }
    // What the first half held may have made the second needless.
    if distances[1].is_some() && seeker.distance_to(&halves[1].1[0]).is_some() {
        search_among(halves[1].0, halves[1].1, seeker);
    }
}

pub fn widened(triangle: &Triangle) -> [DVec3; 3] {
    triangle.map(|corner| Vec3::from(corner).as_dvec3())
}
