//! Matches the names of nodes to those of baked things.

use navbake_bake::NodeName;

/// What a node's name shares with that of its baked thing, whatever number the bake gave that.
pub(crate) fn stem_of(name: &str) -> String {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let numbered = name.rsplit_once('#').filter(|(_, number)| is_number(number));
    NodeName::parse(numbered.map_or(name, |(stem, _)| stem)).bare_stem().into_owned()
}
