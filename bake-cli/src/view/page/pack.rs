//! Packs faces and triangles into text. `web/unpack.js` is the inverse.

use std::io::Write;

use base64::Engine;
use flate2::{Compression, write::DeflateEncoder};
use navbake_formats::records::Triangle;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::view::voxels::Face;

/// Eight columns of variable-length numbers. Positions are differences, since the faces are sorted.
pub fn faces(faces: &[Face]) -> anyhow::Result<Value> {
    let columns = (0..8).into_par_iter().map(|column| {
        let mut bytes = Vec::with_capacity(faces.len());
        let mut last = 0;
        for &Face { axis, plane, u, v, labels } in faces {
            let fields = [
                axis.into(),
                plane,
                u[0],
                v[0],
                u[1] - u[0],
                v[1] - v[0],
                labels[0] as i32,
                labels[1] as i32,
            ];
            push_number(&mut bytes, fields[column] - last);
            last = if column < 4 { fields[column] } else { 0 };
        }
        deflate(&bytes)
    });
    Ok(json!({ "count": faces.len(), "columns": columns.collect::<anyhow::Result<Vec<_>>>()? }))
}

/// Little-endian floats.
pub fn triangles<'a>(triangles: impl Iterator<Item = &'a Triangle>) -> anyhow::Result<String> {
    deflate(&triangles.flatten().flatten().flat_map(|at| at.to_le_bytes()).collect::<Vec<_>>())
}

/// A zigzag varint: seven bits a byte, with the sign in the lowest bit.
fn push_number(bytes: &mut Vec<u8>, number: i32) {
    let mut bits = (number << 1 ^ number >> 31) as u32;
    while bits >= 0x80 {
        bytes.push(bits as u8 | 0x80);
        bits >>= 7;
    }
    bytes.push(bits as u8);
}

fn deflate(bytes: &[u8]) -> anyhow::Result<String> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(3));
    encoder.write_all(bytes)?;
    Ok(base64::prelude::BASE64_STANDARD.encode(encoder.finish()?))
}
