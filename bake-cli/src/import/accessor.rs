//! Typed arrays, checked once and then read in place.
//!
//! Nothing is unpacked, so an accessor costs no memory whatever count it declares and however many
//! primitives share it.

use std::array;
use std::borrow::Cow;

use gltf::json;
use gltf::json::accessor::ComponentType;
use gltf::json::validation::Checked;

use super::buffers::{Buffers, slice};
use super::document::{Document, lookup};
use super::error::malformed;
use super::{Problem, limits};

/// One element of any type, for accessors that have no buffer view.
static ZEROS: [u8; 64] = [0; 64];

/// An array whose elements have `N` components.
pub struct Accessor<'a, const N: usize> {
    count: usize,
    normalized: bool,
    dense: Elements<'a>,
    sparse: Option<Box<Sparse<'a>>>,
}

struct Elements<'a> {
    bytes: Cow<'a, [u8]>,
    stride: usize,
    component: ComponentType,
}

/// Elements that replace those at strictly rising `indices`.
struct Sparse<'a> {
    count: usize,
    indices: Elements<'a>,
    values: Elements<'a>,
}

/// The number of elements that accessor `index` declares.
pub fn declared_count(document: &Document, index: usize) -> Result<usize, Problem> {
    let count = lookup(&document.accessors, index, "accessor")?.count.0;
    limits::ACCESSOR_ELEMENTS.check(count)?;
    Ok(count as usize)
}

impl<'a, const N: usize> Accessor<'a, N> {
    /// Opens accessor `index`. `role` names it in errors.
    pub fn open(buffers: &'a Buffers<'a>, index: usize, role: &str) -> Result<Self, Problem> {
        let count = declared_count(buffers.document, index)?;
        let accessor = &buffers.document.accessors[index];
        let source = Source { buffers, index, role };
        let component = match (accessor.component_type, accessor.type_) {
            (Checked::Valid(component), Checked::Valid(shape)) if shape.multiplicity() == N => component.0,
            (Checked::Invalid, _) => return Err(source.fault("has an unknown component type")),
            _ => return Err(source.fault(&format!("does not have {N} components to an element"))),
        };
        let dense = match accessor.buffer_view {
            Some(view) => {
                let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
                source.elements::<N>(view.value(), offset, count, component)?
            }
            None => Elements { bytes: Cow::Borrowed(&ZEROS), stride: 0, component },
        };
        let sparse = accessor.sparse.as_ref().map(|sparse| source.sparse::<N>(sparse, count, component));
        Ok(Self { count, normalized: accessor.normalized, dense, sparse: sparse.transpose()?.map(Box::new) })
    }

    /// Wraps tightly packed elements that a decompressor made.
    pub fn packed(bytes: Vec<u8>, component: ComponentType, normalized: bool) -> Self {
        let stride = N * component.size();
        let count = bytes.len() / stride;
        Self { count, normalized, dense: Elements { bytes: bytes.into(), stride, component }, sparse: None }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// False if neither a buffer view nor sparse values stand behind the accessor.
    pub fn has_data(&self) -> bool {
        self.dense.stride != 0 || self.sparse.is_some()
    }

    pub fn holds_unsigned_integers(&self) -> bool {
        is_unsigned(self.dense.component)
    }

    /// The element at `index`, which must be below the count.
    #[inline]
    pub fn get(&self, index: usize) -> [f64; N] {
        let (elements, index) = self.locate(index);
        elements.numbers(index, self.normalized)
    }

    #[inline]
    fn locate(&self, index: usize) -> (&Elements<'a>, usize) {
        let replaced = self.sparse.as_ref().and_then(|sparse| Some((&sparse.values, sparse.find(index)?)));
        replaced.unwrap_or((&self.dense, index))
    }
}

impl Accessor<'_, 1> {
    /// As [`Self::get`], for an accessor that [holds unsigned integers](Self::holds_unsigned_integers).
    #[inline]
    pub fn get_unsigned(&self, index: usize) -> usize {
        let (elements, index) = self.locate(index);
        elements.unsigned(index)
    }
}

