//! Finds which of many boxes are near something, without a look at each: a bounding volume hierarchy.

use super::Span;

#[derive(Debug, Clone, Copy)]
struct Node {
    /// The box around all that is under it.
    span: Span,
    /// The index of the first node that is not under it.
    end: u32,
    /// A leaf's place among the boxes that were given.
    index: Option<u32>,
}

/// Each node is followed by those under it, so a search needs no stack.
#[derive(Debug, Clone, Default)]
pub struct SpanTree(Vec<Node>);

impl SpanTree {
    /// Empty boxes are left out.
    pub fn new(spans: impl IntoIterator<Item = Span>) -> Self {
        let mut leaves = Vec::from_iter(spans.into_iter().zip(0..).filter(|(span, _)| !span.is_empty()));
        let mut tree = Self(Vec::with_capacity((2 * leaves.len()).saturating_sub(1)));
        if !leaves.is_empty() {
            tree.add(&mut leaves);
        }
        tree
    }

    fn add(&mut self, leaves: &mut [(Span, u32)]) {
        let span = leaves.iter().map(|&(span, _)| span).fold(Span::EMPTY, Span::union);
        let own = self.0.len();
        self.0.push(Node { span, end: 0, index: None });
        if let [(_, index)] = *leaves {
            self.0[own].index = Some(index);
        } else {
            let (axis, half) = (span.size().max_position(), leaves.len() / 2);
            leaves
                .select_nth_unstable_by_key(half, |&(span, index)| (span.min[axis] + span.max[axis], index));
            self.add(&mut leaves[..half]);
            self.add(&mut leaves[half..]);
        }
        self.0[own].end = self.0.len() as u32;
    }

    /// The number of boxes.
    pub fn len(&self) -> usize {
        self.0.len().div_ceil(2)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// In no fixed order.
    pub fn spans(&self) -> impl Iterator<Item = Span> + Clone {
        self.0.iter().filter(|node| node.index.is_some()).map(|node| node.span)
    }

    /// The places of the boxes that are near, in no fixed order. `is_near` must hold for any box around such a one.
    #[inline]
    pub fn near(&self, mut is_near: impl FnMut(Span) -> bool) -> impl Iterator<Item = usize> {
        let mut next = 0;
        std::iter::from_fn(move || {
            loop {
                let node = self.0.get(next)?;
                if !is_near(node.span) {
                    next = node.end as usize;
                    continue;
                }
                next += 1;
                if let Some(index) = node.index {
                    return Some(index as usize);
                }
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use glam::IVec3;

    use super::*;

    #[test]
    fn it_finds_what_a_look_at_each_box_does() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut any = || {
            let [min, size] = [-20..20, 0..20].map(|range| [(); 3].map(|()| random.i32(range.clone())));
            Span::new(min.into(), IVec3::from(min) + IVec3::from(size))
        };
        for count in 0..100 {
            let (spans, probe) = (Vec::from_iter((0..count).map(|_| any())), any());
            let mut found = Vec::from_iter(SpanTree::new(spans.clone()).near(|span| span.overlaps(probe)));
            found.sort_unstable();
            assert_eq!(found, Vec::from_iter((0..count).filter(|&index| spans[index].overlaps(probe))));
        }
    }
}
