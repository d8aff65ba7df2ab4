//! Small changes to JSON and to bytes.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::seeds::Draw;

/// Replaces, repeats or drops one value somewhere within `value`, mostly so that it still parses.
pub fn mutate_json(value: &mut Value, words: &[&str], rng: &mut Rng) {
    let children: Vec<&mut Value> = match value {
        Value::Array(items) if rng.u8(..12) > 0 => items.iter_mut().collect(),
        Value::Object(members) if rng.u8(..20) > 0 => members.values_mut().collect(),
        _ => Vec::new(),
    };
    if let Some(child) = rng.choice(children) {
        return mutate_json(child, words, rng);
    }
    match value {
        Value::Array(items) if !items.is_empty() && rng.u8(..4) > 0 => items.push(rng.pick(items)),
        Value::Array(items) => items.truncate(items.len() / 2),
        Value::Object(members) if !members.is_empty() && rng.bool() => {
            let key = members.keys().nth(rng.usize(..members.len())).unwrap().clone();
            members.remove(&key);
        }
        Value::Object(members) => _ = members.insert(rng.pick(words).into(), rng.u8(..4).into()),
        Value::String(text) => *text = rng.pick(words).into(),
        Value::Bool(flag) => *flag = !*flag,
        Value::Number(number) if number.is_f64() && rng.u8(..4) > 0 => {
            *value = (number.as_f64().unwrap() * rng.pick(&[1.0, -1.0, 2.0]) + rng.between(-2.0, 2.0)).into();
        }
        _ if rng.u8(..4) > 0 => *value = rng.u8(..13).into(),
        _ => *value = odd_number(rng),
    }
}

fn odd_number(rng: &mut Rng) -> Value {
    let odd = json!([null, -1, 1e308, 3e38, -1e20, 1e6, 1e-40, 255, 65_536, 299_999_999, u32::MAX, u64::MAX]);
    // From 5,120 up are glTF's component types.
    if rng.u8(..4) == 0 { rng.u32(5120..5127).into() } else { rng.pick(odd.as_array().unwrap()) }
}

pub fn mutate_bytes(bytes: &mut [u8], rng: &mut Rng) {
    if !bytes.is_empty() {
        bytes[rng.usize(..bytes.len())] = if rng.bool() { rng.u8(..) } else { rng.digit(10) as u8 };
    }
}
