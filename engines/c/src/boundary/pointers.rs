//! Pointers to values, lists, text and meshes. Each is checked before a call does anything.

use std::ffi::{CStr, c_char};
use std::{ptr, slice};

use super::Growing;
use crate::axes::Frame;
use crate::results::{Failure, NbResult, Outcome};
use crate::values::{NbMesh, NbVec3};

pub fn check_pointer<T>(pointer: *const T, name: &str) -> Outcome {
    if pointer.is_null() {
        Err(Failure::new(NbResult::NullPointer, format_args!("`{name}` is null")))
    } else {
        Ok(())
    }
}

pub fn check_count(count: impl Into<i64>, name: &str) -> Outcome<usize> {
    let count = count.into();
    let checked = isize::try_from(count).ok().and_then(|count| usize::try_from(count).ok());
    checked.ok_or_else(|| Failure::invalid(format_args!("`{name}` cannot have {count} items")))
}

/// The length of a list, which may be null only if it is empty.
fn check_list<T>(first: *const T, count: impl Into<i64>, name: &str) -> Outcome<usize> {
    let count = check_count(count, name)?;
    if count > 0 {
        check_pointer(first, name)?;
    }
    Ok(count)
}

pub unsafe fn items<'a, T>(first: *const T, count: impl Into<i64>, name: &str) -> Outcome<&'a [T]> {
    match check_list(first, count, name)? {
        0 => Ok(&[]),
        _ if !first.is_aligned() => Err(Failure::invalid(format_args!("`{name}` is not aligned"))),
        count => Ok(slice::from_raw_parts(first, count)),
    }
}

pub unsafe fn text<'a>(text: *const c_char, name: &str) -> Outcome<&'a str> {
    check_pointer(text, name)?;
    CStr::from_ptr(text).to_str().map_err(|_| Failure::invalid(format_args!("`{name}` is not UTF-8")))
}

/// The vertices and the triangles, in the map's coordinates.
#[allow(clippy::type_complexity)]
pub unsafe fn mesh(mesh: &NbMesh, frame: &Frame) -> Outcome<(Vec<[f32; 3]>, Vec<[u32; 3]>)> {
    let vertex_count = check_list(mesh.vertices, mesh.vertex_count, "mesh.vertices")?;
    let index_count = check_list(mesh.indices, mesh.index_count, "mesh.indices")?;
    if mesh.vertex_stride < size_of::<NbVec3>() as i32 {
        return Err(Failure::invalid("`mesh.vertex_stride` must be 12 or more"));
    }
    if ![2, 4].contains(&mesh.index_size) {
        return Err(Failure::invalid("`mesh.index_size` must be 2 or 4"));
    }
    if !index_count.is_multiple_of(3) {
        return Err(Failure::invalid("`mesh.index_count` must be a multiple of 3"));
    }
    let vertex =
        |place| mesh.vertices.byte_add(place * mesh.vertex_stride as usize).cast::<NbVec3>().read_unaligned();
    let index = |place| match mesh.index_size {
        2 => mesh.indices.cast::<u16>().add(place).read_unaligned().into(),
        _ => mesh.indices.cast::<u32>().add(place).read_unaligned(),
    };
    let vertices = (0..vertex_count).map(|place| frame.point_in(vertex(place)));
    let triangles = (0..index_count).step_by(3).map(|first| [first, first + 1, first + 2].map(index));
    Ok((vertices.collect(), triangles.map(|triangle| frame.triangle_in(triangle)).collect()))
}

/// Where to put one answer.
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    pub unsafe fn new(pointer: *mut T, name: &str) -> Outcome<Self> {
        check_pointer(pointer, name)?;
        Ok(Self(pointer))
    }

    pub fn put(&self, value: impl Into<T>) -> Outcome {
        // SAFETY: The caller of `new` has room for it.
        unsafe { self.0.write_unaligned(value.into()) };
        Ok(())
    }
}

/// Where to put a list of answers, and its length.
pub struct List<T> {
    first: *mut T,
    /// Of the program's items.
    item_size: usize,
    capacity: usize,
    count: Out<i32>,
    name: &'static str,
}

impl<T: Copy> List<T> {
    pub unsafe fn new(first: *mut T, capacity: i32, count: *mut i32, name: &'static str) -> Outcome<Self> {
        let capacity = check_list(first, capacity, name)?;
        Ok(Self { first, item_size: size_of::<T>(), capacity, count: Out::new(count, "count")?, name })
    }

    pub unsafe fn of_infos(
        first: *mut T,
        size: i32,
        capacity: i32,
        count: *mut i32,
        name: &'static str,
    ) -> Outcome<Self>
    where
        T: Growing,
    {
        Ok(Self { item_size: T::check_size(size)?, ..Self::new(first, capacity, count, name)? })
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Tells the program how many items there are only if they do not fit.
    pub fn check_room(&self, needed: usize) -> Outcome {
        if needed <= self.capacity {
            return Ok(());
        }
        let too_many =
            |_| Failure::new(NbResult::TooLarge, format_args!("{needed} items are too many for a list"));
        self.count.put(i32::try_from(needed).map_err(too_many)?)?;
        Err(short(self.name, self.capacity, needed))
    }

    pub fn fill(self, items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) -> Outcome {
        let items = items.into_iter();
        let count = items.len();
        self.check_room(count)?;
        for (index, item) in (0..count).zip(items) {
            // SAFETY: The index is within the capacity, and the program's items are no longer than ours.
            unsafe {
                let place = self.first.byte_add(index * self.item_size);
                ptr::copy_nonoverlapping((&raw const item).cast::<u8>(), place.cast(), self.item_size);
            }
        }
        self.count.put(count as i32)
    }
}

/// Like a [`List`], for bytes that `make` gives once the pointers are checked.
pub unsafe fn bytes_out(
    first: *mut u8,
    capacity: i64,
    count: *mut i64,
    make: impl FnOnce() -> Outcome<Vec<u8>>,
) -> Outcome {
    let (capacity, count) = (check_list(first, capacity, "bytes")?, Out::new(count, "count")?);
    let bytes = make()?;
    count.put(bytes.len() as i64)?;
    if bytes.len() > capacity {
        return Err(short("bytes", capacity, bytes.len()));
    }
    ptr::copy_nonoverlapping(bytes.as_ptr(), first, bytes.len());
    Ok(())
}

fn short(name: &str, capacity: usize, needed: usize) -> Failure {
    Failure::new(NbResult::ShortBuffer, format_args!("`{name}` has room for {capacity} and needs {needed}"))
}
