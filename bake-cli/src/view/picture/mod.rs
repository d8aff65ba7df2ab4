//! Everything that is drawn, in the form that all formats start from.

pub mod areas;
mod field;
mod floors;
pub mod free_space;
mod options;
mod overlays;
pub mod palette;
pub mod rooms;
pub mod things;
pub mod traversals;

use anyhow::ensure;
use glam::IVec3;
use navbake_core::grid::Span;
use navbake_runtime::{Map, World};
use rayon::prelude::*;
use serde::Serialize;

use self::areas::{AreaShape, areas};
pub use self::field::Field;
use self::floors::Storey;
use self::free_space::FreeSpace;
pub use self::options::ViewOptions;
pub use self::overlays::{Mark, MarkKind, Overlays, Route, Track};
use self::palette::Colour;
use self::rooms::{OUTSIDE, SOLID, room_faces};
use self::things::{Thing, things};
use self::traversals::{Arrow, Leaps, arrows, leaps};
use crate::survey::{Stored, layout_of};
use crate::text::point_text;
use crate::view::voxels::{Face, Frame, Point};

#[derive(Serialize)]
pub struct SectorInfo<'a> {
    pub name: &'a str,
    pub colour: Colour,
    pub named: bool,
    pub outdoors: bool,
    pub volume: f32,
    pub bounds: [Point; 2],
    pub inside: Point,
}

/// Whose free space a picture has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Agents {
    All,
    /// That of [`ViewOptions::agent`], if any.
    Chosen,
}

pub struct Picture<'a> {
    pub map: &'a Map,
    pub options: &'a ViewOptions,
    pub overlays: &'a Overlays,
    pub frame: Frame,
    /// Between solids, pockets and sectors.
    pub rooms: Vec<Face>,
    /// The cubes around the solids: the part worth looking at.
    pub content: Span,
    pub sectors: Vec<SectorInfo<'a>>,
    /// One for each agent that was asked for.
    pub spaces: Vec<FreeSpace>,
    pub things: Vec<Thing>,
    pub areas: Vec<AreaShape>,
    pub arrows: Vec<Arrow>,
    pub leaps: Vec<Leaps>,
    pub storeys: Vec<Storey>,
    /// Of the cut.
    pub height: f32,
    pub notes: Vec<String>,
}

impl<'a> Picture<'a> {
    pub fn new(
        world: &'a World,
        overlays: &'a Overlays,
        options: &'a ViewOptions,
        agents: Agents,
    ) -> anyhow::Result<Self> {
        let map = world.map();
        let crop = crop(map, options.bounds)?;
        let (frame, rooms) = fit_rooms(world, crop, options.max_faces);
        let sectors = describe_sectors(map);
        let content = content(&rooms, &frame);
        let storeys = floors::storeys(&rooms, &sectors, &frame, content);
        let middle = frame.to_metres((content.min + content.max) / 2)[1];
        let wanted = |index| agents == Agents::All || options.agent == Some(index);
        let mut notes = notes(&frame, crop);
        let leaps = leaps(world, &frame, options.agent.filter(|_| agents == Agents::Chosen), &mut notes);
        let agents = map.agents().filter(|agent| wanted(agent.id.index()));
        Ok(Self {
            spaces: agents.map(|agent| FreeSpace::new(world, &agent, &frame)).collect(),
            things: things(world, &frame, &overlays.names),
            height: options.height.or(floors::main_cut(&storeys)).unwrap_or(middle),
            areas: areas(world, &frame, options.agent),
            arrows: arrows(world, &frame),
            leaps,
            notes,
            map,
            options,
            overlays,
            frame,
            rooms,
            content,
            sectors,
            storeys,
        })
    }
}

/// The voxels of the map that lie in the wanted bounds.
fn crop(map: &Map, wanted: Option<[Point; 2]>) -> anyhow::Result<Span> {
    let layout = layout_of(map);
    let Some([min, max]) = wanted.map(|corners| corners.map(|corner| layout.to_voxels(corner))) else {
        return Ok(layout.bounds);
    };
    ensure!(min.cmplt(max).all(), "--bounds takes the least corner, then the greatest");
    let corners = [(min + 1e-3).floor(), (max - 1e-3).ceil()].map(|corner| corner.as_ivec3().into());
    let crop = Span::from_corners(corners).intersection(layout.bounds);
    let [from, to] = map.bounds().map(point_text);
    ensure!(!crop.is_empty(), "--bounds lies outside the map, which reaches from {from} to {to}");
    Ok(crop)
}

/// Coarsens, and at last crops, until there are few enough faces.
fn fit_rooms(world: &World, crop: Span, max_faces: usize) -> (Frame, Vec<Face>) {
    let mut frame = Frame { voxel_size: layout_of(world.map()).voxel_size, crop, shift: 0 };
    // A box makes about two faces, and each halving leaves a quarter. This skips the hopeless tries.
    let boxes = boxes_in(world.map(), crop);
    while frame.shift < Frame::MAX_SHIFT && boxes >> (2 * frame.shift) > max_faces {
        frame.shift += 1;
    }
    loop {
        let faces = room_faces(world, &frame);
        if faces.len() <= max_faces || frame.size().max_element() < 4 {
            return (frame, faces);
        } else if frame.shift < Frame::MAX_SHIFT {
            frame.shift += 1;
        } else {
            let (axis, size) = (frame.crop.size().max_position(), frame.crop.size().max_element());
            frame.crop.min[axis] += size / 4;
            frame.crop.max[axis] -= size / 4;
        }
    }
}

fn boxes_in(map: &Map, crop: Span) -> usize {
    rooms::cells_in(&Stored::new(map), crop).map(|cell| cell.view().boxes().count()).sum()
}

fn notes(frame: &Frame, wanted: Span) -> Vec<String> {
    let mut notes = Vec::new();
    if frame.shift > 0 {
        notes.push(format!(
            "the map is too large to draw in full, so its voxels are drawn {} m wide instead of {} m and narrow \
             gaps look closed; pick a part with --bounds, or raise --max-faces",
            frame.cube_size() as f32,
            frame.voxel_size as f32,
        ));
    }
    if frame.crop != wanted {
        let [from, to] = [IVec3::ZERO, frame.size()].map(|corner| point_text(frame.to_metres(corner)));
        notes.push(format!("only the part from {from} to {to} is drawn"));
    }
    notes
}

fn describe_sectors(map: &Map) -> Vec<SectorInfo<'_>> {
    let sectors = map.sectors().zip(palette::sectors(map)).map(|(sector, colour)| {
        let navbake_runtime::Sector { name, named, outdoors, volume, bounds, inside, .. } = sector;
        SectorInfo { name, colour, named, outdoors, volume, bounds, inside }
    });
    sectors.collect()
}

fn content(rooms: &[Face], frame: &Frame) -> Span {
    let solid = rooms.iter().filter(|face| face.labels.contains(&SOLID) && !face.labels.contains(&OUTSIDE));
    let around = solid.map(Face::span).fold(Span::EMPTY, Span::union);
    let whole = Span::new(IVec3::ZERO, frame.size());
    if around == Span::EMPTY { whole } else { around.grown(1).intersection(whole) }
}
