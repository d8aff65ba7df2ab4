//! Walks round a block that stands at an angle to the voxels, against the way by its corners. Lengths are in metres.

use fastrand::Rng;
use glam::{Vec2, Vec3, Vec3Swizzles};
use navbake_bake::{AgentSpec, Bake, BakeOptions, Mesh, Node, Scene, Tag};
use navbake_runtime::{AgentId, PathRequest, Search, Status, World};

use crate::building::{VOXEL, box_between};

const SIZE: Vec2 = Vec2::new(36.0, 30.0);
const YARD: f32 = 10.0;
/// The walker's radius, and what the voxels of an oblique wall add.
const BERTH: f32 = 0.5;

/// The shortest way from outside the block's berth, round it in either direction.
fn way_round(from: Vec2, to: Vec2) -> f32 {
    let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]
        .map(|shares| Vec2::from(shares) * (SIZE + 2.0 * BERTH) - BERTH);
    let sides_of = |point: Vec2| point.cmple(corners[0]).bitmask() | point.cmpge(corners[2]).bitmask() << 2;
    let sees = |a: Vec2, b: Vec2| {
        let turns = corners.map(|corner| (b - a).perp_dot(corner - a));
        sides_of(a) & sides_of(b) != 0
            || turns.iter().all(|&turn| turn >= 0.0)
            || turns.iter().all(|&turn| turn <= 0.0)
    };
    let mut least = f32::INFINITY;
    for (first, step) in (0..4).flat_map(|first| [(first, 1), (first, 3)]) {
        let (mut at, mut length) = (from, 0.0);
        for next in (0..4).map(|count| corners[(first + count * step) % 4]) {
            if sees(at, to) {
                least = least.min(length + at.distance(to));
            }
            if !sees(at, next) {
                break;
            }
            (at, length) = (next, length + at.distance(next));
        }
    }
    least
}

#[test]
fn a_walker_takes_no_needless_corner_on_open_ground() {
    let (mut random, mut search) = (Rng::with_seed(1), Search::new());
    for angle in [-0.3, -1.0] {
        let turned = |point: Vec3| {
            let plan = Vec2::from_angle(angle).rotate(point.xz());
            [plan.x, point.y, plan.y]
        };
        let ground = [Vec3::new(-12.0, -0.3, -12.0), Vec3::new(SIZE.x + 12.0, 0.0, SIZE.y + 12.0)];
        let block = [Vec3::ZERO, Vec3::new(SIZE.x, 4.0, SIZE.y)];
        let triangles = [ground, block].into_iter().flat_map(box_between);
        let triangles = triangles.map(|triangle| triangle.map(|corner| turned(corner.into())));
        let mut scene = Scene::new();
        scene.add(Node::new("Yard", Tag::Static, Mesh::from_triangles(Vec::from_iter(triangles))));
        let options = BakeOptions::new().voxel_size(VOXEL).agent(AgentSpec::walker("bot", 0.3, 1.8, 0.4));
        let world = World::new(&Bake::new(&scene, &options).run().unwrap().map);

        let is_outside = |point: &Vec2| point.min_element() < -1.0 || (point - SIZE).max_element() > 1.0;
        let anywhere = || Vec2::new(random.f32(), random.f32()) * (SIZE + 2.0 * YARD) - YARD;
        let ends = Vec::from_iter(std::iter::repeat_with(anywhere).filter(is_outside).take(10_000));
        for trip in ends.chunks(2) {
            let [from, to] = [trip[0], trip[1]].map(|end| turned(Vec3::new(end.x, 0.0, end.y)));
            let [there, back] = [(from, to), (to, from)].map(|(from, to)| {
                let request = PathRequest::new(AgentId::default(), from, to).shortest(true);
                assert_eq!(search.run(&world, &request), Status::Found, "{request:?}");
                search.path().length()
            });
            let ratio = there / way_round(trip[0], trip[1]);
            assert!((0.95..1.01).contains(&ratio), "{ratio} from {from:?} to {to:?}");
            // The way by the corners is a little long, so this is the stricter test.
            assert!((0.99..1.01).contains(&(there / back)), "{there} from {from:?} to {to:?}, {back} back");
        }
    }
}
