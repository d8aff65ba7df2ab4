//! Maps and what they list. Only add to this file.

use std::{io, path::PathBuf, sync::Arc};

use navbake_runtime::*;

use crate::{Point, is};

const _: fn(&'static str) -> Result<Map, LoadError> = Map::open;
const _: fn(PathBuf) -> Result<Map, LoadError> = Map::open;
const _: fn(Vec<u8>) -> Result<Map, LoadError> = Map::from_bytes;
const _: fn(&Map) -> u32 = Map::format_version;
const _: fn(&Map) -> f32 = Map::voxel_size;
const _: fn(&Map) -> [Point; 2] = Map::bounds;
const _: fn(&Map, &str) -> Option<AgentId> = Map::agent;
const _: fn(&Map, &str) -> Option<ObstacleId> = Map::obstacle;
const _: fn(&Map, ObstacleId) -> Option<BakedObstacle<'_>> = Map::obstacle_info;
const _: fn(&Map, &str) -> Option<Point> = Map::marker;
const _: fn(&Map, &str) -> Option<SectorId> = Map::sector;
const _: fn(&Map, SectorId) -> Option<Sector<'_>> = Map::sector_info;

const _: fn() -> OpenOptions = OpenOptions::new;
const _: fn(OpenOptions, bool) -> OpenOptions = OpenOptions::verify;

const _: fn(AgentId) -> usize = AgentId::index;
const _: fn(SectorId) -> usize = SectorId::index;
const _: fn(ObstacleId) -> u64 = ObstacleId::to_bits;
const _: fn(u64) -> ObstacleId = ObstacleId::from_bits;
const _: fn(&Opening, AgentId) -> bool = Opening::fits;
const _: fn(&Opening, SectorId) -> SectorId = Opening::other_side;

const _: &[ObstacleKind] = &[ObstacleKind::Prop, ObstacleKind::Door, ObstacleKind::Window];
const _: &[GridError] = &[GridError::InvalidSize, GridError::InvalidCellSize];

fn opening(path: &std::path::Path, bytes: impl AsRef<[u8]> + Send + Sync + 'static, shared: Arc<[u8]>) {
    let (options, mut asked) = (&OpenOptions::new(), Vec::<(u32, u32)>::new());
    is::<Result<Map, LoadError>>(OpenOptions::open(options, path));
    is::<Result<Map, LoadError>>(OpenOptions::from_bytes(options, shared));
    is::<Result<Map, LoadError>>(Map::from_bytes(bytes));
    is::<Result<Map, GridError>>(Map::from_grid([1_u32, 1], 1_f32, |x, z| {
        asked.push((x, z));
        false
    }));
}

fn lists<'a>(map: &'a Map, sector: SectorId) {
    fn counted<T>(_: impl ExactSizeIterator<Item = T> + Send + Sync) {}
    fn uncounted<T>(_: impl Iterator<Item = T> + Send + Sync) {}
    counted::<Agent<'a>>(Map::agents(map));
    counted::<BakedObstacle<'a>>(Map::obstacles(map));
    counted::<Marker<'a>>(Map::markers(map));
    counted::<Sector<'a>>(Map::sectors(map));
    counted::<Opening>(Map::openings(map));
    uncounted::<Opening>(Map::openings_of(map, sector));
}

fn entries<'a>(agent: Agent<'a>, walker: Walker, baked: BakedObstacle<'a>, marker: Marker<'a>) {
    is::<(AgentId, &'a str, f32, Option<Walker>)>((agent.id, agent.name, agent.radius, agent.walker));
    is::<[f32; 4]>([walker.height, walker.step, walker.slope, walker.cell_size]);
    is::<(ObstacleId, &'a str, ObstacleKind)>((baked.id, baked.name, baked.kind));
    is::<(Pose, [Point; 2])>((baked.pose, baked.bounds));
    is::<(&'a str, Point)>((marker.name, marker.position));
}

fn rooms<'a>(sector: Sector<'a>, opening: Opening) {
    is::<(SectorId, &'a str, bool, bool)>((sector.id, sector.name, sector.named, sector.outdoors));
    is::<(f32, [Point; 2], Point)>((sector.volume, sector.bounds, sector.inside));
    is::<([SectorId; 2], Option<ObstacleId>)>((opening.sectors, opening.door));
    is::<[Point; 2]>([opening.position, opening.size]);
}

fn load_error(error: LoadError) {
    match error {
        LoadError::Io(error) => is::<io::Error>(error),
        LoadError::Foreign { expected, .. } => is::<&'static str>(expected),
        LoadError::Newer { found, supported, .. } => is::<[u32; 2]>([found, supported]),
        LoadError::WrongLength { expected, found, .. } => is::<[u64; 2]>([expected, found]),
        LoadError::Damaged { part, problem, .. } => is::<[&'static str; 2]>([part, problem]),
        LoadError::OutOfMemory { bytes, .. } => is::<u64>(bytes),
        LoadError::TooLarge { what, found, limit, .. } => {
            is::<(&'static str, u64, u64)>((what, found, limit))
        }
        LoadError::CompressionUnsupported => {}
        _ => {}
    }
}

#[test]
fn a_grid_has_its_documented_layout_and_walker() {
    let map = Map::from_grid([4, 3], 0.5, |x, z| (x, z) == (2, 1)).unwrap();
    assert_eq!(map.agent("default"), Some(AgentId::default()));
    let agent = map.agents().next().unwrap();
    let walker = agent.walker.unwrap();
    assert_eq!((agent.id.index(), agent.radius), (0, 0.0));
    assert_eq!((walker.height, walker.step, walker.cell_size), (0.5, 0.0, 0.5));
    let cells = World::new(&map).walkable_cells(agent.id);
    let has = |x: f32, z: f32| cells.iter().any(|cell| (cell[0], cell[2]) == (x, z));
    assert!(cells.len() == 11 && has(0.75, 1.25) && !has(1.25, 0.75), "{cells:?}");
}

const _: fn(&Map, AgentId) -> Option<MainRegion<'_>> = Map::main_region;
const _: fn(&Map, AgentId) -> Option<Point> = Map::main_point;
const _: &[MainSource] = &[MainSource::Found, MainSource::Point];

fn main_region<'a>(region: MainRegion<'a>, marker: &'a str) {
    is::<(Point, f32, Option<f32>)>((region.point, region.floor_area, region.floor_share));
    is::<[MainSource<'a>; 2]>([region.source, MainSource::Marker(marker)]);
}
