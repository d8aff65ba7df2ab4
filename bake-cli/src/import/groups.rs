//! The nodes that belong together.

use super::pieces::Piece;
use super::properties::{Opening, Passage};
use super::tags::{Tag, TagFamily};

/// A tagged node with the descendants that belong to it, or one node of static geometry.
///
/// `nofloor` is handed down but gathers nothing, so tagging a parent renames none of its children.
pub struct Group {
    pub root: usize,
    pub tag: Option<Tag>,
    /// The node that has the tag. That is the root, unless `nofloor` was handed down.
    pub tagged_node: usize,
    /// Nobody asked for this group, so it is no mistake if it is empty.
    pub is_implied: bool,
    /// Not yet unique.
    pub name: String,
    /// What an obstacle is better known as. If it gets this name, it answers to the other too.
    pub better_name: Option<String>,
    pub pieces: Vec<Piece>,
    pub opening: Opening,
    /// The animated ancestors that open it, though they carry more than it.
    pub hinges: Vec<usize>,
    /// That of a volume, or of the ground on static geometry or a prop.
    pub area: Option<String>,
    /// What an end says of its traversal.
    pub passage: Passage,
}

impl Group {
    pub fn new(root: usize, tag: Option<Tag>, name: String) -> Self {
        Self {
            root,
            tag,
            tagged_node: root,
            is_implied: false,
            name,
            better_name: None,
            pieces: Vec::new(),
            opening: Opening::default(),
            hinges: Vec::new(),
            area: None,
            passage: Passage::default(),
        }
    }

    pub fn is_solid(&self) -> bool {
        self.tag.is_none_or(Tag::is_solid)
    }

    pub fn has_only_colliders(&self) -> bool {
        !self.pieces.is_empty() && self.pieces.iter().all(|piece| piece.is_collider)
    }

    /// Leaves the group as if it had never been.
    pub fn give_up(&mut self) -> Vec<Piece> {
        self.tag = None;
        std::mem::take(&mut self.pieces)
    }

    /// Takes pieces from elsewhere in the tree of nodes.
    pub fn adopt(&mut self, pieces: Vec<Piece>) {
        self.pieces.extend(pieces.into_iter().map(|piece| Piece { follows: Some(self.root), ..piece }));
    }
}
