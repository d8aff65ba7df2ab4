//! The phases of one search, as a state machine that stops after any step.

use navbake_formats::records::sector_flags::{OUTDOORS, SKY};

use super::closest::Closest;
use super::doorways::add_segment;
use super::graphs::{Graphs, Level, Step};
use super::shortcut::Shortcutter;
use super::tighten::{Portal, Tightener};
use super::turns::{Easer, Easing};
use crate::query::{Path, PathRequest, Reach, Spot, Status, settled};
use crate::space::{Filter, OpenSpace, Opens, Sight, Waypoint};
use crate::walk::Draper;
use crate::world::World;

// The budget is in nodes. Other work counts by what it costs beside expanding one.
pub const BOXES_PER_NODE: u32 = 4;
const PORTALS_PER_NODE: u32 = 16;
const SCANS_PER_NODE: u32 = 32;
/// The most boxes that a sight test crosses in one step.
const SIGHT_STEP: u32 = 4 * BOXES_PER_NODE;

#[derive(Debug, Clone, Copy, Default)]
enum Phase {
    #[default]
    Done,
    Closest,
    Straight(Sight),
    /// A walker's straight way, over whatever steps lie in it.
    Stride,
    Graph(Level),
    Tighten,
    Shortcut,
    Drape,
    Ease(Easing),
    /// The segment that is next to become waypoints.
    Waypoints(usize),
}

#[derive(Default)]
pub struct Machine {
    phase: Phase,
    /// What the search will end as.
    pub outcome: Status,
    pub path: Path,
    pub expanded: u32,
    /// See [`Filter::avoids_swing`].
    pub avoids_swing: bool,
    reach: Reach,
    closest: Closest,
    graphs: Graphs,
    line: Tightener,
    shortcuts: Shortcutter,
    draper: Draper,
    easer: Easer,
}

impl Machine {
    pub fn is_done(&self) -> bool {
        matches!(self.phase, Phase::Done)
    }

    pub fn stop(&mut self) {
        (self.phase, self.avoids_swing) = (Phase::Done, false);
        self.reach.release();
        self.path.clear();
    }

    /// Snaps the ends and settles whether they are connected. Returns what that cost.
    pub fn begin(&mut self, world: &World, request: &PathRequest) -> u32 {
        self.stop();
        (self.path.agent, self.reach.snapper.work) = (request.agent, 0);
        self.outcome = self.place_ends(world, request).err().unwrap_or(Status::Found);
        if !matches!(self.phase, Phase::Closest) {
            self.reach.release();
        }
        1 + self.reach.snapper.work / 8
    }

    fn place_ends(&mut self, world: &World, request: &PathRequest) -> Result<(), Status> {
        let ends = self.reach.ends(world, request)?;
        let space = world.space(request.agent).ok_or(Status::UnknownAgent)?;
        let goal_moved = ends.goal.map_or(0.0, |goal| goal.moved);
        self.path.snapped =
            [ends.start.moved, goal_moved].map(|voxels| (voxels * space.layout.voxel_size) as f32);
        self.graphs.start = ends.start;
        let failure = match ends.goal {
            Ok(goal) if ends.connected => {
                self.head_for(&space, request, goal);
                return Ok(());
            }
            goal => goal.err().unwrap_or(Status::Unreachable),
        };
        let target = space.layout.to_voxels(request.to);
        if request.closest && !target.is_nan() {
            self.closest.begin(&space, &self.reach.connectivity, &ends.start, target);
            self.phase = Phase::Closest;
        }
        Err(failure)
    }

    /// Whether a goal that was cut off at the start can be reached in `world`.
    pub fn has_way_opened(&mut self, world: &World, request: &PathRequest) -> bool {
        let was_cut_off = !matches!(self.outcome, Status::Found | Status::OutOfBudget);
        let has_opened = was_cut_off && self.reach.ends(world, request).is_ok_and(|ends| ends.connected);
        self.reach.release();
        has_opened
    }

    fn head_for(&mut self, space: &OpenSpace, request: &PathRequest, goal: Spot) {
        let mut wary = space.filtered(request.doors.filter());
        wary.filter.avoids_swing = !matches!(wary.filter.opens, Opens::None);
        let ends_are_clear = || [self.graphs.start, goal].iter().all(|end| wary.fits(end.point));
        self.avoids_swing = wary.filter.avoids_swing && ends_are_clear();
        self.graphs.goal = goal;
        self.try_straight(space);
    }

    fn try_straight(&mut self, space: &OpenSpace) {
        self.phase = match space.gait() {
            None => Phase::Straight(Sight::new(self.graphs.start.point, self.graphs.goal.point)),
            Some(_) => Phase::Stride,
        };
    }

