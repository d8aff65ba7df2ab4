//! The node tree, checked to be one, with each node's place in the world.

use glam::{DAffine3, DMat4, DQuat, DVec3};

use super::document::{Document, Node, lookup};
use super::error::malformed;
use super::{ImportError, limits};

pub struct Hierarchy<'a> {
    parents: Vec<Option<usize>>,
    /// From scene units to metres.
    root: DAffine3,
    /// Of every node, since a joint may lie outside the scene.
    world: Vec<DAffine3>,
    names: Vec<&'a str>,
    scene_nodes: Vec<usize>,
}

impl<'a> Hierarchy<'a> {
    pub fn new(document: &'a Document, metres_per_unit: f64) -> Result<Self, ImportError> {
        let parents = find_parents(document)?;
        let order = parents_first(document, &parents)?;
        let root = DAffine3::from_scale(DVec3::splat(metres_per_unit));
        let mut world = vec![root; parents.len()];
        let mut names = vec!["unnamed"; parents.len()];
        for &node in &order {
            let (outer, outer_name) =
                parents[node].map_or((root, "unnamed"), |parent| (world[parent], names[parent]));
            world[node] = outer * local_transform(&document.nodes[node]);
            names[node] = document.name_of(node).unwrap_or(outer_name);
        }
        let scene_nodes = keep_scene_nodes(document, &parents, order)?;
        Ok(Self { parents, root, world, names, scene_nodes })
    }

    /// The nodes of the scene that is read, each after its parent.
    pub fn scene_nodes(&self) -> &[usize] {
        &self.scene_nodes
    }

    pub fn parent(&self, node: usize) -> Option<usize> {
        self.parents[node]
    }

    /// `node`, then its parent, and so on up to its root.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.parents[node])
    }

    /// The node's name, else its mesh's, else its nearest named ancestor's.
    pub fn name_of(&self, node: usize) -> &'a str {
        self.names[node]
    }

    /// From the node's space to the world, in metres, as exported.
    pub fn world(&self, node: usize) -> DAffine3 {
        self.world[node]
    }

    /// As [`Self::world`], with other transforms from each node to its parent.
    pub fn world_with(&self, node: usize, local_of: impl Fn(usize) -> DAffine3) -> DAffine3 {
        self.root * self.lineage(node).fold(DAffine3::IDENTITY, |inner, outer| local_of(outer) * inner)
    }
}

/// From the node's space to its parent's.
pub fn local_transform(node: &Node) -> DAffine3 {
    match &node.matrix {
        Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(matrix)),
        None => {
            let (scale, rotation, translation) = scale_rotation_translation(node);
            DAffine3::from_scale_rotation_translation(scale, rotation, translation)
        }
    }
}

/// The parts of [`local_transform`] that an animation can replace.
pub fn scale_rotation_translation(node: &Node) -> (DVec3, DQuat, DVec3) {
    if node.matrix.is_some() {
        return local_transform(node).to_scale_rotation_translation();
    }
    (
        node.scale.map_or(DVec3::ONE, DVec3::from),
        node.rotation.map_or(DQuat::IDENTITY, unit_rotation),
        node.translation.map_or(DVec3::ZERO, DVec3::from),
    )
}

/// Stored quaternions are rounded, and one that is not quite of unit length would skew the mesh.
pub fn unit_rotation(xyzw: [f64; 4]) -> DQuat {
    if xyzw == [0.0; 4] { DQuat::IDENTITY } else { DQuat::from_array(xyzw).normalize() }
}

fn find_parents(document: &Document) -> Result<Vec<Option<usize>>, ImportError> {
    let mut parents = vec![None; document.nodes.len()];
    for (parent, node) in document.nodes.iter().enumerate() {
        for &child in &node.children {
            lookup(&document.nodes, child, "child node")
                .map_err(|problem| document.blame(parent, problem))?;
            if parents[child].replace(parent).is_some() {
                return Err(document.blame(child, malformed!("it is listed as a child more than once")));
            }
        }
    }
    Ok(parents)
}

/// Every node, breadth first.
fn parents_first(document: &Document, parents: &[Option<usize>]) -> Result<Vec<usize>, ImportError> {
    let mut order: Vec<usize> = (0..parents.len()).filter(|&node| parents[node].is_none()).collect();
    let mut depths = vec![1; parents.len()];
    let mut next = 0;
    while let Some(&node) = order.get(next) {
        depths[node] += parents[node].map_or(0, |parent| depths[parent]);
        limits::NODE_DEPTH.check(depths[node]).map_err(|problem| document.blame(node, problem))?;
        order.extend(&document.nodes[node].children);
        next += 1;
    }
    match node_on_cycle(parents, &order) {
        Some(node) => {
            Err(document.blame(node, malformed!("it is its own ancestor, so the nodes form a cycle")))
        }
        None => Ok(order),
    }
}

/// A node that no root leads to hangs from a cycle, and climbing from it long enough ends on that cycle.
fn node_on_cycle(parents: &[Option<usize>], reached: &[usize]) -> Option<usize> {
    let mut is_reached = vec![false; parents.len()];
    for &node in reached {
        is_reached[node] = true;
    }
    let stray = is_reached.iter().position(|reached| !reached)?;
    std::iter::successors(Some(stray), |&node| parents[node]).nth(parents.len())
}

fn keep_scene_nodes(
    document: &Document,
    parents: &[Option<usize>],
    mut order: Vec<usize>,
) -> Result<Vec<usize>, ImportError> {
    let Some(roots) = document.scene_roots()? else { return Ok(order) };
    let mut in_scene = vec![false; parents.len()];
    for &root in roots {
        lookup(&document.nodes, root, "root node")?;
        in_scene[root] = true;
    }
    order.retain(|&node| {
        in_scene[node] |= parents[node].is_some_and(|parent| in_scene[parent]);
        in_scene[node]
    });
    Ok(order)
}
