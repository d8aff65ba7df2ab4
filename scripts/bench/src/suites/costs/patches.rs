//! The mud and the roads that are painted on a level.

use glam::{Quat, Vec3};
use navbake_runtime::PathfindingObstacle;

use crate::peers::recast::MarkedArea;
use crate::suites::walkers::trips::Trip;

/// Each has the number that Detour knows it by.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Road = 1,
    Mud = 2,
}

impl Kind {
    pub fn name(self) -> &'static str {
        if self == Self::Road { "Road" } else { "Mud" }
    }

    pub fn factor(self) -> f32 {
        if self == Self::Road { 0.5 } else { 3.0 }
    }
}

/// A box that is turned about the y axis.
#[derive(Clone, Copy)]
pub struct Patch {
    pub kind: Kind,
    centre: Vec3,
    size: Vec3,
    turn: Quat,
}

/// Three roads, and then mud on a tenth of the floor. They lie where trips start.
pub fn scatter(trips: &[Trip], floor_area: f32) -> Vec<Patch> {
    const MUD_PATCHES: usize = 12;
    let mut random = fastrand::Rng::with_seed(1);
    let (width, mud) = (floor_area.sqrt(), (floor_area / 10.0 / MUD_PATCHES as f32).sqrt());
    let height = (width / 4.0).max(6.0);
    let roads = [(Kind::Road, Vec3::new(3.0, height, width)); 3];
    let all = roads.into_iter().chain([(Kind::Mud, Vec3::new(mud, height, mud)); MUD_PATCHES]);
    let place = |((kind, size), trip): ((Kind, Vec3), &Trip)| Patch {
        kind,
        centre: trip.from.into(),
        size,
        turn: Quat::from_rotation_y(7.0 * random.f32()),
    };
    all.zip(trips).map(place).collect()
}

impl Patch {
    pub fn shape(&self) -> PathfindingObstacle {
        PathfindingObstacle::cuboid(self.size.into()).at(self.centre.into()).rotated(self.turn.into())
    }

    pub fn marked(&self) -> MarkedArea {
        let corner = |[x, z]: [f32; 2]| (self.centre + self.turn * (Vec3::new(x, 0.0, z) * self.size)).into();
        MarkedArea {
            corners: [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(corner),
            heights: [-0.5, 0.5].map(|end| self.centre.y + end * self.size.y),
            number: self.kind as u8,
        }
    }

    /// A path along the edge of a road counts as on it, since both sides round areas to their cells.
    fn holds(&self, point: Vec3) -> bool {
        let margin = if self.kind == Kind::Road { 0.15 } else { 0.0 };
        (self.turn.inverse() * (point - self.centre)).abs().cmple(self.size / 2.0 + margin).all()
    }
}

/// What a line costs as seen from above, by the exact shapes of the patches of these kinds.
pub fn cost_of(line: &[[f32; 3]], patches: &[Patch], kinds: &[Kind]) -> f64 {
    let mut cost = 0.0;
    for pair in line.windows(2) {
        let [from, to] = [pair[0], pair[1]].map(Vec3::from);
        let length = (to - from).with_y(0.0).length();
        let samples = (length / 0.05) as u32 + 1;
        for point in (0..samples).map(|index| from.lerp(to, (index as f32 + 0.5) / samples as f32)) {
            let holding = patches.iter().filter(|patch| kinds.contains(&patch.kind) && patch.holds(point));
            let rate = holding.map(|patch| patch.kind.factor()).reduce(f32::max).unwrap_or(1.0);
            cost += f64::from(rate * length / samples as f32);
        }
    }
    cost
}
