//! Opens each mesh of the scene once, after checking how many triangles they will come to.

use rayon::prelude::*;

use super::buffers::Buffers;
use super::document::{Document, lookup};
use super::hierarchy::Hierarchy;
use super::primitive::{Primitive, check_positions, declared_triangles, lacks_positions};
use super::{ImportError, Problem, draco, instances, limits};
use crate::scene::Triangle;

const TRIANGLE_BYTES: u64 = size_of::<Triangle>() as u64;
/// A key and a copy, for each triangle of the node that is being put in order.
const SORTING_BYTES: u64 = 8 + TRIANGLE_BYTES;

/// The primitives of a mesh that are made of triangles.
pub type Mesh<'a> = Vec<Primitive<'a>>;

/// How the scene uses a mesh.
#[derive(Clone, Copy)]
struct Usage {
    /// The node to blame for a fault in the mesh.
    node: usize,
    triangles: u64,
    skinned: bool,
}

/// One entry for each mesh of the document. Those that the scene does not use are left empty.
pub fn open_meshes<'a>(
    buffers: &'a Buffers<'a>,
    hierarchy: &Hierarchy,
    warnings: &mut Vec<String>,
) -> Result<Vec<Mesh<'a>>, ImportError> {
    let document = buffers.document;
    let usages = find_usages(document, hierarchy)?;
    check_triangle_limit(buffers, hierarchy, &usages)?;
    check_draco_limit(buffers, &usages)?;
    let opened: Vec<_> =
        usages.par_iter().enumerate().map(|(mesh, usage)| open_mesh(buffers, mesh, *usage)).collect();
    // Gathered in order, so that the same fault is reported at any thread count.
    let meshes = opened.into_iter().collect::<Result<Vec<_>, _>>()?;
    for &node in hierarchy.scene_nodes() {
        if let Some(fault) =
            document.nodes[node].mesh.and_then(|mesh| skipped_data(document, mesh, &meshes[mesh]))
        {
            warnings.push(format!("node {:?} has {fault}", hierarchy.name_of(node)));
        }
    }
    Ok(meshes)
}

fn find_usages(document: &Document, hierarchy: &Hierarchy) -> Result<Vec<Option<Usage>>, ImportError> {
    let mut usages = vec![None; document.meshes.len()];
    for &node in hierarchy.scene_nodes() {
        let Some(mesh) = document.nodes[node].mesh else { continue };
        let mut usage = match usages.get(mesh) {
            Some(&Some(usage)) => usage,
            _ => {
                let triangles =
                    count_triangles(document, mesh).map_err(|problem| document.blame(node, problem))?;
                Usage { node, triangles, skinned: false }
            }
        };
        usage.skinned |= document.nodes[node].skin.is_some();
        usages[mesh] = Some(usage);
    }
    Ok(usages)
}

fn count_triangles(document: &Document, mesh: usize) -> Result<u64, Problem> {
    let primitives = &lookup(&document.meshes, mesh, "mesh")?.primitives;
    primitives.iter().map(|primitive| declared_triangles(document, primitive)).sum()
}

/// Blames the node with the most triangles.
fn check_triangle_limit(
    buffers: &Buffers,
    hierarchy: &Hierarchy,
    usages: &[Option<Usage>],
) -> Result<(), ImportError> {
    let (document, mut total, mut largest) = (buffers.document, 0, (0, 0));
    for &node in hierarchy.scene_nodes() {
        let Some(usage) = document.nodes[node].mesh.and_then(|mesh| usages[mesh]) else { continue };
        let copies =
            instances::declared_copies(document, node).map_err(|problem| document.blame(node, problem))?;
        // A mesh is opened even if it has no instance.
        let triangles = usage.triangles.saturating_mul(copies.max(1) as u64);
        total = triangles.saturating_add(total);
        largest = largest.max((triangles, node));
    }
    let check = || {
        limits::TRIANGLES.check(total)?;
        if let Err(excess) = limits::triangles_for(buffers.stored_bytes).check(total) {
            // A level also seems small when its data is missing or cut short, which is then the fault.
            buffers.check_files()?;
            let mesh = document.nodes[largest.1].mesh.map(|mesh| &document.meshes[mesh]);
            for primitive in mesh.iter().flat_map(|mesh| &mesh.primitives) {
                check_positions(buffers, primitive)?;
            }
            return Err(excess);
        }
        limits::check_memory(total * TRIANGLE_BYTES + largest.0 * SORTING_BYTES)
    };
    check().map_err(|problem| document.blame(largest.1, problem))
}

/// By what the primitives declare, before any is decoded.
fn check_draco_limit(buffers: &Buffers, usages: &[Option<Usage>]) -> Result<(), Problem> {
    let used = buffers.document.meshes.iter().zip(usages).filter(|(_, usage)| usage.is_some());
    let primitives = used.flat_map(|(mesh, _)| &mesh.primitives);
    limits::DECOMPRESSED_BYTES.check_sum(primitives.map(|it| draco::declared_bytes(buffers.document, it)))
}

fn open_mesh<'a>(
    buffers: &'a Buffers<'a>,
    mesh: usize,
    usage: Option<Usage>,
) -> Result<Mesh<'a>, ImportError> {
    let Some(usage) = usage else { return Ok(Mesh::new()) };
    let primitives = buffers.document.meshes[mesh].primitives.par_iter();
    let opened: Vec<_> =
        primitives.map(|primitive| Primitive::open(buffers, primitive, usage.skinned)).collect();
    let mesh = opened.into_iter().filter_map(Result::transpose).collect::<Result<_, _>>();
    mesh.map_err(|problem| buffers.document.blame(usage.node, problem))
}

/// What the mesh holds that renderers skip too, but that may be a hole nobody meant.
fn skipped_data(document: &Document, mesh: usize, opened: &Mesh) -> Option<&'static str> {
    if document.meshes[mesh].primitives.iter().any(lacks_positions) {
        return Some("a primitive without positions, which is skipped");
    }
    opened
        .iter()
        .any(Primitive::ends_mid_triangle)
        .then_some("a last triangle with fewer than three corners, which is skipped")
}
