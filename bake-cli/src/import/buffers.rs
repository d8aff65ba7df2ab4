//! The bytes behind buffer views. Each is read or decompressed once, and only if geometry needs it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use draco_gltf::{MeshoptFilter, MeshoptMode};
use gltf::json;
use serde::Deserialize;

use super::document::{BinaryChunk, Document, lookup};
use super::error::malformed;
use super::uri::{decode_data, embedded_data, file_path};
use super::{Problem, files, limits};

/// At best, meshopt spends two bits on a run of 256 bytes.
const BEST_MESHOPT_RATIO: u64 = 1024;

type LazyBytes = OnceLock<Result<Vec<u8>, Problem>>;

pub struct Buffers<'a> {
    pub document: &'a Document,
    binary_chunk: Option<BinaryChunk<'a>>,
    folder: &'a Path,
    loaded_buffers: Vec<LazyBytes>,
    decompressed_views: Vec<LazyBytes>,
    /// Of the scene file and of the buffer files that it names.
    pub stored_bytes: u64,
    decompressed_bytes: AtomicU64,
}

/// A buffer view's `EXT_meshopt_compression` or `KHR_meshopt_compression` object.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MeshoptStream {
    buffer: usize,
    #[serde(default)]
    byte_offset: u64,
    byte_length: u64,
    byte_stride: u32,
    count: u32,
    mode: String,
    filter: Option<String>,
}

impl<'a> Buffers<'a> {
    pub fn new(
        document: &'a Document,
        binary_chunk: Option<BinaryChunk<'a>>,
        folder: &'a Path,
        file_bytes: u64,
    ) -> Result<Self, Problem> {
        limits::BUFFER_BYTES.check_sum(document.buffers.iter().map(|buffer| buffer.byte_length.0))?;
        let streams = document.buffer_views.iter().filter_map(|view| MeshoptStream::of(view)?.ok());
        limits::DECOMPRESSED_BYTES.check_sum(streams.map(|stream| stream.decompressed_bytes()))?;
        Ok(Self {
            document,
            binary_chunk,
            folder,
            loaded_buffers: vec![OnceLock::new(); document.buffers.len()],
            decompressed_views: vec![OnceLock::new(); document.buffer_views.len()],
            stored_bytes: file_bytes + external_bytes(document, folder),
            decompressed_bytes: AtomicU64::new(0),
        })
    }

    pub fn view(&self, index: usize) -> Result<&[u8], Problem> {
        let view = lookup(&self.document.buffer_views, index, "buffer view")?;
        match MeshoptStream::of(view) {
            Some(stream) => force(&self.decompressed_views[index], || self.decompress(index, &stream?)),
            None => {
                let offset = view.byte_offset.map_or(0, |offset| offset.0);
                self.range(index, view.buffer.value(), offset, view.byte_length.0)
            }
        }
    }

    /// Refuses a buffer file that is missing, short or a placeholder, whether geometry needs it or not.
    pub fn check_files(&self) -> Result<(), Problem> {
        for (index, buffer) in self.document.buffers.iter().enumerate() {
            if buffer.uri.is_some() {
                self.buffer(index)?;
            }
        }
        Ok(())
    }

    /// Counts what a stream decodes to against the limit.
    pub fn count_decompressed(&self, bytes: u64) -> Result<(), Problem> {
        let total = self.decompressed_bytes.fetch_add(bytes, Ordering::Relaxed) + bytes;
        limits::decompressed_bytes_for(self.stored_bytes).check(total)
    }

    /// How much more may be decompressed.
    pub fn decompression_room(&self) -> u64 {
        let used = self.decompressed_bytes.load(Ordering::Relaxed);
        limits::decompressed_bytes_for(self.stored_bytes).most.saturating_sub(used)
    }

    fn range(&self, view: usize, buffer: usize, offset: u64, length: u64) -> Result<&[u8], Problem> {
        let bytes = self.buffer(buffer)?;
        slice(bytes, offset, length).ok_or_else(|| {
            malformed!(
                "buffer view {view} runs past the end of buffer {buffer}, which has {} bytes",
                bytes.len()
            )
        })
    }

