//! `slide` and `wall`.

use glam::{DVec3, Vec3, Vec3Swizzles};
use navbake_bake::{AgentSpec, Bake, BakeOptions, Mesh, Node, Scene, Tag};
use navbake_runtime::{AgentId, World};

use crate::kit::shapes::{cuboid, slab};
use crate::kit::yards::{anywhere, clutter, terrain};
use crate::kit::{Case, Level, VOXEL, for_seeds};
use crate::oracle::{Line, Part};

/// A floor with a drop at z = -6, and walls whose faces are at x = 3 and z = 6.
fn corner() -> Vec<Part> {
    let walls = [cuboid([3.0, 0.0, -6.0], [3.2, 5.0, 6.2]), cuboid([-3.0, 0.0, 6.0], [3.2, 5.0, 6.2])];
    [&walls[..], &[slab([-3.0, 3.2], 0.0, [-6.0, 6.2])]].concat()
}

/// The same scene for a flyer of the walker's radius.
fn flown(case: &Case, parts: &[Part]) -> Level {
    let place = |corner| case.placement.to_world(corner).as_vec3().to_array();
    let triangles = parts.iter().flat_map(|part| &part.triangles).map(|triangle| triangle.map(place));
    let mut scene = Scene::new();
    scene.add(Node::new("Level", Tag::Static, Mesh::from_triangles(triangles.collect::<Vec<_>>())));
    let options =
        BakeOptions::new().voxel_size(VOXEL).agent(AgentSpec::flyer("bat", case.body.radius as f32));
    Level { world: World::new(&Bake::new(&scene, &options).run().unwrap().map), ..Level::bake(case, parts) }
}

/// The corner for a walker and for a flyer, each with the height that it moves at.
fn both(case: &Case) -> [(Level, f64); 2] {
    [(Level::bake(case, &corner()), 0.0), (flown(case, &corner()), 2.0)]
}

/// Pushes a body `count` times, in the scene's space. It stays free, and moves no farther than it is pushed.
#[track_caller]
fn push(level: &Level, from: [f64; 3], by: [f64; 3], count: u32) -> DVec3 {
    let mut at = level.point(from);
    for _ in 0..count {
        let next = level
            .world
            .slide(AgentId::default(), at, level.point(level.local(at) + DVec3::from(by)))
            .unwrap();
        assert!(level.world.is_free(AgentId::default(), next), "{next:?} is not free");
        assert!(f64::from(Vec3::from(at).distance(next.into())) <= DVec3::from(by).length() + 0.01);
        at = next;
    }
    level.local(at)
}

#[track_caller]
fn assert_against(case: &Case, gap: f64) {
    let radius = case.body.radius;
    assert!((radius - 0.02..=radius + case.spare() + 0.01).contains(&gap), "{gap} m from the edge");
}

#[test]
fn a_body_slides_along_a_wall_at_any_angle_and_stops_in_the_corner() {
    for_seeds(12, |case| {
        for (level, y) in both(case) {
            for (by, count) in [([0.03, 0.0, 0.03], 200), ([0.05, 0.0, 0.02], 300), ([2.0, 0.0, 6.0], 1)] {
                let end = push(&level, [2.0, y, -4.0], by, count);
                assert!((0.8..2.8).contains(&end.z) && (end.y - y).abs() < 0.03, "{by:?} ends at {end}");
                assert_against(case, 3.0 - end.x);
            }
            let end = push(&level, [2.0, y, 3.0], [0.04, 0.0, 0.04], 200);
            assert_against(case, 3.0 - end.x);
            assert_against(case, 6.0 - end.z);
            let end = push(&level, [0.0, y, 0.0], [1.0, 0.0, 1.0], 1);
            assert!(end.distance(DVec3::new(1.0, y, 1.0)) < 1e-3);
        }
    });
}

