//! Sound maps and saves to damage.

use std::io::Cursor;
use std::sync::LazyLock;

use fastrand::Rng;
use navbake_cli::bake::AgentSpec;
use navbake_cli::scene::{AreaVolume, Part, Scene};
use navbake_formats::Compression;
use navbake_runtime::internals::tables_of;
use navbake_runtime::{Map, PathfindingObstacle, Traversal, World};

use crate::build::{Point, bake, bytes_of, cuboid, narrow, options, wide};
use crate::levels::RandomLevel;
use crate::seeds::Draw;

/// Where a file has its format version.
const VERSION_OFFSET: usize = 8;

pub struct Specimen {
    pub map: Map,
    /// Raw and compressed.
    pub files: [Vec<u8>; 2],
    /// Has something in each table that the map allows.
    pub save: Vec<u8>,
    /// Anywhere in the bounds, on the floors, and at the obstacles.
    pub spots: Vec<Point>,
}

/// The first is the house.
pub static SPECIMENS: [LazyLock<Specimen>; 8] = [
    LazyLock::new(|| Specimen::of(house())),
    LazyLock::new(|| Specimen::of(Map::from_grid([40, 20], 0.5, |x, z| x % 9 == 4 && z % 13 > 1).unwrap())),
    LazyLock::new(|| Specimen::of(random(small_with_ways, 0, 1))),
    LazyLock::new(|| Specimen::of(random(RandomLevel::small, 1, 3))),
    LazyLock::new(|| Specimen::of(random(small_with_ways, 2, 1))),
    LazyLock::new(|| Specimen::of(random(|rng| RandomLevel::small_at(rng, 10_000.0), 3, 2))),
    LazyLock::new(|| Specimen::of(random(RandomLevel::long, 4, 2))),
    LazyLock::new(|| Specimen::of(random(RandomLevel::open, 5, 8))),
];

/// Of format 1: the frozen house, and small levels with only the tables that the format had.
pub static OLD_SPECIMENS: [LazyLock<Specimen>; 4] = [
    LazyLock::new(|| {
        Specimen::of_files([
            include_bytes!("../../../../runtime/tests/released/format_1/house.navmap").to_vec(),
            include_bytes!("../../../../runtime/tests/released/format_1/house-zstd.navmap").to_vec(),
        ])
    }),
    LazyLock::new(|| Specimen::in_format_1(&SPECIMENS[1].map)),
    LazyLock::new(|| Specimen::in_format_1(&SPECIMENS[3].map)),
    LazyLock::new(|| Specimen::in_format_1(&SPECIMENS[5].map)),
];

fn house() -> Map {
    let mut options = options(0.2, None, &[0.1]);
    options.agents.push(AgentSpec::walker("walker", 0.1, 1.4, 0.4).drop(3.0).climb(1.2).jump(1.0));
    let mut scene = crate::builder::read(&navbake_scenes::house().to_glb()).unwrap();
    add_ways(&mut scene, [[2.0, 0.0, 4.0], [5.0, 3.0, 12.0]]);
    bake(&scene, &options)
}

fn small_with_ways(rng: &mut Rng) -> RandomLevel {
    let mut level = RandomLevel::small(rng);
    let corners = [0.2, 0.7].map(|share| level.metres(level.min.lerp(level.max, share)));
    add_ways(&mut level.scene, corners);
    level
}

/// A volume between two corners, a floor, and two traversals that join those corners.
fn add_ways(scene: &mut Scene, [min, max]: [Point; 2]) {
    let part = Part { name: "Pond".into(), triangles: cuboid(min, max) };
    scene.areas.push(AreaVolume {
        part,
        area: AREAS[0].into(),
        position: min,
        rotation: [0.0, 0.0, 0.0, 1.0],
    });
    let floor = scene.statics.iter().find(|part| part.name == "Lawn").unwrap_or(&scene.statics[0]);
    scene.ground_areas.insert(floor.name.clone(), AREAS[1].into());
    scene.traversals.push(Traversal::new("ladder", min, max).name("Ladder").both_ways(true).agent("walker"));
    scene.traversals.push(Traversal::new("teleport", max, min).name("Pad").cost(0.5));
}

