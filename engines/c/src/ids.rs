//! Ids

// The members of ids need no words of their own.
#![allow(missing_docs)]

/// A baked level. It never changes, and any number of worlds share it.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NbMap {
    pub id: u64,
}

/// One match on a map: its doors, obstacles, areas and traversals.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NbWorld {
    pub id: u64,
}

/// Changes to a world that are being worked out on the side.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NbBatch {
    pub id: u64,
}

/// The doors, costs and traversals that an agent goes by.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NbFilter {
    pub id: u64,
}

/// One search for a path or for cover, and its memory.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NbSearch {
    pub id: u64,
}

/// What a search has found.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NbPath {
    pub id: u64,
}

/// The distances from the nearest of some sources.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NbField {
    pub id: u64,
}

/// Bots that find their ways and avoid each other.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NbCrowd {
    pub id: u64,
}

/// A part of a crowd's tick that the game's threads can share.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NbWork {
    pub id: u64,
}

/// The meshes, markers and agents of a level that is to be baked.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NbScene {
    pub id: u64,
}

/// One of the kinds of agent that a map was baked for. `number` is its place in their list, from 0.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NbAgent {
    pub map: NbMap,
    pub number: u64,
}

/// A room, or a stretch of open space. `number` is its place in their list, from 0. A rebake can change that.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NbSector {
    pub map: NbMap,
    pub number: u64,
}

/// A prop, a door, a window, a hole or a shape of an area.
///
/// `number` is what to put in a save game or a network message. To name the same thing in a copy of the world, or
/// in one that was restored from a save, put that in `world`.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NbObstacle {
    pub world: NbWorld,
    pub number: u64,
}

/// A ladder, a lift or a teleport. All the drops that navbake finds share one id, and so do the climbs and the
/// jumps. `number` is like an obstacle's.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NbTraversal {
    pub world: NbWorld,
    pub number: u64,
}

/// One of a crowd.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NbBot {
    pub crowd: NbCrowd,
    pub number: u64,
}
