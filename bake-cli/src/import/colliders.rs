//! Puts each collider with the thing that it is the collider of, and leaves out the rest if asked to.

use navbake_bake::internals::without_godot_suffix;
use rustc_hash::{FxHashMap, FxHashSet};

use super::groups::Group;
use super::hierarchy::Hierarchy;
use super::roles::Role;
use super::tags::{Tag, TagFamily};
use super::{Problem, names};

/// The words by which `RoadMesh` and `RoadCollider` differ, longer ones before their parts.
const KIND_WORDS: [&str; 7] = ["meshinstance", "mesh", "collider", "collision", "shape", "col", "3d"];

/// The groups that have the meshes of one body, each with the name of such a mesh.
type Drawn = Vec<(usize, String)>;

/// Engines keep a body's shapes in nodes beside its mesh, or under it. Left there, they would stay shut when the mesh
/// is a door, stay solid when it is ignored, and not share its area or its name.
pub fn join_to_their_meshes(
    groups: &mut [Group],
    roles: &[Role],
    hierarchy: &Hierarchy,
    warnings: &mut Vec<String>,
) {
    let mut drawn_by_body = FxHashMap::<usize, Drawn>::default();
    let mut drawn_by_node = FxHashMap::default();
    for (index, group) in groups.iter().enumerate() {
        let is_ignored_by_user =
            group.tag == Some(Tag::Ignore) && !group.is_implied && !roles[group.root].is_dropped;
        for piece in
            group.pieces.iter().filter(|piece| !piece.is_collider && (group.is_solid() || is_ignored_by_user))
        {
            drawn_by_node.insert(piece.node, index);
            if let Some(body) = roles[piece.node].body {
                drawn_by_body
                    .entry(body)
                    .or_default()
                    .push((index, subject_of(hierarchy.name_of(piece.node))));
            }
        }
    }
    for index in 0..groups.len() {
        let group = &groups[index];
        let Some(body) = roles[group.root].body.filter(|_| group.has_only_colliders()) else { continue };
        let owner = match drawn_by_body.get(&body) {
            Some(_) if group.tag.is_some_and(Tag::moves) && !group.is_implied => None,
            Some(drawn) => owner_among(drawn, groups, hierarchy, [group.root, body], warnings),
            None if group.is_implied => None,
            None => hierarchy.parent(body).and_then(|parent| drawn_by_node.get(&parent).copied()),
        };
        if let Some(owner) = owner
            && (group.tag.is_none()
                || group.is_implied
                || (group.tag == Some(Tag::NoFloor) && groups[owner].tag == group.tag))
        {
            hand_over(groups, index, owner);
        }
    }
}

/// The group whose mesh has the collider's name, or else the only one that the body draws.
fn owner_among(
    drawn: &Drawn,
    groups: &[Group],
    hierarchy: &Hierarchy,
    [collider, body]: [usize; 2],
    warnings: &mut Vec<String>,
) -> Option<usize> {
    let subject = subject_of(hierarchy.name_of(collider));
    let namesake = only(drawn.iter().filter(|(_, other)| !subject.is_empty() && *other == subject));
    let mut solid = drawn.iter().filter(|&&(group, _)| groups[group].is_solid()).peekable();
    if namesake.is_some() || solid.peek().is_some() {
        let owner = namesake.or_else(|| only(solid));
        let moving =
            drawn.iter().map(|&(group, _)| &groups[group]).find(|group| group.tag.is_some_and(Tag::moves));
        if owner.is_none()
            && let Some(moving) = moving.filter(|moving| moving.pieces.iter().all(|piece| !piece.is_collider))
        {
            let [moving, body] = [moving.root, body].map(|node| hierarchy.name_of(node));
            warnings.push(format!(
                "the colliders of {body:?} stay behind when {moving:?} moves; if one is its own, make that its child"
            ));
        }
        return owner;
    }
    let body = hierarchy.name_of(body);
    warnings.push(format!(
        "the colliders of {body:?} are left out, since its meshes are ignored; ignore that node too, or move the meshes out of it"
    ));
    drawn.iter().map(|&(group, _)| group).min_by_key(|&group| &groups[group].name)
}

/// The group, if all are of the same one.
fn only<'a>(mut drawn: impl Iterator<Item = &'a (usize, String)>) -> Option<usize> {
    let &(first, _) = drawn.next()?;
    drawn.all(|&(group, _)| group == first).then_some(first)
}

/// What a name is about: `road` for both `RoadMesh` and `Road_collider`.
fn subject_of(name: &str) -> String {
    let letters =
        names::split_tag(name).1.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
    let subject = KIND_WORDS.iter().fold(letters, |rest, word| rest.replace(word, ""));
    // Godot numbers its nameless nodes in the order in which they were made, which pairs nothing.
    if subject.chars().all(char::is_numeric) { String::new() } else { subject }
}

/// `Front-door` and `Front-door-colonly`, side by side, are one door.
pub fn join_to_their_namesakes(groups: &mut [Group], hierarchy: &Hierarchy) {
    let key = |group: &Group| {
        let name = without_godot_suffix(&group.name).unwrap_or_else(|| group.name.clone());
        Some((group.tag.filter(|tag| tag.moves())?, hierarchy.parent(group.root), name))
    };
    // `None` if several have the name.
    let mut drawn = FxHashMap::<_, Option<usize>>::default();
    for (index, group) in groups.iter().enumerate() {
        if group.pieces.iter().any(|piece| !piece.is_collider)
            && let Some(key) = key(group)
        {
            drawn.entry(key).and_modify(|only| *only = None).or_insert(Some(index));
        }
    }
    for index in 0..groups.len() {
        if groups[index].has_only_colliders()
            && let Some(&Some(owner)) = key(&groups[index]).and_then(|key| drawn.get(&key))
            && hierarchy.name_of(groups[index].root).to_ascii_lowercase().contains("colonly")
        {
            groups[owner].opening = groups[owner].opening.or(groups[index].opening);
            hand_over(groups, index, owner);
        }
    }
}

fn hand_over(groups: &mut [Group], from: usize, to: usize) {
    let pieces = groups[from].give_up();
    groups[to].adopt(pieces);
}

/// Moves the meshes that are only drawn to groups that are ignored.
///
/// A tagged thing without any collider keeps its mesh, since its tag says that it is in the way.
pub fn keep_only_colliders(groups: &mut Vec<Group>) -> Result<(), Problem> {
    let with_collider = groups.iter().filter(|group| group.pieces.iter().any(|piece| piece.is_collider));
    let with_collider: FxHashSet<_> = with_collider.map(|group| group.tagged_node).collect();
    if with_collider.is_empty() {
        return Err(Problem::NoColliders);
    }
    let mut ignored = Vec::new();
    for group in groups.iter_mut().filter(|group| group.is_solid()) {
        if group.tag.is_none() || group.is_implied || with_collider.contains(&group.tagged_node) {
            let pieces: Vec<_> = group.pieces.extract_if(.., |piece| !piece.is_collider).collect();
            // Its node may have been tagged, but that it is empty now is no mistake.
            group.is_implied |= !pieces.is_empty();
            ignored.push(Group { pieces, ..Group::new(group.root, Some(Tag::Ignore), group.name.clone()) });
        }
    }
    groups.append(&mut ignored);
    Ok(())
}