/// With a floor, and a walker besides the two flyers.
fn random(level: fn(&mut Rng) -> RandomLevel, seed: u64, cell_width: u32) -> Map {
    let mut level = level(&mut Rng::with_seed(seed));
    let floor = cuboid(level.metres(level.min), level.metres(level.max.with_y(level.min.y + 1.5)));
    level.scene.statics[0].triangles.extend(floor);
    let [radius, height, step] = [1.0, 6.0, 2.0].map(|voxels| (voxels * level.voxel_size) as f32);
    // Format 1, which some of these are put into, has no leaps.
    let leap = if level.scene.traversals.is_empty() { 0.0 } else { height };
    let walker = AgentSpec::walker("walker", radius, height, step).cell_width(cell_width);
    level.options.agents.push(walker.drop(2.0 * leap).climb(leap).jump(leap));
    level.bake()
}

impl Specimen {
    fn in_format_1(map: &Map) -> Self {
        let mut tables = tables_of(map).clone();
        tables.grid.facet_starts = Default::default();
        tables.grid.facets = Default::default();
        tables.meshes.fill(Default::default());
        Self::of_files([Compression::None, Compression::Zstd { threads: 1 }].map(|compression| {
            let mut file = Cursor::new(Vec::new());
            tables.write(compression, &mut file).unwrap();
            let mut bytes = file.into_inner();
            bytes[VERSION_OFFSET] = 1;
            crate::frame::reseal(&mut bytes);
            bytes
        }))
    }

    fn of_files(files: [Vec<u8>; 2]) -> Self {
        let map = Map::from_bytes(files[0].clone()).unwrap();
        assert!(map.format_version() == 1 && map.agents().any(|agent| agent.walker.is_some()));
        Self { files, ..Self::of(map) }
    }

    fn of(map: Map) -> Self {
        let (rng, world) = (&mut Rng::with_seed(0), World::new(&map));
        let [min, max] = map.bounds().map(wide);
        let cells: Vec<_> = map.agents().flat_map(|agent| world.walkable_cells(agent.id)).collect();
        let mut spots: Vec<_> =
            (0..60).flat_map(|_| [narrow(rng.within(min, max)), rng.pick(&cells)]).collect();
        spots.extend(map.markers().map(|marker| marker.position));
        spots.extend(map.sectors().map(|sector| sector.inside));
        spots.extend(map.obstacles().flat_map(|baked| baked.bounds));
        let files = [Compression::None, Compression::Zstd { threads: 1 }]
            .map(|compression| bytes_of(&map, compression));
        Self { save: changed(world, &spots).save().unwrap(), map, files, spots }
    }
}

fn changed(mut world: World, spots: &[Point]) -> World {
    let (map, size) = (world.map().clone(), 4.0 * world.map().voxel_size());
    for (baked, &spot) in map.obstacles().step_by(1 + map.obstacles().len() / 5).zip(spots) {
        world.add(PathfindingObstacle::copy_of(&map, baked.id).unwrap().at(spot)).unwrap();
        world.open(baked.id).or_else(|_| world.move_to(baked.id, spot)).unwrap();
    }
    world.carve(PathfindingObstacle::capsule(size, size).at(spots[1])).unwrap();
    world.add(PathfindingObstacle::cuboid([size; 3]).at(spots[3])).unwrap();
    let corners = [[0.0; 3], [size, 0.0, 0.0], [0.0, size, 0.0], [0.0, 0.0, size]];
    world.add(PathfindingObstacle::mesh(&corners, &TETRAHEDRON).unwrap().at(spots[5])).unwrap();
    // A map without areas keeps a save of the first version.
    let mut areas = map.areas();
    if let (Some(moved), Some(removed)) = (areas.next(), areas.next()) {
        world.move_to(moved.id, spots[7]).unwrap();
        world.remove(removed.id).unwrap();
        world.paint(AREAS[2], PathfindingObstacle::sphere(2.0 * size).at(spots[9])).unwrap();
        world.switch_traversal(map.traversal("Ladder").unwrap(), false).unwrap();
        world.remove_traversal(map.traversal("Pad").unwrap()).unwrap();
        world.add_traversal(Traversal::new("lift", spots[1], spots[3]).cost(2.0).agent("walker")).unwrap();
    }
    world
}

/// Two that are baked, and one that is painted.
pub const AREAS: [&str; 3] = ["Pond", "Grass", "Fire"];

pub const TETRAHEDRON: [[u32; 3]; 4] = [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]];