    /// Does a little work, and returns what it cost in nodes.
    pub fn step(&mut self, space: &OpenSpace, request: &PathRequest) -> u32 {
        let mut steps = SIGHT_STEP;
        match &mut self.phase {
            Phase::Done => {}
            Phase::Closest => return self.approach(space, request),
            Phase::Graph(level) => {
                let level = *level;
                return self.expand(space, request, level);
            }
            Phase::Straight(sight) => match sight.walk(space, &mut steps) {
                Some(true) => self.go_straight(self.graphs.goal),
                Some(false) => self.begin_graphs(space, request),
                None => {}
            },
            Phase::Stride => return self.stride(space, request),
            Phase::Drape => {
                let mut boxes = 0;
                if self.draper.step(space, &mut self.shortcuts.kept, &mut boxes) {
                    self.ease_after(space, request, None);
                }
                return 1 + boxes / BOXES_PER_NODE;
            }
            Phase::Tighten => return self.tighten(space),
            Phase::Shortcut => {
                if self.shortcuts.walk(space, &mut steps) {
                    self.end_shortcuts(space, request);
                }
            }
            Phase::Ease(easing) => {
                let (easing, mut boxes) = (*easing, 0);
                if self.easer.step(space, easing, &mut self.shortcuts.kept, &mut boxes) {
                    self.ease_after(space, request, Some(easing));
                }
                return 1 + boxes / BOXES_PER_NODE;
            }
            Phase::Waypoints(segment) => {
                let segment = *segment;
                return self.add_waypoints(space, segment);
            }
        }
        (SIGHT_STEP - steps).div_ceil(BOXES_PER_NODE)
    }

    fn approach(&mut self, space: &OpenSpace, request: &PathRequest) -> u32 {
        let closed = space.filtered(Filter::default());
        // Half of the limit is kept for the way there.
        let has_budget = self.expanded < request.max_nodes / 2;
        let boxes = has_budget.then(|| self.closest.step(&closed, space, &self.reach.connectivity)).flatten();
        let Some(boxes) = boxes else {
            self.reach.release();
            self.head_for(&closed, request, settled(&closed, self.closest.best, request.to));
            return 1;
        };
        self.expanded += 1;
        2 + boxes / SCANS_PER_NODE
    }

    fn go_straight(&mut self, goal: Spot) {
        self.shortcuts.kept.clear();
        self.shortcuts.kept.extend([self.graphs.start.point, goal.point]);
        self.phase = Phase::Waypoints(0);
    }

    fn stride(&mut self, space: &OpenSpace, request: &PathRequest) -> u32 {
        let (path, mut boxes) = (&mut self.shortcuts.kept, 0);
        path.clear();
        path.push(self.graphs.start.point);
        match self.draper.walk(space, self.graphs.goal.point, path, &mut boxes) {
            true => self.phase = Phase::Waypoints(0),
            false => self.begin_graphs(space, request),
        }
        1 + boxes / BOXES_PER_NODE
    }

    fn end_shortcuts(&mut self, space: &OpenSpace, request: &PathRequest) {
        if space.gait().is_none() {
            return self.ease_after(space, request, None);
        }
        self.draper.begin(&mut self.shortcuts.kept);
        self.phase = Phase::Drape;
    }

    fn begin_graphs(&mut self, space: &OpenSpace, request: &PathRequest) {
        let ends = [self.graphs.start.sector, self.graphs.goal.sector];
        let [outdoors, sky] =
            [OUTDOORS, SKY].map(|flag| ends.map(|sector| space.map.sector_has(sector, flag)));
        // Outdoor sectors are cut along a grid, and say nothing that the pieces do not.
        let sectors_help = ends[0] != ends[1] && outdoors != [true; 2] && sky == [false; 2];
        let level = match (request.coarse, sectors_help) {
            (false, _) => Level::Boxes,
            (true, false) => Level::Pieces,
            (true, true) => Level::Sectors,
        };
        self.enter(space, level, false);
    }

    fn enter(&mut self, space: &OpenSpace, level: Level, guided: bool) {
        self.graphs.begin(space, level, guided);
        self.phase = Phase::Graph(level);
    }

