use std::collections::{BTreeMap, VecDeque};

use fastrand::Rng;
use glam::{Vec3, Vec3Swizzles};
use navbake_cli::bake::AgentSpec;
use navbake_runtime::{AgentId, Field, FieldRequest, Metric, Npc, NpcOptions, Reading, Temper};

use crate::oracle::{assert_walkable, oracle};
use crate::scenes::*;

fn field_in(metric: Metric) -> FieldRequest {
    FieldRequest::new(AgentId::default(), metric)
}

#[test]
fn fields_over_bridges_and_ramps_are_symmetric_and_match_their_routes() {
    let (mut random, mut route, mut found) = (Rng::with_seed(3), Vec::new(), 0);
    let (mut there, mut back) = (Field::new(), Field::new());
    for cell_width in [1, 2, 3, 8] {
        let parts = clutter_parts(&mut random);
        let oracle = oracle(&parts, &walker(), 0.1);
        let world = world(&parts.concat(), walker().cell_width(cell_width), 0.1);
        let cells = cells(&world);
        for metric in [Metric::Steps, Metric::Metres].repeat(15) {
            let [from, to] = [(); 2].map(|()| *random.choice(&cells).unwrap());
            there.run(&world, &field_in(metric), &[from]).unwrap();
            back.run(&world, &field_in(metric), &[to]).unwrap();
            assert_eq!(there.at(&world, to), back.at(&world, from));
            let Some(distance) = there.at(&world, to).distance() else { continue };
            assert!(there.route(&world, to, &mut route) && (route[0], route[route.len() - 1]) == (from, to));
            let cost = |pair: &[[f32; 3]]| match metric {
                Metric::Steps => 1.0,
                _ => (Vec3::from(pair[0]) - Vec3::from(pair[1])).xz().length(),
            };
            assert!((route.windows(2).map(cost).sum::<f32>() - distance).abs() < 1e-3);
            route.iter().for_each(|&centre| assert_walkable(&[centre], &oracle));
            found += 1;
        }
    }
    assert!(found > 60, "only {found} routes");
}

#[test]
fn steps_over_uneven_ground_match_a_plain_breadth_first_search() {
    let (mut random, mut field) = (Rng::with_seed(7), Field::new());
    for _ in 0..4 {
        let world = world(&clutter(&mut random), walker(), 0.1);
        let key = |[x, y, z]: [f32; 3]| {
            [(x * 10.0).floor(), (y * 10.0).round(), (z * 10.0).floor()].map(|at| at as i32)
        };
        let cells: BTreeMap<_, _> = cells(&world).into_iter().map(|cell| (key(cell), cell)).collect();
        // A step leads to the next column's floor on this storey, if a body that is pushed there arrives.
        let step = |[x, y, z]: [i32; 3], dx: i32, dz: i32| {
            let next = (y - 8..=y + 8).map(|y| [x + dx, y, z + dz]).find(|next| cells.contains_key(next))?;
            let end = world.slide(AgentId::default(), cells[&[x, y, z]], cells[&next])?;
            (Vec3::from(end).distance(cells[&next].into()) < 0.01).then_some(next)
        };
        let source = key([-5.55, 0.0, -5.55]);
        let (mut distances, mut queue) = (BTreeMap::from([(source, 0.0)]), VecDeque::from([source]));
        while let Some(at) = queue.pop_front() {
            for (dx, dz) in (0..9).map(|way| (way % 3 - 1, way / 3 - 1)) {
                let x_first = step(at, dx, 0).and_then(|side| step(side, 0, dz));
                let z_first = step(at, 0, dz).and_then(|side| step(side, dx, 0));
                if let Some(next) = x_first.filter(|next| x_first == z_first && !distances.contains_key(next))
                {
                    distances.insert(next, distances[&at] + 1.0);
                    queue.push_back(next);
                }
            }
        }
        field.run(&world, &field_in(Metric::Steps), &[cells[&source]]).unwrap();
        assert!(field.visited() == distances.len() && distances.len() > 5000);
        for (key, &cell) in &cells {
            assert_eq!(field.at(&world, cell).distance(), distances.get(key).copied(), "{cell:?}");
        }
    }
}

#[test]
fn the_floor_under_a_bridge_and_the_bridge_are_different_cells() {
    let (world, mut field) = (world(&clutter(&mut Rng::with_seed(4)), walker(), 0.1), Field::new());
    field.run(&world, &field_in(Metric::Metres), &[[3.0, 0.0, -4.2]]).unwrap();
    assert_eq!(field.at(&world, [3.0, 1.0, -4.2]), Reading::Distance(0.0));
    assert!(field.at(&world, [3.0, 2.3, -4.2]).distance().unwrap() > 12.0);
}

#[test]
fn a_wall_thinner_than_a_wide_cell_blocks_it() {
    for x in [0.0, 0.15, 0.7] {
        let wall = quad([[x, 0.0, -7.0], [x, 3.0, -7.0], [x, 3.0, 7.0], [x, 0.0, 7.0]]);
        let agent = AgentSpec::walker("w", 0.0, HEIGHT, STEP).cell_width(8);
        let (world, mut field) = (world(&[floor(), wall].concat(), agent, 0.1), Field::new());
        field.run(&world, &field_in(Metric::Steps), &[[x - 0.12, 0.0, 0.4]]).unwrap();
        assert!(field.at(&world, [-4.4, 0.0, 0.4]).distance().is_some(), "{x}");
        assert_eq!(field.at(&world, [2.0, 0.0, 0.4]), Reading::CutOff, "{x}");
    }
}

#[test]
fn wide_cells_are_counted_and_walked_by_their_centres() {
    let (world, mut field) = (world(&floor(), walker().cell_width(8), 0.125), Field::new());
    assert_eq!(cells(&world).len(), 144);
    field.run(&world, &field_in(Metric::Steps), &[[0.1, 0.0, 0.9]]).unwrap();
    assert_eq!(field.at(&world, [-3.9, 0.0, 0.5]), Reading::Distance(4.0));
    let mut npc = Npc::new(NpcOptions::new(Temper::Hostile), [-3.9, 0.0, 0.5], 1);
    npc.update(&world, &field, [0.1, 0.0, 0.9], 10.0);
    assert_eq!(npc.position(), [-1.5, 0.0, 0.5]);
}
