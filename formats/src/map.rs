//! The sections of a `.navmap` file.

use std::io::{Seek, Write};

use bytes::Bytes;

use crate::container::{FileKind, Reader, Writer, tables};
use crate::records::{
    Agent, Border, BoxGroup, Brick, Cell, CellStart, ChunkStart, Facet, Gate, Marker, Node, Obstacle,
    Opening, PackedContact, Piece, Polygon, Portal, Sector, Settings, Stamp, Triangle,
};
use crate::{Checksums, Compression, LoadError, WriteError};

/// The version of the maps that this release writes.
pub const FORMAT_VERSION: u32 = 2;

/// The line ending and the high bit show up a transfer in text mode.
const MAP: FileKind = FileKind { name: "map", magic: *b"\x89NAVMAP\n", version: FORMAT_VERSION };

/// The layer of [`MapTables::cores`].
const CORES: u16 = u16::MAX;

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
        /// Their meshes.
        5 triangles: Triangle,
        /// Named points.
        6 markers: Marker,
        /// What the map was baked from, sorted by kind and name.
        7 nodes: Node,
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
        /// The mixed bricks of each stamp.
        20 bricks: Brick,
        /// For each stamp, where its facets start, and one more. Empty in a map without facets.
        21 facet_starts: u32,
        /// What walkers' floors take their heights from.
        22 facets: Facet,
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
    /// The space outside the static geometry, labelled with sectors. This is layer 0.
    pub rooms: LayerTables,
    /// The cores that the rooms grew from, which only a rebake reads. This is layer 65,535.
    pub cores: LayerTables,
    /// The free space of each agent. These are layers 1 and up.
    pub agents: Vec<LayerTables>,
    /// The mesh of each agent, in the same layers. That of a flyer is empty.
    pub meshes: Vec<MeshTables>,
}

impl MapTables {
    /// The most agents that a map holds.
    pub const MAX_AGENTS: usize = 32;

    /// Finds the tables in `bytes`. Raw sections are used in place.
    pub fn read(bytes: Bytes, checksums: Checksums) -> Result<Self, LoadError> {
        let file = Reader::new(bytes, &MAP, checksums)?;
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
            cores: LayerTables::read_from(&file, CORES)?,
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
        self.rooms.add_to(&mut file, 0);
        for (agent, layer) in self.agents.iter().zip(1..) {
            agent.add_to(&mut file, layer);
        }
        for (mesh, layer) in self.meshes.iter().zip(1..) {
            mesh.add_to(&mut file, layer);
        }
        self.cores.add_to(&mut file, CORES);
        file.finish(&MAP, compression, out)
    }
}
