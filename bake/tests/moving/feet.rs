//! A walker's boxes for debug drawing.

use glam::{DVec3, Vec3};
use navbake_runtime::AgentId;

use crate::kit::scenes::ramp;
use crate::kit::{Level, VOXEL, for_seeds};

#[test]
fn boxes_hold_the_feet_and_hug_the_floor() {
    for_seeds(6, |case| {
        let level = Level::bake(case, &ramp(20.0, 2.0, 4.0).parts);
        let has_box = |at: DVec3| {
            let at = level.point(at);
            let mut boxes =
                level.world.free_space_in(AgentId::default(), [at; 2]).flat_map(|part| part.boxes());
            boxes.any(|[min, max]| Vec3::from(at).clamp(min.into(), max.into()).distance(at.into()) < 1e-4)
        };
        for _ in 0..200 {
            let x = case.between(-2.0, 5.0);
            let floor = DVec3::new(x, x.max(0.0) * 20_f64.to_radians().tan(), case.between(-1.0, 1.0));
            let step = case.body.step;
            let found =
                [-2.5 * VOXEL, -0.03, 0.0, step, step + 3.0 * VOXEL].map(|up| has_box(floor + DVec3::Y * up));
            assert_eq!(found, [false, true, true, true, false], "at {floor}");
        }
    });
}
