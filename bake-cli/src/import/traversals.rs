//! Pairs the nodes tagged `navfrom` and `navto` into traversals.

use std::collections::BTreeMap;

use navbake_runtime::Traversal;
use rustc_hash::FxHashSet;

use super::geometry::{Geometry, round_point};
use super::groups::Group;
use super::names::{split_copy_number, stem_of};
use super::tags::{Tag, TagFamily};
use super::{ImportError, Problem};

/// A start, and its end.
type Pair<'a> = [&'a Group; 2];

/// Their names are not yet unique.
pub fn traversals(
    geometry: &Geometry,
    groups: &[Group],
    warnings: &mut Vec<String>,
) -> Result<Vec<Traversal>, ImportError> {
    let ends: Vec<_> = groups.iter().filter(|group| group.tag.is_some_and(Tag::is_end)).collect();
    let end_nodes: FxHashSet<_> = ends.iter().map(|end| end.root).collect();
    // One end is often the child of the other.
    let holder = |end: &Group| geometry.hierarchy.lineage(end.root).find(|node| !end_nodes.contains(node));
    let mut found = Vec::new();
    for (stem, family) in gathered(&ends, |end| stem_of(&end.name)) {
        let pairs = pairs_of(&family, holder).map_err(|alone| lacks_partner(geometry, alone, &family))?;
        for pair in &pairs {
            // As with other tags, a copy number after the suffix stays only where it tells two apart.
            let is_tagged_copy = !split_copy_number(geometry.hierarchy.name_of(pair[0].root)).1.is_empty();
            let name = if pairs.len() == 1 && is_tagged_copy { stem } else { &pair[0].name };
            found.push(traversal(geometry, *pair, name, warnings)?);
        }
    }
    Ok(found)
}

fn gathered<'a, K: Ord>(ends: &[&'a Group], key: impl Fn(&'a Group) -> K) -> BTreeMap<K, Vec<&'a Group>> {
    let mut lists = BTreeMap::<K, Vec<_>>::new();
    for &end in ends {
        lists.entry(key(end)).or_default().push(end);
    }
    lists
}

fn as_pair<'a>(ends: &[&'a Group]) -> Option<Pair<'a>> {
    match *ends {
        [a, b] if a.tag != b.tag => Some(if a.tag == Some(Tag::From) { [a, b] } else { [b, a] }),
        _ => None,
    }
}

/// Pairs the ends whose names differ only in their copy numbers. An error is one that has no partner.
///
/// Ends of one name pair up, and copies of a prefab within their own parents. Blender gives no two objects one name,
/// so two that are alone in the scene, or under their parent, pair up whatever their numbers.
fn pairs_of<'a>(
    family: &[&'a Group],
    holder: impl Fn(&Group) -> Option<usize>,
) -> Result<Vec<Pair<'a>>, &'a Group> {
    let by_holder: Option<Vec<_>> = gathered(family, &holder).values().map(|ends| as_pair(ends)).collect();
    let by_name = || {
        let mut pairs = Vec::new();
        for namesakes in gathered(family, |end| &end.name).into_values() {
            if let Some(pair) = as_pair(&namesakes) {
                pairs.push(pair);
                continue;
            }
            for ends in gathered(&namesakes, &holder).into_values() {
                pairs.push(as_pair(&ends).ok_or(ends[0])?);
            }
        }
        Ok(pairs)
    };
    by_name().or_else(|alone| as_pair(family).map(|pair| vec![pair]).or(by_holder).ok_or(alone))
}

fn lacks_partner(geometry: &Geometry, alone: &Group, family: &[&Group]) -> ImportError {
    let other = if alone.tag == Some(Tag::From) { Tag::To } else { Tag::From };
    let problem = if family.iter().any(|end| end.name == alone.name && end.tag == Some(other)) {
        Problem::AmbiguousEnd { name: alone.name.clone() }
    } else {
        let (stem, copy_number) = split_copy_number(&alone.name);
        Problem::LoneEnd { partner: format!("{stem}-{}{copy_number}", other.suffix()) }
    };
    geometry.document.blame(alone.root, problem)
}

fn traversal(
    geometry: &Geometry,
    pair: Pair,
    name: &str,
    warnings: &mut Vec<String>,
) -> Result<Traversal, ImportError> {
    let [from, to] = pair.map(|end| {
        round_point(geometry.hierarchy.world(end.root).translation)
            .map_err(|problem| geometry.document.blame(end.root, problem))
    });
    let [start, end] = pair.map(|end| end.passage.clone());
    let mut agreement = Agreement { name, warnings };
    let kind = agreement.on("kind", start.kind, end.kind);
    let mut traversal = Traversal::new(kind.as_deref().unwrap_or(stem_of(name)), from?, to?).name(name);
    traversal.both_ways = agreement.on("both_ways", start.both_ways, end.both_ways).unwrap_or(false);
    traversal.cost = agreement.on("cost", start.cost, end.cost);
    traversal.agents = agreement.on("agents", start.agents, end.agents).unwrap_or_default();
    Ok(traversal)
}

/// Settles the properties of one traversal, which either end can have.
struct Agreement<'a> {
    name: &'a str,
    warnings: &'a mut Vec<String>,
}

impl Agreement<'_> {
    fn on<T: PartialEq>(&mut self, key: &str, of_start: Option<T>, of_end: Option<T>) -> Option<T> {
        if of_start.is_some() && of_end.is_some() && of_start != of_end {
            self.warnings
                .push(format!("the ends of traversal {:?} differ in {key}; its start's counts", self.name));
        }
        of_start.or(of_end)
    }
}
