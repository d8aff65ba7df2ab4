//! Reachability after every one of many changes, in worlds that keep falling apart and joining up.

use std::collections::BTreeMap;

use fastrand::Rng;
use glam::{DVec3, IVec3};
use navbake_cli::scene::ObstacleKind;
use navbake_runtime::{AgentId, Change, DoorState, Doors, ObstacleId, PathfindingObstacle, World};

use crate::build::{bake, cuboid, narrow, options, scene_of, tagged};
use crate::checks::{is_solid, request};
use crate::oracle::grid::Grid;
use crate::seeds::{Draw, Outcomes, for_seeds};

/// The level is a flat board of tiles. Whole tiles are filled, so one probe for each is an oracle.
const TILES: IVec3 = IVec3::new(14, 1, 14);

struct Board {
    /// The width of a tile, in voxels of one metre.
    tile: f64,
}

impl Board {
    fn middle(&self, tile: IVec3) -> [f32; 3] {
        narrow(((tile.as_dvec3() + 0.5) * self.tile).with_y(1.0) + 0.25)
    }

    /// The corners of a run of tiles, a little inside its outermost voxels.
    fn bar(&self, rng: &mut Rng) -> [DVec3; 2] {
        let (first, mut size) = (rng.within(DVec3::ZERO, TILES.as_dvec3()).floor(), DVec3::ONE);
        size[rng.pick(&[0, 2])] = rng.pick(&[1.0, 1.0, 2.0, 4.0, 9.0]);
        [(first * self.tile + 0.5).with_y(-1.0), ((first + size) * self.tile - 0.5).with_y(3.0)]
    }

    fn world(&self, rng: &mut Rng) -> World {
        let mut bar = || {
            let [min, max] = self.bar(rng).map(narrow);
            cuboid(min, max)
        };
        let mut scene = scene_of(Vec::new());
        for (index, kind) in
            [ObstacleKind::Door, ObstacleKind::Door, ObstacleKind::Prop].repeat(6).into_iter().enumerate()
        {
            let open = if index % 3 == 0 { bar() } else { Vec::new() };
            scene.obstacles.push(tagged(&format!("Bar{index}"), kind, bar(), open));
        }
        let far = narrow((TILES.as_dvec3() * self.tile).with_y(2.0));
        World::new(&bake(&scene, &options(1.0, Some([[0.0; 3], far]), &[0.0])))
    }

    fn change(&self, world: &World, standing: &mut Vec<ObstacleId>, rng: &mut Rng) -> Change {
        let [min, max] = self.bar(rng);
        let baked = rng.choice(world.map().obstacles().collect::<Vec<_>>()).unwrap();
        match rng.u8(..3) {
            0 if world.door_state(baked.id).is_some() => rng.pick(&[Change::Open, Change::Close])(baked.id),
            _ if rng.usize(..40) < standing.len() => {
                Change::Remove(standing.swap_remove(rng.usize(..standing.len())))
            }
            _ => Change::Add(PathfindingObstacle::cuboid(narrow(max - min)).at(narrow(min.midpoint(max)))),
        }
    }

    /// Free tiles of `world` must reach each other exactly as a flood fill of `open` says.
    fn assert_reachability(&self, world: &World, doors: &Doors, open: &World, split: &mut Outcomes) {
        let labels = Grid::new(IVec3::ZERO, TILES, |tile| is_solid(open, self.middle(tile))).flood();
        let reaches =
            |from, to| world.is_reachable(&request(AgentId::default(), from, to).doors(doors.clone()));
        let mut firsts = BTreeMap::new();
        for (tile, label) in labels.iter().filter(|&(tile, _)| !is_solid(world, self.middle(tile))) {
            let here = self.middle(tile);
            match firsts.get(&label) {
                Some(&first) => {
                    assert!(reaches(first, here), "{first:?} does not reach {here:?} with {doors:?}")
                }
                None => {
                    assert!(
                        !firsts.values().any(|&other| reaches(other, here)),
                        "{here:?} is cut off with {doors:?}"
                    );
                    firsts.insert(label, here);
                }
            }
        }
        split.note(firsts.len() > 3);
    }
}

#[test]
fn reachability_follows_a_flood_fill_through_every_change() {
    let mut split = Outcomes::default();
    for_seeds(12, |rng| {
        let board = Board { tile: rng.pick(&[5.0, 11.0, 16.0, 32.0]) };
        let mut world = board.world(rng);
        let baked = world.map().obstacles().map(|baked| baked.id);
        let (mut standing, doors): (Vec<_>, Vec<_>) = baked.partition(|&id| world.door_state(id).is_none());
        for step in 0..150 {
            let changes: Vec<_> =
                (0..rng.pick(&[1, 1, 3, 8])).map(|_| board.change(&world, &mut standing, rng)).collect();
            standing.extend(world.apply(changes).unwrap());
            board.assert_reachability(&world, &Doors::none(), &world, &mut split);
            let (allowed, access) = match step % 2 {
                0 => (&doors[..], Doors::all()),
                _ => (&doors[..6], Doors::only(doors[..6].to_vec())),
            };
            let mut open = world.clone();
            let closed = allowed.iter().filter(|&&door| world.door_state(door) == Some(DoorState::Closed));
            open.apply(closed.map(|&door| Change::Remove(door))).unwrap();
            board.assert_reachability(&world, &access, &open, &mut split);
        }
    });
    split.assert_both(100);
}
