//! Values

/// In place of a length, a speed or a cost, where a member allows it: navbake's default, whatever the game's units.
pub const NB_AUTO: f32 = -1.0;

/// 0 is false, and all else true. navbake gives 0 or 1.
pub type NbBool = i32;

/// The start of a struct of options. Leave it as its init function wrote it.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct NbHeader {
    /// The size of the struct in the program.
    pub size: i32,
    /// Shows that it was initialized.
    pub cookie: u32,
}

/// A point or a vector. A walker's position is that of its feet, and a flyer's that of its centre.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[allow(missing_docs)]
pub struct NbVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A rotation, as a quaternion of any length but 0. No rotation is {0, 0, 0, 1}.
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq)]
#[allow(missing_docs)]
pub struct NbQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// Where something stands and how it is turned.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[allow(missing_docs)]
pub struct NbPose {
    pub position: NbVec3,
    pub rotation: NbQuat,
}

/// A box along the axes, by its least and its greatest corner.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[allow(missing_docs)]
pub struct NbBox {
    pub min: NbVec3,
    pub max: NbVec3,
}

/// Triangles, as they lie in the game's own buffers. They may face either way.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbMesh {
    /// The first vertex's position: three floats.
    pub vertices: *const std::ffi::c_void,
    /// Three for each triangle.
    pub indices: *const std::ffi::c_void,
    /// The number of vertices.
    pub vertex_count: i32,
    /// The bytes from one vertex to the next, 12 or more. By default 12.
    pub vertex_stride: i32,
    /// The number of indices.
    pub index_count: i32,
    /// The bytes of an index, 2 or 4. By default 4.
    pub index_size: i32,
}

impl Default for NbQuat {
    fn default() -> Self {
        Self { x: 0.0, y: 0.0, z: 0.0, w: 1.0 }
    }
}

impl Default for NbMesh {
    fn default() -> Self {
        let null = std::ptr::null();
        Self {
            vertices: null,
            indices: null,
            vertex_count: 0,
            vertex_stride: 12,
            index_count: 0,
            index_size: 4,
        }
    }
}

impl From<[f32; 3]> for NbVec3 {
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<NbVec3> for [f32; 3] {
    fn from(vector: NbVec3) -> Self {
        [vector.x, vector.y, vector.z]
    }
}
