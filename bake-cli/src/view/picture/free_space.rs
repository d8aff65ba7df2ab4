//! An agent's free space, split into the components that it cannot leave without opening a door.

use navbake_core::grid::{BLOCK_SHIFT, Span};
use navbake_runtime::{Agent, ComponentId, FreePart, World};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::survey::AgentSpace;
use crate::view::voxels::{Face, Frame, Labelled, Point, faces};

/// A marker counts for the component that comes within this many metres of it.
const MARKER_RANGE: f32 = 2.0;

/// Connected free space. Component `i` has the label `i + 1`.
#[derive(Debug, Clone, Serialize)]
pub struct Component {
    /// Equal for components that open doors would join.
    pub group: u32,
    /// In cubic metres.
    pub volume: f32,
    /// A point well inside it.
    pub inside: Point,
}

/// How a component relates to the main one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Free,
    BehindDoors,
    CutOff,
}

pub struct FreeSpace {
    pub name: String,
    pub radius: f32,
    /// If so, its faces are the floors that it can stand on.
    pub walks: bool,
    /// The main one comes first.
    pub components: Vec<Component>,
    pub faces: Vec<Face>,
}

type Labels = FxHashMap<ComponentId, u32>;

impl FreeSpace {
    pub fn new(world: &World, agent: &Agent, frame: &Frame) -> Self {
        let space = AgentSpace::new(world, agent.id);
        let (components, labels) = ranked_components(&space);
        let boxes = drawn_boxes(&space, &labels, frame);
        let faces = if space.walks { frame.floors(boxes.into_iter()) } else { faces(&boxes) };
        Self { name: agent.name.into(), radius: agent.radius, walks: space.walks, components, faces }
    }

    pub fn access(&self, label: u32) -> Option<Access> {
        let index = label.checked_sub(1)? as usize;
        let group = self.components.get(index)?.group;
        Some(if index == 0 {
            Access::Free
        } else if group == self.components[0].group {
            Access::BehindDoors
        } else {
            Access::CutOff
        })
    }
}

/// A walker's are in voxels, and a flyer's in the frame's cubes.
fn drawn_boxes(space: &AgentSpace, labels: &Labels, frame: &Frame) -> Vec<Labelled> {
    // Whole blocks, since the frame coarsens a block at a time.
    let parts = space.parts_in(frame.crop.blocks().scaled(BLOCK_SHIFT));
    let parts = parts.filter_map(|part| {
        let blocks = space.spans(&part).next()?.blocks();
        Some((blocks, *labels.get(&part.component)?, part))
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

/// What makes a component the main one, most telling first.
#[derive(Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Weight {
    markers: usize,
    indoor_voxels: u64,
    voxels: u64,
}

/// What is known of a component so far. Parts go by their place in the list of all parts.
#[derive(Default)]
struct Tally {
    weight: Weight,
    first_part: usize,
    largest_part: usize,
    has_sector: bool,
}

/// The components, the main one first, and their labels. One that lies wholly in pockets is left out.
fn ranked_components(space: &AgentSpace) -> (Vec<Component>, Labels) {
    let parts = space.measured_parts();
    let mut ranked: Vec<_> =
        tallies(space, &parts).into_iter().filter(|(_, tally)| tally.has_sector).collect();
    ranked.sort_unstable_by_key(|(_, tally)| std::cmp::Reverse((tally.weight, tally.first_part)));

    let mut groups = FxHashMap::default();
    for (number, (part, _)) in (0..).zip(&parts) {
        groups.entry(part.component_through_doors).or_insert(number);
    }
    let components = ranked.iter().map(|(_, tally)| {
        let (largest, _) = &parts[tally.largest_part];
        Component {
            group: groups[&largest.component_through_doors],
            volume: (tally.weight.voxels as f64 * space.layout.voxel_size.powi(3)) as f32,
            inside: space.point_in(largest).unwrap_or_default(),
        }
    });
    (components.collect(), ranked.iter().map(|&(id, _)| id).zip(1..).collect())
}

fn tallies(space: &AgentSpace, parts: &[(FreePart, u64)]) -> FxHashMap<ComponentId, Tally> {
    let map = space.world.map();
    let outdoors: Vec<bool> = map.sectors().map(|sector| sector.outdoors).collect();
    let mut tallies = FxHashMap::default();
    for (index, (part, voxels)) in parts.iter().enumerate() {
        let new = Tally { first_part: index, largest_part: index, ..Tally::default() };
        let tally = tallies.entry(part.component).or_insert(new);
        tally.weight.voxels += voxels;
        if *voxels >= parts[tally.largest_part].1 {
            tally.largest_part = index;
        }
        if let Some(sector) = part.sector {
            tally.has_sector = true;
            if outdoors.get(sector.index()) == Some(&false) {
                tally.weight.indoor_voxels += voxels;
            }
        }
    }
    for marker in map.markers() {
        if let Some(at) = space.world.nearest_free(space.agent, marker.position, MARKER_RANGE)
            && let Some(tally) = space.component_at(at).and_then(|id| tallies.get_mut(&id))
        {
            tally.weight.markers += 1;
        }
    }
    tallies
}
