//! The records that sections hold. All are little-endian and have no padding.
//!
//! Coordinates are in voxels unless a field says metres. A `[u32; 2]` is a run of another table: its
//! first index and one past its last.

use bytemuck::{Pod, Zeroable};

pub use crate::owners::{Gate, StampOwner};

/// Stands for "no sector", "no door" and the like.
pub const NONE: u32 = u32::MAX;

macro_rules! records {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $kind:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Pod, Zeroable)]
        #[repr(C)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $kind,)*
        }
    )*};
}

/// A box of voxels: its least corner, and one past its greatest.
pub type Corners = [[i32; 3]; 2];
/// 8³ voxels: one word for each z, in it one byte for each y, in that one bit for each x.
pub type Brick = [u64; 8];
/// Three corners, in metres.
pub type Triangle = [[f32; 3]; 3];

records! {
    /// What holds for the whole map.
    Settings {
        /// The edge of a voxel, in metres.
        voxel_size: f64,
        /// The metres in one unit of the scene file.
        scale: f64,
        /// Where agents can be.
        bounds: Corners,
        /// Where solids are recorded: the bounds and the margin around them in which a solid affects an agent.
        extent: Corners,
        /// Openings narrower than this many metres separate rooms.
        doorway: f32,
        /// The width in metres to which open space is cut.
        sector_size: f32,
        /// The number of static solid voxels.
        solid_voxels: u64,
        /// Counts the changes to what a bake computes. A rebake keeps blocks only of its own revision.
        bake_revision: u64,
    }

    /// A kind of agent. Lengths are in metres.
    Agent {
        /// In the text table.
        name: [u32; 2],
        /// Its clearance from everything solid.
        radius: f32,
        /// A walker's height. 0 for a flyer, as is all that follows.
        height: f32,
        /// The highest step that it takes.
        step: f32,
        /// The steepest ground that it walks on, in degrees.
        slope: f32,
        /// The width of a square of its lattice, in voxels.
        cell: u32,
    }

    /// One block, or a box of empty blocks inside one region.
    Cell {
        /// The index of its least block: 512 times the region, plus x + 8 y + 64 z inside the region.
        id: u32,
        /// Its size in blocks.
        size: [u8; 3],
        /// 1 if it is a box of empty blocks.
        merged: u8,
        /// The solids in it.
        stamps: [u32; 2],
    }

    /// The voxels of one solid in one block. Brick x + 4 y + 16 z has the bit of that number.
    Stamp {
        /// The bricks that are partly solid, and stored.
        mixed: u64,
        /// The bricks that are wholly solid.
        full: u64,
        /// Where the stored bricks start.
        first_brick: u32,
        /// [`NONE`] for the static geometry, else 4 times an obstacle's index plus 0 for a closed
        /// leaf, 1 for an open leaf or 2 for a prop. See [`StampOwner`].
        owner: u32,
    }

    /// A node that was left out of the static grid.
    Obstacle {
        /// A hash of the name, which is its handle. The table is sorted by it.
        key: u64,
        /// In the text table.
        name: [u32; 2],
        /// 0 for a prop, 1 for a door, 2 for a window.
        kind: u32,
        /// Its origin as exported, in metres.
        position: [f32; 3],
        /// Its orientation as exported, a quaternion.
        rotation: [f32; 4],
        /// Its world-space triangles as exported, and when open.
        triangles: [[u32; 2]; 2],
        /// The voxels that it covers in each of those poses.
        corners: [Corners; 2],
    }

    /// A named point.
    Marker {
        /// In the text table. Markers are sorted by name.
        name: [u32; 2],
        /// In metres.
        position: [f32; 3],
    }

    /// A node of the scene that went into the map.
    Node {
        /// A hash of all that the bake reads from it, but not of its name.
        fingerprint: u64,
        /// In the text table.
        name: [u32; 2],
        /// The voxels that the box around it touches.
        corners: Corners,
        /// 0 for static geometry, 1 for an obstacle, door or window, 2 for a sector volume, 3 for a
        /// bounds volume and 4 for a marker.
        kind: u32,
        /// Zero.
        reserved: u32,
    }

    /// Where one cell's share of a layer starts. It ends where the next cell's starts.
    CellStart {
        /// In the layer's box groups.
        group: u32,
        /// In its pieces.
        piece: u32,
        /// In its contacts.
        contact: u32,
        /// In its gates.
        gate: u32,
    }

    /// Sixteen boxes of free space, relative to their block, laid out to be tested all at once.
    BoxGroup {
        /// Each box's least corner, axis by axis. An unused box has 127.
        min: [[i8; 16]; 3],
        /// One past each box's greatest corner.
        max: [[i8; 16]; 3],
        /// The piece of the cell that each box belongs to.
        piece: [u16; 16],
    }

    /// Boxes of one cell that are connected, lie in one sector and are blocked by the same leaves.
    Piece {
        /// Among the cell's contacts.
        contacts: [u32; 2],
        /// Among the cell's gates: the leaves that block it while they stand.
        gates: [u32; 2],
        /// Its sector, or [`NONE`] in a pocket.
        sector: u32,
        /// Pieces with equal numbers reach each other in the exported state: first with the doors
        /// closed, then for an agent that opens them. [`NONE`] if the piece is blocked.
        components: [u32; 2],
        /// Its volume.
        voxels: u32,
    }

    /// The contact between two pieces.
    PackedContact {
        /// The id of the other piece's cell.
        cell: u32,
        /// The other piece's index in that cell.
        piece: u16,
        /// The area of the contact, saturating.
        area: u16,
        /// The box around the contact, relative to this cell's least block.
        corners: [[u16; 3]; 2],
    }

    /// A room, or a stretch of open space.
    Sector {
        /// Its volume.
        voxels: u64,
        /// In the text table.
        name: [u32; 2],
        /// The box around it.
        corners: Corners,
        /// A voxel well inside it.
        inside: [i32; 3],
        /// The bits of [`sector_flags`].
        flags: u32,
        /// In the table of openings by sector.
        openings: [u32; 2],
    }

    /// Where two sectors meet.
    Opening {
        /// Bit i is set if agent i passes in the exported state, with this opening's door open.
        fits: u32,
        /// The index of the obstacle that closes it, or [`NONE`].
        door: u32,
        /// The two sectors, the lesser first.
        sectors: [u32; 2],
        /// The box around it.
        corners: Corners,
    }

    /// What a saved world says of itself.
    SavedWorld {
        /// The next handle that the world would give out.
        next_handle: u64,
    }

    /// A baked obstacle that is no longer as exported.
    SavedState {
        /// In the text table.
        name: [u32; 2],
        /// 1 if it is open, 2 if it is gone from its place.
        state: u32,
    }

    /// A shape that was added, moved or carved out in play.
    SavedShape {
        /// Its handle.
        handle: u64,
        /// 0 for a box, 1 for a capsule or sphere, 2 for a mesh, 3 for a baked obstacle's mesh.
        kind: u32,
        /// 1 if it is carved out of the static geometry.
        carved: u32,
        /// A box's size, or a capsule's radius and the distance between its centres, in metres.
        size: [f32; 3],
        /// In metres.
        position: [f32; 3],
        /// A quaternion.
        rotation: [f32; 4],
        /// A mesh's triangles, or a baked obstacle's name in the text table.
        source: [u32; 2],
    }
}

/// The bits of [`Sector::flags`].
pub mod sector_flags {
    /// A `sector` volume named it.
    pub const NAMED: u32 = 1;
    /// It is part of the open space that extends to the bounds.
    pub const OUTDOORS: u32 = 2;
    /// It is open space far from any surface, and has no size limit.
    pub const SKY: u32 = 4;
}
