//! The lists for debug drawing, against the world's answers about single points.

use std::time::{Duration, Instant};

use fastrand::Rng;
use glam::{DVec3, Vec3};
use navbake_cli::bake::AgentSpec;
use navbake_runtime::{AgentId, Doors, ObstacleKind, PathRequest, PathfindingObstacle, World};

use crate::build::{Point, bake, cuboid, narrow, options, scene_of};
use crate::house;
use crate::levels::RandomLevel;
use crate::seeds::{Draw, Outcomes, for_seeds};

const EVERYWHERE: [Point; 2] = [[f32::NEG_INFINITY; 3], [f32::INFINITY; 3]];

/// The centre and the half size of each.
struct Holes(Vec<[Vec3; 2]>);

impl Holes {
    fn come_within(&self, metres: f32, point: Point) -> bool {
        self.0.iter().any(|&[centre, half]| (centre - Vec3::from(point)).abs().cmple(half + metres).all())
    }
}

/// Runs `case` on random levels as baked, and again after each of two rounds of changes.
fn for_worlds(mut case: impl FnMut(&RandomLevel, &World, &Holes, &mut Rng)) {
    for_seeds(8, |rng| {
        let mut level = if rng.u8(..4) == 0 { RandomLevel::open(rng) } else { RandomLevel::small(rng) };
        let [radius, height, step] = [1.0, 6.0, 2.0].map(|voxels| (voxels * level.voxel_size) as f32);
        level.options.agents.push(AgentSpec::walker("walker", radius, height, step));
        let mut world = World::new(&level.bake());
        let mut holes = Holes(Vec::new());
        case(&level, &world, &holes, rng);
        for _ in 0..2 {
            change(&level, &mut world, &mut holes, rng);
            case(&level, &world, &holes, rng);
        }
    });
}

fn change(level: &RandomLevel, world: &mut World, holes: &mut Holes, rng: &mut Rng) {
    let place = |rng: &mut Rng| {
        (narrow(rng.within(DVec3::splat(4.0), DVec3::splat(24.0)) * level.voxel_size), level.point(rng))
    };
    for _ in 0..2 {
        let (size, centre) = place(rng);
        world.add(PathfindingObstacle::cuboid(size).at(centre)).unwrap();
        let (size, centre) = place(rng);
        world.carve(PathfindingObstacle::cuboid(size).at(centre)).unwrap();
        holes.0.push([centre.into(), Vec3::from(size) / 2.0]);
    }
    for baked in world.map().clone().obstacles() {
        match rng.u8(..4) {
            _ if world.pose(baked.id).is_none() => {}
            0 => world.remove(baked.id).unwrap(),
            1 if baked.kind == ObstacleKind::Prop => world.move_to(baked.id, level.point(rng)).unwrap(),
            1 => world.open(baked.id).unwrap(),
            _ => {}
        }
    }
}

/// A box to ask about, and the middles of some voxels in it.
fn sample(level: &RandomLevel, rng: &mut Rng) -> ([Point; 2], Vec<Point>) {
    let [a, b] = [(); 2].map(|()| rng.within(level.min, level.max));
    let (min, max) = if rng.bool() { (a.min(b), a.max(b)) } else { (level.min, level.max - 0.5) };
    let points = (0..600).map(|_| level.metres(rng.within(min, max).floor() + 0.5)).collect();
    ([level.metres(min), level.metres(max)], points)
}

/// Every box with what it belongs to. No part may be empty, nor stick out of `bounds` by more than a voxel.
fn boxes<T: Copy>(
    level: &RandomLevel,
    bounds: [Point; 2],
    parts: impl Iterator<Item = (T, impl Iterator<Item = [Point; 2]>)>,
) -> Vec<(T, [Vec3; 2])> {
    let slack = level.voxel_size as f32 * 1.01;
    let mut all = Vec::new();
    for (label, boxes) in parts {
        let before = all.len();
        for [min, max] in boxes.map(|corners| corners.map(Vec3::from)) {
            assert!(min.cmplt(max).all());
            assert!(
                (min + slack).cmpge(bounds[0].into()).all() && (max - slack).cmple(bounds[1].into()).all()
            );
            all.push((label, [min, max]));
        }
        assert!(all.len() > before, "a part has no box");
    }
    all
}

fn labels_at<T: Copy>(boxes: &[(T, [Vec3; 2])], point: Point) -> Vec<T> {
    let holds = |[min, max]: &[Vec3; 2]| min.cmple(point.into()).all() && max.cmpge(point.into()).all();
    boxes.iter().filter(|(_, corners)| holds(corners)).map(|&(label, _)| label).collect()
}

#[test]
fn solids_are_what_rays_hit() {
    let mut of_obstacle = Outcomes::default();
    for_worlds(|level, world, _, rng| {
        let (bounds, points) = sample(level, rng);
        let solids = boxes(level, bounds, world.solids_in(bounds).map(|part| (part.obstacle, part.boxes())));
        for point in points {
            let owners = labels_at(&solids, point);
            assert_eq!(owners, Vec::from_iter(world.solids_in([point; 2]).map(|part| part.obstacle)));
            match world.ray_cast(point, [point[0] + 0.001, point[1], point[2]]) {
                Some(hit) => {
                    assert!(owners.contains(&hit.obstacle), "{hit:?} is not among {owners:?}");
                    of_obstacle.note(hit.obstacle.is_some());
                }
                None => assert_eq!(owners, [], "at {point:?}"),
            }
        }
    });
    of_obstacle.assert_both(100);
}

