//! What a buffer's URI stands for: a file beside the scene, or the bytes themselves.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::Problem;
use super::error::malformed;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// What follows the scheme, if this is a data URI.
pub fn embedded_data(uri: &str) -> Option<&str> {
    let (scheme, data) = trimmed(uri).split_at_checked("data:".len())?;
    scheme.eq_ignore_ascii_case("data:").then_some(data)
}

/// The bytes are percent-encoded, and within that usually base64.
pub fn decode_data(buffer: usize, data: &str) -> Result<Vec<u8>, Problem> {
    let (media_type, text) =
        data.split_once(',').ok_or_else(|| malformed!("the data URI of buffer {buffer} has no comma"))?;
    let mut bytes: Cow<[u8]> = percent_decode_str(text).into();
    let encoding = media_type.rsplit(';').next().unwrap_or_default();
    if !encoding.trim().eq_ignore_ascii_case("base64") {
        return Ok(bytes.into_owned());
    }
    // Many encoders break their lines.
    if bytes.iter().any(u8::is_ascii_whitespace) {
        bytes.to_mut().retain(|byte| !byte.is_ascii_whitespace());
    }
    BASE64.decode(bytes).map_err(|error| malformed!("the base64 of buffer {buffer} is not valid ({error})"))
}

/// With the repairs that the specification recommends, such as for the backslashes of Windows.
pub fn file_path(folder: &Path, uri: &str) -> Result<PathBuf, Problem> {
    let repaired = trimmed(uri).replace(['\t', '\n', '\r'], "").replace('\\', "/");
    let name = match percent_decode_str(&repaired).decode_utf8() {
        Ok(name) if !repaired.contains("://") => name,
        _ => return Err(Problem::BufferUri(uri.to_owned())),
    };
    // In a URI, `a/../b` is `b` even if there is no folder `a`.
    let mut segments = Vec::new();
    for segment in name.split('/') {
        match (segment, segments.last()) {
            (".", _) => {}
            ("..", Some(&last)) if !matches!(last, ".." | "") => {
                segments.pop();
            }
            _ => segments.push(segment),
        }
    }
    Ok(folder.join(segments.join("/")))
}

fn trimmed(uri: &str) -> &str {
    uri.trim_matches(|letter| letter <= ' ')
}
