//! Scenes with ledges, and the leaps of a level as its scene sees them.

use glam::{DVec3, Vec3, Vec3Swizzles};
use navbake_runtime::{AgentId, PathfindingObstacle, TraversalId, Traversals};

use crate::kit::shapes::{cuboid, slab};
use crate::kit::{Case, Leaping, Level};
use crate::oracle::{ON_FLOOR, Part};

pub const DROP: TraversalId = TraversalId::DROP;
pub const CLIMB: TraversalId = TraversalId::CLIMB;
pub const JUMP: TraversalId = TraversalId::JUMP;

/// Ledges run along z, this far each way.
pub const HALF: f64 = 4.0;

/// A leap in the scene's space.
#[derive(Debug, Clone, Copy)]
pub struct Seen {
    pub id: TraversalId,
    pub from: DVec3,
    pub to: DVec3,
}

impl Seen {
    pub fn length_in_plan(&self) -> f64 {
        self.from.xz().distance(self.to.xz())
    }
}

pub fn set_limits(case: &mut Case, drop: f64, climb: f64, jump: f64) {
    case.leaping = case.note("limits", Leaping { drop, climb, jump });
}

/// The most that lies between the points that are tried along a ledge.
pub fn spacing(case: &Case) -> f64 {
    (2.0 * case.body.radius + 4.0 * case.voxel).max(0.4 * case.body.height)
}

/// A platform up to x = 0, over a floor at height 0. It is a solid block or a balcony.
pub fn ledge(case: &mut Case, height: f64) -> Vec<Part> {
    let bottom = if case.flip("balcony") { height - 0.2 } else { 0.0 };
    let floor = slab([if bottom > 0.0 { -3.0 } else { 0.0 }, 5.0], 0.0, [-HALF, HALF]);
    vec![cuboid([-3.0, bottom, -HALF], [0.0, height, HALF]), floor]
}

/// A floor at height 0 up to x = 0, and another from `width` on.
pub fn gap(width: f64, rise: f64) -> Vec<Part> {
    vec![slab([-3.0, 0.0], 0.0, [-HALF, HALF]), slab([width, width + 3.0], rise, [-HALF, HALF])]
}

/// With the very corners that a bake of the part gets.
pub fn obstacle(level: &Level, part: &Part) -> PathfindingObstacle {
    let vertices: Vec<_> = part.triangles.as_flattened().iter().map(|&at| level.point(at)).collect();
    let triangles: Vec<_> = (0..vertices.len() as u32).step_by(3).map(|at| [at, at + 1, at + 2]).collect();
    PathfindingObstacle::mesh(&vertices, &triangles).unwrap()
}

/// The leaps of a level whose floors are all level. See [`checked_on`].
#[track_caller]
pub fn checked(case: &Case, level: &Level) -> Vec<Seen> {
    checked_on(case, level, 0.0)
}

/// All the leaps. Each has its ends on the floor, keeps to the limits of height, and has a clear arc.
#[track_caller]
pub fn checked_on(case: &Case, level: &Level, uneven: f64) -> Vec<Seen> {
    let mut all = Vec::new();
    for leap in level.world.leaps(AgentId::default()) {
        let seen = Seen { id: leap.id, from: level.local(leap.from), to: level.local(leap.to) };
        let ends = [leap.from, leap.to].map(|end| Vec3::from(end).as_dvec3());
        for end in ends {
            assert!(level.world.is_free(AgentId::default(), end.as_vec3().into()), "not free: {seen:.3?}");
            // An end can be over a slit, or at the edge of a stair.
            let around = [-0.15, 0.0, 0.15].map(|x| [-0.15, 0.0, 0.15].map(|z| [x, z])).concat();
            let mut floors = around
                .iter()
                .filter_map(|&by| level.oracle.height(end.xz() + glam::DVec2::from(by), end.y + ON_FLOOR));
            assert!(floors.any(|floor| end.y - floor <= ON_FLOOR + uneven), "not on a floor: {seen:.3?}");
        }
        let (rise, Leaping { drop, climb, .. }) = (seen.to.y - seen.from.y, case.leaping);
        let rises = match leap.id {
            DROP => -drop - 0.011..=0.0,
            CLIMB => 0.0..=climb + 0.011,
            _ => -climb.max(case.body.step) - 0.011..=climb.max(case.body.step) + 0.011,
        };
        assert!(rises.contains(&rise), "beyond its limit: {seen:.3?}");
        if let Some(at) = level.oracle.collision(ends, leap.id == JUMP, uneven) {
            panic!("the body meets a solid at {:.3} in {seen:.3?}", level.placement.to_local(at));
        }
        all.push(seen);
    }
    all
}

pub fn of_kind(leaps: &[Seen], id: TraversalId) -> Vec<Seen> {
    leaps.iter().copied().filter(|leap| leap.id == id).collect()
}

/// The longest stretch of a ledge along z at which none of these starts.
pub fn longest_bare_stretch(leaps: &[Seen]) -> f64 {
    let mut places: Vec<f64> = leaps.iter().map(|leap| leap.from.z).chain([-HALF, HALF]).collect();
    places.sort_by(f64::total_cmp);
    places.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max)
}

/// Whether leaps of these kinds lead from one point on the floor to another.
pub fn reaches(level: &Level, from: [f64; 3], to: [f64; 3], kinds: &[&str]) -> bool {
    level.world.is_reachable(&level.trip(from, to).snap(0.3).may_use(Traversals::only(kinds.iter().copied())))
}
