//! Cover, judged by rays against the walls' triangles.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use navbake_runtime::{AgentId, Cover, CoverError, CoverPoint, CoverRequest};

use crate::fields::{divide, field_around, request_for, with_ladders};
use crate::model::{FUZZ, Form, RADIUS, Shape};
use crate::yard::{Mover, Rules, Yard, for_yards};

fn triangles_of(wall: &Shape) -> Vec<[Vec3; 3]> {
    let Form::Cuboid(size, turn) = wall.form else { panic!("walls are cuboids") };
    let corner = |bits: usize| {
        let sides = Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }));
        wall.centre + Quat::from_rotation_y(turn) * (sides * size)
    };
    let faces = [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
    faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c].map(corner), [a, c, d].map(corner)]).collect()
}

/// Möller and Trumbore's test.
fn meets([a, b, c]: [Vec3; 3], from: Vec3, to: Vec3) -> bool {
    let (across, offset) = ((to - from).cross(c - a), from - a);
    let (determinant, normal) = ((b - a).dot(across), offset.cross(b - a));
    let [u, v, t] =
        [offset.dot(across), (to - from).dot(normal), (c - a).dot(normal)].map(|own| own / determinant);
    u >= -1e-5 && v >= -1e-5 && u + v <= 1.0 + 1e-5 && (0.0..=1.0).contains(&t)
}

/// The points that an eye sees on the surface of a body that is `margin` larger than the mover's.
fn seen(
    mover: Mover,
    triangles: &[[Vec3; 3]],
    eye: Vec3,
    body: Vec3,
    margin: f32,
) -> impl Iterator<Item = Vec3> {
    let surface = (0..24 * 13).map(move |sample| {
        let (round, level) =
            (Quat::from_rotation_y(TAU * (sample % 24) as f32 / 24.0), (sample / 24) as f32 / 12.0);
        body + match mover {
            Mover::Walker => round * Vec3::new(RADIUS + margin, 0.1 + level * (1.7 + margin), 0.0),
            Mover::Flyer => round * Quat::from_rotation_z(level * TAU / 2.0) * Vec3::Y * (RADIUS + margin),
        }
    });
    surface.filter(move |&point| !triangles.iter().any(|&triangle| meets(triangle, eye, point)))
}

/// Whether a ray passes between two walls so narrowly that their voxels can close the gap, as the manual says.
fn is_through_chink(walls: &[Shape], from: Vec3, to: Vec3) -> bool {
    let grazes =
        |wall: &&Shape| (0..500).any(|step| wall.distance(from.lerp(to, step as f32 / 500.0)) < 2.0 * FUZZ);
    walls.iter().filter(grazes).count() >= 2
}

fn request(rules: &Rules, from: Vec3, threat: Vec3, within: f32) -> CoverRequest {
    let trip = rules.trip(from, from);
    CoverRequest::new(AgentId::default(), from.into(), threat.into(), within)
        .costs(trip.costs)
        .may_use(trip.may_use)
}

fn find(yard: &Yard, request: &CoverRequest) -> Vec<CoverPoint> {
    yard.world.cover(request, &mut Cover::new()).unwrap().to_vec()
}

#[test]
fn cover_is_hidden_reachable_spread_out_and_nearest_first() {
    let (mut cover, mut found, mut glimpsed, mut compared) = (Cover::new(), 0, 0, 0);
    for_yards([12, 8], |yard| {
        for _ in 0..9 {
            // Some are too low to hide a head, and some hang too high to hide the legs.
            let size = Vec3::new(yard.between(0.2, 1.0), yard.between(1.0, 5.0), yard.between(0.5, 6.0));
            let lift = if yard.random.u8(..4) == 0 { 0.7 } else { -0.2 };
            let centre = yard.random_point().with_y(size.y / 2.0 + lift);
            let form = Form::Cuboid(size, yard.between(0.0, TAU));
            yard.add_wall(Shape { centre, form });
        }
        (0..2).for_each(|_| yard.paint_at_random());
        (0..2).for_each(|_| yard.add_random_traversal());
        let rules = yard.random_rules();
        let model = yard.model(&rules);
        let triangles = Vec::from_iter(model.walls.iter().flat_map(triangles_of));
        for _ in 0..3 {
            let height = yard.between(0.3, 2.8);
            let (from, eye) = (yard.random_point(), yard.random_point().with_y(height));
            let is_clear = model.clearance(eye) > 0.4 && model.clearance(from.with_y(1.0).max(from)) > 1.0;
            if !is_clear
                || model.rates(from)[1].is_infinite()
                || !yard.world.is_free(AgentId::default(), from.into())
            {
                continue;
            }
            let points = yard.world.cover(&request(&rules, from, eye, 9.0).count(20), &mut cover).unwrap();
            assert!(points.len() <= 20 && points.is_sorted_by_key(|point| point.distance));
            for (index, point) in points.iter().enumerate() {
                let position = Vec3::from(point.position);
                let seen = Vec::from_iter(seen(yard.mover, &triangles, eye, position, 0.0));
                assert!(
                    seen.iter().all(|&part| is_through_chink(&model.walls, eye, part)),
                    "{eye} sees {seen:.2?} of a body at {position}"
                );
                glimpsed += usize::from(!seen.is_empty());
                assert!(points[..index].iter().all(|other| position.distance(other.position.into()) >= 1.0));
                let cost = yard.find(&rules.trip(from, position).max_nodes(u32::MAX)).unwrap().cost();
                assert!(point.distance <= 9.0 && cost <= 1.1 * point.distance + 0.3, "{cost} to {point:?}");
                found += 1;
            }
            // No place that is hidden with room to spare is much nearer than the first.
            let field = field_around(yard, &request_for(&rules).outward(true), from);
            let first = points.first().map_or(9.0, |point| point.distance);
            for place in [(); 300].map(|()| yard.random_point()) {
                let Some(distance) = field.at(&yard.world, place.into()).distance() else { continue };
                let eyes = [Vec3::X, Vec3::Y, Vec3::Z]
                    .into_iter()
                    .flat_map(|way| [eye + 0.2 * way, eye - 0.2 * way]);
                if eyes.into_iter().all(|eye| seen(yard.mover, &triangles, eye, place, 0.7).next().is_none())
                {
                    compared += 1;
                    assert!(
                        first <= distance + 0.7 * model.rates(place)[1],
                        "{place} is nearer than {first}"
                    );
                }
            }
        }
    });
    assert!(found > 200 && compared > 200, "{found}, {compared}");
    assert!(glimpsed * 30 < found, "{glimpsed} of {found}");
}

