//! Slides the bends of a flyer's line to where it is shortest.
//!
//! A taut line is the shortest in its corridor, but a corridor also ends where there is no wall, at the face of a box
//! or a block. Solids are made of voxels, so a bend that is on a real edge can slide only along an axis, and a
//! bend that is on none can be moved along each in turn.
//!
//! Unfolded about edges along one axis, the shortest line is straight: it gains that coordinate evenly with the
//! distance that it covers across the axis. The two bends at a doorpost hold each other, so runs slide together.
//!
//! No slide gets a bend off the corner of a solid, or out of a notch in an oblique edge. So for the shortest path a run
//! is also *rolled* about its chord. That keeps its length, and where it comes clear it can be drawn tighter.

use glam::DVec3;

use super::run::{LONGEST_RUN, Run, length_of};
use crate::space::OpenSpace;

/// The tangents of half the angles by which a run is rolled, either way: from 3° to 50°.
const ROLLS: [f64; 8] = [0.025, -0.025, 0.075, -0.075, 0.2, -0.2, 0.48, -0.48];
/// A run is rolled only if it is longer than its chord by this many times the least saving.
const WORTH_ROLLING: f64 = 3.0;

#[derive(Debug, Clone, Copy, Default)]
struct Effort {
    /// A slide must promise to save this share of the line's length.
    least_saving: f64,
    rounds: u32,
    /// How often the way of a slide that is blocked is halved.
    halvings: u32,
    rolls: bool,
}

const USUAL: Effort = Effort { least_saving: 0.004, rounds: 1, halvings: 2, rolls: false };
const SHORTEST: Effort = Effort { least_saving: 0.0002, rounds: 8, halvings: 5, rolls: true };

#[derive(Default)]
pub struct Slider {
    effort: Effort,
    /// In voxels.
    least_saving: f64,
    /// The first bend of the runs that are tried next.
    first: usize,
    has_last_moved: bool,
    has_round_saved: bool,
}

impl Slider {
    pub fn begin(&mut self, wants_shortest: bool, line: &[DVec3]) {
        let effort = if wants_shortest { SHORTEST } else { USUAL };
        *self =
            Self { effort, least_saving: effort.least_saving * length_of(line), first: 1, ..Self::default() };
    }

    /// Tries the runs that start at one bend. True once there is no more to try.
    pub fn step(&mut self, space: &OpenSpace, line: &mut Vec<DVec3>, boxes: &mut u32) -> bool {
        let first = self.first;
        if first + 1 >= line.len() {
            self.first = 1;
            self.effort.rounds = self.effort.rounds.saturating_sub(1);
            return !std::mem::take(&mut self.has_round_saved) || self.effort.rounds == 0;
        }
        let mut has_moved = false;
        let ends = first + 2..line.len().min(first + 1 + LONGEST_RUN) + 1;
        // No slide saves more than a straight line would, which rules out the short runs along a gentle curve.
        let could_save = |end: usize| {
            length_of(&line[first - 1..end]) - line[first - 1].distance(line[end - 1]) >= self.least_saving
        };
        let ends = ends.clone().find(|&end| could_save(end)).unwrap_or(ends.end)..ends.end;
        for axis in 0..3 {
            for end in ends.clone() {
                let points = &mut line[first - 1..end];
                let run = Run::of(points);
                match self.slide(space, run, run.unfolded(axis), boxes) {
                    Ok(Some(moved)) => points.copy_from_slice(moved.points()),
                    Ok(None) => continue,
                    // A longer run would be held by the same edge.
                    Err(Held) => break,
                }
                has_moved = true;
            }
        }
        if self.effort.rolls {
            for end in ends {
                has_moved |= self.roll(space, &mut line[first - 1..end], boxes);
            }
        }
        // A leg may touch an edge before it gets to the bend.
        for towards in [first - 1, first + 1] {
            let (run, [before, after]) =
                (Run::of(&line[first - 1..first + 2]), [line[first - 1], line[first + 1]]);
            let best = (Run::of(&[before, line[towards], after]), before.distance(after));
            if let Ok(Some(moved)) = self.slide(space, run, best, boxes) {
                line[first] = moved.points()[1];
                has_moved = true;
            }
        }
        self.has_round_saved |= has_moved;
        // A bend can have become needless if it has moved, or the one before it has.
        let may_be_needless = std::mem::replace(&mut self.has_last_moved, has_moved) || has_moved;
        if may_be_needless && space.sees_counting(line[first - 1], line[first + 1], boxes) {
            line.remove(first);
        } else {
            self.first += 1;
        }
        false
    }

    /// True if the run has become shorter.
    fn roll(&mut self, space: &OpenSpace, points: &mut [DVec3], boxes: &mut u32) -> bool {
        let (run, length) = (Run::of(points), length_of(points));
        let chord = points[0].distance(points[points.len() - 1]);
        if length - chord <= WORTH_ROLLING * self.least_saving {
            return false;
        }
        // What a run is longer than its chord goes with the square of its distance from that.
        let share = (1.0 - self.least_saving / (length - chord)).sqrt();
        for tangent in ROLLS {
            if let Some(rolled) = run.moved(space, &run.rolled(tangent, share), 1.0, boxes)
                && length_of(rolled.points()) < length
            {
                let tighter = self.slide(space, rolled, (rolled.rolled(0.0, 0.0), chord), boxes);
                points.copy_from_slice(tighter.ok().flatten().unwrap_or(rolled).points());
                return true;
            }
        }
        false
    }

    /// Moves a run as far as it gets towards one of this length. `None` if too little would be saved.
    fn slide(
        &mut self,
        space: &OpenSpace,
        run: Run,
        (best, length): (Run, f64),
        boxes: &mut u32,
    ) -> Result<Option<Run>, Held> {
        if length_of(run.points()) - length < self.least_saving {
            return Ok(None);
        }
        let (mut clear, mut blocked) = (0.5 / f64::from(1 << self.effort.halvings), 1.0);
        let mut found = run.moved(space, &best, clear, boxes).ok_or(Held)?;
        if let Some(whole) = run.moved(space, &best, 1.0, boxes) {
            return Ok(Some(whole));
        }
        for _ in 0..self.effort.halvings {
            let share = clear.midpoint(blocked);
            match run.moved(space, &best, share, boxes) {
                Some(moved) => (found, clear) = (moved, share),
                None => blocked = share,
            }
        }
        Ok(Some(found))
    }
}

/// A run cannot slide at all.
struct Held;
