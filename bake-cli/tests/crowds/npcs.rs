//! NPCs with the defaults in metres, on real levels.

use glam::Vec3;
use navbake_runtime::{Area, Field, FieldRequest, Metric, Npc, NpcAction, NpcOptions, Temper};

use crate::kit::{Colliders, RADIUS, for_each_real_level};

#[test]
#[ignore = "needs the outside data"]
fn near_hostiles_attack_and_far_ones_roam_at_home() {
    for_each_real_level(|name, stage, home| {
        let (world, mut field, mut colliders) = (stage.world(), Field::new(), Colliders::default());
        colliders.add(stage.scene.statics.iter().flat_map(|part| &part.triangles));
        let around = (Vec3::from(home) + Vec3::Y).into();
        let place =
            |metres, seed| world.random_point(stage.walker, around, Area::Within(metres), seed).unwrap();
        let player = place(3.0, 0);
        field.run(&world, &FieldRequest::new(stage.walker, Metric::Metres), &[player]).unwrap();

        let (mut near, mut far, mut roamed) = (0, 0, 0);
        for seed in 1..=100 {
            let start = place(if seed % 2 == 0 { 6.0 } else { 30.0 }, seed);
            let distance = field.at(&world, start).distance().unwrap();
            let mut npc = Npc::new(NpcOptions::in_metres(Temper::Hostile), start, seed);
            let (mut has_attacked, mut farthest) = (false, 0.0_f32);
            for _ in 0..300 {
                has_attacked |=
                    matches!(npc.update(&world, &field, player, 0.1), NpcAction::Attacking { .. });
                let feet = Vec3::from(npc.position());
                assert!(colliders.support(feet, RADIUS).is_some(), "{name}: {feet} is off the floor");
                farthest = farthest.max((feet - Vec3::from(start)).with_y(0.0).length());
            }
            if distance < 7.5 {
                assert!(has_attacked, "{name}: from {start:?}");
                near += 1;
            } else if Vec3::from(start).distance(player.into()) > 15.0 {
                assert!(!has_attacked && farthest < 6.1, "{name}: {farthest} m from {start:?}");
                far += 1;
                roamed += usize::from(farthest > 1.0);
            }
        }
        assert!(near >= 10 && far >= 10 && roamed * 10 >= far * 9, "{name}: {near}, {roamed} of {far}");
    });
}
