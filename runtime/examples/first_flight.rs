//! The least that a game does: opens a map, changes the world, and flies one bot.
//!
//! ```text
//! navbake bake fixtures/house.glb -o house.navmap --flyer drone:0.3
//! cargo run --example first_flight
//! ```
//!
//! The release scripts measure the runtime's size with it, and build it as a project of its own.

use navbake_runtime::{Doors, Map, PathfindingObstacle, Pilot, PilotState, Scheduler, World};

const TICKS_PER_SECOND: u32 = 60;
/// In metres per tick.
const SPEED: f32 = 4.0 / TICKS_PER_SECOND as f32;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let map = Map::open("house.navmap")?;
    let mut world = World::new(&map);
    world.add(PathfindingObstacle::cuboid([1.0; 3]).at([5.0, 0.5, 10.0]))?;

    let mut scheduler = Scheduler::new();
    let mut pilot = Pilot::new(map.agent("drone").ok_or("no such agent")?);
    let mut position = map.marker("Spawn").ok_or("no such marker")?;
    pilot.options.doors = Doors::all();
    pilot.set_target(map.marker("KitchenSpot").ok_or("no such marker")?);
    for tick in 0..60 * TICKS_PER_SECOND {
        let steering = pilot.update(&world, &mut scheduler, position);
        position = steering.advance(SPEED);
        scheduler.tick(&world, 500);
        match steering.state {
            PilotState::AtDoor { door, .. } => world.open(door)?,
            PilotState::Arrived => {
                println!("arrived after {tick} ticks");
                return Ok(());
            }
            _ => {}
        }
    }
    Err("the drone did not arrive within a minute".into())
}
