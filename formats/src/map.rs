//! The sections of a `.navmap` file, and of the cache that makes its rebakes faster.

use std::io::{Read, Seek, Write};

use bytes::Bytes;

use crate::container::{FileKind, Reader, Writer, tables};
use crate::records::{
    Agent, Alias, Area, Border, BoxGroup, Brick, Cell, CellStart, ChunkStart, Facet, Gate, LabelWord, Leap,
    LeapLimits, MainRegion, Marker, Node, Obstacle, Opening, PackedBrick, PackedContact, Piece, Polygon,
    Portal, Sector, Settings, Stamp, Traversal, Triangle,
};
use crate::{Checksums, Compression, LoadError, WriteError};

/// The version of the maps that this release writes.
pub const FORMAT_VERSION: u32 = 2;

/// The line ending and the high bit show up a transfer in text mode.
const MAP: FileKind = FileKind { name: "map", magic: *b"\x89NAVMAP\n", version: FORMAT_VERSION };

const CACHE: FileKind = FileKind { name: "cache", magic: *b"\x89NAVKEEP", version: 1 };

tables! {
    /// Source data: the settings and everything that was tagged.
    SceneTables {
        /// Exactly one record.
        1 settings: Settings,
        /// All names, in UTF-8.
        2 text: u8,
        /// The kinds of agent, in the order of their layers.
        3 agents: Agent,
        /// Props, doors and windows.
        4 obstacles: Obstacle,
        /// Their meshes, and those of areas.
        5 triangles: Triangle,
        /// Named points.
        6 markers: Marker,
        /// What the map was baked from, sorted by kind and name.
        7 nodes: Node,
        /// The volumes and floors of areas.
        8 areas: Area,
        /// The traversals that were tagged.
        9 traversals: Traversal,
        /// Lists of names, each in the text table.
        10 names: [u32; 2],
        /// For each agent, how far it leaps. Empty if none does.
        11 leap_limits: LeapLimits,
        /// Where play starts: some of the markers, or one point with an empty name.
        12 starts: Marker,
        /// Second names of obstacles, sorted.
        15 aliases: Alias,
    }
}

tables! {
    /// Source data: the solid voxels, and the directory that finds a block's cell.
    GridTables {
        /// For each region of 8³ blocks, x fastest: twice a page's index, or twice a cell's plus 1.
        16 regions: u32,
        /// For each block of a region: the index of its cell.
        17 pages: [u32; 512],
        /// Sorted by id.
        18 cells: Cell,
        /// The solids of each cell.
        19 stamps: Stamp,
        /// The mixed bricks of each stamp, in a map of version 1.
        20 bricks: Brick,
        /// For each stamp, where its facets start, and one more. Empty in a map without facets.
        21 facet_starts: u32,
        /// What walkers' floors take their heights from.
        22 facets: Facet,
        /// The mixed bricks of each stamp.
        23 packed_bricks: PackedBrick,
        /// The words that packed bricks are made of.
        24 palettes: u64,
        /// For each stamp, where its palette starts. Empty in a map without packed bricks.
        25 palette_starts: u32,
    }
}

tables! {
    /// Derived data: rooms and the openings between them.
    SectorTables {
        /// The sectors.
        32 sectors: Sector,
        /// The openings.
        33 openings: Opening,
        /// The indices of each sector's openings.
        34 openings_by_sector: u32,
    }
}

tables! {
    /// Derived data: the sector of each voxel outside the static geometry.
    LabelTables {
        /// For each cell, where its words start, and one more.
        35 label_starts: u32,
        /// The sectors of each cell, and the boxes that tell them apart.
        36 labels: LabelWord,
    }
}

tables! {
    /// Derived data: where the level is played.
    PlayTables {
        /// One for each agent. Empty in a map of version 1.
        40 main_regions: MainRegion,
    }
}

tables! {
    /// Derived data: free space, cut into boxes.
    LayerTables {
        /// One record for each cell, and one more.
        48 starts: CellStart,
        /// The boxes.
        49 groups: BoxGroup,
        /// The connected pieces.
        50 pieces: Piece,
        /// The contacts between pieces.
        51 contacts: PackedContact,
        /// The leaves that block pieces.
        52 gates: Gate,
    }
}

tables! {
    /// Derived data: a walker's ground as convex polygons, in chunks of 128 by 128 columns.
    MeshTables {
        /// For each chunk that the bounds overlap, x fastest: its index in `starts`, or `NONE` if it has no
        /// ground. It ends early where the rest have none.
        64 chunks: u32,
        /// One record for each chunk with ground, and one more.
        65 starts: ChunkStart,
        /// The polygons, storey by storey from the lowest.
        66 polygons: Polygon,
        /// Their corners, with the polygon on the left.
        67 corners: [u16; 2],
        /// The ways out of them.
        68 portals: Portal,
        /// The leaves that block them.
        69 gates: Gate,
        /// Their borders, sorted by way, line and run.
        70 borders: Border,
        /// For each chunk that the bounds overlap, where its leaps start, and one more. It ends early where the
        /// rest have none.
        71 leap_starts: u32,
        /// The leaps that start in each chunk.
        72 leaps: Leap,
    }
}

