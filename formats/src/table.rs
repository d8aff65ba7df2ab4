//! A flat array of records that lives in a mapped file or in memory.

use std::{fmt, marker::PhantomData, ops::Deref};

use bytemuck::Pod;
use bytes::Bytes;

/// A shared, read-only array of `T`. Cloning it copies no records.
#[derive(Clone)]
pub struct Table<T> {
    bytes: Bytes,
    record: PhantomData<T>,
}

impl<T: Pod> Table<T> {
    /// `None` unless the bytes are a whole number of aligned records.
    pub(crate) fn from_bytes(bytes: Bytes) -> Option<Self> {
        let is_whole = bytes.is_empty() || bytemuck::try_cast_slice::<u8, T>(&bytes).is_ok();
        is_whole.then_some(Self { bytes, record: PhantomData })
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// See [`run`].
    #[inline]
    pub fn run(&self, ends: [u32; 2]) -> &[T] {
        run(self, ends)
    }
}

impl<T: Pod> Deref for Table<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // Only an empty table can be misaligned.
        bytemuck::try_cast_slice(&self.bytes).unwrap_or_default()
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { bytes: Bytes::new(), record: PhantomData }
    }
}

impl<T: Pod + Send> From<Vec<T>> for Table<T> {
    fn from(records: Vec<T>) -> Self {
        Self { bytes: owned_bytes(records), record: PhantomData }
    }
}

impl<T: Pod + Send> FromIterator<T> for Table<T> {
    fn from_iter<I: IntoIterator<Item = T>>(records: I) -> Self {
        Vec::from_iter(records).into()
    }
}

impl<T: Pod> fmt::Debug for Table<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Table({} records)", self.len())
    }
}

/// Shares a vector as bytes, keeping its alignment.
pub(crate) fn owned_bytes<T: Pod + Send>(records: Vec<T>) -> Bytes {
    struct Owner<T>(Vec<T>);
    impl<T: Pod> AsRef<[u8]> for Owner<T> {
        fn as_ref(&self) -> &[u8] {
            bytemuck::cast_slice(&self.0)
        }
    }
    Bytes::from_owner(Owner(records))
}

/// The records from `start` to `end`, or none if a damaged file points outside them.
#[inline]
pub fn run<T>(records: &[T], [start, end]: [u32; 2]) -> &[T] {
    records.get(start as usize..end as usize).unwrap_or_default()
}

/// Appends records to a table and returns their run.
pub fn append<T: Clone>(table: &mut Vec<T>, records: &[T]) -> [u32; 2] {
    table.extend_from_slice(records);
    [table.len() - records.len(), table.len()].map(|index| index as u32)
}