    fn buffer(&self, index: usize) -> Result<&[u8], Problem> {
        let buffer = lookup(&self.document.buffers, index, "buffer")?;
        match (&buffer.uri, &self.binary_chunk) {
            (Some(uri), _) => force(&self.loaded_buffers[index], || match embedded_data(uri) {
                Some(data) => decode_data(index, data),
                None => read_buffer_file(self.folder, uri, buffer.byte_length.0),
            }),
            (None, Some(chunk)) if index == 0 => Ok(chunk),
            (None, _) => Err(malformed!("buffer {index} has neither a URI nor a GLB chunk")),
        }
    }

    fn decompress(&self, view: usize, stream: &MeshoptStream) -> Result<Vec<u8>, Problem> {
        let source = self.range(view, stream.buffer, stream.byte_offset, stream.byte_length)?;
        let size = stream.decompressed_bytes();
        if size > source.len() as u64 * BEST_MESHOPT_RATIO {
            return Err(malformed!(
                "the meshopt data of buffer view {view} is too short to hold {size} bytes"
            ));
        }
        self.count_decompressed(size)?;
        let mut bytes = limits::reserve(size as usize)?;
        bytes.resize(size as usize, 0);
        stream.decode(source, &mut bytes).map_err(|error| {
            malformed!("the meshopt data of buffer view {view} cannot be decoded ({error})")
        })?;
        Ok(bytes)
    }
}

impl MeshoptStream {
    fn of(view: &json::buffer::View) -> Option<Result<Self, Problem>> {
        let extensions = &view.extensions.as_ref()?.others;
        let object = extensions
            .get("KHR_meshopt_compression")
            .or_else(|| extensions.get("EXT_meshopt_compression"))?;
        Some(
            Self::deserialize(object)
                .map_err(|error| malformed!("a meshopt buffer view is not valid ({error})")),
        )
    }

    fn decompressed_bytes(&self) -> u64 {
        u64::from(self.count) * u64::from(self.byte_stride)
    }

    fn decode(&self, source: &[u8], bytes: &mut [u8]) -> Result<(), draco_gltf::GltfError> {
        let mode = MeshoptMode::from_name(&self.mode)?;
        let filter = MeshoptFilter::from_name(self.filter.as_deref().unwrap_or("NONE"))?;
        let (count, stride) = (self.count as usize, self.byte_stride as usize);
        draco_gltf::meshopt::decode_buffer_view(bytes, source, mode, filter, count, stride)
    }
}

/// `length` bytes from `offset`, if they are all there.
pub fn slice(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?)
}

fn force(bytes: &LazyBytes, load: impl FnOnce() -> Result<Vec<u8>, Problem>) -> Result<&[u8], Problem> {
    bytes.get_or_init(load).as_deref().map_err(Clone::clone)
}

/// As they are on disk, since a declared length can lie.
fn external_bytes(document: &Document, folder: &Path) -> u64 {
    let files = document.buffers.iter().filter_map(|buffer| {
        let uri = buffer.uri.as_deref().filter(|uri| embedded_data(uri).is_none())?;
        let path = file_path(folder, uri).ok()?.canonicalize().ok()?;
        path.metadata().ok().map(|file| (path, file.len()))
    });
    files.collect::<BTreeMap<_, _>>().values().sum()
}

fn read_buffer_file(folder: &Path, uri: &str, declared_bytes: u64) -> Result<Vec<u8>, Problem> {
    let path = file_path(folder, uri)?;
    if matches!(path.try_exists(), Ok(false)) {
        return Err(Problem::MissingBuffer(path));
    }
    read_declared_bytes(&path, declared_bytes)
        .map_err(|problem| Problem::BufferFile { path, problem: problem.into() })
}

fn read_declared_bytes(path: &Path, declared_bytes: u64) -> Result<Vec<u8>, Problem> {
    let mut bytes = files::read(path)?;
    files::refuse_placeholder(&bytes)?;
    if (bytes.len() as u64) < declared_bytes {
        return Err(malformed!("it has {} bytes, but the scene expects {declared_bytes}", bytes.len()));
    }
    // Many buffers may name one file, and the limit counts only what they declare.
    bytes.truncate(declared_bytes as usize);
    bytes.shrink_to_fit();
    Ok(bytes)
}
