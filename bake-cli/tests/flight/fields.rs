//! A flyer's fields among round and slanted shapes, whose free space is mostly slivers.

use fastrand::Rng;
use navbake_runtime::{AgentId, Field, FieldRequest, Metric, PathfindingObstacle, Reading, World};

use crate::build::{Point, wide};
use crate::checks::{Expected, find, free_point, request};
use crate::levels::RandomLevel;
use crate::seeds::{Draw, Outcomes, for_seeds_and};

/// So many balls that the only way between two places is often a chink.
fn crowded(level: &RandomLevel, rng: &mut Rng) -> World {
    let mut world = World::new(&level.bake());
    for _ in 0..rng.pick(&[5, 40, 90]) {
        let radius = rng.between(3.0, 11.0) * level.voxel_size;
        world.add(PathfindingObstacle::sphere(radius as f32).at(level.point(rng))).unwrap();
    }
    world
}

/// The route is clear and as long as the reading, and asking for the way at each turn leads to the source too.
fn assert_leads_to(source: Point, field: &Field, world: &World, agent: AgentId, from: Point, distance: f32) {
    let mut route = Vec::new();
    assert!(field.route(world, from, &mut route) && (route[0], route[route.len() - 1]) == (source, from));
    assert!(route.windows(2).all(|pair| world.line_of_sight(agent, pair[0], pair[1])), "{route:?}");
    let length: f64 = route.windows(2).map(|pair| wide(pair[0]).distance(wide(pair[1]))).sum();
    assert!((length - f64::from(distance)).abs() < 1e-3, "{route:?}");
    let turns = std::iter::successors(Some(from), |&at| field.toward(world, at));
    assert_eq!(turns.take(300).last(), Some(source), "from {from:?}");
}

#[test]
fn a_field_reaches_just_what_a_flood_fill_does_however_it_is_sliced() {
    let (mut reached, mut early, mut totals) = (Outcomes::default(), Outcomes::default(), [0.0; 2]);
    for_seeds_and(12, &[119], |rng| {
        let level = RandomLevel::small(rng);
        let world = &crowded(&level, rng);
        for expected in Expected::for_each_agent(&level, world) {
            let (agent, mut field, mut sliced) = (expected.agent, Field::new(), Field::new());
            let points = Vec::from_iter((0..150).filter_map(|_| free_point(&level, world, agent, rng)));
            let Some(&source) = points.first() else { continue };
            field.run(world, &FieldRequest::new(agent, Metric::Metres), &[source]).unwrap();
            sliced.start(world, &FieldRequest::new(agent, Metric::Metres), &[source]).unwrap();
            for &point in &points {
                let reading = field.at(world, point);
                sliced.advance(world, (field.visited() / 150) as u32);
                let so_far = sliced.at(world, point);
                assert!(!early.note(so_far != Reading::Pending) || so_far == reading, "{point:?}");
                if !reached.note(expected.component(point) == expected.component(source)) {
                    assert_eq!(reading, Reading::CutOff, "{point:?}");
                    continue;
                }
                let distance = reading.distance().unwrap_or_else(|| panic!("{point:?} reads {reading:?}"));
                assert_leads_to(source, &field, world, agent, point, distance);
                totals[0] += distance;
                totals[1] += find(world, &request(agent, source, point)).1.length();
            }
        }
    });
    reached.assert_both(200);
    early.assert_both(200);
    assert!(totals[0] < 1.05 * totals[1], "{totals:?}");
}
