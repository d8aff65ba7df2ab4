//! The areas and traversals that a field heeds, as they were when it began.
//!
//! A world's history tells where areas changed and not which, and forgets all but the last few changes. So a field
//! keeps its own lists and compares them with the world's. A fire that it does not heed can then move every frame.
//!
//! That fire still cuts the painted free space into other boxes. So such a field spreads in a snapshot.

use glam::{IVec2, IVec3};
use navbake_core::grid::Span;
use navbake_core::mesh::CHUNK_SHIFT;
use navbake_formats::records::Leap;

use super::links::leap_span;
use crate::query::Hop;
use crate::space::{OpenSpace, Snapshot};
use crate::world::{AreaShape, World};

#[derive(Default)]
pub struct Heeded {
    /// `None` unless the request has costs or traversals.
    pub snapshot: Option<Snapshot>,
    /// The tagged and added hops that are allowed and open.
    pub hops: Vec<Hop>,
    /// The shapes of the areas that have a price, sorted by handle.
    shapes: Vec<AreaShape>,
}

impl Heeded {
    /// Takes the world as it is now.
    pub fn begin(&mut self, world: &World, space: &OpenSpace) {
        self.hops.clear();
        self.shapes.clear();
        if space.filter.prices.is_none() && space.filter.may_use.is_none() {
            return;
        }
        self.snapshot = world.snapshot(space.agent);
        if space.filter.may_use.is_some() {
            self.hops.extend(world.named_hops(space).allowed(space));
        }
        self.shapes.extend(world.priced_shapes(space));
        self.shapes.sort_unstable_by_key(|shape| shape.id);
    }

    /// Whether any way costs other than its length. If not, the faster searches serve: to them a forbidden area
    /// is a wall.
    pub fn has_prices(&self, space: &OpenSpace) -> bool {
        let is_weighed = |&(_, factor): &(_, f32)| factor.is_finite() && factor != 1.0;
        let has_rates =
            !self.shapes.is_empty() && space.filter.prices.unwrap_or_default().iter().any(is_weighed);
        has_rates || !self.hops.is_empty() || leap_span(space).is_some()
    }

    /// The voxels of the shapes that have come, gone or moved.
    pub fn changed_areas<'a>(&'a self, world: &'a World, space: &'a OpenSpace) -> impl Iterator<Item = Span> {
        let gone = self.shapes.iter().filter(|shape| !world.has_shape(shape)).map(AreaShape::voxels);
        let is_known = |shape: &AreaShape| {
            let index = self.shapes.binary_search_by_key(&shape.id, |known| known.id);
            index.is_ok_and(|index| self.shapes[index].is(shape))
        };
        let new = world.priced_shapes(space).filter(move |shape| !is_known(shape));
        gone.chain(new.map(|shape| shape.voxels())).filter(|voxels| !voxels.is_empty())
    }

    /// Whether a tagged or added hop has come, gone or moved that has an end in voxels that are `is_covered`.
    pub fn have_hops_changed(
        &self,
        world: &World,
        space: &OpenSpace,
        is_covered: impl Fn(Span) -> bool,
    ) -> bool {
        if space.filter.may_use.is_none() {
            return false;
        }
        let named = world.named_hops(space);
        let terms = |hop: &Hop| (hop.id, hop.from.position, hop.to.position, hop.cost);
        if named.allowed(space).map(terms).eq(self.hops.iter().map(terms)) {
            return false;
        }
        let is_near =
            |hop: &&Hop| [hop.from.point, hop.to.point].iter().any(|&end| is_covered(Span::around(end, end)));
        !named.allowed(space).filter(is_near).map(terms).eq(self.hops.iter().filter(is_near).map(terms))
    }

    /// The same for the leaps that start in a chunk. A change of the `free` voxels can open or close one.
    pub fn have_leaps_changed(
        &self,
        space: &OpenSpace,
        chunk: IVec2,
        free: impl Iterator<Item = Span> + Clone,
        is_covered: impl Fn(Span) -> bool,
    ) -> bool {
        let (Some(snapshot), Some(allowed), Some(number)) =
            (&self.snapshot, space.filter.may_use, space.mesh().grid.number(chunk))
        else {
            return false;
        };
        let lists = [snapshot.geometry().leaps(number), space.leaps(number)];
        let columns = Span::unit(IVec3::new(chunk.x, 0, chunk.y)).scaled(CHUNK_SHIFT);
        let columns = columns.grown(leap_span(space).unwrap_or(0));
        let is_beside = |free: Span| Span::new(free.min.with_y(0), free.max.with_y(1)).overlaps(columns);
        if std::ptr::eq(lists[0], lists[1]) && !free.clone().any(is_beside) {
            return false;
        }
        let matters = |leap: &Leap, others: &[Leap]| {
            let ends = leap.ends.map(|end| space.layout.to_voxels(end)).map(|end| Span::around(end, end));
            let is_touched = free.clone().any(|free| ends.iter().any(|end| end.grown(1).overlaps(free)));
            let is_kept = |other: &Leap| (other.ends, other.kind) == (leap.ends, leap.kind);
            allowed.allows_leap(leap.kind)
                && (is_touched || !others.iter().any(is_kept))
                && ends.into_iter().any(&is_covered)
        };
        (0..2).any(|side| lists[side].iter().any(|leap| matters(leap, lists[1 - side])))
    }
}
