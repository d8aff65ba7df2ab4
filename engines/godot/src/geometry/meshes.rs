//! The triangles of a `Mesh`.

use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Mesh};
use godot::obj::IndexEnum;
use godot::prelude::*;

use super::Triangle;

pub fn face_triangles(corners: &[Vector3]) -> Vec<Triangle> {
    corners.as_chunks().0.iter().map(|&[a, b, c]| [a, c, b].map(|corner| corner.to_array())).collect()
}

pub fn mesh_triangles(mesh: &Gd<Mesh>) -> Vec<Triangle> {
    let surfaces = 0..mesh.get_surface_count();
    let has_only_lists = mesh.clone().try_cast::<ArrayMesh>().is_ok_and(|mesh| {
        surfaces.clone().all(|surface| mesh.surface_get_primitive_type(surface) == PrimitiveType::TRIANGLES)
    });
    if has_only_lists {
        surfaces.flat_map(|surface| surface_triangles(&mesh.surface_get_arrays(surface))).collect()
    } else {
        // This reads any mesh, but builds a search tree over it first.
        face_triangles(mesh.get_faces().as_slice())
    }
}

fn surface_triangles(arrays: &VarArray) -> Vec<Triangle> {
    let array = |kind: ArrayType| arrays.get(kind.to_index()).unwrap_or_default();
    let vertices: PackedVector3Array = array(ArrayType::VERTEX).try_to().unwrap_or_default();
    let indices: PackedInt32Array = array(ArrayType::INDEX).try_to().unwrap_or_default();
    let vertices = vertices.as_slice();
    if indices.is_empty() {
        return face_triangles(vertices);
    }
    let corner = |index: i32| Some(vertices.get(usize::try_from(index).ok()?)?.to_array());
    let triangles = indices.as_slice().as_chunks().0.iter();
    triangles.filter_map(|&[a, b, c]| Some([corner(a)?, corner(c)?, corner(b)?])).collect()
}
