//! Reads files, and recognises those that are often mistaken for a scene.

use std::path::Path;
use std::{fs, io};

use super::{Problem, limits};

const FBX: &str = "an FBX file";
const OBJ: &str = "an OBJ file";
const BLEND: &str = "a Blender file";
const USD: &str = "a USD file";

pub fn read(path: &Path) -> Result<Vec<u8>, Problem> {
    let unreadable = |error: io::Error| Problem::Unreadable(error.to_string());
    let metadata = fs::metadata(path).map_err(unreadable)?;
    // A device or a pipe has no length to check, and may never end.
    if !metadata.is_file() {
        return Err(Problem::Unreadable("it is a folder or a special file".into()));
    }
    limits::FILE_BYTES.check(metadata.len())?;
    fs::read(path).map_err(unreadable)
}

/// Refuses what stands in for a file that was never written or fetched.
pub fn refuse_placeholder(bytes: &[u8]) -> Result<(), Problem> {
    match bytes {
        [] => Err(Problem::Empty),
        _ if bytes.starts_with(b"version https://git-lfs") => Err(Problem::LfsPointer),
        _ => Ok(()),
    }
}

pub fn refuse_foreign_extension(lowercase_extension: &str) -> Result<(), Problem> {
    Err(Problem::ForeignFormat(match lowercase_extension {
        "fbx" => FBX,
        "obj" => OBJ,
        "blend" | "blend1" => BLEND,
        "usd" | "usda" | "usdc" | "usdz" => USD,
        "dae" => "a COLLADA file",
        "stl" => "an STL file",
        "ply" => "a PLY file",
        "navmap" => return Err(Problem::BakedMap),
        _ => return Ok(()),
    }))
}

/// Says what `bytes` are, given that they are not glTF.
pub fn identify_foreign(bytes: &[u8]) -> Problem {
    const SIGNATURES: [(&[u8], &str); 5] =
        [(b"Kaydara FBX", FBX), (b"; FBX", FBX), (b"BLENDER", BLEND), (b"PXR-USDC", USD), (b"#usda", USD)];
    if let Some((_, format)) = SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)) {
        return Problem::ForeignFormat(format);
    }
    let mut first_lines = bytes.split(|&byte| byte == b'\n').take(20);
    if first_lines.any(|line| line.starts_with(b"v ") || line.starts_with(b"mtllib ")) {
        return Problem::ForeignFormat(OBJ);
    }
    Problem::NotGltf
}

/// Drops the mark that some Windows editors put before UTF-8 text.
pub fn without_byte_order_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}
