//! Recognises a floor plan. Its file has no signature, so this looks at the pixels.
//!
//! Every plan has a white margin, and two thin grey rulers that start at the top left of the map's area:
//!
//! ```text
//! title
//!      +--'----'----'--   <- 3.6 em from the top
//!      |
//!      ^ 3 em from the left
//! ```

use std::io::{BufRead, Seek};
use std::ops::RangeInclusive;

/// The heights that a line of text can have, in pixels.
const EM_SIZES: RangeInclusive<usize> = 13..=26;
/// The longer ruler has at least this many pixels: the least `--size`.
const RULER_LENGTH: usize = 100;
/// Ticks and the letters of names may darken the rest.
const LEAST_CLEAR: usize = 30;
/// A ruler lies between two rows of pixels, so in the margin it is half its grey and half white.
const RULER: [u8; 4] = [186, 188, 191, 255];
/// The same under the pale plate of a name.
const VEILED_RULER: [u8; 4] = [236, 236, 237, 255];
const WHITE: [u8; 4] = [255; 4];
/// Both rulers' first pixels lie within this many of the top left.
const CORNER: usize = 200;

/// Reads only the first rows of a PNG file. Fails if they are damaged.
pub fn are_in(file: impl BufRead + Seek) -> Result<bool, png::DecodingError> {
    let mut reader = match png::Decoder::new(file).read_info() {
        Err(png::DecodingError::LimitsExceeded) => return Ok(false),
        reader => reader?,
    };
    if reader.output_color_type() != (png::ColorType::Rgba, png::BitDepth::Eight) || reader.info().interlaced
    {
        return Ok(false);
    }
    let mut rows: Vec<Vec<[u8; 4]>> = Vec::new();
    while rows.len() < CORNER
        && let Some(row) = reader.next_row()?
    {
        let (pixels, _) = row.data().as_chunks();
        if rows.is_empty() && pixels.iter().any(|&pixel| pixel != WHITE) {
            return Ok(false);
        }
        rows.push(pixels.iter().copied().take(CORNER).collect());
    }
    Ok(EM_SIZES.into_iter().any(|em| has_ruler(&rows, em)))
}

fn has_ruler(rows: &[Vec<[u8; 4]>], em: usize) -> bool {
    let (left, top) = (3 * em, (3.6 * em as f32).round() as usize);
    let pixel = |x: usize, y: usize| rows.get(y).and_then(|row| row.get(x)).copied().unwrap_or_default();
    let across: Vec<_> = (left..left + RULER_LENGTH).map(|x| pixel(x, top - 1)).collect();
    let down: Vec<_> = (top..top + RULER_LENGTH).map(|y| pixel(left - 1, y)).collect();
    is_ruler(&across) || is_ruler(&down)
}

fn is_ruler(line: &[[u8; 4]]) -> bool {
    let is_near = |pixel: &[u8; 4], grey: [u8; 4]| pixel.iter().zip(grey).all(|(a, b)| a.abs_diff(b) <= 1);
    let clear = line.iter().filter(|pixel| is_near(pixel, RULER) || is_near(pixel, VEILED_RULER));
    !line.contains(&WHITE) && clear.count() >= LEAST_CLEAR
}
