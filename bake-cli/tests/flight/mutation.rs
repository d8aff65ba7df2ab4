//! Tables that are damaged behind their checksums may give wrong answers, but never a panic or a hang.

use fastrand::Rng;
use navbake_formats::Compression;
use navbake_runtime::{Area, Doors, OpenOptions, PathfindingObstacle, Search, Status, World};

use crate::build::bytes_of;
use crate::checks::request;
use crate::files::full_save;
use crate::frame;
use crate::levels::RandomLevel;
use crate::seeds::{Draw, Outcomes, for_seeds};

/// Damages a few words of one section, so that small tables get as much of it as large ones.
fn damaged(bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
    let (section, mut bytes) = (frame::section(bytes, rng.pick(&frame::entries(bytes))), bytes.to_vec());
    for _ in 0..rng.pick(&[1, 2, 5, 1 + section.len() / 64]) {
        let [at, other] = [(); 2].map(|()| section.start + rng.usize(..section.len() / 4) * 4);
        let [old, other] = [at, other].map(|at| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()));
        let edges =
            [0, 1, u32::MAX, u32::MAX - 1, 1 << 31, (1 << 31) - 1, 0x7f80_0000, 0x7f7f_ffff, 0x8080_8080];
        let words = [
            rng.pick(&edges),
            rng.u32(..),
            other,
            old ^ 1 << rng.u8(..32),
            old.wrapping_add(1),
            old.wrapping_sub(1),
        ];
        bytes[at..at + 4].copy_from_slice(&rng.pick(&words).to_le_bytes());
    }
    bytes
}

fn ask_everything(level: &RandomLevel, world: &World, rng: &mut Rng) {
    let (map, mut search) = (world.map(), Search::new());
    for agent in map.agents().map(|agent| agent.id) {
        for doors in [Doors::none(), Doors::all(), Doors::only(map.obstacles().map(|baked| baked.id))] {
            let (from, to) = (level.point(rng), level.point(rng));
            let request = request(agent, from, to).doors(doors).closest(true).back_off(0.2).turn_radius(0.3);
            search.start(&request);
            let has_ended = (0..2000).any(|_| search.advance(world, 1000) != Status::Searching);
            assert!(has_ended, "{request:?} never ends");
            world.is_path_clear(search.path());
            world.line_of_sight(agent, from, to);
            world.ray_cast(from, to);
            world.nearest_free(agent, from, 2.0);
            world.sector_route(&request);
            world.random_point(agent, from, world.sector_at(to).map_or(Area::Within(2.0), Area::Sector), 1);
        }
        map.sectors().for_each(|sector| _ = world.neighbours(agent, sector.id));
    }
    map.markers().for_each(|marker| _ = map.marker(marker.name));
    map.openings().for_each(drop);
}

fn change_everything(level: &RandomLevel, world: &mut World, rng: &mut Rng) {
    let map = world.map().clone();
    for baked in map.obstacles() {
        _ = world.open(baked.id);
        _ = match rng.u8(..4) {
            0 => world.close(baked.id),
            1 => world.move_to(baked.id, level.point(rng)),
            2 => world.remove(baked.id),
            _ => PathfindingObstacle::copy_of(&map, baked.id).and_then(|copy| world.add(copy)).map(drop),
        };
    }
    let ball = PathfindingObstacle::sphere(8.0 * level.voxel_size as f32);
    _ = world.carve(ball.clone().at(level.point(rng)));
    _ = world.add(ball.at(level.point(rng))).map(|id| rng.bool().then(|| world.remove(id)));
    _ = World::restore(&map, &world.save().unwrap());
}

fn use_fully(level: &RandomLevel, mut world: World, rng: &mut Rng) {
    ask_everything(level, &world, rng);
    change_everything(level, &mut world, rng);
    ask_everything(level, &world, rng);
}

#[test]
fn a_damaged_map_is_refused_or_survives_every_query_and_change() {
    let mut opened = Outcomes::default();
    for_seeds(12, |rng| {
        let level =
            rng.pick(&[RandomLevel::small, RandomLevel::small, RandomLevel::long, RandomLevel::open])(rng);
        let bytes = bytes_of(&level.bake(), Compression::None);
        for _ in 0..60 {
            let map = OpenOptions::new().verify(false).from_bytes(damaged(&bytes, rng));
            opened.note(map.is_ok());
            map.into_iter().for_each(|map| use_fully(&level, World::new(&map), rng));
        }
    });
    opened.assert_both(30);
}

#[test]
fn a_damaged_save_with_valid_checksums_is_refused_or_survives_them_too() {
    let mut restored = Outcomes::default();
    for_seeds(5, |rng| {
        let level = RandomLevel::small(rng);
        let map = level.bake();
        let save = full_save(&map);
        for _ in 0..60 {
            let mut save = damaged(&save, rng);
            frame::reseal(&mut save);
            let result = World::restore(&map, &save);
            restored.note(result.is_ok());
            result.into_iter().for_each(|restored| use_fully(&level, restored.world, rng));
        }
    });
    restored.assert_both(30);
}
