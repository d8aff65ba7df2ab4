//! Two wings of 1,250 rooms each, joined by one door at a time.

use anyhow::{Context, Result, ensure};
use navbake_bake::{Compression, to_bytes};
use navbake_runtime::{AgentId, Change, Doors, Map, ObstacleId, PathRequest, PathfindingObstacle, World};
use navbake_scenes::{Building, room_grid};

use super::trials::{Peer, each, heading};
use crate::levels::{baked, level_of, options};
use crate::report::timed;

const SIDE: usize = 50;

/// A door between the wings, and the middle of its doorway.
type Link = (ObstacleId, [f32; 3]);

struct Wings {
    grid: Building,
    bytes: Vec<u8>,
    inner: Vec<ObstacleId>,
    links: Vec<Link>,
    /// From corner to corner.
    across: PathRequest,
}

impl Wings {
    fn new() -> Result<Self> {
        let grid = room_grid(SIDE);
        let map = baked(&level_of(&grid.model)?, &options(0.1, 0.3))?;
        let (mut inner, mut links) = (Vec::new(), Vec::new());
        for door in &grid.doors {
            let id = map.obstacle(&door.name).context("a door was not baked")?;
            let [near, far] = door.rooms.map(|room| room % SIDE < SIDE / 2);
            if near == far { inner.push(id) } else { links.push((id, door.centre)) }
        }
        let [from, to] = [0, SIDE * SIDE - 1].map(|room| grid.rooms[room].centre);
        let (across, links) = (PathRequest::new(AgentId::default(), from, to), links.into_iter());
        let bytes = to_bytes(&map, Compression::None)?;
        Ok(Self { grid, bytes, inner, links: links.step_by(12).collect(), across })
    }

    /// The map is opened anew for each trial, so that its first call gains from no other.
    fn closed(&self) -> Result<World> {
        Ok(World::new(&Map::from_bytes(self.bytes.clone())?))
    }

    fn joined_by(&self, link: ObstacleId) -> Result<World> {
        let mut world = self.closed()?;
        world.apply(self.inner.iter().chain([&link]).map(|&door| Change::Open(door)))?;
        Ok(world)
    }

    fn among_crates(&self, link: ObstacleId) -> Result<World> {
        let mut world = self.joined_by(link)?;
        for room in self.grid.rooms.iter().step_by(11) {
            world.add(PathfindingObstacle::cuboid([0.6; 3]).at(room.min.map(|at| at + 0.3)))?;
        }
        Ok(world)
    }

    fn close(&self, world: &mut World, link: ObstacleId) -> Result<f64> {
        world.open(link)?;
        let (is_reachable, seconds) = timed(|| world.close(link).map(|()| world.is_reachable(&self.across)));
        ensure!(!is_reachable?, "the wings are still joined");
        Ok(seconds)
    }

    fn would_cut(&self, world: &World, doorway: [f32; 3]) -> Result<f64> {
        let plug = PathfindingObstacle::cuboid([0.5, 2.2, 1.2]).at(doorway);
        let (cuts, seconds) = timed(|| world.would_cut(&plug, &self.across));
        ensure!(cuts?, "a plugged doorway cuts nothing");
        Ok(seconds)
    }

    fn sector_route(&self, world: &World) -> Result<f64> {
        let (route, seconds) = timed(|| world.sector_route(&self.across));
        ensure!(route.map(|route| route.len()) == Some(2 * SIDE - 1), "the route is not the shortest");
        Ok(seconds)
    }

    fn reach_without(&self, world: &World, link: ObstacleId) -> Result<f64> {
        let others = world.map().obstacles().map(|door| door.id).filter(|&door| door != link);
        let request = self.across.clone().doors(Doors::only(others));
        let (is_reachable, seconds) = timed(|| world.is_reachable(&request));
        ensure!(is_reachable, "the other doors do not lead across");
        Ok(seconds)
    }

    /// One row for the first call in a new world, with cold caches, and one for the call after that.
    fn report(
        &self,
        peer: Peer,
        name: &str,
        world: impl Fn(ObstacleId) -> Result<World>,
        seconds: impl Fn(&mut World, Link) -> Result<f64>,
    ) -> Result<()> {
        for (name, calls_before) in [(format!("{name}: first call"), 0), ("The next call".into(), 1)] {
            let trial = |&link: &Link| {
                let mut world = world(link.0)?;
                for _ in 0..calls_before {
                    seconds(&mut world, link)?;
                }
                seconds(&mut world, link)
            };
            peer.report(&name, &each(&self.links, trial)?);
        }
        Ok(())
    }
}

pub fn run(peer: Peer) -> Result<()> {
    let wings = Wings::new()?;
    let (joined, among_crates) = (|link| wings.joined_by(link), |link| wings.among_crates(link));
    let close = |world: &mut World, (link, _)| wings.close(world, link);
    heading("2,500 rooms with 4,900 doors");
    wings.report(peer, "Close the last door between two wings", joined, close)?;
    wings.report(peer, "The same, among 228 crates", among_crates, close)?;
    wings.report(peer, "`would_cut` in that doorway", joined, |world, (_, at)| wings.would_cut(world, at))?;
    wings.report(peer, "`sector_route` across", joined, |world, _| wings.sector_route(world))?;
    let reach = |world: &mut World, (link, _)| wings.reach_without(world, link);
    wings.report(peer, "`is_reachable` with all doors but one allowed", |_| wings.closed(), reach)?;
    let open = |_: &Link| {
        let bytes = wings.bytes.clone();
        Ok(timed(|| Map::from_bytes(bytes)).1)
    };
    peer.report("Open the map, at load time", &each(&wings.links, open)?);
    Ok(())
}
