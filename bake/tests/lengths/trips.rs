//! Random trips, each against the oracle.

use std::ops::Range;

use fastrand::Rng;
use glam::{DVec3, Vec3};
use navbake_bake::AgentSpec;
use navbake_runtime::{AgentId, PathRequest, Search, Status, World};

use crate::building::{Building, VOXEL};
use crate::oracle::{Oracle, plan_height};

const TRIPS: usize = 60;

#[derive(Debug, Clone, Copy)]
enum Mover {
    /// Each with its radius in voxels.
    Flyer(f64),
    Walker(f64),
}

/// A point where the mover is free by a voxel. Half of those that are `near` another lie within 6 m of it.
fn random_end(
    building: &Building,
    oracle: &Oracle,
    mover: Mover,
    near: Option<DVec3>,
    random: &mut Rng,
) -> DVec3 {
    let near = near.filter(|_| random.bool());
    loop {
        let storey = random.i32(0..building.storeys);
        let is_indoors = random.bool() || (matches!(mover, Mover::Walker(_)) && storey > 0);
        let within = if is_indoors { building.footprint } else { building.bounds };
        let shares = DVec3::new(random.f64(), random.f64(), random.f64());
        let mut point = within.min.as_dvec3() + 3.0 + shares * (within.max - within.min - 6).as_dvec3();
        if let Mover::Walker(_) = mover {
            point.y = plan_height(storey);
        }
        let is_on_stairs = building.flights.iter().any(|flight| {
            (flight.min.x - 4..flight.max.x + 4).contains(&(point.x as i32))
                && (flight.min.z..flight.max.z).contains(&(point.z as i32))
        });
        let has_room = (0..8).all(|bits| {
            oracle.is_free(point + DVec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 })))
        });
        if has_room && !is_on_stairs && near.is_none_or(|near| near.distance(point) < 60.0) {
            return point;
        }
    }
}

