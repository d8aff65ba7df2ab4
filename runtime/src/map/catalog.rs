//! The named things in a map: agents, obstacles and markers.

use std::fmt;

use crate::state_hash::{Hashed, StateHasher};

use navbake_core::grid::Span;
use navbake_core::tables::name_key;
use navbake_formats::records;

use super::{Map, Mark, Pose};

/// One of the kinds of agent that a map was baked for. The default is the map's first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentId(pub(crate) u8);

impl AgentId {
    /// Its place in [`Map::agents`], from 0.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A kind of agent.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Agent<'a> {
    /// What queries call it.
    pub id: AgentId,
    /// Its name in the bake.
    pub name: &'a str,
    /// Its clearance from everything solid, in metres.
    pub radius: f32,
    /// `None` if it flies.
    pub walker: Option<Walker>,
}

/// The measures of an agent that walks. Its position is that of its feet.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Walker {
    /// From its feet to its head, in metres.
    pub height: f32,
    /// The highest step that it takes, in metres. Its body is a cylinder from there to its head.
    pub step: f32,
    /// The steepest ground that it walks on, in degrees.
    pub slope: f32,
    /// The width of its cells, in metres.
    pub cell_size: f32,
    /// The deepest drop that was looked for, in metres. 0 if none was.
    pub drop: f32,
    /// The highest ledge to climb onto that was looked for, in metres.
    pub climb: f32,
    /// The widest gap to jump that was looked for, in metres.
    pub jump: f32,
}

/// The handle of an obstacle, a door, a window, a hole or a shape of an area.
///
/// A world never gives out the same handle twice. A baked obstacle's handle follows from its name, so it
/// is the same in every world, after a rebake and in every release. Any other means something only in the
/// world that gave it out, and in that world's clones and saves. Another world takes it as stale, unless that gave
/// the same number to the same shape in the same place. It cannot tell once the handle has been through
/// [`Self::to_bits`], or if it has its own shape from a save.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObstacleId(pub(crate) u64, pub(crate) Mark);

impl fmt::Debug for ObstacleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ObstacleId").field(&self.0).finish()
    }
}

impl ObstacleId {
    /// The handle as a number, for a save game or a network message.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The inverse of [`Self::to_bits`]. A number that names nothing acts as a stale handle.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits, Mark::UNKNOWN)
    }
}

/// How a baked obstacle was tagged.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ObstacleKind {
    /// It can be moved, copied and removed.
    Prop,
    /// It can be opened, closed, copied and removed.
    Door,
    /// Like a door, but [`Doors::all`](crate::Doors::all) leaves it shut.
    Window,
}

impl ObstacleKind {
    #[inline]
    pub(crate) fn of(record: &records::Obstacle) -> Self {
        // The format fixes these numbers.
        match record.kind {
            1 => Self::Door,
            2 => Self::Window,
            _ => Self::Prop,
        }
    }
}

/// A node that was tagged `obstacle`, `door` or `window`.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct BakedObstacle<'a> {
    /// Its handle in every world on this map.
    pub id: ObstacleId,
    /// Its node's name, without the tag.
    pub name: &'a str,
    /// Its tag.
    pub kind: ObstacleKind,
    /// Its node's origin and orientation, as exported.
    pub pose: Pose,
    /// The least and the greatest corner of the voxels that it covers as exported, in metres.
    pub bounds: [[f32; 3]; 2],
}

/// A named point.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Marker<'a> {
    /// Its node's name.
    pub name: &'a str,
    /// In metres.
    pub position: [f32; 3],
}

impl Map {
    /// The kinds of agent that the map was baked for. There is at least one.
    pub fn agents(&self) -> impl ExactSizeIterator<Item = Agent<'_>> {
        self.tables().scene.agents.iter().enumerate().map(|(index, agent)| Agent {
            id: AgentId(index as u8),
            name: self.text(agent.name),
            radius: agent.radius,
            walker: (agent.height != 0.0).then(|| Walker {
                height: agent.height,
                step: agent.step,
                slope: agent.slope,
                cell_size: (f64::from(agent.cell) * self.layout().voxel_size) as f32,
                drop: self.leap_limits(index).drop,
                climb: self.leap_limits(index).climb,
                jump: self.leap_limits(index).jump,
            }),
        })
    }

    /// The agent with this name.
    pub fn agent(&self, name: &str) -> Option<AgentId> {
        self.agents().find(|agent| agent.name == name).map(|agent| agent.id)
    }

    /// The props, doors and windows that every world starts with, in the order of their handles.
    pub fn obstacles(&self) -> impl ExactSizeIterator<Item = BakedObstacle<'_>> {
        self.tables().scene.obstacles.iter().map(|record| self.describe(record))
    }

    /// The handle of the prop, door or window with this name.
    ///
    /// One that is named after its copy of a prefab also answers to the name that it has within that.
    pub fn obstacle(&self, name: &str) -> Option<ObstacleId> {
        let id = ObstacleId::from_bits(name_key(name));
        // Another name can have the same hash.
        if self.obstacle_info(id).is_some_and(|found| found.name == name) {
            return Some(id);
        }
        let aliases = &self.tables().scene.aliases;
        let index = aliases.binary_search_by(|alias| self.text(alias.name).cmp(name)).ok()?;
        self.obstacle_info(ObstacleId::from_bits(aliases[index].key)).map(|found| found.id)
    }

    /// The baked obstacle with this handle.
    pub fn obstacle_info(&self, id: ObstacleId) -> Option<BakedObstacle<'_>> {
        self.obstacle_record(id).map(|(_, record)| self.describe(record))
    }

    /// The named points, sorted by name.
    pub fn markers(&self) -> impl ExactSizeIterator<Item = Marker<'_>> {
        let markers = self.tables().scene.markers.iter();
        markers.map(|marker| Marker { name: self.text(marker.name), position: marker.position })
    }

    /// The position of the marker with this name.
    pub fn marker(&self, name: &str) -> Option<[f32; 3]> {
        let markers = &self.tables().scene.markers;
        let index = markers.binary_search_by(|marker| self.text(marker.name).cmp(name)).ok()?;
        Some(markers[index].position)
    }

    pub(crate) fn leap_limits(&self, agent: usize) -> records::LeapLimits {
        self.tables().scene.leap_limits.get(agent).copied().unwrap_or_default()
    }

    pub(crate) fn obstacle_record(&self, id: ObstacleId) -> Option<(usize, &records::Obstacle)> {
        let obstacles = &self.tables().scene.obstacles;
        let index = obstacles.binary_search_by_key(&id.0, |record| record.key).ok()?;
        Some((index, &obstacles[index]))
    }

    pub(crate) fn obstacle_id(&self, index: u32) -> Option<ObstacleId> {
        self.tables().scene.obstacles.get(index as usize).map(|record| ObstacleId::from_bits(record.key))
    }

    fn describe(&self, record: &records::Obstacle) -> BakedObstacle<'_> {
        BakedObstacle {
            id: ObstacleId::from_bits(record.key),
            name: self.text(record.name),
            kind: ObstacleKind::of(record),
            pose: Pose { position: record.position, rotation: record.rotation },
            bounds: self.layout().span_to_metres(Span::from_corners(record.corners[0])),
        }
    }
}

impl Hashed for ObstacleId {
    fn feed(&self, hasher: &mut StateHasher) {
        hasher.add(&self.to_bits());
    }
}
