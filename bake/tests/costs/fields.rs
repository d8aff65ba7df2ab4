//! Fields with costs and traversals agree with the oracle, and go stale only for what they heed.

use glam::{Quat, Vec3};
use navbake_runtime::{
    AgentId, Field, FieldRequest, Metric, PathfindingObstacle, Pose, Reading, Traversal, Waypoint,
};

use crate::model::Hop;
use crate::oracle::{Oracle, VOXEL, judge_points, points_of};
use crate::yard::{Mover, Rules, Yard, for_yards};

/// A way of a few voxels can differ by this many metres at the dearest rate.
const ROUNDING: f32 = 0.2;

pub fn request_for(rules: &Rules) -> FieldRequest {
    let trip = rules.trip(Vec3::ZERO, Vec3::ZERO);
    FieldRequest::new(AgentId::default(), Metric::Metres).costs(trip.costs).may_use(trip.may_use)
}

pub fn field_around(yard: &Yard, request: &FieldRequest, source: Vec3) -> Field {
    let mut field = Field::new();
    field.run(&yard.world, request, &[source.into()]).unwrap();
    field
}

pub fn furnish(yard: &mut Yard) {
    (0..3).for_each(|_| yard.add_random_wall());
    (0..5).for_each(|_| yard.paint_at_random());
    (0..4).for_each(|_| yard.add_random_traversal());
}

/// A wall from side to side at x = 6, with a one-way ladder from its west to its east.
pub fn divide(yard: &mut Yard) -> Traversal {
    yard.add_wall(Yard::block([5.8, -1.0], [6.2, 30.0]));
    Traversal::new("ladder", yard.at(4.05, 3.05).into(), yard.at(8.05, 3.05).into()).cost(2.0)
}

pub fn with_ladders() -> Rules {
    Rules { factors: vec![("Mud", 3.0), ("Lava", f32::INFINITY)], may_use: vec!["ladder"] }
}

/// Tries a field around a random source. `field` is reused, so it has the tiles of earlier worlds.
fn assert_agrees_with_oracle(yard: &mut Yard, field: &mut Field, rules: &Rules) {
    let request = request_for(rules).outward(yard.random.bool());
    let model = yard.model(rules);
    let mut spreading = model.clone();
    if !request.outward {
        spreading.hops.iter_mut().for_each(|hop| *hop = Hop { from: hop.to, to: hop.from, ..*hop });
    }
    let mut oracle = Oracle::new(&model);
    let Some(source) = yard.open_point(&oracle) else { return };
    oracle.spread(&spreading, source);
    field.run(&yard.world, &request, &[source.into()]).unwrap();
    let limited = field_around(yard, &request.clone().limit(4.0), source);
    // Eight directions lengthen a walk by up to 8.3%. A flight bends only near the faces of boxes.
    let excess = if yard.mover == Mover::Walker { 1.09 } else { 1.3 };
    let mut waypoints = Vec::new();
    for _ in 0..60 {
        let Some(point) = yard.open_point(&oracle) else { continue };
        let (reading, cheapest) = (field.at(&yard.world, point.into()), oracle.cost(point));
        let told = format!("{reading:?} against {cheapest} at {point}, around {source}, under {rules:?}");
        let trip = if request.outward { rules.trip(source, point) } else { rules.trip(point, source) };
        let is_reachable = yard.world.is_reachable(&trip);
        let near = limited.at(&yard.world, point.into());
        assert_eq!([reading, near].map(|own| own != Reading::CutOff), [is_reachable; 2], "{told}");
        assert_eq!(field.waypoints(&yard.world, point.into(), &mut waypoints), is_reachable, "{told}");
        let Some(distance) = reading.distance() else {
            assert!(cheapest.is_infinite(), "{told}");
            continue;
        };
        assert!(distance <= excess * cheapest + ROUNDING, "{told}");
        assert_eq!(near, if distance <= 4.0 { reading } else { Reading::BeyondLimit }, "{told}");
        let [least, most] = judge_points(&model, &points_of(&waypoints));
        assert!(0.98 * least - ROUNDING <= distance, "its route costs {least}: {told}");
        assert!(yard.mover == Mover::Flyer || distance <= 1.02 * most + ROUNDING, "only {most}: {told}");
        let [first, last] =
            [waypoints[0], waypoints[waypoints.len() - 1]].map(|end| Vec3::from(end.position));
        assert!(first.distance(trip.from.into()) < 0.1 && last.distance(trip.to.into()) < 0.1, "{told}");
        if !request.outward {
            let [least, _] = judge_points(&model, &follow_steps(yard, field, point, source));
            assert!(0.98 * least - ROUNDING <= distance, "its steps cost {least}: {told}");
        }
    }
}