/// A whole map.
#[derive(Debug, Clone, Default)]
pub struct MapTables {
    /// The format version that the map was read from. Writing ignores it.
    pub version: u32,
    /// Settings and tagged things.
    pub scene: SceneTables,
    /// Solid voxels.
    pub grid: GridTables,
    /// Rooms.
    pub sectors: SectorTables,
    /// Where they lie.
    pub labels: LabelTables,
    /// Where the level is played.
    pub play: PlayTables,
    /// What a map of version 1 has instead of labels: the space outside the static geometry. This is layer 0.
    pub rooms: LayerTables,
    /// The free space of each agent. These are layers 1 and up.
    pub agents: Vec<LayerTables>,
    /// The mesh of each agent, in the same layers. That of a flyer is empty.
    pub meshes: Vec<MeshTables>,
    /// What the bake left for the next one. It is no part of the map's file.
    pub cache: Option<CacheTables>,
}

impl MapTables {
    /// The most agents that a map holds.
    pub const MAX_AGENTS: usize = 32;

    /// Finds the tables in `bytes`. Raw sections are used in place.
    pub fn read(bytes: Bytes, checksums: Checksums) -> Result<Self, LoadError> {
        Self::read_from(Reader::new(bytes, &MAP, checksums)?)
    }

    /// Verifies a mapped file by reading it from `source`, so that the mapping's pages stay untouched.
    pub fn read_mapped(mapping: Bytes, source: &mut (impl Read + Seek)) -> Result<Self, LoadError> {
        Self::read_from(Reader::verified_from(mapping, &MAP, source)?)
    }

    fn read_from(file: Reader) -> Result<Self, LoadError> {
        let scene = SceneTables::read_from(&file, 0)?;
        if scene.agents.len() > Self::MAX_AGENTS {
            return Err(LoadError::damaged("agents", "are too many"));
        }
        let layers = 1..=scene.agents.len() as u16;
        Ok(Self {
            version: file.version,
            scene,
            grid: GridTables::read_from(&file, 0)?,
            sectors: SectorTables::read_from(&file, 0)?,
            rooms: LayerTables::read_from(&file, 0)?,
            labels: LabelTables::read_from(&file, 0)?,
            play: PlayTables::read_from(&file, 0)?,
            cache: None,
            meshes: layers
                .clone()
                .map(|layer| MeshTables::read_from(&file, layer))
                .collect::<Result<_, _>>()?,
            agents: layers.map(|layer| LayerTables::read_from(&file, layer)).collect::<Result<_, _>>()?,
        })
    }

    /// Writes the map from the start of `out`, and returns its length in bytes.
    pub fn write(&self, compression: Compression, out: &mut (impl Write + Seek)) -> Result<u64, WriteError> {
        let mut file = Writer::default();
        self.scene.add_to(&mut file, 0);
        self.grid.add_to(&mut file, 0);
        self.sectors.add_to(&mut file, 0);
        self.labels.add_to(&mut file, 0);
        self.play.add_to(&mut file, 0);
        self.rooms.add_to(&mut file, 0);
        for (agent, layer) in self.agents.iter().zip(1..) {
            agent.add_to(&mut file, layer);
        }
        for (mesh, layer) in self.meshes.iter().zip(1..) {
            mesh.add_to(&mut file, layer);
        }
        file.finish(&MAP, compression, out)
    }
}

tables! {
    /// Ties a cache to its map.
    CacheKey {
        /// Exactly one record.
        1 key: u64,
    }
}

/// The steps by which a bake found a map's rooms. Only a rebake reads them, and it can do without.
#[derive(Debug, Clone)]
pub struct CacheTables {
    /// The cores that the rooms grew from. This is layer 1.
    pub cores: LayerTables,
    /// The space outside the static geometry, as the cores divided it. This is layer 2.
    pub claims: LayerTables,
}

impl CacheTables {
    /// `None` unless the bytes are a sound cache that was written with this key.
    pub fn read(bytes: Bytes, key: u64) -> Option<Self> {
        let file = Reader::new(bytes, &CACHE, Checksums::Verify).ok()?;
        if *CacheKey::read_from(&file, 0).ok()?.key != [key] {
            return None;
        }
        Some(Self {
            cores: LayerTables::read_from(&file, 1).ok()?,
            claims: LayerTables::read_from(&file, 2).ok()?,
        })
    }

    /// Writes it from the start of `out`, and returns its length in bytes.
    pub fn write(&self, key: u64, out: &mut (impl Write + Seek)) -> Result<u64, WriteError> {
        let key = CacheKey { key: vec![key].into() };
        let mut file = Writer::default();
        key.add_to(&mut file, 0);
        self.cores.add_to(&mut file, 1);
        self.claims.add_to(&mut file, 2);
        file.finish(&CACHE, Compression::None, out)
    }
}
