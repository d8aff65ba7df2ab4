//! When a pilot goes straight at its target, with no path.

use glam::Vec3;

use super::goal::Goal;
use super::{LOOK_TICKS, Pilot, PilotState, Stance, Steering};

/// A body with inertia never hits a point exactly, so this many metres are always near enough.
const LEAST_ARRIVAL: f32 = 0.01;

impl Pilot {
    /// The straight way to the target, if it is in sight. `is_news` tells that the goal was just renewed.
    #[inline]
    pub(super) fn go_direct(
        &mut self,
        stance: &Stance,
        goal: &Goal,
        target: Vec3,
        is_news: bool,
    ) -> Option<Steering> {
        let saw_target = std::mem::take(&mut self.saw_target);
        let looks =
            is_news || saw_target || self.route.ahead().len() == 1 || self.ticks.is_multiple_of(LOOK_TICKS);
        let is_wary = self.wary_ticks > 0 && !(self.route.is_sound() && self.route.ahead().len() == 1);
        let goes_straight = |&point: &Vec3| {
            looks
                && !is_wary
                && (!stance.weighs_ways() || self.is_straight_cheapest(stance, point, saw_target, is_news))
                && self.line.sees(stance, stance.voxels(point))
        };
        let Some(point) = goal.reachable.filter(goes_straight) else {
            // Until it has a path, it heads for where it last saw the target.
            let blocked = || Some([stance.at, stance.voxels(goal.reachable?)]);
            // Among areas that line may be the dear one, unless it was known before.
            let blocked = || blocked().filter(|_| !stance.space.is_painted());
            if saw_target && let Some(ends) = self.line.ends.or_else(blocked) {
                self.route.begin_line(stance, ends, stance.world.history.now);
            }
            return None;
        };
        self.saw_target = true;
        self.wary_ticks = 0;
        // The target may have moved a little since it was looked at.
        let distance = stance.distance(stance.position, point + (target - goal.target));
        let least = LEAST_ARRIVAL.min(stance.space.layout.voxel_size as f32 / 8.0);
        let least = least.max((stance.shortfall * stance.space.layout.voxel_size) as f32);
        let [on_its_way, there] = if goal.is_within_reach() {
            [PilotState::Direct, PilotState::Arrived]
        } else {
            [PilotState::Approaching, PilotState::CutOff]
        };
        if distance <= self.options.arrive_distance.max(least) && !self.has_exit() {
            Some(Steering::hover(there, stance.position))
        } else {
            Some(stance.steer(on_its_way, point, 0.0, 0.0))
        }
    }

    /// Whether a bot with costs or traversals loses nothing by going straight to a point, with no search.
    fn is_straight_cheapest(&self, stance: &Stance, point: Vec3, saw_target: bool, is_news: bool) -> bool {
        let to = stance.voxels(point);
        if saw_target && self.line.leads_to(stance, to) {
            return true;
        }
        // A path ends where the target was, and no new one is sought for the last step from there.
        let last_step = self.options.replan_distance.max(0.0) + self.options.arrive_distance.max(0.0);
        if self.route.ahead().len() <= 1 && stance.distance(stance.position, point) <= last_step {
            return stance.crosses_nothing_dearer(to);
        }
        (saw_target || is_news || self.ticks.is_multiple_of(LOOK_TICKS)) && stance.is_unbeatable(to)
    }
}
