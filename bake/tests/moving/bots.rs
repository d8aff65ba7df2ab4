//! Pilots, followers and NPCs over stairs, ramps and hills.

use glam::{DVec3, Vec3, Vec3Swizzles};
use navbake_runtime::{
    AgentId, Npc, NpcOptions, Pilot, PilotState, RouteFollower, RouteProgress, Scheduler, Temper,
};

use crate::kit::scenes::{Course, Flight, Treads, ramp};
use crate::kit::shapes::sheet;
use crate::kit::{Level, for_seeds};

const STRIDE: f32 = 0.05;

fn courses() -> [Course; 3] {
    let flight =
        Flight { treads: Treads::Solid, riser: 0.18, tread: 0.28, count: 10, width: 2.0, has_walls: true };
    let hills =
        sheet([24, 8], |x, z| DVec3::new(x as f64 / 2.0, 0.4 * (x as f64 / 2.0).sin(), z as f64 / 2.0));
    let hills = Course {
        parts: vec![hills],
        from: [1.0, 0.4 * 1_f64.sin(), 1.0],
        to: [11.0, 0.4 * 11_f64.sin(), 3.0],
    };
    [flight.straight(), ramp(22.0, 2.0, 2.0), hills]
}

/// `advance` moves the bot for one frame. It must arrive, with its feet on the floor or a stair over it.
#[track_caller]
fn assert_arrives(level: &Level, course: &Course, mut advance: impl FnMut([f32; 3]) -> [f32; 3]) {
    let mut at = level.point(course.from);
    for _ in 0..1000 {
        at = advance(at);
        let feet = Vec3::from(at).as_dvec3();
        let over = feet.y - level.oracle.height(feet.xz(), feet.y + 0.25).unwrap();
        assert!((-0.19..=0.25).contains(&over), "{over} m over the floor at {}", level.local(at));
        if level.local(at).distance(course.to.into()) < 0.5 {
            return;
        }
    }
    panic!("it ends at {}", level.local(at));
}

#[test]
fn every_kind_of_bot_arrives_on_the_floor() {
    for_seeds(4, |case| {
        for course in courses() {
            let level = Level::bake(case, &course.parts);
            let (world, goal) = (&level.world, level.point(course.to));

            let (mut pilot, mut scheduler) = (Pilot::new(AgentId::default()), Scheduler::new());
            pilot.set_target(goal);
            assert_arrives(&level, &course, |at| {
                let steering = pilot.update(world, &mut scheduler, at);
                assert!(!matches!(steering.state, PilotState::Escaping | PilotState::Stuck), "at {at:?}");
                scheduler.tick(world, 500);
                steering.advance(STRIDE)
            });

            let mut follower = RouteFollower::new();
            assert!(follower.go_to(world, &level.field(course.from), goal));
            assert_arrives(&level, &course, |at| match follower.steer(world, at, 0.01) {
                RouteProgress::Toward { point, .. } => {
                    Vec3::from(at).move_towards(point.into(), STRIDE).into()
                }
                other => panic!("{other:?} at {at:?}"),
            });

            let mut options = NpcOptions::new(Temper::Hostile);
            options.notice_distance = 1000.0;
            let (field, seconds) = (level.field(course.to), STRIDE / options.speed);
            let mut npc = Npc::new(options, level.point(course.from), 1);
            assert_arrives(&level, &course, |_| {
                npc.update(world, &field, goal, seconds);
                npc.position()
            });
        }
    });
}