    fn expand(&mut self, space: &OpenSpace, request: &PathRequest, level: Level) -> u32 {
        // Only boxes give a partial path, so the last of the limit is theirs.
        if level != Level::Boxes && self.expanded >= request.max_nodes - request.max_nodes / 8 {
            self.enter(space, Level::Boxes, false);
            return 1;
        }
        if self.expanded >= request.max_nodes {
            return self.give_up(space);
        }
        self.expanded += 1;
        match (self.graphs.step(space, level), level) {
            (Step::Expanded(cost), _) => return cost,
            (Step::Arrived(_), Level::Sectors) => self.enter(space, Level::Pieces, true),
            (Step::Arrived(_), Level::Pieces) => self.enter(space, Level::Boxes, true),
            (Step::Arrived(node), Level::Boxes) => return self.begin_smoothing(space, node),
            (Step::Exhausted, Level::Sectors) => self.enter(space, Level::Pieces, false),
            (Step::Exhausted, Level::Pieces) if self.graphs.guided => self.enter(space, Level::Pieces, false),
            (Step::Exhausted, _) if self.avoids_swing => {
                self.avoids_swing = false;
                self.try_straight(space);
            }
            // The components said that there is a way, so the map is damaged.
            (Step::Exhausted, _) => (self.outcome, self.phase) = (Status::Unreachable, Phase::Done),
        }
        1
    }

    fn give_up(&mut self, space: &OpenSpace) -> u32 {
        if self.outcome == Status::Found {
            self.outcome = Status::OutOfBudget;
        }
        let best = self.graphs.boxes.best();
        let last = self
            .graphs
            .boxes
            .lineage(best)
            .next()
            .and_then(|node| Some(space.cell(node.group)?.free_box(node.index as usize)));
        let span = last.map_or(self.graphs.start.span, |free| free.span);
        let position = space.layout.to_metres(span.nearest(self.graphs.goal.point, space.layout.inset));
        self.graphs.goal =
            Spot { position, point: space.layout.to_voxels(position), span, ..self.graphs.goal };
        self.begin_smoothing(space, best)
    }

    fn begin_smoothing(&mut self, space: &OpenSpace, last: u32) -> u32 {
        let nodes = self.graphs.boxes.lineage(last);
        let mut boxes =
            nodes.filter_map(|node| Some(space.cell(node.group)?.free_box(node.index as usize).span));
        let (portals, mut after) = (&mut self.line.portals, boxes.next().unwrap_or_default());
        portals.clear();
        portals.push(Portal::end(self.graphs.goal.point));
        portals.extend(boxes.map(|before| {
            Portal::between(before, std::mem::replace(&mut after, before), space.layout.inset)
        }));
        portals.push(Portal::end(self.graphs.start.point));
        portals.reverse();
        self.line.begin();
        self.phase = Phase::Tighten;
        1 + self.line.portals.len() as u32 / PORTALS_PER_NODE
    }

    fn tighten(&mut self, space: &OpenSpace) -> u32 {
        let mut portals = 0;
        while portals < 2 * PORTALS_PER_NODE {
            let Some(more) = self.line.step() else {
                self.shortcuts.begin(space.layout, &self.line, &self.graphs.start, &self.graphs.goal);
                self.phase = Phase::Shortcut;
                break;
            };
            portals += more;
        }
        portals.div_ceil(PORTALS_PER_NODE)
    }

    /// Goes on to the next easing that the request asks for, or to the waypoints.
    fn ease_after(&mut self, space: &OpenSpace, request: &PathRequest, done: Option<Easing>) {
        let voxels = |metres: f32| (metres > 0.0).then(|| space.layout.length_in_voxels(metres));
        let (back_off, round) =
            (voxels(request.back_off).map(Easing::BackOff), voxels(request.turn_radius).map(Easing::Round));
        self.phase = match done {
            None => back_off.or(round),
            Some(Easing::BackOff(_)) => round,
            Some(Easing::Round(_)) => None,
        }
        .map_or(Phase::Waypoints(0), Phase::Ease);
        if matches!(self.phase, Phase::Ease(_)) {
            self.easer.begin(&mut self.shortcuts.kept);
        }
    }

    fn add_waypoints(&mut self, space: &OpenSpace, segment: usize) -> u32 {
        if segment == 0 {
            self.path.waypoints.push(Waypoint::at(self.graphs.start.position));
        }
        if let Some(&[from, to]) = self.shortcuts.kept.get(segment..segment + 2) {
            self.phase = Phase::Waypoints(segment + 1);
            return add_segment(space, from, to, &mut self.path.waypoints).div_ceil(BOXES_PER_NODE);
        }
        if self.path.waypoints.len() == 1 {
            self.path.waypoints.push(Waypoint::at(self.graphs.goal.position));
        }
        self.path.partial = self.outcome != Status::Found;
        self.phase = Phase::Done;
        0
    }
}