#[track_caller]
fn follow_steps(yard: &Yard, field: &Field, from: Vec3, source: Vec3) -> Vec<([f32; 3], bool)> {
    let (mut at, mut points) = (from.to_array(), vec![(from.to_array(), false)]);
    while let Some(step) = field.step(&yard.world, at) {
        points.extend([(step.point, step.traversal.is_some()), (step.landing, false)]);
        at = step.landing;
        assert!(points.len() < 10_000, "the steps from {from} go in circles");
    }
    assert!(source.distance(at.into()) < 0.1, "the steps from {from} end at {at:?}, not {source}");
    points
}

fn assert_agrees_before_and_after_changes(yard: &mut Yard) {
    furnish(yard);
    let (mut field, rules) = (Field::new(), yard.random_rules());
    assert_agrees_with_oracle(yard, &mut field, &rules);
    (0..8).for_each(|_| yard.change_at_random());
    assert_agrees_with_oracle(yard, &mut field, &rules);
}

#[test]
fn distances_are_the_oracles_after_random_changes_too() {
    for_yards([6, 4], assert_agrees_before_and_after_changes);
}

#[test]
fn a_walker_pays_for_no_voxel_that_a_round_marsh_misses() {
    assert_agrees_before_and_after_changes(&mut Yard::new(Mover::Walker, 87));
}

#[test]
fn a_round_area_is_the_voxels_that_it_touches() {
    let request = request_for(&Rules { factors: vec![("Lava", f32::INFINITY)], may_use: Vec::new() });
    for_yards([0, 9], |yard| {
        let (centre, radius) = (yard.at(6.3, 6.3) + yard.between(0.0, 0.3), yard.between(0.0, 0.6));
        let length = if yard.seed % 3 == 0 { 0.0 } else { yard.between(0.0, 1.0) };
        let turn = Vec3::from([(); 3].map(|()| yard.between(-2.0, 2.0)));
        let turn = if yard.seed % 3 == 1 { Quat::IDENTITY } else { Quat::from_scaled_axis(turn) };
        let capsule = PathfindingObstacle::capsule(radius, length).rotated(turn.into()).at(centre.into());
        yard.world.paint("Lava", capsule).unwrap();
        let field = field_around(yard, &request, Vec3::ONE);
        let spine = (0..=500).map(|step| centre + turn * Vec3::Y * length * (step as f32 / 500.0 - 0.5));
        let spine = Vec::from_iter(spine);
        for index in 0..25 * 25 * 25 {
            let offset = Vec3::from([1, 25, 625].map(|stride| (index / stride % 25 - 12) as f32));
            let least = ((centre / VOXEL).floor() + offset) * VOXEL;
            let distances = spine.iter().map(|point| point.distance(point.clamp(least, least + VOXEL)));
            let gap = distances.fold(f32::MAX, f32::min) - radius;
            let is_lava = field.at(&yard.world, (least + VOXEL / 2.0).into()) == Reading::Blocked;
            assert!(gap.abs() < 0.001 || is_lava == (gap < 0.0), "the voxel at {least} is {gap} away");
        }
    });
}

#[test]
fn a_flyer_leaves_a_dear_area_by_its_nearest_face() {
    let mut yard = Yard::new(Mover::Flyer, 0);
    yard.paint("Marsh", Yard::block([5.02, -1.0], [8.98, 30.0]));
    let rules = Rules { factors: vec![("Marsh", 18.0)], may_use: vec!["teleport"] };
    let (request, source, beyond) = (request_for(&rules), yard.at(1.05, 1.05), yard.at(11.05, 6.05));
    for _ in 0..20 {
        let inside = yard.random_point().with_x(yard.between(5.05, 5.5));
        // Straight out, which is a little dearer than the best slant.
        let cheapest = 18.0 * (inside.x - 5.0) + source.distance(inside.with_x(5.0));
        let teleport = yard.add_traversal(Traversal::new("teleport", beyond.into(), inside.into()).cost(1.0));
        let field = field_around(&yard, &request, source);
        for (point, cheapest) in [(inside, cheapest), (beyond, cheapest + 1.0)] {
            let distance = field.at(&yard.world, point.into()).distance().unwrap();
            assert!((distance / cheapest - 1.0).abs() < 0.03, "{distance} against {cheapest} by {inside}");
        }
        yard.world.remove_traversal(teleport).unwrap();
    }
    // The marshes of these are turned, and lie against walls.
    for seed in [4, 9] {
        assert_agrees_before_and_after_changes(&mut Yard::new(Mover::Flyer, seed));
    }
}

