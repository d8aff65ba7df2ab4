//! Seeded buildings, with a roof or without.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Vec2, vec2};

use crate::site::{Site, between};

/// Two rows of three rooms, each `sides` metres wide and deep, with an opening of `widths` in each inner wall.
pub fn suite(random: &mut Rng, sides: [f32; 2], widths: [f32; 2], height: f32, has_roof: bool) -> Site {
    let mut site = Site::new(random);
    let [xs, zs] = [3, 2].map(|count| {
        let mut lines = vec![0.0];
        for index in 0..count {
            lines.push(lines[index] + between(random, sides[0], sides[1]));
        }
        lines
    });
    let size = vec2(xs[3], zs[2]);
    site.block(Vec2::splat(-4.0), size + 4.0, [-0.3, 0.0]);
    if has_roof {
        site.block(Vec2::splat(-0.1), size + 0.1, [height, height + 0.2]);
    }
    site.wall([Vec2::ZERO, size.with_y(0.0)], height);
    site.wall([Vec2::ZERO, size.with_x(0.0)], height);
    for (row, column) in (0..6).map(|room| (room / 3, room % 3)) {
        let (min, max) = (vec2(xs[column], zs[row]), vec2(xs[column + 1], zs[row + 1]));
        let corners = [min + 0.4, max - 0.4, vec2(min.x + 0.4, max.y - 0.4), vec2(max.x - 0.4, min.y + 0.4)];
        let room = site.room(corners.into_iter().chain([min.midpoint(max)]), height);
        for (from, next, is_inner) in
            [(max.with_y(min.y), room + 1, column < 2), (max.with_x(min.x), room + 3, row < 1)]
        {
            if is_inner {
                let (length, width) = (from.distance(max), between(random, widths[0], widths[1]));
                let along = length / 2.0 + (length - width) * between(random, -0.15, 0.15);
                let lintel = if random.bool() { height } else { height - 0.6 };
                site.pierced_wall([from, max], height, along, [width, lintel]);
                site.ways.insert([room, next]);
            } else {
                site.wall([from, max], height);
            }
        }
    }
    site
}

/// Three round halls in a row, with corridors between them. Some have pillars.
pub fn rotundas(random: &mut Rng, has_roof: bool) -> Site {
    const HEIGHT: f32 = 4.0;
    let mut site = Site::new(random);
    let (width, mut x) = (between(random, 2.0, 4.0), 0.0);
    for hall in 0..3 {
        let radius = between(random, 5.0, 7.5);
        let mouth = (width / 2.0 / radius).asin();
        let centre = vec2(x + radius * mouth.cos(), 0.0);
        let at = |angle: f32, radius: f32| centre + Vec2::from_angle(angle) * radius;
        for start in [mouth, TAU / 2.0 + mouth] {
            let corner = |index: u8| at(start + (TAU / 2.0 - 2.0 * mouth) * f32::from(index) / 12.0, radius);
            for index in 0..12 {
                site.wall([corner(index), corner(index + 1)], HEIGHT);
            }
        }
        if random.bool() {
            for angle in (0..6u8).map(|index| TAU * (f32::from(index) + 0.5) / 6.0) {
                site.block(at(angle, radius / 2.0) - 0.3, at(angle, radius / 2.0) + 0.3, [0.0, HEIGHT]);
            }
        }
        let ring = (0..12u8).map(|index| at(TAU * f32::from(index) / 12.0, radius - 1.3));
        let room = site.room(ring.chain([centre]), HEIGHT);
        if hall == 0 {
            site.wall([vec2(x, -width / 2.0), vec2(x, width / 2.0)], HEIGHT);
        }
        x = at(mouth, radius).x;
        if hall == 2 {
            site.wall([vec2(x, -width / 2.0), vec2(x, width / 2.0)], HEIGHT);
            break;
        }
        let end = x + width * between(random, 2.2, 3.5);
        for z in [-width / 2.0, width / 2.0] {
            site.wall([vec2(x, z), vec2(end, z)], HEIGHT);
        }
        let corridor = site.room([x + 1.2, x.midpoint(end), end - 1.2].map(|x| vec2(x, 0.0)), HEIGHT);
        site.ways.extend([[room, corridor], [corridor, corridor + 1]]);
        x = end;
    }
    site.block(vec2(-4.0, -11.0), vec2(x + 4.0, 11.0), [-0.3, 0.0]);
    if has_roof {
        site.block(vec2(-1.0, -8.0), vec2(x + 1.0, 8.0), [HEIGHT, HEIGHT + 0.2]);
    }
    site
}

pub fn flat(random: &mut Rng, has_roof: bool) -> Site {
    suite(random, [3.0, 5.0], [0.8, 1.0], 2.7, has_roof)
}

pub fn halls(random: &mut Rng, has_roof: bool) -> Site {
    suite(random, [8.0, 11.0], [3.0, 4.0], 5.5, has_roof)
}
