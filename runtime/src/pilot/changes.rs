//! What a change in the world does to a path that is being followed.

use super::Stance;
use super::route::Route;
use crate::query::Recheck;
use crate::space::{Filter, Opens, Waypoint};

/// Paint that adds this share to the cost of what is left is worth a new search.
const DEARER: f32 = 0.1;

impl Route {
    /// Cuts the path short where a change has blocked it, and tells whether one has. One that paint has made
    /// clearly dearer counts too, and is kept as a stopgap.
    #[inline]
    pub fn cut_if_blocked(&mut self, stance: &Stance) -> bool {
        let recheck = Recheck::catching_up(stance.world, &mut self.path.revision);
        if !recheck.is_needed() {
            return false;
        }
        let space =
            stance.space.filtered(Filter { opens: Opens::NamedBy(self.ahead()), ..stance.space.filter });
        let Some(index) = self.ahead().windows(2).position(|leg| !recheck.is_in_sight(&space, leg, &mut 0))
        else {
            return stance.space.is_painted() && self.demote_if_dearer(stance, recheck);
        };
        self.end_at(self.next + index);
        self.demote();
        true
    }

    fn demote_if_dearer(&mut self, stance: &Stance, recheck: Recheck) -> bool {
        let left = self.next.saturating_sub(1);
        let is_untouched = |leg: &[Waypoint]| {
            recheck.is_untouched(stance.space, [leg[0], leg[1]].map(|end| stance.voxels(end.position)))
        };
        if !self.is_sound() || self.path.waypoints[left..].windows(2).all(is_untouched) {
            return false;
        }
        // What was passed cannot be told from the rest in the old cost, so the whole paths are compared.
        let is_dearer = self.cost_from(stance, 0).is_none_or(|cost| {
            let added = cost - self.path.cost();
            added > 0.0 && self.cost_from(stance, left).is_none_or(|rest| added > DEARER * (rest - added))
        });
        if is_dearer {
            self.demote();
        }
        is_dearer
    }

    /// In metres, with the path's doors open. `None` if it is blocked.
    fn cost_from(&self, stance: &Stance, first: usize) -> Option<f32> {
        let filter = Filter { opens: Opens::NamedBy(&self.path.waypoints), ..stance.space.filter };
        stance.world.cost_along(&stance.space.filtered(filter), &self.path.waypoints[first..])
    }

    /// Keeps the path's cost true after its waypoints were changed.
    pub(super) fn note_cost(&mut self, stance: &Stance) {
        self.path.cost = if stance.costs.is_empty() { None } else { self.cost_from(stance, 0) };
    }
}
