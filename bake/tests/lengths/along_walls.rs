//! Short walks between points that were snapped to walls, and so lie on the very edges of polygons.

use fastrand::Rng;
use glam::{DVec3, Vec3};
use navbake_bake::AgentSpec;
use navbake_runtime::{AgentId, PathRequest, Search, Status, World};

use crate::building::{Building, VOXEL};

#[test]
fn a_walk_from_a_wall_is_as_long_as_the_way_back() {
    let (mut search, mut trips) = (Search::new(), 0);
    for seed in 0..4 {
        let (building, mut random) = (Building::new(seed), Rng::with_seed(seed));
        let world = World::new(&building.bake(AgentSpec::walker("bot", 0.3, 1.8, 0.4)));
        for _ in 0..3000 {
            let wall = building.walls[random.usize(..building.walls.len())];
            let [from, to] = [(); 2].map(|()| {
                let shares = DVec3::new(random.f64(), 0.0, random.f64());
                let near_wall = wall.min.as_dvec3() + shares * (wall.max - wall.min).as_dvec3();
                let aside = Vec3::new(random.f32() - 0.5, 0.0, random.f32() - 0.5);
                let wanted = (near_wall * VOXEL).as_vec3().with_y(0.0) + 2.0 * aside;
                world.nearest_free(AgentId::default(), wanted.into(), 1.0)
            });
            let (Some(from), Some(to)) = (from, to) else { continue };
            let mut length = |from, to| {
                let request = PathRequest::new(AgentId::default(), from, to).corners(true);
                (search.run(&world, &request) == Status::Found).then(|| search.path().length())
            };
            let (Some(there), Some(back)) = (length(from, to), length(to, from)) else { continue };
            trips += 1;
            assert!(
                there.max(back) <= 1.1 * there.min(back) + 0.01,
                "seed {seed}: {there} m from {from:?} to {to:?}, {back} m back"
            );
        }
    }
    assert!(trips > 5000, "only {trips} trips");
}
