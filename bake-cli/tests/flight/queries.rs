//! Sight, rays, snapping and random points, against the oracles.

use glam::DVec3;
use navbake_runtime::{Area, World};

use crate::build::{agents, wide};
use crate::checks::{Expected, assert_clear, free_point, is_solid, radius, request, solid_grid};
use crate::levels::RandomLevel;
use crate::oracle::grid::voxels_in;
use crate::seeds::{Draw, Outcomes, for_seeds};

#[test]
fn sight_is_clear_exactly_when_the_segment_meets_no_blocked_voxel() {
    let mut seen = Outcomes::default();
    for_seeds(10, |rng| {
        let level = RandomLevel::small(rng);
        let world = World::new(&level.bake());
        for expected in Expected::for_each_agent(&level, &world) {
            for _ in 0..1500 {
                let from = level.awkward_point(rng);
                // Along axes and diagonals, a line runs through edges and corners all the way.
                let step = rng.offset(1.49).round() * f64::from(rng.u8(1..20));
                let aligned = (level.voxels(from) + step).clamp(level.min + 1.0, level.max - 1.0);
                let to = if rng.bool() { level.awkward_point(rng) } else { level.metres(aligned) };
                let (a, b) = (level.voxels(from), level.voxels(to));
                if seen.note(world.line_of_sight(expected.agent, from, to)) {
                    assert!(!expected.blocked.meets(a, b, 1e-4), "{a} sees {b} through a voxel");
                } else {
                    assert!(expected.blocked.meets(a, b, 0.01), "nothing is between {a} and {b}");
                }
            }
        }
    });
    seen.assert_both(2000);
}

#[test]
fn a_ray_stops_at_the_first_solid_voxel() {
    let mut hits = Outcomes::default();
    for_seeds(10, |rng| {
        let level = RandomLevel::small(rng);
        let world = World::new(&level.bake());
        let solid = solid_grid(&level, &world);
        for _ in 0..1500 {
            let from = level.awkward_point(rng);
            let far = level.metres(level.voxels(from) + rng.offset(40.0).round());
            let to = if rng.bool() { level.awkward_point(rng) } else { far };
            let (from, to) = if rng.bool() { (from, to) } else { (to, from) };
            let (a, b, hit) = (level.voxels(from), level.voxels(to), world.ray_cast(from, to));
            hits.note(hit.is_some());
            let end = hit.map_or(b, |hit| level.voxels(hit.position));
            let starts_inside = hit.is_some_and(|hit| hit.distance == 0.0);
            assert!(starts_inside || !solid.meets(a, end, -0.01), "{a} to {b} passed a voxel before {hit:?}");
            let Some(hit) = hit else { continue };
            assert!(solid.meets(end, end, 0.01), "{a} to {b} hit nothing at {end}");
            assert!((f64::from(hit.distance) - wide(from).distance(wide(hit.position))).abs() < 1e-3);
            let normal = wide(hit.normal);
            assert!(
                starts_inside || (normal.length() == 1.0 && normal.dot(b - a) < 0.0),
                "{a} to {b}: {hit:?}"
            );
        }
    });
    hits.assert_both(1000);
}

#[test]
fn the_nearest_free_point_is_free_near_and_on_this_side_of_every_wall() {
    let mut found = Outcomes::default();
    for_seeds(10, |rng| {
        let level = RandomLevel::small(rng);
        let (world, triangles) = (World::new(&level.bake()), level.triangles());
        let solid = solid_grid(&level, &world);
        let expected = Expected::new(&level, &world, &solid, agents(world.map())[1]);
        for _ in 0..500 {
            let (point, within) = (level.point(rng), rng.between(0.0, 6.0));
            let (at, agent) = (level.voxels(point), expected.agent);
            let nearest = world.nearest_free(agent, point, (within * level.voxel_size) as f32);
            if world.is_free(agent, point) {
                assert_eq!(nearest, Some(point));
                continue;
            }
            let moved = nearest.map_or(f64::INFINITY, |nearest| level.voxels(nearest).distance(at));
            if found.note(nearest.is_some()) {
                assert!(
                    world.is_free(agent, nearest.unwrap()) && moved <= within + 1e-3,
                    "{at} moved {moved}"
                );
            }
            if is_solid(&world, point) {
                continue;
            }
            assert_clear(&Vec::from_iter([point].into_iter().chain(nearest)), 0.0, &triangles);
            // The very nearest free voxel is the answer, unless it is hidden or in a pocket.
            let near = voxels_in(expected.voxel(point) - 7, expected.voxel(point) + 8);
            let free = near.filter(|&voxel| expected.blocked.get(voxel) == Some(false));
            let places = free.map(|voxel| at.clamp(voxel.as_dvec3() + 0.04, voxel.as_dvec3() + 0.96));
            let best = places.min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)));
            let is_usable = |&best: &DVec3| {
                let is_room = world.sector_at(level.metres(best)).is_some();
                is_room && best.distance(at) < within && !solid.meets(at, best, 0.05)
            };
            if let Some(best) = best.filter(is_usable) {
                assert!(moved <= best.distance(at) + 0.05, "{at} moved {moved}, though {best} is free");
            }
        }
    });
    found.assert_both(200);
}

#[test]
fn what_sight_allows_keeps_the_radius_from_every_triangle() {
    let mut seen = Outcomes::default();
    for_seeds(10, |rng| {
        let level = RandomLevel::small_at(rng, 10_000.0);
        let (world, triangles) = (World::new(&level.bake()), level.triangles());
        for agent in agents(world.map()).repeat(150) {
            let ends = [level.awkward_point(rng), level.awkward_point(rng)];
            if seen.note(world.line_of_sight(agent, ends[0], ends[1])) {
                assert_clear(&ends, radius(&world, agent), &triangles);
            }
        }
    });
    seen.assert_both(100);
}

#[test]
fn random_points_are_reachable_in_their_area_and_follow_the_seed() {
    let mut differ = Outcomes::default();
    for_seeds(12, |rng| {
        let level = RandomLevel::small(rng);
        let world = World::new(&level.bake());
        let sectors: Vec<_> = world.map().sectors().map(|sector| sector.id).collect();
        for agent in agents(world.map()).repeat(20) {
            let Some(from) = free_point(&level, &world, agent, rng) else { continue };
            let (seed, reach) = (rng.u64(..), rng.pick(&[0.0, 0.3, 2.0, 1e6]));
            let own = world.sector_at(from);
            let areas = [
                Some(Area::Within(reach)),
                own.map(Area::Sector),
                rng.choice(&sectors).map(|&id| Area::Sector(id)),
            ];
            for (index, area) in areas.into_iter().enumerate() {
                let Some(area) = area else { continue };
                let point = world.random_point(agent, from, area, seed);
                assert_eq!(point, world.random_point(agent, from, area, seed));
                assert!(
                    point.is_some() || index == 2,
                    "no point in {area:?} from {from:?}, which lies in it"
                );
                differ.note(point != world.random_point(agent, from, area, seed ^ 1));
                let Some(point) = point else { continue };
                assert!(world.is_free(agent, point) && world.is_reachable(&request(agent, from, point)));
                match area {
                    Area::Sector(id) => assert_eq!(world.sector_at(point), Some(id)),
                    _ => assert!(wide(point).distance(wide(from)) <= f64::from(reach) + 1e-5),
                }
            }
        }
    });
    differ.assert_both(50);
}
