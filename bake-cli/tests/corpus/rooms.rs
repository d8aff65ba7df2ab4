//! The rooms of real levels that nobody tagged. The places are model-labelled, from floor plans.

use std::collections::BTreeSet;

use navbake_cli::import::ImportOptions;
use navbake_runtime::World;

use crate::data;

fn bake(file: &str, scale: f64, voxel_size: f64) -> World {
    let level = data::level(&format!("levels/{file}"), &ImportOptions { scale, ..Default::default() });
    data::world(&level, voxel_size, 0.3)
}

/// The places of each list, as x and z at one height, lie in one room, and no two lists share one.
fn assert_rooms(world: &World, y: f32, rooms: &[&[[f32; 2]]], outdoors: &[[f32; 2]]) {
    let sector_at = |[x, z]: [f32; 2]| {
        world.sector_at([x, y, z]).and_then(|sector| world.map().sector_info(sector)).expect("it is free")
    };
    let mut seen = BTreeSet::new();
    for places in rooms {
        let sector = sector_at(places[0]);
        assert!(!sector.outdoors && seen.insert(sector.id), "{places:?} are in {}", sector.name);
        assert!(places.iter().all(|&place| sector_at(place).id == sector.id), "{places:?} are parted");
    }
    for &place in outdoors {
        assert!(sector_at(place).outdoors, "{place:?} is in a room");
    }
}

fn count_rooms(world: &World) -> usize {
    world.map().sectors().filter(|sector| !sector.outdoors).count()
}

#[test]
#[ignore = "needs the corpus"]
fn the_halls_and_corridors_of_dive_level_are_rooms() {
    let world = bake("dive-level.glb", 1.0, 0.1);
    let rooms: [&[_]; 8] = [
        &[[-57.0, -15.0], [-50.0, -3.0], [-44.0, -18.0]],
        &[[30.0, -28.0], [34.0, -18.0]],
        &[[-33.0, 42.0], [-38.0, 22.0]],
        &[[-20.0, 37.0], [-3.0, 35.5]],
        &[[-10.0, 11.5], [-2.0, 11.5]],
        &[[12.0, 11.0], [23.0, 11.0]],
        &[[5.0, 48.0], [7.0, 36.0]],
        &[[42.0, 35.0], [30.0, 35.0]],
    ];
    assert_rooms(&world, -1.5, &rooms, &[[-10.0, 25.0], [-30.0, -14.0]]);
    assert!((15..=24).contains(&count_rooms(&world)), "{}", count_rooms(&world));
}

#[test]
#[ignore = "needs the corpus"]
fn the_halls_of_the_dungeon_are_rooms_though_walls_stand_on_only_two_sides() {
    let world = bake("dungeon-warkarma.glb", 0.01, 0.1);
    let rooms: [&[_]; 4] = [
        &[[-4.0, -48.0], [-14.0, -56.0]],
        &[[22.0, -78.0], [28.0, -80.0]],
        &[[22.0, -65.0], [22.0, -50.0]],
        &[[22.0, -40.0], [22.0, -27.0]],
    ];
    assert_rooms(&world, 0.5, &rooms, &[[8.0, -62.0], [0.0, -35.0]]);
    assert_eq!(count_rooms(&world), 4);
    let in_the_chest = [-8.35, -0.65, -52.45];
    assert_eq!(world.sector_at(in_the_chest), None);
}

#[test]
#[ignore = "needs the corpus"]
fn the_pillars_of_the_dungeon_are_no_rooms_though_they_are_open_in_the_side() {
    assert_eq!(count_rooms(&bake("dungeon-warkarma.glb", 0.01, 0.25)), 4);
}

#[test]
#[ignore = "needs the corpus"]
fn the_halls_of_zdm2_are_rooms() {
    let world = bake("zdm2.glb", 1.0, 0.1);
    let rooms: [&[_]; 7] = [
        &[[-12.0, 12.0], [2.0, 17.0]],
        &[[12.0, 0.0], [12.0, 15.0]],
        &[[0.0, -6.0], [0.0, 4.0]],
        &[[-14.0, -16.0], [-4.0, -19.0]],
        &[[13.0, -16.0], [14.0, -9.0]],
        &[[20.0, 14.0], [24.0, 14.0]],
        &[[29.0, 6.0], [29.0, 21.0]],
    ];
    let void = [[-28.0, -20.0], [30.0, -8.0]];
    assert_rooms(&world, 0.0, &rooms, &void);
    assert!((12..=30).contains(&count_rooms(&world)), "{}", count_rooms(&world));
}

#[test]
#[ignore = "needs the corpus"]
fn a_yard_with_blocks_is_outdoors() {
    let world = bake("recast-nav_test.glb", 4.0, 0.1);
    let open_rooms = world
        .map()
        .sectors()
        .filter(|sector| !sector.outdoors && world.map().openings_of(sector.id).count() > 0);
    let volume: f64 = open_rooms.map(|sector| f64::from(sector.volume)).sum();
    assert!(volume < 500.0, "{volume} m³ are rooms");
}
