use std::path::Path;

use bevy::gizmos::GizmoPlugin;
use bevy::prelude::*;
use bevy_navbake::prelude::*;

use crate::game::{FIXTURES, Game};
use crate::yard::{EAST, WEST, agents, guard};

fn game() -> Game {
    let plugins = |app: &mut App| _ = app.add_plugins((GizmoPlugin, NavbakeDebugPlugin::default()));
    Game::with_more(Path::new(FIXTURES), NavbakePlugin::default(), plugins)
}

/// The ends of all lines, with only those layers on that `choose` switches on.
fn draw(game: &mut Game, choose: impl Fn(&mut NavGizmos)) -> Vec<Vec3> {
    let mut store = game.resource_mut::<GizmoConfigStore>();
    let (_, gizmos) = store.config_mut::<NavGizmos>();
    *gizmos = NavGizmos::default();
    gizmos.paths = false;
    gizmos.ground = false;
    choose(gizmos);
    // Bevy drops the lines of a frame a little later.
    game.tick();
    game.tick();
    let buffers = game.resource::<Assets<GizmoAsset>>().iter().map(|(_, asset)| asset.buffer());
    let points = buffers.flat_map(|buffer| buffer.list_positions.iter().chain(&buffer.strip_positions));
    points.copied().filter(|point| point.is_finite()).collect()
}

#[test]
fn each_layer_draws_where_its_subject_is() {
    let mut game = game();
    game.yard();
    let mud = game.add((NavArea::new("Mud", NavShape::Sphere(0.5)), Transform::from_translation(EAST)));
    game.send(guard(), WEST, EAST);
    assert!(draw(&mut game, |_| {}).is_empty());
    let is_in_wall = |point: &Vec3| (point.x - 6.0).abs() < 0.25 && point.z < 6.0;

    let path = draw(&mut game, |gizmos| gizmos.paths = true);
    assert!(path.iter().any(|point| point.z > 6.0) && path.last().unwrap().distance(EAST) < 0.2);
    let ground = draw(&mut game, |gizmos| gizmos.ground = true);
    assert!(ground.iter().all(|point| (0.0..0.2).contains(&point.y) && !is_in_wall(point)));
    assert!(ground.iter().any(|point| point.x > 11.0));
    let air = draw(&mut game, |gizmos| gizmos.free_space = true);
    assert!(air.iter().any(|point| point.y > 2.5) && !air.iter().any(is_in_wall));
    let near = draw(&mut game, |gizmos| {
        gizmos.ground = true;
        gizmos.around = Some(mud);
        gizmos.range = 1.0;
    });
    assert!(!near.is_empty() && near.iter().all(|point| point.distance(EAST) < 2.0));

    for place in [EAST, WEST] {
        game.edit::<Transform>(mud).translation = place;
        let area = draw(&mut game, |gizmos| gizmos.areas = true);
        assert!(!area.is_empty() && area.iter().all(|point| point.distance(place) < 1.0));
    }
}

#[test]
fn rooms_are_drawn_as_boxes() {
    let mut game = game();
    game.fixture("house.glb", agents());
    let corners = draw(&mut game, |gizmos| gizmos.rooms = true);
    for vault in [Vec3::new(0.2, 0.0, 0.2), Vec3::new(3.4, 2.5, 2.0)] {
        assert!(corners.iter().any(|corner| corner.distance(vault) < 0.25));
    }
}
