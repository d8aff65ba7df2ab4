//! Fields whose source is out of reach.

use fastrand::Rng;
use glam::{Vec3, Vec3Swizzles};
use navbake_cli::bake::AgentSpec;
use navbake_runtime::{
    AgentId, Field, FieldError, FieldRequest, Metric, PathfindingObstacle, Reading, World,
};

use crate::scenes::*;

const CHASER: [f32; 3] = [-5.0, 0.0, -5.0];

fn plain() -> FieldRequest {
    FieldRequest::new(AgentId::default(), Metric::Metres)
}

/// Where one that follows a field that closes in on `player` ends.
fn end_of_chase(world: &World, from: [f32; 3], player: [f32; 3]) -> Option<Vec3> {
    let (mut field, mut route) = (Field::new(), Vec::new());
    field.run(world, &plain().close_in(true), &[player]).unwrap();
    field.route(world, from, &mut route).then(|| route[0].into())
}

#[test]
fn chasers_come_to_the_nearest_side_of_a_crate_of_any_height() {
    let mut random = Rng::with_seed(1);
    let bare = world(&floor(), walker(), 0.1);
    for _ in 0..20 {
        let size = Vec3::from([(1.0, 4.0), (1.0, 8.0), (1.0, 4.0)].map(|(a, b)| between(&mut random, a, b)));
        let mut world = bare.clone();
        world.add(PathfindingObstacle::cuboid(size.into()).at([0.0, size.y / 2.0, 0.0])).unwrap();
        let [x, z] = [size.x, size.z].map(|side| between(&mut random, -0.5, 0.5) * (side - 0.8));
        let player = Vec3::new(x, size.y, z);

        let mut field = Field::new();
        field.run(&world, &plain(), &[player.into()]).unwrap();
        assert_eq!(field.at(&world, CHASER), Reading::CutOff, "giving up is the default");

        let end = end_of_chase(&world, CHASER, player.into()).unwrap();
        let least = (size.xz() / 2.0 - player.xz().abs()).min_element() + RADIUS;
        assert!(
            end.y.abs() < 0.03 && (least..least + 0.3).contains(&end.xz().distance(player.xz())),
            "{end}"
        );
        assert!(end_of_chase(&world, [0.0, size.y, 0.0], player.into()).unwrap().distance(player) < 0.1);
    }
}

#[test]
fn chasers_come_under_a_player_in_the_air() {
    let world = world(&floor(), walker(), 0.1);
    let refusal = Field::new().run(&world, &plain(), &[[1.05, 3.5, 2.05]]);
    assert!(matches!(refusal, Err(FieldError::SourceBlocked { .. })));
    for height in [0.0, 2.5, 3.5, 13.0, 500.0] {
        let end = end_of_chase(&world, CHASER, [1.05, height, 2.05]).unwrap();
        assert!(end.distance(Vec3::new(1.05, 0.0, 2.05)) < 0.03, "{height}: {end}");
    }
}

#[test]
fn chasers_stand_beside_a_balcony_and_at_the_rim_of_a_pit() {
    let balcony = world(&[floor(), cuboid([-1.0, 2.5, -1.0], [1.0, 2.6, 1.0])].concat(), walker(), 0.1);
    let end = end_of_chase(&balcony, CHASER, [0.0, 2.6, 0.0]).unwrap();
    assert!((1.0..1.6).contains(&end.xz().abs().max_element()), "{end}");

    let pit = world(&[floor(), cuboid([-6.0, 0.0, -6.0], [0.0, 3.0, 6.0])].concat(), walker(), 0.1);
    let end = end_of_chase(&pit, [-5.0, 3.0, -5.0], [1.0, 0.0, 0.0]).unwrap();
    assert!(end.distance(Vec3::new(-0.3, 3.0, 0.0)) < 0.25, "{end}");
}

#[test]
fn a_field_closes_in_through_no_wall_and_no_floor() {
    let walled = world(&[floor(), cuboid([0.0, 0.0, -6.0], [0.02, 3.0, 6.0])].concat(), walker(), 0.1);
    for height in [0.0, 1.0, 2.5] {
        assert_eq!(end_of_chase(&walled, CHASER, [0.5, height, 0.0]), None);
    }
    let storeys = world(&[floor(), cuboid([-6.0, 2.5, -6.0], [6.0, 2.6, 6.0])].concat(), walker(), 0.1);
    assert_eq!(end_of_chase(&storeys, CHASER, [0.0, 2.6, 0.0]), None);
    assert_eq!(end_of_chase(&storeys, [-5.0, 2.6, -5.0], [0.0; 3]), None);
}

#[test]
fn ground_that_leads_to_the_source_keeps_its_distances() {
    let mut random = Rng::with_seed(2);
    let world = world(&clutter(&mut random), walker(), 0.1);
    let (cells, mut fields) = (cells(&world), [Field::new(), Field::new()]);
    for _ in 0..10 {
        let source = *random.choice(&cells).unwrap();
        fields[0].run(&world, &plain(), &[source]).unwrap();
        fields[1].run(&world, &plain().close_in(true), &[source]).unwrap();
        for &cell in cells.iter().filter(|&&cell| fields[0].at(&world, cell).distance().is_some()) {
            assert_eq!(fields[0].at(&world, cell), fields[1].at(&world, cell));
        }
    }
}

#[test]
fn flyers_come_to_the_mouth_of_a_duct_that_is_too_narrow() {
    let sides = [cuboid([0.0, 0.0, -1.0], [3.0, 1.0, -0.3]), cuboid([0.0, 0.0, 0.3], [3.0, 1.0, 1.0])];
    let duct = [floor(), sides.concat(), cuboid([0.0, 0.6, -1.0], [3.0, 1.0, 1.0])].concat();
    let world = world(&duct, AgentSpec::flyer("drone", 0.4), 0.1);
    let (player, from) = ([1.4, 0.3, 0.0], [-5.0, 3.0, -5.0]);
    let end = end_of_chase(&world, from, player).unwrap();
    assert!(end.distance(Vec3::new(-0.4, 0.5, 0.0)) < 0.3, "{end}");
}

#[test]
fn the_distance_bounds_the_search_and_is_checked() {
    let world = world(&[floor(), cuboid([-3.0, 0.0, -3.0], [3.0, 1.0, 3.0])].concat(), walker(), 0.1);
    let (mut field, player) = (Field::new(), [[0.0, 1.0, 0.0]]);
    let within = |metres| plain().close_in(true).close_in_distance(metres);
    for (metres, is_reached) in [(0.0, false), (3.0, false), (3.6, true), (f32::INFINITY, true)] {
        field.run(&world, &within(metres), &player).unwrap();
        assert_eq!(field.at(&world, CHASER).distance().is_some(), is_reached, "{metres}");
    }
    for metres in [-1.0, f32::NAN] {
        assert_eq!(field.run(&world, &within(metres), &player), Err(FieldError::InvalidCloseInDistance));
    }
    let nowhere = field.run(&world, &within(5.0), &[[f32::NAN; 3]]);
    assert!(matches!(nowhere, Err(FieldError::SourceOutOfBounds { .. })));
    let warm = allocation_counter::measure(|| field.run(&world, &within(5.0), &player).unwrap());
    assert_eq!(warm.count_total, 0);
}