#[test]
fn a_sliced_field_is_the_same_and_what_it_has_told_never_changes() {
    for_yards([4, 4], |yard| {
        furnish(yard);
        let (request, source) = (request_for(&yard.random_rules()), yard.random_point());
        let (mut whole, mut sliced) = (Field::new(), Field::new());
        if whole.run(&yard.world, &request, &[source.into()]).is_err() {
            return;
        }
        let points = [(); 40].map(|()| yard.random_point().to_array());
        let readings = points.map(|point| whole.at(&yard.world, point));
        sliced.start(&yard.world, &request, &[source.into()]).unwrap();
        let mut slices = 0;
        while !sliced.advance(&yard.world, 1 + yard.random.u32(..whole.visited() as u32 / 8 + 1)) {
            slices += 1;
            for (point, reading) in points.into_iter().zip(readings) {
                let so_far = sliced.at(&yard.world, point);
                assert!(so_far == reading || so_far == Reading::Pending, "{so_far:?}, then {reading:?}");
            }
        }
        assert!(slices > 2);
        assert_eq!(points.map(|point| sliced.at(&yard.world, point)), readings);
    });
}

/// Returns how many changes left the field fresh.
fn assert_fresh_fields_read_as_new_ones(yard: &mut Yard) -> u32 {
    let mut fresh_after_change = 0;
    furnish(yard);
    let request = request_for(&yard.random_rules()).limit(3.0).outward(yard.random.bool());
    let (sources, mut field) = ([yard.random_point().to_array()], Field::new());
    for _ in 0..12 {
        if field.is_stale(&yard.world) && field.run(&yard.world, &request, &sources).is_err() {
            break;
        }
        yard.change_at_random();
        if field.is_stale(&yard.world) {
            continue;
        }
        fresh_after_change += 1;
        let new = field_around(yard, &request, sources[0].into());
        // A flyer's boxes can have been cut anew, which moves its corners.
        let share = if yard.mover == Mover::Walker { 0.0 } else { 0.3 };
        for point in [(); 300].map(|()| yard.random_point().to_array()) {
            let pair = [&field, &new].map(|field| field.at(&yard.world, point));
            let [old, new] = pair.map(|reading| reading.distance().unwrap_or(3.0));
            assert!((old - new).abs() <= share * new, "{pair:?} at {point:?}");
        }
    }
    fresh_after_change
}

#[test]
fn a_field_that_is_not_stale_reads_as_a_new_one_does() {
    let mut fresh_after_change = 0;
    for_yards([8, 8], |yard| fresh_after_change += assert_fresh_fields_read_as_new_ones(yard));
    assert!(fresh_after_change > 30, "{fresh_after_change}");
}

#[test]
fn a_flyers_way_round_a_beam_is_as_short_however_its_boxes_are_cut() {
    assert!(assert_fresh_fields_read_as_new_ones(&mut Yard::new(Mover::Flyer, 48)) > 0);
}

