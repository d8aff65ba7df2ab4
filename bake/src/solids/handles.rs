//! Orders the things that a game finds by the hashes of their names.

use crate::report::BakeError;

/// Sorts by the key of each name. A key is a handle in play, so no two may share one.
pub fn sorted_by_key<T>(
    things: &[T],
    name_of: impl Fn(&T) -> &str,
    key_of: fn(&str) -> u64,
) -> Result<Vec<&T>, BakeError> {
    let key = |thing: &&T| key_of(name_of(thing));
    let mut sorted: Vec<_> = things.iter().collect();
    sorted.sort_by_cached_key(key);
    if let Some(pair) = sorted.windows(2).find(|pair| key(&pair[0]) == key(&pair[1])) {
        let nodes = [pair[0], pair[1]].map(|thing| name_of(thing).to_owned());
        return Err(BakeError::HandleClash { nodes });
    }
    Ok(sorted)
}
