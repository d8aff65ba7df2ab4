//! Each room is one sector, whether or not it has a ceiling.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3, vec2};
use navbake_bake::BakeOptions;
use navbake_runtime::World;

use crate::buildings::{flat, halls, rotundas};
use crate::site::{Site, seeds};

fn assert_rooms_of(building: fn(&mut fastrand::Rng, bool) -> Site, voxel_sizes: [f64; 3]) {
    for (seed, random) in seeds(6) {
        for has_roof in [true, false] {
            let site = building(&mut random.clone(), has_roof);
            let map = site.bake(&BakeOptions::new().voxel_size(voxel_sizes[seed as usize % 3]));
            let case = format!("seed {seed}, roof: {has_roof}");
            site.assert_rooms(&map, &case);
            let above = World::new(&map).sector_at(site.place(site.rooms[0][2] + 1.2 * Vec3::Y));
            assert!(map.sector_info(above.unwrap()).unwrap().outdoors, "{case}");
        }
    }
}

#[test]
fn doors_part_the_rooms_of_a_flat() {
    assert_rooms_of(flat, [0.1, 0.05, 0.08]);
}

#[test]
fn wide_arches_part_halls() {
    assert_rooms_of(halls, [0.1, 0.15, 0.2]);
}

#[test]
fn a_round_hall_is_one_sector_and_its_corridor_another() {
    assert_rooms_of(rotundas, [0.1, 0.15, 0.2]);
}

#[test]
fn a_doorway_that_is_set_parts_only_what_is_as_narrow() {
    for (seed, mut random) in seeds(4) {
        let (site, case) = (halls(&mut random, seed % 2 == 0), format!("seed {seed}"));
        let count = |options: BakeOptions| {
            let map = site.bake(&options.voxel_size(0.2));
            let sectors = site.sectors(&map, &case);
            assert!(sectors.iter().all(|&sector| !map.sector_info(sector).unwrap().outdoors), "{case}");
            BTreeSet::from_iter(sectors).len()
        };
        let mut assigned = BakeOptions::new();
        assigned.doorway = 2.0;
        assert_eq!(count(assigned), 1, "{case}");
        assert_eq!(count(BakeOptions::new().doorway(BakeOptions::DEFAULT_DOORWAY)), 1, "{case}");
        assert_eq!(count(BakeOptions::new().doorway(4.4)), 6, "{case}");
    }
}

#[test]
fn a_gallery_a_platform_and_an_alcove_are_part_of_their_hall() {
    for (seed, mut random) in seeds(6) {
        let mut site = Site::new(&mut random);
        let outline = [(0, 0), (18, 0), (18, 14), (11, 14), (11, 16), (7, 16), (7, 14), (0, 14), (0, 0)];
        for pair in outline.map(|(x, z)| vec2(x as f32, z as f32)).windows(2) {
            site.wall([pair[0], pair[1]], 7.0);
        }
        site.block(Vec2::splat(-4.0), vec2(22.0, 20.0), [-0.3, 0.0]);
        site.block(Vec2::ZERO, vec2(18.0, 3.0), [3.0, 3.2]);
        site.block(vec2(7.0, 7.0), vec2(11.0, 10.0), [2.5, 2.7]);
        if seed % 2 == 0 {
            site.block(Vec2::ZERO, vec2(18.0, 16.0), [7.0, 7.2]);
        }
        site.room([vec2(2.0, 8.0), vec2(9.0, 1.5), vec2(9.0, 8.5), vec2(9.0, 15.0)], 7.0);
        site.assert_rooms(&site.bake(&BakeOptions::new().voxel_size(0.1)), &format!("seed {seed}"));
    }
}

#[test]
fn rooms_need_no_walls_on_the_side_of_the_camera() {
    for (seed, mut random) in seeds(4) {
        let mut site = Site::new(&mut random);
        site.block(Vec2::ZERO, vec2(24.0, 10.0), [-0.3, 0.0]);
        site.wall([Vec2::ZERO, vec2(24.0, 0.0)], 4.0);
        site.wall([Vec2::ZERO, vec2(0.0, 10.0)], 4.0);
        site.pierced_wall([vec2(12.0, 0.0), vec2(12.0, 10.0)], 4.0, 5.0, [3.0, 3.0]);
        site.room([vec2(1.0, 1.0), vec2(11.0, 9.0)], 3.0);
        site.room([vec2(13.0, 1.0), vec2(23.0, 9.0)], 3.0);
        site.ways.insert([0, 1]);
        site.assert_rooms(&site.bake(&BakeOptions::new().voxel_size(0.1)), &format!("seed {seed}"));
    }
}
