//! Tells from its bytes what an existing file is.
//!
//! Files of every release must be recognised, so the signatures here are frozen copies and do not follow
//! the code that writes. A file that was cut short still counts as what it began as.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use super::{Kind, plan_rulers};

pub enum Content {
    /// Nothing but white space, as `mktemp` or `echo >` leaves.
    Blank,
    /// Written by navbake.
    Ours(Kind),
    /// Somebody's work, such as "a scene".
    Theirs(&'static str),
    /// Without a signature: a scene's buffer, say, or a map that is damaged past recognition.
    Unknown,
}

/// Enough for every signature.
const HEAD_BYTES: usize = 4096;

const MAP_MAGIC: &[u8; 8] = b"\x89NAVMAP\n";
const SAVE_MAGIC: &[u8; 8] = b"\x89NAVSAV\n";
const CACHE_MAGIC: &[u8; 8] = b"\x89NAVKEEP";
const PNG_MAGIC: &[u8] = b"\x89PNG";
const GLB_MAGIC: &[u8] = b"glTF";
/// The file's header and the first chunk's.
const GLB_JSON_OFFSET: usize = 20;
const OVERLAY_START: &[u8] = br#"{"asset":{"version":"2.0","generator":"navbake"},"scene":0,"scenes":["#;
const PAGE_START: &[u8] = br#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>navbake</title>"#;

const SCENE: &str = "a scene";
const CONFIG: &str = "a config";
const SCRIPT: &str = "a script";
const PICTURE: &str = "a picture";

/// How the files that people keep beside their levels begin. The first match counts.
const SIGNATURES: [(&[u8], &str); 13] = [
    (GLB_MAGIC, SCENE),
    (b"voxel ", SCENE),
    (b"type ", SCENE),
    (b"BLENDER", SCENE),
    (b"Kaydara FBX", SCENE),
    (b"; FBX", SCENE),
    (b"PXR-USDC", SCENE),
    (b"#usda", SCENE),
    (b"#!", SCRIPT),
    (b"\xff\xd8\xff", PICTURE),
    (PNG_MAGIC, PICTURE),
    (b"\xff\xfe", "text in UTF-16"),
    (b"\xfe\xff", "text in UTF-16"),
];

/// `wanted` is what would be written there.
pub fn identify(path: &Path, wanted: Kind) -> io::Result<Content> {
    let mut head = Vec::new();
    File::open(path)?.take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    if head.len() < HEAD_BYTES && head.trim_ascii().is_empty() {
        return Ok(Content::Blank);
    }
    // Any JSON object of numbers looks like a save's ids, so they count only beside a save.
    if wanted == Kind::SaveIds && is_save_ids(path)? {
        return Ok(Content::Ours(Kind::SaveIds));
    }
    if let Some(kind) = our_kind(&head, wanted) {
        return Ok(Content::Ours(kind));
    }
    if head.starts_with(PNG_MAGIC) {
        match plan_rulers::are_in(BufReader::new(File::open(path)?)) {
            Ok(true) => return Ok(Content::Ours(Kind::Plan)),
            Ok(false) => {}
            Err(_) => return Ok(Content::Unknown),
        }
    }
    Ok(their_kind(&head).map_or(Content::Unknown, Content::Theirs))
}

fn our_kind(head: &[u8], wanted: Kind) -> Option<Kind> {
    // Git may have changed a page's line ends.
    let text: Vec<u8> = head.iter().copied().filter(|&byte| byte != b'\r').collect();
    let glb_json = head.get(GLB_JSON_OFFSET..).unwrap_or_default();
    // The magics begin alike, so the stump of a save or a cache could also be a map's.
    if wanted == Kind::Save && agrees_with(head, SAVE_MAGIC) {
        Some(Kind::Save)
    } else if wanted == Kind::Cache && (agrees_with(head, CACHE_MAGIC) || is_one_byte_from(head, CACHE_MAGIC))
    {
        Some(Kind::Cache)
    } else if agrees_with(head, MAP_MAGIC) || is_one_byte_from(head, MAP_MAGIC) {
        Some(Kind::Map)
    } else if agrees_with(head, SAVE_MAGIC) {
        Some(Kind::Save)
    } else if head.starts_with(GLB_MAGIC) && agrees_with(glb_json, OVERLAY_START) {
        Some(Kind::Overlay)
    } else if agrees_with(&text, PAGE_START) {
        Some(Kind::Page)
    } else {
        None
    }
}

/// Whether the two are equal as far as both go.
fn agrees_with(head: &[u8], start: &[u8]) -> bool {
    head.starts_with(start) || start.starts_with(head)
}

fn is_one_byte_from(head: &[u8], magic: &[u8; 8]) -> bool {
    head.iter().zip(magic).filter(|(found, expected)| found == expected).count() == magic.len() - 1
}

fn is_save_ids(path: &Path) -> io::Result<bool> {
    let ids = serde_json::from_reader::<_, BTreeMap<String, u64>>(BufReader::new(File::open(path)?));
    Ok(ids.err().is_none_or(|error| error.is_eof()))
}

fn their_kind(head: &[u8]) -> Option<&'static str> {
    let head = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head).trim_ascii_start();
    if let Some((_, what)) = SIGNATURES.iter().find(|(signature, _)| head.starts_with(signature)) {
        return Some(what);
    }
    let is_binary = head.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    if is_binary {
        return None;
    }
    let text = String::from_utf8_lossy(head);
    let has_line = |matches: fn(&str) -> bool| text.lines().map(str::trim).any(matches);
    if text.starts_with('{') {
        Some(if text.contains("\"asset\"") {
            SCENE
        } else if text.contains("\"op\"") {
            SCRIPT
        } else {
            "a JSON file"
        })
    } else if has_line(|line| line.starts_with('<')) {
        Some("a web page or other markup")
    } else if has_line(|line| line.starts_with("v ") || line.starts_with("mtllib ")) {
        Some(SCENE)
    } else if text.is_empty() || has_line(|line| line.starts_with(['#', '[']) || line.contains('=')) {
        // Blank lines may fill the whole head.
        Some(if has_line(|line| line.starts_with("[[level")) { CONFIG } else { "a config or a script" })
    } else {
        None
    }
}
