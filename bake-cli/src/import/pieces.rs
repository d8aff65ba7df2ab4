//! What a node adds to a group: its mesh, or a shape that it collides with.

use std::sync::Arc;

use super::shapes::Shape;

#[derive(Clone)]
pub struct Piece {
    /// It is given in this node's space.
    pub node: usize,
    pub form: Form,
    /// False for a mesh that is only known to be drawn.
    pub is_collider: bool,
    /// The door that it moves with, if it is no descendant of that.
    pub follows: Option<usize>,
}

#[derive(Clone, PartialEq)]
pub enum Form {
    /// The node's own mesh.
    Own,
    Shape(Shape),
    Meshes {
        drawings: Arc<[Drawing]>,
        is_hull: bool,
    },
}

/// One mesh of a collider.
#[derive(Clone, Copy, PartialEq)]
pub struct Drawing {
    pub mesh: usize,
    /// If the collider is made of a tree of nodes: its root, and the node that has this mesh.
    pub tree: Option<[usize; 2]>,
}

impl Form {
    pub fn hull_of(node: usize, mesh: usize) -> Self {
        Self::Meshes { drawings: [Drawing { mesh, tree: Some([node; 2]) }].into(), is_hull: true }
    }
}

impl Drawing {
    /// The node whose instances multiply it, on top of those of the piece's own node.
    pub fn other_node(&self, piece: &Piece) -> Option<usize> {
        self.tree.map(|[_, node]| node).filter(|&node| node != piece.node)
    }
}
