//! The records that sections hold. All are little-endian and have no padding.
//!
//! Coordinates are in voxels unless a field says metres. A `[u32; 2]` is a run of another table: its
//! first index and one past its last.

use bytemuck::{Pod, Zeroable};

pub use crate::labels::{LabelWord, Labelling};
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
/// A brick whose words are kept in a palette: the index of each.
pub type PackedBrick = [u16; 8];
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
        /// Where the stored bricks start. Equal runs of packed bricks are shared.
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

    /// A second name that an obstacle answers to.
    Alias {
        /// The obstacle's handle.
        key: u64,
        /// In the text table.
        name: [u32; 2],
    }

    /// A volume or a floor that belongs to an area.
    Area {
        /// A hash of the node's name, which is its handle. The table is sorted by it.
        key: u64,
        /// The node's name, in the text table.
        name: [u32; 2],
        /// The area's name, in the text table.
        area: [u32; 2],
        /// Its world-space triangles.
        triangles: [u32; 2],
        /// Its origin as exported, in metres.
        position: [f32; 3],
        /// Its orientation as exported, a quaternion.
        rotation: [f32; 4],
        /// 1 if the area is the ground on the triangles, and 0 if it is the space within them.
        on_floor: u32,
    }

    /// A way between two points that the game animates, in a map or in a saved world.
    Traversal {
        /// Its handle: in a map, a hash of its name. The table is sorted by it.
        key: u64,
        /// In the text table.
        name: [u32; 2],
        /// In the text table.
        kind: [u32; 2],
        /// The agents that may use it, in the table of names. If there are none, all may.
        agents: [u32; 2],
        /// Its start, in metres.
        from: [f32; 3],
        /// Its end, in metres.
        to: [f32; 3],
        /// What taking it costs, in metres. It counts only with [`traversal_flags::HAS_COST`].
        cost: f32,
        /// The bits of [`traversal_flags`].
        flags: u32,
    }

    /// How far a walker leaps, in metres. 0 means that it does not.
    LeapLimits {
        /// The deepest drop.
        drop: f32,
        /// The highest ledge that it climbs onto.
        climb: f32,
        /// The widest gap, from edge to edge.
        jump: f32,
    }

    /// A drop, a climb or a jump that was found for a walker. It works one way.
    Leap {
        /// Its start and its end, in metres. Both are on the floor, where the walker fits.
        ends: [[f32; 3]; 2],
        /// The heights at which their bands start.
        bases: [i32; 2],
        /// The polygon of its chunk that holds its start.
        polygon: u32,
        /// 0 for a drop, 1 for a climb, 2 for a jump.
        kind: u32,
    }

    /// A named point.
    Marker {
        /// In the text table. Markers are sorted by name.
        name: [u32; 2],
        /// In metres.
        position: [f32; 3],
    }

    /// The connected space in which one agent plays.
    MainRegion {
        /// 1, or 0 if the agent fits nowhere.
        exists: u32,
        /// A point of it at which the agent fits, in metres.
        position: [f32; 3],
        /// The index of the start that chose it, or [`NONE`] if the bake did.
        start: u32,
        /// The square metres of floor in it, and in all the space that could be played in.
        floor: [f32; 2],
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
        /// bounds volume, 4 for a marker, 5 for an area and 6 for a traversal.
        kind: u32,
        /// Zero.
        reserved: u32,
    }

    /// Where one cell's share of a layer starts. It ends where the next cell's starts.
    CellStart {
        /// In the layer's box groups, apart from the bit [`CellStart::WHOLE_BLOCK`].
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

    /// A triangle that could be a floor, as one block sees it. It is relative to that block.
    Facet {
        /// The height of its plane at x = 0, z = 0.
        height: f32,
        /// The gradient of its plane along x and along z.
        slope: [f32; 2],
        /// Its three edges as seen from above: the x of each one's inward normal in 16,384ths, then each z,
        /// then how far the block's middle lies inside each, in 256ths of a voxel.
        edges: [[i16; 3]; 3],
        /// The least and the greatest height of the triangle, in 256ths of a voxel.
        heights: [i16; 2],
        /// The x and z of the least column that it may touch, and one past those of the greatest.
        columns: [[u8; 2]; 2],
        /// The bits of [`facet_flags`].
        flags: u16,
    }

    /// Where one chunk's share of a mesh starts. It ends where the next chunk's starts.
    ChunkStart {
        /// In the mesh's polygons.
        polygon: u32,
        /// In its corners.
        corner: u32,
        /// In its portals.
        portal: u32,
        /// In its gates.
        gate: u32,
        /// In its borders.
        border: u32,
    }

    /// A convex part of a walker's ground, as seen from above.
    Polygon {
        /// Among the chunk's corners. Each is an x and a z in 256ths of a voxel, relative to the chunk.
        corners: [u32; 2],
        /// Among the chunk's portals.
        portals: [u32; 2],
        /// Among the chunk's gates: the leaves that block it while they stand.
        gates: [u32; 2],
        /// The least and the greatest height at which a band of its storey starts.
        bases: [i32; 2],
        /// The x and z of the least and of the greatest column of the chunk that it touches.
        columns: [[u8; 2]; 2],
    }

    /// A stretch of a polygon's edge that leads into another.
    Portal {
        /// Its left end for a walker who leaves by it, taking x to the right and z upwards. Like a corner.
        left: [u16; 2],
        /// Its other end.
        right: [u16; 2],
        /// The index of the other polygon in its chunk.
        to: u32,
        /// The bits of [`portal_flags`].
        flags: u32,
    }

    /// A stretch of a polygon's edge along an axis, beyond which there may be more ground.
    Border {
        /// The index of the polygon in its chunk.
        polygon: u32,
        /// The height at which the bands along it start.
        base: i32,
        /// Where it starts and ends, in the units of a corner.
        run: [u16; 2],
        /// Where it lies on the other axis.
        line: u16,
        /// The way out through it: 0 for +x, 1 for +z, 2 for -x and 3 for -z.
        way: u8,
        /// Bit 0 is set if it starts in the open and not at a wall, and bit 1 if it ends so.
        open_ends: u8,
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

    /// A baked obstacle, area or traversal that is no longer as exported.
    SavedState {
        /// In the text table.
        name: [u32; 2],
        /// 1 if it is open, 2 if it is gone from its place, or one of [`saved_states`].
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

    /// An area that was painted in play, or a baked one that was moved.
    SavedArea {
        /// For a baked one, only its handle, its pose and its node's name count.
        shape: SavedShape,
        /// The area's name, in the text table.
        area: [u32; 2],
    }
}

impl CellStart {
    /// Set in [`Self::group`] if the cell is one box that fills its block. No group is stored for that.
    pub const WHOLE_BLOCK: u32 = 1 << 31;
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

/// The bits of [`Traversal::flags`].
pub mod traversal_flags {
    /// It also leads from its end to its start.
    pub const BOTH_WAYS: u32 = 1;
    /// It has a cost of its own. Otherwise that is the distance between its ends.
    pub const HAS_COST: u32 = 2;
    /// It is switched off. Only a saved world has this.
    pub const OFF: u32 = 4;
}

/// The values of [`SavedState::state`] that tell of a baked area or traversal, and not of an obstacle.
pub mod saved_states {
    /// The area of the node with this name was removed.
    pub const AREA_GONE: u32 = 3;
    /// The traversal was switched off.
    pub const TRAVERSAL_OFF: u32 = 4;
    /// The traversal was removed.
    pub const TRAVERSAL_GONE: u32 = 5;
}

/// The bits of [`Facet::flags`].
pub mod facet_flags {
    /// Its mesh is tagged `nofloor`.
    pub const NO_FLOOR: u16 = 1;
}

/// The bits of [`Portal::flags`].
pub mod portal_flags {
    /// For a portal across a border, the bits that hold [`Border::way`](super::Border::way).
    pub const WAY: u32 = 3;
    /// It crosses a border. The other polygon then starts twice the inset farther on.
    pub const BORDER: u32 = 4;
    /// The other polygon is in the next chunk that way.
    pub const LEAVES_CHUNK: u32 = 8;
    /// Its left end is in the open, not at a wall.
    pub const LEFT_OPEN: u32 = 16;
    /// Its right end is.
    pub const RIGHT_OPEN: u32 = 32;
    /// The other polygon is in the same chunk, and has no other portal.
    pub const DEAD_END: u32 = 64;

    /// It crosses a sliver between two areas. No map stores such a portal.
    pub const SEAM: u32 = 128;
    /// For a seam, the bits from here up hold the index of two corners: the left and the right end of its far side.
    pub const FAR_SIDE_SHIFT: u32 = 8;

    /// The bits for its two ends.
    pub fn open_ends(left: bool, right: bool) -> u32 {
        u32::from(left) * LEFT_OPEN + u32::from(right) * RIGHT_OPEN
    }
}
