//! Areas, as the agents find them.

use std::collections::BTreeMap;

use navbake_core::grid::{BLOCK_SHIFT, Span};
use navbake_runtime::internals::floors_of_area;
use navbake_runtime::{AgentId, World};

use super::palette::{self, Colour};
use crate::survey::{layout_of, span_of, window};
use crate::view::voxels::{Face, Frame, Labelled, Point, faces};

/// The label of what is in an area.
pub const WITHIN: u32 = 1;

pub struct AreaShape {
    pub name: String,
    pub colour: Colour,
    /// Where a walker is in it.
    pub floors: Vec<Face>,
    /// Around where a flyer is in it.
    pub volume: Vec<Face>,
    pub bounds: [Point; 2],
    /// Where its name goes: the middle of its largest level face.
    pub anchor: Point,
}

/// Sorted by name. They are those of the chosen agent, or else of the first walker and the first flyer.
pub fn areas(world: &World, frame: &Frame, chosen: Option<usize>) -> Vec<AreaShape> {
    let first = |walks: bool| {
        let mut agents =
            world.map().agents().filter(|agent| chosen.is_none_or(|index| index == agent.id.index()));
        agents.find(|agent| agent.walker.is_some() == walks).map(|agent| agent.id)
    };
    let [mut floors, mut volumes] = [true, false]
        .map(|walks| first(walks).map(|agent| boxes_of(world, frame, agent, walks)).unwrap_or_default());
    // An area's colour does not depend on which others are drawn.
    let mut names: Vec<_> = world.areas().iter().map(|shape| shape.area).collect();
    names.sort_unstable();
    names.dedup();
    let shapes = names.into_iter().enumerate().filter_map(|(index, name)| {
        let floors = frame.floors(floors.remove(name).unwrap_or_default().into_iter());
        let cubes: Vec<_> =
            volumes.remove(name).into_iter().flatten().filter_map(|it| frame.round(it)).collect();
        let volume = faces(&cubes);
        let corners = floors.iter().chain(&volume).map(Face::span);
        let around = corners.reduce(|a, b| Span::new(a.min.min(b.min), a.max.max(b.max)))?;
        let bounds = [around.min, around.max].map(|corner| frame.to_metres(corner));
        let largest =
            floors.iter().chain(&volume).filter(|face| face.axis == 1).max_by_key(|face| face.area())?.span();
        let anchor = frame.to_metres((largest.min + largest.max) / 2);
        Some(AreaShape { name: name.into(), colour: palette::area(index), floors, volume, bounds, anchor })
    });
    shapes.collect()
}

/// In voxels, by area.
fn boxes_of<'a>(
    world: &'a World,
    frame: &Frame,
    agent: AgentId,
    walks: bool,
) -> BTreeMap<&'a str, Vec<Labelled>> {
    let layout = layout_of(world.map());
    let labelled = |span| Labelled { span, label: WITHIN };
    let mut boxes = BTreeMap::<_, Vec<_>>::new();
    for part in world.areas_in(agent, window(&layout, frame.crop.blocks().scaled(BLOCK_SHIFT))) {
        let of_area = boxes.entry(part.area).or_default();
        if walks {
            of_area.extend(floors_of_area(&part).map(labelled));
        } else {
            of_area.extend(part.boxes().map(|corners| labelled(span_of(&layout, corners))));
        }
    }
    boxes
}
