//! What is reused allocates nothing.

use navbake_runtime::{AgentId, Field, FieldRequest, Metric, Npc, NpcOptions, RouteFollower, Temper};

use crate::grids::{Grid, centre};

#[test]
fn warm_fields_routes_and_npcs_allocate_nothing() {
    let world = Grid::new([90, 90], |[x, z]| x % 7 == 3 && z % 5 < 3).world();
    let (mut field, mut follower) = (Field::new(), RouteFollower::new());
    let mut npc = Npc::new(NpcOptions::new(Temper::Hostile), centre([30, 30]), 1);
    let mut play = || {
        for (metric, limit) in [(Metric::Steps, 15.0), (Metric::Steps, 1e9), (Metric::Metres, 1e9)] {
            for at in (0..80).step_by(3) {
                let (request, player) =
                    (FieldRequest::new(AgentId::default(), metric).limit(limit), centre([at, at]));
                field.run(&world, &request, &[player]).unwrap();
                assert!(!field.is_stale(&world) && follower.go_to(&world, &field, centre([at + 5, at + 2])));
                let _ = (follower.steer(&world, player, 0.1), field.at(&world, centre([89, 0])));
                npc.update(&world, &field, player, 1.0);
            }
        }
    };
    assert!(allocation_counter::measure(&mut play).count_total > 0);
    assert_eq!(allocation_counter::measure(&mut play).count_total, 0);
}
