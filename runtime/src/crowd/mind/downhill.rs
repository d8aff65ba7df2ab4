//! Reads the next few metres of a bot's way from a field, and hands them to its pilot in place of a search.

use glam::Vec3;

use super::Tick;
use crate::field::{Field, Reading};
use crate::pilot::{MOST_POINTS, Passage, Pilot, PilotState, Stance};
use crate::query::locate;
use crate::space::Filter;
use crate::walk::Ground;

/// It reads on once this share of what it has read is left.
const READ_ON: f32 = 0.5;
/// A field that has changed, or told nothing, is read again after this many seconds.
const READ_AGAIN: f64 = 0.5;

#[derive(Default)]
pub struct Downhill {
    /// When it last read, and how often fields had been changed by then.
    read_at: Option<(f64, u64)>,
    /// How far away the end of what it read was, and the way that is left. In metres.
    length: f32,
    remaining: f32,
    ends_at_source: bool,
    is_cut_off: bool,
}

impl Downhill {
    /// Gives the pilot more of the way, if that is due.
    pub fn lead(
        &mut self,
        tick: &Tick,
        stance: &Stance,
        field: &Field,
        pilot: &mut Pilot,
        points: &mut Vec<Vec3>,
    ) {
        if pilot.is_fleeing() {
            self.read_at = None;
            return;
        }
        if let Some((time, edits)) = self.read_at {
            let runs_out = !self.ends_at_source && self.remaining < READ_ON * self.length;
            let is_in_doubt = edits != tick.field_edits || self.length == 0.0;
            if !(runs_out || (is_in_doubt && tick.now - time >= READ_AGAIN)) {
                return;
            }
        }
        self.read_at = Some((tick.now, tick.field_edits));
        self.length = 0.0;
        let passage = read_points(stance, field, pilot, points);
        let reading = field.at(stance.world, points[points.len() - 1].into());
        let is_source = passage.is_none()
            && reading
                .distance()
                .is_some_and(|left| f64::from(left) < stance.space.layout.voxel_size.min(0.5));
        self.is_cut_off = matches!(reading, Reading::CutOff | Reading::BeyondLimit);
        if self.is_cut_off {
            pilot.clear_target();
        } else if is_source || points.len() > 2 || passage.is_some() {
            self.ends_at_source = is_source;
            self.length = pilot.adopt(stance, points, passage);
        }
        // Otherwise the field is still spreading, and the bot keeps to what it read before.
    }

    /// Notes how far the pilot has got, and returns the state that the bot is in.
    pub fn state(&mut self, state: PilotState, remaining: f32) -> PilotState {
        if state == PilotState::Waiting {
            // It was pushed off what it read.
            self.length = 0.0;
        } else if !matches!(state, PilotState::AtDoor { .. } | PilotState::AtTraversal { .. }) {
            self.remaining = remaining;
        }
        match state {
            PilotState::Idle if self.is_cut_off => PilotState::CutOff,
            PilotState::Idle => PilotState::Waiting,
            PilotState::Arrived if !self.ends_at_source => PilotState::Waiting,
            _ => state,
        }
    }
}

/// The bot's own point, and then those that the field leads it through: a walker's squares, or a flyer's
/// corners. Returns the traversal that comes after them.
fn read_points(stance: &Stance, field: &Field, pilot: &Pilot, points: &mut Vec<Vec3>) -> Option<Passage> {
    let (world, start) = (stance.world, stance.space.layout.to_metres(stance.at));
    points.clear();
    points.reserve(MOST_POINTS);
    points.push(start.into());
    let (space, walking) = field.on_foot(world)?;
    let space = space.filtered(Filter { opens: pilot.options.doors.filter().opens, ..space.filter });
    if let Some(mut ground) = Ground::of(&space) {
        let mut next = locate(&mut ground, world, start);
        while let Some(square) = next.filter(|_| points.len() < MOST_POINTS) {
            points.push(ground.centre(square).into());
            if let Some(hop) =
                walking.hop_from(square).filter(|_| !field.request().is_some_and(|request| request.outward))
            {
                return Some(Passage {
                    id: hop.id,
                    ends: [hop.from.position.into(), hop.to.position.into()],
                });
            }
            next = walking.downhill(&mut ground, square);
        }
        return None;
    }
    points.push(start.into());
    while points.len() < MOST_POINTS {
        let step = field.step(world, points[points.len() - 1].into())?;
        points.push(step.point.into());
        if let Some(id) = step.traversal {
            return Some(Passage { id, ends: [step.point.into(), step.landing.into()] });
        }
    }
    None
}
