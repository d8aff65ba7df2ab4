//! An agent's free space as faces, and how each region of it relates to the start.

use navbake_core::grid::{BLOCK_SHIFT, Span};
use navbake_runtime::{Agent, World};
use rayon::prelude::*;

use super::options::Place;
use super::regions::{Regions, settled};
use super::start::{Start, main_place};
use crate::survey::AgentSpace;
use crate::view::voxels::{Face, Frame, Labelled, faces};

/// How a region relates to the one that the agent starts in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Free,
    BehindDoors,
    CutOff,
}

/// An agent's regions in a world, and where it starts.
pub struct Reach<'a> {
    pub space: AgentSpace<'a>,
    pub regions: Regions,
    /// Where the map says that it plays.
    pub main: Option<Start>,
    /// `None` if the agent fits nowhere.
    pub start: Option<Start>,
    /// Whether the start is the one that was asked for.
    pub is_start_chosen: bool,
}

impl<'a> Reach<'a> {
    pub fn new(world: &'a World, agent: &Agent, wanted: Option<&Place>) -> Self {
        let space = AgentSpace::new(world, agent.id);
        let main = main_place(&space);
        let places = wanted.into_iter().chain(&main);
        let kept: Vec<_> = places.filter_map(|place| settled(&space, place.point)).collect();
        let regions = Regions::new(&space, &kept);
        let chosen = wanted.and_then(|place| Start::at(&space, &regions, place));
        let is_start_chosen = chosen.is_some();
        let main = main.and_then(|place| Start::at(&space, &regions, &place));
        // A script may have built over the map's own start.
        let start = chosen.or_else(|| main.clone()).or_else(|| Start::anywhere(&regions));
        Self { space, regions, main, start, is_start_chosen }
    }

    pub fn access(&self, region: usize) -> Option<Access> {
        let home = self.start.as_ref()?.region;
        Some(if region == home {
            Access::Free
        } else if self.regions.all.get(region)?.group == self.regions.all[home].group {
            Access::BehindDoors
        } else {
            Access::CutOff
        })
    }
}

pub struct FreeSpace<'a> {
    pub name: String,
    /// If so, its faces are the floors that it can stand on.
    pub walks: bool,
    pub reach: Reach<'a>,
    /// Region `i` has the label `i + 1`.
    pub faces: Vec<Face>,
}

impl<'a> FreeSpace<'a> {
    pub fn new(world: &'a World, agent: &Agent, frame: &Frame, start: Option<&Place>) -> Self {
        let reach = Reach::new(world, agent, start);
        let (walks, boxes) = (reach.space.walks, drawn_boxes(&reach, frame));
        let faces = if walks { frame.floors(boxes.into_iter()) } else { faces(&boxes) };
        Self { name: agent.name.into(), walks, reach, faces }
    }

    pub fn access(&self, label: u32) -> Option<Access> {
        self.reach.access(label.checked_sub(1)? as usize)
    }
}

/// A walker's are in voxels, and a flyer's in the frame's cubes.
fn drawn_boxes(Reach { space, regions, .. }: &Reach, frame: &Frame) -> Vec<Labelled> {
    // Whole blocks, since the frame coarsens a block at a time.
    let parts = space.parts_in(frame.crop.blocks().scaled(BLOCK_SHIFT));
    let parts = parts.filter_map(|part| {
        let blocks = space.spans(&part).next()?.blocks();
        Some((blocks, regions.index_of(part.component)? as u32 + 1, part))
    });
    let parts: Vec<_> = parts.collect();
    // The parts of one block come one after another, and the frame coarsens them together.
    let by_block = parts.par_chunk_by(|a, b| a.0 == b.0).flat_map_iter(|parts| {
        let boxes = parts.iter().flat_map(|(_, label, part)| {
            space.drawn_spans(part).into_iter().map(|span| Labelled { span, label: *label })
        });
        let within: Span = parts[0].0.scaled(BLOCK_SHIFT);
        if space.walks { boxes.collect() } else { frame.fit(within, boxes) }
    });
    by_block.collect()
}
