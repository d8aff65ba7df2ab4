//! Traps against a plain transitive closure, and the list of where an agent is in an area.

use navbake_runtime::{Costs, Map, PathRequest, PathfindingObstacle, Traversal, Traversals, World};

const CELLS: usize = 9;

/// A row of walled cells, each three squares wide.
fn cells() -> Map {
    Map::from_grid([4 * CELLS as u32, 3], 1.0, |x, _| x % 4 == 3).unwrap()
}

fn middle(cell: usize) -> [f32; 3] {
    [4.0 * cell as f32 + 1.5, 0.0, 1.5]
}

fn cell_of(point: [f32; 3]) -> usize {
    point[0] as usize / 4
}

/// Warshall's algorithm.
fn closure(edges: &[[usize; 2]]) -> [[bool; CELLS]; CELLS] {
    let mut reaches: [[bool; CELLS]; CELLS] =
        std::array::from_fn(|from| std::array::from_fn(|to| from == to || edges.contains(&[from, to])));
    for via in 0..CELLS {
        for from in 0..CELLS {
            for to in 0..CELLS {
                reaches[from][to] |= reaches[from][via] && reaches[via][to];
            }
        }
    }
    reaches
}

#[test]
fn each_place_with_no_way_back_is_listed_once() {
    let (map, mut listed) = (cells(), 0);
    let agent = map.agents().next().unwrap().id;
    for seed in 0..300 {
        let (mut world, mut random) = (World::new(&map), fastrand::Rng::with_seed(seed));
        let (goal, burning) = (random.usize(..CELLS), random.usize(1..2 * CELLS));
        world.paint("Fire", PathfindingObstacle::cuboid([3.5, 20.0, 4.0]).at(middle(burning))).unwrap();
        let mut edges = Vec::new();
        for _ in 0..random.usize(..24) {
            let [from, to] = [(); 2].map(|()| random.usize(..CELLS));
            let (kind, both_ways) = (if random.u8(..5) == 0 { "lift" } else { "chute" }, random.u8(..5) == 0);
            world.add_traversal(Traversal::new(kind, middle(from), middle(to)).both_ways(both_ways)).unwrap();
            if kind == "chute" && from != burning && to != burning {
                edges.push([from, to]);
                edges.extend(both_ways.then_some([to, from]));
            }
        }
        let reaches = closure(&edges);
        let is_trap = |cell: usize| reaches[0][cell] && !reaches[cell][0] && !reaches[cell][goal];
        let first_of =
            |cell: usize| (0..CELLS).find(|&other| reaches[cell][other] && reaches[other][cell]).unwrap();
        let expected: Vec<_> = (0..CELLS).filter(|&cell| is_trap(cell) && first_of(cell) == cell).collect();

        let request = PathRequest::new(agent, middle(0), middle(goal)).snap(0.1);
        let traps =
            world.traps(&request.may_use(Traversals::only(["chute"])).costs(Costs::new().forbid("Fire")));
        let mut found: Vec<_> = traps.iter().map(|trap| first_of(cell_of(trap.to))).collect();
        found.sort_unstable();
        assert_eq!(found, expected, "seed {seed}");
        for trap in &traps {
            let [from, to] = [trap.from, trap.to].map(cell_of);
            assert!(edges.contains(&[from, to]) && reaches[0][from] && !reaches[to][from], "seed {seed}");
            assert_eq!(cell_of(world.traversal(trap.entry).unwrap().from), from, "seed {seed}");
        }
        listed += traps.len();
    }
    assert!(listed > 100, "only {listed} traps were tried");
}

#[test]
fn the_boxes_of_an_area_are_where_forbidding_it_blocks_the_agent() {
    let map = Map::from_grid([40, 40], 1.0, |x, z| x == 20 && z < 30).unwrap();
    let (mut world, agent) = (World::new(&map), map.agents().next().unwrap().id);
    assert_eq!(world.areas_in(agent, map.bounds()).count(), 0);
    world.paint("Fire", PathfindingObstacle::sphere(6.0).at([22.0, 0.0, 28.0])).unwrap();
    world.paint("Mud", PathfindingObstacle::cuboid([12.0, 2.0, 5.0]).at([30.0, 0.0, 31.0])).unwrap();
    for area in ["Fire", "Mud"] {
        let boxes: Vec<_> = world
            .areas_in(agent, map.bounds())
            .filter(|part| part.area == area)
            .flat_map(|part| part.boxes())
            .collect();
        assert!(!boxes.is_empty());
        for at in world.walkable_cells(agent) {
            let is_listed =
                boxes.iter().any(|[min, max]| (0..3).all(|axis| (min[axis]..=max[axis]).contains(&at[axis])));
            let stay = PathRequest::new(agent, at, at).snap(0.0).costs(Costs::new().forbid(area));
            assert_eq!(is_listed, !world.is_reachable(&stay), "{area} at {at:?}");
        }
    }
}
