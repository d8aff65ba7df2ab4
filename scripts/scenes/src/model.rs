//! A scene that can be edited by node name and written as a GLB file.

use crate::{Node, Point, Triangle, glb};

/// A glTF scene.
///
/// Look-ups take a node's whole name, tag suffix included, and find the first match at any depth.
#[derive(Debug, Clone, Default)]
pub struct Model {
    roots: Vec<Node>,
}

impl Model {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a top-level node.
    pub fn add(&mut self, node: Node) -> &mut Self {
        self.roots.push(node);
        self
    }

    /// The top-level nodes.
    pub fn nodes(&self) -> &[Node] {
        &self.roots
    }

    /// The node of that name.
    pub fn node(&self, name: &str) -> Option<&Node> {
        find(&self.roots, name)
    }

    /// The node of that name, to be changed.
    pub fn node_mut(&mut self, name: &str) -> Option<&mut Node> {
        find_mut(&mut self.roots, name)
    }

    /// Sets a node's translation.
    ///
    /// # Panics
    /// If no node has that name.
    #[track_caller]
    pub fn move_to(&mut self, name: &str, translation: Point) {
        let Some(node) = self.node_mut(name) else { panic!("no node is named {name:?}") };
        node.translation = translation;
    }

    /// Takes a node and its children out of the scene.
    ///
    /// # Panics
    /// If no node has that name.
    #[track_caller]
    pub fn remove(&mut self, name: &str) -> Node {
        let Some(node) = take(&mut self.roots, name) else { panic!("no node is named {name:?}") };
        node
    }

    /// Every triangle in world space, whatever its tag.
    pub fn triangles(&self) -> Vec<Triangle> {
        self.roots.iter().flat_map(Node::triangles).collect()
    }

    /// The number of triangles, counting a shared mesh once for each use.
    pub fn triangle_count(&self) -> usize {
        self.roots.iter().map(Node::triangle_count).sum()
    }

    /// The scene as a binary glTF file.
    ///
    /// # Panics
    /// If the file would pass the format's limit of 4 GiB.
    pub fn to_glb(&self) -> Vec<u8> {
        glb::write(&self.roots)
    }
}

impl Extend<Node> for Model {
    fn extend<I: IntoIterator<Item = Node>>(&mut self, nodes: I) {
        self.roots.extend(nodes);
    }
}

impl FromIterator<Node> for Model {
    fn from_iter<I: IntoIterator<Item = Node>>(nodes: I) -> Self {
        Self { roots: nodes.into_iter().collect() }
    }
}

fn find<'a>(nodes: &'a [Node], name: &str) -> Option<&'a Node> {
    nodes.iter().find_map(|node| if node.name == name { Some(node) } else { find(&node.children, name) })
}

fn find_mut<'a>(nodes: &'a mut [Node], name: &str) -> Option<&'a mut Node> {
    nodes
        .iter_mut()
        .find_map(|node| if node.name == name { Some(node) } else { find_mut(&mut node.children, name) })
}

fn take(nodes: &mut Vec<Node>, name: &str) -> Option<Node> {
    (0..nodes.len()).find_map(|index| {
        if nodes[index].name == name {
            Some(nodes.remove(index))
        } else {
            take(&mut nodes[index].children, name)
        }
    })
}
