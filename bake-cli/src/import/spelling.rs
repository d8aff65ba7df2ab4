//! Guesses what a misspelt tag was meant to be.

use navbake_bake::internals::without_godot_suffix;

use super::names::split_copy_number;
use super::tags::Tag;

/// Words one slip away from a tag that people do put in names.
const ORDINARY_WORDS: [&str; 14] = [
    "doors", "doom", "dour", "doer", "windows", "widow", "winnow", "market", "marked", "maker", "masker",
    "bonds", "sectors", "nato",
];

/// True if at most `slips` edits or swaps turn one into the other, letter case aside.
pub fn is_within(word: &str, known: &str, slips: usize) -> bool {
    word.len().abs_diff(known.len()) <= slips
        && strsim::osa_distance(&word.to_ascii_lowercase(), &known.to_ascii_lowercase()) <= slips
}

/// For a word that was surely meant as a tag.
pub fn nearest_tag(word: &str) -> Option<Tag> {
    Tag::ALL.iter().copied().find(|tag| is_within(word, tag.property(), tag.property().len().min(4) / 2))
}

/// For the name of an untagged node, which most likely was never meant to have a tag.
pub fn intended_suffix(name: &str) -> Option<Tag> {
    let name = &without_godot_suffix(name).unwrap_or_else(|| name.to_owned());
    let (_, suffix) = split_copy_number(name).0.rsplit_once('-')?;
    // Other tools number their copies as `Front-door_2` or `Front-door (2)`.
    let word = suffix.trim_matches(|letter: char| !letter.is_alphabetic()).to_ascii_lowercase();
    if ORDINARY_WORDS.contains(&word.as_str()) {
        return None;
    }
    // A slip rarely hits the first letter, while `poor`, `vector` and `sounds` differ only there.
    Tag::ALL.iter().copied().find(|tag| {
        let slips = if *tag == Tag::Obstacle { 2 } else { 1 };
        word.starts_with(&tag.suffix()[..1]) && is_within(&word, tag.suffix(), slips)
    })
}
