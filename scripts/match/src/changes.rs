//! Changes a world in every way that a game can.

use navbake_runtime::{Change, ObstacleKind, PathfindingObstacle, Pose, Traversal, World};

use crate::dice::Dice;
use crate::log::{Log, Outcome};

pub fn make(world: &mut World, dice: &mut Dice) -> Outcome {
    let (mut log, map) = (Log::new("changes"), world.map().clone());
    let mut placed = vec![map.obstacle("Crate").ok_or("no crate")?];
    for turn in 0..30 {
        let oldest = placed[0];
        match turn % 6 {
            0 | 1 => placed.push(world.add(shape(dice)?)?),
            2 => placed.push(world.paint(if dice.one_in(2) { "Mud" } else { "Fire" }, shape(dice)?)?),
            3 => world.move_to(oldest, Pose::new(dice.point(0.5), dice.rotation()))?,
            4 => {
                let mut batch = world.prepare([Change::Add(shape(dice)?), Change::Remove(oldest)])?;
                let mut slices = 1;
                while !batch.advance(20) {
                    slices += 1;
                }
                log.add(slices);
                placed.remove(0);
                placed.extend(world.commit(batch)?.first());
            }
            _ => {
                let teleport = Traversal::new("teleport", dice.point(0.0), dice.point(0.0));
                log.add(world.add_traversal(teleport.both_ways(true).cost(0.5))?);
            }
        }
        log.add(world.state_hash());
    }
    world.carve(PathfindingObstacle::sphere(1.2).at([-7.1, 1.0, -7.1]))?;
    world.carve(PathfindingObstacle::cuboid([1.5; 3]).at([-9.0, 2.6, -5.0]).rotated(dice.rotation()))?;
    for door in map.obstacles().filter(|obstacle| obstacle.kind == ObstacleKind::Door).step_by(2) {
        world.open(door.id)?;
    }

    let save = world.save()?;
    log.add_bytes(&save);
    log.add(World::restore(&map, &save)?.world.state_hash());
    let mut parts = 0;
    for agent in map.agents() {
        for part in world.free_space_in(agent.id, map.bounds()) {
            log.add((part.sector, part.component, Vec::from_iter(part.boxes())));
            parts += 1;
        }
    }
    log.finish(&[("bytes saved", save.len()), ("parts of free space", parts)])
}

pub fn shape(dice: &mut Dice) -> Outcome<PathfindingObstacle> {
    let [x, y, z] = [(); 3].map(|()| dice.between(0.4, 2.5));
    let shape = match dice.bits() % 3 {
        0 => PathfindingObstacle::cuboid([x, y, z]),
        1 => PathfindingObstacle::capsule(x / 3.0, y),
        _ => PathfindingObstacle::mesh(
            &[[0.0; 3], [x, 0.0, 0.0], [0.0, y, 0.0], [0.0, 0.0, z]],
            &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]],
        )?,
    };
    let shape = shape.at(dice.point(1.0));
    Ok(if dice.one_in(2) { shape.rotated(dice.rotation()) } else { shape })
}
