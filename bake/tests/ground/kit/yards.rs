//! Seeded ground with things strewn on it, from -7 to 7 along x and z.

use std::f64::consts::TAU;

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use super::case::Case;
use super::shapes::{cuboid, prism, sheet, slab, tagged, turned_box};
use crate::oracle::{Part, Role};

pub const HALF: f64 = 7.0;

pub fn anywhere(case: &mut Case) -> DVec2 {
    DVec2::new(case.random.f64() - 0.5, case.random.f64() - 0.5) * 2.0 * (HALF - 1.0)
}

pub fn any_turn(case: &mut Case) -> DQuat {
    DQuat::from_rotation_y(if case.random.u8(..4) == 0 { 0.0 } else { case.random.f64() * TAU })
}

/// Rolling ground with rocks, and one hill whose flanks pass the slope limit.
pub fn terrain(case: &mut Case) -> Vec<Part> {
    let limit = case.body.slope.to_radians().tan();
    let waves = [(); 3].map(|()| {
        (DVec2::from_angle(case.between(0.0, TAU)) * case.between(0.4, 1.2), case.between(0.0, TAU))
    });
    let hill = anywhere(case);
    let height = |at: DVec2| {
        let wave = |&(wave, phase): &(DVec2, f64)| (wave.dot(at) + phase).sin() / wave.length();
        let bell = (-at.distance_squared(hill) / 4.0).exp();
        0.2 * limit.min(1.0) * waves.iter().map(wave).sum::<f64>() + 3.0 * limit.min(1.0) * bell
    };
    let count = case.random.usize(20..=40);
    let mut parts = vec![sheet([count; 2], |x, z| {
        let at = DVec2::new(x as f64, z as f64) / count as f64 * 2.0 * HALF - HALF;
        DVec3::new(at.x, height(at), at.y)
    })];
    for _ in 0..7 {
        let (centre, sides) = (anywhere(case), case.random.u32(4..8));
        let (radius, tall, twist) = (case.between(0.3, 0.9), case.between(0.2, 2.0), case.between(0.0, TAU));
        let ring = |radius: f64, y: f64| {
            let corner =
                |side| centre + DVec2::from_angle(twist + TAU * f64::from(side) / f64::from(sides)) * radius;
            Vec::from_iter((0..sides).map(corner).map(|at| DVec3::new(at.x, height(centre) + y, at.y)))
        };
        parts.push(prism(&ring(radius, -1.0), &ring(0.7 * radius, tall)));
    }
    parts
}

/// A level floor with kerbs, walls, beams and ramps. A wall at x = 0 divides it, but for two doors.
pub fn clutter(case: &mut Case) -> Vec<Part> {
    let mut parts = vec![slab([-HALF, HALF], 0.0, [-HALF, HALF])];
    for z in [[-HALF, -4.5], [-2.5, 2.5], [4.5, HALF]] {
        parts.push(cuboid([-0.1, 0.0, z[0]], [0.1, 3.0, z[1]]));
    }
    for z in [-4.5, 2.5] {
        parts.push(tagged(Role::Door, cuboid([-0.03, 0.0, z], [0.03, 3.0, z + 2.0])));
    }
    for index in 0..12 {
        let (at, turn) = (anywhere(case), any_turn(case));
        let mut any = |low, high| case.length(low, high);
        let (y, size, tilt) = match index % 4 {
            0 => (0.0, DVec3::new(any(1.0, 3.0), any(0.2, 1.6), any(1.0, 3.0)), 0.0),
            1 => (1.0, DVec3::new(any(0.3, 3.0), 2.0, any(0.06, 0.3)), 0.0),
            2 => (any(1.3, 2.6), DVec3::new(any(1.0, 2.5), 0.1, any(0.2, 1.0)), 0.0),
            _ => (0.2, DVec3::new(any(1.5, 3.0), 0.1, any(1.0, 2.0)), any(0.1, 0.6)),
        };
        parts.push(turned_box(at.extend(y).xzy(), size, turn * DQuat::from_rotation_z(tilt)));
    }
    parts
}
