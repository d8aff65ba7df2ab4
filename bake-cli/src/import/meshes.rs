//! Opens each mesh of the scene once, after checking how many triangles they will come to.

use rayon::prelude::*;

use super::buffers::Buffers;
use super::document::{Document, lookup};
use super::hierarchy::Hierarchy;
use super::pieces::{Form, Piece};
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
    pieces: &[&Piece],
    warnings: &mut Vec<String>,
) -> Result<Vec<Mesh<'a>>, ImportError> {
    let document = buffers.document;
    let usages = find_usages(document, pieces)?;
    check_triangle_limit(buffers, hierarchy, pieces, &usages)?;
    check_draco_limit(buffers, &usages)?;
    let opened: Vec<_> =
        usages.par_iter().enumerate().map(|(mesh, usage)| open_mesh(buffers, mesh, *usage)).collect();
    // Gathered in order, so that the same fault is reported at any thread count.
    let meshes = opened.into_iter().collect::<Result<Vec<_>, _>>()?;
    for piece in pieces {
        let mut used = meshes_of(document, piece).into_iter();
        if let Some(fault) = used.find_map(|(mesh, _)| skipped_data(document, mesh, &meshes[mesh])) {
            warnings.push(format!("node {:?} has {fault}", hierarchy.name_of(piece.node)));
        }
    }
    Ok(meshes)
}

/// Each with the node whose skin and instances apply to it, if any.
fn meshes_of(document: &Document, piece: &Piece) -> Vec<(usize, Option<usize>)> {
    match &piece.form {
        Form::Own => Vec::from_iter(document.nodes[piece.node].mesh.map(|mesh| (mesh, Some(piece.node)))),
        Form::Shape(_) => Vec::new(),
        Form::Meshes { drawings, .. } => {
            drawings.iter().map(|drawing| (drawing.mesh, drawing.tree.map(|[_, node]| node))).collect()
        }
    }
}

fn find_usages(document: &Document, pieces: &[&Piece]) -> Result<Vec<Option<Usage>>, ImportError> {
    let mut usages = vec![None; document.meshes.len()];
    for piece in pieces {
        for (mesh, holder) in meshes_of(document, piece) {
            let mut usage = match usages.get(mesh) {
                Some(&Some(usage)) => usage,
                _ => {
                    let triangles = count_triangles(document, mesh)
                        .map_err(|problem| document.blame(piece.node, problem))?;
                    Usage { node: piece.node, triangles, skinned: false }
                }
            };
            usage.skinned |= holder.is_some_and(|node| document.nodes[node].skin.is_some());
            usages[mesh] = Some(usage);
        }
    }
    Ok(usages)
}

/// With all its instances.
fn triangles_of_piece(
    document: &Document,
    hierarchy: &Hierarchy,
    piece: &Piece,
    usages: &[Option<Usage>],
) -> Result<u64, Problem> {
    // A mesh is opened even if it has no instance.
    let copies = |node| Ok::<_, Problem>(instances::declared_copies(document, node)?.max(1) as u64);
    let mut per_copy = match &piece.form {
        Form::Shape(shape) => shape.most_triangles(hierarchy.world(piece.node)),
        _ => 0,
    };
    for (mesh, holder) in meshes_of(document, piece) {
        let inner_copies = holder.filter(|&node| node != piece.node).map_or(Ok(1), copies)?;
        let triangles = usages[mesh].map_or(0, |usage| usage.triangles);
        per_copy = per_copy.saturating_add(triangles.saturating_mul(inner_copies));
    }
    Ok(per_copy.saturating_mul(copies(piece.node)?))
}

fn count_triangles(document: &Document, mesh: usize) -> Result<u64, Problem> {
    let primitives = &lookup(&document.meshes, mesh, "mesh")?.primitives;
    primitives.iter().map(|primitive| declared_triangles(document, primitive)).sum()
}

/// Blames the node with the most triangles.
fn check_triangle_limit(
    buffers: &Buffers,
    hierarchy: &Hierarchy,
    pieces: &[&Piece],
    usages: &[Option<Usage>],
) -> Result<(), ImportError> {
    let (document, mut total, mut largest) = (buffers.document, 0, (0, 0));
    for piece in pieces {
        let triangles = triangles_of_piece(document, hierarchy, piece, usages)
            .map_err(|problem| document.blame(piece.node, problem))?;
        total = triangles.saturating_add(total);
        largest = largest.max((triangles, piece.node));
    }
    let check = || {
        limits::TRIANGLES.check(total)?;
        if let Err(excess) = limits::triangles_for(buffers.stored_bytes).check(total) {
            // A level also seems small when its data is missing or cut short, which is then the fault.
            buffers.check_files()?;
            let mesh = document.nodes[largest.1].mesh.and_then(|mesh| document.meshes.get(mesh));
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