impl Elements<'_> {
    #[inline]
    fn components<const N: usize, const SIZE: usize>(&self, index: usize) -> [[u8; SIZE]; N] {
        let (components, _) = self.bytes[index * self.stride..][..N * SIZE].as_chunks();
        array::from_fn(|component| components[component])
    }

    #[inline]
    fn numbers<const N: usize>(&self, index: usize, normalized: bool) -> [f64; N] {
        let scaled = |value: f64, full: f64| if normalized { (value / full).max(-1.0) } else { value };
        match self.component {
            ComponentType::F32 => self.components(index).map(|bytes| f32::from_le_bytes(bytes).into()),
            ComponentType::I8 => {
                self.components(index).map(|bytes| scaled(i8::from_le_bytes(bytes).into(), 127.0))
            }
            ComponentType::U8 => {
                self.components(index).map(|bytes| scaled(u8::from_le_bytes(bytes).into(), 255.0))
            }
            ComponentType::I16 => {
                self.components(index).map(|bytes| scaled(i16::from_le_bytes(bytes).into(), 32767.0))
            }
            ComponentType::U16 => {
                self.components(index).map(|bytes| scaled(u16::from_le_bytes(bytes).into(), 65535.0))
            }
            ComponentType::U32 => {
                self.components(index).map(|bytes| scaled(u32::from_le_bytes(bytes).into(), u32::MAX.into()))
            }
        }
    }

    #[inline]
    fn unsigned(&self, index: usize) -> usize {
        match self.component {
            ComponentType::I8 | ComponentType::U8 => self.bytes[index * self.stride].into(),
            ComponentType::I16 | ComponentType::U16 => {
                u16::from_le_bytes(self.components::<1, 2>(index)[0]).into()
            }
            ComponentType::U32 | ComponentType::F32 => {
                u32::from_le_bytes(self.components::<1, 4>(index)[0]) as usize
            }
        }
    }
}

impl Sparse<'_> {
    /// Which of the values replaces element `index`.
    fn find(&self, index: usize) -> Option<usize> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low.midpoint(high);
            match self.indices.unsigned(middle).cmp(&index) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}

/// The accessor being opened.
struct Source<'a, 'role> {
    buffers: &'a Buffers<'a>,
    index: usize,
    role: &'role str,
}

impl<'a> Source<'a, '_> {
    fn elements<const N: usize>(
        &self,
        view: usize,
        offset: u64,
        count: usize,
        component: ComponentType,
    ) -> Result<Elements<'a>, Problem> {
        let bytes = self.buffers.view(view)?;
        let size = N * component.size();
        // Some exporters write a stride of zero for tightly packed data.
        let stride = self.buffers.document.buffer_views[view].byte_stride.filter(|stride| stride.0 != 0);
        let stride = stride.map_or(size, |stride| stride.0);
        if stride < size {
            return Err(self.fault(&format!("has elements of {size} bytes but a stride of {stride}")));
        }
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = slice(bytes, offset, length as u64)
            .ok_or_else(|| self.fault(&format!("runs past the end of buffer view {view}")))?;
        Ok(Elements { bytes: bytes.into(), stride, component })
    }

    fn sparse<const N: usize>(
        &self,
        sparse: &json::accessor::sparse::Sparse,
        accessor_count: usize,
        component: ComponentType,
    ) -> Result<Sparse<'a>, Problem> {
        let (indices, values) = (&sparse.indices, &sparse.values);
        let index_type = match indices.component_type {
            Checked::Valid(index_type) if is_unsigned(index_type.0) => index_type.0,
            _ => return Err(self.fault("has sparse indices that are not unsigned integers")),
        };
        let count = usize::try_from(sparse.count.0).unwrap_or(usize::MAX);
        let indices =
            self.elements::<1>(indices.buffer_view.value(), indices.byte_offset.0, count, index_type)?;
        let values =
            self.elements::<N>(values.buffer_view.value(), values.byte_offset.0, count, component)?;
        if !(0..count).map(|slot| indices.unsigned(slot)).chain([accessor_count]).is_sorted_by(|a, b| a < b) {
            return Err(self.fault("has sparse indices that are out of order or out of range"));
        }
        Ok(Sparse { count, indices, values })
    }

    fn fault(&self, cause: &str) -> Problem {
        malformed!("accessor {} ({}) {cause}", self.index, self.role)
    }
}

fn is_unsigned(component: ComponentType) -> bool {
    matches!(component, ComponentType::U8 | ComponentType::U16 | ComponentType::U32)
}
