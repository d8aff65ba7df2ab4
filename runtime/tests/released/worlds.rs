//! Worlds, their changes and their questions. Only add to this file.

use navbake_runtime::*;

use crate::{Point, is};

const _: fn(&Map) -> World = World::new;
const _: fn(&World) -> &Map = World::map;
const _: fn(&World, ObstacleId) -> Option<Pose> = World::pose;
const _: fn(&World, ObstacleId) -> Option<DoorState> = World::door_state;

const _: fn(&mut World, PathfindingObstacle) -> Result<ObstacleId, WorldError> = World::add;
const _: fn(&mut World, PathfindingObstacle) -> Result<ObstacleId, WorldError> = World::carve;
const _: fn(&mut World, ObstacleId, Pose) -> Result<(), WorldError> = World::move_to;
const _: fn(&mut World, ObstacleId, Point) -> Result<(), WorldError> = World::move_to;
const _: fn(&mut World, ObstacleId) -> Result<(), WorldError> = World::remove;
const _: fn(&mut World, ObstacleId) -> Result<(), WorldError> = World::open;
const _: fn(&mut World, ObstacleId) -> Result<(), WorldError> = World::close;
const _: fn(&World) -> Result<Vec<u8>, SaveError> = World::save;
const _: fn(&Map, &[u8]) -> Result<Restored, LoadError> = World::restore;

const _: fn(&World, AgentId, Point) -> bool = World::is_free;
const _: fn(&World, AgentId, Point, f32) -> Option<Point> = World::nearest_free;
const _: fn(&World, AgentId, Point, Point) -> bool = World::line_of_sight;
const _: fn(&World, Point, Point) -> Option<RayHit> = World::ray_cast;
const _: fn(&World, &PathRequest) -> bool = World::is_reachable;
const _: fn(&World, &PathfindingObstacle, &PathRequest) -> Result<bool, WorldError> = World::would_cut;
const _: fn(&World, &Path) -> bool = World::is_path_clear;
const _: fn(&World, AgentId, Point, Area, u64) -> Option<Point> = World::random_point;
const _: fn(&World, AgentId, &Doors, Point, Area, u64) -> Option<Point> = World::random_point_through;
const _: fn(&World, Point) -> Option<SectorId> = World::sector_at;
const _: fn(&World, AgentId, SectorId) -> Vec<Opening> = World::neighbours;
const _: fn(&World, &PathRequest) -> Option<Vec<SectorStep>> = World::sector_route;
const _: fn(&World, AgentId) -> Vec<Point> = World::walkable_cells;
const _: fn(&World, AgentId, Point) -> Option<f32> = World::floor;
const _: fn(&World, AgentId, Point, Point) -> Option<Point> = World::slide;
const _: fn(&World, AgentId, Point, f32) -> Option<Wall> = World::wall;

const _: fn(Point) -> PathfindingObstacle = PathfindingObstacle::cuboid;
const _: fn(f32) -> PathfindingObstacle = PathfindingObstacle::sphere;
const _: fn(f32, f32) -> PathfindingObstacle = PathfindingObstacle::capsule;
const _: fn(&[Point], &[[u32; 3]]) -> Result<PathfindingObstacle, WorldError> = PathfindingObstacle::mesh;
const _: fn(&Map, ObstacleId) -> Result<PathfindingObstacle, WorldError> = PathfindingObstacle::copy_of;
const _: fn(PathfindingObstacle, Point) -> PathfindingObstacle = PathfindingObstacle::at;
const _: fn(PathfindingObstacle, [f32; 4]) -> PathfindingObstacle = PathfindingObstacle::rotated;
const _: fn(&PathfindingObstacle) -> Pose = PathfindingObstacle::pose;
const _: fn(Point, [f32; 4]) -> Pose = Pose::new;

const _: fn() -> Doors = Doors::none;
const _: fn() -> Doors = Doors::all;

const _: &[fn(PathfindingObstacle) -> Change] = &[Change::Add, Change::Carve];
const _: &[fn(ObstacleId) -> Change] = &[Change::Remove, Change::Open, Change::Close];
const _: fn(ObstacleId, Pose) -> Change = Change::Move;
const _: fn(f32) -> Area = Area::Within;
const _: fn(SectorId) -> Area = Area::Sector;
const _: &[DoorState] = &[DoorState::Closed, DoorState::Open, DoorState::Destroyed];
const _: &[WorldError] = &[WorldError::InvalidPose, WorldError::InvalidShape, WorldError::TooLarge];
const _: WorldError = WorldError::Full;
const _: SaveError = SaveError::TooLarge;

fn from_iterators(
    world: &mut World,
    changes: impl IntoIterator<Item = Change>,
    doors: impl IntoIterator<Item = ObstacleId>,
) {
    is::<Result<Vec<ObstacleId>, WorldError>>(World::apply(world, changes));
    is::<Doors>(Doors::only(doors));
}

fn answers(pose: Pose, hit: RayHit, step: SectorStep, restored: Restored) {
    is::<(Point, [f32; 4])>((pose.position, pose.rotation));
    is::<(Point, f32, Point, Option<ObstacleId>)>((hit.position, hit.distance, hit.normal, hit.obstacle));
    is::<(SectorId, Option<ObstacleId>)>((step.sector, step.door));
    is::<(World, Vec<String>, Vec<ObstacleId>)>((restored.world, restored.missing, restored.dropped));
}

fn wall(wall: Wall) {
    is::<(f32, Point)>((wall.distance, wall.normal));
}

fn world_error(error: WorldError) {
    match error {
        WorldError::Stale { id, .. } => is::<ObstacleId>(id),
        WorldError::NotADoor { id, .. } => is::<ObstacleId>(id),
        WorldError::NotMovable { id, .. } => is::<ObstacleId>(id),
        WorldError::InvalidIndex { index, .. } => is::<u32>(index),
        _ => {}
    }
}

#[test]
fn the_defaults_hold() {
    let unturned = Pose::new([0.0; 3], [0.0, 0.0, 0.0, 1.0]);
    assert_eq!(
        [Pose::default(), Pose::from([0.0; 3]), PathfindingObstacle::sphere(1.0).pose()],
        [unturned; 3]
    );
    assert_eq!(Doors::default(), Doors::none());
}

/// Types alone cannot tell if the radius and the length change places.
#[test]
fn a_capsule_takes_its_radius_first_and_stands_along_y() {
    let mut world = World::new(&Map::from_grid([100, 100], 0.1, |_, _| false).unwrap());
    world.add(PathfindingObstacle::capsule(1.0, 3.0).at([5.0, 0.0, 5.0])).unwrap();
    let hit = world.ray_cast([0.5, 0.15, 5.0], [9.5, 0.15, 5.0]).unwrap();
    assert!((3.8..=4.0).contains(&hit.position[0]), "{hit:?}");
}

const _: fn(&World) -> u64 = World::state_hash;
const _: fn(&World, &PathRequest, Area, u64) -> Option<Point> = World::random_point_for;
const _: fn(&mut World, PreparedChanges) -> Result<Vec<ObstacleId>, WorldError> = World::commit;
const _: fn(&mut PreparedChanges, u32) -> bool = PreparedChanges::advance;
const _: fn(&mut PreparedChanges, &World) = PreparedChanges::catch_up;

fn preparing(world: &World, changes: impl IntoIterator<Item = Change>) {
    is::<Result<PreparedChanges, WorldError>>(World::prepare(world, changes));
}
