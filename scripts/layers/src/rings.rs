//! Finds the rings among nodes.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::edges::Edges;

/// How many places are shown for one edge.
const SITES: usize = 3;

/// The shortest ring through each edge that is in one. Each begins at its least node.
pub fn find(edges: &Edges) -> BTreeSet<Vec<&str>> {
    let mut rings = BTreeSet::new();
    for (from, targets) in edges {
        for mut ring in targets.keys().filter_map(|to| shortest_way(edges, to, from)) {
            let least = (0..ring.len()).min_by_key(|&index| ring[index]).unwrap_or(0);
            ring.rotate_left(least);
            rings.insert(ring);
        }
    }
    rings
}

/// A breadth-first search. The way has both of its ends.
fn shortest_way<'a>(edges: &'a Edges, start: &'a str, goal: &'a str) -> Option<Vec<&'a str>> {
    let mut seen = BTreeSet::from([start]);
    let mut ways = VecDeque::from([vec![start]]);
    while let Some(way) = ways.pop_front() {
        let end = *way.last()?;
        if end == goal {
            return Some(way);
        }
        for next in edges.get(end).into_iter().flat_map(BTreeMap::keys) {
            if seen.insert(next) {
                ways.push_back([&way[..], &[next.as_str()]].concat());
            }
        }
    }
    None
}

pub fn describe(package: &str, ring: &[&str], edges: &Edges) -> String {
    let mut lines = vec![format!("a ring in {package}: {} -> {}", ring.join(" -> "), ring[0])];
    for (from, to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        let sites = &edges[*from][*to];
        lines.push(format!("  {from} -> {to}"));
        lines.extend(sites.iter().take(SITES).map(|site| format!("    {site}")));
        if sites.len() > SITES {
            lines.push(format!("    and {} more", sites.len() - SITES));
        }
    }
    lines.join("\n")
}
