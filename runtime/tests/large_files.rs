//! Maps that are larger than 32-bit offsets reach.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use navbake_formats::{Compression, MapTables, Table, WriteError};
use navbake_runtime::internals::tables_of;
use navbake_runtime::{Doors, Map, PathRequest, Search, Status, Waypoint, World};

const GIB: usize = 1 << 30;

/// Leaves holes where there are only zeros, to spare the disk.
struct Sparse(File);

impl Write for Sparse {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const ZEROS: &[u8] = &[0; 1 << 16];
        match bytes.starts_with(ZEROS) {
            true => self.0.seek_relative(ZEROS.len() as i64).map(|()| ZEROS.len()),
            false => self.0.write(&bytes[..bytes.len().min(ZEROS.len())]),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Seek for Sparse {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

/// Adds records that nothing points to. Their pages are never written, so they take no memory.
fn pad<T: bytemuck::Pod + Send>(table: &mut Table<T>, bytes: usize) {
    let mut records = bytemuck::zeroed_vec(bytes / size_of::<T>());
    records[..table.len()].copy_from_slice(table);
    *table = records.into();
}

fn house() -> (Map, MapTables) {
    let map = Map::from_bytes(include_bytes!("released/format_1/house.navmap")).unwrap();
    (map.clone(), tables_of(&map).clone())
}

fn paths(map: &Map) -> Vec<Vec<Waypoint>> {
    let (world, mut search) = (World::new(map), Search::new());
    let [from, to] = ["Spawn", "BathroomSpot"].map(|name| map.marker(name).unwrap());
    let path = |agent| {
        assert_eq!(search.run(&world, &PathRequest::new(agent, from, to).doors(Doors::all())), Status::Found);
        search.path().waypoints().to_vec()
    };
    map.agents().map(|agent| agent.id).map(path).collect()
}

#[test]
#[ignore = "reads 5 GiB of zeros twice"]
fn a_map_whose_free_space_lies_past_4_gib_gives_the_same_paths() {
    let (small, mut tables) = house();
    pad(&mut tables.scene.triangles, 3 * GIB / 2);
    pad(&mut tables.grid.bricks, 2 * GIB - 64);
    pad(&mut tables.rooms.groups, 3 * GIB / 2);
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("large.navmap");
    let length = tables.write(Compression::None, &mut Sparse(File::create(&path).unwrap())).unwrap();
    let large = Map::open(&path).map(|map| paths(&map));
    std::fs::remove_file(&path).unwrap();
    assert!(length > 5 * GIB as u64, "{length}");
    assert_eq!(large.unwrap(), paths(&small));
}

#[test]
fn a_section_past_2_gib_is_refused_by_name() {
    let (_, mut tables) = house();
    pad(&mut tables.grid.bricks, 2 * GIB);
    let refusal = tables.write(Compression::None, &mut io::Cursor::new(Vec::new()));
    assert!(matches!(refusal, Err(WriteError::SectionTooLarge { section: "bricks", .. })), "{refusal:?}");
}

/// The resident kilobytes of this process's mapping of a file.
#[cfg(target_os = "linux")]
fn resident_kilobytes(name: &str) -> usize {
    let mappings = std::fs::read_to_string("/proc/self/smaps").unwrap();
    let mut own = mappings.lines().skip_while(|line| !line.ends_with(name));
    own.find_map(|line| line.strip_prefix("Rss:")?.split_whitespace().next()?.parse().ok()).unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn a_verified_map_is_not_left_resident() {
    let (small, mut tables) = house();
    pad(&mut tables.grid.bricks, GIB / 8);
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("resident.navmap");
    tables.write(Compression::None, &mut Sparse(File::create(&path).unwrap())).unwrap();
    let map = Map::open(&path).unwrap();
    assert_eq!(paths(&map), paths(&small));
    let resident = resident_kilobytes("resident.navmap");
    drop(map);
    std::fs::remove_file(&path).unwrap();
    assert!((1..16 << 10).contains(&resident), "{resident} kB of 128 MB");
}
