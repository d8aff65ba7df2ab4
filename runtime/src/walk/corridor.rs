//! The polygons that a walker's path goes through, as the portals between them.

use glam::{DVec2, IVec2};
use navbake_core::grid::Layout;
use navbake_core::mesh::{ChunkView, UNITS, inset_of};
use navbake_formats::records::{Portal, portal_flags};

use super::{Entry, WAYS, unpacked};

/// A portal, as seen from above by a walker who is about to pass it. Left is towards +z when facing +x.
#[derive(Debug, Clone, Copy)]
pub struct Passage {
    /// The left end, then the right one.
    pub ends: [DVec2; 2],
    /// Whether each end is only a corner of the mesh, with no wall at it.
    pub is_open: [bool; 2],
    /// A polygon that it is an edge of, and the bases of that one's storey.
    pub chunk: IVec2,
    pub polygon: u32,
    pub bases: [i32; 2],
}

impl Passage {
    /// A portal between the polygons of two entries. It is one of `chunk`. One across a border or a seam has a far side too.
    #[inline(always)]
    pub fn through(
        layout: &Layout,
        chunk: &ChunkView,
        portal: &Portal,
        near: Entry,
        far: Entry,
    ) -> (Self, Option<Self>) {
        let ends = [portal.left, portal.right].map(|end| unpacked(near.chunk, end));
        let is_open =
            [portal_flags::LEFT_OPEN, portal_flags::RIGHT_OPEN].map(|flag| portal.flags & flag != 0);
        let side = |ends, Entry { chunk, polygon, bases, .. }| Self { ends, is_open, chunk, polygon, bases };
        let beyond = (portal.flags & portal_flags::BORDER != 0).then(|| {
            let gap = 2.0 * f64::from(inset_of(layout)) / f64::from(UNITS);
            let across = WAYS[(portal.flags & portal_flags::WAY) as usize].as_dvec2() * gap;
            side(ends.map(|end| end + across), far)
        });
        let over_seam = || Some(side(chunk.far_side(portal)?.map(|end| unpacked(near.chunk, end)), far));
        (side(ends, near), beyond.or_else(over_seam))
    }

    #[inline]
    pub fn entry_at(&self, point: DVec2) -> Entry {
        Entry { chunk: self.chunk, polygon: self.polygon, point, bases: self.bases }
    }
}

/// A point at which the line passes from one rate to another.
#[derive(Debug, Clone, Copy)]
pub struct Crossing {
    /// How many passages come before it.
    pub passages: usize,
    /// On its near side and on its far side.
    pub ends: [Entry; 2],
    /// That of the stretch before it.
    pub rate: f32,
}

#[derive(Default)]
pub struct Corridor {
    pub start: Entry,
    pub passages: Vec<Passage>,
    pub crossings: Vec<Crossing>,
    pub end: Entry,
    /// That of the stretch after the last crossing.
    pub last_rate: f32,
}

impl Corridor {
    /// Leaves one that goes nowhere.
    pub fn clear(&mut self, start: Entry) {
        self.passages.clear();
        self.crossings.clear();
        self.start = start;
        self.end = start;
        self.last_rate = 1.0;
    }
}