/// For plain requests and for `shortest`: each path's length over the oracle's, with the trip, the worst last.
fn ratios(mover: Mover, building_of: fn(u64) -> Building, seeds: Range<u64>) -> [Vec<(f64, String)>; 2] {
    let (mut ratios, mut search) = ([Vec::new(), Vec::new()], Search::new());
    for seed in seeds {
        let (building, mut random) = (building_of(seed), Rng::with_seed(seed));
        let (agent, oracle, drop) = match mover {
            Mover::Flyer(radius) => {
                (AgentSpec::flyer("bot", (radius * VOXEL) as f32), Oracle::of_flyer(&building, radius), 0.0)
            }
            Mover::Walker(radius) => {
                let agent = AgentSpec::walker("bot", (radius * VOXEL) as f32, 1.8, 0.4);
                (agent, Oracle::of_walker(&building, radius), plan_height(0))
            }
        };
        let world = World::new(&building.bake(agent));
        for _ in 0..TRIPS {
            let start = random_end(&building, &oracle, mover, None, &mut random);
            let goal = random_end(&building, &oracle, mover, Some(start), &mut random);
            let Some(best) = oracle.shortest(start, goal).filter(|best| best.len() > 2) else { continue };
            let in_world = |end: DVec3| (building.turn * (end - DVec3::Y * drop) * VOXEL).as_vec3().into();
            let [from, to] = [start, goal].map(in_world);
            let mut least = oracle.length_of(&best);
            for (shortest, ratios) in [false, true].into_iter().zip(&mut ratios).rev() {
                let request = PathRequest::new(AgentId::default(), from, to).shortest(shortest);
                assert_eq!(
                    search.run(&world, &request),
                    Status::Found,
                    "{mover:?}, seed {seed}: {request:?}"
                );
                let waypoints = search.path().waypoints().iter();
                let in_building = |at: [f32; 3]| building.turn.inverse() * Vec3::from(at).as_dvec3() / VOXEL;
                let line = Vec::from_iter(waypoints.map(|at| in_building(at.position)));
                let told =
                    |line: &[DVec3]| format!("{:.0?}", Vec::from_iter(line.iter().map(DVec3::to_array)));
                let trip = format!("{mover:?}, seed {seed}:\n  {}\n  not {}", told(&line), told(&best));
                ratios.push((oracle.length_of(&line) / least, trip));
                // The oracle gives rough walls a wide berth, so there a plain path must match `shortest` too.
                if building.roughness() > 0.0 {
                    least = least.min(oracle.length_of(&line));
                }
            }
        }
    }
    for ratios in &mut ratios {
        ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
    ratios
}

fn seeds(count: u64) -> Range<u64> {
    let setting = |name| std::env::var(name).ok().map(|number| number.parse::<u64>().unwrap());
    let first = setting("NAVBAKE_FIRST_SEED").unwrap_or(0);
    first..first + count * setting("NAVBAKE_SEED_FACTOR").unwrap_or(1)
}

fn assert_short(mover: Mover, building_of: fn(u64) -> Building, count: u64) {
    let [plain, shortest] = ratios(mover, building_of, seeds(count));
    assert!(plain.len() > TRIPS, "the oracle finds only {} ways", plain.len());
    // These are the limits that docs/runtime.md gives.
    let at = |ratios: &[(f64, String)], percent: usize| ratios[ratios.len() * percent / 100 - 1].clone();
    let limits = [(at(&plain, 100), 1.1), (at(&plain, 99), 1.03), (at(&shortest, 100), 1.01)];
    for ((ratio, trip), limit) in limits {
        assert!(ratio <= limit, "{ratio:.3} times the shortest is over {limit}: {trip}");
    }
    // An oracle that took the long way round would pass anything.
    let (median, _) = shortest[shortest.len() / 2];
    let least = if building_of(0).roughness() > 0.0 { 0.95 } else { 0.985 };
    assert!(median > least, "{median}");
}

fn assert_no_long_way(radius: f64, building_of: fn(u64) -> Building, seeds: Range<u64>) {
    let [plain, _] = ratios(Mover::Flyer(radius), building_of, seeds);
    let (ratio, trip) = plain.last().unwrap();
    assert!(*ratio <= 1.1, "{ratio:.3} times the shortest: {trip}");
}

#[test]
fn a_point_flies_short_paths() {
    assert_short(Mover::Flyer(0.0), Building::new, 8);
}

#[test]
fn a_drone_flies_short_paths() {
    assert_short(Mover::Flyer(3.0), Building::new, 8);
}

#[test]
fn flights_are_short_where_the_walls_are_oblique() {
    for radius in [0.0, 1.0] {
        assert_short(Mover::Flyer(radius), Building::turned, 12);
    }
}

#[test]
fn a_slim_walker_takes_short_paths() {
    assert_short(Mover::Walker(1.0), Building::new, 8);
}

#[test]
fn a_soldier_takes_short_paths() {
    assert_short(Mover::Walker(3.0), Building::new, 8);
}

#[test]
fn nobody_goes_round_a_hall_to_the_far_door() {
    for mover in [Mover::Flyer(3.0), Mover::Walker(3.0)] {
        assert_short(mover, |_| Building::hall(), 16);
    }
}

#[test]
fn a_flight_into_a_duct_takes_the_nearest_opening() {
    assert_no_long_way(0.0, Building::duct, seeds(32));
}

#[test]
fn a_flight_into_an_oblique_duct_takes_the_nearest_opening() {
    assert_no_long_way(0.0, |seed| Building::duct(seed).at_an_angle(), seeds(32));
}

#[test]
fn a_flight_far_longer_than_its_rooms_explain_gets_a_third_round() {
    assert_no_long_way(0.0, Building::new, 347..348);
}

#[test]
fn a_flight_between_two_yards_cuts_through_the_building() {
    assert_no_long_way(0.0, Building::new, 87..88);
}

#[test]
fn a_flight_out_to_the_sky_takes_the_nearer_way() {
    assert_no_long_way(0.0, Building::new, 39..40);
}

#[test]
fn a_dear_flight_is_still_doubted_where_there_is_no_clutter() {
    assert_no_long_way(3.0, Building::new, 83..84);
}

#[test]
fn a_dear_flight_round_an_oblique_building_is_doubted() {
    assert_no_long_way(1.0, Building::turned, 31..32);
}

#[test]
fn the_shortest_flight_sticks_at_no_corner_and_misses_no_close_rival() {
    let cases = [
        (0.0, Building::duct as fn(u64) -> Building, 16),
        (1.0, Building::turned, 13),
        (0.0, Building::new, 92),
        (3.0, Building::new, 17),
    ];
    for (radius, building_of, seed) in cases {
        let [_, shortest] = ratios(Mover::Flyer(radius), building_of, seed..seed + 1);
        let (ratio, trip) = shortest.last().unwrap();
        assert!(*ratio <= 1.01, "{ratio:.3} times the shortest: {trip}");
    }
}
