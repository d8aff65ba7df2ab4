//! Finds objects that block a way only together, such as a prop on each side of a doorway.
//!
//! Taking away one of them joins nothing, so a search of single objects blames the wall beside them.

use navbake_runtime::ComponentId;

use super::Subject;
use super::blocker::{Blocker, BlockerKind};
use super::blockers::{BLOCKS, is_remedy, span_of};
use super::changes::diagonal;
use super::needed::only_needed;
use crate::bake::SourceNode;
use crate::survey::AgentSpace;

/// A pile is sought within this many metres of a known remedy or of a changed object.
const PILE_RADIUS: f32 = 1.0;
/// Unchanged objects must be at most this share of the known remedy's size, or they are just more wall.
const SMALLER: f32 = 0.85;

type Suspect<'a> = (Blocker, &'a SourceNode<'a>);

/// A set of objects that is a likelier remedy than any of the `known` ones. None of them is needless.
pub fn find(
    subject: &Subject,
    space: AgentSpace,
    ends: [ComponentId; 2],
    known: &[Vec<Blocker>],
) -> Option<Vec<Blocker>> {
    let suspects = likelier(subject, space, known);
    let changed = suspects.iter().map(|(blocker, _)| blocker).filter(|blocker| blocker.change.is_some());
    let radius = (PILE_RADIUS / subject.map.voxel_size()).ceil() as i32;
    let works = |pile: &[&Suspect]| is_remedy(subject, space, &nodes_of(pile), ends);
    let mut spent = 0;
    for centre in known.iter().flatten().chain(changed) {
        let near = space.around(centre.span).grown(radius);
        let pile: Vec<_> = suspects.iter().filter(|(_, node)| node.span.overlaps(near)).collect();
        if pile.len() < 2 {
            continue;
        }
        let blocks = space.around(span_of(&nodes_of(&pile))).blocks().volume();
        if blocks * pile.len() as u64 > BLOCKS {
            continue;
        }
        if works(&pile) {
            return Some(only_needed(pile, works).into_iter().map(|(blocker, _)| blocker.clone()).collect());
        }
        spent += blocks;
        if spent > BLOCKS {
            break;
        }
    }
    None
}

/// The statics and props that would rank before the best known remedy, the likeliest first.
fn likelier<'a>(subject: &'a Subject, space: AgentSpace, known: &[Vec<Blocker>]) -> Vec<Suspect<'a>> {
    let weakest = known.iter().filter_map(|remedy| remedy.iter().max_by_key(|blocker| blocker.rank()));
    let best = weakest.min_by_key(|blocker| blocker.rank());
    let is_likelier = |blocker: &Blocker| {
        let is_smaller = |best: &Blocker| diagonal(blocker.corners) <= SMALLER * diagonal(best.corners);
        matches!(blocker.kind, BlockerKind::Static | BlockerKind::Prop)
            && best.is_none_or(|best| blocker.rank() < best.rank())
            && (blocker.change.is_some() || best.is_some_and(is_smaller))
    };
    let all = subject.nodes.iter().filter_map(|node| Some((Blocker::of(subject, space.world, node)?, node)));
    let mut suspects: Vec<_> = all.filter(|(blocker, _)| is_likelier(blocker)).collect();
    suspects.sort_by_key(|(blocker, _)| blocker.rank());
    suspects
}

fn nodes_of<'a>(pile: &[&Suspect<'a>]) -> Vec<&'a SourceNode<'a>> {
    pile.iter().map(|&&(_, node)| node).collect()
}
