//! The README's example as a whole program. It reads `house.navmap` from the working folder.

use navbake_runtime::{Map, PathRequest, PathfindingObstacle, Search, Status, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let map = Map::open("house.navmap")?;
    let mut world = World::new(&map);
    world.open(map.obstacle("Front").ok_or("no such door")?)?;
    world.add(PathfindingObstacle::cuboid([1.0; 3]).at([5.0, 0.5, 10.0]))?;

    let drone = map.agent("drone").ok_or("no such agent")?;
    let mut search = Search::new();
    if search.run(&world, &PathRequest::new(drone, [5.0, 1.0, 12.5], [8.2, 1.2, 4.8])) == Status::Found {
        println!("{:?}", search.path().waypoints());
    }
    Ok(())
}
