//! An object that is to blame for a lost route.

use navbake_core::grid::Span;
use navbake_runtime::{DoorState, ObstacleKind, World};

use super::Subject;
use super::changes::{self, Corners, corners_of, diagonal};
use crate::bake::{NodeKind, SourceNode};

#[derive(Clone, PartialEq)]
pub struct Blocker {
    pub name: String,
    pub kind: BlockerKind,
    pub corners: Corners,
    pub span: Span,
    /// What happened to it since the map file was baked.
    pub change: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BlockerKind {
    Static,
    Prop,
    ClosedDoor,
    OpenDoor,
    /// A closed door that opening would not take out of the way.
    StuckDoor,
    ClosedWindow,
    OpenWindow,
}

impl BlockerKind {
    /// As reports have it.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Static => "static",
            Self::Prop => "obstacle",
            Self::ClosedDoor => "closed door",
            Self::OpenDoor => "open door",
            Self::StuckDoor => "door",
            Self::ClosedWindow => "closed window",
            Self::OpenWindow => "open window",
        }
    }
}

impl Blocker {
    /// `None` if the node is no solid, or was removed from this world.
    pub fn of(subject: &Subject, world: &World, node: &SourceNode) -> Option<Self> {
        let map = subject.map;
        let mut corners = corners_of(map, node);
        let kind = match node.kind {
            NodeKind::Static => BlockerKind::Static,
            NodeKind::Obstacle => {
                let id = map.obstacle(node.name).filter(|&id| world.pose(id).is_some())?;
                let obstacle = map.obstacle_info(id)?;
                let is_open = world.door_state(id) == Some(DoorState::Open);
                // The node's box is around both poses of a leaf.
                if !is_open {
                    corners = obstacle.bounds;
                }
                match obstacle.kind {
                    ObstacleKind::Door if is_open => BlockerKind::OpenDoor,
                    ObstacleKind::Door => BlockerKind::ClosedDoor,
                    ObstacleKind::Window if is_open => BlockerKind::OpenWindow,
                    ObstacleKind::Window => BlockerKind::ClosedWindow,
                    _ => BlockerKind::Prop,
                }
            }
            _ => return None,
        };
        let change = changes::of_node(subject.changes, node.key()).map(|change| change.verb);
        Some(Self { name: node.name.to_owned(), kind, corners, span: node.span, change })
    }

    /// Less for likelier culprits: what has just changed, and then what is small. Any room can be left by
    /// a window, so those come last.
    pub fn rank(&self) -> (bool, bool, u32) {
        let size = if self.kind == BlockerKind::ClosedDoor { 0.0 } else { diagonal(self.corners) };
        // The bits of a float that is not negative sort as it does.
        (self.change.is_none(), self.kind == BlockerKind::ClosedWindow, size.to_bits())
    }
}
