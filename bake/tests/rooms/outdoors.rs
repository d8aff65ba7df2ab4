//! Open ground has no rooms, however much stands on it.

use glam::{Vec2, vec2};
use navbake_bake::BakeOptions;

use crate::site::{Site, between, seeds};

/// The blocks are hollow, so only the sectors that touch the outdoors count.
fn assert_no_open_rooms(site: &Site, seed: u64) {
    let map = site.bake(&BakeOptions::new().voxel_size(0.2));
    for sector in map.sectors().filter(|sector| !sector.outdoors) {
        assert_eq!(map.openings_of(sector.id).count(), 0, "seed {seed}: {sector:?}");
    }
}

#[test]
fn a_forest_with_rocks_is_outdoors() {
    for (seed, mut random) in seeds(4) {
        let mut site = Site::new(&mut random);
        site.block(Vec2::ZERO, Vec2::splat(50.0), [-0.3, 0.0]);
        for index in 0..170 {
            let at = vec2(between(&mut random, 3.0, 47.0), between(&mut random, 3.0, 47.0));
            if index < 20 {
                let half = between(&mut random, 1.0, 2.5);
                site.block(at - half, at + half, [-0.1, between(&mut random, 1.0, 4.0)]);
            } else {
                site.block(at - 0.25, at + 0.25, [-0.1, 5.0]);
                site.block(at - 1.5, at + 1.5, [5.0, 5.3]);
            }
        }
        assert_no_open_rooms(&site, seed);
    }
}

#[test]
fn streets_squares_and_roofs_are_outdoors_even_within_a_town_wall() {
    for (seed, mut random) in seeds(6) {
        let mut site = Site::new(&mut random);
        let (street, house) = (between(&mut random, 3.0, 8.0), between(&mut random, 8.0, 12.0));
        let size = 4.0 * (street + house) - street;
        // The streets end at the edge of the level, in open country, or at a ring road within a wall.
        let margin = [0.0, 15.0, street][seed as usize % 3];
        let (min, max) = (Vec2::splat(-margin), Vec2::splat(size + margin));
        site.block(min, max, [-0.3, 0.0]);
        if seed % 3 == 2 {
            for pair in [min, min.with_x(max.x), max, max.with_x(min.x), min].windows(2) {
                site.wall([pair[0], pair[1]], 5.0);
            }
        }
        for plot in (0..16u8).filter(|&plot| plot != 5) {
            let corner = vec2(f32::from(plot % 4), f32::from(plot / 4)) * (street + house);
            let height = between(&mut random, 6.0, 12.0);
            site.block(corner, corner + house, [-0.1, height]);
            // Every other roof has a high parapet.
            let rim = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y, Vec2::ZERO].map(|at| corner + at * house);
            for pair in rim.windows(2).filter(|_| plot % 2 == 0) {
                site.bar([pair[0], pair[1]], 0.3, [height, height + 2.2]);
            }
        }
        assert_no_open_rooms(&site, seed);
    }
}

#[test]
fn a_garden_with_a_low_fence_and_a_field_with_one_wall_are_outdoors() {
    for (seed, mut random) in seeds(4) {
        let mut site = Site::new(&mut random);
        site.block(Vec2::splat(-5.0), vec2(15.0, 35.0), [-0.3, 0.0]);
        for pair in [Vec2::ZERO, vec2(10.0, 0.0), vec2(10.0, 8.0), vec2(0.0, 8.0), Vec2::ZERO].windows(2) {
            site.wall([pair[0], pair[1]], 1.5);
        }
        site.pierced_wall([vec2(-5.0, 25.0), vec2(15.0, 25.0)], 4.0, 10.0, [2.0, 3.0]);
        assert_no_open_rooms(&site, seed);
    }
}
