//! Paths between the surfaces of real levels.

use fastrand::Rng;
use glam::DVec3;
use navbake_cli::import::{ImportOptions, Level};
use navbake_runtime::{AgentId, PathRequest, Search, Status, World};

use crate::data::{self, request, wide};
use crate::oracle::distance::segment_to_triangles;

fn triangles(level: &Level) -> Vec<[DVec3; 3]> {
    let Level::Scene(scene) = level else { panic!("the levels are glTF scenes") };
    let parts = scene.statics.iter().chain(scene.obstacles.iter().map(|obstacle| &obstacle.part));
    parts.flat_map(|part| &part.triangles).map(|triangle| triangle.map(wide)).collect()
}

/// Connected ends, each the free point nearest to a point drawn evenly from the surfaces.
fn trips(world: &World, triangles: &[[DVec3; 3]], count: usize) -> Vec<PathRequest> {
    let (mut rng, mut total) = (Rng::with_seed(5), 0.0);
    let mut add = |&[a, b, c]: &[DVec3; 3]| {
        total += (b - a).cross(c - a).length();
        total
    };
    let areas: Vec<f64> = triangles.iter().map(&mut add).collect();
    let mut end = || {
        let wanted = rng.f64() * total;
        let [a, b, c] = triangles[areas.partition_point(|&sum| sum < wanted)];
        let point = a.lerp(b.lerp(c, rng.f64()), rng.f64().sqrt());
        world.nearest_free(AgentId::default(), point.as_vec3().into(), 4.0 * world.map().voxel_size())
    };
    let trips = (0..count * 200).filter_map(|_| Some(request(end()?, end()?)));
    let trips: Vec<_> = trips.filter(|trip| world.is_reachable(trip)).take(count).collect();
    assert_eq!(trips.len(), count);
    trips
}

#[test]
#[ignore = "needs the corpus"]
fn every_level_bakes_and_paths_on_it_keep_clear_of_its_triangles() {
    let (expected, mut search) = (data::json("levels/expected.json"), Search::new());
    let files = expected["files"].as_object().unwrap();
    assert_eq!(files.len(), 9);
    for (file, facts) in files {
        let scale = facts["metres_per_unit_assumed"].as_f64().unwrap_or(1.0);
        let size = facts["suggested_voxel_size_units"].as_f64().unwrap() * scale;
        let level = data::level(&format!("levels/{file}"), &ImportOptions { scale, ..Default::default() });
        let (triangles, radius) = (triangles(&level), 1.2 * size);
        let (world, mut corners) = (data::world(&level, size, radius as f32), 0);
        for (trip, easing) in
            trips(&world, &triangles, 100).into_iter().zip([0.0, 4.0 * size as f32].repeat(50))
        {
            let trip = trip.back_off(easing).turn_radius(easing);
            assert_eq!(search.run(&world, &trip), Status::Found, "{file}: {trip:?}");
            for pair in search.path().waypoints().windows(2) {
                let distance =
                    segment_to_triangles(wide(pair[0].position), wide(pair[1].position), &triangles, radius);
                assert!(
                    distance >= radius * (1.0 - 1e-6),
                    "{file}: {trip:?} passes a triangle at {distance} m"
                );
            }
            corners += search.path().waypoints().len() - 2;
        }
        assert!(corners > 20, "nearly all flights on {file} were straight");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn hidden_goals_in_littlest_tokyo_take_at_most_600_nodes_on_average() {
    let level = data::level("levels/littlest-tokyo.glb", &Default::default());
    let (world, mut search, mut nodes) = (data::world(&level, 1.84, 1.84), Search::new(), 0);
    for trip in trips(&world, &triangles(&level), 1000) {
        assert_eq!(search.run(&world, &trip), Status::Found, "{trip:?}");
        nodes += search.expanded();
    }
    assert!(nodes <= 600 * 1000, "the mean is {} nodes", nodes / 1000);
}
