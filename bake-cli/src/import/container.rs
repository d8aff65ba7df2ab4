//! The JSON and the binary chunk of a `.glb`, and JSON in all the forms that glTF allows.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Problem;
use super::error::malformed;

const HEADER_BYTES: usize = 12;

pub struct Chunks<'a> {
    pub json: &'a [u8],
    pub binary: Option<&'a [u8]>,
}

pub fn split_glb(bytes: &[u8]) -> Result<Chunks<'_>, Problem> {
    let [_magic, version, length, ..] = bytes.as_chunks().0 else {
        return Err(malformed!("the GLB header is cut short"));
    };
    let (version, length) = (u32::from_le_bytes(*version), u32::from_le_bytes(*length) as usize);
    if version != 2 {
        return Err(Problem::Version(format!("{version}.0")));
    }
    let Some(mut rest) = bytes.get(HEADER_BYTES..length) else {
        return Err(malformed!("the GLB header gives {length} bytes, but the file has {}", bytes.len()));
    };
    let (b"JSON", json) = next_chunk(&mut rest)? else {
        return Err(malformed!("the first GLB chunk is not JSON"));
    };
    // Some exporters pad the JSON with zeros instead of spaces.
    let json = &json[..json.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    // Chunks of other types belong to extensions, and a reader must pass over them.
    while !rest.is_empty() {
        if let (b"BIN\0", binary) = next_chunk(&mut rest)? {
            return Ok(Chunks { json, binary: Some(binary) });
        }
    }
    Ok(Chunks { json, binary: None })
}

/// Takes a chunk off the front of `rest`, and returns its type and its data.
fn next_chunk<'a>(rest: &mut &'a [u8]) -> Result<(&'a [u8; 4], &'a [u8]), Problem> {
    let cut_short = || malformed!("a GLB chunk is cut short");
    let (length, after_length) = rest.split_first_chunk().ok_or_else(cut_short)?;
    let (kind, after_kind) = after_length.split_first_chunk().ok_or_else(cut_short)?;
    let (data, after_data) =
        after_kind.split_at_checked(u32::from_le_bytes(*length) as usize).ok_or_else(cut_short)?;
    *rest = after_data;
    Ok((kind, data))
}

/// glTF lets an integer be written as `8.0` or `8e0`, and the last of two equal keys win. serde allows neither.
pub fn parse_json<T: DeserializeOwned>(text: &[u8]) -> serde_json::Result<T> {
    // Few files do either, and a tree of values takes many times the memory of their text.
    let first_error = match serde_json::from_slice(text) {
        Err(error) if error.is_data() => error,
        result => return result,
    };
    let mut tree: Value = serde_json::from_slice(text)?;
    make_whole_numbers_integers(&mut tree);
    serde_json::from_value(tree).map_err(|error| {
        // Only an error from the text has a line number.
        if first_error.to_string().starts_with(&error.to_string()) { first_error } else { error }
    })
}

fn make_whole_numbers_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole_numbers_integers),
        Value::Object(members) => members.values_mut().for_each(make_whole_numbers_integers),
        _ if value.is_f64() => {
            if let Some(whole) = whole_number(value) {
                *value = whole.into();
            }
        }
        _ => {}
    }
}

/// A count or an index, however it is written.
pub fn whole_number(value: &Value) -> Option<u64> {
    // Beyond this, a double no longer holds every integer.
    const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    let number = value.as_f64()?;
    (number.fract() == 0.0 && (0.0..=EXACT).contains(&number)).then_some(number as u64)
}
