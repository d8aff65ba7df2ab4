//! A flyer's preferred height and distance from walls.

use glam::Vec3;
use navbake_runtime::{Path, PathRequest, Search, Status};

use crate::fields::furnish;
use crate::model::Shape;
use crate::oracle::judge;
use crate::yard::{Mover, Rules, Yard, for_yards};

/// Its top is at 0.5 m.
fn lay_floor(yard: &mut Yard) {
    yard.add_wall(Shape::between([-1.0, -1.0, -1.0], [13.0, 0.49, 13.0]));
}

/// A point for every 2 cm of the flights.
fn samples(path: &Path) -> Vec<Vec3> {
    let flights = path.waypoints().windows(2).filter(|pair| pair[0].traversal.is_none());
    let along = |[from, to]: [Vec3; 2]| {
        (0..(from.distance(to) / 0.02) as u32).map(move |index| from.move_towards(to, index as f32 * 0.02))
    };
    flights.flat_map(|pair| along([pair[0], pair[1]].map(|waypoint| waypoint.position.into()))).collect()
}

fn trip(from: [f32; 3], to: [f32; 3]) -> PathRequest {
    Rules::default().trip(from, to)
}

#[test]
fn a_flight_rises_to_its_height_and_still_passes_a_low_door() {
    for_yards([0, 1], |yard| {
        lay_floor(yard);
        let request = trip([0.5, 0.9, 6.0], [11.5, 0.9, 6.0]).preferred_height(1.5);
        let path = yard.find(&request).unwrap();
        let mut middle = samples(&path).into_iter().filter(|point| (2.5..9.5).contains(&point.x));
        assert!(middle.all(|point| (1.8..2.1).contains(&point.y)), "{path:?}");
        assert!(path.waypoints().len() <= 8, "{path:?}");

        yard.add_wall(Shape::between([5.8, 1.51, -1.0], [6.2, 9.0, 13.0]));
        let path = yard.find(&request).unwrap();
        judge(&yard.model(&Rules::default()), &path);
        let is_high_at =
            |x: f32| samples(&path).iter().any(|point| (point.x - x).abs() < 0.1 && point.y > 1.7);
        assert!(is_high_at(3.0) && is_high_at(9.0), "{path:?}");
    });
}

#[test]
fn a_flight_swings_wide_of_a_corner_and_takes_the_middle_of_a_gap() {
    for_yards([0, 1], |yard| {
        let wall = Yard::block([5.0, -1.0], [7.0, 6.99]);
        yard.add_wall(wall);
        let request = trip([2.0, 2.5, 2.0], [10.0, 2.5, 2.0]);
        let least =
            |path: &Path| samples(path).into_iter().map(|point| wall.distance(point)).fold(9.0, f32::min);
        assert!(least(&yard.find(&request).unwrap()) < 0.5);
        let request = request.wall_distance(1.5);
        let path = yard.find(&request).unwrap();
        assert!((1.0..1.6).contains(&least(&path)), "{} by {path:?}", least(&path));

        yard.add_wall(Yard::block([5.0, 8.41], [7.0, 13.0]));
        let path = yard.find(&request).unwrap();
        let mut in_gap = samples(&path).into_iter().filter(|point| (5.7..6.3).contains(&point.x));
        assert!(in_gap.all(|point| (point.z - 7.7).abs() < 0.2), "{path:?}");
    });
}

#[test]
fn a_flight_rises_into_no_dear_area() {
    for_yards([0, 1], |yard| {
        lay_floor(yard);
        yard.paint("Mud", Shape::between([-1.0, 1.41, -1.0], [13.0, 9.0, 13.0]));
        let rules = Rules { factors: vec![("Mud", 1.2)], may_use: Vec::new() };
        let path = yard.find(&rules.trip([0.5, 0.9, 6.0], [11.5, 0.9, 6.0]).preferred_height(2.0)).unwrap();
        let top = samples(&path).into_iter().map(|point| point.y).fold(0.0, f32::max);
        assert!((1.2..1.42).contains(&top), "{path:?}");
    });
}

#[test]
fn wishes_that_are_granted_or_make_no_sense_change_nothing() {
    for_yards([1, 1], |yard| {
        yard.add_wall(Yard::block([5.0, -1.0], [7.0, 7.0]));
        let request = Rules::default().trip(yard.at(2.0, 2.0), yard.at(10.0, 2.0));
        let points = |request: &PathRequest| yard.find(request).unwrap().waypoints().to_vec();
        for wish in [-1.0, f32::NAN, 0.2] {
            assert_eq!(points(&request.clone().preferred_height(wish).wall_distance(wish)), points(&request));
        }
        // There is no ground under the flyer.
        assert_eq!(points(&request.clone().preferred_height(3.0)), points(&request));
        let boundless = points(&request.clone().preferred_height(f32::INFINITY).wall_distance(f32::INFINITY));
        assert_eq!(boundless == points(&request), yard.mover == Mover::Walker);
    });
}

#[test]
fn flights_with_wishes_are_clear_skim_less_and_are_the_same_however_sliced() {
    let mut skimmed = [0; 2];
    for_yards([0, 10], |yard| {
        lay_floor(yard);
        furnish(yard);
        let rules = yard.random_rules();
        let model = yard.model(&rules);
        for _ in 0..10 {
            let [from, to] = [(); 2].map(|()| yard.random_point().with_y(0.9));
            let plain = rules.trip(from, to).max_nodes(u32::MAX);
            let Some(before) = yard.find(&plain) else { continue };
            let request =
                plain.preferred_height(yard.between(1.0, 2.5)).wall_distance(yard.between(0.0, 2.0));
            let path = yard.find(&request).unwrap();
            judge(&model, &path);
            assert!(path.cost() <= 1.5 * before.cost() + 4.0, "{} against {}", path.cost(), before.cost());
            for (count, path) in skimmed.iter_mut().zip([&before, &path]) {
                *count += samples(path).iter().filter(|point| point.y < 1.0).count();
            }
            let mut search = Search::new();
            search.start(&request);
            while search.advance(&yard.world, yard.random.u32(1..20)) == Status::Searching {}
            assert_eq!(search.path().waypoints(), path.waypoints());
        }
    });
    assert!(skimmed[0] > 5000 && skimmed[1] * 4 < skimmed[0], "{skimmed:?}");
}