#[test]
fn a_view_between_a_near_wall_and_a_far_one_is_no_cover() {
    for_yards([1, 1], |yard| {
        // Each wall ends 4 cm short of the line from the eye to the body's middle, and its voxels reach over that.
        yard.add_wall(Yard::block([2.0, -1.0], [2.3, 6.01]));
        yard.add_wall(Yard::block([9.0, 6.09], [9.3, 30.0]));
        let body = yard.at(10.05, 6.05);
        let eye = Vec3::new(1.05, body.y.max(1.5), 6.05);
        let triangles = Vec::from_iter(yard.model(&Rules::default()).walls.iter().flat_map(triangles_of));
        assert!(seen(yard.mover, &triangles, eye, body, 0.0).count() > 100);
        assert_eq!(find(yard, &request(&Rules::default(), body, eye, 0.0)), []);
        let behind = yard.at(10.05, 7.05);
        assert_eq!(find(yard, &request(&Rules::default(), behind, eye, 0.0)).len(), 1);
    });
}

#[test]
fn a_low_wall_hides_only_a_walker_that_crouches() {
    for_yards([1, 0], |yard| {
        yard.add_wall(Shape::between([9.0, -1.0, 4.0], [9.4, 1.4, 12.0]));
        let standing = request(&Rules::default(), yard.at(11.0, 14.0), Vec3::new(2.0, 1.5, 8.0), 10.0);
        assert_eq!(find(yard, &standing), []);
        let points = find(yard, &standing.height(1.0));
        assert!(points.len() == 8 && points.iter().all(|point| point.position[0] > 9.4), "{points:?}");
    });
}

#[test]
fn cover_lies_only_where_traversals_lead_and_nothing_is_forbidden() {
    for_yards([1, 1], |yard| {
        let ladder = divide(yard);
        yard.add_traversal(ladder);
        let [west, east] = [2.05, 10.05].map(|x| yard.at(x, 3.05));
        // A threat on the floor sees as well as one over it.
        let ask = |rules: &Rules, from: Vec3| request(rules, from, from + Vec3::Z * 5.0, 8.0);
        assert_eq!(find(yard, &ask(&Rules::default(), west)), []);
        assert_eq!(find(yard, &ask(&with_ladders(), east)), []);
        let first = find(yard, &ask(&with_ladders(), west))[0];
        assert!(first.position[0] > 6.2 && (4.0..4.8).contains(&first.distance), "{first:?}");
        let hidden = find(yard, &request(&Rules::default(), east, west, 8.0))[0];
        assert!(hidden.distance == 0.0 && east.distance(hidden.position.into()) < 0.01, "{hidden:?}");
        yard.paint("Lava", Yard::block([7.0, 2.0], [9.0, 4.0]));
        assert_eq!(find(yard, &ask(&with_ladders(), west)), []);
    });
}

#[test]
fn bad_requests_are_named() {
    for_yards([1, 1], |yard| {
        yard.add_wall(Yard::block([4.0, 4.0], [10.0, 10.0]));
        let (rules, at) = (Rules::default(), yard.at(1.0, 1.0));
        let error = |request: CoverRequest| yard.world.cover(&request, &mut Cover::new()).unwrap_err();
        for bad in [-1.0, f32::NAN, f32::INFINITY] {
            assert!(error(request(&rules, at, at, bad)).to_string().contains("within"));
            assert!(error(request(&rules, at, at, 1.0).spacing(bad)).to_string().contains("spacing"));
            assert!(error(request(&rules, at, at, 1.0).height(bad)).to_string().contains("height"));
        }
        assert_eq!(error(request(&rules, at, Vec3::NAN, 1.0)), CoverError::InvalidThreat);
        assert_eq!(error(request(&rules, Vec3::splat(99.0), at, 1.0)), CoverError::StartOutOfBounds);
        yard.paint("Lava", Yard::block([-3.0, -3.0], [4.0, 4.0]));
        let in_lava =
            yard.world.cover(&request(&with_ladders(), at, at, 1.0), &mut Cover::new()).unwrap_err();
        assert_eq!(in_lava, CoverError::StartBlocked);
        let clear = yard.at(11.0, 1.0);
        for (threat, within) in [(Vec3::MAX, f32::MAX), (clear, 0.0), (Vec3::new(7.0, 1.0, 7.0), 3.0)] {
            let points = find(yard, &request(&rules, clear, threat, within).height(f32::MAX).spacing(0.0));
            assert!(points.len() <= 8 && points.iter().all(|point| point.distance <= within));
        }
    });
}
