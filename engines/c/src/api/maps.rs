//! Maps

use std::ffi::c_char;

use navbake_runtime::OpenOptions;

use crate::axes::{Frame, NbAxes};
use crate::boundary::{InfoOut, Out, growing, init, items, options, read, text};
use crate::ids::NbMap;
use crate::objects::{MAPS, MapObject};
use crate::results::{Failure, NbResult, call};
use crate::values::{NbBool, NbBox, NbHeader};

/// How to open a map.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbMapOptions {
    /// Set by the init function.
    pub header: NbHeader,
    /// The game's axes and units. They hold for all that is done with this map.
    pub axes: NbAxes,
    /// Whether to read it all and verify its checksums. By default true.
    pub verify: NbBool,
    /// Whether `nb_map_load` may use the bytes where they lie. They must then stay as they are until the map is
    /// destroyed, and every object that was used with it. By default false.
    pub in_place: NbBool,
}

options!(NbMapOptions, in_place, axes.x, axes.y, axes.z);

impl Default for NbMapOptions {
    fn default() -> Self {
        Self { header: NbHeader::default(), axes: NbAxes::default(), verify: 1, in_place: 0 }
    }
}

/// What holds for a whole map.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbMapInfo {
    /// The space that agents can use.
    pub bounds: NbBox,
    /// The edge of a voxel.
    pub voxel_size: f32,
    /// The version of the file format that it was stored in.
    pub format_version: i32,
}

growing!(NbMapInfo, format_version);

/// Fills in the defaults.
///
/// Threads: uses no object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_map_options_init(options: *mut NbMapOptions, size: i32) -> NbResult {
    call(|| init(options, size))
}

/// Maps a `.navmap` file into memory. While it is open, replace the file only by renaming another over it.
///
/// Threads: uses no object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_map_open(
    path: *const c_char,
    options: *const NbMapOptions,
    map: *mut NbMap,
) -> NbResult {
    call(|| {
        let path = text(path, "path")?;
        let options = read(options, "options")?;
        let map = Out::new(map, "map")?;
        let frame = Frame::new(options.axes)?;
        let opened = OpenOptions::new().verify(options.verify != 0).open(path);
        map.put(NbMap::create(opened.map_err(|error| Failure::from(error).at(path))?, frame))
    })
}

/// Opens a map from the bytes of a `.navmap` file, such as an entry of a pak.
///
/// Threads: uses no object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_map_load(
    bytes: *const u8,
    count: i64,
    options: *const NbMapOptions,
    map: *mut NbMap,
) -> NbResult {
    call(|| {
        let bytes = items(bytes, count, "bytes")?;
        let options = read(options, "options")?;
        let map = Out::new(map, "map")?;
        let frame = Frame::new(options.axes)?;
        let opener = OpenOptions::new().verify(options.verify != 0);
        let opened =
            if options.in_place != 0 { opener.from_bytes(bytes) } else { opener.from_bytes(bytes.to_vec()) };
        map.put(NbMap::create(opened?, frame))
    })
}

/// Its worlds and filters go on working, and its memory is freed with the last that uses it.
///
/// Threads: needs `map` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_map_destroy(map: NbMap) -> NbResult {
    call(|| MAPS.remove(map.id).map(drop))
}

/// Describes a map.
///
/// Threads: shares `map`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_map_info(map: NbMap, info: *mut NbMapInfo, size: i32) -> NbResult {
    call(|| {
        let info = InfoOut::new(info, size, "info")?;
        let MapObject { map, frame, .. } = &*map.get()?;
        info.put(NbMapInfo {
            bounds: frame.box_out(map.bounds()),
            voxel_size: frame.length_out(map.voxel_size()),
            format_version: map.format_version() as i32,
        })
    })
}
