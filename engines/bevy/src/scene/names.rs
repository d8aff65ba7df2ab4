//! Tags and numbers in the names of nodes, as the `navbake` command reads them.

use super::tags::NavTag;

/// Godot's, which a level that is shared with it may have.
const COLLIDER_SUFFIXES: [&str; 5] = ["col", "colonly", "convcol", "convcolonly", "rigid"];

/// `Crate.001` is `Crate` and `.001`.
pub(crate) fn split_copy_number(name: &str) -> (&str, &str) {
    split_number(name, '.')
}

fn split_number(name: &str, separator: char) -> (&str, &str) {
    let digits = name.bytes().rev().take_while(u8::is_ascii_digit).count();
    match name[..name.len() - digits].strip_suffix(separator) {
        Some(stem) if digits > 0 && !stem.is_empty() => name.split_at(stem.len()),
        _ => (name, ""),
    }
}

/// The stem, the tag and the copy number: `Front-door.001` is `Front`, a door and `.001`.
pub(crate) fn split_tag(name: &str) -> (&str, Option<NavTag>, &str) {
    let (stem, number) = split_copy_number(name.trim_end());
    let found = without_collider_suffix(stem).rsplit_once('-');
    match found.and_then(|(base, suffix)| Some((base, NavTag::from_suffix(suffix)?))) {
        Some(("", tag)) => (stem, Some(tag), number),
        Some((base, tag)) => (base, Some(tag), number),
        None => (stem, None, number),
    }
}

/// What a node's name shares with that of its baked thing, whatever number the bake gave that.
pub(crate) fn stem_of(name: &str) -> &str {
    let (stem, ..) = split_tag(split_number(name, '#').0);
    without_collider_suffix(stem)
}

fn without_collider_suffix(name: &str) -> &str {
    match name.rsplit_once('-') {
        Some((base, suffix)) if COLLIDER_SUFFIXES.iter().any(|word| word.eq_ignore_ascii_case(suffix)) => {
            base
        }
        _ => name,
    }
}
