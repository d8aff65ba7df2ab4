//! Tag suffixes in names, and making names unique.

use std::borrow::Cow;
use std::cmp::Ordering;

use navbake_bake::NodeName;
pub use navbake_bake::internals::split_copy_number;
use rustc_hash::{FxHashMap, FxHashSet};

use super::groups::Group;
use super::hierarchy::Hierarchy;
use super::tags::{Tag, TagFamily};

/// The name that all copies of a node share.
pub fn stem_of(name: &str) -> &str {
    Some(split_copy_number(name).0).filter(|stem| !stem.is_empty()).unwrap_or(name)
}

/// The tag that ends `name`, and the name without it: `Front-door.001` is the door `Front.001`.
pub fn split_tag(name: &str) -> (Option<Tag>, Cow<'_, str>) {
    let parts = NodeName::parse(name);
    match parts.tag() {
        Some(tag) => (Some(tag), [parts.stem(), parts.copy_number()].concat().into()),
        None => (None, name.into()),
    }
}

/// Keeps the copy number after a tag suffix only where it tells two things of one list apart.
pub fn drop_needless_copy_numbers(groups: &mut [Group], hierarchy: &Hierarchy) {
    // A family is the copies of one node that go in the same list of the scene.
    let family_of = |group: &Group| {
        // Static geometry keeps its numbers, with `nofloor` as without. The ends of traversals pair up by theirs.
        let list = group.tag.filter(|&tag| tag != Tag::NoFloor && !tag.is_end()).map(|tag| match tag {
            Tag::Door | Tag::Window => Tag::Obstacle,
            Tag::Start => Tag::Marker,
            _ => tag,
        })?;
        Some((list, split_copy_number(&group.name).0.to_owned()))
    };
    let mut family_sizes = FxHashMap::<_, usize>::default();
    for family in groups.iter().filter_map(family_of) {
        *family_sizes.entry(family).or_default() += 1;
    }
    for group in groups {
        let written = hierarchy.name_of(group.root);
        let follows_suffix =
            written != group.name && written.ends_with(|letter: char| letter.is_ascii_digit());
        if follows_suffix
            && let Some(family) = family_of(group)
            && family_sizes[&family] == 1
        {
            group.name = family.1;
        }
    }
}

/// Something in one of a scene's lists.
pub trait Named {
    fn name(&self) -> &str;
    fn rename(&mut self, name: String);
    /// Orders namesakes by what and where they are, since their order in the file means nothing.
    fn compare_content(&self, other: &Self) -> Ordering;
}

/// Sorts by name, after renaming the second `Crate` to `Crate#2`, the third to `Crate#3`, and so on.
pub fn sort_with_unique_names<T: Named>(items: &mut [T]) {
    sort_with_names_other_than(items, &FxHashSet::default());
}

/// The same, where the names of some other things are taken already.
pub fn sort_with_names_other_than<T: Named>(items: &mut [T], others: &FxHashSet<String>) {
    items.sort_unstable_by(|a, b| a.name().cmp(b.name()).then_with(|| a.compare_content(b)));
    let taken: FxHashSet<String> =
        items.iter().map(T::name).filter(|name| name.contains('#')).map(str::to_owned).collect();
    for namesakes in items.chunk_by_mut(|a, b| a.name() == b.name()) {
        let kept = usize::from(!others.contains(namesakes[0].name()));
        if namesakes.len() == kept {
            continue;
        }
        let shared = namesakes[0].name().to_owned();
        let free_names = (2..)
            .map(|number| format!("{shared}#{number}"))
            .filter(|name| !taken.contains(name) && !others.contains(name));
        for (item, name) in namesakes[kept..].iter_mut().zip(free_names) {
            item.rename(name);
        }
    }
    items.sort_by(|a, b| a.name().cmp(b.name()));
}