#[test]
fn only_what_a_field_heeds_makes_it_stale() {
    for_yards([1, 1], |yard| {
        let ladder = divide(yard);
        let source = yard.at(9.05, 3.05);
        yard.paint("Mud", Yard::block([7.0, 6.0], [9.0, 8.0]));
        let request = request_for(&with_ladders());
        let field = field_around(yard, &request, source);
        let plain = field_around(yard, &request_for(&Rules::default()), source);
        let probe = yard.at(8.05, 9.05).to_array();
        let before = field.at(&yard.world, probe);

        // More changes than a world remembers.
        let fog = yard.paint("Fog", Yard::block([7.0, 8.0], [9.0, 10.0]));
        let teleport = yard.add_traversal(Traversal::new("teleport", ladder.from, ladder.to));
        for turn in 0..70 {
            let pose = Pose::from(yard.at(8.0, 9.0 - turn as f32 / 100.0).to_array());
            yard.world.move_to(fog, pose).unwrap();
            yard.world.switch_traversal(teleport, turn % 2 == 0).unwrap();
        }
        yard.paint("Lava", Yard::block([0.0, 9.0], [1.0, 10.0]));
        yard.add_traversal(Traversal::new("ladder", yard.at(1.0, 1.0).into(), yard.at(1.0, 5.0).into()));
        assert!(!field.is_stale(&yard.world));
        assert!(before.distance().is_some());
        assert!((field.at(&yard.world, probe).distance().unwrap() - before.distance().unwrap()).abs() < 1e-3);

        let mud = yard.paint("Mud", Yard::block([10.0, 1.0], [11.0, 2.0]));
        assert!(field.is_stale(&yard.world));
        let field = field_around(yard, &request, source);
        yard.world.remove(mud).unwrap();
        assert!(field.is_stale(&yard.world));

        // Its start is in lava at first, far from where the field has been.
        let lava = yard.paint("Lava", Yard::block([0.0, 0.0], [3.0, 8.0]));
        let far = Traversal::new("ladder", yard.at(0.5, 3.0).into(), ladder.to);
        let far = yard.add_traversal(far);
        let field = field_around(yard, &request, source);
        yard.world.remove(lava).unwrap();
        assert!(field.is_stale(&yard.world));
        let field = field_around(yard, &request, source);
        yard.world.switch_traversal(far, false).unwrap();
        assert!(field.is_stale(&yard.world));
        assert!(!plain.is_stale(&yard.world));
    });
}

#[test]
fn a_one_way_traversal_serves_only_those_at_its_start() {
    for_yards([1, 1], |yard| {
        let ladder = divide(yard);
        let id = yard.add_traversal(ladder.clone());
        let (west, east) = (yard.at(1.05, 3.05), yard.at(9.05, 3.05));
        let request = request_for(&with_ladders());
        for (outward, source, reader) in [(false, east, west), (true, west, east)] {
            let request = request.clone().outward(outward);
            let field = field_around(yard, &request, source);
            let distance = field.at(&yard.world, reader.into()).distance().unwrap();
            assert!((distance - 6.0).abs() < 0.01, "{distance}");
            let mut waypoints = Vec::new();
            assert!(field.waypoints(&yard.world, reader.into(), &mut waypoints));
            let taken = waypoints.windows(2).filter(|pair| pair[0].traversal.is_some());
            let describe = |pair: &[Waypoint]| (pair[0].traversal, pair[0].position[0], pair[1].position[0]);
            assert_eq!(Vec::from_iter(taken.map(describe)), [(Some(id), 4.05, 8.05)]);
            for request in [request.clone(), request.limit(1.0)] {
                assert_eq!(
                    field_around(yard, &request, reader).at(&yard.world, source.into()),
                    Reading::CutOff
                );
            }
        }
        if yard.mover == Mover::Walker {
            let mut in_steps = request;
            in_steps.metric = Metric::Steps;
            let cell = yard.world.map().agents().next().unwrap().walker.unwrap().cell_size;
            let steps = field_around(yard, &in_steps, east).at(&yard.world, west.into()).distance().unwrap();
            assert!((steps * cell - 6.0).abs() < 0.01, "{steps}");
        }
    });
}

#[test]
fn forbidden_areas_are_blocked_in_a_field_that_is_reused() {
    for_yards([1, 1], |yard| {
        let request = request_for(&Rules { factors: vec![("Lava", f32::INFINITY)], may_use: Vec::new() });
        let [source, middle, beyond] = [1.05, 6.05, 9.05].map(|x| yard.at(x, 3.05).to_array());
        let mut field = field_around(yard, &request, source.into());
        let lava = yard.paint("Lava", Yard::block([5.0, -1.0], [7.0, 30.0]));
        field.run(&yard.world, &request, &[source]).unwrap();
        assert_eq!([middle, beyond].map(|at| field.at(&yard.world, at)), [Reading::Blocked, Reading::CutOff]);
        yard.world.remove(lava).unwrap();
        field.run(&yard.world, &request, &[source]).unwrap();
        assert!((field.at(&yard.world, beyond).distance().unwrap() - 8.0).abs() < 0.01);
    });
}
