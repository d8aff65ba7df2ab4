//! NPCs with options in metres, on baked ground.

use fastrand::Rng;
use glam::{Vec3, Vec3Swizzles};
use navbake_runtime::{
    AgentId, Field, FieldRequest, Metric, Npc, NpcAction, NpcOptions, Roam, Temper, World,
};

use crate::oracle::{assert_walkable, oracle};
use crate::scenes::*;

const FRAME: f32 = 0.1;

/// The action and position of each frame, with a player who stands still.
fn live(npc: &mut Npc, world: &World, player: [f32; 3], seconds: f32) -> Vec<(NpcAction, Vec3)> {
    let mut field = Field::new();
    let request = FieldRequest::new(AgentId::default(), Metric::Metres).close_in(true);
    field.run(world, &request, &[player]).unwrap();
    let frames = 0..(seconds / FRAME) as usize;
    frames.map(|_| (npc.update(world, &field, player, FRAME), npc.position().into())).collect()
}

fn npc(temper: Temper, at: [f32; 3]) -> Npc {
    Npc::new(NpcOptions::in_metres(temper), at, 1)
}

fn attacks(life: &[(NpcAction, Vec3)]) -> bool {
    life.iter().any(|(action, _)| matches!(action, NpcAction::Attacking { .. }))
}

#[test]
fn metres_mean_the_same_whatever_the_cells() {
    for (voxel_size, cell_width) in [(0.05, 1), (0.1, 1), (0.1, 4)] {
        let (world, player) =
            (world(&floor(), walker().cell_width(cell_width), voxel_size), [-5.0, 0.0, 0.2]);
        let far = live(&mut npc(Temper::Hostile, [3.8, 0.0, 0.2]), &world, player, 0.3);
        assert!(far.iter().all(|&(action, _)| action != NpcAction::Chasing));
        let near = live(&mut npc(Temper::Hostile, [2.6, 0.0, 0.2]), &world, player, 6.0);
        let gap = near[near.len() - 1].1.distance(player.into());
        assert!(attacks(&near) && (1.1..1.6).contains(&gap), "{gap}");
    }
}

#[test]
fn a_hostile_attacks_a_player_on_a_crate_but_not_on_a_tower() {
    for (height, is_in_range) in [(1.0, true), (5.0, false)] {
        let world = world(&[floor(), cuboid([-0.5, 0.0, -0.5], [0.5, height, 0.5])].concat(), walker(), 0.1);
        let life = live(&mut npc(Temper::Hostile, [4.0, 0.0, 3.0]), &world, [0.0, height, 0.0], 8.0);
        assert_eq!(attacks(&life), is_in_range);
        assert!(life[life.len() - 1].1.xz().length() < 1.6);
    }
}

#[test]
fn one_that_roams_covers_its_circle_evenly_wherever_the_player_is() {
    let (world, home) = (world(&floor(), walker(), 0.1), Vec3::new(1.0, 0.0, 1.0));
    let mut villager = npc(Temper::Friendly, home.into());
    villager.options.roam_radius = Some(4.0);
    let life = live(&mut villager.clone(), &world, [-5.0, 0.0, -5.0], 3000.0);
    assert!(life == live(&mut villager, &world, [5.0, 0.0, 2.0], 3000.0));

    assert!(life.iter().all(|(_, at)| at.distance(home) <= 4.01));
    let rests: Vec<_> = life.iter().filter(|frame| frame.0 == NpcAction::Standing).map(|f| f.1).collect();
    assert!((life.len() / 4..life.len() * 3 / 5).contains(&rests.len()), "{}", rests.len());
    let share = |is_in: &dyn Fn(Vec3) -> bool| {
        rests.iter().filter(|&&at| is_in(at - home)).count() as f32 / rests.len() as f32
    };
    // Each of these is half of the circle.
    for half in [share(&|at| at.x > 0.0), share(&|at| at.z > 0.0), share(&|at| at.length_squared() < 8.0)] {
        assert!((0.42..0.58).contains(&half), "{half}");
    }
}

#[test]
fn a_timid_one_flees_and_then_roams_out_of_notice() {
    let (world, player) = (world(&floor(), walker(), 0.1), [0.0; 3]);
    let mut deer = npc(Temper::Timid, [1.0, 0.0, 0.0]);
    deer.options.notice_distance = 3.0;
    let life = live(&mut deer, &world, player, 300.0);
    let later = &life[30..];
    assert_eq!(life[2].0, NpcAction::Fleeing);
    assert!(later.iter().all(|&(action, at)| action != NpcAction::Fleeing && at.length() > 2.6));
    assert!(later.iter().any(|(_, at)| at.x < -3.0));
}

#[test]
fn a_roamer_goes_home_or_else_settles_and_crosses_no_wall() {
    let world = world(&[floor(), cuboid([0.0, 0.0, -6.0], [0.02, 3.0, 6.0])].concat(), walker(), 0.1);
    for (home, settles) in [([-4.0, 0.0, 4.0], false), ([4.0, 0.0, 4.0], true)] {
        let (mut roam, mut at) = (Roam::new(home, 1.5, 3), [-2.0, 0.0, -5.0]);
        for _ in 0..1000 {
            at = roam.next(&world, AgentId::default(), at).unwrap_or(at);
            assert!(at[0] <= -RADIUS);
        }
        assert_eq!(roam.home != home, settles);
        assert!(Vec3::from(at).distance(roam.home.into()) <= 1.5);
    }
}

#[test]
fn roamers_among_clutter_keep_to_the_real_floor_and_get_about() {
    let mut random = Rng::with_seed(5);
    let parts = clutter_parts(&mut random);
    let (world, oracle) = (world(&parts.concat(), walker(), 0.1), oracle(&parts, &walker(), 0.1));
    for seed in 0..5 {
        let home = [-5.55 + 2.0 * seed as f32, 0.0, -5.55];
        let (mut roam, mut at, mut farthest) = (Roam::new(home, 6.0, seed), home, 0.0_f32);
        for _ in 0..600 {
            let Some(next) = roam.next(&world, AgentId::default(), at) else { continue };
            assert_walkable(&[next], &oracle);
            assert!(Vec3::from(next).distance(at.into()) < STEP + 0.2);
            farthest = farthest.max(Vec3::from(next).distance(home.into()));
            at = next;
        }
        assert!(farthest > 3.0, "{farthest}");
    }
}