#[test]
fn sectors_fill_what_the_static_geometry_leaves() {
    let (mut carved, mut agrees_in_hole) = (Outcomes::default(), [0, 0]);
    for_worlds(|level, world, holes, rng| {
        let (bounds, points) = sample(level, rng);
        let parts = world.sectors_in(bounds).map(|part| ((part.sector, part.carved), part.boxes()));
        let (sectors, as_baked) = (boxes(level, bounds, parts), World::new(world.map()));
        for point in points {
            let is_static = |world: &World| world.solids_in([point; 2]).any(|part| part.obstacle.is_none());
            let labels = labels_at(&sectors, point);
            assert_eq!(labels.len(), usize::from(!is_static(world)), "at {point:?}");
            let Some(&(sector, is_carved)) = labels.first() else { continue };
            assert_eq!(carved.note(is_carved), is_static(&as_baked));
            if world.solids_in([point; 2]).next().is_some() {
                continue;
            }
            if is_carved {
                agrees_in_hole[usize::from(sector == world.sector_at(point))] += 1;
            } else if sector.is_some() || !holes.come_within(0.0, point) {
                assert_eq!(sector, world.sector_at(point), "at {point:?}");
            }
        }
    });
    carved.assert_both(20);
    // A box in a hole has one sector, even where two meet in it.
    assert!(agrees_in_hole[1] > agrees_in_hole[0], "{agrees_in_hole:?}");
}

#[test]
fn free_space_is_where_agents_fit_and_components_are_what_they_reach() {
    let [mut free, mut walkable, mut reached, mut doors_matter] = [(); 4].map(|()| Outcomes::default());
    for_worlds(|level, world, holes, rng| {
        for agent in world.map().agents() {
            let (bounds, points) = sample(level, rng);
            let parts = world
                .free_space_in(agent.id, bounds)
                .map(|part| ((part.sector, [part.component, part.component_through_doors]), part.boxes()));
            let space = boxes(level, bounds, parts);
            let mut spots = Vec::new();
            for point in points {
                let labels = labels_at(&space, point);
                let outcomes = if agent.walker.is_some() { &mut walkable } else { &mut free };
                if !outcomes.note(world.is_free(agent.id, point)) {
                    assert!(labels.is_empty() || agent.walker.is_some(), "{point:?} is not free");
                    continue;
                }
                let [(sector, components)] = labels[..] else { panic!("{point:?} is in {labels:?}") };
                if agent.walker.is_none() && !holes.come_within(agent.radius + level.voxel_size as f32, point)
                {
                    assert_eq!(sector, world.sector_at(point), "at {point:?}");
                }
                spots.push((point, components));
            }
            for pair in spots.windows(2).take(80) {
                let [(from, here), (to, there)] = [pair[0], pair[1]];
                let request = PathRequest::new(agent.id, from, to).snap(0.0);
                let as_they_stand = reached.note(world.is_reachable(&request));
                let through_doors = world.is_reachable(&request.doors(Doors::all()));
                assert_eq!([here[0] == there[0], here[1] == there[1]], [as_they_stand, through_doors]);
                doors_matter.note(as_they_stand != through_doors);
            }
        }
    });
    for outcomes in [free, walkable, reached, doors_matter] {
        outcomes.assert_both(30);
    }
}

#[test]
fn any_argument_is_safe() {
    let (world, agent) = (house::world(), AgentId::default());
    let counts = |bounds| {
        [
            world.solids_in(bounds).count(),
            world.sectors_in(bounds).count(),
            world.free_space_in(agent, bounds).count(),
        ]
    };
    let [min, max] = world.map().bounds();
    assert!(!counts(EVERYWHERE).contains(&0));
    assert_eq!(counts([[f32::MIN; 3], [f32::MAX; 3]]), counts(EVERYWHERE));
    for bounds in
        [[max, min], [min, [f32::NAN; 3]], [[0.0, f32::NAN, 0.0], max], [[1e30; 3]; 2], [EVERYWHERE[0]; 2]]
    {
        assert_eq!(counts(bounds), [0; 3], "{bounds:?}");
    }
    let lone = bake(&scene_of(cuboid([0.0; 3], [1.0; 3])), &options(0.5, None, &[0.0]));
    let stranger = world.map().agents().last().unwrap().id;
    assert_eq!(World::new(&lone).free_space_in(stranger, EVERYWHERE).count(), 0);
}

#[test]
fn a_huge_map_is_listed_whole_and_a_small_box_of_it_is_cheap() {
    let bounds = [[-500.0, -100.0, -500.0], [500.0, 100.0, 500.0]];
    let mut world =
        World::new(&bake(&scene_of(cuboid([0.0; 3], [1.0; 3])), &options(0.1, Some(bounds), &[0.0])));
    let far = [480.0, 90.0, 480.0];
    let added = world.add(PathfindingObstacle::cuboid([1.0; 3]).at(far)).unwrap();
    assert!(world.solids_in(EVERYWHERE).any(|part| part.obstacle == Some(added)));
    let volume = |[min, max]: [Point; 2]| (Vec3::from(max) - Vec3::from(min)).as_dvec3().element_product();
    let agent = AgentId::default();
    let time = |work: &dyn Fn()| -> Duration {
        let once = |_| {
            let start = Instant::now();
            work();
            start.elapsed()
        };
        (0..5).map(once).min().unwrap()
    };
    let whole = time(&|| {
        let listed: f64 =
            world.free_space_in(agent, EVERYWHERE).flat_map(|part| part.boxes()).map(volume).sum();
        assert!((listed / volume(bounds) - 1.0).abs() < 1e-5);
    });
    let small = [far.map(|at| at - 1.0), far.map(|at| at + 1.0)];
    let part = time(&|| assert!(world.free_space_in(agent, small).count() > 0));
    assert!(20 * part < whole, "{part:?} against {whole:?}");
}
