//! Finds a door's closed and open posture among its animations.
//!
//! An animation is taken whole or not at all. Blender writes one for each object, though, so those that move
//! different parts of a door are taken together.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec4;

use super::animation::{Clip, Posture, Property, Target, Track};
use super::document::Document;
use super::hierarchy::Hierarchy;

/// About a centimetre or a degree. A first keyframe that is this near to the exported pose is that pose.
const SLACK: f64 = 0.01;

/// Which way an animation goes, by its name. They are tried for the open posture in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sense {
    Opens,
    Closes,
    Unknown,
}

pub struct Postures {
    /// Empty if the door was exported closed.
    pub closed: Posture,
    pub open: Posture,
    /// Each is worded to follow the door's name.
    pub closing_doubts: Vec<String>,
    pub opening_doubts: Vec<String>,
}

pub fn postures(document: &Document, hierarchy: &Hierarchy, clips: &[Clip]) -> Postures {
    let mut ranked: Vec<_> = clips.iter().map(|clip| (sense_of(clip), clip)).collect();
    ranked.sort_by_cached_key(|(sense, clip)| (*sense, clip.name.to_lowercase()));
    let (mut closing_doubts, mut opening_doubts) = (Vec::new(), Vec::new());
    let closed = closed_posture(document, &ranked, &mut closing_doubts);
    let open = open_posture(document, hierarchy, &ranked, &closed, &mut opening_doubts);
    Postures { closed, open, closing_doubts, opening_doubts }
}

/// Whether it ends elsewhere than it starts, or than the file has its nodes.
pub fn moves_anything(document: &Document, clip: &Clip) -> bool {
    let moves = |track: &Track| track.target.differs(track.end, track.target.exported(document), SLACK);
    clip.tracks.iter().any(|track| travels(track) || moves(track))
}

fn travels(track: &Track) -> bool {
    track.target.differs(track.start, track.end, SLACK)
}

fn sense_of(clip: &Clip) -> Sense {
    // Whole words only, since Blender names the animation of a closet `ClosetAction`.
    let words = words_of(clip.name);
    let has = |endings: &[&str]| words.iter().any(|word| endings.iter().any(|ending| word.ends_with(ending)));
    let is_still = !clip.tracks.iter().any(travels);
    let closes = has(&["close", "closes", "closing", "shut", "shutting"]) || (is_still && has(&["closed"]));
    match (clip.name.to_lowercase().contains("open"), closes) {
        (true, false) => Sense::Opens,
        (false, true) => Sense::Closes,
        _ => Sense::Unknown,
    }
}

/// `DoorClose_2` is `door` and `close`.
fn words_of(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut follows_small_letter = false;
    for letter in name.chars() {
        if !letter.is_alphabetic() || (letter.is_uppercase() && follows_small_letter) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
            word.extend(letter.to_lowercase());
        }
        follows_small_letter = letter.is_lowercase();
    }
    words
}

/// Where an animation shows the door closed, if its name tells.
fn closed_values(sense: Sense, clip: &Clip) -> Vec<(Target, DVec4)> {
    let is_still = !clip.tracks.iter().any(travels);
    let values = clip.tracks.iter().filter_map(|track| match sense {
        Sense::Closes if is_still || travels(track) => Some((track.target, track.end)),
        Sense::Opens if travels(track) => Some((track.target, track.start)),
        _ => None,
    });
    values.collect()
}

/// A node stays as exported if any animation shows it closed there.
fn closed_posture(document: &Document, ranked: &[(Sense, &Clip)], doubts: &mut Vec<String>) -> Posture {
    let is_exported =
        |&(target, value): &(Target, DVec4)| !target.differs(value, target.exported(document), SLACK);
    let mut shown: Vec<_> =
        ranked.iter().map(|&(sense, clip)| (sense, clip.name, closed_values(sense, clip))).collect();
    shown.sort_by_key(|(sense, _, values)| (!values.iter().all(is_exported), *sense != Sense::Closes));
    let (mut closed, mut settled) = (Posture::default(), BTreeSet::new());
    for (sense, name, values) in shown {
        if values.iter().all(is_exported) {
            settled.extend(values.iter().map(|(target, _)| target.node));
        } else if !values.iter().any(|(target, _)| settled.contains(&target.node)) {
            settled.extend(values.iter().map(|(target, _)| target.node));
            closed.0.extend(values);
            let when = if sense == Sense::Closes { "ends" } else { "starts" };
            doubts.push(format!(
                "was not exported closed, so it is put where its animation {name:?} {when}; export it on a frame where it is closed"
            ));
        }
    }
    closed
}

/// A node's place and its shape, which Blender animates apart.
fn part_of(target: Target) -> (usize, bool) {
    (target.node, matches!(target.property, Property::Weight(_)))
}

fn open_posture(
    document: &Document,
    hierarchy: &Hierarchy,
    ranked: &[(Sense, &Clip)],
    closed: &Posture,
    doubts: &mut Vec<String>,
) -> Posture {
    let differs = |target: Target, value, slack| target.differs(value, closed.value(document, target), slack);
    let carries = |outer, inner| hierarchy.lineage(inner).any(|node| node == outer);
    let mut open = closed.clone();
    let mut taken = BTreeMap::<_, (Sense, &str)>::new();
    for &(sense, clip) in ranked {
        let values = clip.tracks.iter().filter_map(|track| match sense {
            Sense::Closes => travels(track).then_some((track.target, track.start)),
            Sense::Opens | Sense::Unknown => Some((track.target, track.end)),
        });
        let changes: Vec<_> = values.filter(|&(target, value)| differs(target, value, 0.0)).collect();
        if let Some(&(rival_sense, rival)) =
            changes.iter().find_map(|(target, _)| taken.get(&part_of(*target)))
        {
            if rival_sense == Sense::Unknown {
                doubts.push(format!(
                    "has several animations, and opens as {rival:?} ends; put \"open\" in the name of the right one"
                ));
            }
            continue;
        }
        // Beside `Open` on a leaf, `Break` on its pane or its hinge is another matter.
        let mut known = taken.iter().filter(|(_, (sense, _))| *sense != Sense::Unknown);
        let is_related =
            |node| changes.iter().any(|(it, _)| carries(node, it.node) || carries(it.node, node));
        if changes.is_empty() || (sense == Sense::Unknown && known.any(|(&(node, _), _)| is_related(node))) {
            continue;
        }
        if sense == Sense::Unknown
            && clip.tracks.iter().any(|track| travels(track) && differs(track.target, track.start, SLACK))
        {
            doubts.push(format!(
                "is not where its animation {:?} starts, so it may have been exported ajar; export it closed, or put \"open\" in that name",
                clip.name
            ));
        }
        taken.extend(changes.iter().map(|(target, _)| (part_of(*target), (sense, clip.name))));
        open.0.extend(changes);
    }
    open
}
