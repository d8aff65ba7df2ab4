//! The suffixes by which Godot's importer makes colliders of nodes, or leaves them out.

/// What Godot does with a node that has one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GodotHint {
    /// The node and all under it are not imported.
    NoImport,
    /// The same, after the mesh is made an occluder.
    OccluderOnly,
    /// The mesh is a navigation mesh, which is neither drawn nor solid.
    NavMesh,
    /// The mesh is a collider.
    Collider,
    /// The collider is the convex hull of the mesh.
    ConvexCollider,
    /// The same, on a body that physics moves.
    Rigid,
    /// It changes nothing about what collides.
    Other,
}

/// In the order in which they are tried. That matters after a `$`, where a word may be the start of another.
const WORDS: [(&str, GodotHint); 11] = [
    ("noimp", GodotHint::NoImport),
    ("occonly", GodotHint::OccluderOnly),
    ("occ", GodotHint::Other),
    ("navmesh", GodotHint::NavMesh),
    ("colonly", GodotHint::Collider),
    ("convcolonly", GodotHint::ConvexCollider),
    ("rigid", GodotHint::Rigid),
    ("col", GodotHint::Collider),
    ("convcol", GodotHint::ConvexCollider),
    ("vehicle", GodotHint::Other),
    ("wheel", GodotHint::Other),
];

/// A name, taken apart.
pub struct Suffixed<'a> {
    pub hint: GodotHint,
    /// What is left without the suffix and the numbering.
    pub stem: String,
    /// The digits, spaces and marks at the end, such as the `.001` of a copy.
    pub numbering: &'a str,
}

/// Godot takes `-col` or `_col` before any numbering, and `$col` anywhere, in any letter case.
pub fn split(name: &str) -> Option<Suffixed<'_>> {
    // It first turns the marks that a node's name cannot hold into underscores.
    let is_underscore = |letter: char| "_.:@/\"%".contains(letter);
    let body = name
        .trim_end_matches(|letter: char| letter.is_ascii_digit() || letter <= ' ' || is_underscore(letter));
    let lowercase = body.to_ascii_lowercase();
    WORDS.into_iter().find_map(|(word, hint)| {
        let mut dollars = lowercase.match_indices('$').map(|(at, _)| at);
        let anywhere = dollars.find(|&at| lowercase[at + 1..].starts_with(word));
        let at_end = || {
            let before = lowercase.strip_suffix(word)?;
            before.strip_suffix(|letter| letter == '-' || is_underscore(letter)).map(str::len)
        };
        let at = anywhere.or_else(at_end)?;
        let stem = [&body[..at], &body[at + 1 + word.len()..]].concat();
        Some(Suffixed { hint, stem, numbering: &name[body.len()..] })
    })
}

/// That of the suffix in a name.
pub fn godot_hint(name: &str) -> Option<GodotHint> {
    split(name).map(|found| found.hint)
}

/// The name that Godot gives to a collider. `Water_wheel` stays whole, since its last word is more likely just a word.
pub fn without_godot_suffix(name: &str) -> Option<String> {
    let found = split(name).filter(|found| found.hint != GodotHint::Other && !found.stem.is_empty())?;
    Some(found.stem + found.numbering)
}
