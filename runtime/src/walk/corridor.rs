//! The polygons that a walker's path goes through, as the portals between them.

use glam::DVec2;

use super::Entry;

/// A portal, as seen from above by a walker who is about to pass it. Left is towards +z when facing +x.
#[derive(Debug, Clone, Copy)]
pub struct Passage {
    /// The left end, then the right one.
    pub ends: [DVec2; 2],
    /// Whether each end is only a corner of the mesh, with no wall at it.
    pub is_open: [bool; 2],
    /// Those of the storey that it lies in.
    pub bases: [i32; 2],
}

#[derive(Default)]
pub struct Corridor {
    pub start: Entry,
    pub passages: Vec<Passage>,
    pub end: Entry,
}
