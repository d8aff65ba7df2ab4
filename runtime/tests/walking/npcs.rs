use std::collections::BTreeSet;

use navbake_runtime::{Field, Npc, NpcAction, NpcOptions, Temper, Wander, World};

use crate::grids::{Cell, Grid, block, cell_of, centre, field_from, steps};

const FRAME: f32 = 0.05;

fn npc(temper: Temper, cell: Cell, seed: u64) -> Npc {
    Npc::new(NpcOptions::new(temper), centre(cell), seed)
}

/// The action and position of each frame.
fn live(
    npc: &mut Npc,
    world: &World,
    field: &Field,
    player: Cell,
    frames: usize,
) -> Vec<(NpcAction, [f32; 3])> {
    (0..frames).map(|_| (npc.update(world, field, centre(player), FRAME), npc.position())).collect()
}

fn cells_of(life: &[(NpcAction, [f32; 3])]) -> BTreeSet<Cell> {
    life.iter().map(|&(_, position)| cell_of(position)).collect()
}

#[test]
fn a_wanderer_makes_legal_moves_to_every_distance_in_every_direction() {
    let grid = Grid::new([41, 41], |[x, z]| x % 7 == 3 && z % 5 == 2);
    let world = grid.world();
    let (field, mut wander) = (field_from(&world, &steps().limit(15.0), [20, 20]), Wander::new(14, 7));
    let (mut at, mut distances, mut directions) = ([22, 20], BTreeSet::new(), BTreeSet::new());
    for _ in 0..3000 {
        let next = cell_of(wander.next(&world, &field, centre(at)).unwrap());
        assert!(grid.is_move(at, next));
        distances.insert(field.at(&world, centre(next)).distance().unwrap() as u32);
        directions.insert([next[0] - at[0], next[1] - at[1]]);
        at = next;
    }
    assert_eq!((distances, directions.len()), ((0..=14).collect(), 8));
}

#[test]
fn options_changed_in_play_take_effect() {
    let world = Grid::new([41, 41], |_| false).world();
    let field = field_from(&world, &steps().limit(15.0), [20, 20]);
    let mut npc = npc(Temper::Friendly, [32, 20], 1);
    let farthest = |npc: &mut Npc| {
        let life = live(npc, &world, &field, [20, 20], 2000);
        let distances = life[1000..].iter().filter_map(|&(_, at)| field.at(&world, at).distance());
        distances.fold(0.0, f32::max)
    };
    assert!(farthest(&mut npc) > 8.0);
    npc.options.wander_range = 3;
    assert!(farthest(&mut npc) <= 4.0);
    npc.options.temper = Temper::Hostile;
    let life = live(&mut npc, &world, &field, [20, 20], 100);
    assert!(life.iter().any(|(action, _)| matches!(action, NpcAction::Attacking { .. })));
}

#[test]
fn the_seed_alone_decides_the_walk() {
    let world = Grid::new([30, 30], |_| false).world();
    let field = field_from(&world, &steps().limit(15.0), [3, 3]);
    let walk = |seed| live(&mut npc(Temper::Friendly, [4, 4], seed), &world, &field, [3, 3], 500);
    assert!(walk(1) == walk(1) && walk(1) != walk(2));
    assert!(walk(1).iter().all(|&(action, _)| action == NpcAction::Wandering));
}

#[test]
fn a_hostile_stops_two_cells_short_and_attacks_every_half_second() {
    let world = Grid::new([30, 30], |_| false).world();
    let field = field_from(&world, &steps().limit(15.0), [10, 10]);
    let far = npc(Temper::Hostile, [15, 10], 1).update(&world, &field, centre([10, 10]), FRAME);
    assert_eq!(far, NpcAction::Wandering);
    let life = live(&mut npc(Temper::Hostile, [14, 10], 1), &world, &field, [10, 10], 200);
    assert_eq!((life[0].0, life[199].1), (NpcAction::Chasing, centre([12, 10])));
    let attacks: Vec<_> = (0..200)
        .filter(|&frame| matches!(life[frame].0, NpcAction::Attacking { direction: [-1.0, 0.0, 0.0], .. }))
        .collect();
    assert!(attacks.len() == 18 && attacks.windows(2).all(|pair| pair[1] - pair[0] == 10), "{attacks:?}");
}

#[test]
fn a_timid_one_runs_until_it_is_out_of_notice() {
    let world = Grid::new([30, 30], |_| false).world();
    let field = field_from(&world, &steps().limit(15.0), [10, 10]);
    let life = live(&mut npc(Temper::Timid, [11, 10], 1), &world, &field, [10, 10], 53);
    assert!(life.iter().all(|&(action, _)| action == NpcAction::Fleeing));
    assert_eq!(cell_of(life[52].1), [15, 10]);
    assert_eq!(field.away(&world, centre([11, 10])), Some(centre([12, 10])));
}

#[test]
fn a_timid_one_strolls_without_coming_back_into_notice() {
    let world = Grid::new([41, 41], |_| false).world();
    let field = field_from(&world, &steps().limit(15.0), [20, 20]);
    let life = live(&mut npc(Temper::Timid, [28, 20], 1), &world, &field, [20, 20], 4000);
    assert!(life.iter().all(|&(action, _)| action == NpcAction::Wandering));
    assert!(cells_of(&life).len() > 50);
}

#[test]
fn npcs_beyond_the_limit_keep_wandering() {
    let world = Grid::new([200, 30], |_| false).world();
    let field = field_from(&world, &steps().limit(15.0), [2, 2]);
    assert!(
        cells_of(&live(&mut npc(Temper::Hostile, [150, 15], 3), &world, &field, [2, 2], 1000)).len() > 30
    );
}

#[test]
fn bandits_wander_behind_a_gate_and_attack_once_it_opens() {
    let mut world = Grid::new([12, 5], |[x, z]| x == 6 && z != 2).world();
    let (gate, player, request) = (world.add(block([6, 2])).unwrap(), [5, 2], steps().limit(15.0));
    let (mut field, mut bandit) = (field_from(&world, &request, player), npc(Temper::Hostile, [7, 2], 5));
    let shut_out = live(&mut bandit, &world, &field, player, 1000);
    assert!(shut_out.iter().all(|&(action, [x, ..])| action == NpcAction::Wandering && x > 7.0));
    assert!(cells_of(&shut_out).len() > 10);
    world.remove(gate).unwrap();
    assert!(field.is_stale(&world));
    field.run(&world, &request, &[centre(player)]).unwrap();
    assert!(
        live(&mut bandit, &world, &field, player, 1000)
            .iter()
            .any(|(action, _)| matches!(action, NpcAction::Attacking { .. }))
    );
}

#[test]
fn a_gate_that_shuts_in_its_face_turns_an_npc_back() {
    let mut world = Grid::new([9, 1], |_| false).world();
    let (field, mut bandit) = (field_from(&world, &steps(), [0, 0]), npc(Temper::Hostile, [4, 0], 1));
    assert_eq!(live(&mut bandit, &world, &field, [0, 0], 3)[2].0, NpcAction::Chasing);
    world.add(block([3, 0])).unwrap();
    assert_eq!(cells_of(&live(&mut bandit, &world, &field, [0, 0], 100)), BTreeSet::from([[4, 0]]));
}