#[test]
fn a_walker_slides_along_a_drop_and_a_flyer_along_the_foot_of_a_wall() {
    for_seeds(6, |case| {
        let [(walked, _), (flown, _)] = both(case);
        let end = push(&walked, [-2.0, 0.0, -5.0], [0.03, 0.0, -0.03], 100);
        assert!(end.x > 0.3 && end.y.abs() < 0.03, "{end}");
        assert_against(case, end.z + 6.0);
        let end = push(&flown, [2.0, 1.0, -4.0], [0.03, -0.03, 0.03], 200);
        assert!(end.z > 0.5, "{end}");
        assert_against(case, 3.0 - end.x);
        assert_against(case, end.y);
    });
}

#[test]
fn a_walker_that_is_pushed_about_stays_legal() {
    for_seeds(6, |case| {
        let parts = if case.flip("terrain") { terrain(case) } else { clutter(case) };
        let (level, mut moved) = (Level::bake(case, &parts), 0.0);
        let cells = level.world.walkable_cells(AgentId::default());
        for _ in 0..8 {
            let mut at = *case.random.choice(&cells).unwrap();
            let by = (anywhere(case).normalize() * 0.06).extend(0.0).xzy().as_vec3();
            for _ in 0..80 {
                let next = level.world.slide(AgentId::default(), at, (Vec3::from(at) + by).into()).unwrap();
                assert!(level.world.is_free(AgentId::default(), next));
                level.assert_legal(&[Vec3::from(next).as_dvec3()], Line::Corners);
                moved += Vec3::from(at).distance(next.into());
                at = next;
            }
        }
        assert!(moved > 5.0, "only {moved} m");
    });
}

#[test]
fn the_nearest_wall_has_its_true_distance_and_normal() {
    for_seeds(32, |case| {
        for (level, y) in both(case) {
            for _ in 0..30 {
                let at = DVec3::new(case.between(1.8, 2.1), y, case.between(-3.0, 3.0));
                let wall = |at, within| level.world.wall(AgentId::default(), level.point(at), within);
                let (near, beyond) = (wall(at, 2.0).unwrap(), wall(at.with_x(2.9), 0.0).unwrap());
                assert_against(case, 3.0 - at.x - f64::from(near.distance));
                assert_eq!((wall(at, near.distance - 0.01), beyond.distance), (None, 0.0));
                for normal in [near.normal, beyond.normal] {
                    let normal = level.local(normal) - level.local([0.0; 3]);
                    assert!(normal.x < -0.99 && (normal.length() - 1.0).abs() < 1e-4, "{normal} at {at}");
                }
            }
        }
    });
}

#[test]
fn a_walker_feels_only_the_edges_of_its_own_storey() {
    for_seeds(6, |case| {
        let level =
            Level::bake(case, &[slab([-5.0, 5.0], 0.0, [-5.0, 5.0]), slab([-2.0, 2.0], 2.6, [-2.0, 2.0])]);
        for (y, edge) in [(0.0, 5.0), (2.6, 2.0)] {
            let wall =
                level.world.wall(AgentId::default(), level.point([0.0, y, 0.0]), f32::INFINITY).unwrap();
            assert_against(case, edge - f64::from(wall.distance));
            let end = push(&level, [0.0, y, 0.0], [9.0, 0.0, 0.0], 1);
            assert!((end.y - y).abs() < 0.03);
            assert_against(case, edge - end.x);
        }
    });
}

#[test]
fn any_argument_is_safe_and_nothing_is_allocated_once_warm() {
    for_seeds(2, |case| {
        for (level, y) in both(case) {
            let (world, agent, inside) = (&level.world, AgentId::default(), level.point([2.9, y, 0.0]));
            let ask = || {
                for odd in [f32::NAN, f32::INFINITY, f32::MIN, f32::MAX, 1e9] {
                    let end = world.slide(agent, inside, [odd, 1.0, odd]);
                    assert_eq!(end.map(|end| world.is_free(agent, end)), odd.is_finite().then_some(true));
                    assert!(world.slide(agent, [odd; 3], inside).is_none());
                    assert!(
                        world.wall(agent, [odd; 3], 1.0).is_none()
                            && world.wall(agent, inside, odd).is_some()
                    );
                }
            };
            ask();
            assert_eq!(allocation_counter::measure(ask).count_total, 0);
        }
    });
}
