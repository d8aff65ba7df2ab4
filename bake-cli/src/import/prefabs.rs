//! Names the door or prop in a copy of a prefab after that copy.

use rustc_hash::FxHashMap;

use super::groups::Group;
use super::hierarchy::Hierarchy;
use super::properties::Opening;
use super::tags::{Tag, TagFamily};

/// `Front-door` holds nothing but the prefab's `Leaf-door`, so the two are one door, which is best called `Front`.
pub fn name_after_instances(groups: &mut [Group], hierarchy: &Hierarchy, warnings: &mut Vec<String>) {
    let moving = || groups.iter().enumerate().filter(|(_, group)| group.tag.is_some_and(Tag::moves));
    let by_root: FxHashMap<_, _> = moving().map(|(index, group)| (group.root, index)).collect();
    let mut contents = vec![Vec::new(); groups.len()];
    for (inner, group) in moving() {
        let outer = hierarchy.lineage(group.root).skip(1).find_map(|node| by_root.get(&node));
        if let Some(&outer) = outer.filter(|&&outer| groups[outer].tag == group.tag) {
            contents[outer].push(inner);
        }
    }
    // An outer group comes before those in it, so a name is handed down through prefabs within prefabs.
    for (outer, inner) in contents.iter().enumerate() {
        let (&[inner], group) = (&inner[..], &groups[outer]) else { continue };
        if group.is_implied {
            continue;
        }
        if group.pieces.is_empty() {
            let name = group.better_name.clone().unwrap_or_else(|| group.name.clone());
            groups[inner].opening = groups[inner].opening.or(group.opening);
            groups[inner].better_name = Some(name);
            groups[outer].give_up();
        } else if group.opening == Opening::default()
            && groups[inner].opening != group.opening
            && group.pieces.iter().all(|piece| piece.node != group.root)
        {
            let [outer, inner] = [outer, inner].map(|index| hierarchy.name_of(groups[index].root));
            warnings.push(format!(
                "node {inner:?} does not open with {outer:?}, which holds it; if the rest of {outer:?} is a frame, remove that node's tag"
            ));
        }
    }
}
