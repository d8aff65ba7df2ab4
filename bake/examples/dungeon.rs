//! Generates a dungeon with doors, bakes it, and flies a drone from one corner to the other.
//!
//! ```text
//! cargo run -p navbake-bake --example dungeon [SEED]
//! ```

use std::error::Error;
use std::f32::consts::FRAC_PI_2;

use glam::{Mat4, Vec3};
use navbake_bake::{AgentSpec, Bake, BakeOptions, Mesh, Node, Scene, Tag};
use navbake_runtime::{Doors, Map, Pilot, PilotState, Scheduler, World};

/// Rooms along each side of the dungeon.
const ROOMS: u32 = 5;
// Lengths are in metres.
const ROOM_WIDTH: f32 = 6.0;
const ROOM_HEIGHT: f32 = 3.0;
const WALL_THICKNESS: f32 = 0.2;
const DOOR_WIDTH: f32 = 1.1;
const DOOR_HEIGHT: f32 = 2.2;

const TICKS_PER_SECOND: u32 = 60;
/// In metres per tick.
const SPEED: f32 = 4.0 / TICKS_PER_SECOND as f32;

fn main() -> Result<(), Box<dyn Error>> {
    let seed = std::env::args().nth(1).map_or(Ok(1), |seed| seed.parse())?;
    let scene = dungeon(&mut fastrand::Rng::with_seed(seed));
    let options = BakeOptions::new().voxel_size(0.1).agent(AgentSpec::flyer("drone", 0.25));
    let baked = Bake::new(&scene, &options)
        .on_progress(|progress| {
            if progress.fraction == 1.0 {
                println!("{:?} is done", progress.stage);
            }
        })
        .run()?;
    for warning in &baked.warnings {
        eprintln!("warning: {warning}");
    }
    println!("baked {} sectors and {} doors", baked.map.sectors().len(), baked.map.obstacles().len());
    fly_through(&baked.map)
}

fn fly_through(map: &Map) -> Result<(), Box<dyn Error>> {
    let mut world = World::new(map);
    let mut scheduler = Scheduler::new();
    let mut pilot = Pilot::new(map.agent("drone").ok_or("no such agent")?);
    let mut position = map.marker("Entrance").ok_or("no such marker")?;
    pilot.options.doors = Doors::all();
    pilot.set_target(map.marker("Treasure").ok_or("no such marker")?);
    let mut doors_opened = 0;
    for tick in 0..120 * TICKS_PER_SECOND {
        let steering = pilot.update(&world, &mut scheduler, position);
        position = steering.advance(SPEED);
        scheduler.tick(&world, 500);
        match steering.state {
            PilotState::AtDoor { door, .. } => {
                world.open(door)?;
                doors_opened += 1;
            }
            PilotState::Arrived => {
                println!("found the treasure after {} s and {doors_opened} doors", tick / TICKS_PER_SECOND);
                return Ok(());
            }
            _ => {}
        }
    }
    Err("the drone did not arrive within two minutes".into())
}

/// A maze in which each room has one door, west or north, towards the first room.
fn dungeon(random: &mut fastrand::Rng) -> Scene<'static> {
    let side = ROOMS as f32 * ROOM_WIDTH;
    let mut scene = Scene::new();
    for (name, y) in [("Floor", -WALL_THICKNESS), ("Ceiling", ROOM_HEIGHT)] {
        let slab = cuboid(Mat4::IDENTITY, [0.0, y, 0.0], [side, WALL_THICKNESS, side]);
        scene.add(Node::new(name, Tag::Static, slab));
    }
    // One more row and column gives the outer walls to the south and east.
    for x in 0..=ROOMS {
        for z in 0..=ROOMS {
            let corner = Mat4::from_translation(Vec3::new(x as f32, 0.0, z as f32) * ROOM_WIDTH);
            let needs_door = x < ROOMS && z < ROOMS && (x, z) != (0, 0);
            let leads_north = x == 0 || (z > 0 && random.bool());
            if x < ROOMS {
                add_wall(&mut scene, &format!("North {x} {z}"), corner, needs_door && leads_north);
            }
            if z < ROOMS {
                let turned = corner * Mat4::from_rotation_y(-FRAC_PI_2);
                add_wall(&mut scene, &format!("West {x} {z}"), turned, needs_door && !leads_north);
            }
        }
    }
    let middle = ROOM_WIDTH / 2.0;
    scene.add(Node::marker("Entrance", [middle, 1.5, middle]));
    scene.add(Node::marker("Treasure", [side - middle, 1.0, side - middle]));
    scene
}

/// A wall that runs along the x axis of `place`.
fn add_wall(scene: &mut Scene, name: &str, place: Mat4, has_door: bool) {
    let mut add_stone = |part: &str, [x, y]: [f32; 2], width: f32| {
        let mesh = cuboid(place, [x, y, -WALL_THICKNESS / 2.0], [width, ROOM_HEIGHT - y, WALL_THICKNESS]);
        scene.add(Node::new(format!("{name} {part}"), Tag::Static, mesh));
    };
    if !has_door {
        add_stone("wall", [0.0, 0.0], ROOM_WIDTH);
        return;
    }
    let beside = (ROOM_WIDTH - DOOR_WIDTH) / 2.0;
    add_stone("left", [0.0, 0.0], beside);
    add_stone("right", [beside + DOOR_WIDTH, 0.0], beside);
    add_stone("lintel", [beside, DOOR_HEIGHT], DOOR_WIDTH);

    let leaf = |hinge| cuboid(hinge, [0.0; 3], [DOOR_WIDTH, DOOR_HEIGHT, 0.05]);
    let closed = place * Mat4::from_translation(Vec3::X * beside);
    let open = closed * Mat4::from_rotation_y(FRAC_PI_2);
    scene.add(Node::new(format!("{name} door"), Tag::Door, leaf(closed)).open_pose(leaf(open)));
}

/// A box with this least corner and size in the space of `place`. All boxes share one unit cube.
fn cuboid(place: Mat4, corner: [f32; 3], size: [f32; 3]) -> Mesh<'static> {
    #[rustfmt::skip]
    const VERTICES: &[[f32; 3]] = &[
        [0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0],
        [0.0, 0.0, 1.0], [1.0, 0.0, 1.0], [0.0, 1.0, 1.0], [1.0, 1.0, 1.0],
    ];
    #[rustfmt::skip]
    const INDICES: &[u32] = &[
        0, 4, 6, 0, 6, 2,  1, 3, 7, 1, 7, 5,  0, 1, 5, 0, 5, 4,
        2, 6, 7, 2, 7, 3,  0, 2, 3, 0, 3, 1,  4, 5, 7, 4, 7, 6,
    ];
    let transform = place * Mat4::from_translation(corner.into()) * Mat4::from_scale(size.into());
    Mesh::new(VERTICES, INDICES).transform(transform.to_cols_array_2d())
}
